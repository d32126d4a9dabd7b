//! Chooses the findings that `sep-trace serve` prints, and shows above each page.

use rustc_hash::FxHashSet;

use crate::{
    cli::output,
    finding::{Code, Finding, Severity},
    project::Loaded,
    report::findings,
    site,
};

/// Hides the warnings about changed quotes that existed when the server started, because the site already lists them.
#[derive(Default)]
pub(super) struct WarningFilter {
    /// The findings of the first build that succeeded.
    first: Option<FxHashSet<FindingIdentity>>,
}

/// A finding's code, file, row and message. It has no position, because edits move that.
type FindingIdentity = (Code, String, Option<String>, String);

fn identity(finding: &Finding) -> FindingIdentity {
    let row = finding.about.as_ref().map(|about| about.name.clone());
    (finding.code, finding.place.file.clone(), row, finding.message.clone())
}

impl WarningFilter {
    /// Prints a build's warnings, and returns them as HTML. It shows `missing_results`, the warnings about input files,
    /// and the warnings that are new since the first build. It also shows links that are in no mapped spec folder.
    /// `check` reports those only as notes, but here they are the only sign of a mistyped host.
    pub(super) fn report(&mut self, loaded: &Loaded, missing_results: Option<String>) -> String {
        let mut all = loaded.findings();
        let first = self.first.get_or_insert_with(|| all.iter().map(identity).collect());
        let about_inputs: FxHashSet<_> = loaded.input_findings.iter().map(identity).collect();
        let is_new = |finding: &Finding| !first.contains(&identity(finding));
        all.retain(|finding| match finding.severity {
            Severity::Note => finding.code == Code::QuoteUnchecked,
            _ => is_new(finding) || about_inputs.contains(&identity(finding)),
        });
        let notes = &all[all.partition_point(|finding| finding.severity < Severity::Note)..];
        let is_open = missing_results.is_some() || notes.len() < all.len() || notes.iter().any(is_new);
        let title = if is_open { "Warnings" } else { "Some quotes were not checked" };

        let text = missing_results.unwrap_or_default() + &output::warnings(&all) + &findings::human(notes);
        output::say(&text);
        if text.is_empty() { text } else { site::notice(title, output::without_colour(&text).trim_end(), is_open) }
    }
}
