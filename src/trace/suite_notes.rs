//! What the rows, the results and the source show about the suite itself.

use std::collections::BTreeMap;

use super::{Check, Trace, TracedRow};
use crate::{
    finding::{Code, Finding},
    results::Verdict,
    source::Place,
    spec::{Link, PageId, Spec, Target, last_name},
    text::{
        self,
        keyword::{self, Level},
        words,
    },
};

pub(crate) fn all(trace: &Trace) -> Vec<Finding> {
    [of_checks(trace), dead_references(trace)].concat()
}

/// Those that stand in requirement files.
fn of_checks(trace: &Trace) -> Vec<Finding> {
    let of_check = |check: Check| level_mismatch(check).into_iter().chain(without_result(check));
    trace.checks().filter(|check| check.has_row()).flat_map(of_check).collect()
}

fn place_of(check: Check) -> Option<Place> {
    let row = check.rows().next()?;
    Some(row.file.source.place(&row.row.check_field()?.span))
}

fn with_source(finding: Finding, check: Check) -> Finding {
    check.source().into_iter().fold(finding, |finding, source| finding.note("source", source.origin()))
}

/// A violated MUST is a FAILURE, and a violated SHOULD a WARNING.
fn level_mismatch(check: Check) -> Option<Finding> {
    let evidence = check
        .trace
        .implementations
        .iter()
        .filter_map(|each| check.evidence(each))
        .filter(|each| each.is_from_harness());
    let has = |verdict| evidence.clone().flat_map(|each| &each.runs).any(|runs| runs.outcome.verdict() == verdict);
    let has_should = |row: TracedRow| {
        keyword::keywords(&words::normal(&row.current().unwrap_or_else(|| row.text().to_owned())))
            .any(|each| each.level == Level::Should)
    };
    let message = match check.level()? {
        Level::Must if has(Verdict::Warn) && !has(Verdict::Fail) && !check.rows().any(has_should) => {
            "the rule is a MUST, and its check only warns"
        }
        Level::Should if has(Verdict::Fail) => "the rule is a SHOULD, and its check fails",
        _ => return None,
    };
    let finding = with_source(Finding::new(Code::LevelMismatch, place_of(check)?, message), check);
    Some(finding.help("report a violated MUST as a FAILURE, and a violated SHOULD as a WARNING"))
}

/// An id that runs emit may be put together from parts, so it need not be written anywhere.
fn without_result(check: Check) -> Option<Finding> {
    let trace = check.trace;
    let place = place_of(check).filter(|_| !trace.code.files.is_empty() && check.scenarios().is_empty())?;
    match check.source() {
        None => Some(
            Finding::new(Code::UnwrittenCheck, place, format!("no source file has `{}`", check.id))
                .help("write the check, or exclude the row"),
        ),
        Some(_) if trace.implementations.iter().all(|each| !each.has_results) => None,
        Some(_) => {
            let finding =
                Finding::new(Code::UnrunCheck, place, format!("`{}` is written, and no run emits it", check.id));
            Some(with_source(finding, check).help("run its scenario, on an implementation that reaches it"))
        }
    }
}

/// One for each link, however many checks have it.
fn dead_references(trace: &Trace) -> Vec<Finding> {
    let mut users: BTreeMap<String, Vec<Check>> = BTreeMap::new();
    for check in trace.checks().filter(|_| !trace.spec.is_empty()) {
        check
            .references()
            .into_iter()
            .filter_map(|each| each.url)
            .for_each(|url| users.entry(url).or_default().push(check));
    }
    let dead = |(url, checks)| {
        let target =
            trace.spec.resolve(url).ok().filter(|target| matches!(target.link, Link::NoAnchor | Link::NoPage))?;
        Some((url, target, checks))
    };
    let dead: Vec<(&str, Target, &Vec<Check>)> =
        users.iter().map(|(url, checks)| (url.as_str(), checks)).filter_map(dead).collect();
    let spots = trace.code.find(&dead.iter().map(|(url, ..)| *url).collect::<Vec<_>>());
    let report = |((url, target, checks), spot): ((&str, Target, &Vec<Check>), Option<_>)| {
        let emitter = trace.implementations.iter().find(|each| checks[0].evidence(each).is_some());
        let place = spot.map_or_else(
            || Place::file(emitter.map_or("", |each| &each.origin)),
            |spot| trace.code.mention(spot).place(),
        );
        let mut ids: Vec<&str> = checks.iter().map(|check| check.id.as_str()).collect();
        ids.dedup();
        let finding =
            Finding::new(Code::DeadReference, place, format!("{url} leads nowhere")).note("in", text::list(&ids, 3));
        finding.help_if(live_link(&trace.spec, &target, checks).map(|live| format!("link {live}")))
    };
    dead.into_iter().zip(spots).map(report).collect()
}

/// A heading of that name on the nearest page, else the place of the checks' own rows, else the page.
fn live_link(spec: &Spec, target: &Target, checks: &[Check]) -> Option<String> {
    let mut pages = spec.read_each(spec[target.area?].files()).0;
    pages.sort_by_cached_key(|&page| crate::locate::distance(spec, target, page));
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphabetic(), "");
    let with_anchor = |&page: &PageId| {
        let wanted = letters(target.anchor.as_ref()?);
        let alike = spec.page(page).anchors.iter().filter(|(anchor, _)| letters(anchor) == wanted);
        Some((page, alike.map(|(_, &section)| section).min()?))
    };
    // A heading that several pages have, such as "Capabilities", does not tell which of them is meant.
    let holders: Vec<(PageId, usize)> = pages.iter().filter_map(with_anchor).collect();
    let is_own =
        |page: PageId| spec[page].route.starts_with(&format!("{}/", target.route)) || target.page == Some(page);
    let by_anchor = holders.first().filter(|(page, _)| holders.len() == 1 || is_own(*page));
    let by_anchor = by_anchor.map(|&(page, section)| spec.section_url(page, section));
    let by_row = || {
        let rows = checks.iter().flat_map(|check| check.rows()).flat_map(|row| row.echoes().chain([row]));
        let here = rows.filter(|row| row.location.target.area == target.area);
        let found: Vec<_> = here.flat_map(|row| &row.location.found).copied().collect();
        spec.url_around(&found).filter(|_| found.iter().all(|id| id.page == found[0].page))
    };
    let by_slip = || {
        let page = spec.page(target.page?);
        let near = text::nearest(target.anchor.as_ref()?, page.anchors.keys().map(String::as_str))?;
        Some(spec.section_url(target.page?, page.anchors[near]))
    };
    let namesake = || pages.iter().copied().find(|&page| last_name(&target.route) == spec[page].name_in_route());
    by_anchor.or_else(by_slip).or_else(by_row).or_else(|| Some(spec[target.page.or_else(namesake)?].url.clone()))
}
