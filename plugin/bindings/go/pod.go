package osfilter

// #include <osfilter.h>
import "C"

import (
	"runtime"
	"sync"
)

// A Pod is a Pod or a pod template, digested once for any number of filter calls.
type Pod struct {
	mutex     sync.RWMutex // holds Close off
	handle    *C.osfilter_pod
	platforms *Platforms // the options', which give names to the library's bits
}

// ParsePod digests a Pod. A workload that merely holds a template is ErrKind.
func ParsePod(json []byte, options *Options) (*Pod, error) {
	return options.full().ParsePod(json)
}

// ParsePod is the function of that name, with these options.
func (o *FullOptions) ParsePod(json []byte) (*Pod, error) {
	return o.makePod(func(options *C.osfilter_options, out **C.osfilter_pod, fault *C.osfilter_error) status {
		return C.osfilter_pod_parse(chars(json), size(json), options, out, fault)
	})
}

// PodFromFields is ParsePod without the JSON.
func PodFromFields(pod PodFields, options *Options) (*Pod, error) {
	return options.full().PodFromFields(pod)
}

// PodFromFields is ParsePod without the JSON.
func (o *FullOptions) PodFromFields(pod PodFields) (*Pod, error) {
	var memory arena
	defer memory.free()
	fields := memory.podFields(&pod)
	return o.makePod(func(options *C.osfilter_options, out **C.osfilter_pod, fault *C.osfilter_error) status {
		return C.osfilter_pod_from_fields(fields, options, out, fault)
	})
}

func (o *FullOptions) makePod(create func(*C.osfilter_options, **C.osfilter_pod, *C.osfilter_error) status) (*Pod, error) {
	var handle *C.osfilter_pod
	err := o.call(func(options *C.osfilter_options, fault *C.osfilter_error) status {
		return create(options, &handle, fault)
	})
	if err != nil {
		return nil, err
	}
	pod := &Pod{handle: handle}
	if o != nil {
		pod.platforms = o.Platforms
	}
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

// Judge judges one node that is in no set, and needs no name.
func (p *Pod) Judge(node FullNodeFields) (Verdict, error) {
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
	_         mayGrow
	Container string // its name, or the volume's
	Image     string
	IsMissing bool   // the set lacked it: fetch it, and make the pod again
	BuiltFor  string // for people, as in "linux/arm64, windows/amd64 10.0.17763"
	Error     string // why it could not be read
	IsVolume  bool
	// Doubt is why a single manifest's architecture is not believed: "selection", "name" or "label".
	Doubt       string
	DoubtDetail string // the architecture that its name has, or the label

	PlatformsUnfit   []string // those of the options' Platforms that it cannot run on
	PlatformsDoubted []string // the others on which its Doubt lets it pass
}

// Images lists the pod's images, of containers, init containers and then volumes. A pod that was made
// without a set of images has none.
func (p *Pod) Images() ([]ImageUse, error) {
	if !p.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer p.mutex.RUnlock()
	var uses []ImageUse
	use := C.osfilter_image_use{size: C.sizeof_osfilter_image_use}
	for C.osfilter_pod_image(p.handle, C.size_t(len(uses)), &use) == C.OSFILTER_OK {
		uses = append(uses, ImageUse{
			Container:   C.GoString(use.container),
			Image:       C.GoString(use.image),
			IsMissing:   use.is_missing != 0,
			BuiltFor:    C.GoString(use.built_for),
			Error:       C.GoString(use.error),
			IsVolume:    use.is_volume != 0,
			Doubt:       C.GoString(use.doubt),
			DoubtDetail: C.GoString(use.doubt_detail),

			PlatformsUnfit:   p.platforms.named(use.platforms_unfit),
			PlatformsDoubted: p.platforms.named(use.platforms_doubted),
		})
	}
	return uses, nil
}

// UnfitImage gives the index in Images of the image that least fits the node at an index. It returns
// ErrNotFound if there is no such node, or every image fits it.
func (p *Pod) UnfitImage(nodes *Nodes, node int) (int, error) {
	return p.findImage(nodes, func(index *C.size_t) status {
		return C.osfilter_pod_unfit_image(p.handle, nodes.handle, C.size_t(node), index)
	})
}

// DoubtfulImage is the same for the first image with a Doubt that would not fit the node's
// architecture if it were believed.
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
