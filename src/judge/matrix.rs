//! Works out every cell of the matrix: for each revision, grouped by requirement file and by scenario.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::results::{DeclaredCheck, Scope, runs_in};
use crate::{
    results::{Leg, Scenario},
    revision::Revision,
    trace::{
        Check, Claim, Trace,
        overview::{Matrix, MatrixGroup, MatrixLine},
    },
};

/// Makes every view of the matrix: by file and by scenario, each overall and then for each revision, newest first.
pub(crate) fn matrices(trace: &Trace) -> Vec<Matrix<'_>> {
    let of_runs = trace.implementations.iter().flat_map(|each| &each.run_revisions);
    let revisions: BTreeSet<&Revision> = trace.sets.iter().map(|set| &set.revision).chain(of_runs).collect();
    let revisions = || std::iter::once(None).chain(revisions.iter().rev().copied().map(Some));
    let views: Vec<_> =
        [false, true].into_iter().flat_map(|by| revisions().map(move |revision| (by, revision))).collect();
    views.into_par_iter().map(|(is_by_scenario, revision)| matrix(trace, is_by_scenario, revision)).collect()
}

fn matrix<'a>(trace: &'a Trace, is_by_scenario: bool, revision: Option<&'a Revision>) -> Matrix<'a> {
    let scope = Scope { revision, scenario: None };
    let scenarios_of = |check: &'a Check| -> BTreeSet<&Scenario> {
        let runs = trace.implementations.iter().flat_map(|each| runs_in(trace, check, each, scope));
        runs.map(|run| &run.trial.scenario).collect()
    };
    let mut groups: BTreeMap<MatrixGroup, Vec<MatrixLine>> = BTreeMap::new();
    let mut add = |group, check: &'a Check, row: Option<&'a Claim>| {
        let rows: Vec<&Claim> = row.map_or_else(|| trace.rows_declaring(check).collect(), |row| vec![row]);
        let scenario = if let MatrixGroup::Scenario(scenario) = group { Some(scenario) } else { None };
        let has_sentence = rows.iter().flat_map(|row| row.placements()).any(|each| each.revision.as_ref() == revision);
        if revision.is_none() || scenario.is_some() || has_sentence || !scenarios_of(check).is_empty() {
            let declared = DeclaredCheck::new(check, &rows, revision);
            let cells = declared.for_each_implementation(trace, Scope { revision, scenario });
            groups.entry(group).or_default().push(MatrixLine { check, row, cells });
        }
    };
    if is_by_scenario {
        for check in trace.checks.values() {
            let (tests, scenarios): (Vec<_>, Vec<_>) =
                scenarios_of(check).into_iter().partition(|each| each.leg == Leg::Test);
            if scenarios.is_empty() {
                add(if tests.is_empty() { MatrixGroup::NoScenario } else { MatrixGroup::UnitTestsOnly }, check, None);
            }
            scenarios.into_iter().for_each(|scenario| add(MatrixGroup::Scenario(scenario), check, None));
        }
    } else {
        for row in trace.rows() {
            if let Some((file, check)) = row.file().zip(trace.check_of(row)) {
                add(MatrixGroup::File(file), check, Some(row));
            }
        }
        for citation in trace.citations() {
            if let Some(check) = trace.check_of(citation) {
                add(MatrixGroup::Citations, check, Some(citation));
            }
        }
        trace.undeclared_checks().for_each(|check| add(MatrixGroup::WithoutRow, check, None));
    }
    Matrix { revision, is_by_scenario, groups: groups.into_iter().collect() }
}
