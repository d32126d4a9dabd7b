//! Corrects for test runners whose reports mislead, as when they write a pass for a test that did not run.

use super::TestCase;
use crate::results::Verdict;

/// A test runner, recognised by the `name` that it gives a report's root element.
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

    /// Whether a case comes from `--gtest_list_tests`, which writes a report without running anything.
    pub(super) fn only_lists(self, class: &str, status: &str, time: &str) -> bool {
        self == Self::Googletest && [class, status, time] == [""; 3]
    }

    /// Whether a suite has a todo among its passes.
    /// jest-junit writes one as an instant pass, and leaves it out of the totals.
    pub(super) fn hides_todo(self, totals: Totals, cases: &[TestCase]) -> bool {
        let passes = || cases.iter().filter(|case| case.outcome.verdict() == Verdict::Pass).count();
        self == Self::Jest && totals.tests.is_some_and(|tests| passes() > tests.saturating_sub(totals.not_passed))
    }

    /// Takes cases out of a suite that they do not belong to.
    /// jest-junit names a whole file's suite after its first `describe`.
    pub(super) fn detach_other_describes(self, cases: &mut [TestCase]) {
        let is_named_for = |case: &TestCase| case.suites.last().is_some_and(|suite| case.class.starts_with(&**suite));
        if self == Self::Jest && cases.first().is_some_and(is_named_for) {
            // A case that starts with a space is in no `describe`, and may be the failure of the whole file.
            let strays = cases.iter_mut().filter(|case| !is_named_for(case) && !case.class.starts_with(' '));
            strays.for_each(|case| case.suites = Default::default());
        }
    }

    /// Whether a suite counts more tests than it lists, as mocha-junit-reporter's does with pending tests.
    pub(super) fn omits_cases(self, totals: Totals, cases: &[TestCase]) -> bool {
        self == Self::Mocha && totals.tests.is_some_and(|tests| tests > cases.len())
    }
}

/// Whether a name looks like a Go test's, such as `TestParent/sub_test`.
pub(crate) fn is_go_name(name: &str) -> bool {
    (name.starts_with("Test") || name.starts_with("Fuzz")) && !name.contains(' ')
}

/// Marks a Go test as skipped when one of its subtests was. Go itself reports such a test as passed.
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
