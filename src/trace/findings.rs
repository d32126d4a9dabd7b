//! What only the joined inputs can show: drift between rows and spec, and ids that just miss each other.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Drift, FileId, Trace, TracedRow, evidence::Implementation};
use crate::{
    conventions::proposal_of_check,
    finding::{Code, Finding},
    ids::ProposalId,
    locate::QuoteState,
    revision::Revision,
    rows::{self, Subject},
    spec::{AreaKind, Link},
    text,
};

/// The findings about one row's place in the spec.
pub(crate) fn drift(row: TracedRow) -> Vec<Finding> {
    let missing = row.missing_revisions();
    let not_in_revision = (!missing.is_empty() && row.location.quote != QuoteState::Gone).then(|| {
        let message = format!("the quote does not stand word for word in {}", text::join(&missing));
        let finding = Finding::new(Code::NotInRevision, row.place(), message);
        finding.help("correct `revisions`, or give that revision's wording a row of its own")
    });
    quote_finding(row).into_iter().chain(not_in_revision).collect()
}

/// All findings of the joined inputs but those of `drift`.
pub(crate) fn others(trace: &Trace) -> Vec<Finding> {
    let mut findings: Vec<Finding> = trace.par_files().flat_map_iter(|file| unchecked(trace, file)).collect();
    findings.extend(near_misses(trace));
    findings.extend(unknown_revisions(trace));
    findings.extend(trace.implementations.iter().flat_map(|implementation| implementation.findings.clone()));
    findings
}

fn quote_finding(row: TracedRow) -> Option<Finding> {
    let (spec, location) = (&row.trace.spec, row.location);
    // A row with no quote yet has its own finding.
    row.row.text.as_ref().filter(|text| row.row.todo().is_none_or(|todo| *todo != text.span))?;
    let change = || location.change.map(|change| change.describe());
    let (code, message) = match row.drift() {
        None if location.quote == QuoteState::Exact && location.target.link == Link::Redirected => {
            (Code::LinkRedirected, "the link works only through a redirect".to_owned())
        }
        None => return None,
        Some(Drift::Keyword) => (Code::KeywordChanged, change()?),
        Some(Drift::Rule) => (Code::RuleChanged, change()?),
        Some(Drift::Gone) => (Code::QuoteGone, format!("nothing in {} says this", searched(row))),
        Some(Drift::Reworded) => (Code::QuoteReworded, "the spec says this in other words".to_owned()),
        Some(Drift::Moved) => {
            (Code::QuoteMoved, "the sentence stands word for word, but not where the row links".to_owned())
        }
    };
    let link = row.row.url.as_ref().filter(|_| code == Code::LinkRedirected);
    let place = link.map_or_else(|| row.place(), |url| row.file.source.place(&url.span));
    let mut finding = Finding::new(code, place, message);
    if let Some(&first) = location.found.first().filter(|_| code != Code::LinkRedirected) {
        let now = location.current.clone().unwrap_or_else(|| spec.url_of(first));
        finding = finding.note("now", format!("{now} ({})", spec.origin_of(first)));
    }
    if let Some(diff) = location.current.as_ref().and_then(|current| text::diff::in_brief(row.text(), current)) {
        finding = finding.note("diff", diff);
    }
    if let Some(problem) = link_problem(row) {
        finding = finding.note("link", problem);
    }
    if !location.quote.is_verified() && !location.revisions.is_empty() {
        finding = finding.note("note", format!("it stands word for word in {}", text::join(&location.revisions)));
    }
    Some(finding.help(advice(row)))
}

fn searched(row: TracedRow) -> String {
    let area = row.location.target.area.map(|area| &row.trace.spec[area].kind);
    match area {
        Some(AreaKind::Revision(name)) => format!("revision {name}"),
        Some(AreaKind::Proposal(number)) => Subject::Proposal(*number).to_string(),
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

/// What to do about a row that has drifted.
pub(crate) fn advice(row: TracedRow) -> String {
    let location = row.location;
    let newest_home = location.revisions.iter().rfind(|revision| !revision.is_draft());
    match (location.quote, location.change, row.check()) {
        (_, Some(_), Some(check)) => {
            format!("the check may test the old rule; review it, then run `sep-trace fix --accept {check}`")
        }
        (_, Some(_), None) => format!("review the exclusion, then run `sep-trace fix --accept {}`", row.origin()),
        (QuoteState::Reworded, ..) if location.is_loose => {
            format!("the match is loose; if the rule is the same, run `sep-trace fix --accept {}`", row.name())
        }
        (QuoteState::Reworded, ..) => "if the rule is the same, run `sep-trace fix --reworded`".to_owned(),
        (QuoteState::Gone, ..) => match newest_home {
            Some(revision) => format!("link the row to revision {revision}, or remove it"),
            None => "quote the rule as it stands now, or remove the row".to_owned(),
        },
        _ if !location.rivals.is_empty() => {
            let places: Vec<_> =
                location.found[..1].iter().chain(&location.rivals).map(|&id| row.trace.spec.url_of(id)).collect();
            format!("it stands in several places; link the one that is meant: {}", places.join(", "))
        }
        _ if location.touched.windows(2).any(|pair| pair[0].page != pair[1].page) => {
            "its pieces stand on different pages; give each a row of its own".to_owned()
        }
        _ => "run `sep-trace fix`".to_owned(),
    }
}

/// One note for each address in a file that no spec folder covers. With no spec at all, the summary says so once.
fn unchecked(trace: &Trace, file: FileId) -> Vec<Finding> {
    let mut by_page: BTreeMap<&str, (usize, &rows::Field)> = BTreeMap::new();
    for row in trace.rows_of(file).filter(|row| row.location.quote == QuoteState::Unchecked && !trace.spec.is_empty()) {
        if let Some(url) = row.row.url.as_ref().or(row.file.spec_url.as_ref()) {
            by_page.entry(url.value.split('#').next().unwrap_or_default()).or_insert((0, url)).0 += 1;
        }
    }
    let report = |(rows, url): (usize, &rows::Field)| {
        let message = format!("no spec folder covers this link, so {} went unchecked", text::count(rows, "quote"));
        Finding::new(Code::QuoteUnchecked, trace[file].source.place(&url.span), message)
            .help("if the document is Markdown in a repository, add `--spec URL=DIR`")
    };
    by_page.into_values().map(report).collect()
}

/// Declared ids that no run emits, beside an undeclared one that differs by a slip of the pen or by its prefix.
fn near_misses(trace: &Trace) -> Vec<Finding> {
    const SLIP: usize = 2;
    let bare = |id: &str| {
        let rest = proposal_of_check(id).and_then(|_| id.splitn(3, '-').nth(2)).unwrap_or(id);
        rest.to_lowercase().replace('_', "-")
    };
    let mut by_sep: FxHashMap<Option<ProposalId>, Vec<&str>> = FxHashMap::default();
    let mut by_bare: FxHashMap<String, &str> = FxHashMap::default();
    for id in trace.undeclared_checks() {
        by_sep.entry(proposal_of_check(id)).or_default().push(id);
        by_bare.entry(bare(id)).or_insert(id);
    }
    let report = |row: TracedRow| {
        let check = row.row.check_field().filter(|_| row.scenarios().is_empty())?;
        let id = check.value.as_str();
        let is_slip = |other: &&&str| {
            id.len().abs_diff(other.len()) <= SLIP && strsim::osa_distance(id, other) <= SLIP.min(id.len() / 6)
        };
        let near = by_bare.get(&bare(id)).or_else(|| by_sep.get(&proposal_of_check(id))?.iter().find(is_slip))?;
        let finding =
            Finding::new(Code::NearMissId, row.file.source.place(&check.span), format!("no run emits `{id}`"));
        Some(finding.help(format!("runs emit `{near}`, which no row declares; rename one of the two")))
    };
    trace.rows().filter_map(report).collect()
}

/// A mistyped revision would turn verdicts into `n/a` in silence.
fn unknown_revisions(trace: &Trace) -> Vec<Finding> {
    let known: Vec<&Revision> = trace.spec.revisions().collect();
    let claims =
        trace.implementations.iter().flat_map(|each| each.revisions.iter().map(move |revision| (each, revision)));
    let report = |(each, revision): (&Implementation, &Revision)| {
        let message = format!("{} claims revision {revision}, which the spec does not have", each.name);
        Finding::new(Code::UnknownRevision, each.place.clone(), message)
            .help(format!("it has {}", text::list(&known, 20)))
    };
    claims.filter(|(_, revision)| !known.is_empty() && !known.contains(revision)).map(report).collect()
}
