//! What a commit holds.

use std::path::Path;

use super::run_on_trees;

/// Anything in a tree but a folder.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// From the folder that git was asked in.
    pub(crate) path: String,
    pub(crate) kind: EntryKind,
    pub(crate) id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    /// Its contents are the path that it leads to.
    Link,
    /// Its id is a commit of another repository.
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

/// Everything at or under a path. An empty path is the folder itself.
pub(crate) fn tree(folder: &Path, commit: &str, path: &str) -> Result<Vec<Entry>, String> {
    list(folder, &["ls-tree", "-z", "-r", commit, "--", &format!("./{path}")])
}

/// What is at a path, unless that is a folder or nothing.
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
