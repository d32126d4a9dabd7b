//! The page of one implementation (what must we fix?), the list of them, and the ids that no row declares.

use std::cmp::Reverse;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{Site, html, pager::Paged};
use crate::{
    error::Result,
    report::figures::Verdicts,
    results::Verdict,
    text::{self, keyword::Level},
    trace::{Check, TracedRow, bearing::Bearing, evidence::Implementation},
};

const VIOLATIONS_TO_A_PAGE: usize = 200;
const ENTRIES_TO_A_PAGE: usize = 500;

/// Where a violation is listed. Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Rank {
    Must,
    Should,
    Other,
    Expected,
    /// The sentence stands only in revisions that the implementation does not claim.
    Beyond,
}

/// None unless the implementation violates the row.
pub(super) fn rank<'a>(row: TracedRow<'a>, implementation: &'a Implementation) -> Option<Rank> {
    let failure = row.as_check()?.failure(implementation)?;
    Some(match row.level() {
        _ if failure.bearing > Bearing::Expected => Rank::Beyond,
        _ if failure.bearing == Bearing::Expected => Rank::Expected,
        Some(Level::Must) => Rank::Must,
        Some(Level::Should) => Rank::Should,
        _ => Rank::Other,
    })
}

/// An implementation's figures over some rows.
pub(super) fn figures<'a>(site: &Site<'a>, at: usize, rows: impl Iterator<Item = TracedRow<'a>>) -> Value {
    let implementation = &site.trace.implementations[at];
    let verdicts = Verdicts::new(rows.filter_map(TracedRow::as_check), implementation);
    let clear = verdicts.of(Verdict::Pass) - verdicts.in_doubt;
    let rest = Verdict::ALL[1..6].iter().map(|&verdict| (verdict.name(), verdicts.of(verdict)));
    let counts: Vec<_> = [("pass", clear), ("in doubt", verdicts.in_doubt)].into_iter().chain(rest).collect();
    let not_applicable = ("n/a", verdicts.of(Verdict::NotApplicable));
    let part = |&(name, number): &(&str, usize)| {
        let text = if name == "in doubt" { format!("{number} pass in doubt") } else { format!("{number} {name}") };
        context! { class => name.replace(' ', "-").replace('/', ""), text }
    };
    context! {
        name => &implementation.name,
        href => site.addresses.implementation(at),
        source => implementation.source.as_deref(),
        is_reference => at == 0,
        has_results => implementation.has_results,
        passing => Serde(verdicts.passing()),
        in_doubt => verdicts.in_doubt,
        failing => verdicts.of(Verdict::Fail),
        warning => verdicts.of(Verdict::Warn),
        has_run => verdicts.passing().whole > verdicts.of(Verdict::Missing),
        parts => counts.iter().chain([&not_applicable]).filter(|(_, number)| *number > 0).map(part).collect::<Value>(),
        bar => Value::from_safe_string(html::bar(counts.iter().copied())),
    }
}

pub(super) fn write(site: &Site) -> Result<()> {
    let trace = site.trace;
    // Each check, with whether exactly one implementation violates it while another passes.
    let is_lone = |row: TracedRow| {
        row.as_check().into_iter().flat_map(Check::verdicts).filter(|verdict| verdict.is_failure()).count() == 1
            && row.as_check().into_iter().flat_map(Check::verdicts).any(|v| v == Verdict::Pass)
    };
    let checks: Vec<(TracedRow, bool)> =
        trace.rows().filter(|row| row.check().is_some()).map(|row| (row, is_lone(row))).collect();
    let all: Vec<usize> = (0..trace.implementations.len()).collect();
    all.par_iter().try_for_each(|&at| write_one(site, at, &checks))?;

    let undeclared: Vec<_> = trace.undeclared_checks().collect();
    Paged { stem: "implementation/index", template: "implementations.html", items: &all, size: ENTRIES_TO_A_PAGE }.write(site, |some| {
        context! { implementations => some.iter().map(|&at| figures(site, at, trace.rows())).collect::<Value>(), undeclared => undeclared.len() }
    })?;
    Paged { stem: "undeclared", template: "undeclared.html", items: &undeclared, size: ENTRIES_TO_A_PAGE }
        .write(site, |ids| context! { ids => ids.iter().map(|id| undeclared_id(site, *id)).collect::<Value>() })
}

fn write_one<'a>(site: &Site<'a>, at: usize, checks: &[(TracedRow<'a>, bool)]) -> Result<()> {
    let implementation = &site.trace.implementations[at];
    let mut violations: Vec<_> =
        checks.iter().filter_map(|&(row, is_lone)| Some((rank(row, implementation)?, row, is_lone))).collect();
    violations.sort_by_cached_key(|(rank, row, _)| (*rank, Reverse(row.level())));
    let figures = figures(site, at, checks.iter().map(|(row, _)| *row));
    let view = |&(_, row, is_lone): &(Rank, TracedRow<'a>, bool)| {
        context! { row => Serde(site.row_view(row)), verdict => Serde(site.verdict_view(row, at)), is_lone }
    };
    let group = |same: &[(Rank, TracedRow<'a>, bool)]| {
        let total = violations.iter().filter(|(rank, ..)| *rank == same[0].0).count();
        context! { rank => Serde(same[0].0), total, violations => same.iter().map(view).collect::<Value>() }
    };
    let stem = site.addresses.implementation_stem(at);
    Paged { stem, template: "implementation.html", items: &violations, size: VIOLATIONS_TO_A_PAGE }.write(
        site,
        |some| {
            context! {
                implementation => figures.clone(),
                revisions => text::join(&implementation.claims.revisions),
                groups => some.chunk_by(|a, b| a.0 == b.0).map(group).collect::<Value>(),
                stale => implementation.stale.clone(),
                empty_scenarios => implementation.crashed().map(ToString::to_string).collect::<Vec<_>>(),
                badge => site.addresses.implementation_badge(at),
            }
        },
    )
}

fn undeclared_id(site: &Site, check: Check) -> Value {
    let id = check.id.as_str();
    let evidence = || site.trace.implementations.iter().filter_map(|each| each.evidence.get(id));
    let references = check.references();
    let having = |verdict: Verdict| evidence().filter(|evidence| evidence.verdict == verdict).count();
    let part = |verdict: Verdict| context! { class => verdict.name(), text => format!("{} {}", having(verdict), verdict.name()) };
    let references: Value =
        references.into_iter().map(|each| context! { id => each.id.as_deref(), url => each.url.as_deref() }).collect();
    context! { id, references, parts => Verdict::ALL.into_iter().filter(|&v| having(v) > 0).map(part).collect::<Value>() }
}
