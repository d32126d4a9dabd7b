//! Reads the requirement sets, the source files, and each implementation's results and baselines, and the controls.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;

use super::{
    Project,
    config::{ImplementationConfig, RevisionPath},
};
use crate::{
    code::Codebase,
    error::{Error, Result},
    finding::{Code, Finding},
    io::{Files, paths},
    judge::{Suite, implementation::Submission},
    results::{
        self, FolderNames, Results,
        baseline::{self, ExpectedFailure},
        sets,
    },
    revision::Revision,
    source::Place,
};

impl Project {
    pub(super) fn suite(&self, files: &dyn Files) -> Result<(Suite, Vec<Finding>)> {
        let (sets, mut findings) = match &self.config.sets {
            Some(folder) if !files.is_folder(folder) => {
                return Err(Error::cannot("read the requirement sets in", folder, "no such folder"));
            }
            Some(folder) if !self.config.implementations.is_empty() => sets::read_folder(files, folder),
            _ => Default::default(),
        };
        let submit = |each| self.submission(files, each, &sets);
        let ((submissions, result_findings), code): ((Vec<_>, Vec<_>), _) =
            rayon::join(|| self.config.implementations.par_iter().map(submit).unzip(), || self.code(files));
        let (code, code_findings) = code?;
        let other_submissions = self.config.other_implementations.par_iter().map(|each| submit(each).0).collect();
        let (controls, control_findings) = self.controls(files, &sets);
        findings.extend(result_findings.into_iter().flatten().chain(control_findings).chain(code_findings));
        Ok((Suite { sets, submissions, other_submissions, controls, code }, findings))
    }

    /// Reads result files and folders, all of which exist, or takes them from the cache.
    pub(super) fn read_results(&self, files: &dyn Files, paths: &[PathBuf], naming: &FolderNames) -> Arc<Results> {
        let read = || results::read(files, paths, naming, &|| self.progress.count_file());
        match &self.results {
            Some(memo) => memo.get_or(results::digest(files, paths, naming), read),
            None => Arc::new(read()),
        }
    }

    /// Reads the source files that the config's `code` globs match, except sep-trace's own files in the `seps` folder.
    pub(super) fn code(&self, files: &dyn Files) -> Result<(Codebase, Vec<Finding>)> {
        let is_sep_trace_file = |path: &Path| {
            let is_data =
                path.extension().is_some_and(|end| ["yaml", "yml", "json", "lock"].iter().any(|own| end == *own));
            is_data && paths::display(paths::parent(path)) == paths::display(&self.config.seps)
        };
        Codebase::read(files, &self.config.code, &is_sep_trace_file)
    }

    /// Reads one implementation's results and baselines. A results path that does not exist is not an error here,
    /// because the tests may not have run yet. Commands that need results check for them first.
    fn submission(
        &self,
        files: &dyn Files,
        config: &ImplementationConfig,
        sets: &[sets::RequirementSet],
    ) -> (Submission, Vec<Finding>) {
        let (mut findings, mut expectations) = (Vec::new(), Vec::new());
        for RevisionPath { revision, path } in &config.baselines {
            match baseline::read(files, path, revision.as_ref(), &mut findings) {
                Ok(read) => expectations.extend(read),
                Err(error) => findings.push(error),
            }
        }
        let naming = naming(sets, &expectations, &config.profile.support.revisions);
        let (present, absent): (Vec<&RevisionPath>, Vec<&RevisionPath>) =
            config.results.iter().partition(|each| files.exists(&each.path));
        let mut by_revision: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
        for each in &present {
            by_revision.entry(each.revision.clone()).or_default().push(each.path.clone());
        }
        let read = |paths: &[PathBuf]| self.read_results(files, paths, &naming);
        let results: Vec<_> = by_revision.into_iter().map(|(revision, paths)| (revision, read(&paths))).collect();
        let skipped = |each: &&RevisionPath| {
            Finding::new(
                Code::SkippedFile,
                Place::file(files.name(&each.path)),
                "not read: the config names these results, but the path does not exist",
            )
        };
        findings.extend(results.iter().flat_map(|(_, results)| results.findings.clone()));
        if !present.is_empty() {
            findings.extend(absent.iter().map(skipped));
        }
        let has_unread_results =
            findings.iter().any(|finding| matches!(finding.code, Code::SkippedFile | Code::UnreadReport));
        let baseline = if config.baselines.is_empty() { None } else { Some(expectations) };
        (
            Submission {
                origin: config.results.first().map(|each| files.name(&each.path)).unwrap_or_default(),
                profile: config.profile.clone(),
                results,
                has_unread_results,
                baseline,
            },
            findings,
        )
    }
}

/// Gathers the names that make a results folder a group of scenarios or a revision.
pub(super) fn naming(sets: &[sets::RequirementSet], baseline: &[ExpectedFailure], claimed: &[Revision]) -> FolderNames {
    let listed = sets.iter().flat_map(|set| set.required.iter().chain(set.not_scored.keys()));
    let listed = listed.chain(baseline.iter().map(|each| &each.trial.scenario));
    let groups: BTreeSet<_> = listed.filter_map(|each| Some(each.name.split_once('/')?.0)).collect();
    FolderNames {
        groups: groups.into_iter().map(str::to_owned).collect(),
        revisions: sets.iter().map(|set| &set.revision).chain(claimed).cloned().collect(),
    }
}
