//! The one measure of how similar a text of the spec is to the words that are looked for.
//!
//! It is a Tversky index of the two sets of terms, mixed with the share of neighbouring pairs that they have in common.
//! "Relays MUST drop stale frames" and "A relay SHOULD discard stale frames" share three of their four terms, which gives
//! 0.75, and two of four pairs, which gives 0.5. Order counts a fifth, so their similarity is 0.7.

use crate::{
    judge::locate::thresholds::{CONTEXT_WEIGHT, ORDER_SHARE, QUOTE_WEIGHT},
    spec::page::Page,
    text::terms::{self, Stem, Term},
};

/// The terms of a text.
pub(super) struct TermSet {
    /// Each term once, sorted, without the modal verbs.
    pub(super) terms: Vec<Term>,
    /// The terms in the text's order. Every modal verb is `None`, so that a sentence whose keyword changed is still found.
    sequence: Vec<Option<Term>>,
}

impl TermSet {
    pub(super) fn of_words<'a>(normal: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of_stems(normal.into_iter().flat_map(terms::stems))
    }

    pub(super) fn of_sentences(page: &Page, sentences: impl IntoIterator<Item = usize>) -> Self {
        Self::of_stems(sentences.into_iter().flat_map(|at| page.stems_of(at)).copied())
    }

    fn of_stems(stems: impl Iterator<Item = Stem>) -> Self {
        let sequence: Vec<Option<Term>> = stems.map(Stem::content_term).collect();
        Self { terms: sorted_set(sequence.iter().flatten().copied().collect()), sequence }
    }

    /// Each pair of neighbouring terms once, sorted.
    fn pairs(&self) -> Vec<[Option<Term>; 2]> {
        sorted_set(self.sequence.windows(2).map(|pair| [pair[0], pair[1]]).collect())
    }

    pub(super) fn has(&self, term: &Term) -> bool {
        self.terms.binary_search(term).is_ok()
    }

    /// The share of `terms` that are in this set.
    pub(super) fn share_of(&self, terms: &[Term]) -> f32 {
        terms.iter().filter(|term| self.has(term)).count() as f32 / terms.len().max(1) as f32
    }

    /// The terms of this set that are not in the other.
    pub(super) fn without(&self, other: &Self) -> Vec<Term> {
        self.terms.iter().copied().filter(|term| !other.has(term)).collect()
    }
}

pub(super) fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// Scores texts against the terms that are looked for.
pub(super) struct Scorer {
    pub(super) weights: Vec<(Term, f32)>,
    pairs: Vec<[Option<Term>; 2]>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Similarity {
    /// With weights of 1, this is 0 for texts that share nothing and 1 for equal texts.
    pub(super) similarity: f32,
    /// The share of the wanted terms that the text itself has, by weight.
    pub(super) coverage: f32,
}

impl Scorer {
    /// Looks for a sentence. All its terms weigh the same, and their order counts.
    pub(super) fn for_sentence(sentence: &TermSet) -> Self {
        Self { weights: sentence.terms.iter().map(|&term| (term, 1.0)).collect(), pairs: sentence.pairs() }
    }

    /// Looks for some terms in any order.
    pub(super) fn for_terms(weights: Vec<(Term, f32)>) -> Self {
        Self { weights, pairs: Vec::new() }
    }

    /// `context` has the terms around the text. They count less, and it costs nothing when they are not wanted.
    pub(super) fn score(&self, text: &TermSet, context: &[Term]) -> Similarity {
        let (mut wanted, mut in_text, mut in_context) = (0.0, 0.0, 0.0);
        for (term, weight) in &self.weights {
            wanted += weight;
            if text.has(term) {
                in_text += weight;
            } else if context.contains(term) {
                in_context += CONTEXT_WEIGHT * weight;
            }
        }
        if in_text + in_context == 0.0 {
            return Similarity::default();
        }
        let size = QUOTE_WEIGHT * wanted + text.terms.len() as f32 + in_context;
        let by_terms = (1.0 + QUOTE_WEIGHT) * (in_text + in_context) / size;
        let text_pairs = if self.pairs.is_empty() { Vec::new() } else { text.pairs() };
        let shared_pairs = self.pairs.iter().filter(|pair| text_pairs.binary_search(pair).is_ok()).count();
        let by_order = shared_pairs as f32 / self.pairs.len().max(1) as f32;
        Similarity { similarity: (1.0 - ORDER_SHARE) * by_terms + ORDER_SHARE * by_order, coverage: in_text / wanted }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words;

    fn terms(text: &str) -> TermSet {
        TermSet::of_words([words::normal(text).as_str()])
    }

    fn similarity(text: &str, context: &str) -> f32 {
        let scorer = Scorer::for_sentence(&terms("Relays MUST drop stale frames"));
        scorer.score(&terms(text), &terms(context).terms).similarity
    }

    #[test]
    fn the_worked_example_holds() {
        assert!((similarity("A relay SHOULD discard stale frames.", "") - 0.7).abs() < 1e-6);
        assert!((similarity("A relay MAY drop stale frames.", "") - 1.0).abs() < 1e-6);
        assert_eq!(similarity("Keys MUST rotate.", ""), 0.0);
    }

    #[test]
    fn a_term_counts_less_in_the_context_or_out_of_order() {
        let in_context = similarity("MUST drop stale frames", "Relays and other hubs");
        assert!(similarity("MUST drop stale frames", "") < in_context && in_context < 1.0);
        assert!(similarity("Stale relays MUST drop frames", "") < 1.0);
    }

    #[test]
    fn a_heavier_term_counts_more() {
        let scorer = Scorer::for_terms(vec![(terms("relay").terms[0], 1.0), (terms("nonce").terms[0], 3.0)]);
        let [common, rare] = ["a relay", "a nonce"].map(|text| scorer.score(&terms(text), &[]));
        assert!(common.similarity < rare.similarity);
        assert_eq!([common.coverage, rare.coverage], [0.25, 0.75]);
    }
}
