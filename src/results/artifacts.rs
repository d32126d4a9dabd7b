//! Downloaded workflow artifacts, one for each implementation.
//!
//! GitHub unpacks a lone artifact flat and several into folders, so each carries a label that says whose it is.

use std::path::{Path, PathBuf};

use crate::{
    files,
    finding::{Code, Finding, Place},
    text,
};

/// The implementation's name on one line, and its source on the next.
const LABEL_FILE: &str = "sep-trace-results.txt";
const NAME_PREFIX: &str = "sep-trace-results-";
const LINE_CHARS: usize = 200;

#[derive(Debug)]
pub(crate) struct Artifact {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) folder: PathBuf,
}

/// A folder that does not exist holds no artifact, as when none was downloaded.
pub(crate) fn find(root: &Path) -> Result<Vec<Artifact>, Finding> {
    if root.join(LABEL_FILE).exists() {
        return Ok(vec![labelled(root)?]);
    }
    let entries = root.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).collect();
    folders.sort_by_key(|entry| entry.file_name());
    let read = |entry: std::fs::DirEntry| {
        let artifact = labelled(&entry.path())?;
        // The job that made an artifact ran untrusted code, so its label cannot speak for another implementation.
        if entry.file_name().to_string_lossy().strip_prefix(NAME_PREFIX) == Some(&artifact.name) {
            Ok(artifact)
        } else {
            Err(invalid(&entry.path(), &format!("its label names `{}`, which its folder does not", artifact.name)))
        }
    };
    folders.into_iter().map(read).collect()
}

fn labelled(folder: &Path) -> Result<Artifact, Finding> {
    let path = folder.join(LABEL_FILE);
    if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        return Err(invalid(folder, &format!("it has no {LABEL_FILE}")));
    }
    let label = files::read_source(&path)?.text;
    let mut lines = label.lines().map(|line| text::shorten(line.trim(), LINE_CHARS));
    Ok(Artifact {
        name: lines.next().unwrap_or_default(),
        source: lines.next().filter(|source| !source.is_empty()),
        folder: folder.to_owned(),
    })
}

fn invalid(path: &Path, cause: &str) -> Finding {
    Finding::new(Code::InvalidResults, Place::file(files::display(path)), format!("not a results artifact: {cause}"))
        .help("upload results with sep-trace's `upload` action")
}
