package adapter

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	v1 "k8s.io/api/core/v1"

	"osfilter"
)

type recordedCase struct {
	ID, Verdict   string
	Pod           *v1.Pod
	Node          *v1.Node
	DefaultOS     string   `json:"default_os"`
	NeutralLabels []string `json:"neutral_labels"`
}

func expectSameAsJSON(t *testing.T, pod *v1.Pod, options *osfilter.Options) {
	t.Helper()
	fromJSON := must(osfilter.ParsePod(must(json.Marshal(pod)), options))
	fromFields := must(osfilter.PodFromFields(PodFields(pod), options))
	expect(t, must(fromFields.Assess(nil)), must(fromJSON.Assess(nil)))
}

func TestRecordedCases(t *testing.T) {
	count := 0
	for _, path := range must(filepath.Glob("../../../tests/data/cases/*.jsonl")) {
		for lines := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path)))); lines.More(); {
			var c recordedCase
			if err := lines.Decode(&c); err != nil {
				t.Fatal(path, c.ID, err)
			}
			if c.Node == nil || c.Verdict == "" {
				continue
			}
			count++
			t.Run(c.ID, func(t *testing.T) {
				a := withArgs(string(must(json.Marshal(args{DefaultOS: c.DefaultOS, NeutralLabels: c.NeutralLabels}))))
				c.Node.Name = "n"
				verdict, _ := must(a.judgeAll(c.Pod, infos(c.Node))).Verdict("n")
				expect(t, verdict.Reason(), c.Verdict)
				expect(t, must(a.judge(c.Pod, c.Node)), verdict)
				expectSameAsJSON(t, c.Pod, &a.options)
			})
		}
	}
	expect(t, count > 100, true)
}

// Each of these changes the assessment of a plain pod, so a field that is dropped shows.
func TestEachFieldReachesTheLibrary(t *testing.T) {
	const term = `{"matchExpressions": [{"key": "kubernetes.io/os", "operator": "In", "values": ["windows"]}]}`
	options := &osfilter.Options{DefaultOS: osfilter.Linux}
	plain := must(must(osfilter.PodFromFields(PodFields(pod("")), options)).Assess(nil))
	for _, members := range []string{
		`"metadata": {"labels": {"kubernetes.io/os": "windows"}}`,
		`"metadata": {"annotations": {"kubernetes.io/config.mirror": "x"}}`,
		`"metadata": {"ownerReferences": [{"kind": "Job"}, {"kind": "DaemonSet"}]}`,
		`"spec": {"os": {"name": "windows"}}`,
		`"spec": {"nodeName": "a"}`,
		`"spec": {"runtimeClassName": "a"}`,
		`"spec": {"nodeSelector": {"pool": "a"}}`,
		`"spec": {"resources": {"requests": {"cpu": "1"}}}`,
		`"spec": {"resources": {"limits": {"memory": "1"}}}`,
		`"spec": {"securityContext": {"sysctls": [{"name": "a"}]}}`,
		`"spec": {"securityContext": {"windowsOptions": {}}}`,
		`"spec": {"securityContext": {"windowsOptions": {"hostProcess": true}}}`,
		`"spec": {"tolerations": [{"key": "windows"}]}`,
		`"spec": {"tolerations": [{"key": "os", "value": "windows"}]}`,
		`"spec": {"containers": [{"image": "nanoserver"}]}`,
		`"spec": {"containers": [{"securityContext": {"windowsOptions": {"hostProcess": false}}}]}`,
		`"spec": {"containers": [{"securityContext": {"windowsOptions": {"hostProcess": true}}}]}`,
		`"spec": {"initContainers": [{"command": ["cmd.exe"]}]}`,
		`"spec": {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [` + term + `]}}}}`,
		`"spec": {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["a"]}]}]}}}}`,
		`"spec": {"affinity": {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"preference": ` + term + `}]}}}`,
	} {
		t.Run(members, func(t *testing.T) {
			var typed v1.Pod
			expect(t, json.Unmarshal([]byte("{"+members+"}"), &typed), nil)
			expectSameAsJSON(t, &typed, options)
			found := must(must(osfilter.PodFromFields(PodFields(&typed), options)).Assess(nil))
			expect(t, reflect.DeepEqual(found, plain), false)
		})
	}
}
