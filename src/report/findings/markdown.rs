//! Formats findings as a Markdown list, for a PR comment or a GitHub Actions step summary.

use crate::{
    finding::Finding,
    report::document::{Bullet, Document, Line, Tone},
};

pub(super) fn render(findings: &[Finding]) -> String {
    let mut document = Document::default();
    document.title(format!("sep-trace check: {}", super::tally(findings)));
    for same in super::human::by_code(findings) {
        let heading = Line::new(Tone::Code, same[0].code.name()).text(format!(": {}", super::tally(same)));
        document.section(heading, same.iter().map(entry));
    }
    document.markdown()
}

fn entry(finding: &Finding) -> Bullet {
    let line = finding.place.span.map_or(String::new(), |span| format!(":{}", span.start.line));
    let note = |(label, text): &(&str, String)| Line::from(format!("{label}: ")).advice(text);
    Bullet {
        line: Line::new(Tone::Code, format!("{}{line}", finding.place.file)).text(" ").advice(&finding.message),
        details: finding.notes.iter().map(note).collect(),
    }
}
