package osfilter

/*
#include <osfilter.h>

// Every value, since a later library may have more verdicts.
static void count_all(const osfilter_reply *reply, size_t counts[UINT8_MAX + 1])
{
	for (int verdict = 0; verdict <= UINT8_MAX; verdict++)
		counts[verdict] = osfilter_reply_count(reply, (osfilter_verdict)verdict);
}
*/
import "C"

import (
	"math"
	"unsafe"
)

// Flags change how a request is answered.
type Flags uint32

const (
	// DryRun judges, counts and warns, but keeps every node, patches nothing and denies nothing.
	DryRun Flags = C.OSFILTER_DRY_RUN
	// DenyConflicts, for admission only, denies a pod that runs on no OS.
	DenyConflicts Flags = C.OSFILTER_DENY_CONFLICTS
	// StopForImages, for admission only, lists the images that are missing, if any are, and stops.
	// That reply has no body: ask again without this flag.
	StopForImages Flags = C.OSFILTER_STOP_FOR_IMAGES
)

// A Reply is a response to send with HTTP status 200, and what a host needs for logs and metrics.
type Reply struct {
	_            mayGrow
	Body         []byte          // JSON
	Counts       map[Verdict]int // how many of the request's nodes were given each verdict
	UnknownNodes int             // how many names the node set lacks, where that could change the answer
	KnownImages  int             // how many distinct images the answer needed and found in the set
	Outcome      string          // a stable word, such as "judged" or "patched"
	Cause        string          // why, as a stable word
	Subject      string          // the object's "namespace/name", as the sender wrote it
	Message      string          // the response's error, warning or denial, or ""

	// The images that the answer lacks, and where to find the logins that the kubelet would use for
	// them. All of it is the sender's text.
	MissingImages  []string
	PullSecrets    []string // the names in imagePullSecrets
	Namespace      string   // of those Secrets
	ServiceAccount string   // for a template that names no Secret: the account whose Secrets its pods get
}

// ExtenderFilter answers kube-scheduler's ExtenderArgs. Names are looked up in nodes, which is nil
// until it is loaded.
func ExtenderFilter(request []byte, nodes *Nodes, options *Options, flags Flags) (*Reply, error) {
	return extend(nodes, options, func(c exchange) status {
		return C.osfilter_extender_filter(chars(request), size(request), c.nodes, c.options,
			C.uint32_t(flags), c.out, c.fault)
	})
}

// ExtenderPreempt answers ExtenderPreemptionArgs. On an error, answer with status 400.
func ExtenderPreempt(request []byte, nodes *Nodes, options *Options, flags Flags) (*Reply, error) {
	return extend(nodes, options, func(c exchange) status {
		return C.osfilter_extender_preempt(chars(request), size(request), c.nodes, c.options,
			C.uint32_t(flags), c.out, c.fault)
	})
}

// AdmissionReview answers an AdmissionReview. On an error, answer with status 400.
func AdmissionReview(request []byte, options *Options, flags Flags) (*Reply, error) {
	return answer(nil, options, func(c exchange) status {
		return C.osfilter_admission_review(chars(request), size(request), c.options,
			C.uint32_t(flags), c.out, c.fault)
	})
}

// An exchange holds the arguments that the three calls share.
type exchange struct {
	nodes   *C.osfilter_nodes
	options *C.osfilter_options
	out     **C.osfilter_reply
	fault   *C.osfilter_error
}

func extend(nodes *Nodes, options *Options, function func(exchange) status) (*Reply, error) {
	// No verdict depends on the options' Nodes, and a second read lock could wait for an update that
	// waits for the first.
	if options != nil && options.Nodes != nil {
		without := *options
		without.Nodes, options = nil, &without
	}
	if nodes == nil {
		return answer(nil, options, function)
	}
	if !nodes.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer nodes.mutex.RUnlock()
	return answer(nodes.handle, options, function)
}

func answer(nodes *C.osfilter_nodes, options *Options, function func(exchange) status) (*Reply, error) {
	var reply *C.osfilter_reply
	err := options.call(func(options *C.osfilter_options, fault *C.osfilter_error) status {
		return function(exchange{nodes, options, &reply, fault})
	})
	if err != nil {
		return nil, err
	}
	defer C.osfilter_reply_free(reply)
	return copyReply(reply), nil
}

func copyReply(reply *C.osfilter_reply) *Reply {
	var all [math.MaxUint8 + 1]C.size_t
	C.count_all(reply, &all[0])
	counts := map[Verdict]int{}
	for verdict, count := range all {
		if count > 0 {
			counts[Verdict(verdict)] = int(count)
		}
	}
	var length C.size_t
	body := C.osfilter_reply_body(reply, &length)
	return &Reply{
		Body:         append([]byte(nil), unsafe.Slice((*byte)(unsafe.Pointer(body)), length)...),
		Counts:       counts,
		UnknownNodes: int(C.osfilter_reply_unknown_nodes(reply)),
		KnownImages:  int(C.osfilter_reply_known_images(reply)),
		Outcome:      C.GoString(C.osfilter_reply_outcome(reply)),
		Cause:        C.GoString(C.osfilter_reply_cause(reply)),
		Subject:      C.GoString(C.osfilter_reply_subject(reply)),
		Message:      C.GoString(C.osfilter_reply_message(reply)),
		MissingImages: copyList(func(index C.size_t, length *C.size_t) *C.char {
			return C.osfilter_reply_missing_image(reply, index, length)
		}),
		PullSecrets: copyList(func(index C.size_t, length *C.size_t) *C.char {
			return C.osfilter_reply_pull_secret(reply, index, length)
		}),
		Namespace:      C.GoString(C.osfilter_reply_namespace(reply)),
		ServiceAccount: C.GoString(C.osfilter_reply_service_account(reply)),
	}
}
