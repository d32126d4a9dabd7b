//! The finished result of judging a project, as plain data.
//!
//! `judge` fills in every field. The methods here only look things up, so two outputs that show the same fact read the
//! same field.

pub(crate) mod check;
pub(crate) mod claim;
pub(crate) mod coverage;
pub(crate) mod filter;
pub(crate) mod gate;
pub(crate) mod impact;
pub(crate) mod implementation;
pub(crate) mod overview;
pub(crate) mod pairing;
pub(crate) mod pointing;
pub(crate) mod proof;
pub(crate) mod review;
pub(crate) mod rules;
mod standing;

use std::{
    collections::BTreeMap,
    ops::{Index, Range},
    sync::Arc,
};

pub(crate) use check::{Check, CheckResult, Excuse, Mark, ResultCounts, Run};
pub use claim::{Claim, Placement};
pub(crate) use claim::{ClaimId, ClaimKind, Remedy};
use coverage::Coverage;
pub use coverage::State;
pub(crate) use implementation::Implementation;
pub(crate) use overview::Share;
pub(crate) use review::{CHANGE_PREFIX, SENTENCE_PREFIX};
use rustc_hash::FxHashMap;
pub use standing::Standing;
pub(crate) use standing::{Change, Cut, Drift, DriftFacts, QuoteState};

use crate::{
    code::Codebase,
    conventions::Conventions,
    error::{Error, Result},
    ids::{CheckId, ProposalId},
    results::sets::RequirementSet,
    rows::{
        RequirementFile, Subject, Written,
        citations::{CitationKind, SourceFile},
    },
    spec::{PageId, Proposal, SentenceId, Spec},
    text,
};

/// Every row and citation, with its place in the spec and each implementation's results.
pub struct Trace {
    pub(crate) spec: Spec,
    pub(crate) code: Codebase,
    /// The requirement files: proposals in numeric order, then topics.
    pub(crate) files: Vec<TracedFile>,
    /// The rows of those files, and then the citations.
    pub(crate) claims: Vec<Claim>,
    /// Every id that a row declares or a run emits.
    pub(crate) checks: BTreeMap<CheckId, Check>,
    /// The first implementation is the reference.
    pub(crate) implementations: Vec<Implementation>,
    /// The controls: first the empty ones, then the broken ones.
    pub(crate) controls: Vec<proof::Control>,
    /// The requirement set of each revision, oldest first.
    pub(crate) sets: Vec<RequirementSet>,
    /// The sentences that some claim covers. Every other statement is uncovered.
    pub(crate) covered: FxHashMap<SentenceId, Coverage>,
    /// The pages whose statements are counted for coverage, in the revisions and documents that the claims link.
    pub(crate) cited_pages: Vec<PageId>,
    /// The rows and citations whose surrounding text has changed, grouped by that change. A key is like `change-7d01c2aa`.
    pub(crate) shared_changes: FxHashMap<String, Vec<ClaimId>>,
    /// The claims that need a decision about the same sentence, by the name of their group. Each group has several.
    pub(crate) shared_sentences: FxHashMap<String, Vec<ClaimId>>,
    /// For each proposal, the ids with its number that the reference's scenarios emit and its file does not declare.
    pub(crate) untracked: BTreeMap<ProposalId, Vec<CheckId>>,
}

/// An index into `Trace::files`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(crate) usize);

/// A requirement file, with the totals of its checks.
pub(crate) struct TracedFile {
    pub(crate) id: FileId,
    pub(crate) written: Arc<RequirementFile>,
    /// Where its rows are in `Trace::claims`.
    pub(crate) rows: Range<usize>,
    /// The results of its checks, for each implementation.
    pub(crate) results: Vec<ResultCounts>,
    /// Why the reference may fail one of its checks although no result says so, such as a crashed run.
    pub(crate) unknown_results: Option<String>,
}

impl Index<FileId> for Trace {
    type Output = TracedFile;

    fn index(&self, id: FileId) -> &TracedFile {
        &self.files[id.0]
    }
}

impl Index<ClaimId> for Trace {
    type Output = Claim;

    fn index(&self, id: ClaimId) -> &Claim {
        &self.claims[id.0]
    }
}

impl Trace {
    /// Every row of every requirement file that could be read.
    pub fn rows(&self) -> &[Claim] {
        &self.claims[..self.files.last().map_or(0, |file| file.rows.end)]
    }

    /// Every citation in the source files, by file and line.
    pub fn citations(&self) -> &[Claim] {
        &self.claims[self.rows().len()..]
    }

    pub(crate) fn rows_of(&self, file: &TracedFile) -> &[Claim] {
        &self.claims[file.rows.clone()]
    }

    /// The rows that declare a check.
    pub(crate) fn rows_declaring<'a>(&'a self, check: &'a Check) -> impl Iterator<Item = &'a Claim> + Clone {
        check.rows.iter().map(|&id| &self[id])
    }

    /// Gives the row or citation as it was parsed from its file, with the position of each value.
    pub(crate) fn written(&self, claim: &Claim) -> Written<'_> {
        match claim.kind {
            ClaimKind::Row { file, index, .. } => Written::Row(&self[file].written, &self[file].written.rows[index]),
            ClaimKind::Citation { file, index, .. } => {
                Written::Citation(&self.code.files[file], &self.code.files[file].citations[index])
            }
        }
    }

    /// The source file that a citation is in.
    pub(crate) fn source_file_of(&self, claim: &Claim) -> Option<&SourceFile> {
        if let ClaimKind::Citation { file, .. } = claim.kind { Some(&self.code.files[file]) } else { None }
    }

    /// The claims that need a person's decision: worst first, and checks before the others.
    pub(crate) fn open_claims(&self) -> Vec<&Claim> {
        let is_open = |claim: &&Claim| claim.open_placement().is_some() && !claim.repeats_quote;
        let mut open: Vec<&Claim> = self.claims.iter().filter(is_open).collect();
        open.sort_by_key(|claim| {
            (claim.open_revision().is_some(), claim.placement_to_review().drift, claim.check().is_none())
        });
        open
    }

    /// The claims to which `fix` gives a new link.
    pub(crate) fn claims_with_new_link(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.new_link.is_some())
    }

    /// Finds the one claim that has a name, a check id or a `FILE:LINE`.
    pub(crate) fn claim_named(&self, name: &str) -> Result<&Claim> {
        if let Some(claim) = self.claims.iter().find(|claim| claim.name == name) {
            return Ok(claim);
        }
        let fits = |claim: &&Claim| {
            let has_id = claim.check().is_some_and(|id| **id == *name);
            has_id || (!claim.repeats_quote && self.written(claim).answers_to(name))
        };
        let problem = match self.claims.iter().filter(fits).collect::<Vec<_>>()[..] {
            [claim] => return Ok(claim),
            [] if text::file_and_line(name).is_some() => format!("no row or citation is written at `{name}`"),
            [] => match text::nearest(name, self.checks.keys().map(CheckId::as_str)) {
                Some(near) => format!("no row is named `{name}`; did you mean `{near}`?"),
                None => format!("no row is named `{name}`; `sep-trace review` lists those that need a decision"),
            },
            ref several => {
                let names: Vec<_> = several.iter().map(|claim| format!("{} ({})", claim.name, claim.origin)).collect();
                format!("several rows share `{name}`; name one of them: {}", text::list(&names, 20))
            }
        };
        Err(Error::CannotRun(problem))
    }

    /// The check of a row, or of a citation that is joined to its test.
    pub(crate) fn check_of(&self, claim: &Claim) -> Option<&Check> {
        if claim.citation().is_some() {
            self.checks.get(claim.origin.as_str())
        } else {
            self.checks.get(claim.check()?)
        }
    }

    /// Whether a claim is a citation in a test for which no report has a result.
    pub(crate) fn is_test_without_result(&self, claim: &Claim) -> bool {
        claim.citation() == Some(CitationKind::Test)
            && claim.placement.standing != Standing::Retired
            && self.check_of(claim).is_none()
    }

    /// The ids that runs emit and no row declares.
    pub(crate) fn undeclared_checks(&self) -> impl Iterator<Item = &Check> + Clone {
        self.checks.values().filter(|check| check.rows.is_empty())
    }

    /// The ids without a row, apart from the ones that are only log lines.
    pub(crate) fn checks_needing_row(&self) -> impl Iterator<Item = &Check> + Clone {
        self.undeclared_checks().filter(|check| !check.is_log_line())
    }

    pub(crate) fn has_citations(&self) -> bool {
        !self.citations().is_empty()
    }

    /// Whether the project has citations and no rows. It may have the results of its cited tests.
    pub(crate) fn is_of_citations(&self) -> bool {
        self.has_citations() && self.rows().is_empty()
    }

    /// Whether the project has citations, and neither checks nor results.
    pub(crate) fn only_cites(&self) -> bool {
        self.has_citations() && self.checks.is_empty() && self.implementations.is_empty()
    }

    /// The word that messages use for a claim in this project: "row", "citation" or, with both kinds, "quote".
    pub(crate) fn noun(&self) -> &'static str {
        match (self.has_citations(), self.rows().is_empty()) {
            (false, _) => "row",
            (true, true) => "citation",
            (true, false) => "quote",
        }
    }

    pub(crate) fn conventions(&self) -> &Arc<Conventions> {
        &self.spec.conventions
    }

    /// Whether the spec or the rows have any proposal. If not, no output speaks of proposals.
    pub(crate) fn has_proposals(&self) -> bool {
        !self.spec.proposals.is_empty() || self.files.iter().any(|file| file.written.subject.proposal().is_some())
    }

    pub(crate) fn proposal(&self, number: ProposalId) -> Subject {
        Subject::Proposal(number, self.conventions().clone())
    }

    pub(crate) fn file_of(&self, subject: &Subject) -> Option<&TracedFile> {
        self.files.binary_search_by(|file| file.written.subject.cmp(subject)).ok().map(|at| &self.files[at])
    }

    pub(crate) fn proposal_of(&self, subject: &Subject) -> Option<&Proposal> {
        self.spec.proposals.get(&subject.proposal()?)
    }

    pub(crate) fn title_of(&self, subject: &Subject) -> Option<&str> {
        self.proposal_of(subject)?.title.as_deref()
    }
}
