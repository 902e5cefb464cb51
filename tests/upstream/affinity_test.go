package upstream

import (
	"maps"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

const (
	nodeAffinity = "NodeAffinity"
	otherLabels  = "meant: other labels and matchFields are left to the scheduler"
)

func schedulersReason(pod, node any) string {
	// The scheduler drops this error too: an invalid term matches nothing.
	if matches, _ := nodeaffinity.GetRequiredNodeAffinity(convert[v1.Pod](pod)).Match(convert[v1.Node](node)); matches {
		return fits
	}
	return nodeAffinity
}

func TestNodeAffinityOnRecordedCases(t *testing.T) {
	const (
		otherRow    = "decided by another row"
		mislabelled = "meant: an OS label that contradicts the node is read as its kubelet corrects it"
	)
	tally := newTally(t, fits, nodeAffinity, otherRow, mislabelled)
	for _, c := range recordedAdmissions() {
		theirs, system := schedulersReason(c.Pod, c.Node), convert[v1.Node](c.Node).Status.NodeInfo.OperatingSystem
		outcome := compared(theirs, c.Verdict)
		switch {
		case theirs == c.Verdict:
		case c.Verdict != fits && c.Verdict != nodeAffinity:
			outcome = otherRow
		case system != "" && schedulersReason(c.Pod, withLabel(c.Node, osLabel, system)) == c.Verdict:
			outcome = mislabelled
		}
		tally.count(outcome, c)
	}
}

func TestNodeAffinityOnRandomPairs(t *testing.T) {
	r, tally := newRandom(), newTally(t, fits, nodeAffinity, otherLabels)
	for range *pairCount {
		pod, labels := r.withSelection(plainPod()), r.nodeLabels()
		node := nodeNamed("n", labels, nil)
		theirs := schedulersReason(pod, node)

		// Elsewhere in the cluster, a node of the same platform gets the same verdict.
		if r.oneIn(4) {
			labels = maps.Clone(labels)
			delete(labels, "pool")
			node = nodeNamed("another", labels, nil)
		}
		ours := ourReason(pod, node, nil)
		outcome := compared(theirs, ours)
		if outcome == fits && schedulersReason(pod, node) != fits {
			outcome = otherLabels
		}
		tally.count(outcome, object{"pod": pod, "node": node})
	}
}
