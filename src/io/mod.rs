//! All file access. `Files` reads from the disk, a git revision or an editor's buffers, and `write` and `staging` write.

mod checkout;
mod disk;
pub(crate) mod git;
mod git_revision;
mod overlay;
pub(crate) mod paths;
pub(crate) mod staging;
mod turn;
pub(crate) mod write;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
};

pub(crate) use checkout::Checkout;
pub use disk::Disk;
pub use git_revision::GitRevision;
pub use overlay::Overlay;

use crate::{
    finding::{Code, Finding},
    limits,
    source::{Place, Position, Source},
};

/// Where a project's inputs come from. Relative paths start at the working directory.
pub trait Files: Send + Sync {
    /// Whether a path is a file or a folder. `None` if nothing is there.
    fn kind(&self, path: &Path) -> Option<FileKind>;

    /// Reads a file into `buffer`, replacing its contents.
    /// A file of over `limit` bytes fails with [`io::ErrorKind::FileTooLarge`].
    fn read_into(&self, path: &Path, limit: u64, buffer: &mut Vec<u8>) -> io::Result<()>;

    /// Replaces the contents of `buffer` with at most the first `length` bytes of a file.
    fn read_start(&self, path: &Path, length: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        self.read_into(path, limits::REPORT_BYTES, buffer)?;
        buffer.truncate(length as usize);
        Ok(())
    }

    /// Lists everything under a folder, depth first: a folder's contents come directly after the folder.
    fn walk<'a>(&'a self, search: Search<'a>) -> Box<dyn Iterator<Item = Listed> + Send + 'a>;

    /// The files under a folder, without hidden ones and those that git ignores.
    fn unignored(&self, root: &Path) -> Vec<PathBuf> {
        let files = self.walk(Search::within(root, |name, _| !paths::is_clutter(name)));
        files.filter(|listed| matches!(listed.kind, Ok(FileKind::File))).map(|listed| listed.path).collect()
    }

    /// The files under a folder that a sparse git checkout leaves out, by their paths from that folder.
    fn outside_checkout(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// The name of a file in messages.
    fn name(&self, path: &Path) -> String {
        paths::display(path)
    }
}

/// Whether a path is a file or a folder, after following links.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
}

/// What [`Files::walk`] looks for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The folder to look in.
    pub root: &'a Path,
    /// No link may lead out of this folder, so that an untrusted folder cannot point elsewhere.
    pub boundary: &'a Path,
    /// Whether to list a file, or to enter a folder, of this name.
    pub wanted: fn(&str, FileKind) -> bool,
}

/// A file or folder that [`Files::walk`] found.
pub struct Listed {
    /// The path, which starts with the search's root.
    pub path: PathBuf,
    /// What the path is, or a finding that says why it cannot be visited.
    pub kind: Result<FileKind, Finding>,
}

impl<'a> Search<'a> {
    pub(crate) fn within(root: &'a Path, wanted: fn(&str, FileKind) -> bool) -> Self {
        Self { root, boundary: root, wanted }
    }

    /// Applies the search to a list of files, given by their paths from the root, and adds the folders that hold them.
    fn among<'p>(self, files: impl Iterator<Item = &'p Path>) -> BTreeMap<PathBuf, Result<FileKind, Finding>> {
        let mut found = BTreeMap::new();
        for file in files {
            let mut path = self.root.to_owned();
            let mut names = file.iter().peekable();
            while let Some(name) = names.next() {
                let kind = if names.peek().is_some() { FileKind::Folder } else { FileKind::File };
                if !(self.wanted)(&name.to_string_lossy(), kind) {
                    break;
                }
                path.push(name);
                found.insert(path.clone(), Ok(kind));
            }
        }
        found
    }
}

impl dyn Files + '_ {
    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    /// Like `walk`, but lists only files.
    pub(crate) fn files_under<'a>(&'a self, search: Search<'a>) -> impl Iterator<Item = Result<PathBuf, Finding>> {
        let files = self.walk(search).filter(|listed| !matches!(listed.kind, Ok(FileKind::Folder)));
        files.map(|Listed { path, kind }| kind.map(|_| path))
    }

    /// The folders directly inside `root`, sorted. A folder that does not exist has none.
    pub(crate) fn folders_in(&self, root: &Path) -> Vec<PathBuf> {
        let folders = self.walk(Search::within(root, |_, kind| kind == FileKind::Folder));
        let direct = folders.filter(|listed| listed.kind.is_ok() && listed.path.parent() == Some(root));
        direct.map(|listed| listed.path).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Like `read`, but reuses the caller's buffer.
    pub(crate) fn reread(&self, path: &Path, limit: u64, buffer: &mut Vec<u8>) -> Result<(), Finding> {
        self.read_into(path, limit, buffer).map_err(|cause| {
            if cause.kind() != io::ErrorKind::FileTooLarge {
                return unreadable(self.name(path), cause);
            }
            let message = format!("the file is over the limit of {} MiB", limit >> 20);
            Finding::new(Code::OverLimit, Place::file(self.name(path)), message)
        })
    }

    pub(crate) fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, Finding> {
        let mut bytes = Vec::new();
        self.reread(path, limit, &mut bytes).map(|()| bytes)
    }

    /// Reads a text file that people write by hand, such as a requirement file.
    pub(crate) fn read_source(&self, path: &Path) -> Result<Source, Finding> {
        let name = self.name(path);
        let text = decode(&name, &self.read(path, limits::SETTINGS_BYTES)?)?.into_owned();
        Ok(Source::new(name, text))
    }
}

pub(crate) fn unreadable(name: String, cause: impl std::fmt::Display) -> Finding {
    Finding::new(Code::UnreadableFile, Place::file(name), format!("cannot read the file: {cause}"))
}

/// Decodes UTF-8, or the encoding that a byte-order mark names.
/// Invalid bytes, which test runners do write, become U+FFFD.
pub(crate) fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Like `decode_lossy`, but invalid bytes are an error. Use it where a wrong character could change a result.
pub(crate) fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Finding> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let stray = if malformed { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
    let Some(at) = stray else { return Ok(text) };
    let place = Place::point(name, Position::START.after(&text[..at]));
    Err(Finding::new(Code::UnreadableFile, place, "the file is not UTF-8 text").help("save it as UTF-8"))
}
