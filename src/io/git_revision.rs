//! Reads a folder as it was at a commit, with links and submodules, as if that commit were checked out.
//! It also reads a partial checkout as if it were complete.

use std::{
    collections::BTreeMap,
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use walkdir::WalkDir;

use super::{
    Disk, FileKind, Files, Listed, Search,
    git::{self, Entry, EntryKind, Objects},
    paths,
};
use crate::{
    error::{Error, Result},
    finding::Finding,
};

/// The files under one folder of a git checkout, at a revision. Paths outside that folder do not exist in it.
pub struct GitRevision {
    folder: PathBuf,
    /// The folder's canonical path, through which a link may lead back into it.
    real: PathBuf,
    /// The prefix for file names in messages, such as `HEAD~1:`.
    label: String,
    /// The files and links, by their paths from the folder.
    nodes: BTreeMap<PathBuf, TreeNode>,
}

enum TreeNode {
    File {
        id: String,
        objects: Arc<Objects>,
    },
    /// A file that is read from the disk.
    Saved,
    Link(PathBuf),
    /// A link or a submodule that git cannot give, and why. It is an error only for a walk that needs it.
    Unavailable(String),
}

impl GitRevision {
    /// Opens a folder at a revision. Fails when git does not know the revision.
    pub fn open(folder: &Path, revision: &str) -> Result<Self> {
        let commit = git::commit(folder, revision).map_err(|cause| {
            Error::CannotRun(format!("`{revision}` is no git revision of {}: {cause}", folder.display()))
        })?;
        Self::named(folder, &commit, revision)
    }

    /// Opens a folder at a commit whose hash is already known. Messages call the commit `revision`.
    pub(crate) fn named(folder: &Path, commit: &str, revision: &str) -> Result<Self> {
        let cannot = |cause: String| Error::cannot(&format!("read {revision} of"), folder, cause);
        let real = folder.canonicalize().map_err(|cause| cannot(cause.to_string()))?;
        let nodes = git::tree(folder, commit, "").and_then(|entries| nodes(folder, entries));
        let nodes = nodes.map_err(cannot)?.into_iter().collect();
        Ok(Self { folder: folder.to_owned(), real, label: format!("{revision}:"), nodes })
    }

    /// Opens a folder on the disk. Files that git has not checked out, as in a sparse checkout, are read from git's
    /// index.
    pub(crate) fn completed_checkout(folder: &Path) -> Result<Self> {
        let cannot = |cause: String| Error::cannot("read", folder, cause);
        let real = folder.canonicalize().map_err(|cause| cannot(cause.to_string()))?;
        let mut found = BTreeMap::new();
        let is_input = |entry: &walkdir::DirEntry| entry.file_name() != ".git" && entry.file_name() != "node_modules";
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_input) {
            let entry = entry.map_err(|cause| cannot(cause.to_string()))?;
            let node = match entry.path().read_link() {
                Ok(target) => TreeNode::Link(target),
                Err(_) if entry.file_type().is_file() => TreeNode::Saved,
                Err(_) => continue,
            };
            found.insert(entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned(), node);
        }
        found.extend(git::not_checked_out(folder).and_then(|entries| nodes(folder, entries)).map_err(cannot)?);
        Ok(Self { folder: folder.to_owned(), real, label: String::new(), nodes: found })
    }

    /// Removes some files from the tree. Paths outside its folder are ignored.
    pub(crate) fn without(mut self, left_out: &[PathBuf]) -> Self {
        for inner in left_out.iter().filter_map(|path| path.strip_prefix(&self.folder).ok()) {
            self.nodes.remove(inner);
        }
        self
    }

    /// The nodes at or under `root`, each with its path from there. `root` must have its links resolved.
    fn under<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = (&'a Path, &'a TreeNode)> {
        self.nodes.range(root.to_owned()..).map_while(move |(path, node)| Some((path.strip_prefix(root).ok()?, node)))
    }

    /// Resolves a path's links, and makes it relative to the folder.
    /// None when its links go in a circle, or out of the folder.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let (mut reached, mut links) = (self.real.clone(), git::MOST_LINKS);
        self.follow(&mut reached, path.strip_prefix(&self.folder).ok()?, &mut links)?;
        Some(reached.strip_prefix(&self.real).ok()?.to_owned())
    }

    fn follow(&self, reached: &mut PathBuf, path: &Path, links: &mut usize) -> Option<()> {
        for part in path.components() {
            match part {
                Component::ParentDir => drop(reached.pop()),
                Component::CurDir => {}
                _ => reached.push(part),
            }
            if let Some(TreeNode::Link(target)) =
                reached.strip_prefix(&self.real).ok().and_then(|at| self.nodes.get(at))
            {
                *links = links.checked_sub(1)?;
                reached.pop();
                self.follow(reached, target, links)?;
            }
        }
        Some(())
    }

    /// Lists a folder by the rules of `Disk`, which passes over the links that could multiply without end.
    fn list(&self, search: Search, is_linked: bool, found: &mut BTreeMap<PathBuf, Result<FileKind, Finding>>) {
        let (Some(root), Some(boundary)) = (self.resolve(search.root), self.resolve(search.boundary)) else { return };
        let mut files = Vec::new();
        for (inner, node) in self.under(&root) {
            let path = search.root.join(inner);
            let is_wanted = |kind| {
                let mut names = inner.iter().map(|name| name.to_string_lossy());
                names.next_back().is_some_and(|name| (search.wanted)(&name, kind))
                    && names.all(|name| (search.wanted)(&name, FileKind::Folder))
            };
            let target = match node {
                TreeNode::Link(_) => self.resolve(&path).filter(|target| target.starts_with(&boundary)),
                _ => Some(root.join(inner)),
            };
            let Some(target) = target else { continue };
            match self.nodes.get(&target) {
                Some(TreeNode::File { .. } | TreeNode::Saved) => files.push(inner),
                Some(TreeNode::Unavailable(cause)) if is_wanted(FileKind::File) || is_wanted(FileKind::Folder) => {
                    found.insert(path.clone(), Err(super::unreadable(self.name(&path), cause)));
                }
                None if !is_linked && is_wanted(FileKind::Folder) && !root.join(inner).starts_with(&target) => {
                    found.extend(self.kind(&path).map(|kind| (path.clone(), Ok(kind))));
                    self.list(Search { root: &path, ..search }, true, found);
                }
                _ => {}
            }
        }
        found.extend(search.among(files.into_iter()));
    }
}

/// Turns git's entries under a folder into files and links, including those of submodules.
fn nodes(folder: &Path, entries: Vec<Entry>) -> Result<Vec<(PathBuf, TreeNode)>, String> {
    let objects = Arc::new(Objects::open(folder).map_err(|cause| format!("cannot run git: {cause}"))?);
    let mut found = Vec::new();
    for entry in entries {
        let path = PathBuf::from(&entry.path);
        let node = match entry.kind {
            EntryKind::File => TreeNode::File { id: entry.id, objects: Arc::clone(&objects) },
            EntryKind::Link => {
                objects.target(&entry.id).map_or_else(|cause| TreeNode::Unavailable(cause.to_string()), TreeNode::Link)
            }
            EntryKind::Submodule => match submodule(folder, &entry) {
                Ok(nodes) => {
                    found.extend(nodes.into_iter().map(|(inner, node)| (path.join(inner), node)));
                    continue;
                }
                Err(cause) => TreeNode::Unavailable(cause),
            },
        };
        found.push((path, node));
    }
    Ok(found)
}

fn submodule(folder: &Path, Entry { path, id, .. }: &Entry) -> Result<Vec<(PathBuf, TreeNode)>, String> {
    let checkout = folder.join(path);
    if checkout.join(".git").exists() {
        let lacking = |_| format!("the submodule lacks the commit {id:.10}; run `git fetch origin {id}` in it");
        nodes(&checkout, git::tree(&checkout, &git::commit(&checkout, id).map_err(lacking)?, "")?)
    } else if git::entry(folder, "HEAD", path)?.is_some_and(|now| now.id == *id) {
        // It is empty on the disk too, and has not changed.
        Ok(Vec::new())
    } else {
        Err("the submodule is not checked out; run `git submodule update --init`, or compare with a folder".to_owned())
    }
}

impl Files for GitRevision {
    fn kind(&self, path: &Path) -> Option<FileKind> {
        let inner = self.resolve(path)?;
        let kind = |(rest, _): (&Path, _)| if rest.as_os_str().is_empty() { FileKind::File } else { FileKind::Folder };
        self.under(&inner).next().map(kind).or((path == self.folder).then_some(FileKind::Folder))
    }

    fn read_into(&self, path: &Path, limit: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        let inner = self.resolve(path).ok_or(io::ErrorKind::NotFound)?;
        *buffer = match self.nodes.get(&inner) {
            Some(TreeNode::Saved) => return Disk.read_into(&self.folder.join(inner), limit, buffer),
            Some(TreeNode::File { id, objects }) => objects.read(id, limit)?,
            Some(TreeNode::Unavailable(cause)) => return Err(io::Error::other(cause.clone())),
            _ => return Err(io::ErrorKind::NotFound.into()),
        };
        Ok(())
    }

    fn walk<'a>(&'a self, search: Search<'a>) -> Box<dyn Iterator<Item = Listed> + Send + 'a> {
        let mut found = BTreeMap::new();
        self.list(search, false, &mut found);
        Box::new(found.into_iter().map(|(path, kind)| Listed { path, kind }))
    }

    fn name(&self, path: &Path) -> String {
        format!("{}{}", self.label, paths::display(path))
    }
}
