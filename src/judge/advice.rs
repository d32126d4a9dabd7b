//! Chooses the remedy for a claim that has drifted, and the link that `fix` gives it.

use super::{locate, placement::has_confirmed_words};
use crate::judge::lock::LockedText;
use crate::{
    report::command::flag,
    rows::Written,
    spec::{Link, SentenceId, Spec},
    text::{self, harmless},
    trace::{Claim, Drift, Placement, Remedy, Standing, claim::Advice},
};

pub(super) fn for_claim(spec: &Spec, claim: &Claim, written: Written, locked: Option<&LockedText>) -> Option<Advice> {
    let remedy = remedy(spec, claim, locked)?;
    if written.is_from_pattern() && remedy != Remedy::Retire {
        return Some(for_pattern_citation(spec, claim));
    }
    let command = command(spec, claim, remedy);
    let only =
        if matches!(remedy, Remedy::Reword | Remedy::Relink) { flag("only", &claim.name) } else { String::new() };
    let text_for_one_claim = describe(spec, claim, remedy, &format!("{command}{only}"));
    Some(Advice { remedy, text: describe(spec, claim, remedy, &command), text_for_one_claim, command })
}

/// `fix` never rewrites a citation in a project's own syntax, so a person edits it or confirms it.
fn for_pattern_citation(spec: &Spec, claim: &Claim) -> Advice {
    let command = command(spec, claim, Remedy::Confirm);
    let text =
        format!("check that the code follows the spec's text, then correct the citation by hand or run `{command}`");
    Advice { remedy: Remedy::Confirm, text_for_one_claim: text.clone(), text, command }
}

/// The advice for a revision that the claim does not link. Only confirming is possible there.
pub(super) fn for_other_revision(spec: &Spec, claim: &Claim, placement: &Placement) -> Advice {
    let revision = placement.revision.as_ref().map_or("", |revision| revision);
    let command =
        format!("sep-trace fix --confirm {}{}{}", claim.name, flag("revision", revision), at(spec, placement));
    let text = format!(
        "if the row is right for that text too, run `{command}`; if not, give it a `revisions` list without {revision}"
    );
    Advice { remedy: Remedy::Confirm, text_for_one_claim: text.clone(), text, command }
}

fn remedy(spec: &Spec, claim: &Claim, locked: Option<&LockedText>) -> Option<Remedy> {
    let placement = &claim.placement;
    let is_harmless = |current: &String| {
        harmless::say_the_same(&locate::without_inserts(&claim.text), current, &spec.conventions.proposal)
    };
    Some(match placement.drift {
        None if placement.is_confirmed() && placement.target.link == Link::Redirected => Remedy::Relink,
        None => return None,
        Some(Drift::Gone) => Remedy::Retire,
        Some(Drift::Moved) if placement.is_confirmed() => Remedy::Relink,
        Some(Drift::Moved) => Remedy::Confirm,
        Some(Drift::Reworded) if placement.current.as_ref().is_some_and(is_harmless) => Remedy::Reword,
        Some(_) if placement.fits_loosely() || has_confirmed_words(spec, locked, &placement.sentences) => {
            Remedy::Confirm
        }
        Some(Drift::Reading) if locked.is_none() && placement.quote.is_word_for_word() => Remedy::Confirm,
        Some(_) => Remedy::Accept,
    })
}

/// Writes the command for a remedy. It names the sentences with `--at`, so it is refused if the spec changes again.
pub(crate) fn command(spec: &Spec, claim: &Claim, remedy: Remedy) -> String {
    let at = at(spec, &claim.placement);
    match remedy {
        Remedy::Accept => format!("sep-trace fix --accept {}{at}", claim.name),
        Remedy::Confirm => format!("sep-trace fix --confirm {}{at}", claim.name),
        Remedy::Retire => format!("sep-trace fix --retire {}", claim.name),
        Remedy::Reword => "sep-trace fix --reworded".to_owned(),
        Remedy::Relink => "sep-trace fix".to_owned(),
    }
}

fn at(spec: &Spec, placement: &Placement) -> String {
    spec.without_context(&placement.sentences)
        .into_iter()
        .map(|id| format!(" --at {}", spec.name_with_context(id)))
        .collect()
}

fn describe(spec: &Spec, claim: &Claim, remedy: Remedy, command: &str) -> String {
    let placement = &claim.placement;
    let (noun, review) = match (claim.check(), claim.citation()) {
        (Some(_), _) => ("row", "the check may still test the old rule, so review it"),
        (_, Some(_)) => ("citation", "the code may still follow the old rule, so review it"),
        _ => ("row", "review the exclusion"),
    };
    match (remedy, placement.drift) {
        (Remedy::Relink, _) => format!("run `{command}`"),
        (Remedy::Reword, _) => format!("the difference does not change the rule, so `{command}` can update the quote"),
        (Remedy::Retire, _) => {
            let newest = placement.revisions.iter().rfind(|revision| !revision.is_draft());
            let link = newest.map_or(String::new(), |revision| format!(", link the {noun} to revision {revision}"));
            format!("choose its sentence in `sep-trace review`{link}, or run `{command}`")
        }
        _ if placement.fits_loosely() => {
            format!(
                "this sentence matches only part of the quote and may be another rule; choose the sentence in `sep-trace review`, or search with `sep-trace find WORDS` and run `sep-trace fix --accept {} --at STATEMENT`; if this one is right, run `{command}`",
                claim.name
            )
        }
        _ if placement.standing == Standing::Changed => format!("{review}, then run `{command}`"),
        (_, Some(Drift::Moved)) => {
            let places = placement.found[..1].iter().chain(&placement.rivals);
            let places = text::join(&places.map(|&id| spec.url_of(id)).collect::<Vec<_>>());
            format!("choose among {places} in `sep-trace review`, or take the first with `{command}`")
        }
        (_, Some(Drift::Cut)) => {
            format!("write `...` where words are left out, or quote the whole sentence with `{command}`")
        }
        _ => format!(
            "if the rule is the same, run `{command}` to take the spec's words, or the same with `--confirm` to keep the {noun}'s"
        ),
    }
}

/// Chooses the link that `fix` writes without asking, if the claim's own link is out of date.
///
/// The link follows a moved sentence only when there is no doubt which sentence that is. A redirect is always followed.
pub(super) fn new_link(spec: &Spec, claim: &Claim, written: Written, may_be_other_sentence: bool) -> Option<String> {
    let placement = &claim.placement;
    let is_sentence_certain = placement.rivals.is_empty()
        && !may_be_other_sentence
        && (placement.quote.is_word_for_word() || placement.is_confirmed());
    let link = match placement.target.link {
        _ if placement.standing == Standing::Retired || written.is_from_pattern() => None,
        _ if is_sentence_certain => link_to(spec, claim, &placement.sentences),
        Link::Redirected => spec.direct_url(&placement.target),
        _ => None,
    };
    link.filter(|link| Some(link) != claim.url.as_ref())
}

/// Makes a link to these sentences. It returns `None` when the claim's own link already leads there.
pub(crate) fn link_to(spec: &Spec, claim: &Claim, sentences: &[SentenceId]) -> Option<String> {
    let target = &claim.placement.target;
    let is_reached = sentences.iter().all(|&id| id.page != sentences[0].page || spec.reaches(target, id));
    match target.link {
        Link::Ok if is_reached => None,
        Link::Redirected if is_reached => spec.direct_url(target),
        _ => spec.url_around(sentences).map(|url| spec.in_form_of(url, claim.url.as_deref())),
    }
}
