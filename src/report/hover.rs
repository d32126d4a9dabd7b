//! Formats the text that an editor shows when the user hovers over a row, a citation or a sentence of the spec.

use super::{
    document::{Bullet, Document, Line, Tone},
    show,
};
use crate::{
    spec::SentenceId,
    text,
    trace::{Claim, Implementation, Placement, Trace, pointing::Pointed},
};

const MAX_MESSAGE_CHARS: usize = 200;

/// Builds the hover text. Returns `None` for a sentence that has no keyword and that no row or citation quotes.
pub(crate) fn document(trace: &Trace, pointed: Pointed) -> Option<Document> {
    match pointed {
        Pointed::Claim(claim) | Pointed::Id(claim, _) => Some(of_claim(trace, claim)),
        Pointed::Sentence(id) => of_sentence(trace, id),
    }
}

fn of_claim(trace: &Trace, claim: &Claim) -> Document {
    let (mut document, placement) = (Document::default(), &claim.placement);
    document.paragraph(standing(claim, placement).detail(placement.problem.as_deref()));
    if let Some(sentence) = placement.spec_text(&trace.spec) {
        document.paragraph(Line::from("“").advice(&sentence).text("”"));
    }
    for url in placement.urls(&trace.spec) {
        document.paragraph(Line::default().link(url));
    }
    if let Some(description) = trace.check_of(claim).and_then(|check| check.description()) {
        document.paragraph(Line::new(Tone::Strong, "The check: ").text(text::shorten(description, MAX_MESSAGE_CHARS)));
    }
    document.list(verdicts(trace, claim));
    document
}

fn of_sentence(trace: &Trace, id: SentenceId) -> Option<Document> {
    let level = trace.spec[id].level;
    if level.is_none() && !trace.covered.contains_key(&id) {
        return None;
    }
    let mut document = Document::default();
    let level = level.map_or(String::new(), |level| format!(" · {}", level.name()));
    document.paragraph(Line::new(Tone::Strong, trace.state_of(id).name()).text(level));
    document.list(trace.claims_on(id).map(|(claim, placement)| Bullet {
        line: standing(claim, placement).detail(claim.reason.as_deref().map(str::trim)),
        details: verdicts(trace, claim),
    }));
    Some(document)
}

fn standing(claim: &Claim, placement: &Placement) -> Line {
    Line::new(Tone::Code, claim.label()).text(" is ").toned(Tone::Strong, placement.standing.name())
}

fn verdicts(trace: &Trace, claim: &Claim) -> Vec<Line> {
    let Some(check) = trace.check_of(claim) else { return Vec::new() };
    let line = |implementation: &Implementation| {
        let result = &claim.results[implementation.index];
        let message = if result.verdict.is_unsuccessful() { check.message(implementation) } else { None };
        let message = message.map(|message| text::shorten(message, MAX_MESSAGE_CHARS));
        Line::from(format!("{}: ", implementation.name)).append(show::verdict(result)).detail(message.as_deref())
    };
    let mut lines: Vec<Line> = trace.implementations.iter().map(line).collect();
    if !lines.is_empty() || !trace.controls.is_empty() {
        lines.push(Line::from("The check is ").append(show::proof(check)));
    }
    lines
}
