//! What results say about one check.

use serde::{Deserialize, Serialize};

/// Over several results the first of these applies, so combining verdicts is `min`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Fail,
    Warn,
    Untestable,
    Pass,
    Skip,
    Missing,
    #[serde(rename = "n/a")]
    NotApplicable,
}

impl Verdict {
    /// The order in which reports list them.
    pub(crate) const ALL: [Self; 7] =
        [Self::Pass, Self::Fail, Self::Warn, Self::Untestable, Self::Skip, Self::Missing, Self::NotApplicable];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fail => "fail",
            Self::Warn => "warn",
            Self::Untestable => "untestable",
            Self::Pass => "pass",
            Self::Skip => "skip",
            Self::Missing => "missing",
            Self::NotApplicable => "n/a",
        }
    }

    pub(crate) fn is_violation(self) -> bool {
        matches!(self, Self::Fail | Self::Warn)
    }

    pub(crate) fn is_exercised(self) -> bool {
        self.is_violation() || self == Self::Pass
    }

    /// A FAILURE or WARNING, testable or not: what a baseline calls failing.
    pub(crate) fn is_unsuccessful(self) -> bool {
        self < Self::Pass
    }
}

/// The runs of one scenario or test, for one check.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outcome {
    /// How many runs ended in each verdict up to `Skip`.
    runs: [u32; 5],
    /// The message of the worst verdict; among equals, the first in the alphabet.
    message: Option<(Verdict, String)>,
    /// It passed only when it was retried.
    pub(crate) flaky: bool,
}

impl Outcome {
    pub(super) fn of_run(verdict: Verdict, message: Option<String>) -> Self {
        let mut runs = [0; 5];
        runs[verdict as usize] = 1;
        Self { runs, message: message.map(|message| (verdict, message)), flaky: false }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.runs = std::array::from_fn(|index| self.runs[index] + other.runs[index]);
        self.message = self.message.take().into_iter().chain(other.message).min();
        self.flaky |= other.flaky;
    }

    /// How many runs ended in each verdict that some run ended in.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Verdict, u32)> {
        let runs = |verdict: Verdict| Some((verdict, *self.runs.get(verdict as usize).filter(|&&runs| runs > 0)?));
        Verdict::ALL.into_iter().filter_map(runs)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.runs().map(|(verdict, _)| verdict).min().unwrap_or(Verdict::Missing)
    }

    pub(crate) fn message(&self) -> Option<&str> {
        self.message.as_ref().filter(|(verdict, _)| *verdict == self.verdict()).map(|(_, message)| message.as_str())
    }
}
