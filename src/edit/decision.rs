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
    trace::{Claim, Remedy, Standing, claim::ProposedQuote},
};

const GONE_REASON: &str = "The spec does not have this rule.";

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

/// Plans to retire a row or citation. A row gets the key `retired`. Its lock entry stays as it is, so an unreviewed
/// change comes back when someone removes the key. A citation is retired in the lock.
pub(super) fn retire(judge: &Judge, claim: &Claim, reason: Option<&str>) -> Result<Step> {
    if let Some(proposed) = &claim.proposed {
        return on_proposed(claim, proposed, Action::Retire);
    }
    let mut step = Step::new(claim.id, Action::Retire);
    step.gives_up = judge.revisions_given_up(claim, &claim.text, &[]);
    if claim.citation().is_some() {
        step.sentences_to_lock = Some(Vec::new());
    } else {
        let known = judge.trace.written(claim).retirement();
        step.repair.retired = Some(reason.or(known).unwrap_or(GONE_REASON).trim().to_owned());
    }
    Ok(step)
}

/// Plans to confirm a row or citation, or to accept the spec's words for it. `at` holds the sentences that the user
/// named with `--at`. If it is empty, the decision applies to the sentences where the quote was found.
pub(crate) fn decide(judge: &Judge, claim: &Claim, action: Action, at: &[SentenceId]) -> Result<Step> {
    if let Some(proposed) = &claim.proposed
        && at.is_empty()
    {
        return on_proposed(claim, proposed, action);
    }
    let (spec, mut repair) = (&judge.trace.spec, ClaimEdit::default());
    let mut sentences = chosen_sentences(spec, claim, action, at)?;
    if action == Action::Accept {
        let new_text = wording(judge, claim, &sentences);
        if new_text != claim.text.trim() {
            repair.text = Some(new_text);
        }
        sentences = if claim.citation().is_some() { spec.with_context(&sentences) } else { spec.to_quote(&sentences) };
    }
    let text = repair.text.as_ref().unwrap_or(&claim.text);
    // Every sentence that the user named is locked, even if the quote does not include it.
    let mut locked = spec.with_phrases(&[&judge.sentences_of(text, &claim.placement.target, &sentences), at].concat());
    locked.sort_by_key(|id| id.page != sentences[0].page);
    repair.url = judge::link_to(spec, claim, &locked);
    let gives_up = judge.revisions_given_up(claim, repair.text.as_ref().unwrap_or(&claim.text), &locked);
    Ok(Step { repair, gives_up, sentences_to_lock: Some(locked), ..Step::new(claim.id, action) })
}

/// Plans a decision on a row whose rule is in an unmerged change. The lock records only what the published spec says.
fn on_proposed(claim: &Claim, proposed: &ProposedQuote, action: Action) -> Result<Step> {
    if action != Action::Accept {
        return Err(Error::Refused(format!(
            "the rule of {} is in {}, which is not merged, so the row cannot be confirmed or retired yet; take that change's words with `--accept`, or delete the row",
            claim.name, proposed.change
        )));
    }
    let text = if proposed.text == claim.text.trim() { None } else { Some(proposed.text.clone()) };
    Ok(Step { repair: ClaimEdit { text, url: proposed.url.clone(), retired: None }, ..Step::new(claim.id, action) })
}

/// Plans to confirm a row in one revision. The row keeps its quote and its link.
pub(crate) fn confirm_in(judge: &Judge, claim: &Claim, revision: &Revision, at: &[SentenceId]) -> Result<Step> {
    let (spec, name) = (&judge.trace.spec, &claim.name);
    let is_linked = claim.placement.revision.as_ref() == Some(revision);
    let found = judge.sentences_in(claim, revision).unwrap_or_default();
    let is_where_found = at.is_empty() || spec.with_phrases(at) == spec.with_phrases(&spec.without_context(&found));
    let sentences = if is_where_found { found } else { spec.with_phrases(&spec.with_context(at)) };

    let problem = if !spec.revisions().any(|known| known == revision) {
        format!("the spec has no revision {revision}")
    } else if !is_linked && !claim.placement.is_confirmed() {
        format!("{name} is not confirmed in the revision that it links; decide on that first, in `sep-trace review`")
    } else if sentences.is_empty() {
        format!("no sentence was found for {name} in revision {revision}; name one with `--at`")
    } else if sentences.iter().any(|id| spec.area_of(id.page).revision() != Some(revision)) {
        format!("the sentence that `--at` names is not in revision {revision}")
    } else {
        let other_revision = if is_linked { None } else { Some(revision.clone()) };
        return Ok(Step { sentences_to_lock: Some(sentences), other_revision, ..Step::new(claim.id, Action::Confirm) });
    };
    Err(Error::Refused(problem))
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
        let is_where_found = spec.with_phrases(at) == spec.with_phrases(&spec.without_context(found));
        return Ok(if is_where_found { found.clone() } else { spec.with_context(at) });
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
