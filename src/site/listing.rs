//! Splits a list of entries under headings over several pages, so that no page grows with the project.

use minijinja::{Value, context};
use rayon::prelude::*;

use super::SiteContext;
use crate::error::Result;

/// Returns the path of one page of a listing: `stem.html` for part 0, `stem.2.html` for part 1, and so on. No other
/// name in the site has two dots, so these cannot collide.
pub(super) fn path(stem: &str, part: usize) -> String {
    if part == 0 { format!("{stem}.html") } else { format!("{stem}.{}.html", part + 1) }
}

pub(super) struct ListingSection<T> {
    anchor: String,
    /// The values that the template shows above the section's entries.
    heading: Value,
    pub(super) entries: Vec<T>,
}

impl<T> ListingSection<T> {
    pub(super) fn new(anchor: impl Into<String>, heading: Value, entries: impl IntoIterator<Item = T>) -> Self {
        Self { anchor: anchor.into(), heading, entries: entries.into_iter().collect() }
    }
}

/// A number that a page shows, with a link to the entries that it counts.
#[derive(Clone, serde::Serialize)]
pub(super) struct LinkedCount {
    pub(super) number: usize,
    /// The link is `None` when no page lists the entries.
    pub(super) href: Option<String>,
}

/// A list of entries in sections, which may continue over several pages.
pub(super) struct Listing<T> {
    stem: String,
    entries_per_page: usize,
    /// The sections that have entries, each with the number of entries that come before it.
    sections: Vec<(usize, ListingSection<T>)>,
    total: usize,
}

impl<T: Sync> Listing<T> {
    pub(super) fn new(
        stem: impl Into<String>,
        entries_per_page: usize,
        sections: impl IntoIterator<Item = ListingSection<T>>,
    ) -> Self {
        let mut total = 0;
        let mut placed = Vec::new();
        for section in sections.into_iter().filter(|section| !section.entries.is_empty()) {
            let start = total;
            total += section.entries.len();
            placed.push((start, section));
        }
        Self { stem: stem.into(), entries_per_page, sections: placed, total }
    }

    pub(super) fn without_headings(
        stem: impl Into<String>,
        entries_per_page: usize,
        entries: impl IntoIterator<Item = T>,
    ) -> Self {
        Self::new(stem, entries_per_page, [ListingSection::new("", context! {}, entries)])
    }

    fn count_of_section(&self, (start, section): &(usize, ListingSection<T>)) -> LinkedCount {
        let href = format!("{}#{}", path(&self.stem, start / self.entries_per_page), section.anchor);
        LinkedCount { number: section.entries.len(), href: Some(href) }
    }

    /// Returns the size and the address of the section with this anchor.
    pub(super) fn linked_count(&self, anchor: &str) -> LinkedCount {
        let section = self.sections.iter().find(|(_, section)| section.anchor == anchor);
        section.map_or(LinkedCount { number: 0, href: None }, |section| self.count_of_section(section))
    }

    /// Returns the template values for a table of contents: each section's heading, size and address.
    pub(super) fn contents(&self) -> Value {
        let line = |each: &(usize, ListingSection<T>)| {
            let LinkedCount { number, href } = self.count_of_section(each);
            context! { number, href, ..each.1.heading.clone() }
        };
        self.sections.iter().map(line).collect()
    }

    /// Writes every page of the listing. An empty listing still gets one page.
    ///
    /// Each page receives the `shared` values. `entries_view` is called with the entries of one section that are on a
    /// page, and with that page's index.
    pub(super) fn write(
        &self,
        site: &SiteContext,
        template: &str,
        shared: &Value,
        entries_view: impl Fn(&[T], usize) -> Value + Sync,
    ) -> Result<()> {
        let parts = self.total.div_ceil(self.entries_per_page).max(1);
        (0..parts).into_par_iter().try_for_each(|part| {
            let from = part * self.entries_per_page;
            let to = self.total.min(from + self.entries_per_page);
            let link = |other: usize| if other != part && other < parts { Some(path(&self.stem, other)) } else { None };
            let pager = context! {
                part => part + 1, parts, from => from + 1, to, total => self.total,
                first => link(0), previous => link(part.saturating_sub(1)),
                next => link(part + 1), last => link(parts - 1),
            };
            let first = self.sections.partition_point(|(start, section)| start + section.entries.len() <= from);
            let mut sections = Vec::new();
            for (start, section) in self.sections[first..].iter().take_while(|(start, _)| *start < to) {
                let ListingSection { anchor, heading, entries } = section;
                let shown = &entries[from.saturating_sub(*start)..entries.len().min(to - start)];
                sections.push(context! {
                    anchor, number => entries.len(), entries => entries_view(shown, part), ..heading.clone()
                });
            }
            site.write_page(&path(&self.stem, part), template, context! { pager, sections, ..shared.clone() })
        })
    }
}
