//! A page that is published as HTML. It has its real anchors, whichever generator built it.

use super::{Format, route_of, without_extension};
use crate::{
    finding::Finding,
    spec::{page::Page, parse},
};

#[derive(Debug)]
pub(super) struct Html;

impl Format for Html {
    fn parse(&self, _: &str, source: &str) -> Result<Page, Finding> {
        parse::html::document::page(source)
    }

    /// `index.html` is its folder's address. Many hosts also serve `page.html` as `page`.
    fn addresses(&self, path: &str) -> Vec<String> {
        let (route, stem) = (route_of(path), without_extension(path));
        if route != stem && stem.ends_with("index") {
            vec![format!("{route}/"), path.to_owned()]
        } else {
            vec![path.to_owned(), stem.to_owned()]
        }
    }

    fn has_known_address(&self) -> bool {
        false
    }
}
