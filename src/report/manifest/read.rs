//! Parses a stored manifest, and answers what `diff`, `check --baseline` and `build` ask of it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::Deserialize;

use super::{CheckRow, Manifest, ManifestCitation, ManifestEntry, ManifestImplementation, SCHEMA_VERSION, SpecState};
use crate::{
    conventions::{Conventions, MANIFEST_DOCS},
    finding::{Code, Finding},
    ids::{CheckId, ProposalId},
    io,
    results::Verdict,
    revision::Revision,
    rows::Subject,
    source::Place,
    text::words,
    trace::{Drift, DriftFacts, QuoteState, Share, Standing, pairing::Identity, proof::Proof},
};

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

    /// Whether two manifests recorded the same spec text for a quote. `self` must be from the older manifest, which may
    /// not have a digest.
    pub(crate) fn has_same_spec_text(&self, other: &Self) -> bool {
        let current = |state: &Self| state.current.as_ref().map(|current| words::normal(&current.replace('`', "")));
        current(self) == current(other) && (self.standing.is_none() || self.reading == other.reading)
    }

    /// Returns the recorded standing. For a manifest that has none, it infers the standing from the other keys.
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

/// A common view of a check row, an exclusion, an unkeyed row or a citation, for comparing manifests.
#[derive(Clone, Copy)]
pub(crate) struct AnyRow<'a> {
    pub(crate) check: Option<&'a CheckRow>,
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

impl ManifestCitation {
    pub(crate) fn as_row(&self) -> AnyRow<'_> {
        AnyRow { check: None, reason: None, text: &self.text, revisions: &[], spec: Some(&self.spec) }
    }
}

impl ManifestEntry {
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

impl CheckRow {
    /// Explains why an implementation's pass of this row's check is in doubt, if it is.
    pub(crate) fn doubt(&self, implementation: &str) -> Option<&'static str> {
        if self.outcomes.in_doubt.iter().any(|name| name == implementation) {
            return Standing::Changed.doubt();
        }
        self.spec.as_ref()?.standing().doubt()
    }
}

/// Counts the rows whose check an implementation passes, out of the rows that apply to it.
pub(crate) fn passing<'a>(rows: impl Iterator<Item = &'a CheckRow>, implementation: &str) -> Share {
    let verdicts = rows
        .filter_map(|row| row.outcomes.verdict(implementation))
        .filter(|&verdict| verdict != Verdict::NotApplicable);
    Share::of(verdicts, |verdict| verdict == Verdict::Pass)
}

impl Manifest {
    /// Parses a manifest that sep-trace or `conformance traceability` wrote. `name` is the file name to show in errors.
    pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Self, Finding> {
        let text = io::decode_lossy(bytes);
        let manifest: Self = serde_json::from_str(&text).map_err(|error| {
            let place = Place::at(name, error.line(), error.column());
            if text.contains("\n<<<<<<< ") {
                Finding::new(Code::InvalidManifest, place, "the manifest has a merge conflict")
                    .help("run `sep-trace build`, which writes it anew")
            } else {
                Finding::new(Code::InvalidManifest, place, format!("not a valid manifest: {error}"))
            }
        })?;
        if manifest.schema_version != SCHEMA_VERSION {
            let message = format!(
                "the manifest's schemaVersion is {}, but this sep-trace reads only {SCHEMA_VERSION}",
                manifest.schema_version
            );
            return Err(Finding::new(Code::InvalidManifest, Place::file(name), message));
        }
        Ok(manifest)
    }

    /// Whether `build` may overwrite a file with these contents. It may if the file is empty, is a manifest, or is a
    /// manifest with broken JSON, as after a merge conflict.
    pub(crate) fn may_replace(bytes: &[u8]) -> bool {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct ManifestOutline {
            schema_version: u32,
            #[serde(rename = "seps")]
            _seps: BTreeMap<ProposalId, serde::de::IgnoredAny>,
        }
        let text = io::decode_lossy(bytes);
        match serde_json::from_str::<ManifestOutline>(&text) {
            Ok(outline) => outline.schema_version == SCHEMA_VERSION,
            Err(error) => {
                let is_ours =
                    text.trim_start().starts_with('{') && text.contains(&format!("\"docs\": \"{MANIFEST_DOCS}\""));
                text.trim().is_empty() || (is_ours && !error.is_data())
            }
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &ManifestEntry> {
        self.seps.values().chain(self.topics.iter().flat_map(BTreeMap::values))
    }

    pub(crate) fn by_subject(&self, conventions: &Arc<Conventions>) -> BTreeMap<Subject, &ManifestEntry> {
        let topics = self.topics.iter().flatten().map(|(name, entry)| (Subject::Topic(name.clone()), entry));
        self.seps
            .iter()
            .map(|(&number, entry)| (Subject::Proposal(number, conventions.clone()), entry))
            .chain(topics)
            .collect()
    }

    /// The declared checks that the manifest records as vacuous.
    pub(crate) fn vacuous_checks(&self) -> BTreeSet<&CheckId> {
        let rows = self.entries().flat_map(|entry| &entry.requirements);
        rows.filter(|row| row.outcomes.proof == Some(Proof::Vacuous)).map(|row| &row.check).collect()
    }

    pub(crate) fn has_verified_quotes(&self) -> bool {
        self.spec_states().any(|spec| spec.quote.is_word_for_word())
    }

    pub(crate) fn spec_states(&self) -> impl Iterator<Item = &SpecState> {
        self.rows().into_iter().filter_map(|row| row.spec).chain(self.citations.iter().map(|each| &each.spec))
    }

    pub(crate) fn citations_by_file(&self) -> BTreeMap<&str, Vec<&ManifestCitation>> {
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for citation in &self.citations {
            by_file.entry(citation.file.as_str()).or_default().push(citation);
        }
        by_file
    }

    pub(crate) fn implementations(&self) -> &[ManifestImplementation] {
        self.implementations.as_deref().unwrap_or_default()
    }

    pub(crate) fn rows(&self) -> Vec<AnyRow<'_>> {
        self.entries().flat_map(ManifestEntry::rows).collect()
    }
}
