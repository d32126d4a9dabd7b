//! Turns a row or a citation, and the places where it was found, into a `Claim`. Its results are added later.

use std::sync::Arc;

use super::{advice, lock::Lock, numbered, placement, placing::Located};
use crate::{
    code::Codebase,
    revision::Revision,
    rows::{RequirementFile, Written},
    spec::{Reading, Spec},
    text::{keyword::Level, words},
    trace::{Claim, ClaimId, ClaimKind, Drift, FileId, Placement, Standing},
};

const CHANGED_BY_WITNESS: &str =
    "the manifest shows that the spec's text around the quote has changed, and the lock has no entry with the old text";
const UNDECIDED: &str = "the lock has no final decision, because two branches disagreed or a decision was interrupted";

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
    let Located { name, location, standing, other_revisions, entries, witness, is_changed_by_witness } = found;
    let entry = if standing == Standing::Retired { None } else { lock.entry(entries) };
    let locked = entry.and_then(|entry| entry.text_for(spec, location.target.area));
    let is_reading_changed = location.is_reading_changed();
    let mut placement = placement::judge(spec, written, locked, standing, location);
    let other_revisions: Vec<Placement> = other_revisions
        .into_iter()
        .map(|each| placement::judge(spec, written, locked, each.standing(), each))
        .collect();

    if let Some(number) = written.number()
        && written.cites_whole_section()
        && standing == Standing::Confirmed
    {
        placement.covers = numbered::statements_with(spec, &placement.target, &number.value);
    }
    placement.is_asked = standing.needs_decision();
    if let Some(locked) = locked
        && standing != Standing::Confirmed
    {
        placement.compare_with(spec, locked.reading.clone());
    }
    if matches!(placement.drift, None | Some(Drift::Moved | Drift::Gone)) {
        placement.comparison = None;
    } else if placement.comparison.is_none() || !is_reading_changed {
        placement.comparison = placement.spec_text(spec).map(|now| (written.text().to_owned(), now));
    }
    if placement.drift == Some(Drift::Reading) && is_changed_by_witness {
        placement.problem = Some(CHANGED_BY_WITNESS.to_owned());
    } else if placement.drift == Some(Drift::Reading) && entry.is_some_and(|entry| entry.is_undecided) {
        (placement.problem, placement.change_name) = (Some(UNDECIDED.to_owned()), None);
    }

    let is_confirmed_in = |revision: &Revision| {
        other_revisions.iter().any(|each| each.revision.as_ref() == Some(revision) && each.is_confirmed())
    };
    let mut missing_revisions = written.revisions().to_vec();
    missing_revisions.retain(|revision| {
        !matches!(standing, Standing::Unchecked | Standing::Retired)
            && !placement.revisions.contains(revision)
            && !is_confirmed_in(revision)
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
        other_revisions,
        missing_revisions,
        witness,
        new_link: None,
        proposed: None,
        sentence_group: None,
        results: Vec::new(),
    };
    // A paragraph that is intact under other headings is still the row's own, unless the change is another row's.
    let is_intact = |confirmed: &Reading| confirmed.has_same_lines(&spec.reading_of(&claim.placement.sentences));
    let keeps_its_paragraph = entries.inherited.is_none() && claim.placement.confirmed.as_ref().is_some_and(is_intact);
    claim.new_link = advice::new_link(spec, &claim, written, is_reading_changed && !keeps_its_paragraph);
    claim.placement.advice = advice::for_claim(spec, &claim, written, locked);
    claim
}

/// The strongest keyword among the spec's words that are quoted, or else of their sentences, or else of the quote.
fn level(spec: &Spec, placement: &Placement, text: &str) -> Option<Level> {
    let quoted =
        placement.quoted.iter().map(|(id, bytes)| &spec.page(id.page).keyword_words_of(id.index)[bytes.clone()]);
    let of_sentences = || placement.covers.iter().filter_map(|&id| spec[id].level).max();
    quoted
        .filter_map(Level::of)
        .max()
        .or_else(of_sentences)
        .or_else(|| Level::of(&spec.conventions.keywords.capitalise(&words::normal(text))))
}
