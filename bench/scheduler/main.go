// PreFilter and Filter in process: OSFilter against upstream's NodeAffinity, which is told with a
// nodeSelector what ours is told with spec.os. It is built in plugin/scheduler's module.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"syscall"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/feature"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeaffinity"

	"osfilter-scheduler/adapter"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// newNode goes through JSON so that, as in a scheduler, no two nodes share a string.
func newNode(index int, system string) *v1.Node {
	name := fmt.Sprintf("ip-10-0-%d-%d.ec2.internal", index/250, index%250)
	labels := map[string]string{
		v1.LabelOSStable:           system,
		v1.LabelArchStable:         "amd64",
		"beta.kubernetes.io/os":    system,
		"beta.kubernetes.io/arch":  "amd64",
		v1.LabelHostname:           name,
		v1.LabelInstanceTypeStable: "m6i.large",
		v1.LabelTopologyRegion:     "east",
		v1.LabelTopologyZone:       fmt.Sprint("east-", index%3),
	}
	text := must(json.Marshal(v1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Status:     v1.NodeStatus{NodeInfo: v1.NodeSystemInfo{OperatingSystem: system, KubeletVersion: "v1.34.3"}},
	}))
	node := &v1.Node{}
	return must(node, json.Unmarshal(text, node))
}

func newNodes(count, windows int) []fwk.NodeInfo {
	nodes := make([]fwk.NodeInfo, count)
	for i := range nodes {
		system := "linux"
		if i*windows%count < windows {
			system = "windows"
		}
		nodes[i] = framework.NewNodeInfo()
		nodes[i].SetNode(newNode(i, system))
	}
	return nodes
}

type filter = func(context.Context, fwk.CycleState, *v1.Pod, fwk.NodeInfo) *fwk.Status

// A cycle gives how many nodes fit.
type cycle = func(nodes []fwk.NodeInfo) int

// filterAll asks about every node, even where PreFilter has named a few.
func filterAll(filter filter, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) (fitting int) {
	for _, node := range nodes {
		if filter(ctx, state, pod, node).IsSuccess() {
			fitting++
		}
	}
	return fitting
}

func upstreamCycle() cycle {
	plugin := must(nodeaffinity.New(ctx, &config.NodeAffinityArgs{}, nil, feature.Features{})).(*nodeaffinity.NodeAffinity)
	return func(nodes []fwk.NodeInfo) int {
		state, pod := framework.NewCycleState(), newPod()
		pod.Spec.NodeSelector = map[string]string{v1.LabelOSStable: "windows"}
		plugin.PreFilter(ctx, state, pod, nodes)
		return filterAll(plugin.Filter, state, pod, nodes)
	}
}

func ourCycle() cycle {
	plugin := must(adapter.New(nil))
	return func(nodes []fwk.NodeInfo) int {
		state, pod := framework.NewCycleState(), newPod()
		pod.Spec.OS = &v1.PodOS{Name: v1.Windows}
		plugin.PreFilter(ctx, state, pod, nodes)
		return filterAll(plugin.Filter, state, pod, nodes)
	}
}

func newPod() *v1.Pod {
	return &v1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "web-0", Labels: map[string]string{"app": "web"}},
		Spec:       v1.PodSpec{Containers: []v1.Container{{Name: "web", Image: "web:1"}}},
	}
}

// cpuTime counts the garbage collector's threads too.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

type work struct {
	name         string
	windows      int
	updatesANode bool // before each cycle
}

// measure gives the microseconds of CPU time for one cycle.
func measure(run cycle, w work, nodes []fwk.NodeInfo) float64 {
	const cycles = 300
	runtime.GC()
	start := cpuTime()
	for i := range cycles {
		if w.updatesANode {
			node := nodes[i%len(nodes)]
			updated := *node.Node()
			node.SetNode(&updated)
		}
		if fitting := run(nodes); fitting != w.windows {
			log.Fatalf("%d nodes fit, and not %d", fitting, w.windows)
		}
	}
	return float64((cpuTime() - start).Microseconds()) / cycles
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func main() {
	count := flag.Int("nodes", 5000, "how many nodes")
	rounds := flag.Int("rounds", 9, "how many turns each side takes")
	flag.Parse()
	if *count < 4 || *rounds < 1 {
		log.Fatal("give at least 4 nodes and a round")
	}

	fmt.Printf("PreFilter, and Filter on each of %d nodes: CPU time a pod, median of %d rounds\n\n", *count, *rounds)
	fmt.Printf("%-36s%14s%12s   %s\n", "Nodes", "NodeAffinity", "OSFilter", "Times as fast")
	for _, w := range []work{
		{"half Windows", *count / 2, false},
		{"half Windows, one updated each pod", *count / 2, true},
		{"3 Windows", 3, false},
	} {
		nodes, upstream, ours := newNodes(*count, w.windows), upstreamCycle(), ourCycle()
		ours(nodes) // A scheduler reads the nodes once, at its first pod.
		var theirTimes, ourTimes, ratios []float64
		for i := range *rounds {
			theirTimes = append(theirTimes, measure(upstream, w, nodes))
			ourTimes = append(ourTimes, measure(ours, w, nodes))
			ratios = append(ratios, theirTimes[i]/ourTimes[i])
		}
		fmt.Printf("%-36s%11.0f µs%9.0f µs   %.2f (%.2f to %.2f)\n", w.name,
			median(theirTimes), median(ourTimes), median(ratios), slices.Min(ratios), slices.Max(ratios))
	}
}
