//! What a person decides about one row. Nothing else changes an entry of the lock.

use super::{
    plan::{Action, Step},
    rewrite::Repair,
    wording,
};
use crate::{
    error::{Error, Result},
    locate::Locator,
    spec::{Link, SentenceId, Spec},
    trace::{Standing, TracedRow, remedy::Remedy},
};

/// The sentences that `--at` names.
pub(crate) fn sentences_named(spec: &Spec, names: &[String]) -> Result<Vec<SentenceId>> {
    let stale = |name: &str| {
        Error::Refused(format!(
            "no sentence is named {name}; the spec may have changed since. `sep-trace review` shows it as it stands"
        ))
    };
    names
        .iter()
        .flat_map(|names| names.split(','))
        .map(|name| spec.sentence_named(name).ok_or_else(|| stale(name)))
        .collect()
}

/// `at` has a sentence for each piece, or none for where the row was found.
pub(crate) fn decide(locator: &Locator, row: TracedRow, action: Action, at: &[SentenceId]) -> Result<Step> {
    let step = |repair: Repair, seen| {
        let entry = row.entry_for(repair.text.as_deref().unwrap_or(row.text()), seen);
        Step { row: row.id, action, repair, entry: Some(entry), left: None }
    };
    if action == Action::Retire {
        return Ok(step(Repair::default(), None));
    }
    let (spec, sentences) = (&row.trace.spec, meant(row, action, at)?);
    let text =
        (action == Action::Accept).then(|| wording::of_spec(row, &sentences)).filter(|text| text != row.text().trim());
    let sentences = if action == Action::Accept { spec.in_full(&sentences) } else { sentences };
    let touched = locator.place_on(text.as_deref().unwrap_or(row.text()), &row.location.target, &sentences).touched;
    // Each sentence that was named stays locked, also one that the quote does not need.
    let mut locked = spec.with_phrases(&[touched, at.to_vec()].concat());
    locked.sort_by_key(|id| id.page != sentences[0].page);
    Ok(step(Repair { url: link_to(row, &locked), text }, locator.snapshot(&locked)))
}

/// The words that accepting these sentences would give the row.
pub(super) fn accepted_text(row: TracedRow, at: &[SentenceId]) -> String {
    wording::of_spec(row, &meant(row, Action::Accept, at).unwrap_or_default())
}

fn meant(row: TracedRow, action: Action, at: &[SentenceId]) -> Result<Vec<SentenceId>> {
    let (spec, found, name) = (&row.trace.spec, &row.location.touched, row.name());
    if !at.is_empty() {
        let is_where_found = spec.with_phrases(at) == spec.with_phrases(&spec.principal(found));
        return Ok(if is_where_found { found.clone() } else { spec.in_full(at) });
    }
    let problem = match row.standing() {
        Standing::Unchecked => format!("no spec folder covers the link of {name}; add `--spec URL=DIR`"),
        _ if found.is_empty() => {
            format!(
                "no sentence was found for {name}; name one with `--at`, as `sep-trace review` shows, or use `--retire`"
            )
        }
        _ if action == Action::Accept && row.would_lose_a_rule() => format!(
            "the sentence that was found fits {name} only loosely; name each sentence that it means with `--at`, or keep its words with `{}`",
            row.command(Remedy::Confirm)
        ),
        _ => return Ok(found.clone()),
    };
    Err(Error::Refused(problem))
}

/// None when the row's link leads there already, so that it stays as its author wrote it.
pub(super) fn link_to(row: TracedRow, sentences: &[SentenceId]) -> Option<String> {
    let (spec, target) = (&row.trace.spec, &row.location.target);
    let is_reached = sentences.iter().all(|&id| id.page != sentences[0].page || spec.reaches(target, id));
    match target.link {
        Link::Ok if is_reached => None,
        Link::Redirected if is_reached => spec.direct_url(target),
        _ => spec.url_around(sentences).map(|url| spec.in_form_of(url, row.url())),
    }
}
