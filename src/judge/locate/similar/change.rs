//! Works out whether a rewording changed the rule itself: its keyword, a negation, a number, or the party that it binds.
//!
//! From "A relay SHOULD wait 5 seconds" to "Each relay MUST wait 9 seconds" there are three edits. The first is none of
//! those kinds and the last is a number. The keyword is what is reported, since it is the most serious.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::{
    judge::locate::{
        location::Change,
        quote::QuoteSentence,
        thresholds::{AROUND_KEYWORD, LIST_REACH, REBUILT, SAME_RULE, SHORT_PHRASE},
        tokens::Tokens,
    },
    spec::{SentenceId, Spec, page::Page},
    text::{
        actor::Actors,
        harmless,
        keyword::{Keyword, are_opposites, is_negation, is_plain_modal},
        terms::{Term, term},
        words::{self, is_quantity},
    },
};

/// One difference between the row and the spec, as ranges of word numbers on each side.
pub(super) struct WordEdit {
    pub(super) row: Range<usize>,
    pub(super) spec: Range<usize>,
}

pub(super) fn edits(row: &Tokens, spec: &Tokens) -> Vec<WordEdit> {
    let steps = similar::capture_diff_slices(Algorithm::Myers, &row.words, &spec.words);
    let unequal = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    unequal.map(|step| WordEdit { row: step.old_range(), spec: step.new_range() }).collect()
}

/// Compares the text of a lock entry with the sentences that the row is on now.
pub(crate) fn change_since(spec: &Spec, locked: &str, now: &[SentenceId]) -> Option<Change> {
    let page = now.first()?.page;
    let phrase: Vec<usize> = now.iter().filter(|id| id.page == page).map(|id| id.index).collect();
    between(&QuoteSentence::literal(locked), spec.page(page), &phrase, &spec.conventions.actors)
}

/// Compares a sentence of a quote with whole sentences of a page.
pub(super) fn between(quoted: &QuoteSentence, page: &Page, phrase: &[usize], actors: &Actors) -> Option<Change> {
    to_texts(quoted, phrase.iter().map(|&at| page.text_of(at)), page, *phrase.last()?, actors)
}

/// Compares a sentence of a quote with some texts of a page. The last of them ends in `sentence`.
pub(super) fn to_texts<'a>(
    quoted: &QuoteSentence,
    texts: impl IntoIterator<Item = &'a str>,
    page: &Page,
    sentence: usize,
    actors: &Actors,
) -> Option<Change> {
    let with_normal_words = |text: &str| {
        let text = harmless::respelled(text).into_owned();
        (page.keyword_case.capitalise(&words::normal(&text)).into_owned(), text)
    };
    let (row_words, row_text) = with_normal_words(&quoted.text.replace('`', ""));
    let (texts, mut spec): (Vec<_>, _) = (texts.into_iter().map(with_normal_words).collect(), Tokens::default());
    texts.iter().for_each(|(words, text)| spec.append(text, words));
    let comparison = WordComparison::new(Tokens::of(&row_text, &row_words), spec, actors);
    if let Some(change) = comparison.keyword_change(page.sentences[sentence].inherits) {
        Some(change)
    } else if comparison.negation_differs() {
        Some(Change::Negation)
    } else if comparison.number_differs(page, sentence) {
        Some(Change::Number)
    } else {
        if comparison.actor_differs() { Some(Change::Actor) } else { None }
    }
}

struct WordComparison<'a> {
    row: Tokens<'a>,
    spec: Tokens<'a>,
    edits: Vec<WordEdit>,
    /// The numbers of the spec's words that the row is about.
    span: Range<usize>,
    actors: &'a Actors,
}

impl<'a> WordComparison<'a> {
    fn new(row: Tokens<'a>, spec: Tokens<'a>, actors: &'a Actors) -> Self {
        let (mut edits, mut span) = (edits(&row, &spec), 0..spec.words.len());
        // Where the row only starts late or stops early, the words next to the cut are the only ones that matter.
        for edit in edits.iter_mut().filter(|edit| edit.row.is_empty()) {
            if edit.spec.start == 0 {
                let clause =
                    (0..edit.spec.end).rev().take_while(|&at| at + 1 == span.end || !spec.starts_clause(at + 1));
                edit.spec.start = clause.take(SHORT_PHRASE).last().unwrap_or(edit.spec.end);
                span.start = edit.spec.start;
            } else if edit.spec.end == spec.words.len() {
                edit.spec.end = edit.spec.start + usize::from(!spec.after_pause[edit.spec.start]);
                span.end = edit.spec.end;
            }
        }
        Self { row, spec, edits, span, actors }
    }

    /// `inherited` is the keyword that the spec's sentence has from its lead-in.
    fn keyword_change(&self, inherited: Option<Keyword>) -> Option<Change> {
        let (in_row, in_spec) = (modals(&self.row), modals(&self.spec));
        for &(at, row) in &in_row {
            let agreement = |&(other, _): &(usize, _)| agreement(&self.row, at, &self.spec, other);
            // A lower-case word, as in "the required field", does not replace a keyword that the spec still has.
            let count = |side: &[(usize, Option<Keyword>)]| side.iter().filter(|modal| modal.1 == row).count();
            let is_kept = row.is_some() && count(&in_spec) >= count(&in_row);
            let candidates = in_spec.iter().filter(|modal| modal.1.is_some() || !is_kept);
            let spec = match candidates.max_by_key(|modal| (agreement(modal), modal.1 == row, modal.1.is_some())) {
                // A lower-case word in the row matters only where the spec has a keyword in the same place.
                Some(modal) if row.is_none() && agreement(modal) < SAME_RULE => None,
                Some(modal) if modal.1.is_some() || agreement(modal) >= SAME_RULE => modal.1,
                _ => row.and(inherited),
            };
            if spec != row {
                return Some(Change::Keyword { row, spec });
            }
        }
        // The row has no keyword, and the spec has one among its words, or forbids what they say.
        if in_row.iter().all(|(_, keyword)| keyword.is_none())
            && let Some(&(at, spec)) = in_spec.iter().rfind(|(at, keyword)| *at < self.span.end && keyword.is_some())
            && (self.span.contains(&at) || spec.is_some_and(|keyword| keyword.negative))
        {
            return Some(Change::Keyword { row: None, spec });
        }
        // A keyword was inserted, at most with its party: "SHOULD check and log" has become "SHOULD check and MUST log".
        let is_insertion = |edit: &&WordEdit| {
            edit.row.is_empty()
                && self.spec.words[edit.spec.clone()]
                    .iter()
                    .all(|word| term(word).is_none() || self.actors.named_by(word).is_some())
                && edit.row.start < self.row.words.len()
        };
        self.edits.iter().filter(is_insertion).find_map(|edit| {
            let &(_, spec) = in_spec.iter().find(|(at, keyword)| keyword.is_some() && edit.spec.contains(at))?;
            let row = in_row.iter().rfind(|(at, _)| *at < edit.row.end).and_then(|(_, keyword)| *keyword);
            if row != spec { Some(Change::Keyword { row, spec }) } else { None }
        })
    }

    /// The row's and the spec's words of each short edit, unless it only adds or drops a remark in brackets.
    fn small_edits(&self) -> impl Iterator<Item = (&[&'a str], &[&'a str])> {
        let is_whole_aside = |tokens: &Tokens, span: &Range<usize>| {
            span.len() > 1 && span.clone().all(|at| tokens.in_aside[at]) && tokens.after_pause[span.start]
        };
        let counts = move |edit: &&WordEdit| {
            let dropped_aside = edit.row.is_empty() && is_whole_aside(&self.spec, &edit.spec);
            let added_aside = edit.spec.is_empty() && is_whole_aside(&self.row, &edit.row);
            edit.row.len().max(edit.spec.len()) <= SHORT_PHRASE && !dropped_aside && !added_aside
        };
        self.edits
            .iter()
            .filter(counts)
            .map(|edit| (&self.row.words[edit.row.clone()], &self.spec.words[edit.spec.clone()]))
    }

    fn negation_differs(&self) -> bool {
        let negates = |word: &&str| is_negation(word) || Keyword::parse(word).is_some_and(|keyword| keyword.negative);
        let is_negated =
            |tokens: &Tokens, mut span: Range<usize>| span.any(|at| !tokens.in_aside[at] && negates(&tokens.words[at]));
        // A long clause that only the spec has, or one with a keyword, is a rule of its own.
        let is_rephrased = |edit: &&WordEdit| {
            !edit.row.is_empty()
                && edit.spec.len() <= edit.row.len() + SHORT_PHRASE
                && !self.spec.words[edit.spec.clone()].iter().any(|word| Keyword::parse(word).is_some())
        };
        let (negated_in_row, negated_in_spec) = (negated_terms(&self.row), negated_terms(&self.spec));
        let is_affirmed_in_row = |&(before, negated): &(Option<Term>, Term)| {
            let terms: Vec<Term> = self.row.words.iter().filter_map(|word| term(word)).collect();
            terms.windows(2).any(|pair| (Some(pair[0]), pair[1]) == (before, negated))
        };
        if self.small_edits().any(|(row, spec)| are_opposites(row, spec))
            || negated_in_spec.iter().any(is_affirmed_in_row)
        {
            return true;
        }
        if !negated_in_row.is_empty() && negated_in_row == negated_in_spec {
            // The same things are negated, wherever their clauses are now.
            return false;
        }
        let differs_overall = if is_negated(&self.row, 0..self.row.words.len()) {
            !is_negated(&self.spec, self.span.clone())
        } else {
            self.edits.iter().filter(is_rephrased).any(|edit| is_negated(&self.spec, edit.spec.clone()))
        };
        // In a sentence that was rebuilt, a negation that moved shows as two edits which cancel out.
        let is_rebuilt = REBUILT * self.edits.iter().map(|edit| edit.row.len()).sum::<usize>() > self.row.words.len();
        differs_overall
            || (!is_rebuilt
                && self.small_edits().any(|(row, spec)| row.iter().any(negates) != spec.iter().any(negates)))
    }

    /// Whether the party just before the keyword has become another one, with no other edit next to it.
    fn actor_differs(&self) -> bool {
        let is_swap = |edit: &WordEdit| {
            let ([old], [new]) = (&self.row.words[edit.row.clone()], &self.spec.words[edit.spec.clone()]) else {
                return false;
            };
            let binds = self.row.words.get(edit.row.end).is_some_and(|next| Keyword::parse(next).is_some());
            binds && self.actors.differ(old, new)
        };
        self.edits.iter().any(is_swap)
    }

    /// Whether an amount was replaced or left out. One that is now in a lead-in, or after the colon, is not lost.
    fn number_differs(&self, page: &Page, sentence: usize) -> bool {
        let measures = |words: &[&'a str]| words.iter().filter_map(|word| words::measure(word)).collect::<Vec<_>>();
        let (in_row, in_spec) = (measures(&self.row.words), measures(&self.spec.words));
        let is_edited = |(row, spec): (&[&'a str], &[&'a str])| {
            let (old, new) = (measures(row), measures(spec));
            let swapped = old != new && !old.is_empty() && !new.is_empty();
            let is_dropped = |word: &&str| is_quantity(word) && (!in_row.contains(word) || spec.len() == 1);
            swapped || (old.is_empty() && spec.iter().any(is_dropped))
        };

        let announced =
            (sentence + 1..page.sentences.len()).take(if page.introduces(sentence) { LIST_REACH } else { 0 });
        let around: Vec<&str> =
            page.context_of(sentence).chain(announced).flat_map(|at| words::split(page.words_of(at))).collect();
        let spec_has_another = self.spec.words.iter().any(|word| is_quantity(word) && !self.row.words.contains(word));
        let is_lost = |(word, &in_aside): (&&str, &bool)| {
            is_quantity(word) && !in_spec.contains(word) && !around.contains(word) && (spec_has_another || !in_aside)
        };
        self.small_edits().any(is_edited) || self.row.words.iter().zip(&self.row.in_aside).any(is_lost)
    }
}

/// Lists the term before and the term after each negation that is not part of a keyword.
fn negated_terms(tokens: &Tokens) -> Vec<(Option<Term>, Term)> {
    let around = |at: usize| {
        let before = tokens.words[..at].iter().rev().find_map(|word| term(word));
        Some((before, tokens.words[at + 1..].iter().find_map(|word| term(word))?))
    };
    (0..tokens.words.len()).filter(|&at| is_negation(tokens.words[at])).filter_map(around).collect()
}

/// Lists the modal verbs by word number. One in lower case has no keyword, and "MUST never" counts as MUST NOT.
fn modals(tokens: &Tokens) -> Vec<(usize, Option<Keyword>)> {
    let modal = |(at, word): (usize, &&str)| {
        let negated = tokens.words.get(at + 1).is_some_and(|next| matches!(*next, "not" | "never"));
        let keyword = Keyword::parse(word).map(|keyword| Keyword { negative: keyword.negative != negated, ..keyword });
        if keyword.is_some() || is_plain_modal(word) { Some((at, keyword)) } else { None }
    };
    tokens.words.iter().enumerate().filter_map(modal).collect()
}

/// Measures how well the terms around two keywords agree. What is demanded counts more than who it is demanded of.
fn agreement(row: &Tokens, in_row: usize, spec: &Tokens, in_spec: usize) -> usize {
    let near = |words: &mut dyn Iterator<Item = &&str>| -> Vec<_> {
        words
            .take_while(|word| Keyword::parse(word).is_none())
            .filter_map(|word| term(word))
            .take(AROUND_KEYWORD)
            .collect()
    };
    let after = |tokens: &Tokens, at: usize| near(&mut tokens.words[at + 1..].iter());
    let before = |tokens: &Tokens, at: usize| near(&mut tokens.words[..at].iter().rev());
    let common = |one: Vec<Term>, other: Vec<Term>| one.iter().filter(|term| other.contains(term)).count();
    2 * common(after(row, in_row), after(spec, in_spec)) + common(before(row, in_row), before(spec, in_spec))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(row: &str, spec: &str) -> Option<Change> {
        between(&QuoteSentence::literal(row), &Page::of(spec), &[0], &crate::conventions::Conventions::default().actors)
    }

    #[test]
    fn each_keyword_is_compared_with_that_of_the_same_rule() {
        let row = "It SHOULD check the id and MUST log the frame.";
        assert_eq!(change(row, "It MUST log the frame and SHOULD check the id."), None);
        let swapped = change(row, "It MUST check the id and SHOULD log the frame.");
        assert_eq!(swapped, Some(Change::Keyword { row: Keyword::parse("SHOULD"), spec: Keyword::parse("MUST") }));
        assert_eq!(change("It SHOULD check it and log it.", "It SHOULD check it and MUST log it."), swapped);
    }

    #[test]
    fn another_spelling_or_a_new_remark_is_no_change() {
        assert_eq!(change("It MUST never wait thirty seconds.", "It MUST never wait 30 seconds."), None);
        assert_eq!(change("It MUST wait for the key.", "It MUST wait (not 5 times) for the key."), None);
    }
}
