//! What `fix` does without a decision: links, harmless rewordings, and entries for confirmed rows that have none.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    adoption, decision,
    pinning::Pinning,
    plan::{Action, Plan, Step},
    rewrite::Repair,
};
use crate::{
    error::{Error, Result},
    judge::{self, Judge},
    revision::Revision,
    rows::Subject,
    text,
    trace::{Claim, QuoteState, Remedy, Trace},
};

/// An editor holds on to it between offering a quick fix and running it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// Each with the name of its row.
    pub(crate) decisions: Vec<(Action, String)>,
    /// The names of the sentences that the one decision means.
    pub(crate) at: Vec<String>,
    /// The proposal or topic for an adopted id.
    pub(crate) into: Option<String>,
    /// The one row to repair, in place of all.
    pub(crate) only: Option<String>,
    pub(crate) reworded: bool,
    pub(crate) pin: Option<Revision>,
    pub(crate) prune: bool,
}

/// With decisions alone, no other row is touched.
pub(crate) fn plan(judge: &Judge, request: &Request) -> Result<Plan> {
    let trace = &judge.trace;
    validate(trace, request)?;
    let at = decision::sentences_named(&trace.spec, &request.at)?;
    if let [(Action::Adopt, id)] = &request.decisions[..] {
        let into = request.into.as_ref().map(|name| Subject::named(name, trace.conventions()));
        return adoption::plan(judge, id, into, &at);
    }
    let pinning = request.pin.as_ref().map(|revision| Pinning::new(trace, revision));
    let mut steps: Vec<Step> = Vec::new();
    for (action, name) in &request.decisions {
        let claim = trace.claim_named(name)?;
        if steps.iter().any(|step| step.claim == claim.id) {
            return Err(Error::CannotRun(format!("there are two decisions on {}", claim.name)));
        }
        let step = decision::decide(judge, claim, *action, &at)?;
        steps.extend(sharing_quote(trace, claim).iter().map(|each| Step { claim: each.id, ..step.clone() }));
    }
    if steps.is_empty() || request.reworded || request.pin.is_some() {
        let claims = match &request.only {
            Some(name) => sharing_quote(trace, trace.claim_named(name)?),
            None => &trace.claims,
        };
        let others = claims.par_iter().filter(|claim| steps.iter().all(|step| step.claim != claim.id));
        let repairs: Vec<Step> = others.map(|claim| repair(judge, claim, request.reworded, pinning.as_ref())).collect();
        steps.extend(repairs);
    }
    let plan = Plan::new(judge, steps, pinning.map(|pinning| pinning.spec_urls).unwrap_or_default(), request.prune);
    match plan.steps.iter().find(|step| step.action != Action::Repair && step.left.is_some()) {
        Some(Step { claim, left: Some(why), .. }) => Err(Error::Refused(format!("{}: {why}", trace[*claim].origin))),
        _ => Ok(plan),
    }
}

/// The claims of one `check` list. They share their quote, and so each change to it.
fn sharing_quote<'a>(trace: &'a Trace, claim: &Claim) -> &'a [Claim] {
    let first = trace.claims[..=claim.id.0].iter().rposition(|each| !each.repeats_quote).unwrap_or_default();
    let repeats = trace.claims[first + 1..].iter().take_while(|each| each.repeats_quote).count();
    &trace.claims[first..=first + repeats]
}

fn validate(trace: &Trace, request: &Request) -> Result<()> {
    if !request.at.is_empty()
        && !matches!(request.decisions[..], [(Action::Confirm | Action::Accept | Action::Adopt, _)])
    {
        return Err(Error::CannotRun("`--at` goes with exactly one `--confirm`, `--accept` or `--adopt`".to_owned()));
    }
    if request.reworded && request.decisions.iter().any(|(action, _)| *action == Action::Adopt) {
        return Err(Error::CannotRun("`--adopt` does not go with `--reworded`".to_owned()));
    }
    let dated: Vec<&Revision> = trace.spec.revisions().filter(|revision| !revision.is_draft()).collect();
    match request.pin.as_ref().filter(|pin| !dated.contains(pin)) {
        Some(pin) => {
            Err(Error::CannotRun(format!("the spec has no dated revision `{pin}`; it has: {}", text::list(&dated, 20))))
        }
        None => Ok(()),
    }
}

fn repair(judge: &Judge, claim: &Claim, may_reword: bool, pinning: Option<&Pinning>) -> Step {
    let reworded = if may_reword { reworded(judge, claim) } else { None };
    let mut repair = reworded.unwrap_or(Repair { url: claim.new_link.clone(), text: None });
    let place = |repair: &Repair, url: &str| judge.try_edit(claim, repair.text.as_deref(), Some(url));
    let not_pinned = pinning.and_then(|pinning| pinning.pin(claim, &mut repair, place).err());

    // A row without a link of its own follows its file's `spec_url`, which pinning may change.
    let url = repair.url.clone().or(claim.url.clone());
    let has_own_link = judge.trace.written(claim).own_link().is_some();
    let new_default = if has_own_link { None } else { pinning.and_then(|pinning| pinning.spec_url(claim.file()?)) };
    repair.url = url.clone().filter(|url| Some(url.as_str()) != new_default.or(claim.url.as_deref()));

    let is_edited = repair.text.is_some() || url != claim.url;
    let edited = is_edited.then(|| judge.try_edit(claim, repair.text.as_deref(), url.as_deref()));
    let after = edited.as_ref().unwrap_or(&claim.placement);
    // Only a decision ends an alarm, whatever the edited claim would look like.
    let is_confirmed = after.is_confirmed() && claim.confirmed_text.is_none();
    let locks = (is_confirmed && after.needs_lock_entry()).then(|| after.sentences.clone());
    let is_settled = is_edited && (is_confirmed || !claim.placement.standing.needs_decision());
    let advice = if is_settled { None } else { claim.advice_text().map(str::to_owned) };
    let left = not_pinned.into_iter().chain(advice).reduce(|first, second| format!("{first}; {second}"));
    Step { repair, locks, left, ..Step::new(claim.id, Action::Repair) }
}

/// The spec's own words for a claim that differs from them harmlessly, if they then match word for word.
fn reworded(judge: &Judge, claim: &Claim) -> Option<Repair> {
    if claim.advice.as_ref()?.remedy != Remedy::Reword {
        return None;
    }
    let (spec, sentences) = (&judge.trace.spec, &claim.placement.sentences);
    let (text, url) =
        (decision::wording(judge, claim, sentences), judge::link_to(spec, claim, &spec.in_full(sentences)));
    let after = judge.try_edit(claim, Some(&text), url.as_deref().or(claim.url.as_deref()));
    (after.quote == QuoteState::Exact && after.is_confirmed()).then_some(Repair { url, text: Some(text) })
}
