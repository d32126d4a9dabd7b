//! A row or a sentence in a few lines, for an editor to show beside it.

use super::{
    document::{Bullet, Document, Line, Tone},
    show,
};
use crate::{
    spec::SentenceId,
    text,
    trace::{Trace, TracedRow, pointing::Pointed},
};

const MESSAGE_CHARS: usize = 200;

/// None for a sentence that binds nobody and has no row.
pub(crate) fn document(pointed: Pointed) -> Option<Document> {
    match pointed {
        Pointed::Row(row) | Pointed::Id(row, _) => Some(of_row(row)),
        Pointed::Sentence(trace, id) => of_sentence(trace, id),
    }
}

fn of_row(row: TracedRow) -> Document {
    let mut document = Document::default();
    document.paragraph(standing(row).text(row.trouble().map_or(String::new(), |trouble| format!(": {trouble}"))));
    if let Some(sentence) = row.current() {
        document.paragraph(Line::from("“").advice(&sentence).text("”"));
    }
    row.found_urls().into_iter().for_each(|url| document.paragraph(Line::default().link(url)));
    document.list(verdicts(row));
    document
}

fn of_sentence(trace: &Trace, id: SentenceId) -> Option<Document> {
    let (rows, level) = (trace.quotes_on(id), trace.spec[id].level);
    (level.is_some() || rows.clone().next().is_some()).then_some(())?;
    let mut document = Document::default();
    let level = level.map_or(String::new(), |level| format!(" · {}", level.name()));
    document.paragraph(Line::new(Tone::Strong, trace.state_of(id).name()).text(level));
    let entry = |row: TracedRow| {
        let mut line = standing(row);
        line.append(row.reason().map_or(Line::default(), |reason| format!(": {}", reason.trim()).into()));
        Bullet { line, details: verdicts(row) }
    };
    document.list(rows.map(entry));
    Some(document)
}

fn standing(row: TracedRow) -> Line {
    Line::new(Tone::Code, row.label()).text(" is ").toned(Tone::Strong, row.standing().name())
}

fn verdicts(row: TracedRow) -> Vec<Line> {
    let Some(check) = row.as_check() else { return Vec::new() };
    let of = |each| {
        let message =
            check.evidence(each).filter(|_| check.verdict(each).is_unsuccessful()).and_then(|own| own.message());
        let mut line = Line::from(format!("{}: ", each.name));
        line.append(show::verdict(check, each));
        line.text(message.map_or(String::new(), |message| format!(": {}", text::shorten(message, MESSAGE_CHARS))))
    };
    row.trace.implementations.iter().map(of).collect()
}
