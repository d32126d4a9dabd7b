//! Plans a run of `fix`: the decisions that a person asked for, and the repairs that need no decision.
//!
//! Those repairs update links, apply harmless rewordings, and add confirmed rows to the lock.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    adoption, decision,
    pinning::Pinning,
    plan::{Action, Plan, Step},
    rewrite::ClaimEdit,
};
use crate::{
    error::{Error, Result},
    judge::{self, Judge},
    revision::Revision,
    rows::Subject,
    text,
    trace::{Claim, QuoteState, Remedy, Trace},
};

/// What the user asked `fix` to do. It is serializable because an editor stores it between offering a quick fix and
/// running it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FixRequest {
    /// The decisions, each paired with the name of the row that it applies to.
    pub(crate) decisions: Vec<(Action, String)>,
    /// The names of the sentences that the decision applies to. They are allowed only with a single decision.
    pub(crate) at: Vec<String>,
    /// The proposal or topic whose file gets the row of an adopted check id.
    pub(crate) into: Option<String>,
    /// The name of the only row to repair. `None` repairs all rows.
    pub(crate) only: Option<String>,
    /// Whether to update quotes that the spec has reworded harmlessly.
    pub(crate) reworded: bool,
    /// The dated revision to move links to.
    pub(crate) pin: Option<Revision>,
    /// Whether to remove lock entries that no longer belong to a row or citation.
    pub(crate) prune: bool,
}

/// Plans the edits for a request. A request that has only decisions leaves every other row untouched.
pub(crate) fn plan(judge: &Judge, request: &FixRequest) -> Result<Plan> {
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
            return Err(Error::CannotRun(format!("there are two decisions on {}; give only one", claim.name)));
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
    match plan.steps.iter().find(|step| step.action != Action::Repair && step.manual_fix.is_some()) {
        Some(Step { claim, manual_fix: Some(why), .. }) => {
            Err(Error::Refused(format!("{}: {why}", trace[*claim].origin)))
        }
        _ => Ok(plan),
    }
}

/// Returns `claim` with the other rows of its `check: [a, b]` list. They share one quote, so they change together.
fn sharing_quote<'a>(trace: &'a Trace, claim: &Claim) -> &'a [Claim] {
    let first = trace.claims[..=claim.id.0].iter().rposition(|each| !each.repeats_quote).unwrap_or_default();
    let repeats = trace.claims[first + 1..].iter().take_while(|each| each.repeats_quote).count();
    &trace.claims[first..=first + repeats]
}

fn validate(trace: &Trace, request: &FixRequest) -> Result<()> {
    if !request.at.is_empty()
        && !matches!(request.decisions[..], [(Action::Confirm | Action::Accept | Action::Adopt, _)])
    {
        return Err(Error::CannotRun("`--at` needs exactly one `--confirm`, `--accept` or `--adopt`".to_owned()));
    }
    if request.reworded && request.decisions.iter().any(|(action, _)| *action == Action::Adopt) {
        return Err(Error::CannotRun("`--adopt` cannot be used with `--reworded`".to_owned()));
    }
    let dated: Vec<&Revision> = trace.spec.revisions().filter(|revision| !revision.is_draft()).collect();
    if let Some(pin) = &request.pin
        && !dated.contains(&pin)
    {
        return Err(Error::CannotRun(format!(
            "the spec has no dated revision `{pin}`; it has: {}",
            text::list(&dated, 20)
        )));
    }
    Ok(())
}

/// Plans the automatic repair of one row or citation, and notes what is left for a person to do.
fn repair(judge: &Judge, claim: &Claim, may_reword: bool, pinning: Option<&Pinning>) -> Step {
    let reworded = if may_reword { reworded(judge, claim) } else { None };
    let mut repair = reworded.unwrap_or(ClaimEdit { url: claim.new_link.clone(), text: None });
    let locate = |repair: &ClaimEdit, url: &str| judge.try_edit(claim, repair.text.as_deref(), Some(url));
    let pin_error = pinning.and_then(|pinning| pinning.pin(claim, &mut repair, locate).err());

    // A row without a link of its own follows its file's `spec_url`, which pinning may change.
    let url = repair.url.clone().or(claim.url.clone());
    let has_own_link = judge.trace.written(claim).own_link().is_some();
    let new_spec_url = if has_own_link { None } else { pinning.and_then(|pinning| pinning.spec_url(claim.file()?)) };
    let url_without_repair = new_spec_url.or(claim.url.as_deref());
    repair.url = if url.as_deref() == url_without_repair { None } else { url.clone() };

    let is_edited = repair.text.is_some() || url != claim.url;
    let after =
        if is_edited { &judge.try_edit(claim, repair.text.as_deref(), url.as_deref()) } else { &claim.placement };
    // A change to the locked text needs a person's decision, even if the edited row would match the spec.
    let is_confirmed = after.is_confirmed() && claim.confirmed_text.is_none();
    let sentences_to_lock = if is_confirmed && after.needs_lock_entry() { Some(after.sentences.clone()) } else { None };
    let is_settled = is_edited && (is_confirmed || !claim.placement.standing.needs_decision());
    let advice = if is_settled { None } else { claim.advice_text().map(str::to_owned) };
    let manual_fix = match (pin_error, advice) {
        (Some(pin_error), Some(advice)) => Some(format!("{pin_error}; {advice}")),
        (pin_error, advice) => pin_error.or(advice),
    };
    Step { repair, sentences_to_lock, manual_fix, ..Step::new(claim.id, Action::Repair) }
}

/// Plans to replace a harmlessly reworded quote with the spec's text. Returns `None` if the rewording is not harmless,
/// or if the new quote would not match the spec exactly.
fn reworded(judge: &Judge, claim: &Claim) -> Option<ClaimEdit> {
    if claim.advice.as_ref()?.remedy != Remedy::Reword {
        return None;
    }
    let (spec, sentences) = (&judge.trace.spec, &claim.placement.sentences);
    let text = decision::wording(judge, claim, sentences);
    let url = judge::link_to(spec, claim, &spec.in_full(sentences));
    let after = judge.try_edit(claim, Some(&text), url.as_deref().or(claim.url.as_deref()));
    if after.quote == QuoteState::Exact && after.is_confirmed() {
        Some(ClaimEdit { url, text: Some(text) })
    } else {
        None
    }
}
