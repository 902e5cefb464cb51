package osfilter_test

import (
	"errors"
	"fmt"
	"math/rand"
	"runtime"
	"strings"
	"sync"
	"testing"

	"osfilter"
)

var pod = must(osfilter.ParsePod(windowsPod, nil))

func both[A, B any](a A, b B) [2]any {
	return [2]any{a, b}
}

func TestUpdates(t *testing.T) {
	nodes := must(osfilter.NewNodes())
	expect(t, len(must(nodes.Filter(pod, nil))), 0)
	expectError(t, nodes.Add(node("a", "linux")), nil)
	expectError(t, nodes.Put(node("é", "linux")), nil)
	expectError(t, nodes.Put(node("é", "Windows")), nil)
	expect(t, both(nodes.At(1)), both(osfilter.Node{Name: "é", OS: "windows"}, true))
	expect(t, both(nodes.At(-1)), both(osfilter.Node{}, false))
	expect(t, both(nodes.Find("é")), both(1, true))
	expectError(t, nodes.Remove("a"), nil)
	expect(t, both(nodes.Find("a")), both(0, false))
	expectError(t, nodes.Remove("a"), osfilter.ErrNotFound)
	expectError(t, nodes.Add([]byte(`[{}, 7]`)), osfilter.ErrField)
	expectError(t, nodes.PutFields(osfilter.NodeFields{}), osfilter.ErrField)
	expect(t, nodes.Len(), 1)
}

func TestFilterIntoABufferAllocatesNothing(t *testing.T) {
	nodes, buffer := set(node("a", "linux"), node("b", "windows")), make([]osfilter.Verdict, 9)
	expect(t, testing.AllocsPerRun(100, func() { buffer = must(nodes.Filter(pod, buffer)) }), 0.0)
	expect(t, buffer, []osfilter.Verdict{osfilter.PodOSMismatch, osfilter.Fits})
}

func TestSnapshotsShareTheirNames(t *testing.T) {
	nodes := set(node("a", "linux"), node("b", "windows"))
	expect(t, testing.AllocsPerRun(100, func() { must(nodes.Snapshot(pod)) }) <= 2, true)
}

// Names repeat, and some are empty, so that the index has to agree with the library's.
func TestASnapshotKeepsWhatFindGaveWhenItWasTaken(t *testing.T) {
	random, nodes := rand.New(rand.NewSource(1)), set()
	names := []string{"", "a", "b", "c", "d", "e"}
	wanted := map[*osfilter.Snapshot]map[string]osfilter.Verdict{}
	for step := 0; step < 1000; step++ {
		name := names[1+random.Intn(5)]
		system := []string{"linux", "windows", ""}[random.Intn(3)]
		switch random.Intn(4) {
		case 0:
			_ = nodes.Remove(name)
		case 1:
			expectError(t, nodes.Put(node(name, system)), nil)
		default:
			expectError(t, nodes.Add(node(names[random.Intn(6)], system)), nil)
		}
		verdicts, byName := must(nodes.Filter(pod, nil)), map[string]osfilter.Verdict{}
		for _, name := range names {
			if index, ok := nodes.Find(name); ok {
				byName[name] = verdicts[index]
			}
		}
		wanted[must(nodes.Snapshot(pod))] = byName
	}
	nodes.Close()
	for snapshot, byName := range wanted {
		for _, name := range names {
			verdict, ok := byName[name]
			expect(t, both(snapshot.Verdict(name)), both(verdict, ok))
		}
	}
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	closedPod, closedNodes := must(osfilter.ParsePod(windowsPod, nil)), set(node("a", "linux"))
	expectError(t, closedPod.Close(), nil)
	expectError(t, closedNodes.Close(), nil)
	second := func(_ any, err error) error { return err }

	for _, pod := range []*osfilter.Pod{closedPod, {}, nil} {
		expectError(t, second(pod.Assess(nil)), osfilter.ErrClosed)
		expectError(t, second(set().Filter(pod, nil)), osfilter.ErrClosed)
		expectError(t, pod.Close(), nil)
	}
	for _, nodes := range []*osfilter.Nodes{closedNodes, {}, nil} {
		for _, err := range []error{
			second(nodes.Filter(pod, nil)), second(nodes.Snapshot(pod)), nodes.Remove("a"),
			nodes.Add(nil), nodes.Put(nil), nodes.PutFields(osfilter.NodeFields{Name: "a"}),
		} {
			expectError(t, err, osfilter.ErrClosed)
		}
		expect(t, both(nodes.At(0)), both(osfilter.Node{}, false))
		expect(t, both(nodes.Find("a")), both(nodes.Len(), false))
		expectError(t, nodes.Close(), nil)
	}
	expectError(t, second(osfilter.ExtenderFilter(nil, closedNodes, nil, 0)), osfilter.ErrClosed)
}

func TestUpdatesAndCloseBesideReads(t *testing.T) {
	pod, nodes, request := must(osfilter.ParsePod(windowsPod, nil)), must(osfilter.NewDetailedNodes()), recorded("filter-names")
	options := &osfilter.Options{Nodes: nodes}
	read := func() error {
		snapshot, err := nodes.Snapshot(pod)
		for i := 0; err == nil && i < snapshot.Len(); i++ {
			if name, verdict := snapshot.At(i); verdict.Fits() != strings.HasPrefix(name, "windows") {
				err = fmt.Errorf("%s is given %s", name, verdict)
			}
		}
		if err == nil {
			_, err = osfilter.ExtenderFilter(request, nodes, options, 0)
		}
		if err == nil {
			_, err = osfilter.ParsePod(windowsPod, options)
		}
		return err
	}
	var readers sync.WaitGroup
	for i := 0; i < 3; i++ {
		readers.Add(1)
		go func() {
			defer readers.Done()
			err := read()
			for ; err == nil; err = read() {
				runtime.Gosched()
			}
			expectError(t, err, osfilter.ErrClosed)
		}()
	}
	random := rand.New(rand.NewSource(1))
	for step := 0; step < 2000; step++ {
		system := []string{"linux", "windows"}[step%2]
		name := fmt.Sprint(system, "-", random.Intn(50))
		if errors.Is(nodes.Remove(name), osfilter.ErrNotFound) {
			expectError(t, nodes.PutFields(osfilter.NodeFields{Name: name, OperatingSystem: system}), nil)
		}
	}
	pod.Close()
	nodes.Close()
	readers.Wait()
}
