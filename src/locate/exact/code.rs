//! Code is exact, although the words that found a piece are blind to case and punctuation.
//!
//! `tools/list` and `tools.list` have the same two words. But what stands between them is within code, so it must be the
//! same. So must the `_` before `_meta`, and a quote that ends on `application/json` ends inside `application/json-seq`.

use std::{borrow::Cow, ops::Range};

use super::{
    desk::{Desk, Spelled},
    stretch::Run,
};
use crate::{
    locate::quote::Piece,
    text::{code::untypeset_text, words, written},
};

/// A text, with the words of it that were matched.
struct Side<'a> {
    text: &'a str,
    code: &'a [Range<usize>],
    words: &'a [Range<usize>],
    /// From the word before those to the word after them.
    reach: Range<usize>,
}

pub(super) fn is_the_same(desk: &Desk, piece: &Piece, run: &Run) -> bool {
    let page = desk.page;
    let whole =
        page.sentences[run[0].sentence].text_span().start..page.sentences[run[run.len() - 1].sentence].text_span().end;
    // Its length spares a long sentence the comparison.
    if whole.len() <= 2 * piece.spelling.text.len() && written::on_one_line(&page.text[whole]) == piece.spelling.text {
        return true;
    }
    let (quoted, written) = (Spelled::of(piece.spelling.clone()), desk.spelled(run));
    let first = words::count(&page.words_of(run[0].sentence)[..run[0].words.start]);
    let ours = Side::new(&quoted, 0..quoted.words.len());
    let theirs = Side::new(&written, first..first + quoted.words.len());
    ours.is_kept_by(&theirs) && theirs.is_kept_by(&ours)
}

fn plain(text: &str, span: Range<usize>) -> Cow<'_, str> {
    untypeset_text(&text[span])
}

impl<'a> Side<'a> {
    fn new(Spelled { text, code, words }: &'a Spelled, matched: Range<usize>) -> Self {
        let start = matched.start.checked_sub(1).map_or(0, |before| words[before].end);
        let end = words.get(matched.end).map_or(text.len(), |after| after.start);
        Self { text, code, words: &words[matched], reach: start..end }
    }

    /// What stands before a word. One past the last word is what stands after that.
    fn gap(&self, word: usize) -> Range<usize> {
        let start = word.checked_sub(1).map_or(self.reach.start, |before| self.words[before].end);
        start..self.words.get(word).map_or(self.reach.end, |word| word.start)
    }

    fn is_kept_by(&self, other: &Self) -> bool {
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
            let ours = body(self);
            let (before, after) = (code.start.min(ours.start)..ours.start, ours.end..code.end.max(ours.end));
            let is_cut = code.start < self.reach.start || code.end > self.reach.end;
            !is_cut
                && plain(self.text, ours) == plain(other.text, body(other))
                && plain(other.text, other.gap(inside.start)).ends_with(plain(self.text, before).trim_start())
                && plain(other.text, other.gap(inside.end)).starts_with(plain(self.text, after).trim_end())
        })
    }
}
