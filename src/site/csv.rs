//! `traceability.csv`: each row, and then each id that has none.

use super::Site;
use crate::{
    error::Result,
    report::escape,
    trace::{Check, TracedRow},
};

const COLUMNS: [&str; 10] =
    ["subject", "check", "level", "text", "excluded", "state", "link", "quote", "url", "standing"];

pub(super) fn write(site: &Site) -> Result<()> {
    let (trace, implementations) = (site.trace, &site.trace.implementations);
    let line = |own: &[&str], check: Option<Check>| {
        let own = (0..COLUMNS.len()).map(|at| own.get(at).copied().unwrap_or_default());
        let verdicts = implementations.iter().map(|each| check.map_or("", |check| check.verdict(each).name()));
        own.chain(verdicts).map(str::to_owned).collect()
    };
    let of_row = |row: TracedRow| {
        let own: [&str; COLUMNS.len()] = [
            &row.file.subject.to_string(),
            row.check().map_or("", |check| check),
            row.level().map_or("", |level| level.name()),
            row.text().trim(),
            row.row.reason().unwrap_or_default(),
            row.state().name(),
            row.location.target.link.name(),
            row.location.quote.name(),
            row.url().unwrap_or_default(),
            row.standing().name(),
        ];
        line(&own, row.as_check())
    };
    let header = COLUMNS.into_iter().chain(implementations.iter().map(|each| each.name.as_str())).map(str::to_owned);
    let undeclared = trace.undeclared_checks().map(|check| line(&["", check.id], Some(check)));
    let lines = std::iter::once(header.collect()).chain(trace.rows().map(of_row)).chain(undeclared);
    // The mark tells Excel that the file is UTF-8.
    (site.sink)("traceability.csv", format!("\u{feff}{}", escape::csv(lines)).as_bytes())
}
