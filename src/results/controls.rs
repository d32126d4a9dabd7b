//! Finds the controls in a folder. A control is a run of the test suite against an implementation that is wrong on
//! purpose, to learn whether the checks notice.

use std::path::{Path, PathBuf};

use super::{FolderNames, Leg, format, is_run};
use crate::{
    conventions::CHECKS_FILE,
    io::{FileKind, Files, Search, paths},
    revision::Revision,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ControlKind {
    /// An implementation that does nothing, which should pass no check.
    Empty,
    /// An implementation with a planted fault, which should fail some check.
    Broken,
}

impl ControlKind {
    pub(crate) const ALL: [Self; 2] = [Self::Empty, Self::Broken];

    /// The kind's name, which is also its flag and its key in the config.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Broken => "broken",
        }
    }
}

/// The results of one control, or a folder with a subfolder for each of several.
#[derive(Debug, Clone)]
pub(crate) struct ControlPath {
    pub(crate) kind: ControlKind,
    pub(crate) name: String,
    pub(crate) path: PathBuf,
}

impl ControlPath {
    /// Names the control after the last part of its path.
    pub(crate) fn new(kind: ControlKind, path: PathBuf) -> Self {
        let name = path.file_name().map_or(kind.name().into(), |name| name.to_string_lossy());
        Self { kind, name: name.into_owned(), path }
    }

    /// Lists the single controls at this path. A folder that holds runs or reports itself is one control. Otherwise each
    /// subfolder is one, except that a subfolder named after a leg or a revision only groups what is in it.
    pub(crate) fn split(self, files: &dyn Files, naming: &FolderNames) -> Vec<Self> {
        let subfolders =
            if files.is_folder(&self.path) { subfolders_without_runs(files, &self.path, naming) } else { None };
        let Some(subfolders) = subfolders else { return vec![self] };
        let mut controls = Vec::new();
        for path in subfolders {
            let inner = Self::new(self.kind, path);
            if Leg::named(&inner.name).is_some() || Revision::is_likely(&inner.name) {
                controls.extend(Self { name: self.name.clone(), ..inner }.split(files, naming));
            } else {
                controls.push(inner);
            }
        }
        controls
    }
}

/// Lists a folder's subfolders. Returns `None` if it has none, or if results lie directly in the folder.
fn subfolders_without_runs(files: &dyn Files, folder: &Path, naming: &FolderNames) -> Option<Vec<PathBuf>> {
    let all = files.walk(Search::within(folder, |name, _| !paths::is_clutter(name)));
    let mut subfolders = Vec::new();
    for child in all.filter(|listed| listed.path.parent() == Some(folder)) {
        let path = child.path;
        match child.kind {
            Ok(FileKind::File) if !format::is_named_like_results(&path) => {}
            Ok(FileKind::Folder)
                if !is_run(&path) && !naming.is_group(&path) && !files.exists(&path.join(CHECKS_FILE)) =>
            {
                subfolders.push(path);
            }
            _ => return None,
        }
    }
    subfolders.sort();
    if subfolders.is_empty() { None } else { Some(subfolders) }
}
