//! Finds where a row's quote is in the spec.
//!
//! `Locator::locate` tries three things in turn:
//!
//! 1. `locked`: the sentences that the lock stores for the row.
//! 2. `exact`: the quote, word for word.
//! 3. `similar`: a sentence that says the same in other words.
//!
//! Only the first two can make a row green. The third proposes a sentence, explains what changed, and raises doubt about
//! a quote that seems to have moved. A row is located on its own, whatever other rows quote.

mod exact;
mod index;
mod location;
mod locked;
mod markup;
mod nearness;
mod probe;
mod quote;
mod revisions;
mod similar;
#[cfg(test)]
mod tests;
mod thresholds;
mod tokens;
mod vocabulary;

use exact::ExactSearch;
pub(crate) use index::IndexCache;
use location::QuoteState;
pub(crate) use location::{Location, LockComparison};
pub(crate) use nearness::distance;
pub(crate) use probe::Probe;
use quote::Quote;
pub(crate) use quote::{inserts, plain, without_inserts};
use similar::RewordingSearch;
pub(crate) use similar::{Wanted, Wording, citation_of, clauses_kept, earlier_wordings};
pub(crate) use vocabulary::Vocabulary;

use crate::judge::lock::LockedText;
use crate::{
    spec::{AreaId, Link, SentenceId, Spec, Target},
    text::{keyword::Keyword, terms::term, words},
};

/// Finds quotes in one spec.
pub(crate) struct Locator<'a> {
    spec: &'a Spec,
    indexes: IndexCache,
}

/// The parts of a row that its location depends on.
#[derive(Default)]
pub(crate) struct Query<'a> {
    pub(crate) text: &'a str,
    /// Where the row's link leads.
    pub(crate) target: Target,
    /// The row's check id. Its words help to choose between two places that have the same sentence.
    pub(crate) check: &'a str,
    /// What the lock stores about the row.
    pub(crate) locked: Option<&'a LockedText>,
    /// A citation may start and end anywhere in a sentence, while a row must mark its cuts.
    pub(crate) is_citation: bool,
    /// Which occurrence of its quote a citation means, if the linked section has several.
    pub(crate) occurrence: Option<std::num::NonZeroUsize>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self::with(spec, IndexCache::new(spec))
    }

    /// Makes a locator that shares its indexes with others for the same spec.
    pub(crate) fn with(spec: &'a Spec, indexes: IndexCache) -> Self {
        Self { spec, indexes }
    }

    pub(crate) fn locate(&self, query: Query) -> Location {
        let target = &query.target;
        let not_found = |quote| Location { quote, target: target.clone(), ..Location::default() };
        if target.link == Link::External {
            return not_found(QuoteState::Unchecked);
        }
        if query.is_citation && query.text.is_empty() {
            // The citation names a section, and quotes none of its words.
            return not_found(if target.section.is_some() { QuoteState::Exact } else { QuoteState::Gone });
        }

        let quote = Quote::new(query.text, query.is_citation);
        let found = match query.locked {
            Some(locked) => self.locate_with_lock(&query, &quote, locked),
            None => self.locate_without_lock(&query, &quote),
        };
        let found = self.at_occurrence(&query, &quote, found);
        let revisions = self.revisions_with(&query, &quote, found.as_ref());
        let found = found.or_else(|| self.locate_similar(&query, &quote, revisions.last().copied()));
        let mut location = found.unwrap_or_else(|| not_found(QuoteState::Gone));

        let is_certain = location.quote == QuoteState::Exact || location.lock_comparison == LockComparison::Same;
        if !is_certain && target.area.is_some_and(|area| !self.index(area).has_every_page) {
            // The quote may be on a page that cannot be read.
            return not_found(QuoteState::Unchecked);
        }
        self.explain(&query, &mut location);
        let revisions = revisions.iter().filter_map(|&area| self.spec[area].revision()).cloned().collect();
        Location { target: query.target, revisions, ..location }
    }

    /// Places a quote on the sentences that a person chose. A quote that is word for word there may reach beyond them.
    pub(crate) fn place_on(&self, text: &str, target: &Target, sentences: &[SentenceId]) -> Location {
        self.locate_on(&Quote::new(text, false), target, &self.spec.with_phrases(sentences))
    }

    /// Looks for the sentences that a person confirmed, and compares their reading with the locked one.
    fn locate_with_lock(&self, query: &Query, quote: &Quote, locked: &LockedText) -> Option<Location> {
        let target = &query.target;
        let Some(matched) = self.find_locked(locked, target) else {
            // The sentence has changed, but the part that the row quotes may still be on the linked page.
            let found = self.locate_exact(query, quote)?;
            // A quote that is only a keyword, such as "REQUIRED", matches in many places, so it is accepted only in the
            // linked section.
            let is_lone_keyword = Keyword::parse(words::normal_of_marked(query.text).trim_end()).is_some();
            let is_own = |&id: &SentenceId| {
                Some(id.page) == target.page
                    && !self.is_known_copy(locked, id)
                    && (!is_lone_keyword || self.spec.url_of(id) == locked.url)
            };
            return found
                .touched
                .iter()
                .all(is_own)
                .then_some(Location { lock_comparison: LockComparison::Different, ..found });
        };
        let lock_comparison = if matched.has_same_reading { LockComparison::Same } else { LockComparison::Different };
        let found = Location { lock_comparison, ..self.locate_on(quote, target, &matched.sentences) };
        let is_linked = found.touched.iter().any(|&id| self.spec.reaches(target, id));

        if !matched.is_in_locked_section {
            // The sentence may have moved. Or it was edited, and this is only a copy of its old wording.
            let old_wording = Quote::new(&locked.sentences.join(" "), false);
            let edited_in = |section| self.rewordings(section, Some(locked)).left_behind(&old_wording, &found);
            let locked_section = self.resolve_locked_url(&locked.url, target.area);
            let edited = edited_in(&locked_section).or_else(|| if is_linked { None } else { edited_in(target) });
            return Some(edited.unwrap_or(found));
        }
        if matched.has_same_reading && !is_linked {
            // There is no change to hide, so the author may link the row to another place that has its words.
            let relinked = self.locate_exact(query, quote).filter(|relinked| relinked.quote == QuoteState::Exact);
            return relinked.or(Some(found));
        }
        Some(found)
    }

    /// Looks for the quote word for word. A match outside the linked section, or within quotation marks, may be only a
    /// copy of a rule that was edited, so a similar sentence in the linked section wins over it.
    fn locate_without_lock(&self, query: &Query, quote: &Quote) -> Option<Location> {
        let mut found = self.locate_exact(query, quote)?;
        let has_moved = found.quote == QuoteState::Moved;
        if !has_moved && !found.found.iter().any(|id| self.spec.page(id.page).is_in_quotation(id.index)) {
            return Some(found);
        }
        let rewordings = self.rewordings(&query.target, None);
        let mut edited = rewordings.left_behind(quote, &found);
        if edited.is_none() && has_moved && query.is_citation {
            edited = rewordings.of_citation(query.text);
        }
        match edited {
            Some(sibling) if self.may_be_sibling(&found, &sibling) => found.rivals.extend(sibling.found),
            Some(edited) => found = edited,
            None => {}
        }
        Some(found)
    }

    /// Moves a match to the `occurrence` that a citation names. If the lock has another occurrence, the citation needs
    /// a review.
    fn at_occurrence(&self, query: &Query, quote: &Quote, found: Option<Location>) -> Option<Location> {
        let (Some(number), Some(Location { lock_comparison, .. })) = (query.occurrence, &found) else { return found };
        let named = ExactSearch::new(self, &query.target).find_nth(quote, number.get() - 1);
        match (lock_comparison, named, query.locked) {
            (LockComparison::None, named, _) => named,
            (_, Some(named), Some(locked)) => {
                let is_same =
                    *lock_comparison == LockComparison::Same && self.spec.has_reading(&named.touched, &locked.reading);
                let lock_comparison = if is_same { LockComparison::Same } else { LockComparison::Different };
                Some(Location { lock_comparison, ..named })
            }
            _ => found,
        }
    }

    fn locate_exact(&self, query: &Query, quote: &Quote) -> Option<Location> {
        let hints = words::normal(&format!("{} {}", query.check, inserts(query.text).join(" ")));
        ExactSearch::new(self, &query.target).find(quote, &words::split(&hints).filter_map(term).collect::<Vec<_>>())
    }

    /// Looks for the quote in other words. `revision_with_quote` is the newest revision that has it word for word.
    fn locate_similar(&self, query: &Query, quote: &Quote, revision_with_quote: Option<AreaId>) -> Option<Location> {
        let rewordings = RewordingSearch { revision_with_quote, ..self.rewordings(&query.target, query.locked) };
        let excerpt = if query.is_citation { rewordings.of_citation(query.text) } else { None };
        // The locked sentence is a better guide to its new wording than the row's paraphrase of it.
        let of_locked = || rewordings.of_quote(&Quote::new(&query.locked?.sentences.join(" "), false));
        excerpt.or_else(of_locked).or_else(|| rewordings.of_quote(quote))
    }

    /// Places a quote on known sentences, whether or not it is word for word there.
    fn locate_on(&self, quote: &Quote, target: &Target, sentences: &[SentenceId]) -> Location {
        ExactSearch::in_any_text(self, target).find_on(quote, sentences).unwrap_or_else(|| Location {
            quote: QuoteState::Reworded,
            found: self.spec.without_context(sentences),
            touched: sentences.to_vec(),
            covers: sentences.to_vec(),
            quoted: similar::clauses_meant(self.spec, &quote.text, sentences),
            current: Some(self.spec.as_quote(sentences)),
            ..Location::default()
        })
    }

    /// Whether a similar sentence may be a separate rule, which the quoted one left behind when it moved down the page.
    /// "Support TLS 1.3" may be such a sibling of "Support TLS 1.2".
    fn may_be_sibling(&self, found: &Location, similar: &Location) -> bool {
        let words_of = |id: &SentenceId| self.spec.page(id.page).words_of(id.index);
        let is_plain = |word: &&str| Keyword::parse(word).is_none();
        let quoted = found.quoted.iter().flat_map(|(id, quoted)| words::split(&words_of(id)[quoted.clone()]));
        let left_behind = similar.touched.iter().flat_map(|id| words::split(words_of(id)));
        (found.cut.is_none() || similar.is_loose)
            && found.touched[0].page == similar.touched[0].page
            && quoted.clone().any(|word| is_plain(&word))
            && !quoted.filter(is_plain).eq(left_behind.filter(is_plain))
    }

    /// Adds how the sentences differ from the locked ones, and which of their clauses a reworded quote is about.
    fn explain(&self, query: &Query, location: &mut Location) {
        if let (Some(locked), LockComparison::Different) = (query.locked, location.lock_comparison) {
            let now = self.spec.with_phrases(&location.touched);
            let (was, current) = (locked.sentences.join(" "), self.spec.as_quote(&now));
            if words::normal_of_marked(&was) != words::normal_of_marked(&current) {
                if location.quote.is_word_for_word() {
                    location.change = similar::change_since(self.spec, &was, &now);
                }
                location.current = Some(current);
            }
        }
        if location.quote == QuoteState::Reworded {
            location.quoted = similar::clauses_meant(self.spec, query.text, &location.touched);
        }
    }

    fn rewordings<'s>(&'s self, target: &'s Target, locked: Option<&'s LockedText>) -> RewordingSearch<'s> {
        RewordingSearch { locator: self, target, locked, revision_with_quote: None }
    }
}
