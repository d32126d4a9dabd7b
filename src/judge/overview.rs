//! Works out the figures of the project as a whole, with the gate of every requirement file.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use super::{
    Judge,
    gate::{self, Policy, Yardstick},
};
use crate::{
    ids::ProposalId,
    spec::Proposal,
    trace::{
        Claim, Share, Trace, TracedFile,
        coverage::PageGroup,
        gate::Gate,
        overview::{GroupCoverage, Headline, Overview, Readiness},
        proof::Proof,
    },
};

impl Judge {
    /// `yardstick_of` loads what the completeness of a file is measured on, if the file names that.
    pub(crate) fn overview(
        &self,
        policy: &Policy,
        yardstick_of: &(dyn Fn(&TracedFile) -> Option<Yardstick> + Sync),
    ) -> Overview {
        let trace = &self.trace;
        let gate = |file: &TracedFile| self.gate(&file.written.subject, policy, yardstick_of(file).as_ref());
        let gates: Vec<Gate> = trace.files.par_iter().map(gate).collect();
        let with_file = trace.files.iter().filter_map(|file| file.written.subject.proposal());
        let proposals = trace.spec.proposals.keys().copied().chain(with_file);
        let readiness: BTreeMap<_, _> = proposals.map(|each| (each, readiness(trace, policy, &gates, each))).collect();

        let confirmed = |claims: &[Claim]| Share::of(claims, |claim| claim.placement.is_confirmed());
        let mut headlines = Vec::new();
        if !trace.rows().is_empty() || !trace.has_citations() {
            let checks = trace.rows().iter().filter(|row| row.check().is_some());
            headlines.push((Headline::ChecksExercised, Share::of(checks, Claim::is_exercised)));
            if !trace.controls.is_empty() {
                let proven = Share::of(trace.declared_checks(), |check| check.proof == Proof::Proven);
                headlines.push((Headline::ChecksProven, proven));
            }
            headlines.push((Headline::QuotesConfirmed, confirmed(trace.rows())));
        }
        if trace.has_proposals() {
            let counted = readiness.values().filter(|&&each| each <= Readiness::NotStarted);
            headlines.push((Headline::ProposalsReady, Share::of(counted, |&each| each == Readiness::Ready)));
        }
        if trace.has_citations() {
            headlines.push((Headline::CitationsConfirmed, confirmed(trace.citations())));
        }
        Overview { headlines, coverage: coverage(trace), gates, readiness }
    }
}

fn readiness(trace: &Trace, policy: &Policy, gates: &[Gate], number: ProposalId) -> Readiness {
    let (proposal, subject) = (trace.spec.proposals.get(&number), trace.proposal(number));
    let is_final = proposal.is_some_and(|proposal| proposal.is_final);
    match trace.file_of(&subject) {
        _ if proposal.is_some_and(Proposal::is_closed) => Readiness::Closed,
        _ if gate::exemption(trace, policy, &subject).is_some() => Readiness::Exempt,
        Some(_) if is_final => Readiness::FinalWithFile,
        Some(file) if gates[file.id.0].is_met() => Readiness::Ready,
        Some(_) => Readiness::NotReady,
        None if is_final => Readiness::Final,
        None => Readiness::NotStarted,
    }
}

fn coverage(trace: &Trace) -> Vec<GroupCoverage> {
    let count =
        |group: PageGroup| GroupCoverage { states: trace.count_states(trace.statements_on(&group.pages)), group };
    let mut all: Vec<_> = trace.page_groups(trace.cited_pages.iter().copied()).into_par_iter().map(count).collect();
    // A project cites many documents in passing and a few in earnest, so the most cited come first.
    for documents in all.chunk_by_mut(|one, next| one.group.is_document && next.group.is_document) {
        documents.sort_by_key(|each| Reverse(each.states.covered().part));
    }
    all
}
