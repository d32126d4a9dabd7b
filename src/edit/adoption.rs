//! Implements `fix --adopt`, which writes a row for a check id that appears in results but in no requirement file.

use super::{
    draft,
    insertion::{self, DASH, NewRow},
    plan::Plan,
};
use crate::{
    error::{Error, Result},
    io::{paths, write::Edit},
    judge::{Judge, search::Finder},
    rows::Subject,
    spec::{AreaKind, SentenceId},
    text,
    trace::{Check, Trace, TracedFile},
};

/// The row that `fix --adopt` adds, and the file that it goes into.
pub(crate) struct Adopted {
    pub(crate) check: String,
    pub(crate) text: String,
    pub(crate) url: String,
    pub(crate) file: String,
}

/// Plans a new row and its lock entry for the check `id`.
///
/// The row quotes the sentences in `at`, or the best match for the check if `at` is empty. It goes into the file of
/// `into`, or into the likeliest file.
pub(super) fn plan(judge: &Judge, id: &str, into: Option<Subject>, at: &[SentenceId]) -> Result<Plan> {
    let (trace, spec) = (&judge.trace, &judge.trace.spec);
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
    let whole = spec.with_context(&sentences);
    let url = spec
        .url_around(&whole)
        .ok_or_else(|| Error::Refused(format!("no sentence was found for {id}; name one with `--at`")))?;
    if trace.rows_on(sentences[0]).any(|(row, _)| row.check().is_some_and(|own| **own == *id)) {
        return Err(Error::Refused(format!("{id} already has a row on that sentence")));
    }
    let text = if let [only] = sentences[..] { spec.quote_of(only) } else { spec.as_quote(&whole) };
    let subject = into.unwrap_or_else(|| likeliest_subject(trace, id, check, sentences[0]));
    let row = NewRow { check: id, text: &text, url: &url };
    let edit = match trace.file_of(&subject).map(|file| &file.written) {
        Some(file) => {
            let by_hand = || {
                Error::Refused(format!(
                    "{} has a YAML layout that sep-trace cannot safely edit; add the row by hand",
                    file.source.name
                ))
            };
            Edit {
                path: file.path.clone(),
                before: Some(file.source.text.clone()),
                interim: None,
                after: Some(insertion::insert(file, &row).ok_or_else(by_hand)?),
            }
        }
        None => {
            let path = paths::parent(judge.lock_path()).join(subject.file_name());
            Edit {
                path,
                before: None,
                interim: None,
                after: Some(format!("{}\nrequirements:\n{}", draft::subject_line(&subject), row.lines(DASH))),
            }
        }
    };
    let sentences = &[judge.sentences_of(&text, &spec.resolve(&url)?, &whole), sentences].concat();
    let lock = judge.lock_new_row(id, &text, sentences);
    let adopted = Some(Adopted { check: id.to_owned(), file: paths::display(&edit.path), text, url });
    Ok(Plan { adopted, edits: [edit].into_iter().chain([lock]).collect(), ..Plan::default() })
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
