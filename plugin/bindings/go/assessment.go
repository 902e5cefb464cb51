package osfilter

// #include <osfilter.h>
import "C"

// An Assessment says where a pod can run, judged with no nodes at hand. A field is named by its
// path from the pod. The words are listed at osfilter_assessment.
type Assessment struct {
	Admitted          Systems // whose newest kubelet allows the pod's own fields
	Schedulable       Systems // on which its selector and required affinity can be met
	Guessed           Systems // the one assumed under DefaultOS, or 0
	Pin               Systems // the one that its nodeSelector should be given, or 0
	SelectsOS         bool    // whether selector or affinity names an OS or build label
	LinuxRuledOutBy   string  // the field that keeps the pod off Linux, or ""
	WindowsRuledOutBy string  // the field that keeps it off Windows, or ""
	GuessCause        string  // why a guess was made, or why not
	PinReason         string  // the field or the guess that calls for Pin, or ""
}

// RunsOn gives the systems on which the pod is both admitted and schedulable.
func (a Assessment) RunsOn() Systems {
	return a.Admitted & a.Schedulable
}

// A FullAssessment also says what is wrong with the pod, and what its images call for. A string is
// "" where it does not apply.
type FullAssessment struct {
	_ mayGrow
	Assessment
	Finding          string  // what is wrong with what the pod says, such as "os-conflict"
	ImageFinding     string  // and with its images, such as "image-conflict"
	LeftAlone        string  // why it is never pinned, whatever it says
	OtherLabel       string  // a label, not a neutral one, that it selects on
	ContestedLabel   string  // a label on which its nodeSelector and its RuntimeClass differ
	UnknownOS        string  // an OS that it asks for and no kubelet reports, such as "Linux"
	WindowsHint      string  // with the GuessCause "windows-hint": the word or field that hints
	HasSkipLabel     bool    // whether it has osfilter/skip
	RuledOutByImages Systems // on which it would run, were it not for its images
	UnfitImage       int     // with ImageFinding: the index in Pod.Images of the first at fault
	Excluded         string  // the builds and architectures to keep it off, as "KEY=V,V;KEY=V"

	// These four are in the order of the options' Platforms, and are empty without them.
	PlatformsSchedulable []string // where it can be scheduled
	PlatformsAdmitted    []string // those where its own fields let it start
	PlatformsFitting     []string // those of these that its images run on
	PlatformsLeft        []string // where it can be scheduled with Pin and Excluded

	PinArchitecture  string // with Platforms: the one architecture that Excluded leaves
	NeedsChoice      bool   // Pin and Excluded cannot keep it off every platform where it fails
	HasDoubtfulImage bool   // believing an image with a Doubt would change what is written or found
	DoubtfulImage    int    // with HasDoubtfulImage: its index in Pod.Images
}

// Assess judges the pod with no nodes at hand.
func (p *Pod) Assess() (Assessment, error) {
	full, err := p.FullAssess()
	return full.Assessment, err
}

// FullAssess judges the pod with no nodes at hand.
func (p *Pod) FullAssess() (FullAssessment, error) {
	if !p.rlockIfOpen() {
		return FullAssessment{}, ErrClosed
	}
	defer p.mutex.RUnlock()
	found := C.osfilter_assessment{size: C.sizeof_osfilter_assessment}
	if err := statusError(C.osfilter_pod_assess(p.handle, &found)); err != nil {
		return FullAssessment{}, err
	}
	return FullAssessment{
		Assessment: Assessment{
			Admitted:          Systems(found.admitted),
			Schedulable:       Systems(found.schedulable),
			Guessed:           Systems(found.guessed),
			Pin:               Systems(found.pin),
			SelectsOS:         found.selects_os != 0,
			LinuxRuledOutBy:   C.GoString(found.linux_ruled_out_by),
			WindowsRuledOutBy: C.GoString(found.windows_ruled_out_by),
			GuessCause:        C.GoString(found.guess_cause),
			PinReason:         C.GoString(found.pin_reason),
		},
		Finding:          C.GoString(found.finding),
		ImageFinding:     C.GoString(found.image_finding),
		LeftAlone:        C.GoString(found.left_alone),
		OtherLabel:       C.GoString(found.other_label),
		ContestedLabel:   C.GoString(found.contested_label),
		UnknownOS:        C.GoString(found.unknown_os),
		WindowsHint:      C.GoString(found.windows_hint),
		HasSkipLabel:     found.has_skip_label != 0,
		RuledOutByImages: Systems(found.ruled_out_by_images),
		UnfitImage:       int(found.unfit_image),
		Excluded:         C.GoString(&found.excluded[0]),

		PlatformsSchedulable: p.platforms.named(found.platforms_schedulable),
		PlatformsAdmitted:    p.platforms.named(found.platforms_admitted),
		PlatformsFitting:     p.platforms.named(found.platforms_fitting),
		PlatformsLeft:        p.platforms.named(found.platforms_left),
		PinArchitecture:      C.GoString(found.pin_architecture),
		NeedsChoice:          found.needs_choice != 0,
		HasDoubtfulImage:     found.has_doubtful_image != 0,
		DoubtfulImage:        int(found.doubtful_image),
	}, nil
}
