//! Parses a row's text into the patterns that are looked for.
//!
//! A quote may have parts with ` / ` between them, which can be anywhere in the spec. A part may have pieces with `...`
//! or an `[insert]` between them, which must be in order on one page. Since those signs can also be text on the page, a
//! quote is first tried as one piece.

use super::{
    markup::{self, closing},
    thresholds::{MIN_WORDS_TO_MOVE, SHORT_PHRASE},
    tokens::Tokens,
};
use crate::text::{
    code::Spelling,
    keyword::{self, Keyword},
    sentences, words, wrapping, written,
};

pub(super) struct Quote {
    /// The text as the row has it.
    pub(super) text: String,
    /// The ways to split the text into parts: as a single part, and then at each ` / ` if it has any.
    pub(super) splits: Vec<Vec<QuotePart>>,
}

/// The ways to read one part of a quote. The part is word for word when any of these patterns matches.
pub(super) type QuotePart = Vec<Pattern>;

/// A sequence of pieces that must be in order on one page.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Pattern {
    pub(super) pieces: Vec<Piece>,
    /// The normal words of an insert after the last piece.
    pub(super) final_insert: String,
    /// Whether `...` follows the last piece.
    pub(super) ends_elided: bool,
    /// The last keyword of the earlier parts. A reader of the quote takes it to apply to this part too.
    pub(super) earlier_keyword: Option<Keyword>,
    /// A citation may start and end anywhere in a sentence.
    pub(super) is_citation: bool,
}

impl Pattern {
    pub(super) fn word_count(&self) -> usize {
        self.pieces.iter().map(|piece| words::count(&piece.words)).sum()
    }

    fn of_one_piece(spelling: Spelling) -> Self {
        let text = spelling.text.trim();
        let is_elided = ELLIPSES.iter().any(|mark| text.starts_with(mark));
        let ends_with = |mark| text.ends_with(mark) || text.trim_end_matches('.').ends_with(mark);
        let (ends_elided, words) = (ELLIPSES.into_iter().any(ends_with), words::normal(text));
        let piece = Piece { words, spelling, insert: String::new(), is_elided };
        Self { pieces: vec![piece], ends_elided, ..Self::default() }
    }
}

pub(super) const ELLIPSES: [&str; 4] = ["...", "…", "[...]", "[…]"];

/// Words of a quote that must be next to each other in the spec.
#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    /// The words in normal form.
    pub(super) words: String,
    pub(super) spelling: Spelling,
    /// The normal words of an insert before the piece.
    pub(super) insert: String,
    /// Whether `...` comes before the piece.
    pub(super) is_elided: bool,
}

/// One sentence of a quote, for which a rewording is looked for.
pub(super) struct QuoteSentence {
    /// The sentence with its inserts, and with backticks around code.
    pub(super) text: String,
    /// The normal words of `text`.
    pub(super) words: String,
    /// The normal words without the inserts.
    pub(super) quoted: String,
}

impl QuoteSentence {
    /// Takes a text in which square brackets are no inserts.
    pub(super) fn literal(text: &str) -> Self {
        let words = words::normal_of_marked(text);
        Self { text: text.to_owned(), quoted: words.clone(), words }
    }

    pub(super) fn tokens(&self) -> Tokens<'_> {
        Tokens::of(&self.text.replace('`', ""), &self.words)
    }
}

enum Segment<'a> {
    Quoted(&'a str),
    Insert(&'a str),
    Elision,
}

impl Quote {
    pub(super) fn new(text: &str, is_citation: bool) -> Self {
        let written = written::with_single_spaces(text);
        let plain = markup::strip(&written);
        let parts = split_into_parts(&plain);

        let mut whole = Vec::new();
        if written.contains('`') {
            whole.push(Pattern::of_one_piece(Spelling::of_literal(&written)));
        }
        let unwrapped = wrapping::with_whole_words(&plain);
        let mut spellings = vec![&written, &plain, &unwrapped];
        spellings.dedup();
        whole.extend(spellings.into_iter().map(|text| in_one_piece(text)));
        if parts.len() == 1 && (plain.contains(['[', '…']) || plain.contains("...")) {
            whole.push(in_pieces(&plain));
        }
        let mut splits = vec![vec![usable(whole)]];

        if parts.len() > 1 {
            let (mut split, mut earlier_keyword) = (Vec::new(), None);
            for part in parts {
                let patterns = [in_one_piece(part), in_pieces(part)];
                split.push(usable(patterns.map(|pattern| Pattern { earlier_keyword, ..pattern }).into()));
                earlier_keyword = keyword::keywords(&words::normal_of_marked(part)).last().or(earlier_keyword);
            }
            splits.push(split.into_iter().filter(|part| !part.is_empty()).collect());
        }
        splits.retain(|parts| parts.first().is_some_and(|part| !part.is_empty()));
        splits.iter_mut().flatten().flatten().for_each(|pattern| pattern.is_citation = is_citation);
        Self { text: text.to_owned(), splits }
    }

    /// Whether this is a citation of so few words that they may occur in another section by chance.
    pub(super) fn is_short_citation(&self) -> bool {
        let is_short = |pattern: &Pattern| pattern.is_citation && pattern.word_count() < MIN_WORDS_TO_MOVE;
        self.splits.first().is_some_and(|parts| parts.iter().flatten().all(is_short))
    }

    pub(super) fn sentences(&self) -> Vec<QuoteSentence> {
        let mut all = Vec::new();
        for part in split_into_parts(&plain(&self.text)) {
            // A final insert may hold sentences of its own, which say nothing about the spec. It goes with the last one.
            let body = part.strip_suffix(final_insert(part).unwrap_or_default()).unwrap_or(part).trim_end();
            let mut texts = sentences::split(body).flat_map(|span| rules_in(&body[span])).peekable();
            while let Some(text) = texts.next() {
                let quoted = in_pieces(text).pieces.into_iter().map(|piece| piece.words).collect();
                let text = if texts.peek().is_some() { text.to_owned() } else { [text, &part[body.len()..]].concat() };
                all.push(QuoteSentence { words: words::normal_of_marked(&text), text, quoted });
            }
        }
        all.retain(|sentence| !sentence.quoted.is_empty());
        all
    }
}

/// Gives the `[insert]` that a text ends with, together with any full stop after it.
fn final_insert(text: &str) -> Option<&str> {
    let body = text.trim_end_matches(['.', ' ', '\n']);
    match segments(body).last()? {
        Segment::Insert(insert) => Some(&text[body.len() - insert.len() - 2..]),
        _ => None,
    }
}

/// Removes the markup that was copied along with a quote, apart from backticks.
pub(crate) fn plain(text: &str) -> String {
    markup::strip(&written::with_single_spaces(text))
}

/// Removes the markup and the `[inserts]` from a quote.
pub(crate) fn without_inserts(text: &str) -> String {
    let text = plain(text);
    let kept = |segment| match segment {
        Segment::Quoted(quoted) => quoted,
        Segment::Insert(_) => " ",
        Segment::Elision => "...",
    };
    segments(&text).into_iter().map(kept).collect()
}

/// Lists the text of each `[insert]` of a quote.
pub(crate) fn inserts(text: &str) -> Vec<String> {
    let text = plain(text);
    let insert = |segment| if let Segment::Insert(insert) = segment { Some(str::to_owned(insert)) } else { None };
    segments(&text).into_iter().filter_map(insert).collect()
}

/// Splits a sentence at its semicolons, if each part has a keyword and room for a subject and an action of its own.
fn rules_in(sentence: &str) -> Vec<&str> {
    let is_rule = |part: &&str| part.split_whitespace().count() > 2 * SHORT_PHRASE && keyword::is_in(part);
    let parts: Vec<&str> = sentence.split("; ").collect();
    if parts.iter().all(is_rule) { parts } else { vec![sentence] }
}

/// Drops the patterns that are repeated or have no words.
fn usable(mut patterns: Vec<Pattern>) -> QuotePart {
    patterns.dedup();
    patterns.retain(|pattern| pattern.pieces.first().is_some_and(|piece| !piece.words.is_empty()));
    patterns
}

fn in_one_piece(text: &str) -> Pattern {
    Pattern::of_one_piece(Spelling::of_marked(text))
}

/// Splits a part of a quote at each `...` and `[insert]`.
fn in_pieces(text: &str) -> Pattern {
    let mut pattern = Pattern::default();
    for segment in segments(text) {
        match segment {
            Segment::Insert(insert) if !ELLIPSES.contains(&insert.trim()) => {
                words::append_normal(insert, &mut pattern.final_insert)
            }
            Segment::Insert(_) | Segment::Elision => pattern.ends_elided = true,
            Segment::Quoted(quoted) => {
                let spelling = Spelling::of_marked(quoted);
                let words = words::normal(&spelling.text);
                if !words.is_empty() {
                    let (insert, is_elided) =
                        (std::mem::take(&mut pattern.final_insert), std::mem::take(&mut pattern.ends_elided));
                    pattern.pieces.push(Piece { words, spelling, insert, is_elided });
                }
            }
        }
    }
    pattern
}

fn segments(text: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    let (mut start, mut in_code) = (0, false);
    for (at, character) in text.char_indices() {
        let rest = &text[at..];
        // `items[0]` is code even without backticks.
        let starts_word = || !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == ']');
        let gap = match character {
            _ if at < start => None,
            '`' => {
                in_code = !in_code && rest[1..].contains('`');
                None
            }
            _ if in_code => None,
            '…' => Some((Segment::Elision, '…'.len_utf8())),
            '.' if rest.starts_with("...") => Some((Segment::Elision, 3)),
            '[' if starts_word() && !rest.starts_with("[]") => {
                closing(rest, '[', ']').map(|end| (Segment::Insert(&rest[1..end]), end + 1))
            }
            _ => None,
        };
        if let Some((gap, length)) = gap {
            segments.extend([Segment::Quoted(&text[start..at]), gap]);
            start = at + length;
        }
    }
    if start < text.len() {
        segments.push(Segment::Quoted(&text[start..]));
    }
    segments
}

/// Splits a quote at each ` / ` that is outside code and inserts.
fn split_into_parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, separator) in text.match_indices(" / ") {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_tried_whole_before_it_is_split() {
        let quote = Quote::new("It MUST ... send `up / down` [now] / the items[0]", false);
        let words = |pattern: &Pattern| pattern.pieces.iter().map(|piece| piece.words.clone()).collect::<Vec<_>>();
        assert_eq!(words(&quote.splits[0][0][0]), ["it MUST send up down now the items 0 "]);
        let [first, second] = &quote.splits[1][..] else { panic!("the quote has two parts") };
        assert_eq!(words(&first[1]), ["it MUST ", "send up down "]);
        assert_eq!(words(&second[0]), ["the items 0 "]);
        assert_eq!(second[0].earlier_keyword, Keyword::parse("MUST"));
    }

    #[test]
    fn the_sentences_of_a_final_insert_are_not_quoted() {
        let sentences = Quote::new("Keys MUST rotate. Ids MUST differ. [Checked. Twice.]", false).sentences();
        assert_eq!(
            sentences.iter().map(|each| &each.quoted).collect::<Vec<_>>(),
            ["keys MUST rotate ", "ids MUST differ "]
        );
    }
}
