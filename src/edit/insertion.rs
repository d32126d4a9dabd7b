//! Adds a row to a requirement file after its last check row, and leaves every other byte as it is.

use super::{rewrite::row_values, scalar};
use crate::{
    rows::{self, RequirementFile},
    source::Source,
    yaml,
};

/// The values of a check row that is about to be written.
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

    /// Formats the row as YAML lines. `dash` is the text before the first key, such as `  - `.
    pub(super) fn lines(&self, dash: &str) -> String {
        let indent = " ".repeat(dash.len());
        let fields = self.fields(false).map(|(key, value)| format!("{key}: {value}\n"));
        format!("{dash}{}", fields.join(&indent))
    }
}

pub(super) const DASH: &str = "  - ";

/// Returns the file's text with `row` added. The new text is parsed again, and the result is `None` unless it has
/// exactly the old rows and the new one.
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

    let reread = rows::yaml::parse(&file.path, Source::new(source.name.clone(), new), &file.conventions).0?;
    let spec_url = rows::value(&file.spec_url);
    let mut expected: Vec<_> = file.rows.iter().map(|each| row_values(each, spec_url)).collect();
    expected.insert(at, [Some(row.text), Some(row.url), Some(row.check), None, None]);
    let is_as_intended = reread.rows.iter().map(|each| row_values(each, spec_url)).eq(expected);
    if is_as_intended { Some(reread.source.text) } else { None }
}

/// Moves the line offset `start` up past any comments and blank lines, because they belong to the row below them.
fn above_comments(source: &Source, mut start: usize) -> usize {
    while let Some(line) = start.checked_sub(1).map(|end| source.line_span(end))
        && source.text[line.clone()].trim_start().chars().next().is_none_or(|first| first == '#')
    {
        start = line.start;
    }
    start
}
