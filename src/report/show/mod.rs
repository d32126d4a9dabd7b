//! Shows everything about one name: a check, a claim, a file, a statement, an implementation or a scenario.

mod json;

use std::collections::BTreeSet;

pub(crate) use json::json;

use super::{
    coverage::{self, CitationRecord, Record},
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
        Check, CheckResult, Claim, Implementation, Placement, QuoteState, Run, Trace, TracedFile,
        implementation::Grade,
        review::{Cause, Causes},
    },
};

const MOST_SCENARIOS: usize = 6;

/// What a name refers to.
pub(crate) enum Shown<'a> {
    Check(&'a Check),
    Claim(&'a Claim),
    File(&'a TracedFile),
    Statement(SentenceId),
    Implementation(&'a Implementation),
    /// Both legs may have a scenario of that name.
    Scenarios(BTreeSet<&'a Scenario>),
}

impl<'a> Shown<'a> {
    pub(crate) fn named(trace: &'a Trace, name: &str) -> Result<Self> {
        let subject = Subject::named(name, trace.conventions());
        let scenarios = || {
            let run = trace.implementations.iter().flat_map(|each| each.grades.keys());
            let all = run.chain(trace.sets.iter().flat_map(|set| &set.required));
            let named: BTreeSet<_> = all.filter(|each| *each.name == *name || each.to_string() == name).collect();
            (!named.is_empty()).then_some(Self::Scenarios(named))
        };
        (trace.checks.get(name).filter(|check| !check.rows.is_empty()).map(Self::Check))
            .or_else(|| trace.file_of(&subject).map(Self::File))
            .or_else(|| trace.implementations.iter().find(|each| each.name == name).map(Self::Implementation))
            .or_else(|| trace.checks.get(name).map(Self::Check))
            .or_else(scenarios)
            .or_else(|| trace.claim_named(name).ok().map(Self::Claim))
            .or_else(|| trace.spec.sentence_named(name).map(Self::Statement))
            .ok_or_else(|| unknown(trace, name, &subject))
    }

    /// The claims that are shown in full, each with the place in the spec that is meant.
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
            document.section(Line::default().link(trace.spec.url_of(*id)), [coverage::entry(Record::new(trace, *id))]);
        }
        Shown::Implementation(own) => return score::document(trace, std::slice::from_ref(own)),
        Shown::Scenarios(scenarios) => scenarios.iter().for_each(|each| add_scenario(&mut document, trace, each)),
    }
    for (claim, placement) in shown.claims(trace) {
        add_claim(&mut document, trace, claim, placement, causes.get(&claim.id), !matches!(shown, Shown::File(_)));
    }
    document
}

fn unknown(trace: &Trace, name: &str, subject: &Subject) -> Error {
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
        let (counts, mut line) = (&file.results[implementation.index], Line::default());
        for (at, verdict) in Verdict::ALL.into_iter().filter(|&verdict| counts.of(verdict) > 0).enumerate() {
            line = line.text(if at > 0 { ", " } else { "" }).text(summary::verdict_count(counts, verdict));
        }
        let verdicts = if implementation.has_results { line } else { Line::new(Tone::Doubtful, "no results") };
        vec![(&implementation.name).into(), verdicts]
    };
    if !trace.implementations.is_empty() {
        document.table(trace.implementations.iter().map(line).collect());
    }
}

fn add_undeclared(document: &mut Document, trace: &Trace, check: &Check) {
    document.heading(Line::new(Tone::Code, &check.id).toned(Tone::Faint, "  no row declares it"));
    let urls: BTreeSet<_> = check.label.references().into_iter().filter_map(|each| each.url).collect();
    let mut table = Vec::from_iter(check.description().map(|text| labelled("description", text)));
    table.extend(urls.into_iter().map(|url| labelled("refers to", Line::default().link(url))));
    table.extend(results(trace, check, &check.results, true));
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
    in_full: bool,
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
    table.extend(place(trace, claim, placement));
    table.extend(cause.map(|cause| labelled("why", cause.describe())));
    table.extend(claim.reason.iter().map(|reason| labelled("reason", reason)));
    table.extend(claim.issue.iter().map(|issue| labelled("issue", issue)));
    table.extend(claim.source_url().map(|url| labelled("source", Line::default().link(url))));
    table.extend(citing_code(trace, claim, placement).iter().map(|each| labelled("cited by", each.linked_line())));
    if let Some(check) = trace.check_of(claim) {
        table.extend(results(trace, check, &claim.results, in_full));
    }
    document.table(table);
}

/// The citations of a row's sentences.
fn citing_code(trace: &Trace, claim: &Claim, placement: &Placement) -> Vec<CitationRecord> {
    if claim.citation().is_some() { Vec::new() } else { CitationRecord::all_on(trace, &placement.covers) }
}

/// Unless the check is shown `in_full`, only the runs that have something to say get a line.
fn results(trace: &Trace, check: &Check, results: &[CheckResult], in_full: bool) -> Vec<Vec<Line>> {
    let scenarios = &check.scenario_names();
    let mut table = Vec::new();
    if let Some(source) = &check.source {
        table.push(labelled("source", Line::from(&source.origin).link_if(source.url.as_ref())));
    }
    table.push(labelled(
        "scenarios",
        if scenarios.is_empty() { "none".into() } else { text::list(scenarios, MOST_SCENARIOS) },
    ));
    if scenarios.is_empty() && !in_full {
        return table;
    }
    let is_notable = |run: &&Run| {
        run.verdict().is_unsuccessful()
            || run.outcome.runs().count() > 1
            || run.outcome.messages().next().is_some()
            || (in_full && (2..=MOST_SCENARIOS).contains(&scenarios.len()))
    };
    for (implementation, result) in trace.implementations.iter().zip(results) {
        table.push(vec![(&implementation.name).into(), verdict(result)]);
        let runs = check.runs_of(implementation).iter().filter(is_notable);
        table.extend(runs.flat_map(|run| run_lines(&run.trial.to_string(), run)));
    }
    table
}

/// A verdict with its remarks, such as "fail (expected)".
pub(super) fn verdict(result: &CheckResult) -> Line {
    let (line, remarks) = (Line::new(result.mark().into(), result.verdict.name()), result.remarks());
    if remarks.is_empty() { line } else { line.text(format!(" ({})", remarks.join(", "))) }
}

fn place(trace: &Trace, claim: &Claim, placement: &Placement) -> Vec<Vec<Line>> {
    let Placement { standing, quote, problem, revisions, .. } = placement;
    let mut lines = vec![
        labelled("standing", Line::new((*standing).into(), standing.name()).detail(problem.as_deref())),
        labelled("quote", quote.name()),
    ];
    // The comparison and the advice are about the revision that the claim links.
    let is_linked = placement.revision == claim.placement.revision;
    let mut now = placement.current.as_ref();
    if is_linked {
        lines.extend(claim.confirmed_text.iter().map(|was| labelled("was", was)));
        now = claim.comparison.as_ref().map(|(_, now)| now).or(now);
    }
    lines.extend(now.map(|now| labelled("now", now)));
    let found = placement.urls(&trace.spec);
    let link = claim.url.iter().filter(|url| !found.contains(url) && *quote != QuoteState::Exact);
    lines.extend(link.map(|url| labelled("link", url)));
    lines.extend(placement.link_problem.iter().map(|problem| labelled(placement.target.link.name(), problem)));
    lines.extend(found.iter().map(|url| labelled("found", url)));
    lines.extend(placement.found.first().map(|&id| labelled("", Line::new(Tone::Faint, trace.spec.origin_of(id)))));
    if !revisions.is_empty() {
        lines.push(labelled("revisions", text::join(revisions)));
    }
    if is_linked {
        lines.extend(claim.advice_text().map(|advice| labelled("next", Line::default().advice(advice))));
    }
    lines
}

/// A run's verdict, or for reruns that disagree a count such as "2 pass, 1 fail".
pub(crate) fn run_counts(run: &Run) -> String {
    let counts: Vec<_> = run.outcome.runs().map(|(verdict, runs)| format!("{runs} {}", verdict.name())).collect();
    if counts.len() > 1 { counts.join(", ") } else { run.verdict().name().to_owned() }
}

/// A line for each of a run's messages.
fn run_lines(name: &str, run: &Run) -> Vec<Vec<Line>> {
    let head = || Line::new(Tone::Faint, format!("{name} · {}", run_counts(run)));
    let lines: Vec<_> = run.outcome.messages().map(|message| labelled("", head().detail(Some(message)))).collect();
    if lines.is_empty() { vec![labelled("", head())] } else { lines }
}
