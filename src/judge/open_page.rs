//! Findings for somebody who is editing a page of the spec. They point at the changed sentence, and not at the row.

use super::{Judge, findings};
use crate::judge::lock::LockedText;
use crate::{
    finding::{AboutRow, Finding},
    source::Place,
    spec::{PageId, Target},
    text::diff,
    trace::{Claim, Placement, Standing},
};

/// A claim that was confirmed on a page when the editor opened that page.
///
/// It lets the editor show that an edit breaks the claim even when the lock has no entry for it on this page.
pub(crate) struct Snapshot {
    name: String,
    text: String,
    locked: LockedText,
}

fn is_on(page: PageId, placement: &Placement) -> bool {
    placement.sentences.iter().any(|id| id.page == page)
}

impl Judge {
    pub(crate) fn snapshots_of(&self, page: PageId) -> Vec<Snapshot> {
        let mut snapshots = Vec::new();
        for claim in self.trace.claims.iter().filter(|claim| !claim.repeats_quote) {
            let here = claim.placements().filter(|each| each.is_confirmed() && is_on(page, each));
            let locked = here.filter_map(|each| self.locator().snapshot(&each.sentences));
            snapshots.extend(locked.map(|locked| Snapshot {
                name: claim.name.clone(),
                text: claim.text.clone(),
                locked,
            }));
        }
        snapshots
    }

    /// The claims that have drifted, each with its place on the page.
    pub(crate) fn drifted_on(&self, page: PageId) -> Vec<(&Claim, Place)> {
        let place = |claim: &Claim| {
            let confirmed_at = self.locked_text(claim).and_then(|locked| self.trace.spec.resolve(&locked.url).ok());
            self.place_on(page, &claim.placement, confirmed_at.as_ref())
        };
        let drifted = self.trace.claims.iter().filter(|claim| !claim.repeats_quote && claim.placement.drift.is_some());
        drifted.filter_map(|claim| Some((claim, place(claim)?))).collect()
    }

    /// Finds where on the page a claim's finding goes: on its sentence or, if that is gone, on its section's heading.
    fn place_on(&self, page: PageId, placement: &Placement, confirmed_at: Option<&Target>) -> Option<Place> {
        if placement.sentences.is_empty() {
            let target = confirmed_at.into_iter().chain([&placement.target]).find(|each| each.page == Some(page))?;
            return Some(self.trace.place_of_section(page, target.section.unwrap_or(0)));
        }
        let sentence = self.trace.spec.without_context(&placement.sentences).into_iter().find(|id| id.page == page)?;
        Some(self.trace.place_of(sentence))
    }

    pub(crate) fn findings_on(&self, page: PageId, snapshots: &[Snapshot]) -> Vec<Finding> {
        let drifted = self.drifted_on(page);
        let of_drifted = drifted.iter().filter_map(|(claim, place)| {
            let finding = self.finding(claim, &claim.placement, place.clone(), claim.placement.problem.as_ref()?)?;
            Some(finding.note("quote", claim.text.trim()).help_if(claim.placement.advice_text().map(str::to_owned)))
        });
        let others = snapshots.iter().filter(|snapshot| drifted.iter().all(|(claim, _)| claim.name != snapshot.name));
        of_drifted.chain(others.filter_map(|snapshot| self.broken_since(page, snapshot))).collect()
    }

    /// Makes a finding if the edits since the page was opened have changed the text that a claim was confirmed on.
    fn broken_since(&self, page: PageId, Snapshot { name, text, locked }: &Snapshot) -> Option<Finding> {
        let spec = &self.trace.spec;
        let claim = self.trace.claims.iter().find(|claim| claim.name == *name && claim.text == *text)?;
        let mut here = claim.placements().filter(|each| is_on(page, each));
        let is_kept = here.any(|each| each.is_locked || spec.has_reading(&each.sentences, &locked.reading));
        if is_kept || claim.placement.standing == Standing::Retired {
            return None;
        }
        let now = self.place(claim, text, spec.resolve(&locked.url).ok()?, Some(locked));
        if now.is_locked {
            return None;
        }
        let finding = self.finding(
            claim,
            &now,
            self.place_on(page, &now, None)?,
            "your edit changes the text that this quote was confirmed on",
        )?;
        let (was, is) = locked.reading.texts_to_compare(&spec.reading_of(&now.sentences));
        let finding = match diff::in_brief(&was, &is) {
            Some(changes) if !now.sentences.is_empty() => finding.note("diff", changes),
            _ => finding.note("was", locked.reading.text()),
        };
        Some(finding.note(
            "note",
            "this compares the page with how it was when you opened it; `sep-trace impact` compares it with any commit",
        ))
    }

    fn finding(&self, claim: &Claim, placement: &Placement, place: Place, problem: &str) -> Option<Finding> {
        let finding = Finding::new(findings::code_of(placement.drift?), place, format!("{}: {problem}", claim.label()));
        let written_at = Some(self.trace.written(claim).place());
        let about = AboutRow { name: claim.name.clone(), current: None, repair: None, written_at, shared_change: None };
        Some(Finding { about: Some(Box::new(about)), ..finding })
    }
}
