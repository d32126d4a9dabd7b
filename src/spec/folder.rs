//! A mapped folder among some files, and the site generator that it is written for.

use std::{borrow::Cow, path::Path};

use super::{
    ietf, mkdocs,
    redirects::Redirects,
    syntax::{Flavor, Syntax},
};
use crate::{
    finding::Finding,
    io::{self, FileKind, Files, Search, paths},
    limits,
};

/// Nothing inside it is ever read but a path that it listed.
#[derive(Clone, Copy)]
pub(super) struct Folder<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) path: &'a Path,
}

/// What a folder's own settings say about its site.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) flavor: Flavor,
    /// The folder within that is served, with its final slash.
    pub(super) docs: String,
    pub(super) redirects: Redirects,
    /// The files there that the site leaves out.
    pub(super) excluded: Option<ignore::gitignore::Gitignore>,
}

impl Folder<'_> {
    /// Its pages and settings, sorted, and what was passed over.
    pub(super) fn list(self, takes_any_text: bool) -> (Vec<String>, Vec<Finding>) {
        if takes_any_text {
            self.list_by(|name, kind| is_wanted(name, kind, Syntax::of(name, Flavor::Other).is_some()))
        } else {
            self.list_by(|name, kind| {
                is_wanted(
                    name,
                    kind,
                    name == "docs.json" || mkdocs::FILES.contains(&name) || is_markdown(name) || is_ietf_text(name),
                )
            })
        }
    }

    pub(super) fn json_files(self) -> Vec<String> {
        self.list_by(|name, kind| is_wanted(name, kind, name.ends_with(".json"))).0
    }

    fn list_by(self, wanted: fn(&str, FileKind) -> bool) -> (Vec<String>, Vec<Finding>) {
        let (mut found, mut findings) = (Vec::new(), Vec::new());
        for listed in self.files.files_under(Search::within(self.path, wanted)) {
            match listed {
                Ok(path) => found.extend(path.strip_prefix(self.path).map(paths::display)),
                Err(finding) => findings.push(finding),
            }
        }
        found.sort_unstable();
        (found, findings)
    }

    pub(super) fn name(self, path: &str) -> String {
        self.files.name(&self.path.join(path))
    }

    pub(super) fn read(self, path: &str) -> Result<String, Finding> {
        read_page(self.files, &self.path.join(path))
    }

    /// `today` is the same folder as it is now. An older state of it has no folder above.
    pub(super) fn settings(self, url: &str, listed: &[String], today: Self) -> Result<Settings, Finding> {
        let first_of = |names: [&'static str; 2]| names.into_iter().find(|name| listed.iter().any(|path| path == name));
        if is_github(url) {
            Ok(Settings { flavor: Flavor::GitHub, ..Settings::default() })
        } else if let Some(path) = first_of(["docs.json", "docs/docs.json"]) {
            let docs = path.trim_end_matches("docs.json").to_owned();
            Ok(Settings { flavor: Flavor::Mintlify, docs, redirects: Redirects::read(self, path)?, excluded: None })
        } else if shows_sources(url) {
            Ok(Settings::default())
        } else if let Some(path) = first_of(mkdocs::FILES) {
            mkdocs::within(self, path)
        } else {
            Ok(mkdocs::above(today)?.unwrap_or_default())
        }
    }
}

fn read_page(files: &dyn Files, path: &Path) -> Result<String, Finding> {
    let bytes = files.read(path, limits::PAGE_BYTES)?;
    Ok(with_line_feeds(io::decode(&files.name(path), &bytes)?).into_owned())
}

fn is_wanted(name: &str, kind: FileKind, is_wanted_file: bool) -> bool {
    !paths::is_clutter(name) && (kind == FileKind::Folder || is_wanted_file)
}

pub(super) fn is_github(url: &str) -> bool {
    let host = super::link::without_scheme(url).and_then(|address| address.split('/').next()).unwrap_or_default();
    ["github.com", "www.github.com"].iter().any(|known| known.eq_ignore_ascii_case(host))
}

/// Whether a URL is that of a repository's files, not of the site that is built from them.
fn shows_sources(url: &str) -> bool {
    ["/blob/", "/raw/", "/src/branch/", "://raw."].iter().any(|sign| url.contains(sign))
}

pub(super) fn is_markdown(name: &str) -> bool {
    matches!(Syntax::of(name, Flavor::Other), Some(Syntax::Markdown(_) | Syntax::Mdx(_)))
}

/// Such as `rfc9000.txt` and `draft-ietf-quic-transport-34.txt`, unlike a licence or `draft-notes.txt`.
pub(super) fn is_ietf_text(name: &str) -> bool {
    Syntax::of(name, Flavor::Other) == Some(Syntax::Rfc)
        && ietf::name_of_file(name).is_some_and(|name| name.starts_with("rfc") || ietf::unversioned(&name).is_some())
}

/// Text has three kinds of line end, and the parsers need know only one.
pub(super) fn with_line_feeds(text: Cow<str>) -> Cow<str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    }
}
