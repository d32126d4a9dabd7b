//! Two ways in which a rule can have changed although all the words of its quote were found.

use super::{
    Change, Location, Locator, Quote,
    likeness::Profile,
    nearness,
    quote::{Claim, QuoteText},
    similar::Rewording,
};
use crate::{
    spec::{Citation, SentenceId, page::Kind},
    text::{
        keyword::{self, Keyword, is_negation, is_plain_modal},
        words::{self, is_quantity},
    },
};

impl Locator<'_> {
    /// The row has `*` where the page has `/`, which words do not tell apart.
    pub(super) fn changed_sign(&self, quote: &QuoteText, verbatim: &Location) -> Option<Location> {
        let shows = |sign: char, id: &SentenceId| self.spec.page(id.page).text_around(id.index).contains(sign);
        quote.signs().find(|&sign| !verbatim.touched.iter().any(|id| shows(sign, id)))?;
        let current = Some(self.spec.as_quote(&verbatim.touched));
        Some(Location { quote: Quote::Reworded, current, change: Some(Change::Number), ..verbatim.clone() })
    }

    /// The rule changed where the row links, and its old words still stand in a changelog, an example or another rule.
    pub(super) fn changed_in_place(
        &self,
        quote: &QuoteText,
        citation: &Citation,
        verbatim: &Location,
    ) -> Option<Location> {
        let cited = citation.page?;
        let is_code = |id: SentenceId| self.spec.page(id.page).sentences[id.index].kind == Kind::Code;
        let closeness =
            |id: SentenceId| (!is_code(id), id.page == cited, nearness::is_under_anchor(self.spec, citation, id));
        let found = *verbatim.found.first().filter(|&&id| verbatim.quote == Quote::Moved || is_code(id))?;
        let (search, claims) = (self.search(citation, &[])?, quote.claims());
        let successor = |claim: &Claim| {
            let candidates = search.candidates(&Profile::of([claim.quoted.as_str()]).terms).into_iter();
            let mut closer = candidates.filter(|&id| id.page == cited && closeness(id) > closeness(found));
            let id = closer.find(|&id| self.succeeds(claim, id, found))?;
            Some(Rewording { id, reading: self.spec.page(id.page).reading_of(id.index), is_loose: false })
        };
        claims.iter().find_map(successor)?;
        let location = self.match_claims(&claims, |claim| successor(claim).or_else(|| search.best(claim)));
        location.filter(|location| location.change.is_some())
    }

    /// Whether the sentence `id` is the claim with another keyword, negation or number.
    fn succeeds(&self, claim: &Claim, id: SentenceId, found: SentenceId) -> bool {
        let read = |id: SentenceId| {
            let page = self.spec.page(id.page);
            let words: String = page.reading_of(id.index).into_iter().map(|at| page.words_of(at)).collect();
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
}

fn can_change(word: &str) -> bool {
    Keyword::parse(word).is_some() || is_plain_modal(word) || is_negation(word) || is_quantity(word)
}
