use std::mem;

use crate::error::{call, require};
use crate::handle::Handle;
use crate::lend::Arrays;
use crate::sys::osfilter_pod_free as free;
use crate::{sys, text, NodeFields, Options, PodFields, Result, Verdict};

/// Judges one Pod against one Node.
pub fn check(pod: impl AsRef<[u8]>, node: impl AsRef<[u8]>, options: &Options) -> Result<Verdict> {
    let (pod, node) = (text::lend(&pod), text::lend(&node));
    let mut verdict = 0;
    // SAFETY: all that is lent outlives the call, and none of it is kept.
    let mut check = |options: &_, fault| unsafe {
        sys::osfilter_check(pod.data, pod.len, node.data, node.len, options, &mut verdict, fault)
    };
    options.lend(|options| call(|fault| check(options, fault)))?;
    Ok(Verdict(verdict))
}

/// A Pod or a pod template, digested once for any number of filter calls.
#[derive(Debug)]
pub struct Pod(pub(crate) Handle<sys::osfilter_pod>);

impl Pod {
    /// Digests a Pod. A workload that merely holds a template is [`crate::ErrorKind::Kind`].
    pub fn parse(json: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        let sys::osfilter_text { data, len } = text::lend(&json);
        // SAFETY: all that is lent outlives the call, and none of it is kept.
        options.lend(|options| {
            let make =
                |out, fault| unsafe { sys::osfilter_pod_parse(data, len, options, out, fault) };
            Handle::new(free, make).map(Self)
        })
    }

    /// [`Pod::parse`] without the JSON.
    pub fn from_fields(fields: &PodFields<'_>, options: &Options) -> Result<Self> {
        let mut arrays = Arrays::default();
        let fields = fields.lend(&mut arrays);
        // SAFETY: as in `parse`.
        options.lend(|options| {
            Handle::new(free, |out, fault| unsafe {
                sys::osfilter_pod_from_fields(&fields, options, out, fault)
            })
            .map(Self)
        })
    }

    /// Judges one node that is in no set, and needs no name.
    pub fn judge(&self, node: &NodeFields<'_>) -> Result<Verdict> {
        let (mut verdict, mut arrays) = (0, Arrays::default());
        let node = node.lend(&mut arrays);
        // SAFETY: as in `parse`.
        call(|fault| unsafe { sys::osfilter_pod_judge(self.0.raw, &node, &mut verdict, fault) })?;
        Ok(Verdict(verdict))
    }

    /// The images of containers, init containers and volumes. None without [`Options::images`].
    pub fn images(&self) -> impl Iterator<Item = ImageUse<'_>> {
        (0..).map_while(|index| self.image(index))
    }

    pub(crate) fn image(&self, index: usize) -> Option<ImageUse<'_>> {
        // SAFETY: zero is a value of every field, and the strings last as long as the pod.
        unsafe {
            let mut found: sys::osfilter_image_use = mem::zeroed();
            found.size = mem::size_of_val(&found) as u32;
            require(sys::osfilter_pod_image(self.0.raw, index, &mut found)).ok()?;
            Some(ImageUse {
                container: text::terminated(found.container),
                image: text::terminated(found.image),
                built_for: text::terminated(found.built_for),
                error: text::terminated(found.error),
                is_missing: found.is_missing != 0,
                doubt: text::terminated(found.doubt),
                doubt_message: text::terminated(found.doubt_message),
                is_volume: found.is_volume != 0,
                skipped: text::terminated(found.skipped),
            })
        }
    }
}

/// One container's or volume's image, and what was known of it when the pod was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageUse<'a> {
    /// The container's name, or the volume's.
    pub container: &'a str,
    /// The image's name, as the pod spells it.
    pub image: &'a str,
    /// For people, as in `linux/arm64, windows/amd64 10.0.17763`; or empty.
    pub built_for: &'a str,
    /// Why it could not be read, or empty.
    pub error: &'a str,
    /// Whether the set lacked it: fetch it, and make the pod again.
    pub is_missing: bool,
    /// Why it may or may not run on some platform, as a stable word such as `label`; or empty.
    pub doubt: &'a str,
    /// The same for people.
    pub doubt_message: &'a str,
    /// Whether it is an image volume's.
    pub is_volume: bool,
    /// Why it was not looked for, as a stable word such as `placeholder`; or empty.
    pub skipped: &'a str,
}
