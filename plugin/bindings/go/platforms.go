package osfilter

// #include <osfilter.h>
import "C"

import (
	"runtime"
	"strings"
)

// Platforms lists those that a cluster has, or will have. It never changes, and needs no closing.
type Platforms struct {
	list  *platformList // apart, so that a copy of this struct keeps it from being freed
	names []string
}

type platformList struct {
	handle *C.osfilter_platforms
}

func makePlatforms(create func(**C.osfilter_platforms, *C.osfilter_error) status) (*Platforms, error) {
	list := &platformList{}
	if err := call(func(fault *C.osfilter_error) status { return create(&list.handle, fault) }); err != nil {
		return nil, err
	}
	platforms := &Platforms{list: list}
	for {
		name := C.osfilter_platforms_name(list.handle, C.size_t(len(platforms.names)), nil)
		if name == nil {
			break
		}
		platforms.names = append(platforms.names, C.GoString(name))
	}
	runtime.SetFinalizer(list, func(list *platformList) { C.osfilter_platforms_free(list.handle) })
	return platforms, nil
}

// ParsePlatforms reads a list such as "linux/amd64,linux/arm64,windows/amd64:10.0.20348".
func ParsePlatforms(list string) (*Platforms, error) {
	text := []byte(list)
	return makePlatforms(func(out **C.osfilter_platforms, fault *C.osfilter_error) status {
		return C.osfilter_platforms_parse(chars(text), size(text), out, fault)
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

// Names gives each platform as a list spells it, with its build if it is Windows.
func (p *Platforms) Names() []string {
	return p.named(^C.osfilter_platform_set(0))
}

// String is the list, as ParsePlatforms reads it.
func (p *Platforms) String() string {
	return strings.Join(p.Names(), ",")
}

// Find gives the platform of the node at an index, or each listed build where a Windows node's is
// unknown. It returns ErrNotFound if that is not listed or there is no such node, and ErrField if the
// node's OS or architecture is unknown.
func (p *Platforms) Find(nodes *Nodes, node int) ([]string, error) {
	if p == nil || p.list == nil || !nodes.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer nodes.mutex.RUnlock()
	defer runtime.KeepAlive(p.list)
	var set C.osfilter_platform_set
	result := C.osfilter_platforms_find(p.list.handle, nodes.handle, C.size_t(node), &set)
	return p.named(set), statusError(result)
}

func (p *Platforms) named(set C.osfilter_platform_set) (names []string) {
	if p == nil {
		return nil
	}
	for i, name := range p.names {
		if set>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}
