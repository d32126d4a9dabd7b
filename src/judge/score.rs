//! Scores an implementation against each revision's requirement set, by the rules of MCP's SDK tiers.

use super::implementation::Evidence;
use crate::{
    conventions::TIERS,
    results::{Leg, Scenario, ScenarioAtRevision, ScenarioOutcome, Verdict, sets::RequirementSet},
    revision::Revision,
    trace::{
        Share,
        implementation::{Grade, LegScore, NoTier, ScenarioResult, Score, Support},
    },
};

pub(super) fn scores(evidence: &Evidence, support: &Support, sets: &[RequirementSet], has_unread: bool) -> Vec<Score> {
    let score = |set: &RequirementSet| {
        let legs = Leg::SCORED.into_iter().filter(|&leg| support.has_leg(leg));
        let legs = legs.map(|leg| leg_score(evidence, set, leg, has_unread)).filter(|leg| !leg.required.is_empty());
        Score { revision: set.revision.clone(), legs: legs.collect() }
    };
    sets.iter().filter(|set| support.has(&set.revision)).map(score).collect()
}

fn leg_score(evidence: &Evidence, set: &RequirementSet, leg: Leg, has_unread: bool) -> LegScore {
    let result = |scenario| scenario_result(evidence, scenario, &set.revision);
    let mut required: Vec<_> = set.required.iter().filter(|each| each.leg == leg).map(result).collect();
    required.sort_by(|a, b| a.scenario.cmp(&b.scenario));
    let not_scored = set.not_scored.iter().filter(|(scenario, _)| scenario.leg == leg);
    let passed = Share::of(&required, |each| each.grade == Grade::Passed);
    let is_assumed =
        required.iter().flat_map(|each| evidence.trials_of(&each.scenario)).any(|(trial, _)| trial.revision.is_none());
    LegScore {
        leg,
        not_scored: not_scored.map(|(scenario, reason)| (result(scenario), reason.clone())).collect(),
        passed,
        is_run: required.iter().any(|each| each.grade != Grade::NotRun),
        is_assumed,
        is_proven: passed.part == passed.whole && !is_assumed && !has_unread,
        required,
    }
}

/// How a scenario went at one revision, or over all of them.
pub(super) fn grade(evidence: &Evidence, scenario: &Scenario, revision: Option<&Revision>) -> Grade {
    let trials = evidence.trials_of(scenario).filter(|(trial, _)| revision.is_none_or(|own| trial.counts_for(own)));
    let any = |holds: fn(&ScenarioOutcome) -> bool| trials.clone().any(|(_, runs)| holds(runs));
    if !any(|_| true) {
        Grade::NotRun
    } else if !any(|runs| !runs.passes()) {
        Grade::Passed
    } else if any(|runs| runs.has_failure) {
        Grade::Failed
    } else if any(|runs| runs.lacks_success) {
        Grade::NothingPassed
    } else if any(|runs| runs.has_reported) {
        Grade::PartlyCrashed
    } else {
        Grade::Crashed
    }
}

fn scenario_result(evidence: &Evidence, scenario: &Scenario, revision: &Revision) -> ScenarioResult {
    let grade = grade(evidence, scenario, Some(revision));
    let mut result = ScenarioResult { scenario: scenario.clone(), grade, is_expected: false, causes: Vec::new() };
    if grade == Grade::Passed {
        return result;
    }
    let trials = evidence.trials_of(scenario).filter(|(trial, _)| trial.counts_for(revision));
    // An entry for one check does not excuse a run that crashed.
    let mut is_each_failure_listed = grade == Grade::Failed && trials.clone().all(|(_, runs)| runs.crashed.is_none());
    for (id, run) in trials.flat_map(|(trial, _)| evidence.checks_at(trial)) {
        is_each_failure_listed &= run.is_expected || !matches!(run.verdict(), Verdict::Fail | Verdict::Untestable);
        if run.verdict().is_unsuccessful() || grade == Grade::NothingPassed {
            result.causes.push((id.clone(), run.trial.clone()));
        }
    }
    let whole = ScenarioAtRevision { scenario: scenario.clone(), revision: Some(revision.clone()) };
    result.is_expected = is_each_failure_listed || evidence.baseline.lists(&whole, None);
    result
}

/// The claimed revisions for which there is no requirement set.
pub(super) fn claimed_without_set<'a>(
    support: &'a Support,
    sets: &'a [RequirementSet],
) -> impl Iterator<Item = &'a Revision> {
    let has_set = |revision: &Revision| sets.iter().any(|set| set.revision == *revision);
    support.revisions.iter().filter(move |revision| support.has(revision) && !has_set(revision))
}

/// An implementation has one tier, from one pass rate for each leg over the scenarios of all the revisions that it claims.
pub(super) fn tier(
    scores: &[Score],
    support: &Support,
    sets: &[RequirementSet],
    has_unread: bool,
) -> Result<&'static str, NoTier> {
    let no_tier = |reason: &str| NoTier { reason: reason.to_owned(), revision: None };
    let legs = || scores.iter().flat_map(|score| &score.legs);
    let is_not_run = |score: &&Score| score.legs.is_empty() || score.legs.iter().any(|leg| !leg.is_run);
    let mut required = sets.iter().filter(|set| support.has(&set.revision)).flat_map(|set| &set.required);
    if let Some(revision) = claimed_without_set(support, sets).next() {
        return Err(NoTier { reason: format!("{revision} has no requirement set"), revision: Some(revision.clone()) });
    } else if let Some(score) = scores.iter().find(is_not_run) {
        let reason = format!("a leg was not run for {}", score.revision);
        return Err(NoTier { reason, revision: Some(score.revision.clone()) });
    } else if legs().any(|leg| leg.is_assumed) {
        return Err(no_tier("the results do not say which revision they are for"));
    } else if has_unread {
        return Err(no_tier("some results were not read"));
    } else if scores.is_empty() || required.any(|scenario| !support.has_leg(scenario.leg)) {
        return Err(no_tier("a tier needs both legs"));
    }
    let pooled = Leg::SCORED.map(|own| legs().filter(|leg| leg.leg == own).map(|leg| leg.passed).sum::<Share>());
    let allows = |(_, percent): &(&str, usize)| pooled.iter().all(|share| share.reaches(*percent as f64));
    TIERS.into_iter().find(allows).map(|(name, _)| name).ok_or_else(|| no_tier("too few scenarios pass"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A score in which each leg passed so many of ten scenarios.
    fn score(revision: &str, server: usize, client: usize) -> Score {
        let leg = |(leg, part)| LegScore {
            leg,
            required: Vec::new(),
            not_scored: Vec::new(),
            passed: Share { part, whole: 10 },
            is_run: true,
            is_assumed: false,
            is_proven: part == 10,
        };
        Score { revision: revision.into(), legs: [(Leg::Server, server), (Leg::Client, client)].map(leg).into() }
    }

    fn tier_of(scores: &[Score]) -> Option<&'static str> {
        tier(scores, &Support::default(), &[], false).ok()
    }

    #[test]
    fn revisions_are_pooled_and_legs_are_not() {
        assert_eq!(tier_of(&[score("a", 10, 10), score("b", 10, 10)]), Some("Tier 1"));
        assert_eq!(tier_of(&[score("a", 10, 10), score("b", 6, 6)]), Some("Tier 2"));
        assert_eq!(tier_of(&[score("a", 10, 7)]), Some("Tier 3"));
    }

    #[test]
    fn results_that_are_missing_or_unread_allow_no_tier() {
        let mut not_run = score("b", 10, 0);
        not_run.legs[1].is_run = false;
        assert_eq!(tier_of(&[score("a", 10, 10), not_run]), None);
        assert!(tier(&[score("a", 10, 10)], &Support::default(), &[], true).is_err());
    }
}
