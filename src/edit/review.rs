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
        let candidate = |sentences: Vec<SentenceId>| {
            let name = Candidate::name_for(spec, &sentences);
            // Only the revision that a row links can give it new words.
            let Some(claim) = item.claim().filter(|claim| claim.open_revision().is_none()) else {
                return Candidate { name, sentences, accepted: None, gives_up: Vec::new() };
            };
            let accepted = decision::accepted_text(judge, claim, &sentences);
            let gives_up = judge.revisions_given_up(claim, &accepted, &sentences);
            Candidate { name, sentences, accepted: Some(accepted), gives_up }
        };
        Question { item, candidates: finder.candidates(item).into_iter().map(candidate).collect() }
    };
    items.par_iter().map(ask).collect()
}
