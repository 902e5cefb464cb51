package upstream

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// The handlers that admission/main.go runs, in its order.
var handlersRun = []string{
	"sysctlsAllowlist", "lifecycle.NewPredicateAdmitHandler", "lifecycle.NewPodFeaturesAdmitHandler",
}

// The kubelet's other handlers, and why they say nothing of a platform.
var handlersLeft = map[string]string{
	"resizeAdmitHandler":   "it judges the resizing of a running pod",
	"evictionAdmitHandler": "it depends on the node's load",
	"klet.containerManager.GetAllocateResourcesPodAdmitHandler": "it depends on CPUs and devices",
	"lifecycle.NewAppArmorAdmitHandler":                         "it depends on the Linux host",
	"lifecycle.NewDeclaredFeaturesAdmitHandler":                 "the scheduler has a filter for it",
	"shutdownManager": "it depends on whether the node is shutting down",
}

// The reasons that the kubelet counts in its metrics. The first four are rows of the rule.
var knownReasons = strings.Fields(`
	sysctl.ForbiddenReason lifecycle.PodOSSelectorNodeLabelDoesNotMatch lifecycle.PodOSNotSupported
	lifecycle.PodLevelResourcesNotAdmittedReason
	lifecycle.AppArmorNotAdmittedReason lifecycle.InvalidNodeInfo lifecycle.InitContainerRestartPolicyForbidden
	lifecycle.SupplementalGroupsPolicyNotSupported lifecycle.PodFeatureUnsupported
	lifecycle.UnexpectedAdmissionError lifecycle.UnknownReason lifecycle.UnexpectedPredicateFailureType
	lifecycle.OutOfCPU lifecycle.OutOfMemory lifecycle.OutOfEphemeralStorage lifecycle.OutOfPods
	tainttoleration.ErrReasonNotMatch eviction.Reason topologymanager.ErrorTopologyAffinity
	nodeshutdown.NodeShutdownNotAdmittedReason volumemanager.VolumeAttachmentLimitExceededReason`)

func namesOf(expressions []ast.Expr) (names []string) {
	for _, expression := range expressions {
		name, _, _ := strings.Cut(types.ExprString(expression), "(")
		names = append(names, name)
	}
	return names
}

// Only a running kubelet puts its handlers together, so that list is read from its source.
func TestNoKubeletRuleIsNew(t *testing.T) {
	var handlers, reasons []string
	for node := range ast.Preorder(parseGo(*kubernetesSource + "/pkg/kubelet/kubelet.go")) {
		switch node := node.(type) {
		case *ast.CompositeLit:
			if node.Type != nil && types.ExprString(node.Type) == "[]lifecycle.PodAdmitHandler" {
				handlers = append(handlers, namesOf(node.Elts)...)
			}
		case *ast.CallExpr:
			if strings.HasPrefix(types.ExprString(node), "append(handlers, ") {
				handlers = append(handlers, namesOf(node.Args[1:])...)
			}
		case *ast.ValueSpec:
			if node.Names[0].Name == "admissionRejectionReasons" {
				reasons = namesOf(node.Values[0].(*ast.CallExpr).Args)
			}
		}
	}

	handlers = slices.DeleteFunc(handlers, func(name string) bool { return handlersLeft[name] != "" })
	if !slices.Equal(handlers, handlersRun) {
		t.Errorf("the kubelet admits with %v, and these tests with %v", handlers, handlersRun)
	}
	if len(reasons) == 0 {
		t.Error("kubelet.go no longer lists its reasons in admissionRejectionReasons")
	}
	for _, reason := range reasons {
		if !slices.Contains(knownReasons, reason) {
			t.Errorf("the kubelet has a new reason, %s: does it depend on the platform?", reason)
		}
	}
}
