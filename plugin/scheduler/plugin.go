package main

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"osfilter-scheduler/adapter"
)

// A plugin gives the adapter the types that differ between releases.
type plugin struct {
	*adapter.Adapter
}

var _ extensionPoints = plugin{}

func newPlugin(ctx context.Context, args runtime.Object, scheduler handle) (anyPlugin, error) {
	filter, err := adapter.New(args)
	if err != nil {
		return nil, err
	}
	p := plugin{filter}
	return p, p.watchNodeInfo(klog.FromContext(ctx), scheduler)
}

func (p plugin) PreFilter(ctx context.Context, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) (*preFilterResult, *fwk.Status) {
	names, status := p.Adapter.PreFilter(ctx, state, pod, nodes)
	return &preFilterResult{NodeNames: names}, status
}

func (plugin) PreFilterExtensions() preFilterExtensions {
	return nil
}

func (p plugin) PostFilter(_ context.Context, state fwk.CycleState, _ *v1.Pod, _ nodeToStatusReader) (*postFilterResult, *fwk.Status) {
	return nil, p.Adapter.PostFilter(state)
}

// watchNodeInfo retries pods when a node's status.nodeInfo comes to fit them. The scheduler raises
// no event for that field, so they would wait five minutes.
func (p plugin) watchNodeInfo(logger klog.Logger, scheduler handle) error {
	// The scheduler's own handler gets the update at the same time, and must have stored it first.
	const headStart = time.Second

	informers := scheduler.SharedInformerFactory().Core().V1()
	pods := informers.Pods().Lister()
	_, err := informers.Nodes().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		UpdateFunc: func(oldObject, newObject any) {
			before, after := oldObject.(*v1.Node), newObject.(*v1.Node)
			if !adapter.NodeInfoDiffers(before, after) {
				return
			}
			time.AfterFunc(headStart, func() {
				all, _ := pods.List(labels.Everything()) // A cache's list cannot fail.
				scheduler.Activate(logger, p.PodsThatNowFit(all, before, after))
			})
		},
	})
	return err
}
