//! What some runners write in a way that misleads, such as a pass for a case that did not run.

use super::TestCase;
use crate::results::Verdict;

/// Known by the name that it gives a report's root.
#[derive(Default, Clone, Copy, PartialEq)]
pub(super) enum Runner {
    Jest,
    Mocha,
    Googletest,
    #[default]
    Other,
}

/// What a suite's attributes say about its cases.
#[derive(Default, Clone, Copy)]
pub(super) struct Totals {
    pub(super) tests: Option<usize>,
    pub(super) not_passed: usize,
}

impl Runner {
    pub(super) fn of_root(name: &str) -> Self {
        match name {
            "jest tests" => Self::Jest,
            "Mocha Tests" => Self::Mocha,
            "AllTests" => Self::Googletest,
            _ => Self::Other,
        }
    }

    /// `--gtest_list_tests` writes a report too.
    pub(super) fn only_lists(self, class: &str, status: &str, time: &str) -> bool {
        self == Self::Googletest && [class, status, time] == [""; 3]
    }

    /// jest-junit writes a todo as a pass that took no time, and leaves it out of the totals.
    pub(super) fn hides_todo(self, totals: Totals, cases: &[TestCase]) -> bool {
        let passes = || cases.iter().filter(|case| case.outcome.verdict() == Verdict::Pass).count();
        self == Self::Jest && totals.tests.is_some_and(|tests| passes() > tests.saturating_sub(totals.not_passed))
    }

    /// jest-junit names a file's suite after its first `describe`, which the other ones are no part of.
    pub(super) fn release_strays(self, cases: &mut [TestCase]) {
        let is_named_for = |case: &TestCase| case.suites.last().is_some_and(|suite| case.class.starts_with(&**suite));
        if self == Self::Jest && cases.first().is_some_and(is_named_for) {
            // A case that starts with a space is in no `describe`, and may be the failure of the whole file.
            let strays = cases.iter_mut().filter(|case| !is_named_for(case) && !case.class.starts_with(' '));
            strays.for_each(|case| case.suites = Default::default());
        }
    }

    /// mocha-junit-reporter counts a pending test, and does not list it.
    pub(super) fn omits_cases(self, totals: Totals, cases: &[TestCase]) -> bool {
        self == Self::Mocha && totals.tests.is_some_and(|tests| tests > cases.len())
    }
}

/// Go's `TestParent/sub_test`.
pub(crate) fn is_go_name(name: &str) -> bool {
    (name.starts_with("Test") || name.starts_with("Fuzz")) && !name.contains(' ')
}

/// Go passes a test whose subtests were skipped.
pub(super) fn skip_parents_of_skipped(cases: &mut [TestCase]) {
    let is_go = |case: &TestCase, verdict| case.outcome.verdict() == verdict && is_go_name(&case.name);
    let skipped = cases.iter().filter(|case| is_go(case, Verdict::Skip));
    let mut skipped: Vec<String> = skipped.map(TestCase::unmasked_name).collect();
    skipped.sort_unstable();
    for case in cases.iter_mut().filter(|case| !skipped.is_empty() && is_go(case, Verdict::Pass)) {
        let parent = case.unmasked_name() + "/";
        if skipped.get(skipped.partition_point(|name| *name < parent)).is_some_and(|name| name.starts_with(&parent)) {
            case.skip("one of its subtests was skipped");
        }
    }
}
