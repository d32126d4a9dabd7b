//! Groups the rows and citations that need a decision about the same sentence, so that a person reads it only once.

use rustc_hash::FxHashMap;

use crate::{
    memo::Digest,
    spec::SentenceId,
    text::words,
    trace::{Claim, ClaimId, SENTENCE_PREFIX, Trace},
};

/// What the claims of one group have in common.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Sentences(Vec<SentenceId>),
    /// No sentence was found for certain, but the claims have the same words and the same link.
    Quote(String, Option<String>),
}

pub(super) fn group(trace: &mut Trace) {
    let mut groups: FxHashMap<Shared, Vec<ClaimId>> = FxHashMap::default();
    let is_open = |claim: &&Claim| claim.placement.is_asked && !claim.repeats_quote && claim.proposed.is_none();
    for claim in trace.claims.iter().filter(is_open) {
        groups.entry(shared_part(trace, claim)).or_default().push(claim.id);
    }
    for members in groups.into_values().filter(|members| members.len() > 1) {
        // The name expires when a member, its quote or its sentence changes, so it decides only what a person was shown.
        let mut parts = Vec::new();
        for claim in members.iter().map(|&id| &trace[id]) {
            parts.extend([claim.name.clone(), claim.text.clone()]);
            parts.push(trace.spec.reading_of(&claim.placement.sentences).digest());
        }
        let name = format!("{SENTENCE_PREFIX}{}", Digest::of(&parts).short(8));
        members.iter().for_each(|id| trace.claims[id.0].sentence_group = Some(name.clone()));
        trace.shared_sentences.insert(name, members);
    }
}

fn shared_part(trace: &Trace, claim: &Claim) -> Shared {
    let placement = &claim.placement;
    if placement.sentences.is_empty() || placement.fits_loosely() || !placement.rivals.is_empty() {
        Shared::Quote(words::normal_of_marked(&claim.text), claim.url.clone())
    } else {
        Shared::Sentences(trace.spec.without_context(&placement.sentences))
    }
}
