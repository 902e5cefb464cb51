//go:build !since_1_35

package main

import "k8s.io/kubernetes/pkg/scheduler/framework"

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
}
