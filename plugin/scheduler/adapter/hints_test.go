package adapter

import (
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
)

func TestHints(t *testing.T) {
	hints := map[fwk.EventResource]fwk.QueueingHintFn{}
	for _, event := range must(must(New(nil)).EventsToRegister(t.Context())) {
		hints[event.Event.Resource] = event.QueueingHintFn
	}
	waiting := pod("")
	waiting.Labels = map[string]string{v1.LabelOSStable: "windows"}
	relabelled, failed, other := pod(""), waiting.DeepCopy(), pod("")
	failed.Status.Conditions = []v1.PodCondition{{Type: v1.PodScheduled}}
	other.UID = "other"
	linux, windows := node("a", "linux"), node("a", "windows")

	for _, c := range []struct {
		name          string
		resource      fwk.EventResource
		before, after any
		want          fwk.QueueingHint
	}{
		{"a right node joins", fwk.Node, nil, windows, fwk.Queue},
		{"a wrong node joins", fwk.Node, nil, linux, fwk.QueueSkip},
		{"a node becomes right", fwk.Node, linux, windows, fwk.Queue},
		{"a node becomes wrong", fwk.Node, windows, linux, fwk.QueueSkip},
		{"a node stays right", fwk.Node, windows, windows, fwk.QueueSkip},
		{"the pod loses its label", fwk.Pod, waiting, relabelled, fwk.Queue},
		{"the pod's status is written", fwk.Pod, waiting, failed, fwk.QueueSkip},
		{"another pod changes", fwk.Pod, waiting, other, fwk.QueueSkip},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, must(hints[c.resource](klog.Background(), waiting, c.before, c.after)), c.want)
		})
	}

	answer, err := hints[fwk.Node](klog.Background(), waiting, nil, waiting)
	expect(t, answer, fwk.Queue)
	expectWords(t, err.Error(), "expected a *v1.Node, found *v1.Pod")
}

func TestAChangeOfNodeInfoPicksThePodsThatItHelps(t *testing.T) {
	before, after, relabelled := node("a", "linux"), node("a", "windows"), node("a", "linux")
	relabelled.Labels["pool"] = "new"
	relabelled.Status.NodeInfo.BootID = "2"
	expect(t, NodeInfoDiffers(before, after), true)
	expect(t, NodeInfoDiffers(before, relabelled), false)

	helped, bound, linux, plain := pod(v1.Windows), pod(v1.Windows), pod(v1.Linux), pod("")
	bound.UID, linux.UID, plain.UID = "bound", "linux", "plain"
	bound.Spec.NodeName = "b"
	picked := must(New(nil)).PodsThatNowFit([]*v1.Pod{helped, bound, linux, plain}, before, after)
	expect(t, picked, map[string]*v1.Pod{"p": helped})
}
