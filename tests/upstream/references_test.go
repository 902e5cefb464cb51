package upstream

import (
	// As in containerd, these register the algorithms that a digest may name.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/distribution/reference"
)

func (r random) imageName() string {
	name := pick(r, "", "", "", "docker.io/", "index.docker.io/", "Docker.io/", "localhost/", "localhost:5000/",
		"registry.example/", "Registry/", "a-b.c--d:443/", "a_b.c/", "a.b:/", "10.0.0.1:5000/", "[::1]:5000/",
		"[fe80::1]/", "[::::]/", "https://a.b/", strings.Repeat("h.", 130)+"h/")
	word := func() string {
		if r.oneIn(12) {
			return pick(r, "App", "a___b", "a..b", "a.-b", "-a", "a_", "", strings.Repeat("a", 240+r.IntN(20)), strings.Repeat("ab", 32))
		}
		return pick(r, "app", "library", "0", "a.b", "a_b", "a__b", "a---b", "localhost")
	}
	name += strings.Join(append(upTo(r, 2, word), word()), "/")
	if r.oneIn(2) {
		name += ":" + pick(r, "latest", "1.2-a_B", "_a", "5000", ".a", "-a", "", strings.Repeat("t", 128+r.IntN(2)))
	}
	if r.oneIn(4) {
		name += "@" + pick(r, "sha256", "sha256", "sha384", "sha512", "md5", "SHA256") + ":" +
			strings.Repeat(pick(r, "0a", "0a", "0a", "0A"), pick(r, 16, 32, 32, 48, 64))
	}
	if r.oneIn(4) {
		at := r.IntN(len(name) + 1)
		name = name[:at] + pick(r, "", "/", ":", "@", ".", "_", "-", "A", " ", "é", "[", "]", "%") + name[min(at+r.IntN(2), len(name)):]
	}
	return name
}

// containerdsName is how its CRI plugin reads the image that the kubelet asks for.
func containerdsName(name string) string {
	named, err := reference.ParseDockerRef(name)
	if err != nil {
		return "refused"
	}
	return named.String()
}

// canExist is false for a name that is too long for DNS, and for brackets around no address.
func canExist(host string) bool {
	if inner, isBracketed := strings.CutPrefix(host, "["); isBracketed {
		address, _, _ := strings.Cut(inner, "]")
		return net.ParseIP(address) != nil
	}
	return len(host) <= 255
}

func TestReferencesOnRandomNames(t *testing.T) {
	const (
		same     = "the same image"
		neither  = "refused by both"
		hostCase = "meant: the host is written in lower case"
		noHost   = "meant: a host that cannot exist is not asked, so its image passes unread"
	)
	r, names := newRandom(), make([]string, *pairCount)
	for i := range names {
		names[i] = r.imageName()
	}
	tally := newTally(t, same, neither, hostCase, noHost)
	for i, ours := range answers(t, exec.Command(*programs+"/read_references"), names) {
		theirs := containerdsName(names[i])
		host, rest, _ := strings.Cut(theirs, "/")
		outcome := compared(theirs, ours)
		switch {
		case outcome == "refused":
			outcome = neither
		case theirs == ours:
			outcome = same
		case strings.ToLower(host)+"/"+rest == ours:
			outcome = hostCase
		case ours == "refused" && !canExist(host):
			outcome = noHost
		}
		tally.count(outcome, names[i])
	}
}
