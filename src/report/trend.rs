//! Extracts from a manifest the figures that the site's trend chart plots.

use super::manifest::{Manifest, TestStatus, passing};
use crate::trace::{Share, Standing};

/// The chart's points, from the oldest manifest to the current build. The error says why there is no chart.
pub(crate) type Trend = Result<Vec<Point>, &'static str>;

/// The figures of one version of the manifest.
pub(crate) struct Point {
    /// The commit's date as `YYYY-MM-DD`. The current build has none.
    pub(crate) date: Option<String>,
    /// The name of the reference implementation. Points with different references cannot be compared.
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
