//! The first page: who conforms, and how much of the spec do we test?

use minijinja::{Value, context, value::Serde};

use super::{Site, concerns, html, implementation, listing::Listing, lists::List, map, subject, trend};
use crate::{
    error::Result,
    trace::{Share, TracedFile, overview::Headline},
};

const MOST_IMPLEMENTATIONS: usize = 15;
const MOST_GROUPS: usize = 6;
const MOST_SUBJECTS: usize = 30;
const SUBJECTS_TO_A_PAGE: usize = 100;
/// Implementations in the table of subjects.
const MOST_COLUMNS: usize = 6;

pub(super) fn write(site: &Site) -> Result<()> {
    let (trace, overview) = (site.trace, site.content.overview);
    let headline = |&(headline, share): &(Headline, Share)| {
        let list = List::of(headline);
        context! {
            label => headline.label(trace),
            share => Serde(share),
            href => site.lists.counted(list).href,
            meter => html::bar([("done", share.part), ("to go", share.whole - share.part)]),
            rest => site.lists.around(trace, list),
        }
    };
    let files = Vec::from_iter(&trace.files);
    let values = context! {
        scores => implementation::table(site, site.reports.iter().take(MOST_IMPLEMENTATIONS)),
        more_implementations => site.reports.len().saturating_sub(MOST_IMPLEMENTATIONS),
        corpora => (0..overview.coverage.len().min(MOST_GROUPS)).map(|at| map::with_map(site, at)).collect::<Value>(),
        more_corpora => overview.coverage.len().saturating_sub(MOST_GROUPS),
        figures => overview.headlines.iter().map(headline).collect::<Value>(),
        concerns => concerns::all(site),
        subjects => subjects(site, &files[..files.len().min(MOST_SUBJECTS)]),
        more_subjects => files.len().saturating_sub(MOST_SUBJECTS),
        trend => site.content.trend.map(trend::view),
    };
    site.page("index.html", "overview.html", values)?;
    let all = Listing::plain("subjects", SUBJECTS_TO_A_PAGE, files);
    all.write(site, "subjects.html", &context! {}, |files, _| subjects(site, files))
}

fn subjects(site: &Site, files: &[&TracedFile]) -> Value {
    let reports = &site.reports[..site.reports.len().min(MOST_COLUMNS)];
    let line = |&file: &&TracedFile| {
        let cells = reports.iter().map(|report| subject::results(site, file, report));
        context! { cells => cells.collect::<Value>(), ..subject::heading(site, file) }
    };
    let columns = reports.iter().map(|each| context! { name => &each.implementation.name, href => &each.href });
    context! {
        columns => columns.collect::<Value>(),
        more_columns => site.reports.len() - reports.len(),
        lines => files.iter().map(line).collect::<Value>(),
    }
}
