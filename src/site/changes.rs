//! Writes the page of what changed since the committed manifest, and the history of the rules with its Atom feed.

use minijinja::{Value, context};

use super::{
    SiteContext,
    listing::{Listing, ListingSection},
};
use crate::{
    error::Result,
    memo::Digest,
    report::{
        diff::rules,
        document::{Document, DocumentPage},
        history::{History, HistoryEntry},
    },
};

/// The page that has the whole change report. A pull request links to it.
pub(crate) const CHANGES: &str = "changes.html";
/// How many sections of the report the overview shows, and how many items of each list.
const EXCERPT_SECTIONS: usize = 2;
const EXCERPT_ITEMS: usize = 4;
const LINES_PER_PAGE: usize = 500;
/// An entry of the Atom feed shows at most this many items of each list of changes, and links to the whole list.
const FEED_ITEMS: usize = 50;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let pages = site.content.changes.map_or_else(Vec::new, |report| report.document(None).into_pages(LINES_PER_PAGE));
    let shared = context! { has_history => site.content.history.is_some() };
    Listing::without_headings("changes", 1, pages)
        .write(site, "changes.html", &shared, |pages, _| html(site, pages))?;
    match site.content.history {
        Some(Ok(history)) => write_history(site, history, None),
        Some(Err(why)) => write_history(site, &History::default(), Some(why)),
        None => Ok(()),
    }
}

/// Renders the start of the change report for the overview.
pub(super) fn excerpt(site: &SiteContext) -> Option<Value> {
    let mut document = site.content.changes?.document(None);
    document.keep_sections(EXCERPT_SECTIONS);
    Some(Value::from_safe_string(document.html(EXCERPT_ITEMS, site.content.flags)))
}

fn html(site: &SiteContext, pages: &[DocumentPage]) -> Value {
    Value::from_safe_string(pages.iter().map(|page| page.document.html(usize::MAX, site.content.flags)).collect())
}

fn write_history(site: &SiteContext, history: &History, why_missing: Option<&str>) -> Result<()> {
    let (mut sections, mut feed_entries) = (Vec::new(), Vec::new());
    for HistoryEntry { commit, changes } in history.entries.iter().rev() {
        let mut document = Document::default();
        rules::add_to(&mut document, changes, |_| false);
        let id = commit.as_ref().map_or("uncommitted", |(id, _)| id);
        let date = commit.as_ref().map(|(_, date)| date.as_str());
        let heading = context! { id, date, totals => rules::totals(changes).join(", ") };
        if commit.is_some() {
            feed_entries.push(context! { html => document.html(FEED_ITEMS, site.content.flags), ..heading.clone() });
        }
        sections.push(ListingSection::new(id, heading, document.into_pages(LINES_PER_PAGE)));
    }
    let listing = Listing::by_weight("history", LINES_PER_PAGE, sections, |page| page.lines);
    let shared = context! { since => history.rules_since.as_deref(), why_missing, contents => listing.contents() };
    listing.write(site, "history.html", &shared, |pages, _| html(site, pages))?;

    let spec = &site.trace.spec;
    let dates = history.entries.iter().filter_map(|entry| Some(entry.commit.as_ref()?.1.as_str()));
    let feed = context! {
        entries => feed_entries,
        // Atom requires a date even of a feed without entries.
        updated => dates.max().or(history.rules_since.as_deref()).unwrap_or("1970-01-01"),
        feed_id => Digest::of(spec.areas().take(1).map(|area| spec.site_url(area))).short(12),
    };
    site.write_page("history.xml", "history.xml", feed)
}
