//! The formats that a spec can be published in, and how a folder's format is recognised.
//!
//! The rest of `spec` knows a format only through the `Format` trait. To add one, implement the trait, list its file
//! extension in `EXTENSIONS`, and choose it in `Site::detect` or `Site::format_of`.

mod github;
mod html;
pub(super) mod mintlify;
mod mkdocs;
pub(super) mod rfc;

use std::{fmt::Debug, sync::Arc};

use github::{GitHub, UnknownHost};
use rustc_hash::FxHashSet;

use super::{folder::Folder, link, page::Page, redirects::Redirects};
use crate::finding::Finding;

const EXTENSIONS: [&str; 9] = ["md", "mdx", "markdown", "mdown", "mkdn", "mkd", "txt", "html", "htm"];

/// The rules by which a file becomes a published page. Each `path` is a file's path from the top of its site.
pub(super) trait Format: Debug + Send + Sync {
    /// Parses a file into sections and sentences, with the anchors that the published page has.
    fn parse(&self, path: &str, source: &str) -> Result<Page, Finding>;

    /// Lists the URL paths that reach a file's page. The first is the one that links are written with.
    fn addresses(&self, path: &str) -> Vec<String>;

    /// Finds the section for an anchor that the host accepts although it is no id on the page, such as `#L12`.
    fn section_at(&self, _page: &Page, _anchor: &str) -> Option<usize> {
        None
    }

    /// Whether the first address is known to be the real one. If not, links keep the form that their authors chose.
    fn has_known_address(&self) -> bool {
        true
    }

    /// Whether a link on a page may name another page by its file, as in `../wire.md`.
    fn has_links_to_files(&self) -> bool {
        true
    }
}

/// How the files of a mapped folder are published.
pub(super) struct Site {
    /// The URL of the site's top, without a final slash. For the whole web (`https://`) it is `https:/`.
    pub(super) url: String,
    /// The format of the site's Markdown files.
    pub(super) markdown: Arc<dyn Format>,
    /// The published subfolder with its final slash, or nothing if the whole folder is published.
    pub(super) docs: String,
    /// The files in that subfolder that the site does not publish.
    pub(super) unpublished: FxHashSet<String>,
    pub(super) redirects: Redirects,
    /// Whether the folder holds copies of some documents and not a whole site. A page that it lacks may still exist.
    pub(super) is_collection: bool,
}

impl Site {
    /// Recognises a site from its URL and its settings file. `listed` are the files in `folder`.
    ///
    /// `folder` may be an old version from git, which has no parent folder. `today` is then the current version.
    pub(super) fn detect(url: &str, folder: Folder, listed: &[String], today: Folder) -> Result<Self, Finding> {
        let site = Self {
            url: if is_whole_web(url) { "https:/" } else { url.trim_end_matches('/') }.to_owned(),
            markdown: Arc::new(UnknownHost),
            docs: String::new(),
            unpublished: FxHashSet::default(),
            redirects: Redirects::default(),
            is_collection: is_whole_web(url) || rfc::is_host(url),
        };
        let find = |names: [&'static str; 2]| names.into_iter().find(|name| listed.iter().any(|path| path == name));
        // Such a URL shows a repository's files, and not the site that is built from them.
        let shows_sources = ["/blob/", "/raw/", "/src/branch/", "://raw."].iter().any(|part| url.contains(part));
        if site.is_collection {
            Ok(site)
        } else if github::is_host(url) {
            Ok(Self { markdown: Arc::new(GitHub), ..site })
        } else if let Some(settings) = find(mintlify::SETTINGS_FILES) {
            mintlify::configure(site, folder, settings, listed)
        } else if shows_sources {
            Ok(site)
        } else if let Some(settings) = find(mkdocs::SETTINGS_FILES) {
            mkdocs::configure(site, folder, settings, listed)
        } else {
            mkdocs::configure_from_parent(site, today, listed)
        }
    }

    pub(super) fn format_of(&self, path: &str) -> Arc<dyn Format> {
        if is_plain_text(path) {
            Arc::new(rfc::Rfc)
        } else if is_html(path) {
            Arc::new(html::Html)
        } else if self.is_collection && github::is_host(&format!("{}/{path}", self.url)) {
            Arc::new(GitHub)
        } else {
            self.markdown.clone()
        }
    }

    /// Whether only the rows' links can show which form the site's addresses have.
    pub(super) fn has_unknown_addresses(&self) -> bool {
        !self.markdown.has_known_address() && !self.is_collection
    }
}

/// Whether a mapping is at `https://`, so that each file's path starts with a host.
pub(super) fn is_whole_web(url: &str) -> bool {
    link::without_scheme(url) == Some("")
}

/// Whether a file with this name may be a page of a site, or the site's settings.
pub(super) fn is_site_file(name: &str) -> bool {
    mintlify::SETTINGS_FILES.contains(&name)
        || mkdocs::SETTINGS_FILES.contains(&name)
        || is_markdown(name)
        || is_html(name)
        || is_plain_text(name)
}

/// The extension of a page's file, in lower case. Other files have none.
pub(super) fn extension(path: &str) -> Option<&'static str> {
    let (_, written) = path.rsplit_once('.')?;
    EXTENSIONS.into_iter().find(|known| known.eq_ignore_ascii_case(written))
}

pub(super) fn is_markdown(path: &str) -> bool {
    matches!(extension(path), Some("md" | "mdx" | "markdown" | "mdown" | "mkdn" | "mkd"))
}

pub(super) fn is_html(path: &str) -> bool {
    matches!(extension(path), Some("html" | "htm"))
}

pub(super) fn is_plain_text(path: &str) -> bool {
    extension(path) == Some("txt")
}

pub(super) fn without_extension(path: &str) -> &str {
    extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}

/// A page's route is its file's path without the extension, and without a final `/index` or `/README`.
pub(crate) fn route_of(path: &str) -> &str {
    let stem = without_extension(path);
    match stem.rsplit_once('/').unwrap_or(("", stem)) {
        (folder, "index" | "README") => folder,
        _ => stem,
    }
}
