//! Which of a sentence's several rules a quote is about.
//!
//! Of "Clients MUST keep one key for each server and MUST NOT share it", the quote "Clients MUST NOT share keys" is
//! about the subject and the second clause. The first is another row's business.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::likeness::Profile;
use crate::{
    locate::{
        thresholds::{CLAUSE_KEPT, CLAUSE_SUBJECT},
        tokens::Tokens,
    },
    spec::page::Page,
    text::{keyword::Keyword, terms::Term},
};

/// The words to keep, by their numbers. None when that is all of them.
pub(crate) fn kept(page: &Page, sentence: usize, quoted_words: &str) -> Option<Vec<Range<usize>>> {
    let tokens = Tokens::of(page.text_of(sentence), page.words_of(sentence));
    let (subject, clauses) = split(&tokens)?;
    let quoted = Profile::of([quoted_words]);
    // Only the terms that a rule alone has tell whether the quote is about it.
    let terms = |words: &Range<usize>| Profile::of(tokens.words[words.clone()].iter().copied()).terms;
    let mut holders: FxHashMap<Term, usize> = FxHashMap::default();
    clauses.iter().chain([&subject]).flat_map(terms).for_each(|term| *holders.entry(term).or_default() += 1);
    let share = |clause: &Range<usize>| {
        let own: Vec<Term> = terms(clause).into_iter().filter(|term| holders[term] == 1).collect();
        if own.is_empty() { CLAUSE_KEPT } else { quoted.share_of(&own) }
    };
    let needed = clauses.iter().map(share).fold(0.0, f32::max).min(CLAUSE_KEPT);
    if clauses.iter().all(|clause| share(clause) >= needed) {
        return None;
    }
    let mut kept: Vec<Range<usize>> = Vec::from_iter((!subject.is_empty()).then_some(subject));
    for clause in clauses.into_iter().filter(|clause| share(clause) >= needed) {
        match kept.last_mut().filter(|last| last.end == clause.start) {
            Some(last) => last.end = clause.end,
            None => kept.push(clause.start + usize::from(is_conjunction(tokens.words[clause.start]))..clause.end),
        }
    }
    Some(kept)
}

fn is_conjunction(word: &str) -> bool {
    matches!(word, "and" | "but")
}

/// What stands before the first keyword, and each rule. None unless there are several.
fn split(tokens: &Tokens) -> Option<(Range<usize>, Vec<Range<usize>>)> {
    let is_keyword = |&at: &usize| Keyword::parse(tokens.words[at]).is_some() && !tokens.in_aside[at];
    let keywords: Vec<usize> = (0..tokens.words.len()).filter(is_keyword).collect();
    let start = |pair: &[usize]| {
        let joins = |at: usize| is_conjunction(tokens.words[at]) && pair[1] - at <= CLAUSE_SUBJECT;
        (pair[0] + 1..=pair[1]).rfind(|&at| joins(at) || tokens.has_stop_before(at))
    };
    let first = *keywords.first()?;
    let bounds: Vec<usize> =
        [first].into_iter().chain(keywords.windows(2).filter_map(start)).chain([tokens.words.len()]).collect();
    (bounds.len() > 2).then(|| (0..first, bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()))
}
