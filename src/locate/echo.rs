//! Where a row's sentences stand in the revisions that it does not link.
//!
//! "Keys MUST rotate." under "On HTTP:" in the draft is echoed by the same words under the same lead-in in 2025-11-25. If
//! the draft has them on two pages and the row is about the first, the other page's never are its echo.

use super::{
    Locator,
    location::{Location, Memory},
    quote::Quote,
};
use crate::spec::{AreaId, Reading, Seen, SentenceId, Target, last_name};

impl Locator<'_> {
    /// One for each other revision that has the sentences that were `seen`, or else those that the row was found on.
    pub(crate) fn echoes(&self, text: &str, is_citation: bool, own: &Location, seen: Option<&Seen>) -> Vec<Location> {
        let spec = self.spec;
        let Some(home) = own.touched.first().map(|id| spec[id.page].area).or(own.target.area) else {
            return Vec::new();
        };
        let others: Vec<AreaId> = spec.revisions_beside(home).filter(|&area| area != home).collect();
        if others.is_empty() {
            return Vec::new();
        }
        let (now, quote) = (self.snapshot(&own.touched), Quote::new(text).cut_freely(is_citation));
        let lead_ins = self.lead_ins(&own.touched);
        let echo = |area| {
            let confirmed =
                seen.and_then(|seen| self.in_revision(seen, area, |each| spec.reading_of(each) == seen.reading));
            let is_confirmed = confirmed.is_some();
            let sentences =
                confirmed.or_else(|| self.in_revision(now.as_ref()?, area, |each| self.lead_ins(each) == lead_ins))?;
            let last = *sentences.last()?;
            let target = Target::of_page(spec, last.page);
            let there = self.on(&quote, text, &target, &sentences);
            let reads_alike = now.as_ref().is_some_and(|now| spec.reading_of(&sentences) == now.reading);
            Some(match () {
                () if is_confirmed => Location { memory: Memory::Same, target, ..there },
                // It stands there as it does here.
                () if reads_alike => {
                    Location { memory: own.memory, change: own.change, rivals: own.rivals.clone(), target, ..there }
                }
                () => Location { memory: Memory::Different, target, ..there },
            })
        };
        others.into_iter().filter_map(echo).collect()
    }

    fn lead_ins(&self, sentences: &[SentenceId]) -> Vec<&str> {
        let principal = self.spec.principal(sentences);
        let above = |&id: &SentenceId| {
            let page = self.spec.page(id.page);
            page.lead_ins_of(id.index).filter(|&at| page.introduces(at)).map(|at| page.words_of(at))
        };
        principal.iter().flat_map(above).collect()
    }

    fn in_revision(&self, seen: &Seen, area: AreaId, fits: impl Fn(&[SentenceId]) -> bool) -> Option<Vec<SentenceId>> {
        let spec = self.spec;
        let spelled = Reading::from(seen.sentences.clone());
        let is_same = |each: &Vec<SentenceId>| {
            Reading::from(each.iter().map(|&id| spec.page(id.page).marked(spec[id].text_span())).collect::<Vec<_>>())
                == spelled
        };
        let recall = self.recall();
        let places = recall.places_in(seen, area).into_iter().filter(|each| is_same(each) && fits(each));
        let home = spec.place_in_area(&seen.url);
        let rank = |each: &Vec<SentenceId>| {
            let key = each[each.len() - 1];
            let place = spec.place_in_area(&spec.url_of(key));
            let is_other_rule =
                place != home && (recall.is_twin(seen, key) || !spec.is_normative(key, &Target::default()));
            let distance = (place != home, last_name(&place.0) != last_name(&home.0), place.1 != home.1);
            (!is_other_rule).then(|| (distance, spec.reading_of(each) != seen.reading, spec.is_reference(key.page)))
        };
        places.filter_map(|each| Some((rank(&each)?, each))).min().map(|(_, each)| each)
    }
}
