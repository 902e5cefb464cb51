package upstream

import (
	"os/exec"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
)

const (
	labelMismatch   = "PodOSSelectorNodeLabelDoesNotMatch"
	osMismatch      = "PodOSNotSupported"
	sysctlForbidden = "SysctlForbidden"
	podResources    = "PodLevelResourcesNotSupported"

	unsafeSysctl = "meant: which sysctls a Linux kubelet allows is not judged"
	boundAway    = "meant: nodeName is not judged"
	labelAsItIs  = "meant: an OS label that is missing, or in another case, is read as the scheduler reads it"
)

type admission struct {
	ID      string `json:"id,omitempty"`
	Pod     any    `json:"pod"`
	Node    any    `json:"node"`
	Verdict string `json:"verdict,omitempty"`
}

// recordedAdmissions gives each node the other labels that its pod selects. osfilter is only asked
// about nodes on which the scheduler has found those.
func recordedAdmissions() []admission {
	cases := append(recorded[admission]("kubelet.jsonl"), recorded[admission]("derived.jsonl")...)
	for i, c := range cases {
		for key, value := range convert[v1.Pod](c.Pod).Spec.NodeSelector {
			if labelValues[key] == nil {
				cases[i].Node = withLabel(cases[i].Node, key, value)
			}
		}
	}
	return cases
}

func withLabel(node any, key, value string) any {
	return with(node, []string{"metadata", "labels", key}, value)
}

func kubeletsReasons(t *testing.T, system string, pairs []admission) []string {
	program := exec.Command(*programs + "/admission")
	if system == "windows" {
		program = exec.Command("wine", *programs+"/admission.exe")
	}
	questions := make([]string, len(pairs))
	for i, pair := range pairs {
		questions[i] = string(encode(pair))
	}
	return answers(t, program, questions)
}

// onEachSystem also gives the answers that the system's kubelet can give.
func onEachSystem(t *testing.T, test func(t *testing.T, system string, reasons ...string)) {
	t.Run("linux", func(t *testing.T) {
		test(t, "linux", fits, labelMismatch, osMismatch, nodeAffinity)
	})
	t.Run("windows", func(t *testing.T) {
		test(t, "windows", fits, labelMismatch, osMismatch, nodeAffinity, sysctlForbidden, podResources)
	})
}

// hasKubeletFor is false for virtual nodes, and for kubelets that are older than the code here.
func hasKubeletFor(system string, node any) bool {
	info := convert[v1.Node](node).Status.NodeInfo
	stated, err := version.ParseGeneric(info.KubeletVersion)
	return info.OperatingSystem == system && (err != nil || stated.AtLeast(version.MajorMinor(1, 34)))
}

func TestKubeletOnRecordedCases(t *testing.T) {
	onEachSystem(t, func(t *testing.T, system string, reasons ...string) {
		var cases []admission
		for _, c := range recordedAdmissions() {
			if hasKubeletFor(system, c.Node) {
				cases = append(cases, c)
			}
		}
		const guessed = "meant: the guess rejects a node whose kubelet admits the pod"
		tally := newTally(t, append(reasons, guessed)...)
		for i, theirs := range kubeletsReasons(t, system, cases) {
			outcome := compared(theirs, cases[i].Verdict)
			if outcome == compared(fits, "AssumedOSMismatch") {
				outcome = guessed
			}
			tally.count(outcome, cases[i])
		}
	})
}

func (r random) podForKubelet(index int) any {
	pod := r.podWithFields(index)
	if r.oneIn(4) {
		pod = set(pod, "spec/os", r.osField())
	}
	if r.oneIn(6) {
		pod = set(pod, "metadata/labels", object{osLabel: pick(r, "linux", "windows", "Linux", "")})
	}
	if r.oneIn(12) {
		name := pick(r, "kernel.shm_rmid_forced", "kernel/shm_rmid_forced", "kernel.msgmax")
		pod = set(pod, "spec/securityContext/sysctls", []any{object{"name": name, "value": "1"}})
	}
	if r.oneIn(3) {
		pod = r.withSelection(pod)
	}
	return pod
}

// withCorrectLabel is the node as its kubelet will label it, if osfilter does not read it so already.
func withCorrectLabel(node any, system string) any {
	if value, exists := convert[v1.Node](node).Labels[osLabel]; exists && !strings.EqualFold(value, system) {
		return node
	}
	return withLabel(*convert[object](node), osLabel, system)
}

func TestKubeletOnRandomPairs(t *testing.T) {
	onEachSystem(t, func(t *testing.T, system string, reasons ...string) {
		reasons = append(reasons, boundAway, labelAsItIs)
		if system == "linux" {
			reasons = append(reasons, unsafeSysctl)
		}
		r, tally := newRandom(), newTally(t, reasons...)
		pairs := make([]admission, *pairCount)
		for i := range pairs {
			info := object{"operatingSystem": system, "kubeletVersion": *release}
			pairs[i] = admission{Pod: r.podForKubelet(i), Node: nodeNamed("n", r.nodeLabels(), info)}
		}

		for i, theirs := range kubeletsReasons(t, system, pairs) {
			pod, node := pairs[i].Pod, pairs[i].Node
			ours := ourReason(pod, node, nil)
			outcome := compared(theirs, ours)
			switch {
			case theirs == ours:
			case theirs == sysctlForbidden && system == "linux":
				outcome = unsafeSysctl
			case theirs == "NodeName":
				outcome = boundAway
			case theirs == ourReason(pod, withCorrectLabel(node, system), nil):
				outcome = labelAsItIs
			}
			tally.count(outcome, pairs[i])
		}
	})
}
