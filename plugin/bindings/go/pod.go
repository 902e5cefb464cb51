package osfilter

// #include <osfilter.h>
import "C"

import "runtime"

// A Pod is a Pod or a pod template, digested once for any number of filter calls.
type Pod struct {
	guard
	handle *C.osfilter_pod
}

// ParsePod digests a Pod. A workload that merely holds a template is ErrKind.
func ParsePod(json []byte, options *Options) (*Pod, error) {
	return options.makePod(func(options *C.osfilter_options, out **C.osfilter_pod, fault *C.osfilter_error) status {
		return C.osfilter_pod_parse(chars(json), size(json), options, out, fault)
	})
}

// PodFromFields is ParsePod without the JSON.
func PodFromFields(pod PodFields, options *Options) (*Pod, error) {
	var memory arena
	defer memory.free()
	fields := memory.podFields(&pod)
	return options.makePod(func(options *C.osfilter_options, out **C.osfilter_pod, fault *C.osfilter_error) status {
		return C.osfilter_pod_from_fields(fields, options, out, fault)
	})
}

func (o *Options) makePod(create func(*C.osfilter_options, **C.osfilter_pod, *C.osfilter_error) status) (*Pod, error) {
	var handle *C.osfilter_pod
	err := o.call(func(options *C.osfilter_options, fault *C.osfilter_error) status {
		return create(options, &handle, fault)
	})
	if err != nil {
		return nil, err
	}
	pod := &Pod{guard{isOpen: true}, handle}
	runtime.SetFinalizer(pod, (*Pod).Close)
	return pod, nil
}

// Close frees the pod sooner than the garbage collector would. It never fails, and may be repeated.
func (p *Pod) Close() error {
	if p != nil {
		p.close(func() { C.osfilter_pod_free(p.handle) })
	}
	return nil
}

// Judge judges one node that is in no set, and needs no name.
func (p *Pod) Judge(node NodeFields) (Verdict, error) {
	if !p.rlockIfOpen() {
		return 0, ErrClosed
	}
	defer p.mutex.RUnlock()
	var memory arena
	defer memory.free()
	var verdict C.osfilter_verdict
	err := call(func(fault *C.osfilter_error) status {
		return C.osfilter_pod_judge(p.handle, memory.nodeFields(&node), &verdict, fault)
	})
	return Verdict(verdict), err
}

// An ImageUse is one container's or volume's image, and what was known of it when the pod was made.
type ImageUse struct {
	_            mayGrow
	Container    string // its name, or the volume's
	Image        string
	IsMissing    bool   // the set lacked it: fetch it, and make the pod again
	BuiltFor     string // for people, as in "linux/arm64, windows/amd64 10.0.17763"
	Error        string // why it could not be read
	IsVolume     bool
	Doubt        string // why it may or may not run on some platform, as a stable word
	DoubtMessage string // the same for people
	Skipped      string // why it was not looked for, as a stable word that Error explains
}

// Images lists the pod's images, of containers, init containers and then volumes. A pod that was made
// without a set of images has none.
func (p *Pod) Images() ([]ImageUse, error) {
	if !p.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer p.mutex.RUnlock()
	return p.images(), nil
}

func (p *Pod) images() (uses []ImageUse) {
	use := C.osfilter_image_use{size: C.sizeof_osfilter_image_use}
	for C.osfilter_pod_image(p.handle, C.size_t(len(uses)), &use) == C.OSFILTER_OK {
		uses = append(uses, ImageUse{
			Container:    C.GoString(use.container),
			Image:        C.GoString(use.image),
			IsMissing:    use.is_missing != 0,
			BuiltFor:     C.GoString(use.built_for),
			Error:        C.GoString(use.error),
			IsVolume:     use.is_volume != 0,
			Doubt:        C.GoString(use.doubt),
			DoubtMessage: C.GoString(use.doubt_message),
			Skipped:      C.GoString(use.skipped),
		})
	}
	return uses
}

// UnfitImage gives the index in Images of the image that least fits the node at an index. It returns
// ErrNotFound if there is no such node, or every image fits it.
func (p *Pod) UnfitImage(nodes *Nodes, node int) (int, error) {
	return p.findImage(nodes, func(index *C.size_t) status {
		return C.osfilter_pod_unfit_image(p.handle, nodes.handle, C.size_t(node), index)
	})
}

// DoubtfulImage is the same for the first image whose Doubt is about the node's platform.
func (p *Pod) DoubtfulImage(nodes *Nodes, node int) (int, error) {
	return p.findImage(nodes, func(index *C.size_t) status {
		return C.osfilter_pod_doubtful_image(p.handle, nodes.handle, C.size_t(node), index)
	})
}

func (p *Pod) findImage(nodes *Nodes, find func(index *C.size_t) status) (int, error) {
	if !nodes.rlockIfOpen() {
		return 0, ErrClosed
	}
	defer nodes.mutex.RUnlock()
	if !p.rlockIfOpen() {
		return 0, ErrClosed
	}
	defer p.mutex.RUnlock()
	var index C.size_t
	result := find(&index)
	return int(index), statusError(result)
}
