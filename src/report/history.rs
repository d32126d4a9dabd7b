//! What the site shows of the manifest's git history: the figures of the trend chart, and the changes to the rules.

use super::manifest::{Manifest, TestStatus, passing};
use crate::trace::{Share, Standing, rules::SpecChanges};

#[derive(Default)]
pub(crate) struct History {
    /// The chart's points, from the oldest manifest to the current build.
    pub(crate) points: Vec<Point>,
    /// The versions of the manifest that changed a rule, oldest first.
    pub(crate) entries: Vec<HistoryEntry>,
    /// The date of the oldest manifest whose rules were compared.
    pub(crate) rules_since: Option<String>,
}

/// How the rules in one version of the manifest differ from those in the version before it.
pub(crate) struct HistoryEntry {
    /// The hash and the date of the manifest's commit. The current build has none.
    pub(crate) commit: Option<(String, String)>,
    pub(crate) changes: SpecChanges,
}

impl History {
    /// Adds an entry, unless it has no changes.
    pub(crate) fn add_entry(&mut self, entry: HistoryEntry) {
        if !entry.changes.is_empty() {
            self.entries.push(entry);
        }
    }
}

/// The figures of one version of the manifest.
pub(crate) struct Point {
    /// The commit's date as `YYYY-MM-DD`. The current build has none.
    pub(crate) date: Option<String>,
    /// The name of the reference implementation. A manifest from `conformance traceability` does not record it.
    pub(crate) reference: Option<String>,
    pub(crate) tested: Share,
    /// The share of checks that the reference passes. A manifest from `conformance traceability` does not record it.
    pub(crate) passing: Option<Share>,
    pub(crate) confirmed: Option<Share>,
}

impl Point {
    pub(crate) fn new(date: Option<String>, manifest: &Manifest) -> Self {
        let rows = manifest.rows();
        let checks = || rows.iter().filter_map(|row| row.check);
        let confirmed =
            Share::of(rows.iter().filter_map(|row| row.spec), |spec| spec.standing() == Standing::Confirmed);
        Self {
            date,
            reference: manifest.implementations().first().map(|reference| reference.name.clone()),
            tested: Share::of(checks(), |row| row.status == TestStatus::Tested),
            passing: manifest.implementations().first().map(|reference| passing(checks(), &reference.name)),
            confirmed: if confirmed.whole > 0 { Some(confirmed) } else { None },
        }
    }
}
