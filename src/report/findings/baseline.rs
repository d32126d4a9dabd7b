//! Implements `check --baseline`: finds the problems that an older manifest already records, so that CI fails only on
//! new ones.

use rustc_hash::FxHashMap;

use crate::{
    report::manifest::{AnyRow, Manifest, SpecState},
    spec::Link,
    text::words,
    trace::{Claim, ClaimId, QuoteState, Standing, Trace, pairing},
};

/// How a row compares with its entry in the baseline manifest.
pub(crate) enum Since {
    /// The baseline already records every problem that the row has now.
    Recorded,
    /// The baseline compared the row's quote with the spec, and this run could not.
    NoLongerChecked,
}

/// Compares each row and citation with the baseline. The result leaves out a row that is new or has a new problem.
pub(crate) fn compare(trace: &Trace, baseline: &Manifest) -> FxHashMap<ClaimId, Since> {
    let (entries, mut cited) = (baseline.by_subject(trace.conventions()), baseline.citations_by_file());
    let of_rows =
        trace.files.iter().filter_map(|file| Some((trace.rows_of(file), entries.get(&file.written.subject)?.rows())));
    let file_of = |claim: &Claim| trace.written(claim).source().name.as_str();
    let by_file = trace.citations().chunk_by(|a, b| file_of(a) == file_of(b));
    let of_citations = by_file.filter_map(|claims| {
        Some((claims, cited.remove(file_of(&claims[0]))?.iter().map(|each| each.as_row()).collect()))
    });
    let mut known = FxHashMap::default();
    for (claims, old) in of_rows.chain(of_citations) {
        let new: Vec<_> = claims.iter().map(|claim| (claim.check(), claim.text.as_str())).collect();
        let partners = pairing::pair(&old.iter().map(AnyRow::identity).collect::<Vec<_>>(), &new);
        let pairs = claims.iter().zip(partners);
        known.extend(pairs.filter_map(|(claim, partner)| Some((claim.id, since(trace, claim, old[partner?])?))));
    }
    known
}

fn since(trace: &Trace, row: &Claim, old: AnyRow) -> Option<Since> {
    let (then, now) = (old.spec?, SpecState::of_claim(&trace.spec, row));
    if row.placement.standing == Standing::Unchecked && then.quote != QuoteState::Unchecked {
        return Some(Since::NoLongerChecked);
    }
    let was_missing = |revision| old.revisions.contains(revision) && !then.revisions.contains(revision);
    // `check` warns only about the revisions that a row names, and reports a missing quote on its own.
    let was_changed = |(revision, digest)| {
        !trace.written(row).revisions().contains(revision)
            || row.missing_revisions.contains(revision)
            || then.changed_in.get(revision) == Some(digest)
    };
    // A manifest from sep-trace 0.1 does not record whether a quote leaves out part of its sentence.
    let has_same_drift = then.drift() == now.drift() || (then.standing.is_none() && now.cut && then.quote == now.quote);
    let is_recorded = words::normal(old.text) == words::normal(&row.text)
        && has_same_drift
        && then.has_same_spec_text(&now)
        && (now.link == then.link || now.link == Link::Ok)
        && row.missing_revisions.iter().all(was_missing)
        && now.changed_in.iter().all(was_changed);
    if is_recorded { Some(Since::Recorded) } else { None }
}
