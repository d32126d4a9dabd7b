//! Finds the Go module or the Rust crate that a file of tests is in, since test reports name that and not the file.

use std::path::Path;

use crate::{
    io::{self, Files, paths},
    limits,
};

pub(crate) struct Package {
    /// The name of the module or the crate.
    pub(crate) name: String,
    /// The path from the top of the module or crate to the file's folder.
    pub(crate) folder: String,
}

/// Reads the nearest `go.mod` above a file of Go tests, or the nearest `Cargo.toml` above a Rust file that cites the
/// spec in a test. Any other file has no package here.
pub(super) fn package_of(files: &dyn Files, path: &Path, has_cited_test: bool) -> Option<Package> {
    let is_go = path.to_string_lossy().ends_with("_test.go");
    let is_rust = has_cited_test && path.extension()? == "rs";
    if !is_go && !is_rust {
        return None;
    }
    let manifest = if is_go { "go.mod" } else { "Cargo.toml" };
    let mut folders = path.ancestors().skip(1).take_while(|folder| !folder.ends_with(".."));
    let (root, bytes) =
        folders.find_map(|root| Some((root, files.read(&root.join(manifest), limits::PAGE_BYTES).ok()?)))?;
    let text = io::decode_lossy(&bytes);
    let name = if is_go {
        text.lines()
            .find_map(|line| line.strip_prefix("module")?.split_whitespace().next())?
            .trim_matches('"')
            .to_owned()
    } else {
        text.parse::<toml::Table>().ok()?.get("package")?.get("name")?.as_str()?.to_owned()
    };
    Some(Package { name, folder: paths::display(path.parent()?.strip_prefix(root).ok()?) })
}
