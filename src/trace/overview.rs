//! The project as a whole: the headline figures that `build` prints and the site shows, and the matrix of results.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{
    Check, CheckResult, Claim, FileId, Trace,
    coverage::{PageGroup, StateCounts},
    gate::Gate,
};
use crate::{ids::ProposalId, results::Scenario, revision::Revision};

/// A part out of a whole, such as "3 of 5".
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Share {
    pub(crate) part: usize,
    pub(crate) whole: usize,
}

impl Share {
    pub(crate) fn of<T>(items: impl IntoIterator<Item = T>, counts: impl Fn(T) -> bool) -> Self {
        let add = |share: Self, item| Self { part: share.part + usize::from(counts(item)), whole: share.whole + 1 };
        items.into_iter().fold(Self::default(), add)
    }

    pub(crate) fn reaches(self, percent: f64) -> bool {
        100.0 * self.part as f64 >= percent * self.whole as f64
    }
}

impl std::iter::Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), |sum, next| Self { part: sum.part + next.part, whole: sum.whole + next.whole })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.whole == 0 { formatter.write_str("–") } else { write!(formatter, "{} of {}", self.part, self.whole) }
    }
}

pub(crate) struct Overview {
    /// The figures that mean something in this project.
    pub(crate) headlines: Vec<(Headline, Share)>,
    /// The coverage of each revision and document that the claims use.
    pub(crate) coverage: Vec<GroupCoverage>,
    /// The gate of each requirement file, in the order of `Trace::files`.
    pub(crate) gates: Vec<Gate>,
    /// Every proposal that the spec or the rows have.
    pub(crate) readiness: BTreeMap<ProposalId, Readiness>,
}

#[derive(Clone, Copy)]
pub(crate) enum Headline {
    ChecksExercised,
    ChecksProven,
    QuotesConfirmed,
    ProposalsReady,
    CitationsConfirmed,
}

impl Headline {
    pub(crate) fn label(self, trace: &Trace) -> String {
        match self {
            Self::ChecksExercised => "Checks exercised".to_owned(),
            Self::ChecksProven => "Checks proven".to_owned(),
            Self::QuotesConfirmed => "Quotes confirmed".to_owned(),
            Self::ProposalsReady => format!("{}s ready", trace.conventions().proposal),
            Self::CitationsConfirmed => "Citations confirmed".to_owned(),
        }
    }
}

pub(crate) struct GroupCoverage {
    pub(crate) group: PageGroup,
    /// The states of the group's MUSTs and SHOULDs.
    pub(crate) states: StateCounts,
}

/// Whether a proposal may become final. The headline figure counts only the first three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Readiness {
    Ready,
    NotReady,
    /// The proposal has no requirement file.
    NotStarted,
    /// The proposal is final already, and has a requirement file.
    FinalWithFile,
    /// The proposal has no requirement file, and is final already, so it is not required to get one.
    Final,
    Exempt,
    /// The proposal was rejected or withdrawn.
    Closed,
}

/// One view of the matrix of checks by implementations.
pub(crate) struct Matrix<'a> {
    /// The revision whose runs count. Without one, each implementation's overall verdict is shown.
    pub(crate) revision: Option<&'a Revision>,
    pub(crate) is_by_scenario: bool,
    pub(crate) groups: Vec<(MatrixGroup<'a>, Vec<MatrixLine<'a>>)>,
}

/// A heading in the matrix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MatrixGroup<'a> {
    File(FileId),
    Citations,
    WithoutRow,
    Scenario(&'a Scenario),
    UnitTestsOnly,
    NoScenario,
}

pub(crate) struct MatrixLine<'a> {
    pub(crate) check: &'a Check,
    /// The row that the line is for. Without one, the line is for the check with all its rows.
    pub(crate) row: Option<&'a Claim>,
    /// The implementations' results, each with the number of neighbouring implementations that share it. Only `missing`
    /// and `n/a` are shared, which keeps a line short when few implementations have the check.
    pub(crate) cells: Vec<(CheckResult, usize)>,
}
