//! Markdown as GitHub shows it, and as the many site generators that follow GitHub publish it.

use super::{Format, route_of, without_extension};
use crate::{
    finding::Finding,
    spec::{
        link,
        page::Page,
        parse::{self, Dialect},
        slug::Slugs,
    },
};

pub(super) fn is_host(url: &str) -> bool {
    let host = link::without_scheme(url).and_then(|address| address.split('/').next()).unwrap_or_default();
    ["github.com", "www.github.com"].iter().any(|known| known.eq_ignore_ascii_case(host))
}

#[derive(Debug)]
pub(super) struct GitHub;

impl Format for GitHub {
    fn parse(&self, path: &str, source: &str) -> Result<Page, Finding> {
        // The heading is not trimmed, because GitHub turns the space beside an image or a tag into a hyphen.
        let heading_id = &|slugs: &mut Slugs, heading: &str, _| slugs.github(heading);
        parse::markdown(path, source, Dialect { heading_id, takes_custom_ids: false, ..Dialect::default() })
    }

    fn addresses(&self, path: &str) -> Vec<String> {
        [path, without_extension(path), route_of(path)].map(str::to_owned).into()
    }

    /// GitHub takes an id with `user-content-` before it or in another letter case, and lines as in `#L3-L5`.
    fn section_at(&self, page: &Page, anchor: &str) -> Option<usize> {
        let id = anchor.strip_prefix("user-content-").unwrap_or(anchor);
        let by_lines = || {
            let line = |end: &str| end.strip_prefix('L')?.split('C').next()?.parse::<u32>().ok();
            let (first, last) = anchor.split_once('-').unwrap_or((anchor, anchor));
            let (first, last) = (line(first)?, line(last)?);
            if (1..=page.line_count).contains(&first) {
                Some(page.section_of_lines(first.min(last)..=first.max(last)))
            } else {
                None
            }
        };
        page.section_with_id(id).or_else(by_lines).or_else(|| page.section_with_id(&id.to_lowercase()))
    }
}

/// A site whose generator is not known. Most generators make GitHub's ids, and also take `{#id}` after a heading.
#[derive(Debug)]
pub(super) struct UnknownHost;

impl Format for UnknownHost {
    fn parse(&self, path: &str, source: &str) -> Result<Page, Finding> {
        let dialect = Dialect { heading_id: &|slugs, heading, _| slugs.github(heading.trim()), ..Dialect::default() };
        parse::markdown(path, source, dialect)
    }

    fn addresses(&self, path: &str) -> Vec<String> {
        let (html, index) = (format!("{}.html", without_extension(path)), format!("{}/index.html", route_of(path)));
        [GitHub.addresses(path), vec![html, index]].concat()
    }

    fn has_known_address(&self) -> bool {
        false
    }
}
