//! Lists the files of a commit with `git ls-tree`.

use std::path::Path;

use super::run_on_trees;

/// A file, a symbolic link or a submodule in a commit.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// The path, relative to the folder that git ran in.
    pub(crate) path: String,
    pub(crate) kind: EntryKind,
    pub(crate) id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    /// A symbolic link, whose contents are the path that it points to.
    Link,
    /// A submodule, whose id is a commit of another repository.
    Submodule,
}

impl Entry {
    pub(super) fn new(mode: &str, id: &str, path: &str) -> Option<Self> {
        let kind = match mode.get(..2)? {
            "10" => EntryKind::File,
            "12" => EntryKind::Link,
            "16" => EntryKind::Submodule,
            _ => return None,
        };
        Some(Self { path: path.to_owned(), kind, id: id.to_owned() })
    }
}

/// Lists every entry at or under a path. An empty path is the folder itself.
pub(crate) fn tree(folder: &Path, commit: &str, path: &str) -> Result<Vec<Entry>, String> {
    list(folder, &["ls-tree", "-z", "-r", commit, "--", &format!("./{path}")])
}

/// The entry at a path. `None` if the path is a folder or does not exist.
pub(crate) fn entry(folder: &Path, commit: &str, path: &str) -> Result<Option<Entry>, String> {
    Ok(list(folder, &["ls-tree", "-z", commit, "--", path])?.pop())
}

fn list(folder: &Path, arguments: &[&str]) -> Result<Vec<Entry>, String> {
    // `MODE TYPE ID<tab>PATH`
    let entry = |line: &str| {
        let (head, path) = line.split_once('\t')?;
        Entry::new(head, head.rsplit(' ').next()?, path)
    };
    Ok(run_on_trees(folder, arguments)?.split('\0').filter_map(entry).collect())
}
