//! The ways to read a row's text: as it stands, or as pieces with ` / `, `...` and `[inserts]` between them.

use super::{
    markup::{self, closing},
    thresholds::{FEWEST_WORDS_TO_MOVE, WORDS_OF_A_RULE},
};
use crate::text::{
    code::Spelling,
    keyword::{self, Keyword, Level},
    sentences, words, wrapping, written,
};

#[derive(Default)]
pub(super) struct Quote {
    /// The text as one part, then, if it has a ` / `, as several.
    pub(super) splits: Vec<Vec<Part>>,
    parts: Vec<String>,
}

/// What stands between two ` / `. It is word for word when any of its chains is.
pub(super) type Part = Vec<Chain>;

/// Pieces that come in order on one page.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Chain {
    pub(super) pieces: Vec<Piece>,
    /// The normal words of an insert after the last piece.
    pub(super) afterword: String,
    /// Whether `...` follows the last piece.
    pub(super) ends_elided: bool,
    /// The last keyword before the ` / ` that it follows, under which its reader will read it.
    pub(super) claimed: Option<Keyword>,
    /// Whether it may start and end anywhere, as a citation may.
    pub(super) is_free: bool,
}

impl Chain {
    pub(super) fn word_count(&self) -> usize {
        self.pieces.iter().map(|piece| words::count(&piece.words)).sum()
    }

    fn of(spelling: Spelling) -> Self {
        let text = spelling.text.trim();
        let is_elided = ELLIPSES.iter().any(|mark| text.starts_with(mark));
        let ends_with = |mark| text.ends_with(mark) || text.trim_end_matches('.').ends_with(mark);
        let (ends_elided, words) = (ELLIPSES.into_iter().any(ends_with), words::normal(text));
        Self {
            pieces: vec![Piece { words, spelling, insert: String::new(), is_elided }],
            ends_elided,
            ..Self::default()
        }
    }
}

pub(super) const ELLIPSES: [&str; 4] = ["...", "…", "[...]", "[…]"];

#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    pub(super) words: String,
    pub(super) spelling: Spelling,
    /// The normal words of an insert before it.
    pub(super) insert: String,
    /// Whether `...` stands before it.
    pub(super) is_elided: bool,
}

/// One sentence of a quote.
pub(crate) struct Claim {
    pub(super) text: String,
    /// Its normal words without the author's inserts.
    pub(super) quoted: String,
}

impl Claim {
    /// A text that has no inserts, whatever brackets it has.
    pub(super) fn whole(text: &str) -> Self {
        Self { text: text.to_owned(), quoted: normal(text) }
    }

    /// Its text as a page would show it, and that text's normal words.
    pub(super) fn rendered(&self) -> (String, String) {
        (self.text.replace('`', ""), normal(&self.text))
    }
}

enum Segment<'a> {
    Quoted(&'a str),
    Insert(&'a str),
    Elision,
}

impl Quote {
    pub(super) fn new(text: &str) -> Self {
        let written = written::with_single_spaces(text);
        let plain = markup::strip(&written);
        let parts: Vec<String> = split_outside_code(&plain, " / ").into_iter().map(str::to_owned).collect();
        // Brackets, slashes, dots and backticks can be text on the page, so the quote is tried whole before it is split.
        let literal = written.contains('`').then(|| Chain::of(Spelling::of_literal(&written)));
        let may_have_wrapped = plain.contains("- ") || plain.contains("/ ");
        let joined = may_have_wrapped.then(|| wrapping::with_whole_words(&plain));
        let others = Some(&plain).filter(|plain| **plain != written).into_iter().chain(&joined);
        let mut whole: Vec<Chain> =
            literal.into_iter().chain([&written].into_iter().chain(others).map(|text| unbroken(text))).collect();
        let has_gaps = plain.contains(['[', '…']) || plain.contains("...");
        whole.extend((parts.len() == 1 && has_gaps).then(|| broken(&plain)));
        let mut splits = vec![vec![tidy(whole)]];
        if parts.len() > 1 {
            let mut in_force = None;
            let each = parts.iter().map(|part| {
                let claimed = in_force;
                in_force = keyword::keywords(&normal(part)).last().or(claimed);
                tidy([unbroken(part), broken(part)].map(|chain| Chain { claimed, ..chain }).into())
            });
            splits.push(each.filter(|part| !part.is_empty()).collect());
        }
        splits.retain(|parts| parts.first().is_some_and(|part| !part.is_empty()));
        Self { splits, parts }
    }

    /// The same, as a row or as a citation.
    pub(super) fn cut_freely(mut self, is_free: bool) -> Self {
        self.splits.iter_mut().flatten().flatten().for_each(|chain| chain.is_free = is_free);
        self
    }

    /// Whether it is a citation of so few words that, unless they are a whole statement, they count only where it links.
    pub(super) fn is_slight(&self) -> bool {
        let is_slight = |chain: &Chain| chain.is_free && chain.word_count() < FEWEST_WORDS_TO_MOVE;
        self.splits.first().is_some_and(|parts| parts.iter().flatten().all(is_slight))
    }

    pub(super) fn claims(&self) -> Vec<Claim> {
        let mut claims: Vec<Claim> = Vec::new();
        for part in &self.parts {
            // An annotation may hold sentences of its own, which are no claims about the spec.
            let body = part.strip_suffix(annotation(part).unwrap_or_default()).unwrap_or(part).trim_end();
            for text in sentences::split(body).flat_map(|span| rules_in(&body[span])) {
                let quoted = broken(text).pieces.into_iter().map(|piece| piece.words).collect();
                claims.push(Claim { text: text.to_owned(), quoted });
            }
            if let Some(last) = claims.last_mut() {
                last.text.push_str(&part[body.len()..]);
            }
        }
        claims.retain(|claim| !claim.quoted.is_empty());
        claims
    }
}

/// The `[insert]` that a text ends with, and any full stop after it.
fn annotation(text: &str) -> Option<&str> {
    let body = text.trim_end_matches(['.', ' ', '\n']);
    match segments(body).last()? {
        Segment::Insert(insert) => Some(&text[body.len() - insert.len() - 2..]),
        _ => None,
    }
}

/// A quote without the markup that came along with it, apart from backticks.
pub(crate) fn plain(text: &str) -> String {
    markup::strip(&written::with_single_spaces(text))
}

/// The same without its inserts.
pub(crate) fn without_inserts(text: &str) -> String {
    let text = plain(text);
    let kept = |segment| match segment {
        Segment::Quoted(quoted) => quoted,
        Segment::Insert(_) => " ",
        Segment::Elision => "...",
    };
    segments(&text).into_iter().map(kept).collect()
}

/// The words of each `[insert]`.
pub(crate) fn inserts(text: &str) -> Vec<String> {
    let text = if text.contains(['[', '&']) { plain(text) } else { String::new() };
    let insert = |segment| if let Segment::Insert(insert) = segment { Some(str::to_owned(insert)) } else { None };
    segments(&text).into_iter().filter_map(insert).collect()
}

/// Authors join whole rules with a semicolon. Each half of such a sentence has a subject and a keyword of its own.
fn rules_in(sentence: &str) -> Vec<&str> {
    let is_rule =
        |half: &&str| half.split_whitespace().count() >= WORDS_OF_A_RULE && Level::of(&words::normal(half)).is_some();
    let halves: Vec<&str> = sentence.split("; ").collect();
    if halves.iter().all(is_rule) { halves } else { vec![sentence] }
}

fn tidy(mut chains: Vec<Chain>) -> Part {
    chains.dedup();
    chains.retain(|chain| chain.pieces.first().is_some_and(|piece| !piece.words.is_empty()));
    chains
}

/// A backtick does not part a word: `` `Tool`s `` is rendered as one.
fn normal(text: &str) -> String {
    words::normal(&text.replace('`', ""))
}

fn unbroken(text: &str) -> Chain {
    Chain::of(Spelling::of_marked(text))
}

fn broken(text: &str) -> Chain {
    let mut chain = Chain::default();
    for segment in segments(text) {
        match segment {
            Segment::Insert(insert) if !ELLIPSES.contains(&insert.trim()) => {
                words::append_normal(insert, &mut chain.afterword)
            }
            Segment::Insert(_) | Segment::Elision => chain.ends_elided = true,
            Segment::Quoted(quoted) => {
                let spelling = Spelling::of_marked(quoted);
                let words = words::normal(&spelling.text);
                if !words.is_empty() {
                    let (insert, is_elided) =
                        (std::mem::take(&mut chain.afterword), std::mem::take(&mut chain.ends_elided));
                    chain.pieces.push(Piece { words, spelling, insert, is_elided });
                }
            }
        }
    }
    chain
}

fn segments(text: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    let (mut start, mut in_code) = (0, false);
    for (at, character) in text.char_indices() {
        let rest = &text[at..];
        // `items[0]` is code even without backticks.
        let stands_apart = || !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == ']');
        let gap = match character {
            _ if at < start => None,
            '`' => {
                in_code = !in_code && rest[1..].contains('`');
                None
            }
            _ if in_code => None,
            '…' => Some((Segment::Elision, '…'.len_utf8())),
            '.' if rest.starts_with("...") => Some((Segment::Elision, 3)),
            '[' if stands_apart() && !rest.starts_with("[]") => {
                closing(rest, '[', ']').map(|end| (Segment::Insert(&rest[1..end]), end + 1))
            }
            _ => None,
        };
        if let Some((gap, length)) = gap {
            segments.extend([Segment::Quoted(&text[start..at]), gap]);
            start = at + length;
        }
    }
    segments.extend((start < text.len()).then(|| Segment::Quoted(&text[start..])));
    segments
}

fn split_outside_code<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, _) in text.contains(separator).then(|| text.match_indices(separator)).into_iter().flatten() {
        let before = &text[start..at];
        let in_insert = before.rfind('[') > before.rfind(']');
        if before.matches('`').count().is_multiple_of(2) && !in_insert {
            parts.push(before);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}
