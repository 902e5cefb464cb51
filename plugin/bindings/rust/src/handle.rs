//! What owns the library's objects.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::{fmt, ptr};

use crate::{error, sys, Result};

/// The one owner of an object, and the function that frees it.
pub struct Handle<T> {
    pub raw: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

// SAFETY: an object may be used and freed on any thread, and any number may read it at once.
unsafe impl<T> Send for Handle<T> {}
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    /// [`error::call`], for a function that makes an object.
    pub fn new(
        free: unsafe extern "C" fn(*mut T),
        make: impl FnOnce(*mut *mut T, *mut sys::osfilter_error) -> sys::osfilter_status,
    ) -> Result<Self> {
        let mut raw = ptr::null_mut();
        error::call(|fault| make(&mut raw, fault)).map(|()| Self { raw, free })
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.fmt(f)
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: nothing else owns the object.
        unsafe { (self.free)(self.raw) }
    }
}

/// A set that options refer to, and that may change between calls. Only clones are equal.
#[derive(Debug)]
pub struct Shared<T>(pub Arc<RwLock<T>>);

impl<T> Shared<T> {
    /// An update is one call to the library, so a panic cannot leave one half done.
    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}
