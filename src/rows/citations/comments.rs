//! Citations in comments. The language is not known: the signs before the `=` of a citation's first line are its mark.
//!
//! After `//= URL` come `//= key=value`, and then the quote behind `//#`. So it is with `*=`, `--=` or `# //=`.
//! A formatter may have put a space before each sign.

use std::ops::Range;

use super::{Citation, CitationKind, invalid};
use crate::{
    finding::Finding,
    rows::Field,
    source::Source,
    text::{self, written},
};

/// In bytes. `<!-- //` is the longest in use.
const LONGEST_MARK: usize = 8;
const KEYS: [&str; 7] = ["source", "type", "reason", "tracking-issue", "feature", "level", "format"];
/// What opens and closes a block comment or a docstring in common languages.
const DELIMITERS: [(&str, &str); 15] = [
    ("/*", "*/"),
    ("(*", "*)"),
    ("<!--", "-->"),
    ("{-", "-}"),
    ("--[[", "]]"),
    ("<#", "#>"),
    ("{#", "#}"),
    ("#|", "|#"),
    ("@*", "*@"),
    ("<?php", "?>"),
    ("<%", "%>"),
    ("<%--", "--%>"),
    ("{{!--", "--}}"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
];
/// How many bytes before a citation are searched for the start of its comment.
const LOOKBACK: usize = 16 * 1024;

pub(crate) fn closers() -> impl Iterator<Item = &'static str> {
    DELIMITERS.into_iter().map(|(_, closer)| closer)
}

pub(crate) fn opens_block_comment(prefix: &str) -> bool {
    DELIMITERS.iter().any(|(opener, _)| prefix.contains(opener))
}

/// The text of each line of the quote, in the citation that starts at the byte `start`.
pub(crate) fn quote_lines(text: &str, start: usize) -> Vec<Range<usize>> {
    let Some(mut block) = text[start..].find('=').and_then(|at| Block::opening_at(text, start + at)) else {
        return Vec::new();
    };
    block.fill(text);
    block.quote.into_iter().filter(|line| !line.text.is_empty()).map(|line| line.span).collect()
}

/// Whether `code` ends inside a comment or docstring with these delimiters.
fn ends_inside(code: &str, opener: &str, closer: &str) -> bool {
    if opener == closer {
        return code.matches(opener).count() % 2 == 1;
    }
    let unclosed = code.rfind(closer).map_or(code, |at| &code[at + closer.len()..]);
    // A comment's opener stands apart from the words around it, unlike those in `"src/*"` and `(*pointer)`.
    unclosed.match_indices(opener).any(|(at, _)| {
        let after = unclosed[at + opener.len()..].trim_start_matches(|each: char| each.is_ascii_punctuation());
        !unclosed[..at].ends_with(|last: char| last.is_alphanumeric() || "\"'.".contains(last))
            && !after.starts_with(|next: char| !next.is_whitespace())
    })
}

/// What follows the sign of a line.
#[derive(Clone)]
struct Value<'a> {
    text: &'a str,
    span: Range<usize>,
}

impl<'a> Value<'a> {
    /// `end` is where `text` ends in its file.
    fn trimmed(text: &'a str, end: usize) -> Self {
        let start = end - text.trim_start().len();
        Self { text: text.trim(), span: start..start + text.trim().len() }
    }

    fn field(&self) -> Field {
        Field { value: self.text.to_owned(), span: self.span.clone() }
    }

    /// A line without a key holds the link, which may have a `=` of its own.
    fn split(&self) -> (&'a str, Self) {
        let is_key =
            |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte));
        let keyed = self.text.split_once('=').filter(|(key, _)| is_key(key.trim_end()));
        keyed.map_or(("source", self.clone()), |(key, rest)| (key.trim_end(), Self::trimmed(rest, self.span.end)))
    }
}

/// Lines with `=`, and the lines of the quote under them.
struct Block<'a> {
    mark: &'a str,
    start: usize,
    settings: Vec<(&'a str, Value<'a>)>,
    quote: Vec<Value<'a>>,
}

pub(super) fn read(source: &Source, usual: CitationKind, findings: &mut Vec<Finding>) -> Vec<Citation> {
    let (text, mut citations) = (&source.text, Vec::new());
    let mut from = 0;
    while let Some(sign) = memchr::memchr(b'=', &text.as_bytes()[from..]).map(|at| from + at) {
        from = sign + 1;
        let Some(mut block) = Block::opening_at(text, sign) else { continue };
        from = block.fill(text);
        match block.into_citation(source, usual) {
            Ok(citation) => citations.extend(citation),
            Err(finding) => findings.push(finding),
        }
    }
    citations
}

impl<'a> Block<'a> {
    /// None unless only a comment's mark stands before the `=` on its line.
    fn opening_at(text: &'a str, sign: usize) -> Option<Self> {
        let is_in_mark = |each: char| (each.is_ascii_punctuation() && each != '=') || each == ' ' || each == '\t';
        let before = text[..sign].trim_end_matches(is_in_mark);
        let written = text[before.len()..sign].trim_start();
        let mark = written.strip_suffix(' ').unwrap_or(written);
        let is_first = before.is_empty() || before.ends_with(['\n', '\r']);
        let is_mark = (1..=LONGEST_MARK).contains(&mark.len()) && !mark.ends_with([' ', '\t']);
        // With that space, only a link shows that it is no ordinary comment.
        let has_link = || text[sign + 1..].split_whitespace().next().is_some_and(is_link);
        (is_first && is_mark && (mark == written || has_link())).then(|| Self {
            mark,
            start: sign - written.len(),
            settings: Vec::new(),
            quote: Vec::new(),
        })
    }

    /// Takes the lines that belong to the citation, and returns where they end.
    fn fill(&mut self, text: &'a str) -> usize {
        let mut end = self.start;
        for line in text[self.start..].split_inclusive(['\n', '\r']) {
            if line == "\n" && text[..end].ends_with('\r') {
                end += 1;
                continue;
            }
            let Some((sign, rest)) = self.split(line) else { break };
            let closer = self.closer_in(text, rest);
            let kept = &rest[..closer.as_ref().map_or(rest.len(), |closer| closer.start)];
            let value = Value::trimmed(kept, end + line.len() - rest.len() + kept.len());
            if sign != '=' && !self.is_directive(rest) {
                self.quote.push(value);
            } else if self.quote.is_empty() && !(value.split().0 == "source" && self.setting("source").is_some()) {
                self.settings.push(value.split());
            } else {
                break;
            }
            end += line.len();
            // The citation ends with its comment, unless each of its lines is a comment of its own.
            if closer.is_some_and(|closer| !opens_block_comment(self.mark) || !rest[closer.end..].trim().is_empty()) {
                break;
            }
        }
        end
    }

    /// Where the comment ends in the `rest` of one of its lines. A spec may have `*/` too, so a comment must be open.
    fn closer_in(&self, text: &str, rest: &str) -> Option<Range<usize>> {
        let before = &text[text.floor_char_boundary(self.start.saturating_sub(LOOKBACK))..self.start + self.mark.len()];
        let closer_at = |(opener, closer): (&str, &str)| {
            let at = rest.find(closer)?;
            let is_open = (closer == "*/" && self.mark.ends_with('*')) || ends_inside(before, opener, closer);
            is_open.then_some(at..at + closer.len())
        };
        DELIMITERS.into_iter().filter_map(closer_at).min_by_key(|closer| closer.start)
    }

    /// Whether a line after a finished quote is code that happens to start like one, as `//#[test]` and `//#endif` do.
    fn is_directive(&self, rest: &str) -> bool {
        rest.starts_with(|first: char| first.is_ascii_lowercase() || first == '[' || first == '!')
            && self.quote.iter().rfind(|line| !line.text.is_empty()).is_some_and(|line| line.text.ends_with('.'))
    }

    /// A comment that opens with `/*` goes on with `*`.
    fn split(&self, line: &'a str) -> Option<(char, &'a str)> {
        let line = line.trim_start();
        let rest =
            line.strip_prefix(self.mark).or_else(|| line.strip_prefix('*').filter(|_| self.mark.ends_with('*')))?;
        let rest = rest.strip_prefix(' ').unwrap_or(rest);
        Some((rest.chars().next()?, rest.strip_prefix(['=', '#', '%'])?))
    }

    fn setting(&self, wanted: &str) -> Option<&Value<'a>> {
        // The link comes first or nearly so, which keeps a long run of settings linear.
        self.settings.iter().take(4 * KEYS.len()).find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    /// None for what is no citation, such as a ruler or `*= 2`.
    fn into_citation(mut self, source: &Source, usual: CitationKind) -> Result<Option<Citation>, Finding> {
        self.quote.retain(|line| !line.text.is_empty());
        let last = self.quote.last().or(self.settings.last().map(|(_, value)| value));
        let span = self.start..last.map_or(self.start, |last| last.span.end);
        let link = match self.setting("source") {
            Some(link) if is_link(link.text) => link.field(),
            _ if self.quote.is_empty() => return Ok(None),
            Some(other) if other.text.contains(' ') || !other.text.contains(char::is_alphanumeric) => return Ok(None),
            None if !self.settings.iter().any(|(key, _)| KEYS.contains(key)) => return Ok(None),
            _ => {
                return Err(
                    invalid(source, &span, "it has no link").help(format!("start it with `{}= URL`", self.mark))
                );
            }
        };
        if let Some((key, value)) = self.settings.iter().find(|(key, _)| !KEYS.contains(key)) {
            return Err(
                invalid(source, &value.span, format!("there is no key `{key}`")).suggest(text::nearest(key, KEYS))
            );
        }
        let kind = |name: &Value| {
            let known = text::join(&CitationKind::ALL.map(CitationKind::name));
            let unknown = || invalid(source, &name.span, format!("there is no type `{}`", name.text));
            CitationKind::named(name.text).ok_or_else(|| unknown().help(format!("the types are {known}")))
        };
        let reasons = self.settings.iter().filter(|(key, _)| *key == "reason").map(|(_, value)| value.text);
        let lines: Vec<&str> = self.quote.iter().map(|line| line.text).collect();
        Ok(Some(Citation {
            url: String::new(),
            kind: self.setting("type").map_or(Ok(usual), kind)?,
            link,
            quote: self.quote.first().map(|first| Field {
                value: written::with_single_spaces(&lines.join(" ")),
                span: first.span.start..span.end,
            }),
            reason: Some(reasons.collect::<Vec<_>>().join(" ")).filter(|reason| !reason.is_empty()),
            issue: self.setting("tracking-issue").map(Value::field),
            is_table: false,
            span,
        }))
    }
}

/// A web address, or the path of a spec's file.
fn is_link(text: &str) -> bool {
    let address = text.split('#').next().unwrap_or_default().to_lowercase();
    address.starts_with("http://")
        || address.starts_with("https://")
        || [".md", ".mdx", ".txt"].iter().any(|end| address.ends_with(end))
}
