//! Works out which JUnit test cases are evidence for which checks: by a property, a pattern, or an id in a name.

mod patterns;
mod spelling;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use patterns::Patterns;
use rustc_hash::{FxHashMap, FxHashSet};
use spelling::Spellings;

use super::implementation::TestPattern;
use crate::{
    finding::Finding,
    ids::CheckId,
    results::{Leg, Outcome, Scenario, ScenarioAtRevision, TestCase, Verdict, is_go_name},
    revision::Revision,
};

/// The check ids that rows declare.
pub(super) struct Declared<'a> {
    ids: FxHashSet<&'a str>,
    /// The searcher for ids in names. It is built on first use, since most projects have no unit tests.
    spellings: OnceLock<Spellings<'a>>,
}

pub(super) struct Joined<'a> {
    /// The tests of each check. The worst of their verdicts is the check's verdict.
    pub(super) checks: FxHashMap<&'a str, BTreeMap<ScenarioAtRevision, TestRuns>>,
    /// A finding for each of the config's patterns that matches no test.
    pub(super) findings: Vec<Finding>,
}

/// A test case, with the revision that it ran for.
pub(super) type Case<'a> = (Option<Revision>, &'a TestCase);

/// The merged outcome of all test cases that have the same name and revision.
#[derive(Default)]
pub(super) struct TestRuns {
    pub(super) outcome: Outcome,
    /// Whether the test failed, and its runner marked every failure as expected (xfail or todo).
    pub(super) is_expected: bool,
}

/// How a test case is tied to a check. When it is tied in several ways, the first of these counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// A property of the case, or a pattern in the config, names the check.
    Stated,
    /// The id is in the name of the case's class or suite, so any case in that suite may be the one that tests the rule.
    Suite,
    /// The id is in the case's own name.
    Name,
}

/// Finds the test cases of each declared check.
pub(super) fn join<'a>(
    tests: &[Case],
    patterns: &[TestPattern],
    implementation: &str,
    declared: &Declared<'a>,
) -> Joined<'a> {
    let mut patterns = Patterns::new(patterns);
    let mut in_shared_names = SharedNames::default();
    let mut tied: FxHashMap<&str, Vec<(&Case, Tie)>> = FxHashMap::default();
    for case @ (_, test) in tests {
        let properties = test.properties.iter().flat_map(|property| property.values());
        let stated = properties.chain(patterns.checks_of(test)).filter_map(|id| declared.get(id));
        let mut ties: Vec<(&str, Tie)> = stated.map(|id| (id, Tie::Stated)).collect();
        ties.extend(in_shared_names.ids(test, declared).map(|id| (id, Tie::Suite)));
        ties.extend(declared.named_in(&test.name));
        ties.sort_unstable();
        ties.dedup_by_key(|(id, _)| *id);
        ties.into_iter().for_each(|(id, tie)| tied.entry(id).or_default().push((case, tie)));
    }
    Joined {
        checks: tied.into_iter().map(|(id, cases)| (id, by_name(&cases))).collect(),
        findings: patterns.findings(implementation, tests.len(), declared),
    }
}

/// Merges the cases of a test that holds a citation.
pub(super) fn runs_of(cases: &[&Case]) -> BTreeMap<ScenarioAtRevision, TestRuns> {
    by_name(&cases.iter().map(|&case| (case, Tie::Stated)).collect::<Vec<_>>())
}

/// Merges one check's cases by their name.
///
/// If a suite that is named after the check has a skipped case, that suite's passes are left out, because the skipped
/// case may be the one that tests the rule.
fn by_name(cases: &[(&Case, Tie)]) -> BTreeMap<ScenarioAtRevision, TestRuns> {
    let is_in_suite =
        |((_, test), tie): &(&Case, Tie), verdict| *tie == Tie::Suite && test.outcome.verdict() == verdict;
    let has_skip = cases.iter().any(|case| is_in_suite(case, Verdict::Skip));
    let mut named: BTreeMap<ScenarioAtRevision, TestRuns> = BTreeMap::new();
    for ((revision, test), _) in cases.iter().filter(|case| !(has_skip && is_in_suite(case, Verdict::Pass))) {
        let trial =
            ScenarioAtRevision { scenario: Scenario::new(Leg::Test, &test.full_name()), revision: revision.clone() };
        let runs = named.entry(trial).or_default();
        if test.outcome.verdict() == Verdict::Fail {
            runs.is_expected = test.is_expected && (runs.is_expected || runs.outcome.verdict() != Verdict::Fail);
        }
        runs.outcome.merge(test.outcome.clone());
    }
    named
}

/// Remembers which ids are in the name of each class and suite, so that a name is searched once for all its cases.
#[derive(Default)]
struct SharedNames<'t, 'a> {
    classes: FxHashMap<&'t str, Vec<&'a str>>,
    /// The key is the name's address, so that a case costs the same however long its suite's name is.
    suites: FxHashMap<*const str, Vec<&'a str>>,
}

impl<'t, 'a> SharedNames<'t, 'a> {
    fn ids(&mut self, test: &'t TestCase, declared: &Declared<'a>) -> impl Iterator<Item = &'a str> {
        let search = |name: &str| declared.named_in(name).into_iter().map(|(id, _)| id).collect::<Vec<_>>();
        let mut ids = self.classes.entry(&test.class).or_insert_with(|| search(&test.class)).clone();
        for suite in test.suites.iter() {
            ids.extend_from_slice(self.suites.entry(Arc::as_ptr(suite)).or_insert_with(|| search(suite)));
        }
        ids.into_iter()
    }
}

impl<'a> Declared<'a> {
    pub(super) fn new(ids: impl Iterator<Item = &'a CheckId>) -> Self {
        Self { ids: ids.map(CheckId::as_str).collect(), spellings: OnceLock::new() }
    }

    pub(super) fn get(&self, id: &str) -> Option<&'a str> {
        self.ids.get(id).copied()
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &'a str> {
        self.ids.iter().copied()
    }

    /// Finds the ids in a name. Some runners put a case's suites into its name: `suite > case`, `module::case` and `TestParent/case`.
    fn named_in(&self, name: &str) -> Vec<(&'a str, Tie)> {
        let spellings = self.spellings.get_or_init(|| Spellings::new(self.all()));
        let mut found = spellings.within(name);
        found.extend(spelling::with_later_numbers(name).iter().flat_map(|other| spellings.within(other)));
        if found.is_empty() {
            return Vec::new();
        }
        let separators: &[&str] = if is_go_name(name) { &["/", "::"] } else { &[" > ", " › ", "::"] };
        let suites_end = separators.iter().filter_map(|separator| name.rfind(separator)).max().unwrap_or(0);
        found.into_iter().map(|(id, span)| (id, if span.end <= suites_end { Tie::Suite } else { Tie::Name })).collect()
    }
}
