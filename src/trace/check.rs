//! A check id, with or without a row, and what each implementation's results say about it.

use std::sync::{Arc, OnceLock};

use super::{
    ClaimId, Implementation, Share, Standing,
    proof::{Proof, ProofEvidence},
};
use crate::{
    code::Mention,
    ids::CheckId,
    results::{Label, Leg, Outcome, Scenario, ScenarioAtRevision, Verdict},
    text::keyword::Level,
};

/// The most scenario names that an output lists for one check, counted over all of the check's rows.
const MAX_REPEATED_SCENARIOS: usize = 500;
/// The most implementations for which the data files record that an id without a row is `missing`.
const MAX_IMPLEMENTATIONS_IN_FULL: usize = 12;

pub(crate) struct Check {
    pub(crate) id: CheckId,
    /// The rows that declare the id.
    pub(crate) rows: Vec<ClaimId>,
    /// The strongest keyword among the rows that declare the id.
    pub(crate) level: Option<Level>,
    /// Where the suite's source has the id.
    pub(crate) source: Option<Mention>,
    /// Every scenario and unit test that reported the check, sorted.
    pub(crate) scenarios: Vec<Scenario>,
    /// What the harness says about the check.
    pub(crate) label: Label,
    /// The label's description, which is decoded and masked on first use.
    pub(crate) description: OnceLock<Option<String>>,
    /// Each implementation's runs, ordered by trial.
    pub(crate) runs: Vec<Vec<Run>>,
    /// Each implementation's result.
    pub(crate) results: Vec<CheckResult>,
    /// Whether the check is known to notice a violation. `explain_proof` gives the reason.
    pub(crate) proof: Proof,
    pub(crate) evidence: ProofEvidence,
    /// Whether the check is for a MUST, but reports a violation only as a WARNING.
    pub(crate) only_warns: bool,
    /// For a cited test, the implementations whose own tests are in other languages. It does not apply to them.
    pub(crate) foreign_to: Vec<usize>,
}

/// What one scenario or unit test said about one check, at one revision. Reruns are merged into it.
pub(crate) struct Run {
    pub(crate) trial: ScenarioAtRevision,
    pub(crate) outcome: Outcome,
    /// Whether the run did not pass, and a baseline or the test itself says that this is expected.
    pub(crate) is_expected: bool,
    /// Why a failure in this run would not be a violation.
    pub(crate) excuse: Option<Excuse>,
    /// Whether the run counts towards the overall verdict. A run at a revision that the implementation does not claim
    /// counts only when the check has no other run.
    pub(crate) decides: bool,
}

/// Why a failure is not a violation, from the weakest excuse to the strongest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Excuse {
    /// The implementation's baseline lists the failure.
    Expected,
    /// The requirement set does not score the scenario, for this reason.
    NotScored(Arc<str>),
    /// The scenario or the sentence belongs only to revisions or legs that the implementation does not claim.
    NotClaimed,
}

/// How an implementation did on a check. Every count, badge and table cell is made from these.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CheckResult {
    pub(crate) verdict: Verdict,
    /// For a `fail` or a `warn`, why it does not count against the implementation.
    pub(crate) excuse: Option<Excuse>,
    /// For a pass, the worst standing among the check's rows, unless they are all confirmed.
    pub(crate) doubt: Option<Standing>,
    /// Whether a baseline lists every run that has the verdict.
    pub(crate) is_expected: bool,
    /// Whether the implementation has a baseline, and the failure is neither listed there nor excused.
    pub(crate) is_unexpected: bool,
    /// Whether some run warns without an excuse, and none violates. An excused `fail` can have such a run beside it.
    pub(crate) has_warning: bool,
    /// Whether a test passed only when it was retried.
    pub(crate) is_flaky: bool,
    /// Whether reruns of one scenario ended differently.
    pub(crate) runs_disagree: bool,
}

/// How a result is coloured, worst first: green only where that is true, and red only where that is fair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Violation,
    Warning,
    Excused,
    Untestable,
    InDoubt,
    Pass,
    Skip,
    Missing,
    NotApplicable,
}

impl Check {
    pub(crate) fn result(&self, implementation: &Implementation) -> &CheckResult {
        &self.results[implementation.index]
    }

    pub(crate) fn runs_of(&self, implementation: &Implementation) -> &[Run] {
        &self.runs[implementation.index]
    }

    /// The first message of the runs that gave the implementation its verdict.
    pub(crate) fn message(&self, implementation: &Implementation) -> Option<&str> {
        let verdict = self.result(implementation).verdict;
        let worst = self.runs_of(implementation).iter().filter(|run| run.decides && run.verdict() == verdict);
        worst.flat_map(|run| run.outcome.messages()).next()
    }

    pub(crate) fn description(&self) -> Option<&str> {
        self.description.get_or_init(|| self.label.description()).as_deref()
    }

    /// Whether the id only ever has the status INFO. The harness logs with such ids, and tests nothing.
    pub(crate) fn is_log_line(&self) -> bool {
        self.label.has_only_info() && self.runs.iter().flatten().all(|run| run.verdict() == Verdict::Skip)
    }

    /// Whether an output lists the check's runs with this row. They are the same for each row, so when there are many of
    /// both, only the first rows have them. The output would otherwise grow with their product.
    pub(crate) fn lists_runs_with(&self, row: ClaimId) -> bool {
        self.rows.partition_point(|&earlier| earlier < row) * self.scenarios.len() <= MAX_REPEATED_SCENARIOS
    }

    /// Whether the manifest and the CSV record this result. They leave out `missing` for an id without a row when there
    /// are many implementations, because those verdicts would fill both files.
    pub(crate) fn records(&self, result: &CheckResult) -> bool {
        result.verdict != Verdict::Missing || !self.rows.is_empty() || self.results.len() <= MAX_IMPLEMENTATIONS_IN_FULL
    }

    pub(crate) fn scenario_names(&self) -> Vec<String> {
        self.scenarios.iter().map(Scenario::to_string).collect()
    }
}

impl Run {
    pub(crate) fn verdict(&self) -> Verdict {
        self.outcome.verdict()
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark::of(self.verdict(), self.excuse.is_some(), false)
    }

    /// Whether the conformance harness made the run, as opposed to a unit test.
    pub(crate) fn is_from_harness(&self) -> bool {
        self.trial.scenario.leg != Leg::Test
    }
}

impl Excuse {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Expected => "expected",
            Self::NotScored(_) => "not scored",
            Self::NotClaimed => "not claimed",
        }
    }

    /// The name, with the requirement set's reason where there is one.
    pub(crate) fn describe(&self) -> String {
        if let Self::NotScored(reason) = self { format!("{}: {reason}", self.name()) } else { self.name().to_owned() }
    }
}

impl Mark {
    fn of(verdict: Verdict, is_excused: bool, is_in_doubt: bool) -> Self {
        match verdict {
            Verdict::Fail | Verdict::Warn if is_excused => Self::Excused,
            Verdict::Fail => Self::Violation,
            Verdict::Warn => Self::Warning,
            Verdict::Untestable => Self::Untestable,
            Verdict::Pass if is_in_doubt => Self::InDoubt,
            Verdict::Pass => Self::Pass,
            Verdict::Skip => Self::Skip,
            Verdict::Missing => Self::Missing,
            Verdict::NotApplicable => Self::NotApplicable,
        }
    }
}

impl CheckResult {
    /// Makes a result that is not based on any run, such as `n/a` for a check of another revision.
    pub(crate) fn without_run(verdict: Verdict) -> Self {
        Self {
            verdict,
            excuse: None,
            doubt: None,
            is_expected: false,
            is_unexpected: false,
            has_warning: false,
            is_flaky: false,
            runs_disagree: false,
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark::of(self.verdict, self.excuse.is_some(), self.doubt.is_some())
    }

    pub(crate) fn is_violation(&self) -> bool {
        self.mark() == Mark::Violation
    }

    /// Short phrases to show beside the verdict, such as "expected" or "flaky".
    pub(crate) fn remarks(&self) -> Vec<String> {
        let flags = [
            (self.verdict == Verdict::Untestable && self.is_expected, "expected"),
            (self.is_unexpected, "unexpected"),
            (self.has_warning && self.verdict == Verdict::Fail, "warns in another run"),
            (self.is_flaky, "flaky"),
            (self.runs_disagree, "runs disagree"),
        ];
        let mut remarks = Vec::new();
        remarks.extend(self.doubt.and_then(Standing::doubt).map(str::to_owned));
        remarks.extend(self.excuse.as_ref().map(Excuse::describe));
        remarks.extend(flags.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.to_owned()));
        remarks
    }
}

/// The totals of one implementation's results over some checks.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ResultCounts {
    verdicts: [usize; Verdict::ALL.len()],
    /// How many of the passes are in doubt.
    pub(crate) in_doubt: usize,
    pub(crate) violations: usize,
    pub(crate) warnings: usize,
    pub(crate) expected: usize,
    pub(crate) not_scored: usize,
    pub(crate) not_claimed: usize,
}

impl ResultCounts {
    pub(crate) fn of(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    pub(crate) fn total(&self) -> usize {
        self.verdicts.iter().sum()
    }

    /// The checks that pass, out of those that apply to the implementation.
    pub(crate) fn passing(&self) -> Share {
        Share { part: self.of(Verdict::Pass), whole: self.total() - self.of(Verdict::NotApplicable) }
    }
}

impl<'a> FromIterator<&'a CheckResult> for ResultCounts {
    fn from_iter<I: IntoIterator<Item = &'a CheckResult>>(results: I) -> Self {
        let mut counts = Self::default();
        for result in results {
            counts.verdicts[result.verdict as usize] += 1;
            counts.in_doubt += usize::from(result.doubt.is_some());
            counts.violations += usize::from(result.is_violation());
            counts.warnings += usize::from(result.has_warning);
            match result.excuse {
                Some(Excuse::Expected) => counts.expected += 1,
                Some(Excuse::NotScored(_)) => counts.not_scored += 1,
                Some(Excuse::NotClaimed) => counts.not_claimed += 1,
                None => {}
            }
        }
        counts
    }
}
