//! Adds up the runs of one check into its verdict, and the runs of one scenario into a pass or a failure.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::scenario::Time;

/// How a check ended. The variants go from worst to best, so the verdict of several results is their `min`.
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

    /// Whether this is `fail` or `warn`. A failure is a violation only if the rule also binds the implementation.
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Warn)
    }

    pub(crate) fn is_exercised(self) -> bool {
        self.is_failure() || self == Self::Pass
    }

    /// Whether this came from a FAILURE or WARNING, testable or not. A baseline counts all of those as failing.
    pub(crate) fn is_unsuccessful(self) -> bool {
        self < Self::Pass
    }
}

/// How many different messages are kept for one check in one scenario.
const MOST_MESSAGES: usize = 12;

/// The runs of one scenario or test, for one check.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outcome {
    /// How many runs ended in each verdict up to `Skip`.
    runs: [u32; 5],
    /// The messages, worst first and then in alphabetical order. One extra is kept, to show that there are more.
    messages: BTreeSet<(Verdict, String)>,
    /// The time of the newest run.
    pub(super) newest: Time,
    /// Whether a test passed only when it was retried.
    pub(crate) flaky: bool,
    /// Whether the check failed or warned in a `checks.json` in which more ids passed than failed or warned. The run then
    /// worked as a whole, so the check is likely to have failed for its own reason.
    pub(crate) failed_among_passes: bool,
}

impl Outcome {
    pub(crate) fn of_run(verdict: Verdict, message: Option<String>) -> Self {
        let mut outcome = Self::default();
        outcome.runs[verdict as usize] = 1;
        outcome.note(verdict, message);
        outcome
    }

    pub(super) fn note(&mut self, verdict: Verdict, message: Option<String>) {
        self.messages.extend(message.map(|message| (verdict, message)));
        if self.messages.len() > MOST_MESSAGES + 1 {
            self.messages.pop_last();
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.runs = std::array::from_fn(|index| self.runs[index] + other.runs[index]);
        other.messages.into_iter().for_each(|(verdict, message)| self.note(verdict, Some(message)));
        self.newest = self.newest.max(other.newest);
        self.flaky |= other.flaky;
        self.failed_among_passes |= other.failed_among_passes;
    }

    /// Drops the passes if a newer run of the scenario crashed or failed before it reached this check.
    pub(crate) fn outdated_by(mut self, scenario: &ScenarioOutcome) -> Self {
        if self.newest < scenario.last_broken && std::mem::take(&mut self.runs[Verdict::Pass as usize]) > 0 {
            self.note(Verdict::Missing, Some("it passed once, but a newer run did not get as far".to_owned()));
        }
        self
    }

    /// Whether a run's folder has a time in its name, as the harness writes it.
    pub(crate) fn is_named_by_harness(&self) -> bool {
        self.newest != 0
    }

    /// How many runs ended in each verdict that some run ended in.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Verdict, u32)> {
        let runs = |verdict: Verdict| Some((verdict, *self.runs.get(verdict as usize).filter(|&&runs| runs > 0)?));
        Verdict::ALL.into_iter().filter_map(runs)
    }

    /// Whether some run ended in this verdict.
    pub(crate) fn has(&self, verdict: Verdict) -> bool {
        self.runs().any(|(own, _)| own == verdict)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.runs().map(|(verdict, _)| verdict).min().unwrap_or(Verdict::Missing)
    }

    /// The messages of the worst verdict and of every other failure. If some were dropped, the last one says so.
    pub(crate) fn messages(&self) -> impl Iterator<Item = &str> {
        let own = self.verdict();
        let told = self.messages.iter().filter(move |(verdict, _)| *verdict == own || verdict.is_unsuccessful());
        told.enumerate()
            .map(|(at, (_, message))| if at < MOST_MESSAGES { message } else { "… and more in its results" })
    }
}

/// The runs of one scenario, each taken as a whole.
#[derive(Debug, Clone, Default)]
pub(crate) struct ScenarioOutcome {
    /// Whether some run left a `checks.json`.
    pub(crate) has_reported: bool,
    /// Whether some run has a FAILURE, testable or not.
    pub(crate) has_failure: bool,
    /// Whether some run has no SUCCESS.
    pub(crate) lacks_success: bool,
    /// The folder of a run that left no result.
    pub(crate) crashed: Option<String>,
    /// The time of the newest run that crashed or failed.
    pub(super) last_broken: Time,
}

impl ScenarioOutcome {
    /// One run that left no result in its folder.
    pub(super) fn crash(folder: String, time: Time) -> Self {
        Self { crashed: Some(folder), last_broken: time, ..Self::default() }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.has_reported |= other.has_reported;
        self.has_failure |= other.has_failure;
        self.lacks_success |= other.lacks_success;
        self.crashed = self.crashed.take().into_iter().chain(other.crashed).min();
        self.last_broken = self.last_broken.max(other.last_broken);
    }

    /// Whether every run passes by the harness's rule for tiers: no FAILURE, and at least one SUCCESS.
    pub(crate) fn passes(&self) -> bool {
        self.has_reported && !self.has_failure && !self.lacks_success && self.crashed.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(verdict: Verdict, message: &str, newest: Time) -> Outcome {
        Outcome { newest, ..Outcome::of_run(verdict, Some(message.to_owned())) }
    }

    #[test]
    fn the_worst_run_decides_and_a_skips_message_is_left_out() {
        let mut all = outcome(Verdict::Skip, "skipped", 1);
        all.merge(outcome(Verdict::Untestable, "no tool", 2));
        all.merge(outcome(Verdict::Warn, "slow", 3));
        assert_eq!(all.verdict(), Verdict::Warn);
        assert_eq!(all.messages().collect::<Vec<_>>(), ["slow", "no tool"]);
    }

    #[test]
    fn a_newer_crash_outdates_a_pass_but_not_a_failure() {
        let crash = ScenarioOutcome::crash("folder".to_owned(), 2);
        let after_crash = |verdict, time| outcome(verdict, "", time).outdated_by(&crash).verdict();
        assert_eq!(after_crash(Verdict::Pass, 1), Verdict::Missing);
        assert_eq!(after_crash(Verdict::Pass, 3), Verdict::Pass);
        assert_eq!(after_crash(Verdict::Fail, 1), Verdict::Fail);
    }
}
