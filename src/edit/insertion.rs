//! Adds a check row to a file's text, after its last check, and changes no other byte.

use super::{rewrite::meaning, scalar};
use crate::{
    rows::{self, RequirementFile},
    source::Source,
    yaml,
};

/// A row to be written.
pub(super) struct NewRow<'a> {
    pub(super) check: &'a str,
    pub(super) text: &'a str,
    pub(super) url: &'a str,
}

impl NewRow<'_> {
    fn fields(&self, in_flow: bool) -> [(&'static str, String); 3] {
        let [check, url] = [self.check, self.url].map(|value| scalar::plain(value, in_flow));
        [("check", check), ("text", scalar::quoted(self.text)), ("url", url)]
    }

    /// `dash` is what stands before the first key, such as `  - `.
    pub(super) fn lines(&self, dash: &str) -> String {
        let (fields, indent) = (self.fields(false), &*" ".repeat(dash.len()));
        let line = |at: usize| [if at == 0 { dash } else { indent }, fields[at].0, ": ", &fields[at].1, "\n"];
        [0, 1, 2].map(line).as_flattened().concat()
    }
}

pub(super) const DASH: &str = "  - ";

/// The result has been read back. None when it does not say just what was meant.
pub(super) fn insert(file: &RequirementFile, row: &NewRow) -> Option<String> {
    let (source, root) = (&file.source, yaml::parse(&file.source).ok()?);
    let (text, nodes) = (&source.text, rows::yaml::row_nodes(&root));
    let dash = nodes.first().map(|first| &text[source.line_span(first.span.start).start..first.span.start]);
    let key = root.entry("requirements").map(|(key, _)| key.span.start);
    let mut at = file.rows.iter().rposition(|each| each.check().is_some()).map_or(0, |last| last + 1);
    let (span, added) = match (key, dash) {
        (None, _) => (text.len()..text.len(), format!("requirements:\n{}", row.lines(DASH))),
        (Some(key), None) => (key..source.line_span(key).end, format!("requirements:\n{}", row.lines(DASH).trim_end())),
        (Some(key), Some(dash)) if matches!(dash.trim(), "-" | "") => {
            let later_keys = root.entries().iter().map(|(name, _)| name.span.start).filter(|&start| start > key);
            let next = file.rows.get(at).map(|next| next.span.start).or(later_keys.min());
            let start = above_comments(source, next.map_or(text.len(), |next| source.line_span(next).start));
            (start..start, row.lines(if dash.contains('-') { dash } else { DASH }))
        }
        (Some(_), Some(_)) => {
            at = 0;
            let fields = row.fields(true).map(|(key, value)| format!("{key}: {value}"));
            (nodes[0].span.start..nodes[0].span.start, format!("{{{}}}, ", fields.join(", ")))
        }
    };
    let ends_line = if span.start == text.len() && !text.is_empty() && !text.ends_with('\n') { "\n" } else { "" };
    let added = [ends_line, &added].concat().replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" });
    let new = [&text[..span.start], &added, &text[span.end..]].concat();

    let (reread, spec_url) = (
        rows::yaml::parse(&file.path, Source::new(source.name.clone(), new), &file.conventions).0?,
        rows::value(&file.spec_url),
    );
    let mut expected: Vec<_> = file.rows.iter().map(|each| meaning(each, spec_url)).collect();
    expected.insert(at, [Some(row.text), Some(row.url), Some(row.check), None, None]);
    let is_as_meant = reread.rows.iter().map(|each| meaning(each, spec_url)).eq(expected);
    is_as_meant.then_some(reread.source.text)
}

/// Comments and blank lines belong to what follows them.
fn above_comments(source: &Source, mut start: usize) -> usize {
    while let Some(line) = start.checked_sub(1).map(|end| source.line_span(end))
        && source.text[line.clone()].trim_start().chars().next().is_none_or(|first| first == '#')
    {
        start = line.start;
    }
    start
}
