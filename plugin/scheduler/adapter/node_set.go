package adapter

import (
	"fmt"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"

	"osfilter"
)

// A nodeSet keeps the library's set equal to the list that PreFilter is given, so it needs no
// informer and cannot lag. The scheduler never changes a Node in place: an equal pointer is an equal
// node.
type nodeSet struct {
	mutex  sync.Mutex
	set    *osfilter.Nodes
	byName map[string]*v1.Node // what the set holds
	listed []*v1.Node          // the last list, or nil if the set may differ from it

	// indexes gives a node's place in the set. Cycles share it, so it is replaced and never changed.
	indexes   map[*v1.Node]int
	unindexed int // how many nodes have been put since
}

// verdicts are one pod's, and never change.
type verdicts struct {
	*osfilter.Snapshot
	indexes map[*v1.Node]int
}

// of tries the node's address first, since reading its name costs two cache misses.
func (v verdicts) of(node *v1.Node) (osfilter.Verdict, bool) {
	if index, ok := v.indexes[node]; ok {
		_, verdict := v.At(index)
		return verdict, true
	}
	return v.Verdict(node.Name)
}

func newNodeSet() (*nodeSet, error) {
	set, err := osfilter.NewNodes()
	if err != nil {
		return nil, err
	}
	return &nodeSet{set: set, byName: map[string]*v1.Node{}}, nil
}

func (s *nodeSet) judge(pod *osfilter.Pod, nodes []fwk.NodeInfo) (verdicts, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.update(nodes); err != nil {
		s.listed = nil
		return verdicts{}, err
	}
	snapshot, err := s.set.Snapshot(pod)
	if err != nil {
		return verdicts{}, err
	}
	if s.indexes == nil || s.unindexed > len(nodes)/8 {
		s.reindex(snapshot)
	}
	return verdicts{snapshot, s.indexes}, nil
}

func (s *nodeSet) reindex(snapshot *osfilter.Snapshot) {
	s.indexes, s.unindexed = make(map[*v1.Node]int, snapshot.Len()), 0
	for i := range snapshot.Len() {
		name, _ := snapshot.At(i)
		s.indexes[s.byName[name]] = i
	}
}

func (s *nodeSet) update(nodes []fwk.NodeInfo) error {
	if len(s.listed) != len(nodes) {
		s.listed = make([]*v1.Node, len(nodes))
	}
	for i, info := range nodes {
		if node := info.Node(); node != s.listed[i] {
			if err := s.put(node); err != nil {
				return fmt.Errorf("reading node %q: %w", node.Name, err)
			}
			s.listed[i] = node
		}
	}
	if len(s.byName) > len(nodes) {
		return s.removeUnlisted()
	}
	return nil
}

// put passes over a node that has only moved in the list, as most do when one comes or goes.
func (s *nodeSet) put(node *v1.Node) error {
	if s.byName[node.Name] == node {
		return nil
	}
	if err := s.set.PutFields(nodeFields(node)); err != nil {
		return err
	}
	s.byName[node.Name] = node
	s.unindexed++
	return nil
}

func (s *nodeSet) removeUnlisted() error {
	s.indexes = nil // A removal moves other nodes.
	listed := sets.New(s.listed...)
	for name, node := range s.byName {
		if !listed.Has(node) {
			if err := s.set.Remove(name); err != nil {
				return fmt.Errorf("removing node %q: %w", name, err)
			}
			delete(s.byName, name)
		}
	}
	return nil
}
