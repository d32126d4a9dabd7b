//! Citations in duvet's TOML. Its `[[spec]]` tables list the spec's statements, and are none.

use serde::Deserialize;
use toml::Spanned;

use super::{Citation, CitationKind, invalid};
use crate::{finding::Finding, rows::Field, source::Source, text::written};

const HEADS: [&str; 5] = ["exception", "exceptions", "TODO", "todo", "todos"];

#[derive(Deserialize)]
struct File {
    target: Option<Spanned<String>>,
    #[serde(default, alias = "exception")]
    exceptions: Vec<Spanned<Table>>,
    #[serde(default, alias = "TODO", alias = "todo")]
    todos: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
struct Table {
    target: Option<Spanned<String>>,
    quote: Option<Spanned<String>>,
    reason: Option<String>,
    #[serde(alias = "tracking-issue")]
    tracking_issue: Option<Spanned<String>>,
}

pub(super) fn read(source: &Source, findings: &mut Vec<Finding>) -> Vec<Citation> {
    let is_head = |line: &str| {
        let name = line.trim_start().strip_prefix("[[").and_then(|rest| rest.split_once("]]"));
        name.is_some_and(|(name, _)| HEADS.contains(&name.trim()))
    };
    // Other tools have tables of those names too.
    let is_duvets =
        || source.text.lines().any(is_head) && ["quote", "target"].iter().any(|key| source.text.contains(key));
    if !source.name.to_lowercase().ends_with(".toml") || !is_duvets() {
        return Vec::new();
    }
    let file: File = match toml::from_str(&source.text) {
        Ok(file) => file,
        Err(error) => {
            findings.push(invalid(source, &error.span().unwrap_or(0..0), error.message()));
            return Vec::new();
        }
    };
    let field =
        |value: &Spanned<String>| Field { value: written::with_single_spaces(value.get_ref()), span: value.span() };
    let citation = |kind, table: &Spanned<Table>| {
        let Table { target, quote, reason, tracking_issue } = table.get_ref();
        let lacks = |key| invalid(source, &table.span(), format!("it has no `{key}`"));
        let quote = quote.as_ref().map(field).filter(|quote| !quote.value.is_empty()).ok_or_else(|| lacks("quote"))?;
        Ok(Citation {
            url: String::new(),
            span: table.span().start..target.iter().map(|own| own.span().end).fold(quote.span.end, usize::max),
            kind,
            link: target.as_ref().or(file.target.as_ref()).map(field).ok_or_else(|| lacks("target"))?,
            quote: Some(quote),
            reason: reason.as_deref().map(written::with_single_spaces),
            issue: tracking_issue.as_ref().map(field),
            is_table: true,
        })
    };
    let exceptions = file.exceptions.iter().map(|table| citation(CitationKind::Exception, table));
    let all = exceptions.chain(file.todos.iter().map(|table| citation(CitationKind::Todo, table)));
    all.filter_map(|read| read.map_err(|finding| findings.push(finding)).ok()).collect()
}
