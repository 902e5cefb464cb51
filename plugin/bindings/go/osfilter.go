// Package osfilter says on which Kubernetes nodes a pod cannot run, because of their platform.
//
// It calls libosfilter, which it finds through pkg-config. The comments in osfilter.h are the
// reference for what each call does. Pods and nodes are given as JSON or as fields, which are not
// kept, and options may always be nil. Everything here is safe for concurrent use, Close included.
package osfilter

// #cgo pkg-config: osfilter
// #include <osfilter.h>
import "C"

import "fmt"

// The ABI that this package is written for, which a later header may exceed.
const abiMajor, abiMinor = 2, 0

// abiError is returned by every call that could start work with the library.
var abiError = checkABI()

func checkABI() error {
	major, minor := ABIVersion()
	if major == abiMajor && minor >= abiMinor {
		return nil
	}
	return fmt.Errorf("%w: it has ABI %d.%d, and this package needs %d.%d or a later %[4]d.x",
		ErrABI, major, minor, abiMajor, abiMinor)
}

// ABIVersion gives the version of the loaded library's ABI.
func ABIVersion() (major, minor int) {
	version := C.osfilter_abi_version()
	return int(version >> 16), int(version & 0xFFFF)
}

// VectorPath names the instructions that the hot path uses on this processor, such as "avx2".
func VectorPath() string {
	return C.GoString(C.osfilter_vector_path())
}

// A Verdict is the judgement on one node. Every value but Fits, future ones too, rejects it.
type Verdict uint8

const (
	Fits               Verdict = C.OSFILTER_FITS
	SysctlForbidden    Verdict = C.OSFILTER_SYSCTL_FORBIDDEN
	PodLabelMismatch   Verdict = C.OSFILTER_POD_LABEL_MISMATCH
	PodOSMismatch      Verdict = C.OSFILTER_POD_OS_MISMATCH
	NodeAffinity       Verdict = C.OSFILTER_NODE_AFFINITY
	PodLevelResources  Verdict = C.OSFILTER_POD_LEVEL_RESOURCES
	AssumedOSMismatch  Verdict = C.OSFILTER_ASSUMED_OS_MISMATCH
	NodeOSUnknown      Verdict = C.OSFILTER_NODE_OS_UNKNOWN
	ImageOSMismatch    Verdict = C.OSFILTER_IMAGE_OS_MISMATCH
	ImageArchMismatch  Verdict = C.OSFILTER_IMAGE_ARCH_MISMATCH
	ImageBuildMismatch Verdict = C.OSFILTER_IMAGE_BUILD_MISMATCH
)

// Fits reports whether the node is accepted.
func (v Verdict) Fits() bool {
	return v == Fits
}

// Reason is one stable word, the kubelet's own where it has one, such as "PodOSNotSupported".
func (v Verdict) Reason() string {
	return C.GoString(C.osfilter_verdict_reason(C.osfilter_verdict(v)))
}

// Message follows a count, as in "node(s) didn't match the pod's spec.os.name".
func (v Verdict) Message() string {
	return C.GoString(C.osfilter_verdict_message(C.osfilter_verdict(v)))
}

// String is the Reason.
func (v Verdict) String() string {
	return v.Reason()
}

// Systems is a set of operating systems, one bit each.
type Systems uint32

const (
	Linux   Systems = C.OSFILTER_LINUX
	Windows Systems = C.OSFILTER_WINDOWS
)

// mayGrow starts a struct that may be given more fields. Other packages can then neither fill it by
// position nor compare it with ==, which a new field could break.
type mayGrow [0]func()

// Check judges one Pod against one Node.
func Check(pod, node []byte, options *Options) (Verdict, error) {
	var verdict C.osfilter_verdict
	err := options.call(func(options *C.osfilter_options, fault *C.osfilter_error) status {
		return C.osfilter_check(chars(pod), size(pod), chars(node), size(node), options, &verdict,
			fault)
	})
	return Verdict(verdict), err
}
