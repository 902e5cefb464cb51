//! Which Kubernetes nodes would refuse a pod for its platform?
//!
//! A safe interface to libosfilter, which is found through pkg-config. The comments in
//! `osfilter.h` are the reference for what each call does. Input is JSON, as text or bytes.
//!
//! ```no_run
//! use osfilter::{Nodes, Options, Pod, Verdict};
//!
//! let pod = Pod::parse(r#"{"spec": {"os": {"name": "windows"}}}"#, &Options::new())?;
//! let nodes = Nodes::parse(r#"{"status": {"nodeInfo": {"operatingSystem": "linux"}}}"#)?;
//! assert_eq!(nodes.filter(&pod), [Verdict::POD_OS_MISMATCH]);
//! # Ok::<(), osfilter::Error>(())
//! ```

#![warn(missing_docs, missing_debug_implementations)]

mod assessment;
mod error;
mod handle;
mod images;
mod lend;
mod messages;
mod nodes;
mod options;
mod platforms;
mod pod;
mod pod_fields;
#[rustfmt::skip]
mod sys;
mod text;
mod verdict;

pub use assessment::{rules, Assessment, Context, Finding, Move, Remedy, Requirement, Rule};
pub use error::{Error, ErrorKind, Result};
pub use images::{Image, ImagePlatform, Images};
pub use messages::{admission_review, extender_filter, extender_preempt, Flags, Reply};
pub use nodes::{Node, NodeFields, Nodes};
pub use options::{Options, ReadAs, System};
pub use platforms::Platforms;
pub use pod::{check, ImageUse, Pod};
pub use pod_fields::{Container, ImageVolume, PodFields, Term, Toleration};
pub use verdict::Verdict;

/// The major and minor version of the loaded library's ABI.
pub fn abi_version() -> (u32, u32) {
    // SAFETY: it takes nothing, in any version.
    let version = unsafe { sys::osfilter_abi_version() };
    (version >> 16, version & 0xFFFF)
}

/// The instructions that the hot path uses on this processor, such as `"avx2"`.
pub fn vector_path() -> &'static str {
    // SAFETY: the string is static.
    unsafe { text::terminated(sys::osfilter_vector_path()) }
}
