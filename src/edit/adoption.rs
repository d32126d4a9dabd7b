//! Writes a row for an id that has none.

use super::{
    draft,
    find::Finder,
    insertion::{self, DASH, NewRow},
    plan::Plan,
};
use crate::{
    error::{Error, Result},
    io::{paths, write::Edit},
    rows::{Subject, lock::LockEntry},
    spec::{AreaKind, SentenceId},
    text,
    trace::{Check, Trace},
};

/// A row that was written.
pub(crate) struct Adopted {
    pub(crate) check: String,
    pub(crate) text: String,
    pub(crate) url: String,
    pub(crate) file: String,
}

/// `at` has a sentence for each piece, or none for the likeliest.
pub(super) fn plan(trace: &Trace, id: &str, into: Option<Subject>, at: &[SentenceId]) -> Result<Plan> {
    let (spec, finder) = (&trace.spec, Finder::everywhere(trace));
    let check = trace.check(id);
    let sentences = match (check, at) {
        (Some(check), []) if check.has_row() => {
            return Err(Error::Refused(format!("{id} has a row; to give it another, name that sentence with `--at`")));
        }
        (Some(check), []) => finder.for_check(check).take(1).collect(),
        (None, []) => {
            let near = text::nearest(id, trace.undeclared_checks().map(|check| check.id.as_str()));
            let hint = near.map_or("name its results, or its sentence with `--at`".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(Error::CannotRun(format!("no run emits `{id}`; {hint}")));
        }
        _ => at.to_vec(),
    };
    let whole = spec.in_full(&sentences);
    let url = spec
        .url_around(&whole)
        .ok_or_else(|| Error::Refused(format!("no sentence was found for {id}; name one with `--at`")))?;
    if trace.rows_on(sentences[0]).any(|row| row.check().is_some_and(|own| **own == *id)) {
        return Err(Error::Refused(format!("{id} already has a row on that sentence")));
    }
    let text = if let [only] = sentences[..] { spec.quote_of(only) } else { spec.as_quote(&whole) };
    let (subject, row) = (
        into.unwrap_or_else(|| likeliest_subject(trace, id, check, sentences[0])),
        NewRow { check: id, text: &text, url: &url },
    );
    let edit = match trace.file_of(&subject).map(|file| &trace[file]) {
        Some(file) => {
            let by_hand = || {
                Error::Refused(format!(
                    "{} is written in a way that sep-trace cannot add to; add the row by hand",
                    file.source.name
                ))
            };
            Edit {
                path: file.path.clone(),
                before: Some(file.source.text.clone()),
                after: Some(insertion::insert(file, &row).ok_or_else(by_hand)?),
            }
        }
        None => {
            let path = paths::parent(&trace.lock.path).join(subject.file_name());
            Edit {
                path,
                before: None,
                after: Some(format!("{}\nrequirements:\n{}", draft::subject_line(&subject), row.lines(DASH))),
            }
        }
    };
    let touched = finder.locator.place_on(&text, &spec.resolve(&url)?, &whole).touched;
    let entry = LockEntry::new(id, &text, finder.locator.snapshot(&[touched, sentences].concat()));
    let adopted = Adopted { check: id.to_owned(), file: paths::display(&edit.path), text, url };
    Ok(Plan::of_adoption(trace, adopted, edit, &entry))
}

/// The proposal in its name, else the one file with a check of the same scenarios, else a topic named after the page.
pub(super) fn likeliest_subject(trace: &Trace, id: &str, check: Option<Check>, sentence: SentenceId) -> Subject {
    let scenarios = check.map(Check::scenarios).unwrap_or_default();
    let shares_them = |&file: &_| {
        let own = || trace.rows_of(file).filter_map(|row| row.as_check());
        !scenarios.is_empty() && own().any(|other| other.scenarios() == scenarios)
    };
    let sharing: Vec<_> = trace.files().filter(shares_them).collect();
    match (trace.conventions().proposal_of_check(id), &sharing[..]) {
        (Some(number), _) => trace.proposal(number),
        (None, &[file]) => trace[file].subject.clone(),
        _ => match trace.spec.area_of(sentence.page).kind {
            AreaKind::Proposal(number) => trace.proposal(number),
            _ => Subject::Topic(
                Some(trace.spec[sentence.page].name_in_route())
                    .filter(|name| !name.is_empty())
                    .unwrap_or("general")
                    .to_owned(),
            ),
        },
    }
}
