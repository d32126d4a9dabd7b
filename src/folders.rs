//! Looks through input folders, without ever leaving them.

use std::path::{Path, PathBuf};

use crate::{
    files,
    finding::{Code, Finding, Place},
};

/// A file or a folder, under the root that the user named.
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    pub(crate) is_folder: bool,
    /// Whether a link to a folder was followed on the way here.
    is_linked: bool,
}

/// Hidden entries and installed packages are never input.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules" || name == "__MACOSX"
}

impl Entry {
    pub(crate) fn root(path: &Path) -> Self {
        Self { path: path.to_owned(), name: String::new(), is_folder: true, is_linked: false }
    }

    /// What `wanted` lets through of this folder, with a finding in place of what cannot be visited.
    pub(crate) fn children(&self, root: &Path, wanted: &impl Fn(&Entry) -> bool) -> Vec<Result<Entry, Finding>> {
        let unreadable = |cause| files::unreadable(files::display(&self.path), cause);
        let child = |found: std::fs::DirEntry| {
            let (path, kind) = (found.path(), found.file_type().ok()?);
            let target =
                if kind.is_symlink() { path.metadata().ok().map(|target| target.file_type()) } else { Some(kind) };
            let name = found.file_name().to_string_lossy().into_owned();
            let entry =
                Entry { is_folder: target.is_some_and(|kind| kind.is_dir()), is_linked: self.is_linked, path, name };
            // Reading a pipe or a device could block for ever.
            let is_plain = target.is_none_or(|kind| kind.is_dir() || kind.is_file());
            let entry = Some(entry).filter(|entry| is_plain && wanted(entry))?;
            if kind.is_symlink() { self.follow(root, entry) } else { Some(Ok(entry)) }
        };
        match self.path.read_dir() {
            Ok(found) => {
                found.filter_map(|found| found.map_or_else(|cause| Some(Err(unreadable(cause))), child)).collect()
            }
            Err(cause) => vec![Err(unreadable(cause))],
        }
    }

    /// A link counts only when it stays inside `root`, so that an untrusted folder cannot point elsewhere.
    fn follow(&self, root: &Path, link: Entry) -> Option<Result<Entry, Finding>> {
        let skipped = |leads: &str| {
            Finding::new(
                Code::SkippedFile,
                Place::file(files::display(&link.path)),
                format!("not read: the link leads {leads}"),
            )
        };
        let Ok(target) = link.path.canonicalize() else { return Some(Err(skipped("nowhere"))) };
        if !root.canonicalize().is_ok_and(|root| target.starts_with(root)) {
            return Some(Err(skipped("out of its folder")));
        }
        // A loop, or a link within a linked folder, could multiply without end. What it leads to is read anyway.
        let multiplies =
            link.is_folder && (self.is_linked || self.path.canonicalize().is_ok_and(|here| here.starts_with(&target)));
        (!multiplies).then_some(Ok(Entry { is_linked: true, ..link }))
    }
}

/// Every file under `root`, as far as `wanted` lets its folders and itself through. No link leaves `boundary`.
pub(crate) fn files_under(
    root: &Path,
    boundary: &Path,
    wanted: impl Fn(&Entry) -> bool,
) -> Vec<Result<Entry, Finding>> {
    let (mut files, mut folders) = (Vec::new(), vec![Entry::root(root)]);
    while let Some(folder) = folders.pop() {
        for child in folder.children(boundary, &wanted) {
            match child {
                Ok(inner) if inner.is_folder => folders.push(inner),
                file => files.push(file),
            }
        }
    }
    files
}
