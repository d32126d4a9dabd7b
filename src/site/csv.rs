//! Writes `traceability.csv`. It has a record for each row and citation, and then one for each check without a row.

use super::SiteContext;
use crate::{
    error::Result,
    report::escape,
    trace::{Check, CheckResult, Claim},
};

const COLUMNS: [&str; 10] =
    ["subject", "check", "level", "text", "excluded", "state", "link", "quote", "url", "standing"];

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let (trace, implementations) = (site.trace, &site.trace.implementations);
    let record = |fields: &[&str], results: &[CheckResult], check: Option<&Check>| {
        let fields = (0..COLUMNS.len()).map(|index| fields.get(index).copied().unwrap_or_default());
        let verdicts = (0..implementations.len()).map(|index| match check.zip(results.get(index)) {
            Some((check, result)) if check.records(result) => result.verdict.name(),
            _ => "",
        });
        fields.chain(verdicts).map(str::to_owned).collect()
    };
    let row_record = |row: &Claim| {
        let fields: [&str; COLUMNS.len()] = [
            &row.citation().map_or_else(|| site.subject_of(row), |kind| kind.name().to_owned()),
            row.check().map_or(if row.citation().is_some() { &row.origin } else { "" }, |check| check),
            row.level.map_or("", |level| level.name()),
            row.text.trim(),
            row.reason.as_deref().unwrap_or_default(),
            row.placement.state.name(),
            row.placement.target.link.name(),
            row.placement.quote.name(),
            row.url.as_deref().unwrap_or_default(),
            row.placement.standing.name(),
        ];
        record(&fields, &row.results, trace.check_of(row))
    };
    let header = COLUMNS.into_iter().chain(implementations.iter().map(|each| each.name.as_str())).map(str::to_owned);
    let undeclared = trace.undeclared_checks().map(|check| record(&["", &check.id], &check.results, Some(check)));
    let records = std::iter::once(header.collect()).chain(trace.claims.iter().map(row_record)).chain(undeclared);
    // The byte-order mark tells Excel that the file is UTF-8.
    (site.sink)("traceability.csv", format!("\u{feff}{}", escape::csv(records)).as_bytes())
}
