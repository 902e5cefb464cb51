//! Strings, to and from the library.

use std::ffi::CStr;
use std::os::raw::c_char;
use std::{slice, str};

use crate::sys;

/// The result must not outlive `bytes`.
pub fn lend(bytes: &(impl AsRef<[u8]> + ?Sized)) -> sys::osfilter_text {
    let bytes = bytes.as_ref();
    sys::osfilter_text { data: bytes.as_ptr().cast(), len: bytes.len() }
}

/// The result must not outlive `key` and `value`.
pub fn lend_label(key: &str, value: &str) -> sys::osfilter_label {
    sys::osfilter_label { key: lend(key), value: lend(value) }
}

/// # Safety
/// `text` points to `len` bytes, or is empty.
pub unsafe fn copy(text: &sys::osfilter_text) -> String {
    utf8(items(text.data.cast(), text.len)).into()
}

/// # Safety
/// `start` points to `count` items that last for `'a`, or `count` is 0.
pub unsafe fn items<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if count == 0 {
        return &[];
    }
    slice::from_raw_parts(start, count)
}

/// # Safety
/// As for [`items`].
pub unsafe fn each<T, U, C>(start: *const T, count: usize, copy: impl FnMut(&T) -> U) -> C
where
    C: FromIterator<U>,
{
    items(start, count).iter().map(copy).collect()
}

pub fn utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("the library's strings are UTF-8")
}

/// # Safety
/// `start` points to a string that ends with a NUL and lasts for `'a`.
pub unsafe fn terminated<'a>(start: *const c_char) -> &'a str {
    utf8(CStr::from_ptr(start).to_bytes())
}

/// # Safety
/// As for [`terminated`], but `start` may be null.
pub unsafe fn optional<'a>(start: *const c_char) -> Option<&'a str> {
    (!start.is_null()).then(|| terminated(start))
}

/// # Safety
/// `function` returns bytes that last for `'a`, never null, and writes how many they are.
pub unsafe fn sized<'a>(function: impl FnOnce(*mut usize) -> *const c_char) -> &'a [u8] {
    let mut len = 0;
    let start = function(&mut len);
    slice::from_raw_parts(start.cast(), len)
}

/// # Safety
/// `item` gives a string that lasts for `'a` for each index, with its length, and null past the last.
pub unsafe fn listed<'a>(
    item: impl Fn(usize, *mut usize) -> *const c_char,
) -> impl Iterator<Item = &'a str> {
    (0..).map_while(move |index| {
        let mut len = 0;
        let start = item(index, &mut len);
        (!start.is_null()).then(|| utf8(items(start.cast(), len)))
    })
}
