package osfilter

// #include <osfilter.h>
// #include <stdlib.h>
import "C"

import "unsafe"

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

// newTexts copies strings into one block of C memory, since what cgo passes may hold no pointers
// to Go's. Two spare texts end the list, so that an empty list of texts or of labels has an address
// too. Free the block by the address of the first.
func newTexts(strings []string) []C.osfilter_text {
	start := (len(strings) + 2) * C.sizeof_osfilter_text
	content := make([]byte, start)
	for _, s := range strings {
		content = append(content, s...)
	}
	block := C.CBytes(content)
	texts := unsafe.Slice((*C.osfilter_text)(block), len(strings)+2)
	for i, s := range strings {
		if s != "" {
			texts[i].data = (*C.char)(unsafe.Add(block, start))
			texts[i].len = C.size_t(len(s))
			start += len(s)
		}
	}
	return texts
}

// callWith is call, for a function that takes options too.
func callWith(options *Options, function func(*C.osfilter_options, *C.osfilter_error) status) error {
	var converted *C.osfilter_options
	if options != nil {
		labels := newTexts(options.NeutralLabels)
		defer C.free(unsafe.Pointer(&labels[0]))
		converted = &C.osfilter_options{
			size:                C.sizeof_osfilter_options,
			default_os:          C.osfilter_systems(options.DefaultOS),
			neutral_labels:      &labels[0],
			neutral_label_count: C.size_t(len(options.NeutralLabels)),
		}
	}
	return call(func(fault *C.osfilter_error) status { return function(converted, fault) })
}
