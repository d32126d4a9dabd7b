//! Ranks sentences for a person to choose from, in `review` and `find`. It has no threshold, and decides nothing.
//!
//! Rare terms weigh more. For "stdio clients retry", a sentence gets the full weight of "retry" by having it, and half
//! that of "clients" and "stdio" when only its lead-in, its paragraph, its headings or its page's name have them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::score::{Scorer, Similarity, TermSet, sorted_set};
use crate::{
    judge::locate::{
        Locator,
        exact::ExactSearch,
        nearness::{self, Proximity},
        quote::Quote,
        thresholds::*,
    },
    spec::{AreaId, SentenceId, Spec, Statement, Target, page::SentenceKind},
    text::{
        actor,
        keyword::{self, Keyword, Level},
        terms::{self, Term, term},
        words,
    },
    trace::Placement,
};

/// A description of the sentence that a person is looking for.
#[derive(Default)]
pub(crate) struct Wanted {
    terms: FxHashMap<Term, f32>,
    keywords: Vec<Keyword>,
    /// Whether the rule behind a check is wanted, rather than one particular sentence.
    pub(crate) is_for_a_rule: bool,
    /// The places that the sentence is probably near.
    pub(crate) near: Vec<Target>,
    /// The party that the sentence probably binds.
    pub(crate) actor: Option<&'static str>,
}

impl Wanted {
    /// Adds words that the sentence probably has.
    pub(crate) fn saying(self, text: &str) -> Self {
        self.with(text, 1.0)
    }

    /// Adds words that are only about the sentence, such as those of a check id.
    pub(crate) fn hinted(self, text: &str) -> Self {
        self.with(text, CONTEXT_WEIGHT)
    }

    fn with(mut self, text: &str, weight: f32) -> Self {
        let normal = words::normal_of_marked(text);
        for term in words::split(&normal).filter_map(term) {
            let known = self.terms.entry(term).or_default();
            *known = known.max(weight);
        }
        self.keywords.extend(keyword::keywords(&normal));
        self
    }

    fn shares_keyword(&self, spec: &Spec, id: SentenceId) -> bool {
        let mut own = keyword::keywords(spec.page(id.page).words_of(id.index)).chain(spec[id].inherits);
        spec[id].level.is_some() && own.any(|keyword| self.keywords.contains(&keyword))
    }
}

impl<'a> Locator<'a> {
    /// Lists up to `most` choices for a row, best first. Each choice has one sentence for each piece of the quote.
    ///
    /// They are: where the row was found, its words in text that is not normative, the best-ranked sentences of the
    /// linked area, and last its words in the newest revision that still has them.
    pub(crate) fn candidates(
        &self,
        text: &str,
        wanted: &Wanted,
        found: &Placement,
        most: usize,
    ) -> Vec<Vec<SentenceId>> {
        let (spec, target, quote) = (self.spec, &found.target, Quote::new(text, false));
        let word_for_word = |search: ExactSearch| Some(spec.without_context(&search.find(&quote, &[])?.touched));
        let mut older = None;
        if let (Some(linked), []) = (target.area, &found.sentences[..]) {
            let has_quote = |area: AreaId| spec[area].revision().is_some_and(|name| found.revisions.contains(name));
            let newest = spec.sibling_revisions(linked).filter(|&area| area != linked && has_quote(area)).last();
            older = newest.and_then(|area| word_for_word(ExactSearch::new(self, &spec.in_area(target, area))));
        }
        let choices = std::iter::once(spec.without_context(&found.sentences))
            .chain(found.rivals.iter().map(|&id| vec![id]))
            .chain(word_for_word(ExactSearch::in_any_text(self, target)))
            .chain(self.likeliest(wanted, target.area.as_slice(), &|_| true).map(|id| vec![id]));
        let mut listed = FxHashSet::default();
        let distinct = choices.filter(|choice| !choice.is_empty() && listed.insert(choice.clone()));
        distinct.take(most.saturating_sub(older.iter().len())).chain(older).collect()
    }

    /// Ranks the allowed sentences of some areas, best first. A table row is listed once.
    pub(crate) fn likeliest(
        &self,
        wanted: &Wanted,
        areas: &[AreaId],
        is_allowed: &dyn Fn(SentenceId) -> bool,
    ) -> impl Iterator<Item = SentenceId> + use<'a> {
        let scored = areas.iter().flat_map(|&area| self.score_area(wanted, area, is_allowed));
        let mut ranked: Vec<_> = scored.map(|(id, score)| (score.similarity * self.boost(id, wanted), id)).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (spec, lists_copies) = (self.spec, !wanted.is_for_a_rule);
        let (mut rows, mut wordings) = (FxHashSet::default(), FxHashSet::default());
        ranked.into_iter().map(|(_, id)| id).filter(move |&id| {
            let page = spec.page(id.page);
            let row =
                if let SentenceKind::Cell { row_start, .. } = spec[id].kind { row_start as usize } else { id.index };
            let wording: Vec<&str> = page.context_of(id.index).chain([id.index]).map(|at| page.words_of(at)).collect();
            rows.insert((id.page, row)) && (lists_copies || wordings.insert(wording))
        })
    }

    /// Whether the prose has a statement with the same keyword that says much of what this one says.
    pub(crate) fn is_restatement(&self, id: SentenceId) -> bool {
        let spec = self.spec;
        let wanted = Wanted::default().saying(&spec.page(id.page).statement_text(id.index));
        let is_prose = |other: SentenceId| !spec.is_generated(other.page) && wanted.shares_keyword(spec, other);
        self.score_area(&wanted, spec[id.page].area, &is_prose).iter().any(|(_, score)| score.coverage >= MIN_COVERAGE)
    }

    fn score_area(
        &self,
        wanted: &Wanted,
        area: AreaId,
        is_allowed: &dyn Fn(SentenceId) -> bool,
    ) -> Vec<(SentenceId, Similarity)> {
        let (spec, index, nowhere) = (self.spec, self.index(area), Target::default());
        let scorer =
            Scorer::for_terms(wanted.terms.iter().map(|(&term, weight)| (term, weight * index.rarity(term))).collect());
        let is_offered = |id: SentenceId| {
            is_allowed(id)
                && wanted.near.iter().chain([&nowhere]).any(|target| spec.is_normative(id, target))
                && !matches!(spec[id].kind, SentenceKind::Cell { is_header: true, .. })
        };
        let near = wanted.near.iter().filter(|target| target.area == Some(area));
        let linked = near.clone().find_map(|target| target.page);
        let mut shortlist = index.shortlist(&scorer.weights, linked, SHORTLIST, is_offered);
        // A rule of a linked section may share only its heading or its paragraph with the wanted words.
        for (page, section) in near.filter_map(|target| target.page.zip(target.section)) {
            let statements = Statement::all_in(spec, page, section).take(SHORTLIST);
            shortlist.extend(statements.map(|each| each.id).filter(|&id| is_offered(id)));
        }
        let score = |id: SentenceId| {
            let page = spec.page(id.page);
            (id, scorer.score(&TermSet::of_sentences(page, page.phrase_of(id.index)), &self.terms_around(id)))
        };
        let originals = sorted_set(shortlist.into_iter().map(|id| spec.original_of(id)).collect());
        originals.into_iter().map(score).filter(|(_, score)| score.similarity > 0.0).collect()
    }

    /// The terms of a sentence's lead-ins, paragraph and headings, and of the name of its page.
    fn terms_around(&self, id: SentenceId) -> Vec<Term> {
        let (page, name) = (self.spec.page(id.page), words::normal(self.spec[id.page].name_in_route()));
        let sentences = page.context_of(id.index).chain(page.unit_of(id.index)).flat_map(|at| page.stems_of(at));
        let titles = nearness::enclosing_sections(page, id.index).flat_map(|at| page.stems_of_title(at));
        sentences.chain(titles).copied().chain(terms::stems(&name)).filter_map(|stem| stem.term()).collect()
    }

    /// The factor by which a sentence's place and kind raise or lower its score.
    fn boost(&self, id: SentenceId, wanted: &Wanted) -> f32 {
        let (spec, page) = (self.spec, self.spec.page(id.page));
        let mut near =
            wanted.near.iter().filter(|target| nearness::proximity(spec, target, id.page) <= Proximity::SameName);
        let binds_counterpart = |actor| {
            spec[id].level.is_some_and(Level::needs_row)
                && matches!(page.actors_of(id.index, &spec.conventions.actors)[..], [own] if actor::are_counterparts(own, actor))
        };
        let factors = [
            (near.clone().next().is_some(), STRONG_BOOST),
            (near.any(|target| nearness::is_under_anchor(spec, target, id)), SLIGHT_BOOST),
            (spec[id].level.is_some(), SLIGHT_BOOST),
            (wanted.shares_keyword(spec, id), SLIGHT_BOOST),
            (spec.is_generated(id.page), 1.0 / STRONG_BOOST),
            (wanted.actor.is_some_and(binds_counterpart), 1.0 / STRONG_BOOST),
        ];
        factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
    }
}
