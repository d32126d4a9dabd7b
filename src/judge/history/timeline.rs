//! The versions that an area's pages went through. Their names do not matter, so a renamed page needs no following.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use crate::{
    io::git::{self, Entry, EntryKind, LoggedCommit},
    spec::{AreaId, Spec},
};

/// The git history of one area's pages. All paths start at `top`, the top folder of the checkout.
pub(super) struct Timeline {
    pub(super) top: PathBuf,
    /// The area's pages at HEAD.
    pub(super) pages: Vec<Entry>,
    /// The commits that changed the area, newest first. Each lists only the area's files.
    pub(super) commits: Vec<LoggedCommit>,
    /// Whether the clone is shallow, so that there may be older commits.
    pub(super) is_shallow: bool,
}

impl Timeline {
    /// Reads an area's history. It is `None` when the folder is not in a git checkout, or HEAD has none of its pages.
    pub(super) fn of(spec: &Spec, area: AreaId) -> Result<Option<Self>, String> {
        let Ok((top, mut folder)) = git::top(spec.folder_of(area)) else { return Ok(None) };
        let Ok(mut newest) = git::commit(&top, "HEAD") else { return Ok(None) };
        let own = |folder: &str, mut entries: Vec<Entry>| {
            entries
                .retain(|entry| entry.path.strip_prefix(folder).is_some_and(|path| belongs(spec, area, path, entry)));
            entries
        };
        let pages = own(&folder, git::tree(&top, &newest, &folder)?);
        if pages.is_empty() {
            return Ok(None);
        }
        let mut commits = Vec::new();
        loop {
            let narrow = |commit: LoggedCommit| LoggedCommit {
                before: own(&folder, commit.before),
                after: own(&folder, commit.after),
                ..commit
            };
            let logged = git::log(&top, &newest, &folder)?.into_iter().map(narrow);
            let known = commits.len();
            commits.extend(logged.filter(|commit| !commit.before.is_empty() || !commit.after.is_empty()));
            let Some(first) = commits[known..].last_mut() else { break };
            let Some((parent, former)) = first.parent.clone().zip(former_folder(&top, first, &folder)) else { break };
            first.before = own(&former, git::tree(&top, &parent, &former)?);
            (newest, folder) = (parent, former);
        }
        Ok(Some(Self { is_shallow: git::is_shallow(&top), top, pages, commits }))
    }
}

/// Whether an entry is one of the area's pages, or may be a folder of them.
fn belongs(spec: &Spec, area: AreaId, path: &str, entry: &Entry) -> bool {
    let may_be_folder = entry.kind != EntryKind::File && Path::new(path).extension().is_none();
    spec.would_contain(area, path) || (may_be_folder && spec.would_contain(area, &format!("{path}/index.md")))
}

/// Finds where a folder was before the commit `first` created it: the folder that lost most of the same pages.
///
/// Pages are compared by path. Git's own search for renames needs their contents, which a partial clone does not have.
fn former_folder(top: &Path, first: &LoggedCommit, folder: &str) -> Option<String> {
    let stem = |entry: &Entry| entry.path.rsplit_once('.').map_or(&*entry.path, |(stem, _)| stem).to_owned();
    let arrived: HashSet<String> =
        first.after.iter().filter_map(|page| Some(stem(page).strip_prefix(folder)?.to_owned())).collect();
    let whole = git::log(top, &format!("{}..{}", first.parent.as_ref()?, first.id), "").ok()?.pop()?;
    let kept: HashSet<&str> = whole.after.iter().map(|entry| entry.path.as_str()).collect();

    let mut votes: BTreeMap<String, usize> = BTreeMap::new();
    for lost in whole.before.iter().filter(|entry| !kept.contains(entry.path.as_str())).map(stem) {
        let starts = std::iter::once(0).chain(lost.match_indices('/').map(|(at, _)| at + 1));
        for start in starts.filter(|&start| arrived.contains(&lost[start..])) {
            *votes.entry(lost[..start].to_owned()).or_default() += 1;
        }
    }
    let (former, pages) = votes.into_iter().max_by_key(|&(_, pages)| pages)?;
    if 2 * pages > arrived.len() { Some(former) } else { None }
}
