//! Formats findings for `sep-trace check`. JSON is written here, and each other format has its own module.

pub(crate) mod baseline;
mod github;
mod human;
mod line_hash;
mod markdown;
mod sarif;

pub(crate) use human::{first_of_each, render as human, tally, totals};
use serde::Serialize;

use super::escape;
use crate::{
    finding::{Finding, Severity},
    io::Checkout,
    source::Span,
};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum FindingsFormat {
    /// Text for a terminal
    Human,
    /// JSON for scripts
    Json,
    /// Markdown for a PR comment or a step summary
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

pub(crate) fn render(findings: &[Finding], format: FindingsFormat, checkout: &Checkout) -> String {
    match format {
        FindingsFormat::Human => human::render(findings),
        FindingsFormat::Json => escape::json_for_log(super::json(&records(findings))),
        FindingsFormat::Markdown => markdown::render(findings),
        FindingsFormat::Github => github::render(findings, checkout),
        FindingsFormat::Sarif => escape::json_for_log(super::json(&sarif::log(findings, checkout))),
    }
}

pub(crate) fn records(findings: &[Finding]) -> impl Serialize {
    findings.iter().map(FindingJson::new).collect::<Vec<_>>()
}

/// Formats a finding as `file:line: message`, for outputs that cannot show a source snippet.
pub(crate) fn with_place(finding: &Finding) -> String {
    let line = finding.place.span.map_or(String::new(), |span| format!(":{}", span.start.line));
    format!("{}{line}: {}", finding.place.file, full_message(finding))
}

/// One finding in `check --format json`. `schema/check.schema.json` describes the format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FindingJson<'a> {
    code: &'static str,
    level: Severity,
    message: String,
    file: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    row: Option<&'a str>,
    current: Option<&'a str>,
    repair: Option<RepairJson<'a>>,
}

#[derive(Serialize)]
struct RepairJson<'a> {
    kind: &'static str,
    command: &'a str,
    safe: bool,
}

impl<'a> FindingJson<'a> {
    fn new(finding: &'a Finding) -> Self {
        let (Span { start, end }, about) = (finding.place.span_or_start(), finding.about.as_deref());
        let repair = about.and_then(|about| about.repair.as_ref());
        Self {
            code: finding.code.name(),
            level: finding.severity,
            message: full_message(finding),
            file: &finding.place.file,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            row: about.map(|about| about.name.as_str()),
            current: about.and_then(|about| about.current.as_deref()),
            repair: repair.map(|repair| RepairJson {
                kind: repair.kind,
                command: &repair.command,
                safe: repair.is_safe,
            }),
        }
    }
}

/// Joins a finding's message and its notes into one text, with each note on its own line.
pub(crate) fn full_message(finding: &Finding) -> String {
    let notes = finding.notes.iter().map(|(label, text)| format!("\n{label}: {}", escape::line(text)));
    std::iter::once(escape::line(&finding.message)).chain(notes).collect()
}
