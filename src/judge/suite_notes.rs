//! Findings about the test suite itself, such as a check that never runs or a dead link in its results.

use std::collections::BTreeMap;

use crate::{
    finding::{Code, Finding},
    source::Place,
    spec::{Link, PageId, Target, anchor_letters, last_segment},
    text::{self, keyword::Level},
    trace::{Check, Claim, Standing, Trace, proof::Proof},
};

pub(crate) fn all(trace: &Trace) -> Vec<Finding> {
    let of_check = |check| level_mismatch(trace, check).into_iter().chain(without_result(trace, check));
    trace.checks.values().flat_map(of_check).chain(dead_references(trace)).collect()
}

/// Makes a finding on the id in the check's first row, with a note on where the suite's source has the id.
fn finding(trace: &Trace, check: &Check, code: Code, message: String, help: &str) -> Option<Finding> {
    let finding = Finding::new(code, trace.written(&trace[*check.rows.first()?]).place_of_check()?, message);
    Some(check.source.iter().fold(finding, |finding, source| finding.note("source", &source.origin)).help(help))
}

/// Reports a declared check that is vacuous. Without an implementation's results, no check could have been proven.
pub(crate) fn vacuous_check(trace: &Trace, check: &Check) -> Option<Finding> {
    if check.proof != Proof::Vacuous
        || !trace.implementations.iter().any(|each| each.has_results)
        || trace.rows_declaring(check).all(|row| row.placement.standing == Standing::Retired)
    {
        return None;
    }
    let message = format!("`{}` passes even on an implementation that does nothing", check.id);
    let help = "make the check pass only after it has seen the behaviour that it tests, or add a broken control on which it fails";
    let run = check.evidence.passed_empty.as_ref()?;
    let first = trace.rows_declaring(check).next()?;
    let finding = if first.citation().is_some() {
        let message = "the citation's test passes even on an implementation that does nothing";
        Finding::new(Code::VacuousCheck, trace.written(first).place(), message).help(help)
    } else {
        finding(trace, check, Code::VacuousCheck, message, help)?
    };
    Some(finding.note("run", run.to_string()))
}

/// Reports a check whose status does not fit its keyword. A violated MUST should be a FAILURE, and a SHOULD a WARNING.
fn level_mismatch(trace: &Trace, check: &Check) -> Option<Finding> {
    let message = match check.level? {
        Level::Must if check.only_warns => "the rule is a MUST, but its check only reports a WARNING",
        Level::Should if check.evidence.has_failed => "the rule is a SHOULD, but its check reports a FAILURE",
        _ => return None,
    };
    let help = "report a violated MUST as a FAILURE, and a violated SHOULD as a WARNING";
    finding(trace, check, Code::LevelMismatch, message.to_owned(), help)
}

/// Reports a declared check that has no result, and says whether the suite's source has its id.
///
/// A check with a result is never reported, because its id may be built from parts at run time.
fn without_result(trace: &Trace, check: &Check) -> Option<Finding> {
    if trace.code.files.is_empty() || !check.scenarios.is_empty() {
        None
    } else if check.source.is_none() {
        let message = format!("no source file has `{}`", check.id);
        finding(trace, check, Code::UnwrittenCheck, message, "write the check, or exclude the row")
    } else if trace.implementations.iter().any(|each| each.has_results) {
        let message = format!("`{}` is in the suite's source, but no run reports it", check.id);
        finding(
            trace,
            check,
            Code::UnrunCheck,
            message,
            "run its scenario against an implementation that gets as far as this check",
        )
    } else {
        None
    }
}

/// Makes one finding for each `specReferences` link that leads nowhere, however many checks have it.
fn dead_references(trace: &Trace) -> Vec<Finding> {
    if trace.spec.is_empty() {
        return Vec::new();
    }
    let mut users: BTreeMap<String, Vec<&Check>> = BTreeMap::new();
    for check in trace.checks.values() {
        for url in check.label.references().into_iter().filter_map(|each| each.url) {
            users.entry(url).or_default().push(check);
        }
    }
    let dead_target =
        |url| trace.spec.resolve(url).ok().filter(|each| matches!(each.link, Link::NoAnchor | Link::NoPage));
    let dead: Vec<_> =
        users.iter().filter_map(|(url, checks)| Some((url.as_str(), dead_target(url)?, checks))).collect();
    let mentions = trace.code.find(&dead.iter().map(|(url, ..)| *url).collect::<Vec<_>>());
    let mut findings = Vec::new();
    for ((url, target, checks), mention) in dead.into_iter().zip(mentions) {
        let emitter = trace.implementations.iter().find(|each| !checks[0].runs_of(each).is_empty());
        let place = mention.map_or_else(|| Place::file(emitter.map_or("", |each| &each.origin)), |each| each.place);
        let mut ids: Vec<&str> = checks.iter().map(|check| check.id.as_str()).collect();
        ids.dedup();
        let finding = Finding::new(Code::DeadReference, place, format!("{url} leads nowhere"));
        let help = live_link(trace, &target, checks).map(|live| format!("link {live}"));
        findings.push(finding.note("in", text::list(&ids, 3)).help_if(help));
    }
    findings
}

/// Suggests a working link in place of a dead one. It tries a heading of the same name, a heading with a similar name,
/// the section that the checks' rows quote, and last the page alone.
fn live_link(trace: &Trace, target: &Target, checks: &[&Check]) -> Option<String> {
    let spec = &trace.spec;
    let mut pages = spec.read_each(spec[target.area?].files()).0;
    pages.sort_by_cached_key(|&page| super::locate::distance(spec, target, page));
    let with_anchor = |&page: &PageId| {
        let wanted = target.anchor.as_ref()?;
        let alike =
            spec.page(page).anchors.iter().filter(|(anchor, _)| anchor_letters(anchor).eq(anchor_letters(wanted)));
        Some((page, alike.map(|(_, &section)| section).min()?))
    };
    // A heading that several pages have, such as "Capabilities", does not tell which of them is meant.
    let with_heading: Vec<(PageId, usize)> = pages.iter().filter_map(with_anchor).collect();
    let is_own =
        |page: PageId| spec[page].route.starts_with(&format!("{}/", target.route)) || target.page == Some(page);
    let by_anchor = with_heading.first().filter(|(page, _)| with_heading.len() == 1 || is_own(*page));
    let by_anchor = by_anchor.map(|&(page, section)| spec.section_url(page, section));
    let by_row = || {
        let rows = checks.iter().flat_map(|check| trace.rows_declaring(check)).flat_map(Claim::placements);
        let here = rows.filter(|row| row.target.area == target.area);
        let found: Vec<_> = here.flat_map(|row| &row.found).copied().collect();
        if found.iter().all(|id| id.page == found[0].page) { spec.url_around(&found) } else { None }
    };
    let by_similar_anchor = || {
        let page = spec.page(target.page?);
        let near = text::nearest(target.anchor.as_ref()?, page.anchors.keys().map(String::as_str))?;
        Some(spec.section_url(target.page?, page.anchors[near]))
    };
    let page_of_same_name =
        || pages.iter().copied().find(|&page| last_segment(&target.route) == spec[page].name_in_route());
    by_anchor
        .or_else(by_similar_anchor)
        .or_else(by_row)
        .or_else(|| Some(spec[target.page.or_else(page_of_same_name)?].url.clone()))
}
