use std::fmt;

use crate::{sys, text};

/// The judgement on one node. Every value but [`Verdict::FITS`], future ones too, rejects it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Verdict(pub(crate) sys::osfilter_verdict);

impl Verdict {
    /// The node is accepted.
    pub const FITS: Self = Self(sys::OSFILTER_FITS);
    /// The pod has sysctls, and the node is not Linux.
    pub const SYSCTL_FORBIDDEN: Self = Self(sys::OSFILTER_SYSCTL_FORBIDDEN);
    /// The pod's `kubernetes.io/os` label is not the node's OS.
    pub const POD_LABEL_MISMATCH: Self = Self(sys::OSFILTER_POD_LABEL_MISMATCH);
    /// `spec.os.name` is not the node's OS.
    pub const POD_OS_MISMATCH: Self = Self(sys::OSFILTER_POD_OS_MISMATCH);
    /// A selector or affinity on OS, architecture or build fails.
    pub const NODE_AFFINITY: Self = Self(sys::OSFILTER_NODE_AFFINITY);
    /// The pod has `spec.resources`, and the kubelet refuses them.
    pub const POD_LEVEL_RESOURCES: Self = Self(sys::OSFILTER_POD_LEVEL_RESOURCES);
    /// The node's OS is not the one that was guessed for the pod.
    pub const ASSUMED_OS_MISMATCH: Self = Self(sys::OSFILTER_ASSUMED_OS_MISMATCH);
    /// The pod names an OS, and the node does not.
    pub const NODE_OS_UNKNOWN: Self = Self(sys::OSFILTER_NODE_OS_UNKNOWN);
    /// An image has no variant for the node's OS.
    pub const IMAGE_OS_MISMATCH: Self = Self(sys::OSFILTER_IMAGE_OS_MISMATCH);
    /// None of those is for an architecture that the node runs.
    pub const IMAGE_ARCH_MISMATCH: Self = Self(sys::OSFILTER_IMAGE_ARCH_MISMATCH);
    /// None of those fits the node's Windows build.
    pub const IMAGE_BUILD_MISMATCH: Self = Self(sys::OSFILTER_IMAGE_BUILD_MISMATCH);

    /// Whether the node is accepted.
    #[inline]
    pub fn fits(self) -> bool {
        self == Self::FITS
    }

    /// One stable word, the kubelet's own where it has one, such as `PodOSNotSupported`.
    pub fn reason(self) -> &'static str {
        // SAFETY: the string is static, for any value.
        unsafe { text::terminated(sys::osfilter_verdict_reason(self.0)) }
    }

    /// Words that follow a count, as in `node(s) didn't match the pod's spec.os.name`.
    pub fn message(self) -> &'static str {
        // SAFETY: as above.
        unsafe { text::terminated(sys::osfilter_verdict_message(self.0)) }
    }
}

impl From<u8> for Verdict {
    fn from(value: u8) -> Self {
        Self(value)
    }
}

impl From<Verdict> for u8 {
    fn from(verdict: Verdict) -> Self {
        verdict.0
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.reason())
    }
}

impl fmt::Debug for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}({})", self.0)
    }
}
