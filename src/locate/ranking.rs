//! Ranks sentences for some words by BM25 over fields, with no threshold: it offers, and decides nothing.
//!
//! For "stdio clients retry", a sentence earns the full weight of "retry" by having it, less of "clients" when only its
//! lead-in has that, and less again of "stdio" when that is only the name of its page.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{
    Locator,
    nearness::{self, Kin},
    thresholds::*,
};
use crate::{
    spec::{AreaId, SentenceId, Spec, Statement, Target, page::Kind},
    text::{
        actor,
        keyword::{self, Keyword},
        terms::{Stem, Term, term},
        words,
    },
};

/// What to rank by.
#[derive(Default)]
pub(crate) struct Wanted {
    terms: FxHashMap<Term, f32>,
    keywords: Vec<Keyword>,
    /// Whether it is some rule, and not a sentence in particular.
    pub(crate) is_for_a_rule: bool,
    /// The places that it is said to be near.
    pub(crate) near: Vec<Target>,
    /// The party that it is said to bind.
    pub(crate) actor: Option<&'static str>,
}

impl Wanted {
    pub(crate) fn saying(self, text: &str) -> Self {
        self.with(text, 1.0)
    }

    /// Words that are only about the sentence, such as those of an id.
    pub(crate) fn hinted(self, text: &str) -> Self {
        self.with(text, HINT_WEIGHT)
    }

    fn has_keyword_of(&self, spec: &Spec, id: SentenceId) -> bool {
        let own = || keyword::keywords(spec.page(id.page).words_of(id.index)).chain(spec[id].inherits);
        !self.keywords.is_empty() && spec[id].level.is_some() && own().any(|keyword| self.keywords.contains(&keyword))
    }

    fn with(mut self, text: &str, weight: f32) -> Self {
        let normal = words::normal(&text.replace('`', ""));
        for term in words::split(&normal).filter_map(term).collect::<FxHashSet<_>>() {
            let known = self.terms.entry(term).or_default();
            *known = known.max(weight) + known.min(weight) * SAID_AGAIN;
        }
        self.keywords.extend(keyword::keywords(&normal));
        self
    }
}

/// So many terms are compared with a word at once.
const LANES: usize = 16;

/// The wanted terms in their order, each with its weight in one area.
struct Weighed {
    weights: Vec<(Term, f32)>,
    /// The same terms, filled up with zeros.
    lanes: Vec<[Term; LANES]>,
}

impl<'a> Locator<'a> {
    /// The sentences of some areas that are `allowed`, best first, with one for each table row.
    pub(crate) fn likeliest(
        &self,
        wanted: &Wanted,
        areas: &[AreaId],
        allowed: &dyn Fn(SentenceId) -> bool,
    ) -> impl Iterator<Item = SentenceId> + use<'a> {
        let mut ranked: Vec<_> = areas.iter().flat_map(|&area| self.scored(wanted, area, allowed)).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (spec, mut rows, mut wordings) = (self.spec, FxHashSet::default(), FxHashSet::default());
        let is_for_a_rule = wanted.is_for_a_rule;
        ranked.into_iter().map(|(_, id)| id).filter(move |&id| {
            let row = if let Kind::Cell { row_start, .. } = spec[id].kind { row_start as usize } else { id.index };
            let phrase: Vec<_> = spec
                .page(id.page)
                .context_of(id.index)
                .chain([id.index])
                .map(|at| spec.page(id.page).words_of(at))
                .collect();
            rows.insert((id.page, row)) && (!is_for_a_rule || wordings.insert(phrase))
        })
    }

    /// Whether the prose has a statement with the same keyword that says most of what this one does.
    pub(crate) fn is_restatement(&self, id: SentenceId) -> bool {
        let (spec, area) = (self.spec, self.spec[id.page].area);
        let wanted = Wanted::default().saying(&spec.page(id.page).statement_text(id.index));
        let is_prose = |other: SentenceId| !spec.is_reference(other.page) && wanted.has_keyword_of(spec, other);
        let terms = self.weighed(&wanted, area);
        let all: f32 = terms.weights.iter().map(|(_, weight)| weight).sum();
        self.likeliest(&wanted, &[area], &is_prose)
            .take(TRIES)
            .any(|other| self.shared(other, &terms).0 >= RESTATED * all)
    }

    fn weighed(&self, wanted: &Wanted, area: AreaId) -> Weighed {
        let index = self.indexes.of(area);
        let mut terms: Vec<_> =
            wanted.terms.iter().map(|(&term, weight)| (term, weight * index.rarity(term))).collect();
        terms.sort_unstable_by_key(|&(term, _)| term);
        let lanes = |some: &[(Term, f32)]| std::array::from_fn(|at| some.get(at).map_or(0, |&(term, _)| term));
        Weighed { lanes: terms.chunks(LANES).map(lanes).collect(), weights: terms }
    }

    fn scored(&self, wanted: &Wanted, area: AreaId, allowed: &dyn Fn(SentenceId) -> bool) -> Vec<(f32, SentenceId)> {
        let (spec, terms, nowhere) = (self.spec, self.weighed(wanted, area), Target::default());
        let is_offered = |&id: &SentenceId| {
            allowed(id)
                && wanted.near.iter().chain([&nowhere]).any(|target| spec.is_normative(id, target))
                && !matches!(spec[id].kind, Kind::Cell { is_header: true, .. })
        };
        let mut offered = Vec::new();
        let mut add = |places: &[SentenceId]| {
            let before = offered.len();
            offered.extend(places.iter().copied().filter(is_offered).take(REPEATS));
            offered.len() > before
        };
        self.indexes.of(area).heaviest(&terms.weights).filter(|places| add(places)).nth(SHORTLIST - 1);
        // A cited section's rule may share no more than its heading with the words.
        let cited = wanted
            .near
            .iter()
            .filter(|target| target.area == Some(area))
            .filter_map(|target| target.page.zip(target.section));
        let by_place = cited
            .flat_map(|(page, section)| Statement::all_in(spec, page, section).take(SHORTLIST))
            .map(|each| each.id);
        let score = |id: SentenceId| {
            let (shared, length) = self.shared(id, &terms);
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length as f32 / USUAL_TERMS;
            (shared / (1.0 + SATURATION * length) * self.boost(id, wanted), id)
        };
        offered.extend(by_place.filter(is_offered));
        offered.sort_unstable();
        offered.dedup();
        offered.into_iter().map(|id| score(spec.original_of(id))).filter(|(score, _)| *score > 0.0).collect()
    }

    /// The stems of a sentence and of all around it, each with what a term counts there. Its own come first.
    fn fields_of(&self, SentenceId { page: id, index }: SentenceId) -> SmallVec<[(f32, &[Stem]); 16]> {
        let page = self.spec.page(id);
        let parent = |&at: &usize| (at != 0).then(|| page.sections[at].parent);
        let sections = std::iter::successors(Some(page.sentences[index].section()), parent);
        let mut fields = SmallVec::from_slice(&[(1.0, page.stems_of(index))]);
        fields.extend(page.context_of(index).map(|at| (CONTEXT_FIELD, page.stems_of(at))));
        fields.extend(page.unit_of(index).filter(|&at| at != index).map(|at| (NEIGHBOUR_FIELD, page.stems_of(at))));
        fields.extend(sections.map(|at| (TITLE_FIELD, page.stems_of_title(at))));
        fields.push((TITLE_FIELD, &self.indexes.of(self.spec[id].area).names[&id][..]));
        fields
    }

    /// The weight of the terms that a sentence has, and how many terms it has in all.
    fn shared(&self, id: SentenceId, terms: &Weighed) -> (f32, usize) {
        let fields = self.fields_of(id);
        let weight_of = |(lanes, weights): (&[Term; LANES], &[(Term, f32)])| {
            let mut shares = [0.0; LANES];
            // The first field that has a term decides its share.
            for &(share, stems) in fields.iter().rev() {
                for term in stems.iter().map(|stem| stem.term().unwrap_or(0)) {
                    shares = std::array::from_fn(|at| if lanes[at] == term { share } else { shares[at] });
                }
            }
            weights.iter().zip(shares).map(|((_, weight), share)| weight * share).sum::<f32>()
        };
        let sum = terms.lanes.iter().zip(terms.weights.chunks(LANES)).map(weight_of).sum();
        (sum, fields[0].1.iter().filter_map(|stem| stem.term()).count())
    }

    fn boost(&self, id: SentenceId, wanted: &Wanted) -> f32 {
        let (spec, page) = (self.spec, self.spec.page(id.page));
        let nearness = |target: &Target| match nearness::kin(spec, target, id.page) {
            Kin::Reference | Kin::Stranger => 1.0,
            _ if nearness::is_under_anchor(spec, target, id) => NEAR_BOOST * ANCHOR_BOOST,
            _ => NEAR_BOOST,
        };
        let binds_counterpart =
            |actor| page.party_bound_by(id.index).is_some_and(|bound| actor::are_counterparts(bound, actor));
        let factors = [
            (spec.is_reference(id.page), REFERENCE_BOOST),
            (wanted.has_keyword_of(spec, id), KEYWORD_BOOST),
            (spec[id].level.is_some(), if wanted.is_for_a_rule { RULE_BOOST } else { STATEMENT_BOOST }),
            (wanted.actor.is_some_and(binds_counterpart), OTHER_PARTY_BOOST),
        ];
        let applying = factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor);
        wanted.near.iter().map(nearness).fold(1.0, f32::max) * applying.product::<f32>()
    }
}
