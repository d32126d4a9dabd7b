//! Lists the files of a commit with `git ls-tree`, and those of the index that the disk does not show.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{is_partial, run, run_on_trees};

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

/// Lists the files under a folder that are in git's index, and are missing or different on the disk by design. Those
/// are the files outside a sparse checkout, and the links that `core.symlinks=false` has turned into plain files.
pub(crate) fn not_checked_out(folder: &Path) -> Result<Vec<Entry>, String> {
    // `TAG MODE ID STAGE<tab>PATH`, where the tag `S` marks a file that git skips.
    let entry = |line: &str| {
        let (head, path) = line.split_once('\t')?;
        let mut fields = head.split(' ');
        let (tag, entry) = (fields.next()?, Entry::new(fields.next()?, fields.next()?, path)?);
        let on_disk = || folder.join(path).symlink_metadata();
        let is_skipped = tag == "S" && on_disk().is_err();
        let is_plain_link = entry.kind == EntryKind::Link && on_disk().is_ok_and(|found| found.is_file());
        Some((entry, is_skipped, is_plain_link))
    };
    let writes_links =
        run(folder, &["config", "--type=bool", "core.symlinks"]).map_or(true, |value| value.trim() == "true");
    let listed = run(folder, &["ls-files", "-z", "-t", "--stage"])?;
    let entries = listed.split('\0').filter_map(entry);
    let differing = entries.filter(|(_, is_skipped, is_plain_link)| *is_skipped || (*is_plain_link && !writes_links));
    Ok(differing.map(|(entry, ..)| entry).collect())
}

/// Lists the files under a folder that a sparse checkout leaves out. Every load asks this, so git is run only if the
/// repository has sparse patterns, or keeps its files elsewhere, as a worktree or a submodule does.
pub(crate) fn outside_sparse_checkout(folder: &Path) -> Vec<String> {
    let real = folder.canonicalize().unwrap_or_default();
    let repository = real.ancestors().map(|above| above.join(".git")).find(|path| path.exists());
    if !repository.is_some_and(|path| path.is_file() || path.join("info/sparse-checkout").exists()) {
        return Vec::new();
    }
    let listed = run(folder, &["ls-files", "-z", "-t"]).unwrap_or_default();
    let skipped = listed.split('\0').filter_map(|line| line.strip_prefix("S "));
    skipped.filter(|path| !folder.join(path).exists()).map(str::to_owned).collect()
}

/// Lists the files outside the sparse checkout of a partial clone that have not changed since `commit`. The clone has not
/// fetched their contents, and a comparison does not need them. The paths start with `folder`.
pub(crate) fn unfetched_and_unchanged(folder: &Path, commit: &str) -> Result<Vec<PathBuf>, String> {
    if !is_partial(folder) {
        return Ok(Vec::new());
    }
    let old: FxHashSet<_> = tree(folder, commit, "")?.into_iter().map(|entry| (entry.path, entry.id)).collect();
    let now = not_checked_out(folder)?.into_iter().map(|entry| (entry.path, entry.id));
    let unchanged = now.filter(|file| old.contains(file)).map(|(path, _)| folder.join(path));
    Ok(unchanged.filter(|path| !path.exists()).collect())
}

fn list(folder: &Path, arguments: &[&str]) -> Result<Vec<Entry>, String> {
    // `MODE TYPE ID<tab>PATH`
    let entry = |line: &str| {
        let (head, path) = line.split_once('\t')?;
        Entry::new(head, head.rsplit(' ').next()?, path)
    };
    Ok(run_on_trees(folder, arguments)?.split('\0').filter_map(entry).collect())
}
