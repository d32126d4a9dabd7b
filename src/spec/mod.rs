//! Pages → sections, sentences and statements. A page is parsed on first use, and only once.

mod link;
mod mount;
pub(crate) mod page;
mod parse;
mod proposal;
mod redirects;
mod slug;
mod source;
mod statements;

use std::{
    collections::BTreeMap,
    ops::Range,
    path::PathBuf,
    sync::{Mutex, OnceLock, PoisonError},
};

pub(crate) use link::{Citation, Link, is_web_url, with_anchor};
use mount::Mount;
pub(crate) use mount::{MCP_URL, Mapping};
use page::Page;
pub(crate) use proposal::Proposal;
use rayon::prelude::*;

use crate::{error::Result, finding::Finding};

pub(crate) type PageId = usize;
pub(crate) type AreaId = usize;

/// One sentence of one page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SentenceId {
    pub(crate) page: PageId,
    pub(crate) index: usize,
}

/// Every mapped folder, as one site.
#[derive(Default)]
pub(crate) struct Spec {
    mounts: Vec<Mount>,
    /// The pages of one area stand together, ordered by route.
    pub(crate) entries: Vec<Entry>,
    pub(crate) areas: Vec<Area>,
    pub(crate) proposals: BTreeMap<u32, Proposal>,
    findings: Mutex<Vec<Finding>>,
}

/// A page, known by name before it is read.
pub(crate) struct Entry {
    mount: usize,
    /// The file, from the mapped folder.
    path: String,
    /// The page's place in its site: no extension, no `/index`.
    pub(crate) route: String,
    pub(crate) url: String,
    pub(crate) area: AreaId,
    page: OnceLock<Page>,
}

/// The pages among which a moved sentence is looked for: a revision, a SEP's page, or a folder.
pub(crate) struct Area {
    mount: usize,
    /// The route that all its pages start with.
    pub(crate) route: String,
    pub(crate) kind: AreaKind,
    pub(crate) pages: Range<PageId>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AreaKind {
    Revision(String),
    /// All of a mapped folder that has no revisions.
    Folder,
    /// Pages beside the revisions, such as guides and extensions.
    Aside,
    Proposal(u32),
}

impl Area {
    pub(crate) fn revision(&self) -> Option<&str> {
        if let AreaKind::Revision(name) = &self.kind { Some(name) } else { None }
    }

    /// Whether this is the same area as one in another checkout of the spec.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (self.mount, &self.kind, &self.route) == (other.mount, &other.kind, &other.route)
    }

    fn family(&self) -> Option<(usize, &str)> {
        Some((self.mount, self.route.strip_suffix(self.revision()?)?))
    }
}

impl Spec {
    pub(crate) fn open(mappings: &[Mapping]) -> Result<Self> {
        let mut spec = Self::default();
        for mapping in mappings {
            mount::add(&mut spec, mapping)?;
        }
        Ok(spec)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.mounts.is_empty()
    }

    /// A page that cannot be read is empty, and leaves an error in `findings`.
    pub(crate) fn page(&self, id: PageId) -> &Page {
        let entry = &self.entries[id];
        entry.page.get_or_init(|| {
            let mount = &self.mounts[entry.mount];
            let name = mount.source.name(&entry.path);
            let parsed = mount.source.read(&entry.path, |text| parse::page(&name, text, mount.flavor));
            parsed.flatten().unwrap_or_else(|finding| {
                self.report(finding);
                Page::default()
            })
        })
    }

    /// Parses pages on all cores, ahead of their use.
    pub(crate) fn load(&self, pages: impl IntoIterator<Item = PageId>) {
        let pages: Vec<PageId> = pages.into_iter().collect();
        pages.into_par_iter().with_max_len(1).for_each(|id| {
            self.page(id);
        });
    }

    fn report(&self, finding: Finding) {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner).push(finding);
    }

    /// What went wrong with the files that have been read so far.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn area_of(&self, page: PageId) -> &Area {
        &self.areas[self.entries[page].area]
    }

    /// Every revision of the spec that `area` is one revision of, oldest first.
    pub(crate) fn revisions_beside(&self, area: AreaId) -> impl Iterator<Item = AreaId> {
        let family = self.areas[area].family();
        // Revisions sort before the other areas of their folder, so there is no need to look at them all.
        let first = family.and_then(|_| (0..area).rev().take_while(|&id| self.areas[id].revision().is_some()).last());
        let revisions = (first.unwrap_or(area)..self.areas.len()).take_while(|&id| self.areas[id].revision().is_some());
        revisions.filter(move |&id| family.is_some() && self.areas[id].family() == family)
    }

    pub(crate) fn title(&self, page: PageId) -> &str {
        let route = &self.entries[page].route;
        let name = route.rsplit('/').next().filter(|name| !name.is_empty());
        self.page(page).title.as_deref().or(name).unwrap_or("Index")
    }

    pub(crate) fn section_url(&self, page: PageId, section: usize) -> String {
        link::with_anchor(&self.entries[page].url, self.page(page).anchor_of(section))
    }

    /// The link to the innermost section that holds a sentence.
    pub(crate) fn url_of(&self, id: SentenceId) -> String {
        self.section_url(id.page, self.page(id.page).sentences[id.index].section())
    }

    /// `file:line`
    pub(crate) fn origin_of(&self, id: SentenceId) -> String {
        let entry = &self.entries[id.page];
        let line = self.page(id.page).sentences[id.index].line;
        format!("{}:{line}", self.mounts[entry.mount].source.name(&entry.path))
    }

    /// A URL as it is, or a path as the first mapped folder serves it.
    pub(crate) fn absolute_url(&self, link: &str) -> String {
        match self.mounts.first().filter(|_| !is_web_url(link)) {
            Some(mount) => format!("{}/{}", mount.url, link.trim_start_matches('/')),
            None => link.to_owned(),
        }
    }

    /// Where a link that is written on a page leads, unless that is no web address.
    pub(crate) fn follow_link(&self, page: PageId, link: &str) -> Option<String> {
        let entry = &self.entries[page];
        if is_web_url(link) {
            Some(link.to_owned())
        } else if link.starts_with('#') {
            Some(format!("{}{link}", entry.url))
        } else if link.starts_with('/') && !link.starts_with("//") {
            Some(format!("{}{link}", self.mounts[entry.mount].url))
        } else {
            Some(String::from(url::Url::parse(&entry.url).ok()?.join(link).ok()?)).filter(|url| is_web_url(url))
        }
    }

    /// The link to a page of the draft, from its path there. Without revisions, the path starts at the first folder.
    pub(crate) fn draft_url(&self, path: &str) -> Option<String> {
        let mount = self.mounts.first()?;
        let newest = self.areas.iter().rfind(|area| area.mount == 0 && area.revision().is_some());
        let (path, anchor) = path.split_once('#').map_or((path, None), |(path, anchor)| (path, Some(anchor)));
        let folder = newest.map_or(String::new(), |area| format!("/{}", area.route));
        let url = format!("{}{folder}/{}", mount.url, mount::without_extension(path.trim_matches('/')));
        Some(link::with_anchor(&url, anchor))
    }
}

/// Where the files of a mapping come from.
#[derive(Debug, Clone)]
pub(crate) struct Checkout {
    pub(crate) folder: PathBuf,
    /// A git revision of the folder, in place of its files as they are.
    pub(crate) revision: Option<String>,
}
