// Admission runs the kubelet's admission handlers on each {"pod", "node"} of its standard input, and
// prints the reason of the first that refuses, or "Fits". The handlers compare with the OS that they
// were compiled for, so this is built once for Linux and once for Windows. No kubelet is started.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/go-logr/logr"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet/lifecycle"
	"k8s.io/kubernetes/pkg/kubelet/sysctl"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/utils/ptr"
)

type (
	attributes = lifecycle.PodAdmitAttributes
	result     = lifecycle.PodAdmitResult
)

// admit allows for Admit taking a context from 1.37 on.
func admit(handler any, pod *v1.Pod) result {
	if older, ok := handler.(interface{ Admit(*attributes) result }); ok {
		return older.Admit(&attributes{Pod: pod})
	}
	return handler.(interface {
		Admit(context.Context, *attributes) result
	}).Admit(context.Background(), &attributes{Pod: pod})
}

// equip keeps a lack of room, or of a runtime's feature, from hiding a later refusal.
func equip(node *v1.Node) {
	node.Status.Features = &v1.NodeFeatures{SupplementalGroupsPolicy: ptr.To(true)}
	node.Status.Allocatable = v1.ResourceList{}
	for _, name := range []v1.ResourceName{
		"pods", "cpu", "memory", "ephemeral-storage", "hugepages-2Mi", "example.com/gpu",
	} {
		node.Status.Allocatable[name] = resource.MustParse("1T")
	}
}

func main() {
	klog.SetLogger(logr.Discard())
	allowlist, err := sysctl.NewAllowlist(sysctl.SafeSysctlAllowlist(context.Background()))
	if err != nil {
		log.Fatal(err)
	}
	var node *v1.Node
	// In the kubelet's order, which TestNoKubeletRuleIsNew checks.
	handlers := []any{
		allowlist,
		lifecycle.NewPredicateAdmitHandler(nodeGetter(&node), lifecycle.NewAdmissionFailureHandlerStub(),
			func(*framework.NodeInfo, *attributes) error { return nil }),
		lifecycle.NewPodFeaturesAdmitHandler(),
	}

	in, out := json.NewDecoder(bufio.NewReaderSize(os.Stdin, 1<<16)), bufio.NewWriter(os.Stdout)
	for in.More() {
		var pair struct {
			Pod  v1.Pod
			Node v1.Node
		}
		if err := in.Decode(&pair); err != nil {
			log.Fatal(err)
		}
		node = &pair.Node
		equip(node)
		reason := "Fits"
		for _, handler := range handlers {
			if answer := admit(handler, &pair.Pod); !answer.Admit {
				reason = answer.Reason
				break
			}
		}
		fmt.Fprintln(out, reason)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
