//! Plans a run of `fix`: the decisions that a person asked for, and the repairs that need no decision.
//!
//! Those repairs update links, apply harmless rewordings, and add confirmed rows to the lock.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    adoption, decision, exclusion,
    pinning::Pinning,
    plan::{Action, Plan, Step},
    rewrite::ClaimEdit,
};
use crate::{
    error::{Error, Result},
    judge::{self, IsUnread, Judge},
    revision::Revision,
    rows::{self, Subject},
    text::{self, written::with_single_spaces},
    trace::{CHANGE_PREFIX, Claim, QuoteState, Remedy, SENTENCE_PREFIX, Trace},
};

/// What the user asked `fix` to do. It is serializable because an editor stores it between offering a quick fix and
/// running it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FixRequest {
    /// The decisions, each paired with the name of the row that it applies to.
    pub(crate) decisions: Vec<(Action, String)>,
    /// The names of the sentences that the decision applies to. They are allowed only with a single decision.
    pub(crate) at: Vec<String>,
    /// The one revision that the decisions confirm.
    pub(crate) revision: Option<Revision>,
    /// The proposal or topic whose file gets the new rows.
    pub(crate) into: Option<String>,
    /// Why a statement is excluded, or why a row is retired.
    pub(crate) reason: Option<String>,
    /// The link to the issue that tracks an exclusion.
    pub(crate) issue: Option<String>,
    /// The name of the only row to repair. `None` repairs all rows.
    pub(crate) only: Option<String>,
    /// Whether to update quotes that the spec has reworded harmlessly.
    pub(crate) reworded: bool,
    /// The dated revision to move links to.
    pub(crate) pin: Option<Revision>,
    /// Whether to remove lock entries that no longer belong to a row or citation.
    pub(crate) prune: bool,
}

impl FixRequest {
    /// Whether the request depends on test results. They say which checks have no row, and which revisions need a decision.
    pub(crate) fn needs_results(&self) -> bool {
        self.decisions.iter().any(|(action, name)| *action == Action::Adopt || name.starts_with(CHANGE_PREFIX))
    }

    pub(crate) fn has(&self, action: Action) -> bool {
        self.decisions.iter().any(|(own, _)| *own == action)
    }

    /// Whether the request retires a name that no row has. That may be a check id, which only the results show.
    pub(crate) fn retires_unknown_name(&self, trace: &Trace) -> bool {
        self.decisions
            .iter()
            .any(|(action, name)| *action == Action::Retire && claims_named(trace, *action, name).is_err())
    }
}

/// Plans the edits for a request. A request that has only decisions leaves every other row untouched.
pub(crate) fn plan(judge: &Judge, request: &FixRequest, is_unread: IsUnread) -> Result<Plan> {
    let trace = &judge.trace;
    validate(trace, request)?;
    let at = decision::sentences_named(&trace.spec, &request.at)?;
    let reason = request.reason.as_deref().map(with_single_spaces);
    let reason = reason.as_deref().map(str::trim);
    let into = request.into.as_ref().map(|name| Subject::named(name, trace.conventions()));
    match &request.decisions[..] {
        [(Action::Adopt, id)] => return adoption::plan(judge, id, into, &at),
        [(Action::Exclude, target)] => {
            let no_reason =
                || Error::CannotRun("`--exclude` needs `--reason`, to say why no check covers the rule".to_owned());
            let issue = request.issue.as_deref().map(str::trim).filter(|issue| !issue.is_empty());
            return exclusion::plan(judge, target, reason.ok_or_else(no_reason)?, issue, into);
        }
        [(Action::Retire, id)] if is_check_without_row(trace, id) => {
            return adoption::retire(judge, &trace.checks[id.as_str()], reason, into);
        }
        _ => {}
    }
    let pinning = request.pin.as_ref().map(|revision| Pinning::new(trace, revision));
    let (mut steps, mut decided) = (Vec::new(), FxHashSet::default());
    for (action, name) in &request.decisions {
        for (claim, revision) in claims_named(trace, *action, name)? {
            if !decided.insert(claim.id) {
                return Err(Error::CannotRun(format!("there are two decisions on {}; give only one", claim.name)));
            }
            if *action != Action::Retire && trace.written(claim).retirement().is_some() {
                let problem = format!("{}: the row is retired; remove its `retired` key first", claim.origin);
                return Err(Error::Refused(problem));
            }
            let step = match revision.or(request.revision.as_ref()) {
                _ if *action == Action::Retire => decision::retire(judge, claim, reason)?,
                Some(revision) => decision::confirm_in(judge, claim, revision, &at)?,
                None => decision::decide(judge, claim, *action, &at)?,
            };
            steps.extend(sharing_quote(trace, claim).iter().map(|each| Step { claim: each.id, ..step.clone() }));
            decided.extend(sharing_quote(trace, claim).iter().map(|each| each.id));
        }
    }
    if steps.is_empty() || request.reworded || request.pin.is_some() {
        let claims = match &request.only {
            Some(name) => sharing_quote(trace, trace.claim_named(name)?),
            None => &trace.claims,
        };
        let others = claims.par_iter().filter(|claim| !decided.contains(&claim.id));
        let repairs: Vec<Step> = others.map(|claim| repair(judge, claim, request.reworded, pinning.as_ref())).collect();
        steps.extend(repairs);
    }
    let prune = if request.prune { Some(is_unread) } else { None };
    let plan = Plan::new(judge, steps, pinning.map(|pinning| pinning.spec_urls).unwrap_or_default(), prune);
    match plan.steps.iter().find(|step| step.action != Action::Repair && step.manual_fix.is_some()) {
        Some(Step { claim, manual_fix: Some(why), .. }) => {
            Err(Error::Refused(format!("{}: {why}", trace[*claim].origin)))
        }
        _ => Ok(plan),
    }
}

/// Finds the claim that a decision names. For the name of a shared change it finds each claim with that change, together
/// with the revision that has the change if the claim does not link it.
fn claims_named<'a>(trace: &'a Trace, action: Action, name: &str) -> Result<Vec<(&'a Claim, Option<&'a Revision>)>> {
    if let Some(claims) = trace.shared_sentences.get(name) {
        return Ok(claims.iter().map(|&id| (&trace[id], None)).collect());
    }
    let Some(claims) = trace.shared_changes.get(name) else {
        return match trace.claim_named(name) {
            Err(_) if name.starts_with(SENTENCE_PREFIX) => Err(Error::Refused(format!(
                "no group of rows is named {name}; one of its rows was decided already, or has changed. Run `sep-trace review`"
            ))),
            Err(_) if name.starts_with(CHANGE_PREFIX) => Err(Error::Refused(format!(
                "no row has the change {name}; it was confirmed already, or the spec has changed again. Run `sep-trace review`"
            ))),
            claim => Ok(vec![(claim?, None)]),
        };
    };
    if action != Action::Confirm {
        return Err(Error::CannotRun(format!(
            "{name} is a change that several rows may share, so it can only be confirmed"
        )));
    }
    let with_revision = |claim: &'a Claim| (claim, claim.open_revision().and_then(|other| other.revision.as_ref()));
    Ok(claims.iter().map(|&id| with_revision(&trace[id])).collect())
}

/// Returns `claim` with the other rows of its `check: [a, b]` list. They share one quote, so they change together.
fn sharing_quote<'a>(trace: &'a Trace, claim: &Claim) -> &'a [Claim] {
    let first = trace.claims[..=claim.id.0].iter().rposition(|each| !each.repeats_quote).unwrap_or_default();
    let repeats = trace.claims[first + 1..].iter().take_while(|each| each.repeats_quote).count();
    &trace.claims[first..=first + repeats]
}

fn is_check_without_row(trace: &Trace, id: &str) -> bool {
    trace.checks.get(id).is_some_and(|check| check.rows.is_empty())
}

fn validate(trace: &Trace, request: &FixRequest) -> Result<()> {
    if !request.at.is_empty()
        && !matches!(request.decisions[..], [(Action::Confirm | Action::Accept | Action::Adopt, _)])
    {
        return Err(Error::CannotRun("`--at` needs exactly one `--confirm`, `--accept` or `--adopt`".to_owned()));
    }
    let is_shared = |(_, name): &(Action, String)| trace.shared_changes.contains_key(name);
    if !request.at.is_empty() && request.decisions.iter().any(is_shared) {
        return Err(Error::CannotRun("`--at` needs the name of one row, and not of a change".to_owned()));
    }
    let only_confirms =
        !request.decisions.is_empty() && request.decisions.iter().all(|(action, _)| *action == Action::Confirm);
    if request.revision.is_some() && !only_confirms {
        return Err(Error::CannotRun("`--revision` can be used only with `--confirm`".to_owned()));
    }
    let adds_row = |(action, name): &(Action, String)| match action {
        Action::Retire => is_check_without_row(trace, name),
        action => matches!(action, Action::Adopt | Action::Exclude),
    };
    let new_row = request.decisions.iter().find(|decision| adds_row(decision));
    let does_more = request.decisions.len() > 1 || request.reworded || request.pin.is_some() || request.prune;
    let problem = match (new_row, &request.reason) {
        (Some((_, name)), _) if does_more => {
            Some(format!("the decision on {name} writes a new row, so it needs a run of `fix` to itself"))
        }
        (None, _) if request.into.is_some() => Some(
            "`--into` is only for a new row: `--adopt`, `--exclude`, or `--retire` with an id that has no row"
                .to_owned(),
        ),
        (_, Some(_)) if !request.has(Action::Retire) && !request.has(Action::Exclude) => {
            Some("`--reason` needs `--exclude` or `--retire`".to_owned())
        }
        (_, Some(reason)) if !rows::is_reason(reason) => Some("`--reason` must say why, in a few words".to_owned()),
        _ if request.issue.is_some() && !request.has(Action::Exclude) => Some("`--issue` needs `--exclude`".to_owned()),
        _ if request.only.is_some() && !request.decisions.is_empty() => {
            Some("`--only` cannot be used with a decision".to_owned())
        }
        _ => None,
    };
    if let Some(problem) = problem {
        return Err(Error::CannotRun(problem));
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
    let mut repair = reworded.unwrap_or(ClaimEdit { url: claim.new_link.clone(), ..ClaimEdit::default() });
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
    let has_unreviewed_change = claim.witness.is_some() && !claim.placement.is_confirmed();
    let is_confirmed = after.is_confirmed() && !has_unreviewed_change;
    let sentences_to_lock = if is_confirmed && after.needs_lock_entry() { Some(after.sentences.clone()) } else { None };
    let is_settled = is_edited && (is_confirmed || !claim.placement.standing.needs_decision());
    let is_pinned = pinning.is_some() && pin_error.is_none() && after.revision != claim.placement.revision;
    let advice = if is_settled || (is_pinned && after.is_confirmed() && !after.needs_lock_entry()) {
        None
    } else if is_pinned {
        // The claim's own advice names the sentence in the revision that it has just left.
        Some("it still needs a decision; run `sep-trace review`".to_owned())
    } else {
        claim.placement.advice_text().map(str::to_owned)
    };
    let manual_fix = match (pin_error, advice) {
        (Some(pin_error), Some(advice)) => Some(format!("{pin_error}; {advice}")),
        (pin_error, advice) => pin_error.or(advice),
    };
    Step { repair, sentences_to_lock, manual_fix, ..Step::new(claim.id, Action::Repair) }
}

/// Plans to replace a harmlessly reworded quote with the spec's text. Returns `None` if the rewording is not harmless,
/// or if the new quote would not match the spec exactly.
fn reworded(judge: &Judge, claim: &Claim) -> Option<ClaimEdit> {
    if claim.placement.advice.as_ref()?.remedy != Remedy::Reword {
        return None;
    }
    let (spec, sentences) = (&judge.trace.spec, &claim.placement.sentences);
    let text = decision::wording(judge, claim, sentences);
    let url = judge::link_to(spec, claim, &spec.with_context(sentences));
    let after = judge.try_edit(claim, Some(&text), url.as_deref().or(claim.url.as_deref()));
    if after.quote == QuoteState::Exact && after.is_confirmed() {
        Some(ClaimEdit { url, text: Some(text), retired: None })
    } else {
        None
    }
}
