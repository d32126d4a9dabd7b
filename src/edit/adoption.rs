//! Writes a row for a check id that appears in results but in no requirement file: `fix --adopt` and `fix --retire`.

use super::{
    addition::{self, NewQuote},
    plan::{Action, Plan},
    rewrite::RowValues,
};
use crate::{
    error::{Error, Result},
    judge::{Judge, search::Finder},
    rows::Subject,
    spec::{AreaKind, SentenceId},
    text::{self, written::with_single_spaces},
    trace::{Check, Trace, TracedFile, review::NO_RULE_TOPIC},
};

const NO_RULE_REASON: &str = "This check tests no rule of the spec.";

/// Plans a new row and its lock entry for the check `id`.
///
/// The row quotes the sentences in `at`, or the best match for the check if `at` is empty. It goes into the file of
/// `into`, or into the likeliest file.
pub(super) fn plan(judge: &Judge, id: &str, into: Option<Subject>, at: &[SentenceId]) -> Result<Plan> {
    let trace = &judge.trace;
    let check = trace.checks.get(id);
    let sentences = match (check, at) {
        (Some(check), []) if !check.rows.is_empty() => {
            return Err(Error::Refused(format!(
                "{id} already has a row; to add another, name its sentence with `--at`"
            )));
        }
        (Some(check), []) => Finder::everywhere(judge).for_check(check).take(1).collect(),
        (None, []) => {
            let near = text::nearest(id, trace.undeclared_checks().map(|check| check.id.as_str()));
            let hint = near.map_or(
                "pass the results that have it with `--results`, or name its sentence with `--at`".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            return Err(Error::CannotRun(format!("no result has the check id `{id}`; {hint}")));
        }
        _ => at.to_vec(),
    };
    let Some(&first) = sentences.first() else {
        return Err(Error::Refused(format!("no statement was found for {id}; name its sentence with `--at`")));
    };
    if trace.rows_on(first).any(|(row, _)| row.check().is_some_and(|own| **own == *id)) {
        return Err(Error::Refused(format!("{id} already has a row on that sentence")));
    }
    let subject = into.unwrap_or_else(|| likeliest_subject(trace, id, check, first));
    let values = RowValues { check: Some(id), ..RowValues::default() };
    addition::plan(judge, Action::Adopt, values, &[(subject, NewQuote::of(judge, &sentences)?)])
}

/// Plans a retired row for a check that tests no rule. The row has the check's description in place of a quote.
pub(super) fn retire(judge: &Judge, check: &Check, reason: Option<&str>, into: Option<Subject>) -> Result<Plan> {
    let subject = into.unwrap_or_else(|| Subject::Topic(NO_RULE_TOPIC.to_owned()));
    let text = with_single_spaces(check.description().unwrap_or(&check.id)).trim().to_owned();
    let values = RowValues { check: Some(&check.id), retired: reason.or(Some(NO_RULE_REASON)), ..RowValues::default() };
    addition::plan(judge, Action::Retire, values, &[(subject, NewQuote { text, url: None, sentences: Vec::new() })])
}

/// Chooses the proposal or topic whose file should get a new row for the check `id`.
///
/// The choices, in order, are the proposal named in the id, the only file with a check from the same scenarios, and the
/// proposal or page that `sentence` is in.
pub(super) fn likeliest_subject(trace: &Trace, id: &str, check: Option<&Check>, sentence: SentenceId) -> Subject {
    let scenarios = check.map_or(&[][..], |check| &check.scenarios);
    let has_same_scenarios = |file: &&TracedFile| {
        let mut checks = trace.rows_of(file).iter().filter_map(|row| trace.check_of(row));
        !scenarios.is_empty() && checks.any(|other| other.scenarios == scenarios)
    };
    let sharing: Vec<_> = trace.files.iter().filter(has_same_scenarios).collect();
    match (trace.conventions().proposal_of_check(id), &sharing[..]) {
        (Some(number), _) => trace.proposal(number),
        (None, &[file]) => file.written.subject.clone(),
        _ => match trace.spec.area_of(sentence.page).kind {
            AreaKind::Proposal(number) => trace.proposal(number),
            _ => {
                let page = trace.spec[sentence.page].name_in_route();
                Subject::Topic(if page.is_empty() { "general" } else { page }.to_owned())
            }
        },
    }
}
