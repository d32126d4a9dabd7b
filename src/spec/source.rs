//! The files of a spec: a folder as it is, or as it was at a git revision.

use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use super::Checkout;
use crate::{
    error::{Error, Result},
    files,
    finding::Finding,
    folders::{self, is_clutter},
    git, limits,
};

pub(super) struct Source {
    folder: PathBuf,
    /// What messages put before a file's path.
    label: String,
    git: Option<(String, Mutex<git::Objects>)>,
}

impl Source {
    pub(super) fn open(checkout: &Checkout) -> Result<Self> {
        let folder = checkout.folder.clone();
        if !folder.is_dir() {
            return Err(Error::cannot("read the spec in", &folder, "no such folder"));
        }
        let label = format!("{}/", files::display(&folder)).trim_start_matches("./").to_owned();
        let Some(revision) = &checkout.revision else { return Ok(Self { folder, label, git: None }) };
        let commit = git::commit(&folder, revision).map_err(|cause| {
            Error::CannotRun(format!("`{revision}` is no folder, and no git revision of {}: {cause}", folder.display()))
        })?;
        let objects = git::Objects::open(&folder).map_err(|cause| Error::cannot("run git in", &folder, cause))?;
        Ok(Self { folder, label: format!("{revision}:{label}"), git: Some((commit, Mutex::new(objects))) })
    }

    pub(super) fn name(&self, path: &str) -> String {
        format!("{}{path}", self.label)
    }

    /// The paths of the files whose name is `wanted`. Nothing but a listed path is ever read.
    pub(super) fn list(&self, wanted: fn(&str) -> bool, report: impl Fn(Finding)) -> Result<Vec<String>> {
        if let Some((commit, _)) = &self.git {
            let listing = git::run(&self.folder, &["ls-tree", "-r", "-z", commit]).map_err(Error::CannotRun)?;
            let regular = listing.split('\0').filter(|line| line.starts_with("100"));
            let paths = regular.filter_map(|line| Some(line.split_once('\t')?.1));
            let is_page = |path: &&str| !path.split('/').any(is_clutter) && path.rsplit('/').next().is_some_and(wanted);
            return Ok(paths.filter(is_page).map(str::to_owned).collect());
        }
        let entries = folders::files_under(&self.folder, &self.folder, |entry| {
            !is_clutter(&entry.name) && (entry.is_folder || wanted(&entry.name))
        });
        let found = entries.into_iter().filter_map(|entry| entry.map_err(&report).ok());
        Ok(found.filter_map(|entry| entry.path.strip_prefix(&self.folder).ok().map(files::display)).collect())
    }

    pub(super) fn read<T>(&self, path: &str, use_text: impl FnOnce(&str) -> T) -> Result<T, Finding> {
        let bytes = match &self.git {
            None => files::read(&self.folder.join(path), limits::PAGE_BYTES)?,
            Some((commit, objects)) => {
                let read =
                    objects.lock().unwrap_or_else(PoisonError::into_inner).read(commit, path, limits::PAGE_BYTES);
                let unreadable = |cause: &dyn std::fmt::Display| files::unreadable(self.name(path), cause);
                read.map_err(|cause| unreadable(&cause))?.ok_or_else(|| unreadable(&"git does not have it"))?
            }
        };
        let text = files::decode(&self.name(path), &bytes)?;
        // Markdown has three kinds of line end, and the parsers need know only one.
        Ok(if text.contains('\r') {
            use_text(&text.replace("\r\n", "\n").replace('\r', "\n"))
        } else {
            use_text(&text)
        })
    }
}
