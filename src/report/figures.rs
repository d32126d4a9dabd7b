//! The headline figures. The terminal and the site both show these, so they cannot differ.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    ids::ProposalId,
    results::Verdict,
    spec::Proposal,
    trace::{
        Check, FileId, Trace, TracedRow,
        coverage::{Corpus, Tally},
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
    pub(crate) confirmed: Share,
    /// The same for the citations.
    pub(crate) citations: Share,
    /// Of the revisions and pages that rows stand in.
    pub(crate) coverage: Vec<(Corpus, Tally)>,
    pub(crate) ready: Share,
    /// A topic has none.
    pub(crate) gates: FxHashMap<FileId, Gate>,
    /// Every proposal of the spec or of the rows, by number.
    pub(crate) readiness: BTreeMap<ProposalId, Readiness>,
}

#[derive(Clone, Copy)]
pub(crate) enum Headline {
    Checks,
    Quotes,
    Proposals,
    Citations,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Readiness {
    Ready,
    NotReady,
    /// It has no file. This is the last that counts.
    NotStarted,
    /// The same, but the rule does not reach back.
    Final,
    Exempt,
    Closed,
}

impl Figures {
    pub(crate) fn new(trace: &Trace, policy: &Policy) -> Self {
        let gate = |file: FileId| {
            let (subject, reference) = (&trace[file].subject, trace.implementations.first());
            let request = gate::Request { subject, policy, reference, gained: None };
            subject.proposal().map(|_| (file, gate::evaluate(trace, &request)))
        };
        let gates: FxHashMap<FileId, Gate> = trace.par_files().filter_map(gate).collect();
        let readiness_of = |sep: ProposalId| {
            let (proposal, file) = (trace.spec.proposals.get(&sep), trace.file_of(&trace.proposal(sep)));
            match file.map(|file| gates[&file].is_met()) {
                _ if proposal.is_some_and(Proposal::is_closed) => Readiness::Closed,
                _ if gate::exemption(trace, policy, &trace.proposal(sep)).is_some() => Readiness::Exempt,
                Some(true) => Readiness::Ready,
                Some(false) => Readiness::NotReady,
                None if proposal.is_some_and(|proposal| proposal.is_final) => Readiness::Final,
                None => Readiness::NotStarted,
            }
        };
        let with_file = trace.files().filter_map(|file| trace[file].subject.proposal());
        let readiness: BTreeMap<_, _> =
            trace.spec.proposals.keys().copied().chain(with_file).map(|sep| (sep, readiness_of(sep))).collect();
        let counted = readiness.values().filter(|&&each| each <= Readiness::NotStarted);
        let ready = Share::of(counted, |&each| each == Readiness::Ready);
        let count = |corpus: Corpus| {
            let tally = trace.tally(trace.statements_on(&corpus.pages));
            (corpus, tally)
        };
        let mut coverage: Vec<_> =
            trace.corpora(trace.cited_pages.iter().copied()).into_par_iter().map(count).collect();
        // A project cites many documents in passing, and a few in earnest.
        for same in coverage.chunk_by_mut(|(one, _), (next, _)| one.is_document && next.is_document) {
            same.sort_by_key(|(_, tally)| Reverse(tally.with_row()));
        }
        Self {
            exercised: Share::of(trace.rows().filter(|row| row.check().is_some()), TracedRow::is_exercised),
            confirmed: Share::of(trace.rows(), |row| !row.is_in_doubt()),
            citations: Share::of(trace.citations(), |each| !each.is_in_doubt()),
            coverage,
            ready,
            gates,
            readiness,
        }
    }

    /// Those that mean something in this project.
    pub(crate) fn headlines(&self, trace: &Trace) -> Vec<(Headline, String, Share)> {
        let has_rows = self.confirmed.whole > 0 || !trace.has_citations();
        let all = [
            (has_rows, Headline::Checks, "Checks exercised".to_owned(), self.exercised),
            (has_rows, Headline::Quotes, "Quotes confirmed".to_owned(), self.confirmed),
            (
                trace.has_proposals(),
                Headline::Proposals,
                format!("{}s ready", trace.conventions().proposal),
                self.ready,
            ),
            (trace.has_citations(), Headline::Citations, "Citations confirmed".to_owned(), self.citations),
        ];
        all.into_iter().filter(|each| each.0).map(|(_, headline, label, share)| (headline, label, share)).collect()
    }
}

/// One implementation's verdicts over some checks.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Verdicts {
    counts: [usize; Verdict::ALL.len()],
    /// The passes of checks that are not confirmed.
    pub(crate) in_doubt: usize,
}

impl Verdicts {
    pub(crate) fn new<'a>(checks: impl Iterator<Item = Check<'a>>, implementation: &'a Implementation) -> Self {
        let mut verdicts = Self::default();
        for check in checks {
            let verdict = check.verdict(implementation);
            verdicts.counts[verdict as usize] += 1;
            verdicts.in_doubt += usize::from(verdict == Verdict::Pass && check.doubt().is_some());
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
