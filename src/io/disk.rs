//! Reads files from the disk. A walk follows links, but never out of its boundary or in a circle.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{FileKind, Files, Listed, Search, git, paths};
use crate::{
    finding::{Code, Finding},
    source::Place,
};

/// The file system.
#[derive(Debug, Clone, Copy)]
pub struct Disk;

impl Files for Disk {
    fn kind(&self, path: &Path) -> Option<FileKind> {
        path.metadata().ok().map(|found| if found.is_dir() { FileKind::Folder } else { FileKind::File })
    }

    fn read_into(&self, path: &Path, limit: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        let file = File::open(path)?;
        let expected = file.metadata()?.len();
        buffer.clear();
        if expected <= limit {
            buffer.reserve(expected as usize + 1);
            // A pipe has no size. For a file, stopping at its size spares a last read.
            file.take(if expected > 0 { expected } else { limit + 1 }).read_to_end(buffer)?;
        }
        if expected.max(buffer.len() as u64) > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    fn read_start(&self, path: &Path, length: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        buffer.clear();
        File::open(path)?.take(length).read_to_end(buffer).map(drop)
    }

    fn unignored(&self, root: &Path) -> Vec<PathBuf> {
        let mut walk = ignore::WalkBuilder::new(root);
        // What one user ignores everywhere must not change the manifest.
        walk.require_git(false)
            .git_global(false)
            .ignore(false)
            .filter_entry(|entry| entry.depth() == 0 || !paths::is_clutter(&entry.file_name().to_string_lossy()));
        let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files.map(ignore::DirEntry::into_path).collect()
    }

    fn outside_checkout(&self, folder: &Path) -> Vec<String> {
        git::outside_sparse_checkout(folder)
    }

    fn walk<'a>(&'a self, search: Search<'a>) -> Box<dyn Iterator<Item = Listed> + Send + 'a> {
        let mut entries = WalkDir::new(search.root).min_depth(1).follow_links(true).into_iter();
        let mut walk = Walk { search, linked_at: None };
        Box::new(std::iter::from_fn(move || {
            loop {
                let entry = entries.next()?;
                let listed = entry.as_ref().map_or_else(|error| search.failure(error), |entry| walk.visit(entry));
                let is_entered = listed.as_ref().is_some_and(|listed| listed.kind.is_ok());
                if !is_entered && entry.is_ok_and(|entry| entry.file_type().is_dir()) {
                    entries.skip_current_dir();
                }
                if listed.is_some() {
                    return listed;
                }
            }
        }))
    }
}

struct Walk<'a> {
    search: Search<'a>,
    /// The depth of the linked folder that the walk is in.
    linked_at: Option<usize>,
}

impl Walk<'_> {
    fn visit(&mut self, entry: &DirEntry) -> Option<Listed> {
        self.linked_at.take_if(|depth| entry.depth() <= *depth);
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        // Reading a pipe or a device could block for ever.
        let is_special = !is_folder && !entry.file_type().is_file();
        let kind = if is_folder { FileKind::Folder } else { FileKind::File };
        if is_special || !(self.search.wanted)(&entry.file_name().to_string_lossy(), kind) {
            return None;
        }
        if entry.path_is_symlink() {
            let target = path.canonicalize().ok()?;
            if !self.search.boundary.canonicalize().is_ok_and(|boundary| target.starts_with(boundary)) {
                return Some(skipped_link(path, "out of its folder"));
            } else if is_folder {
                // A link upwards, or one within a linked folder, could multiply without end.
                let leads_up = paths::parent(path).canonicalize().is_ok_and(|here| here.starts_with(&target));
                if self.linked_at.is_some() || leads_up {
                    return None;
                }
                self.linked_at = Some(entry.depth());
            }
        }
        Some(Listed { path: path.to_owned(), kind: Ok(kind) })
    }
}

impl Search<'_> {
    /// Turns an error of the walk into a finding. A loop of links is ignored, since the files in it are read anyway.
    fn failure(self, error: &walkdir::Error) -> Option<Listed> {
        let (path, cause) = (error.path().unwrap_or(self.root), error.io_error()?);
        if path.is_symlink() && !path.exists() {
            let is_wanted = (self.wanted)(&path.file_name()?.to_string_lossy(), FileKind::File);
            return if is_wanted { Some(skipped_link(path, "nowhere")) } else { None };
        }
        Some(Listed { path: path.to_owned(), kind: Err(super::unreadable(paths::display(path), cause)) })
    }
}

fn skipped_link(path: &Path, leads: &str) -> Listed {
    let message = format!("not read: the link leads {leads}");
    Listed {
        path: path.to_owned(),
        kind: Err(Finding::new(Code::SkippedFile, Place::file(paths::display(path)), message)),
    }
}
