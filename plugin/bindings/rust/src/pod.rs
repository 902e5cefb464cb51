use std::ops::Deref;
use std::{mem, ptr};

use crate::{error, sys, text, PlatformSet, Platforms};
use crate::{NodeFields, Options, PodFields, Result, System, Systems, Verdict};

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
pub struct Pod(pub(crate) *mut sys::osfilter_pod, Option<Platforms>);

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
        Ok(Self(pod, options.platforms.clone()))
    }

    /// [`Pod::parse`] without the JSON.
    pub fn from_fields(fields: &PodFields<'_>, options: &Options) -> Result<Self> {
        let mut pod = ptr::null_mut();
        // SAFETY: as in `parse`.
        fields.lend(|fields| {
            options.call(|options, fault| unsafe {
                sys::osfilter_pod_from_fields(fields, options, &mut pod, fault)
            })
        })?;
        Ok(Self(pod, options.platforms.clone()))
    }

    /// Judges one node that is in no set, and needs no name.
    pub fn judge(&self, node: &NodeFields<'_>) -> Result<Verdict> {
        let mut verdict = 0;
        // SAFETY: as in `parse`.
        node.call(|node, fault| unsafe {
            sys::osfilter_pod_judge(self.0, node, &mut verdict, fault)
        })?;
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
            error::require(sys::osfilter_pod_image(self.0, index, &mut found)).ok()?;
            Some(ImageUse {
                container: text::terminated(found.container),
                image: text::terminated(found.image),
                built_for: text::terminated(found.built_for),
                error: text::terminated(found.error),
                is_missing: found.is_missing != 0,
                doubt: text::terminated(found.doubt),
                doubt_detail: text::terminated(found.doubt_detail),
                is_volume: found.is_volume != 0,
                platforms_unfit: self.named(found.platforms_unfit),
                platforms_doubted: self.named(found.platforms_doubted),
            })
        }
    }

    fn named(&self, set: sys::osfilter_platform_set) -> PlatformSet<'_> {
        PlatformSet(self.1.as_ref(), set)
    }

    /// Judges the pod with no nodes at hand.
    pub fn assess(&self) -> Assessment {
        *self.full_assess()
    }

    /// [`Pod::assess`], with findings and what the images show.
    pub fn full_assess(&self) -> FullAssessment<'_> {
        // SAFETY: zero is a value of every field. The labels and `unknown_os` last as long as the
        // pod, and the other strings are static.
        unsafe {
            let mut found: sys::osfilter_assessment = mem::zeroed();
            found.size = mem::size_of_val(&found) as u32;
            error::require(sys::osfilter_pod_assess(self.0, &mut found))
                .expect("the arguments are sound");
            let image_finding = text::optional(found.image_finding);
            FullAssessment {
                assessment: Assessment {
                    admitted: Systems(found.admitted),
                    schedulable: Systems(found.schedulable),
                    guessed: Systems(found.guessed).iter().next(),
                    pin: Systems(found.pin).iter().next(),
                    selects_os: found.selects_os != 0,
                    linux_ruled_out_by: text::optional(found.linux_ruled_out_by),
                    windows_ruled_out_by: text::optional(found.windows_ruled_out_by),
                    guess_cause: text::terminated(found.guess_cause),
                    pin_reason: text::optional(found.pin_reason),
                },
                finding: text::optional(found.finding),
                image_finding,
                left_alone: text::optional(found.left_alone),
                other_label: text::optional(found.other_label),
                contested_label: text::optional(found.contested_label),
                unknown_os: text::optional(found.unknown_os),
                windows_hint: text::optional(found.windows_hint),
                has_skip_label: found.has_skip_label != 0,
                ruled_out_by_images: Systems(found.ruled_out_by_images),
                unfit_image: image_finding.and_then(|_| self.image(found.unfit_image)),
                excluded: text::terminated(found.excluded.as_ptr()).into(),
                platforms_schedulable: self.named(found.platforms_schedulable),
                platforms_admitted: self.named(found.platforms_admitted),
                platforms_fitting: self.named(found.platforms_fitting),
                platforms_left: self.named(found.platforms_left),
                pin_architecture: text::optional(found.pin_architecture),
                needs_choice: found.needs_choice != 0,
                doubtful_image: self
                    .image(found.doubtful_image)
                    .filter(|_| found.has_doubtful_image != 0),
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

/// An [`Assessment`], to which it dereferences, with the fields since ABI 1.1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FullAssessment<'a> {
    assessment: Assessment,
    /// What is wrong with what the pod says, such as `os-not-scheduled`.
    pub finding: Option<&'static str>,
    /// What is wrong with its images, such as `image-conflict`.
    pub image_finding: Option<&'static str>,
    /// Why it is never pinned, whatever it says.
    pub left_alone: Option<&'static str>,
    /// A label, not a neutral one, that it selects on.
    pub other_label: Option<&'a str>,
    /// A label on which its `nodeSelector` and its RuntimeClass differ.
    pub contested_label: Option<&'a str>,
    /// An OS that it asks for and no kubelet reports, such as `Linux`.
    pub unknown_os: Option<&'a str>,
    /// With the `guess_cause` `windows-hint`, the word or field that hints, such as `.exe`.
    pub windows_hint: Option<&'static str>,
    /// Whether it has `osfilter/skip`.
    pub has_skip_label: bool,
    /// The systems on which it would run, were it not for its images.
    pub ruled_out_by_images: Systems,
    /// With `image_finding`, the first image that, together with those before it, gives that.
    pub unfit_image: Option<ImageUse<'a>>,
    /// The builds and architectures to keep it off, as `KEY=V,V;KEY=V`; or empty.
    pub excluded: String,
    /// Those of [`Options::platforms`] where it can be scheduled.
    pub platforms_schedulable: PlatformSet<'a>,
    /// Those where its own fields let it start.
    pub platforms_admitted: PlatformSet<'a>,
    /// Those of these that its images run on.
    pub platforms_fitting: PlatformSet<'a>,
    /// Where it can be scheduled with `pin` and `excluded`.
    pub platforms_left: PlatformSet<'a>,
    /// With [`Options::platforms`], the one architecture that `excluded` leaves.
    pub pin_architecture: Option<&'static str>,
    /// Whether `pin` and `excluded` cannot keep it off every platform where it fails.
    pub needs_choice: bool,
    /// An image with a `doubt`, where believing it would change what is written or found.
    pub doubtful_image: Option<ImageUse<'a>>,
}

impl Deref for FullAssessment<'_> {
    type Target = Assessment;

    fn deref(&self) -> &Assessment {
        &self.assessment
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
    /// Why a single manifest's architecture is not believed, such as `label`; or empty.
    pub doubt: &'a str,
    /// The architecture that its name has, or the label; or empty.
    pub doubt_detail: &'a str,
    /// Whether it is an image volume's.
    pub is_volume: bool,
    /// Those of [`Options::platforms`] that it cannot run on.
    pub platforms_unfit: PlatformSet<'a>,
    /// The others on which its `doubt` lets it pass.
    pub platforms_doubted: PlatformSet<'a>,
}
