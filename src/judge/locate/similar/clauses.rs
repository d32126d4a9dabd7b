//! Works out which rules of a sentence a quote is about, when the sentence states several.
//!
//! In "Clients MUST keep one key for each server and MUST NOT share it", the quote "Clients MUST NOT share keys" is
//! about the subject and the second clause. The first clause needs a row of its own.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::score::TermSet;
use crate::{
    judge::locate::{
        thresholds::{QUOTED_SHARE, SHORT_PHRASE},
        tokens::Tokens,
    },
    spec::{SentenceId, Spec, page::Page},
    text::{keyword::Keyword, terms::Term, words},
};

/// Lists the clauses of some sentences that a quote is about, as byte ranges of each sentence's normal words.
pub(crate) fn clauses_meant(spec: &Spec, quote: &str, sentences: &[SentenceId]) -> Vec<(SentenceId, Range<usize>)> {
    let (quoted, mut meant) = (words::normal_of_marked(quote), Vec::new());
    for &id in sentences {
        let all = spec.page(id.page).words_of(id.index);
        let offset = |word: usize| words::split(all).take(word).map(|word| word.len() + 1).sum();
        match clauses_kept(spec.page(id.page), id.index, &quoted) {
            Some(kept) => meant.extend(kept.into_iter().map(|words| (id, offset(words.start)..offset(words.end)))),
            None => meant.push((id, 0..all.len())),
        }
    }
    meant
}

/// Lists the words of a sentence that a quote is about, as ranges of word numbers. None when it is about all of them.
pub(crate) fn clauses_kept(page: &Page, sentence: usize, quoted_words: &str) -> Option<Vec<Range<usize>>> {
    let tokens = Tokens::with_keywords(page, sentence);
    let (subject, clauses) = split_into_rules(&tokens)?;
    let quoted = TermSet::of_words([quoted_words]);
    // Only a term that is in no other clause tells whether the quote is about this one.
    let terms = |words: &Range<usize>| TermSet::of_words(tokens.words[words.clone()].iter().copied()).terms;
    let mut clauses_with: FxHashMap<Term, usize> = FxHashMap::default();
    clauses.iter().chain([&subject]).flat_map(terms).for_each(|term| *clauses_with.entry(term).or_default() += 1);
    let share = |clause: &Range<usize>| {
        let own: Vec<Term> = terms(clause).into_iter().filter(|term| clauses_with[term] == 1).collect();
        if own.is_empty() { QUOTED_SHARE } else { quoted.share_of(&own) }
    };
    let needed = clauses.iter().map(share).fold(0.0, f32::max).min(QUOTED_SHARE);
    if clauses.iter().all(|clause| share(clause) >= needed) {
        return None;
    }
    let mut kept = if subject.is_empty() { Vec::new() } else { vec![subject] };
    for clause in clauses.into_iter().filter(|clause| share(clause) >= needed) {
        match kept.last_mut() {
            Some(last) if last.end == clause.start => last.end = clause.end,
            _ => kept.push(clause.start + usize::from(is_conjunction(tokens.words[clause.start]))..clause.end),
        }
    }
    Some(kept)
}

fn is_conjunction(word: &str) -> bool {
    matches!(word, "and" | "but")
}

/// Splits a sentence into the words before its first keyword and one clause for each rule. None for fewer than two rules.
fn split_into_rules(tokens: &Tokens) -> Option<(Range<usize>, Vec<Range<usize>>)> {
    let is_keyword = |&at: &usize| Keyword::parse(tokens.words[at]).is_some() && !tokens.in_aside[at];
    let keywords: Vec<usize> = (0..tokens.words.len()).filter(is_keyword).collect();
    // A later rule starts after a stop, or at an "and" shortly before its keyword.
    let start = |pair: &[usize]| {
        let joins = |at: usize| is_conjunction(tokens.words[at]) && pair[1] - at <= SHORT_PHRASE;
        (pair[0] + 1..=pair[1]).rfind(|&at| joins(at) || tokens.after_stop[at])
    };
    let first = *keywords.first()?;
    let bounds: Vec<usize> =
        [first].into_iter().chain(keywords.windows(2).filter_map(start)).chain([tokens.words.len()]).collect();
    if bounds.len() > 2 { Some((0..first, bounds.windows(2).map(|pair| pair[0]..pair[1]).collect())) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_about_the_subject_and_the_clauses_whose_terms_it_has() {
        let page = Page::of("Clients MUST keep one key for each server and MUST NOT share it.");
        let kept = |quote| clauses_kept(&page, 0, &words::normal(quote));
        assert_eq!(kept("Clients MUST NOT share keys"), Some(vec![0..1, 9..12]));
        assert_eq!(kept("Clients MUST keep one key per server, and never share it"), None);
    }
}
