//! Finds the verdicts that changed between two manifests, for each check, scenario and revision.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Direction, change::VerdictChange, details::FailureDetails};
use crate::{
    report::manifest::{Manifest, Outcomes},
    results::{Leg, Verdict},
};

/// An implementation's name in the old manifest, and in the new one.
pub(super) type NamePair<'a> = (&'a str, &'a str);

/// Finds the outcomes of each check id, with a row or without.
pub(super) fn by_id(manifest: &Manifest) -> FxHashMap<&str, &Outcomes> {
    let declared =
        manifest.rows().into_iter().filter_map(|row| row.check).map(|row| (row.check.as_str(), &row.outcomes));
    let mut all: Vec<_> =
        declared.chain(manifest.undeclared.iter().map(|each| (each.check.as_str(), &each.outcomes))).collect();
    // Later rows of a check may leave out its runs. The last row of each id is kept below, so the rows with runs are
    // sorted last.
    all.sort_by_key(|(_, outcomes)| outcomes.scenarios.is_some());
    all.into_iter().collect()
}

pub(super) fn without_failures(outcomes: &Outcomes) -> Outcomes {
    let mut outcomes = outcomes.clone();
    let verdicts = outcomes.results.iter_mut().flat_map(|results| results.values_mut());
    verdicts.filter(|verdict| verdict.is_failure()).for_each(|verdict| *verdict = Verdict::Missing);
    outcomes
}

/// Names the implementations that have results.
pub(super) fn with_results(manifest: &Manifest) -> Vec<&str> {
    manifest.implementations().iter().filter(|each| !each.no_results).map(|each| each.name.as_str()).collect()
}

/// Pairs the implementations that have results in both manifests. A new name is paired with the removed name whose
/// verdicts are most similar, on the guess that it was renamed.
pub(super) fn pairs<'a>(old: &'a Manifest, new: &'a Manifest) -> Vec<NamePair<'a>> {
    let has = |side: &Manifest, name: &str| side.implementations().iter().any(|each| each.name == name);
    let (before, after) = (with_results(old), with_results(new));
    let mut pairs: Vec<NamePair> =
        after.iter().filter(|name| before.contains(name)).map(|&name| (name, name)).collect();
    let lost = before.iter().filter(|name| !has(new, name));
    let mut guesses: Vec<NamePair> =
        lost.flat_map(|&was| after.iter().filter(|name| !has(old, name)).map(move |&is| (was, is))).collect();
    if !guesses.is_empty() {
        let (old_ids, new_ids) = (by_id(old), by_id(new));
        let differs = |(was, is): NamePair, id, now: &Outcomes| {
            old_ids.get(id).is_some_and(|then: &&Outcomes| then.verdict(was) != now.verdict(is))
        };
        guesses.sort_by_cached_key(|&pair| new_ids.iter().filter(|(id, now)| differs(pair, *id, now)).count());
    }
    for (was, is) in guesses {
        if pairs.iter().all(|pair| pair.0 != was && pair.1 != is) {
            pairs.push((was, is));
        }
    }
    pairs.sort_by_key(|(_, is)| after.iter().position(|name| name == is));
    pairs
}

/// Lists how one implementation's verdicts on a check changed. A check that is absent from a manifest counts as
/// `missing`, and so does an implementation that its results leave out. A row without results is not compared.
pub(super) fn changes(
    old: Option<&Outcomes>,
    new: Option<&Outcomes>,
    (was, is): NamePair,
) -> Vec<(Direction, VerdictChange)> {
    let verdict = |side: Option<&Outcomes>, name: &str| match side {
        Some(side) => Some(side.results.as_ref()?.get(name).copied().unwrap_or(Verdict::Missing)),
        None => Some(Verdict::Missing),
    };
    let Some((before, after)) = verdict(old, was).zip(verdict(new, is)) else { return Vec::new() };
    let (old_runs, new_runs) = (old.and_then(|old| old.runs.get(was)), new.and_then(|new| new.runs.get(is)));
    let change = |before, after, scenario| VerdictChange {
        implementation: is.to_owned(),
        before,
        after,
        scenario,
        scenarios: Vec::new(),
        is_violation: None,
        doubt: None,
        details: FailureDetails::default(),
    };

    let (overall, mut changes) = (direction(before, after), Vec::new());
    if overall == Direction::Worse {
        let mut worse = change(before, after, None);
        let omits_runs = new.is_some_and(|new| new.scenarios.is_none());
        if !omits_runs {
            worse.scenarios = scenarios_behind(after, old_runs, new_runs);
        }
        // A row with scenarios and without runs is from sep-trace 0.1, which did not record violations.
        if let Some(new) = new
            && after == Verdict::Fail
            && (omits_runs || !new.runs.is_empty())
        {
            worse.is_violation = Some(new.violations.get(is) == Some(&Verdict::Fail));
        }
        changes.push((overall, worse));
    } else if before != after {
        changes.push((overall, change(before, after, None)));
    }

    let Some((old_runs, new_runs)) = old_runs.zip(new_runs) else { return changes };
    for run in old_runs.keys().chain(new_runs.keys()).collect::<BTreeSet<_>>() {
        let (before, after) = (verdict_of_run(old_runs, run), verdict_of_run(new_runs, run));
        // Unit tests are renamed freely, so one that is gone matters only when the id's own verdict says so.
        let is_renamed = after == Verdict::Missing && run.starts_with(Leg::Test.name());
        let is_first_pass = before == Verdict::Missing && after == Verdict::Pass;
        // A scenario is listed only if it moved in another direction than the overall verdict.
        let own = direction(before, after);
        if own != overall && own != Direction::Neither && !is_renamed && !is_first_pass {
            changes.push((own, change(before, after, Some(run.clone()))));
        }
    }
    changes
}

/// One implementation's verdicts on a check, by `leg:scenario` or `leg:scenario@revision`.
type RunVerdicts = BTreeMap<String, Verdict>;

/// Finds the scenarios that have a verdict now, or else those that used to run the check.
fn scenarios_behind(verdict: Verdict, old: Option<&RunVerdicts>, new: Option<&RunVerdicts>) -> Vec<String> {
    let runs = new.into_iter().flatten().filter(|(_, own)| **own == verdict);
    let scenarios: Vec<String> = runs.map(|(name, _)| name.clone()).collect();
    if scenarios.is_empty() { old.into_iter().flat_map(BTreeMap::keys).cloned().collect() } else { scenarios }
}

/// Looks up a run's verdict. A run without a revision matches the same scenario at any revision, and the worst counts.
fn verdict_of_run(runs: &RunVerdicts, run: &str) -> Verdict {
    let without_revision = run.rsplit_once('@').and_then(|(scenario, _)| runs.get(scenario));
    if let Some(&verdict) = runs.get(run).or(without_revision) {
        return verdict;
    }
    let prefix = format!("{run}@");
    let at_revisions = runs.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&prefix));
    at_revisions.map(|(_, &verdict)| verdict).min().unwrap_or(Verdict::Missing)
}

/// Classifies a change of verdict. A failing check that is no longer run does not count as fixed.
fn direction(before: Verdict, after: Verdict) -> Direction {
    match (before, after) {
        _ if before == after => Direction::Neither,
        (_, Verdict::Pass) | (Verdict::Fail, Verdict::Warn) => Direction::Better,
        (Verdict::Pass, _) | (_, Verdict::Fail | Verdict::Warn) | (Verdict::Skip, Verdict::Untestable) => {
            Direction::Worse
        }
        _ => Direction::Neither,
    }
}
