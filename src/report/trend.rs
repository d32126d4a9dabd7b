//! The few figures of a manifest that the trend shows.

use super::{
    figures::Share,
    manifest::{Manifest, Status, passing},
};

pub(crate) struct Point {
    /// `YYYY-MM-DD`, or None for the build at hand.
    pub(crate) date: Option<String>,
    pub(crate) tested: Share,
    /// None where the manifest does not say, as upstream's do not.
    pub(crate) passing: Option<Share>,
    pub(crate) verified: Option<Share>,
}

impl Point {
    pub(crate) fn new(date: Option<String>, manifest: &Manifest) -> Self {
        let rows = manifest.rows();
        let checks = || rows.iter().filter_map(|row| row.check);
        let verified = Share::of(rows.iter().filter_map(|row| row.spec), |spec| spec.quote.is_verified());
        Self {
            date,
            tested: Share::of(checks(), |row| row.status == Status::Tested),
            passing: manifest.implementations().first().map(|reference| passing(checks(), &reference.name)),
            verified: Some(verified).filter(|share| share.whole > 0),
        }
    }
}
