//! Says which inputs each job needs, and runs `check`, `gate` and `impact`. The CLI and the servers share this code.

use std::borrow::Borrow;

use super::{Config, Loaded, Project, changes, manifests, since::SpecVersion};
use crate::{
    edit::{plan::Action, repair::FixRequest},
    error::{Error, Result},
    finding::Finding,
    io::Files,
    judge::impact,
    report::{diff::ChangeReport, manifest::Manifest},
    rows::Subject,
    spec::Spec,
    text,
    trace::{Implementation, Trace, gate::Gate, impact::Impact},
};

/// A command, with the options that decide which inputs it must read.
#[derive(Clone, Copy)]
pub(crate) enum Job<'a> {
    Check,
    Coverage,
    Find { undeclared: bool },
    Fix { needs_results: bool, adds_rows: bool },
    Gate { reference: Option<&'a str> },
    Impact,
    Review,
    Score { name: Option<&'a str>, revision: Option<&'a str> },
    Show,
}

impl Config {
    /// Removes the inputs that `job` does not need from the config. Fails if an input that it needs is missing.
    pub(crate) fn for_job(mut self, files: &dyn Files, job: Job) -> Result<Self> {
        if matches!(job, Job::Coverage | Job::Find { .. } | Job::Fix { .. } | Job::Review) {
            self.require_spec()?;
        }
        self.resolves_lock_conflicts = matches!(job, Job::Fix { .. });
        match job {
            Job::Check | Job::Review => {}
            Job::Fix { needs_results, adds_rows } => {
                self.rows_are_optional = adds_rows;
                // A row's standing does not depend on test results.
                if !needs_results {
                    self.implementations.clear();
                }
            }
            Job::Coverage | Job::Find { undeclared: false } => self.rows_are_optional = true,
            Job::Find { undeclared: true } => {
                self.rows_are_optional = true;
                self.require_some_results(files)?;
            }
            Job::Impact => self.implementations.clear(),
            Job::Gate { reference } => {
                self.other_implementations = self.keep_only(reference)?;
                self.require_results(files)?;
            }
            Job::Score { name, revision } => self.narrow_for_scores(files, name, revision.map(Into::into))?,
            Job::Show => self.rows_are_optional = !self.implementations.is_empty(),
        }
        if matches!(job, Job::Fix { .. } | Job::Impact | Job::Score { .. }) {
            self.controls.clear();
        }
        Ok(self)
    }
}

/// Loads what a run of `fix` needs. `load` loads the project for one job.
pub(crate) fn load_for_fix<L: Borrow<Loaded>>(
    request: &FixRequest,
    mut load: impl FnMut(Job) -> Result<L>,
) -> Result<L> {
    let (needs_results, adds_rows) =
        (request.needs_results(), request.has(Action::Adopt) || request.has(Action::Exclude));
    let loaded = load(Job::Fix { needs_results, adds_rows })?;
    if !needs_results && request.retires_unknown_name(loaded.borrow().trace()) {
        return load(Job::Fix { needs_results: true, adds_rows });
    }
    Ok(loaded)
}

impl Loaded {
    /// Returns the implementations, or fails if one of them has no requirement set to be scored against. Without this
    /// error, a missing score could be mistaken for a pass.
    pub(crate) fn scored_implementations(&self) -> Result<&[Implementation]> {
        let Trace { implementations, sets, .. } = self.trace();
        let Some(unscored) = implementations.iter().find(|each| each.legs().next().is_none()) else {
            return Ok(implementations);
        };
        Err(Error::CannotRun(if sets.is_empty() {
            "there is no requirement set; install the conformance suite's npm package here, or name the folder of sets with `--sets DIR`".to_owned()
        } else {
            let known = text::join(&sets.iter().map(|set| &set.revision).collect::<Vec<_>>());
            format!(
                "{} cannot be scored, because no requirement set matches its revisions and legs; there are sets for {known}",
                unscored.name
            )
        }))
    }

    /// Returns the findings that `check` reports. Those that the `baseline` already records become notes. `inform` prints a
    /// line for the user.
    pub(crate) fn check(&self, baseline: Option<&Manifest>, inform: &dyn Fn(&str)) -> Vec<Finding> {
        if self.config.spec.is_empty() {
            inform("No quote was checked, because no spec was given. Pass `--spec DIR`.");
        }
        self.findings_with_baseline(baseline)
    }
}

impl Project {
    /// Reads the manifest that `check --baseline` names, which is a file or a git revision.
    pub(crate) fn baseline(
        &self,
        files: &dyn Files,
        name: Option<&str>,
        inform: &dyn Fn(&str),
    ) -> Result<Option<Manifest>> {
        name.map(|name| manifests::read(files, name, &self.config.manifest_path(), inform)).transpose()
    }

    /// Loads the project. A baseline is one more record of what each row was confirmed on.
    pub(crate) fn load_for_check(&self, files: &dyn Files, baseline: Option<&Manifest>) -> Result<Loaded> {
        self.load_with(files, baseline, None)
    }

    /// Decides whether `subject` passes the gate. `since` replaces the file's `spec_change` for completeness.
    pub(crate) fn gate(
        &self,
        files: &dyn Files,
        subject: &Subject,
        since: Option<&str>,
        inform: &dyn Fn(&str),
    ) -> Result<(Loaded, Gate)> {
        let versions = since.map(|since| self.versions_to_compare(files, since, inform)).transpose()?;
        let loaded = self.load(files)?.require_valid_input()?;
        let yardstick = match (loaded.trace().file_of(subject), since.zip(versions)) {
            (None, _) => None,
            (Some(file), None) => self.yardstick_of(files, loaded.trace(), &file.written),
            (Some(file), Some((since, versions))) => {
                Some(self.yardstick_since(files, &loaded.judge, &file.written, since, &versions)?)
            }
        };
        let gate = loaded.judge.gate(subject, &self.config.policy, yardstick.as_ref());
        Ok((loaded, gate))
    }

    /// Compares how the current rows match the spec before and after a change. Returns the old spec, the new trace, the
    /// differences and the report of them.
    pub(crate) fn impact(
        &self,
        files: &dyn Files,
        since: &str,
        inform: &dyn Fn(&str),
    ) -> Result<(Spec, Trace, Impact, ChangeReport)> {
        let versions = self.versions_to_compare(files, since, inform)?;
        let new = self.load_at(files, &versions.new)?.require_valid_input()?.judge;
        let old = self.judge_at(files, &versions.old)?;
        let impact = impact::between(&old, &new)?;
        let mut report = ChangeReport::of_impact(&old.trace.spec, &new.trace, &impact);
        // The search for commits starts at HEAD, which says nothing about the end of a range or about another folder.
        let ends_here = matches!(
            (&versions.old, &versions.new),
            (SpecVersion::Commit { .. }, SpecVersion::Current | SpecVersion::Completed { .. })
        );
        changes::add_details(&mut report, &new, ends_here, None);
        Ok((old.trace.spec, new.trace, impact, report))
    }
}
