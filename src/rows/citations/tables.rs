//! Parses the citations in duvet's TOML files: the `[[exception]]` and `[[TODO]]` tables.
//!
//! Duvet's `[[spec]]` tables only list the spec's statements, so they are ignored.

use std::num::NonZeroUsize;

use serde::Deserialize;
use toml::Spanned;

use super::{Citation, CitationKind, Syntax, invalid};
use crate::{finding::Finding, rows::Field, source::Source, text::written};

const TABLE_NAMES: [&str; 5] = ["exception", "exceptions", "TODO", "todo", "todos"];

#[derive(Deserialize)]
struct CitationTables {
    target: Option<Spanned<String>>,
    #[serde(default, alias = "exception")]
    exceptions: Vec<Spanned<CitationTable>>,
    #[serde(default, alias = "TODO", alias = "todo")]
    todos: Vec<Spanned<CitationTable>>,
}

#[derive(Deserialize)]
struct CitationTable {
    target: Option<Spanned<String>>,
    quote: Option<Spanned<String>>,
    occurrence: Option<NonZeroUsize>,
    reason: Option<String>,
    #[serde(alias = "tracking-issue")]
    tracking_issue: Option<Spanned<String>>,
}

pub(super) fn read(source: &Source, findings: &mut Vec<Finding>) -> Vec<Citation> {
    let is_table_header = |line: &str| {
        let name = line.trim_start().strip_prefix("[[").and_then(|rest| rest.split_once("]]"));
        name.is_some_and(|(name, _)| TABLE_NAMES.contains(&name.trim()))
    };
    // Other tools use tables with these names too, so duvet's keys must also be present.
    let is_duvets =
        || source.text.lines().any(is_table_header) && ["quote", "target"].iter().any(|key| source.text.contains(key));
    if !source.name.to_lowercase().ends_with(".toml") || !is_duvets() {
        return Vec::new();
    }
    let file: CitationTables = match toml::from_str(&source.text) {
        Ok(file) => file,
        Err(error) => {
            findings.push(invalid(source, &error.span().unwrap_or(0..0), error.message()));
            return Vec::new();
        }
    };
    let field =
        |value: &Spanned<String>| Field { value: written::with_single_spaces(value.get_ref()), span: value.span() };
    let citation = |kind, table: &Spanned<CitationTable>| {
        let CitationTable { target, quote, occurrence, reason, tracking_issue } = table.get_ref();
        let missing = |key| invalid(source, &table.span(), format!("it has no `{key}`"));
        let quote =
            quote.as_ref().map(field).filter(|quote| !quote.value.is_empty()).ok_or_else(|| missing("quote"))?;
        Ok(Citation {
            url: String::new(),
            span: table.span().start..target.iter().map(|own| own.span().end).fold(quote.span.end, usize::max),
            kind,
            link: target.as_ref().or(file.target.as_ref()).map(field).ok_or_else(|| missing("target"))?,
            quote: Some(quote),
            reason: reason.as_deref().map(written::with_single_spaces),
            issue: tracking_issue.as_ref().map(field),
            occurrence: *occurrence,
            number: None,
            syntax: Syntax::Table,
        })
    };
    let exceptions = file.exceptions.iter().map(|table| citation(CitationKind::Exception, table));
    let all = exceptions.chain(file.todos.iter().map(|table| citation(CitationKind::Todo, table)));
    all.filter_map(|read| read.map_err(|finding| findings.push(finding)).ok()).collect()
}
