package osfilter_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"osfilter"
)

const (
	amd, arm     = "linux/amd64", "linux/arm64"
	win19, win22 = "windows/amd64:10.0.17763", "windows/amd64:10.0.20348"
)

func platforms(names ...string) *osfilter.Platforms {
	return must(osfilter.ParsePlatforms(strings.Join(names, ",")))
}

func withImages(t *testing.T, list *osfilter.Platforms) *osfilter.FullOptions {
	images, onAMD := must(osfilter.NewImages()), []osfilter.ImagePlatform{{OS: "linux", Architecture: "amd64"}}
	for _, image := range []osfilter.ImageFields{
		{Name: "amd", Platforms: onAMD},
		{Name: "single", Platforms: onAMD, IsSingleManifest: true},
		{Name: "odd", Platforms: []osfilter.ImagePlatform{{OS: "linux", Architecture: "arm64"}, {OS: "windows", Architecture: "amd64"}}},
	} {
		expectError(t, images.PutFields(image), nil)
	}
	return &osfilter.FullOptions{Images: images, Platforms: list}
}

func mixedNodes(t *testing.T) *osfilter.Nodes {
	nodes := set()
	for _, node := range []osfilter.FullNodeFields{typedNode("windows", "amd64", ""), typedNode("linux", "arm64", ""), typedNode("linux", "", "")} {
		expectError(t, nodes.PutFullFields(node), nil)
	}
	return nodes
}

func TestAListKeepsItsOrder(t *testing.T) {
	list := platforms(win22, arm)
	list.Names()[0] = "changed"
	expect(t, both(list.Names(), list.String()), both([]string{win22, arm}, win22+","+arm))
}

func TestABadListIsRefusedWithItsPlace(t *testing.T) {
	var fault *osfilter.Error
	if _, err := osfilter.ParsePlatforms(amd + ",linux/aarch64"); !errors.As(err, &fault) {
		t.Fatalf("got the error %v", err)
	}
	expect(t, both(fault.Status, fault.Offset), both(osfilter.ErrField, int64(len(amd)+1)))
	expect(t, strings.Contains(fault.Message, arm), true)
	_, err := osfilter.ParsePlatforms("")
	expectError(t, err, osfilter.ErrField)
	_, err = (&osfilter.FullOptions{Platforms: &osfilter.Platforms{}}).ParsePod(windowsPod)
	expectError(t, err, osfilter.ErrClosed)
}

func TestThePlatformsOfNodes(t *testing.T) {
	nodes, list := mixedNodes(t), platforms(amd, win19, win22)
	expect(t, must(osfilter.PlatformsFromNodes(nodes)).Names(), platforms(arm, "windows/amd64").Names())
	expect(t, must(list.Find(nodes, 0)), []string{win19, win22})
	for index, want := range map[int]error{1: osfilter.ErrNotFound, 2: osfilter.ErrField, -1: osfilter.ErrNotFound} {
		_, err := list.Find(nodes, index)
		expectError(t, err, want)
	}
	_, err := osfilter.PlatformsFromNodes(set())
	expectError(t, err, osfilter.ErrNoNodes)
	_, err = osfilter.PlatformsFromNodes(nil)
	expectError(t, err, osfilter.ErrClosed)
	_, err = (*osfilter.Platforms)(nil).Find(nodes, 0)
	expectError(t, err, osfilter.ErrClosed)
}

func TestAnAssessmentNamesPlatforms(t *testing.T) {
	copied := *platforms(win22, arm, amd)
	runtime.GC()
	options := withImages(t, &copied)
	found := assess(options, `{"spec": {"os": {"name": "linux"}, "containers": [{"image": "amd"}]}}`)
	expect(t, found.PlatformsSchedulable, []string{win22, arm, amd})
	expect(t, both(found.PlatformsAdmitted, found.PlatformsFitting), both([]string{arm, amd}, []string{amd}))
	expect(t, both(found.PlatformsLeft, found.PinArchitecture), both([]string{amd}, "amd64"))
	expect(t, found.NeedsChoice, false)

	found = assess(options, `{"spec": {"containers": [{"image": "odd"}]}}`)
	expect(t, both(found.PlatformsFitting, found.PlatformsLeft), both([]string{win22, arm}, []string{win22, arm, amd}))
	expect(t, found.NeedsChoice, true)
	expect(t, len(assess(nil, `{}`).PlatformsSchedulable), 0)
}

func TestASingleManifestIsDoubtedUnlessItIsTrusted(t *testing.T) {
	const pooled = `{"spec": {"nodeSelector": {"pool": "a"}, "containers": [{"image": "unread"}, {"image": "single"}]}}`
	options, nodes := withImages(t, platforms(amd, arm, win22)), mixedNodes(t)
	pod := must(options.ParsePod([]byte(pooled)))
	found := must(pod.FullAssess())
	expect(t, both(found.HasDoubtfulImage, found.DoubtfulImage), both(true, 1))
	expect(t, must(pod.DoubtfulImage(nodes, 1)), 1)
	expect(t, must(pod.Images())[1], osfilter.ImageUse{
		Image: "single", BuiltFor: amd, Doubt: "label", DoubtDetail: "pool",
		PlatformsUnfit: []string{win22}, PlatformsDoubted: []string{arm},
	})

	options.TrustSingleManifests = true
	found = assess(options, pooled)
	expect(t, both(found.HasDoubtfulImage, found.PinArchitecture), both(false, "amd64"))
	_, err := must(options.ParsePod([]byte(pooled))).DoubtfulImage(nodes, 1)
	expectError(t, err, osfilter.ErrNotFound)
}

func TestANamespacesSelectorStopsTheGuess(t *testing.T) {
	options := &osfilter.FullOptions{Options: osfilter.Options{DefaultOS: osfilter.Linux}, NamespaceSelector: "pool=a"}
	expect(t, assess(options, `{}`).GuessCause, "namespace-selector")
}

func TestImageVolumes(t *testing.T) {
	pod := must(withImages(t, nil).PodFromFields(osfilter.PodFields{ImageVolumes: []osfilter.ImageVolume{
		{Name: "local", Reference: "odd", PullPolicy: "Never"}, {Name: "data", Reference: "amd"},
	}}))
	expect(t, must(pod.Images()), []osfilter.ImageUse{{Container: "data", Image: "amd", BuiltFor: amd, IsVolume: true}})
}
