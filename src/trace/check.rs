//! One check id, with or without a row, and what each implementation's results say about it.

use std::collections::BTreeSet;

use super::{
    RowId, Standing, Trace, TracedRow,
    bearing::Bearing,
    evidence::{Evidence, Implementation, Runs},
};
use crate::{
    code::Mention,
    ids::CheckId,
    results::{Label, Scenario, SpecReference, Verdict},
    text::keyword::Level,
};

#[derive(Clone, Copy)]
pub(crate) struct Check<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) id: &'a CheckId,
    /// All the rows that declare it, or the one that it is seen from.
    pub(super) rows: &'a [RowId],
}

/// The `fail` or `warn` of a check that weighs most on an implementation. The worst sorts first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Failure {
    pub(crate) bearing: Bearing,
    pub(crate) verdict: Verdict,
}

impl Failure {
    pub(crate) fn is_violation(&self) -> bool {
        self.bearing == Bearing::Violation && self.verdict == Verdict::Fail
    }
}

impl<'a> Check<'a> {
    pub(crate) fn rows(self) -> impl Iterator<Item = TracedRow<'a>> + Clone {
        self.rows.iter().map(|&id| self.trace.row(id))
    }

    pub(crate) fn has_row(self) -> bool {
        !self.rows.is_empty()
    }

    pub(crate) fn level(self) -> Option<Level> {
        self.rows().filter_map(TracedRow::level).max()
    }

    /// Why a pass of it is no plain pass.
    pub(crate) fn doubt(self) -> Option<&'static str> {
        self.rows().map(TracedRow::standing).min().and_then(Standing::doubt)
    }

    pub(crate) fn evidence(self, implementation: &'a Implementation) -> Option<&'a Evidence> {
        implementation.evidence.get(self.id)
    }

    pub(crate) fn verdict(self, implementation: &'a Implementation) -> Verdict {
        if self.has_row() && self.rows().all(|row| implementation.claims.has_none_of(&row.row.revisions)) {
            return Verdict::NotApplicable;
        }
        self.evidence(implementation).map_or(Verdict::Missing, |evidence| evidence.verdict)
    }

    pub(crate) fn verdicts(self) -> impl Iterator<Item = Verdict> {
        self.trace.implementations.iter().map(move |implementation| self.verdict(implementation))
    }

    pub(crate) fn is_expected_to_fail(self, implementation: &'a Implementation) -> bool {
        self.verdict(implementation).is_unsuccessful()
            && self.evidence(implementation).is_some_and(Evidence::is_expected)
    }

    pub(crate) fn failure(self, implementation: &'a Implementation) -> Option<Failure> {
        let runs = &self.evidence(implementation).filter(|_| self.verdict(implementation).is_failure())?.runs;
        runs.iter().filter_map(|runs| self.failure_in(runs, implementation)).min()
    }

    pub(crate) fn failure_in(self, runs: &Runs, implementation: &Implementation) -> Option<Failure> {
        let verdict = Some(runs.outcome.verdict()).filter(|verdict| verdict.is_failure())?;
        let is_excused =
            runs.bearing <= Bearing::Expected && self.has_row() && self.rows().all(|row| row.is_beyond(implementation));
        Some(Failure { bearing: if is_excused { Bearing::NotClaimed } else { runs.bearing.clone() }, verdict })
    }

    /// What a reader should know beside the verdict.
    pub(crate) fn remarks(self, implementation: &'a Implementation) -> Vec<String> {
        let (verdict, failure) = (self.verdict(implementation), self.failure(implementation));
        let evidence = self.evidence(implementation).filter(|_| verdict != Verdict::NotApplicable);
        let is_unexpected =
            implementation.has_baseline && failure.as_ref().is_some_and(|each| each.bearing == Bearing::Violation);
        let others = [
            (verdict == Verdict::Untestable && self.is_expected_to_fail(implementation), "expected"),
            (is_unexpected, "unexpected"),
            (evidence.is_some_and(Evidence::is_flaky), "flaky"),
            (evidence.is_some_and(Evidence::runs_disagree), "runs disagree"),
        ];
        let doubt = self.doubt().filter(|_| verdict == Verdict::Pass);
        let others = others.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.to_owned());
        doubt
            .map(str::to_owned)
            .into_iter()
            .chain(failure.and_then(|each| each.bearing.remark()))
            .chain(others)
            .collect()
    }

    /// Every scenario and test that gave it a result.
    pub(crate) fn scenarios(self) -> BTreeSet<&'a Scenario> {
        let evidence = self.trace.implementations.iter().filter_map(|implementation| self.evidence(implementation));
        evidence.flat_map(|each| &each.runs).map(|runs| &runs.trial.scenario).collect()
    }

    pub(crate) fn scenario_names(self) -> Vec<String> {
        self.scenarios().into_iter().map(Scenario::to_string).collect()
    }

    /// Where the id is written.
    pub(crate) fn source(self) -> Option<Mention<'a>> {
        self.trace.written.get(self.id).map(|&spot| self.trace.code.mention(spot))
    }

    fn labels(self) -> impl Iterator<Item = &'a Label> {
        self.trace.implementations.iter().flat_map(|each| each.labels_of(self.id))
    }

    /// What the harness says that it tests.
    pub(crate) fn description(self) -> Option<String> {
        self.trace.emitted.get(self.id)?.get_or_init(|| Label::description(self.labels())).clone()
    }

    pub(crate) fn references(self) -> BTreeSet<SpecReference> {
        Label::spec_references(self.labels())
    }
}

impl Trace {
    /// Every id that a row declares or a run emits, sorted.
    pub(crate) fn checks(&self) -> impl Iterator<Item = Check<'_>> + Clone {
        self.checks.iter().map(|(id, rows)| Check { trace: self, id, rows })
    }

    pub(crate) fn check(&self, id: &str) -> Option<Check<'_>> {
        self.checks.get_key_value(id).map(|(id, rows)| Check { trace: self, id, rows })
    }

    pub(crate) fn undeclared_checks(&self) -> impl Iterator<Item = Check<'_>> + Clone {
        self.checks().filter(|check| !check.has_row())
    }

    /// Worst first, and among equals the strongest keyword first.
    pub(crate) fn failures_of<'a>(&'a self, implementation: &'a Implementation) -> Vec<(Failure, Check<'a>)> {
        let failing = implementation.evidence.iter().filter(|(_, evidence)| evidence.verdict.is_failure());
        let checks = failing.filter_map(|(id, _)| self.check(id));
        let mut failures: Vec<_> = checks.filter_map(|check| Some((check.failure(implementation)?, check))).collect();
        failures.sort_by_cached_key(|(failure, check)| (failure.clone(), std::cmp::Reverse(check.level()), check.id));
        failures
    }
}

impl<'a> TracedRow<'a> {
    /// Its check, as if no other row had that id.
    pub(crate) fn as_check(self) -> Option<Check<'a>> {
        let whole = self.trace.check(self.check()?)?;
        let at = whole.rows.binary_search(&self.id).ok()?;
        Some(Check { rows: &whole.rows[at..=at], ..whole })
    }
}
