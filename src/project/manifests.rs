//! Stored manifests and locks: on the disk, or in git.

use std::path::Path;

use crate::{
    error::{Error, Result},
    io::{
        self, Files,
        git::{self, Entry, EntryKind, Objects},
        paths,
    },
    judge::{self, LockText},
    limits,
    report::manifest::Manifest,
    trace::impact::DecisionChanges,
};

pub(crate) fn read_file(files: &dyn Files, path: &Path) -> Result<Manifest> {
    if !files.exists(path) {
        return Err(Error::cannot("read", path, "no such file"));
    }
    Ok(Manifest::parse(&paths::display(path), &files.read(path, limits::REPORT_BYTES)?)?)
}

/// `name` is a file, `REV:PATH`, or a git revision of `usual`.
///
/// `usual` is followed to where it was before a move. A revision from before the first build has no rows.
pub(crate) fn read(files: &dyn Files, name: &str, usual: &Path, tell: &dyn Fn(&str)) -> Result<Manifest> {
    if files.kind(Path::new(name)) == Some(io::FileKind::File) {
        return read_file(files, Path::new(name));
    }
    let (revision, path) = with_path(name).unwrap_or((name, usual));
    let stored = Stored::near(files, path, revision)?;
    let label = stored.label(path);
    if let Some(bytes) = stored.read(path)? {
        return Ok(Manifest::parse(&label, &bytes)?);
    } else if path != usual {
        return Err(Error::CannotRun(format!("{label} does not exist")));
    }
    let mut moved = stored.moved(files, usual)?;
    if let [(one, _), (other, _), ..] = &moved[..] {
        return Err(Error::CannotRun(format!(
            "{label} does not exist; name the one that is meant, as {one} or {other}"
        )));
    }
    let (taken, manifest) = moved.pop().unwrap_or_else(|| ("empty".to_owned(), Manifest::default()));
    tell(&format!("{label} does not exist, so it is taken as {taken}."));
    Ok(manifest)
}

/// Compares the lock at two git revisions, or at one and on the disk. A name of a manifest alone has no lock to compare.
pub(crate) fn decisions(files: &dyn Files, old: &str, new: Option<&str>, path: &Path) -> Result<DecisionChanges> {
    let is_manifest = |name: &str| files.kind(Path::new(name)) == Some(io::FileKind::File) || with_path(name).is_some();
    if is_manifest(old) || new.is_some_and(is_manifest) {
        return Ok(DecisionChanges::default());
    }
    let at_revision = |revision| -> Result<LockText> {
        let stored = Stored::near(files, path, revision)?;
        let text = stored.read(path)?.map(|bytes| io::decode_lossy(&bytes).into_owned());
        Ok(LockText { path: path.to_owned(), name: stored.label(path), text })
    };
    let new = new.map_or_else(|| Ok(LockText::read(files, path)?), at_revision)?;
    Ok(judge::decision_changes(at_revision(old)?, new)?)
}

/// The parts of `REV:PATH`.
pub(crate) fn with_path(name: &str) -> Option<(&str, &Path)> {
    name.rsplit_once(':').filter(|(_, path)| !path.contains('}')).map(|(revision, path)| (revision, Path::new(path)))
}

/// One commit, as seen from a folder of its checkout.
struct Stored<'a> {
    folder: &'a Path,
    revision: &'a str,
    commit: String,
    objects: Objects,
}

impl<'a> Stored<'a> {
    fn near(files: &dyn Files, path: &'a Path, revision: &'a str) -> Result<Self> {
        let folder = path.ancestors().skip(1).find(|folder| files.is_folder(folder)).unwrap_or(Path::new("."));
        let commit = git::commit(folder, revision)
            .map_err(|cause| Error::CannotRun(format!("`{revision}` is no file, and no git revision: {cause}")))?;
        let objects =
            Objects::open(folder).map_err(|cause| Error::cannot(&format!("read {revision} of"), path, cause))?;
        Ok(Self { folder, revision, commit, objects })
    }

    /// None when the commit has no such file.
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let file = self.file_at(paths::display(path.strip_prefix(self.folder).unwrap_or(path)));
        let file = file.map_err(|cause| Error::cannot(&format!("read {} of", self.revision), path, cause))?;
        file.map(|file| self.bytes(&file, &self.label(path))).transpose()
    }

    fn label(&self, path: &Path) -> String {
        format!("{}:{}", self.revision, paths::display(path))
    }

    /// The file that a path from the folder leads to.
    fn file_at(&self, mut path: String) -> Result<Option<Entry>, String> {
        for _ in 0..git::MOST_LINKS {
            match git::entry(self.folder, &self.commit, &path)? {
                Some(link) if link.kind == EntryKind::Link => {
                    let target = self.objects.target(&link.id).map_err(|cause| cause.to_string())?;
                    path = paths::parent(Path::new(&path)).join(target).to_string_lossy().into_owned();
                }
                found => return Ok(found),
            }
        }
        Err("its links go in a circle".to_owned())
    }

    fn bytes(&self, file: &Entry, label: &str) -> Result<Vec<u8>> {
        Ok(self
            .objects
            .read(&file.id, limits::REPORT_BYTES)
            .map_err(|cause| io::unreadable(label.to_owned(), cause))?)
    }

    /// Each manifest of the commit that is no longer where it was. One that still is belongs to another project.
    fn moved(&self, files: &dyn Files, usual: &Path) -> Result<Vec<(String, Manifest)>> {
        let cannot = |cause| Error::cannot(&format!("read {} of", self.revision), usual, cause);
        let (top, _) = git::top(self.folder).map_err(cannot)?;
        let mut found = Vec::new();
        for file in git::tree(&top, &self.commit, "").map_err(cannot)? {
            let path = top.join(&file.path);
            let is_namesake = path.file_name() == usual.file_name();
            if file.kind == EntryKind::File && (is_namesake || file.path.ends_with(".json")) && !files.exists(&path) {
                let label = self.label(&path);
                match Manifest::parse(&label, &self.bytes(&file, &label)?) {
                    Ok(manifest) => found.push((label, manifest)),
                    Err(error) if is_namesake => return Err(error.into()),
                    Err(_) => {}
                }
            }
        }
        Ok(found)
    }
}
