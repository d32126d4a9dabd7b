//! Builds the questions that `review` asks: which sentence a row now quotes, or which sentence a check id tests.

use rayon::prelude::*;

use super::decision;
use crate::{
    judge::{Judge, search::Finder},
    spec::SentenceId,
    trace::review::{Candidate, Item, Question},
};

/// Pairs each item of the review queue with its candidate sentences and the effect of choosing each one.
pub(crate) fn questions<'a>(judge: &Judge, items: &[Item<'a>]) -> Vec<Question<'a>> {
    let (spec, finder) = (&judge.trace.spec, Finder::everywhere(judge));
    let ask = |&item: &Item<'a>| {
        let candidate = |sentences: Vec<SentenceId>| Candidate {
            accepted: item.claim().map(|claim| decision::accepted_text(judge, claim, &sentences)),
            gives_up: item.claim().map_or(Vec::new(), |claim| decision::gives_up(spec, claim, &sentences)),
            name: Candidate::name_for(spec, &sentences),
            sentences,
        };
        Question { item, candidates: finder.candidates(item).into_iter().map(candidate).collect() }
    };
    items.par_iter().map(ask).collect()
}
