//! Carries out a person's decision on one claim: confirm, accept or retire.

use super::{
    citation,
    layout::Layout,
    plan::{Action, Step},
    rewrite::Repair,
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
            "no sentence is named {name}; the spec may have changed since. `sep-trace review` shows it as it stands"
        ))
    };
    let names = names.iter().flat_map(|names| names.split(','));
    names.map(|name| spec.sentence_named(name).ok_or_else(|| unknown(name))).collect()
}

/// `at` has a sentence for each piece of the quote. If it is empty, the decision is about where the claim was found.
pub(crate) fn decide(judge: &Judge, claim: &Claim, action: Action, at: &[SentenceId]) -> Result<Step> {
    let spec = &judge.trace.spec;
    let (mut repair, mut locked) = (Repair::default(), Vec::new());
    if action != Action::Retire {
        let mut sentences = meant(spec, claim, action, at)?;
        if action == Action::Accept {
            repair.text = Some(wording(judge, claim, &sentences)).filter(|text| text != claim.text.trim());
            sentences = spec.in_full(&sentences);
        }
        let text = repair.text.as_ref().unwrap_or(&claim.text);
        // Each sentence that was named is locked, even one that the quote does not need.
        locked = spec.with_phrases(&[&judge.sentences_of(text, &claim.placement.target, &sentences), at].concat());
        locked.sort_by_key(|id| id.page != sentences[0].page);
        repair.url = judge::link_to(spec, claim, &locked);
    }
    Ok(Step { repair, gives_up: gives_up(spec, claim, &locked), locks: Some(locked), ..Step::new(claim.id, action) })
}

/// The revisions in which a claim is confirmed now, and would not be once it is locked on these sentences.
pub(super) fn gives_up(spec: &Spec, claim: &Claim, sentences: &[SentenceId]) -> Vec<Revision> {
    let reading = spec.reading_of(sentences);
    let lost = claim.placements().filter(|each| each.is_confirmed() && spec.reading_of(&each.sentences) != reading);
    lost.filter_map(|each| each.revision.clone()).collect()
}

/// The spec's words for a claim. If its quote is written as a list, they get the same list markers.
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

/// The words that accepting these sentences would give the claim.
pub(super) fn accepted_text(judge: &Judge, claim: &Claim, at: &[SentenceId]) -> String {
    wording(judge, claim, &meant(&judge.trace.spec, claim, Action::Accept, at).unwrap_or_default())
}

fn meant(spec: &Spec, claim: &Claim, action: Action, at: &[SentenceId]) -> Result<Vec<SentenceId>> {
    let (found, name) = (&claim.placement.sentences, &claim.name);
    if !at.is_empty() {
        let is_where_found = spec.with_phrases(at) == spec.with_phrases(&spec.principal(found));
        return Ok(if is_where_found { found.clone() } else { spec.in_full(at) });
    }
    let problem = if claim.placement.standing == Standing::Unchecked {
        format!("no spec folder covers the link of {name}; add `--spec URL=DIR`")
    } else if found.is_empty() {
        format!(
            "no sentence was found for {name}; name one with `--at`, as `sep-trace review` shows, or use `--retire`"
        )
    } else if action == Action::Accept && claim.placement.fits_loosely() {
        format!(
            "the sentence that was found fits {name} only loosely; name each sentence that it means with `--at`, or keep its words with `{}`",
            judge::command(spec, claim, Remedy::Confirm)
        )
    } else {
        return Ok(found.clone());
    };
    Err(Error::Refused(problem))
}
