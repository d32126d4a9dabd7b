//! Makes a copy of a results folder that is safe to publish, and that gives the same verdicts, scores and gate.
//!
//! Each file is read by its usual reader and written anew from what that kept, so nothing else can get into the copy.

use std::{
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    checks,
    format::{self, Contents},
    junit, scenario,
    walk::{self, Entry, EntryKind},
};
use crate::{
    conventions::{CHECKS_FILE, SCENARIO_GROUPS},
    error::{Error, Result},
    finding::{Code, Finding},
    io::{Disk, paths},
    revision::Revision,
    source::Place,
};

/// An artifact cannot hold an empty folder, so this file keeps the folder of a crashed run in the copy.
const CRASH_MARKER: &str = "left-no-results";

/// What `redact` wrote.
#[derive(Default)]
pub(crate) struct Redacted {
    pub(crate) files: usize,
    /// One warning for each file that is broken or was not read.
    pub(crate) warnings: Vec<Finding>,
}

/// Copies the results in `from` into the new or empty folder `to`. The copy appears whole or not at all.
pub(crate) fn redact(from: &Path, to: &Path) -> Result<Redacted> {
    if !from.is_dir() {
        return Err(Error::cannot("read the results in", from, "no such folder"));
    }
    let target = paths::real(to).map_err(Error::writing(to))?;
    if paths::real(from).is_ok_and(|source| target.starts_with(source)) {
        return Err(Error::cannot("write the copy to", to, "it is inside the results; name a folder outside them"));
    }
    if target.exists() && !target.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::cannot("write the copy to", to, "it is not an empty folder; remove it, or name a new one"));
    }
    let parent = paths::parent(&target);
    let staging = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(Error::writing(to))?;
    let top = staging.path().join(meaningful_names(from, &target));

    let roots = [from.to_owned()];
    let copy_entry = |entry: Entry| -> Result<Redacted> {
        let Some(FileCopy { path, text, warning }) = copy_of(entry)? else { return Ok(Redacted::default()) };
        let inner: PathBuf = path.strip_prefix(from).unwrap_or(&path).iter().map(portable).collect();
        write_new(&top.join(&inner), &text).map_err(Error::writing(&to.join(&inner)))?;
        Ok(Redacted { files: 1, warnings: warning.into_iter().collect() })
    };
    let entries = walk::entries(&Disk, &roots).par_bridge();
    let mut redacted = entries.map(copy_entry).try_reduce(Redacted::default, |mut all, one| {
        all.warnings.extend(one.warnings);
        Ok(Redacted { files: all.files + one.files, ..all })
    })?;
    crate::finding::sort_worst_first(&mut redacted.warnings);

    if target.exists() {
        fs::remove_dir(&target).map_err(Error::writing(to))?;
    }
    fs::rename(staging.path(), &target).map_err(Error::writing(to))?;
    Ok(redacted)
}

/// The text that takes the place of the file at `path`.
struct FileCopy {
    path: PathBuf,
    text: String,
    warning: Option<Finding>,
}

fn copy_of(Entry { path, kind, .. }: Entry) -> Result<Option<FileCopy>> {
    match kind {
        EntryKind::File { .. } => {}
        EntryKind::RunWithoutChecks { .. } => {
            return Ok(Some(FileCopy { path: path.join(CRASH_MARKER), text: String::new(), warning: None }));
        }
        EntryKind::Skipped(Finding { place, message, .. }) => {
            return Err(Error::Refused(format!(
                "{}: {message}; remove it, or put the results in its place",
                place.file
            )));
        }
    }
    let (name, mut buffer) = (paths::display(&path), Vec::new());
    let copied = match format::load(&Disk, &path, false, &mut buffer) {
        Ok(Contents::Checks(json)) => checks::redact(&path, &json).map(|text| (text, None)),
        Ok(Contents::Junit(xml)) => junit::read(&path, &xml).map(|tests| (junit::write(&tests), None)),
        Ok(Contents::Unread(format)) => Ok((format.stand_in(), Some(format.finding(name.clone())))),
        Ok(Contents::NoResults) => return Ok(None),
        Err(finding) => Err(finding),
    };
    // A broken file may hide a failure, so its copy must be broken too. The reader's own message could quote the file.
    let (text, warning) = copied.unwrap_or_else(|_| {
        let message = "this file cannot be read, so the copy has a broken file in its place";
        let mut warning = Finding::new(Code::InvalidResults, Place::file(name), message)
            .help("run `sep-trace check` on the original results to see what is wrong");
        warning.severity = crate::finding::Severity::Warning;
        let is_checks = path.ends_with(CHECKS_FILE);
        let text = if is_checks { "\"the original was broken\"\n" } else { "<testsuite></the-original-was-broken>\n" };
        (text.to_owned(), Some(warning))
    });
    Ok(Some(FileCopy { path, text, warning }))
}

/// The last names of `from`, where they say which scenario or revision the results are for. The copy must keep those.
fn meaningful_names(from: &Path, to: &Path) -> PathBuf {
    let Some(own) = from.file_name() else { return PathBuf::new() };
    let is_named = |folder: &Path, test: fn(&str) -> bool| folder.file_name().and_then(OsStr::to_str).is_some_and(test);
    let is_group = |name: &str| SCENARIO_GROUPS.contains(&name);
    let is_run = scenario::is_run(from) || from.join(CHECKS_FILE).exists();
    if is_run && is_named(paths::parent(from), is_group) {
        Path::new(paths::parent(from).file_name().unwrap_or_default()).join(own)
    } else if is_run
        || is_named(from, is_group)
        || (is_named(from, Revision::is_likely) && !is_named(to, Revision::is_likely))
    {
        own.into()
    } else {
        PathBuf::new()
    }
}

/// Percent-encodes the characters that an artifact's paths cannot hold. A run keeps its name, which is its scenario's.
fn portable(name: &OsStr) -> PathBuf {
    const FORBIDDEN: [char; 10] = ['"', ':', '<', '>', '|', '*', '?', '\\', '\r', '\n'];
    let Some(text) = name.to_str().filter(|text| !scenario::is_run(Path::new(text))) else { return name.into() };
    let encode = |mark: char| if FORBIDDEN.contains(&mark) { format!("%{:02x}", mark as u8) } else { mark.into() };
    text.chars().map(encode).collect::<String>().into()
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(paths::parent(path))?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
