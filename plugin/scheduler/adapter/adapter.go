// Package adapter carries the scheduler's pods and nodes to libosfilter, and its verdicts back.
// It needs no node informer: each cycle passes on the nodes that differ from the previous cycle's.
//
// It uses only types that are the same in every release, and nothing from k8s.io/kubernetes.
package adapter

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"osfilter"
)

// Name is the plugin's name in a KubeSchedulerConfiguration.
const Name = "OSFilter"

const stateKey fwk.StateKey = "PreFilter" + Name

// An Adapter serves one profile.
type Adapter struct {
	options  osfilter.Options
	isDryRun bool
	nodes    *nodeSet
}

// New takes the plugin's args from the configuration, or nil.
func New(args runtime.Object) (*Adapter, error) {
	options, isDryRun, err := decodeArgs(args)
	if err != nil {
		return nil, fmt.Errorf("args: %w", err)
	}
	nodes, err := newNodeSet()
	if err != nil {
		return nil, err
	}
	registerMetrics()
	return &Adapter{options: options, isDryRun: isDryRun, nodes: nodes}, nil
}

// Name gives the constant of that name.
func (*Adapter) Name() string {
	return Name
}

// A cycle is what PreFilter found out. It never changes, so clones share it.
type cycle struct {
	verdicts   verdicts
	counts     map[osfilter.Verdict]int
	isNarrowed bool
}

func (c *cycle) Clone() fwk.StateData {
	return c
}

func readCycle(state fwk.CycleState) *cycle {
	data, _ := state.Read(stateKey)
	found, _ := data.(*cycle)
	return found
}

// rejections is worded as the scheduler's own events are: "3 node(s) didn't match ...".
func (c *cycle) rejections() string {
	var parts []string
	for _, verdict := range slices.Sorted(maps.Keys(c.counts)) {
		if !verdict.Fits() {
			parts = append(parts, fmt.Sprint(c.counts[verdict], " ", verdict.Message()))
		}
	}
	return strings.Join(parts, ", ")
}

// PreFilter judges every node in one call. It gives the names of those that fit if they are few, and
// otherwise nil.
func (a *Adapter) PreFilter(ctx context.Context, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) (sets.Set[string], *fwk.Status) {
	if isBound(pod) {
		return nil, fwk.NewStatus(fwk.Skip)
	}
	verdicts, err := a.judgeAll(pod, nodes)
	if err != nil {
		attempts.WithLabelValues(outcomeError).Inc()
		if a.isDryRun {
			klog.FromContext(ctx).Error(err, "OSFilter could not judge a pod", "pod", klog.KObj(pod))
			return nil, fwk.NewStatus(fwk.Skip)
		}
		return nil, fwk.AsStatus(err)
	}

	found := &cycle{verdicts: verdicts, counts: verdicts.Counts()}
	recordAttempt(found.counts)
	fitting := found.counts[osfilter.Fits]
	switch {
	case fitting == len(nodes):
		return nil, fwk.NewStatus(fwk.Skip)
	case a.isDryRun:
		klog.FromContext(ctx).Info("OSFilter would reject nodes", "pod", klog.KObj(pod), "reasons", found.rejections())
		return nil, fwk.NewStatus(fwk.Skip)
	case fitting == 0:
		return nil, fwk.NewStatus(fwk.UnschedulableAndUnresolvable, found.rejections())
	}

	found.isNarrowed = isWorthNarrowing(fitting, len(nodes)) && !namesItsNodes(pod)
	state.Write(stateKey, found)
	if !found.isNarrowed {
		return nil, nil
	}
	return sets.New(verdicts.Fitting()...), nil
}

// isBound is true of a pod that comes back to have room made for its resize. Its kubelet took it.
func isBound(pod *v1.Pod) bool {
	return pod.Spec.NodeName != ""
}

// The scheduler's sample is a larger share of fewer nodes, so names pay only if they are few. In a
// small cluster they save nothing that would be worth the vaguer event.
func isWorthNarrowing(fitting, all int) bool {
	return all > 100 && fitting <= all/4
}

// namesItsNodes is true of a DaemonSet's pod. NodeAffinity narrows that one further than we could.
func namesItsNodes(pod *v1.Pod) bool {
	required := nodeAffinity(pod).RequiredDuringSchedulingIgnoredDuringExecution
	return required != nil && !slices.ContainsFunc(required.NodeSelectorTerms,
		func(term v1.NodeSelectorTerm) bool { return len(term.MatchFields) == 0 })
}

// Filter looks the node's verdict up. A nominated node comes here whatever names PreFilter gave.
func (a *Adapter) Filter(_ context.Context, state fwk.CycleState, pod *v1.Pod, nodeInfo fwk.NodeInfo) *fwk.Status {
	if a.isDryRun || isBound(pod) {
		return nil
	}
	node := nodeInfo.Node()
	if found := readCycle(state); found != nil {
		if verdict, ok := found.verdicts.of(node); ok {
			return statusOf(verdict)
		}
	}
	// PreFilter is turned off, or was not shown this node.
	verdict, err := a.judge(pod, node)
	if err != nil {
		return fwk.AsStatus(err)
	}
	return statusOf(verdict)
}

// PostFilter only adds our reasons to the pod's event. For nodes that PreFilter's names left out, the
// scheduler says no more than that they "didn't satisfy plugin(s)".
func (*Adapter) PostFilter(state fwk.CycleState) *fwk.Status {
	if found := readCycle(state); found != nil && found.isNarrowed {
		return fwk.NewStatus(fwk.Unschedulable, Name+": "+found.rejections())
	}
	return fwk.NewStatus(fwk.Unschedulable)
}

func (a *Adapter) digest(pod *v1.Pod) (*osfilter.Pod, error) {
	digested, err := osfilter.PodFromFields(PodFields(pod), &a.options)
	if err != nil {
		return nil, fmt.Errorf("reading the pod: %w", err)
	}
	return digested, nil
}

func (a *Adapter) judgeAll(pod *v1.Pod, nodes []fwk.NodeInfo) (verdicts, error) {
	digested, err := a.digest(pod)
	if err != nil {
		return verdicts{}, err
	}
	defer digested.Close()
	return a.nodes.judge(digested, nodes)
}

func (a *Adapter) judge(pod *v1.Pod, node *v1.Node) (osfilter.Verdict, error) {
	digested, err := a.digest(pod)
	if err != nil {
		return 0, err
	}
	defer digested.Close()
	return digested.Judge(nodeFields(node))
}

// messages spares Filter a call into C. It covers the verdicts of later libraries too.
var messages = func() (all [math.MaxUint8 + 1][1]string) {
	for verdict := range all {
		all[verdict][0] = osfilter.Verdict(verdict).Message()
	}
	return all
}()

// statusOf makes a new Status each time, since the scheduler writes to it. No eviction changes a
// node's platform, so preemption is told not to try.
func statusOf(verdict osfilter.Verdict) *fwk.Status {
	if verdict.Fits() {
		return nil
	}
	return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, messages[verdict][:]...)
}
