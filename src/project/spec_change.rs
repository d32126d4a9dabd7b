//! Loads the spec as it was before and after the change that a requirement file names with `spec_change`.

use std::sync::Arc;

use rayon::{
    iter::Either::{Left, Right},
    prelude::*,
};

use super::{
    Project,
    since::{ComparedVersions, SpecVersion},
};
use crate::{
    error::{Error, Result},
    finding::{Code, Finding},
    io::{
        Files,
        git::{self, CommitRange, MissingCommits},
    },
    judge::{Judge, gate::Yardstick, spec_change::SpecChange},
    rows::RequirementFile,
    spec::Spec,
    trace::Trace,
};

impl Project {
    /// Loads the changes that are not merged into `today`'s spec, since rows may quote them. There is a warning for each
    /// `spec_change` that cannot be read.
    pub(super) fn unmerged_changes(
        &self,
        files: &dyn Files,
        rows: &[Arc<RequirementFile>],
        today: &Spec,
    ) -> (Vec<SpecChange>, Vec<Finding>) {
        let load = |file: &Arc<RequirementFile>| {
            let written = file.spec_change.as_ref()?;
            let change = match CommitRange::find(&self.config.spec.first()?.folder, written.value.trim()) {
                Ok(commits) if is_merged(today, file, &commits) => return None,
                Ok(commits) => self.load_change(files, today, file, written.value.trim(), &commits),
                Err(missing) => Err(missing),
            };
            Some(change.map_err(|MissingCommits { problem, advice }| {
                Finding::new(Code::MissingSpecChange, file.source.place(&written.span), problem).help(advice)
            }))
        };
        rows.par_iter().filter_map(load).partition_map(|change| change.map_or_else(Right, Left))
    }

    /// Loads what the completeness of a file is measured on, if the file has a `spec_change`.
    pub(super) fn yardstick_of(
        &self,
        files: &dyn Files,
        trace: &Trace,
        file: &Arc<RequirementFile>,
    ) -> Option<Yardstick> {
        let name = file.spec_change.as_ref()?.value.trim();
        let commits = CommitRange::find(&self.config.spec.first()?.folder, name);
        let change = commits.and_then(|commits| self.load_change(files, &trace.spec, file, name, &commits));
        Some(change.map_or_else(Yardstick::Unreadable, |change| Yardstick::Change(Box::new(change))))
    }

    /// Loads what `gate --since` measures the completeness of a file on.
    pub(super) fn yardstick_since(
        &self,
        files: &dyn Files,
        judge: &Judge,
        file: &Arc<RequirementFile>,
        since: &str,
        versions: &ComparedVersions,
    ) -> Result<Yardstick> {
        let before = self.spec_at(files, &versions.old)?;
        if matches!(versions.new, SpecVersion::Current | SpecVersion::Completed { .. }) {
            return Ok(Yardstick::Gained(judge.gained_since(&before)?));
        }
        let commits = CommitRange::find(&self.config.spec[0].folder, since);
        let is_merged = commits.is_ok_and(|commits| is_merged(&judge.trace.spec, file, &commits));
        let (after, today) = (self.spec_at(files, &versions.new)?, &judge.trace.spec);
        Ok(Yardstick::Change(Box::new(SpecChange::new(since, file, is_merged, [before, after], today)?)))
    }

    fn load_change(
        &self,
        files: &dyn Files,
        today: &Spec,
        file: &Arc<RequirementFile>,
        name: &str,
        commits: &CommitRange,
    ) -> Result<SpecChange, MissingCommits> {
        let load = || {
            let has_end = |folder| git::commit(folder, &commits.end).is_ok();
            let applies_to: Vec<bool> = self.config.spec.iter().map(|mapping| has_end(&mapping.folder)).collect();
            let spec_at = |id: String| {
                let name = format!("{id:.10}");
                self.spec_at(
                    files,
                    &SpecVersion::Commit { id, name, applies_to: applies_to.clone(), left_out: Vec::new() },
                )
            };
            let start = commits.start().map_err(Error::CannotRun)?;
            let (before, after) = rayon::join(|| spec_at(start), || spec_at(commits.end.clone()));
            SpecChange::new(name, file, is_merged(today, file, commits), [before?, after?], today)
        };
        load().map_err(|error| MissingCommits {
            problem: format!("the change `{name}` cannot be read: {}", error.to_string().lines().next().unwrap_or("")),
            advice: "resolve that, or correct `spec_change`".to_owned(),
        })
    }
}

/// A squashed PR's own commits never enter the history, so a proposal that is final counts as merged too.
fn is_merged(today: &Spec, file: &RequirementFile, commits: &CommitRange) -> bool {
    let proposal = file.subject.proposal().and_then(|number| today.proposals.get(&number));
    commits.is_in_history || proposal.is_some_and(|proposal| proposal.is_final)
}
