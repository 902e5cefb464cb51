package upstream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
)

const (
	sameRequests    = "the same requests"
	bothRefuse      = "no quantity for either"
	outOfRange      = "negative, which the API server refuses, or over 9P"
	noDigits        = "a unit with no number is 0, which upstream allows only for the smaller units"
	largestQuantity = "9223372036854775807m"
)

func (r random) digits(most int) string {
	return strings.Join(upTo(r, most, func() string { return pick(r, "0", "0", "1", "2", "5", "7", "9") }), "")
}

// quantity is any text that looks like one.
func (r random) quantity() string {
	text := pick(r, "", "", "", "", "", "", "+", "-", " ") + r.digits(pick(r, 3, 3, 20))
	if r.oneIn(2) {
		text += "." + r.digits(pick(r, 4, 30))
	}
	if r.oneIn(6) {
		return text + pick(r, "e", "E") + pick(r, "", "+", "-", "-") + r.digits(2)
	}
	return text + pick(r, "", "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei",
		" ", "K", "ki", "mi", "MB", "Mib", "i", " Gi", ".", "e1.5")
}

func (r random) amounts() object {
	amounts := object{}
	if !r.oneIn(3) {
		amounts["cpu"] = pick[any](r, "0", "100m", "1", 2, 0.25, "0.001", "3.5")
	}
	if !r.oneIn(3) {
		amounts["memory"] = pick[any](r, "0", "64Mi", "1.5Gi", 1e9, "129e6", "400m", "1500m", "2G")
	}
	return amounts
}

func (r random) resources() object {
	return pick(r, object{}, object{"requests": r.amounts()}, object{"limits": r.amounts()},
		object{"requests": r.amounts(), "limits": r.amounts()})
}

// containers also gives the statuses of some, as while they are being resized.
func (r random) containers(prefix string, least int) (containers, statuses []object) {
	for i := range least + r.IntN(4) {
		name := fmt.Sprint(prefix, i)
		container := object{"name": name, "image": "app", "resources": r.resources()}
		if least == 0 && r.oneIn(2) {
			container["restartPolicy"] = "Always"
		}
		containers = append(containers, container)
		if r.oneIn(3) {
			statuses = append([]object{{"name": name, "allocatedResources": r.amounts(),
				"resources": pick[any](r, nil, object{}, object{"requests": r.amounts()})}}, statuses...)
		}
	}
	return containers, statuses
}

func (r random) requestingPod() object {
	containers, statuses := r.containers("app", 1)
	initContainers, initStatuses := r.containers("init", 0)
	spec := object{"containers": containers, "initContainers": initContainers}
	if r.oneIn(4) {
		spec["overhead"] = r.amounts()
	}
	if r.oneIn(4) {
		spec["resources"] = r.resources()
	}
	if r.oneIn(2) {
		return object{"spec": spec}
	}
	// One that has a status has had its defaults.
	stored := convert[v1.Pod](object{"spec": spec})
	legacyscheme.Scheme.Default(stored)
	condition := object{"type": "PodResizePending", "reason": pick(r, "Infeasible", "Deferred")}
	return object{"spec": stored.Spec, "status": object{
		"phase": "Running", "containerStatuses": statuses, "initContainerStatuses": initStatuses,
		"conditions": upTo(r, 1, func() object { return condition }),
	}}
}

type weight struct {
	Name        string `json:"name"`
	CPUMillis   int64  `json:"cpu_millis"`
	MemoryBytes int64  `json:"memory_bytes"`
}

// theirWeight is what the scheduler counts for the pod, once the API server has given it its defaults.
func theirWeight(pod object) weight {
	typed := convert[v1.Pod](pod)
	legacyscheme.Scheme.Default(typed)
	sum := resourcehelper.PodRequests(typed, resourcehelper.PodResourcesOptions{UseStatusResources: true})
	return weight{typed.Name, sum.Cpu().MilliValue(), sum.Memory().Value()}
}

// ourWeights names the pods by their lines. It also returns the complaint about each line that has one.
func ourWeights(t *testing.T, pods []object) (map[string]weight, map[string]string) {
	var input, errors bytes.Buffer
	for i, pod := range pods {
		pod["apiVersion"], pod["kind"], pod["metadata"] = "v1", "Pod", object{"name": fmt.Sprint(i + 1)}
		input.Write(append(encode(pod), '\n'))
	}
	plan := exec.Command(filepath.Join(*programs, "osfilter"), "plan", "--to=linux/arm64", "--images=false", "-ojson", "-")
	plan.Stdin, plan.Stderr = &input, &errors
	out, _ := plan.Output()
	var report struct{ Workloads []weight }
	if err := json.Unmarshal(out, &report); err != nil || len(report.Workloads) != len(pods) {
		t.Fatalf("%d weights for %d pods: %v\n%s", len(report.Workloads), len(pods), err, &errors)
	}
	weights, complaints := map[string]weight{}, map[string]string{}
	for _, found := range report.Workloads {
		weights[found.Name] = found
	}
	for line := range strings.Lines(errors.String()) {
		if parts := strings.SplitN(line, ":", 4); len(parts) == 4 {
			complaints[parts[2]] = parts[3]
		}
	}
	return weights, complaints
}

func TestRequestsAreSummedAsTheSchedulerSumsThem(t *testing.T) {
	r, tally := newRandom(), newTally(t, sameRequests)
	pods := make([]object, *pairCount)
	for i := range pods {
		pods[i] = r.requestingPod()
	}
	weights, _ := ourWeights(t, pods)
	for _, pod := range pods {
		if theirs := theirWeight(pod); theirs == weights[theirs.Name] {
			tally.count(sameRequests, pod)
		} else {
			tally.count(compared(theirs, weights[theirs.Name]), pod)
		}
	}
}

func TestQuantitiesAreReadAsTheAPIServerReadsThem(t *testing.T) {
	r, tally := newRandom(), newTally(t, sameRequests, bothRefuse, outOfRange, noDigits)
	texts, pods := make([]string, *pairCount), make([]object, *pairCount)
	for i := range pods {
		texts[i] = r.quantity()
		requests := object{"requests": object{"cpu": texts[i], "memory": texts[i]}}
		pods[i] = object{"spec": object{"containers": []object{{"image": "app", "resources": requests}}}}
	}
	weights, complaints := ourWeights(t, pods)
	for i, text := range texts {
		var quantity resource.Quantity
		name := fmt.Sprint(i + 1)
		switch err := quantity.UnmarshalJSON(encode(text)); {
		case err != nil && strings.Contains(complaints[name], "such as"):
			tally.count(bothRefuse, text)
		case err != nil && regexp.MustCompile(`^[ +-]*\.?[EPe]`).MatchString(text):
			tally.count(noDigits, text)
		case err != nil:
			tally.count("only upstream refuses it", text)
		case (quantity.Sign() < 0 || quantity.Cmp(resource.MustParse(largestQuantity)) > 0) &&
			strings.Contains(complaints[name], "from 0 to"):
			tally.count(outOfRange, text)
		case complaints[name] == "" && theirWeight(pods[i]) == weights[name]:
			tally.count(sameRequests, text)
		default:
			tally.count(compared(theirWeight(pods[i]), weights[name])+complaints[name], text)
		}
	}
}
