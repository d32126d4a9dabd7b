//! Joins rows, spec and results into one immutable `Trace`. It does no I/O, and every output is a function of it.

pub(crate) mod bearing;
pub(crate) mod breakage;
mod check;
mod citations;
mod claims;
pub(crate) mod coverage;
pub(crate) mod evidence;
pub(crate) mod findings;
pub(crate) mod gate;
pub(crate) mod impact;
mod near_misses;
pub(crate) mod pairing;
mod placing;
pub(crate) mod pointing;
pub(crate) mod remedy;
mod row;
pub(crate) mod scope;
pub(crate) mod score;
mod standing;
pub(crate) mod suite_notes;
mod test_names;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Index,
    sync::{Arc, OnceLock},
};

pub(crate) use check::{Check, Failure};
pub use coverage::State;
use evidence::{Frame, Implementation, Submission};
use placing::Placement;
use rayon::prelude::*;
pub(crate) use row::{FileId, RowId};
pub use row::{Quoted, TracedRow};
use rustc_hash::{FxHashMap, FxHashSet};
pub use standing::Standing;
pub(crate) use standing::{Drift, Facts};

use crate::{
    code::{Codebase, Spot},
    conventions::Conventions,
    error::{Error, Result},
    finding::Finding,
    ids::{CheckId, ProposalId},
    locate::{Locator, Shelf},
    results::sets::RequirementSet,
    revision::Revision,
    rows::{Field, RequirementFile, Subject, citations::CitationKind, lock::Lock, names},
    spec::{PageId, Proposal, SentenceId, Spec},
    text,
};

/// Each row with its place in the spec and each implementation's results.
pub struct Trace {
    pub(crate) spec: Spec,
    indexes: Shelf,
    /// Proposals in numeric order, then topics, then the source files that have citations.
    files: Vec<Arc<RequirementFile>>,
    /// How many come before those.
    requirement_files: usize,
    pub(crate) lock: Arc<Lock>,
    /// The first is the reference.
    pub(crate) implementations: Vec<Implementation>,
    /// Oldest first.
    pub(crate) sets: Vec<RequirementSet>,
    /// Each id that is declared or emitted, with its rows.
    checks: BTreeMap<CheckId, Vec<RowId>>,
    /// Each that is emitted, with its description once that was needed.
    emitted: FxHashMap<CheckId, OnceLock<Option<String>>>,
    pub(crate) code: Codebase,
    /// Where those ids are written in it.
    written: FxHashMap<CheckId, Spot>,
    /// The revisions and pages that some row cites or stands in, if they count.
    pub(crate) cited_pages: Vec<PageId>,
    /// For each file, for each row.
    placements: Vec<Vec<Placement>>,
    /// Each row with the number of its echo, unless that is where it links.
    rows_on: FxHashMap<SentenceId, Vec<(RowId, Option<usize>)>>,
}

/// The inputs that come from the tests.
#[derive(Default)]
pub(crate) struct Suite {
    pub(crate) sets: Vec<RequirementSet>,
    pub(crate) submissions: Vec<Submission>,
    pub(crate) code: Codebase,
}

impl Index<FileId> for Trace {
    type Output = RequirementFile;

    fn index(&self, id: FileId) -> &RequirementFile {
        &self.files[id.0]
    }
}

impl Trace {
    /// The errors are those of the pages that it needed and could not read.
    pub(crate) fn new(
        mut files: Vec<Arc<RequirementFile>>,
        lock: Arc<Lock>,
        mut spec: Spec,
        Suite { sets, submissions, mut code }: Suite,
    ) -> (Self, Vec<Finding>) {
        let links = files.iter().map(Arc::as_ref).chain(&code.citing).flat_map(RequirementFile::links);
        spec.adopt_form_of(links.clone());
        spec.read_ahead(links);
        let requirement_files = files.len();
        files.extend(citations::with_live_links(std::mem::take(&mut code.citing), &spec));
        let declared =
            test_names::Declared::new(files.iter().flat_map(|file| &file.rows).filter_map(|row| row.check()));
        let configured = submissions.iter().flat_map(|each| {
            each.profile
                .claims
                .revisions
                .iter()
                .chain(each.results.iter().filter_map(|(revision, _)| revision.as_ref()))
        });
        let revisions: BTreeSet<Revision> =
            spec.revisions().chain(sets.iter().map(|set| &set.revision)).chain(configured).cloned().collect();
        let frame = Frame { declared: &declared, sets: &sets, revisions: &revisions };
        let implementations: Vec<_> =
            submissions.into_par_iter().map(|each| Implementation::new(each, &frame)).collect();
        let emitted = implementations.iter().flat_map(|each| each.evidence.keys()).collect::<FxHashSet<_>>();
        let emitted = emitted.into_iter().map(|id| (id.clone(), OnceLock::new())).collect();
        let mut trace = Self {
            indexes: Shelf::new(&spec),
            spec,
            files,
            requirement_files,
            implementations,
            sets,
            code,
            lock,
            checks: BTreeMap::new(),
            written: FxHashMap::default(),
            cited_pages: Vec::new(),
            placements: Vec::new(),
            rows_on: FxHashMap::default(),
            emitted,
        };
        let errors = trace.join();
        (trace, errors)
    }

    /// Works out all that follows from the rows.
    fn join(&mut self) -> Vec<Finding> {
        let placing::Placed { placements, mut cited_pages, errors } =
            placing::place(&self.files, &self.lock, &self.spec, &self.locator());
        cited_pages.retain(|&page| self.spec[page].is_counted);
        let mut checks: BTreeMap<CheckId, Vec<RowId>> =
            self.emitted.keys().map(|id| (id.clone(), Vec::new())).collect();
        for (file, rows) in self.files.iter().enumerate().map(|(at, file)| (FileId(at), &file.rows)) {
            for (row, id) in rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.check()?))) {
                checks.entry(id.clone()).or_default().push(RowId { file, row });
            }
        }
        let spots = self.code.find(&checks.keys().map(CheckId::as_str).collect::<Vec<_>>());
        self.written = checks.keys().zip(spots).filter_map(|(id, spot)| Some((id.clone(), spot?))).collect();
        (self.checks, self.cited_pages, self.placements) = (checks, cited_pages, placements);

        let mut rows_on: FxHashMap<SentenceId, Vec<_>> = FxHashMap::default();
        for row in self.quotes().filter(|row| !row.row.is_unkeyed() && row.citation() != Some(CitationKind::Spec)) {
            for (echo, seen) in [row].into_iter().chain(row.echoes()).enumerate() {
                let covers = seen.location.covers.iter().copied().chain(seen.bullets_cited());
                let covered: FxHashSet<_> = covers.flat_map(|id| [id, self.spec.original_of(id)]).collect();
                covered.into_iter().for_each(|id| rows_on.entry(id).or_default().push((row.id, echo.checked_sub(1))));
            }
        }
        self.rows_on = rows_on;
        errors
    }

    /// One that has the indexes which tracing has built.
    pub(crate) fn locator(&self) -> Locator<'_> {
        Locator::with(&self.spec, self.indexes.clone())
    }

    /// Every row of every file that could be read.
    pub fn rows(&self) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        self.files().flat_map(|file| self.rows_of(file))
    }

    pub(crate) fn files(&self) -> impl ExactSizeIterator<Item = FileId> + Clone + use<> {
        (0..self.requirement_files).map(FileId)
    }

    pub(crate) fn par_files(&self) -> impl IndexedParallelIterator<Item = FileId> + use<> {
        (0..self.requirement_files).into_par_iter().map(FileId)
    }

    pub(crate) fn row(&self, id: RowId) -> TracedRow<'_> {
        let (file, Placement { location, standing, .. }) = (&self[id.file], self.placement(id));
        TracedRow { trace: self, id, file, row: &file.rows[id.row], location, standing: *standing }
    }

    fn placement(&self, id: RowId) -> &Placement {
        &self.placements[id.file.0][id.row]
    }

    /// The one row that has a name, a check id or a `FILE:LINE`.
    pub(crate) fn row_named(&self, name: &str) -> Result<TracedRow<'_>> {
        if let Some(row) = self.quotes().find(|row| row.name() == name) {
            return Ok(row);
        }
        let fits = |row: &TracedRow| {
            let origin = row.origin();
            // A finding points at the quote.
            let quote_at = |text: &Field| format!("{}:{}", row.file.source.name, row.file.source.line(text.span.start));
            origin == name
                || (row.citation().is_some() && row.row.text.as_ref().is_some_and(|text| quote_at(text) == name))
                || origin.ends_with(&format!("/{name}"))
                || names::others(row.file, row.row).any(|other| other == name)
        };
        match self
            .quotes()
            .filter(fits)
            .filter(|row| row.speaks_for_quote() || row.check().is_some_and(|id| **id == *name))
            .collect::<Vec<_>>()[..]
        {
            [row] => Ok(row),
            [] => {
                let near = text::nearest(name, self.checks.keys().map(CheckId::as_str));
                let hint = near.map_or("`sep-trace review` lists those that need a decision".to_owned(), |near| {
                    format!("did you mean `{near}`?")
                });
                Err(Error::CannotRun(format!("no row is named `{name}`; {hint}")))
            }
            ref several => {
                let names: Vec<String> =
                    several.iter().map(|row| format!("{} ({})", row.name(), row.origin())).collect();
                Err(Error::CannotRun(format!(
                    "several rows share `{name}`; name one of them: {}",
                    text::list(&names, 20)
                )))
            }
        }
    }

    pub(crate) fn rows_of(&self, file: FileId) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        (0..self[file].rows.len()).map(move |row| self.row(RowId { file, row }))
    }

    /// The rows that cover a sentence, each as it stands there.
    pub(crate) fn rows_on(&self, sentence: SentenceId) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        self.quotes_on(sentence).filter(|row| row.citation().is_none())
    }

    /// The same with the citations.
    pub(crate) fn quotes_on(&self, sentence: SentenceId) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        let seen = |&(id, echo): &(RowId, Option<usize>)| {
            echo.map_or(self.row(id), |at| self.row(id).at(&self.placement(id).echoes[at]))
        };
        self.rows_on.get(&sentence).into_iter().flatten().map(seen)
    }

    /// What the protocol calls a proposal and its last status.
    pub(crate) fn conventions(&self) -> &Arc<Conventions> {
        &self.spec.conventions
    }

    /// Whether the spec or the rows have any. If not, no output speaks of them.
    pub(crate) fn has_proposals(&self) -> bool {
        !self.spec.proposals.is_empty() || self.files.iter().any(|file| file.subject.proposal().is_some())
    }

    pub(crate) fn proposal(&self, number: ProposalId) -> Subject {
        Subject::Proposal(number, self.conventions().clone())
    }

    pub(crate) fn file_of(&self, subject: &Subject) -> Option<FileId> {
        self.files[..self.requirement_files].binary_search_by(|file| file.subject.cmp(subject)).ok().map(FileId)
    }

    pub(crate) fn proposal_of(&self, subject: &Subject) -> Option<&Proposal> {
        self.spec.proposals.get(&subject.proposal()?)
    }

    pub(crate) fn title_of(&self, subject: &Subject) -> Option<&str> {
        self.proposal_of(subject)?.title.as_deref()
    }

    /// For each proposal, the ids with its number that the reference's scenarios emit and its file does not declare.
    pub(crate) fn untracked_checks(&self) -> BTreeMap<ProposalId, BTreeSet<&CheckId>> {
        let declared: FxHashSet<_> =
            self.rows().filter_map(|row| row.file.subject.proposal().zip(row.check())).collect();
        let emitted = self.implementations.iter().take(1).flat_map(|reference| &reference.evidence);
        let mut untracked: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (id, _) in emitted.filter(|(_, evidence)| evidence.is_from_harness()) {
            if let Some(number) =
                self.conventions().proposal_of_check(id).filter(|&number| !declared.contains(&(number, id)))
            {
                untracked.entry(number).or_default().insert(id);
            }
        }
        untracked
    }
}
