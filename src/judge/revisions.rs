//! Decides in which other revisions than the linked one a row needs a decision, and groups the rows that share a change.

use super::{Judge, advice};
use crate::{
    results::Verdict,
    trace::{Claim, ClaimId, Placement, Trace},
};

impl Judge {
    /// Explains and queues each revision that needs a decision. It goes by the results, so it runs after them.
    pub(super) fn judge_other_revisions(&mut self) {
        for index in 0..self.trace.claims.len() {
            let claim = &self.trace.claims[index];
            let open = claim.other_revisions.iter().enumerate().filter(|(_, each)| is_asked(&self.trace, claim, each));
            let explained: Vec<_> = open.map(|(at, placement)| (at, self.explained(claim, placement))).collect();
            for (at, placement) in explained {
                self.trace.claims[index].other_revisions[at] = placement;
            }
        }
    }

    fn explained(&self, claim: &Claim, placement: &Placement) -> Placement {
        let spec = &self.trace.spec;
        let area = placement.area(spec);
        let entry = self.lock.entry(self.entries[claim.id.0]);
        let own = entry.into_iter().flat_map(|entry| entry.texts()).find(|text| text.area(spec) == area);
        let confirmed = own.map_or_else(|| spec.reading_of(&claim.placement.sentences), |text| text.reading.clone());
        let mut placement = Placement { is_asked: true, ..placement.clone() };
        placement.compare_with(spec, confirmed);
        let difference = match placement.change {
            Some(change) => change.describe(),
            None if placement.change_name.is_some() => "the text around the quote is not what was confirmed".to_owned(),
            None => "the sentence is not the one that was confirmed".to_owned(),
        };
        let revision = placement.revision.as_ref().map_or("", |revision| revision);
        placement.problem = Some(format!("in revision {revision}, {difference}"));
        placement.advice = Some(advice::for_other_revision(spec, claim, &placement));
        placement
    }

    /// Fills `Trace::shared_changes` with the changes that several claims have.
    pub(super) fn group_changes(&mut self) {
        let Trace { claims, shared_changes, .. } = &mut self.trace;
        for claim in claims.iter().filter(|claim| !claim.repeats_quote) {
            if let Some(name) = claim.open_placement().and_then(|placement| placement.change_name.clone()) {
                let members: &mut Vec<ClaimId> = shared_changes.entry(name).or_default();
                members.push(claim.id);
            }
        }
    }
}

/// A revision needs a decision when the row names it, or when a pass that was made for it is in doubt. While the linked
/// revision needs one, that comes first, because it may settle the others.
fn is_asked(trace: &Trace, claim: &Claim, placement: &Placement) -> bool {
    let Some(revision) = &placement.revision else { return false };
    if !placement.standing.needs_decision() || !claim.placement.is_confirmed() {
        return false;
    }
    let mut runs = trace.check_of(claim).into_iter().flat_map(|check| check.runs.iter().flatten());
    trace.written(claim).revisions().contains(revision)
        || runs.any(|run| run.trial.revision.as_ref() == Some(revision) && run.verdict() == Verdict::Pass)
}
