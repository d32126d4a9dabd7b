//! The headline figures. The terminal and the site both show these, so they cannot differ.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    results::Verdict,
    sep::Subject,
    trace::{
        Trace, TracedRow,
        evidence::Implementation,
        gate::{self, Gate, Policy},
    },
};

/// A numerator never stands without its denominator.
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
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.whole == 0 { formatter.write_str("–") } else { write!(formatter, "{} of {}", self.part, self.whole) }
    }
}

pub(crate) struct Figures {
    pub(crate) exercised: Share,
    pub(crate) verified: Share,
    pub(crate) with_row: Share,
    pub(crate) ready: Share,
    /// For each file; None for a topic.
    pub(crate) gates: Vec<Option<Gate>>,
    pub(crate) without_file: Vec<(u32, NoFile)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoFile {
    NotStarted,
    /// The rule does not reach back, so these count neither as ready nor as not ready.
    Final,
    Exempt,
}

impl Figures {
    pub(crate) fn new(trace: &Trace, policy: &Policy) -> Self {
        let gate = |file: &crate::sep::RequirementFile| {
            let Subject::Sep(sep) = file.subject else { return None };
            Some(gate::evaluate(
                trace,
                &gate::Request { sep, policy, reference: trace.implementations.first(), gained: None },
            ))
        };
        let gates: Vec<Option<Gate>> = trace.files.par_iter().map(gate).collect();
        let proposals = trace.spec.proposals.iter().filter(|&(&sep, _)| trace.file_of(&Subject::Sep(sep)).is_none());
        let without_file: Vec<_> = proposals
            .map(|(&sep, proposal)| match gate::exemption(trace, policy, sep) {
                Some(_) => (sep, NoFile::Exempt),
                None if proposal.is_final() => (sep, NoFile::Final),
                None => (sep, NoFile::NotStarted),
            })
            .collect();

        let mut ready = Share::of(gates.iter().flatten().filter(|gate| gate.exemption.is_none()), Gate::is_met);
        ready.whole += without_file.iter().filter(|(_, why)| *why == NoFile::NotStarted).count();
        let statements = trace.tally(trace.statements_on(&trace.cited_pages));
        Self {
            exercised: Share::of(trace.rows().filter(|row| row.check().is_some()), TracedRow::is_exercised),
            verified: Share::of(trace.rows(), |row| row.location.quote.is_verified()),
            with_row: Share { part: statements.with_row(), whole: statements.total() },
            ready,
            gates,
            without_file,
        }
    }

    pub(crate) fn headlines(&self) -> [(&'static str, Share); 4] {
        [
            ("Checks exercised", self.exercised),
            ("Quotes verified", self.verified),
            ("MUSTs and SHOULDs with a row", self.with_row),
            ("SEPs ready", self.ready),
        ]
    }
}

/// One implementation's verdicts over some rows.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Verdicts {
    counts: [usize; Verdict::ALL.len()],
    /// The passes of checks whose rule has changed or gone.
    pub(crate) in_doubt: usize,
}

impl Verdicts {
    pub(crate) fn new<'a>(rows: impl Iterator<Item = TracedRow<'a>>, implementation: &'a Implementation) -> Self {
        let mut verdicts = Self::default();
        for row in rows.filter(|row| row.check().is_some()) {
            let verdict = row.verdict(implementation);
            verdicts.counts[verdict as usize] += 1;
            verdicts.in_doubt += usize::from(verdict == Verdict::Pass && row.doubt().is_some());
        }
        verdicts
    }

    pub(crate) fn of(&self, verdict: Verdict) -> usize {
        self.counts[verdict as usize]
    }

    /// Of the checks that apply to the implementation.
    pub(crate) fn passing(&self) -> Share {
        Share {
            part: self.of(Verdict::Pass),
            whole: self.counts.iter().sum::<usize>() - self.of(Verdict::NotApplicable),
        }
    }

    /// "4 pass", "3 skip": one for each verdict that occurs.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (Verdict, String)> {
        Verdict::ALL.into_iter().filter(|&verdict| self.of(verdict) > 0).map(|verdict| {
            let doubt = if verdict == Verdict::Pass && self.in_doubt > 0 {
                format!(" ({} in doubt)", self.in_doubt)
            } else {
                String::new()
            };
            (verdict, format!("{} {}{doubt}", self.of(verdict), verdict.name()))
        })
    }
}
