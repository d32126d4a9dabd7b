//! Builds the questions that `review` asks: which sentence a row now quotes, which sentence a check id tests, or what
//! row a statement should get.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{adoption, decision, ids};
use crate::{
    judge::{Judge, search::Finder},
    rows::Subject,
    spec::SentenceId,
    trace::review::{Candidate, Item, Question, StatementQuestion},
};

/// Pairs each item of the review queue with its candidate sentences and the effect of choosing each one.
pub(crate) fn questions<'a>(judge: &Judge, items: &[Item<'a>]) -> Vec<Question<'a>> {
    let finder = Finder::everywhere(judge);
    items.par_iter().map(|&item| question(judge, item, finder.candidates(item))).collect()
}

/// Asks about an item with other candidates: the sentences that fit the words which a person searched for.
pub(crate) fn searched_question<'a>(judge: &Judge, item: Item<'a>, words: &str) -> Question<'a> {
    question(judge, item, Finder::everywhere(judge).search_for(item, words).into_iter().map(|id| vec![id]).collect())
}

fn question<'a>(judge: &Judge, item: Item<'a>, choices: Vec<Vec<SentenceId>>) -> Question<'a> {
    let candidate = |sentences: Vec<SentenceId>| {
        let name = Candidate::name_for(&judge.trace.spec, &sentences);
        // Only the revision that a row links can give it new words.
        let Some(claim) = item.claim().filter(|claim| claim.open_revision().is_none()) else {
            return Candidate { name, sentences, accepted: None, gives_up: Vec::new() };
        };
        let accepted = decision::accepted_text(judge, claim, &sentences);
        let gives_up = judge.revisions_given_up(claim, &accepted, &sentences);
        Candidate { name, sentences, accepted: Some(accepted), gives_up }
    };
    Question { item, candidates: choices.into_iter().map(candidate).collect() }
}

/// Pairs each statement with the ids that may test it, and with an id for a drafted row. `into` names the proposal or
/// topic for new rows.
pub(crate) fn about_statements<'a>(
    judge: &'a Judge,
    statements: &[SentenceId],
    into: Option<&str>,
) -> Vec<StatementQuestion<'a>> {
    let trace = &judge.trace;
    let taken = trace.checks.keys().map(|id| id.as_str()).collect();
    let subject_of = |&statement: &SentenceId| match into {
        Some(name) => Subject::named(name, trace.conventions()),
        None => adoption::likeliest_subject(trace, "", None, statement),
    };
    let mut by_subject: IndexMap<Subject, Vec<SentenceId>> = IndexMap::new();
    statements.iter().for_each(|statement| by_subject.entry(subject_of(statement)).or_default().push(*statement));
    // A script may draft a row for each question, so the ids of one file are made together, and differ from each other.
    let mut draft_ids = FxHashMap::default();
    for (subject, statements) in &by_subject {
        draft_ids.extend(statements.iter().zip(ids::for_statements(&trace.spec, subject, statements, &taken)));
    }
    let question = |(statement, checks): (&SentenceId, _)| StatementQuestion {
        statement: *statement,
        checks,
        draft_id: draft_ids[statement].clone(),
        subject: subject_of(statement),
    };
    statements.iter().zip(Finder::everywhere(judge).checks_for(statements)).map(question).collect()
}
