//! Reads citations that a project writes in its own way, with the regex of a `[[citation_pattern]]`.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use super::{Citation, CitationKind, Syntax};
use crate::{rows::Field, source::Source, text::written};

const GROUPS: [&str; 3] = ["quote", "number", "url"];
const STRING_DELIMITERS: [char; 3] = ['"', '\'', '`'];

#[derive(Debug, Clone)]
pub(crate) struct CitationPattern {
    pub(crate) globs: Vec<String>,
    kind: CitationKind,
    regex: Regex,
}

impl CitationPattern {
    pub(crate) fn new(globs: Vec<String>, kind: CitationKind, regex: &str) -> Result<Self, String> {
        // sep-trace is built without Unicode's tables, so `\s` and `\w` exist only in their ASCII form.
        let regex = RegexBuilder::new(regex).unicode(false).multi_line(true).build().map_err(|error| {
            format!("the regex is not valid: {}", error.to_string().rsplit("error: ").next().unwrap_or_default())
        })?;
        let names: Vec<&str> = regex.capture_names().flatten().collect();
        if names.is_empty() || names.iter().any(|name| !GROUPS.contains(name)) {
            return Err("the regex needs a group named `quote`, `number` or `url`, and may have no other name".into());
        }
        Ok(Self { globs, kind, regex })
    }

    pub(super) fn read(&self, source: &Source) -> Vec<Citation> {
        // The regex sees LF for CRLF, and its offsets are then moved back by the number of CRs before them.
        let text = source.text.replace("\r\n", "\n");
        let breaks: Vec<usize> = source.text.match_indices("\r\n").enumerate().map(|(n, (at, _))| at - n).collect();
        let in_source = |offset: usize| offset + breaks.partition_point(|&at| at < offset);
        let field = |range: Range<usize>| {
            let matched = text.get(range.clone())?;
            let (start, value) = (range.end - matched.trim_start().len(), matched.trim());
            let span = in_source(start)..in_source(start + value.len());
            if value.is_empty() { None } else { Some(Field { value: value.to_owned(), span }) }
        };
        let mut citations = Vec::new();
        for found in self.regex.captures_iter(text.as_bytes()) {
            let [quote, number, link] = GROUPS.map(|name| field(found.name(name)?.range()));
            let quote = quote.map(|quote| Field { value: words_of(&quote.value), ..quote });
            let quote = quote.filter(|quote| !quote.value.is_empty());
            let Some(Field { span, .. }) = field(found.get_match().range()) else { continue };
            if quote.is_none() && number.is_none() && link.is_none() {
                continue;
            }
            citations.push(Citation {
                kind: self.kind,
                link: link.unwrap_or_else(|| Field { value: String::new(), span: span.clone() }),
                url: String::new(),
                quote,
                occurrence: None,
                number,
                reason: None,
                issue: None,
                syntax: Syntax::Pattern,
                span,
            });
        }
        citations
    }
}

/// Joins the string literals or the comment lines that a quote is written in.
fn words_of(written: &str) -> String {
    if !written.starts_with(['"', '\'']) || !written.ends_with(STRING_DELIMITERS) {
        let without_mark = |line: &'_ str| {
            let line = line.trim_start();
            let mark = ["///", "//", "#", "--", "* "].into_iter().find_map(|mark| line.strip_prefix(mark));
            mark.unwrap_or(line).to_owned()
        };
        return written::with_single_spaces(written.lines().map(without_mark).collect::<Vec<_>>().join(" ").trim());
    }
    let (mut words, mut opened_by, mut characters) = (String::new(), None, written.chars());
    while let Some(character) = characters.next() {
        match character {
            _ if opened_by == Some(character) => opened_by = None,
            _ if opened_by.is_none() && STRING_DELIMITERS.contains(&character) => opened_by = Some(character),
            _ if opened_by.is_none() => {}
            '\\' => words.extend(characters.next().map(|next| if "nrt".contains(next) { ' ' } else { next })),
            _ => words.push(character),
        }
    }
    written::with_single_spaces(words.trim())
}
