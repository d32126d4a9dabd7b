//! The checklist that a SEP must meet to go Final (SEP-2484). A topic can be held against it too.

mod completeness;

pub(crate) use completeness::specification_section;
use serde::Serialize;

use super::{RowId, Standing, Trace, TracedRow, evidence::Implementation};
use crate::{
    results::Verdict,
    rows::{RequirementFile, Subject},
    spec::Statement,
    text::{self, count},
};

/// What the config settles about single SEPs and topics.
#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    pub(crate) exempt: Vec<Subject>,
    /// Those whose sponsor has confirmed that the file is complete.
    pub(crate) complete: Vec<Subject>,
}

pub(crate) struct Request<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) policy: &'a Policy,
    pub(crate) reference: Option<&'a Implementation>,
    /// What the spec gained with this SEP, where that is known.
    pub(crate) gained: Option<Vec<Statement>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ItemState {
    Met,
    NotMet,
    /// It could not be checked, which is not met.
    Unknown,
}

pub(crate) struct Item {
    pub(crate) key: &'static str,
    pub(crate) title: &'static str,
    pub(crate) state: ItemState,
    pub(crate) reason: String,
    pub(crate) next_step: Option<String>,
    /// The rows that stand in the way, each with why.
    pub(crate) rows: Vec<(RowId, String)>,
    /// The statements that lack a row.
    pub(crate) statements: Vec<Statement>,
}

#[derive(Default)]
pub(crate) struct Gate {
    /// Why the SEP needs no conformance tests. An exempt SEP has no items.
    pub(crate) exemption: Option<String>,
    pub(crate) items: Vec<Item>,
    /// Drift that does not block.
    pub(crate) drift: Vec<RowId>,
    /// The checks that no sentence stands behind.
    pub(crate) retired: Vec<RowId>,
    /// MUSTs and SHOULDs with no row in the proposal's other sections, which the process does not ask for.
    pub(crate) elsewhere: Vec<Statement>,
}

impl Gate {
    pub(crate) fn is_met(&self) -> bool {
        self.items.iter().all(|item| item.state == ItemState::Met)
    }
}

impl Item {
    fn new((key, title): (&'static str, &'static str), state: ItemState, reason: impl Into<String>) -> Self {
        Self { key, title, state, reason: reason.into(), next_step: None, rows: Vec::new(), statements: Vec::new() }
    }

    fn then(self, next_step: impl Into<String>) -> Self {
        Self { next_step: Some(next_step.into()), ..self }
    }
}

const FILE: (&str, &str) = ("file", "The requirement file is valid");
const QUOTES: (&str, &str) = ("quotes", "Every check's rule stands in the spec");
const CHECKS: (&str, &str) = ("checks", "Every check passes on the reference implementation");

pub(crate) fn exemption(trace: &Trace, policy: &Policy, subject: &Subject) -> Option<String> {
    let proposal = trace.proposal_of(subject).filter(|proposal| proposal.is_exempt());
    let by_type = proposal.and_then(|proposal| {
        Some(format!("{} {}s need no conformance tests", proposal.kind.as_ref()?, subject.kind()))
    });
    by_type.or_else(|| policy.exempt.contains(subject).then(|| "the config lists it under `exempt`".to_owned()))
}

pub(crate) fn evaluate(trace: &Trace, request: &Request) -> Gate {
    let subject = request.subject;
    if let Some(exemption) = exemption(trace, request.policy, subject) {
        return Gate { exemption: Some(exemption), ..Gate::default() };
    }
    let Some(file) = trace.file_of(subject) else {
        let name = subject.proposal().map_or_else(|| subject.stem(), |number| number.to_string());
        let mut next_step = format!("draft one with `sep-trace new {name}`");
        if trace.proposal_of(subject).is_some_and(|proposal| proposal.is_final) {
            let (kind, status) = (subject.kind(), &trace.conventions().final_status);
            next_step += &format!(", or list the {kind} under `exempt` if it was {status} before the rule");
        }
        let item = Item::new(FILE, ItemState::NotMet, format!("there is no {}", subject.file_name())).then(next_step);
        return Gate { items: vec![item], ..Gate::default() };
    };
    let rows: Vec<TracedRow> = trace.rows_of(file).collect();
    let checks: Vec<TracedRow> = rows.iter().copied().filter(|row| row.check().is_some()).collect();
    let is_tolerated = |row: &&TracedRow| row.drift().is_some() && (row.check().is_none() || !row.is_in_doubt());
    let (complete, elsewhere) = completeness::item(trace, &rows, request);
    Gate {
        exemption: None,
        items: vec![validity(&trace[file], &rows), quotes(&checks), passes(&checks, request.reference), complete],
        elsewhere,
        retired: checks.iter().filter(|row| row.standing() == Standing::Retired).map(|row| row.id).collect(),
        drift: rows.iter().filter(is_tolerated).map(|row| row.id).collect(),
    }
}

fn blockers<'a>(rows: &[TracedRow<'a>], why: impl Fn(TracedRow<'a>) -> Option<String>) -> Vec<(RowId, String)> {
    rows.iter().filter_map(|&row| Some((row.id, why(row)?))).collect()
}

fn validity(file: &RequirementFile, rows: &[TracedRow]) -> Item {
    if let Some(key) = &file.ignored_list {
        return Item::new(FILE, ItemState::NotMet, format!("the list under the unknown key `{key}` was not read"))
            .then("correct the key, or remove the list");
    }
    let unfinished = blockers(rows, |row| {
        let unkeyed = row.row.is_unkeyed().then_some("it is neither a check nor an exclusion");
        unkeyed.or(row.row.todo().map(|_| "it still holds a TODO")).map(str::to_owned)
    });
    if unfinished.is_empty() {
        let checks = rows.iter().filter(|row| row.check().is_some()).count();
        return Item::new(
            FILE,
            ItemState::Met,
            format!("{}, {}", count(checks, "check"), count(rows.len() - checks, "exclusion")),
        );
    }
    let item = Item::new(FILE, ItemState::NotMet, format!("{} unfinished", count(unfinished.len(), "row")));
    Item { rows: unfinished, ..item.then("give each a check, or an exclusion with its reason") }
}

fn quotes(checks: &[TracedRow]) -> Item {
    let absent = |row: TracedRow| {
        let missing = row.missing_revisions();
        (!missing.is_empty()).then(|| format!("it does not stand in {}", text::join(&missing)))
    };
    let undecided = |row: TracedRow| row.trouble().filter(|_| row.standing().needs_decision()).or_else(|| absent(row));
    let unchecked =
        |row: TracedRow| (row.standing() == Standing::Unchecked).then(|| "no spec folder covers its link".to_owned());
    let having = |standing| checks.iter().filter(|row| row.standing() == standing).count();
    let (open, rows) =
        (blockers(checks, undecided).len(), blockers(checks, |row| undecided(row).or_else(|| unchecked(row))));
    let item = if open > 0 {
        Item::new(QUOTES, ItemState::NotMet, format!("{} not confirmed", count(open, "rule")))
            .then("decide on each in `sep-trace review`, which shows the spec as it stands")
    } else if !rows.is_empty() {
        Item::new(QUOTES, ItemState::Unknown, format!("{} could not be checked", count(rows.len(), "quote")))
            .then("name a checkout of the cited document with `--spec [URL=]DIR`")
    } else {
        let retired = Some(having(Standing::Retired))
            .filter(|&rows| rows > 0)
            .map_or(String::new(), |rows| format!(", {rows} retired"));
        Item::new(QUOTES, ItemState::Met, format!("{} confirmed{retired}", count(having(Standing::Confirmed), "quote")))
    };
    Item { rows, ..item }
}

fn passes<'a>(checks: &[TracedRow<'a>], reference: Option<&'a Implementation>) -> Item {
    if checks.is_empty() {
        return Item::new(CHECKS, ItemState::Met, "the file has no check, so no scenario is needed");
    }
    let Some(reference) = reference.filter(|reference| reference.has_results) else {
        return Item::new(CHECKS, ItemState::Unknown, "there are no results")
            .then("name them with `--results [NAME=]PATH`");
    };
    let excuse = |row: TracedRow| row.as_check()?.failure(reference)?.bearing.remark();
    let rows = blockers(checks, |row| {
        let rule = row.level().map_or("rule", |level| level.name());
        let what = match row.verdict(reference) {
            Verdict::Pass => return None,
            Verdict::Fail | Verdict::Warn => {
                let verb = excuse(row).map_or("violates".to_owned(), |remark| format!("fails ({remark}) on"));
                format!("{verb} the {rule} “{}”", text::shorten(row.text().trim(), 400))
            }
            Verdict::Untestable => "could not be tested".to_owned(),
            Verdict::Skip => "was skipped".to_owned(),
            Verdict::Missing => "has no result".to_owned(),
            Verdict::NotApplicable => "belongs to revisions that the reference does not claim".to_owned(),
        };
        let message = row.as_check()?.evidence(reference).and_then(|evidence| evidence.message());
        Some(message.map_or_else(|| what.clone(), |message| format!("{what}: {}", text::shorten(message, 300))))
    });
    let having = |wanted: &[Verdict]| checks.iter().filter(|row| wanted.contains(&row.verdict(reference))).count();
    let excused = checks.iter().filter(|&&row| excuse(row).is_some()).count();
    let shortfalls = [
        (having(&[Verdict::Fail, Verdict::Warn]) - excused, "violated"),
        (excused, "failed without a violation"),
        (having(&[Verdict::Skip]), "skipped"),
        (having(&[Verdict::Untestable]), "not testable"),
        (having(&[Verdict::Missing]), "without a result"),
        (having(&[Verdict::NotApplicable]), "not applicable"),
    ];
    let shortfalls =
        shortfalls.iter().filter(|(number, _)| *number > 0).map(|(n, what)| format!("; {} {what}", count(*n, "check")));
    let reason = format!(
        "{} of {} pass on {}{}",
        having(&[Verdict::Pass]),
        checks.len(),
        reference.name,
        shortfalls.collect::<String>()
    );
    let runs = checks.iter().filter_map(|row| row.as_check()?.evidence(reference)).flat_map(|evidence| &evidence.runs);
    let crashed = runs.map(|runs| &runs.trial).find(|&trial| reference.crashed().any(|other| other == trial));
    let gap = crashed.map(|trial| format!("a run of {} left no results", trial.scenario));
    if let Some(gap) = gap
        .or(reference.has_unread_results.then(|| "some result files were not read".to_owned()))
        .filter(|_| rows.is_empty())
    {
        let next_step = match crashed {
            Some(_) => "run the scenario again, into an empty folder",
            None => "`sep-trace check` names each file, and says how to replace it",
        };
        return Item::new(CHECKS, ItemState::Unknown, format!("{reason}, but {gap}")).then(next_step);
    }
    let item = Item::new(CHECKS, if rows.is_empty() { ItemState::Met } else { ItemState::NotMet }, reason);
    match (rows.is_empty(), having(&[Verdict::Fail, Verdict::Warn])) {
        (true, _) => item,
        (_, 0) => Item {
            rows,
            ..item.then("a check that did not run has not passed: run it on an implementation that it applies to")
        },
        _ => Item { rows, ..item.then("mend the implementation or the check, and run the scenario again") },
    }
}
