//! Goes through the checklist that a proposal must meet to become final.

mod added;
mod completeness;
mod proof;

use completeness::Completeness;
pub(crate) use completeness::specification_section;

use super::{Judge, findings, spec_change::SpecChange};
use crate::{
    io::git::MissingCommits,
    results::Verdict,
    rows::Subject,
    spec::{SentenceId, Statement},
    text::{self, count},
    trace::{
        Claim, ClaimId, Implementation, Standing, State, Trace, TracedFile,
        gate::{ChecklistItem, Gate, ItemState},
    },
};

/// What the config settles about single proposals and topics.
#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    pub(crate) exempt: Vec<Subject>,
    /// The subjects whose sponsor has confirmed that the file is complete.
    pub(crate) complete: Vec<Subject>,
    /// The config file's name in advice. A project without a config file has none.
    pub(crate) config_name: Option<String>,
    pub(crate) has_complete_key: bool,
}

/// The statements that a proposal brought, on which the completeness of its file is measured.
pub(crate) enum Yardstick {
    /// What today's spec has gained since an older version.
    Gained(Vec<Statement>),
    Change(Box<SpecChange>),
    /// The file names a change that cannot be read.
    Unreadable(MissingCommits),
}

/// Each item's key in JSON, and its title.
const STATUS: (&str, &str) = ("status", "The proposal is still open");
const FILE: (&str, &str) = ("file", "The requirement file is valid");
const QUOTES: (&str, &str) = ("quotes", "Every check's quote is confirmed in the spec");
const CHECKS: (&str, &str) = ("checks", "Every check passes on the reference implementation");

impl ChecklistItem {
    fn new((key, title): (&'static str, &'static str), state: ItemState, reason: impl Into<String>) -> Self {
        Self {
            key,
            title,
            state,
            reason: reason.into(),
            next_step: None,
            rows: Vec::new(),
            statements: Vec::new(),
            proposed_statements: Vec::new(),
        }
    }

    fn next_step(self, next_step: impl Into<String>) -> Self {
        Self { next_step: Some(next_step.into()), ..self }
    }
}

pub(super) fn exemption(trace: &Trace, policy: &Policy, subject: &Subject) -> Option<String> {
    match trace.proposal_of(subject).filter(|proposal| proposal.is_exempt()).and_then(|each| each.kind.as_ref()) {
        Some(kind) => Some(format!("{kind} {}s need no conformance tests", subject.kind())),
        None => {
            if policy.exempt.contains(subject) {
                Some("the config lists it under `exempt`".to_owned())
            } else {
                None
            }
        }
    }
}

impl Judge {
    /// Whether rows quote every MUST and SHOULD of a statement.
    pub(crate) fn has_row(&self, statement: SentenceId) -> bool {
        self.is_rule_covered(statement, completeness::counts_as_row)
    }

    /// The first implementation is the reference.
    pub(crate) fn gate(&self, subject: &Subject, policy: &Policy, yardstick: Option<&Yardstick>) -> Gate {
        let (trace, mut gate) = (&self.trace, Gate::default());
        if let Some(proposal) = trace.proposal_of(subject).filter(|proposal| proposal.is_closed()) {
            let reason = format!("its status is {}", proposal.status.as_deref().unwrap_or_default());
            gate.items.push(ChecklistItem::new(STATUS, ItemState::NotMet, reason));
        } else if let Some(exemption) = exemption(trace, policy, subject) {
            return Gate { exemption: Some(exemption), ..gate };
        }
        let Some(file) = trace.file_of(subject) else {
            gate.items.push(missing_file(trace, subject));
            return gate;
        };
        let rows = trace.rows_of(file);
        let checks: Vec<&Claim> = rows.iter().filter(|row| row.check().is_some()).collect();
        let Completeness { item: complete, elsewhere, removed } = completeness::judge(self, file, policy, yardstick);
        gate.items.extend([validity(trace, file), quotes(trace, file, &checks), passes(trace, file, &checks)]);
        proof::add(&mut gate, trace, &checks);
        gate.items.push(complete);
        let is_tolerated =
            |row: &&Claim| row.placement.drift.is_some() && (row.check().is_none() || row.placement.is_confirmed());
        let retired = checks.iter().filter(|row| row.placement.standing == Standing::Retired);
        Gate {
            elsewhere,
            removed,
            retired: retired.map(|row| row.id).collect(),
            drift: rows.iter().filter(is_tolerated).map(|row| row.id).collect(),
            ..gate
        }
    }
}

fn missing_file(trace: &Trace, subject: &Subject) -> ChecklistItem {
    let mut next_step = format!("draft one with `sep-trace new {}`", subject.argument());
    if trace.proposal_of(subject).is_some_and(|proposal| proposal.is_final) {
        let (kind, status) = (subject.kind(), &trace.conventions().final_status);
        next_step += &format!(", or list the {kind} under `exempt` if it was {status} before the rule");
    }
    ChecklistItem::new(FILE, ItemState::NotMet, format!("there is no {}", subject.file_name())).next_step(next_step)
}

fn validity(trace: &Trace, file: &TracedFile) -> ChecklistItem {
    if let Some(key) = &file.written.ignored_list {
        return ChecklistItem::new(
            FILE,
            ItemState::NotMet,
            format!("the list under the unknown key `{key}` was not read"),
        )
        .next_step("correct the key, or remove the list");
    }
    let (rows, mut unfinished) = (trace.rows_of(file), Vec::new());
    for (row, written) in rows.iter().zip(&file.written.rows) {
        if row.placement.state == State::Uncovered {
            unfinished.push((row.id, "it is neither a check nor an exclusion".to_owned()));
        } else if written.todo().is_some() {
            unfinished.push((row.id, "it still holds a TODO".to_owned()));
        }
    }
    if unfinished.is_empty() {
        let checks = rows.iter().filter(|row| row.check().is_some()).count();
        let reason = format!("{}, {}", count(checks, "check"), count(rows.len() - checks, "exclusion"));
        return ChecklistItem::new(FILE, ItemState::Met, reason);
    }
    let item = ChecklistItem::new(FILE, ItemState::NotMet, format!("{} unfinished", count(unfinished.len(), "row")));
    ChecklistItem { rows: unfinished, ..item.next_step("give each a check, or an exclusion with its reason") }
}

fn quotes(trace: &Trace, file: &TracedFile, checks: &[&Claim]) -> ChecklistItem {
    let having = |standing| checks.iter().filter(|row| row.placement.standing == standing).count();
    let obstacle = |row: &&Claim| {
        let why = match row.placement.standing {
            standing if standing.needs_decision() => row.placement.problem.clone()?,
            Standing::Unchecked => "no spec folder covers its link".to_owned(),
            _ if row.missing_revisions.is_empty() => row.open_revision()?.problem.clone()?,
            _ => format!("the exact quote is not in revision {}", text::join(&row.missing_revisions)),
        };
        Some((row.id, why))
    };
    let rows: Vec<_> = checks.iter().filter_map(obstacle).collect();
    let open = rows.len() - having(Standing::Unchecked);
    let item = if open > 0 {
        let mut next_step = "decide on each in `sep-trace review`, which shows what the spec says now".to_owned();
        let gone = || checks.iter().filter(|row| row.placement.standing == Standing::Gone);
        if gone().any(|row| findings::may_be_unmerged(trace, &file.written, row)) {
            next_step += &format!(". If {} is not merged yet, {}", file.written.subject, findings::NAME_THE_PR);
        }
        ChecklistItem::new(QUOTES, ItemState::NotMet, format!("{} not confirmed", count(open, "rule")))
            .next_step(next_step)
    } else if !rows.is_empty() {
        ChecklistItem::new(QUOTES, ItemState::Unknown, format!("{} could not be checked", count(rows.len(), "quote")))
            .next_step("name a checkout of the cited document with `--spec [URL=]DIR`")
    } else {
        let mut reason = format!("{} confirmed", count(having(Standing::Confirmed), "quote"));
        if let Some(proposed) = checks.iter().find_map(|row| row.proposed.as_ref()) {
            reason += &format!(", {} proposed in {}", having(Standing::Proposed), proposed.change);
        }
        if having(Standing::Retired) > 0 {
            reason += &format!(", {} retired", having(Standing::Retired));
        }
        ChecklistItem::new(QUOTES, ItemState::Met, reason)
    };
    ChecklistItem { rows, ..item }
}

fn passes(trace: &Trace, file: &TracedFile, checks: &[&Claim]) -> ChecklistItem {
    if checks.is_empty() {
        return ChecklistItem::new(CHECKS, ItemState::Met, "the file has no check, so no scenario is needed");
    }
    let Some(reference) = trace.implementations.first().filter(|reference| reference.has_results) else {
        return ChecklistItem::new(CHECKS, ItemState::Unknown, "there are no results")
            .next_step("name them with `--results [NAME=]PATH`");
    };
    let counts = &file.results[reference.index];
    let failures = counts.of(Verdict::Fail) + counts.of(Verdict::Warn);
    let excused = counts.expected + counts.not_scored + counts.not_claimed;
    let shortfalls = [
        (counts.violations, "violated"),
        (failures - excused - counts.violations, "with a warning"),
        (excused, "failed without a violation"),
        (counts.of(Verdict::Skip), "skipped"),
        (counts.of(Verdict::Untestable), "not testable"),
        (counts.of(Verdict::Missing), "without a result"),
        (counts.of(Verdict::NotApplicable), "not applicable"),
    ];
    let passing = counts.passing();
    let mut reason = format!("{} of {} pass on {}", passing.part, passing.whole, reference.name);
    for (number, what) in shortfalls.into_iter().filter(|(number, _)| *number > 0) {
        reason += &format!("; {} {what}", count(number, "check"));
    }
    let rows: Vec<_> = checks.iter().filter_map(|row| why_not_passing(trace, row, reference)).collect();
    let only_reference = format!(
        "Only the reference, {}, counts. To make another implementation the reference, list it first, or pass `--reference NAME` to `gate`",
        reference.name
    );
    let item = match &file.unknown_results {
        _ if failures > 0 => ChecklistItem::new(CHECKS, ItemState::NotMet, reason)
            .next_step(format!("fix the implementation or the check, and run the scenario again. {only_reference}")),
        _ if !rows.is_empty() => ChecklistItem::new(CHECKS, ItemState::NotMet, reason)
            .next_step(format!("run each check, because one that did not run has not passed. {only_reference}")),
        Some(why) => ChecklistItem::new(CHECKS, ItemState::Unknown, format!("{reason}, but {why}"))
            .next_step("`sep-trace check` names each file and folder, and says what to do about it"),
        None => ChecklistItem::new(CHECKS, ItemState::Met, reason),
    };
    ChecklistItem { rows, ..item }
}

fn why_not_passing(trace: &Trace, row: &Claim, reference: &Implementation) -> Option<(ClaimId, String)> {
    let result = &row.results[reference.index];
    let rule = || {
        let level = row.level.map_or("rule", |level| level.name());
        format!("the {level} “{}”", text::shorten(row.text.trim(), 400))
    };
    let mut why = match (result.verdict, &result.excuse) {
        (Verdict::Pass, _) => return None,
        (_, Some(excuse)) => format!("fails ({}) on {}", excuse.describe(), rule()),
        (Verdict::Fail, _) => format!("violates {}", rule()),
        (Verdict::Warn, _) => format!("warns on {}", rule()),
        (Verdict::Untestable, _) => "could not be tested".to_owned(),
        (Verdict::Skip, _) => "was skipped".to_owned(),
        (Verdict::Missing, _) => "has no result".to_owned(),
        (Verdict::NotApplicable, _) => "belongs to revisions that the reference does not claim".to_owned(),
    };
    if let Some(message) = trace.check_of(row)?.message(reference) {
        why += &format!(": {}", text::shorten(message, 300));
    }
    Some((row.id, why))
}
