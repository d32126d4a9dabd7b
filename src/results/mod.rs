//! `checks.json`, JUnit reports and baselines → outcomes. Only what some output shows is kept.

pub(crate) mod artifacts;
pub(crate) mod baseline;
mod checks;
mod format;
mod junit;
mod reader;
mod redact;
mod scenario;
mod secrets;
pub(crate) mod sets;
mod verdict;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use checks::SpecReference;
pub(crate) use junit::{TestCase, is_go_name};
pub(crate) use reader::{digest, read};
pub(crate) use redact::redact;
use rustc_hash::FxHashMap;
pub(crate) use scenario::{Leg, Naming, Scenario, Trial, is_run};
pub(crate) use verdict::{Outcome, ScenarioRuns, Verdict};

use crate::{finding::Finding, ids::CheckId, limits, revision::Revision, text};

/// How much of a long message is searched for secrets. Only its first few thousand characters are kept.
const MASKED_BYTES: usize = 64 * 1024;

/// Everything that one implementation's runs left behind.
#[derive(Debug, Default)]
pub(crate) struct Results {
    /// By the names of the folders around them that may be revisions, innermost first.
    pub(crate) batches: BTreeMap<Vec<Revision>, Batch>,
    pub(crate) labels: FxHashMap<CheckId, Label>,
    pub(crate) findings: Vec<Finding>,
}

/// Runs that were made for the same revision.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) scenarios: FxHashMap<Scenario, (ScenarioRuns, FxHashMap<CheckId, Outcome>)>,
    pub(crate) tests: Vec<TestCase>,
}

/// What runs say about a check itself, as they write it. Most is never needed, so it is parsed on demand.
#[derive(Debug, Default)]
pub(crate) struct Label {
    /// With whether it is a failure's. That tends to give a reason, so any other comes first.
    description: Option<(bool, Box<str>)>,
    references: BTreeSet<Box<str>>,
}

impl Label {
    pub(crate) fn merge(&mut self, other: &Self) {
        self.references.extend(other.references.iter().cloned());
        self.description = self.description.take().into_iter().chain(other.description.clone()).min();
    }

    pub(crate) fn references(&self) -> BTreeSet<SpecReference> {
        self.references.iter().flat_map(|json| checks::spec_references(json)).collect()
    }

    pub(crate) fn description(&self) -> Option<String> {
        clean_message(&checks::lossy_string(&self.description.as_ref()?.1)?)
    }
}

impl Results {
    pub(crate) fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.batches.values().all(|batch| batch.tests.is_empty())
    }

    /// The order of the parts makes no difference, so neither does the number of threads.
    fn merge(mut self, other: Self) -> Self {
        for (id, theirs) in other.labels {
            self.labels.entry(id).or_default().merge(&theirs);
        }
        for (revisions, theirs) in other.batches {
            let ours = self.batches.entry(revisions).or_default();
            ours.tests.extend(theirs.tests);
            for (scenario, (runs, checks)) in theirs.scenarios {
                let ours = ours.scenarios.entry(scenario).or_default();
                ours.0.merge(runs);
                checks.into_iter().for_each(|(id, outcome)| ours.1.entry(id).or_default().merge(outcome));
            }
        }
        self.findings.extend(other.findings);
        self
    }
}

/// A failure message without the terminal's colours or a secret, cut to a length that a page can hold.
fn clean_message(message: &str) -> Option<String> {
    let mut plain = secrets::without_colours(message).replace("\r\n", "\n");
    // Masking need not go through megabytes that are then cut off. The cut is between words, so it splits no secret.
    if plain.len() > MASKED_BYTES {
        let start = &plain[..plain.floor_char_boundary(MASKED_BYTES)];
        plain.truncate(start.rfind(char::is_whitespace).filter(|end| *end > MASKED_BYTES / 2).unwrap_or(plain.len()));
    }
    Some(text::shorten(secrets::mask(&plain).trim(), limits::MESSAGE_CHARS)).filter(|message| !message.is_empty())
}
