//! Formats findings for a terminal, in the style of rustc's diagnostics.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{
    finding::{Finding, Severity},
    report::{
        document::{Document, Line, Tone},
        escape,
    },
    text::count,
};

const MAX_PER_CODE: usize = 3;

pub(crate) fn render(findings: &[Finding]) -> String {
    findings.par_iter().map(|finding| escape::for_log(&render_one(finding)) + "\n\n").collect()
}

fn render_one(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let group = Group::with_title(level.primary_title(escape::line(&finding.message)).id(finding.code.name()));
    let file = escape::line(&finding.place.file);
    let group = match (&finding.place.excerpt, finding.place.span.map(|span| span.start)) {
        (Some((text, span)), Some(start)) => {
            // Control characters become as many spaces as they have bytes, so that the span's offsets stay valid.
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

/// Counts findings by severity, as in "1 error, 2 warnings".
pub(crate) fn tally(findings: &[Finding]) -> String {
    let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    let counts =
        kinds.map(|(severity, noun)| (findings.iter().filter(|finding| finding.severity == severity).count(), noun));
    let parts: Vec<String> =
        counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
}

/// Splits sorted findings into groups that have the same severity and code.
pub(super) fn by_code(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code))
}

/// Returns the first few findings of each code, and only one for each change that several rows share. `findings` must
/// be sorted worst first.
pub(crate) fn first_of_each(findings: &[Finding]) -> Vec<Finding> {
    let (mut shown, mut changes) = (Vec::new(), FxHashSet::default());
    for same_code in by_code(findings) {
        let is_first = |finding: &&Finding| {
            let change = finding.about.as_ref().and_then(|about| about.shared_change.clone());
            change.is_none_or(|change| changes.insert(change))
        };
        shown.extend(same_code.iter().filter(is_first).take(MAX_PER_CODE).cloned());
    }
    shown
}

/// Counts the findings of each code. If only `shown` of them were printed, it also says how to see the rest.
/// `is_filtered` means that the user chose the codes to print.
pub(crate) fn totals(findings: &[Finding], shown: usize, is_filtered: bool) -> Document {
    let mut document = Document::default();
    let line = |same: &[Finding]| vec![Line::new(Tone::Code, same[0].code.name()), tally(same).into()];
    if !findings.is_empty() {
        document.table(by_code(findings).map(line).collect());
    }
    let hidden = findings.len() - shown;
    let rest = if hidden > 0 && is_filtered {
        format!("; {hidden} with other codes not shown.")
    } else if hidden > 0 {
        format!("; {hidden} not shown. Add `--all` to see them all, or `--only CODE` to see one kind.")
    } else {
        String::new()
    };
    document.paragraph(Line::from(tally(findings)).advice(&rest));
    document
}
