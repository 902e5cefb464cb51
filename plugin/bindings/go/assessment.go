package osfilter

// #include <osfilter.h>
import "C"

import "unsafe"

// A Rule is what a finding is about.
type Rule struct {
	_                      mayGrow
	Name                   string // stable, such as "os-conflict"
	Summary, Cause, Advice string // for people
	IsError                bool   // or else a warning, unless the finding says otherwise
	IsUnplaceable          bool   // such a pod has nowhere to run
}

// A Remedy is what to add to a pod's spec.
type Remedy struct {
	_            mayGrow
	Selector     map[string]string // for nodeSelector; an empty value is one that only the author can know
	Requirements []Requirement     // for each term of its required node affinity
	Platforms    []string          // where it can then be scheduled
	Choices      []string          // to choose from, if no one selector names just those that fit
	Caution      string            // for a DaemonSet, the nodes that would then run without it; or ""
	LiftsPin     bool              // kubernetes.io/arch is first taken out of nodeSelector
}

// A Finding is one thing that is wrong with a pod.
type Finding struct {
	_          mayGrow
	Rule       Rule
	IsError    bool
	IsSilenced bool       // by IgnoredRules
	Platforms  []string   // on which the pod fails, or may fail
	Images     []ImageUse // each one at fault
	Message    string     // one sentence; it holds the pod's own text, so escape it
	Remedy     *Remedy    // nil if nothing that could be added would mend this
}

// A Move says whether a pod can move to the Destination. The words are listed at osfilter_move.
type Move struct {
	_                          mayGrow
	State                      string
	PinnedBy                   string // or ""
	OtherLabel                 string // or ""
	UnfitImages, UnknownImages []ImageUse
	LacksToleration            bool
}

// An Assessment says where a pod can run, what is wrong, and what would mend it. A string is "" where
// it does not apply, and the words are listed at osfilter_assessment.
type Assessment struct {
	_        mayGrow
	Findings []Finding

	Platforms   []string // the options', or those assumed for this pod
	Schedulable []string // those where its selector and required affinity can be met
	Admitted    []string // those of these whose newest kubelet allows its fields
	Fitting     []string // those of these that no image rules out, or has a doubt on
	Doubtful    []string // those of the admitted on which a doubt stands
	Excluded    []string // those that the webhook's recorded exclusions keep it off

	Remedy        Remedy // to advise: it mends all that can be mended
	Fix           Remedy // to write unasked, for the findings that are not silenced
	PreventiveFix Remedy // Fix, and an OS that no finding calls for

	LinuxRuledOutBy   string  // the field that keeps the pod off Linux
	WindowsRuledOutBy string  // the field that keeps it off Windows
	GuessCause        string  // why a guess was made, or why not
	LeftAlone         string  // why it is never pinned
	Guessed           Systems // the one assumed under DefaultOS, or 0
	HasSkipLabel      bool    // whether it has osfilter/skip

	ToDestination *Move // nil unless the options have a Destination
}

// A Context is what a host knows beside the pod.
type Context struct {
	_            mayGrow
	PodPath      string // goes before each field in a message, as "spec.template." does
	IgnoredRules []string
	HasMarkedPin bool // its kubernetes.io/arch was written for its images, and may be lifted
	// The platforms on which such pods are seen to run, and to fail for their platform. One that is
	// not among the assessment's Platforms is ErrNotFound.
	SeenRunning, SeenFailing []string
}

// Rules lists each rule, in the order of an assessment's findings.
func Rules() (rules []Rule) {
	for rule := C.osfilter_rule_at(0); rule != nil; rule = C.osfilter_rule_at(C.size_t(len(rules))) {
		rules = append(rules, copyRule(rule))
	}
	return rules
}

// Assess holds the pod against the Platforms and Nodes of its options. The context may be nil.
func (p *Pod) Assess(context *Context) (Assessment, error) {
	if !p.rlockIfOpen() {
		return Assessment{}, ErrClosed
	}
	defer p.mutex.RUnlock()
	if context == nil {
		return p.assess(nil)
	}
	var memory arena
	defer memory.free()
	c := &C.osfilter_context{size: C.sizeof_osfilter_context, pod_path: memory.text(context.PodPath)}
	if context.HasMarkedPin {
		c.has_marked_pin = 1
	}
	c.ignored_rules, c.ignored_rule_count = memory.texts(context.IgnoredRules)
	if len(context.SeenRunning)+len(context.SeenFailing) > 0 {
		// Only an assessment says which list the pod was made with.
		plain, err := p.assess(nil)
		if err == nil {
			c.seen_running, err = platformNames(plain.Platforms).set(context.SeenRunning)
		}
		if err == nil {
			c.seen_failing, err = platformNames(plain.Platforms).set(context.SeenFailing)
		}
		if err != nil {
			return Assessment{}, err
		}
	}
	return p.assess(c)
}

func (p *Pod) assess(context *C.osfilter_context) (Assessment, error) {
	var found *C.osfilter_assessment
	err := call(func(fault *C.osfilter_error) status {
		return C.osfilter_pod_assess(p.handle, context, &found, fault)
	})
	if err != nil {
		return Assessment{}, err
	}
	defer C.osfilter_assessment_free(found)
	names, images := namesOf(found.platforms), p.images()
	return Assessment{
		Findings: copyArray(found.findings, found.finding_count, func(finding *C.osfilter_finding) Finding {
			return copyFinding(finding, names, images)
		}),
		Platforms:         names,
		Schedulable:       names.in(found.schedulable),
		Admitted:          names.in(found.admitted),
		Fitting:           names.in(found.fitting),
		Doubtful:          names.in(found.doubtful),
		Excluded:          names.in(found.excluded),
		Remedy:            *copyRemedy(found.remedy, names),
		Fix:               *copyRemedy(found.fix, names),
		PreventiveFix:     *copyRemedy(found.preventive_fix, names),
		LinuxRuledOutBy:   C.GoString(found.linux_ruled_out_by),
		WindowsRuledOutBy: C.GoString(found.windows_ruled_out_by),
		GuessCause:        C.GoString(found.guess_cause),
		LeftAlone:         C.GoString(found.left_alone),
		Guessed:           Systems(found.guessed),
		HasSkipLabel:      found.has_skip_label != 0,
		ToDestination:     copyMove(found.to_destination, images),
	}, nil
}

func copyRule(rule *C.osfilter_rule) Rule {
	return Rule{
		Name:          C.GoString(rule.name),
		Summary:       C.GoString(rule.summary),
		Cause:         C.GoString(rule.cause),
		Advice:        C.GoString(rule.advice),
		IsError:       rule.is_error != 0,
		IsUnplaceable: rule.is_unplaceable != 0,
	}
}

func copyFinding(finding *C.osfilter_finding, names platformNames, images []ImageUse) Finding {
	return Finding{
		Rule:       copyRule(finding.rule),
		IsError:    finding.is_error != 0,
		IsSilenced: finding.is_silenced != 0,
		Platforms:  names.in(finding.platforms),
		Images:     copyArray(finding.images, finding.image_count, func(i C.size_t) ImageUse { return images[i] }),
		Message:    C.GoString(finding.message),
		Remedy:     copyRemedy(finding.remedy, names),
	}
}

func copyRemedy(remedy *C.osfilter_remedy, names platformNames) *Remedy {
	if remedy == nil {
		return nil
	}
	selector := map[string]string{}
	for _, label := range unsafe.Slice(remedy.selector, remedy.selector_count) {
		selector[goString(label.key)] = goString(label.value)
	}
	return &Remedy{
		Selector: selector,
		Requirements: copyArray(remedy.requirements, remedy.requirement_count, func(r C.osfilter_requirement) Requirement {
			values := copyArray(r.values, r.value_count, goString)
			return Requirement{Key: goString(r.key), Operator: goString(r.operator_name), Values: values}
		}),
		Platforms: names.in(remedy.platforms),
		Choices:   names.in(remedy.choices),
		Caution:   C.GoString(remedy.caution),
		LiftsPin:  remedy.lifts_pin != 0,
	}
}

func copyMove(move *C.osfilter_move, images []ImageUse) *Move {
	if move == nil {
		return nil
	}
	image := func(i C.size_t) ImageUse { return images[i] }
	return &Move{
		State:           C.GoString(move.state),
		PinnedBy:        C.GoString(move.pinned_by),
		OtherLabel:      C.GoString(move.other_label),
		UnfitImages:     copyArray(move.unfit_images, move.unfit_image_count, image),
		UnknownImages:   copyArray(move.unknown_images, move.unknown_image_count, image),
		LacksToleration: move.lacks_toleration != 0,
	}
}
