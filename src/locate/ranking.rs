//! Ranks sentences for some words by BM25 over fields, with no threshold: it offers, and decides nothing.
//!
//! For "stdio clients retry", a sentence earns the full weight of "retry" by having it, less of "clients" when only its
//! lead-in has that, and less again of "stdio" when that is only the name of its page.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Locator,
    index::{Term, term},
    nearness::{self, Kin},
    thresholds::*,
};
use crate::{
    spec::{AreaId, SentenceId, Spec, Statement, Target, page::Kind},
    text::{
        actor,
        keyword::{self, Keyword, Level},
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
        let mut own = keyword::keywords(spec.page(id.page).words_of(id.index)).chain(spec[id].inherits);
        own.any(|keyword| self.keywords.contains(&keyword))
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

impl Locator<'_> {
    /// The sentences of some areas that are `allowed`, best first, with one for each table row.
    pub(crate) fn likeliest(
        &self,
        wanted: &Wanted,
        areas: &[AreaId],
        allowed: &dyn Fn(SentenceId) -> bool,
    ) -> Vec<SentenceId> {
        let mut ranked: Vec<_> = areas.iter().flat_map(|&area| self.scored(wanted, area, allowed)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (spec, mut rows, mut wordings) = (self.spec, FxHashSet::default(), FxHashSet::default());
        ranked.retain(|&(_, id)| {
            let row = if let Kind::Cell { row_start, .. } = spec[id].kind { row_start as usize } else { id.index };
            let phrase: Vec<_> = spec
                .page(id.page)
                .context_of(id.index)
                .chain([id.index])
                .map(|at| spec.page(id.page).words_of(at))
                .collect();
            rows.insert((id.page, row)) && (!wanted.is_for_a_rule || wordings.insert(phrase))
        });
        ranked.into_iter().map(|(_, id)| id).collect()
    }

    /// Whether the prose has a statement with the same keyword that says most of what this one does.
    pub(crate) fn is_restatement(&self, id: SentenceId) -> bool {
        let (spec, area) = (self.spec, self.spec[id.page].area);
        let wanted = Wanted::default().saying(&spec.page(id.page).statement_text(id.index));
        let is_prose = |other: SentenceId| !spec.is_reference(other.page) && wanted.has_keyword_of(spec, other);
        let terms = self.weighed(&wanted, area);
        let all: f32 = terms.iter().map(|(_, weight)| weight).sum();
        self.likeliest(&wanted, &[area], &is_prose)
            .into_iter()
            .take(TRIES)
            .any(|other| self.shared(other, &terms).0 >= RESTATED * all)
    }

    fn weighed(&self, wanted: &Wanted, area: AreaId) -> Vec<(Term, f32)> {
        let index = self.indexes.of(area);
        let mut terms: Vec<_> =
            wanted.terms.iter().map(|(&term, weight)| (term, weight * index.rarity(term))).collect();
        terms.sort_unstable_by_key(|&(term, _)| term);
        terms
    }

    fn scored(&self, wanted: &Wanted, area: AreaId, allowed: &dyn Fn(SentenceId) -> bool) -> Vec<(f32, SentenceId)> {
        let (spec, terms, nowhere) = (self.spec, self.weighed(wanted, area), Target::default());
        let is_offered = |&id: &SentenceId| {
            allowed(id)
                && wanted.near.iter().chain([&nowhere]).any(|target| spec.is_normative(id, target))
                && !matches!(spec[id].kind, Kind::Cell { is_header: true, .. })
        };
        let offered =
            |places: &[SentenceId]| places.iter().copied().filter(is_offered).take(REPEATS).collect::<Vec<_>>();
        let by_words = self
            .indexes
            .of(area)
            .heaviest(&terms)
            .map(offered)
            .filter(|each| !each.is_empty())
            .take(SHORTLIST)
            .flatten();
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
        by_words
            .chain(by_place.filter(is_offered))
            .map(|id| spec.original_of(id))
            .map(score)
            .filter(|(score, _)| *score > 0.0)
            .collect()
    }

    /// The weight of the terms that a sentence has, and how many terms it has in all.
    fn shared(&self, id: SentenceId, terms: &[(Term, f32)]) -> (f32, usize) {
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
        (terms.iter().map(|(term, weight)| weight * share(term)).sum(), fields[0].1.len())
    }

    fn boost(&self, id: SentenceId, wanted: &Wanted) -> f32 {
        let (spec, page) = (self.spec, self.spec.page(id.page));
        let nearness = |target: &Target| match nearness::kin(spec, target, id.page) {
            Kin::Reference | Kin::Stranger => 1.0,
            _ if nearness::is_under_anchor(spec, target, id) => NEAR_BOOST * ANCHOR_BOOST,
            _ => NEAR_BOOST,
        };
        let phrase = page.phrase_of(id.index);
        let before_keyword = phrase
            .iter()
            .flat_map(|&at| words::split(page.words_of(at)))
            .take_while(|word| Keyword::parse(word).is_none());
        let bound =
            before_keyword.filter_map(actor::named_by).last().filter(|_| spec[id].level.is_some_and(Level::needs_row));
        let factors = [
            (spec.is_reference(id.page), REFERENCE_BOOST),
            (wanted.has_keyword_of(spec, id), KEYWORD_BOOST),
            (spec[id].level.is_some(), if wanted.is_for_a_rule { RULE_BOOST } else { STATEMENT_BOOST }),
            (
                bound.zip(wanted.actor).is_some_and(|(bound, wanted)| actor::are_counterparts(bound, wanted)),
                OTHER_PARTY_BOOST,
            ),
        ];
        let applying = factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor);
        wanted.near.iter().map(nearness).fold(1.0, f32::max) * applying.product::<f32>()
    }
}
