package adapter

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	fwk "k8s.io/kube-scheduler/framework"
)

// The scheduler's own NodeInfo and CycleState would bring most of Kubernetes into a race build.
// tests/e2e runs the adapter with those.
type nodeInfo struct {
	fwk.NodeInfo
	node *v1.Node
}

func (n nodeInfo) Node() *v1.Node { return n.node }

type cycleState struct {
	fwk.CycleState
	data sync.Map
}

func (s *cycleState) Write(key fwk.StateKey, data fwk.StateData) { s.data.Store(key, data) }

func (s *cycleState) Read(key fwk.StateKey) (fwk.StateData, error) {
	if data, ok := s.data.Load(key); ok {
		return data.(fwk.StateData), nil
	}
	return nil, fwk.ErrNotFound
}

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

func expectWords(t *testing.T, got, words string) {
	t.Helper()
	if !strings.Contains(got, words) {
		t.Errorf("%q lacks %q", got, words)
	}
}

func withArgs(args string) *Adapter {
	return must(New(&runtime.Unknown{Raw: []byte(args)}))
}

func node(name, system string) *v1.Node {
	return &v1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1.LabelOSStable: system}},
		Status:     v1.NodeStatus{NodeInfo: v1.NodeSystemInfo{OperatingSystem: system}},
	}
}

func infos(nodes ...*v1.Node) []fwk.NodeInfo {
	var list []fwk.NodeInfo
	for _, node := range nodes {
		list = append(list, nodeInfo{node: node})
	}
	return list
}

// cluster has nodes named linux-0, windows-0 and so on.
func cluster(linux, windows int) []fwk.NodeInfo {
	var nodes []*v1.Node
	for i := range linux {
		nodes = append(nodes, node(fmt.Sprint("linux-", i), "linux"))
	}
	for i := range windows {
		nodes = append(nodes, node(fmt.Sprint("windows-", i), "windows"))
	}
	return infos(nodes...)
}

func pod(system v1.OSName) *v1.Pod {
	made := &v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p", UID: "p"}}
	if system != "" {
		made.Spec.OS = &v1.PodOS{Name: system}
	}
	return made
}
