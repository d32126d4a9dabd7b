//! Entries under headings, split over pages so that no page grows with the project.

use minijinja::{Value, context};
use rayon::prelude::*;

use super::Site;
use crate::error::Result;

/// `stem.html`, then `stem.2.html`. No other name in the site has two dots.
pub(super) fn path(stem: &str, part: usize) -> String {
    if part == 0 { format!("{stem}.html") } else { format!("{stem}.{}.html", part + 1) }
}

pub(super) struct Section<T> {
    anchor: String,
    /// What the template shows above its entries.
    head: Value,
    pub(super) entries: Vec<T>,
}

impl<T> Section<T> {
    pub(super) fn new(anchor: impl Into<String>, head: Value, entries: impl IntoIterator<Item = T>) -> Self {
        Self { anchor: anchor.into(), head, entries: entries.into_iter().collect() }
    }
}

/// A figure on one page that leads to its entries on another.
#[derive(Clone, serde::Serialize)]
pub(super) struct Counted {
    pub(super) number: usize,
    /// None when there is nothing to show.
    pub(super) href: Option<String>,
}

pub(super) struct Listing<T> {
    stem: String,
    /// How many entries a page has.
    size: usize,
    /// Each that has entries, with how many stand before it.
    sections: Vec<(usize, Section<T>)>,
    total: usize,
}

impl<T: Sync> Listing<T> {
    pub(super) fn new(stem: impl Into<String>, size: usize, sections: impl IntoIterator<Item = Section<T>>) -> Self {
        let mut total = 0;
        let place = |section: Section<T>| {
            total += section.entries.len();
            (total - section.entries.len(), section)
        };
        let sections = sections.into_iter().filter(|section| !section.entries.is_empty()).map(place).collect();
        Self { stem: stem.into(), size, sections, total }
    }

    pub(super) fn plain(stem: impl Into<String>, size: usize, entries: impl IntoIterator<Item = T>) -> Self {
        Self::new(stem, size, [Section::new("", context! {}, entries)])
    }

    fn counted_at(&self, (start, section): &(usize, Section<T>)) -> Counted {
        let href = format!("{}#{}", path(&self.stem, start / self.size), section.anchor);
        Counted { number: section.entries.len(), href: Some(href) }
    }

    pub(super) fn counted(&self, anchor: &str) -> Counted {
        let section = self.sections.iter().find(|(_, section)| section.anchor == anchor);
        section.map_or(Counted { number: 0, href: None }, |section| self.counted_at(section))
    }

    /// Each section's head, size and address.
    pub(super) fn contents(&self) -> Value {
        let line = |each: &(usize, Section<T>)| {
            let Counted { number, href } = self.counted_at(each);
            context! { number, href, ..each.1.head.clone() }
        };
        self.sections.iter().map(line).collect()
    }

    /// `view` gives what a page shows of some entries of one section. An empty list still gets its page.
    pub(super) fn write(
        &self,
        site: &Site,
        template: &str,
        shared: &Value,
        view: impl Fn(&[T], usize) -> Value + Sync,
    ) -> Result<()> {
        let parts = self.total.div_ceil(self.size).max(1);
        (0..parts).into_par_iter().try_for_each(|part| {
            let (from, to) = (part * self.size, self.total.min((part + 1) * self.size));
            let link = |other: usize| (other != part && other < parts).then(|| path(&self.stem, other));
            let pager = context! {
                part => part + 1, parts, from => from + 1, to, total => self.total,
                first => link(0), previous => link(part.saturating_sub(1)), next => link(part + 1), last => link(parts - 1),
            };
            let first = self.sections.partition_point(|(start, section)| start + section.entries.len() <= from);
            let show = |(start, Section { anchor, head, entries }): &(usize, Section<T>)| {
                let some = &entries[from.saturating_sub(*start)..entries.len().min(to - start)];
                context! {
                    anchor, number => entries.len(), shown => some.len(), entries => view(some, part), ..head.clone()
                }
            };
            let sections: Value = self.sections[first..].iter().take_while(|(start, _)| *start < to).map(show).collect();
            site.page(&path(&self.stem, part), template, context! { pager, sections, ..shared.clone() })
        })
    }
}
