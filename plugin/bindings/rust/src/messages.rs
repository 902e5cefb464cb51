//! The extender and admission messages: a request's bytes in, the response's bytes out.

use std::ops::BitOr;
use std::os::raw::c_char;
use std::ptr;

use crate::handle::Handle;
use crate::sys::osfilter_reply_free as free;
use crate::{sys, text, Nodes, Options, Result, Verdict};

/// Changes how a request is answered. Combine flags with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u32);

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// Judge, count and warn, but keep every node, patch nothing and deny nothing.
    pub const DRY_RUN: Self = Self(sys::OSFILTER_DRY_RUN);
    /// Admission only: deny a pod that runs on no OS, which otherwise gets a warning.
    pub const DENY_CONFLICTS: Self = Self(sys::OSFILTER_DENY_CONFLICTS);
    /// Admission only: if images are missing, list them and stop. That reply has an empty body.
    pub const STOP_FOR_IMAGES: Self = Self(sys::OSFILTER_STOP_FOR_IMAGES);
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

type Verb = unsafe extern "C" fn(
    *const c_char,
    usize,
    *const sys::osfilter_nodes,
    *const sys::osfilter_options,
    u32,
    *mut *mut sys::osfilter_reply,
    *mut sys::osfilter_error,
) -> sys::osfilter_status;

fn extend(
    verb: Verb,
    request: &[u8],
    nodes: Option<&Nodes>,
    options: &Options,
    flags: Flags,
) -> Result<Reply> {
    let sys::osfilter_text { data, len } = text::lend(request);
    let nodes = nodes.map_or(ptr::null_mut(), |nodes| nodes.0.raw);
    // No verdict depends on the options' nodes, whose lock the caller may hold.
    // SAFETY: all that is lent outlives the call, and the reply refers to none of it.
    options.lend_without_nodes(|options| {
        let make = |out, fault| unsafe { verb(data, len, nodes, &options, flags.0, out, fault) };
        Handle::new(free, make).map(Reply)
    })
}

/// Answers kube-scheduler's ExtenderArgs. Names are looked up in `nodes`, once that is loaded.
pub fn extender_filter(
    request: impl AsRef<[u8]>,
    nodes: Option<&Nodes>,
    options: &Options,
    flags: Flags,
) -> Result<Reply> {
    extend(sys::osfilter_extender_filter, request.as_ref(), nodes, options, flags)
}

/// Answers ExtenderPreemptionArgs. On an error, answer with status 400.
pub fn extender_preempt(
    request: impl AsRef<[u8]>,
    nodes: Option<&Nodes>,
    options: &Options,
    flags: Flags,
) -> Result<Reply> {
    extend(sys::osfilter_extender_preempt, request.as_ref(), nodes, options, flags)
}

/// Answers an AdmissionReview. On an error, answer with status 400.
pub fn admission_review(
    request: impl AsRef<[u8]>,
    options: &Options,
    flags: Flags,
) -> Result<Reply> {
    let json = text::lend(&request);
    // SAFETY: as in `extend`.
    options.lend(|options| {
        let make = |out, fault| unsafe {
            sys::osfilter_admission_review(json.data, json.len, options, flags.0, out, fault)
        };
        Handle::new(free, make).map(Reply)
    })
}

/// A response to send with HTTP status 200, and what a host needs for its logs and metrics.
#[derive(Debug)]
pub struct Reply(Handle<sys::osfilter_reply>);

// SAFETY, for every call below: `self.0` is a live reply, and its strings last as long as it does.
impl Reply {
    /// The response, which is JSON.
    pub fn body(&self) -> &[u8] {
        unsafe { text::sized(|len| sys::osfilter_reply_body(self.0.raw, len)) }
    }

    /// How many of the request's nodes were given this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        unsafe { sys::osfilter_reply_count(self.0.raw, verdict.0) }
    }

    /// How many names the node set lacks, where that could change the answer.
    pub fn unknown_nodes(&self) -> usize {
        unsafe { sys::osfilter_reply_unknown_nodes(self.0.raw) }
    }

    /// How many distinct images the answer needed and found in the set.
    pub fn known_images(&self) -> usize {
        unsafe { sys::osfilter_reply_known_images(self.0.raw) }
    }

    /// What came of the request, as a stable word such as `judged` or `patched`.
    pub fn outcome(&self) -> &'static str {
        unsafe { text::terminated(sys::osfilter_reply_outcome(self.0.raw)) }
    }

    /// Why, as a stable word.
    pub fn cause(&self) -> &'static str {
        unsafe { text::terminated(sys::osfilter_reply_cause(self.0.raw)) }
    }

    /// The object's `namespace/name`, as the sender wrote it.
    pub fn subject(&self) -> &str {
        unsafe { text::terminated(sys::osfilter_reply_subject(self.0.raw)) }
    }

    /// The response's error, warning or denial, or empty. It may hold the sender's text.
    pub fn message(&self) -> &str {
        unsafe { text::terminated(sys::osfilter_reply_message(self.0.raw)) }
    }

    /// The images that the answer lacks, each once.
    pub fn missing_images(&self) -> impl Iterator<Item = &str> {
        unsafe {
            text::listed(|index, len| sys::osfilter_reply_missing_image(self.0.raw, index, len))
        }
    }

    /// The names of the Secrets whose logins the kubelet would use for those images.
    pub fn pull_secrets(&self) -> impl Iterator<Item = &str> {
        unsafe {
            text::listed(|index, len| sys::osfilter_reply_pull_secret(self.0.raw, index, len))
        }
    }

    /// The namespace of those Secrets.
    pub fn namespace(&self) -> &str {
        unsafe { text::terminated(sys::osfilter_reply_namespace(self.0.raw)) }
    }

    /// For a template that names no Secret, the account whose Secrets its pods get; or empty.
    pub fn service_account(&self) -> &str {
        unsafe { text::terminated(sys::osfilter_reply_service_account(self.0.raw)) }
    }
}
