//! Applies repairs to a file's text, and changes no other byte.

use std::ops::Range;

use super::{repair::Repair, scalar};
use crate::{
    error::{Error, Result},
    files::{self, Pending},
    finding::Source,
    limits,
    sep::{self, Field, RequirementFile, Row},
};

type Splice = (Range<usize>, String);

pub(crate) struct Rewrite {
    pub(crate) text: String,
    /// The rows that could not be changed without changing others, as when an anchor shares a value.
    pub(crate) refused: Vec<usize>,
}

/// `repairs` pairs rows with what they get. The result has been read back, and says just what was meant.
pub(crate) fn apply(file: &RequirementFile, repairs: &[(usize, Repair)]) -> Rewrite {
    let (mut kept, mut refused, mut text) = (Vec::new(), Vec::new(), file.source.text.clone());
    let mut batches = vec![repairs];
    while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
        let with_batch: Vec<_> = kept.iter().copied().chain(batch).collect();
        match (attempt(file, &with_batch), batch) {
            (Some(rewritten), _) => (text, kept) = (rewritten, with_batch),
            (None, [(row, _)]) => refused.push(*row),
            // The later half goes first: an anchor can change once the aliases after it have their own values.
            (None, _) => batches.extend(batch.chunks(batch.len().div_ceil(2))),
        }
    }
    Rewrite { text, refused }
}

fn attempt(file: &RequirementFile, repairs: &[&(usize, Repair)]) -> Option<String> {
    let source = &file.source;
    let mut splices = Vec::new();
    let mut expected: Vec<_> = file.rows.iter().map(|row| meaning(file, row)).collect();
    for (at, repair) in repairs {
        let row = &file.rows[*at];
        if let Some(text) = &repair.text {
            splices.push(set(source, row, "text", row.text.as_ref(), text)?);
            expected[*at][0] = Some(text);
        }
        if let Some(url) = &repair.url {
            splices.push(set(source, row, "url", row.url.as_ref(), url)?);
            expected[*at][1] = Some(url);
        }
    }
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let mut text = String::with_capacity(source.text.len());
    let mut copied = 0;
    for (span, replacement) in splices {
        text.extend([source.text.get(copied..span.start)?, &replacement]);
        copied = span.end;
    }
    text.push_str(&source.text[copied..]);

    let reread = sep::parse(&file.path, Source::new(source.name.clone(), text)).0?;
    let is_as_meant = reread.rows.iter().map(|row| meaning(&reread, row)).eq(expected)
        && sep::value(&reread.spec_url) == sep::value(&file.spec_url);
    is_as_meant.then_some(reread.source.text)
}

fn meaning<'a>(file: &'a RequirementFile, row: &'a Row) -> [Option<&'a str>; 5] {
    [sep::value(&row.text), file.url_of(row), row.check(), sep::value(&row.excluded), sep::value(&row.issue)]
        .map(|value| value.map(str::trim))
}

/// Whether the field's key stands in the row itself, as opposed to coming from a merge.
fn is_own(source: &Source, row: &Row, field: &Field) -> bool {
    field.key >= row.span.start && field.key < field.span.start && !source.text[field.key..].starts_with('*')
}

fn set(source: &Source, row: &Row, key: &str, field: Option<&Field>, value: &str) -> Option<Splice> {
    let text = &source.text;
    let in_flow = text[row.span.start..].starts_with('{');
    let fresh = if key == "url" { scalar::plain(value, in_flow) } else { scalar::quoted(value) };
    if let Some(field) = field.filter(|field| is_own(source, row, field)) {
        let span = written(source, field);
        let replacement = match text[span.clone()].chars().next()? {
            _ if field.is_alias => fresh,
            _ if is_block_scalar(source, field) => value.to_owned(),
            '\'' if key == "url" => format!("'{}'", value.replace('\'', "''")),
            '\'' => scalar::quoted(value),
            '"' => scalar::double_quoted(value),
            _ => scalar::plain(value, in_flow),
        };
        return Some((span, replacement));
    }
    if let Some(blank) = row.blank_url.clone().filter(|blank| key == "url" && blank.start >= row.span.start) {
        return Some((blank, format!("{key}: {fresh}")));
    }
    let last = [&row.check, &row.text, &row.excluded]
        .into_iter()
        .flatten()
        .filter(|f| is_own(source, row, f))
        .max_by_key(|f| f.key)?;
    let end = written(source, last).end;
    if in_flow {
        return Some((end..end, format!(", {key}: {fresh}")));
    }
    let line_end = source.line_span(end).end;
    // The line's own ending; a last line that has none takes that of the line before.
    let nearest_break = text[line_end..].find('\n').map(|at| line_end + at).or_else(|| text.rfind('\n'));
    let newline = if nearest_break.is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let indent = " ".repeat(last.key - source.line_span(last.key).start);
    Some((line_end..line_end, format!("{newline}{indent}{key}: {fresh}")))
}

/// A value's own characters. The span of a block scalar takes in the white space around them.
fn written(source: &Source, field: &Field) -> Range<usize> {
    let raw = &source.text[field.span.clone()];
    let start = field.span.end - raw.trim_start().len();
    start..start + raw.trim().len()
}

fn is_block_scalar(source: &Source, field: &Field) -> bool {
    let mut between =
        source.text[field.key..field.span.start].split_whitespace().take_while(|word| !word.starts_with('#'));
    between.any(|word| word.starts_with(['|', '>']))
}

/// Stages the new text in the encoding that the file has, unless someone changed the file meanwhile.
pub(crate) fn stage(file: &RequirementFile, text: &str) -> Result<Pending> {
    let old = files::read(&file.path, limits::SETTINGS_BYTES)?;
    if files::decode(&file.source.name, &old)? != file.source.text {
        return Err(Error::Refused(format!(
            "{} changed while it was being repaired; run `fix` again",
            file.source.name
        )));
    }
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&old).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = old[..mark].to_vec();
    match encoding.name() {
        "UTF-16LE" => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        "UTF-16BE" => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.as_bytes()),
    }
    Pending::new(&file.path, &bytes)
}
