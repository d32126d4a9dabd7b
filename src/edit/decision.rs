//! Plans a person's decision on one row or citation: confirm it, accept the spec's text, or retire it.

use super::{
    citation,
    layout::Layout,
    plan::{Action, Step},
    rewrite::ClaimEdit,
};
use crate::{
    error::{Error, Result},
    judge::{self, Judge},
    revision::Revision,
    rows::Written,
    spec::{SentenceId, Spec},
    trace::{Claim, Remedy, Standing},
};

/// Finds the sentences that `--at` names.
pub(crate) fn sentences_named(spec: &Spec, names: &[String]) -> Result<Vec<SentenceId>> {
    let unknown = |name: &str| {
        Error::Refused(format!(
            "no sentence is named {name}; the spec may have changed. Run `sep-trace review` to see the current names"
        ))
    };
    let names = names.iter().flat_map(|names| names.split(','));
    names.map(|name| spec.sentence_named(name).ok_or_else(|| unknown(name))).collect()
}

/// Plans one decision on a row or citation. `at` holds the sentences that the user named with `--at`. If it is empty,
/// the decision applies to the sentences where the quote was found.
pub(crate) fn decide(judge: &Judge, claim: &Claim, action: Action, at: &[SentenceId]) -> Result<Step> {
    let spec = &judge.trace.spec;
    let (mut repair, mut locked) = (ClaimEdit::default(), Vec::new());
    if action != Action::Retire {
        let mut sentences = chosen_sentences(spec, claim, action, at)?;
        if action == Action::Accept {
            let new_text = wording(judge, claim, &sentences);
            if new_text != claim.text.trim() {
                repair.text = Some(new_text);
            }
            sentences = spec.in_full(&sentences);
        }
        let text = repair.text.as_ref().unwrap_or(&claim.text);
        // Every sentence that the user named is locked, even if the quote does not include it.
        locked = spec.with_phrases(&[&judge.sentences_of(text, &claim.placement.target, &sentences), at].concat());
        locked.sort_by_key(|id| id.page != sentences[0].page);
        repair.url = judge::link_to(spec, claim, &locked);
    }
    Ok(Step {
        repair,
        gives_up: gives_up(spec, claim, &locked),
        sentences_to_lock: Some(locked),
        ..Step::new(claim.id, action)
    })
}

/// Lists the revisions in which `claim` is confirmed now, but would not be if it were locked to `sentences`.
pub(super) fn gives_up(spec: &Spec, claim: &Claim, sentences: &[SentenceId]) -> Vec<Revision> {
    let locked_text = spec.reading_of(sentences);
    let lost = claim.placements().filter(|each| each.is_confirmed() && spec.reading_of(&each.sentences) != locked_text);
    lost.filter_map(|each| each.revision.clone()).collect()
}

/// Returns the spec's text of `sentences` as a new quote for `claim`. If the old quote is written as a list, the new
/// one gets the same list markers.
pub(super) fn wording(judge: &Judge, claim: &Claim, sentences: &[SentenceId]) -> String {
    let (spec, words) = (&judge.trace.spec, judge.spec_wording(claim, sentences));
    let layout = match judge.trace.written(claim) {
        Written::Row(file, row) => {
            row.text.as_ref().map(|quote| Layout::of_string(&file.source.text, quote.span.clone()))
        }
        Written::Citation(file, citation) => citation::layout_of(&file.source, citation),
    };
    match layout {
        Some(layout) => layout.with_markers(words, spec, &spec.with_phrases(sentences)),
        None => words,
    }
}

/// Returns the quote that `claim` would have after `--accept` with the sentences in `at`.
pub(super) fn accepted_text(judge: &Judge, claim: &Claim, at: &[SentenceId]) -> String {
    wording(judge, claim, &chosen_sentences(&judge.trace.spec, claim, Action::Accept, at).unwrap_or_default())
}

/// Returns the sentences that a decision applies to: the ones in `at`, or else the ones where the quote was found.
/// Fails if `at` is empty and the quote was not found with enough certainty.
fn chosen_sentences(spec: &Spec, claim: &Claim, action: Action, at: &[SentenceId]) -> Result<Vec<SentenceId>> {
    let (found, name) = (&claim.placement.sentences, &claim.name);
    if !at.is_empty() {
        let is_where_found = spec.with_phrases(at) == spec.with_phrases(&spec.principal(found));
        return Ok(if is_where_found { found.clone() } else { spec.in_full(at) });
    }
    let problem = if claim.placement.standing == Standing::Unchecked {
        format!("the link of {name} is outside every spec folder; add its folder with `--spec URL=DIR`")
    } else if found.is_empty() {
        format!(
            "no sentence was found for {name}; name one with `--at` (`sep-trace review` lists candidates), or use `--retire`"
        )
    } else if action == Action::Accept && claim.placement.fits_loosely() {
        format!(
            "the closest sentence matches {name} only loosely; name the right sentences with `--at`, or keep the quote as it is with `{}`",
            judge::command(spec, claim, Remedy::Confirm)
        )
    } else {
        return Ok(found.clone());
    };
    Err(Error::Refused(problem))
}
