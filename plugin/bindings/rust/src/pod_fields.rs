//! A Pod as a program with typed objects holds it.

use std::mem;

use crate::lend::{setters, Arrays};
use crate::{sys, text};

fn with_windows_options(flags: u32, host_process: bool) -> u32 {
    let host_process = if host_process { sys::OSFILTER_HAS_HOST_PROCESS } else { 0 };
    (flags & !sys::OSFILTER_HAS_HOST_PROCESS) | sys::OSFILTER_HAS_WINDOWS_OPTIONS | host_process
}

/// A key, an operator and its values.
type Requirement<'a> = (&'a str, &'a str, Vec<&'a str>);

/// A node selector term.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Term<'a> {
    match_expressions: Vec<Requirement<'a>>,
    match_fields: Vec<Requirement<'a>>,
}

impl<'a> Term<'a> {
    /// An empty term, which no node meets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to `matchExpressions`.
    pub fn match_expression<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        key: &'a str,
        operator: &'a str,
        values: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        self.match_expressions.push((key, operator, values.into_iter().map(S::as_ref).collect()));
        self
    }

    /// Adds to `matchFields`.
    pub fn match_field<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        key: &'a str,
        operator: &'a str,
        values: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        self.match_fields.push((key, operator, values.into_iter().map(S::as_ref).collect()));
        self
    }
}

/// A container or an init container.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Container<'a> {
    flags: u32,
    name: &'a str,
    image: &'a str,
    image_pull_policy: &'a str,
    command: Vec<&'a str>,
}

impl<'a> Container<'a> {
    /// Starts from `name` and `image`.
    pub fn new(name: &'a str, image: &'a str) -> Self {
        Self { name, image, ..Self::default() }
    }

    setters! {
        /// Sets `imagePullPolicy`.
        set image_pull_policy(text: &'a str);
        /// Adds to `command`.
        texts command;
    }

    /// Says that `securityContext.windowsOptions` is there, and gives its `hostProcess`.
    pub fn windows_options(mut self, host_process: bool) -> Self {
        self.flags = with_windows_options(self.flags, host_process);
        self
    }
}

/// One of `spec.volumes` that has an `image`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ImageVolume<'a> {
    name: &'a str,
    reference: &'a str,
    pull_policy: &'a str,
}

impl<'a> ImageVolume<'a> {
    /// Starts from `name` and `image.reference`.
    pub fn new(name: &'a str, reference: &'a str) -> Self {
        Self { name, reference, ..Self::default() }
    }

    setters! {
        /// Sets `image.pullPolicy`.
        set pull_policy(text: &'a str);
    }
}

/// One of `spec.tolerations`. It converts from a pair of its key and value.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Toleration<'a> {
    key: &'a str,
    value: &'a str,
    operator: &'a str,
    effect: &'a str,
}

impl<'a> Toleration<'a> {
    /// Starts from `key` and `value`.
    pub fn new(key: &'a str, value: &'a str) -> Self {
        Self { key, value, ..Self::default() }
    }

    setters! {
        /// Sets `operator`.
        set operator(text: &'a str);
        /// Sets `effect`.
        set effect(text: &'a str);
    }
}

impl<'a, S: AsRef<str> + ?Sized> From<(&'a S, &'a S)> for Toleration<'a> {
    fn from((key, value): (&'a S, &'a S)) -> Self {
        Self::new(key.as_ref(), value.as_ref())
    }
}

/// What [`crate::Pod::from_fields`] takes. Give each list whole, and the library picks.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PodFields<'a> {
    flags: u32,
    labels: Vec<(&'a str, &'a str)>,
    annotations: Vec<(&'a str, &'a str)>,
    owner_kinds: Vec<&'a str>,
    os_name: &'a str,
    node_name: &'a str,
    runtime_class_name: &'a str,
    resource_names: Vec<&'a str>,
    node_selector: Vec<(&'a str, &'a str)>,
    required_terms: Vec<Term<'a>>,
    preferred_terms: Vec<Term<'a>>,
    tolerations: Vec<Toleration<'a>>,
    containers: Vec<Container<'a>>,
    image_volumes: Vec<ImageVolume<'a>>,
}

impl<'a> PodFields<'a> {
    /// A pod that says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Adds to `metadata.labels`.
        labels labels;
        /// Adds to `metadata.annotations`.
        labels annotations;
        /// Adds the kind of each of `metadata.ownerReferences`.
        texts owner_kinds;
        /// Sets `spec.nodeName`.
        set node_name(text: &'a str);
        /// Sets `spec.runtimeClassName`.
        set runtime_class_name(text: &'a str);
        /// Adds the keys of `spec.resources`' requests and limits.
        texts resource_names;
        /// Adds to `spec.nodeSelector`.
        labels node_selector;
    }

    /// Says that `spec.os` is there, and gives its name.
    pub fn os_name(self, os_name: &'a str) -> Self {
        Self { os_name, flags: self.flags | sys::OSFILTER_HAS_OS, ..self }
    }

    /// Says that required node affinity is there, and adds to its terms.
    pub fn required_terms(mut self, terms: impl IntoIterator<Item = Term<'a>>) -> Self {
        self.flags |= sys::OSFILTER_HAS_REQUIRED_AFFINITY;
        self.required_terms.extend(terms);
        self
    }

    /// Adds the `preference` of each term of preferred node affinity.
    pub fn preferred_terms(mut self, terms: impl IntoIterator<Item = Term<'a>>) -> Self {
        self.preferred_terms.extend(terms);
        self
    }

    /// Adds to `spec.tolerations`.
    pub fn tolerations(mut self, all: impl IntoIterator<Item = impl Into<Toleration<'a>>>) -> Self {
        self.tolerations.extend(all.into_iter().map(Into::into));
        self
    }

    /// Adds `spec.containers`, and then `spec.initContainers`.
    pub fn containers(mut self, containers: impl IntoIterator<Item = Container<'a>>) -> Self {
        self.containers.extend(containers);
        self
    }

    /// Adds those of `spec.volumes` that have an `image`.
    pub fn image_volumes(mut self, volumes: impl IntoIterator<Item = ImageVolume<'a>>) -> Self {
        self.image_volumes.extend(volumes);
        self
    }

    /// Says that `securityContext.windowsOptions` is there, and gives its `hostProcess`.
    pub fn windows_options(mut self, host_process: bool) -> Self {
        self.flags = with_windows_options(self.flags, host_process);
        self
    }

    /// Sets whether `spec.securityContext.sysctls` has any item.
    pub fn has_sysctls(mut self, has_sysctls: bool) -> Self {
        self.flags &= !sys::OSFILTER_HAS_SYSCTLS;
        self.flags |= if has_sysctls { sys::OSFILTER_HAS_SYSCTLS } else { 0 };
        self
    }

    /// The C form, which must outlive neither these fields nor `arrays`.
    pub(crate) fn lend(&self, arrays: &mut Arrays) -> sys::osfilter_pod_fields {
        sys::osfilter_pod_fields {
            size: mem::size_of::<sys::osfilter_pod_fields>() as u32,
            flags: self.flags,
            labels: arrays.labels(&self.labels),
            label_count: self.labels.len(),
            annotations: arrays.labels(&self.annotations),
            annotation_count: self.annotations.len(),
            owner_kinds: arrays.texts(&self.owner_kinds),
            owner_kind_count: self.owner_kinds.len(),
            os_name: text::lend(self.os_name),
            node_name: text::lend(self.node_name),
            runtime_class_name: text::lend(self.runtime_class_name),
            resource_names: arrays.texts(&self.resource_names),
            resource_name_count: self.resource_names.len(),
            node_selector: arrays.labels(&self.node_selector),
            node_selector_count: self.node_selector.len(),
            required_terms: arrays.keep(&self.required_terms, term),
            required_term_count: self.required_terms.len(),
            preferred_terms: arrays.keep(&self.preferred_terms, term),
            preferred_term_count: self.preferred_terms.len(),
            tolerations: arrays
                .keep(&self.tolerations, |_, one| text::lend_label(one.key, one.value)),
            toleration_count: self.tolerations.len(),
            containers: arrays.keep(&self.containers, container),
            container_count: self.containers.len(),
            image_volumes: arrays.keep(&self.image_volumes, image_volume),
            image_volume_count: self.image_volumes.len(),
            toleration_scopes: arrays.keep(&self.tolerations, toleration_scope),
        }
    }
}

fn requirement(arrays: &mut Arrays, one: &Requirement<'_>) -> sys::osfilter_requirement {
    let (key, operator_name, values) = (text::lend(one.0), text::lend(one.1), arrays.texts(&one.2));
    sys::osfilter_requirement { key, operator_name, values, value_count: one.2.len() }
}

fn term(arrays: &mut Arrays, one: &Term<'_>) -> sys::osfilter_term {
    sys::osfilter_term {
        match_expressions: arrays.keep(&one.match_expressions, requirement),
        match_expression_count: one.match_expressions.len(),
        match_fields: arrays.keep(&one.match_fields, requirement),
        match_field_count: one.match_fields.len(),
    }
}

fn toleration_scope(_: &mut Arrays, one: &Toleration<'_>) -> sys::osfilter_toleration_scope {
    let [operator_name, effect] = [one.operator, one.effect].map(text::lend);
    sys::osfilter_toleration_scope { operator_name, effect }
}

fn container(arrays: &mut Arrays, one: &Container<'_>) -> sys::osfilter_container {
    sys::osfilter_container {
        flags: one.flags,
        reserved: 0,
        name: text::lend(one.name),
        image: text::lend(one.image),
        image_pull_policy: text::lend(one.image_pull_policy),
        command: arrays.texts(&one.command),
        command_count: one.command.len(),
    }
}

fn image_volume(_: &mut Arrays, one: &ImageVolume<'_>) -> sys::osfilter_image_volume {
    let [name, reference, pull_policy] = [one.name, one.reference, one.pull_policy].map(text::lend);
    sys::osfilter_image_volume { name, reference, pull_policy }
}
