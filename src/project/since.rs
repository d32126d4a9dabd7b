//! Resolves `--since` to two versions of the spec, and loads them from git, from another folder or from the disk.

use std::path::{Path, PathBuf};

use super::{Loaded, Project};
use crate::{
    error::{Error, Result},
    finding::Finding,
    io::{Files, GitRevision, git},
    judge::{Judge, Suite},
    spec::{Spec, Wanted},
};

/// The two versions of the spec that `--since` compares.
pub(crate) struct ComparedVersions {
    pub(crate) old: SpecVersion,
    pub(crate) new: SpecVersion,
}

/// Where to read one version of the spec from.
pub(crate) enum SpecVersion {
    /// The spec folders as they are on the disk now.
    Current,
    /// The same as `Current`, with what git has left out of the checkout, such as the files outside a sparse one.
    /// Compared with a commit, those would otherwise look deleted.
    Completed { applies_to: Vec<bool>, left_out: Vec<PathBuf> },
    /// Another checkout, which replaces the first spec folder.
    Folder(PathBuf),
    /// A git commit. `applies_to` says, for each spec folder, whether it is in the same repository as the first one.
    /// The other folders are read from the disk. `left_out` lists files that neither side of a comparison reads.
    Commit { id: String, name: String, applies_to: Vec<bool>, left_out: Vec<PathBuf> },
}

impl Project {
    /// Resolves the argument of `--since`, which is a folder, `REV`, `A..B` or `A...B`.
    ///
    /// `inform` prints a line for the user about anything in the comparison that may be unexpected.
    pub(crate) fn versions_to_compare(
        &self,
        files: &dyn Files,
        since: &str,
        inform: &dyn Fn(&str),
    ) -> Result<ComparedVersions> {
        self.config.require_spec()?;
        let mappings = &self.config.spec;
        let first = &mappings[0].folder;
        // A single revision may contain dots too, as `HEAD^{/wait...}` does.
        let range = match git::split_range(since) {
            Some(ends) if git::commit(first, since).is_err() => Some(ends),
            _ => None,
        };
        let (old, new) = range.unwrap_or((since, "HEAD"));
        let resolve = |folder: &Path| Ok::<_, String>((git::commit(folder, old)?, git::commit(folder, new)?));
        let commits = resolve(first);

        let is_folder = files.is_folder(Path::new(since));
        let is_reached = |folder: &Path| !is_folder && resolve(folder) == commits;
        let applies_to: Vec<bool> =
            mappings.iter().enumerate().map(|(at, each)| at == 0 || is_reached(&each.folder)).collect();
        for (mapping, _) in mappings.iter().zip(&applies_to).filter(|(_, is_reached)| !**is_reached) {
            let folder = mapping.folder.display();
            inform(&format!("warning: `--since` does not apply to {folder}, so that folder is treated as unchanged"));
        }
        if is_folder && commits.is_ok() && !since.starts_with(['.', '/']) {
            let message = format!("`{since}` is both a folder and a git revision; write ./{since} or {since}^0");
            return Err(Error::CannotRun(message));
        } else if is_folder {
            return Ok(ComparedVersions { old: SpecVersion::Folder(since.into()), new: SpecVersion::Current });
        }
        let (old_id, new_id) = commits.map_err(|cause| {
            Error::CannotRun(format!(
                "`{since}` is neither a folder nor a git revision of {}: {cause}",
                first.display()
            ))
        })?;

        // Compare with the merge base, so that later commits on the other branch do not count as this branch's changes.
        let branch = if range.is_some() { new } else { "this branch" };
        let fork = git::fork_point(first, &old_id, &new_id)
            .map_err(|cause| Error::CannotRun(format!("cannot find where {branch} forked from {old}: {cause}")))?;
        let (old_id, old_name) = match fork.filter(|fork| *fork != old_id) {
            Some(fork) => {
                let short = format!("{fork:.10}");
                inform(&format!("Comparing with {short}, where {branch} forked from {old}."));
                (fork, short)
            }
            None => (old_id, old.to_owned()),
        };
        let folders = mappings.iter().zip(&applies_to).filter(|(_, applies)| **applies).map(|(each, _)| &each.folder);
        let is_incomplete = |folder: &PathBuf| git::not_checked_out(folder).is_ok_and(|entries| !entries.is_empty());
        let mut left_out = Vec::new();
        let new = if range.is_some() {
            SpecVersion::Commit { id: new_id, name: new.into(), applies_to: applies_to.clone(), left_out: Vec::new() }
        } else if folders.clone().any(is_incomplete) {
            for folder in folders {
                left_out.extend(git::unfetched_and_unchanged(folder, &old_id).map_err(Error::CannotRun)?);
            }
            SpecVersion::Completed { applies_to: applies_to.clone(), left_out: left_out.clone() }
        } else {
            SpecVersion::Current
        };
        let old = SpecVersion::Commit { id: old_id, name: old_name, applies_to, left_out };
        Ok(ComparedVersions { old, new })
    }

    pub(super) fn open_at(&self, files: &dyn Files, version: &SpecVersion) -> Result<(Spec, Vec<Finding>)> {
        let mut mappings = self.config.spec.clone();
        let mut revisions: Vec<Option<GitRevision>> = mappings.iter().map(|_| None).collect();
        let when = match version {
            SpecVersion::Current => return self.spec(files),
            SpecVersion::Folder(folder) => {
                mappings[0].folder = folder.clone();
                String::new()
            }
            SpecVersion::Completed { applies_to, left_out } => {
                for at in (0..mappings.len()).filter(|&at| applies_to[at]) {
                    revisions[at] = Some(GitRevision::completed_checkout(&mappings[at].folder)?.without(left_out));
                }
                String::new()
            }
            SpecVersion::Commit { id, name, applies_to, left_out } => {
                for at in (0..mappings.len()).filter(|&at| applies_to[at]) {
                    revisions[at] = Some(GitRevision::named(&mappings[at].folder, id, name)?.without(left_out));
                }
                format!(" at {name}")
            }
        };
        let sources = revisions.iter().map(|revision| revision.as_ref().map_or(files, |at| at as &dyn Files));
        let current = self.config.spec.iter().map(|mapping| (mapping, files));
        let wanted = Wanted { counting: &self.config.counting, links: &|| self.links(files) };
        let (mut spec, findings) = Spec::open_version(
            mappings.iter().zip(sources).zip(current),
            &self.config.conventions,
            wanted,
            &self.pages,
        )?;
        // An `include` or `exclude` pattern may match only newer pages, so its findings are ignored here.
        spec.count_by(&self.config.counting);
        // The other folders may not have existed yet. If the first one is empty, every statement would look new.
        if spec.empty_mapping() == Some(0) {
            fail_on_errors(((), findings))?;
            return Err(Error::CannotRun(format!("{} has no spec pages{when}", mappings[0].folder.display())));
        }
        Ok((spec, findings))
    }

    /// Reads one version of the spec. Fails if any of its files has an error.
    pub(crate) fn spec_at(&self, files: &dyn Files, version: &SpecVersion) -> Result<Spec> {
        fail_on_errors(self.open_at(files, version)?)
    }

    /// Matches the current rows and citations against one version of the spec, without reading any results.
    pub(crate) fn judge_at(&self, files: &dyn Files, version: &SpecVersion) -> Result<Judge> {
        let (rows, _) = self.rows(files)?;
        let suite = Suite { code: self.code(files)?.0, ..Suite::default() };
        fail_on_errors(Judge::new(rows, self.lock(files, None)?, self.spec_at(files, version)?, &[], suite))
    }

    /// Loads the current rows and results with one version of the spec. No row falls back to its `spec_change`.
    pub(crate) fn load_at(&self, files: &dyn Files, version: &SpecVersion) -> Result<Loaded> {
        self.load_with(files, None, Some(version))
    }
}

/// Returns the value, or fails if any of the findings beside it is an input error.
fn fail_on_errors<T>((value, mut findings): (T, Vec<Finding>)) -> Result<T> {
    findings.retain(|finding| finding.code.is_input_error());
    if findings.is_empty() { Ok(value) } else { Err(Error::Input(findings)) }
}
