//go:build since_1_35

package main

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/kube-scheduler/framework"

	"osfilter-scheduler/adapter"
)

type (
	handle              = framework.Handle
	anyPlugin           = framework.Plugin
	preFilterResult     = framework.PreFilterResult
	preFilterExtensions = framework.PreFilterExtensions
	postFilterResult    = framework.PostFilterResult
	nodeToStatusReader  = framework.NodeToStatusReader
)

type extensionPoints interface {
	framework.PreFilterPlugin
	framework.FilterPlugin
	framework.PostFilterPlugin
	framework.EnqueueExtensions
	framework.SignPlugin
}

// SignPod gives all that the library is told of a pod, since only it knows what a verdict rests on.
// A filter that does not sign would turn batching off for its whole profile.
func (plugin) SignPod(_ context.Context, pod *v1.Pod) ([]framework.SignFragment, *framework.Status) {
	return []framework.SignFragment{{Key: "v1.Pod.OSFilterFields()", Value: adapter.PodFields(pod)}}, nil
}
