//! Writes the page of what changed since the committed manifest, and the history of the rules with its Atom feed.

use minijinja::{Value, context};

use super::SiteContext;
use crate::{
    error::Result,
    memo::Digest,
    report::{
        diff::rules,
        document::Document,
        history::{History, HistoryEntry},
    },
};

/// The page that has the whole change report. A pull request links to it.
pub(crate) const CHANGES: &str = "changes.html";
/// How many sections of the report the overview shows, and how many items of each list.
const EXCERPT_SECTIONS: usize = 2;
const EXCERPT_ITEMS: usize = 4;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let html = |document: Document| Value::from_safe_string(document.html(usize::MAX, site.content.flags));
    let report = site.content.changes.map(|report| html(report.document(None)));
    site.write_page(CHANGES, "changes.html", context! { report, has_history => site.content.history.is_some() })?;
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

fn write_history(site: &SiteContext, history: &History, why_missing: Option<&str>) -> Result<()> {
    let entry_view = |HistoryEntry { commit, changes }: &HistoryEntry| {
        let mut document = Document::default();
        rules::add_to(&mut document, changes, |_| false);
        context! {
            id => commit.as_ref().map(|(id, _)| id.as_str()),
            date => commit.as_ref().map(|(_, date)| date.as_str()),
            totals => rules::totals(changes).join(", "),
            html => document.html(usize::MAX, site.content.flags),
        }
    };
    let spec = &site.trace.spec;
    let dates = history.entries.iter().filter_map(|entry| Some(entry.commit.as_ref()?.1.as_str()));
    let values = context! {
        entries => history.entries.iter().rev().map(entry_view).collect::<Value>(),
        since => history.rules_since.as_deref(),
        // Atom requires a date even of a feed without entries.
        updated => dates.max().or(history.rules_since.as_deref()).unwrap_or("1970-01-01"),
        feed_id => Digest::of(spec.areas().take(1).map(|area| spec.site_url(area))).short(12),
        why_missing,
    };
    site.write_page("history.html", "history.html", values.clone())?;
    site.write_page("history.xml", "history.xml", values)
}
