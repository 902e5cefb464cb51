package osfilter

// #include <osfilter.h>
import "C"

import (
	"runtime"
	"sync"
)

// A Pod is a Pod or a pod template, digested once for any number of filter calls.
type Pod struct {
	mutex  sync.RWMutex // holds Close off
	handle *C.osfilter_pod
}

// ParsePod digests a Pod. A workload that merely holds a template is ErrKind.
func ParsePod(json []byte, options *Options) (*Pod, error) {
	var handle *C.osfilter_pod
	err := callWith(options, func(options *C.osfilter_options, fault *C.osfilter_error) status {
		return C.osfilter_pod_parse(chars(json), size(json), options, &handle, fault)
	})
	if err != nil {
		return nil, err
	}
	pod := &Pod{handle: handle}
	runtime.SetFinalizer(pod, (*Pod).Close)
	return pod, nil
}

// Close frees the pod sooner than the garbage collector would. It never fails, and may be repeated.
func (p *Pod) Close() error {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		C.osfilter_pod_free(p.handle)
		p.handle = nil
	}
	return nil
}

// rlockIfOpen takes the read lock, unless it returns false.
func (p *Pod) rlockIfOpen() bool {
	if p == nil {
		return false
	}
	p.mutex.RLock()
	if p.handle != nil {
		return true
	}
	p.mutex.RUnlock()
	return false
}

// An Assessment says where a pod can run, judged with no nodes at hand. A field is named by its
// path from the pod. The words are listed at osfilter_assessment.
type Assessment struct {
	Admitted          Systems // whose newest kubelet allows the pod's own fields
	Schedulable       Systems // on which its selector and required affinity can be met
	Guessed           Systems // the one assumed under DefaultOS, or 0
	Pin               Systems // the one that its nodeSelector should be given, or 0
	SelectsOS         bool    // whether selector or affinity names an OS or build label
	LinuxRuledOutBy   string  // the field that keeps the pod off Linux, or ""
	WindowsRuledOutBy string  // the field that keeps it off Windows, or ""
	GuessCause        string  // why a guess was made, or why not
	PinReason         string  // the field or the guess that calls for Pin, or ""
}

// RunsOn gives the systems on which the pod is both admitted and schedulable.
func (a Assessment) RunsOn() Systems {
	return a.Admitted & a.Schedulable
}

// Assess judges the pod with no nodes at hand.
func (p *Pod) Assess() (Assessment, error) {
	if !p.rlockIfOpen() {
		return Assessment{}, ErrClosed
	}
	defer p.mutex.RUnlock()
	found := C.osfilter_assessment{size: C.sizeof_osfilter_assessment}
	if err := statusError(C.osfilter_pod_assess(p.handle, &found)); err != nil {
		return Assessment{}, err
	}
	return Assessment{
		Admitted:          Systems(found.admitted),
		Schedulable:       Systems(found.schedulable),
		Guessed:           Systems(found.guessed),
		Pin:               Systems(found.pin),
		SelectsOS:         found.selects_os != 0,
		LinuxRuledOutBy:   C.GoString(found.linux_ruled_out_by),
		WindowsRuledOutBy: C.GoString(found.windows_ruled_out_by),
		GuessCause:        C.GoString(found.guess_cause),
		PinReason:         C.GoString(found.pin_reason),
	}, nil
}
