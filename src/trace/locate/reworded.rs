//! A quote that stands nowhere word for word, matched sentence by sentence.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{
    Change, Location, Locator, Quote, change,
    index::term,
    nearness,
    quote::{Claim, QuoteText},
    similar::{Rewording, Search},
};
use crate::{
    spec::{AreaId, Citation, PageId, SentenceId},
    text::{keyword::Level, words},
};

const MOST_NAMESAKES: usize = 4;

impl Locator<'_> {
    pub(super) fn reworded(&self, quote: &QuoteText, citation: &Citation, homes: &[AreaId]) -> Option<Location> {
        let (search, claims) = (self.search(citation, homes)?, quote.claims());
        // One word is too little to cover a statement, though enough to be in doubt.
        let says_enough = claims.iter().flat_map(|claim| words::split(&claim.quoted)).filter_map(term).count() > 1;
        let stands = |location: &Location| match location.change {
            // Another party's rule on another page is another rule.
            Some(Change::Actor) => {
                nearness::kin(self.spec, citation, location.found[0].page) <= nearness::Kin::Namesake
            }
            change => says_enough || change.is_some(),
        };
        self.match_claims(&claims, |claim| search.best(claim)).filter(stands)
    }

    pub(super) fn search<'a>(&'a self, citation: &'a Citation, homes: &[AreaId]) -> Option<Search<'a>> {
        let (area, home) = (citation.area?, homes.last().map(|&home| self.index(home)));
        Some(Search { spec: self.spec, citation, index: self.index(area), nearby: self.nearby(citation, area), home })
    }

    pub(super) fn match_claims(
        &self,
        claims: &[Claim],
        find: impl Fn(&Claim) -> Option<Rewording>,
    ) -> Option<Location> {
        let matches: Vec<(&Claim, Option<Rewording>)> = claims.iter().map(|claim| (claim, find(claim))).collect();

        // The sentences that demand most decide; the others are there to explain them.
        let weight = |claim: &Claim| Level::of(&claim.quoted).map(Level::needs_row);
        let heaviest = claims.iter().map(weight).max()?;
        let deciding = || matches.iter().filter(|(claim, _)| weight(claim) == heaviest);
        let standing = deciding().filter(|(_, found)| found.is_some()).count();
        if 2 * standing < deciding().count() {
            return None;
        }

        let mut location = Location { quote: Quote::Reworded, ..Location::default() };
        let mut changes = Vec::new();
        for (claim, Rewording { id, reading, is_loose }) in
            matches.iter().filter_map(|(claim, found)| Some((claim, found.as_ref()?)))
        {
            location.found.push(*id);
            location.is_loose |= is_loose;
            let read = reading.iter().map(|&index| SentenceId { index, ..*id });
            let unseen: Vec<_> = read.filter(|id| !location.touched.contains(id)).collect();
            location.touched.extend(unseen);
            changes.extend(change::between(claim, self.spec.page(id.page), reading));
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

    fn nearby(&self, citation: &Citation, area: AreaId) -> Vec<Range<PageId>> {
        let spec = self.spec;
        let pages = spec.areas[area].pages.clone();
        let entries = &spec.entries[pages.clone()];
        let first = pages.start + entries.partition_point(|entry| entry.route.split('/').lt(citation.route.split('/')));
        let is_family = |&page: &PageId| nearness::kin(spec, citation, page) <= nearness::Kin::Child;
        let family = first..first + (first..pages.end).take_while(is_family).count();

        let by_name = self.namesakes.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<PageId>> = FxHashMap::default();
            for (page, entry) in spec.entries.iter().enumerate() {
                by_name.entry((entry.area, nearness::name_of(&entry.route))).or_default().push(page);
            }
            by_name
        });
        let name = nearness::name_of(&citation.route);
        let namesakes = by_name.get(&(area, name)).map_or(&[][..], Vec::as_slice);
        let closest = namesakes.partition_point(|&page| page < first).saturating_sub(MOST_NAMESAKES / 2);
        let others = namesakes[closest..].iter().filter(|page| !family.contains(page)).take(MOST_NAMESAKES);
        others.map(|&page| page..page + 1).chain([family.clone()]).collect()
    }
}
