package upstream

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	"k8s.io/kubernetes/pkg/capabilities"
	podregistry "k8s.io/kubernetes/pkg/registry/core/pod"
)

const (
	accepted = "spec.os adds no error"
	refused  = "the same fields are refused"
)

func init() {
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true}) // --allow-privileged
}

// refusals takes a pod through the API server's own defaults, feature gates and validation.
func refusals(t *testing.T, pod any) []metav1.StatusCause {
	external, internal := convert[v1.Pod](pod), &core.Pod{}
	legacyscheme.Scheme.Default(external)
	if err := legacyscheme.Scheme.Convert(external, internal, nil); err != nil {
		t.Fatal(err)
	}
	rest.FillObjectMetaSystemFields(internal)
	ctx := request.WithRequestInfo(request.WithNamespace(t.Context(), "default"),
		&request.RequestInfo{IsResourceRequest: true, APIVersion: "v1", Resource: "pods"})
	err := rest.BeforeCreate(podregistry.Strategy, ctx, internal)
	if err == nil {
		return nil
	}
	if !apierrors.IsInvalid(err) {
		t.Fatal(err)
	}
	return err.(*apierrors.StatusError).ErrStatus.Details.Causes
}

func sortedFields(fields []string) []string {
	if i := slices.Index(fields, "spec.os"); i >= 0 {
		fields[i] = "spec.os.name"
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// refusedForOS lists the fields whose errors go away with spec.os.
func refusedForOS(t *testing.T, pod any) (fields []string) {
	regardless := refusals(t, set(pod, "spec/os", nil))
	for _, cause := range refusals(t, pod) {
		if !slices.Contains(regardless, cause) {
			fields = append(fields, cause.Field)
		}
	}
	return sortedFields(fields)
}

// invalidFields runs `osfilter check`, and lists for each pod the fields that os-invalid names.
func invalidFields(t *testing.T, pods []any) [][]string {
	check := exec.Command(*programs+"/osfilter", "check", "--images=false", "-o", "json", "-")
	check.Stdin = bytes.NewReader(encode(object{"apiVersion": "v1", "kind": "List", "items": pods}))
	out, err := check.Output()
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 1 {
		t.Fatalf("check should exit with 1 for its findings: %#v", err)
	}
	report := convert[struct {
		Workloads []struct {
			Findings []struct{ Rule, Message string }
		}
	}](json.RawMessage(out))
	if len(report.Workloads) != len(pods) {
		t.Fatalf("check reports on %d of %d pods", len(report.Workloads), len(pods))
	}

	fields, path := make([][]string, len(pods)), regexp.MustCompile(`spec\.[\w.\[\]]+`)
	for i, workload := range report.Workloads {
		for _, finding := range workload.Findings {
			if finding.Rule == "os-invalid" {
				fields[i] = append(fields[i], path.FindString(finding.Message))
			}
		}
		fields[i] = sortedFields(fields[i])
	}
	return fields
}

func compareValidation(t *testing.T, pods []any) {
	tally := newTally(t, accepted, refused)
	for i, ours := range invalidFields(t, pods) {
		theirs, outcome := refusedForOS(t, pods[i]), refused
		if !slices.Equal(theirs, ours) {
			outcome = compared(theirs, ours)
		} else if len(ours) == 0 {
			outcome = accepted
		}
		tally.count(outcome, pods[i])
	}
}

func TestValidationOnRecordedCases(t *testing.T) {
	var pods []any
	for _, c := range recorded[struct {
		ID, Refused string
		Pod         any
	}]("apiserver.jsonl") {
		if causes := refusals(t, c.Pod); (len(causes) > 0) != (c.Refused != "") {
			t.Errorf("%s: a real API server said %q, and its code here says %v", c.ID, c.Refused, causes)
		}
		pods = append(pods, c.Pod)
	}
	compareValidation(t, pods)
}

func TestValidationOnRandomPods(t *testing.T) {
	r, pods := newRandom(), make([]any, *pairCount)
	for i := range pods {
		// To `check`, a workload with no image is a patch.
		pod := set(r.podWithFields(i), "spec/containers/"+firstItem+"/image", "app")
		pods[i] = set(pod, "spec/os", r.osField())
	}
	compareValidation(t, pods)
}
