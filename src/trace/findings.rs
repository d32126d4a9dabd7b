//! What only the joined inputs can show: drift between rows and spec, and ids that just miss each other.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Check, Drift, FileId, Standing, Trace, TracedRow, evidence::Implementation};
use crate::{
    finding::{AboutRow, Code, Finding, Repair, Severity},
    io::paths,
    locate::QuoteState,
    revision::Revision,
    rows,
    source::Place,
    spec::{AreaKind, Link},
    text::{self, words},
};

/// The findings about one row's place in the spec.
pub(crate) fn drift(row: TracedRow) -> Vec<Finding> {
    if !row.speaks_for_quote() {
        return Vec::new();
    }
    let missing = row.missing_revisions();
    let not_in_revision = (!missing.is_empty() && row.location.quote != QuoteState::Gone).then(|| {
        let message = format!("the quote does not stand word for word in {}", text::join(&missing));
        let finding = Finding::new(Code::NotInRevision, row.place(), message);
        Finding {
            about: about(row, None),
            ..finding.help("correct `revisions`, or give that revision's wording a row of its own")
        }
    });
    quote_finding(row).into_iter().chain(not_in_revision).collect()
}

/// All findings of the joined inputs but those of `drift`.
pub(crate) fn others(trace: &Trace) -> Vec<Finding> {
    let mut findings: Vec<Finding> = trace.par_files().flat_map_iter(|file| unchecked(trace, file)).collect();
    findings.extend(trace.citing_files().flat_map(|file| unchecked(trace, file)));
    findings.extend(super::near_misses::all(trace).into_iter().chain(not_locked(trace)));
    findings.extend(unknown_revisions(trace).into_iter().chain(trace.checks().flat_map(repeats)));
    findings.extend(trace.implementations.iter().flat_map(|implementation| implementation.findings.clone()));
    findings
}

fn quote_finding(row: TracedRow) -> Option<Finding> {
    let (spec, location) = (&row.trace.spec, row.location);
    // A row with no quote yet has its own finding.
    let has_quote = row.row.text.as_ref().is_some_and(|text| row.row.todo().is_none_or(|todo| *todo != text.span));
    (has_quote || row.citation().is_some()).then_some(())?;
    let code = match row.drift() {
        None if row.remedy().is_some() => Code::LinkRedirected,
        None => return None,
        Some(drift) => code_of(drift),
    };
    let message = match code {
        Code::LinkRedirected => "the link works only through a redirect".to_owned(),
        Code::QuoteGone if has_quote => format!("nothing in {} says this", searched(row)),
        _ => row.trouble()?,
    };
    let link = row.row.url.as_ref().filter(|_| code == Code::LinkRedirected);
    let place = link.map_or_else(|| row.place(), |url| row.file.source.place(&url.span));
    let mut finding = Finding::new(code, place, message);
    if let Some(&first) = location.found.first().filter(|_| code != Code::LinkRedirected) {
        let now = row.current().filter(|_| code != Code::QuoteMoved).unwrap_or_else(|| spec.url_of(first));
        finding = finding.note("now", format!("{now} ({})", spec.origin_of(first)));
    }
    if let Some(diff) = row.before_and_after().and_then(|(before, after)| text::diff::in_brief(&before, &after)) {
        finding = finding.note("diff", diff);
    }
    if let Some(problem) = link_problem(row) {
        finding = finding.note("link", problem);
    }
    if !location.quote.is_verified() && !location.revisions.is_empty() && row.is_in_doubt() {
        finding = finding.note("note", format!("it stands word for word in {}", text::join(&location.revisions)));
    }
    Some(Finding { about: about(row, row.repair()), ..finding.help_if(row.advice()) })
}

pub(super) fn code_of(drift: Drift) -> Code {
    match drift {
        Drift::Keyword => Code::KeywordChanged,
        Drift::Rule => Code::RuleChanged,
        Drift::Reading => Code::ReadingChanged,
        Drift::Gone => Code::QuoteGone,
        Drift::Reworded => Code::QuoteReworded,
        Drift::Cut => Code::QuoteCut,
        Drift::Moved => Code::QuoteMoved,
    }
}

fn about(row: TracedRow, repair: Option<Repair>) -> Option<Box<AboutRow>> {
    Some(Box::new(AboutRow { name: row.name().to_owned(), current: row.current(), repair, written_at: None }))
}

/// For a row that a baseline had verified: a slip in its link would otherwise end all checks of it.
pub(crate) fn no_longer_checked(row: TracedRow) -> Finding {
    let finding = Finding::new(
        Code::QuoteUnchecked,
        row.place(),
        "the baseline checked this quote, and now no spec folder covers its link",
    );
    Finding {
        severity: Severity::Warning,
        about: about(row, None),
        ..finding.help("correct the link, or add `--spec URL=DIR`")
    }
}

fn searched(row: TracedRow) -> String {
    let area = row.location.target.area.map(|area| &row.trace.spec[area].kind);
    match area {
        Some(AreaKind::Revision(name)) => format!("revision {name}"),
        Some(AreaKind::Proposal(number)) => row.trace.proposal(*number).to_string(),
        Some(AreaKind::Document) => row.location.target.route.clone(),
        _ => "the spec".to_owned(),
    }
}

/// What is wrong with the row's link, if anything is.
pub(crate) fn link_problem(row: TracedRow) -> Option<String> {
    let (spec, target) = (&row.trace.spec, &row.location.target);
    match target.link {
        Link::Ok | Link::External => None,
        Link::Redirected => Some(format!("it redirects to {}", spec.direct_url(target)?)),
        Link::NoPage => Some(format!("there is no page at {}", row.url()?.split('#').next()?)),
        Link::NoAnchor => {
            let anchor = target.anchor.as_deref()?;
            let near = text::nearest(anchor, spec.page(target.page?).anchors.keys().map(String::as_str));
            Some(format!(
                "the page has no #{anchor}{}",
                near.map_or(String::new(), |near| format!("; did you mean #{near}?"))
            ))
        }
    }
}

/// One id may serve several rules, but not one rule twice.
fn repeats(check: Check) -> Vec<Finding> {
    let mut first = FxHashMap::default();
    let report = |row: TracedRow| {
        let words = row.location.quoted.is_empty().then(|| (words::normal(row.text()), row.url().map(str::to_owned)));
        let origin = first.entry((row.location.quoted.clone(), words)).or_insert(row.id);
        let message =
            format!("`{}` is already declared for this sentence at {}", check.id, row.trace.row(*origin).origin());
        let place = row.file.source.place(&row.row.check_field().filter(|_| *origin != row.id)?.span);
        Some(Finding::new(Code::DuplicateCheck, place, message).help("remove one of the two rows"))
    };
    if check.rows().count() > 1 { check.rows().filter_map(report).collect() } else { Vec::new() }
}

/// One note for all the confirmed rows that a change to the spec could still pass unseen.
fn not_locked(trace: &Trace) -> Option<Finding> {
    let rows = trace.quotes().filter(|row| row.wants_entry()).count();
    let message = format!("the lock has no entry for {}", text::count(rows, &format!("confirmed {}", trace.noun())));
    let finding = Finding::new(Code::NotLocked, Place::file(paths::display(&trace.lock.path)), message);
    (rows > 0).then(|| {
        finding
            .help("`sep-trace build` and `sep-trace fix` add them; until then a change around their quotes goes unseen")
    })
}

/// One note for each address in a file that no spec folder covers. With no spec at all, the summary says so once.
fn unchecked(trace: &Trace, file: FileId) -> Vec<Finding> {
    let mut by_page: BTreeMap<&str, (usize, &rows::Field)> = BTreeMap::new();
    for row in trace.rows_of(file).filter(|row| row.standing() == Standing::Unchecked && !trace.spec.is_empty()) {
        if let Some(url) = row.row.url.as_ref().or(row.file.spec_url.as_ref()) {
            by_page.entry(url.value.split('#').next().unwrap_or_default()).or_insert((0, url)).0 += 1;
        }
    }
    let report = |(rows, url): (usize, &rows::Field)| {
        let message = format!("no spec folder covers this link, so {} went unchecked", text::count(rows, "quote"));
        Finding::new(Code::QuoteUnchecked, trace[file].source.place(&url.span), message)
            .help("if you have the document as Markdown or as an RFC's text, add `--spec URL=DIR`")
    };
    by_page.into_values().map(report).collect()
}

/// A mistyped revision would turn verdicts into `n/a` in silence.
fn unknown_revisions(trace: &Trace) -> Vec<Finding> {
    let known: Vec<&Revision> = trace
        .spec
        .revisions()
        .chain(trace.sets.iter().map(|set| &set.revision))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let claims = trace.implementations.iter().flat_map(|each| {
        let of_runs = each.trials.keys().filter_map(|trial| trial.revision.as_ref());
        each.claims
            .revisions
            .iter()
            .chain(of_runs)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(move |revision| (each, revision))
    });
    let report = |(each, revision): (&Implementation, &Revision)| {
        let message = format!("{} names revision {revision}, which the spec does not have", each.name);
        Finding::new(Code::UnknownRevision, each.place.clone(), message)
            .help(format!("it has {}", text::list(&known, 20)))
    };
    claims
        .filter(|(_, revision)| trace.spec.revisions().next().is_some() && !known.contains(revision))
        .map(report)
        .collect()
}
