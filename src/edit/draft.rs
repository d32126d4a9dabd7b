//! Drafts rows from the spec's own sentences.

use rustc_hash::FxHashSet;

use super::{ids, scalar};
use crate::{
    conventions::PREFIX,
    ids::ProposalId,
    spec::{SentenceId, Spec},
};

/// `new` puts the schema beside the file under this name, so that editors find it offline.
pub(crate) const SCHEMA_FILE: &str = "requirements.schema.json";

/// A whole `sep-N.yaml`, with a check row for each statement. The ids in `taken` belong to other files.
pub(crate) fn file(
    spec: &Spec,
    sep: ProposalId,
    spec_url: &str,
    statements: &[SentenceId],
    taken: &FxHashSet<&str>,
) -> String {
    let ids = ids::for_statements(spec, sep, statements, taken);
    let rows: String =
        statements.iter().zip(ids).map(|(&statement, id)| row(spec, statement, &id, Some(spec_url))).collect();
    format!(
        "# yaml-language-server: $schema={SCHEMA_FILE}\n\
         #\n\
         # Give each check the id that its scenario emits. Where no scenario can observe a rule,\n\
         # replace `check` with `excluded: 'the reason'`, and move the row to the end.\n\
         sep: {sep}\nspec_url: {}\nrequirements:\n{rows}",
        scalar::plain(spec_url, false)
    )
}

/// A row to paste into any file. Its author puts the SEP's number into the id.
pub(crate) fn loose_row(spec: &Spec, statement: SentenceId) -> String {
    row(spec, statement, &format!("{PREFIX}N-{}", ids::stem(spec, statement)), None)
}

/// Its link has the form of `model`.
fn row(spec: &Spec, statement: SentenceId, id: &str, model: Option<&str>) -> String {
    let url = spec.in_form_of(spec.url_of(statement), model);
    let (text, url) = (scalar::quoted(&spec.quote_of(statement)), scalar::plain(&url, false));
    format!("  - check: {id}\n    text: {text}\n    url: {url}\n")
}
