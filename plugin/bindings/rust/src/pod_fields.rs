//! A Pod as a program with typed objects holds it.

use std::any::Any;
use std::mem;

use crate::{sys, text};

fn with_windows_options(flags: u32, host_process: bool) -> u32 {
    let host_process = if host_process { sys::OSFILTER_HAS_HOST_PROCESS } else { 0 };
    (flags & !sys::OSFILTER_HAS_HOST_PROCESS) | sys::OSFILTER_HAS_WINDOWS_OPTIONS | host_process
}

#[derive(Clone, Debug)]
struct Requirement<'a> {
    key: &'a str,
    operator: &'a str,
    values: Vec<&'a str>,
}

/// A node selector term.
#[derive(Clone, Debug, Default)]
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
    #[must_use]
    pub fn match_expression<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        key: &'a str,
        operator: &'a str,
        values: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        let values = values.into_iter().map(S::as_ref).collect();
        self.match_expressions.push(Requirement { key, operator, values });
        self
    }

    /// Adds to `matchFields`.
    #[must_use]
    pub fn match_field<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        key: &'a str,
        operator: &'a str,
        values: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        let values = values.into_iter().map(S::as_ref).collect();
        self.match_fields.push(Requirement { key, operator, values });
        self
    }
}

/// A container or an init container.
#[derive(Clone, Debug, Default)]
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

    /// Sets `imagePullPolicy`.
    #[must_use]
    pub fn image_pull_policy(self, image_pull_policy: &'a str) -> Self {
        Self { image_pull_policy, ..self }
    }

    /// Adds to `command`.
    #[must_use]
    pub fn command<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        words: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        self.command.extend(words.into_iter().map(S::as_ref));
        self
    }

    /// Says that `securityContext.windowsOptions` is there, and gives its `hostProcess`.
    #[must_use]
    pub fn windows_options(mut self, host_process: bool) -> Self {
        self.flags = with_windows_options(self.flags, host_process);
        self
    }
}

/// One of `spec.volumes` that has an `image`.
#[derive(Clone, Debug, Default)]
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

    /// Sets `image.pullPolicy`.
    #[must_use]
    pub fn pull_policy(self, pull_policy: &'a str) -> Self {
        Self { pull_policy, ..self }
    }
}

/// What [`crate::Pod::from_fields`] takes. Give each list whole, and the library picks.
#[derive(Clone, Debug, Default)]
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
    tolerations: Vec<(&'a str, &'a str)>,
    containers: Vec<Container<'a>>,
    image_volumes: Vec<ImageVolume<'a>>,
}

impl<'a> PodFields<'a> {
    /// A pod that says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to `metadata.labels`.
    #[must_use]
    pub fn labels<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        pairs: impl IntoIterator<Item = (&'a S, &'a S)>,
    ) -> Self {
        self.labels.extend(pairs.into_iter().map(|(key, value)| (key.as_ref(), value.as_ref())));
        self
    }

    /// Adds to `metadata.annotations`.
    #[must_use]
    pub fn annotations<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        pairs: impl IntoIterator<Item = (&'a S, &'a S)>,
    ) -> Self {
        self.annotations
            .extend(pairs.into_iter().map(|(key, value)| (key.as_ref(), value.as_ref())));
        self
    }

    /// Adds the kind of each of `metadata.ownerReferences`.
    #[must_use]
    pub fn owner_kinds<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        kinds: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        self.owner_kinds.extend(kinds.into_iter().map(S::as_ref));
        self
    }

    /// Says that `spec.os` is there, and gives its name.
    #[must_use]
    pub fn os_name(self, os_name: &'a str) -> Self {
        Self { os_name, flags: self.flags | sys::OSFILTER_HAS_OS, ..self }
    }

    /// Sets `spec.nodeName`.
    #[must_use]
    pub fn node_name(self, node_name: &'a str) -> Self {
        Self { node_name, ..self }
    }

    /// Sets `spec.runtimeClassName`.
    #[must_use]
    pub fn runtime_class_name(self, runtime_class_name: &'a str) -> Self {
        Self { runtime_class_name, ..self }
    }

    /// Adds the keys of `spec.resources`' requests and limits.
    #[must_use]
    pub fn resource_names<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        names: impl IntoIterator<Item = &'a S>,
    ) -> Self {
        self.resource_names.extend(names.into_iter().map(S::as_ref));
        self
    }

    /// Adds to `spec.nodeSelector`.
    #[must_use]
    pub fn node_selector<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        pairs: impl IntoIterator<Item = (&'a S, &'a S)>,
    ) -> Self {
        self.node_selector
            .extend(pairs.into_iter().map(|(key, value)| (key.as_ref(), value.as_ref())));
        self
    }

    /// Says that required node affinity is there, and adds to its terms.
    #[must_use]
    pub fn required_terms(mut self, terms: impl IntoIterator<Item = Term<'a>>) -> Self {
        self.flags |= sys::OSFILTER_HAS_REQUIRED_AFFINITY;
        self.required_terms.extend(terms);
        self
    }

    /// Adds the `preference` of each term of preferred node affinity.
    #[must_use]
    pub fn preferred_terms(mut self, terms: impl IntoIterator<Item = Term<'a>>) -> Self {
        self.preferred_terms.extend(terms);
        self
    }

    /// Adds the key and value of each of `spec.tolerations`.
    #[must_use]
    pub fn tolerations<S: AsRef<str> + ?Sized + 'a>(
        mut self,
        pairs: impl IntoIterator<Item = (&'a S, &'a S)>,
    ) -> Self {
        self.tolerations
            .extend(pairs.into_iter().map(|(key, value)| (key.as_ref(), value.as_ref())));
        self
    }

    /// Adds `spec.containers`, and then `spec.initContainers`.
    #[must_use]
    pub fn containers(mut self, containers: impl IntoIterator<Item = Container<'a>>) -> Self {
        self.containers.extend(containers);
        self
    }

    /// Adds those of `spec.volumes` that have an `image`.
    #[must_use]
    pub fn image_volumes(mut self, volumes: impl IntoIterator<Item = ImageVolume<'a>>) -> Self {
        self.image_volumes.extend(volumes);
        self
    }

    /// Says that `securityContext.windowsOptions` is there, and gives its `hostProcess`.
    #[must_use]
    pub fn windows_options(mut self, host_process: bool) -> Self {
        self.flags = with_windows_options(self.flags, host_process);
        self
    }

    /// Sets whether `spec.securityContext.sysctls` has any item.
    #[must_use]
    pub fn has_sysctls(mut self, has_sysctls: bool) -> Self {
        self.flags &= !sys::OSFILTER_HAS_SYSCTLS;
        self.flags |= if has_sysctls { sys::OSFILTER_HAS_SYSCTLS } else { 0 };
        self
    }

    /// Runs `function` on the C form of these fields, which lasts until it returns.
    pub(crate) fn lend<R>(&self, function: impl FnOnce(&sys::osfilter_pod_fields) -> R) -> R {
        let mut arrays = Arrays::default();
        function(&sys::osfilter_pod_fields {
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
            required_terms: arrays.terms(&self.required_terms),
            required_term_count: self.required_terms.len(),
            preferred_terms: arrays.terms(&self.preferred_terms),
            preferred_term_count: self.preferred_terms.len(),
            tolerations: arrays.labels(&self.tolerations),
            toleration_count: self.tolerations.len(),
            containers: arrays.containers(&self.containers),
            container_count: self.containers.len(),
            image_volumes: arrays.image_volumes(&self.image_volumes),
            image_volume_count: self.image_volumes.len(),
        })
    }
}

/// Owns the arrays that a C struct points to.
#[derive(Default)]
struct Arrays(Vec<Box<dyn Any>>);

impl Arrays {
    fn keep<T, C: 'static>(&mut self, items: &[T], lend: fn(&mut Self, &T) -> C) -> *const C {
        let array: Vec<C> = items.iter().map(|item| lend(self, item)).collect();
        let start = array.as_ptr();
        if !array.is_empty() {
            self.0.push(Box::new(array));
        }
        start
    }

    fn texts(&mut self, texts: &[&str]) -> *const sys::osfilter_text {
        self.keep(texts, |_, text| text::lend(*text))
    }

    fn labels(&mut self, pairs: &[(&str, &str)]) -> *const sys::osfilter_label {
        self.keep(pairs, |_, (key, value)| text::lend_label(key, value))
    }

    fn requirements(
        &mut self,
        requirements: &[Requirement<'_>],
    ) -> *const sys::osfilter_requirement {
        self.keep(requirements, |arrays, requirement| sys::osfilter_requirement {
            key: text::lend(requirement.key),
            operator_name: text::lend(requirement.operator),
            values: arrays.texts(&requirement.values),
            value_count: requirement.values.len(),
        })
    }

    fn terms(&mut self, terms: &[Term<'_>]) -> *const sys::osfilter_term {
        self.keep(terms, |arrays, term| sys::osfilter_term {
            match_expressions: arrays.requirements(&term.match_expressions),
            match_expression_count: term.match_expressions.len(),
            match_fields: arrays.requirements(&term.match_fields),
            match_field_count: term.match_fields.len(),
        })
    }

    fn containers(&mut self, containers: &[Container<'_>]) -> *const sys::osfilter_container {
        self.keep(containers, |arrays, container| sys::osfilter_container {
            flags: container.flags,
            reserved: 0,
            name: text::lend(container.name),
            image: text::lend(container.image),
            image_pull_policy: text::lend(container.image_pull_policy),
            command: arrays.texts(&container.command),
            command_count: container.command.len(),
        })
    }

    fn image_volumes(&mut self, volumes: &[ImageVolume<'_>]) -> *const sys::osfilter_image_volume {
        self.keep(volumes, |_, volume| sys::osfilter_image_volume {
            name: text::lend(volume.name),
            reference: text::lend(volume.reference),
            pull_policy: text::lend(volume.pull_policy),
        })
    }
}
