//! What each job needs of the config, and the jobs that compare two states. The commands and the servers share them.

use super::{Config, Loaded, Project, manifests, since::Side};
use crate::{
    error::Result,
    finding::Finding,
    io::Files,
    rows::Subject,
    trace::{
        Trace,
        gate::{self, Gate},
    },
};

/// A question about a project, as far as it decides which inputs are read.
#[derive(Clone, Copy)]
pub(crate) enum Job<'a> {
    Check,
    Coverage,
    Find { undeclared: bool },
    Fix { adopts: bool },
    Gate { reference: Option<&'a str> },
    Impact,
    Review,
    Score { name: Option<&'a str>, revision: Option<&'a str> },
    Show,
}

impl Config {
    /// Leaves out what the job does not need, and fails when something that it needs is missing.
    pub(crate) fn for_job(mut self, files: &dyn Files, job: Job) -> Result<Self> {
        if matches!(job, Job::Coverage | Job::Find { .. } | Job::Fix { .. } | Job::Review) {
            self.require_spec()?;
        }
        match job {
            Job::Check | Job::Review | Job::Fix { adopts: true } => {}
            Job::Coverage | Job::Find { undeclared: false } => self.needs_no_rows = true,
            Job::Find { undeclared: true } => {
                self.needs_no_rows = true;
                self.require_some_results(files)?;
            }
            // Where a row stands does not depend on any result.
            Job::Fix { adopts: false } | Job::Impact => self.implementations.clear(),
            Job::Gate { reference } => {
                self.keep_only(reference)?;
                self.require_results(files)?;
            }
            Job::Score { name, revision } => self.narrow_for_scores(files, name, revision.map(Into::into))?,
            Job::Show => self.needs_no_rows = !self.implementations.is_empty(),
        }
        Ok(self)
    }
}

impl Loaded {
    /// What `check` reports. `baseline` is a manifest's file or a git revision.
    pub(crate) fn check(&self, files: &dyn Files, baseline: Option<&str>, tell: &dyn Fn(&str)) -> Result<Vec<Finding>> {
        if self.config.spec.is_empty() {
            tell("No quote was checked: there is no --spec.");
        }
        let read = |name| manifests::read(files, name, &self.config.manifest_path(), tell);
        Ok(self.findings_beyond(baseline.map(read).transpose()?.as_ref()))
    }
}

impl Project {
    pub(crate) fn gate(
        &self,
        files: &dyn Files,
        subject: &Subject,
        since: Option<&str>,
        tell: &dyn Fn(&str),
    ) -> Result<(Loaded, Gate)> {
        let sides = since.map(|since| self.sides(files, since, tell)).transpose()?;
        let loaded = self.load_at(files, sides.as_ref().map_or(&Side::Today, |sides| &sides.new))?.whole()?;
        let trace = &loaded.trace;
        let gained = sides.map(|sides| trace.gained_since(&self.spec_at(files, &sides.old)?)).transpose()?;
        let (policy, reference) = (&self.config.policy, trace.implementations.first());
        let gate = gate::evaluate(trace, &gate::Request { subject, policy, reference, gained });
        Ok((loaded, gate))
    }

    /// Today's rows against the spec before a change, and after it.
    pub(crate) fn before_and_after(&self, files: &dyn Files, since: &str, tell: &dyn Fn(&str)) -> Result<[Trace; 2]> {
        let sides = self.sides(files, since, tell)?;
        let after = self.load_at(files, &sides.new)?.whole()?.trace;
        Ok([self.trace_at(files, &sides.old)?, after])
    }
}
