//! Each implementation's results, gathered by check id.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::test_names::{self, Declared};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    results::{Outcome, Results, SpecReference, Verdict, baseline::Expectation},
    revision::Revision,
    source::Place,
};

/// What the config says about an implementation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Profile {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) revisions: Vec<Revision>,
    /// Where the config names it.
    pub(crate) place: Place,
    pub(crate) tests: Vec<TestPattern>,
}

/// Makes the unit tests whose name matches evidence for a check.
#[derive(Debug, Clone)]
pub(crate) struct TestPattern {
    pub(crate) check: CheckId,
    pub(crate) pattern: String,
    pub(crate) place: Place,
}

/// An implementation's inputs, as they were read.
pub(crate) struct Submission {
    pub(crate) profile: Profile,
    pub(crate) results: Arc<Results>,
    /// Whether some of its result files were passed over, so that a failure may be unknown.
    pub(crate) is_partial: bool,
    /// None when it has no expected-failures file.
    pub(crate) baseline: Option<Vec<Expectation>>,
}

pub(crate) struct Implementation {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) revisions: Vec<Revision>,
    pub(crate) place: Place,
    pub(crate) has_results: bool,
    /// Whether some of its result files were passed over, so that a failure may be unknown.
    pub(crate) has_unread_results: bool,
    pub(crate) has_baseline: bool,
    pub(crate) evidence: FxHashMap<CheckId, Evidence>,
    /// Expected failures that pass.
    pub(crate) stale: Vec<String>,
    pub(crate) empty_scenarios: Vec<String>,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) struct Evidence {
    pub(crate) verdict: Verdict,
    pub(crate) runs: Vec<Runs>,
    /// Kept for ids that no row declares.
    pub(crate) references: BTreeSet<SpecReference>,
}

/// The runs of one scenario or unit test.
pub(crate) struct Runs {
    /// `server:name`, `client:name` or `test:name`.
    pub(crate) name: String,
    pub(crate) outcome: Outcome,
    pub(crate) expected: bool,
}

impl Evidence {
    pub(crate) fn is_expected(&self) -> bool {
        let mut failing = self.runs.iter().filter(|runs| runs.outcome.verdict().is_unsuccessful());
        self.verdict.is_unsuccessful() && failing.all(|runs| runs.expected)
    }

    pub(crate) fn is_flaky(&self) -> bool {
        self.verdict == Verdict::Pass && self.runs.iter().any(|runs| runs.outcome.flaky)
    }

    /// Whether runs of one scenario ended differently.
    pub(crate) fn runs_disagree(&self) -> bool {
        self.runs.iter().any(|runs| runs.outcome.runs().count() > 1)
    }

    pub(crate) fn is_from_harness(&self) -> bool {
        self.runs.iter().any(|runs| !runs.name.starts_with(TEST_PREFIX))
    }

    pub(crate) fn message(&self) -> Option<&str> {
        self.runs.iter().filter(|runs| runs.outcome.verdict() == self.verdict).find_map(|runs| runs.outcome.message())
    }
}

pub(crate) const TEST_PREFIX: &str = "test:";

impl Implementation {
    pub(super) fn new(Submission { profile, results, is_partial, baseline }: Submission, declared: &Declared) -> Self {
        let has_results = !results.is_empty();
        let mut findings = Vec::new();
        let mut outcomes = FxHashMap::default();
        let mut references = FxHashMap::default();
        for (id, emitted) in &results.checks {
            if !declared.contains(id) {
                references.insert(id.clone(), emitted.spec_references().collect());
            }
            outcomes.insert(id.clone(), emitted.scenarios.clone());
        }
        let expectations = baseline.as_deref().unwrap_or_default();
        let stale = stale_entries(expectations, &outcomes, &mut findings);
        let mut expected_tests = BTreeSet::new();
        if has_results {
            let joined = test_names::join(&results.tests, &profile.tests, &profile.name, declared);
            findings.extend(joined.findings);
            for (check, tests) in joined.checks {
                for (name, test) in tests {
                    let name = format!("{TEST_PREFIX}{name}");
                    expected_tests.extend(test.is_expected.then(|| (CheckId::from(check), name.clone())));
                    outcomes.entry(check.into()).or_default().insert(name, test.outcome);
                }
            }
        }

        let gather = |(id, scenarios): (CheckId, BTreeMap<String, Outcome>)| {
            let expects = |name: &str| {
                expectations.iter().any(|e| e.is_about(name) && e.check.as_ref().is_none_or(|check| *check == id))
                    || expected_tests.contains(&(id.clone(), name.to_owned()))
            };
            let runs = scenarios.into_iter().map(|(name, outcome)| Runs {
                expected: outcome.verdict().is_unsuccessful() && expects(&name),
                name,
                outcome,
            });
            let runs: Vec<Runs> = runs.collect();
            let verdict = runs.iter().map(|runs| runs.outcome.verdict()).min().unwrap_or(Verdict::Missing);
            let references = references.remove(&id).unwrap_or_default();
            (id, Evidence { verdict, runs, references })
        };
        Self {
            name: profile.name,
            source: profile.source,
            revisions: profile.revisions,
            place: profile.place,
            has_results,
            has_unread_results: is_partial,
            has_baseline: baseline.is_some(),
            evidence: outcomes.into_iter().map(gather).collect(),
            stale,
            empty_scenarios: results.empty_scenarios.keys().cloned().collect(),
            findings,
        }
    }

    /// False unless both sides name revisions.
    pub(crate) fn claims_none_of(&self, revisions: &[Revision]) -> bool {
        !revisions.is_empty()
            && !self.revisions.is_empty()
            && !revisions.iter().any(|name| self.revisions.contains(name))
    }
}

type Outcomes = FxHashMap<CheckId, BTreeMap<String, Outcome>>;

/// An entry is stale when what it names passes. One that is absent or skipped is tolerated.
fn stale_entries(expectations: &[Expectation], outcomes: &Outcomes, findings: &mut Vec<Finding>) -> Vec<String> {
    let mut scenarios: FxHashMap<&str, Verdict> = FxHashMap::default();
    for (name, outcome) in outcomes.values().flatten().filter(|_| !expectations.is_empty()) {
        let verdict = scenarios.entry(name).or_insert(Verdict::Missing);
        *verdict = outcome.verdict().min(*verdict);
    }
    let verdict = |entry: &Expectation| match &entry.check {
        Some(check) => {
            outcomes.get(check)?.iter().filter(|(name, _)| entry.is_about(name)).map(|(_, o)| o.verdict()).min()
        }
        None => scenarios.iter().filter(|(name, _)| entry.is_about(name)).map(|(_, verdict)| *verdict).min(),
    };
    let mut stale = BTreeSet::new();
    for entry in expectations.iter().filter(|entry| verdict(entry) == Some(Verdict::Pass)) {
        let message = format!("{} is expected to fail, and passes", entry.name());
        findings.push(Finding::new(Code::StaleBaseline, entry.place.clone(), message).help("remove the entry"));
        stale.insert(entry.name());
    }
    stale.into_iter().collect()
}
