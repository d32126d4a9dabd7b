//! Drafts rows from the spec's own sentences.

use rustc_hash::FxHashSet;

use super::{
    ids,
    insertion::{DASH, NewRow},
    scalar,
};
use crate::{
    rows::Subject,
    spec::{SentenceId, Spec},
};

/// `new` puts the schema beside the file under this name, so that editors find it offline.
pub(crate) const SCHEMA_FILE: &str = "requirements.schema.json";

/// A whole file, with a check row for each statement. The ids in `taken` belong to other files.
pub(crate) fn file(
    spec: &Spec,
    subject: &Subject,
    spec_url: &str,
    statements: &[SentenceId],
    taken: &FxHashSet<&str>,
) -> String {
    let ids = ids::for_statements(spec, subject, statements, taken);
    let rows: String =
        statements.iter().zip(ids).map(|(&statement, id)| row(spec, statement, &id, Some(spec_url))).collect();
    format!(
        "# yaml-language-server: $schema={SCHEMA_FILE}\n\
         #\n\
         # Give each check the id that its scenario emits. Where no scenario can observe a rule,\n\
         # replace `check` with `excluded: 'the reason'`, and move the row to the end.\n\
         {}\nspec_url: {}\nrequirements:\n{rows}",
        subject_line(subject),
        scalar::plain(spec_url, false)
    )
}

pub(super) fn subject_line(subject: &Subject) -> String {
    match subject {
        Subject::Proposal(number, conventions) => format!("{}: {number}", conventions.key()),
        Subject::Topic(name) => format!("topic: {}", scalar::plain(name, false)),
    }
}

/// Rows to paste into any file, for the statements of one page. Their ids start with its name.
pub(crate) fn loose_rows(spec: &Spec, statements: &[SentenceId], taken: &FxHashSet<&str>) -> Vec<String> {
    let Some(first) = statements.first() else { return Vec::new() };
    let within = spec[first.page].route.strip_prefix(&spec.area_of(first.page).route).filter(|rest| !rest.is_empty());
    let topic = Subject::Topic(within.unwrap_or(spec[first.page].name_in_route()).to_owned());
    let ids = ids::for_statements(spec, &topic, statements, taken);
    statements.iter().zip(ids).map(|(&statement, id)| row(spec, statement, &id, None)).collect()
}

/// Its link has the form of `model`.
fn row(spec: &Spec, statement: SentenceId, check: &str, model: Option<&str>) -> String {
    NewRow { check, text: &spec.quote_of(statement), url: &spec.in_form_of(spec.url_of(statement), model) }.lines(DASH)
}
