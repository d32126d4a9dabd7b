//! A quote and a spec → where it stands: where a person saw it (`recall`), else word for word (`exact`), else in other
//! words (`fuzzy`), else nowhere.
//!
//! The three parts do not know each other. They build on the other files beside this one.

mod candidates;
mod echo;
mod exact;
mod fuzzy;
mod index;
mod location;
mod markup;
mod nearness;
mod probe;
mod quote;
mod ranking;
mod recall;
#[cfg(test)]
mod tests;
mod thresholds;
mod tokens;
mod vocabulary;
mod weights;

use exact::{Exact, Hints};
use fuzzy::Fuzzy;
pub(crate) use fuzzy::{clauses::kept as clauses_kept, passage::citation_of};
use index::Indexes;
pub(crate) use index::Shelf;
use location::QuoteState;
pub(crate) use location::{Location, Memory};
pub(crate) use nearness::distance;
pub(crate) use probe::Probe;
use quote::Quote;
pub(crate) use quote::{inserts, plain, without_inserts};
pub(crate) use ranking::Wanted;
use recall::{Recall, Recalled};
pub(crate) use vocabulary::Vocabulary;

use crate::{
    spec::{AreaId, Link, Seen, SentenceId, Spec, Target},
    text::{keyword::Keyword, terms::term, words},
};

/// Finds quotes in one spec.
pub(crate) struct Locator<'a> {
    spec: &'a Spec,
    indexes: Indexes<'a>,
}

/// One row, as far as it helps to find its sentence.
#[derive(Default)]
pub(crate) struct Query<'a> {
    pub(crate) text: &'a str,
    pub(crate) target: Target,
    /// Its words tell apart two places with the same sentence.
    pub(crate) check: &'a str,
    pub(crate) seen: Option<&'a Seen>,
    /// A citation may be cut freely.
    pub(crate) is_citation: bool,
}

/// What can be said of a row before it is known where the others stand.
struct FirstLook<'a> {
    query: Query<'a>,
    quote: Quote,
    found: Option<Location>,
    /// Whether that may be a copy: it is not where it was confirmed, or else not where the row links, or in a quotation.
    is_away: bool,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self::with(spec, Shelf::new(spec))
    }

    /// It builds only the indexes that the shelf lacks.
    pub(crate) fn with(spec: &'a Spec, shelf: Shelf) -> Self {
        Self { spec, indexes: Indexes::new(spec, shelf) }
    }

    /// Indexes an area ahead of its use.
    pub(crate) fn prepare(&self, area: AreaId) {
        self.indexes.of(area);
    }

    /// Both looks at one row on its own.
    pub(crate) fn locate(&self, query: Query) -> Location {
        self.second_look(self.first_look(query))
    }

    /// What to remember of a row that is confirmed on these sentences.
    pub(crate) fn snapshot(&self, sentences: &[SentenceId]) -> Option<Seen> {
        self.recall().snapshot(sentences)
    }

    /// The twins of a sentence that no longer stands as it was seen. No quote of it has moved to them.
    pub(crate) fn twins_left(&self, seen: &Seen, now: &Location) -> Vec<SentenceId> {
        let area = now.target.area.filter(|_| now.memory != Memory::Same && !seen.twins.is_empty());
        area.map_or(Vec::new(), |area| self.recall().twins_in(seen, area))
    }

    /// The row on sentences that a person has named. A quote that is word for word there may reach further.
    pub(crate) fn place_on(&self, text: &str, target: &Target, sentences: &[SentenceId]) -> Location {
        self.on(&Quote::new(text), text, target, &self.spec.with_phrases(sentences))
    }

    /// Looks for what a person saw, and for the quote word for word.
    fn first_look<'q>(&self, query: Query<'q>) -> FirstLook<'q> {
        let target = &query.target;
        let quote = if target.link == Link::External { Quote::default() } else { Quote::new(query.text) };
        let quote = quote.cut_freely(query.is_citation);
        let word_for_word = || {
            let hinted = words::normal(&[query.check.to_owned(), inserts(query.text).join(" ")].join(" "));
            let hints = Hints { terms: words::split(&hinted).filter_map(term).collect() };
            self.exact(target).find(&quote, &hints)
        };
        let (found, is_away) = match query.seen.map(|seen| (seen, self.recall().find(seen, target))) {
            _ if target.link == Link::External => (None, false),
            None => {
                let found = word_for_word();
                let is_quoted = |id: &SentenceId| self.spec.page(id.page).is_in_quotation(id.index);
                let is_away = |found: &Location| found.quote == QuoteState::Moved || found.found.iter().any(is_quoted);
                let is_away = found.as_ref().is_some_and(is_away);
                (found, is_away)
            }
            Some((_, Some(Recalled { sentences, has_same_reading, is_at_home }))) => {
                let memory = if has_same_reading { Memory::Same } else { Memory::Different };
                let recalled = Location { memory, ..self.on(&quote, query.text, target, &sentences) };
                // With no alarm to hide, a link to another place that has the words is meant.
                let is_relinked =
                    has_same_reading && is_at_home && !recalled.touched.iter().any(|&id| self.spec.reaches(target, id));
                let afresh = is_relinked.then(word_for_word).flatten().filter(|found| found.quote == QuoteState::Exact);
                (Some(afresh.unwrap_or(recalled)), !is_at_home)
            }
            Some((seen, None)) => {
                let is_own = |found: &Location| {
                    found.touched.iter().all(|&id| Some(id.page) == target.page && !self.recall().is_twin(seen, id))
                };
                (word_for_word().filter(is_own).map(|found| Location { memory: Memory::Different, ..found }), false)
            }
        };
        FirstLook { query, quote, found, is_away }
    }

    /// Looks for other words where the first look found none, or only far from the link.
    fn second_look(&self, first: FirstLook) -> Location {
        let FirstLook { query: Query { text, target, seen, is_citation, .. }, quote, found, is_away } = first;
        if target.link == Link::External {
            return Location { target, ..Location::default() };
        }
        let is_taken = |id| seen.is_some_and(|seen| self.recall().is_twin(seen, id));
        if is_citation && text.is_empty() {
            // It cites a section, and none of its words.
            let quote = if target.section.is_some() { QuoteState::Exact } else { QuoteState::Gone };
            return Location { quote, target, ..Location::default() };
        }
        let fuzzy = Fuzzy { spec: self.spec, indexes: &self.indexes, is_taken: &is_taken };
        // The sentence that was confirmed is a better guide to its new words than a paraphrase of it.
        let remembered = || seen.map(|seen| Quote::new(&seen.sentences.join(" ")));
        let reworded = |location: Location| match seen {
            Some(_) => Location { memory: Memory::Different, ..location },
            None => location,
        };
        let in_passage = || is_citation.then(|| fuzzy.passage(text, &target))?.map(reworded);
        let found = found.map(|mut found| {
            let in_place = || match seen.zip(remembered()) {
                Some((seen, remembered)) => {
                    let home = self.recall().resolve(&seen.url, target.area);
                    let link =
                        Some(&target).filter(|link| !found.touched.iter().any(|&id| self.spec.reaches(link, id)));
                    [&home].into_iter().chain(link).find_map(|place| fuzzy.in_place(&remembered, place, &found))
                }
                None if found.quote == QuoteState::Moved => fuzzy.in_place(&quote, &target, &found).or_else(in_passage),
                None => fuzzy.in_place(&quote, &target, &found),
            };
            match is_away.then(in_place).flatten() {
                Some(near) if seen.is_none() && self.may_have_left(&found, &near) => found.rivals.extend(near.found),
                Some(near) => found = reworded(near),
                None => {}
            }
            found
        });

        let is_paraphrase =
            found.as_ref().is_some_and(|found| found.memory == Memory::Same && !found.quote.is_word_for_word());
        let stands_in = |&area: &AreaId| match seen.filter(|_| is_paraphrase) {
            Some(seen) => self.recall().stands_in(seen, area),
            None if Some(area) == target.area => found.as_ref().is_some_and(|found| found.quote.is_word_for_word()),
            None => self.exact(&target).stands_in(&quote, area),
        };
        let homes: Vec<AreaId> =
            target.area.into_iter().flat_map(|area| self.spec.revisions_beside(area)).filter(stands_in).collect();
        let in_other_words =
            || remembered().iter().chain([&quote]).find_map(|each| fuzzy.find(each, &target, &homes)).map(reworded);
        let mut location = found
            .or_else(in_passage)
            .or_else(in_other_words)
            .unwrap_or(Location { quote: QuoteState::Gone, ..Location::default() });
        // It may stand on a page that cannot be read.
        if location.quote != QuoteState::Exact
            && location.memory != Memory::Same
            && target.area.is_some_and(|area| !self.indexes.of(area).is_whole)
        {
            return Location { target, ..Location::default() };
        }
        if let Some(seen) = seen.filter(|_| location.memory == Memory::Different) {
            self.compare(seen, &mut location);
        }
        if location.quote == QuoteState::Reworded {
            location.quoted = self.rules_about(text, &location.touched);
        }
        let revisions = homes.iter().filter_map(|&area| self.spec[area].revision()).cloned().collect();
        Location { target, revisions, ..location }
    }

    /// A whole statement may have moved down its page and left a sibling behind, as TLS 1.2 may leave TLS 1.3.
    fn may_have_left(&self, found: &Location, near: &Location) -> bool {
        let words_of = |id: &SentenceId| self.spec.page(id.page).words_of(id.index);
        let is_plain = |word: &&str| Keyword::parse(word).is_none();
        let quoted = found.quoted.iter().flat_map(|(id, quoted)| words::split(&words_of(id)[quoted.clone()]));
        let left = near.touched.iter().flat_map(|id| words::split(words_of(id)));
        (found.cut.is_none() || near.is_loose)
            && found.touched[0].page == near.touched[0].page
            && !quoted.filter(is_plain).eq(left.filter(is_plain))
    }

    /// A row on known sentences, word for word or not.
    fn on(&self, quote: &Quote, text: &str, target: &Target, sentences: &[SentenceId]) -> Location {
        Exact { takes_any_text: true, ..self.exact(target) }.find_on(quote, sentences).unwrap_or_else(|| Location {
            quote: QuoteState::Reworded,
            found: self.spec.principal(sentences),
            touched: sentences.to_vec(),
            covers: sentences.to_vec(),
            quoted: self.rules_about(text, sentences),
            current: Some(self.spec.as_quote(sentences)),
            ..Location::default()
        })
    }

    /// Says what differs from what was seen, where the sentences themselves do.
    fn compare(&self, seen: &Seen, location: &mut Location) {
        let now = self.spec.with_phrases(&location.touched);
        let (was, current) = (seen.sentences.join(" "), self.spec.as_quote(&now));
        if words::normal(&was.replace('`', "")) != words::normal(&current.replace('`', "")) {
            let phrase: Vec<usize> = now.iter().filter(|id| id.page == now[0].page).map(|id| id.index).collect();
            let change = || fuzzy::change::between(&quote::Claim::whole(&was), self.spec.page(now[0].page), &phrase);
            location.change = if location.quote.is_word_for_word() { change() } else { location.change };
            location.current = Some(current);
        }
    }

    fn rules_about(&self, text: &str, sentences: &[SentenceId]) -> Vec<(SentenceId, std::ops::Range<usize>)> {
        let quoted = words::normal(&text.replace('`', ""));
        let about = |&id: &SentenceId| {
            let page = self.spec.page(id.page);
            let all = page.words_of(id.index);
            let offset = |word: usize| words::split(all).take(word).map(|word| word.len() + 1).sum();
            match clauses_kept(page, id.index, &quoted) {
                Some(kept) => kept.into_iter().map(|words| (id, offset(words.start)..offset(words.end))).collect(),
                None => vec![(id, 0..all.len())],
            }
        };
        sentences.iter().flat_map(about).collect()
    }

    fn exact<'e>(&'e self, target: &'e Target) -> Exact<'e, 'a> {
        Exact { spec: self.spec, indexes: &self.indexes, target, takes_any_text: false }
    }

    fn recall(&self) -> Recall<'_> {
        Recall { spec: self.spec }
    }
}
