//! Writes the site's front page, which shows who conforms and how much of the spec is tested, and the list of all SEPs
//! and topics.

use minijinja::{Value, context, value::Serde};

use super::{
    SiteContext, changes, concerns, html, implementation, listing::Listing, lists::ListKind, map, subject, trend,
};
use crate::{
    error::Result,
    text,
    trace::{Share, TracedFile, implementation::Score, overview::Headline},
};

const MAX_IMPLEMENTATIONS: usize = 15;
const MAX_NAMES: usize = 4;
const MAX_REVISIONS: usize = 6;
const MAX_SUBJECTS: usize = 30;
const SUBJECTS_PER_PAGE: usize = 100;
/// The most implementations that get a column in the table of SEPs and topics.
const MAX_COLUMNS: usize = 6;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let (trace, overview) = (site.trace, site.content.overview);
    let headline = |&(headline, share): &(Headline, Share)| {
        let list = ListKind::of(headline);
        context! {
            label => headline.label(trace),
            share => Serde(share),
            href => site.lists.linked_count(list).href,
            meter => html::bar([("done", share.part), ("to go", share.whole - share.part)]),
            rest => site.lists.siblings_view(trace, list),
        }
    };
    let files: Vec<&TracedFile> = trace.files.iter().collect();
    let revisions = (0..overview.coverage.len().min(MAX_REVISIONS)).map(|index| map::map_view(site, index));
    let values = context! {
        scores => implementation::table_view(site, site.implementation_pages.iter().take(MAX_IMPLEMENTATIONS)),
        conforming => conforming_view(site),
        more_implementations => site.implementation_pages.len().saturating_sub(MAX_IMPLEMENTATIONS),
        revisions => revisions.collect::<Value>(),
        more_revisions => overview.coverage.len().saturating_sub(MAX_REVISIONS),
        figures => overview.headlines.iter().map(headline).collect::<Value>(),
        concerns => concerns::view(site),
        subjects => subjects_view(site, &files[..files.len().min(MAX_SUBJECTS)]),
        more_subjects => files.len().saturating_sub(MAX_SUBJECTS),
        changes => changes::excerpt(site),
        trend => site.content.history.map(trend::view),
    };
    site.write_page("index.html", "overview.html", values)?;
    let all = Listing::without_headings("subjects", SUBJECTS_PER_PAGE, files);
    all.write(site, "subjects.html", &context! {}, |files, _| subjects_view(site, files))
}

/// Sums up the table of scores: who passes every required scenario, and how many have a violation.
fn conforming_view(site: &SiteContext) -> Value {
    let all = &site.trace.implementations;
    let passing = || all.iter().filter(|each| each.passes_all_required());
    let names: Vec<&str> = passing().map(|each| each.name.as_str()).collect();
    context! {
        share => Serde(Share { part: names.len(), whole: all.len() }),
        names => text::list(&names, MAX_NAMES),
        is_assumed => passing().flat_map(|each| &each.scores).any(Score::is_assumed),
        violating => Serde(Share::of(all, |each| each.counts.violations > 0)),
    }
}

fn subjects_view(site: &SiteContext, files: &[&TracedFile]) -> Value {
    let pages = &site.implementation_pages[..site.implementation_pages.len().min(MAX_COLUMNS)];
    let line = |&file: &&TracedFile| {
        let cells = pages.iter().map(|page| subject::results_view(site, file, page));
        context! { cells => cells.collect::<Value>(), ..subject::summary_view(site, file) }
    };
    let columns = pages.iter().map(|each| context! { name => &each.implementation.name, href => &each.href });
    context! {
        columns => columns.collect::<Value>(),
        more_columns => site.implementation_pages.len() - pages.len(),
        lines => files.iter().map(line).collect::<Value>(),
    }
}
