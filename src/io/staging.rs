//! Replaces the site as a whole: it is written beside its folder, then takes that folder's place.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use walkdir::WalkDir;

use super::{paths, turn::Turn};
use crate::error::{Error, Result};

/// Lists the files of a site. A folder is replaced only when it holds nothing else.
const INVENTORY: &str = ".sep-trace";
/// What file managers leave behind, and nobody would miss.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub(crate) struct Staging {
    out: PathBuf,
    /// Holds `new`, then `old`, and is removed with them.
    work: PathBuf,
    /// One build at a time works on a site.
    turn: Option<Turn>,
    written: Mutex<BTreeSet<String>>,
}

impl Staging {
    pub(crate) fn new(named: &Path, manifest: &Path) -> Result<Self> {
        let failed = Error::writing(named);

        let out = paths::real(named).map_err(&failed)?;
        if paths::real(manifest).map_err(&failed)?.starts_with(&out) {
            return Err(Error::CannotRun(format!(
                "the manifest cannot be inside {}, which each build replaces",
                named.display()
            )));
        }
        let name = out.file_name().ok_or_else(|| Error::cannot("replace", named, "it is no folder of its own"))?;
        let work = out.with_file_name(format!(".{}.sep-trace", name.to_string_lossy()));
        let turn = Some(Turn::wait_for(&work.join("lock")).map_err(&failed)?);
        let staging = Self { out, work, turn, written: Mutex::default() };
        staging.recover().map_err(&failed)?;
        if let Some(foreign) = foreign_file(&staging.out) {
            let advice = "move it away, or name another folder with `--out`";
            return Err(Error::Refused(format!(
                "{} is not sep-trace's to replace: it holds {foreign}; {advice}",
                named.display()
            )));
        }
        fs::create_dir_all(staging.work.join("new")).map_err(failed)?;
        Ok(staging)
    }

    /// Clears what a killed build left. If it had just moved the site aside, the site comes back.
    fn recover(&self) -> io::Result<()> {
        if !self.out.exists() && self.work.join("old").is_dir() && self.work.join("new").is_dir() {
            fs::rename(self.work.join("old"), &self.out)?;
        }
        ["new", "old"]
            .iter()
            .map(|name| self.work.join(name))
            .filter(|path| path.exists())
            .try_for_each(fs::remove_dir_all)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.work.join("new").join(name);
        // Nearly every file's folder is there already.
        fs::write(&path, bytes)
            .or_else(|_| fs::create_dir_all(paths::parent(&path)).and_then(|()| fs::write(&path, bytes)))
            .map_err(|cause| Error::cannot("write", &self.out.join(name), cause))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        Ok(())
    }

    pub(crate) fn commit(self) -> Result<()> {
        let (new, old) = (self.work.join("new"), self.work.join("old"));
        let inventory: String =
            self.written.lock().unwrap_or_else(PoisonError::into_inner).iter().flat_map(|name| [name, "\n"]).collect();
        let swap = || {
            fs::write(new.join(INVENTORY), inventory)?;
            if let Ok(before) = self.out.metadata() {
                fs::set_permissions(&new, before.permissions())?;
                fs::rename(&self.out, &old)?;
            }
            fs::rename(&new, &self.out).inspect_err(|_| drop(fs::rename(&old, &self.out)))
        };
        swap().map_err(Error::writing(&self.out))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next build. The turn ends last, since it lets that build in.
        let _ = self.recover();
        self.turn = None;
        let _ = fs::remove_dir(&self.work);
    }
}

/// A file in `out` that no build of sep-trace put there.
fn foreign_file(out: &Path) -> Option<String> {
    if out.is_file() {
        return Some("a file of that very name".to_owned());
    }
    let inventory = fs::read_to_string(out.join(INVENTORY)).unwrap_or_default();
    let ours: BTreeSet<&str> = inventory.lines().chain([INVENTORY]).collect();
    let found = WalkDir::new(out).min_depth(1).into_iter().flatten();
    let kept =
        found.filter(|entry| !entry.file_type().is_dir() && !LITTER.iter().any(|name| entry.file_name() == *name));
    kept.filter_map(|entry| entry.path().strip_prefix(out).ok().map(paths::display))
        .find(|name| !ours.contains(name.as_str()))
}
