use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, ptr};

use crate::error::require;
use crate::handle::Handle;
use crate::sys::osfilter_platforms as List;
use crate::{sys, text, Error, ErrorKind, Nodes, Result, System};

/// The platforms that a cluster has, or will have. It never changes, and is cheap to clone.
/// Lists with the same names are equal, even if one is assumed or has the entry `nodes`.
#[derive(Clone)]
pub struct Platforms(pub(crate) Arc<Handle<List>>);

// SAFETY, for every call below: the list and the nodes are live, nothing that is lent is kept, and
// a name lasts as long as its list.
impl Platforms {
    fn make(make: impl FnOnce(*mut *mut List, *mut sys::osfilter_error) -> i32) -> Result<Self> {
        Ok(Self(Arc::new(Handle::new(sys::osfilter_platforms_free, make)?)))
    }

    /// Reads a list such as `linux/amd64,linux/arm64,windows/amd64:10.0.20348`.
    pub fn parse(list: &str) -> Result<Self> {
        let sys::osfilter_text { data, len } = text::lend(list);
        Self::make(|out, fault| unsafe { sys::osfilter_platforms_parse(data, len, out, fault) })
    }

    /// The same, where the entry `nodes` stands for `of_nodes`, or for no platform.
    pub fn expand(list: &str, of_nodes: Option<&Self>) -> Result<Self> {
        let (list, of_nodes) = (text::lend(list), of_nodes.map_or(ptr::null(), |of| of.0.raw));
        Self::make(|out, fault| unsafe {
            sys::osfilter_platforms_expand(list.data, list.len, of_nodes, out, fault)
        })
    }

    /// Those of these nodes, sorted. A node of unknown OS or architecture is left out, and it is
    /// [`ErrorKind::NoNodes`] if that leaves none.
    pub fn from_nodes(nodes: &Nodes) -> Result<Self> {
        Self::make(|out, fault| unsafe {
            sys::osfilter_platforms_from_nodes(nodes.0.raw, out, fault)
        })
    }

    /// The list for a cluster of which nothing is known.
    pub fn assume() -> Result<Self> {
        Self::make(|out, fault| unsafe { sys::osfilter_platforms_assume(out, fault) })
    }

    /// Each platform as a list spells it, with its build if it is Windows.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        unsafe { text::listed(|index, len| sys::osfilter_platforms_name(self.0.raw, index, len)) }
    }

    /// Those of one system.
    pub fn of(&self, system: System) -> Vec<&str> {
        named(self.iter(), unsafe { sys::osfilter_platforms_of(self.0.raw, system as u32) })
    }

    /// The platform of the node at `index`, or each listed build where a Windows node's is unknown.
    /// Fails with [`ErrorKind::NotFound`] if that is not listed or there is no such node, and with
    /// [`ErrorKind::Field`] if the node's OS or architecture is unknown.
    pub fn find(&self, nodes: &Nodes, index: usize) -> Result<Vec<&str>> {
        let mut set = 0;
        require(unsafe { sys::osfilter_platforms_find(self.0.raw, nodes.0.raw, index, &mut set) })?;
        Ok(named(self.iter(), set))
    }

    /// Some of the list for people, as in `linux/arm64 and windows/amd64`. A name that is not
    /// listed is [`ErrorKind::NotFound`].
    pub fn describe(&self, names: &[impl AsRef<str>]) -> Result<String> {
        let set = set_of(&self.iter().collect::<Vec<_>>(), names)?;
        let mut words = [0; sys::OSFILTER_PLATFORM_WORDS as usize];
        let (start, room) = (words.as_mut_ptr(), words.len());
        require(unsafe { sys::osfilter_platforms_describe(self.0.raw, set, start, room) })?;
        Ok(unsafe { text::terminated(start) }.into())
    }
}

/// Those of a list's names whose bits are in `set`.
pub(crate) fn named<T>(all: impl Iterator<Item = T>, set: sys::osfilter_platform_set) -> Vec<T> {
    all.enumerate().filter(|(bit, _)| (set >> bit) & 1 != 0).map(|(_, name)| name).collect()
}

/// The reverse of [`named`].
pub(crate) fn set_of(all: &[impl AsRef<str>], names: &[impl AsRef<str>]) -> Result<u64> {
    names.iter().map(AsRef::as_ref).try_fold(0, |set, name| {
        let unlisted =
            || Error::new(ErrorKind::NotFound, format!("{name:?} is not among the platforms"));
        Ok(set | 1 << all.iter().position(|one| one.as_ref() == name).ok_or_else(unlisted)?)
    })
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
