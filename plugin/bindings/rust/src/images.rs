use std::mem;
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use crate::error::{call, require};
use crate::handle::{Handle, Shared};
use crate::lend::setters;
use crate::platforms::named;
use crate::sys::osfilter_images_free as free;
use crate::{sys, text, Platforms, Result};

/// As in an index. An empty string is one that the image does not give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct ImagePlatform {
    /// Such as `windows`.
    pub os: String,
    /// Such as `amd64`.
    pub architecture: String,
    /// Such as `v7`.
    pub variant: String,
    /// Such as `10.0.20348.2227`.
    pub os_version: String,
}

impl ImagePlatform {
    /// A platform with no variant or OS version.
    pub fn new(os: impl Into<String>, architecture: impl Into<String>) -> Self {
        Self { os: os.into(), architecture: architecture.into(), ..Self::default() }
    }

    setters! {
        /// Sets the variant.
        set variant(text: impl Into<String> => text.into());
        /// Sets the OS version.
        set os_version(text: impl Into<String> => text.into());
    }
}

/// What is known of an image. One with no platform fits every node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Image {
    /// What it is built for.
    pub platforms: Vec<ImagePlatform>,
    /// Whether the platform is from a config, and not from an index.
    pub is_single_manifest: bool,
    /// Why it could not be read, or empty.
    pub error: String,
    /// Why `platforms` may be out of date, or empty.
    pub caveat: String,
    /// The digest of its tag's index, where its own digest is one variant of that; or empty.
    pub index_digest: String,
}

impl Image {
    /// An image whose index lists these platforms.
    pub fn index(platforms: impl IntoIterator<Item = ImagePlatform>) -> Self {
        Self { platforms: platforms.into_iter().collect(), ..Self::default() }
    }

    /// An image with no index, whose config gives this platform.
    pub fn single_manifest(platform: ImagePlatform) -> Self {
        Self { is_single_manifest: true, ..Self::index([platform]) }
    }

    /// An image that could not be read.
    pub fn unreadable(error: impl Into<String>) -> Self {
        Self { error: error.into(), ..Self::default() }
    }

    /// Says why the platforms may be out of date. They are used, and admission repeats this.
    pub fn caveat(self, caveat: impl Into<String>) -> Self {
        Self { caveat: caveat.into(), ..self }
    }

    /// Says that its digest is one variant of its tag, whose index has this digest.
    pub fn index_digest(self, digest: impl Into<String>) -> Self {
        Self { index_digest: digest.into(), ..self }
    }
}

/// Images by their names, exactly as pods spell them. You fetch, and the library matches.
///
/// Give a set to [`crate::Options::images`], even an empty one. The pod or reply then lists the
/// images that it lacked: fetch those, put them here, and ask again.
///
/// The set has its own lock. A clone is another handle to it, and only such handles are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Images(pub(crate) Shared<Handle<sys::osfilter_images>>);

// SAFETY, for every call below: the set is live and locked, exclusively where the library changes
// it; what is lent outlives the call, and none of it is kept.
impl Images {
    /// Makes an empty set.
    pub fn new() -> Result<Self> {
        let set = Handle::new(free, |out, fault| unsafe { sys::osfilter_images_new(out, fault) })?;
        Ok(Self(Shared(Arc::new(RwLock::new(set)))))
    }

    fn write(&self) -> RwLockWriteGuard<'_, Handle<sys::osfilter_images>> {
        (self.0).0.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds or replaces an image, from its index or from the config of a single manifest.
    pub fn put(&self, name: &str, json: impl AsRef<[u8]>) -> Result<()> {
        let (name, json) = (text::lend(name), text::lend(&json));
        let set = self.write();
        call(|fault| unsafe {
            sys::osfilter_images_put(set.raw, name.data, name.len, json.data, json.len, fault)
        })
    }

    /// [`Images::put`] without the JSON, and the way to record a failure.
    pub fn put_fields(&self, name: &str, image: &Image) -> Result<()> {
        let lend = |platform: &ImagePlatform| sys::osfilter_image_platform {
            os: text::lend(&platform.os),
            architecture: text::lend(&platform.architecture),
            variant: text::lend(&platform.variant),
            os_version: text::lend(&platform.os_version),
        };
        let platforms: Vec<_> = image.platforms.iter().map(lend).collect();
        let fields = sys::osfilter_image_fields {
            size: mem::size_of::<sys::osfilter_image_fields>() as u32,
            is_single_manifest: image.is_single_manifest.into(),
            name: text::lend(name),
            platforms: platforms.as_ptr(),
            platform_count: platforms.len(),
            error: text::lend(&image.error),
            caveat: text::lend(&image.caveat),
            index_digest: text::lend(&image.index_digest),
        };
        let set = self.write();
        call(|fault| unsafe { sys::osfilter_images_put_fields(set.raw, &fields, fault) })
    }

    /// Those of a list on which an image surely runs. `None` if the set lacks it.
    pub fn fitting<'a>(&self, name: &str, list: &'a Platforms) -> Option<Vec<&'a str>> {
        let (name, set, mut bits) = (text::lend(name), self.0.read(), 0);
        let status = unsafe {
            sys::osfilter_images_fitting(set.raw, name.data, name.len, list.0.raw, &mut bits)
        };
        require(status).ok().map(|()| named(list.iter(), bits))
    }

    /// A copy of what the set holds of an image.
    pub fn get(&self, name: &str) -> Option<Image> {
        let (name, set) = (text::lend(name), self.0.read());
        unsafe {
            let mut found: sys::osfilter_image_fields = mem::zeroed();
            found.size = mem::size_of_val(&found) as u32;
            require(sys::osfilter_images_get(set.raw, name.data, name.len, &mut found)).ok()?;
            let copy = |platform: &sys::osfilter_image_platform| ImagePlatform {
                os: text::copy(&platform.os),
                architecture: text::copy(&platform.architecture),
                variant: text::copy(&platform.variant),
                os_version: text::copy(&platform.os_version),
            };
            Some(Image {
                platforms: text::each(found.platforms, found.platform_count, copy),
                is_single_manifest: found.is_single_manifest != 0,
                error: text::copy(&found.error),
                caveat: text::copy(&found.caveat),
                index_digest: text::copy(&found.index_digest),
            })
        }
    }
}
