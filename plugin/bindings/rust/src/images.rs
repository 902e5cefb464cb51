use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::{mem, ptr};

use crate::error::{call, require};
use crate::{sys, text, Result};

/// As in an index. An empty string is one that the image does not give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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

    /// Sets the variant.
    #[must_use]
    pub fn variant(self, variant: impl Into<String>) -> Self {
        Self { variant: variant.into(), ..self }
    }

    /// Sets the OS version.
    #[must_use]
    pub fn os_version(self, os_version: impl Into<String>) -> Self {
        Self { os_version: os_version.into(), ..self }
    }
}

/// What is known of an image. One with no platform fits every node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// What it is built for.
    pub platforms: Vec<ImagePlatform>,
    /// Whether the platform is from a config, and not from an index.
    pub is_single_manifest: bool,
    /// Why it could not be read, or empty.
    pub error: String,
    /// Why `platforms` may be out of date, or empty.
    pub caveat: String,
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
    #[must_use]
    pub fn caveat(self, caveat: impl Into<String>) -> Self {
        Self { caveat: caveat.into(), ..self }
    }
}

#[derive(Debug)]
pub(crate) struct ImageSet(pub(crate) *mut sys::osfilter_images);

// SAFETY: a set may be used and freed on any thread, and any number may read it at once.
unsafe impl Send for ImageSet {}
unsafe impl Sync for ImageSet {}

impl Drop for ImageSet {
    fn drop(&mut self) {
        // SAFETY: this is the set's one owner.
        unsafe { sys::osfilter_images_free(self.0) }
    }
}

/// Images by their names, exactly as pods spell them. You fetch, and the library matches.
///
/// Give a set to [`crate::Options::images`], even an empty one. The pod or reply then lists the
/// images that it lacked: fetch those, put them here, and ask again.
///
/// The set has its own lock. A clone is another handle to it, and only such handles are equal.
#[derive(Clone, Debug)]
pub struct Images(Arc<RwLock<ImageSet>>);

impl PartialEq for Images {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Images {}

// SAFETY, for every call below: the set is live and locked, exclusively where the library changes
// it; what is lent outlives the call, and none of it is kept.
impl Images {
    /// Makes an empty set.
    pub fn new() -> Result<Self> {
        let mut set = ptr::null_mut();
        call(|fault| unsafe { sys::osfilter_images_new(&mut set, fault) })?;
        Ok(Self(Arc::new(RwLock::new(ImageSet(set)))))
    }

    // An update is one call to the library, so a panic cannot leave one half done.
    pub(crate) fn read(&self) -> RwLockReadGuard<'_, ImageSet> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, ImageSet> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds or replaces an image, from its index or from the config of a single manifest.
    pub fn put(&self, name: &str, json: impl AsRef<[u8]>) -> Result<()> {
        let (name, json) = (text::lend(name), text::lend(&json));
        let set = self.write();
        call(|fault| unsafe {
            sys::osfilter_images_put(set.0, name.data, name.len, json.data, json.len, fault)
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
        };
        let set = self.write();
        call(|fault| unsafe { sys::osfilter_images_put_fields(set.0, &fields, fault) })
    }

    /// A copy of what the set holds of an image.
    pub fn get(&self, name: &str) -> Option<Image> {
        let (name, set) = (text::lend(name), self.read());
        unsafe {
            let mut found: sys::osfilter_image_fields = mem::zeroed();
            found.size = mem::size_of_val(&found) as u32;
            require(sys::osfilter_images_get(set.0, name.data, name.len, &mut found)).ok()?;
            let copy = |platform: &sys::osfilter_image_platform| ImagePlatform {
                os: text::copy(&platform.os),
                architecture: text::copy(&platform.architecture),
                variant: text::copy(&platform.variant),
                os_version: text::copy(&platform.os_version),
            };
            Some(Image {
                platforms: text::items(found.platforms, found.platform_count)
                    .iter()
                    .map(copy)
                    .collect(),
                is_single_manifest: found.is_single_manifest != 0,
                error: text::copy(&found.error),
                caveat: text::copy(&found.caveat),
            })
        }
    }
}
