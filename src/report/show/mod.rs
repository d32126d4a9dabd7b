//! The whole chain of one check, or of one SEP's rows, in the terminal or as JSON.

mod json;

pub(crate) use json::json;

use super::{
    cause::{Cause, Causes},
    document::{Document, Line, Tone, labelled},
    gate::heading,
    summary,
};
use crate::{
    conventions,
    error::{Error, Result},
    ids::CheckId,
    locate::QuoteState,
    results::Verdict,
    rows::{self, Subject},
    text::{self, count},
    trace::{
        FileId, RowId, Trace, TracedRow,
        evidence::{Evidence, Implementation, Runs},
        findings::link_problem,
    },
};

/// What a name stands for.
pub(crate) enum Shown {
    /// A check may stand in several rows.
    Rows(Vec<RowId>),
    File(FileId),
    /// An id that runs emit and no row declares.
    Undeclared(CheckId),
}

impl Shown {
    /// `name` is a check id, a row's name, a proposal's number or a topic.
    pub(crate) fn named(trace: &Trace, name: &str) -> Result<Self> {
        let subject =
            conventions::proposal_named(name).map_or_else(|| Subject::Topic(name.to_owned()), Subject::Proposal);
        let id = CheckId::from(name);
        if trace.declared_checks().contains(name) {
            Ok(Self::Rows(trace.rows().filter(|row| row.check() == Some(&id)).map(|row| row.id).collect()))
        } else if let Some(at) = trace.file_of(&subject) {
            Ok(Self::File(at))
        } else if trace.undeclared_checks().contains(&id) {
            Ok(Self::Undeclared(id))
        } else {
            trace.row_named(name).map(|row| Self::Rows(vec![row.id])).map_err(|_| unknown(trace, name, &subject))
        }
    }

    pub(crate) fn rows<'a>(&self, trace: &'a Trace) -> Vec<TracedRow<'a>> {
        match self {
            Self::Rows(ids) => ids.iter().map(|&id| trace.row(id)).collect(),
            Self::File(at) => trace.rows_of(*at).collect(),
            Self::Undeclared(_) => Vec::new(),
        }
    }
}

pub(crate) fn document(trace: &Trace, shown: &Shown, causes: &Causes) -> Document {
    let mut document = match shown {
        Shown::Rows(_) => Document::default(),
        Shown::File(at) => file(trace, *at),
        Shown::Undeclared(id) => undeclared(trace, id),
    };
    for row in shown.rows(trace) {
        chain(&mut document, row, causes.get(&row.id), matches!(shown, Shown::Rows(_)));
    }
    document
}

fn unknown(trace: &Trace, name: &str, subject: &Subject) -> Error {
    let subjects: Vec<String> = trace.files().map(|file| trace[file].subject.to_string()).collect();
    let known =
        || trace.rows().filter_map(|row| Some(row.check()?.as_str())).chain(subjects.iter().map(String::as_str));
    let (problem, near) = match subject {
        Subject::Proposal(_) => (format!("{subject} has no requirement file"), None),
        Subject::Topic(_) => {
            (format!("there is no check or topic `{name}`"), known().find(|known| known.contains(name)))
        }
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

fn undeclared(trace: &Trace, id: &CheckId) -> Document {
    let mut document = Document::default();
    document.heading(Line::new(Tone::Code, id).toned(Tone::Faint, "  no row declares it"));
    let evidence = || trace.implementations.iter().filter_map(|each| Some((each, each.evidence.get(id)?)));
    let urls: std::collections::BTreeSet<_> =
        evidence().flat_map(|(_, e)| &e.references).filter_map(|r| r.url.as_ref()).collect();
    let mut table: Vec<_> = urls.into_iter().map(|url| labelled("refers to", Line::default().link(url))).collect();
    for (each, evidence) in evidence() {
        table.push(vec![(&each.name).into(), Line::new(evidence.verdict.into(), evidence.verdict.name())]);
        table.extend(evidence.runs.iter().map(|runs| labelled("", scenario(runs))));
    }
    document.table(table);
    document
}

/// Unless it is `in_full`, only the scenarios that did not pass get a line.
fn chain(document: &mut Document, row: TracedRow, cause: Option<&Cause>, in_full: bool) {
    let title = row.check().map(CheckId::as_str).unwrap_or(if row.row.is_unkeyed() {
        "neither check nor exclusion"
    } else {
        "excluded"
    });
    let level = row.level().map_or(String::new(), |level| format!("{}  ", level.name()));
    document.heading(Line::new(Tone::Code, title).toned(Tone::Faint, format!("  {level}{}", row.origin())));
    let mut table = vec![labelled("text", row.text().trim())];
    table.extend(place(row));
    table.extend(cause.map(|cause| labelled("why", cause.describe())));
    table.extend(row.row.reason().map(|reason| labelled("reason", reason)));
    table.extend(rows::value(&row.row.issue).map(|issue| labelled("issue", issue)));
    let scenarios = row.scenarios();
    if row.check().is_some() {
        table.push(labelled(
            "scenarios",
            if scenarios.is_empty() { "none".to_owned() } else { text::list(&scenarios, 6) },
        ));
    }
    for each in row.trace.implementations.iter().filter(|_| row.check().is_some() && (in_full || !scenarios.is_empty()))
    {
        table.push(vec![(&each.name).into(), verdict(row, each)]);
        let runs = row.evidence(each).into_iter().flat_map(|evidence| &evidence.runs);
        let is_notable = |runs: &&Runs| {
            runs.outcome.verdict().is_unsuccessful()
                || runs.outcome.runs().count() > 1
                || runs.outcome.message().is_some()
        };
        table.extend(
            runs.filter(|runs| is_notable(runs) || (in_full && scenarios.len() > 1))
                .map(|runs| labelled("", scenario(runs))),
        );
    }
    document.table(table);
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

/// What a reader should know beside a verdict.
pub(crate) fn remarks<'a>(row: TracedRow<'a>, implementation: &'a Implementation) -> Vec<&'static str> {
    let verdict = row.verdict(implementation);
    let has = |test: fn(&Evidence) -> bool| {
        verdict != Verdict::NotApplicable && row.evidence(implementation).is_some_and(test)
    };
    let expected = row.is_expected_to_fail(implementation);
    let remarks = [
        (verdict == Verdict::Pass && row.is_in_doubt(), row.standing().doubt().unwrap_or_default()),
        (expected, "expected"),
        (verdict.is_violation() && implementation.has_baseline && !expected, "unexpected"),
        (verdict.is_violation() && row.is_beyond(implementation), "not in its revisions"),
        (has(Evidence::is_flaky), "flaky"),
        (has(Evidence::runs_disagree), "runs disagree"),
    ];
    remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark).collect()
}

fn verdict<'a>(row: TracedRow<'a>, implementation: &'a Implementation) -> Line {
    let (verdict, remarks) = (row.verdict(implementation), remarks(row, implementation));
    let tone = if verdict == Verdict::Pass && row.is_in_doubt() { Tone::Doubtful } else { verdict.into() };
    Line::new(tone, verdict.name()).text(if remarks.is_empty() {
        String::new()
    } else {
        format!(" ({})", remarks.join(", "))
    })
}

/// "pass", or for runs that disagree "2 pass, 1 fail".
pub(crate) fn run_counts(runs: &Runs) -> String {
    match runs.outcome.runs().collect::<Vec<_>>()[..] {
        [(verdict, _)] => verdict.name().to_owned(),
        ref several => {
            several.iter().map(|(verdict, runs)| format!("{runs} {}", verdict.name())).collect::<Vec<_>>().join(", ")
        }
    }
}

fn scenario(runs: &Runs) -> Line {
    let message = runs.outcome.message().map_or(String::new(), |message| format!(": {message}"));
    Line::new(Tone::Faint, format!("{} · {}", runs.name, run_counts(runs))).text(message)
}
