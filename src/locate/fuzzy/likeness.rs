//! How much a sentence of the spec is like a quoted one, from 0 to 1.
//!
//! "Relays MUST drop stale frames" and "A relay SHOULD discard stale frames" share three of their four terms, which gives
//! 0.75, and two of four neighbouring pairs, which gives 0.5. Order counts a fifth, so their likeness is 0.7.

use crate::{
    locate::thresholds::*,
    spec::page::{Kind, Page},
    text::terms::{self, Stem, Term},
};

/// A text as the two sets that are compared: its terms, and its pairs of neighbouring terms.
pub(super) struct Profile {
    pub(super) terms: Vec<Term>,
    pairs: Vec<u64>,
}

impl Profile {
    pub(super) fn of<'a>(normal: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of_stems(normal.into_iter().flat_map(terms::stems))
    }

    fn of_stems(stems: impl Iterator<Item = Stem>) -> Self {
        // All keywords count as one here, since a changed keyword is what must be found.
        const MODAL: Term = 0;
        let mut sequence = Vec::with_capacity(32);
        stems.for_each(|stem| sequence.push(stem.term().filter(|_| !stem.is_modal()).unwrap_or(MODAL)));
        let pairs = sorted_set(sequence.windows(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[1])).collect());
        sequence.retain(|&term| term != MODAL);
        Self { terms: sorted_set(sequence), pairs }
    }

    /// The share of `terms` that this has.
    pub(super) fn share_of(&self, terms: &[Term]) -> f32 {
        shared(terms, &self.terms) / terms.len().max(1) as f32
    }
}

/// The set of terms of some sentences, as their profile has it.
fn terms_of(page: &Page, sentences: impl IntoIterator<Item = usize>) -> Vec<Term> {
    let stems = sentences.into_iter().flat_map(|at| page.stems_of(at));
    sorted_set(stems.filter(|stem| !stem.is_modal()).filter_map(|stem| stem.term()).collect())
}

fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

fn shared<T: Ord>(items: &[T], set: &[T]) -> f32 {
    items.iter().filter(|item| set.binary_search(item).is_ok()).count() as f32
}

/// A sentence of the spec, as one quote would read it.
pub(super) struct Candidate<'a> {
    page: &'a Page,
    index: usize,
    /// The sentence, the lead-ins that it needs, and those of its other surroundings that the quote mostly repeats.
    pub(super) phrase: Vec<usize>,
    pub(super) profile: Profile,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(page: &'a Page, index: usize, quoted: &Profile) -> Self {
        let is_repeated = |at: &usize| quoted.share_of(&terms_of(page, [*at])) > REPEATED;
        let mut phrase = page.phrase_of(index).into_vec();
        phrase.extend(page.lead_ins_of(index).filter(is_repeated));
        if let Kind::Cell { row_start, .. } = page.sentences[index].kind {
            let demands_nothing = |at: &usize| page.sentences[*at].level.is_none();
            let is_in_row = |at: &usize| matches!(page.sentences[*at].kind, Kind::Cell { row_start: other, .. } if other == row_start);
            let later = (index + 1..page.sentences.len()).take_while(|at| is_in_row(at) && is_repeated(at));
            phrase.extend((row_start as usize..index).chain(later).filter(demands_nothing));
        }
        let phrase = sorted_set(phrase);
        Self {
            page,
            index,
            profile: Profile::of_stems(phrase.iter().flat_map(|&at| page.stems_of(at)).copied()),
            phrase,
        }
    }

    pub(super) fn likeness(&self, quoted: &Profile) -> f32 {
        let in_reading = shared(&quoted.terms, &self.profile.terms);
        if in_reading == 0.0 || !self.is_singled_out(quoted) {
            return 0.0;
        }
        let unread = terms_of(self.page, self.page.context_of(self.index).filter(|at| !self.phrase.contains(at)));
        let only_around: Vec<Term> =
            unread.into_iter().filter(|term| self.profile.terms.binary_search(term).is_err()).collect();
        let from_around = shared(&only_around, &quoted.terms) * CONTEXT_WEIGHT;
        let size = QUOTE_WEIGHT * quoted.terms.len() as f32 + self.profile.terms.len() as f32 + from_around;
        let by_words = (1.0 + QUOTE_WEIGHT) * (in_reading + from_around) / size;
        let by_order = shared(&quoted.pairs, &self.profile.pairs) / quoted.pairs.len().max(1) as f32;
        self.ceiling(quoted).min((1.0 - ORDER_SHARE) * by_words + ORDER_SHARE * by_order)
    }

    /// Whether it lacks `length` neighbours among `terms`, also with its surroundings.
    pub(super) fn lacks_run_of(&self, length: usize, terms: &[Term]) -> bool {
        let read = self.phrase.iter().flat_map(|&at| self.page.context_of(at).chain([at]));
        let known = terms_of(self.page, read);
        terms.windows(length).any(|run| shared(run, &known) == 0.0)
    }

    /// A long lead-in in common lifts a bullet only a little above what its own words earn.
    fn ceiling(&self, quoted: &Profile) -> f32 {
        if self.phrase.len() == 1 || self.page.sentences[self.index].kind != Kind::Bullet {
            return 1.0;
        }
        let lead_in = terms_of(self.page, self.phrase[..self.phrase.len() - 1].iter().copied());
        let beyond = |terms: &[Term]| {
            terms.iter().copied().filter(|term| lead_in.binary_search(term).is_err()).collect::<Vec<_>>()
        };
        let (ours, theirs) = (beyond(&quoted.terms), beyond(&self.profile.terms));
        LEAD_IN_LIFT + 2.0 * shared(&ours, &theirs) / (ours.len() + theirs.len()).max(1) as f32
    }

    /// A lead-in, and a form that all its bullets share, make a deleted bullet look alive. The rest must match too.
    fn is_singled_out(&self, quoted: &Profile) -> bool {
        let (page, index) = (self.page, self.index);
        if page.introduces(index) && page.bullets_of(index).next().is_some() {
            return self.profile.share_of(&quoted.terms) >= LEAD_IN_ALONE;
        } else if self.phrase.len() == 1 {
            return true;
        }
        let lead_in = page.sentences[index].lead_in();
        let is_sibling = |&at: &usize| {
            at != index && page.sentences[at].kind == Kind::Bullet && page.sentences[at].lead_in() == lead_in
        };
        let nearby = index.saturating_sub(SIBLING_REACH)..page.sentences.len().min(index + SIBLING_REACH + 1);
        let common = terms_of(page, nearby.filter(is_sibling).chain(lead_in));
        let own = terms_of(page, [index]);
        let telling: Vec<Term> = own.iter().copied().filter(|term| common.binary_search(term).is_err()).collect();
        shared(&own, &quoted.terms) > 0.0
            && shared(&telling, &quoted.terms) >= (telling.len() as f32 * TELLING_SHARE).min(TELLING_TERMS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_holds() {
        let page = Page::of("A relay SHOULD discard stale frames.");
        let quoted = Profile::of([crate::text::words::normal("Relays MUST drop stale frames").as_str()]);
        assert!((Candidate::new(&page, 0, &quoted).likeness(&quoted) - 0.7).abs() < 1e-6);
    }
}
