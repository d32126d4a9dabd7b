//! Stored manifests: on the disk, or in git.

use std::path::Path;

use crate::{
    error::{Error, Result},
    io::{self, Files, git, paths},
    limits,
    report::manifest::Manifest,
};

pub(crate) fn read_file(files: &dyn Files, path: &Path) -> Result<Manifest> {
    if !files.exists(path) {
        return Err(Error::cannot("read", path, "no such file"));
    }
    Ok(Manifest::parse(&paths::display(path), &files.read(path, limits::REPORT_BYTES)?)?)
}

/// `name` is a file, `REV:PATH`, or a git revision of `usual`. A revision from before the first build has no rows.
pub(crate) fn read(files: &dyn Files, name: &str, usual: &Path, tell: &dyn Fn(&str)) -> Result<Manifest> {
    if files.kind(Path::new(name)) == Some(io::FileKind::File) {
        return read_file(files, Path::new(name));
    }
    let (revision, path) = name
        .rsplit_once(':')
        .filter(|(_, path)| !path.contains('}'))
        .map_or((name, usual), |(revision, path)| (revision, Path::new(path)));
    let folder = path.ancestors().skip(1).find(|folder| files.is_folder(folder)).unwrap_or(Path::new("."));
    let inner = paths::display(path.strip_prefix(folder).unwrap_or(path));
    let commit = git::commit(folder, revision)
        .map_err(|cause| Error::CannotRun(format!("`{name}` is no file, and no git revision: {cause}")))?;
    let label = format!("{revision}:{}", paths::display(path));
    let read = git::Objects::open(folder).and_then(|mut objects| objects.read(&commit, &inner, limits::REPORT_BYTES));
    match read.map_err(|cause| io::unreadable(label.clone(), cause))? {
        Some(bytes) => Ok(Manifest::parse(&label, &bytes)?),
        None if path == usual => {
            tell(&format!("{label} does not exist, so it is taken as empty."));
            Ok(Manifest::default())
        }
        None => Err(Error::CannotRun(format!("{label} does not exist"))),
    }
}
