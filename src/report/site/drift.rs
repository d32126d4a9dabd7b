//! What has rotted?

use minijinja::{Value, context, value::Serde};

use super::{Site, pager::Paged};
use crate::{
    error::Result,
    trace::{
        TracedRow,
        locate::{Change, Quote},
    },
};

const ROWS_TO_A_PAGE: usize = 200;
/// Worst first.
const KINDS: [&str; 5] = ["keyword", "rule", "gone", "reworded", "moved"];

fn kind(row: TracedRow) -> Option<usize> {
    match (row.location.change, row.location.quote) {
        (Some(Change::Keyword { .. }), _) => Some(0),
        (Some(_), _) => Some(1),
        (_, Quote::Gone) => Some(2),
        (_, Quote::Reworded) => Some(3),
        (_, Quote::Moved) => Some(4),
        _ => None,
    }
}

/// The link to the first drifted row of those that pass `test`.
pub(super) fn href(site: &Site, test: impl Fn(TracedRow) -> bool) -> Option<String> {
    let first = site.trace.rows().filter(|&row| test(row)).filter_map(kind).min()?;
    let before = site.trace.rows().filter_map(kind).filter(|&other| other < first).count();
    Some(format!("{}#{}", super::pager::path("drift", before / ROWS_TO_A_PAGE), KINDS[first]))
}

pub(super) fn write(site: &Site) -> Result<()> {
    let mut drifted: Vec<(usize, TracedRow)> = site.trace.rows().filter_map(|row| Some((kind(row)?, row))).collect();
    drifted.sort_by_key(|(kind, _)| *kind);
    let start = |kind: usize| drifted.partition_point(|(other, _)| *other < kind);
    let about = |at: usize| {
        context! { kind => KINDS[at], total => start(at + 1) - start(at), href => href(site, |row| kind(row) == Some(at)) }
    };
    let kinds: Vec<Value> = (0..KINDS.len()).map(about).collect();
    let group = |same: &[(usize, TracedRow)]| {
        context! { rows => same.iter().map(|(_, row)| Serde(site.row_view(*row))).collect::<Value>(), ..kinds[same[0].0].clone() }
    };
    let unchecked = site.trace.rows().filter(|row| row.location.quote == Quote::Unchecked).count();
    Paged { stem: "drift", template: "drift.html", items: &drifted, size: ROWS_TO_A_PAGE }.write(site, |some| {
        context! {
            kinds => kinds.clone(),
            groups => some.chunk_by(|a, b| a.0 == b.0).map(group).collect::<Value>(),
            rows => site.content.figures.verified.whole,
            unchecked,
        }
    })
}
