//! Lists and reads the files of a mapped folder, on the disk or in a git revision.

use std::path::Path;

use crate::{
    finding::Finding,
    io::{self, FileKind, Files, Search, paths},
    limits,
};

/// A mapped folder. Callers read only the paths that `list` gave them, so a spec cannot point at files outside it.
#[derive(Clone, Copy)]
pub(super) struct Folder<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) path: &'a Path,
}

impl Folder<'_> {
    /// Returns the sorted paths of the wanted files, and a finding for each that cannot be visited.
    pub(super) fn list(self, wanted: fn(&str, FileKind) -> bool) -> (Vec<String>, Vec<Finding>) {
        let (mut found, mut findings) = (Vec::new(), Vec::new());
        for listed in self.files.files_under(Search::within(self.path, wanted)) {
            match listed {
                Ok(path) => found.extend(path.strip_prefix(self.path).map(paths::display)),
                Err(finding) => findings.push(finding),
            }
        }
        found.sort_unstable();
        (found, findings)
    }

    /// The name of a file in messages.
    pub(super) fn name(self, path: &str) -> String {
        self.files.name(&self.path.join(path))
    }

    pub(super) fn read(self, path: &str) -> Result<String, Finding> {
        let bytes = self.files.read(&self.path.join(path), limits::PAGE_BYTES)?;
        Ok(with_line_feeds(&io::decode(&self.name(path), &bytes)?))
    }
}

/// Whether `list` should enter a folder or list a file. Hidden ones are passed over.
pub(super) fn is_wanted(name: &str, kind: FileKind, is_wanted_file: bool) -> bool {
    !paths::is_clutter(name) && (kind == FileKind::Folder || is_wanted_file)
}

/// Turns CRLF and CR into LF, the only line end that the parsers know.
pub(super) fn with_line_feeds(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}
