//! A folder as it was at a commit.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use super::{FileKind, Files, Listed, Search, git, paths};
use crate::error::{Error, Result};

/// The files under one folder of a git checkout, at a revision. It has no others.
pub struct GitRevision {
    folder: PathBuf,
    /// As the user wrote it.
    revision: String,
    commit: String,
    /// Each regular file, from the folder.
    files: BTreeSet<PathBuf>,
    objects: Mutex<git::Objects>,
}

impl GitRevision {
    /// Fails when git does not know the revision.
    pub fn open(folder: &Path, revision: &str) -> Result<Self> {
        let commit = git::commit(folder, revision).map_err(|cause| {
            Error::CannotRun(format!("`{revision}` is no folder, and no git revision of {}: {cause}", folder.display()))
        })?;
        let listing = git::run(folder, &["ls-tree", "-r", "-z", &commit]).map_err(Error::CannotRun)?;
        let regular = listing.split('\0').filter(|line| line.starts_with("100"));
        let files = regular.filter_map(|line| Some(line.split_once('\t')?.1.into())).collect();
        let objects = git::Objects::open(folder).map_err(|cause| Error::cannot("run git in", folder, cause))?;
        Ok(Self { folder: folder.to_owned(), revision: revision.to_owned(), commit, files, objects: objects.into() })
    }

    /// The files at or under a path, each by its path from there.
    fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let within =
            |root: &'a Path| self.files.range(root.to_owned()..).map_while(move |file| file.strip_prefix(root).ok());
        path.strip_prefix(&self.folder).into_iter().flat_map(within)
    }
}

impl Files for GitRevision {
    fn kind(&self, path: &Path) -> Option<FileKind> {
        let kind = |rest: &Path| if rest.as_os_str().is_empty() { FileKind::File } else { FileKind::Folder };
        self.under(path).next().map(kind).or((path == self.folder).then_some(FileKind::Folder))
    }

    fn read_into(&self, path: &Path, limit: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        let inner = paths::display(path.strip_prefix(&self.folder).map_err(|_| io::ErrorKind::NotFound)?);
        let read = self.objects.lock().unwrap_or_else(PoisonError::into_inner).read(&self.commit, &inner, limit)?;
        *buffer = read.ok_or_else(|| io::Error::other("git does not have it"))?;
        Ok(())
    }

    fn walk<'a>(&'a self, search: Search<'a>) -> Box<dyn Iterator<Item = Listed> + Send + 'a> {
        Box::new(search.among(self.under(search.root)).into_iter().map(|(path, kind)| Listed { path, kind }))
    }

    fn name(&self, path: &Path) -> String {
        format!("{}:{}", self.revision, paths::display(path))
    }
}
