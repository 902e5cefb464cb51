package upstream

import (
	"slices"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"

	"osfilter"
)

const platformDecides = "the pod's platform labels rule out an architecture, so no Node is asked"

var (
	nodeNames = []string{"a", "b", "c"}
	ownKeys   = []string{"pool", "example.com/tier", "cores"}
	ownValues = []string{"", "x", "a-value-over-seven-bytes", "4", "16"}
	effects   = []string{"NoSchedule", "NoExecute", "PreferNoSchedule"}
)

// ownKey is now and then one that no label can have, or nearly so.
func (r random) ownKey() string {
	if r.oneIn(10) {
		return pick(r, "", "/a", "a/", "a/b/c", "A.com/a", "a..com/a", "a.-b/a", "a-.b/a", "a_b/a", "-a/a", "a/_a", "a b",
			"a-b.c/A_b.c", strings.Repeat("a", 63), strings.Repeat("a", 64),
			strings.Repeat("a", 253)+"/a", strings.Repeat("a", 254)+"/a")
	}
	return pick(r, ownKeys...)
}

func (r random) ownRequirement() any {
	if r.oneIn(8) {
		return object{"key": archLabel, "operator": "In", "values": []string{pick(r, "amd64", "arm64")}}
	}
	requirement := r.requirement().(object)
	requirement["key"] = r.ownKey()
	for i := range requirement["values"].([]string) {
		if !r.oneIn(6) {
			requirement["values"].([]string)[i] = pick(r, ownValues...)
		}
	}
	return requirement
}

func (r random) fieldRequirement() any {
	values := []string{pick(r, "a", "b", "c", "")}
	if r.oneIn(8) {
		values = upTo(r, 2, func() string { return pick(r, nodeNames...) })
	}
	return object{
		"key":      pick(r, "metadata.name", "metadata.name", "metadata.name", "metadata.uid"),
		"operator": pick(r, "In", "In", "NotIn", "NotIn", "Exists"), "values": values,
	}
}

func (r random) demandingPod() any {
	pod := set(plainPod(), "spec/tolerations", upTo(r, 3, func() object {
		return object{
			"key": pick(r, "", "pool", "pool", "cores"), "operator": pick(r, "", "Equal", "Exists", "Exists", "Gt"),
			"value": pick(r, "", "", "4"), "effect": pick(r, append([]string{"", ""}, effects...)...),
		}
	}))
	if r.oneIn(3) {
		pod = set(pod, "spec/nodeSelector", object{r.ownKey(): pick(r, ownValues...)})
	}
	if r.oneIn(3) {
		return pod
	}
	return set(pod, termsPath, upTo(r, 3, func() object {
		term := object{"matchExpressions": upTo(r, 2, r.ownRequirement)}
		if r.oneIn(4) {
			term["matchFields"] = upTo(r, 2, r.fieldRequirement)
		}
		return term
	}))
}

// cluster has a Node of each architecture, and a third of either.
func (r random) cluster() (nodes []any) {
	for i, architecture := range []string{"amd64", "arm64", pick(r, "amd64", "arm64")} {
		labels := map[string]string{osLabel: "linux", archLabel: architecture}
		for _, key := range upTo(r, 4, func() string { return pick(r, ownKeys...) }) {
			labels[key] = pick(r, ownValues...)
		}
		nodes = append(nodes, set(nodeNamed(nodeNames[i], labels, nil), "spec", object{
			"unschedulable": r.oneIn(8),
			"taints": upTo(r, 2, func() object {
				return object{"key": pick(r, "pool", "cores"), "value": pick(r, "", "4", "16"), "effect": pick(r, effects...)}
			}),
		}))
	}
	r.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return nodes
}

// assessAmong gives the pod's image an index of those architectures.
func assessAmong(pod any, nodes []any, architectures ...string) osfilter.Assessment {
	var manifests []object
	for _, architecture := range architectures {
		manifests = append(manifests, object{"platform": object{"os": "linux", "architecture": architecture}})
	}
	images, whole := must(osfilter.NewImages()), must(osfilter.NewDetailedNodes())
	defer images.Close()
	defer whole.Close()
	must(0, images.Put(convert[v1.Pod](pod).Spec.Containers[0].Image, encode(object{"manifests": manifests})))
	must(0, whole.Add(encode(nodes)))
	parsed := must(osfilter.ParsePod(encode(pod), &osfilter.Options{Images: images, Nodes: whole, Platforms: twoArchitectures}))
	defer parsed.Close()
	return must(parsed.Assess(nil))
}

var twoArchitectures = must(osfilter.ParsePlatforms("linux/amd64,linux/arm64"))

// anyNode asks Kubernetes' own code whether the pod selects a Node of that architecture for which `also` holds.
func anyNode(pod any, nodes []any, architecture string, also func(*v1.Node) bool) bool {
	return slices.ContainsFunc(nodes, func(node any) bool {
		typed := convert[v1.Node](node)
		return typed.Labels[archLabel] == architecture && schedulersReason(pod, node) == fits && also(typed)
	})
}

// An amd64 image is in conflict exactly when the pod selects an arm64 Node, and no amd64 one.
func TestSelectedNodes(t *testing.T) {
	r, tally := newRandom(), newTally(t, "true", "false", platformDecides)
	always := func(*v1.Node) bool { return true }
	for range *pairCount {
		pod, nodes := r.demandingPod(), r.cluster()
		found := assessAmong(pod, nodes, "amd64")
		outcome := compared(
			anyNode(pod, nodes, "arm64", always) && !anyNode(pod, nodes, "amd64", always),
			slices.ContainsFunc(found.Findings, func(f osfilter.Finding) bool { return f.Rule.Name == "image-conflict" }))
		if len(found.Admitted) < 2 {
			outcome = platformDecides
		}
		tally.count(outcome, object{"pod": pod, "nodes": nodes})
	}
}

// The doubt about arm on arm64 is settled exactly when an amd64 Node is open.
func TestOpenNodes(t *testing.T) {
	r, tally := newRandom(), newTally(t, "true", "false", platformDecides)
	for range *pairCount {
		pod, nodes := r.demandingPod(), r.cluster()
		found := assessAmong(pod, nodes, "amd64", "arm")
		outcome := compared(
			anyNode(pod, nodes, "amd64", func(node *v1.Node) bool {
				return !node.Spec.Unschedulable && !isRepelled(convert[v1.Pod](pod), node)
			}),
			len(found.Doubtful) == 0)
		if len(found.Admitted) < 2 {
			outcome = platformDecides
		}
		tally.count(outcome, object{"pod": pod, "nodes": nodes})
	}
}
