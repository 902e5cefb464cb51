//! Builders of typed fields, and the C arrays that they lend to the library.

use std::any::Any;

use crate::{sys, text};

/// Defines a builder's methods, each for the field of its name: `set` sets it to a value, `texts`
/// adds strings, and `labels` adds pairs of them.
macro_rules! setters {
    ($($(#[$doc:meta])* $kind:ident $field:ident $(($($how:tt)+))?;)+) => {
        $(setters!(@$kind $(#[$doc])* $field $($($how)+)?);)+
    };
    (@set $(#[$doc:meta])* $field:ident $given:ident: $type:ty $(=> $value:expr)?) => {
        $(#[$doc])*
        pub fn $field(self, $given: $type) -> Self {
            $(let $given = $value;)?
            Self { $field: $given, ..self }
        }
    };
    (@texts $(#[$doc:meta])* $field:ident) => {
        $(#[$doc])*
        pub fn $field<S: AsRef<str> + ?Sized + 'a>(
            mut self,
            texts: impl IntoIterator<Item = &'a S>,
        ) -> Self {
            self.$field.extend(texts.into_iter().map(S::as_ref));
            self
        }
    };
    (@labels $(#[$doc:meta])* $field:ident) => {
        $(#[$doc])*
        pub fn $field<S: AsRef<str> + ?Sized + 'a>(
            mut self,
            pairs: impl IntoIterator<Item = (&'a S, &'a S)>,
        ) -> Self {
            self.$field.extend(pairs.into_iter().map(|pair| (pair.0.as_ref(), pair.1.as_ref())));
            self
        }
    };
}
pub(crate) use setters;

/// Owns the arrays that a C struct points to. They must not outlive the strings that they are of.
#[derive(Default)]
pub struct Arrays(Vec<Box<dyn Any>>);

impl Arrays {
    pub fn keep<T, C: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        lend: fn(&mut Self, T) -> C,
    ) -> *const C {
        let array: Vec<C> = items.into_iter().map(|item| lend(self, item)).collect();
        let start = array.as_ptr();
        if !array.is_empty() {
            self.0.push(Box::new(array));
        }
        start
    }

    pub fn texts(&mut self, texts: &[impl AsRef<[u8]>]) -> *const sys::osfilter_text {
        self.keep(texts, |_, text| text::lend(text))
    }

    pub fn labels<S: AsRef<str>>(&mut self, pairs: &[(S, S)]) -> *const sys::osfilter_label {
        self.keep(pairs, |_, (key, value)| text::lend_label(key.as_ref(), value.as_ref()))
    }
}
