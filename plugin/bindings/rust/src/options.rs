use std::collections::BTreeMap;
use std::{fmt, mem, ptr};

use crate::{error, sys, text, Images, Platforms, Result};

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum System {
    /// `linux`
    Linux = sys::OSFILTER_LINUX,
    /// `windows`
    Windows = sys::OSFILTER_WINDOWS,
}

/// A set of operating systems.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Systems(pub(crate) sys::osfilter_systems);

impl Systems {
    /// Whether `system` is in the set.
    pub fn contains(self, system: System) -> bool {
        self.0 & system as u32 != 0
    }

    /// Whether the set has no system.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The systems in the set.
    pub fn iter(self) -> impl Iterator<Item = System> {
        [System::Linux, System::Windows].into_iter().filter(move |&system| self.contains(system))
    }
}

impl fmt::Debug for Systems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// Another way to read a pod than as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum ReadAs {
    /// A DaemonSet's template, whose controller picks nodes without its RuntimeClass.
    DaemonSetTemplate = sys::OSFILTER_AS_DAEMON_SET_TEMPLATE,
    /// The pod before it was given a node.
    Unbound = sys::OSFILTER_AS_UNBOUND,
}

/// What is known beside the pod, and what to assume of one that says nothing of its OS.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    default_os: Option<System>,
    neutral_labels: Vec<String>,
    images: Option<Images>,
    architectures: Vec<String>,
    runtime_classes: BTreeMap<String, Vec<(String, String)>>,
    read_as: Option<ReadAs>,
    pub(crate) platforms: Option<Platforms>,
    namespace_selector: String,
    trust_single_manifests: bool,
}

impl Options {
    /// Makes no guess.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the system to assume.
    #[must_use]
    pub fn default_os(mut self, system: System) -> Self {
        self.default_os = Some(system);
        self
    }

    /// Adds a key that a pod may select on and still be guessed for, beside architecture, zone and
    /// region.
    #[must_use]
    pub fn neutral_label(mut self, key: impl Into<String>) -> Self {
        self.neutral_labels.push(key.into());
        self
    }

    /// Judges images by this set, with whatever is put in it later.
    #[must_use]
    pub fn images(mut self, images: &Images) -> Self {
        self.images = Some(images.clone());
        self
    }

    /// Adds an architecture that the cluster has, such as `amd64`, for assessments and patches.
    #[must_use]
    pub fn architecture(mut self, name: impl Into<String>) -> Self {
        self.architectures.push(name.into());
        self
    }

    /// Adds a RuntimeClass, whose selector is merged into that of a pod that names it.
    #[must_use]
    pub fn runtime_class(
        mut self,
        name: impl Into<String>,
        node_selector: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let pairs = node_selector.into_iter().map(|(key, value)| (key.into(), value.into()));
        self.runtime_classes.insert(name.into(), pairs.collect());
        self
    }

    /// Sets how a [`crate::Pod`] is read.
    #[must_use]
    pub fn read_as(mut self, read_as: ReadAs) -> Self {
        self.read_as = Some(read_as);
        self
    }

    /// Sets the platforms that the cluster has or will have, in place of architectures.
    #[must_use]
    pub fn platforms(mut self, platforms: &Platforms) -> Self {
        self.platforms = Some(platforms.clone());
        self
    }

    /// Sets the namespace's node selector, as `KEY=V,KEY=V`, for a pod that is not yet admitted.
    #[must_use]
    pub fn namespace_selector(mut self, selector: impl Into<String>) -> Self {
        self.namespace_selector = selector.into();
        self
    }

    /// Sets whether to believe a single manifest's architecture whatever labels the pod selects on.
    #[must_use]
    pub fn trust_single_manifests(mut self, trust: bool) -> Self {
        self.trust_single_manifests = trust;
        self
    }

    /// [`error::call`], for a function that takes options too.
    pub(crate) fn call(
        &self,
        function: impl FnOnce(&sys::osfilter_options, *mut sys::osfilter_error) -> sys::osfilter_status,
    ) -> Result<()> {
        let labels: Vec<_> = self.neutral_labels.iter().map(text::lend).collect();
        let architectures: Vec<_> = self.architectures.iter().map(text::lend).collect();
        let selectors: Vec<Vec<_>> = (self.runtime_classes.values())
            .map(|pairs| pairs.iter().map(|(key, value)| text::lend_label(key, value)).collect())
            .collect();
        let classes: Vec<_> = (self.runtime_classes.keys().zip(&selectors))
            .map(|(name, selector)| sys::osfilter_runtime_class {
                name: text::lend(name),
                node_selector: selector.as_ptr(),
                node_selector_count: selector.len(),
            })
            .collect();
        let images = self.images.as_ref().map(Images::read);
        let options = sys::osfilter_options {
            size: mem::size_of::<sys::osfilter_options>() as u32,
            default_os: self.default_os.map_or(0, |system| system as u32),
            neutral_labels: labels.as_ptr(),
            neutral_label_count: labels.len(),
            images: images.as_ref().map_or(ptr::null(), |images| images.0),
            architectures: architectures.as_ptr(),
            architecture_count: architectures.len(),
            runtime_classes: classes.as_ptr(),
            runtime_class_count: classes.len(),
            read_as: self.read_as.map_or(0, |read_as| read_as as u32),
            reserved: 0,
            platforms: self.platforms.as_ref().map_or(ptr::null(), Platforms::as_ptr),
            namespace_selector: text::lend(&self.namespace_selector),
            trust_single_manifests: self.trust_single_manifests.into(),
            reserved2: 0,
        };
        error::call(|fault| function(&options, fault))
    }
}
