//! The few figures of a manifest that the trend shows.

use super::manifest::{Manifest, Status, passing};
use crate::trace::{Share, Standing};

/// Oldest first and ending with the build at hand, or why there is none.
pub(crate) type Trend = Result<Vec<Point>, &'static str>;

pub(crate) struct Point {
    /// `YYYY-MM-DD`, or None for the build at hand.
    pub(crate) date: Option<String>,
    /// Figures of two references are no trend.
    pub(crate) reference: Option<String>,
    pub(crate) tested: Share,
    /// None where the manifest does not say, as upstream's do not.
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
            tested: Share::of(checks(), |row| row.status == Status::Tested),
            passing: manifest.implementations().first().map(|reference| passing(checks(), &reference.name)),
            confirmed: Some(confirmed).filter(|share| share.whole > 0),
        }
    }
}
