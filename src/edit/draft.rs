//! Writes the YAML of new rows that quote the spec's statements.

use rustc_hash::FxHashSet;

use super::{ids, insertion::DASH, rewrite::RowValues, scalar};
use crate::{
    rows::Subject,
    spec::{SentenceId, Spec},
};

/// The name of the JSON Schema that `new` writes beside a requirement file, so that editors find it offline.
pub(crate) const SCHEMA_FILE: &str = "requirements.schema.json";

/// Returns the text of a new requirement file with a check row for each statement. The new check ids avoid the ones in
/// `taken`.
pub(crate) fn file(
    spec: &Spec,
    subject: &Subject,
    spec_url: &str,
    spec_change: Option<&str>,
    statements: &[SentenceId],
    taken: &FxHashSet<&str>,
) -> String {
    let ids = ids::for_statements(spec, subject, statements, taken);
    let rows: String =
        statements.iter().zip(ids).map(|(&statement, id)| row(spec, statement, &id, Some(spec_url))).collect();
    let spec_change =
        spec_change.map_or(String::new(), |name| format!("spec_change: {}\n", scalar::plain(name, false)));
    format!(
        "# yaml-language-server: $schema={SCHEMA_FILE}\n\
         #\n\
         # Set each `check` to the id that your scenario reports. If no scenario can test a rule,\n\
         # replace `check` with `excluded: 'the reason'`, and move the row to the end.\n\
         {}\nspec_url: {}\n{spec_change}requirements:\n{rows}",
        subject_line(subject),
        scalar::plain(spec_url, false)
    )
}

/// Returns the line that says what a requirement file is about, such as `sep: 12` or `topic: auth`.
pub(super) fn subject_line(subject: &Subject) -> String {
    match subject {
        Subject::Proposal(number, conventions) => format!("{}: {number}", conventions.key()),
        Subject::Topic(name) => format!("topic: {}", scalar::plain(name, false)),
    }
}

/// Returns the YAML of a row for each statement of one page, for the user to paste into any requirement file. The check
/// ids start with the page's name.
pub(crate) fn loose_rows(spec: &Spec, statements: &[SentenceId], taken: &FxHashSet<&str>) -> Vec<String> {
    let Some(first) = statements.first() else { return Vec::new() };
    let within = spec[first.page].route.strip_prefix(&spec.area_of(first.page).route).filter(|rest| !rest.is_empty());
    let topic = Subject::Topic(within.unwrap_or(spec[first.page].name_in_route()).to_owned());
    let ids = ids::for_statements(spec, &topic, statements, taken);
    statements.iter().zip(ids).map(|(&statement, id)| row(spec, statement, &id, None)).collect()
}

/// Returns the YAML of one row. Its link is written in the same style as `example_url`.
fn row(spec: &Spec, statement: SentenceId, check: &str, example_url: Option<&str>) -> String {
    let (text, url) = (spec.quote_of(statement), spec.in_form_of(spec.url_of(statement), example_url));
    RowValues { check: Some(check), text: Some(&text), url: Some(&url), ..RowValues::default() }.lines(DASH)
}
