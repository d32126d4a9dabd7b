//! Converts between file paths and `file:` URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::io::paths;

const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// Returns the path of a `file:` URI. Other URIs, such as that of a document that was never saved, give `None`.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.0.strip_prefix("file:")?).decode_utf8().ok()?;
    let path =
        ["//localhost", "//"].iter().find_map(|host| rest.strip_prefix(host).filter(|path| path.starts_with('/')));
    let path = path.unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(path.get(usize::from(has_drive)..)?.into())
}

/// Returns the `file:` URI of an absolute path.
pub(super) fn of_path(path: &Path) -> Uri {
    let path = paths::as_given(&paths::without_verbatim_prefix(path.to_owned()));
    let start = if path.starts_with("//") {
        "file:"
    } else if path.starts_with('/') {
        "file://"
    } else {
        "file:///"
    };
    Uri(format!("{start}{}", utf8_percent_encode(&path, ENCODED)))
}
