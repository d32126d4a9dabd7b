//! Matches test names against the config's `tests` patterns, and reports the patterns that match nothing.

use aho_corasick::AhoCorasick;
use wildmatch::WildMatch;

use super::{Declared, TestPattern};
use crate::{
    finding::{Code, Finding},
    results::TestCase,
    text,
};

pub(super) struct Patterns<'p> {
    written: &'p [TestPattern],
    compiled: Vec<WildMatch>,
    /// The longest literal part of each pattern, so that a name is tried only on the patterns that it could match.
    literals: AhoCorasick,
    is_used: Vec<bool>,
}

impl<'p> Patterns<'p> {
    pub(super) fn new(written: &'p [TestPattern]) -> Self {
        let literal = |test: &'p TestPattern| test.pattern.split(['*', '?']).max_by_key(|literal| literal.len());
        Self {
            written,
            compiled: written.iter().map(|test| WildMatch::new(&test.pattern)).collect(),
            literals: AhoCorasick::new(written.iter().filter_map(literal))
                .expect("a config is too small to overflow it"),
            is_used: vec![false; written.len()],
        }
    }

    pub(super) fn checks_of(&mut self, test: &TestCase) -> Vec<&'p str> {
        if self.written.is_empty() {
            return Vec::new();
        }
        let full_name = test.unmasked_name();
        let mut found: Vec<usize> =
            self.literals.find_overlapping_iter(&full_name).map(|found| found.pattern().as_usize()).collect();
        found.sort_unstable();
        found.dedup();
        found.retain(|&at| self.compiled[at].matches(&test.name) || self.compiled[at].matches(&full_name));
        found.iter().for_each(|&at| self.is_used[at] = true);
        found.into_iter().map(|at| self.written[at].check.as_str()).collect()
    }

    pub(super) fn findings(self, implementation: &str, tests: usize, declared: &Declared) -> Vec<Finding> {
        let finding = |(test, is_used): (&TestPattern, bool)| {
            let report = |message: String| Finding::new(Code::UnusedPattern, test.place.clone(), message);
            if !declared.contains(&test.check) {
                let finding = report(format!("no row declares the check `{}`", test.check));
                return Some(finding.suggest(text::nearest(&test.check, declared.all())));
            }
            if is_used {
                return None;
            }
            let message = format!("the pattern matches none of {implementation}'s {}", text::count(tests, "test"));
            Some(report(message).help("it must match a whole name, or `class::name`; `*` matches any text"))
        };
        self.written.iter().zip(self.is_used).filter_map(finding).collect()
    }
}
