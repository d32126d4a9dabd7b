//! Moves links from the draft, or from an older revision, to a dated one in which their rows read the same.

use std::collections::BTreeMap;

use super::rewrite::Repair;
use crate::{
    locate::{Location, Memory},
    revision::Revision,
    rows,
    spec::{AreaId, Link},
    trace::{FileId, Standing, Trace, TracedRow},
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
        let moved = |file: FileId| {
            let old = rows::value(&trace[file].spec_url)?;
            let (url, area) = pinning.counterpart(old)?;
            let [was, is] = [old, &url].map(|url| trace.spec.resolve(url).unwrap_or_default());
            let stands_there = |row: TracedRow| row.echoes().any(|echo| echo.location.target.area == Some(area));
            let rows = trace.rows_of(file);
            let is_meant = rows.clone().all(|row| pinning.is_meant_for(row))
                && (trace[file].rows.is_empty() || rows.clone().any(stands_there));
            (is_meant && is.area == Some(area) && (is.link == was.link || is.link == Link::Ok)).then_some((file, url))
        };
        pinning.spec_urls = trace.files().filter_map(moved).collect();
        pinning
    }

    pub(super) fn spec_url(&self, file: FileId) -> Option<&str> {
        self.spec_urls.get(&file).map(String::as_str)
    }

    fn is_meant_for(&self, row: TracedRow) -> bool {
        row.row.revisions.is_empty() || row.row.revisions.contains(self.revision)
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
        row: TracedRow,
        repair: &mut Repair,
        locate: impl Fn(&Repair, &str) -> Location,
    ) -> Result<(), String> {
        let (spec, revision) = (&self.trace.spec, self.revision);
        let url = repair
            .url
            .as_deref()
            .or(row.url())
            .filter(|_| row.standing() != Standing::Retired && self.is_meant_for(row));
        let Some((pinned, area)) = url.and_then(|url| self.counterpart(url)) else { return Ok(()) };
        let there = locate(repair, &pinned);
        let reading = |location: &Location| spec.reading_of(&location.touched);
        let echo = row.echoes().map(|echo| echo.location).find(|echo| echo.target.area == Some(area));
        let sentences = match echo {
            // So the row stands in each revision just as it did.
            Some(echo) if echo.memory == Memory::Same || reading(echo) == reading(row.location) => &echo.touched,
            Some(_) => return Err(format!("not pinned, since it has another reading in {revision}")),
            // Its link was all that was wrong with a row whose words stand there alone.
            None if row.is_in_doubt()
                && there.target.area == Some(area)
                && Standing::at(&there) == Standing::Confirmed =>
            {
                &there.touched
            }
            None => return Err(format!("not pinned, since its sentence does not stand in {revision}")),
        };
        let is_reached = there.target.link == Link::Ok && sentences.iter().all(|&id| spec.reaches(&there.target, id));
        repair.url = if is_reached { Some(pinned) } else { spec.url_around(sentences) };
        Ok(())
    }
}
