use std::collections::BTreeMap;
use std::sync::{Arc, RwLock};
use std::{mem, ptr};

use crate::error::call;
use crate::handle::Shared;
use crate::lend::{setters, Arrays};
use crate::{sys, text, Images, Nodes, Platforms, Result};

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
#[must_use]
pub struct Options {
    default_os: Option<System>,
    neutral_labels: Vec<String>,
    images: Option<Images>,
    runtime_classes: BTreeMap<String, Vec<(String, String)>>,
    read_as: Option<ReadAs>,
    platforms: Option<Platforms>,
    nodes: Option<Shared<Nodes>>,
    is_manifest: bool,
    namespace_selector: String,
    trust_single_manifests: bool,
    has_skip_label: bool,
    skipped_images: Vec<String>,
    destination: Option<Platforms>,
    tolerated_architectures: Vec<String>,
}

impl Options {
    /// Makes no guess.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets the system to assume.
        set default_os(system: System => Some(system));
        /// Judges images by this set, with whatever is put in it later.
        set images(images: &Images => Some(images.clone()));
        /// Sets whether to believe a single manifest without the doubts `label` and `nodes`.
        set trust_single_manifests(trust: bool);
        /// Sets how a [`crate::Pod`] is read.
        set read_as(read_as: ReadAs => Some(read_as));
        /// Sets the platforms that the cluster has or will have, in place of [`Platforms::assume`].
        set platforms(platforms: &Platforms => Some(platforms.clone()));
        /// Settles doubts about images by the cluster's nodes, from [`Nodes::new_detailed`]. Every
        /// call with these options but the extender's takes the read lock, so do not hold it then.
        set nodes(nodes: &Arc<RwLock<Nodes>> => Some(Shared(nodes.clone())));
        /// Sets a list of one platform. An assessment then says whether the pod can move there.
        set destination(platform: &Platforms => Some(platform.clone()));
        /// Sets whether the pod is not yet admitted, so that an unknown class may select anything.
        set is_manifest(is_manifest: bool);
        /// Sets the node selector of such a pod's namespace, as `KEY=V,KEY=V`.
        set namespace_selector(selector: impl Into<String> => selector.into());
        /// Sets whether the pod's workload has the label `osfilter/skip`.
        set has_skip_label(has_label: bool);
    }

    /// Adds a glob for images that are neither listed as missing nor judged.
    pub fn skip_image(mut self, glob: impl Into<String>) -> Self {
        self.skipped_images.push(glob.into());
        self
    }

    /// Has admission give a Pod a toleration for the taint `kubernetes.io/arch=NAME:NoSchedule`, if
    /// each of its images is known to run there.
    pub fn tolerate_architecture(mut self, name: impl Into<String>) -> Self {
        self.tolerated_architectures.push(name.into());
        self
    }

    /// Adds a key that a pod may select on and still be guessed for, beside architecture, zone and
    /// region.
    pub fn neutral_label(mut self, key: impl Into<String>) -> Self {
        self.neutral_labels.push(key.into());
        self
    }

    /// Adds a RuntimeClass, whose selector is merged into that of a pod that names it.
    pub fn runtime_class(
        mut self,
        name: impl Into<String>,
        node_selector: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let pairs = node_selector.into_iter().map(|(key, value)| (key.into(), value.into()));
        self.runtime_classes.insert(name.into(), pairs.collect());
        self
    }

    /// Fails as every call that takes these options would.
    pub fn check(&self) -> Result<()> {
        // SAFETY: all that is lent outlives the call.
        self.lend(|options| call(|fault| unsafe { sys::osfilter_options_check(options, fault) }))
    }

    /// Runs `function` on the C form, while the sets that it points to are locked.
    pub(crate) fn lend<R>(&self, function: impl FnOnce(&sys::osfilter_options) -> R) -> R {
        let locked = self.nodes.as_ref().map(Shared::read);
        let nodes = locked.as_ref().map_or(ptr::null(), |nodes| nodes.0.raw);
        self.lend_without_nodes(|rest| function(&sys::osfilter_options { nodes, ..rest }))
    }

    pub(crate) fn lend_without_nodes<R>(&self, then: impl FnOnce(sys::osfilter_options) -> R) -> R {
        let mut arrays = Arrays::default();
        let images = self.images.as_ref().map(|images| images.0.read());
        then(sys::osfilter_options {
            size: mem::size_of::<sys::osfilter_options>() as u32,
            default_os: self.default_os.map_or(0, |system| system as u32),
            neutral_labels: arrays.texts(&self.neutral_labels),
            neutral_label_count: self.neutral_labels.len(),
            images: images.as_ref().map_or(ptr::null(), |images| images.raw),
            trust_single_manifests: self.trust_single_manifests.into(),
            read_as: self.read_as.map_or(0, |read_as| read_as as u32),
            platforms: self.platforms.as_ref().map_or(ptr::null(), |list| list.0.raw),
            nodes: ptr::null(),
            runtime_classes: arrays.keep(&self.runtime_classes, |arrays, (name, selector)| {
                sys::osfilter_runtime_class {
                    name: text::lend(name),
                    node_selector: arrays.labels(selector),
                    node_selector_count: selector.len(),
                }
            }),
            runtime_class_count: self.runtime_classes.len(),
            namespace_selector: text::lend(&self.namespace_selector),
            is_manifest: self.is_manifest.into(),
            has_skip_label: self.has_skip_label.into(),
            skipped_images: arrays.texts(&self.skipped_images),
            skipped_image_count: self.skipped_images.len(),
            destination: self.destination.as_ref().map_or(ptr::null(), |list| list.0.raw),
            tolerated_architectures: arrays.texts(&self.tolerated_architectures),
            tolerated_architecture_count: self.tolerated_architectures.len(),
        })
    }
}
