//! Writes `traceability.csv`, with a line for each row and then for each id that has none.

use super::Site;
use crate::{
    error::Result,
    report::escape,
    trace::{CheckResult, Claim},
};

const COLUMNS: [&str; 10] =
    ["subject", "check", "level", "text", "excluded", "state", "link", "quote", "url", "standing"];

pub(super) fn write(site: &Site) -> Result<()> {
    let (trace, implementations) = (site.trace, &site.trace.implementations);
    let line = |own: &[&str], results: &[CheckResult]| {
        let own = (0..COLUMNS.len()).map(|at| own.get(at).copied().unwrap_or_default());
        let verdicts = (0..implementations.len()).map(|at| results.get(at).map_or("", |result| result.verdict.name()));
        own.chain(verdicts).map(str::to_owned).collect()
    };
    let of_row = |row: &Claim| {
        let own: [&str; COLUMNS.len()] = [
            &site.subject_of(row),
            row.check().map_or("", |check| check),
            row.level.map_or("", |level| level.name()),
            row.text.trim(),
            row.reason.as_deref().unwrap_or_default(),
            row.placement.state.name(),
            row.placement.target.link.name(),
            row.placement.quote.name(),
            row.url.as_deref().unwrap_or_default(),
            row.placement.standing.name(),
        ];
        line(&own, &row.results)
    };
    let header = COLUMNS.into_iter().chain(implementations.iter().map(|each| each.name.as_str())).map(str::to_owned);
    let undeclared = trace.undeclared_checks().map(|check| line(&["", &check.id], &check.results));
    let lines = std::iter::once(header.collect()).chain(trace.rows().iter().map(of_row)).chain(undeclared);
    // The byte-order mark tells Excel that the file is UTF-8.
    (site.sink)("traceability.csv", format!("\u{feff}{}", escape::csv(lines)).as_bytes())
}
