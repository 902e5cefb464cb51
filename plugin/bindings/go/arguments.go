package osfilter

// #include <osfilter.h>
// #include <stdlib.h>
import "C"

import (
	"sort"
	"unsafe"
)

// nothing stands for an empty input, which the library would refuse as NULL.
var nothing C.char

func chars(data []byte) *C.char {
	if len(data) == 0 {
		return &nothing
	}
	return (*C.char)(unsafe.Pointer(&data[0]))
}

func size(data []byte) C.size_t {
	return C.size_t(len(data))
}

// An arena holds one call's arguments in C memory, since what cgo passes may hold no pointers to
// Go's. The zero value is ready for use.
type arena struct {
	blocks []unsafe.Pointer
	spare  []byte // the end of the last block
}

func (a *arena) allocate(size int) []byte {
	const alignment, blockSize = 8, 1024
	padded := (size + alignment - 1) &^ (alignment - 1)
	if padded > len(a.spare) {
		block := C.malloc(C.size_t(padded + blockSize))
		a.blocks = append(a.blocks, block)
		a.spare = unsafe.Slice((*byte)(block), padded+blockSize)
	}
	memory := a.spare[:size]
	a.spare = a.spare[padded:]
	return memory
}

func (a *arena) free() {
	for _, block := range a.blocks {
		C.free(block)
	}
}

func (a *arena) text(s string) C.osfilter_text {
	if s == "" {
		return C.osfilter_text{}
	}
	memory := a.allocate(len(s))
	copy(memory, s)
	return C.osfilter_text{data: chars(memory), len: size(memory)}
}

// newArray needs a count above 0.
func newArray[T any](a *arena, count int) []T {
	var element T
	memory := a.allocate(count * int(unsafe.Sizeof(element)))
	// The garbage collector looks at the pointer that an assignment overwrites.
	for i := range memory {
		memory[i] = 0
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), count)
}

func list[From, To any](a *arena, items []From, convert func(*arena, From) To) (*To, C.size_t) {
	if len(items) == 0 {
		return nil, 0
	}
	array := newArray[To](a, len(items))
	for i, item := range items {
		array[i] = convert(a, item)
	}
	return &array[0], C.size_t(len(array))
}

func (a *arena) texts(strings []string) (*C.osfilter_text, C.size_t) {
	return list(a, strings, (*arena).text)
}

func (a *arena) label(key, value string) C.osfilter_label {
	return C.osfilter_label{key: a.text(key), value: a.text(value)}
}

// labels are in the order of their keys, as in Kubernetes' JSON. Where an answer names the first of
// several, it is then the same each time.
func (a *arena) labels(labels map[string]string) (*C.osfilter_label, C.size_t) {
	if len(labels) == 0 {
		return nil, 0
	}
	keys := make([]string, 0, len(labels))
	for key := range labels {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return list(a, keys, func(a *arena, key string) C.osfilter_label {
		return a.label(key, labels[key])
	})
}

func flagIf(isSet bool, flag C.uint32_t) C.uint32_t {
	if isSet {
		return flag
	}
	return 0
}

func goString(text C.osfilter_text) string {
	return C.GoStringN(text.data, C.int(text.len))
}

// copyArray is the reverse of list.
func copyArray[From, To any](first *From, count C.size_t, convert func(From) To) (items []To) {
	for _, item := range unsafe.Slice(first, count) {
		items = append(items, convert(item))
	}
	return items
}

// copyList is for a function that gives a string for each index, and NULL past the last.
func copyList(at func(index C.size_t, length *C.size_t) *C.char) (strings []string) {
	var length C.size_t
	for data := at(0, &length); data != nil; data = at(C.size_t(len(strings)), &length) {
		strings = append(strings, C.GoStringN(data, C.int(length)))
	}
	return strings
}
