package osfilter

// #include <osfilter.h>
import "C"

import (
	"fmt"
	"runtime"
	"strings"
)

// Platforms lists those that a cluster has, or will have. It never changes, and needs no closing.
type Platforms struct {
	list  *platformList // apart, so that a copy of this struct keeps it from being freed
	names platformNames
}

type platformList struct {
	handle *C.osfilter_platforms
}

func makePlatforms(create func(**C.osfilter_platforms, *C.osfilter_error) status) (*Platforms, error) {
	list := &platformList{}
	if err := call(func(fault *C.osfilter_error) status { return create(&list.handle, fault) }); err != nil {
		return nil, err
	}
	runtime.SetFinalizer(list, func(list *platformList) { C.osfilter_platforms_free(list.handle) })
	return &Platforms{list, namesOf(list.handle)}, nil
}

// ParsePlatforms reads a list such as "linux/amd64,linux/arm64,windows/amd64:10.0.20348".
func ParsePlatforms(list string) (*Platforms, error) {
	text := []byte(list)
	return makePlatforms(func(out **C.osfilter_platforms, fault *C.osfilter_error) status {
		return C.osfilter_platforms_parse(chars(text), size(text), out, fault)
	})
}

// ExpandPlatforms is ParsePlatforms, where the entry "nodes" stands for ofNodes, or for no platform if
// that is nil.
func ExpandPlatforms(list string, ofNodes *Platforms) (*Platforms, error) {
	defer runtime.KeepAlive(ofNodes)
	text := []byte(list)
	return makePlatforms(func(out **C.osfilter_platforms, fault *C.osfilter_error) status {
		return C.osfilter_platforms_expand(chars(text), size(text), ofNodes.handle(), out, fault)
	})
}

// AssumePlatforms makes the list for a cluster of which nothing is known.
func AssumePlatforms() (*Platforms, error) {
	return makePlatforms(func(out **C.osfilter_platforms, fault *C.osfilter_error) status {
		return C.osfilter_platforms_assume(out, fault)
	})
}

// PlatformsFromNodes lists those of these nodes, sorted. A node of unknown OS or architecture is left
// out, and it is ErrNoNodes if that leaves none.
func PlatformsFromNodes(nodes *Nodes) (*Platforms, error) {
	if !nodes.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer nodes.mutex.RUnlock()
	return makePlatforms(func(out **C.osfilter_platforms, fault *C.osfilter_error) status {
		return C.osfilter_platforms_from_nodes(nodes.handle, out, fault)
	})
}

// handle lasts as long as p is kept alive.
func (p *Platforms) handle() *C.osfilter_platforms {
	if p == nil || p.list == nil {
		return nil
	}
	return p.list.handle
}

// Names gives each platform as a list spells it, with its build if it is Windows.
func (p *Platforms) Names() []string {
	return p.named(^C.osfilter_platform_set(0))
}

// Of gives those of these systems.
func (p *Platforms) Of(systems Systems) []string {
	return p.named(C.osfilter_platforms_of(p.handle(), C.osfilter_systems(systems)))
}

// Describe gives some of the list for people, as in "linux/arm64 and windows/amd64". A name that is
// not listed is ErrNotFound.
func (p *Platforms) Describe(names []string) (string, error) {
	if p.handle() == nil {
		return "", ErrClosed
	}
	defer runtime.KeepAlive(p)
	var words [C.OSFILTER_PLATFORM_WORDS]C.char
	set, err := p.names.set(names)
	if err == nil {
		err = statusError(C.osfilter_platforms_describe(p.handle(), set, &words[0], C.size_t(len(words))))
	}
	return C.GoString(&words[0]), err
}

// String is the Names, as ParsePlatforms reads them.
func (p *Platforms) String() string {
	return strings.Join(p.Names(), ",")
}

// Find gives the platform of the node at an index, or each listed build where a Windows node's is
// unknown. It returns ErrNotFound if that is not listed or there is no such node, and ErrField if the
// node's OS or architecture is unknown.
func (p *Platforms) Find(nodes *Nodes, node int) ([]string, error) {
	if p.handle() == nil || !nodes.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer nodes.mutex.RUnlock()
	defer runtime.KeepAlive(p.list)
	var set C.osfilter_platform_set
	result := C.osfilter_platforms_find(p.list.handle, nodes.handle, C.size_t(node), &set)
	return p.named(set), statusError(result)
}

func (p *Platforms) named(set C.osfilter_platform_set) []string {
	if p == nil {
		return nil
	}
	return p.names.in(set)
}

// platformNames are a list's, in the order of the library's bits.
type platformNames []string

func namesOf(list *C.osfilter_platforms) platformNames {
	return copyList(func(index C.size_t, length *C.size_t) *C.char {
		return C.osfilter_platforms_name(list, index, length)
	})
}

func (all platformNames) in(set C.osfilter_platform_set) (names []string) {
	for i, name := range all {
		if set>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// set is the reverse of in.
func (all platformNames) set(names []string) (set C.osfilter_platform_set, err error) {
next:
	for _, name := range names {
		for i := range all {
			if all[i] == name {
				set |= 1 << i
				continue next
			}
		}
		return 0, &Error{Status: ErrNotFound, Message: fmt.Sprintf("%q is not among the platforms %v", name, all)}
	}
	return set, nil
}
