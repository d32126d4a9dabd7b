//! Places every row in the spec, on all cores.

use std::{collections::BTreeSet, sync::Arc};

use rayon::prelude::*;

use crate::{
    finding::Finding,
    locate::{Location, Locator, QuoteState},
    rows::RequirementFile,
    spec::{AreaId, AreaKind, PageFileId, PageId, SentenceId, Spec, Target},
};

pub(super) struct Placed {
    /// For each file, for each row.
    pub(super) locations: Vec<Vec<Location>>,
    pub(super) cited_pages: Vec<PageId>,
    /// One for each page that was needed and cannot be read. A row that may stand on it is unchecked.
    pub(super) errors: Vec<Finding>,
}

pub(super) fn place(files: &[Arc<RequirementFile>], spec: &Spec) -> Placed {
    let resolve = |file: &Arc<RequirementFile>| -> Vec<Result<Target, Finding>> {
        file.rows.iter().map(|row| file.url_of(row).map_or(Ok(Target::default()), |url| spec.resolve(url))).collect()
    };
    let targets: Vec<Vec<_>> = files.par_iter().map(resolve).collect();
    let mut errors: Vec<Finding> =
        targets.iter().flatten().filter_map(|target| target.as_ref().err()).cloned().collect();

    // Every quote is looked for in every revision, so those are read and indexed first. The gate reads a proposal's page.
    let locator = Locator::new(spec);
    let cited: BTreeSet<AreaId> = targets.iter().flatten().flatten().filter_map(|target| target.area).collect();
    let revisions: BTreeSet<AreaId> = cited.iter().flat_map(|&area| spec.revisions_beside(area)).collect();
    let whole = cited.iter().filter(|&&area| spec[area].kind != AreaKind::Aside);
    let proposals = files.iter().filter_map(|file| Some(spec.proposals.get(&file.subject.proposal()?)?.file));
    errors.extend(spec.read_each(files_of(spec, revisions.iter().chain(whole.clone())).into_iter().chain(proposals)).1);
    revisions.par_iter().for_each(|&area| locator.prepare(area));

    let locations: Vec<Vec<Location>> = files
        .par_iter()
        .zip(targets)
        .with_max_len(1)
        .map(|(file, targets)| place_file(&locator, file, targets))
        .collect();

    let all = || locations.iter().flatten();
    let searched =
        all().filter(|each| each.quote == QuoteState::Unchecked).filter_map(|each| each.target.area.as_ref());
    errors.extend(spec.read_each(files_of(spec, searched)).1);
    errors.sort_by(|a, b| a.place.file.cmp(&b.place.file));
    errors.dedup_by(|a, b| a.place.file == b.place.file);

    let reached = all().flat_map(|each| each.target.page.into_iter().chain(each.touched.iter().map(|id| id.page)));
    let cited_pages: BTreeSet<PageId> = reached.chain(spec.read_each(files_of(spec, whole)).0).collect();
    Placed { cited_pages: cited_pages.into_iter().collect(), locations, errors }
}

fn files_of<'a>(spec: &Spec, areas: impl Iterator<Item = &'a AreaId>) -> Vec<PageFileId> {
    areas.collect::<BTreeSet<_>>().into_iter().flat_map(|&area| spec[area].files()).collect()
}

fn place_file(locator: &Locator, file: &RequirementFile, targets: Vec<Result<Target, Finding>>) -> Vec<Location> {
    let mut locations = Vec::with_capacity(targets.len());
    let mut previous: Option<(SentenceId, &str)> = None;
    for (row, target) in file.rows.iter().zip(targets) {
        // The same words twice in a row mean the next place that has them, if there is one.
        let from = previous.map(|(at, text)| SentenceId { index: at.index + usize::from(text == row.text()), ..at });
        let location = locator.locate(row.text(), target.unwrap_or_default(), from);
        previous = location.found.first().map(|&at| (at, row.text())).or(previous);
        locations.push(location);
    }
    locations
}
