//! Writes the search page and its index. The index is made of scripts, because a browser does not load JSON from
//! `file://`.

use std::io;

use minijinja::context;
use rayon::prelude::*;
use serde::Serializer;

use super::{SiteContext, addresses, notes};
use crate::{
    error::Result,
    spec::Statement,
    trace::{Check, Claim},
};

const ENTRIES_PER_PART: usize = 4_000;

enum SearchEntry<'a> {
    Row(&'a Claim),
    Undeclared(&'a Check),
    Statement(Statement),
}

/// A JSON formatter that escapes `<`, so that no text in the index can be mistaken for an HTML tag.
struct TagEscapingFormatter;

impl serde_json::ser::Formatter for TagEscapingFormatter {
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        let mut parts = text.split('<');
        writer.write_all(parts.next().unwrap_or_default().as_bytes())?;
        parts.try_for_each(|part| write!(writer, r"\u003c{part}"))
    }
}

pub(super) fn write<'a>(site: &SiteContext<'a>) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let entries: Vec<SearchEntry> = trace
        .rows()
        .iter()
        .map(SearchEntry::Row)
        .chain(trace.undeclared_checks().map(SearchEntry::Undeclared))
        .chain(trace.statements_on(&trace.cited_pages).map(SearchEntry::Statement))
        .collect();
    // `site.js` expects these four fields in this order: title, state, text and link.
    let fields = |entry: &SearchEntry<'a>| match *entry {
        SearchEntry::Row(row) => {
            let reason = row.reason.as_ref().map_or(String::new(), |reason| format!(" Reason: {reason}"));
            let text = format!("{}{reason}", row.text.trim()).replace('`', "");
            (site.title_of(row), row.placement.state.name(), text.into(), site.href_of(row))
        }
        SearchEntry::Undeclared(check) => (
            check.id.to_string(),
            "no row",
            check.description().unwrap_or_default().into(),
            site.addresses.check(check).to_owned(),
        ),
        SearchEntry::Statement(statement) => {
            let place = notes::with_statement_number(
                spec,
                statement.id,
                addresses::short_route(spec, statement.id.page).to_owned(),
            );
            let href = site.addresses.sentence(spec, statement.id).unwrap_or_default();
            (place, trace.state_of(statement.id).name(), statement.text(spec), href)
        }
    };
    entries.par_chunks(ENTRIES_PER_PART).enumerate().try_for_each(|(part, entries)| {
        let mut script = Vec::from(*b"dispatchEvent(new CustomEvent(\"entries\",{detail:");
        // Writing to memory cannot fail.
        let _ = serde_json::Serializer::with_formatter(&mut script, TagEscapingFormatter)
            .collect_seq(entries.iter().map(fields));
        script.extend(b"}))\n");
        (site.sink)(&format!("search/{part}.js"), &script)
    })?;
    site.write_page("search.html", "search.html", context! { parts => entries.len().div_ceil(ENTRIES_PER_PART) })
}
