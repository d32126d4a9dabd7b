//! Adds rows to a requirement file, and leaves every other byte as it is.

use super::{
    rewrite::{RowValues, row_values},
    scalar,
};
use crate::{
    rows::{self, RequirementFile},
    source::Source,
    yaml,
};

pub(super) const DASH: &str = "  - ";

impl RowValues<'_> {
    fn fields(&self, in_flow: bool) -> Vec<String> {
        let plain = |key: &str, value: Option<&str>| Some(format!("{key}: {}", scalar::plain(value?, in_flow)));
        let quoted = |key: &str, value: Option<&str>| Some(format!("{key}: {}", scalar::quoted(value?)));
        let fields = [
            plain("check", self.check),
            quoted("text", self.text),
            plain("url", self.url),
            quoted("excluded", self.excluded),
            quoted("retired", self.retired),
            plain("issue", self.issue),
        ];
        fields.into_iter().flatten().collect()
    }

    /// Formats the row as YAML lines. `dash` is the text before the first key, such as `  - `.
    pub(super) fn lines(&self, dash: &str) -> String {
        format!("{dash}{}\n", self.fields(false).join(&format!("\n{}", " ".repeat(dash.len()))))
    }
}

/// Adds rows to a file: checks after its last check, and exclusions at its end. Returns the new file, and the index of
/// the first new row in it. The result is `None` unless the new text parses to exactly the old rows and the new ones.
pub(super) fn insert(file: &RequirementFile, new_rows: &[RowValues]) -> Option<(RequirementFile, usize)> {
    let (source, root) = (&file.source, yaml::parse(&file.source).ok()?);
    let (text, nodes) = (&source.text, rows::yaml::row_nodes(&root));
    let dash = nodes.first().map(|first| &text[source.line_span(first.span.start).start..first.span.start]);
    let key = root.entry("requirements").map(|(key, _)| key.span.start);
    let mut at = file.rows.len();
    if new_rows.iter().any(|row| row.check.is_some()) {
        at = file.rows.iter().rposition(|each| each.check().is_some()).map_or(0, |last| last + 1);
    }
    let lines = |dash: &str| new_rows.iter().map(|row| row.lines(dash)).collect::<String>();
    let (span, added) = match (key, dash) {
        (None, _) => (text.len()..text.len(), format!("requirements:\n{}", lines(DASH))),
        (Some(key), None) => (key..source.line_span(key).end, format!("requirements:\n{}", lines(DASH).trim_end())),
        (Some(key), Some(dash)) if matches!(dash.trim(), "-" | "") => {
            let later_keys = root.entries().iter().map(|(name, _)| name.span.start).filter(|&start| start > key);
            let next = file.rows.get(at).map(|next| next.span.start).or(later_keys.min());
            let start = above_comments(source, next.map_or(text.len(), |next| source.line_span(next).start));
            (start..start, lines(if dash.contains('-') { dash } else { DASH }))
        }
        (Some(_), Some(_)) => {
            at = 0;
            let in_braces = new_rows.iter().map(|row| format!("{{{}}}, ", row.fields(true).join(", ")));
            (nodes[0].span.start..nodes[0].span.start, in_braces.collect())
        }
    };
    let ends_line = if span.start == text.len() && !text.is_empty() && !text.ends_with('\n') { "\n" } else { "" };
    let added = [ends_line, &added].concat().replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" });
    let new = [&text[..span.start], &added, &text[span.end..]].concat();

    let reread = rows::yaml::parse(&file.path, Source::new(source.name.clone(), new), &file.conventions).0?;
    let mut expected: Vec<_> = file.rows.iter().map(|each| row_values(each, None)).collect();
    expected.splice(at..at, new_rows.iter().copied());
    let is_as_intended = reread.rows.iter().map(|each| row_values(each, None)).eq(expected);
    if is_as_intended { Some((reread, at)) } else { None }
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
