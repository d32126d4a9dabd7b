//! Aligns a stale citation with the spec's words, to find the excerpt that takes the fewest edits of words.
//!
//! A citation is one unbroken run of words, cut anywhere. When "packet uses a type of 0x2" has become "packet uses a
//! type of 0x02" in the middle of a long sentence, the citation's new wording is those few words.

use std::ops::Range;

use super::{RewordingSearch, change};
use crate::{
    judge::locate::{
        location::Location,
        quote::{QuoteSentence, plain},
        thresholds::{MAX_ADDED_BULLETS, MAX_ALIGNED, WORDS_PER_EDIT},
    },
    spec::{SentenceId, Spec, page::Page},
    text::{keyword::Keyword, words},
};

struct Excerpt {
    sentences: Range<usize>,
    /// Where the excerpt is in the page's text.
    bytes: Range<usize>,
}

impl Excerpt {
    fn start_with(&mut self, page: &Page, sentence: usize) {
        (self.sentences.start, self.bytes.start) = (sentence, page.sentences[sentence].text_span().start);
    }

    fn end_with(&mut self, page: &Page, sentence: usize) {
        (self.sentences.end, self.bytes.end) = (sentence + 1, page.sentences[sentence].text_span().end);
    }

    /// The excerpt's text. It ends without a comma if the old `citation` did.
    fn text(&self, page: &Page, citation: &str) -> String {
        let mut text = page.marked(self.bytes.clone());
        if citation.trim_end().ends_with(char::is_alphanumeric) {
            text.truncate(text.trim_end_matches([',', ';']).len());
        }
        text
    }
}

/// A word of the page, with its sentence and its number in that sentence.
struct PageWord<'a> {
    sentence: usize,
    number: usize,
    word: &'a str,
}

impl RewordingSearch<'_> {
    /// Looks for the new wording of a citation in the section that it links.
    pub(in crate::judge::locate) fn of_citation(&self, text: &str) -> Option<Location> {
        let (spec, page_id) = (self.locator.spec, self.target.page?);
        let page = spec.page(page_id);
        let excerpt = closest_excerpt(page, page.sections[self.target.section?].sentences.clone(), text)?;
        let current = excerpt.text(page, text);
        let touched: Vec<SentenceId> = excerpt.sentences.map(|index| SentenceId { page: page_id, index }).collect();
        let is_normative = touched.iter().any(|&id| spec.is_normative(id, self.target));
        if !is_normative || touched.iter().any(|&id| self.is_known_copy(id)) {
            return None;
        }
        let change = change::to_texts(
            &QuoteSentence::literal(&plain(text)),
            [&*current],
            page,
            touched.last()?.index,
            &spec.conventions.actors,
        );
        let (found, covers, current) = (vec![touched[0]], touched.clone(), Some(current));
        Some(Location { change, found, covers, current, touched, ..self.reworded() })
    }
}

/// Gives a citation the words of these sentences: cut as the citation was, if it is still close to them, and else whole.
///
/// Each of the sentences is in the result. `starts_sentence` says that the citation used to start where its sentence did.
pub(crate) fn citation_of(spec: &Spec, sentences: &[SentenceId], text: &str, starts_sentence: bool) -> String {
    let mut sentences = sentences.to_vec();
    sentences.sort_unstable();
    let rules = spec.without_context(&sentences);
    if let (Some(first), Some(last)) = (sentences.first(), sentences.last())
        && first.page == last.page
        && let page = spec.page(first.page)
        && let Some(mut excerpt) = closest_excerpt(page, first.index..last.index + 1, text)
    {
        if starts_sentence {
            excerpt.start_with(page, excerpt.sentences.start);
        }
        for rule in rules {
            if rule.index < excerpt.sentences.start {
                excerpt.start_with(page, rule.index);
            } else if rule.index >= excerpt.sentences.end {
                excerpt.end_with(page, rule.index);
            }
        }
        return excerpt.text(page, text);
    }
    spec.as_quote(&rules)
}

fn closest_excerpt(page: &Page, scope: Range<usize>, citation: &str) -> Option<Excerpt> {
    let normal = words::normal_of_marked(&plain(citation));
    let cited: Vec<&str> = words::split(&normal).collect();
    let words_of = |sentence: usize| {
        words::split(page.words_of(sentence)).enumerate().map(move |(number, word)| PageWord { sentence, number, word })
    };
    let all: Vec<PageWord> = scope.flat_map(words_of).take(MAX_ALIGNED / cited.len().max(1)).collect();
    let (first, last) = align(&cited, &all)?;

    // Punctuation that is attached to a word goes with it, and a citation that ended its sentence still does.
    let (opening, closing, citation) = (page.text_of(first.sentence), page.text_of(last.sentence), citation.trim_end());
    let is_attached = |each: char| !each.is_whitespace();
    let before = opening[..words::spans(opening).get(first.number)?.start].trim_end_matches(is_attached);
    let after = closing[words::spans(closing).get(last.number)?.end..].trim_start_matches(is_attached);
    let start = page.sentences[first.sentence].text_span().start + before.len();
    let end = page.sentences[last.sentence].text_span().end - if citation.ends_with('.') { 0 } else { after.len() };
    let mut excerpt = Excerpt { sentences: first.sentence..last.sentence + 1, bytes: start..end };
    // A citation that starts with a capital letter started its sentence, so the new wording starts at the sentence's
    // start too.
    let old_word = citation.split_whitespace().next().unwrap_or_default();
    let is_replaced = old_word.starts_with(char::is_uppercase) && !opening[before.len()..].starts_with(old_word);
    if is_replaced && Keyword::parse(cited[0]).is_none() {
        excerpt.start_with(page, first.sentence);
    }
    // If the list has gained bullets, the new wording extends to the citation's old last bullet, or to its old full
    // stop.
    let is_sibling = |&at: &usize| page.sentences[at].lead_in() == page.sentences[last.sentence].lead_in();
    let is_cited_end = |&at: &usize| normal.ends_with(page.words_of(at));
    let has_full_stop = |&at: &usize| citation.ends_with('.') && page.text_of(at).ends_with('.');
    if page.sentences[last.sentence].lead_in().is_some_and(|lead_in| lead_in >= first.sentence) {
        let mut bullets = (last.sentence..page.sentences.len()).take(MAX_ADDED_BULLETS).take_while(is_sibling);
        let own_end = bullets.clone().find(is_cited_end).filter(|end| !citation.ends_with('.') || has_full_stop(end));
        if let Some(end) = own_end.or_else(|| bullets.find(has_full_stop)).filter(|&end| end > last.sentence) {
            excerpt.end_with(page, end);
        }
    }
    Some(excerpt)
}

/// Finds the first and the last word of the run that has the least edit distance to `cited`, by Sellers' algorithm.
fn align<'a>(cited: &[&str], all: &'a [PageWord]) -> Option<(&'a PageWord<'a>, &'a PageWord<'a>)> {
    // For each prefix of the citation: the fewest edits of a run that ends on the current word, and where that run starts.
    let mut column: Vec<(usize, usize)> = (0..=cited.len()).map(|edits| (edits, 0)).collect();
    let mut best: Option<(usize, usize, usize)> = None;
    for (at, current) in all.iter().enumerate() {
        let ends_sentence = all.get(at + 1).is_some_and(|next| next.sentence != current.sentence);
        let mut diagonal = std::mem::replace(&mut column[0], (0, at + 1));
        for (row, &word) in (1..).zip(cited) {
            // A word that differs at either end belongs to the run, as long as it is in the same sentence.
            let cost = usize::from(word != current.word) * if row == 1 && ends_sentence { 2 } else { 1 };
            let replaced = (diagonal.0 + cost, diagonal.1);
            let others = [column[row], column[row - 1]].map(|(edits, start)| (edits + 1, start));
            diagonal = column[row];
            column[row] = others.into_iter().fold(replaced, |best, other| if other.0 < best.0 { other } else { best });
        }
        let (edits, start) = column[cited.len()];
        let extends = |(least, from, end): (usize, usize, usize)| {
            (least, from, end + 1, all[end].sentence) == (edits, start, at, current.sentence)
        };
        if start <= at && best.is_none_or(|best| edits < best.0 || extends(best)) {
            best = Some((edits, start, at));
        }
    }
    let (edits, start, end) = best?;
    if edits * WORDS_PER_EDIT <= cited.len() { Some((&all[start], &all[end])) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_cut_as_the_citation_was_and_allows_one_edit_in_five_words() {
        let page = Page::of("Once the keys are known, each packet uses a type of 0x02, unless it is padding.");
        let excerpt = |citation| closest_excerpt(&page, 0..1, citation).map(|excerpt| excerpt.text(&page, citation));
        assert_eq!(excerpt("packet uses a type of 0x2").as_deref(), Some("packet uses a type of 0x02"));
        assert_eq!(excerpt("packet has a type of 0x2"), None);
    }
}
