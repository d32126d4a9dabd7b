//! The search page, and its index as scripts, which unlike JSON also load from `file://`.

use std::io;

use minijinja::context;
use rayon::prelude::*;
use serde::Serializer;

use super::{Site, addresses, notes};
use crate::{
    error::Result,
    spec::Statement,
    trace::{Check, Claim},
};

const ENTRIES_TO_A_PART: usize = 4_000;

enum Hit<'a> {
    Row(&'a Claim),
    Undeclared(&'a Check),
    Statement(Statement),
}

/// No text can then be taken for HTML, wherever the script is put.
struct WithoutTags;

impl serde_json::ser::Formatter for WithoutTags {
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        let mut parts = text.split('<');
        writer.write_all(parts.next().unwrap_or_default().as_bytes())?;
        parts.try_for_each(|part| write!(writer, r"\u003c{part}"))
    }
}

pub(super) fn write<'a>(site: &Site<'a>) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let entries: Vec<Hit> = trace
        .rows()
        .iter()
        .map(Hit::Row)
        .chain(trace.undeclared_checks().map(Hit::Undeclared))
        .chain(trace.statements_on(&trace.cited_pages).map(Hit::Statement))
        .collect();
    // Title, state, text and link, as `site.js` reads them.
    let fields = |entry: &Hit<'a>| match *entry {
        Hit::Row(row) => {
            let reason = row.reason.as_ref().map_or(String::new(), |reason| format!(" Reason: {reason}"));
            let text = format!("{}{reason}", row.text.trim()).replace('`', "");
            (site.title_of(row), row.placement.state.name(), text.into(), site.href_of(row))
        }
        Hit::Undeclared(check) => (
            check.id.to_string(),
            "no row",
            check.description().unwrap_or_default().into(),
            site.addresses.check(check).to_owned(),
        ),
        Hit::Statement(statement) => {
            let place = notes::numbered(spec, statement.id, addresses::short_route(spec, statement.id.page).to_owned());
            let href = site.addresses.sentence(spec, statement.id).unwrap_or_default();
            (place, trace.state_of(statement.id).name(), statement.text(spec), href)
        }
    };
    entries.par_chunks(ENTRIES_TO_A_PART).enumerate().try_for_each(|(part, entries)| {
        let mut script = Vec::from(*b"dispatchEvent(new CustomEvent(\"entries\",{detail:");
        // Writing to memory cannot fail.
        let _ =
            serde_json::Serializer::with_formatter(&mut script, WithoutTags).collect_seq(entries.iter().map(fields));
        script.extend(b"}))\n");
        (site.sink)(&format!("search/{part}.js"), &script)
    })?;
    site.page("search.html", "search.html", context! { parts => entries.len().div_ceil(ENTRIES_TO_A_PART) })
}
