//! Finds the package of a Go file, which is how a test report names the file's tests.

use std::path::Path;

use crate::{
    io::{self, Files, paths},
    limits,
};

/// A package's import path is its module's name, and then its folder in that module.
pub(crate) struct GoPackage {
    pub(crate) module: String,
    pub(crate) folder: String,
}

/// Reads the nearest `go.mod` above a file of Go tests. Any other file has no package here.
pub(super) fn package_of(files: &dyn Files, path: &Path) -> Option<GoPackage> {
    if !path.to_string_lossy().ends_with("_test.go") {
        return None;
    }
    let mut folders = path.ancestors().skip(1).take_while(|folder| !folder.ends_with(".."));
    let (root, bytes) =
        folders.find_map(|root| Some((root, files.read(&root.join("go.mod"), limits::PAGE_BYTES).ok()?)))?;
    let text = io::decode_lossy(&bytes);
    let module = text.lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next())?;
    let folder = paths::display(path.parent()?.strip_prefix(root).ok()?);
    Some(GoPackage { module: module.trim_matches('"').to_owned(), folder })
}
