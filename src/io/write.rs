//! Replaces files on the disk, each in one step. A file keeps its owner, its mode and its links.
//!
//! Where a rename would lose the owner or a link, the file is overwritten from a complete copy.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{Disk, Files, decode, paths, turn::Turn};
use crate::{
    error::{Error, Result},
    limits,
};

/// A file's new contents, written beside it. The file itself changes on `commit`.
pub(crate) struct Pending {
    temporary: tempfile::NamedTempFile,
    target: PathBuf,
    /// Whether the temporary file can take the target's place with no loss of its owner or of a link to it.
    can_replace: bool,
}

impl Pending {
    pub(crate) fn new(path: &Path, contents: &[u8]) -> Result<Self> {
        // Writing through a symbolic link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = target.metadata().ok();
        if let Some(old) = &old {
            if !old.is_file() {
                return Err(Error::cannot("write", path, "it is not a regular file"));
            } else if old.permissions().readonly() {
                let name = paths::display(path);
                return Err(Error::Refused(format!("{name} is read-only, so nothing was changed; make it writable")));
            }
            // A rename needs no right to write the file, so that right is tested here.
            File::options().write(true).open(&target).map_err(Error::writing(path))?;
        }
        let write = || -> io::Result<Self> {
            fs::create_dir_all(paths::parent(&target))?;
            let create = |path: &Path| File::create_new(path);
            let mut temporary =
                tempfile::Builder::new().prefix(".sep-trace-").make_in(paths::parent(&target), create)?;
            let mut can_replace = !target.is_symlink();
            if let Some(old) = old {
                can_replace = take_identity(temporary.as_file(), &old);
                temporary.as_file().set_permissions(old.permissions())?;
            }
            temporary.write_all(contents)?;
            Ok(Self { temporary, target, can_replace })
        };
        write().map_err(Error::writing(path))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        let failed = Error::writing(&self.target);
        if self.can_replace {
            return self.temporary.persist(&self.target).map(drop).map_err(|cause| failed(cause.error));
        }
        let mut file = File::options().write(true).create(true).truncate(false).open(&self.target).map_err(failed)?;
        let copied = self.temporary.reopen().and_then(|mut new| io::copy(&mut new, &mut file));
        copied.and_then(|length| file.set_len(length)).map_err(|cause| {
            // The file may be half written, so the only whole copy must stay.
            self.temporary.disable_cleanup(true);
            let kept = paths::display(self.temporary.path());
            Error::cannot("write", &self.target, format!("{cause}; its new contents are in {kept}"))
        })
    }
}

/// Gives a new file the owner of an old one. Returns false if it cannot, or if the old file has other hard links.
#[cfg(unix)]
fn take_identity(new: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(new, Some(old.uid()), Some(old.gid())).is_ok() && old.nlink() == 1
}

#[cfg(not(unix))]
fn take_identity(_: &File, _: &fs::Metadata) -> bool {
    true
}

pub(crate) fn file(path: &Path, contents: &[u8]) -> Result<()> {
    Pending::new(path, contents)?.commit()
}

/// A text file as it was read, and as it is to be. None is no file.
#[derive(Clone)]
pub(crate) struct Edit {
    pub(crate) path: PathBuf,
    pub(crate) before: Option<String>,
    /// Text that the file gets before any other file is written, and keeps until its own turn comes.
    pub(crate) interim: Option<String>,
    pub(crate) after: Option<String>,
}

/// Makes the edits in their order, unless someone changed one of the files since it was read.
pub(crate) fn apply(edits: &[Edit]) -> Result<()> {
    // The lock comes last, and is what two runs are likeliest to share.
    let Some(last) = edits.last() else { return Ok(()) };
    let _turn = Turn::wait_for(&last.path.with_file_name(".sep-trace-turn")).map_err(Error::writing(&last.path))?;
    let staged: Vec<Option<Pending>> = edits.iter().map(|edit| edit.stage(&edit.after)).collect::<Result<_>>()?;
    let with_interim = edits.iter().filter(|edit| edit.interim.is_some());
    let interim: Vec<Option<Pending>> = with_interim.map(|edit| edit.stage(&edit.interim)).collect::<Result<_>>()?;
    interim.into_iter().flatten().try_for_each(Pending::commit)?;
    staged.into_iter().zip(edits).try_for_each(|(pending, edit)| match pending {
        Some(pending) => pending.commit(),
        None => fs::remove_file(&edit.path).map_err(Error::writing(&edit.path)),
    })
}

impl Edit {
    pub(crate) fn reversed(self) -> Self {
        Self { before: self.after, after: self.before, ..self }
    }

    /// Prepares a new text for the file, in the encoding that the file has.
    fn stage(&self, text: &Option<String>) -> Result<Option<Pending>> {
        let (disk, name): (&dyn Files, _) = (&Disk, paths::display(&self.path));
        let old = if disk.exists(&self.path) { Some(disk.read(&self.path, limits::REPORT_BYTES)?) } else { None };
        let now = old.as_ref().map(|old| decode(&name, old)).transpose()?;
        if now.as_deref() != self.before.as_deref() && now.as_deref() != self.after.as_deref() {
            return Err(Error::Refused(format!("{name} changed while sep-trace was running; run the command again")));
        }
        let (Some(text), old) = (text, old.as_deref().unwrap_or_default()) else { return Ok(None) };
        let (encoding, mark) = encoding_rs::Encoding::for_bom(old).unwrap_or((encoding_rs::UTF_8, 0));
        let mut bytes = old[..mark].to_vec();
        match encoding.name() {
            "UTF-16LE" => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            "UTF-16BE" => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.as_bytes()),
        }
        Pending::new(&self.path, &bytes).map(Some)
    }
}
