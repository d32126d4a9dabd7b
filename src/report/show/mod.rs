//! The whole chain of one check, or of one SEP's rows, in the terminal or as JSON.

mod json;

use std::collections::BTreeSet;

pub(crate) use json::json;

use super::{
    cause::{Cause, Causes},
    coverage::{self, Citer, Record},
    document::{Document, Line, Tone, labelled},
    gate::heading,
    score, summary,
};
use crate::{
    error::{Error, Result},
    locate::QuoteState,
    results::{Scenario, Verdict},
    rows::{self, Subject},
    spec::SentenceId,
    text::{self, count},
    trace::{
        Check, FileId, Trace, TracedRow,
        evidence::{Implementation, Runs},
        findings::link_problem,
        score::{Attempt, Grade},
    },
};

const MOST_SCENARIOS: usize = 6;

/// What a name stands for.
pub(crate) enum Shown<'a> {
    /// With all its rows, if it has any.
    Check(Check<'a>),
    Row(TracedRow<'a>),
    /// A requirement file.
    File(FileId),
    /// With the rows and citations that cover it.
    Statement(SentenceId),
    Implementation(&'a Implementation),
    /// Both legs may have one of that name.
    Scenarios(BTreeSet<&'a Scenario>),
}

impl<'a> Shown<'a> {
    /// `name` is a check id, a proposal's number, a topic, an implementation, a scenario, a row's name or a statement's.
    pub(crate) fn named(trace: &'a Trace, name: &str) -> Result<Self> {
        let subject = Subject::named(name, trace.conventions());
        let scenarios = || {
            let run = trace.implementations.iter().flat_map(|each| each.trials.keys()).map(|trial| &trial.scenario);
            let all = run.chain(trace.sets.iter().flat_map(|set| &set.required));
            let named: BTreeSet<_> = all.filter(|each| *each.name == *name || each.to_string() == name).collect();
            (!named.is_empty()).then_some(Self::Scenarios(named))
        };
        (trace.check(name).filter(|check| check.has_row()).map(Self::Check))
            .or_else(|| trace.file_of(&subject).map(Self::File))
            .or_else(|| trace.implementations.iter().find(|each| each.name == name).map(Self::Implementation))
            .or_else(|| trace.check(name).map(Self::Check))
            .or_else(scenarios)
            .or_else(|| trace.row_named(name).ok().map(Self::Row))
            .or_else(|| trace.spec.sentence_named(name).map(Self::Statement))
            .ok_or_else(|| unknown(trace, name, &subject))
    }

    /// Those that are shown with their place in the spec.
    pub(crate) fn rows(&self, trace: &'a Trace) -> Vec<TracedRow<'a>> {
        match self {
            Self::Check(check) => check.rows().collect(),
            Self::Row(row) => vec![*row],
            Self::File(at) => trace.rows_of(*at).collect(),
            Self::Statement(id) => trace.quotes_on(*id).collect(),
            Self::Implementation(_) | Self::Scenarios(_) => Vec::new(),
        }
    }
}

pub(crate) fn document(trace: &Trace, shown: &Shown, causes: &Causes) -> Document {
    let mut document = match shown {
        Shown::Check(check) if !check.has_row() => undeclared(*check),
        Shown::Check(_) | Shown::Row(_) => Document::default(),
        Shown::File(at) => file(trace, *at),
        Shown::Statement(id) => statement(trace, *id),
        Shown::Implementation(each) => score::document(trace, &[each], &trace.scores_of(each)),
        Shown::Scenarios(scenarios) => {
            scenarios.iter().fold(Document::default(), |all, each| scenario(all, trace, each))
        }
    };
    for row in shown.rows(trace) {
        chain(&mut document, row, causes.get(&row.id), !matches!(shown, Shown::File(_)));
    }
    document
}

fn unknown(trace: &Trace, name: &str, subject: &Subject) -> Error {
    let subjects: Vec<String> = trace.files().map(|file| trace[file].subject.to_string()).collect();
    let known = || {
        trace
            .checks()
            .map(|check| check.id.as_str())
            .chain(trace.implementations.iter().map(|each| each.name.as_str()))
            .chain(subjects.iter().map(String::as_str))
    };
    let (problem, near) = match subject {
        Subject::Proposal(..) if trace.has_proposals() => (format!("{subject} has no requirement file"), None),
        _ => (
            format!("there is no check, topic, implementation or scenario `{name}`"),
            known().find(|known| known.contains(name)),
        ),
    };
    let near = near.or_else(|| text::nearest(&subject.to_string(), known()));
    Error::CannotRun(near.map_or(problem.clone(), |near| format!("{problem}; did you mean `{near}`?")))
}

fn file(trace: &Trace, at: FileId) -> Document {
    let (file, rows) = (&trace[at], trace.rows_of(at));
    let mut document = Document::default();
    document.heading(heading(trace, &file.subject));
    let proposal = trace.proposal_of(&file.subject);
    let checks = count(rows.clone().filter(|row| row.check().is_some()).count(), "check");
    let excluded = format!("{} excluded", rows.clone().filter(|row| row.row.reason().is_some()).count());
    let facts = proposal.into_iter().flat_map(|proposal| [proposal.status.clone(), proposal.kind.clone()]).flatten();
    document.paragraph(facts.chain([file.source.name.clone(), checks, excluded]).collect::<Vec<_>>().join(" · "));
    if !trace.implementations.is_empty() {
        document.table(
            trace
                .implementations
                .iter()
                .map(|each| vec![(&each.name).into(), summary::verdicts(rows.clone(), each)])
                .collect(),
        );
    }

    document
}

fn statement(trace: &Trace, id: SentenceId) -> Document {
    let mut document = Document::default();
    document.section(Line::default().link(trace.spec.url_of(id)), [coverage::entry(Record::new(trace, id))]);
    document
}

fn undeclared(check: Check) -> Document {
    let mut document = Document::default();
    document.heading(Line::new(Tone::Code, check.id).toned(Tone::Faint, "  no row declares it"));
    let urls: BTreeSet<_> = check.references().into_iter().filter_map(|each| each.url).collect();
    let description = check.description().map(|text| labelled("description", text));
    let references = urls.into_iter().map(|url| labelled("refers to", Line::default().link(url)));
    document.table(description.into_iter().chain(references).chain(results(check, true)).collect());
    document
}

fn scenario(mut document: Document, trace: &Trace, scenario: &Scenario) -> Document {
    document.heading(Line::new(Tone::Code, scenario));
    let listed = trace.sets.iter().filter_map(|set| {
        let reason = set.not_scored.get(scenario).map(|reason| format!("not scored: {reason}"));
        Some(labelled(&set.revision, reason.or(set.required.contains(scenario).then(|| "required".to_owned()))?))
    });
    let mut table: Vec<_> = listed.collect();
    for each in &trace.implementations {
        let Attempt { grade, trials, .. } = Attempt::new(each, scenario, None);
        table.push(vec![
            (&each.name).into(),
            Line::new(if grade == Grade::Passed { Tone::Good } else { Tone::Doubtful }, grade.describe()),
        ]);
        for (id, runs) in trials.into_iter().flat_map(|trial| each.checks_at(trial)) {
            let revision = runs.trial.revision.as_ref().map_or(String::new(), |revision| format!("@{revision}"));
            table.extend(run_lines(&format!("{id}{revision}"), runs));
        }
    }
    document.table(table);
    document
}

fn chain(document: &mut Document, row: TracedRow, cause: Option<&Cause>, in_full: bool) {
    let role = if row.row.is_unkeyed() { "neither check nor exclusion" } else { "excluded" };
    let role = row.citation().map_or(role, |kind| kind.name());
    let level = row.level().map_or(String::new(), |level| format!("{}  ", level.name()));
    let title = Line::new(Tone::Code, row.check().map_or(role, |id| id));
    document.heading(title.toned(Tone::Faint, format!("  {level}{}", row.origin())));
    let mut table = vec![labelled("text", row.text().trim())];
    table.extend(place(row));
    table.extend(cause.map(|cause| labelled("why", cause.describe())));
    table.extend(row.reason().map(|reason| labelled("reason", reason)));
    table.extend(rows::value(&row.row.issue).map(|issue| labelled("issue", issue)));
    table.extend(row.source_url().map(|url| labelled("source", Line::default().link(url))));
    table.extend(citers(row).iter().map(|citer| labelled("cited by", citer.linked_line())));
    table.extend(row.as_check().into_iter().flat_map(|check| results(check, in_full)));
    document.table(table);
}

/// The code that cites a row's sentences.
fn citers(row: TracedRow) -> Vec<Citer> {
    if row.citation().is_some() { Vec::new() } else { Citer::all_on(row.trace, &row.location.covers) }
}

/// Unless it is `in_full`, only the scenarios that did not pass get a line.
fn results(check: Check, in_full: bool) -> Vec<Vec<Line>> {
    let scenarios = check.scenario_names();
    let names = if scenarios.is_empty() { "none".to_owned() } else { text::list(&scenarios, MOST_SCENARIOS) };
    let source = check
        .source()
        .map(|source| labelled("source", source.url().into_iter().fold(Line::from(source.origin() + " "), Line::link)));
    let mut table: Vec<_> = source.into_iter().chain([labelled("scenarios", names)]).collect();
    for each in check.trace.implementations.iter().filter(|_| in_full || !scenarios.is_empty()) {
        table.push(vec![(&each.name).into(), verdict(check, each)]);
        let is_notable = |runs: &&Runs| {
            runs.outcome.verdict().is_unsuccessful()
                || runs.outcome.runs().count() > 1
                || runs.outcome.messages().next().is_some()
                || (in_full && (2..=MOST_SCENARIOS).contains(&scenarios.len()))
        };
        let runs = check.evidence(each).into_iter().flat_map(|evidence| &evidence.runs);
        table.extend(runs.filter(is_notable).flat_map(|runs| run_lines(&runs.trial.to_string(), runs)));
    }
    table
}

/// With what a reader should know beside it.
pub(super) fn verdict(check: Check, implementation: &Implementation) -> Line {
    let (verdict, remarks) = (check.verdict(implementation), check.remarks(implementation));
    let tone = if verdict == Verdict::Pass && check.doubt().is_some() { Tone::Doubtful } else { verdict.into() };
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
    Line::new(tone, verdict.name()).text(remarks)
}

fn place(row: TracedRow) -> Vec<Vec<Line>> {
    let location = row.location;
    let trouble = row.trouble().map_or(String::new(), |trouble| format!(": {trouble}"));
    let mut lines = vec![
        labelled("standing", Line::new(row.standing().into(), row.standing().name()).text(trouble)),
        labelled("quote", location.quote.name()),
    ];
    let was = row.seen().filter(|_| row.standing().needs_decision()).map(|seen| seen.reading.text());
    lines.extend(was.map(|was| labelled("was", was)));
    lines.extend(
        row.before_and_after().map(|(_, now)| now).or(location.current.clone()).map(|now| labelled("now", now)),
    );
    let found = row.found_urls();
    lines.extend(
        row.url()
            .filter(|url| !found.iter().any(|found| found == url) && location.quote != QuoteState::Exact)
            .map(|url| labelled("link", url)),
    );
    lines.extend(link_problem(row).map(|problem| labelled(location.target.link.name(), problem)));
    lines.extend(found.iter().map(|url| labelled("found", url)));
    lines.extend(
        location.found.first().map(|&first| labelled("", Line::new(Tone::Faint, row.trace.spec.origin_of(first)))),
    );
    lines.extend((!location.revisions.is_empty()).then(|| labelled("revisions", text::join(&location.revisions))));
    lines.extend(row.advice().map(|advice| labelled("next", Line::default().advice(&advice))));
    lines
}

/// "pass", or for runs that disagree "2 pass, 1 fail".
pub(crate) fn run_counts(runs: &Runs) -> String {
    match runs.outcome.runs().collect::<Vec<_>>()[..] {
        [(verdict, _)] => verdict.name().to_owned(),
        [] => Verdict::Missing.name().to_owned(),
        ref several => {
            several.iter().map(|(verdict, runs)| format!("{runs} {}", verdict.name())).collect::<Vec<_>>().join(", ")
        }
    }
}

/// One for each message.
fn run_lines(name: &str, runs: &Runs) -> Vec<Vec<Line>> {
    let head = || Line::new(Tone::Faint, format!("{name} · {}", run_counts(runs)));
    let lines: Vec<_> =
        runs.outcome.messages().map(|message| labelled("", head().text(format!(": {message}")))).collect();
    if lines.is_empty() { vec![labelled("", head())] } else { lines }
}
