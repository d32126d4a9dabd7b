//! Checks that the code in a match is spelled the same. The normal words that found it ignore case and punctuation.
//!
//! `tools/list` and `tools.list` have the same two words. But the sign between them is within code, so it must be the
//! same. So must the `_` before `_meta`. A quote that ends on `application/json` does not match `application/json-seq`.

use std::{borrow::Cow, ops::Range};

use super::{
    on_page::PieceMatch,
    token_cache::{SpelledText, TokenCache},
};
use crate::{
    judge::locate::quote::Piece,
    text::{code::untypeset_text, words, written},
};

/// The text of the quote or of the page, with the byte ranges of its code and of the matched words.
struct Side<'a> {
    text: &'a str,
    code: &'a [Range<usize>],
    words: &'a [Range<usize>],
    /// The bytes between the word before the match and the word after it.
    reach: Range<usize>,
}

pub(super) fn is_the_same(cache: &TokenCache, piece: &Piece, matched: &PieceMatch) -> bool {
    let page = cache.page;
    let whole = page.sentences[matched[0].sentence].text_span().start
        ..page.sentences[matched[matched.len() - 1].sentence].text_span().end;
    // Most quotes are a copy of whole sentences. The test of length keeps this quick for a piece of a long one.
    if whole.len() <= 2 * piece.spelling.text.len() && written::on_one_line(&page.text[whole]) == piece.spelling.text {
        return true;
    }
    let (quoted, written) = (SpelledText::of(piece.spelling.clone()), cache.spelled(matched));
    let first = words::count(&page.words_of(matched[0].sentence)[..matched[0].words.start]);
    let in_quote = Side::new(&quoted, 0..quoted.words.len());
    let on_page = Side::new(&written, first..first + quoted.words.len());
    in_quote.has_its_code_in(&on_page) && on_page.has_its_code_in(&in_quote)
}

fn plain(text: &str, span: Range<usize>) -> Cow<'_, str> {
    untypeset_text(&text[span])
}

impl<'a> Side<'a> {
    fn new(SpelledText { text, code, words }: &'a SpelledText, matched: Range<usize>) -> Self {
        let start = matched.start.checked_sub(1).map_or(0, |before| words[before].end);
        let end = words.get(matched.end).map_or(text.len(), |after| after.start);
        Self { text, code, words: &words[matched], reach: start..end }
    }

    /// The bytes before the matched word with this number. The number after the last word gives the bytes after it.
    fn gap(&self, word: usize) -> Range<usize> {
        let start = word.checked_sub(1).map_or(self.reach.start, |before| self.words[before].end);
        start..self.words.get(word).map_or(self.reach.end, |word| word.start)
    }

    /// Whether each piece of code on this side is spelled the same on the other side.
    fn has_its_code_in(&self, other: &Self) -> bool {
        let last = self.words.len();
        self.code.iter().filter(|code| code.start < self.reach.end && code.end > self.reach.start).all(|code| {
            let inside = self.words.partition_point(|word| word.end <= code.start)
                ..self.words.partition_point(|word| word.start < code.end);
            if inside.is_empty() {
                // Where the quote cuts its sentence, signs beside the cut belong to what it leaves out.
                let is_left_out = (inside.start == 0 && self.reach.start > 0)
                    || (inside.start == last && self.reach.end < self.text.len());
                return is_left_out
                    || plain(other.text, other.gap(inside.start)).contains(plain(self.text, code.clone()).trim());
            }
            let body = |side: &Self| side.words[inside.start].start..side.words[inside.end - 1].end;
            let own = body(self);
            let (before, after) = (code.start.min(own.start)..own.start, own.end..code.end.max(own.end));
            let is_cut = code.start < self.reach.start || code.end > self.reach.end;
            !is_cut
                && plain(self.text, own) == plain(other.text, body(other))
                && plain(other.text, other.gap(inside.start)).ends_with(plain(self.text, before).trim_start())
                && plain(other.text, other.gap(inside.end)).starts_with(plain(self.text, after).trim_end())
        })
    }
}
