package adapter

import (
	"fmt"
	"math/rand"
	"slices"
	"sync"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-base/metrics"
	"k8s.io/component-base/metrics/testutil"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"osfilter"
)

const mismatch = "node(s) didn't match the pod's spec.os.name"

func daemonPod(system v1.OSName, nodeName string) *v1.Pod {
	made := pod(system)
	name := v1.NodeSelectorRequirement{Key: "metadata.name", Operator: "In", Values: []string{nodeName}}
	made.Spec.Affinity = &v1.Affinity{NodeAffinity: &v1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &v1.NodeSelector{
			NodeSelectorTerms: []v1.NodeSelectorTerm{{MatchFields: []v1.NodeSelectorRequirement{name}}},
		},
	}}
	return made
}

func TestPreFilter(t *testing.T) {
	bound := pod(v1.Windows)
	bound.Spec.NodeName = "linux-0"
	for _, c := range []struct {
		name, args string
		pod        *v1.Pod
		nodes      []fwk.NodeInfo
		code       fwk.Code
		message    string
		names      sets.Set[string]
		postFilter string
	}{
		{name: "a pod that fits everywhere skips Filter", pod: pod(""), nodes: cluster(2, 2), code: fwk.Skip},
		{name: "a bound pod is left alone", pod: bound, nodes: cluster(2, 0), code: fwk.Skip},
		{name: "a dry run rejects nothing", args: `"dryRun": true`, pod: pod(v1.Windows), nodes: cluster(2, 0), code: fwk.Skip},
		{name: "half of the nodes are left to Filter", pod: pod(v1.Windows), nodes: cluster(100, 100)},
		{name: "so is a small cluster", pod: pod(v1.Windows), nodes: cluster(99, 1)},
		{name: "so is a DaemonSet's pod", pod: daemonPod(v1.Windows, "linux-0"), nodes: cluster(200, 1)},
		{
			name: "a few nodes are named", pod: pod(v1.Windows), nodes: cluster(200, 2),
			names: sets.New("windows-0", "windows-1"), postFilter: "OSFilter: 200 " + mismatch,
		},
		{
			name: "with no node it counts each reason", pod: pod(v1.Windows),
			nodes: append(cluster(3, 0), infos(node("virtual", ""))...), code: fwk.UnschedulableAndUnresolvable,
			message: "3 " + mismatch + ", 1 " + osfilter.NodeOSUnknown.Message(),
		},
		{
			name: "the guess rejects too", args: `"defaultOS": "linux"`, pod: pod(""), nodes: cluster(0, 1),
			code: fwk.UnschedulableAndUnresolvable, message: "1 " + osfilter.AssumedOSMismatch.Message(),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			a, state := withArgs("{"+c.args+"}"), &cycleState{}
			names, status := a.PreFilter(t.Context(), state, c.pod, c.nodes)
			expect(t, names, c.names)
			expect(t, status.Code(), c.code)
			expect(t, status.Message(), c.message)
			expect(t, a.PostFilter(state).Code(), fwk.Unschedulable)
			expect(t, a.PostFilter(state).Message(), c.postFilter)
		})
	}
}

func TestFilterJudgesANodeWhateverPreFilterSaw(t *testing.T) {
	a, nodes, windows := must(New(nil)), cluster(200, 1), pod(v1.Windows)
	prepared := &cycleState{}
	a.PreFilter(t.Context(), prepared, windows, nodes)
	for _, state := range []fwk.CycleState{prepared, &cycleState{}} {
		for _, info := range append(infos(node("unseen", "linux")), nodes[0]) {
			status := a.Filter(t.Context(), state, windows, info)
			expect(t, status.Code(), fwk.UnschedulableAndUnresolvable)
			expect(t, status.Reasons(), []string{mismatch})
			expect(t, withArgs(`{"dryRun": true}`).Filter(t.Context(), state, windows, info).IsSuccess(), true)
		}
		for _, info := range append(infos(node("unseen", "windows")), nodes[200]) {
			expect(t, a.Filter(t.Context(), state, windows, info).IsSuccess(), true)
		}
	}
}

func TestWritingToAStatusChangesNoOther(t *testing.T) {
	statusOf(osfilter.PodOSMismatch).WithPlugin("another").AppendReason("more")
	expect(t, statusOf(osfilter.PodOSMismatch).Reasons(), []string{mismatch})
	expect(t, statusOf(osfilter.PodOSMismatch).Plugin(), "")
}

func TestWhatCannotBeJudgedGetsAnError(t *testing.T) {
	a, nodes := must(New(nil)), cluster(1, 1)
	_, status := a.PreFilter(t.Context(), &cycleState{}, pod(v1.Linux), infos(node("a", "linux"), node("", "linux")))
	expect(t, status.Code(), fwk.Error)
	expectWords(t, status.Message(), `reading node ""`)
	_, status = a.PreFilter(t.Context(), &cycleState{}, pod(v1.Windows), cluster(2, 0))
	expect(t, status.Message(), "2 "+mismatch)

	// No pod makes the library fail, short of memory, but these options do.
	a.options.DefaultOS = osfilter.Linux | osfilter.Windows
	errors := counted(attempts, outcomeError)
	_, status = a.PreFilter(t.Context(), &cycleState{}, pod(""), nodes)
	expect(t, status.Code(), fwk.Error)
	expectWords(t, status.Message(), "reading the pod")
	expect(t, counted(attempts, outcomeError), errors+1)
	expect(t, a.Filter(t.Context(), &cycleState{}, pod(""), nodes[0]).Code(), fwk.Error)
	answer, err := hint(a.nowFits)(klog.Background(), pod(""), nil, nodes[0].Node())
	expect(t, answer == fwk.Queue && err != nil, true)

	a.isDryRun = true
	_, status = a.PreFilter(t.Context(), &cycleState{}, pod(""), nodes)
	expect(t, status.Code(), fwk.Skip)
}

// A client that speaks protobuf can store such bytes, and the stock scheduler binds the pod.
func TestTextThatIsNotUTF8StopsNothing(t *testing.T) {
	odd, nodes := pod(v1.Windows), cluster(1, 1)
	odd.Annotations = map[string]string{"note": "caf\xe9\x00"}
	odd.Spec.Containers = []v1.Container{{Command: []string{"\xff"}}}
	nodes[1].Node().Status.NodeInfo.KernelVersion = "\xff"
	a, state := withArgs(`{"defaultOS": "linux"}`), &cycleState{}
	_, status := a.PreFilter(t.Context(), state, odd, nodes)
	expect(t, status.Code(), fwk.Success)
	expect(t, a.Filter(t.Context(), state, odd, nodes[1]).Code(), fwk.Success)
}

func counted(counter *metrics.CounterVec, label string) float64 {
	return must(testutil.GetCounterMetricValue(counter.WithLabelValues(label)))
}

func TestMetrics(t *testing.T) {
	for outcome, c := range map[string]struct{ linux, windows int }{
		outcomeAllFit: {0, 2}, outcomeSomeFit: {3, 1}, outcomeNoneFit: {2, 0},
	} {
		a := withArgs(`{"dryRun": true}`)
		judged, rejected := counted(attempts, outcome), counted(rejections, "PodOSNotSupported")
		a.PreFilter(t.Context(), &cycleState{}, pod(v1.Windows), cluster(c.linux, c.windows))
		expect(t, counted(attempts, outcome), judged+1)
		expect(t, counted(rejections, "PodOSNotSupported"), rejected+float64(c.linux))
	}
}

// Nodes come, go, move and are replaced under their names between cycles. Each cycle's filters and
// hints are still running when the next one starts.
func TestNodeChurn(t *testing.T) {
	random, a := rand.New(rand.NewSource(1)), must(New(nil))
	systems := []v1.OSName{v1.Linux, v1.Windows}
	nodes := cluster(110, 10)
	var running sync.WaitGroup
	defer running.Wait()
	for step := range 400 {
		nodes = slices.Clone(nodes)
		for range random.Intn(4) {
			i, system := random.Intn(len(nodes)), string(systems[random.Intn(8)/7])
			switch random.Intn(4) {
			case 0:
				nodes = slices.Delete(nodes, i, i+1)
			case 1:
				nodes = slices.Insert(nodes, i, infos(node(fmt.Sprint(step, "-", random.Int()), system))...)
			case 2:
				nodes[i] = nodeInfo{node: node(nodes[i].Node().Name, system)}
			case 3:
				nodes[0], nodes[i] = nodes[i], nodes[0]
			}
		}

		scheduled, state, fitting := pod(systems[step%2]), &cycleState{}, sets.New[string]()
		for _, info := range nodes {
			if info.Node().Status.NodeInfo.OperatingSystem == string(scheduled.Spec.OS.Name) {
				fitting.Insert(info.Node().Name)
			}
		}
		names, status := a.PreFilter(t.Context(), state, scheduled, nodes)
		expect(t, status.Code(), fwk.Success)
		expect(t, readCycle(state).verdicts.Len(), len(nodes))
		if scheduled.Spec.OS.Name == v1.Windows {
			expect(t, names, fitting)
		}
		for part := range slices.Chunk(nodes, 32) {
			running.Add(1)
			go func() {
				defer running.Done()
				for _, info := range part {
					fits := fitting.Has(info.Node().Name)
					status := a.Filter(t.Context(), state, scheduled, info)
					expect(t, status.IsSuccess(), fits)
					if status != nil {
						status.SetPlugin(Name) // as the scheduler does
					}
				}
				first := part[0].Node()
				expect(t, must(a.nowFits(scheduled, nil, first)), fitting.Has(first.Name))
			}()
		}
	}
}
