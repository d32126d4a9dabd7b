//! Ranks sentences for some words by BM25 over fields, with no threshold: it offers, and decides nothing.
//!
//! For "stdio clients retry", a sentence earns the full weight of "retry" by having it, less of "clients" when only its
//! lead-in has that, and less again of "stdio" when that is only the name of its page.

use rustc_hash::FxHashMap;

use super::{
    Locator,
    index::{Term, term},
    nearness::{self, Kin},
    thresholds::*,
};
use crate::{
    spec::{SentenceId, Target, page::Kind},
    text::{
        keyword::{self, Keyword},
        words,
    },
};

/// What to rank by.
#[derive(Default)]
pub(crate) struct Wanted {
    terms: FxHashMap<Term, f32>,
    keywords: Vec<Keyword>,
}

impl Wanted {
    pub(crate) fn saying(self, text: &str) -> Self {
        self.with(text, 1.0)
    }

    /// Words that are only about the sentence, such as those of an id.
    pub(crate) fn hinted(self, text: &str) -> Self {
        self.with(text, HINT_WEIGHT)
    }

    fn with(mut self, text: &str, weight: f32) -> Self {
        let normal = words::normal(&text.replace('`', ""));
        for term in words::split(&normal).filter_map(term) {
            let known = self.terms.entry(term).or_default();
            *known = known.max(weight);
        }
        self.keywords.extend(keyword::keywords(&normal));
        self
    }
}

impl Locator<'_> {
    /// The sentences of the cited area, best first, with one for each table row.
    pub(super) fn likeliest(&self, wanted: &Wanted, target: &Target) -> Vec<SentenceId> {
        let (spec, Some(index)) = (self.spec, target.area.map(|area| self.indexes.of(area))) else { return Vec::new() };
        let mut terms: Vec<(Term, f32)> =
            wanted.terms.iter().map(|(&term, weight)| (term, weight * index.rarity(term))).collect();
        terms.sort_unstable_by_key(|&(term, _)| term);
        let is_offered = |&&id: &&SentenceId| {
            spec.is_normative(id, target) && !matches!(spec[id].kind, Kind::Cell { is_header: true, .. })
        };
        let places =
            index.heaviest(&terms, SHORTLIST).flat_map(|places| places.iter().filter(is_offered).take(REPEATS));
        let mut ranked: Vec<_> =
            places.map(|&id| (self.fit(id, &terms) * self.boost(id, wanted, target), id)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let row = |id: SentenceId| match spec[id].kind {
            Kind::Cell { row_start, .. } => (id.page, row_start as usize),
            _ => (id.page, id.index),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        ranked.into_iter().map(|(_, id)| id).filter(|&id| seen.insert(row(id))).collect()
    }

    fn fit(&self, id: SentenceId, terms: &[(Term, f32)]) -> f32 {
        let page = self.spec.page(id.page);
        let of_words = |normal: &str| words::split(normal).filter_map(term).collect::<Vec<_>>();
        let of =
            |all: &mut dyn Iterator<Item = usize>| all.flat_map(|at| of_words(page.words_of(at))).collect::<Vec<_>>();
        let sections =
            std::iter::successors(Some(self.spec[id].section()), |&at| (at != 0).then(|| page.sections[at].parent));
        let titles = sections.map(|at| page.sections[at].title.as_str()).chain([self.spec[id.page].name_in_route()]);
        let fields = [
            (1.0, of_words(page.words_of(id.index))),
            (CONTEXT_FIELD, of(&mut page.context_of(id.index))),
            (NEIGHBOUR_FIELD, of(&mut page.unit_of(id.index))),
            (TITLE_FIELD, titles.flat_map(|title| of_words(&words::normal(title))).collect()),
        ];
        let share = |term| fields.iter().find(|(_, has)| has.contains(term)).map_or(0.0, |(share, _)| *share);
        let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * fields[0].1.len() as f32 / USUAL_TERMS;
        terms.iter().map(|(term, weight)| weight * share(term)).sum::<f32>() / (1.0 + SATURATION * length)
    }

    fn boost(&self, id: SentenceId, wanted: &Wanted, target: &Target) -> f32 {
        let spec = self.spec;
        let nearness = match nearness::kin(spec, target, id.page) {
            Kin::Reference => REFERENCE_BOOST,
            Kin::Stranger => 1.0,
            _ if nearness::is_under_anchor(spec, target, id) => NEAR_BOOST * ANCHOR_BOOST,
            _ => NEAR_BOOST,
        };
        let mut own = keyword::keywords(spec.page(id.page).words_of(id.index)).chain(spec[id].inherits);
        let is_alike = own.any(|keyword| wanted.keywords.contains(&keyword));
        nearness
            * if is_alike { KEYWORD_BOOST } else { 1.0 }
            * if spec[id].level.is_some() { STATEMENT_BOOST } else { 1.0 }
    }
}
