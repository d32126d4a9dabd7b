//! Finds the verdicts that changed between two manifests, for each check, scenario and revision.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Context, Direction};
use crate::{
    report::manifest::{Manifest, Outcomes},
    results::{Leg, Verdict},
};

/// An implementation's name in the old manifest, and in the new one.
pub(super) type Pair<'a> = (&'a str, &'a str);

pub(super) struct Shift {
    pub(super) direction: Direction,
    pub(super) before: Verdict,
    pub(super) after: Verdict,
    /// The scenario whose verdict changed, or `None` for the check's overall verdict.
    pub(super) scenario: Option<String>,
}

pub(super) fn by_id(manifest: &Manifest) -> FxHashMap<&str, &Outcomes> {
    let declared =
        manifest.rows().into_iter().filter_map(|row| row.check).map(|row| (row.check.as_str(), &row.outcomes));
    declared.chain(manifest.undeclared.iter().map(|each| (each.check.as_str(), &each.outcomes))).collect()
}

pub(super) fn without_failures(outcomes: &Outcomes) -> Outcomes {
    let mut outcomes = outcomes.clone();
    let verdicts = outcomes.results.iter_mut().flat_map(|results| results.values_mut());
    verdicts.filter(|verdict| verdict.is_failure()).for_each(|verdict| *verdict = Verdict::Missing);
    outcomes
}

pub(super) fn present(manifest: &Manifest) -> Vec<&str> {
    manifest.implementations().iter().filter(|each| !each.no_results).map(|each| each.name.as_str()).collect()
}

/// Pairs the implementations that have results in both manifests. A new name is paired with the removed name whose
/// verdicts are most similar, on the guess that it was renamed.
pub(super) fn pairs<'a>(old: &'a Manifest, new: &'a Manifest) -> Vec<Pair<'a>> {
    let has = |side: &Manifest, name: &str| side.implementations().iter().any(|each| each.name == name);
    let (before, after) = (present(old), present(new));
    let mut pairs: Vec<Pair> = after.iter().filter(|name| before.contains(name)).map(|&name| (name, name)).collect();
    let lost = before.iter().filter(|name| !has(new, name));
    let mut guesses: Vec<Pair> =
        lost.flat_map(|&was| after.iter().filter(|name| !has(old, name)).map(move |&is| (was, is))).collect();
    if !guesses.is_empty() {
        let (old_ids, new_ids) = (by_id(old), by_id(new));
        let differs = |(was, is): Pair, id, now: &Outcomes| {
            old_ids.get(id).is_some_and(|then: &&Outcomes| then.verdict(was) != now.verdict(is))
        };
        guesses.sort_by_cached_key(|&pair| new_ids.iter().filter(|(id, now)| differs(pair, *id, now)).count());
    }
    for (was, is) in guesses {
        pairs.extend(pairs.iter().all(|pair| pair.0 != was && pair.1 != is).then_some((was, is)));
    }
    pairs.sort_by_key(|(_, is)| after.iter().position(|name| name == is));
    pairs
}

/// Lists how one implementation's verdicts on a check changed. A check that is absent from a manifest counts as
/// `missing`. A verdict that a manifest does not record is not compared.
pub(super) fn shifts(old: Option<&Outcomes>, new: Option<&Outcomes>, (was, is): Pair) -> Vec<Shift> {
    let verdict = |side: Option<&Outcomes>, name| side.map_or(Some(Verdict::Missing), |side| side.verdict(name));
    let Some((before, after)) = verdict(old, was).zip(verdict(new, is)) else { return Vec::new() };
    let whole = Shift { direction: direction(before, after), before, after, scenario: None };
    let runs = old.and_then(|old| old.runs.get(was)).zip(new.and_then(|new| new.runs.get(is)));
    let mut shifts = runs.map(|(old, new)| of_runs(old, new)).unwrap_or_default();
    // A scenario is listed only if it moved in another direction than the overall verdict.
    shifts.retain(|each| each.direction != whole.direction && each.direction != Direction::Neither);
    shifts.splice(..0, (before != after).then_some(whole));
    shifts
}

/// Finds the scenarios behind a verdict that got worse: those with that verdict now, or else those that used to run the
/// check.
pub(super) fn context(old: Option<&Outcomes>, new: Option<&Outcomes>, (was, is): Pair, after: Verdict) -> Context {
    let runs = new.and_then(|new| new.runs.get(is)).into_iter().flatten().filter(|(_, verdict)| **verdict == after);
    let mut scenarios: Vec<String> = runs.map(|(name, _)| name.clone()).collect();
    if scenarios.is_empty() {
        scenarios.extend(old.and_then(|old| old.runs.get(was)).into_iter().flat_map(BTreeMap::keys).cloned());
    }
    let recorded = new.filter(|new| after == Verdict::Fail && !new.runs.is_empty());
    Context::Runs { scenarios, is_violation: recorded.map(|new| new.violations.get(is) == Some(&Verdict::Fail)) }
}

fn of_runs(old: &BTreeMap<String, Verdict>, new: &BTreeMap<String, Verdict>) -> Vec<Shift> {
    // A run without a revision is compared with the other manifest's runs of that scenario at any revision.
    let verdict = |side: &BTreeMap<String, Verdict>, key: &str| {
        let each = || side.range(format!("{key}@")..format!("{key}A")).map(|(_, verdict)| *verdict).min();
        side.get(key).or_else(|| side.get(key.rsplit_once('@')?.0)).copied().or_else(each).unwrap_or(Verdict::Missing)
    };
    let shift = |key: &String| {
        let (before, after) = (verdict(old, key), verdict(new, key));
        // Unit tests are renamed freely, so one that is gone matters only when the id's own verdict says so.
        let is_renamed = after == Verdict::Missing && key.starts_with(Leg::Test.name());
        let is_first = before == Verdict::Missing && after == Verdict::Pass;
        (before != after && !is_renamed && !is_first).then(|| Shift {
            direction: direction(before, after),
            before,
            after,
            scenario: Some(key.clone()),
        })
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(shift).collect()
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
