package osfilter

/*
#include <osfilter.h>

// The handles cross as integers, since cgo's check of a pointer costs a good part of this call.
static osfilter_status filter(uintptr_t pod, uintptr_t nodes, osfilter_verdict *verdicts, size_t n)
{
	return osfilter_filter((const osfilter_pod *)pod, (const osfilter_nodes *)nodes, verdicts, n);
}

static void list_names(const osfilter_nodes *nodes, osfilter_text *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		names[i].data = osfilter_nodes_name(nodes, i, &names[i].len);
}
*/
import "C"

import (
	"bytes"
	"unsafe"
)

// Filter judges every node in one crossing into C: verdict i belongs to node i. It overwrites
// buffer if that has the capacity, and then allocates nothing; buffer may be nil.
//
// An update may move nodes to other indexes. Where one can come at any time, use Snapshot.
func (n *Nodes) Filter(pod *Pod, buffer []Verdict) ([]Verdict, error) {
	if !n.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer n.mutex.RUnlock()
	return n.filter(pod, buffer)
}

func (n *Nodes) filter(pod *Pod, buffer []Verdict) ([]Verdict, error) {
	if !pod.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer pod.mutex.RUnlock()
	if cap(buffer) < n.count {
		buffer = make([]Verdict, n.count)
	}
	buffer = buffer[:n.count]
	var first *C.osfilter_verdict
	if n.count > 0 {
		first = (*C.osfilter_verdict)(&buffer[0])
	}
	podAt, nodesAt := uintptr(unsafe.Pointer(pod.handle)), uintptr(unsafe.Pointer(n.handle))
	result := C.filter(C.uintptr_t(podAt), C.uintptr_t(nodesAt), first, C.size_t(n.count))
	if result != C.OSFILTER_OK {
		return nil, statusError(result)
	}
	return buffer, nil
}

// A nameIndex is never changed, so snapshots share one until a node comes or goes.
type nameIndex struct {
	inOrder []string
	byName  map[string]int
}

func (n *Nodes) nameIndex() *nameIndex {
	if names := n.names.Load(); names != nil {
		return names
	}
	names := &nameIndex{n.allNames(), make(map[string]int, n.count)}
	for i, name := range names.inOrder {
		if _, isRepeated := names.byName[name]; isRepeated {
			names.byName[name], _ = n.find(name)
		} else if name != "" {
			names.byName[name] = i
		}
	}
	n.names.Store(names)
	return names
}

// allNames takes one crossing, and cuts the names from one string.
func (n *Nodes) allNames() []string {
	texts := make([]C.osfilter_text, n.count+1)
	C.list_names(n.handle, &texts[0], C.size_t(n.count))
	var joined []byte
	for _, text := range texts {
		joined = append(joined, unsafe.Slice((*byte)(unsafe.Pointer(text.data)), text.len)...)
	}
	names, rest := make([]string, n.count), string(joined)
	for i := range names {
		names[i], rest = rest[:texts[i].len], rest[texts[i].len:]
	}
	return names
}

// A Snapshot holds one pod's verdicts by node name. It is plain Go memory: it takes no locks,
// needs no Close, and outlives any change to the pod or the set. So a scheduler plugin can make one
// in PreFilter, and ask it in Filter.
type Snapshot struct {
	verdicts []Verdict
	names    *nameIndex
}

// Snapshot judges every node. The first one after a node has come or gone reads all the names.
func (n *Nodes) Snapshot(pod *Pod) (*Snapshot, error) {
	if !n.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer n.mutex.RUnlock()
	verdicts, err := n.filter(pod, nil)
	if err != nil {
		return nil, err
	}
	return &Snapshot{verdicts, n.nameIndex()}, nil
}

// Verdict looks a node up as Nodes.Find does. The verdict for a name that was not in the set is 0,
// which rejects.
func (s *Snapshot) Verdict(name string) (verdict Verdict, ok bool) {
	index, ok := s.names.byName[name]
	if !ok {
		return 0, false
	}
	return s.verdicts[index], true
}

// Fitting lists the nodes that the pod fits, in the set's order.
func (s *Snapshot) Fitting() []string {
	var names []string
	for i, verdict := range s.verdicts {
		if verdict.Fits() {
			names = append(names, s.names.inOrder[i])
		}
	}
	return names
}

// Counts says how many nodes were given each verdict.
func (s *Snapshot) Counts() map[Verdict]int {
	counts := map[Verdict]int{}
	// Verdicts are few and have no gaps, so a vector pass for each beats one pass for all.
	for verdict, left := Fits, len(s.verdicts); left > 0; verdict++ {
		all := unsafe.Slice((*byte)(&s.verdicts[0]), len(s.verdicts))
		if count := bytes.Count(all, []byte{byte(verdict)}); count > 0 {
			counts[verdict] = count
			left -= count
		}
	}
	return counts
}

// Len counts the nodes that were judged.
func (s *Snapshot) Len() int {
	return len(s.verdicts)
}

// At gives a node's name and verdict. It panics, as a slice does, if index is out of range.
func (s *Snapshot) At(index int) (name string, verdict Verdict) {
	return s.names.inOrder[index], s.verdicts[index]
}
