//! What each job needs of the config, and the jobs that compare two states. The commands and the servers share them.

use super::{Config, Loaded, Project, manifests, since::Side};
use crate::{
    error::{Error, Result},
    finding::Finding,
    io::Files,
    judge::impact,
    rows::Subject,
    spec::Spec,
    text,
    trace::{Implementation, Trace, gate::Gate, impact::Impact},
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
    /// The implementations, for a caller who has asked for scores and must not take a lack of them for a pass.
    pub(crate) fn scored_implementations(&self) -> Result<&[Implementation]> {
        let Trace { implementations, sets, .. } = self.trace();
        let Some(unscored) = implementations.iter().find(|each| each.legs().next().is_none()) else {
            return Ok(implementations);
        };
        Err(Error::CannotRun(if sets.is_empty() {
            "there is no requirement set; install the harness's npm package here, or name their folder with `--sets DIR`".to_owned()
        } else {
            let known = text::join(&sets.iter().map(|set| &set.revision).collect::<Vec<_>>());
            format!(
                "nothing that {} claims and that was asked for has a requirement set; there are sets for {known}",
                unscored.name
            )
        }))
    }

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
        let gained = sides.map(|sides| loaded.judge.gained_since(&self.spec_at(files, &sides.old)?)).transpose()?;
        let gate = loaded.judge.gate(subject, &self.config.policy, gained.as_deref());
        Ok((loaded, gate))
    }

    /// Compares today's rows in the spec before a change and after it. Returns the old spec and the new trace too.
    pub(crate) fn impact(&self, files: &dyn Files, since: &str, tell: &dyn Fn(&str)) -> Result<(Spec, Trace, Impact)> {
        let sides = self.sides(files, since, tell)?;
        let new = self.load_at(files, &sides.new)?.whole()?.judge;
        let old = self.judge_at(files, &sides.old)?;
        let impact = impact::between(&old, &new)?;
        Ok((old.trace.spec, new.trace, impact))
    }
}
