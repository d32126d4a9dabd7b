//! A quote that stands nowhere word for word, matched sentence by sentence.
//!
//! "Relays MUST drop stale frames. Keys MUST rotate." has two claims. If the first now reads "Each relay MUST drop stale
//! frames" and nothing is like the second, the quote is reworded, and a part of it is gone.

mod change;
mod in_place;
mod likeness;
mod search;

use std::ops::RangeInclusive;

use search::{Rewording, Search};

use super::{
    index::{Indexes, term},
    location::{Change, Location, QuoteState},
    nearness,
    quote::{Claim, Quote},
    thresholds::{MOST_NAMESAKES, STANDING_SHARE},
};
use crate::{
    spec::{AreaId, PageId, SentenceId, Spec, Target},
    text::{keyword::Level, words},
};

pub(super) struct Fuzzy<'a> {
    pub(super) spec: &'a Spec,
    pub(super) indexes: &'a Indexes<'a>,
}

impl Fuzzy<'_> {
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
        self.match_claims(&claims, |claim| search.best(claim)).filter(stands)
    }

    /// What the spec says now, when a rule has changed although all the words of its quote were `found`.
    pub(super) fn changed_all_the_same(&self, quote: &Quote, target: &Target, found: &Location) -> Option<Location> {
        in_place::changed_sign(self.spec, quote, found).or_else(|| {
            let old = in_place::suspect(self.spec, target, found)?;
            let (search, claims) = (self.search(target, &[])?, quote.claims());
            let successor = |claim: &Claim| in_place::successor(&search, claim, old);
            claims.iter().find_map(successor)?;
            let location = self.match_claims(&claims, |claim| successor(claim).or_else(|| search.best(claim)));
            location.filter(|location| location.change.is_some())
        })
    }

    fn search<'a>(&'a self, target: &'a Target, homes: &[AreaId]) -> Option<Search<'a>> {
        let (area, home) = (target.area?, homes.last().map(|&home| self.indexes.of(home)));
        Some(Search { spec: self.spec, target, index: self.indexes.of(area), nearby: self.nearby(target, area), home })
    }

    fn match_claims(&self, claims: &[Claim], find: impl Fn(&Claim) -> Option<Rewording>) -> Option<Location> {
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
        for (claim, Rewording { id, phrase, is_loose }) in
            matches.iter().filter_map(|(claim, found)| Some((claim, found.as_ref()?)))
        {
            location.found.push(*id);
            location.is_loose |= is_loose;
            let read = phrase.iter().map(|&index| SentenceId { index, ..*id });
            let unseen: Vec<_> = read.filter(|id| !location.touched.contains(id)).collect();
            location.touched.extend(unseen);
            changes.extend(change::between(claim, self.spec.page(id.page), phrase));
        }
        changes.extend((heaviest.is_some() && standing < deciding().count()).then_some(Change::PartGone));
        location.change =
            changes.iter().find(|change| matches!(change, Change::Keyword { .. })).or(changes.first()).copied();
        let is_remark = |(claim, found): &&(&Claim, Option<Rewording>)| found.is_none() && weight(claim).is_none();
        location.remarks = matches.iter().filter(is_remark).map(|(claim, _)| claim.text.clone()).collect();
        // Taking the whole sentence would make the row answer for a stronger rule than its author quoted.
        let stronger =
            location.touched.iter().filter_map(|id| Level::of(self.spec.page(id.page).words_of(id.index))).max();
        location.is_loose |=
            heaviest.is_some() && stronger > claims.iter().filter_map(|claim| Level::of(&claim.quoted)).max();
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

        let namesakes = index.namesakes.get(nearness::name_of(&target.route)).map_or(&[][..], Vec::as_slice);
        let closest = namesakes.partition_point(is_before).saturating_sub(MOST_NAMESAKES / 2);
        let others =
            namesakes[closest..].iter().filter(|page| family.as_ref().is_none_or(|family| !family.contains(page)));
        others.take(MOST_NAMESAKES).map(|&page| page..=page).chain(family.clone()).collect()
    }
}
