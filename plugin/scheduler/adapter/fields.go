package adapter

import (
	"reflect"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"osfilter"
)

// PodFields gives all that the library is told of a pod.
func PodFields(pod *v1.Pod) osfilter.PodFields {
	spec := &pod.Spec
	fields := osfilter.PodFields{
		Labels:           pod.Labels,
		Annotations:      pod.Annotations,
		NodeName:         spec.NodeName,
		RuntimeClassName: ptr.Deref(spec.RuntimeClassName, ""),
		NodeSelector:     spec.NodeSelector,
	}
	for _, owner := range pod.OwnerReferences {
		fields.OwnerKinds = append(fields.OwnerKinds, owner.Kind)
	}
	if spec.OS != nil {
		fields.HasOS, fields.OSName = true, string(spec.OS.Name)
	}
	if spec.Resources != nil {
		fields.ResourceNames = resourceNames(spec.Resources)
	}
	if context := spec.SecurityContext; context != nil {
		fields.HasSysctls = len(context.Sysctls) > 0
		fields.HasWindowsOptions, fields.HasHostProcess = windowsFlags(context.WindowsOptions)
	}
	for _, toleration := range spec.Tolerations {
		fields.Tolerations = append(fields.Tolerations, osfilter.Toleration{Key: toleration.Key, Value: toleration.Value})
	}
	for _, containers := range [][]v1.Container{spec.Containers, spec.InitContainers} {
		for i := range containers {
			fields.Containers = append(fields.Containers, containerFields(&containers[i]))
		}
	}

	affinity := nodeAffinity(pod)
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		fields.HasRequiredAffinity = true
		for _, term := range required.NodeSelectorTerms {
			fields.RequiredTerms = append(fields.RequiredTerms, termFields(term))
		}
	}
	for _, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		fields.PreferredTerms = append(fields.PreferredTerms, termFields(term.Preference))
	}
	return fields
}

func nodeAffinity(pod *v1.Pod) v1.NodeAffinity {
	if pod.Spec.Affinity == nil {
		return v1.NodeAffinity{}
	}
	return ptr.Deref(pod.Spec.Affinity.NodeAffinity, v1.NodeAffinity{})
}

// resourceNames are sorted, so that equal pods have equal fields.
func resourceNames(resources *v1.ResourceRequirements) []string {
	var names []string
	for _, list := range []v1.ResourceList{resources.Requests, resources.Limits} {
		for name := range list {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}

func windowsFlags(options *v1.WindowsSecurityContextOptions) (hasOptions, hasHostProcess bool) {
	return options != nil, options != nil && ptr.Deref(options.HostProcess, false)
}

func containerFields(container *v1.Container) osfilter.Container {
	fields := osfilter.Container{
		Name:            container.Name,
		Image:           container.Image,
		ImagePullPolicy: string(container.ImagePullPolicy),
		Command:         container.Command,
	}
	if context := container.SecurityContext; context != nil {
		fields.HasWindowsOptions, fields.HasHostProcess = windowsFlags(context.WindowsOptions)
	}
	return fields
}

func termFields(term v1.NodeSelectorTerm) osfilter.Term {
	return osfilter.Term{
		MatchExpressions: requirementFields(term.MatchExpressions),
		MatchFields:      requirementFields(term.MatchFields),
	}
}

func requirementFields(requirements []v1.NodeSelectorRequirement) []osfilter.Requirement {
	var fields []osfilter.Requirement
	for _, r := range requirements {
		fields = append(fields, osfilter.Requirement{Key: r.Key, Operator: string(r.Operator), Values: r.Values})
	}
	return fields
}

// nodeFields leaves out taints and the cordon, on which no verdict depends.
func nodeFields(node *v1.Node) osfilter.NodeFields {
	info := &node.Status.NodeInfo
	return osfilter.NodeFields{
		Name:            node.Name,
		OperatingSystem: info.OperatingSystem,
		KubeletVersion:  info.KubeletVersion,
		Labels:          node.Labels,
		Architecture:    info.Architecture,
		KernelVersion:   info.KernelVersion,
	}
}

// NodeInfoDiffers reports a change in what the library is told of a node, its labels aside.
func NodeInfoDiffers(before, after *v1.Node) bool {
	a, b := nodeFields(before), nodeFields(after)
	a.Labels, b.Labels = nil, nil
	return !reflect.DeepEqual(a, b)
}
