//! Reading and writing files, the same way for every input.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Component, Path, PathBuf},
};

use crate::{
    error::{Error, Result},
    finding::{Code, Finding, Place, Source},
    limits,
};

/// A path as the working directory reaches it, with `/`, so that outputs hold nothing of the machine.
pub(crate) fn display(path: &Path) -> String {
    let here = if path.is_absolute() { std::env::current_dir().unwrap_or_default() } else { PathBuf::new() };
    let shared = here.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = here.components().skip(shared).map(|_| Cow::from(".."));
    let down = path.components().skip(shared).filter(|part| *part != Component::CurDir);
    let parts: Vec<_> = up.chain(down.map(|part| part.as_os_str().to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

pub(crate) fn unreadable(name: String, cause: impl std::fmt::Display) -> Finding {
    Finding::new(Code::UnreadableFile, Place::file(name), format!("cannot read the file: {cause}"))
}

fn too_large(name: String, limit: u64) -> Finding {
    Finding::new(Code::OverLimit, Place::file(name), format!("the file is over the limit of {} MiB", limit >> 20))
}

/// Replaces the contents of `buffer`, which a caller with many files to read can reuse.
pub(crate) fn read_into(path: &Path, limit: u64, buffer: &mut Vec<u8>) -> Result<(), Finding> {
    let failed = |cause| unreadable(display(path), cause);
    let file = File::open(path).map_err(failed)?;
    let expected = file.metadata().map_err(failed)?.len();
    buffer.clear();
    if expected <= limit {
        buffer.reserve(expected as usize + 1);
        // A pipe has no size. For a file, stopping at its size spares a last read.
        file.take(if expected > 0 { expected } else { limit + 1 }).read_to_end(buffer).map_err(failed)?;
    }
    if expected.max(buffer.len() as u64) > limit { Err(too_large(display(path), limit)) } else { Ok(()) }
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Finding> {
    let mut bytes = Vec::new();
    read_into(path, limit, &mut bytes).map(|()| bytes)
}

/// UTF-8, or what a byte-order mark names. Stray bytes become U+FFFD, which suits what test runners write.
pub(crate) fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Like `decode_lossy`, for text in which a guessed character could change a result.
pub(crate) fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Finding> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let stray = if malformed { text.find('\u{fffd}') } else { text.find('\0') };
    let Some(at) = stray else { return Ok(text) };
    let place = Place { excerpt: None, ..Source::new(name.to_owned(), text.into_owned()).place(&(at..at)) };
    Err(Finding::new(Code::UnreadableFile, place, "the file is not UTF-8 text").help("save it as UTF-8"))
}

/// Reads a file that people write by hand.
pub(crate) fn read_source(path: &Path) -> Result<Source, Finding> {
    let name = display(path);
    let text = decode(&name, &read(path, limits::SETTINGS_BYTES)?)?.into_owned();
    Ok(Source::new(name, text))
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The one name of a path that may not exist yet.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}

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
            fs::create_dir_all(parent(&target))?;
            let create = |path: &Path| File::create_new(path);
            let mut temporary = tempfile::Builder::new().prefix(".sep-trace-").make_in(parent(&target), create)?;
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

pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    Pending::new(path, contents)?.commit()
}
