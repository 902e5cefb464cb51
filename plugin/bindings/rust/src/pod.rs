use std::{mem, ptr};

use crate::{error, sys, text, Options, Result, System, Systems, Verdict};

/// Judges one Pod against one Node.
pub fn check(pod: impl AsRef<[u8]>, node: impl AsRef<[u8]>, options: &Options) -> Result<Verdict> {
    let (pod, node) = (text::lend(&pod), text::lend(&node));
    let mut verdict = 0;
    // SAFETY: all that is lent outlives the call, and none of it is kept.
    options.call(|options, fault| unsafe {
        sys::osfilter_check(pod.data, pod.len, node.data, node.len, options, &mut verdict, fault)
    })?;
    Ok(Verdict(verdict))
}

/// A Pod or a pod template, digested once for any number of filter calls.
#[derive(Debug)]
pub struct Pod(pub(crate) *mut sys::osfilter_pod);

// SAFETY: a pod is immutable, and may be used and freed on any thread.
unsafe impl Send for Pod {}
unsafe impl Sync for Pod {}

impl Pod {
    /// Digests a Pod. A workload that merely holds a template is [`crate::ErrorKind::Kind`].
    pub fn parse(json: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        let json = text::lend(&json);
        let mut pod = ptr::null_mut();
        // SAFETY: all that is lent outlives the call, and none of it is kept.
        options.call(|options, fault| unsafe {
            sys::osfilter_pod_parse(json.data, json.len, options, &mut pod, fault)
        })?;
        Ok(Self(pod))
    }

    /// Judges the pod with no nodes at hand.
    pub fn assess(&self) -> Assessment {
        // SAFETY: zero is a value of every field, and the strings that are filled in are static.
        unsafe {
            let mut found: sys::osfilter_assessment = mem::zeroed();
            found.size = mem::size_of_val(&found) as u32;
            error::require(sys::osfilter_pod_assess(self.0, &mut found))
                .expect("the arguments are sound");
            Assessment {
                admitted: Systems(found.admitted),
                schedulable: Systems(found.schedulable),
                guessed: Systems(found.guessed).iter().next(),
                pin: Systems(found.pin).iter().next(),
                selects_os: found.selects_os != 0,
                linux_ruled_out_by: text::optional(found.linux_ruled_out_by),
                windows_ruled_out_by: text::optional(found.windows_ruled_out_by),
                guess_cause: text::terminated(found.guess_cause),
                pin_reason: text::optional(found.pin_reason),
            }
        }
    }
}

impl Drop for Pod {
    fn drop(&mut self) {
        // SAFETY: this is the pod's one owner.
        unsafe { sys::osfilter_pod_free(self.0) }
    }
}

/// Where a pod can run. A field is named by its path from the pod. The words are listed at
/// `osfilter_assessment`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assessment {
    /// The systems whose newest kubelet allows the pod's own fields.
    pub admitted: Systems,
    /// Those on which its selector and required affinity can be met.
    pub schedulable: Systems,
    /// The one assumed under [`Options::default_os`].
    pub guessed: Option<System>,
    /// The one that its `nodeSelector` should be given.
    pub pin: Option<System>,
    /// Whether selector or affinity names an OS or build label.
    pub selects_os: bool,
    /// The field that keeps the pod off Linux.
    pub linux_ruled_out_by: Option<&'static str>,
    /// The field that keeps it off Windows.
    pub windows_ruled_out_by: Option<&'static str>,
    /// Why a guess was made, or why not.
    pub guess_cause: &'static str,
    /// The field or the guess that calls for `pin`.
    pub pin_reason: Option<&'static str>,
}

impl Assessment {
    /// The systems on which the pod is both admitted and schedulable.
    pub fn runs_on(&self) -> Systems {
        Systems(self.admitted.0 & self.schedulable.0)
    }
}
