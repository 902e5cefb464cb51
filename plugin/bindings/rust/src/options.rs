use std::{fmt, mem};

use crate::{error, sys, text, Result};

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

/// Governs the guess for a pod that says nothing of its OS.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    default_os: Option<System>,
    neutral_labels: Vec<String>,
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

    /// [`error::call`], for a function that takes options too.
    pub(crate) fn call(
        &self,
        function: impl FnOnce(&sys::osfilter_options, *mut sys::osfilter_error) -> sys::osfilter_status,
    ) -> Result<()> {
        let labels: Vec<_> = self.neutral_labels.iter().map(text::lend).collect();
        let options = sys::osfilter_options {
            size: mem::size_of::<sys::osfilter_options>() as u32,
            default_os: self.default_os.map_or(0, |system| system as u32),
            neutral_labels: labels.as_ptr(),
            neutral_label_count: labels.len(),
        };
        error::call(|fault| function(&options, fault))
    }
}
