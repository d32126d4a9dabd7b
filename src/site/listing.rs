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
    pub(super) anchor: String,
    /// The values that the template shows above the section's entries.
    pub(super) heading: Value,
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
    /// For each page, the number of entries that come before it.
    page_starts: Vec<usize>,
    /// The sections that have entries, each with the number of entries that come before it.
    sections: Vec<(usize, ListingSection<T>)>,
    total: usize,
}

/// One page of a listing.
pub(super) struct ListingPage<'a, T> {
    pub(super) index: usize,
    pub(super) path: String,
    /// The template values for the links to the other pages.
    pub(super) pager: Value,
    /// Each section that has entries on this page, with those entries.
    pub(super) sections: Vec<(&'a ListingSection<T>, &'a [T])>,
}

impl<T: Sync> Listing<T> {
    pub(super) fn new(
        stem: impl Into<String>,
        entries_per_page: usize,
        sections: impl IntoIterator<Item = ListingSection<T>>,
    ) -> Self {
        Self::by_weight(stem, entries_per_page, sections, |_| 1)
    }

    /// Makes a listing of entries that differ in size. A page takes entries while their weights fit `max_weight`.
    pub(super) fn by_weight(
        stem: impl Into<String>,
        max_weight: usize,
        sections: impl IntoIterator<Item = ListingSection<T>>,
        weight_of: impl Fn(&T) -> usize,
    ) -> Self {
        let mut listing = Self { stem: stem.into(), page_starts: vec![0], sections: Vec::new(), total: 0 };
        let mut page_weight = 0;
        for section in sections.into_iter().filter(|section| !section.entries.is_empty()) {
            let start = listing.total;
            for weight in section.entries.iter().map(&weight_of) {
                if page_weight > 0 && page_weight + weight > max_weight {
                    listing.page_starts.push(listing.total);
                    page_weight = 0;
                }
                page_weight += weight;
                listing.total += 1;
            }
            listing.sections.push((start, section));
        }
        listing
    }

    pub(super) fn without_headings(
        stem: impl Into<String>,
        entries_per_page: usize,
        entries: impl IntoIterator<Item = T>,
    ) -> Self {
        Self::new(stem, entries_per_page, [ListingSection::new("", context! {}, entries)])
    }

    fn count_of_section(&self, (start, section): &(usize, ListingSection<T>)) -> LinkedCount {
        let part = self.page_starts.partition_point(|page_start| page_start <= start) - 1;
        let href = format!("{}#{}", path(&self.stem, part), section.anchor);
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

    /// Returns every page of the listing. An empty listing still has one page.
    pub(super) fn pages(&self) -> impl IndexedParallelIterator<Item = ListingPage<'_, T>> {
        let parts = self.page_starts.len();
        self.page_starts.par_iter().enumerate().map(move |(part, &from)| {
            let to = self.page_starts.get(part + 1).copied().unwrap_or(self.total);
            let link = |other: usize| if other != part && other < parts { Some(path(&self.stem, other)) } else { None };
            let pager = context! {
                part => part + 1, parts, from => from + 1, to, total => self.total,
                first => link(0), previous => link(part.saturating_sub(1)),
                next => link(part + 1), last => link(parts - 1),
            };
            let first = self.sections.partition_point(|(start, section)| start + section.entries.len() <= from);
            let sections =
                self.sections[first..].iter().take_while(|(start, _)| *start < to).map(|(start, section)| {
                    (section, &section.entries[from.saturating_sub(*start)..section.entries.len().min(to - start)])
                });
            ListingPage { index: part, path: path(&self.stem, part), pager, sections: sections.collect() }
        })
    }

    /// Writes every page of the listing.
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
        self.pages().try_for_each(|ListingPage { index, path, pager, sections }| {
            let view = |(ListingSection { anchor, heading, entries }, shown): (&ListingSection<T>, &[T])| {
                context! { anchor, number => entries.len(), entries => entries_view(shown, index), ..heading.clone() }
            };
            let sections: Value = sections.into_iter().map(view).collect();
            site.write_page(&path, template, context! { pager, sections, ..shared.clone() })
        })
    }
}
