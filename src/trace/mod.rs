//! Joins rows, spec and results into one immutable `Trace`. Every output is a function of it.

pub(crate) mod coverage;
pub(crate) mod evidence;
pub(crate) mod findings;
pub(crate) mod gate;
pub(crate) mod impact;
pub(crate) mod locate;
pub(crate) mod pairing;
mod row;
mod test_names;

use std::collections::BTreeSet;

use evidence::{Implementation, Submission};
use locate::{Location, Locator};
use rayon::prelude::*;
pub(crate) use row::{RowId, TracedRow};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    sep::{RequirementFile, Subject},
    spec::{AreaId, AreaKind, Citation, PageId, SentenceId, Spec},
};

pub(crate) struct Trace {
    pub(crate) spec: Spec,
    /// SEPs in numeric order, then topics.
    pub(crate) files: Vec<RequirementFile>,
    /// The first is the reference.
    pub(crate) implementations: Vec<Implementation>,
    /// The revisions and pages that some row cites.
    pub(crate) cited_pages: Vec<PageId>,
    /// For each file, for each row.
    locations: Vec<Vec<Location>>,
    rows_on: FxHashMap<SentenceId, Vec<RowId>>,
}

impl Trace {
    pub(crate) fn new(files: Vec<RequirementFile>, spec: Spec, submissions: Vec<Submission>) -> Self {
        let locations = locate_all(&files, &spec);
        let declared =
            test_names::Declared::new(files.iter().flat_map(|file| &file.rows).filter_map(|row| row.check()));
        let implementations = submissions.into_par_iter().map(|each| Implementation::new(each, &declared)).collect();

        let mut rows_on: FxHashMap<SentenceId, Vec<RowId>> = FxHashMap::default();
        for (file, locations) in locations.iter().enumerate() {
            for (row, location) in locations.iter().enumerate().filter(|(row, _)| !files[file].rows[*row].is_unkeyed())
            {
                for &sentence in location.covers.iter().collect::<FxHashSet<_>>() {
                    rows_on.entry(sentence).or_default().push(RowId { file, row });
                }
            }
        }
        let cited_pages = cited_pages(&spec, locations.iter().flatten());
        Self { spec, files, implementations, cited_pages, locations, rows_on }
    }

    pub(crate) fn row(&self, id: RowId) -> TracedRow<'_> {
        let file = &self.files[id.file];
        TracedRow { trace: self, id, file, row: &file.rows[id.row], location: &self.locations[id.file][id.row] }
    }

    pub(crate) fn rows_of(&self, file: usize) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        (0..self.files[file].rows.len()).map(move |row| self.row(RowId { file, row }))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        (0..self.files.len()).flat_map(|file| self.rows_of(file))
    }

    /// The rows that cover a sentence.
    pub(crate) fn rows_on(&self, sentence: SentenceId) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        self.rows_on.get(&sentence).into_iter().flatten().map(|&id| self.row(id))
    }

    pub(crate) fn file_of(&self, subject: &Subject) -> Option<usize> {
        self.files.binary_search_by(|file| file.subject.cmp(subject)).ok()
    }

    pub(crate) fn title_of(&self, subject: &Subject) -> Option<&str> {
        let Subject::Sep(number) = subject else { return None };
        self.spec.proposals.get(number)?.title.as_deref()
    }

    pub(crate) fn declared_checks(&self) -> FxHashSet<&str> {
        self.files.iter().flat_map(|file| &file.rows).filter_map(|row| row.check()).collect()
    }

    /// The ids that some run emitted and no row declares, sorted.
    pub(crate) fn undeclared_checks(&self) -> BTreeSet<&str> {
        let declared = self.declared_checks();
        let emitted = self.implementations.iter().flat_map(|each| each.evidence.keys()).map(String::as_str);
        emitted.filter(|id| !declared.contains(id)).collect()
    }
}

fn locate_all(files: &[RequirementFile], spec: &Spec) -> Vec<Vec<Location>> {
    let cite = |file: &RequirementFile| -> Vec<Citation> {
        file.rows.iter().map(|row| file.url_of(row).map(|url| spec.resolve(url)).unwrap_or_default()).collect()
    };
    let citations: Vec<Vec<Citation>> = files.par_iter().map(cite).collect();

    // Every quote is looked for in every revision, so those are read and indexed on all cores first.
    let locator = Locator::new(spec);
    let cited: BTreeSet<AreaId> = citations.iter().flatten().filter_map(|citation| citation.area).collect();
    let revisions: BTreeSet<AreaId> = cited.iter().flat_map(|&area| spec.revisions_beside(area)).collect();
    let folders = cited.iter().filter(|&&area| spec.areas[area].kind == AreaKind::Folder);
    spec.load(revisions.iter().chain(folders).flat_map(|&area| spec.areas[area].pages.clone()));
    revisions.par_iter().for_each(|&area| locator.prepare(area));

    let locate_file = |(file, citations): (&RequirementFile, Vec<Citation>)| {
        let mut locations = Vec::with_capacity(citations.len());
        let mut previous: Option<(SentenceId, &str)> = None;
        for (row, citation) in file.rows.iter().zip(citations) {
            // The same words twice in a row mean the next place that has them, if there is one.
            let from =
                previous.map(|(at, text)| SentenceId { index: at.index + usize::from(text == row.text()), ..at });
            let location = locator.locate(row.text(), citation, from);
            previous = location.found.first().map(|&at| (at, row.text())).or(previous);
            locations.push(location);
        }
        locations
    };
    files.par_iter().zip(citations).with_max_len(1).map(locate_file).collect()
}

fn cited_pages<'a>(spec: &Spec, locations: impl Iterator<Item = &'a Location>) -> Vec<PageId> {
    let mut areas = BTreeSet::new();
    let mut pages = BTreeSet::new();
    for location in locations {
        areas.extend(location.citation.area);
        pages.extend(location.citation.page.into_iter().chain(location.touched.iter().map(|id| id.page)));
    }
    let whole = areas.into_iter().map(|area| &spec.areas[area]).filter(|area| area.kind != AreaKind::Aside);
    pages.extend(whole.flat_map(|area| area.pages.clone()));
    pages.into_iter().collect()
}
