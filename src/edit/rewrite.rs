//! Changes the quotes, links and retirements of rows in a requirement file, and leaves every other byte as it is.

use std::{collections::BTreeMap, ops::Range};

use rustc_hash::FxHashSet;

use super::{layout::Layout, scalar};
use crate::{
    rows::{self, RequirementFile, Row},
    source::Source,
    text::written::with_single_spaces,
    yaml::{self, Node},
};

/// A byte range of a file, and the text that replaces it.
pub(crate) type Splice = (Range<usize>, String);
/// A message that says why a row or citation was not changed, and what the user should do.
pub(crate) type Refusal = &'static str;

const SHARED_YAML: Refusal =
    "editing this row would also change other values, perhaps through a YAML anchor; change it by hand";

/// The new link and the new quote for a row or citation. `None` keeps the current value.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ClaimEdit {
    pub(crate) url: Option<String>,
    pub(crate) text: Option<String>,
    /// The reason for retiring a row.
    pub(crate) retired: Option<String>,
}

impl ClaimEdit {
    /// The keys of a row that the edit sets, with their new values.
    fn fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [("text", &self.text), ("url", &self.url), ("retired", &self.retired)];
        all.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?)))
    }
}

/// A file's text after its rows or citations were edited.
pub(crate) struct Rewrite {
    pub(crate) text: String,
    /// The rows or citations that could not be edited, by their index in the file.
    pub(crate) refused: BTreeMap<usize, Refusal>,
}

/// Applies repairs, each paired with the index of its row, and skips the ones that would change other values too.
///
/// If `spec_url` is given, the repairs depend on it, so either everything is applied or nothing is.
pub(crate) fn apply(file: &RequirementFile, repairs: &[(usize, ClaimEdit)], spec_url: Option<&str>) -> Rewrite {
    let (mut kept, mut text) = (Vec::new(), file.source.text.clone());
    let mut refused: BTreeMap<_, _> = repairs.iter().map(|(row, _)| (*row, SHARED_YAML)).collect();
    let root = yaml::parse(&file.source).ok();
    let attempt = |repairs: &[&(usize, ClaimEdit)]| try_apply(file, root.as_ref()?, repairs, spec_url);
    if spec_url.is_some() {
        return match attempt(&repairs.iter().collect::<Vec<_>>()) {
            Some(text) => Rewrite { text, refused: BTreeMap::new() },
            None => Rewrite { text, refused },
        };
    }
    // Each attempt parses the whole file, so the repairs that are bound to fail are set aside first.
    let possible = root.as_ref().map_or(Vec::new(), |root| possible_repairs(file, root, repairs));
    let mut batches = vec![&possible[..]];
    while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
        let with_batch: Vec<_> = kept.iter().chain(batch).copied().collect();
        match (attempt(&with_batch), batch) {
            (Some(rewritten), _) => (text, kept) = (rewritten, with_batch),
            (None, [_]) => {}
            // Retry each half, the later one first: an anchor can change once the aliases after it have their own
            // values.
            (None, _) => batches.extend(batch.chunks(batch.len().div_ceil(2))),
        }
    }
    for (row, _) in kept {
        refused.remove(row);
    }
    Rewrite { text, refused }
}

/// Keeps the repairs that can be written. It drops one whose place in the file is unknown, and one that would also change
/// another row, because the two rows share the value through a YAML alias.
fn possible_repairs<'a>(
    file: &RequirementFile,
    root: &Node,
    repairs: &'a [(usize, ClaimEdit)],
) -> Vec<&'a (usize, ClaimEdit)> {
    let nodes = rows::yaml::row_nodes(root);
    let can_write = |(row, repair): &&(usize, ClaimEdit)| {
        repair.fields().all(|(key, value)| set_field(&file.source, &nodes[file.rows[*row].node], key, value).is_some())
    };
    let mut possible: Vec<_> = repairs.iter().filter(can_write).collect();
    let mut replaced = FxHashSet::default();
    for (row, repair) in &possible {
        replaced.extend(repair.fields().map(|(key, _)| (file.rows[*row].node, key)));
    }
    let mut still_shared = FxHashSet::default();
    for (at, node) in nodes.iter().enumerate() {
        let kept = ["text", "url", "retired"].into_iter().filter(|&key| !replaced.contains(&(at, key)));
        let aliases = kept.filter_map(|key| node.get(key)).filter(|value| value.is_alias);
        still_shared.extend(aliases.map(|alias| alias.written_at));
    }
    possible.retain(|(row, repair)| {
        let mut values = repair.fields().filter_map(|(key, _)| nodes[file.rows[*row].node].get(key));
        values.all(|value| value.is_alias || !still_shared.contains(&value.written_at))
    });
    possible
}

/// Applies all the repairs and parses the result. Returns the new text only if exactly the intended values changed.
fn try_apply(
    file: &RequirementFile,
    root: &Node,
    repairs: &[&(usize, ClaimEdit)],
    spec_url: Option<&str>,
) -> Option<String> {
    let source = &file.source;
    let mut splices = Vec::new();
    if let Some(url) = spec_url {
        splices.push(set_field(source, root, "spec_url", url)?);
    }
    let spec_url = spec_url.or(rows::value(&file.spec_url));
    let mut expected: Vec<_> = file.rows.iter().map(|row| row_values(row, spec_url)).collect();
    for (at, repair) in repairs {
        let row = rows::yaml::row_nodes(root).get(file.rows[*at].node)?;
        if let Some(text) = &repair.text {
            splices.push(set_field(source, row, "text", text)?);
            expected[*at].text = Some(text);
        }
        if let Some(url) = &repair.url {
            splices.push(set_field(source, row, "url", url)?);
            expected[*at].url = Some(url);
        }
        if let Some(reason) = &repair.retired {
            splices.push(set_field(source, row, "retired", reason)?);
            expected[*at].retired = Some(reason);
        }
    }
    // The rows of a `check` list share their quote and link, so they produce identical splices.
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    splices.dedup();
    let mut text = String::with_capacity(source.text.len());
    let mut copied = 0;
    for (span, replacement) in splices {
        text.extend([source.text.get(copied..span.start)?, &replacement]);
        copied = span.end;
    }
    text.push_str(&source.text[copied..]);

    let reread = rows::yaml::parse(&file.path, Source::new(source.name.clone(), text), &file.conventions).0?;
    // A block scalar keeps its line breaks, which make no difference to a quote.
    let unwrapped = |RowValues { check, text, url, excluded, retired, issue }| {
        [check, text, url, excluded, retired, issue].map(|value| value.map(with_single_spaces))
    };
    let is_as_intended =
        reread.rows.iter().map(|row| unwrapped(row_values(row, spec_url))).eq(expected.into_iter().map(unwrapped))
            && rows::value(&reread.spec_url) == spec_url;
    if is_as_intended { Some(reread.source.text) } else { None }
}

/// The values of a row, for writing a new row and for comparing a row before and after an edit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct RowValues<'a> {
    pub(super) check: Option<&'a str>,
    pub(super) text: Option<&'a str>,
    pub(super) url: Option<&'a str>,
    pub(super) excluded: Option<&'a str>,
    pub(super) retired: Option<&'a str>,
    pub(super) issue: Option<&'a str>,
}

pub(super) fn row_values<'a>(row: &'a Row, spec_url: Option<&'a str>) -> RowValues<'a> {
    let trimmed = |field| rows::value(field).map(str::trim);
    RowValues {
        check: row.check().map(|id| id.trim()),
        text: trimmed(&row.text),
        url: trimmed(&row.url).or(spec_url.map(str::trim)),
        excluded: row.reason().map(str::trim),
        retired: trimmed(&row.retired),
        issue: trimmed(&row.issue),
    }
}

/// The position of a `key: value` pair in a YAML file.
struct FieldPosition {
    key_start: usize,
    span: Range<usize>,
    /// Whether the value is a YAML alias, so that its text is written elsewhere.
    is_alias: bool,
}

/// Finds the field `name` in a row. Returns `None` if it is missing, is blank, or comes from a YAML merge (`<<`).
fn own_field(source: &Source, row: &Node, name: &str) -> Option<FieldPosition> {
    let (key, value) = row.entry(name).filter(|(_, value)| !is_blank(value))?;
    let key = key.span.start;
    let is_own = key >= row.span.start && key < value.span.start && !source.text[key..].starts_with('*');
    if !is_own {
        return None;
    }
    Some(FieldPosition { key_start: key, span: value.span.clone(), is_alias: value.is_alias })
}

fn is_blank(value: &Node) -> bool {
    value.text().is_none_or(|text| text.trim().is_empty())
}

/// Returns the splice that sets `key` to `value` in a YAML mapping. An existing value keeps its quoting style, and a
/// missing key is added after the row's other fields.
pub(super) fn set_field(source: &Source, row: &Node, key: &str, value: &str) -> Option<Splice> {
    let text = &source.text;
    let in_flow = text[row.span.start..].starts_with('{');
    let fresh = if key.ends_with("url") { scalar::plain(value, in_flow) } else { scalar::quoted(value) };
    if let Some(field) = own_field(source, row, key) {
        let span = value_span(source, &field);
        let replacement = match text[span.clone()].chars().next()? {
            _ if field.is_alias => fresh,
            _ if is_block_scalar(source, &field) => value.to_owned(),
            '\'' if key.ends_with("url") => format!("'{}'", value.replace('\'', "''")),
            '\'' => scalar::quoted(value),
            '"' => scalar::double_quoted(value),
            _ => scalar::plain(value, in_flow),
        };
        if key == "text" && !field.is_alias && text[span.clone()].contains('\n') {
            return Some((span.clone(), Layout::of_string(text, span).reworded(&replacement).0));
        }
        return Some((span, replacement));
    }
    if let Some((name, blank)) =
        row.entry(key).filter(|(name, value)| is_blank(value) && name.span.start >= row.span.start)
    {
        let end = if blank.span.is_empty() { name.span.end + 1 } else { blank.span.end };
        return Some((name.span.start..end, format!("{key}: {fresh}")));
    }
    let earlier_keys: &[&str] =
        if key == "retired" { &["check", "text", "excluded", "url"] } else { &["check", "text", "excluded"] };
    let fields = earlier_keys.iter().filter_map(|name| own_field(source, row, name));
    let last = fields.max_by_key(|field| field.key_start)?;
    let end = value_span(source, &last).end;
    if in_flow {
        return Some((end..end, format!(", {key}: {fresh}")));
    }
    let line_end = source.line_span(end).end;
    // Reuse this line's line ending. If the file ends without one, use the previous line's.
    let nearest_break = text[line_end..].find('\n').map(|at| line_end + at).or_else(|| text.rfind('\n'));
    let newline = if nearest_break.is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let indent = " ".repeat(last.key_start - source.line_span(last.key_start).start);
    Some((line_end..line_end, format!("{newline}{indent}{key}: {fresh}")))
}

/// Returns the byte range of a field's value, without the white space that the parser includes around a block scalar.
fn value_span(source: &Source, field: &FieldPosition) -> Range<usize> {
    let raw = &source.text[field.span.clone()];
    let start = field.span.end - raw.trim_start().len();
    start..start + raw.trim().len()
}

fn is_block_scalar(source: &Source, field: &FieldPosition) -> bool {
    let mut between =
        source.text[field.key_start..field.span.start].split_whitespace().take_while(|word| !word.starts_with('#'));
    between.any(|word| word.starts_with(['|', '>']))
}
