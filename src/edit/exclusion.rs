//! Implements `fix --exclude`, which records why some statements of the spec are not tested.

use rayon::prelude::*;

use super::{
    addition::{self, NewQuote},
    adoption,
    plan::{Action, Plan},
    rewrite::RowValues,
};
use crate::{
    error::{Error, Result},
    judge::Judge,
    rows::Subject,
    spec::{SentenceId, Statement},
    trace::{State, Trace},
};

/// Plans an exclusion for the statement named `target`, or for each uncovered MUST and SHOULD under that address.
///
/// Each statement gets a row of its own, so a rule that the spec gains there later is uncovered.
pub(super) fn plan(
    judge: &Judge,
    target: &str,
    reason: &str,
    issue: Option<&str>,
    into: Option<Subject>,
) -> Result<Plan> {
    let trace = &judge.trace;
    let quote = |id: SentenceId| {
        let subject = into.clone().unwrap_or_else(|| adoption::likeliest_subject(trace, "", None, id));
        Ok((subject, NewQuote::of(judge, &[id])?))
    };
    let quotes: Vec<_> = statements_named(trace, target)?.into_par_iter().map(quote).collect::<Result<_>>()?;
    if quotes.is_empty() {
        return Ok(Plan { has_nothing_to_exclude: true, ..Plan::default() });
    }
    addition::plan(judge, Action::Exclude, RowValues { excluded: Some(reason), issue, ..RowValues::default() }, &quotes)
}

fn statements_named(trace: &Trace, target: &str) -> Result<Vec<SentenceId>> {
    let spec = &trace.spec;
    if let Some(id) = spec.sentence_named(target) {
        return match (spec[id].level, trace.state_of(id)) {
            (None, _) => Err(Error::Refused(format!("{target} has no MUST, SHOULD or MAY, so it needs no exclusion"))),
            (_, State::Uncovered) => Ok(vec![id]),
            (_, state) => Err(Error::Refused(format!(
                "{target} is {} already; run `sep-trace show {target}` to see what covers it",
                state.name()
            ))),
        };
    }
    // An empty prefix would reach the whole spec, and is more likely a shell variable that was not set.
    let all = if target.trim().is_empty() { Ok(Vec::new()) } else { Statement::all_under(spec, target) };
    match all {
        Ok(all) if all.is_empty() => Err(Error::CannotRun(format!("there is no statement under `{target}`"))),
        Ok(all) => {
            let uncovered =
                all.iter().filter(|each| each.level.needs_row() && trace.state_of(each.id) == State::Uncovered);
            Ok(uncovered.map(|each| each.id).collect())
        }
        Err(Error::CannotRun(_)) if !target.contains(['/', '#', '.']) => Err(Error::Refused(format!(
            "no statement or page is named {target}; the spec may have changed. Run `sep-trace review --uncovered` to see the current names"
        ))),
        Err(error) => Err(error),
    }
}
