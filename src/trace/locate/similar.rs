//! Finds the sentence that says in other words what one sentence of a quote says.

use std::ops::Range;

use super::{
    index::{Index, Term, term},
    nearness::{self, Kin},
    quote::Claim,
};
use crate::{
    spec::{
        Citation, PageId, SentenceId, Spec,
        page::{Kind, Page},
    },
    text::{
        keyword::{Keyword, Level, is_plain_modal},
        words,
    },
};

/// How many of the sentences with the most words in common are scored, near the cited page and elsewhere.
const CANDIDATES: usize = 24;

/// The likeness that a sentence needs. The further from the link, the likelier that it is another rule.
const UNDER_ANCHOR: f32 = 0.38;
const NEARBY: f32 = 0.47;
const ELSEWHERE: f32 = 0.66;
/// A sentence that already stood beside the quoted one in some revision is hardly its new wording.
const OLD_NEIGHBOUR: f32 = 0.85;
/// What a sentence with no keyword needs on top, when the quote has one.
const NO_KEYWORD: f32 = 0.08;

pub(super) struct Search<'a> {
    pub(super) spec: &'a Spec,
    pub(super) citation: &'a Citation,
    pub(super) index: &'a Index,
    /// The cited page, its children and its namesakes.
    pub(super) nearby: Vec<Range<PageId>>,
    /// The revisions in which the quote stands word for word.
    pub(super) homes: Vec<&'a Index>,
}

pub(super) struct Rewording {
    pub(super) id: SentenceId,
    /// The sentence with those around it that the quote draws on, in page order.
    pub(super) reading: Vec<usize>,
}

/// A text as the two sets that likeness compares.
struct Profile {
    terms: Vec<Term>,
    pairs: Vec<(Term, Term)>,
}

impl Profile {
    fn of<'a>(normal: impl IntoIterator<Item = &'a str>) -> Self {
        // All keywords count as one here, since a changed keyword is what must be found.
        const MODAL: Term = 0;
        let is_modal = |word: &str| Keyword::parse(word).is_some() || is_plain_modal(word);
        let all = normal.into_iter().flat_map(words::split);
        let sequence: Vec<Term> =
            all.filter_map(|word| if is_modal(word) { Some(MODAL) } else { term(word) }).collect();
        let pairs = sorted_set(sequence.windows(2).map(|pair| (pair[0], pair[1])).collect());
        Self { terms: sorted_set(sequence.into_iter().filter(|&term| term != MODAL).collect()), pairs }
    }
}

fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

fn shared<T: Ord>(set: &[T], other: &[T]) -> f32 {
    set.iter().filter(|item| other.binary_search(item).is_ok()).count() as f32
}

impl Search<'_> {
    pub(super) fn best(&self, claim: &Claim) -> Option<Rewording> {
        let quoted = Profile::of([claim.quoted.as_str()]);
        let is_normative = Level::of(&claim.quoted).is_some();
        let passing = self.candidates(&quoted.terms).into_iter().filter_map(|id| {
            let page = self.spec.page(id.page);
            let reading = reading(page, id.index, &quoted);
            let likeness = likeness(page, id.index, &reading, &quoted);
            let has_keyword = reading.iter().any(|&at| Level::of(page.words_of(at)).is_some());
            let margin = likeness - self.needed(id) - if is_normative && !has_keyword { NO_KEYWORD } else { 0.0 };
            // Nearness counts for half: enough to pick between twins, too little to beat a clearly better sentence.
            (margin >= 0.0).then_some((likeness + margin, Rewording { id, reading }))
        });
        let distance = |found: &Rewording| (nearness::distance(self.spec, self.citation, found.id.page), found.id);
        let best = passing.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| distance(&b.1).cmp(&distance(&a.1))));
        best.map(|(_, rewording)| rewording)
    }

    fn candidates(&self, terms: &[Term]) -> Vec<SentenceId> {
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for places in self.index.sharing(terms) {
            let kind = self.spec.page(places[0].page).sentences[places[0].index].kind;
            if matches!(kind, Kind::Code | Kind::Heading) {
                continue;
            }
            let within = |pages: &Range<PageId>| {
                let from = |page| places.partition_point(|place| place.page < page);
                places[from(pages.start)..from(pages.end)].iter().take(CANDIDATES / 4)
            };
            let before = near.len();
            near.extend(self.nearby.iter().flat_map(within));
            if near.len() == before && far.len() < CANDIDATES {
                // The neighbours in page order share the most folders with the cited page.
                let split = places.partition_point(|place| Some(place.page) < self.citation.page);
                far.extend(&places[split.saturating_sub(1)..places.len().min(split + 1)]);
            }
            if near.len() >= CANDIDATES {
                break;
            }
        }
        near.extend::<Vec<SentenceId>>(far);
        near
    }

    fn needed(&self, id: SentenceId) -> f32 {
        let words = self.spec.page(id.page).words_of(id.index);
        let is_nearby = nearness::kin(self.spec, self.citation, id.page) <= Kin::Namesake;
        if self.homes.iter().any(|home| home.has_sentence(words)) {
            OLD_NEIGHBOUR
        } else if !is_nearby {
            ELSEWHERE
        } else if nearness::is_under_anchor(self.spec, self.citation, id) {
            UNDER_ANCHOR
        } else {
            NEARBY
        }
    }
}

/// The sentence, the lead-ins that it needs, and those of its other surroundings that the quote mostly repeats.
fn reading(page: &Page, index: usize, quoted: &Profile) -> Vec<usize> {
    let mut reading = page.reading_of(index);
    let is_repeated = |&at: &usize| {
        let terms = Profile::of([page.words_of(at)]).terms;
        2.0 * shared(&terms, &quoted.terms) > terms.len() as f32
    };
    reading.extend(page.lead_ins_of(index).filter(is_repeated));
    if let Kind::Cell { row_start, .. } = page.sentences[index].kind {
        reading.extend((row_start as usize..index).filter(|&at| page.sentences[at].level.is_none()));
    }
    sorted_set(reading)
}

/// From 0 to 1. A quote is often a part of its sentence, so words that only the quote has weigh more.
fn likeness(page: &Page, index: usize, reading: &[usize], quoted: &Profile) -> f32 {
    let own = Profile::of([page.words_of(index)]);
    let read = Profile::of(reading.iter().map(|&at| page.words_of(at)));
    let around = Profile::of(reading.iter().copied().chain(page.context_of(index)).map(|at| page.words_of(at)));
    let (in_own, in_reading) = (shared(&quoted.terms, &own.terms), shared(&quoted.terms, &read.terms));
    // A lead-in that the quote repeats says nothing about which of its bullets is meant.
    if in_own == 0.0 || (reading.len() > 1 && in_own < (own.terms.len() as f32 / 3.0).min(3.0)) {
        return 0.0;
    }
    let common = in_reading + (shared(&quoted.terms, &around.terms) - in_reading) / 2.0;
    let by_words = 3.0 * common / (2.0 * quoted.terms.len() as f32 + read.terms.len() as f32 + common - in_reading);
    let by_order = shared(&quoted.pairs, &read.pairs) / quoted.pairs.len().max(1) as f32;
    0.8 * by_words + 0.2 * by_order
}
