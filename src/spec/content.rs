//! A page's text, which becomes its parse on first use.

use std::sync::LazyLock;

use super::{page::Page, parse, syntax::Syntax};
use crate::{finding::Finding, source::Place};

type Parse = Box<dyn FnOnce() -> Result<Page, Finding> + Send>;

/// It does not know its file's name, so that checkouts with the same text can share it.
pub(crate) struct Content {
    page: LazyLock<Result<Page, Finding>, Parse>,
    /// That of its text.
    pub(super) length: usize,
}

impl Content {
    pub(super) fn new(text: String, syntax: Syntax) -> Self {
        Self { length: text.len(), page: LazyLock::new(Box::new(move || parse::page(&text, syntax))) }
    }

    #[inline]
    pub(super) fn readable(&self) -> Option<&Page> {
        self.page.as_ref().ok()
    }

    pub(crate) fn page(&self, name: &str) -> Result<&Page, Finding> {
        self.page.as_ref().map_err(|error| {
            let place = Place { file: name.to_owned(), ..*error.place.clone() };
            Finding { place: Box::new(place), ..error.clone() }
        })
    }
}
