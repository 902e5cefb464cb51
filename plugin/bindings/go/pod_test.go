package osfilter_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"osfilter"
)

type labels = map[string]string

func assess(options *osfilter.Options, pod string) osfilter.Assessment {
	return must(must(osfilter.ParsePod([]byte(pod), options)).Assess(nil))
}

func TestFieldsSayWhatJSONSays(t *testing.T) {
	const (
		required  = `"spec": {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [%s]}}}}`
		preferred = `"spec": {"affinity": {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"preference": %s}]}}}`
		onOS      = `{"matchExpressions": [{"key": "kubernetes.io/os", "operator": "In", "values": ["a", "windows"]}]}`
		onName    = `{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["a"]}]}`
	)
	osTerm := []osfilter.Term{{MatchExpressions: []osfilter.Requirement{{Key: "kubernetes.io/os", Operator: "In", Values: []string{"a", "windows"}}}}}
	nameTerm := []osfilter.Term{{MatchFields: []osfilter.Requirement{{Key: "metadata.name", Operator: "In", Values: []string{"a"}}}}}
	long := strings.Repeat("x", 5000)
	options := &osfilter.Options{DefaultOS: osfilter.Linux}

	for members, fields := range map[string]osfilter.PodFields{
		`"metadata": {"labels": {"a": "` + long + `", "kubernetes.io/os": "windows"}}`: {Labels: labels{"a": long, "kubernetes.io/os": "windows"}},

		`"metadata": {"annotations": {"kubernetes.io/config.mirror": "x"}}`: {Annotations: labels{"kubernetes.io/config.mirror": "x"}},
		`"metadata": {"ownerReferences": [{"kind": "DaemonSet"}]}`:          {OwnerKinds: []string{"DaemonSet"}},

		`"spec": {"os": {"name": "windows"}}`:                   {HasOS: true, OSName: "windows"},
		`"spec": {"os": {}}`:                                    {HasOS: true},
		`"spec": {"nodeName": "a"}`:                             {NodeName: "a"},
		`"spec": {"runtimeClassName": "a"}`:                     {RuntimeClassName: "a"},
		`"spec": {"resources": {"limits": {"cpu": "1"}}}`:       {ResourceNames: []string{"cpu"}},
		`"spec": {"nodeSelector": {"a": "", "b": "", "c": ""}}`: {NodeSelector: labels{"c": "", "b": "", "a": ""}},
		`"spec": {"tolerations": [{"key": "windows"}]}`:         {Tolerations: []osfilter.Toleration{{Key: "windows"}}},
		`"spec": {"tolerations": [{"value": "windows"}]}`:       {Tolerations: []osfilter.Toleration{{Value: "windows"}}},

		`"spec": {"securityContext": {"sysctls": [{}]}}`:                         {HasSysctls: true},
		`"spec": {"securityContext": {"windowsOptions": {}}}`:                    {HasWindowsOptions: true},
		`"spec": {"securityContext": {"windowsOptions": {"hostProcess": true}}}`: {HasWindowsOptions: true, HasHostProcess: true},

		`"spec": {"containers": [{}, {"image": "nanoserver"}]}`:                 {Containers: []osfilter.Container{{}, {Image: "nanoserver"}}},
		`"spec": {"containers": [{"command": ["", "cmd.exe"]}]}`:                {Containers: []osfilter.Container{{Command: []string{"", "cmd.exe"}}}},
		`"spec": {"containers": [{"securityContext": {"windowsOptions": {}}}]}`: {Containers: []osfilter.Container{{HasWindowsOptions: true}}},

		`"spec": {"containers": [{"securityContext": {"windowsOptions": {"hostProcess": true}}}]}`: {
			Containers: []osfilter.Container{{HasWindowsOptions: true, HasHostProcess: true}},
		},

		fmt.Sprintf(required, ""):     {HasRequiredAffinity: true},
		fmt.Sprintf(required, onOS):   {HasRequiredAffinity: true, RequiredTerms: osTerm},
		fmt.Sprintf(required, onName): {HasRequiredAffinity: true, RequiredTerms: nameTerm},
		fmt.Sprintf(preferred, onOS):  {PreferredTerms: osTerm},
	} {
		found := must(must(osfilter.PodFromFields(fields, options)).Assess(nil))
		expect(t, found, assess(options, "{"+members+"}"))
		if reflect.DeepEqual(found, assess(options, "{}")) {
			t.Errorf("%s makes no difference, so it shows nothing", members)
		}
	}
}

func TestRuntimeClassesAndReadings(t *testing.T) {
	const ofClass = `{"spec": {"runtimeClassName": "a"}}`
	options := &osfilter.Options{RuntimeClasses: []osfilter.RuntimeClass{
		{Name: "other"}, {Name: "a", NodeSelector: labels{"kubernetes.io/os": "linux"}},
	}}
	expect(t, assess(options, ofClass).Schedulable, []string{amd, arm})
	options.ReadAs = osfilter.AsDaemonSetTemplate
	expect(t, assess(options, ofClass).PreventiveFix.Selector, labels{"kubernetes.io/os": "linux"})
	expect(t, len(assess(nil, ofClass).Findings), 1)
	expect(t, len(assess(&osfilter.Options{IsManifest: true}, ofClass).Findings), 0)

	const bound = `{"spec": {"nodeName": "a"}}`
	options = &osfilter.Options{DefaultOS: osfilter.Linux}
	expect(t, assess(options, bound).GuessCause, "node-name")
	options.ReadAs = osfilter.AsUnbound
	expect(t, assess(options, bound).GuessCause, "default-os")
}

func typedNode(system, architecture, kernel string) osfilter.NodeFields {
	return osfilter.NodeFields{Name: system + architecture + kernel, OperatingSystem: system, Architecture: architecture, KernelVersion: kernel}
}

func TestImagesAreKeptAsGiven(t *testing.T) {
	images := must(osfilter.NewImages())
	for _, image := range []osfilter.ImageFields{
		{Name: "a", Error: "401 Unauthorized"},
		{Name: "a", IsSingleManifest: true, Caveat: "read an hour ago", IndexDigest: "sha256:1d", Platforms: []osfilter.ImagePlatform{
			{OS: "windows", Architecture: "arm", Variant: "v7", OSVersion: "10.0.17763.1"},
		}},
	} {
		expectError(t, images.PutFields(image), nil)
		expect(t, must(images.Get("a")), image)
	}
	_, err := images.Get("b")
	expectError(t, err, osfilter.ErrNotFound)
	expectError(t, images.Put("b", []byte(`{"manifests": `)), osfilter.ErrSyntax)
}

func TestSkippedImagesSayWhy(t *testing.T) {
	options := osfilter.Options{Images: must(osfilter.NewImages()), SkippedImages: []string{"new"}}
	for _, cause := range []string{"skip-image", "skip-label"} {
		options.HasSkipLabel = cause == "skip-label"
		pod := must(osfilter.ParsePod([]byte(`{"spec": {"containers": [{"image": "new:1"}]}}`), &options))
		expect(t, must(pod.Images())[0].Skipped, cause)
	}
}

func TestToleratedArchitecturesReachTheLibrary(t *testing.T) {
	options := osfilter.Options{ToleratedArchitectures: []string{"arm64"}}
	expectError(t, options.Check(), nil)
	options.ToleratedArchitectures = []string{"arm64", "aarch64"}
	expectError(t, options.Check(), osfilter.ErrArgument)
}

func TestImagesAreJudged(t *testing.T) {
	const index = `{"schemaVersion": 2, "manifests": [{"mediaType": "application/vnd.oci.image.manifest.v1+json",
		"platform": {"os": "windows", "architecture": "amd64", "os.version": "10.0.17763.1"}}]}`
	images := must(osfilter.NewImages())
	expectError(t, images.Put("iis", []byte(index)), nil)
	expectError(t, images.PutFields(osfilter.ImageFields{Name: "private", Error: "denied"}), nil)
	options := &osfilter.Options{Images: images}
	pod := must(osfilter.PodFromFields(osfilter.PodFields{Containers: []osfilter.Container{
		{Name: "a", Image: "private"},
		{Name: "b", Image: "iis"},
		{Name: "c", Image: "unread"},
		{Name: "d", Image: "local", ImagePullPolicy: "Never"},
	}}, options))
	expect(t, must(pod.Images()), []osfilter.ImageUse{
		{Container: "a", Image: "private", Error: "denied"},
		{Container: "b", Image: "iis", BuiltFor: "windows/amd64 10.0.17763"},
		{Container: "c", Image: "unread", IsMissing: true},
		{Container: "d", Image: "local", Error: "its pull policy is Never", Skipped: "pull-policy"},
	})

	nodes := set()
	for i, c := range []struct {
		node    osfilter.NodeFields
		verdict osfilter.Verdict
	}{
		{typedNode("windows", "amd64", "10.0.17763.5"), osfilter.Fits},
		{typedNode("windows", "amd64", "10.0.20348.5"), osfilter.ImageBuildMismatch},
		{typedNode("windows", "arm64", "10.0.17763.5"), osfilter.ImageArchMismatch},
		{typedNode("linux", "amd64", "6.1.0"), osfilter.ImageOSMismatch},
	} {
		expect(t, must(pod.Judge(c.node)), c.verdict)
		expectError(t, nodes.PutFields(c.node), nil)
		expect(t, must(nodes.Filter(pod, nil))[i], c.verdict)
	}
	first, _ := nodes.At(0)
	expect(t, first.OS+" "+first.Architecture+" "+first.Build, "windows amd64 10.0.17763")
	expect(t, must(pod.UnfitImage(nodes, 3)), 1)
	for _, index := range []int{0, -1, 4} {
		_, err := pod.UnfitImage(nodes, index)
		expectError(t, err, osfilter.ErrNotFound)
	}
	verdict := must(osfilter.Check([]byte(`{"spec": {"containers": [{"image": "iis"}]}}`), node("a", "linux"), options))
	expect(t, verdict, osfilter.ImageOSMismatch)
}

func TestAReplyListsTheImagesThatItLacks(t *testing.T) {
	review := func(resource, kind, object string) []byte {
		return []byte(fmt.Sprintf(`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
			"uid": "1", "operation": "CREATE", "namespace": "shop", "object": %s,
			"resource": %s, "kind": %s}}`, object, resource, kind))
	}
	options := &osfilter.Options{Images: must(osfilter.NewImages())}

	ofPod := review(`{"version": "v1", "resource": "pods"}`, `{"version": "v1", "kind": "Pod"}`,
		`{"spec": {"imagePullSecrets": [{"name": "x"}, {"name": "y"}], "containers": [{"image": "a"}, {"image": "b"}]}}`)
	reply := must(osfilter.AdmissionReview(ofPod, options, osfilter.StopForImages))
	expect(t, both(reply.Outcome, len(reply.Body)), both("stopped", 0))
	expect(t, both(reply.MissingImages, reply.PullSecrets), both([]string{"a", "b"}, []string{"x", "y"}))
	expect(t, reply.Namespace, "shop")

	expect(t, options.Images.Put("a", []byte(`{"os": "linux", "architecture": "amd64", "rootfs": {}}`)), nil)
	expect(t, must(osfilter.AdmissionReview(ofPod, options, 0)).MissingImages, []string{"b"})
	expect(t, must(osfilter.AdmissionReview(ofPod, options, 0)).KnownImages, 1)

	ofDaemonSet := review(`{"group": "apps", "version": "v1", "resource": "daemonsets"}`,
		`{"group": "apps", "version": "v1", "kind": "DaemonSet"}`,
		`{"spec": {"template": {"spec": {"serviceAccountName": "agent", "containers": [{"image": "b"}]}}}}`)
	reply = must(osfilter.AdmissionReview(ofDaemonSet, options, 0))
	expect(t, reply.ServiceAccount, "agent")
	expect(t, bytes.Contains(reply.Body, []byte(`"allowed":true`)), true)
}

func TestCounts(t *testing.T) {
	expect(t, must(set().Snapshot(pod)).Counts(), map[osfilter.Verdict]int{})
	nodes := set(node("a", "linux"), node("b", ""), node("c", "linux"))
	expect(t, must(nodes.Snapshot(pod)).Counts(), map[osfilter.Verdict]int{
		osfilter.PodOSMismatch: 2, osfilter.NodeOSUnknown: 1,
	})
}

func TestWhatIsClosedIsRefused(t *testing.T) {
	second := func(_ any, err error) error { return err }
	closedImages, closedPod := must(osfilter.NewImages()), must(osfilter.ParsePod(windowsPod, nil))
	expectError(t, closedImages.Close(), nil)
	expectError(t, closedPod.Close(), nil)
	for _, images := range []*osfilter.Images{closedImages, nil} {
		expectError(t, images.Put("a", nil), osfilter.ErrClosed)
		expectError(t, second(images.Get("a")), osfilter.ErrClosed)
		expectError(t, images.Close(), nil)
	}
	for _, err := range []error{
		(&osfilter.Options{Images: closedImages}).Check(),
		(&osfilter.Options{Nodes: &osfilter.Nodes{}}).Check(),
		(&osfilter.Options{Platforms: &osfilter.Platforms{}}).Check(),
		second(closedPod.Judge(typedNode("linux", "", ""))),
		second(closedPod.Images()),
		second(closedPod.UnfitImage(set(), 0)),
		second(pod.UnfitImage(nil, 0)),
	} {
		expectError(t, err, osfilter.ErrClosed)
	}
}

func TestImagesMayChangeWhilePodsAreMade(t *testing.T) {
	images, done := must(osfilter.NewImages()), make(chan bool)
	linux := osfilter.ImageFields{Platforms: []osfilter.ImagePlatform{{OS: "linux", Architecture: "amd64"}}}
	linux.Name = "0"
	expectError(t, images.PutFields(linux), nil)
	go func() {
		defer close(done)
		for i := 0; i < 2000; i++ {
			linux.Name = fmt.Sprint(i / 2)
			expectError(t, images.PutFields(linux), nil)
		}
	}()
	for i := 0; i < 2000; i++ {
		found := assess(&osfilter.Options{Images: images}, `{"spec": {"containers": [{"image": "0"}]}}`)
		expect(t, found.PreventiveFix.Selector, labels{"kubernetes.io/os": "linux"})
	}
	<-done
}
