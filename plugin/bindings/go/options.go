package osfilter

// #include <osfilter.h>
import "C"

import "runtime"

// Options govern the guess for a pod that says nothing of its OS. The zero value makes none.
type Options struct {
	// DefaultOS is the one system to assume.
	DefaultOS Systems
	// NeutralLabels are the keys that a pod may select on and still be guessed for, beside
	// architecture, zone and region.
	NeutralLabels []string
}

// FullOptions also say what is known of the cluster. Each function that takes Options is a method
// here, and the receiver may be nil.
type FullOptions struct {
	_ mayGrow
	Options
	// Images is what is known of images. With nil, they are neither judged nor listed.
	Images *Images
	// Architectures are those that the cluster has, such as "amd64". With none, an assessment and a
	// patch leave architecture aside.
	Architectures []string
	// RuntimeClasses are for a pod that no API server has admitted yet. The selector of the class
	// that it names is merged into its own.
	RuntimeClasses []RuntimeClass
	// ReadAs is for the calls that make a Pod.
	ReadAs Reading
	// Platforms are those that the cluster has or will have, in place of Architectures. An assessment
	// and a patch work from them.
	Platforms *Platforms
	// NamespaceSelector is the namespace's node selector, as "KEY=V,KEY=V", for a pod that no API
	// server has admitted yet.
	NamespaceSelector string
	// TrustSingleManifests believes a single manifest's architecture, whatever labels the pod selects
	// on.
	TrustSingleManifests bool
}

// A RuntimeClass is reduced to what steers a pod.
type RuntimeClass struct {
	_            mayGrow
	Name         string
	NodeSelector map[string]string // scheduling.nodeSelector
}

// A Reading is a way to take a pod. The zero value takes it as it stands.
type Reading uint32

const (
	// AsDaemonSetTemplate is for a template whose controller picks nodes without its RuntimeClass.
	AsDaemonSetTemplate Reading = C.OSFILTER_AS_DAEMON_SET_TEMPLATE
	// AsUnbound takes the pod as it was before it was given a node.
	AsUnbound Reading = C.OSFILTER_AS_UNBOUND
)

func (o *Options) full() *FullOptions {
	if o == nil {
		return nil
	}
	return &FullOptions{Options: *o}
}

// call is the function of that name, for one that takes options too.
func (o *FullOptions) call(function func(*C.osfilter_options, *C.osfilter_error) status) error {
	var converted *C.osfilter_options
	if o != nil {
		var memory arena
		defer memory.free()
		converted = memory.options(o)
		if o.Images != nil {
			if !o.Images.rlockIfOpen() {
				return ErrClosed
			}
			defer o.Images.mutex.RUnlock()
			converted.images = o.Images.handle
		}
		if o.Platforms != nil {
			if o.Platforms.list == nil {
				return ErrClosed
			}
			defer runtime.KeepAlive(o.Platforms.list)
			converted.platforms = o.Platforms.list.handle
		}
	}
	return call(func(fault *C.osfilter_error) status { return function(converted, fault) })
}

func (a *arena) options(o *FullOptions) *C.osfilter_options {
	c := &C.osfilter_options{
		size:                   C.sizeof_osfilter_options,
		default_os:             C.osfilter_systems(o.DefaultOS),
		read_as:                C.uint32_t(o.ReadAs),
		namespace_selector:     a.text(o.NamespaceSelector),
		trust_single_manifests: flagIf(o.TrustSingleManifests, 1),
	}
	c.neutral_labels, c.neutral_label_count = a.texts(o.NeutralLabels)
	c.architectures, c.architecture_count = a.texts(o.Architectures)
	c.runtime_classes, c.runtime_class_count = list(a, o.RuntimeClasses, (*arena).runtimeClass)
	return c
}

func (a *arena) runtimeClass(class RuntimeClass) C.osfilter_runtime_class {
	c := C.osfilter_runtime_class{name: a.text(class.Name)}
	c.node_selector, c.node_selector_count = a.labels(class.NodeSelector)
	return c
}
