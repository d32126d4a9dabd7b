//! The sentences that a person is offered for a quote, whether or not any is near enough to count as its rewording.

use super::{
    Locator,
    exact::{Exact, Hints},
    location::Location,
    quote::Quote,
    ranking::Wanted,
};
use crate::{
    spec::{SentenceId, Target},
    trace::Placement,
};

impl Locator<'_> {
    /// Best first, each as one sentence for each piece.
    ///
    /// They are where the row was found, its words in text that is not normative, the likeliest sentences of the cited
    /// area, and last its words in the newest revision that still has them.
    pub(crate) fn candidates(
        &self,
        text: &str,
        wanted: &Wanted,
        location: &Placement,
        most: usize,
    ) -> Vec<Vec<SentenceId>> {
        let (spec, target, quote) = (self.spec, &location.target, Quote::new(text));
        let pieces = |location: Location| spec.principal(&location.touched);
        let word_for_word = |target: &Target, takes_any_text| {
            Exact { takes_any_text, ..self.exact(target) }.find(&quote, &Hints::default()).map(pieces)
        };
        let newest_home = target.area.into_iter().flat_map(|area| spec.revisions_beside(area)).filter(|&area| {
            Some(area) != target.area && spec[area].revision().is_some_and(|name| location.revisions.contains(name))
        });
        let older = newest_home
            .last()
            .filter(|_| location.sentences.is_empty())
            .and_then(|area| word_for_word(&spec.in_area(target, area), false));

        let found = [spec.principal(&location.sentences)].into_iter().chain(location.rivals.iter().map(|&id| vec![id]));
        let likeliest = self.likeliest(wanted, target.area.as_slice(), &|_| true).map(|id| vec![id]);
        let mut candidates: Vec<Vec<SentenceId>> = Vec::new();
        for candidate in found.chain(word_for_word(target, true)).chain(likeliest) {
            if candidates.len() + older.iter().len() >= most {
                break;
            } else if !candidate.is_empty() && !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        candidates.extend(older);
        candidates
    }
}
