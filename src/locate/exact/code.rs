//! Code is exact, although the words that found a piece are blind to case and punctuation.
//!
//! `tools/list` and `tools.list` have the same two words. But what stands between them is within code, so it must be the
//! same. So must the `_` before `_meta`, and a quote that ends on `application/json` ends inside `application/json-seq`.

use std::ops::Range;

use super::stretch::Run;
use crate::{
    locate::quote::Piece,
    spec::page::Page,
    text::{
        code::{Spelling, untypeset},
        words,
    },
};

/// A text, with the words of it that were matched.
struct Side<'a> {
    text: &'a str,
    code: Vec<Range<usize>>,
    words: &'a [Range<usize>],
    /// From the word before those to the word after them.
    reach: Range<usize>,
}

pub(super) fn is_the_same(page: &Page, piece: &Piece, run: &Run) -> bool {
    if matches!(&run[..], [only] if page.text_of(only.sentence) == piece.spelling.text) {
        return true;
    }
    let (spelling, all) = spelled(page, run);
    let first = words::split(&page.words_of(run[0].sentence)[..run[0].words.start]).count();
    let quoted = words::spans(&piece.spelling.text);
    let ours = Side::new(&piece.spelling, &quoted, 0..quoted.len());
    let theirs = Side::new(&spelling, &all, first..first + quoted.len());
    ours.is_kept_by(&theirs) && theirs.is_kept_by(&ours)
}

/// The sentences of a run as one text, and its words.
fn spelled(page: &Page, run: &Run) -> (Spelling, Vec<Range<usize>>) {
    let (mut whole, mut all) = (Spelling::default(), Vec::new());
    for (at, stretch) in run.iter().enumerate() {
        let own = page.sentences[stretch.sentence].text_span();
        // A cell that is all punctuation is no sentence, and stands between two.
        let is_followed = run.get(at + 1).is_some_and(|next| next.sentence == stretch.sentence + 1);
        let end = if is_followed { page.sentences[stretch.sentence + 1].text_span().start } else { own.end };
        let (part, offset) = (page.spelling(own.start..end), whole.text.len());
        let shifted = |span: Range<usize>| span.start + offset..span.end + offset;
        all.extend(words::spans(page.text_of(stretch.sentence)).into_iter().map(shifted));
        whole.spans.extend(part.spans.into_iter().map(shifted));
        whole.text.extend([&part.text, " "]);
    }
    (whole, all)
}

impl<'a> Side<'a> {
    fn new(spelling: &'a Spelling, all: &'a [Range<usize>], matched: Range<usize>) -> Self {
        let start = matched.start.checked_sub(1).map_or(0, |before| all[before].end);
        let end = all.get(matched.end).map_or(spelling.text.len(), |after| after.start);
        Self { text: &spelling.text, code: spelling.code(), words: &all[matched], reach: start..end }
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
            let plain = |text: &str, span: Range<usize>| untypeset(&text[span]).collect::<String>();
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
                && untypeset(&self.text[ours]).eq(untypeset(&other.text[body(other)]))
                && plain(other.text, other.gap(inside.start)).ends_with(plain(self.text, before).trim_start())
                && plain(other.text, other.gap(inside.end)).starts_with(plain(self.text, after).trim_end())
        })
    }
}
