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

func withImages(t *testing.T, list *osfilter.Platforms) *osfilter.Options {
	images, onAMD := must(osfilter.NewImages()), []osfilter.ImagePlatform{{OS: "linux", Architecture: "amd64"}}
	for _, image := range []osfilter.ImageFields{
		{Name: "amd", Platforms: onAMD},
		{Name: "single", Platforms: onAMD, IsSingleManifest: true},
		{Name: "two", Platforms: append(onAMD, osfilter.ImagePlatform{OS: "linux", Architecture: "arm64"})},
		{Name: "odd", Platforms: []osfilter.ImagePlatform{{OS: "linux", Architecture: "arm64"}, {OS: "windows", Architecture: "amd64"}}},
	} {
		expectError(t, images.PutFields(image), nil)
	}
	return &osfilter.Options{Images: images, Platforms: list}
}

func mixedNodes(t *testing.T) *osfilter.Nodes {
	nodes := set()
	for _, node := range []osfilter.NodeFields{typedNode("windows", "amd64", ""), typedNode("linux", "arm64", ""), typedNode("linux", "", "")} {
		expectError(t, nodes.PutFields(node), nil)
	}
	return nodes
}

func TestAListKeepsItsOrder(t *testing.T) {
	list := platforms(win22, arm)
	list.Names()[0] = "changed"
	expect(t, both(list.Names(), list.String()), both([]string{win22, arm}, win22+","+arm))
	expect(t, must(list.Describe(list.Of(osfilter.Linux))), arm)
	_, err := list.Describe([]string{amd})
	expectError(t, err, osfilter.ErrNotFound)
	expect(t, must(osfilter.ExpandPlatforms("nodes,"+amd, list)).Names(), []string{win22, arm, amd})
	expect(t, must(osfilter.ExpandPlatforms("nodes,"+amd, nil)).Names(), []string{amd})
	expect(t, must(osfilter.AssumePlatforms()).Names(), assess(nil, `{}`).Platforms)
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
	expectError(t, (&osfilter.Options{Platforms: platforms(amd), DefaultOS: osfilter.Windows}).Check(), osfilter.ErrArgument)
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

func TestFindingsAreData(t *testing.T) {
	copied := *platforms(arm, amd)
	runtime.GC()
	const json = `{"spec": {"containers": [{"image": "amd"}, {"image": "unread"}, {"image": "single"}]}}`
	pod := must(osfilter.ParsePod([]byte(json), withImages(t, &copied)))
	found, uses := must(pod.Assess(nil)), must(pod.Images())
	expect(t, found.Findings, []osfilter.Finding{{
		Rule: osfilter.Rules()[5], IsError: true, Platforms: []string{arm}, Images: []osfilter.ImageUse{uses[0], uses[2]},
		Message: found.Findings[0].Message,
		Remedy:  &osfilter.Remedy{Selector: labels{"kubernetes.io/arch": "amd64"}, Platforms: []string{amd}},
	}})
	expect(t, both(found.Findings[0].Rule.Name, found.Fix), both("image-not-scheduled", found.Remedy))
	expect(t, both(found.Admitted, found.Fitting), both([]string{arm, amd}, []string{amd}))

	expect(t, must(pod.Assess(&osfilter.Context{IgnoredRules: []string{"image-not-scheduled"}})).Findings[0].IsSilenced, true)
	expect(t, len(must(pod.Assess(&osfilter.Context{SeenRunning: []string{arm}})).Findings), 0)
	expect(t, len(must(pod.Assess(&osfilter.Context{SeenFailing: []string{amd}})).Fitting), 0)
	_, err := pod.Assess(&osfilter.Context{SeenRunning: []string{win22}})
	expectError(t, err, osfilter.ErrNotFound)
}

func TestRequirementsAndChoices(t *testing.T) {
	found := assess(withImages(t, platforms(amd, arm, "linux/s390x")), `{"spec": {"containers": [{"image": "two"}]}}`)
	expect(t, found.Remedy.Requirements, []osfilter.Requirement{{Key: "kubernetes.io/arch", Operator: "NotIn", Values: []string{"s390x"}}})
	found = assess(withImages(t, platforms(amd, arm, win22)), `{"spec": {"containers": [{"image": "odd"}]}}`)
	expect(t, found.Remedy.Choices, []string{arm, win22})
}

func TestAMarkedPinIsLifted(t *testing.T) {
	options := withImages(t, platforms(amd, arm))
	options.ReadAs = osfilter.AsDaemonSetTemplate
	pod := must(osfilter.ParsePod([]byte(`{"spec": {"nodeSelector": {"kubernetes.io/arch": "arm64"}, "containers": [{"image": "amd"}]}}`), options))
	expect(t, must(pod.Assess(nil)).Fix.LiftsPin, false)
	fix := must(pod.Assess(&osfilter.Context{HasMarkedPin: true})).Fix
	expect(t, both(fix.LiftsPin, strings.HasPrefix(fix.Caution, arm+" nodes will run without")), both(true, true))
}

func TestAnAssessmentExplains(t *testing.T) {
	found := must(pod.Assess(&osfilter.Context{PodPath: "spec.template."}))
	expect(t, both(found.LinuxRuledOutBy, found.WindowsRuledOutBy), both("spec.os.name", ""))
	expect(t, strings.Contains(found.Findings[0].Message, "spec.template.spec.os.name"), true)
	expect(t, assess(nil, `{"metadata": {"labels": {"osfilter/skip": ""}}}`).HasSkipLabel, true)
	expect(t, assess(nil, `{"metadata": {"annotations": {"kubernetes.io/config.mirror": "x"}}}`).LeftAlone, "mirror-pod")
	expect(t, assess(&osfilter.Options{DefaultOS: osfilter.Linux, NamespaceSelector: "pool=a"}, `{}`).GuessCause, "namespace-selector")
}

func TestADoubtStandsUntilANodeIsOpen(t *testing.T) {
	options, pool := withImages(t, platforms(amd, arm)), labels{"pool": "a"}
	made := func(tolerations ...osfilter.Toleration) *osfilter.Pod {
		containers := []osfilter.Container{{Image: "two"}, {Image: "single"}}
		return must(osfilter.PodFromFields(osfilter.PodFields{NodeSelector: pool, Containers: containers, Tolerations: tolerations}, options))
	}
	isDoubted := func(tolerations ...osfilter.Toleration) bool {
		return len(must(made(tolerations...).Assess(nil)).Doubtful) > 0
	}
	use := must(made().Images())[must(made().DoubtfulImage(mixedNodes(t), 1))]
	expect(t, both(use.Doubt, strings.Contains(use.DoubtMessage, "pool")), both("label", true))

	node := osfilter.NodeFields{Name: "a", Labels: labels{"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64", "pool": "a"}}
	node.Taints = []osfilter.Taint{{Key: "gpu", Value: "yes", Effect: "NoSchedule"}}
	options.Nodes = must(osfilter.NewDetailedNodes())
	expectError(t, options.Nodes.PutFields(node), nil)
	expect(t, isDoubted(osfilter.Toleration{Key: "gpu", Operator: "Exists"}), false)
	expect(t, isDoubted(osfilter.Toleration{Key: "gpu", Value: "yes", Effect: "NoExecute"}), true)
	node.Taints, node.IsUnschedulable = nil, true
	expectError(t, options.Nodes.PutFields(node), nil)
	expect(t, isDoubted(), true)
	options.TrustSingleManifests = true
	expect(t, isDoubted(), false)
}

func TestImageVolumes(t *testing.T) {
	pod := must(osfilter.PodFromFields(osfilter.PodFields{ImageVolumes: []osfilter.ImageVolume{
		{Name: "local", Reference: "odd", PullPolicy: "Never"}, {Name: "data", Reference: "amd"},
	}}, withImages(t, nil)))
	uses := must(pod.Images())
	expect(t, uses[0].Skipped, "pull-policy")
	expect(t, uses[1:], []osfilter.ImageUse{{Container: "data", Image: "amd", BuiltFor: amd, IsVolume: true}})
}

func TestAMoveNamesWhatHoldsAPodBack(t *testing.T) {
	options := withImages(t, nil)
	options.Destination = platforms(arm)
	pod := must(osfilter.ParsePod([]byte(`{"spec": {"nodeSelector": {"kubernetes.io/arch": "amd64", "pool": "a"},
		"containers": [{"image": "unread"}, {"image": "amd"}]}}`), options))
	move := must(pod.Assess(nil)).ToDestination
	expect(t, []string{move.State, move.PinnedBy, move.OtherLabel, move.UnfitImages[0].Image, move.UnknownImages[0].Image},
		[]string{"blocked", "node-selector", "pool", "amd", "unread"})
	expect(t, move.LacksToleration, true)
	expect(t, must(options.Images.Fitting("amd", platforms(arm, amd))), []string{amd})
	_, err := options.Images.Fitting("unread", options.Destination)
	expectError(t, err, osfilter.ErrNotFound)
}
