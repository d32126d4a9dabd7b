//! Implements `fix --pin`, which moves links from the draft or an older revision to a dated revision.
//!
//! A link moves only if the spec's text around the quote is the same in both revisions.

use std::collections::BTreeMap;

use super::rewrite::ClaimEdit;
use crate::{
    revision::Revision,
    rows,
    spec::{AreaId, Link},
    trace::{Claim, FileId, Placement, Standing, Trace, TracedFile},
};

/// Moves links to one dated revision.
pub(super) struct Pinning<'a> {
    trace: &'a Trace,
    revision: &'a Revision,
    /// The new `spec_url` of each requirement file whose link can move to the revision.
    pub(super) spec_urls: BTreeMap<FileId, String>,
}

impl<'a> Pinning<'a> {
    pub(super) fn new(trace: &'a Trace, revision: &'a Revision) -> Self {
        let mut pinning = Self { trace, revision, spec_urls: BTreeMap::new() };
        pinning.spec_urls =
            trace.files.iter().filter_map(|file| Some((file.id, pinning.pinned_spec_url(file)?))).collect();
        pinning
    }

    /// Returns a file's `spec_url` in the revision, or `None` if the revision does not suit the link or the rows.
    fn pinned_spec_url(&self, file: &TracedFile) -> Option<String> {
        let old_url = rows::value(&file.written.spec_url)?;
        let (new_url, area) = self.url_in_revision(old_url)?;
        let [old, new] = [old_url, &new_url].map(|url| self.trace.spec.resolve(url).unwrap_or_default());
        let link_works = new.area == Some(area) && (new.link == old.link || new.link == Link::Ok);

        let rows = self.trace.rows_of(file);
        let is_in_revision = |row: &Claim| row.other_revisions.iter().any(|other| other.target.area == Some(area));
        let rows_fit = rows.iter().all(|row| self.revision_applies_to(row))
            && (rows.is_empty() || rows.iter().any(is_in_revision));
        if link_works && rows_fit { Some(new_url) } else { None }
    }

    pub(super) fn spec_url(&self, file: FileId) -> Option<&str> {
        self.spec_urls.get(&file).map(String::as_str)
    }

    fn revision_applies_to(&self, row: &Claim) -> bool {
        let named = self.trace.written(row).revisions();
        named.is_empty() || named.contains(self.revision)
    }

    /// Rewrites `url` to point into the revision being pinned, and returns it with that revision's id. Returns `None`
    /// unless `url` points into the draft or an older revision.
    fn url_in_revision(&self, url: &str) -> Option<(String, AreaId)> {
        let spec = &self.trace.spec;
        let is_behind = |area: &AreaId| spec[*area].revision().is_some_and(|own| own.is_draft() || own < self.revision);
        let from = spec.resolve(url).ok()?.area.filter(is_behind)?;
        let to = spec.sibling_revisions(from).find(|&area| spec[area].revision() == Some(self.revision))?;
        Some((url.replacen(&format!("/{}", spec[from].route), &format!("/{}", spec[to].route), 1), to))
    }

    /// Sets `repair.url` to the row's link in the revision, or returns a message that says why the row cannot move.
    /// `locate` finds where the repaired row's quote would be if the row had a given link.
    pub(super) fn pin(
        &self,
        row: &Claim,
        repair: &mut ClaimEdit,
        locate: impl Fn(&ClaimEdit, &str) -> Placement,
    ) -> Result<(), String> {
        let (spec, revision) = (&self.trace.spec, self.revision);
        if row.placement.standing == Standing::Retired || row.proposed.is_some() || !self.revision_applies_to(row) {
            return Ok(());
        }
        let url = repair.url.as_deref().or(row.url.as_deref());
        let Some((pinned, area)) = url.and_then(|url| self.url_in_revision(url)) else { return Ok(()) };
        let there = locate(repair, &pinned);
        let locked_text = |placement: &Placement| spec.reading_of(&placement.sentences);
        let other = row.other_revisions.iter().find(|other| other.target.area == Some(area));
        let sentences = match other {
            // The locked text stays the same, so the row keeps its standing in every revision.
            Some(other) if other.is_locked || locked_text(other) == locked_text(&row.placement) => &other.sentences,
            Some(_) => {
                return Err(format!("not pinned, because the spec's text around the quote is different in {revision}"));
            }
            // The quote appears only in this revision, so the link was the row's only problem.
            None if !row.placement.is_confirmed() && there.target.area == Some(area) && there.is_confirmed() => {
                &there.sentences
            }
            None => return Err(format!("not pinned, because the quoted sentence is not in {revision}")),
        };
        let is_reached = there.target.link == Link::Ok && sentences.iter().all(|&id| spec.reaches(&there.target, id));
        repair.url = if is_reached { Some(pinned) } else { spec.url_around(sentences) };
        Ok(())
    }
}
