//! `checks.json`, JUnit reports and baselines → outcomes. Only what some output shows is kept.

pub(crate) mod artifacts;
pub(crate) mod baseline;
mod checks;
mod junit;
mod reader;
mod scenario;
mod secrets;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use checks::SpecReference;
pub(crate) use junit::{TestCase, is_go_name};
pub(crate) use reader::{digest, read};
use rustc_hash::FxHashMap;
pub(crate) use scenario::is_run;
pub(crate) use verdict::{Outcome, Verdict};

use crate::{finding::Finding, ids::CheckId, limits, text};

/// Everything that one implementation's runs left behind.
#[derive(Debug, Default)]
pub(crate) struct Results {
    pub(crate) checks: FxHashMap<CheckId, Emitted>,
    pub(crate) tests: Vec<TestCase>,
    /// Scenarios with a run that left no `checks.json`, and one such folder for each.
    pub(crate) empty_scenarios: BTreeMap<String, String>,
    pub(crate) findings: Vec<Finding>,
}

/// All results with one check id.
#[derive(Debug, Default)]
pub(crate) struct Emitted {
    pub(crate) scenarios: BTreeMap<String, Outcome>,
    /// Each distinct `specReferences` as it is written. Most are never needed, so they are parsed on demand.
    references: BTreeSet<Box<str>>,
}

impl Emitted {
    pub(crate) fn spec_references(&self) -> impl Iterator<Item = checks::SpecReference> {
        self.references.iter().flat_map(|json| checks::spec_references(json))
    }
}

impl Results {
    pub(crate) fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.tests.is_empty()
    }

    /// The order of the parts makes no difference, so neither does the number of threads.
    fn merge(mut self, other: Self) -> Self {
        for (id, theirs) in other.checks {
            let ours = self.checks.entry(id).or_default();
            ours.references.extend(theirs.references);
            for (scenario, outcome) in theirs.scenarios {
                ours.scenarios.entry(scenario).or_default().merge(outcome);
            }
        }
        for (scenario, folder) in other.empty_scenarios {
            self.add_empty_scenario(scenario, folder);
        }
        self.tests.extend(other.tests);
        self.findings.extend(other.findings);
        self
    }

    fn add_empty_scenario(&mut self, scenario: String, folder: String) {
        let kept = self.empty_scenarios.entry(scenario).or_insert_with(|| folder.clone());
        *kept = folder.min(std::mem::take(kept));
    }
}

/// A failure message without the terminal's colours or a secret, cut to a length that a page can hold.
fn clean_message(message: &str) -> Option<String> {
    let plain = secrets::without_colours(message).replace("\r\n", "\n");
    Some(text::shorten(secrets::mask(&plain).trim(), limits::MESSAGE_CHARS)).filter(|message| !message.is_empty())
}
