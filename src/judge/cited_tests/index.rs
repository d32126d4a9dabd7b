//! Looks up the declared tests that a JUnit case may belong to.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{TestId, addresses::Address, titles};

/// The most parameterised titles that may start with the same words. If there are more, none of them is joined, because
/// comparing each case with all of them would take quadratic time.
const MAX_TITLES_PER_START: usize = 200;

#[derive(Default)]
pub(super) struct TestIndex {
    at_address: FxHashMap<Address, Vec<TestId>>,
    /// The addresses of the titles that have parameters, by the text before the first parameter.
    by_start: FxHashMap<Address, Vec<Address>>,
    start_lengths: BTreeSet<usize>,
}

impl TestIndex {
    pub(super) fn add(&mut self, address: Address, test: TestId) {
        if !self.at_address.contains_key(&address)
            && let Some(start) = address.fixed_length().and_then(|length| address.shortened(length))
        {
            self.start_lengths.insert(start.name.len());
            self.by_start.entry(start).or_default().push(address.clone());
        }
        self.at_address.entry(address).or_default().push(test);
    }

    /// Finds the tests that a JUnit case may belong to. It tries the case's addresses in order, and then the
    /// parameterised titles.
    pub(super) fn find(&self, addresses: &[Address]) -> Vec<(&Address, &[TestId])> {
        if let Some((address, tests)) = addresses.iter().find_map(|each| self.at_address.get_key_value(each)) {
            return vec![(address, tests)];
        }
        self.with_parameters(addresses)
    }

    /// Finds the titles with parameters, such as `size %i`, that could have produced a case. It tries the case's
    /// addresses in order, and stops at the first one that matches.
    pub(super) fn with_parameters(&self, addresses: &[Address]) -> Vec<(&Address, &[TestId])> {
        addresses.iter().map(|each| self.titles_that_fit(each)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn titles_that_fit(&self, case: &Address) -> Vec<(&Address, &[TestId])> {
        let mut found = Vec::new();
        for start in self.start_lengths.range(..=case.name.len()).filter_map(|&length| case.shortened(length)) {
            let candidates = self.by_start.get(&start).map_or(&[][..], Vec::as_slice);
            let is_crowded = candidates.len() > MAX_TITLES_PER_START;
            let tried = if is_crowded { &candidates[..2] } else { candidates };
            let fitting = tried.iter().filter(|title| is_crowded || titles::fits(&title.name, &case.name));
            found.extend(fitting.map(|title| (title, &self.at_address[title][..])));
        }
        found
    }
}
