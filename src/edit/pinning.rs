//! Moves links from the draft, or from an older revision, to a dated one in which their rows read the same.

use std::collections::BTreeMap;

use super::rewrite::Repair;
use crate::{
    revision::Revision,
    rows,
    spec::{AreaId, Link},
    trace::{Claim, FileId, Placement, Standing, Trace, TracedFile},
};

pub(super) struct Pinning<'a> {
    trace: &'a Trace,
    revision: &'a Revision,
    /// The new one of each file whose page the revision has.
    pub(super) spec_urls: BTreeMap<FileId, String>,
}

impl<'a> Pinning<'a> {
    pub(super) fn new(trace: &'a Trace, revision: &'a Revision) -> Self {
        let mut pinning = Self { trace, revision, spec_urls: BTreeMap::new() };
        let moved = |file: &TracedFile| {
            let old = rows::value(&file.written.spec_url)?;
            let (url, area) = pinning.counterpart(old)?;
            let [was, is] = [old, &url].map(|url| trace.spec.resolve(url).unwrap_or_default());
            let stands_there = |row: &Claim| row.other_revisions.iter().any(|other| other.target.area == Some(area));
            let rows = trace.rows_of(file);
            let is_meant =
                rows.iter().all(|row| pinning.is_meant_for(row)) && (rows.is_empty() || rows.iter().any(stands_there));
            (is_meant && is.area == Some(area) && (is.link == was.link || is.link == Link::Ok))
                .then_some((file.id, url))
        };
        pinning.spec_urls = trace.files.iter().filter_map(moved).collect();
        pinning
    }

    pub(super) fn spec_url(&self, file: FileId) -> Option<&str> {
        self.spec_urls.get(&file).map(String::as_str)
    }

    fn is_meant_for(&self, row: &Claim) -> bool {
        let named = self.trace.written(row).revisions();
        named.is_empty() || named.contains(self.revision)
    }

    /// The same address in the revision. None for a link to that, to a later one, or to none.
    fn counterpart(&self, url: &str) -> Option<(String, AreaId)> {
        let spec = &self.trace.spec;
        let is_behind = |area: &AreaId| spec[*area].revision().is_some_and(|own| own.is_draft() || own < self.revision);
        let from = spec.resolve(url).ok()?.area.filter(is_behind)?;
        let to = spec.revisions_beside(from).find(|&area| spec[area].revision() == Some(self.revision))?;
        Some((url.replacen(&format!("/{}", spec[from].route), &format!("/{}", spec[to].route), 1), to))
    }

    /// Gives the repair its new link, or says why not. `locate` finds the repaired row behind a link.
    pub(super) fn pin(
        &self,
        row: &Claim,
        repair: &mut Repair,
        locate: impl Fn(&Repair, &str) -> Placement,
    ) -> Result<(), String> {
        let (spec, revision) = (&self.trace.spec, self.revision);
        let url = repair
            .url
            .as_deref()
            .or(row.url.as_deref())
            .filter(|_| row.placement.standing != Standing::Retired && self.is_meant_for(row));
        let Some((pinned, area)) = url.and_then(|url| self.counterpart(url)) else { return Ok(()) };
        let there = locate(repair, &pinned);
        let reading = |placement: &Placement| spec.reading_of(&placement.sentences);
        let other = row.other_revisions.iter().find(|other| other.target.area == Some(area));
        let sentences = match other {
            // So the row stands in each revision just as it did.
            Some(other) if other.is_locked || reading(other) == reading(&row.placement) => &other.sentences,
            Some(_) => return Err(format!("not pinned, since it has another reading in {revision}")),
            // Its link was all that was wrong with a row whose words stand there alone.
            None if !row.placement.is_confirmed() && there.target.area == Some(area) && there.is_confirmed() => {
                &there.sentences
            }
            None => return Err(format!("not pinned, since its sentence does not stand in {revision}")),
        };
        let is_reached = there.target.link == Link::Ok && sentences.iter().all(|&id| spec.reaches(&there.target, id));
        repair.url = if is_reached { Some(pinned) } else { spec.url_around(sentences) };
        Ok(())
    }
}
