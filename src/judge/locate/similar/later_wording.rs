//! Pairs the rules that a spec lost with those that it gained, where one is a later wording of the other.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::score::{Scorer, TermSet};
use crate::{
    judge::locate::thresholds::{ELSEWHERE, NEARBY, SHORTLIST},
    text::terms::Term,
};

/// A rule to be paired.
pub(crate) struct Wording<'a> {
    /// The rule's normal words.
    pub(crate) words: &'a str,
    /// Rules in the same section need less similarity to be paired.
    pub(crate) section: &'a str,
}

/// Gives each gained rule the index of the lost rule that it replaces, if any. The most similar pairs are made first.
pub(crate) fn earlier_wordings(lost: &[Wording], gained: &[Wording]) -> Vec<Option<usize>> {
    let terms_of = |rule: &Wording| TermSet::of_words([rule.words]);
    let gained_terms: Vec<TermSet> = gained.iter().map(terms_of).collect();
    let mut with_term: FxHashMap<Term, Vec<usize>> = FxHashMap::default();
    for (index, set) in gained_terms.iter().enumerate() {
        set.terms.iter().for_each(|&term| with_term.entry(term).or_default().push(index));
    }

    // A rule that is only a keyword, such as "REQUIRED", has no words to compare, so it is paired within its section.
    let mut lone_keywords: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, rule) in gained.iter().enumerate().rev().filter(|&(index, _)| gained_terms[index].terms.is_empty()) {
        lone_keywords.entry(rule.section).or_default().push(index);
    }

    let mut pairs = Vec::new();
    for (old, rule) in lost.iter().enumerate() {
        let terms = terms_of(rule);
        if terms.terms.is_empty() {
            pairs.extend(lone_keywords.get_mut(rule.section).and_then(Vec::pop).map(|new| (0.0, old, new)));
        }
        // Only the rules that share the rarest terms are scored, so the work does not grow with the square of the change.
        let mut postings: Vec<&Vec<usize>> = terms.terms.iter().filter_map(|term| with_term.get(term)).collect();
        postings.sort_by_key(|rules| rules.len());
        let candidates: BTreeSet<usize> = postings.into_iter().flatten().copied().take(2 * SHORTLIST).collect();
        let scorer = Scorer::for_sentence(&terms);
        for new in candidates {
            let needed = if rule.section == gained[new].section { NEARBY } else { ELSEWHERE };
            let margin = scorer.score(&gained_terms[new], &[]).similarity - needed;
            if margin >= 0.0 {
                pairs.push((margin, old, new));
            }
        }
    }
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut partners, mut is_taken) = (vec![None; gained.len()], vec![false; lost.len()]);
    for (_, old, new) in pairs {
        if !is_taken[old] && partners[new].is_none() {
            (is_taken[old], partners[new]) = (true, Some(old));
        }
    }
    partners
}
