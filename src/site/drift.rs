//! What has rotted?

use minijinja::{Value, context, value::Serde};

use super::{Site, pager::Paged};
use crate::{
    error::Result,
    locate::QuoteState,
    trace::{Drift, TracedRow},
};

const ROWS_TO_A_PAGE: usize = 200;

/// The link to the first row whose drift passes `test`.
pub(super) fn href(site: &Site, test: impl Fn(Drift) -> bool) -> Option<String> {
    let all = || site.trace.rows().filter_map(TracedRow::drift);
    let first = all().filter(|&drift| test(drift)).min()?;
    let before = all().filter(|&other| other < first).count();
    Some(format!("{}#{}", super::pager::path("drift", before / ROWS_TO_A_PAGE), first.name()))
}

pub(super) fn write(site: &Site) -> Result<()> {
    let mut drifted: Vec<(Drift, TracedRow)> = site.trace.rows().filter_map(|row| Some((row.drift()?, row))).collect();
    drifted.sort_by_key(|(kind, _)| *kind);
    let about = |kind: Drift| {
        let total = drifted.iter().filter(|(drift, _)| *drift == kind).count();
        context! { kind => kind.name(), total, href => href(site, |drift| drift == kind) }
    };
    let kinds: Vec<Value> = Drift::ALL.map(about).into();
    let group = |same: &[(Drift, TracedRow)]| {
        context! { rows => same.iter().map(|(_, row)| Serde(site.row_view(*row))).collect::<Value>(), ..kinds[same[0].0 as usize].clone() }
    };
    let unchecked = site.trace.rows().filter(|row| row.location.quote == QuoteState::Unchecked).count();
    Paged { stem: "drift", template: "drift.html", items: &drifted, size: ROWS_TO_A_PAGE }.write(site, |some| {
        context! {
            kinds => kinds.clone(),
            groups => some.chunk_by(|a, b| a.0 == b.0).map(group).collect::<Value>(),
            rows => site.content.figures.confirmed.whole,
            unchecked,
        }
    })
}
