//! The run of words that a stale citation stood on, by the fewest edits of words.
//!
//! A citation is one unbroken passage, cut anywhere. "packet uses a type of 0x2" is now "packet uses a type of 0x02", in
//! the middle of a long sentence that would not seem like it as a whole.

use std::ops::Range;

use super::{Fuzzy, change};
use crate::{
    locate::{
        location::{Location, QuoteState},
        quote::{Claim, plain},
        thresholds::{MOST_ALIGNED, WORDS_PER_EDIT},
    },
    spec::{SentenceId, Spec, Target, page::Page},
    text::words,
};

struct Passage {
    sentences: Range<usize>,
    text: String,
}

impl Fuzzy<'_, '_> {
    /// In the section that the citation links.
    pub(in crate::locate) fn passage(&self, text: &str, target: &Target) -> Option<Location> {
        let (id, page) = (target.page?, self.spec.page(target.page?));
        let Passage { sentences, text: current } =
            nearest(page, page.sections[target.section?].sentences.clone(), text)?;
        let touched: Vec<SentenceId> = sentences.map(|index| SentenceId { page: id, index }).collect();
        let counts = touched.iter().any(|&id| self.spec.is_normative(id, target))
            && !touched.iter().any(|&id| (self.is_taken)(id));
        let last = *touched.last().filter(|_| counts)?;
        Some(Location {
            quote: QuoteState::Reworded,
            change: change::to_texts(&Claim::whole(&plain(text)), [current.as_str()], page, last.index),
            found: vec![touched[0]],
            covers: touched.clone(),
            current: Some(current),
            touched,
            ..Location::default()
        })
    }
}

/// The spec's words for a citation of these sentences: cut as it was, if it is still like them, and else whole.
pub(crate) fn citation_of(spec: &Spec, sentences: &[SentenceId], text: &str) -> String {
    let mut sentences = sentences.to_vec();
    sentences.sort_unstable();
    let alike = sentences
        .first()
        .zip(sentences.last())
        .filter(|(first, last)| first.page == last.page)
        .and_then(|(first, last)| nearest(spec.page(first.page), first.index..last.index + 1, text));
    alike.map_or_else(|| spec.as_quote(&spec.principal(&sentences)), |passage| passage.text)
}

fn nearest(page: &Page, scope: Range<usize>, text: &str) -> Option<Passage> {
    let normal = words::normal(&plain(text).replace('`', ""));
    let wanted: Vec<&str> = words::split(&normal).collect();
    let of_sentence =
        |at: usize| words::split(page.words_of(at)).enumerate().map(move |(number, word)| (at, number, word));
    let all: Vec<_> = scope.flat_map(of_sentence).take(MOST_ALIGNED / wanted.len().max(1)).collect();

    // For each start of the quote, the fewest edits that end on this word, and the word that they begin on.
    let mut column: Vec<(usize, usize)> = (0..=wanted.len()).map(|edits| (edits, 0)).collect();
    let mut best: Option<(usize, usize, usize)> = None;
    for (at, &(sentence, _, word)) in all.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut column[0], (0, at + 1));
        for (row, ours) in (1..).zip(&wanted) {
            // A word that differs at either end belongs to the passage, as long as it is in the same sentence.
            let crosses = row == 1 && all.get(at + 1).is_some_and(|next| next.0 != sentence) && *ours != word;
            let replaced = (diagonal.0 + usize::from(*ours != word) + usize::from(crosses), diagonal.1);
            let others = [column[row], column[row - 1]].map(|(edits, start)| (edits + 1, start));
            diagonal = column[row];
            column[row] = others.into_iter().fold(replaced, |best, other| if other.0 < best.0 { other } else { best });
        }
        let (edits, start) = column[wanted.len()];
        let goes_on = |(least, from, end): (usize, usize, usize)| {
            (least, from, end + 1, all[end].0) == (edits, start, at, sentence)
        };
        if start <= at && best.is_none_or(|best| edits < best.0 || goes_on(best)) {
            best = Some((edits, start, at));
        }
    }
    let (_, start, end) = best.filter(|(edits, ..)| edits * WORDS_PER_EDIT <= wanted.len())?;
    let ((first, from, _), (last, to, _)) = (all[start], all[end]);
    // Punctuation that clings to a word goes with it, and a citation that ended its sentence still does.
    let (opening, closing) = (page.text_of(first), page.text_of(last));
    let begin =
        opening[..words::spans(opening).get(from)?.start].trim_end_matches(|each: char| !each.is_whitespace()).len();
    let rest = closing[words::spans(closing).get(to)?.end..].trim_start_matches(|each: char| !each.is_whitespace());
    let left_out = if text.trim_end().ends_with('.') { 0 } else { rest.len() };
    let span = page.sentences[first].text_span().start + begin..page.sentences[last].text_span().end - left_out;
    let ends_bare = text.trim_end().ends_with(char::is_alphanumeric);
    let text = page.marked(span).trim_end_matches(|last| ends_bare && matches!(last, ',' | ';')).to_owned();
    Some(Passage { sentences: first..last + 1, text })
}
