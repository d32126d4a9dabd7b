//! The types of the manifest, `traceability.json`.
//!
//! The format extends the one that MCP's `conformance traceability` command writes. That command's keys come first and
//! in its order. The keys that sep-trace adds are left out when they are empty.

mod compose;
mod read;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use compose::compose;
use indexmap::IndexMap;
pub(crate) use read::{AnyRow, passing};
use serde::{Deserialize, Serialize};

use super::score::ScoreRecord;
use crate::{
    ids::{CheckId, ProposalId},
    results::{Leg, Verdict},
    revision::Revision,
    rows::citations::CitationKind,
    spec::Link,
    text::keyword::Level,
    trace::{QuoteState, Standing, proof::Proof, rules::RuleBook},
};

const SCHEMA_VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a manifest")]
pub(crate) struct Manifest {
    pub(crate) schema_version: u32,
    #[serde(default)]
    pub(crate) docs: String,
    pub(crate) source: Option<String>,
    pub(crate) seps: BTreeMap<ProposalId, ManifestEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) topics: Option<BTreeMap<String, ManifestEntry>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) implementations: Option<Vec<ManifestImplementation>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) undeclared: Vec<Undeclared>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) scores: Vec<ScoreRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) citations: Vec<ManifestCitation>,
    #[serde(default, skip_serializing_if = "RuleBook::is_empty")]
    pub(crate) statements: RuleBook,
}

/// A citation in the manifest. Its line number is not stored, because every edit above it would change the manifest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ManifestCitation {
    pub(crate) file: String,
    pub(crate) kind: CitationKind,
    pub(crate) url: String,
    pub(crate) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) issue: Option<String>,
    pub(crate) spec: SpecState,
    /// The JUnit cases that the citation is joined to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tests: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) results: Option<IndexMap<String, Verdict>>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) violations: IndexMap<String, Verdict>,
}

/// The rows of one SEP or topic.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct ManifestEntry {
    pub(crate) yaml: Option<String>,
    pub(crate) spec_url: Option<String>,
    pub(crate) requirements: Vec<CheckRow>,
    pub(crate) excluded: Vec<Exclusion>,
    pub(crate) unkeyed: Vec<Unkeyed>,
    /// The check ids with this SEP's prefix that appear in the results but have no row.
    pub(crate) untracked: Vec<CheckId>,
    pub(crate) summary: RowCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub(crate) kind: Option<String>,
}

/// A row that names a check.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct CheckRow {
    pub(crate) check: CheckId,
    pub(crate) status: TestStatus,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) issue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<Level>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) revisions: Vec<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spec: Option<SpecState>,
    #[serde(flatten)]
    pub(crate) outcomes: Outcomes,
}

/// The test results of one check. The maps are keyed by implementation name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Outcomes {
    /// This and `runs` are left out of the later rows of a check that has very many rows and scenarios.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scenarios: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) results: Option<IndexMap<String, Verdict>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) expected_failures: Vec<String>,
    /// The implementations whose pass is in doubt only because their revision has the rule in another form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) in_doubt: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) violations: IndexMap<String, Verdict>,
    /// Each implementation's verdicts, keyed by scenario and revision. Manifests from sep-trace 0.1 do not have this
    /// key.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) runs: IndexMap<String, BTreeMap<String, Verdict>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proof: Option<Proof>,
    /// Whether an empty control passes the check. A proven check may do that too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) passes_empty: bool,
}

impl Outcomes {
    pub(crate) fn verdict(&self, implementation: &str) -> Option<Verdict> {
        self.results.as_ref()?.get(implementation).copied()
    }
}

/// Whether the reference implementation has any result for a check.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TestStatus {
    Tested,
    #[default]
    Untested,
}

/// A row that gives a reason why its rule is not tested.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Exclusion {
    pub(crate) text: String,
    pub(crate) reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) issue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<Level>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) revisions: Vec<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spec: Option<SpecState>,
}

/// A row that has neither a `check` nor an `excluded` key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Unkeyed {
    pub(crate) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spec: Option<SpecState>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RowCounts {
    pub(crate) tested: usize,
    pub(crate) untested: usize,
    pub(crate) excluded: usize,
    pub(crate) untracked: usize,
    pub(crate) unkeyed: usize,
}

/// How a quote compared with the spec when the manifest was written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct SpecState {
    /// Manifests from sep-trace 0.1 do not record the standing. `standing()` infers it for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) standing: Option<Standing>,
    pub(crate) link: Link,
    /// Whether `fix` has a better link for a confirmed quote. If the key is absent, that is so exactly when `quote` is
    /// `moved`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) link_misses: Option<bool>,
    pub(crate) quote: QuoteState,
    /// The URLs of the sections in which the quote was found.
    pub(crate) found: Vec<String>,
    /// What the spec says now, if that differs from the quote or from the locked text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) current: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) keyword_changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rule_changed: Option<RuleChange>,
    /// Whether the quote leaves out part of its sentence, and nobody has confirmed that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) cut: bool,
    /// A digest of the spec's text around the quote, stored while that text needs a decision. It lets `diff` notice a
    /// second change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reading: Option<String>,
    /// Digests of the quote, its link, and the spec's text that it was last confirmed on. They outlast a deleted lock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) confirmed_reading: Option<String>,
    /// The other revisions in which the row needs a decision, each with a digest of the spec's text there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) changed_in: BTreeMap<Revision, String>,
    pub(crate) revisions: Vec<Revision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RuleChange {
    Negation,
    Number,
    Actor,
    PartGone,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct ManifestImplementation {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) revisions: Vec<Revision>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) legs: Vec<Leg>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_results: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) empty_scenarios: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) stale_expected_failures: BTreeSet<String>,
}

/// A check that appears in the results but has no row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Undeclared {
    pub(crate) check: CheckId,
    /// Whether the id only ever has the status INFO, so that it needs no row.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) log_line: bool,
    pub(crate) spec_references: Vec<SpecReference>,
    #[serde(flatten)]
    pub(crate) outcomes: Outcomes,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SpecReference {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
}
