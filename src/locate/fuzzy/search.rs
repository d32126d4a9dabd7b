//! Finds the sentence that says in other words what one sentence of a quote says.
//!
//! A sentence that is 0.5 like the quote is its rewording under the cited anchor, where it needs 0.35, and another rule
//! on a far page, where it needs 0.59. Of those that pass, the one with the best likeness and margin wins.

use std::ops::RangeInclusive;

use super::{
    change,
    likeness::{Candidate, Profile},
};
use crate::{
    locate::{
        index::Index,
        nearness::{self, Kin},
        quote::Claim,
        thresholds::*,
        tokens::Tokens,
    },
    spec::{
        PageId, SentenceId, Spec, Target,
        page::{Kind, Sentence},
    },
    text::{
        keyword::{Keyword, Level},
        terms::{Term, term},
        words,
    },
};

pub(super) struct Search<'a> {
    pub(super) spec: &'a Spec,
    pub(super) target: &'a Target,
    pub(super) index: &'a Index,
    /// The cited page, its children and its namesakes.
    pub(super) nearby: Vec<RangeInclusive<PageId>>,
    /// The newest revision in which the quote stands word for word.
    pub(super) home: Option<&'a Index>,
    pub(super) is_taken: &'a (dyn Fn(SentenceId) -> bool + Sync),
}

pub(super) struct Rewording {
    pub(super) id: SentenceId,
    /// The sentence with those around it that the quote draws on, in page order.
    pub(super) phrase: Vec<usize>,
    pub(super) is_loose: bool,
    pub(super) likeness: f32,
}

struct Scored<'a> {
    id: SentenceId,
    candidate: Candidate<'a>,
    likeness: f32,
    /// The share of the quote's terms that the candidate has.
    kept: f32,
    /// Nearness counts in it too: enough to pick between twins, too little to beat a clearly better sentence.
    merit: f32,
}

impl Search<'_> {
    pub(super) fn best(&self, claim: &Claim) -> Option<Rewording> {
        self.best_among(claim, &|_| true, 0.0)
    }

    /// The best of the `wanted` sentences that has at least some likeness.
    pub(super) fn best_among(
        &self,
        claim: &Claim,
        wanted: &dyn Fn(SentenceId) -> bool,
        least: f32,
    ) -> Option<Rewording> {
        let quoted = Profile::of([claim.quoted.as_str()]);
        let bare = without_remark(claim).filter(|bare| bare.terms != quoted.terms);
        let after_keyword = words::split(&claim.quoted).skip_while(|word| Keyword::parse(word).is_none());
        let action: Vec<Term> = after_keyword.filter_map(term).take(ACTION_TERMS).collect();
        let level = Level::of(&claim.quoted);

        let score = |id: SentenceId| {
            let page = self.spec.page(id.page);
            let candidate = Candidate::new(page, id.index, &quoted);
            let best_of =
                |measure: &dyn Fn(&Profile) -> f32| bare.iter().chain([&quoted]).map(measure).fold(0.0, f32::max);
            let kept =
                Some(best_of(&|each| candidate.profile.share_of(&each.terms))).filter(|&kept| kept >= LEAST_KEPT)?;
            let likeness = best_of(&|each| candidate.likeness(each));
            let by_action = OTHER_ACTION * (1.0 - candidate.profile.share_of(&action));
            let doubt = match (level, candidate.phrase.iter().filter_map(|&at| Level::of(page.words_of(at))).max()) {
                (None, _) => 0.0,
                (_, None) => by_action + NO_KEYWORD,
                (ours, theirs) => by_action + if ours == theirs { 0.0 } else { OTHER_LEVEL },
            };
            let margin = Some(likeness - doubt).filter(|&left| left >= UNDER_ANCHOR)? - self.needed(id);
            (margin >= 0.0 && likeness >= least).then_some(Scored {
                id,
                candidate,
                likeness,
                kept,
                merit: likeness + margin,
            })
        };
        let mut passing: Vec<Scored> =
            self.candidates(&quoted.terms).into_iter().filter(|&id| wanted(id)).filter_map(score).collect();
        let distance = |scored: &Scored| (nearness::distance(self.spec, self.target, scored.id.page), scored.id);
        passing.sort_by(|a, b| b.merit.total_cmp(&a.merit).then_with(|| distance(a).cmp(&distance(b))));
        let is_sibling =
            |scored: &Scored| change::names_another_case(claim, self.spec.page(scored.id.page), scored.id.index);
        let best = passing
            .into_iter()
            .take(TRIES)
            .find(|scored| !self.has_better_origin(claim, scored) && !is_sibling(scored))?;
        let lacks_much = best.kept < CLOSELY_KEPT && (1.0 - best.kept) * quoted.terms.len() as f32 > FEW_LOST;
        let is_loose = lacks_much
            || best.candidate.lacks_run_of(LOST_PHRASE, &demanded(claim))
            || change::drops_an_alternative(claim, self.spec.page(best.id.page), &best.candidate.phrase);
        Some(Rewording { id: best.id, phrase: best.candidate.phrase, is_loose, likeness: best.likeness })
    }

    fn candidates(&self, terms: &[Term]) -> Vec<SentenceId> {
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for places in self.index.sharing(terms) {
            let Sentence { kind, level, .. } = self.spec.page(places[0].page).sentences[places[0].index];
            if level.is_none() && matches!(kind, Kind::Code | Kind::Heading | Kind::Cell { is_header: true, .. }) {
                continue;
            }
            let is_free = |&&id: &&SentenceId| !(self.is_taken)(id) && self.spec.is_normative(id, self.target);
            let within = |pages: &RangeInclusive<PageId>| {
                let from = places.partition_point(|place| place.page < *pages.start());
                let to = places.partition_point(|place| place.page <= *pages.end());
                places[from..to].iter().filter(is_free).take(REPEATS)
            };
            let before = near.len();
            near.extend(self.nearby.iter().flat_map(within));
            if near.len() == before && far.len() < CANDIDATES {
                // The neighbours in page order share the most folders with the cited page.
                let split = places.partition_point(|place| Some(place.page) < self.target.page);
                far.extend(places[split.saturating_sub(1)..places.len().min(split + 1)].iter().filter(is_free));
            }
            if near.len() >= CANDIDATES {
                break;
            }
        }
        near.extend::<Vec<SentenceId>>(far);
        near
    }

    fn needed(&self, id: SentenceId) -> f32 {
        if nearness::kin(self.spec, self.target, id.page) > Kin::Namesake {
            ELSEWHERE
        } else if nearness::is_under_anchor(self.spec, self.target, id) {
            UNDER_ANCHOR
        } else {
            NEARBY
        }
    }

    /// Whether, in a revision that has the quote, another sentence is clearly more like the candidate. Then the
    /// candidate is that sentence's new wording, and the quoted rule was deleted beside it.
    fn has_better_origin(&self, claim: &Claim, Scored { candidate, likeness, .. }: &Scored) -> bool {
        let Some(home) = self.home.filter(|_| *likeness < CERTAIN) else { return false };
        home.sharing(&candidate.profile.terms).take(ORIGINS).any(|places| {
            let (page, index) = (self.spec.page(places[0].page), places[0].index);
            let origin = Candidate::new(page, index, &candidate.profile);
            // The quote's own sentence is no other, although the quote may go on into code.
            candidate.likeness(&origin.profile) >= ORIGIN.max(likeness + LEAD)
                && !claim.quoted.starts_with(page.words_of(index))
        })
    }
}

/// The terms after the claim's first keyword, in order, without its asides.
fn demanded(claim: &Claim) -> Vec<Term> {
    let (text, words) = claim.rendered();
    let tokens = Tokens::of(&text, &words);
    let action = tokens.words.iter().zip(&tokens.in_aside).skip_while(|(word, _)| Keyword::parse(word).is_none());
    action.filter(|(_, in_aside)| !**in_aside).filter_map(|(word, _)| term(word)).collect()
}

/// What stands in brackets at the end may be the author's remark.
fn without_remark(claim: &Claim) -> Option<Profile> {
    let (text, words) = claim.rendered();
    let tokens = Tokens::of(&text, &words);
    let end = tokens.in_aside.iter().rposition(|in_aside| !in_aside)?;
    Some(Profile::of(tokens.words[..=end].iter().copied())).filter(|bare| bare.terms.len() >= FEWEST_TERMS)
}
