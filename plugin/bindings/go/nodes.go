package osfilter

// #include <osfilter.h>
import "C"

import (
	"runtime"
	"sync/atomic"
)

// Nodes is a set of nodes, in order. An update that fails leaves it as it was.
type Nodes struct {
	guard
	handle *C.osfilter_nodes
	count  int                       // kept here to save Filter a crossing
	names  atomic.Pointer[nameIndex] // nil until a snapshot needs it
}

// A Node is a node in a set. A string is "" where it has none.
type Node struct {
	_            struct{} // as mayGrow, but a Node can be compared
	Name         string
	OS           string // in lower case
	Architecture string
	Build        string // a Windows node's, as "10.0.20348"
}

// NodeFields is a Node as a program with typed objects holds it.
type NodeFields struct {
	_               mayGrow
	Name            string            // metadata.name
	Labels          map[string]string // metadata.labels: give them all, and the library picks
	OperatingSystem string            // status.nodeInfo.operatingSystem
	KubeletVersion  string            // status.nodeInfo.kubeletVersion
	Architecture    string            // status.nodeInfo.architecture
	KernelVersion   string            // status.nodeInfo.kernelVersion
	Taints          []Taint           // spec.taints, which only a detailed set keeps
	IsUnschedulable bool              // spec.unschedulable, likewise
}

// A Taint is one of a node's spec.taints.
type Taint struct {
	_                  mayGrow
	Key, Value, Effect string
}

func (a *arena) taint(taint Taint) C.osfilter_taint {
	return C.osfilter_taint{key: a.text(taint.Key), value: a.text(taint.Value), effect: a.text(taint.Effect)}
}

func (a *arena) nodeFields(node *NodeFields) *C.osfilter_node_fields {
	fields := &C.osfilter_node_fields{
		size:             C.sizeof_osfilter_node_fields,
		is_unschedulable: flagIf(node.IsUnschedulable, 1),
		name:             a.text(node.Name),
		operating_system: a.text(node.OperatingSystem),
		kubelet_version:  a.text(node.KubeletVersion),
		architecture:     a.text(node.Architecture),
		kernel_version:   a.text(node.KernelVersion),
	}
	fields.labels, fields.label_count = a.labels(node.Labels)
	fields.taints, fields.taint_count = list(a, node.Taints, (*arena).taint)
	return fields
}

func makeNodes(create func(**C.osfilter_nodes, *C.osfilter_error) status) (*Nodes, error) {
	var handle *C.osfilter_nodes
	if err := call(func(fault *C.osfilter_error) status { return create(&handle, fault) }); err != nil {
		return nil, err
	}
	nodes := &Nodes{guard: guard{isOpen: true}, handle: handle, count: int(C.osfilter_nodes_count(handle))}
	runtime.SetFinalizer(nodes, (*Nodes).Close)
	return nodes, nil
}

// NewNodes makes an empty set.
func NewNodes() (*Nodes, error) {
	return makeNodes(func(out **C.osfilter_nodes, fault *C.osfilter_error) status {
		return C.osfilter_nodes_new(out, fault)
	})
}

// NewDetailedNodes makes an empty set that also keeps each node's labels, taints and cordon, as
// Options.Nodes needs.
func NewDetailedNodes() (*Nodes, error) {
	return makeNodes(func(out **C.osfilter_nodes, fault *C.osfilter_error) status {
		return C.osfilter_nodes_new_detailed(out, fault)
	})
}

// ParseNodes makes a set from a Node, a NodeList, a List or an array.
func ParseNodes(json []byte) (*Nodes, error) {
	return makeNodes(func(out **C.osfilter_nodes, fault *C.osfilter_error) status {
		return C.osfilter_nodes_parse(chars(json), size(json), out, fault)
	})
}

// Close frees the set sooner than the garbage collector would. It never fails, and may be repeated.
func (n *Nodes) Close() error {
	if n != nil {
		n.close(func() { C.osfilter_nodes_free(n.handle) })
	}
	return nil
}

func (n *Nodes) update(change func() error) error {
	if n == nil {
		return ErrClosed
	}
	return n.exclusively(func() error {
		err := change()
		// Names come, go and move only when the count changes.
		if count := int(C.osfilter_nodes_count(n.handle)); count != n.count {
			n.count = count
			n.names.Store(nil)
		}
		return err
	})
}

func (n *Nodes) updateBy(function func(*C.osfilter_error) status) error {
	return n.update(func() error { return call(function) })
}

// Add appends whatever ParseNodes takes, such as the next page of a list.
func (n *Nodes) Add(json []byte) error {
	return n.updateBy(func(fault *C.osfilter_error) status {
		return C.osfilter_nodes_add(n.handle, chars(json), size(json), fault)
	})
}

// Put replaces the node that has this one Node's name, which keeps its index, or else appends it.
func (n *Nodes) Put(json []byte) error {
	return n.updateBy(func(fault *C.osfilter_error) status {
		return C.osfilter_nodes_put(n.handle, chars(json), size(json), fault)
	})
}

// PutFields is Put without the JSON.
func (n *Nodes) PutFields(node NodeFields) error {
	var memory arena
	defer memory.free()
	fields := memory.nodeFields(&node)
	return n.updateBy(func(fault *C.osfilter_error) status {
		return C.osfilter_nodes_put_fields(n.handle, fields, fault)
	})
}

// Remove removes every node of that name, or returns ErrNotFound. Others may move to new indexes.
func (n *Nodes) Remove(name string) error {
	key := []byte(name)
	return n.update(func() error {
		return statusError(C.osfilter_nodes_remove(n.handle, chars(key), size(key)))
	})
}

// Len counts the nodes. A closed set has none.
func (n *Nodes) Len() int {
	if !n.rlockIfOpen() {
		return 0
	}
	defer n.mutex.RUnlock()
	return n.count
}

// Find gives the index of the node of that name, or of the last to be added if there are several.
func (n *Nodes) Find(name string) (index int, ok bool) {
	if !n.rlockIfOpen() {
		return 0, false
	}
	defer n.mutex.RUnlock()
	return n.find(name)
}

func (n *Nodes) find(name string) (int, bool) {
	var index C.size_t
	key := []byte(name)
	result := C.osfilter_nodes_find(n.handle, chars(key), size(key), &index)
	return int(index), result == C.OSFILTER_OK
}

// At gives the node at an index, if the index is in range.
func (n *Nodes) At(index int) (node Node, ok bool) {
	if !n.rlockIfOpen() {
		return Node{}, false
	}
	defer n.mutex.RUnlock()
	if index < 0 || index >= n.count {
		return Node{}, false
	}
	var name, os, arch, build C.osfilter_text
	name.data = C.osfilter_nodes_name(n.handle, C.size_t(index), &name.len)
	os.data = C.osfilter_nodes_os(n.handle, C.size_t(index), &os.len)
	arch.data = C.osfilter_nodes_arch(n.handle, C.size_t(index), &arch.len)
	build.data = C.osfilter_nodes_build(n.handle, C.size_t(index), &build.len)
	return Node{Name: goString(name), OS: goString(os), Architecture: goString(arch), Build: goString(build)}, true
}
