//! Asks whether something stands among pages that are seen one at a time, as those of a git history are.

use super::{Locator, vocabulary::Vocabulary};
use crate::spec::{AreaId, page::Page};

/// It stands in an area when, for one of its ways, each part stands on some page there.
///
/// Its constructors are beside their matchers, in `exact/probing.rs` and `recall.rs`.
pub(crate) struct Probe {
    parts: Vec<Part>,
    /// Each as indexes into `parts`.
    ways: Vec<Vec<usize>>,
}

/// It gets the last part of the page's route, and the page.
type Test = dyn Fn(&str, &Page) -> bool + Send + Sync;

/// What has to stand on one page.
pub(crate) struct Part {
    /// Texts in the normal form of `text::words`. The test passes only on a page that has all the words of one of them.
    wordings: Vec<String>,
    test: Box<Test>,
}

impl Probe {
    pub(super) fn new(ways: impl IntoIterator<Item = Vec<Part>>) -> Self {
        let mut probe = Self { parts: Vec::new(), ways: Vec::new() };
        for way in ways.into_iter().filter(|way| !way.is_empty()) {
            probe.ways.push((probe.parts.len()..).take(way.len()).collect());
            probe.parts.extend(way);
        }
        probe
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// `is_found` says whether the part with an index stands on some page.
    pub(crate) fn stands(&self, is_found: impl Fn(usize) -> bool) -> bool {
        self.ways.iter().any(|way| way.iter().all(|&part| is_found(part)))
    }
}

impl Part {
    pub(super) fn new(wordings: Vec<String>, test: impl Fn(&str, &Page) -> bool + Send + Sync + 'static) -> Self {
        Self { wordings, test: Box::new(test) }
    }

    /// When it may not, the page need not be parsed.
    pub(crate) fn may_stand_in(&self, source: &Vocabulary) -> bool {
        self.wordings.iter().any(|wording| source.may_say(wording))
    }

    pub(crate) fn stands_on(&self, name: &str, page: &Page) -> bool {
        (self.test)(name, page)
    }
}

impl Locator<'_> {
    /// Whether a probe stands in an area as it is today.
    pub(crate) fn has(&self, probe: &Probe, area: AreaId) -> bool {
        let (spec, index) = (self.spec, self.indexes.of(area));
        probe.stands(|at| {
            let part = &probe.parts[at];
            let mut pages = part.wordings.iter().flat_map(|wording| index.pages_that_may_say(wording));
            pages.any(|id| part.stands_on(spec[id].name_in_route(), spec.page(id)))
        })
    }
}
