// The Go side of compare_languages.py.
package main

// static void empty(void) {}
import "C"

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"time"

	"osfilter"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func count[T comparable](values []T, wanted T) (n int) {
	for _, value := range values {
		if value == wanted {
			n++
		}
	}
	return n
}

// A side is the work, and how to count the nodes that it found to fit.
type side struct {
	work    func()
	fitting func() int
}

func makeSides(pod *osfilter.Pod, nodes *osfilter.Nodes) map[string]side {
	names, systems := make([]string, nodes.Len()), make([]string, nodes.Len())
	for i := range names {
		node, _ := nodes.At(i)
		names[i], systems[i] = node.Name, node.OS
	}
	var verdicts []osfilter.Verdict
	var snapshot *osfilter.Snapshot
	var err error
	fits := make([]bool, len(names))
	takeSnapshot := func() {
		snapshot, err = nodes.Snapshot(pod)
		check(err)
	}
	inSnapshot := func() int { return len(snapshot.Fitting()) }
	inFits := func() int { return count(fits, true) }

	return map[string]side{
		"empty": {func() { C.empty() }, func() int { return 0 }},
		"filter": {func() {
			verdicts, err = nodes.Filter(pod, verdicts)
			check(err)
		}, func() int { return count(verdicts, osfilter.Fits) }},
		"snapshot": {takeSnapshot, inSnapshot},
		"lookups": {func() {
			takeSnapshot()
			for i, name := range names {
				verdict, _ := snapshot.Verdict(name)
				fits[i] = verdict.Fits()
			}
		}, inFits},
		"reindex": {func() {
			check(nodes.PutFields(osfilter.NodeFields{Name: "passing"}))
			check(nodes.Remove("passing"))
			takeSnapshot()
		}, inSnapshot},
		"loop": {func() {
			for i, system := range systems {
				fits[i] = system == "windows"
			}
		}, inFits},
	}
}

func assessing(path string) side {
	text, err := os.ReadFile(path)
	check(err)
	pods := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	hasFinding := make([]bool, len(pods))
	return side{func() {
		for i, json := range pods {
			pod, err := osfilter.ParsePod(json, nil)
			check(err)
			assessment, err := pod.Assess(nil)
			check(err)
			hasFinding[i] = len(assessment.Findings) > 0
			check(pod.Close())
		}
	}, func() int { return count(hasFinding, true) }}
}

func main() {
	pod, err := osfilter.ParsePod([]byte(os.Args[1]), nil)
	check(err)
	json, err := os.ReadFile(os.Args[2])
	check(err)
	nodes, err := osfilter.ParseNodes(json)
	check(err)
	sides := makeSides(pod, nodes)
	if len(os.Args) > 3 {
		sides["assess"] = assessing(os.Args[3])
	}
	for {
		var name string
		var calls int
		if _, err := fmt.Scanln(&name, &calls); err != nil {
			return
		}
		side, start := sides[name], time.Now()
		for ; calls > 0; calls-- {
			side.work()
		}
		fmt.Println(time.Since(start).Nanoseconds(), side.fitting())
	}
}
