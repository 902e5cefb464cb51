package osfilter

// #include <osfilter.h>
import "C"

// PodFields is a Pod as a program with typed objects holds it. Give each map and list whole, and the
// library picks.
type PodFields struct {
	_           mayGrow
	Labels      map[string]string
	Annotations map[string]string
	OwnerKinds  []string // the kind of each of metadata.ownerReferences

	HasOS            bool // spec.os is there, even with no name
	OSName           string
	NodeName         string
	RuntimeClassName string
	ResourceNames    []string // the keys of spec.resources' requests and limits
	NodeSelector     map[string]string
	Tolerations      []Toleration
	Containers       []Container // spec.containers, and then spec.initContainers
	ImageVolumes     []ImageVolume

	HasRequiredAffinity bool   // required node affinity is there, even with no term
	RequiredTerms       []Term // of node affinity
	PreferredTerms      []Term // the preference of each

	HasSysctls        bool // spec.securityContext.sysctls is not empty
	HasWindowsOptions bool // spec.securityContext.windowsOptions is there
	HasHostProcess    bool // its hostProcess is true
}

// A Container is one of a pod's containers or init containers.
type Container struct {
	_                 mayGrow
	Name              string
	Image             string
	ImagePullPolicy   string
	Command           []string
	HasWindowsOptions bool // securityContext.windowsOptions is there
	HasHostProcess    bool // its hostProcess is true
}

// An ImageVolume is one of spec.volumes that has an image.
type ImageVolume struct {
	_                           mayGrow
	Name, Reference, PullPolicy string
}

// A Toleration is one of spec.tolerations.
type Toleration struct {
	_                            mayGrow
	Key, Value, Operator, Effect string
}

// A Term is a node selector term.
type Term struct {
	_                             mayGrow
	MatchExpressions, MatchFields []Requirement
}

// A Requirement is one of a term's matchExpressions or matchFields.
type Requirement struct {
	_        mayGrow
	Key      string
	Operator string // "In", "Exists" and so on
	Values   []string
}

func (a *arena) podFields(pod *PodFields) *C.osfilter_pod_fields {
	c := &C.osfilter_pod_fields{
		size: C.sizeof_osfilter_pod_fields,
		flags: flagIf(pod.HasWindowsOptions, C.OSFILTER_HAS_WINDOWS_OPTIONS) |
			flagIf(pod.HasHostProcess, C.OSFILTER_HAS_HOST_PROCESS) |
			flagIf(pod.HasSysctls, C.OSFILTER_HAS_SYSCTLS) |
			flagIf(pod.HasOS, C.OSFILTER_HAS_OS) |
			flagIf(pod.HasRequiredAffinity, C.OSFILTER_HAS_REQUIRED_AFFINITY),
		os_name:            a.text(pod.OSName),
		node_name:          a.text(pod.NodeName),
		runtime_class_name: a.text(pod.RuntimeClassName),
	}
	c.labels, c.label_count = a.labels(pod.Labels)
	c.annotations, c.annotation_count = a.labels(pod.Annotations)
	c.owner_kinds, c.owner_kind_count = a.texts(pod.OwnerKinds)
	c.resource_names, c.resource_name_count = a.texts(pod.ResourceNames)
	c.node_selector, c.node_selector_count = a.labels(pod.NodeSelector)
	c.required_terms, c.required_term_count = list(a, pod.RequiredTerms, (*arena).term)
	c.preferred_terms, c.preferred_term_count = list(a, pod.PreferredTerms, (*arena).term)
	c.tolerations, c.toleration_count = list(a, pod.Tolerations, (*arena).toleration)
	c.toleration_scopes, _ = list(a, pod.Tolerations, (*arena).tolerationScope)
	c.containers, c.container_count = list(a, pod.Containers, (*arena).container)
	c.image_volumes, c.image_volume_count = list(a, pod.ImageVolumes, (*arena).imageVolume)
	return c
}

func (a *arena) container(container Container) C.osfilter_container {
	c := C.osfilter_container{
		flags: flagIf(container.HasWindowsOptions, C.OSFILTER_HAS_WINDOWS_OPTIONS) |
			flagIf(container.HasHostProcess, C.OSFILTER_HAS_HOST_PROCESS),
		name:              a.text(container.Name),
		image:             a.text(container.Image),
		image_pull_policy: a.text(container.ImagePullPolicy),
	}
	c.command, c.command_count = a.texts(container.Command)
	return c
}

func (a *arena) imageVolume(volume ImageVolume) C.osfilter_image_volume {
	return C.osfilter_image_volume{
		name:        a.text(volume.Name),
		reference:   a.text(volume.Reference),
		pull_policy: a.text(volume.PullPolicy),
	}
}

func (a *arena) toleration(toleration Toleration) C.osfilter_label {
	return a.label(toleration.Key, toleration.Value)
}

func (a *arena) tolerationScope(toleration Toleration) C.osfilter_toleration_scope {
	return C.osfilter_toleration_scope{operator_name: a.text(toleration.Operator), effect: a.text(toleration.Effect)}
}

func (a *arena) term(term Term) C.osfilter_term {
	var c C.osfilter_term
	c.match_expressions, c.match_expression_count = list(a, term.MatchExpressions, (*arena).requirement)
	c.match_fields, c.match_field_count = list(a, term.MatchFields, (*arena).requirement)
	return c
}

func (a *arena) requirement(requirement Requirement) C.osfilter_requirement {
	c := C.osfilter_requirement{
		key:           a.text(requirement.Key),
		operator_name: a.text(requirement.Operator),
	}
	c.values, c.value_count = a.texts(requirement.Values)
	return c
}
