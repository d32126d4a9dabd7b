//! A quote that stands nowhere word for word, matched sentence by sentence.
//!
//! "Relays MUST drop stale frames. Keys MUST rotate." has two claims. If the first now reads "Each relay MUST drop stale
//! frames" and nothing is like the second, the quote is reworded, and a part of it is gone.

pub(super) mod change;
pub(super) mod clauses;
mod likeness;
pub(super) mod passage;
mod search;

use std::ops::RangeInclusive;

use search::{Rewording, Search};

use super::{
    index::Indexes,
    location::{Change, Location, Memory, QuoteState},
    nearness,
    quote::{Claim, Quote},
    thresholds::{MOST_NAMESAKES, NEAR_SENTENCE, SAME_RULE, STANDING_SHARE},
};
use crate::{
    spec::{AreaId, PageId, SentenceId, Spec, Target, last_name},
    text::{keyword::Level, terms::term, words},
};

pub(super) struct Fuzzy<'a, 's> {
    pub(super) spec: &'a Spec,
    pub(super) indexes: &'a Indexes<'s>,
    /// Sentences that are no candidates, such as those that another row quotes word for word.
    pub(super) is_taken: &'a (dyn Fn(SentenceId) -> bool + Sync),
}

impl Fuzzy<'_, '_> {
    /// `homes` are the revisions in which the quote stands word for word.
    pub(super) fn find(&self, quote: &Quote, target: &Target, homes: &[AreaId]) -> Option<Location> {
        let (search, claims) = (self.search(target, homes)?, quote.claims());
        // One word is too little to cover a statement, though enough to be in doubt.
        let says_enough = claims.iter().flat_map(|claim| words::split(&claim.quoted)).filter_map(term).count() > 1;
        let stands = |location: &Location| match location.change {
            // Another party's rule on another page is another rule.
            Some(Change::Actor) => nearness::kin(self.spec, target, location.found[0].page) <= nearness::Kin::Namesake,
            change => says_enough || change.is_some(),
        };
        self.match_claims(target, &claims, |claim| search.best(claim)).filter(stands)
    }

    /// The sentence that the cited section holds in place of the quote's, when its words were `found` elsewhere.
    ///
    /// The cited section says "Clients MUST retry", and a twin page still has "Clients SHOULD retry". It has not moved.
    pub(super) fn in_place(&self, quote: &Quote, target: &Target, found: &Location) -> Option<Location> {
        let (is_same, found) = (found.memory == Memory::Same, &found.touched);
        let has_its_heading = |&id: &SentenceId| nearness::is_under_anchor(self.spec, target, id);
        if is_same && target.section.is_none() && found.iter().all(has_its_heading) {
            // Its whole section has moved.
            return None;
        }
        let (search, claims) = (self.search(target, &[])?, quote.claims());
        // A rule that moves often leaves a mention behind. That casts no doubt when its reading or its section went too.
        let is_rule = |id: &SentenceId| self.spec[*id].level.is_some();
        let needs_rule = (is_same || target.section.is_none()) && found.iter().any(is_rule);
        let demands = |id: SentenceId| {
            let is_modal = |word| matches!(word, "must" | "shall" | "should" | "may");
            is_rule(&id) || words::split(self.spec.page(id.page).words_of(id.index)).any(is_modal)
        };
        let is_cited = |id: SentenceId| match target.section {
            Some(_) => self.spec.reaches(target, id),
            None => target.page == Some(id.page) && found.iter().all(|other| other.page != id.page),
        };
        let is_wanted = |id| is_cited(id) && !found.contains(&id) && (!needs_rule || demands(id));
        let near = |claim: &Claim| search.best_among(claim, &is_wanted, NEAR_SENTENCE);
        target.page.and(claims.iter().find_map(near))?;
        self.match_claims(target, &claims, |claim| near(claim).or_else(|| search.best(claim)))
    }

    fn search<'a>(&'a self, target: &'a Target, homes: &[AreaId]) -> Option<Search<'a>> {
        let (area, home) = (target.area?, homes.last().map(|&home| self.indexes.of(home)));
        Some(Search {
            spec: self.spec,
            target,
            index: self.indexes.of(area),
            nearby: self.nearby(target, area),
            home,
            is_taken: self.is_taken,
        })
    }

    fn match_claims(
        &self,
        target: &Target,
        claims: &[Claim],
        find: impl Fn(&Claim) -> Option<Rewording>,
    ) -> Option<Location> {
        let matches: Vec<(&Claim, Option<Rewording>)> = claims.iter().map(|claim| (claim, find(claim))).collect();

        // The sentences that demand most decide; the others are there to explain them.
        let weight = |claim: &Claim| Level::of(&claim.quoted).map(Level::needs_row);
        let heaviest = claims.iter().map(weight).max()?;
        let deciding = || matches.iter().filter(|(claim, _)| weight(claim) == heaviest);
        let standing = deciding().filter(|(_, found)| found.is_some()).count();
        if (standing as f32) < STANDING_SHARE * deciding().count() as f32 {
            return None;
        }

        let mut location = Location { quote: QuoteState::Reworded, ..Location::default() };
        let mut changes = Vec::new();
        for (claim, Rewording { id, phrase, is_loose, likeness }) in
            matches.iter().filter_map(|(claim, found)| Some((claim, found.as_ref()?)))
        {
            location.found.push(*id);
            let change = change::between(claim, self.spec.page(id.page), phrase);
            // A rough likeness that demands something else may well be another rule. But where the cited section now has
            // another keyword, the rule was rewritten on purpose.
            let is_regraded = matches!(change, Some(Change::Keyword { row: Some(_), spec: Some(_) }))
                && target.section != Some(0)
                && self.spec.reaches(target, *id);
            let is_rough = *is_loose || (change.is_some() && *likeness < SAME_RULE);
            location.is_loose |=
                (is_rough && !is_regraded) || change::drops_code(claim, self.spec.page(id.page), phrase);
            let read = phrase.iter().map(|&index| SentenceId { index, ..*id });
            let unseen: Vec<_> = read.filter(|id| !location.touched.contains(id)).collect();
            location.touched.extend(unseen);
            changes.extend(change);
        }
        changes.extend((heaviest.is_some() && standing < deciding().count()).then_some(Change::PartGone));
        location.change =
            changes.iter().find(|change| matches!(change, Change::Keyword { .. })).or(changes.first()).copied();
        let is_remark = |(claim, found): &&(&Claim, Option<Rewording>)| found.is_none() && weight(claim).is_none();
        location.remarks = matches.iter().filter(is_remark).map(|(claim, _)| claim.text.clone()).collect();
        location.covers = location.touched.clone();
        location.current = Some(self.spec.as_quote(&location.touched));
        Some(location)
    }

    /// The cited page with its children, and its closest namesakes.
    fn nearby(&self, target: &Target, area: AreaId) -> Vec<RangeInclusive<PageId>> {
        let (spec, index) = (self.spec, self.indexes.of(area));
        let is_before = |&page: &PageId| spec[page].route.split('/').lt(target.route.split('/'));
        let from_cited = &index.pages[index.pages.partition_point(is_before)..];
        let is_family = |&&page: &&PageId| nearness::kin(spec, target, page) <= nearness::Kin::Child;
        let family = from_cited.iter().take_while(is_family).last().map(|&last| from_cited[0]..=last);

        let namesakes = index.namesakes.get(last_name(&target.route)).map_or(&[][..], Vec::as_slice);
        let closest = namesakes.partition_point(is_before).saturating_sub(MOST_NAMESAKES / 2);
        let others =
            namesakes[closest..].iter().filter(|page| family.as_ref().is_none_or(|family| !family.contains(page)));
        others.take(MOST_NAMESAKES).map(|&page| page..=page).chain(family.clone()).collect()
    }
}
