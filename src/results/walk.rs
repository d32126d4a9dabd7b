//! Lists what lies in an implementation's results: the files that may be results, and the runs that left no
//! `checks.json`.

use std::path::{Path, PathBuf};

use super::{format, scenario};
use crate::{
    conventions::CHECKS_FILE,
    finding::Finding,
    io::{FileKind, Files, Listed, Search, paths},
};

/// The harness writes these logs into a run's folder. There can be thousands, so they are not even opened.
const HARNESS_LOGS: [&str; 2] = ["stdout.txt", "stderr.txt"];

/// A file or folder at or under the `root` that the user named.
pub(super) struct Entry<'a> {
    pub(super) root: &'a Path,
    pub(super) path: PathBuf,
    pub(super) kind: EntryKind,
}

pub(super) enum EntryKind {
    /// A file that the user named must be results. In a folder, other files may lie beside the results.
    File { is_named: bool },
    /// A folder that is named like a run, and has no `checks.json` of its own.
    RunWithoutChecks { holds_other_runs: bool },
    /// A link or folder that could not be entered, and why.
    Skipped(Finding),
}

/// Lists the named files, and then the contents of the named folders.
pub(super) fn entries<'a>(files: &'a dyn Files, paths: &'a [PathBuf]) -> impl Iterator<Item = Entry<'a>> + Send {
    let (folders, named): (Vec<_>, Vec<_>) = paths.iter().partition(|path| files.is_folder(path));
    let file = |path: &'a PathBuf| Entry {
        root: paths::parent(path),
        path: path.clone(),
        kind: EntryKind::File { is_named: true },
    };
    named.into_iter().map(file).chain(folders.into_iter().flat_map(|root| entries_under(files, root)))
}

/// A run's folder that the walk is inside.
struct OpenRun {
    folder: PathBuf,
    has_checks: bool,
    holds_other_runs: bool,
}

fn entries_under<'a>(files: &'a dyn Files, root: &'a Path) -> impl Iterator<Item = Entry<'a>> + Send {
    let is_wanted = |name: &str, kind| kind == FileKind::File || !matches!(name, ".git" | "node_modules" | "__MACOSX");
    let top = Listed { path: root.to_owned(), kind: Ok(FileKind::Folder) };
    let mut walk = std::iter::once(top).chain(files.walk(Search::within(root, is_wanted))).fuse().peekable();
    let mut open_runs: Vec<OpenRun> = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let is_left = |run: &mut OpenRun| walk.peek().is_none_or(|next| !next.path.starts_with(&run.folder));
            if let Some(OpenRun { folder, has_checks, holds_other_runs }) = open_runs.pop_if(is_left) {
                if has_checks {
                    continue;
                }
                return Some(Entry { root, path: folder, kind: EntryKind::RunWithoutChecks { holds_other_runs } });
            }
            let Listed { path, kind } = walk.next()?;
            let is_folder = matches!(kind, Ok(FileKind::Folder));
            let is_run = is_folder && scenario::is_run(&path);
            let is_checks = !is_folder && path.ends_with(CHECKS_FILE);
            if let Some(run) = open_runs.last_mut() {
                let is_own = path.parent() == Some(&run.folder);
                run.has_checks |= is_checks && is_own;
                run.holds_other_runs |= is_checks || is_run;
                if is_own && HARNESS_LOGS.iter().any(|log| path.ends_with(log)) {
                    continue;
                }
            }
            match kind {
                Ok(FileKind::File) => return Some(Entry { root, path, kind: EntryKind::File { is_named: false } }),
                Ok(FileKind::Folder) if is_run => {
                    open_runs.push(OpenRun { folder: path, has_checks: false, holds_other_runs: false });
                }
                Err(finding) if format::is_named_like_results(&path) || files.is_folder(&path) => {
                    return Some(Entry { root, path, kind: EntryKind::Skipped(finding) });
                }
                Ok(FileKind::Folder) | Err(_) => {}
            }
        }
    })
}
