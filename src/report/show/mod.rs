//! Formats the output of `sep-trace show`: everything known about one check, row, citation, requirement file,
//! statement, implementation or scenario.

mod json;

use std::collections::BTreeSet;

pub(crate) use json::json;

use super::{
    coverage::{self, CitationJson, StatementJson},
    document::{Document, Line, Tone, labelled},
    gate::heading,
    score, summary,
};
use crate::{
    error::{Error, Result},
    results::{Scenario, Verdict},
    rows::Subject,
    spec::SentenceId,
    text::{self, count},
    trace::{
        Check, CheckResult, Claim, Implementation, Placement, QuoteState, ResultCounts, Run, Trace, TracedFile,
        implementation::Grade,
        proof::Proof,
        review::{Cause, Causes},
    },
};

const MAX_SCENARIOS: usize = 6;

/// The thing that the user asked `show` about.
pub(crate) enum Shown<'a> {
    Check(&'a Check),
    Claim(&'a Claim),
    File(&'a TracedFile),
    Statement(SentenceId),
    Implementation(&'a Implementation),
    /// The scenarios with the given name. There can be two: one for the client and one for the server.
    Scenarios(BTreeSet<&'a Scenario>),
}

impl<'a> Shown<'a> {
    /// Looks up a name. If several kinds of thing have that name, the first kind tried here wins.
    pub(crate) fn named(trace: &'a Trace, name: &str) -> Result<Self> {
        let (subject, check) = (Subject::named(name, trace.conventions()), trace.checks.get(name));
        if let Some(check) = check
            && !check.rows.is_empty()
        {
            return Ok(Self::Check(check));
        }
        if let Some(file) = trace.file_of(&subject) {
            return Ok(Self::File(file));
        }
        if let Some(implementation) = trace.implementations.iter().find(|each| each.name == name) {
            return Ok(Self::Implementation(implementation));
        }
        if let Some(check_without_row) = check {
            return Ok(Self::Check(check_without_row));
        }
        let ran = trace.implementations.iter().flat_map(|each| each.grades.keys());
        let required = trace.sets.iter().flat_map(|set| &set.required);
        let scenarios: BTreeSet<_> =
            ran.chain(required).filter(|each| *each.name == *name || each.to_string() == name).collect();
        if !scenarios.is_empty() {
            return Ok(Self::Scenarios(scenarios));
        }
        let claim = trace.claim_named(name);
        if claim.is_ok() || text::file_and_line(name).is_some() {
            return claim.map(Self::Claim);
        }
        trace.spec.sentence_named(name).map(Self::Statement).ok_or_else(|| unknown_name(trace, name, &subject))
    }

    /// Whether the runs of a row's check are listed with it. They always are when the user asked about its sentence or about
    /// the row itself.
    fn lists_runs_with(&self, trace: &Trace, claim: &Claim) -> bool {
        matches!(self, Self::Claim(_) | Self::Statement(_))
            || trace.check_of(claim).is_some_and(|check| check.lists_runs_with(claim.id))
    }

    /// Returns the rows and citations to print, each with its location in the relevant revision of the spec.
    pub(crate) fn claims(&self, trace: &'a Trace) -> Vec<(&'a Claim, &'a Placement)> {
        let linked = |claim: &'a Claim| (claim, &claim.placement);
        match self {
            Self::Check(check) => trace.rows_declaring(check).map(linked).collect(),
            Self::Claim(claim) => vec![linked(claim)],
            Self::File(file) => trace.rows_of(file).iter().map(linked).collect(),
            Self::Statement(id) => trace.claims_on(*id).collect(),
            Self::Implementation(_) | Self::Scenarios(_) => Vec::new(),
        }
    }
}

pub(crate) fn document(trace: &Trace, shown: &Shown, causes: &Causes) -> Document {
    let mut document = Document::default();
    match shown {
        Shown::Check(check) if check.rows.is_empty() => add_undeclared(&mut document, trace, check),
        Shown::Check(_) | Shown::Claim(_) => {}
        Shown::File(file) => add_file(&mut document, trace, file),
        Shown::Statement(id) => {
            document.section(
                Line::default().link(trace.spec.url_of(*id)),
                [coverage::entry(StatementJson::new(trace, *id))],
            );
        }
        Shown::Implementation(own) => {
            document = score::full_document(trace, own);
            if Verdict::ALL.into_iter().any(|verdict| own.counts.of(verdict) > 0) {
                document.paragraph(format!("Verdicts: {}", verdict_counts(&own.counts)));
            }
        }
        Shown::Scenarios(scenarios) => scenarios.iter().for_each(|each| add_scenario(&mut document, trace, each)),
    }
    for (claim, placement) in shown.claims(trace) {
        add_claim(&mut document, trace, claim, placement, causes.get(&claim.id), shown);
    }
    document
}

/// Makes the error for a name that `show` does not know, and suggests a similar name.
fn unknown_name(trace: &Trace, name: &str, subject: &Subject) -> Error {
    let subjects: Vec<String> = trace.files.iter().map(|file| file.written.subject.to_string()).collect();
    let names = trace.implementations.iter().map(|each| &each.name).chain(&subjects).map(String::as_str);
    let known = trace.checks.keys().map(|id| id.as_str()).chain(names);
    let (problem, near) = match subject {
        Subject::Proposal(..) if trace.has_proposals() => (format!("{subject} has no requirement file"), None),
        _ => (
            format!("there is no check, topic, implementation or scenario `{name}`"),
            known.clone().find(|known| known.contains(name)),
        ),
    };
    let near = near.or_else(|| text::nearest(&subject.to_string(), known));
    Error::CannotRun(near.map_or(problem.clone(), |near| format!("{problem}; did you mean `{near}`?")))
}

fn add_file(document: &mut Document, trace: &Trace, file: &TracedFile) {
    let (subject, rows) = (&file.written.subject, trace.rows_of(file));
    document.heading(heading(trace, subject));
    let checks = count(rows.iter().filter(|row| row.check().is_some()).count(), "check");
    let excluded = format!("{} excluded", rows.iter().filter(|row| row.reason.is_some()).count());
    let facts = trace.proposal_of(subject).into_iter().flat_map(|each| [each.status.clone(), each.kind.clone()]);
    let facts: Vec<String> = facts.flatten().chain([file.written.source.name.clone(), checks, excluded]).collect();
    document.paragraph(facts.join(" · "));

    let line = |implementation: &Implementation| {
        let counts = verdict_counts(&file.results[implementation.index]);
        let verdicts = if implementation.has_results { counts.into() } else { Line::new(Tone::Doubtful, "no results") };
        vec![(&implementation.name).into(), verdicts]
    };
    if !trace.implementations.is_empty() {
        document.table(trace.implementations.iter().map(line).collect());
    }
}

/// Counts each verdict that occurs, as in "4 pass, 1 skip".
fn verdict_counts(counts: &ResultCounts) -> String {
    let occurring = Verdict::ALL.into_iter().filter(|&verdict| counts.of(verdict) > 0);
    occurring.map(|verdict| summary::verdict_count(counts, verdict)).collect::<Vec<_>>().join(", ")
}

fn add_undeclared(document: &mut Document, trace: &Trace, check: &Check) {
    document.heading(Line::new(Tone::Code, &check.id).toned(Tone::Faint, "  this check has no row"));
    let urls: BTreeSet<_> = check.label.references().into_iter().filter_map(|each| each.url).collect();
    let mut table = Vec::new();
    if let Some(description) = check.description() {
        table.push(labelled("description", description));
    }
    table.extend(urls.into_iter().map(|url| labelled("refers to", Line::default().link(url))));
    table.extend(results(trace, check, &check.results, true, true));
    document.table(table);
}

fn add_scenario(document: &mut Document, trace: &Trace, scenario: &Scenario) {
    document.heading(Line::new(Tone::Code, scenario));
    let mut table = Vec::new();
    for set in &trace.sets {
        if let Some(reason) = set.not_scored.get(scenario) {
            table.push(labelled(&set.revision, format!("not scored: {reason}")));
        } else if set.required.contains(scenario) {
            table.push(labelled(&set.revision, "required"));
        }
    }
    for implementation in &trace.implementations {
        let grade = implementation.grades.get(scenario).copied().unwrap_or(Grade::NotRun);
        let tone = if grade == Grade::Passed { Tone::Good } else { Tone::Doubtful };
        table.push(vec![(&implementation.name).into(), Line::new(tone, grade.describe())]);
        let all =
            trace.checks.values().flat_map(|check| check.runs_of(implementation).iter().map(|run| (run, &check.id)));
        let mut runs: Vec<_> = all.filter(|(run, _)| run.trial.scenario == *scenario).collect();
        runs.sort_by_key(|(run, _)| &run.trial);
        for (run, id) in runs {
            let revision = run.trial.revision.as_ref().map_or(String::new(), |revision| format!("@{revision}"));
            table.extend(run_lines(&format!("{id}{revision}"), run));
        }
    }
    document.table(table);
}

fn add_claim(
    document: &mut Document,
    trace: &Trace,
    claim: &Claim,
    placement: &Placement,
    cause: Option<&Cause>,
    shown: &Shown,
) {
    let title = match (claim.check(), claim.citation()) {
        (Some(id), _) => id,
        (_, Some(kind)) => kind.name(),
        _ if claim.reason.is_some() => "excluded",
        _ => "neither check nor exclusion",
    };
    let level = claim.level.map_or(String::new(), |level| format!("{}  ", level.name()));
    document.heading(Line::new(Tone::Code, title).toned(Tone::Faint, format!("  {level}{}", claim.origin)));
    let mut table = vec![labelled("text", claim.text.trim())];
    table.extend(spec_details(trace, claim, placement));
    table.extend(cause.map(|cause| labelled("why", cause.describe())));
    table.extend(claim.reason.iter().map(|reason| labelled("reason", reason)));
    table.extend(trace.written(claim).retirement().map(|reason| labelled("retired", reason)));
    table.extend(claim.issue.iter().map(|issue| labelled("issue", issue)));
    table.extend(claim.source_url().map(|url| labelled("source", Line::default().link(url))));
    table.extend(citing_code(trace, claim, placement).iter().map(|each| labelled("cited by", each.linked_line())));
    if trace.is_test_without_result(claim) {
        table.push(labelled("result", Line::from("none. ").advice(summary::test_results_advice(trace))));
    }
    if let Some(check) = trace.check_of(claim) {
        table.extend(results(
            trace,
            check,
            &claim.results,
            !matches!(shown, Shown::File(_)),
            shown.lists_runs_with(trace, claim),
        ));
    }
    document.table(table);
}

/// Lists the citations that quote the same sentences as a row. The list is empty if `claim` is itself a citation.
fn citing_code(trace: &Trace, claim: &Claim, placement: &Placement) -> Vec<CitationJson> {
    if claim.citation().is_some() { Vec::new() } else { CitationJson::all_on(trace, &placement.covers) }
}

/// Makes the table rows for a check's source, scenarios and verdicts. A run gets its own row if it did not succeed or
/// has a message. With `lists_scenarios`, a check with only a few scenarios lists them all.
fn results(
    trace: &Trace,
    check: &Check,
    results: &[CheckResult],
    lists_scenarios: bool,
    lists_runs: bool,
) -> Vec<Vec<Line>> {
    let scenarios = &check.scenarios;
    let mut table = Vec::new();
    if let Some(source) = &check.source {
        table.push(labelled("source", Line::from(&source.origin).link_if(source.url.as_ref())));
    }
    table.push(labelled(
        "scenarios",
        if scenarios.is_empty() { "none".into() } else { text::list(scenarios, MAX_SCENARIOS) },
    ));
    if scenarios.is_empty() && !lists_scenarios && check.proof == Proof::Unproven {
        return table;
    }
    table.push(labelled("proof", proof(check)));
    let is_notable = |run: &&Run| {
        run.verdict().is_unsuccessful()
            || run.outcome.runs().count() > 1
            || run.outcome.messages().next().is_some()
            || (lists_scenarios && (2..=MAX_SCENARIOS).contains(&scenarios.len()))
    };
    for (implementation, result) in trace.implementations.iter().zip(results) {
        table.push(vec![(&implementation.name).into(), verdict(result)]);
        if lists_runs {
            let runs = check.runs_of(implementation).iter().filter(is_notable);
            table.extend(runs.flat_map(|run| run_lines(&run.trial.to_string(), run)));
        }
    }
    table
}

/// Formats a check's proof with its reason, as in "unproven: no implementation has passed it".
pub(super) fn proof(check: &Check) -> Line {
    let tone = if check.proof == Proof::Vacuous { Tone::Doubtful } else { Tone::Plain };
    Line::new(tone, check.proof.name()).detail(Some(&check.explain_proof()))
}

/// Formats a verdict with its remarks, as in "fail (expected)".
pub(super) fn verdict(result: &CheckResult) -> Line {
    let (line, remarks) = (Line::new(result.mark().into(), result.verdict.name()), result.remarks());
    if remarks.is_empty() { line } else { line.text(format!(" ({})", remarks.join(", "))) }
}

/// Makes the table rows that say where a quote is in the spec, how it differs, and what to do about that.
fn spec_details(trace: &Trace, claim: &Claim, placement: &Placement) -> Vec<Vec<Line>> {
    let Placement { standing, quote, problem, revisions, .. } = placement;
    let explanation = match problem {
        Some(problem) => Some(problem.as_str()),
        None if placement.is_confirmed() && !quote.is_word_for_word() => Some("the spec says this in other words"),
        None => None,
    };
    let mut lines = vec![labelled("standing", Line::new((*standing).into(), standing.name()).detail(explanation))];
    lines.extend(placement.confirmed_text(&trace.spec).map(|was| labelled("was", was)));
    let now = placement.comparison.as_ref().map(|(_, now)| now).or(placement.current.as_ref());
    lines.extend(now.map(|now| labelled("now", now)));
    let found = placement.urls(&trace.spec);
    let link = claim.url.iter().filter(|url| !found.contains(url) && *quote != QuoteState::Exact);
    lines.extend(link.map(|url| labelled("link", url)));
    lines.extend(placement.link_problem.iter().map(|problem| labelled("link problem", problem)));
    lines.extend(found.iter().map(|url| labelled("found at", url)));
    lines.extend(placement.found.first().map(|&id| labelled("", Line::new(Tone::Faint, trace.spec.origin_of(id)))));
    if !revisions.is_empty() {
        lines.push(labelled("in revisions", text::join(revisions)));
    }
    lines.extend(placement.advice_text().map(|advice| labelled("next", Line::default().advice(advice))));
    if let Some(other) = claim.open_revision().filter(|other| other.revision != placement.revision) {
        lines.extend(other.problem.iter().map(|problem| labelled("but", problem)));
        lines.extend(other.advice_text().map(|advice| labelled("next", Line::default().advice(advice))));
    }
    lines
}

/// Returns the name of a run's verdict. If reruns disagree, it counts each verdict, as in "2 pass, 1 fail".
pub(crate) fn run_counts(run: &Run) -> String {
    let counts: Vec<_> = run.outcome.runs().map(|(verdict, runs)| format!("{runs} {}", verdict.name())).collect();
    if counts.len() > 1 { counts.join(", ") } else { run.verdict().name().to_owned() }
}

/// Makes a table row for each message of a run, or a single row if it has none.
fn run_lines(name: &str, run: &Run) -> Vec<Vec<Line>> {
    let head = || Line::new(Tone::Faint, format!("{name} · {}", run_counts(run)));
    let lines: Vec<_> = run.outcome.messages().map(|message| labelled("", head().detail(Some(message)))).collect();
    if lines.is_empty() { vec![labelled("", head())] } else { lines }
}
