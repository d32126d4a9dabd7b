//! Reads test results: the harness's `checks.json` files, JUnit reports, expected-failures files and requirement sets.
//!
//! `walk` lists the files, `format` tells what each is, and `reader` adds them up. Only what some output shows is kept,
//! and `secrets` masks it.

pub(crate) mod artifacts;
pub(crate) mod baseline;
mod checks;
pub(crate) mod controls;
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

pub(crate) use checks::ReportedReference;
pub(crate) use junit::{TestCase, is_go_name, is_outside_path};
pub(crate) use reader::{digest, read};
pub(crate) use redact::redact;
use rustc_hash::FxHashMap;
pub(crate) use scenario::{FolderNames, Leg, Scenario, ScenarioAtRevision, is_run};
pub(crate) use verdict::{Outcome, ScenarioOutcome, Verdict};

use crate::{finding::Finding, ids::CheckId, limits, revision::Revision, text};

/// How much of a long message is searched for secrets. Only its first few thousand characters are kept.
const MASKED_BYTES: usize = 64 * 1024;

/// The results of all of one implementation's runs.
#[derive(Debug, Default)]
pub(crate) struct Results {
    /// The runs, grouped by the names of their parent folders that may be revisions, innermost first.
    pub(crate) batches: BTreeMap<Vec<Revision>, FolderResults>,
    pub(crate) labels: FxHashMap<CheckId, Label>,
    pub(crate) findings: Vec<Finding>,
}

/// Runs that were made for the same revision.
#[derive(Debug, Default)]
pub(crate) struct FolderResults {
    pub(crate) scenarios: FxHashMap<Scenario, (ScenarioOutcome, FxHashMap<CheckId, Outcome>)>,
    pub(crate) tests: Vec<TestCase>,
}

/// A check's description and its references to the spec. Most are never shown, so they stay JSON text until needed.
#[derive(Debug, Default)]
pub(crate) struct Label {
    /// The flag is set when the description is from a failed check. Those tend to give a reason, so others are preferred.
    description: Option<(bool, Box<str>)>,
    references: BTreeSet<Box<str>>,
    /// Whether some report gives the check the status INFO, and whether some report gives it another.
    has_info: bool,
    has_other_status: bool,
}

impl Label {
    pub(crate) fn merge(&mut self, other: &Self) {
        self.has_info |= other.has_info;
        self.has_other_status |= other.has_other_status;
        self.references.extend(other.references.iter().cloned());
        self.description = self.description.take().into_iter().chain(other.description.clone()).min();
    }

    pub(crate) fn has_only_info(&self) -> bool {
        self.has_info && !self.has_other_status
    }

    pub(crate) fn references(&self) -> BTreeSet<ReportedReference> {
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

    /// Adds up two threads' results. The order makes no difference, so the number of threads makes none either.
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

/// Removes a message's colour codes, secrets and private folders, and cuts it to a length that a page can hold. A blank
/// one gives `None`.
fn clean_message(message: &str) -> Option<String> {
    let mut plain = secrets::without_colours(message).replace("\r\n", "\n");
    // Masking need not go through megabytes that are then cut off. The cut is between words, so it splits no secret.
    if plain.len() > MASKED_BYTES {
        let start = &plain[..plain.floor_char_boundary(MASKED_BYTES)];
        plain.truncate(start.rfind(char::is_whitespace).filter(|end| *end > MASKED_BYTES / 2).unwrap_or(plain.len()));
    }
    let message = text::shorten(secrets::for_output(&plain).trim(), limits::MESSAGE_CHARS);
    if message.is_empty() { None } else { Some(message) }
}
