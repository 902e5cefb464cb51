use std::fmt;

use crate::{abi_version, sys, text};

/// The result of a call to the library.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option or a flag is not understood.
    Argument,
    /// An allocation failed.
    Memory,
    /// The input is not JSON, or is cut off.
    Syntax,
    /// A field that is read has the wrong type, or is missing.
    Field,
    /// The input is another kind of object.
    Kind,
    /// The input nests too deeply, or a list in it is too long.
    Limit,
    /// A buffer is too small.
    Capacity,
    /// No node, image or platform has that name.
    NotFound,
    /// The answer needs a node set, and none was given.
    NoNodes,
    /// The loaded library is of the wrong version.
    Abi,
    /// A status that a later library added.
    Other,
}

impl ErrorKind {
    fn of(status: sys::osfilter_status) -> Self {
        match status {
            sys::OSFILTER_ERROR_ARGUMENT => Self::Argument,
            sys::OSFILTER_ERROR_MEMORY => Self::Memory,
            sys::OSFILTER_ERROR_SYNTAX => Self::Syntax,
            sys::OSFILTER_ERROR_FIELD => Self::Field,
            sys::OSFILTER_ERROR_KIND => Self::Kind,
            sys::OSFILTER_ERROR_LIMIT => Self::Limit,
            sys::OSFILTER_ERROR_CAPACITY => Self::Capacity,
            sys::OSFILTER_ERROR_NOT_FOUND => Self::NotFound,
            sys::OSFILTER_ERROR_NO_NODES => Self::NoNodes,
            _ => Self::Other,
        }
    }
}

/// What the library refused, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The kind of fault.
    pub kind: ErrorKind,
    /// The field at fault, as in `items[2].metadata.name`, or empty.
    pub path: String,
    /// Of the fault, in bytes from the start of the JSON.
    pub offset: u64,
    /// As in `expected a string, found true`.
    pub message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, path: String::new(), offset: 0, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)?;
        if self.kind == ErrorKind::Syntax {
            write!(f, " (at byte {})", self.offset)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

fn check_abi() -> Result<()> {
    let found @ (major, minor) = abi_version();
    let needed @ (our_major, our_minor) = (sys::OSFILTER_ABI_MAJOR, sys::OSFILTER_ABI_MINOR);
    if major == our_major && found >= needed {
        return Ok(());
    }
    let needs = format!("{our_major}.{our_minor} or a later {our_major}.x");
    let message = format!("libosfilter has ABI {major}.{minor}, and this crate needs {needs}");
    Err(Error::new(ErrorKind::Abi, message))
}

/// Runs a function that fills an `osfilter_error`. Every object is made by one, so this is also
/// where the version is checked.
pub(crate) fn call(
    function: impl FnOnce(*mut sys::osfilter_error) -> sys::osfilter_status,
) -> Result<()> {
    check_abi()?;
    let mut fault = sys::osfilter_error { offset: 0, status: 0, path: [0; 140], message: [0; 104] };
    if function(&mut fault) == sys::OSFILTER_OK {
        return Ok(());
    }
    // SAFETY: the library terminates both strings.
    let (path, message) = unsafe {
        (text::terminated(fault.path.as_ptr()), text::terminated(fault.message.as_ptr()))
    };
    Err(Error {
        kind: ErrorKind::of(fault.status),
        path: path.into(),
        offset: fault.offset,
        message: message.into(),
    })
}

/// For the functions that give a status alone.
pub(crate) fn require(status: sys::osfilter_status) -> Result<()> {
    if status == sys::OSFILTER_OK {
        return Ok(());
    }
    // SAFETY: the string is static, for any status.
    let message = unsafe { text::terminated(sys::osfilter_status_message(status)) };
    Err(Error::new(ErrorKind::of(status), message))
}
