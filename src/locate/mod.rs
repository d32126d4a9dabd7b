//! A quote and a spec → where it stands: word for word if it does (`exact`), else in other words (`fuzzy`), else nowhere.
//!
//! The two parts do not know each other. Both build on the files beside this one.

mod exact;
mod fuzzy;
mod index;
mod location;
mod markup;
mod nearness;
mod probe;
mod quote;
#[cfg(test)]
mod tests;
mod thresholds;
mod tokens;
mod vocabulary;

use exact::Exact;
use fuzzy::Fuzzy;
use index::Indexes;
pub(crate) use location::{Change, Location, QuoteState};
pub(crate) use probe::Probe;
use quote::Quote;
pub(crate) use quote::inserts;
pub(crate) use vocabulary::Vocabulary;

use crate::spec::{AreaId, Link, SentenceId, Spec, Target};

/// Finds quotes in one spec.
pub(crate) struct Locator<'a> {
    spec: &'a Spec,
    indexes: Indexes<'a>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self { spec, indexes: Indexes::new(spec) }
    }

    /// Indexes an area ahead of its use.
    pub(crate) fn prepare(&self, area: AreaId) {
        self.indexes.of(area);
    }

    /// `previous` is where the row above stands: rows tend to follow the page, which settles a sentence that stands twice.
    pub(crate) fn locate(&self, text: &str, target: Target, previous: Option<SentenceId>) -> Location {
        if target.link == Link::External {
            return Location { target, ..Location::default() };
        }
        let (spec, indexes, quote) = (self.spec, &self.indexes, Quote::new(text));
        let (exact, fuzzy) = (Exact { spec, indexes }, Fuzzy { spec, indexes });
        let found = exact.find(&quote, &target, previous);
        let changed = found.as_ref().and_then(|found| fuzzy.changed_all_the_same(&quote, &target, found));
        let found = found.filter(|_| changed.is_none());
        let revisions = target.area.into_iter().flat_map(|area| spec.revisions_beside(area));
        let stands_in =
            |&area: &AreaId| if Some(area) == target.area { found.is_some() } else { exact.stands_in(&quote, area) };
        let homes: Vec<AreaId> = revisions.filter(stands_in).collect();
        let gone = || Location { quote: QuoteState::Gone, ..Location::default() };
        let location = found.or(changed).or_else(|| fuzzy.find(&quote, &target, &homes)).unwrap_or_else(gone);
        // It may stand on a page that cannot be read.
        if location.quote != QuoteState::Exact && target.area.is_some_and(|area| !indexes.of(area).is_whole) {
            return Location { target, ..Location::default() };
        }
        let revisions = homes.iter().filter_map(|&area| spec[area].revision()).cloned().collect();
        Location { target, revisions, ..location }
    }
}
