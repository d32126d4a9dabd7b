//! The two specs that `--since` compares: each at a git revision, in an older checkout, or as it is on the disk.

use std::path::{Path, PathBuf};

use super::{Loaded, Project};
use crate::{
    error::{Error, Result},
    finding::Finding,
    io::{Files, GitRevision, git},
    judge::{Judge, Suite},
    spec::Spec,
};

/// What `--since` names.
pub(crate) struct Sides {
    pub(crate) old: Side,
    pub(crate) new: Side,
}

/// One state of the spec.
pub(crate) enum Side {
    Today,
    /// It replaces the first mapped folder.
    Folder(PathBuf),
    /// It applies to the mapped folders that it `reaches`, which are those in the first one's repository.
    Commit {
        id: String,
        name: String,
        reaches: Vec<bool>,
    },
}

impl Project {
    /// `since` is a folder, `REV`, `A..B` or `A...B`.
    ///
    /// `tell` gets a line for each thing about the comparison that a user may not expect.
    pub(crate) fn sides(&self, files: &dyn Files, since: &str, tell: &dyn Fn(&str)) -> Result<Sides> {
        self.config.require_spec()?;
        let mappings = &self.config.spec;
        let first = &mappings[0].folder;
        // A revision may hold dots of its own, as `HEAD^{/wait...}` does.
        let range = range(since).filter(|_| git::commit(first, since).is_err());
        let (old, new) = range.unwrap_or((since, "HEAD"));
        let resolve = |folder: &Path| Ok::<_, String>((git::commit(folder, old)?, git::commit(folder, new)?));
        let commits = resolve(first);

        let is_folder = files.is_folder(Path::new(since));
        let is_reached = |folder: &Path| !is_folder && resolve(folder) == commits;
        let reaches: Vec<bool> =
            mappings.iter().enumerate().map(|(at, each)| at == 0 || is_reached(&each.folder)).collect();
        for (mapping, _) in mappings.iter().zip(&reaches).filter(|(_, is_reached)| !**is_reached) {
            let folder = mapping.folder.display();
            tell(&format!("warning: `--since` does not reach {folder}, which is taken as unchanged"));
        }
        if is_folder && commits.is_ok() && !since.starts_with(['.', '/']) {
            let message = format!("`{since}` is both a folder and a git revision; write ./{since} or {since}^0");
            return Err(Error::CannotRun(message));
        } else if is_folder {
            return Ok(Sides { old: Side::Folder(since.into()), new: Side::Today });
        }
        let (old_id, new_id) = commits.map_err(|cause| {
            Error::CannotRun(format!("`{since}` is no folder, and no git revision of {}: {cause}", first.display()))
        })?;

        // What another branch did since the two parted is no part of this one's change.
        let branch = if range.is_some() { new } else { "this branch" };
        let fork = git::fork_point(first, &old_id, &new_id)
            .map_err(|cause| Error::CannotRun(format!("cannot tell where {branch} left {old}: {cause}")))?;
        let side = |id: &str, name: &str| Side::Commit { id: id.into(), name: name.into(), reaches: reaches.clone() };
        let old = match fork.filter(|fork| *fork != old_id) {
            Some(fork) => {
                tell(&format!("Comparing with {fork:.10}, where {branch} left {old}."));
                side(&fork, &format!("{fork:.10}"))
            }
            None => side(&old_id, old),
        };
        Ok(Sides { old, new: if range.is_some() { side(&new_id, new) } else { Side::Today } })
    }

    fn open_at(&self, files: &dyn Files, side: &Side) -> Result<(Spec, Vec<Finding>)> {
        let mut mappings = self.config.spec.clone();
        let mut revisions: Vec<Option<GitRevision>> = mappings.iter().map(|_| None).collect();
        let when = match side {
            Side::Today => return self.spec(files),
            Side::Folder(folder) => {
                mappings[0].folder = folder.clone();
                String::new()
            }
            Side::Commit { id, name, reaches } => {
                for at in (0..mappings.len()).filter(|&at| reaches[at]) {
                    revisions[at] = Some(GitRevision::named(&mappings[at].folder, id, name)?);
                }
                format!(" at {name}")
            }
        };
        let sources = revisions.iter().map(|revision| revision.as_ref().map_or(files, |at| at as &dyn Files));
        let today = self.config.spec.iter().map(|mapping| (mapping, files));
        let (mut spec, findings) =
            Spec::open_older(mappings.iter().zip(sources).zip(today), &self.config.conventions, &self.pages)?;
        // A pattern may be for a page that came later.
        spec.count_by(&self.config.counting);
        // Another folder may be new, but without the first one every rule would seem so.
        if spec.empty_mapping() == Some(0) {
            usable(((), findings))?;
            return Err(Error::CannotRun(format!("{} holds no page{when}", mappings[0].folder.display())));
        }
        Ok((spec, findings))
    }

    pub(crate) fn spec_at(&self, files: &dyn Files, side: &Side) -> Result<Spec> {
        usable(self.open_at(files, side)?)
    }

    /// Today's rows and citations against that spec, without results.
    pub(crate) fn judge_at(&self, files: &dyn Files, side: &Side) -> Result<Judge> {
        let (rows, _) = self.rows(files)?;
        let suite = Suite { code: self.code(files)?.0, ..Suite::default() };
        usable(Judge::new(rows, self.lock(files)?, self.spec_at(files, side)?, suite))
    }

    /// Today's rows and results against that spec.
    pub(crate) fn load_at(&self, files: &dyn Files, side: &Side) -> Result<Loaded> {
        self.load_with(files, || self.open_at(files, side))
    }
}

/// The ends of `A..B` or `A...B`. One that is left out is HEAD, as in git.
fn range(since: &str) -> Option<(&str, &str)> {
    let (old, new) = since.split_once("...").or_else(|| since.split_once(".."))?;
    let is_path = old.ends_with(std::path::is_separator) || new.starts_with(std::path::is_separator);
    let [old, new] = [old, new].map(|end| if end.is_empty() { "HEAD" } else { end });
    (!is_path).then_some((old, new))
}

/// The value, unless there is an error among its findings.
fn usable<T>((value, mut findings): (T, Vec<Finding>)) -> Result<T> {
    findings.retain(|finding| finding.code.is_input_error());
    if findings.is_empty() { Ok(value) } else { Err(Error::Input(findings)) }
}
