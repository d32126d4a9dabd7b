//! Findings as rustc would show them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rayon::prelude::*;

use crate::{
    finding::{Finding, Severity},
    report::escape,
    text::count,
};

pub(crate) fn render(findings: &[Finding]) -> String {
    findings.par_iter().map(|finding| escape::for_log(&one(finding)) + "\n\n").collect()
}

fn one(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let group = Group::with_title(level.primary_title(escape::line(&finding.message)).id(finding.code.name()));
    let file = escape::line(&finding.place.file);
    let group = match (&finding.place.excerpt, finding.place.span.map(|span| span.start)) {
        (Some((text, span)), Some(start)) => {
            // Each character keeps its length in bytes, so that the span still fits.
            let text: String = text
                .chars()
                .map(|c| if matches!(c, '\r' | '\u{80}'..='\u{9f}') { " ".repeat(c.len_utf8()) } else { c.into() })
                .collect();
            group.element(
                Snippet::source(text)
                    .line_start(start.line as usize)
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(span.clone())),
            )
        }
        (_, Some(start)) => {
            group.element(Origin::path(file).line(start.line as usize).char_column(start.column as usize))
        }
        (_, None) => group.element(Origin::path(file)),
    };
    let notes = finding.notes.iter().map(|(label, text)| Level::NOTE.with_name(*label).message(escape::line(text)));
    Renderer::styled().render(&[group.elements(notes)])
}

/// "1 error, 2 warnings"
pub(crate) fn tally(findings: &[Finding]) -> String {
    let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    let counts =
        kinds.map(|(severity, noun)| (findings.iter().filter(|finding| finding.severity == severity).count(), noun));
    let parts: Vec<String> =
        counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
}
