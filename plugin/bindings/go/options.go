package osfilter

// #include <osfilter.h>
import "C"

import "runtime"

// Options say what is known beside a pod, and what to assume of one that says nothing of its OS.
type Options struct {
	_ mayGrow
	// DefaultOS is the one system to assume. 0 makes no guess.
	DefaultOS Systems
	// NeutralLabels are the keys that a pod may select on and still be guessed for, beside
	// architecture, zone and region.
	NeutralLabels []string
	// Images is what is known of images. With nil, they are neither judged nor listed.
	Images *Images
	// TrustSingleManifests believes a single manifest's architecture, without the doubts "label" and
	// "nodes".
	TrustSingleManifests bool
	// SkippedImages are globs for the images that are neither listed as missing nor judged.
	SkippedImages []string
	// HasSkipLabel says that the pod's workload has the label osfilter/skip, which then counts as the
	// pod's.
	HasSkipLabel bool
	// ReadAs is for the calls that make a Pod.
	ReadAs Reading

	// Platforms are those that the cluster has or will have. With nil, AssumePlatforms gives them.
	Platforms *Platforms
	// Nodes are the cluster's, from NewDetailedNodes. They settle doubts about images. An update waits
	// for the calls that are reading them.
	Nodes *Nodes
	// Destination is a list of one platform. An assessment then says whether the pod can move there.
	Destination *Platforms

	// IsManifest says that no API server has admitted the pod yet, so that a RuntimeClass that is not
	// given may select anything.
	IsManifest bool
	// RuntimeClasses are for such a pod. The selector of the class that it names is merged into its
	// own.
	RuntimeClasses []RuntimeClass
	// NamespaceSelector is the node selector of such a pod's namespace, as "KEY=V,KEY=V".
	NamespaceSelector string

	// ToleratedArchitectures are for admission. A Pod is given a toleration for the taint
	// kubernetes.io/arch=NAME:NoSchedule if each of its images is known to run there.
	ToleratedArchitectures []string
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

// Check fails as every call that takes these options would.
func (o *Options) Check() error {
	return o.call(func(options *C.osfilter_options, fault *C.osfilter_error) status {
		return C.osfilter_options_check(options, fault)
	})
}

// call is the function of that name, for one that takes options too.
func (o *Options) call(function func(*C.osfilter_options, *C.osfilter_error) status) error {
	var converted *C.osfilter_options
	if o != nil {
		var memory arena
		defer memory.free()
		converted = memory.options(o)
		if o.Nodes != nil {
			if !o.Nodes.rlockIfOpen() {
				return ErrClosed
			}
			defer o.Nodes.mutex.RUnlock()
			converted.nodes = o.Nodes.handle
		}
		if o.Images != nil {
			if !o.Images.rlockIfOpen() {
				return ErrClosed
			}
			defer o.Images.mutex.RUnlock()
			converted.images = o.Images.handle
		}
		converted.platforms, converted.destination = o.Platforms.handle(), o.Destination.handle()
		if (o.Platforms != nil && converted.platforms == nil) || (o.Destination != nil && converted.destination == nil) {
			return ErrClosed
		}
		defer runtime.KeepAlive(o)
	}
	return call(func(fault *C.osfilter_error) status { return function(converted, fault) })
}

func (a *arena) options(o *Options) *C.osfilter_options {
	c := &C.osfilter_options{
		size:                   C.sizeof_osfilter_options,
		default_os:             C.osfilter_systems(o.DefaultOS),
		read_as:                C.uint32_t(o.ReadAs),
		namespace_selector:     a.text(o.NamespaceSelector),
		trust_single_manifests: flagIf(o.TrustSingleManifests, 1),
		is_manifest:            flagIf(o.IsManifest, 1),
		has_skip_label:         flagIf(o.HasSkipLabel, 1),
	}
	c.neutral_labels, c.neutral_label_count = a.texts(o.NeutralLabels)
	c.skipped_images, c.skipped_image_count = a.texts(o.SkippedImages)
	c.tolerated_architectures, c.tolerated_architecture_count = a.texts(o.ToleratedArchitectures)
	c.runtime_classes, c.runtime_class_count = list(a, o.RuntimeClasses, (*arena).runtimeClass)
	return c
}

func (a *arena) runtimeClass(class RuntimeClass) C.osfilter_runtime_class {
	c := C.osfilter_runtime_class{name: a.text(class.Name)}
	c.node_selector, c.node_selector_count = a.labels(class.NodeSelector)
	return c
}
