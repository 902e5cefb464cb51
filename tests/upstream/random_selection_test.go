package upstream

import (
	"maps"
	"slices"
	"strings"
)

const (
	osLabel    = "kubernetes.io/os"
	archLabel  = "kubernetes.io/arch"
	buildLabel = "node.kubernetes.io/windows-build"
	termsPath  = "spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms"
)

// The values of each platform label. Some are numbers, for Gt and Lt.
var labelValues = map[string][]string{
	osLabel:             {"linux", "windows", "Linux", "Windows"},
	"beta." + osLabel:   {"linux", "windows"},
	archLabel:           {"amd64", "arm64", "386", ""},
	"beta." + archLabel: {"amd64", "arm64"},
	buildLabel:          {"10.0.17763", "10.0.20348", "20348", "-1"},
}

var platformLabels = slices.Sorted(maps.Keys(labelValues))

func (r random) nodeLabels() map[string]string {
	labels := map[string]string{"pool": "general"}
	for _, key := range platformLabels {
		if !r.oneIn(5) {
			labels[key] = pick(r, labelValues[key]...)
		}
	}
	return labels
}

func (r random) selectedValue(key string) string {
	if r.oneIn(8) {
		return pick(r, "", "0", "385", "020348", "+1", "-2", "1e3", "9223372036854775807", "9223372036854775808",
			"a b", "-a", "a_", "a/b", "é", "linux\n", strings.Repeat("a", 63), strings.Repeat("a", 64))
	}
	return pick(r, labelValues[key]...)
}

// requirement is on a platform label. Some are invalid, in each way that Kubernetes knows.
func (r random) requirement() any {
	key := pick(r, platformLabels...)
	operator := pick(r, "In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
	count := map[string]int{"In": 1 + r.IntN(3), "NotIn": 1 + r.IntN(2), "Gt": 1, "Lt": 1}[operator]
	if r.oneIn(20) {
		count = r.IntN(3)
	} else if r.oneIn(40) {
		operator = pick(r, "", "in", "Equals")
	}
	values := make([]string, count)
	for i := range values {
		values[i] = r.selectedValue(key)
	}
	return object{"key": key, "operator": operator, "values": values}
}

// withSelection gives the pod a nodeSelector, required node affinity, both or neither. What it asks
// beside platform labels is met by a node that is called "n", and is in the pool "general".
func (r random) withSelection(pod any) any {
	if r.oneIn(3) {
		selector := object{}
		for _, key := range upTo(r, 2, func() string { return pick(r, platformLabels...) }) {
			selector[key] = r.selectedValue(key)
		}
		if r.oneIn(3) {
			selector["pool"] = "general"
		}
		pod = set(pod, "spec/nodeSelector", selector)
	}
	if r.oneIn(3) {
		return pod
	}
	return set(pod, termsPath, upTo(r, 3, func() object {
		expressions, fields := upTo(r, 2, r.requirement), []any{}
		if r.oneIn(4) {
			expressions = append(expressions, object{"key": "pool", "operator": "Exists"})
		}
		if r.oneIn(6) {
			fields = append(fields, object{"key": "metadata.name", "operator": "In", "values": []string{"n"}})
		}
		return object{"matchExpressions": expressions, "matchFields": fields}
	}))
}

func nodeNamed(name string, labels map[string]string, info object) any {
	return object{
		"apiVersion": "v1", "kind": "Node",
		"metadata": object{"name": name, "labels": labels}, "status": object{"nodeInfo": info},
	}
}
