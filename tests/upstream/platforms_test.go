package upstream

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/containerd/platforms"
	oci "github.com/opencontainers/image-spec/specs-go/v1"

	"osfilter"
)

const (
	imageOS    = "ImageOSMismatch"
	imageArch  = "ImageArchMismatch"
	imageBuild = "ImageBuildMismatch"
)

type host struct{ OS, Arch, Build string }

// A pull is an index's entries, and the node that is to choose among them.
type pull struct {
	Platforms []oci.Platform
	Node      host
}

// pulls is platforms.Default().Match on that node, which only such a node could call.
func (h host) pulls(entry oci.Platform) bool {
	entry.OS = cmp.Or(entry.OS, h.OS)
	own := oci.Platform{OS: h.OS, Architecture: h.Arch, OSVersion: h.Build}
	if h.OS == "windows" {
		return platforms.NewMatcher(own).Match(entry)
	}
	return platforms.Only(own).Match(entry)
}

// containerdsReason finds the part at fault by asking about ever more of each entry.
func containerdsReason(p pull) string {
	reason := imageOS
	for _, entry := range p.Platforms {
		anyBuild := entry
		anyBuild.OSVersion = ""
		switch {
		case p.Node.pulls(entry):
			return fits
		case p.Node.pulls(anyBuild):
			reason = imageBuild
		case reason == imageOS && p.Node.pulls(oci.Platform{OS: entry.OS, Architecture: p.Node.Arch}):
			reason = imageArch
		}
	}
	return reason
}

var threeNumbers = regexp.MustCompile(`^\d+\.\d+\.\d+`)

// What osfilter passes and containerd may not. Each changes an entry to what osfilter takes it for.
var allowances = []struct {
	name  string
	apply func(entry *oci.Platform, node host)
}{
	{"meant: a CPU variant or an OS feature is not judged", func(entry *oci.Platform, _ host) {
		entry.Architecture = platforms.Normalize(*entry).Architecture
		entry.Variant, entry.OSFeatures = "", nil
	}},
	{"meant: an os.version that does not parse, or has no OS, is not judged", func(entry *oci.Platform, _ host) {
		entry.OSVersion = threeNumbers.FindString(entry.OSVersion)
		if entry.OS == "" {
			entry.OSVersion = ""
		}
	}},
	{"meant: a Wasm entry fits every node", func(entry *oci.Platform, node host) {
		if strings.HasPrefix(entry.OS, "wasi") || strings.HasPrefix(entry.Architecture, "wasm") {
			*entry = oci.Platform{OS: node.OS, Architecture: node.Arch}
		}
	}},
	{"meant: an unknown architecture is not judged", func(entry *oci.Platform, node host) {
		if entry.Architecture == "" || entry.Architecture == "unknown" {
			entry.Architecture = node.Arch
		}
	}},
	{"meant: 64-bit Windows is taken to run 32-bit images, as Linux does", func(entry *oci.Platform, node host) {
		if (host{OS: "linux", Arch: node.Arch}).pulls(oci.Platform{Architecture: entry.Architecture}) {
			entry.Architecture = node.Arch
		}
	}},
}

const noEntries = "meant: an index with no entry but attestations is not judged"

func ourImageReason(p pull) string {
	manifests := []any{}
	for _, platform := range p.Platforms {
		manifests = append(manifests, oci.Descriptor{MediaType: oci.MediaTypeImageManifest, Platform: &platform})
	}
	images := must(osfilter.NewImages())
	defer images.Close()
	must(0, images.Put("app", encode(object{"mediaType": oci.MediaTypeImageIndex, "manifests": manifests})))
	info := object{"operatingSystem": p.Node.OS, "architecture": p.Node.Arch, "kernelVersion": p.Node.Build}
	return ourReason(plainPod(), nodeNamed("n", nil, info), &osfilter.Options{Images: images})
}

// comparePull names the allowance after which containerd agrees, if one is needed.
func comparePull(p pull) string {
	theirs, ours := containerdsReason(p), ourImageReason(p)
	if theirs == ours || theirs == fits {
		return compared(theirs, ours)
	}
	p.Platforms = slices.DeleteFunc(slices.Clone(p.Platforms), func(entry oci.Platform) bool {
		return entry.OS == "unknown"
	})
	if len(p.Platforms) == 0 && ours == fits {
		return noEntries
	}
	for _, allowance := range allowances {
		for i := range p.Platforms {
			allowance.apply(&p.Platforms[i], p.Node)
		}
		if containerdsReason(p) == ours {
			return allowance.name
		}
	}
	return compared(theirs, ours)
}

func TestPlatformsOnRecordedCases(t *testing.T) {
	tally := newTally(t, fits, imageOS, imageArch, imageBuild, allowances[0].name, allowances[1].name, allowances[2].name)
	for _, c := range recorded[struct {
		pull
		ID, Reason string
		Containerd bool
	}]("images.jsonl") {
		if theirs, ours := containerdsReason(c.pull), ourImageReason(c.pull); (theirs == fits) != c.Containerd || ours != c.Reason {
			t.Errorf("%s is recorded as %v and %s, but gives %s and %s", c.ID, c.Containerd, c.Reason, theirs, ours)
		}
		tally.count(comparePull(c.pull), c)
	}
}

func (r random) windowsBuild() string {
	return pick(r, "10.0.14393", "10.0.17763", "10.0.19042", "10.0.20348", "10.0.20349", "10.0.22621",
		"10.0.25398", "10.0.26100", "10.0.29000", "10.1.20348", "11.0.26100")
}

func (r random) entry() oci.Platform {
	entry := oci.Platform{
		OS: pick(r, "linux", "windows"), Architecture: pick(r, "amd64", "amd64", "arm64"),
		OSVersion: r.windowsBuild() + pick(r, "", ".1", ".5329", ".x"),
	}
	if r.oneIn(6) {
		entry.OS = pick(r, "", "unknown", "Linux", "WINDOWS", "darwin", "macos", "freebsd", "wasip1", "wasi", "linux ")
	}
	if r.oneIn(3) {
		entry.Architecture = pick(r, "", "unknown", "386", "i386", "x86_64", "x86-64", "AMD64", "aarch64", "arm",
			"armhf", "armel", "ppc64", "ppc64le", "s390x", "riscv64", "loong64", "mips64le", "wasm", "x86", "arm64/v8")
	}
	if r.oneIn(6) {
		entry.Variant = pick(r, "v1", "v2", "v3", "v5", "v6", "v7", "7", "v8", "8", "v8.2", "v9")
	}
	if r.oneIn(6) {
		entry.OSVersion = pick(r, "", "ltsc2022", "10.0", "10.0.", "10.0.020348", "010.0.17763", " 10.0.20348",
			"10.0.+20348", "v10.0.20348", "10.0.20348 ")
	}
	if r.oneIn(20) {
		entry.OSFeatures = []string{pick(r, "win32k", "erofs")}
	}
	return entry
}

func TestPlatformsOnRandomPairs(t *testing.T) {
	outcomes := []string{fits, imageOS, imageArch, imageBuild, noEntries}
	for _, allowance := range allowances {
		outcomes = append(outcomes, allowance.name)
	}
	r, tally := newRandom(), newTally(t, outcomes...)
	for range *pairCount {
		node := host{OS: "linux", Arch: pick(r, "amd64", "amd64", "arm64", "arm", "386", "ppc64le", "s390x", "riscv64")}
		if r.oneIn(2) {
			node = host{OS: "windows", Arch: pick(r, "amd64", "amd64", "arm64"), Build: r.windowsBuild()}
		}
		p := pull{append(upTo(r, 3, r.entry), r.entry()), node}
		tally.count(comparePull(p), p)
	}
}
