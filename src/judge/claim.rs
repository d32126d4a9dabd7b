//! Turns a row or a citation, and the places where it was found, into a `Claim`. Its results are added later.

use std::sync::Arc;

use super::{advice, lock::Lock, placement, placing::Located};
use crate::{
    code::Codebase,
    rows::{RequirementFile, Written},
    spec::Spec,
    text::{keyword::Level, words},
    trace::{Claim, ClaimId, ClaimKind, Drift, FileId, Placement, Standing},
};

/// Lists the rows of every file, and then the citations.
pub(super) fn list<'a>(files: &'a [Arc<RequirementFile>], code: &'a Codebase) -> (Vec<ClaimKind>, Vec<Written<'a>>) {
    let rows = files.iter().enumerate().flat_map(|(at, file)| {
        file.rows.iter().enumerate().map(move |(index, row)| {
            (ClaimKind::Row { file: FileId(at), index, check: row.check().cloned() }, Written::Row(file, row))
        })
    });
    let citations = code.files.iter().enumerate().flat_map(|(at, file)| {
        file.citations.iter().enumerate().map(move |(index, citation)| {
            let source_url = file.url_at(citation.span.start);
            (
                ClaimKind::Citation { file: at, index, kind: citation.kind, source_url },
                Written::Citation(file, citation),
            )
        })
    });
    rows.chain(citations).unzip()
}

pub(super) fn judge(spec: &Spec, lock: &Lock, at: usize, kind: ClaimKind, written: Written, found: Located) -> Claim {
    let Located { name, location, standing, echoes, entries } = found;
    let seen = lock.seen(entries);
    let is_reading_changed = location.is_reading_changed();
    let placement = placement::judge(spec, written, seen, standing, location);
    let other_revisions = echoes.into_iter().map(|echo| placement::judge(spec, written, seen, echo.standing(), echo));

    let confirmed_text = seen.filter(|_| !placement.is_confirmed()).map(|seen| seen.reading.text());
    let comparison = match (&confirmed_text, placement.drift) {
        (_, None | Some(Drift::Moved | Drift::Gone)) => None,
        (Some(was), _) if is_reading_changed => Some((was.clone(), spec.reading_of(&placement.sentences).text())),
        _ => placement.spec_text(spec).map(|now| (written.text().to_owned(), now)),
    };
    let mut missing_revisions = written.revisions().to_vec();
    missing_revisions.retain(|revision| {
        !matches!(standing, Standing::Unchecked | Standing::Retired) && !placement.revisions.contains(revision)
    });
    let repeats_quote = match (&kind, written) {
        (ClaimKind::Row { index, .. }, Written::Row(file, row)) => *index > 0 && file.rows[index - 1].node == row.node,
        _ => false,
    };
    let mut claim = Claim {
        id: ClaimId(at),
        kind,
        name,
        origin: written.origin(),
        text: written.text().to_owned(),
        url: written.url().map(str::to_owned),
        reason: written.reason().map(str::to_owned),
        issue: written.issue().map(str::to_owned),
        repeats_quote,
        level: level(spec, &placement, written.text()),
        placement,
        other_revisions: other_revisions.collect(),
        missing_revisions,
        confirmed_text,
        comparison,
        new_link: None,
        advice: None,
        results: Vec::new(),
    };
    claim.new_link = advice::new_link(spec, &claim, is_reading_changed);
    claim.advice = advice::for_claim(spec, &claim, seen);
    claim
}

/// The strongest keyword among the spec's words that are quoted, or else of their sentences, or else of the quote.
fn level(spec: &Spec, placement: &Placement, text: &str) -> Option<Level> {
    let quoted = placement.quoted.iter().map(|(id, bytes)| &spec.page(id.page).words_of(id.index)[bytes.clone()]);
    let of_sentences = || placement.covers.iter().filter_map(|&id| spec[id].level).max();
    quoted.filter_map(Level::of).max().or_else(of_sentences).or_else(|| Level::of(&words::normal(text)))
}
