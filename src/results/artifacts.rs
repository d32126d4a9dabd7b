//! Finds the downloaded workflow artifacts that hold results: one for each implementation, or for each of its revisions.
//!
//! GitHub unpacks a lone artifact flat and several into folders, so each carries a label that says whose it is.

use std::path::{Path, PathBuf};

use super::controls::ControlKind;
use crate::{
    finding::{Code, Finding},
    io::{FileKind, Files, Search, paths},
    source::Place,
    text,
};

/// The label file has the implementation's name on its first line, and what was tested on its second. A control's
/// label has its kind on a third line.
const LABEL_FILE: &str = "sep-trace-results.txt";
const NAME_PREFIX: &str = "sep-trace-results-";
const LINE_CHARS: usize = 200;

#[derive(Debug)]
pub(crate) struct Artifact {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    /// The kind of control, if these are not an implementation's results.
    pub(crate) control: Option<ControlKind>,
    pub(crate) folder: PathBuf,
}

/// Lists the artifacts in a download folder. The folder does not exist when nothing was downloaded, which is no error.
pub(crate) fn find(files: &dyn Files, root: &Path) -> Result<Vec<Artifact>, Finding> {
    if files.exists(&root.join(LABEL_FILE)) {
        return Ok(vec![read_label(files, root)?]);
    }
    let read = |folder: PathBuf| {
        let artifact = read_label(files, &folder)?;
        // The job that made an artifact ran untrusted code, so its label cannot speak for another implementation.
        if is_named_for(&folder, &artifact) {
            Ok(artifact)
        } else {
            Err(invalid(
                &folder,
                &format!("its label names `{}`, but its folder is named for another implementation", artifact.name),
            ))
        }
    };
    files.folders_in(root).into_iter().map(read).collect()
}

/// Whether a folder is called `sep-trace-results-NAME` or `sep-trace-results-NAME--REVISION`. A control has
/// `KIND-control-` before its name.
fn is_named_for(folder: &Path, artifact: &Artifact) -> bool {
    let kind = artifact.control.map_or(String::new(), |kind| format!("{}-control-", kind.name()));
    let name = &format!("{kind}{}", artifact.name);
    let rest = folder.file_name().and_then(|folder| folder.to_str()?.strip_prefix(NAME_PREFIX)?.strip_prefix(name));
    rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix("--").is_some_and(|revision| !revision.is_empty()))
}

fn read_label(files: &dyn Files, folder: &Path) -> Result<Artifact, Finding> {
    // A walk, unlike a read, follows no link out of the folder.
    let mut labels =
        files.files_under(Search::within(folder, |name, kind| (name, kind) == (LABEL_FILE, FileKind::File)));
    let Some(Ok(path)) = labels.next() else { return Err(invalid(folder, &format!("it has no {LABEL_FILE}"))) };
    let label = files.read_source(&path)?.text;
    let mut lines = label.lines().map(|line| text::shorten(line.trim(), LINE_CHARS));
    let (name, source) = (lines.next().unwrap_or_default(), lines.next().filter(|source| !source.is_empty()));
    let kind = lines.next().unwrap_or_default();
    let control = ControlKind::ALL.into_iter().find(|each| each.name() == kind);
    if control.is_none() && !kind.is_empty() {
        return Err(invalid(folder, &format!("its label has `{kind}`, which is not a kind of control")));
    }
    Ok(Artifact { name, source, control, folder: folder.to_owned() })
}

fn invalid(path: &Path, cause: &str) -> Finding {
    Finding::new(Code::InvalidResults, Place::file(paths::display(path)), format!("not a results artifact: {cause}"))
        .help("upload results with sep-trace's `upload` action")
}
