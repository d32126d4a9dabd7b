//! Finds a row's sentences in the revisions of the spec that the row does not link. Such a location is called an echo.
//!
//! "Keys MUST rotate." under "On HTTP:" in the draft has an echo where 2025-11-25 has the same words under the same
//! lead-in. If the draft has the words on two pages and the row is about the first, the second is never its echo.

use super::{
    Locator, Query,
    exact::ExactSearch,
    location::{Location, Memory},
    locked::locked_words,
    quote::Quote,
};
use crate::spec::{AreaId, Reading, Seen, SentenceId, Target, last_name};

impl Locator<'_> {
    /// Lists the revisions that have the quote word for word, oldest first. `found` is the match in the linked one.
    ///
    /// For a paraphrase that a person confirmed, the locked sentences count in place of the quote.
    pub(super) fn revisions_with(&self, query: &Query, quote: &Quote, found: Option<&Location>) -> Vec<AreaId> {
        let Some(linked) = query.target.area else { return Vec::new() };
        let revisions = self.spec.revisions_beside(linked);
        let is_exact = found.is_some_and(|found| found.quote.is_word_for_word());
        if let (Some(seen), Some(Memory::Same), false) = (query.seen, found.map(|found| found.memory), is_exact) {
            let locked = locked_words(seen);
            let has = |area, words| self.spec.sentences_with(area, words).next().is_some();
            return revisions.filter(|&area| locked.iter().all(|words| has(area, words))).collect();
        }
        let search = ExactSearch::new(self, &query.target);
        revisions.filter(|&area| if area == linked { is_exact } else { search.occurs_in(quote, area) }).collect()
    }

    /// Locates a row in each other revision that has its locked sentences, or else the sentences of its `own` location.
    pub(crate) fn echoes(&self, text: &str, is_citation: bool, own: &Location, seen: Option<&Seen>) -> Vec<Location> {
        let spec = self.spec;
        let Some(linked) = own.touched.first().map(|id| spec[id.page].area).or(own.target.area) else {
            return Vec::new();
        };
        let others: Vec<AreaId> = spec.revisions_beside(linked).filter(|&area| area != linked).collect();
        if others.is_empty() {
            return Vec::new();
        }
        let (now, quote) = (self.snapshot(&own.touched), Quote::new(text, is_citation));
        let lead_ins = self.lead_ins(&own.touched);
        let located = |sentences: &[SentenceId], memory| {
            let target = Target::of_page(spec, sentences[sentences.len() - 1].page);
            Location { memory, target: target.clone(), ..self.locate_on(&quote, &target, sentences) }
        };
        let echo = |area| {
            if let Some(seen) = seen
                && let Some(sentences) = self.same_rule_in(area, seen, |each| spec.reading_of(each) == seen.reading)
            {
                return Some(located(&sentences, Memory::Same));
            }
            let now = now.as_ref()?;
            let sentences = self.same_rule_in(area, now, |each| self.lead_ins(each) == lead_ins)?;
            if spec.reading_of(&sentences) != now.reading {
                return Some(located(&sentences, Memory::Different));
            }
            // The rule reads as it does in the linked revision, so it has the same standing.
            Some(Location { change: own.change, rivals: own.rivals.clone(), ..located(&sentences, own.memory) })
        };
        others.into_iter().filter_map(echo).collect()
    }

    /// The normal words of the lead-ins that introduce some sentences.
    fn lead_ins(&self, sentences: &[SentenceId]) -> Vec<&str> {
        let above = |id: SentenceId| {
            let page = self.spec.page(id.page);
            page.lead_ins_of(id.index).filter(|&at| page.introduces(at)).map(|at| page.words_of(at))
        };
        self.spec.principal(sentences).into_iter().flat_map(above).collect()
    }

    /// Finds the sentences of `rule` in another revision, spelled the same and as near as possible to their section.
    fn same_rule_in(&self, area: AreaId, rule: &Seen, fits: impl Fn(&[SentenceId]) -> bool) -> Option<Vec<SentenceId>> {
        let spec = self.spec;
        let (spelling, own_place) = (Reading::from(rule.sentences.clone()), spec.place_in_area(&rule.url));
        let ranked = |sentences: Vec<SentenceId>| {
            let texts = sentences.iter().map(|&id| spec.page(id.page).marked(spec[id].text_span()));
            if Reading::from(texts.collect::<Vec<_>>()) != spelling || !fits(&sentences) {
                return None;
            }
            let last = *sentences.last()?;
            let place = spec.place_in_area(&spec.url_of(last));
            if place != own_place && (self.is_known_copy(rule, last) || !spec.is_normative(last, &Target::default())) {
                return None;
            }
            let distance = (place != own_place, last_name(&place.0) != last_name(&own_place.0), place.1 != own_place.1);
            Some(((distance, spec.reading_of(&sentences) != rule.reading, spec.is_reference(last.page)), sentences))
        };
        self.locked_places(rule, area).into_iter().filter_map(ranked).min().map(|(_, sentences)| sentences)
    }
}
