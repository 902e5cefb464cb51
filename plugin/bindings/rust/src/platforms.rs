use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, ptr};

use crate::error::{call, require};
use crate::{sys, text, Error, Nodes, Result};

struct List(*mut sys::osfilter_platforms);

// SAFETY: a list is immutable, and may be used and freed on any thread.
unsafe impl Send for List {}
unsafe impl Sync for List {}

impl Drop for List {
    fn drop(&mut self) {
        // SAFETY: this is the list's one owner.
        unsafe { sys::osfilter_platforms_free(self.0) }
    }
}

/// The platforms that a cluster has, or will have. It never changes, and is cheap to clone.
#[derive(Clone)]
pub struct Platforms(Arc<List>);

// SAFETY, for every call below: the list and the nodes are live, nothing that is lent is kept, and
// a name lasts as long as its list.
impl Platforms {
    /// Reads a list such as `linux/amd64,linux/arm64,windows/amd64:10.0.20348`.
    pub fn parse(list: &str) -> Result<Self> {
        let (list, mut made) = (text::lend(list), ptr::null_mut());
        call(|fault| unsafe {
            sys::osfilter_platforms_parse(list.data, list.len, &mut made, fault)
        })?;
        Ok(Self(Arc::new(List(made))))
    }

    /// Those of these nodes, sorted. A node of unknown OS or architecture is left out, and it is
    /// [`crate::ErrorKind::NoNodes`] if that leaves none.
    pub fn from_nodes(nodes: &Nodes) -> Result<Self> {
        let mut made = ptr::null_mut();
        call(|fault| unsafe { sys::osfilter_platforms_from_nodes(nodes.0, &mut made, fault) })?;
        Ok(Self(Arc::new(List(made))))
    }

    /// Each platform as a list spells it, with its build if it is Windows.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(|index| unsafe {
            text::optional(sys::osfilter_platforms_name(self.as_ptr(), index, ptr::null_mut()))
        })
    }

    /// The platform of the node at `index`, or each listed build where a Windows node's is unknown.
    /// Fails with [`crate::ErrorKind::NotFound`] if that is not listed or there is no such node,
    /// and with [`crate::ErrorKind::Field`] if the node's OS or architecture is unknown.
    pub fn find(&self, nodes: &Nodes, index: usize) -> Result<PlatformSet<'_>> {
        let mut set = 0;
        require(unsafe { sys::osfilter_platforms_find(self.as_ptr(), nodes.0, index, &mut set) })?;
        Ok(PlatformSet(Some(self), set))
    }

    pub(crate) fn as_ptr(&self) -> *const sys::osfilter_platforms {
        (self.0).0
    }
}

impl FromStr for Platforms {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        Self::parse(list)
    }
}

impl PartialEq for Platforms {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Platforms {}

impl fmt::Display for Platforms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Platforms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Some of a list's platforms.
#[derive(Clone, Copy)]
pub struct PlatformSet<'a>(pub(crate) Option<&'a Platforms>, pub(crate) sys::osfilter_platform_set);

impl<'a> PlatformSet<'a> {
    /// Their names, in the list's order.
    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        let names = self.0.into_iter().flat_map(Platforms::iter);
        names.enumerate().filter(move |(bit, _)| (self.1 >> bit) & 1 != 0).map(|(_, name)| name)
    }

    /// Whether the platform of that name is in the set.
    pub fn contains(self, name: &str) -> bool {
        self.iter().any(|one| one == name)
    }

    /// Whether the set has no platform.
    pub fn is_empty(self) -> bool {
        self.1 == 0
    }
}

impl PartialEq for PlatformSet<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for PlatformSet<'_> {}

impl fmt::Debug for PlatformSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
