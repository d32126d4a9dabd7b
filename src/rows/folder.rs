//! Finds the requirement files in a folder, and parses them in parallel.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;

use super::{RequirementFile, lint, yaml};
use crate::{
    conventions::Conventions,
    error::{Error, Result},
    finding::{Code, Finding},
    io::{FileKind, Files, Search, paths},
    memo::{Digest, Memo},
    source::Place,
};

/// The outcome of parsing one file: the requirement file and the findings about it. The file is `None` if it has an
/// error or is not a requirement file.
pub(crate) type Parsed = (Option<Arc<RequirementFile>>, Vec<Finding>);

/// Reads every requirement file in `folder`. The result has the proposals in numeric order, then the topics.
pub(crate) fn read_folder(
    files: &dyn Files,
    folder: &Path,
    conventions: &Arc<Conventions>,
    memo: &Memo<Parsed>,
) -> Result<(Vec<Arc<RequirementFile>>, Vec<Finding>)> {
    if !files.is_folder(folder) {
        let cause =
            "no such folder; name the folder of requirement files with `--seps`, or create one with `sep-trace new`";
        return Err(Error::cannot("read", folder, cause));
    }
    let listed = list(files, folder);
    let read = |path: Result<PathBuf, Finding>| {
        read_file(files, folder, &path.map_err(as_unreadable_file)?, conventions, memo)
    };
    let parsed = listed.into_par_iter().map(|path| read(path).unwrap_or_else(|finding| (None, vec![finding])));
    let (all, findings): (Vec<_>, Vec<_>) = parsed.unzip();

    let mut all: Vec<_> = all.into_iter().flatten().collect();
    all.sort_by(|a, b| (&a.subject, &a.path).cmp(&(&b.subject, &b.path)));
    let findings = findings.into_iter().flatten().chain(lint::across_files(&all)).collect();
    Ok((all, findings))
}

/// Chooses the folder of requirement files when the config names none. Among the usual folders under `base`, it is the
/// first that has a requirement file, or else the first that exists.
pub(crate) fn default_folder(files: &dyn Files, base: &Path, conventions: &Arc<Conventions>) -> PathBuf {
    let usual = conventions.row_folders().map(|folder| base.join(folder));
    let existing: Vec<&PathBuf> = usual.iter().filter(|folder| files.is_folder(folder)).collect();
    let Some(&first) = existing.first() else { return usual[0].clone() };
    if existing.iter().all(|&folder| folder == first) {
        return first.clone();
    }
    // A requirement file with an error counts too, so that the error is reported.
    let is_requirement_file =
        |folder: &Path, path: &Path| match read_file(files, folder, path, conventions, &Memo::default()) {
            Ok((file, findings)) => file.is_some() || findings.iter().any(|finding| finding.code != Code::SkippedFile),
            Err(finding) => finding.code != Code::SkippedFile,
        };
    let has_rows =
        |folder: &&PathBuf| list(files, folder).iter().flatten().any(|path| is_requirement_file(folder, path));
    existing.into_iter().find(has_rows).unwrap_or(first).clone()
}

fn list(files: &dyn Files, folder: &Path) -> Vec<Result<PathBuf, Finding>> {
    // The files are the user's own, so a symbolic link among them may point anywhere in the parent folder.
    let above = folder.join("..");
    files.files_under(Search { root: folder, boundary: &above, wanted: is_wanted }).collect()
}

pub(crate) fn is_yaml(name: &str) -> bool {
    [".yaml", ".yml", ".yaml.txt"].iter().any(|end| name.to_lowercase().ends_with(end))
}

fn is_wanted(name: &str, kind: FileKind) -> bool {
    if kind == FileKind::Folder { !paths::is_clutter(name) } else { is_yaml(name) && !name.starts_with("._") }
}

/// Turns a finding about a YAML file that could not be listed into an error, because a build without the file would
/// look as if its rows were deleted. Hidden files, such as an editor's lock files, keep their finding.
fn as_unreadable_file(finding: Finding) -> Finding {
    let is_hidden = finding.place.file.rsplit('/').next().is_some_and(paths::is_clutter);
    let is_file = finding.place.file.ends_with("ml");
    if is_hidden || !is_file { finding } else { Finding::new(Code::UnreadableFile, *finding.place, finding.message) }
}

fn read_file(
    files: &dyn Files,
    folder: &Path,
    path: &Path,
    conventions: &Arc<Conventions>,
    memo: &Memo<Parsed>,
) -> Result<Parsed, Finding> {
    let skipped =
        |why: &str| Finding::new(Code::SkippedFile, Place::file(files.name(path)), format!("not read: {why}"));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if path.parent() != Some(folder) {
        return Err(skipped("requirement files must be directly in the folder, not in a subfolder"));
    } else if name.starts_with('.') || name.ends_with(".txt") {
        return Err(skipped("the file is hidden, or its name does not end in .yaml"));
    }
    let source = files.read_source(path)?;
    let parsed = memo.get_or(Digest::of([&source.name, &source.text, &format!("{conventions:?}")]), || {
        let (file, mut findings) = yaml::parse(path, source, conventions);
        findings.extend(file.iter().flat_map(lint::within_file));
        (file.map(Arc::new), findings)
    });
    Ok(Parsed::clone(&parsed))
}
