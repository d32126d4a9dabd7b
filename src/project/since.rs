//! The project with its spec as it was, at a git revision or in an older checkout.

use std::path::Path;

use super::Project;
use crate::{
    error::{Error, Result},
    finding::Finding,
    io::{Files, GitRevision, git},
    rows,
    spec::Spec,
    trace::Trace,
};

impl Project {
    /// A folder replaces the first mapped one; a revision applies to all in the first one's repository.
    ///
    /// `tell` gets a line for each thing about the comparison that a user may not expect.
    pub(crate) fn spec_at(&self, files: &dyn Files, since: &str, tell: &dyn Fn(&str)) -> Result<Spec> {
        self.config.require_spec()?;
        let mut mappings = self.config.spec.clone();
        let commit = git::commit(&mappings[0].folder, since).ok();
        let is_folder = files.is_folder(Path::new(since));
        if is_folder && commit.is_some() && !since.starts_with(['.', '/']) {
            return Err(Error::CannotRun(format!(
                "`{since}` is both a folder and a git revision; write ./{since} or {since}^0"
            )));
        }
        // What another branch did since the two parted is no part of this one's change.
        let fork =
            commit.as_ref().filter(|_| !is_folder).and_then(|commit| git::fork_point(&mappings[0].folder, commit));
        if let Some(fork) = &fork {
            tell(&format!("Comparing with {fork:.10}, where this branch left {since}."));
        }
        let mut older = Vec::new();
        for (at, mapping) in mappings.iter_mut().enumerate() {
            let is_reached = !is_folder && (at == 0 || git::commit(&mapping.folder, since).ok() == commit);
            older.push(
                is_reached.then(|| GitRevision::open(&mapping.folder, fork.as_deref().unwrap_or(since))).transpose()?,
            );
            if is_folder && at == 0 {
                mapping.folder = since.into();
            } else if !is_reached {
                tell(&format!(
                    "warning: `--since` does not reach {}, which is taken as unchanged",
                    mapping.folder.display()
                ));
            }
        }
        let sources = older.iter().map(|older| older.as_ref().map_or(files, |older| older as &dyn Files));
        let spec = usable(Spec::open(mappings.iter().zip(sources), &self.pages)?)?;
        if spec.files().next().is_none() {
            return Err(Error::CannotRun(format!("{} holds no page at {since}", mappings[0].folder.display())));
        }
        Ok(spec)
    }

    /// Today's rows against that spec, without results.
    pub(crate) fn trace_at(&self, files: &dyn Files, since: &str, tell: &dyn Fn(&str)) -> Result<Trace> {
        let (rows, _) = rows::read_folder(files, &self.config.seps, &self.rows)?;
        usable(Trace::new(rows, self.spec_at(files, since, tell)?, Vec::new()))
    }
}

/// The value, unless there is an error among its findings.
pub(super) fn usable<T>((value, mut findings): (T, Vec<Finding>)) -> Result<T> {
    findings.retain(|finding| finding.code.is_input_error());
    if findings.is_empty() { Ok(value) } else { Err(Error::Input(findings)) }
}
