package osfilter_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"osfilter"
)

const data = "../../../tests/data/"

var windowsPod = []byte(`{"spec": {"os": {"name": "windows"}}}`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func expectError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func node(name, system string) []byte {
	const form = `{"metadata": {"name": %q}, "status": {"nodeInfo": {"operatingSystem": %q}}}`
	return []byte(fmt.Sprintf(form, name, system))
}

func set(nodes ...[]byte) *osfilter.Nodes {
	return must(osfilter.ParseNodes([]byte(fmt.Sprintf("[%s]", bytes.Join(nodes, []byte(","))))))
}

type row struct {
	ID, Verdict   string
	Pod, Node     json.RawMessage
	DefaultOS     string   `json:"default_os"`
	NeutralLabels []string `json:"neutral_labels"`
}

func (r row) check(t *testing.T) {
	systems := map[string]osfilter.Systems{"linux": osfilter.Linux, "windows": osfilter.Windows}
	options := &osfilter.Options{DefaultOS: systems[r.DefaultOS], NeutralLabels: r.NeutralLabels}
	verdict := must(osfilter.Check(r.Pod, r.Node, options))
	expect(t, verdict.Reason(), r.Verdict)
	expect(t, verdict.Fits(), r.Verdict == "Fits")

	var typed struct {
		Metadata struct{ Labels map[string]string }
		Status   struct{ NodeInfo osfilter.NodeFields }
	}
	expectError(t, json.Unmarshal(r.Node, &typed), nil)
	fields := typed.Status.NodeInfo
	fields.Name, fields.Labels = "from-fields", typed.Metadata.Labels
	nodes := set(r.Node)
	expectError(t, nodes.PutFields(fields), nil)
	verdicts := must(nodes.Filter(must(osfilter.ParsePod(r.Pod, options)), nil))
	expect(t, verdicts, []osfilter.Verdict{verdict, verdict})
}

func TestCases(t *testing.T) {
	count := 0
	for _, path := range must(filepath.Glob(data + "cases/*.jsonl")) {
		for lines := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path)))); lines.More(); {
			var r row
			if err := lines.Decode(&r); err != nil {
				t.Fatal(path, err)
			}
			if r.Node != nil && r.Verdict != "" {
				t.Run(r.ID, r.check)
				count++
			}
		}
	}
	expect(t, count > 100, true)
}

func TestErrorsCarryTheLibrarysWords(t *testing.T) {
	for _, c := range []struct {
		pod    string
		status osfilter.Status
		words  string
	}{
		{`{"spec": {"os": {"name": true}}}`, osfilter.ErrField, "spec.os.name: expected a string"},
		{`{"spec": }`, osfilter.ErrSyntax, "(at byte 9)"},
		{``, osfilter.ErrSyntax, "(at byte 0)"},
		{`{"kind": "Deployment"}`, osfilter.ErrKind, "Deployment"},
	} {
		_, err := osfilter.ParsePod([]byte(c.pod), nil)
		expectError(t, err, c.status)
		if !strings.Contains(err.Error(), c.words) {
			t.Errorf("%q lacks %q", err, c.words)
		}
	}
	both := &osfilter.Options{DefaultOS: osfilter.Linux | osfilter.Windows}
	verdict, err := osfilter.Check(windowsPod, node("a", "windows"), both)
	expectError(t, err, osfilter.ErrArgument)
	expect(t, verdict.Fits(), false)
}

func TestWords(t *testing.T) {
	expect(t, fmt.Sprint(osfilter.PodOSMismatch, osfilter.Verdict(200)), "PodOSNotSupported Unknown")
	expect(t, strings.Contains(osfilter.PodOSMismatch.Message(), "spec.os.name"), true)
	path := osfilter.VectorPath()
	expect(t, path == "portable" || path == "avx2" || path == "avx2+avx512" || path == "neon", true)
}

func recorded(name string) []byte {
	return must(os.ReadFile(data + "wire/" + name + ".json"))
}

func TestExtenderReply(t *testing.T) {
	nodes := set(node("linux-0", "linux"), node("windows-0", "windows"))
	reply := must(osfilter.ExtenderFilter(recorded("filter-names"), nodes, nil, 0))
	expect(t, reply, &osfilter.Reply{
		Body: reply.Body,
		Counts: map[osfilter.Verdict]int{
			osfilter.Fits: 1, osfilter.PodOSMismatch: 1, osfilter.NodeOSUnknown: 1,
		},
		UnknownNodes: 1,
		Outcome:      "judged",
		Subject:      "default/iis",
	})

	reply = must(osfilter.ExtenderFilter(recorded("filter-names"), nil, nil, 0))
	expect(t, reply.Cause, "no-nodes")
	expect(t, reply.Message != "" && bytes.Contains(reply.Body, []byte(reply.Message)), true)
	_, err := osfilter.ExtenderPreempt(recorded("preempt-names"), nil, nil, 0)
	expectError(t, err, osfilter.ErrNoNodes)
	_, err = osfilter.ExtenderFilter(recorded("filter-names"), nil, nil, osfilter.DenyConflicts)
	expectError(t, err, osfilter.ErrArgument)
}

func TestAdmissionReview(t *testing.T) {
	for flags, isPatched := range map[osfilter.Flags]bool{osfilter.DenyConflicts: true, osfilter.DryRun: false} {
		reply := must(osfilter.AdmissionReview(recorded("admission-pod"), nil, flags))
		expect(t, reply.Outcome+" "+reply.Cause, "patched os-field")
		expect(t, bytes.Contains(reply.Body, []byte(`"patch"`)), isPatched)
	}
}
