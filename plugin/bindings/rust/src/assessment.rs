//! Where a pod can run, what is wrong, and what would mend it. Platforms are given by name.

// Each field is as the header describes it.
#![allow(missing_docs)]

use std::collections::BTreeMap;
use std::mem;

use crate::handle::Handle;
use crate::lend::{setters, Arrays};
use crate::platforms::{named, set_of};
use crate::{sys, text, ImageUse, Pod, Result, System};

/// What a finding is about. See `osfilter_rule`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
    pub cause: &'static str,
    pub advice: &'static str,
    pub is_error: bool,
    pub is_unplaceable: bool,
}

/// One of a node selector term's `matchExpressions`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub key: String,
    pub operator: String,
    pub values: Vec<String>,
}

/// What to add to a pod's spec. See `osfilter_remedy`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    pub selector: BTreeMap<String, String>,
    pub requirements: Vec<Requirement>,
    pub platforms: Vec<String>,
    pub choices: Vec<String>,
    pub caution: Option<String>,
    pub lifts_pin: bool,
}

/// One thing that is wrong with a pod. See `osfilter_finding`. The message holds the pod's own
/// text, so escape it for where it goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding<'a> {
    pub rule: Rule,
    pub is_error: bool,
    pub is_silenced: bool,
    pub platforms: Vec<String>,
    pub images: Vec<ImageUse<'a>>,
    pub message: String,
    pub remedy: Option<Remedy>,
}

/// Whether a pod can move to the destination. See `osfilter_move`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move<'a> {
    pub state: String,
    pub pinned_by: Option<String>,
    pub other_label: Option<String>,
    pub unfit_images: Vec<ImageUse<'a>>,
    pub unknown_images: Vec<ImageUse<'a>>,
    pub lacks_toleration: bool,
}

/// What [`Pod::assess`] gives. See `osfilter_assessment`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assessment<'a> {
    pub findings: Vec<Finding<'a>>,
    pub platforms: Vec<String>,
    pub schedulable: Vec<String>,
    pub admitted: Vec<String>,
    pub fitting: Vec<String>,
    pub doubtful: Vec<String>,
    pub excluded: Vec<String>,
    pub remedy: Remedy,
    pub fix: Remedy,
    pub preventive_fix: Remedy,
    pub linux_ruled_out_by: Option<String>,
    pub windows_ruled_out_by: Option<String>,
    pub guess_cause: Option<String>,
    pub left_alone: Option<String>,
    pub guessed: Option<System>,
    pub has_skip_label: bool,
    pub to_destination: Option<Move<'a>>,
}

/// What a host knows beside the pod.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Context<'a> {
    pod_path: &'a str,
    ignored_rules: Vec<&'a str>,
    seen_running: Vec<&'a str>,
    seen_failing: Vec<&'a str>,
    has_marked_pin: bool,
}

impl<'a> Context<'a> {
    /// Nothing.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets what goes before each field in a message, as `spec.template.` does.
        set pod_path(text: &'a str);
        /// Adds the names of rules to silence.
        texts ignored_rules;
        /// Adds platforms on which such pods are seen to run.
        texts seen_running;
        /// Adds platforms on which they are seen to fail for their platform.
        texts seen_failing;
        /// Says that its `kubernetes.io/arch` was written for its images, and may be lifted.
        set has_marked_pin(is_marked: bool);
    }
}

/// Each rule, in the order of an assessment's findings.
pub fn rules() -> impl Iterator<Item = Rule> {
    // SAFETY: rules are static, and null past the last.
    (0..).map_while(|index| unsafe { sys::osfilter_rule_at(index).as_ref().map(|one| rule(one)) })
}

impl Pod {
    /// Holds the pod against the platforms and nodes of its options. A platform in `context` that
    /// is not among those is [`crate::ErrorKind::NotFound`].
    pub fn assess(&self, context: &Context<'_>) -> Result<Assessment<'_>> {
        // Only an assessment says which list the pod was made with.
        let is_unseen = context.seen_running.is_empty() && context.seen_failing.is_empty();
        let all = if is_unseen { Vec::new() } else { self.assess(&Context::new())?.platforms };
        let mut arrays = Arrays::default();
        let context = sys::osfilter_context {
            size: mem::size_of::<sys::osfilter_context>() as u32,
            has_marked_pin: context.has_marked_pin.into(),
            pod_path: text::lend(context.pod_path),
            ignored_rules: arrays.texts(&context.ignored_rules),
            ignored_rule_count: context.ignored_rules.len(),
            seen_running: set_of(&all, &context.seen_running)?,
            seen_failing: set_of(&all, &context.seen_failing)?,
        };
        // SAFETY: all that is lent outlives the call, and the result is copied before it is freed.
        let found = Handle::new(sys::osfilter_assessment_free, |out, fault| unsafe {
            sys::osfilter_pod_assess(self.0.raw, &context, out, fault)
        })?;
        Ok(unsafe { assessment(&*found.raw, self) })
    }
}

// SAFETY, for the functions below: the struct is one that the library made, and has not freed.

unsafe fn rule(found: &sys::osfilter_rule) -> Rule {
    Rule {
        name: text::terminated(found.name),
        summary: text::terminated(found.summary),
        cause: text::terminated(found.cause),
        advice: text::terminated(found.advice),
        is_error: found.is_error != 0,
        is_unplaceable: found.is_unplaceable != 0,
    }
}

unsafe fn assessment<'a>(found: &sys::osfilter_assessment, pod: &'a Pod) -> Assessment<'a> {
    let name = |index, len| sys::osfilter_platforms_name(found.platforms, index, len);
    let names = |set| named(text::listed(name).map(String::from), set);
    let word = |start| text::optional(start).map(String::from);
    let label = |one: &sys::osfilter_label| (text::copy(&one.key), text::copy(&one.value));
    let requirement = |one: &sys::osfilter_requirement| Requirement {
        key: text::copy(&one.key),
        operator: text::copy(&one.operator_name),
        values: text::each(one.values, one.value_count, |value| text::copy(value)),
    };
    let remedy = |one: &sys::osfilter_remedy| Remedy {
        selector: text::each(one.selector, one.selector_count, label),
        requirements: text::each(one.requirements, one.requirement_count, requirement),
        platforms: names(one.platforms),
        choices: names(one.choices),
        caution: word(one.caution),
        lifts_pin: one.lifts_pin != 0,
    };
    let image = |&index: &usize| pod.image(index).expect("the image is the pod's");
    let finding = |one: &sys::osfilter_finding| Finding {
        rule: rule(&*one.rule),
        is_error: one.is_error != 0,
        is_silenced: one.is_silenced != 0,
        platforms: names(one.platforms),
        images: text::each(one.images, one.image_count, image),
        message: text::terminated(one.message).into(),
        remedy: one.remedy.as_ref().map(remedy),
    };
    Assessment {
        findings: text::each(found.findings, found.finding_count, |&one| finding(&*one)),
        platforms: names(u64::MAX),
        schedulable: names(found.schedulable),
        admitted: names(found.admitted),
        fitting: names(found.fitting),
        doubtful: names(found.doubtful),
        excluded: names(found.excluded),
        remedy: remedy(&*found.remedy),
        fix: remedy(&*found.fix),
        preventive_fix: remedy(&*found.preventive_fix),
        linux_ruled_out_by: word(found.linux_ruled_out_by),
        windows_ruled_out_by: word(found.windows_ruled_out_by),
        guess_cause: word(found.guess_cause),
        left_alone: word(found.left_alone),
        guessed: [System::Linux, System::Windows]
            .into_iter()
            .find(|&os| os as u32 == found.guessed),
        has_skip_label: found.has_skip_label != 0,
        to_destination: found.to_destination.as_ref().map(|one| Move {
            state: text::terminated(one.state).into(),
            pinned_by: word(one.pinned_by),
            other_label: word(one.other_label),
            unfit_images: text::each(one.unfit_images, one.unfit_image_count, image),
            unknown_images: text::each(one.unknown_images, one.unknown_image_count, image),
            lacks_toleration: one.lacks_toleration != 0,
        }),
    }
}
