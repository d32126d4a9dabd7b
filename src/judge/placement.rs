//! Turns the locator's answer for one revision into a `Placement`: the standing, the drift, and both in words.

use super::locate::{Location, LockComparison};
use crate::judge::lock::LockedText;
use crate::{
    rows::Written,
    spec::{Link, Reading, SentenceId, Spec, Target, is_same_text},
    text,
    trace::{CHANGE_PREFIX, Change, Cut, Drift, DriftFacts, Placement, QuoteState, Standing, State},
};

/// A dead link gets no "did you mean" on a page with more anchors, since each link is compared with each anchor.
const MAX_ANCHORS_TO_SUGGEST: usize = 500;

impl Location {
    /// The standing of a claim that is not retired.
    pub(super) fn standing(&self) -> Standing {
        match (self.quote, self.lock_comparison) {
            (QuoteState::Unchecked, _) => Standing::Unchecked,
            (QuoteState::Gone, _) => Standing::Gone,
            (_, LockComparison::Same) => Standing::Confirmed,
            (_, LockComparison::Different) => Standing::Changed,
            _ if self.change.is_some() => Standing::Changed,
            (QuoteState::Reworded, _) => Standing::Unconfirmed,
            _ if self.cut.is_some() || !self.rivals.is_empty() => Standing::Unconfirmed,
            _ => Standing::Confirmed,
        }
    }

    pub(super) fn is_reading_changed(&self) -> bool {
        self.lock_comparison == LockComparison::Different
    }
}

/// Turns the place where a quote was found into what the outputs show: how it differs from the spec, and a sentence that
/// says so. The placement's state and results are filled in later, once the test results are known.
pub(super) fn judge(
    spec: &Spec,
    written: Written,
    locked: Option<&LockedText>,
    standing: Standing,
    location: Location,
) -> Placement {
    let (is_reading_changed, is_locked) =
        (location.is_reading_changed(), location.lock_comparison == LockComparison::Same);
    let Location { target, quote, touched: sentences, cut, change, .. } = location;
    // No link can reach the pieces of a quote that are on other pages.
    let link_misses = sentences.iter().any(|&id| id.page == sentences[0].page && !spec.reaches(&target, id));
    let keyword_changed = matches!(change, Some(Change::Keyword { .. }));
    let (rule_changed, is_cut) = (change.is_some(), cut.is_some());
    let drift = DriftFacts { standing, quote, keyword_changed, rule_changed, is_cut, link_misses }.drift();
    let area = sentences.first().map(|id| spec[id.page].area).or(target.area);
    let mut reading_digest = None;
    if is_reading_changed || drift == Some(Drift::Cut) {
        // The context counts only where it has changed, so that the digests of earlier manifests stay valid.
        let now = spec.reading_of(&sentences);
        let has_new_context = locked.is_some_and(|locked| !locked.reading.has_same_context(&now));
        reading_digest = Some(if has_new_context { now } else { Reading::new(None, now.lines().to_vec()) }.digest());
    }
    let mut placement = Placement {
        standing,
        state: State::Untested,
        drift,
        problem: None,
        revision: area.and_then(|area| spec[area].revision()).cloned(),
        link_problem: link_problem(spec, &target, written.url().unwrap_or_default()),
        link_misses,
        reading_digest,
        target,
        quote,
        sentences,
        cut,
        change,
        is_locked,
        lock_lacks_context: is_locked && locked.is_some_and(|locked| locked.reading.context().is_none()),
        is_asked: false,
        confirmed: None,
        comparison: None,
        change_name: None,
        advice: None,
        found: location.found,
        covers: location.covers,
        quoted: location.quoted,
        rivals: location.rivals,
        current: location.current,
        is_loose: location.is_loose,
        remarks: location.remarks,
        revisions: location.revisions,
        results: Vec::new(),
    };
    placement.problem = problem(spec, written, locked, &placement);
    placement
}

impl Placement {
    /// Records how the spec differs here from the text that was confirmed.
    pub(super) fn compare_with(&mut self, spec: &Spec, confirmed: Reading) {
        if !self.sentences.is_empty() {
            let now = spec.reading_of(&self.sentences);
            self.comparison = Some(confirmed.texts_to_compare(&now));
            // A change to the rule's own sentence is never confirmed in bulk.
            if self.drift == Some(Drift::Reading) && self.keeps_sentences_of(spec, &confirmed) && confirmed != now {
                self.change_name = Some(format!("{CHANGE_PREFIX}{}", confirmed.digest_of_change(&now)));
            }
        }
        self.confirmed = Some(confirmed);
    }

    fn keeps_sentences_of(&self, spec: &Spec, confirmed: &Reading) -> bool {
        spec.marked_texts(&self.sentences).iter().all(|sentence| confirmed.contains(sentence))
    }
}

/// Whether the sentences have the words that were confirmed, whatever has changed around them.
pub(super) fn has_confirmed_words(spec: &Spec, locked: Option<&LockedText>, sentences: &[SentenceId]) -> bool {
    locked.is_some_and(|locked| is_same_text(&locked.sentences, &spec.marked_texts(sentences)))
}

fn problem(spec: &Spec, written: Written, locked: Option<&LockedText>, placement: &Placement) -> Option<String> {
    let problem = match placement.drift? {
        Drift::Keyword | Drift::Rule if placement.fits_loosely() => {
            &format!("the quote matches only loosely; in the closest match, {}", placement.change?.describe())
        }
        Drift::Keyword | Drift::Rule => &placement.change?.describe(),
        Drift::Reading if has_confirmed_words(spec, locked, &placement.sentences) => {
            "the spec's text around the quote has changed since the row was confirmed"
        }
        Drift::Reading => "the spec has changed this sentence since the row was confirmed",
        Drift::Gone if written.cites_whole_section() => "the section is gone from the spec",
        Drift::Gone => "the sentence is gone from the spec",
        Drift::Reworded => "the spec has a similar sentence, but not these exact words",
        Drift::Cut if placement.cut == Some(Cut::Subject) => "an [insert] in the quote replaces the sentence's subject",
        Drift::Cut => "the quote leaves out part of its sentence without a `...`",
        Drift::Moved if placement.rivals.is_empty() => {
            "the quoted sentence is in another section than the one that the row links"
        }
        Drift::Moved => "the quoted sentence is not where the row links, and several other sections have it",
    };
    Some(problem.replace("the row", &format!("the {}", written.noun())))
}

fn link_problem(spec: &Spec, target: &Target, url: &str) -> Option<String> {
    match target.link {
        Link::Ok | Link::External => None,
        Link::Redirected => Some(format!("it redirects to {}", spec.direct_url(target)?)),
        Link::NoPage => Some(format!("there is no page at {}", url.split('#').next()?)),
        Link::NoAnchor => {
            let anchor = target.anchor.as_deref()?;
            let anchors = &spec.page(target.page?).anchors;
            let is_searched = anchors.len() <= MAX_ANCHORS_TO_SUGGEST;
            let near = if is_searched { text::nearest(anchor, anchors.keys().map(String::as_str)) } else { None };
            let hint = near.map_or(String::new(), |near| format!("; did you mean #{near}?"));
            Some(format!("the page has no #{anchor}{hint}"))
        }
    }
}
