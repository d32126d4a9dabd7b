//! Parses citations in comments, without knowing the programming language.
//!
//! A citation is a `//= URL` line, then optional `//= key=value` lines, then the quote on `//#` lines. Whatever
//! punctuation comes before the first `=` is taken as the comment prefix, so `*=`, `--=` and `# //=` work too. A
//! formatter may have put a space between the prefix and the `=` or `#`.

use std::ops::Range;

use super::{Citation, CitationKind, Syntax, invalid};
use crate::{
    finding::Finding,
    rows::Field,
    source::Source,
    spec::is_web_url,
    text::{self, written},
};

/// The longest comment prefix that is recognized. `<!-- //` is the longest one known to be in use.
const MAX_PREFIX_BYTES: usize = 8;
const KEYS: [&str; 8] = ["source", "type", "occurrence", "reason", "tracking-issue", "feature", "level", "format"];
/// The opening and closing delimiters of block comments and docstrings in common languages.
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

/// Returns the byte range of the text on each quote line of the citation that starts at the byte `start`.
pub(crate) fn quote_lines(text: &str, start: usize) -> Vec<Range<usize>> {
    let Some(mut block) = text[start..].find('=').and_then(|at| CitationComment::opening_at(text, start + at)) else {
        return Vec::new();
    };
    block.read_lines(text);
    block.quote.into_iter().filter(|line| !line.text.is_empty()).map(|line| line.span).collect()
}

/// Whether `code` ends inside a comment or docstring with these delimiters.
fn ends_inside(code: &str, opener: &str, closer: &str) -> bool {
    if opener == closer {
        return code.matches(opener).count() % 2 == 1;
    }
    let unclosed = code.rfind(closer).map_or(code, |at| &code[at + closer.len()..]);
    // A real comment opener has space around it, unlike the lookalikes in `"src/*"` and `(*pointer)`.
    unclosed.match_indices(opener).any(|(at, _)| {
        let after = unclosed[at + opener.len()..].trim_start_matches(|each: char| each.is_ascii_punctuation());
        !unclosed[..at].ends_with(|last: char| last.is_alphanumeric() || "\"'.".contains(last))
            && !after.starts_with(|next: char| !next.is_whitespace())
    })
}

/// The text on a citation's line after the `//=` or `//#`, with its byte range in the file.
#[derive(Clone)]
struct CommentText<'a> {
    text: &'a str,
    span: Range<usize>,
}

impl<'a> CommentText<'a> {
    /// Trims `text`, which ends at the byte `end` of its file.
    fn trimmed(text: &'a str, end: usize) -> Self {
        let start = end - text.trim_start().len();
        Self { text: text.trim(), span: start..start + text.trim().len() }
    }

    fn field(&self) -> Field {
        Field { value: self.text.to_owned(), span: self.span.clone() }
    }

    /// Splits a `key=value` line. A line without a key is the link, which may contain a `=` itself, and gets the key
    /// `source`.
    fn key_and_value(&self) -> (&'a str, Self) {
        let is_key =
            |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte));
        let keyed = self.text.split_once('=').filter(|(key, _)| is_key(key.trim_end()));
        keyed.map_or(("source", self.clone()), |(key, rest)| (key.trim_end(), Self::trimmed(rest, self.span.end)))
    }
}

/// The lines of a comment that may be a citation: the `//=` lines with its settings, and the `//#` lines with its
/// quote.
struct CitationComment<'a> {
    prefix: &'a str,
    start: usize,
    settings: Vec<(&'a str, CommentText<'a>)>,
    quote: Vec<CommentText<'a>>,
}

pub(super) fn read(source: &Source, default_kind: CitationKind, findings: &mut Vec<Finding>) -> Vec<Citation> {
    let (text, mut citations) = (&source.text, Vec::new());
    let mut from = 0;
    while let Some(sign) = memchr::memchr(b'=', &text.as_bytes()[from..]).map(|at| from + at) {
        from = sign + 1;
        let Some(mut block) = CitationComment::opening_at(text, sign) else { continue };
        from = block.read_lines(text);
        match block.into_citation(source, default_kind) {
            Ok(citation) => citations.extend(citation),
            Err(finding) => findings.push(finding),
        }
    }
    citations
}

impl<'a> CitationComment<'a> {
    /// Starts a citation at the `=` at the byte `sign`. Returns `None` unless a comment prefix is all that precedes it
    /// on its line.
    fn opening_at(text: &'a str, sign: usize) -> Option<Self> {
        let is_prefix_char = |each: char| (each.is_ascii_punctuation() && each != '=') || each == ' ' || each == '\t';
        let before = text[..sign].trim_end_matches(is_prefix_char);
        let written = text[before.len()..sign].trim_start();
        let prefix = written.strip_suffix(' ').unwrap_or(written);
        let is_first = before.is_empty() || before.ends_with(['\n', '\r']);
        let is_prefix = (1..=MAX_PREFIX_BYTES).contains(&prefix.len()) && !prefix.ends_with([' ', '\t']);
        // With a space before the `=`, only a link distinguishes a citation from an ordinary comment.
        let has_link = || text[sign + 1..].split_whitespace().next().is_some_and(is_link);
        if !is_first || !is_prefix || (prefix != written && !has_link()) {
            return None;
        }
        Some(Self { prefix, start: sign - written.len(), settings: Vec::new(), quote: Vec::new() })
    }

    /// Collects the citation's settings and quote lines from the file's `text`, and returns the byte where they end.
    fn read_lines(&mut self, text: &'a str) -> usize {
        let mut end = self.start;
        for line in text[self.start..].split_inclusive(['\n', '\r']) {
            if line == "\n" && text[..end].ends_with('\r') {
                end += 1;
                continue;
            }
            let Some((sign, rest)) = self.strip_prefix_from(line) else { break };
            let closer = self.closer_in(text, rest);
            let kept = &rest[..closer.as_ref().map_or(rest.len(), |closer| closer.start)];
            let value = CommentText::trimmed(kept, end + line.len() - rest.len() + kept.len());
            if sign != '=' && !self.is_directive(rest) {
                self.quote.push(value);
            } else if self.quote.is_empty()
                && !(value.key_and_value().0 == "source" && self.setting("source").is_some())
            {
                self.settings.push(value.key_and_value());
            } else {
                break;
            }
            end += line.len();
            // The citation ends with its comment, unless each of its lines is a comment of its own.
            if closer.is_some_and(|closer| !opens_block_comment(self.prefix) || !rest[closer.end..].trim().is_empty()) {
                break;
            }
        }
        end
    }

    /// Finds the delimiter that closes the comment in `rest`, the text of one line. A quote may contain `*/` too, so a
    /// delimiter counts only if a matching comment is open.
    fn closer_in(&self, text: &str, rest: &str) -> Option<Range<usize>> {
        let before =
            &text[text.floor_char_boundary(self.start.saturating_sub(LOOKBACK))..self.start + self.prefix.len()];
        let closer_at = |(opener, closer): (&str, &str)| {
            let at = rest.find(closer)?;
            let is_open = (closer == "*/" && self.prefix.ends_with('*')) || ends_inside(before, opener, closer);
            if is_open { Some(at..at + closer.len()) } else { None }
        };
        DELIMITERS.into_iter().filter_map(closer_at).min_by_key(|closer| closer.start)
    }

    /// Whether a line after a finished quote is code that happens to start like one, as `//#[test]` and `//#endif` do.
    fn is_directive(&self, rest: &str) -> bool {
        rest.starts_with(|first: char| first.is_ascii_lowercase() || first == '[' || first == '!')
            && self.quote.iter().rfind(|line| !line.text.is_empty()).is_some_and(|line| line.text.ends_with('.'))
    }

    /// Removes the comment prefix from a line, and returns the `=`, `#` or `%` after it and the rest of the line. A
    /// comment that opens with `/*` may continue with just `*`.
    fn strip_prefix_from(&self, line: &'a str) -> Option<(char, &'a str)> {
        let line = line.trim_start();
        let rest = match line.strip_prefix(self.prefix) {
            Some(rest) => rest,
            None if self.prefix.ends_with('*') => line.strip_prefix('*')?,
            None => return None,
        };
        let rest = rest.strip_prefix(' ').unwrap_or(rest);
        Some((rest.chars().next()?, rest.strip_prefix(['=', '#', '%'])?))
    }

    fn setting(&self, wanted: &str) -> Option<&CommentText<'a>> {
        // This runs for every line, so searching only the first settings keeps parsing linear on a very long comment.
        self.settings.iter().take(4 * KEYS.len()).find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    /// Whether a comment without a link has a citation's `type`, or something like `wire#2.5` in place of the link.
    fn is_meant_as_citation(&self) -> bool {
        let has_anchor = |text: &str| !text.contains(' ') && text.trim_matches('#').contains('#');
        self.setting("type").is_some_and(|name| CitationKind::named(name.text).is_some())
            || self.setting("source").is_some_and(|link| has_anchor(link.text))
    }

    /// Validates the comment as a citation. Returns `Ok(None)` for text that only looks like one, such as `//=====` or
    /// `*= 2`.
    fn into_citation(mut self, source: &Source, default_kind: CitationKind) -> Result<Option<Citation>, Finding> {
        self.quote.retain(|line| !line.text.is_empty());
        let last = self.quote.last().or(self.settings.last().map(|(_, value)| value));
        let span = self.start..last.map_or(self.start, |last| last.span.end);
        let link = match self.setting("source") {
            // A comment such as "see wire.md" that has no quote is an ordinary comment.
            Some(link)
                if is_link(link.text)
                    && (is_web_url(link.text) || !self.quote.is_empty() || !link.text.contains(' ')) =>
            {
                link.field()
            }
            _ if self.quote.is_empty() || !self.is_meant_as_citation() => return Ok(None),
            _ => {
                return Err(
                    invalid(source, &span, "it has no link").help(format!("start it with `{}= URL`", self.prefix))
                );
            }
        };
        if let Some((key, value)) = self.settings.iter().find(|(key, _)| !KEYS.contains(key)) {
            return Err(
                invalid(source, &value.span, format!("there is no key `{key}`")).suggest(text::nearest(key, KEYS))
            );
        }
        let kind = |name: &CommentText| {
            let known = text::join(&CitationKind::ALL.map(CitationKind::name));
            let unknown = || invalid(source, &name.span, format!("there is no type `{}`", name.text));
            CitationKind::named(name.text).ok_or_else(|| unknown().help(format!("the types are {known}")))
        };
        let occurrence = |number: &CommentText| {
            number.text.parse().map_err(|_| invalid(source, &number.span, "`occurrence` must be 1, 2, 3 and so on"))
        };
        let reasons = self.settings.iter().filter(|(key, _)| *key == "reason").map(|(_, value)| value.text);
        let lines: Vec<&str> = self.quote.iter().map(|line| line.text).collect();
        Ok(Some(Citation {
            url: String::new(),
            kind: self.setting("type").map_or(Ok(default_kind), kind)?,
            link,
            quote: self.quote.first().map(|first| Field {
                value: written::with_single_spaces(&lines.join(" ")),
                span: first.span.start..span.end,
            }),
            reason: Some(reasons.collect::<Vec<_>>().join(" ")).filter(|reason| !reason.is_empty()),
            issue: self.setting("tracking-issue").map(CommentText::field),
            occurrence: self.setting("occurrence").map(occurrence).transpose()?,
            number: None,
            syntax: Syntax::Comment,
            span,
        }))
    }
}

/// Whether `text` is a web URL or the path of a spec file.
fn is_link(text: &str) -> bool {
    let address = text.split('#').next().unwrap_or_default().to_lowercase();
    is_web_url(&address) || [".md", ".mdx", ".txt", ".html"].iter().any(|end| address.ends_with(end))
}
