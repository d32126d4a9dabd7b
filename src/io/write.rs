//! Replaces files on the disk, each in one step.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{Disk, Files, decode, paths};
use crate::{
    error::{Error, Result},
    limits,
    source::Source,
};

/// A file's new contents, written beside it. The file itself changes in one step, on `commit`.
pub(crate) struct Pending {
    temporary: tempfile::NamedTempFile,
    target: PathBuf,
}

impl Pending {
    pub(crate) fn new(path: &Path, contents: &[u8]) -> Result<Self> {
        // Writing through a link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.metadata().is_ok_and(|old| !old.is_file()) {
            return Err(Error::cannot("write", path, "it is not a regular file"));
        }
        let write = || -> io::Result<tempfile::NamedTempFile> {
            fs::create_dir_all(paths::parent(&target))?;
            let create = |path: &Path| File::create_new(path);
            let mut temporary =
                tempfile::Builder::new().prefix(".sep-trace-").make_in(paths::parent(&target), create)?;
            temporary.write_all(contents)?;
            if let Ok(old) = fs::metadata(&target) {
                temporary.as_file().set_permissions(old.permissions())?;
            }
            Ok(temporary)
        };
        Ok(Self { temporary: write().map_err(Error::writing(path))?, target })
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.temporary.persist(&self.target).map(drop).map_err(|failed| Error::writing(&self.target)(failed.error))
    }
}

pub(crate) fn file(path: &Path, contents: &[u8]) -> Result<()> {
    Pending::new(path, contents)?.commit()
}

/// Stages the new text in the encoding that the file has, unless someone changed the file meanwhile.
pub(crate) fn stage_edit(path: &Path, before: &Source, text: &str) -> Result<Pending> {
    let old = (&Disk as &dyn Files).read(path, limits::SETTINGS_BYTES)?;
    if decode(&before.name, &old)? != before.text {
        return Err(Error::Refused(format!("{} changed while it was being repaired; run `fix` again", before.name)));
    }
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&old).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = old[..mark].to_vec();
    match encoding.name() {
        "UTF-16LE" => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        "UTF-16BE" => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.as_bytes()),
    }
    Pending::new(path, &bytes)
}
