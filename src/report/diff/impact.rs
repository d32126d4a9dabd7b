//! Builds the change report of `sep-trace impact`, which compares two versions of the spec under the same rows.

use std::collections::BTreeSet;

use super::{
    ChangeReport, Direction,
    change::{Difference, QuoteChange, QuoteStatus, RowChange},
    details::{QuoteDetails, subject_of},
};
use crate::{
    report::manifest::SpecState,
    spec::Spec,
    text::count,
    trace::{
        Drift, Trace,
        impact::{Affected, Effect, Impact},
    },
};

impl ChangeReport {
    /// `old` is the spec before the change, and `trace` has the spec after it.
    pub(crate) fn of_impact(old: &Spec, trace: &Trace, impact: &Impact) -> Self {
        let mut report = Self { changed: !impact.is_empty(), spec: impact.spec.clone(), ..Self::default() };
        let claims = impact.affected.iter().map(|each| each.claim).collect::<BTreeSet<_>>().len();
        report.title = if report.changed {
            format!("This change to the spec affects {}", count(claims, trace.noun()))
        } else {
            format!("This change to the spec affects no {}, and changes no MUST or SHOULD.", trace.noun())
        };
        for affected in &impact.affected {
            let claim = &trace[affected.claim];
            let direction = match affected.effect {
                Effect::Drifted(_) => Direction::Worse,
                Effect::Moved => Direction::Neither,
                Effect::Repaired => Direction::Better,
            };
            let (subject, text) = (Some(subject_of(trace, claim)), claim.text.trim().to_owned());
            let difference = difference(old, trace, affected);
            report.record(direction, RowChange { subject, check: claim.check().cloned(), text, difference });
        }
        report
    }
}

fn difference(old: &Spec, trace: &Trace, affected: &Affected) -> Difference {
    let (Affected { effect, before, after, .. }, new) = (affected, &trace.spec);
    let (old_state, state) = (SpecState::new(old, before), SpecState::new(new, &trace[affected.claim].placement));
    let (old_status, mut texts) = (QuoteStatus::of(&old_state), None);
    let status = match (effect, &before.revision) {
        (Effect::Drifted(_), Some(revision)) if affected.is_in_other_revision => {
            QuoteStatus::ChangedIn(revision.clone())
        }
        (Effect::Drifted(drift), _) => QuoteStatus::Drifted(*drift),
        _ if old_status == QuoteStatus::of(&state) && old_state.link != state.link => {
            return Difference::Link { before: old_state.link, after: state.link };
        }
        (Effect::Moved, _) if old_state.found != state.found && !after.standing.needs_decision() => {
            QuoteStatus::Drifted(Drift::Moved)
        }
        _ => QuoteStatus::of(&state),
    };
    if matches!(effect, Effect::Drifted(_)) && !after.sentences.is_empty() {
        texts = Some(if before.sentences.is_empty() {
            (trace[affected.claim].text.clone(), after.spec_text(new).unwrap_or_default())
        } else {
            old.reading_of(&before.sentences).texts_to_compare(&new.reading_of(&after.sentences))
        });
    }
    let (before, details) = (Some(old_status), QuoteDetails::default());
    Difference::Quote(Box::new(QuoteChange { before, after: status, texts, old_state, state, details }))
}
