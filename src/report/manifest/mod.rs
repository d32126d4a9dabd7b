//! `traceability.json`. Upstream's keys come first, in upstream's order; each addition is left out when it is empty.

mod compose;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

pub(crate) use compose::compose;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::score::ScoreRecord;
use crate::{
    conventions::{Conventions, MANIFEST_DOCS},
    finding::{Code, Finding},
    ids::{CheckId, ProposalId},
    io,
    results::{Leg, Verdict},
    revision::Revision,
    rows::{Subject, citations::CitationKind},
    source::Place,
    spec::Link,
    text::{keyword::Level, words},
    trace::{Drift, DriftFacts, QuoteState, Share, Standing, pairing::Identity},
};

const SCHEMA_VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a manifest")]
pub(crate) struct Manifest {
    pub(crate) schema_version: u32,
    #[serde(default)]
    pub(crate) docs: String,
    pub(crate) source: Option<String>,
    pub(crate) seps: BTreeMap<ProposalId, Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) topics: Option<BTreeMap<String, Entry>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) implementations: Option<Vec<Implementation>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) undeclared: Vec<Undeclared>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) scores: Vec<ScoreRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) citations: Vec<Citation>,
}

/// It has no line, or each edit of the code above it would change the manifest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Citation {
    pub(crate) file: String,
    pub(crate) kind: CitationKind,
    pub(crate) url: String,
    pub(crate) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) issue: Option<String>,
    pub(crate) spec: SpecState,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Entry {
    pub(crate) yaml: Option<String>,
    pub(crate) spec_url: Option<String>,
    pub(crate) requirements: Vec<Row>,
    pub(crate) excluded: Vec<Exclusion>,
    pub(crate) unkeyed: Vec<Unkeyed>,
    pub(crate) untracked: Vec<CheckId>,
    pub(crate) summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub(crate) kind: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Row {
    pub(crate) check: CheckId,
    pub(crate) status: Status,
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

/// What the results say about an id. The maps are by implementation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Outcomes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scenarios: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) results: Option<IndexMap<String, Verdict>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) expected_failures: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) violations: IndexMap<String, Verdict>,
    /// Then by scenario and revision. The manifests of 0.1 have none.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) runs: IndexMap<String, BTreeMap<String, Verdict>>,
}

impl Outcomes {
    pub(crate) fn verdict(&self, implementation: &str) -> Option<Verdict> {
        self.results.as_ref()?.get(implementation).copied()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Tested,
    #[default]
    Untested,
}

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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Unkeyed {
    pub(crate) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spec: Option<SpecState>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Summary {
    pub(crate) tested: usize,
    pub(crate) untested: usize,
    pub(crate) excluded: usize,
    pub(crate) untracked: usize,
    pub(crate) unkeyed: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct SpecState {
    /// None in the manifests of 0.1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) standing: Option<Standing>,
    pub(crate) link: Link,
    /// Whether `fix` has a better link for a confirmed quote. Without this key, it has one exactly when the quote moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) link_misses: Option<bool>,
    pub(crate) quote: QuoteState,
    pub(crate) found: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) current: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) keyword_changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rule_changed: Option<RuleChange>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) cut: bool,
    /// For a cut quote or a changed reading, a digest of its reading now, which shows when that changes once more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reading: Option<String>,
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
pub(crate) struct Implementation {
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Undeclared {
    pub(crate) check: CheckId,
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

impl SpecState {
    pub(crate) fn drift(&self) -> Option<Drift> {
        let (quote, keyword_changed, rule_changed) = (self.quote, self.keyword_changed, self.rule_changed.is_some());
        DriftFacts {
            standing: self.standing(),
            quote,
            keyword_changed,
            rule_changed,
            is_cut: self.cut,
            link_misses: self.link_misses.unwrap_or(quote == QuoteState::Moved),
        }
        .drift()
    }

    /// Whether the spec says the same to both, as far as they record it.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        let current = |state: &Self| state.current.as_ref().map(|current| words::normal(&current.replace('`', "")));
        current(self) == current(other) && (self.standing.is_none() || self.reading == other.reading)
    }

    /// Where none is recorded, the best that the other keys allow.
    pub(crate) fn standing(&self) -> Standing {
        self.standing.unwrap_or(match self.quote {
            _ if self.keyword_changed || self.rule_changed.is_some() => Standing::Changed,
            QuoteState::Exact | QuoteState::Moved => Standing::Confirmed,
            QuoteState::Reworded => Standing::Unconfirmed,
            QuoteState::Gone => Standing::Gone,
            QuoteState::Unchecked => Standing::Unchecked,
        })
    }
}

/// A row of any kind, as comparisons see it.
#[derive(Clone, Copy)]
pub(crate) struct AnyRow<'a> {
    pub(crate) check: Option<&'a Row>,
    pub(crate) reason: Option<&'a str>,
    pub(crate) text: &'a str,
    pub(crate) revisions: &'a [Revision],
    pub(crate) spec: Option<&'a SpecState>,
}

impl<'a> AnyRow<'a> {
    pub(crate) fn identity(&self) -> Identity<'a> {
        (self.check.map(|row| &row.check), self.text)
    }
}

impl Entry {
    pub(crate) fn rows(&self) -> Vec<AnyRow<'_>> {
        let plain = |text, spec| AnyRow { check: None, reason: None, text, revisions: &[], spec };
        let checks = self.requirements.iter().map(|row| AnyRow {
            check: Some(row),
            revisions: &row.revisions,
            ..plain(&row.text, row.spec.as_ref())
        });
        let excluded = self.excluded.iter().map(|row| AnyRow {
            reason: Some(&row.reason),
            revisions: &row.revisions,
            ..plain(&row.text, row.spec.as_ref())
        });
        checks.chain(excluded).chain(self.unkeyed.iter().map(|row| plain(&row.text, row.spec.as_ref()))).collect()
    }
}

impl Row {
    /// Why a pass of it is no plain pass.
    pub(crate) fn doubt(&self) -> Option<&'static str> {
        self.spec.as_ref()?.standing().doubt()
    }
}

/// The checks that an implementation passes, of those that apply to it.
pub(crate) fn passing<'a>(rows: impl Iterator<Item = &'a Row>, implementation: &str) -> Share {
    let verdicts = rows
        .filter_map(|row| row.outcomes.verdict(implementation))
        .filter(|&verdict| verdict != Verdict::NotApplicable);
    Share::of(verdicts, |verdict| verdict == Verdict::Pass)
}

impl Manifest {
    /// Reads one of sep-trace's or one of upstream's.
    pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Self, Finding> {
        let manifest: Self = serde_json::from_str(&io::decode_lossy(bytes)).map_err(|error| {
            Finding::new(
                Code::InvalidManifest,
                Place::at(name, error.line(), error.column()),
                format!("not a valid manifest: {error}"),
            )
        })?;
        if manifest.schema_version != SCHEMA_VERSION {
            let message =
                format!("its schemaVersion is {}, and this sep-trace reads {SCHEMA_VERSION}", manifest.schema_version);
            return Err(Finding::new(Code::InvalidManifest, Place::file(name), message));
        }
        Ok(manifest)
    }

    /// Whether a file is empty or a manifest, if only one that a merge has broken. It spares the full parse.
    pub(crate) fn may_replace(bytes: &[u8]) -> bool {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Shape {
            schema_version: u32,
            #[serde(rename = "seps")]
            _seps: BTreeMap<ProposalId, serde::de::IgnoredAny>,
        }
        let text = io::decode_lossy(bytes);
        match serde_json::from_str::<Shape>(&text) {
            Ok(shape) => shape.schema_version == SCHEMA_VERSION,
            Err(error) => {
                let is_ours =
                    text.trim_start().starts_with('{') && text.contains(&format!("\"docs\": \"{MANIFEST_DOCS}\""));
                text.trim().is_empty() || (is_ours && !error.is_data())
            }
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.seps.values().chain(self.topics.iter().flat_map(BTreeMap::values))
    }

    pub(crate) fn by_subject(&self, conventions: &Arc<Conventions>) -> BTreeMap<Subject, &Entry> {
        let topics = self.topics.iter().flatten().map(|(name, entry)| (Subject::Topic(name.clone()), entry));
        self.seps
            .iter()
            .map(|(&number, entry)| (Subject::Proposal(number, conventions.clone()), entry))
            .chain(topics)
            .collect()
    }

    pub(crate) fn has_verified_quotes(&self) -> bool {
        self.spec_states().any(|spec| spec.quote.is_word_for_word())
    }

    pub(crate) fn spec_states(&self) -> impl Iterator<Item = &SpecState> {
        self.rows().into_iter().filter_map(|row| row.spec).chain(self.citations.iter().map(|each| &each.spec))
    }

    pub(crate) fn citations_by_file(&self) -> BTreeMap<&str, Vec<AnyRow<'_>>> {
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Citation { file, text, spec, .. } in &self.citations {
            let row = AnyRow { check: None, reason: None, text, revisions: &[], spec: Some(spec) };
            by_file.entry(file.as_str()).or_default().push(row);
        }
        by_file
    }

    pub(crate) fn implementations(&self) -> &[Implementation] {
        self.implementations.as_deref().unwrap_or_default()
    }

    pub(crate) fn rows(&self) -> Vec<AnyRow<'_>> {
        self.entries().flat_map(Entry::rows).collect()
    }
}
