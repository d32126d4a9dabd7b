//! Finds a row's sentences in the revisions of the spec that the row does not link.
//!
//! "Keys MUST rotate." under "On HTTP:" in the draft is the same rule wherever 2025-11-25 has those words under that
//! lead-in. If the draft has the words on two pages and the row is about the first, the second is never taken for it.

use super::{
    Locator, Query,
    exact::ExactSearch,
    location::{Location, LockComparison},
    locked::locked_words,
    quote::Quote,
};
use crate::judge::lock::LockedText;
use crate::{
    revision::Revision,
    spec::{AreaId, SentenceId, Target, is_same_text, last_segment},
};

impl Locator<'_> {
    /// Lists the revisions that have the quote word for word, oldest first. `found` is the match in the linked one.
    ///
    /// For a paraphrase that a person confirmed, the locked sentences count in place of the quote.
    pub(super) fn revisions_with(&self, query: &Query, quote: &Quote, found: Option<&Location>) -> Vec<AreaId> {
        let Some(linked) = query.target.area else { return Vec::new() };
        let revisions = self.spec.sibling_revisions(linked);
        let is_exact = found.is_some_and(|found| found.quote.is_word_for_word());
        if let (Some(locked), Some(LockComparison::Same), false) =
            (query.locked, found.map(|found| found.lock_comparison), is_exact)
        {
            let locked = locked_words(locked);
            let has = |area, words| self.spec.sentences_with(area, words).next().is_some();
            return revisions.filter(|&area| locked.iter().all(|words| has(area, words))).collect();
        }
        let search = ExactSearch::new(self, &query.target);
        revisions.filter(|&area| if area == linked { is_exact } else { search.occurs_in(quote, area) }).collect()
    }

    /// Locates a row in each other revision that has a `confirmed` text of it, or else the sentences of its `own` location.
    ///
    /// In a revision that has neither, a similar sentence is looked for if `may_guess` says so.
    pub(crate) fn in_other_revisions(
        &self,
        text: &str,
        is_citation: bool,
        own: &Location,
        confirmed: &[&LockedText],
        may_guess: &dyn Fn(&Revision) -> bool,
    ) -> Vec<Location> {
        let spec = self.spec;
        let Some(linked) = own.touched.first().map(|id| spec[id.page].area).or(own.target.area) else {
            return Vec::new();
        };
        let others: Vec<AreaId> = spec.sibling_revisions(linked).filter(|&area| area != linked).collect();
        if others.is_empty() {
            return Vec::new();
        }
        let (now, quote) = (self.snapshot(&own.touched), Quote::new(text, is_citation));
        let lead_ins = self.lead_ins(&own.touched);
        let located = |sentences: &[SentenceId], lock_comparison| {
            let target = Target::of_page(spec, sentences[sentences.len() - 1].page);
            Location { lock_comparison, target: target.clone(), ..self.locate_on(&quote, &target, sentences) }
        };
        let same_rule = |area| {
            for locked in confirmed {
                if let Some(sentences) = self.same_rule_in(area, locked, |each| spec.has_reading(each, &locked.reading))
                {
                    return Some(located(&sentences, LockComparison::Same));
                }
            }
            let now = now.as_ref()?;
            let sentences = self.same_rule_in(area, now, |each| self.lead_ins(each) == lead_ins)?;
            if spec.reading_of(&sentences) != now.reading {
                return Some(located(&sentences, LockComparison::Different));
            }
            // The rule reads as it does in the linked revision, so it has the same standing.
            Some(Location {
                change: own.change,
                rivals: own.rivals.clone(),
                ..located(&sentences, own.lock_comparison)
            })
        };
        let similar_rule = |area: AreaId| {
            let confirmed_there = confirmed.iter().copied().find(|locked| locked.area(spec) == Some(area));
            let is_wanted = confirmed_there.is_some() || spec[area].revision().is_some_and(may_guess);
            if is_wanted { self.guess_in(area, text, is_citation, confirmed_there.or(now.as_ref())?) } else { None }
        };
        others.into_iter().filter_map(|area| same_rule(area).or_else(|| similar_rule(area))).collect()
    }

    /// Follows a rule into another revision, just as a locked rule is followed into a later version of its own.
    pub(crate) fn guess_in(&self, area: AreaId, text: &str, is_citation: bool, rule: &LockedText) -> Option<Location> {
        let target = self.resolve_locked_url(&rule.url, Some(area));
        let found = self.locate(Query { text, target, is_citation, locked: Some(rule), ..Query::default() });
        let target = Target::of_page(self.spec, found.touched.last()?.page);
        Some(Location {
            target,
            lock_comparison: LockComparison::Different,
            covers: Vec::new(),
            is_guess: true,
            ..found
        })
    }

    /// The normal words of the lead-ins that introduce some sentences.
    fn lead_ins(&self, sentences: &[SentenceId]) -> Vec<&str> {
        let above = |id: SentenceId| {
            let page = self.spec.page(id.page);
            page.lead_ins_of(id.index).filter(|&at| page.introduces(at)).map(|at| page.words_of(at))
        };
        self.spec.without_context(sentences).into_iter().flat_map(above).collect()
    }

    /// Finds the sentences of `rule` in another revision, spelled the same and as near as possible to their section.
    fn same_rule_in(
        &self,
        area: AreaId,
        rule: &LockedText,
        fits: impl Fn(&[SentenceId]) -> bool,
    ) -> Option<Vec<SentenceId>> {
        let spec = self.spec;
        let own_place = spec.place_in_area(&rule.url);
        let ranked = |sentences: Vec<SentenceId>| {
            let texts = sentences.iter().map(|&id| spec.page(id.page).marked(spec[id].text_span()));
            if !is_same_text(&texts.collect::<Vec<_>>(), &rule.sentences) || !fits(&sentences) {
                return None;
            }
            let last = *sentences.last()?;
            let place = spec.place_in_area(&spec.url_of(last));
            if place != own_place && (self.is_known_copy(rule, last) || !spec.is_normative(last, &Target::default())) {
                return None;
            }
            let distance =
                (place != own_place, last_segment(&place.0) != last_segment(&own_place.0), place.1 != own_place.1);
            Some(((distance, spec.reading_of(&sentences) != rule.reading, spec.is_generated(last.page)), sentences))
        };
        self.locked_places(rule, area).into_iter().filter_map(ranked).min().map(|(_, sentences)| sentences)
    }
}
