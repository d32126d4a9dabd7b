//! Findings in each of their formats.

pub(crate) mod baseline;
mod github;
mod human;
mod markdown;
mod sarif;

pub(crate) use human::{render as human, tally};
use serde::Serialize;

use super::escape;
use crate::{
    finding::{Finding, Severity},
    source::Position,
};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Human,
    Json,
    /// For a comment or a step summary
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

pub(crate) fn render(findings: &[Finding], format: Format) -> String {
    match format {
        Format::Human => human::render(findings),
        Format::Json => escape::json_for_log(&super::json(&findings.iter().map(Record::new).collect::<Vec<_>>())),
        Format::Markdown => markdown::render(findings),
        Format::Github => github::render(findings),
        Format::Sarif => escape::json_for_log(&super::json(&sarif::log(findings))),
    }
}

#[derive(Serialize)]
struct Record<'a> {
    code: &'static str,
    level: Severity,
    message: String,
    file: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Record<'a> {
    fn new(finding: &'a Finding) -> Self {
        let Position { line, column } = finding.place.span_or_start().start;
        Self {
            code: finding.code.name(),
            level: finding.severity,
            message: full_message(finding),
            file: &finding.place.file,
            line,
            column,
        }
    }
}

/// The message with a line for each note, for formats that have no other place for them.
fn full_message(finding: &Finding) -> String {
    let notes = finding.notes.iter().map(|(label, text)| format!("\n{label}: {}", escape::line(text)));
    std::iter::once(escape::line(&finding.message)).chain(notes).collect()
}
