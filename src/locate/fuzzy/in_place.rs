//! Two ways in which a rule can have changed although all the words of its quote were found.
//!
//! The cited section says "Clients MUST retry", and a changelog still has "Clients SHOULD retry". The rule has not moved.

use super::{
    likeness::Profile,
    search::{Rewording, Search},
};
use crate::{
    locate::{
        location::{Change, Location, QuoteState},
        nearness,
        quote::{Claim, Quote},
    },
    spec::{SentenceId, Spec, Target, page::Kind},
    text::{
        keyword::{self, Keyword, is_negation, is_plain_modal},
        words::{self, is_quantity},
    },
};

/// The row has `*` where the page has `/`, which words do not tell apart.
pub(super) fn changed_sign(spec: &Spec, quote: &Quote, found: &Location) -> Option<Location> {
    let shows = |sign: char, id: &SentenceId| spec.page(id.page).text_around(id.index).contains(sign);
    quote.signs().find(|&sign| !found.touched.iter().any(|id| shows(sign, id)))?;
    let current = Some(spec.as_quote(&found.touched));
    Some(Location { quote: QuoteState::Reworded, current, change: Some(Change::Number), ..found.clone() })
}

/// Where the words were found, if that may be only a changelog, an example or another rule.
pub(super) fn suspect(spec: &Spec, target: &Target, found: &Location) -> Option<SentenceId> {
    let is_suspect = |&id: &SentenceId| found.quote == QuoteState::Moved || spec[id].kind == Kind::Code;
    target.page.and(found.found.first().copied().filter(is_suspect))
}

/// The sentence, closer to the link than the `old` words, that is the claim with another keyword, negation or number.
pub(super) fn successor(search: &Search, claim: &Claim, old: SentenceId) -> Option<Rewording> {
    let (spec, target) = (search.spec, search.target);
    let is_cited = |id: SentenceId| Some(id.page) == target.page;
    let closeness =
        |id: SentenceId| (spec[id].kind != Kind::Code, is_cited(id), nearness::is_under_anchor(spec, target, id));
    let candidates = search.candidates(&Profile::of([claim.quoted.as_str()]).terms).into_iter();
    let mut closer = candidates.filter(|&id| is_cited(id) && closeness(id) > closeness(old));
    let id = closer.find(|&id| succeeds(spec, claim, id, old))?;
    Some(Rewording { id, phrase: spec.page(id.page).phrase_of(id.index), is_loose: false })
}

/// Whether the sentence `id` is the claim with another keyword, negation or number.
fn succeeds(spec: &Spec, claim: &Claim, id: SentenceId, found: SentenceId) -> bool {
    let read = |id: SentenceId| {
        let page = spec.page(id.page);
        let words: String = page.phrase_of(id.index).into_iter().map(|at| page.words_of(at)).collect();
        (words, page.sentences[id.index].level.is_some())
    };
    let ((theirs, is_statement), (old, old_is_statement)) = (read(id), read(found));
    let agree =
        |part: fn(&&str) -> bool| words::split(&claim.quoted).filter(part).eq(words::split(&theirs).filter(part));
    // A statement that still stands whole may have moved away from a sibling, as TLS 1.2 from TLS 1.3.
    let is_sibling = || {
        let same_keywords = keyword::keywords(&claim.quoted).eq(keyword::keywords(&theirs));
        !is_statement || !(agree(|word| is_quantity(word)) || (same_keywords && id.page != found.page))
    };
    agree(|word| !can_change(word)) && !(old_is_statement && old == claim.quoted && is_sibling())
}

fn can_change(word: &str) -> bool {
    Keyword::parse(word).is_some() || is_plain_modal(word) || is_negation(word) || is_quantity(word)
}
