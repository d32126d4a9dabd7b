//! The queue of `review`: the claims that need a decision and the ids that need a row, with sentences to choose from.

use rayon::prelude::*;

use super::decision;
use crate::{
    judge::{Judge, search::Finder},
    spec::SentenceId,
    trace::review::{Candidate, Item, Question},
};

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
