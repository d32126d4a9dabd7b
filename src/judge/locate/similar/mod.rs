//! Finds a quote that is nowhere word for word, by matching each of its sentences with a similar one of the spec.
//!
//! Take the quote "Relays MUST drop stale frames. Keys MUST rotate." If the spec now says "Each relay MUST drop stale
//! frames" and has nothing like the second sentence, the quote is reworded and a part of it is gone.
//!
//! Nothing in this module can make a row green.

mod change;
mod clauses;
mod excerpt;
mod fit;
mod later_wording;
mod ranking;
mod rewording;
mod score;

pub(super) use change::change_since;
pub(crate) use clauses::clauses_kept;
pub(super) use clauses::clauses_meant;
pub(crate) use excerpt::citation_of;
pub(crate) use later_wording::{Wording, earlier_wordings};
pub(crate) use ranking::Wanted;
use rewording::Rewording;

use super::{
    Locator,
    location::{Change, Location, LockComparison, QuoteState},
    nearness::{self, Proximity},
    quote::{Quote, QuoteSentence},
    thresholds::{ELSEWHERE, LEFT_BEHIND},
};
use crate::judge::lock::LockedText;
use crate::{
    spec::{AreaId, SentenceId, Target},
    text::{keyword::Level, terms::term, words},
};

/// A search for the new wording of one row's quote.
pub(super) struct RewordingSearch<'a> {
    pub(super) locator: &'a Locator<'a>,
    /// The place that the search starts from. The nearer a sentence is to it, the less similar the sentence needs to be.
    pub(super) target: &'a Target,
    /// What the lock stores about the row.
    pub(super) locked: Option<&'a LockedText>,
    /// The newest revision that still has the quote word for word.
    pub(super) revision_with_quote: Option<AreaId>,
}

impl RewordingSearch<'_> {
    pub(super) fn of_quote(&self, quote: &Quote) -> Option<Location> {
        let sentences = quote.sentences();
        let location = self.match_sentences(&sentences, |sentence| self.best_match(sentence, &|_| true, 0.0))?;
        let is_plausible = match location.change {
            // A rule for another party on another page is another rule.
            Some(Change::Actor) => {
                nearness::proximity(self.locator.spec, self.target, location.found[0].page) <= Proximity::SameName
            }
            Some(_) => true,
            // A single term is too little to cover a statement.
            None => sentences.iter().flat_map(|each| words::split(&each.quoted)).filter_map(term).count() > 1,
        };
        if is_plausible { Some(location) } else { None }
    }

    /// Finds an edited form of the quote in the target's section, when the quote's own words were `found` elsewhere.
    ///
    /// If the section says "Clients MUST retry" and another page still has "Clients SHOULD retry", the rule has changed,
    /// and has not moved.
    pub(super) fn left_behind(&self, quote: &Quote, found: &Location) -> Option<Location> {
        let (spec, target, linked_page) = (self.locator.spec, self.target, self.target.page?);
        let (has_same_reading, found) = (found.lock_comparison == LockComparison::Same, &found.touched);
        let is_section_gone = target.section.is_none();
        if has_same_reading && is_section_gone && found.iter().all(|&id| nearness::is_under_anchor(spec, target, id)) {
            // The whole section has moved, with its heading.
            return None;
        }
        // A rule that moves often leaves a mention behind. That is no reason for doubt when its reading or its section
        // moved with it.
        let is_rule = |id: &SentenceId| spec[*id].level.is_some();
        let needs_demand = (has_same_reading || is_section_gone) && found.iter().any(is_rule);
        let demands = |id: SentenceId| {
            let is_modal = |word| matches!(word, "must" | "shall" | "should" | "may");
            is_rule(&id) || words::split(spec.page(id.page).words_of(id.index)).any(is_modal)
        };
        let is_linked = |id: SentenceId| match target.section {
            Some(_) => spec.reaches(target, id),
            None => id.page == linked_page && found.iter().all(|other| other.page != linked_page),
        };
        let is_wanted = |id| is_linked(id) && !found.contains(&id) && (!needs_demand || demands(id));
        let in_section = |sentence: &QuoteSentence| self.best_match(sentence, &is_wanted, LEFT_BEHIND);
        let sentences = quote.sentences();
        sentences.iter().find_map(in_section)?;
        self.match_sentences(&sentences, |each| in_section(each).or_else(|| self.best_match(each, &|_| true, 0.0)))
    }

    /// Matches each sentence of a quote. Those that demand the most decide: at least half of them must be found.
    fn match_sentences(
        &self,
        sentences: &[QuoteSentence],
        find: impl Fn(&QuoteSentence) -> Option<Rewording>,
    ) -> Option<Location> {
        let spec = self.locator.spec;
        // A MUST or SHOULD ranks above a MAY, and that above a sentence without a keyword.
        let rank = |sentence: &QuoteSentence| Level::of(&sentence.quoted).map(Level::needs_row);
        let top_rank = sentences.iter().map(rank).max()?;
        let (mut location, mut changes, mut found, mut lost) = (self.reworded(), Vec::new(), 0, 0);
        for sentence in sentences {
            let Some(Rewording { id, phrase, similarity, has_rival }) = find(sentence) else {
                lost += usize::from(rank(sentence) == top_rank);
                if rank(sentence).is_none() {
                    location.remarks.push(sentence.text.clone());
                }
                continue;
            };
            found += usize::from(rank(sentence) == top_rank);
            let page = spec.page(id.page);
            let change = change::between(sentence, page, &phrase, &spec.conventions.actors);
            // A roughly similar sentence that demands something else may well be another rule. But where the linked
            // section now has another keyword, the rule was rewritten on purpose.
            let is_regraded = matches!(change, Some(Change::Keyword { row: Some(_), spec: Some(_) }))
                && self.target.section != Some(0)
                && spec.reaches(self.target, id);
            let is_rough = (change.is_some() && similarity < ELSEWHERE) || fit::drops_demand(sentence, page, &phrase);
            location.is_loose |= has_rival || (is_rough && !is_regraded) || fit::drops_code(sentence, page, &phrase);
            location.found.push(id);
            for id in phrase.into_iter().map(|index| SentenceId { index, ..id }) {
                if !location.touched.contains(&id) {
                    location.touched.push(id);
                }
            }
            changes.extend(change);
        }
        if found < lost {
            return None;
        }
        if lost > 0 && top_rank.is_some() {
            changes.push(Change::PartGone);
        }
        let change =
            changes.iter().find(|change| matches!(change, Change::Keyword { .. })).or(changes.first()).copied();
        let (covers, current) = (location.touched.clone(), Some(spec.as_quote(&location.touched)));
        Some(Location { change, covers, current, ..location })
    }

    /// The fields that every location of this search has.
    fn reworded(&self) -> Location {
        let lock_comparison = if self.locked.is_some() { LockComparison::Different } else { LockComparison::None };
        Location { quote: QuoteState::Reworded, lock_comparison, ..Location::default() }
    }

    /// A copy that already existed when the row was locked is no rewording of the locked sentence.
    fn is_known_copy(&self, id: SentenceId) -> bool {
        self.locked.is_some_and(|locked| self.locator.is_known_copy(locked, id))
    }
}
