//! Reads earlier manifests and locks from the disk or from git, for `diff` and `check --baseline`.

use std::path::Path;

use crate::{
    error::{Error, Result},
    io::{
        self, Files,
        git::{self, Entry, EntryKind, Objects},
        paths,
    },
    judge::{self, LockSource},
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

/// Reads the manifest that `name` refers to: a file, `REV:PATH`, or a git revision of the file at `default_path`.
///
/// If the manifest has moved since that revision, it is read from its old path. If the revision has no manifest, the
/// result is an empty one.
pub(crate) fn read(files: &dyn Files, name: &str, default_path: &Path, inform: &dyn Fn(&str)) -> Result<Manifest> {
    if files.kind(Path::new(name)) == Some(io::FileKind::File) {
        return read_file(files, Path::new(name));
    }
    let (revision, path) = with_path(name).unwrap_or((name, default_path));
    let commit = CommitReader::open(files, path, revision)?;
    let label = commit.label(path);
    if let Some(bytes) = commit.read(path)? {
        return Ok(Manifest::parse(&label, &bytes)?);
    } else if path != default_path {
        return Err(Error::CannotRun(format!("{label} does not exist")));
    }
    let mut moved = commit.moved_manifests(files, default_path)?;
    if let [(one, _), (other, _), ..] = &moved[..] {
        return Err(Error::CannotRun(format!(
            "{label} does not exist; say which manifest to use, such as {one} or {other}"
        )));
    }
    let (taken, manifest) = moved.pop().unwrap_or_else(|| ("an empty manifest".to_owned(), Manifest::default()));
    inform(&format!("{label} does not exist, so {taken} is used instead."));
    Ok(manifest)
}

/// Reads the manifest at `path` in git's HEAD. Returns `None` if there is no such commit or file, or it is broken.
pub(super) fn committed(files: &dyn Files, path: &Path) -> Option<Manifest> {
    let bytes = CommitReader::open(files, path, "HEAD").ok()?.read(path).ok()??;
    Manifest::parse("", &bytes).ok()
}

/// Compares the lock at the git revision `old` with the lock at `new`, or on the disk if `new` is `None`. If either
/// name is a manifest file, there is no lock to compare and the result is empty.
pub(crate) fn decisions(files: &dyn Files, old: &str, new: Option<&str>, path: &Path) -> Result<DecisionChanges> {
    let is_manifest = |name: &str| files.kind(Path::new(name)) == Some(io::FileKind::File) || with_path(name).is_some();
    if is_manifest(old) || new.is_some_and(is_manifest) {
        return Ok(DecisionChanges::default());
    }
    let at_revision = |revision| -> Result<LockSource> {
        let commit = CommitReader::open(files, path, revision)?;
        let text = commit.read(path)?.map(|bytes| io::decode_lossy(&bytes).into_owned());
        Ok(LockSource { path: path.to_owned(), name: commit.label(path), text, resolves_conflicts: false })
    };
    let new = new.map_or_else(|| Ok(LockSource::read(files, path)?), at_revision)?;
    Ok(judge::decision_changes(at_revision(old)?, new)?)
}

/// Splits `REV:PATH` into the revision and the path.
pub(crate) fn with_path(name: &str) -> Option<(&str, &Path)> {
    name.rsplit_once(':').filter(|(_, path)| !path.contains('}')).map(|(revision, path)| (revision, Path::new(path)))
}

/// Reads files from one git commit. Paths are resolved from `folder`, a folder in the checkout.
struct CommitReader<'a> {
    folder: &'a Path,
    revision: &'a str,
    commit: String,
    objects: Objects,
}

impl<'a> CommitReader<'a> {
    /// Opens `revision` in the repository that contains `path`.
    fn open(files: &dyn Files, path: &'a Path, revision: &'a str) -> Result<Self> {
        let folder = path.ancestors().skip(1).find(|folder| files.is_folder(folder)).unwrap_or(Path::new("."));
        let commit = git::commit(folder, revision)
            .map_err(|cause| Error::CannotRun(format!("`{revision}` is neither a file nor a git revision: {cause}")))?;
        let objects =
            Objects::open(folder).map_err(|cause| Error::cannot(&format!("read {revision} of"), path, cause))?;
        Ok(Self { folder, revision, commit, objects })
    }

    /// Reads a file from the commit, or returns `None` if the commit does not have it.
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let file = self.file_at(paths::display(path.strip_prefix(self.folder).unwrap_or(path)));
        let file = file.map_err(|cause| Error::cannot(&format!("read {} of", self.revision), path, cause))?;
        file.map(|file| self.bytes(&file, &self.label(path))).transpose()
    }

    fn label(&self, path: &Path) -> String {
        format!("{}:{}", self.revision, paths::display(path))
    }

    /// Looks up `path` in the commit, following symbolic links.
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
        Err("its symbolic links form a loop".to_owned())
    }

    fn bytes(&self, file: &Entry, label: &str) -> Result<Vec<u8>> {
        Ok(self
            .objects
            .read(&file.id, limits::REPORT_BYTES)
            .map_err(|cause| io::unreadable(label.to_owned(), cause))?)
    }

    /// Finds the commit's manifests whose paths no longer exist on the disk, each with its `REV:PATH`. A manifest that
    /// is still at its old path is skipped, because it belongs to another project.
    fn moved_manifests(&self, files: &dyn Files, default_path: &Path) -> Result<Vec<(String, Manifest)>> {
        let cannot = |cause| Error::cannot(&format!("read {} of", self.revision), default_path, cause);
        let (top, _) = git::top(self.folder).map_err(cannot)?;
        let mut found = Vec::new();
        for file in git::tree(&top, &self.commit, "").map_err(cannot)? {
            let path = top.join(&file.path);
            let has_same_name = path.file_name() == default_path.file_name();
            if file.kind == EntryKind::File && (has_same_name || file.path.ends_with(".json")) && !files.exists(&path) {
                let label = self.label(&path);
                match Manifest::parse(&label, &self.bytes(&file, &label)?) {
                    Ok(manifest) => found.push((label, manifest)),
                    Err(error) if has_same_name => return Err(error.into()),
                    Err(_) => {}
                }
            }
        }
        Ok(found)
    }
}
