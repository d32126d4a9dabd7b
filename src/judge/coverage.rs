//! Gives each claim its state, and each sentence the state that follows from the claims on it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    results::Verdict,
    rows::citations::CitationKind,
    spec::{SentenceId, Spec},
    text::keyword,
    trace::{Claim, Mark, Placement, Standing, State, Trace, coverage::Coverage},
};

pub(super) fn judge(trace: &mut Trace) {
    let vacuous: Vec<bool> = trace.claims.iter().map(|claim| trace.has_vacuous_check(claim)).collect();
    let Trace { spec, claims, .. } = trace;
    let mut claims_on: FxHashMap<SentenceId, Vec<_>> = FxHashMap::default();
    for (claim, is_vacuous) in claims.iter_mut().zip(vacuous) {
        let states: Vec<State> =
            claim.placements().map(|placement| state_of_claim(claim, placement.standing, is_vacuous)).collect();
        let (id, is_citation) = (claim.id, claim.citation().is_some());
        let placements = claim.other_revisions.iter_mut().chain([&mut claim.placement]);
        for (at, (placement, state)) in placements.zip(states).enumerate() {
            placement.state = state;
            if state == State::Uncovered {
                continue;
            }
            let bullets = if is_citation { bullets_under(spec, placement) } else { Vec::new() };
            let covered = placement.covers.iter().copied().chain(bullets);
            for sentence in covered.flat_map(|each| [each, spec.original_of(each)]).collect::<FxHashSet<_>>() {
                claims_on.entry(sentence).or_default().push((id, at));
            }
        }
    }
    for (sentence, claims) in claims_on {
        let placements = claims.iter().filter_map(|&(id, at)| trace[id].placements().nth(at));
        let state = state_of_sentence(&trace.spec, sentence, placements.clone());
        let failure = if state == State::Checked { placements.filter_map(failure_of).min() } else { None };
        trace.covered.insert(sentence, Coverage { state, failure, claims });
    }
}

/// Returns the worst failure of a claim's check or test, unless some implementation passes it.
fn failure_of(placement: &Placement) -> Option<Mark> {
    if placement.results.iter().any(|result| result.verdict == Verdict::Pass) {
        return None;
    }
    placement.results.iter().filter(|result| result.verdict.is_failure()).map(|result| result.mark()).min()
}

fn state_of_claim(claim: &Claim, standing: Standing, is_vacuous: bool) -> State {
    let is_unkeyed = claim.citation().is_none() && claim.check().is_none() && claim.reason.is_none();
    match (standing, claim.citation()) {
        (_, Some(CitationKind::Spec)) => State::Uncovered,
        _ if is_unkeyed => State::Uncovered,
        (Standing::Retired, _) => State::Retired,
        _ if standing.needs_decision() => State::Drifted,
        (_, Some(CitationKind::Exception)) => State::Excluded,
        (_, Some(CitationKind::Todo)) => State::Todo,
        (Standing::Confirmed, Some(_)) if claim.is_exercised() && !is_vacuous => State::Checked,
        (_, Some(_)) => State::Cited,
        _ if claim.check().is_none() => State::Excluded,
        _ if !claim.is_exercised() || is_vacuous => State::Untested,
        (Standing::Confirmed, _) => State::Checked,
        _ => State::Unverified,
    }
}

/// Whether a citation quotes a keyword of each sentence that it covers, and takes in no bullets that it does not quote.
pub(super) fn quotes_its_rules(spec: &Spec, citation: &Placement) -> bool {
    let quotes_keyword = |&sentence: &SentenceId| {
        let is_quoted = |at| citation.quoted.iter().any(|(id, bytes)| *id == sentence && bytes.contains(&at));
        let words = spec.page(sentence.page).keyword_words_of(sentence.index);
        keyword::keywords(words).next().is_none() || keyword::with_offsets(words).any(|(at, _)| is_quoted(at))
    };
    citation.covers.iter().all(quotes_keyword) && bullets_under(spec, citation).is_empty()
}

/// A citation that ends with a lead-in is about the whole list. A row must quote the bullet that it checks.
fn bullets_under(spec: &Spec, citation: &Placement) -> Vec<SentenceId> {
    let Some(&lead_in) = citation.covers.iter().max().filter(|id| spec[**id].level.is_none()) else {
        return Vec::new();
    };
    let page = spec.page(lead_in.page);
    let is_below = |&index: &usize| page.lead_ins_of(index).any(|above| above == lead_in.index);
    let list = (lead_in.index + 1..page.sentences.len()).take_while(is_below);
    list.filter(|&index| page.sentences[index].inherits.is_some())
        .map(|index| SentenceId { index, ..lead_in })
        .collect()
}

/// The state that some claims give a sentence. `coverage`, `gate` and `impact` all go by this.
///
/// A sentence with several keywords is covered keyword by keyword. Each MUST and SHOULD takes the best state among the
/// claims that quote it, and the sentence takes the worst of those: uncovered, then drifted, then the others.
pub(super) fn state_of_sentence<'a>(
    spec: &Spec,
    sentence: SentenceId,
    placements: impl Iterator<Item = &'a Placement> + Clone,
) -> State {
    let words = spec.page(sentence.page).keyword_words_of(sentence.index);
    let quotes_keyword = |placement: &Placement, at: usize| {
        // The words are compared, and not the ids, because the claim may be on a repeat of the sentence.
        let own = || placement.quoted.iter().filter(|(id, _)| spec.page(id.page).keyword_words_of(id.index) == words);
        // A citation covers the bullets under its lead-in whole, without quoting them.
        own().next().is_none() || own().any(|(_, bytes)| bytes.contains(&at))
    };
    let best = |keyword: Option<usize>| {
        let quoting = placements.clone().filter(|placement| keyword.is_none_or(|at| quotes_keyword(placement, at)));
        quoting.map(|placement| placement.state).min().unwrap_or(State::Uncovered)
    };
    let has_several = keyword::keywords(words).nth(1).is_some();
    let rules = keyword::with_offsets(words).filter(|(_, keyword)| has_several && keyword.level.needs_row());
    let badness = |&state: &State| (state == State::Uncovered, state == State::Drifted, state);
    rules.map(|(at, _)| best(Some(at))).max_by_key(badness).unwrap_or_else(|| best(None))
}
