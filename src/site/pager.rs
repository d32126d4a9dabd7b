//! Splits a long list over several pages, so that no page grows with the project.

use minijinja::{Value, context};
use rayon::prelude::*;

use super::Site;
use crate::error::Result;

/// `stem.html`, then `stem.2.html`. No other name in the site has two dots.
pub(super) fn path(stem: &str, part: usize) -> String {
    if part == 0 { format!("{stem}.html") } else { format!("{stem}.{}.html", part + 1) }
}

/// A list that is shown `size` items to a page.
pub(super) struct Paged<'a, T> {
    pub(super) stem: &'a str,
    pub(super) template: &'a str,
    pub(super) items: &'a [T],
    pub(super) size: usize,
}

impl<T: Sync> Paged<'_, T> {
    /// `values` gives what a page shows of its items. An empty list still gets its page.
    pub(super) fn write(&self, site: &Site, values: impl Fn(&[T]) -> Value + Sync) -> Result<()> {
        let parts = self.items.len().div_ceil(self.size).max(1);
        (0..parts).into_par_iter().try_for_each(|part| {
            let (from, to) = (part * self.size, self.items.len().min((part + 1) * self.size));
            let link = |other: usize| (other != part && other < parts).then(|| path(self.stem, other));
            let pager = context! {
                part => part + 1, parts, from => from + 1, to, total => self.items.len(),
                first => link(0), previous => link(part.saturating_sub(1)), next => link(part + 1), last => link(parts - 1),
            };
            site.page(&path(self.stem, part), self.template, context! { pager, ..values(&self.items[from..to]) })
        })
    }
}
