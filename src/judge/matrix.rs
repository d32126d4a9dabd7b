//! Works out every cell of the matrix: for each revision, grouped by requirement file and by scenario.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::results::{DeclaredCheck, Scope, first_alike_rows, runs_in};
use crate::{
    results::{Leg, Scenario},
    revision::Revision,
    trace::{
        Check, Claim, ClaimId, Mark, Run, Trace,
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
    let first_alike = first_alike_rows(trace);
    views
        .into_par_iter()
        .map(|(is_by_scenario, revision)| matrix(trace, &first_alike, is_by_scenario, revision))
        .collect()
}

fn matrix<'a>(
    trace: &'a Trace,
    first_alike: &[ClaimId],
    is_by_scenario: bool,
    revision: Option<&'a Revision>,
) -> Matrix<'a> {
    let scope = Scope { revision, scenario: None };
    let scenarios_of = |check: &'a Check| -> BTreeSet<&Scenario> {
        let runs = trace.implementations.iter().flat_map(|each| runs_in(trace, check, each, scope));
        runs.map(|run| &run.trial.scenario).collect()
    };
    let mut groups: BTreeMap<MatrixGroup, Vec<MatrixLine>> = BTreeMap::new();
    let cells_of = |check: &Check, rows: &[&Claim], scenario: Option<&Scenario>| {
        let scope = Scope { revision, scenario };
        if !belongs_to_revision(trace, check, rows, scope) {
            return None;
        }
        let results = DeclaredCheck::new(check, rows, revision).for_each_implementation(trace, scope);
        let same = results.chunk_by(|one, next| one == next && one.mark() >= Mark::Missing);
        Some(same.map(|results| (results[0].clone(), results.len())).collect::<Vec<_>>())
    };
    let mut add = |group, check: &'a Check, row: Option<&'a Claim>, cells| {
        if let Some(cells) = cells {
            groups.entry(group).or_default().push(MatrixLine { check, row, cells });
        }
    };
    if is_by_scenario {
        for check in trace.checks.values() {
            let rows: Vec<&Claim> = trace.rows_declaring(check).filter(|row| first_alike[row.id.0] == row.id).collect();
            let (tests, scenarios): (Vec<_>, Vec<_>) =
                scenarios_of(check).into_iter().partition(|each| each.leg == Leg::Test);
            if scenarios.is_empty() {
                let group = if tests.is_empty() { MatrixGroup::NoScenario } else { MatrixGroup::UnitTestsOnly };
                add(group, check, None, cells_of(check, &rows, None));
            }
            for scenario in scenarios {
                add(MatrixGroup::Scenario(scenario), check, None, cells_of(check, &rows, Some(scenario)));
            }
        }
    } else {
        let mut known = BTreeMap::new();
        for row in &trace.claims {
            let Some(check) = trace.check_of(row) else { continue };
            let cells = known.entry(first_alike[row.id.0]).or_insert_with(|| cells_of(check, &[row], None));
            add(row.file().map_or(MatrixGroup::Citations, MatrixGroup::File), check, Some(row), cells.clone());
        }
        for check in trace.undeclared_checks() {
            add(MatrixGroup::WithoutRow, check, None, cells_of(check, &[], None));
        }
    }
    Matrix { revision, is_by_scenario, groups: groups.into_iter().collect() }
}

/// Whether a check has a line in the matrix of a revision. It has one if that revision has its sentence, or if it ran
/// for that revision. A run of unknown revision does not count when the check's rows name other revisions.
fn belongs_to_revision(trace: &Trace, check: &Check, rows: &[&Claim], scope: Scope) -> bool {
    let Some(revision) = scope.revision else { return true };
    if rows.iter().flat_map(|row| row.placements()).any(|each| each.revision.as_ref() == Some(revision)) {
        return true;
    }
    let is_for_other_revisions = !rows.is_empty() && rows.iter().all(|row| row.placement.revision.is_some());
    let set = trace.sets.iter().find(|set| set.revision == *revision);
    let is_for_this_revision =
        |run: &Run| run.trial.revision.is_some() || set.is_some_and(|set| set.lists(&run.trial.scenario));
    let mut runs = trace.implementations.iter().flat_map(|each| runs_in(trace, check, each, scope));
    runs.any(|run| !is_for_other_revisions || is_for_this_revision(run))
}
