package adapter

import (
	"context"
	"fmt"
	"reflect"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
)

// EventsToRegister says when a pod that we rejected is worth another attempt. Hints run beside the
// scheduling cycle, so they judge the event's own node and leave the set alone.
func (a *Adapter) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return []fwk.ClusterEventWithHint{
		{
			Event:          fwk.ClusterEvent{Resource: fwk.Node, ActionType: fwk.Add | fwk.UpdateNodeLabel},
			QueueingHintFn: hint(a.nowFits),
		},
		{
			Event:          fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.Update},
			QueueingHintFn: hint(hasChanged),
		},
	}, nil
}

// hint gives a question the event's objects. The older one is nil if the event is an addition.
func hint[T any](isWorthRetrying func(pod *v1.Pod, before, after *T) (bool, error)) fwk.QueueingHintFn {
	return func(_ klog.Logger, pod *v1.Pod, oldObject, newObject any) (fwk.QueueingHint, error) {
		before, _ := oldObject.(*T)
		after, _ := newObject.(*T)
		if after == nil {
			return fwk.Queue, fmt.Errorf("expected a %T, found %T", after, newObject)
		}
		if isWorth, err := isWorthRetrying(pod, before, after); isWorth || err != nil {
			return fwk.Queue, err
		}
		return fwk.QueueSkip, nil
	}
}

func (a *Adapter) nowFits(pod *v1.Pod, before, after *v1.Node) (bool, error) {
	verdict, err := a.judge(pod, after)
	if !verdict.Fits() || before == nil {
		return verdict.Fits(), err
	}
	verdict, err = a.judge(pod, before)
	return !verdict.Fits(), err
}

// hasChanged passes over a write to the pod's status, which each failed attempt makes.
func hasChanged(pod, before, after *v1.Pod) (bool, error) {
	return after.UID == pod.UID &&
		(before == nil || !reflect.DeepEqual(PodFields(before), PodFields(after))), nil
}

// PodsThatNowFit picks the waiting pods that a node's update has let onto it.
func (a *Adapter) PodsThatNowFit(pods []*v1.Pod, before, after *v1.Node) map[string]*v1.Pod {
	picked := map[string]*v1.Pod{}
	for _, pod := range pods {
		if isBound(pod) {
			continue
		}
		// A pod that cannot be judged is being retried already.
		if fits, _ := a.nowFits(pod, before, after); fits {
			picked[string(pod.UID)] = pod
		}
	}
	return picked
}
