//! The specification, as pages with sections, sentences and statements.
//!
//! `mount` finds the pages of each mapped folder, and `format` knows how they are published. A page is parsed on first
//! use. `link` leads from a URL to a section, `statements` finds the rules, and `reading` gathers what a rule depends
//! on.

mod actors;
mod anchors;
mod any_case;
mod content;
mod counting;
mod folder;
mod format;
mod forms;
mod left_out;
mod link;
mod lookup;
pub(crate) mod marks;
mod mount;
mod normative;
mod numbers;
pub(crate) mod page;
mod parse;
mod proposal;
mod quoting;
mod reading;
mod redirects;
mod repeats;
mod selection;
mod sequels;
mod slug;
mod statements;

use std::{
    collections::BTreeMap,
    ops::{Index, Range},
    path::PathBuf,
    sync::{Arc, OnceLock},
};

pub(crate) use anchors::anchor_letters;
pub(crate) use content::Content;
pub(crate) use counting::{Counting, PagePattern};
use folder::Folder;
pub(crate) use format::route_of;
pub(crate) use left_out::LeftOut;
pub(crate) use link::{Link, Target, is_web_url, page_url, with_anchor};
pub(crate) use mount::Mapping;
use mount::Mount;
pub(crate) use normative::{TextKind, binds_as_a_whole, names_history};
use page::{Page, Sentence};
pub(crate) use proposal::Proposal;
use rayon::{iter::Either, prelude::*};
pub(crate) use reading::{Reading, is_same_text};
pub(crate) use selection::Wanted;
pub(crate) use statements::Statement;

use crate::{
    conventions::Conventions,
    error::Result,
    finding::{self, Finding},
    ids::ProposalId,
    io::Files,
    memo::Memo,
    revision::Revision,
    source::Place,
};

/// Identifies a file that is published as a page. The file may turn out to be unreadable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PageFileId(usize);

/// Identifies a page that was parsed. Only `Spec::read` makes one, so a broken page is never taken for an empty one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PageId(PageFileId);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AreaId(usize);

/// One sentence of one page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SentenceId {
    pub(crate) page: PageId,
    pub(crate) index: usize,
}

type Mapped<'a> = (&'a Mapping, &'a dyn Files);

/// The pages of all mapped folders.
#[derive(Default)]
pub(crate) struct Spec {
    pub(crate) conventions: Arc<Conventions>,
    mounts: Vec<Mount>,
    /// The files of one area are adjacent, and sorted by route.
    files: Vec<PageFile>,
    areas: Vec<Area>,
    pub(crate) proposals: BTreeMap<ProposalId, Proposal>,
}

pub(crate) struct PageFile {
    mount: usize,
    /// The file's name in messages.
    pub(crate) name: String,
    /// The file's path from the working directory. The mapped folder's part of it ends at `folder_end`.
    path: String,
    folder_end: usize,
    /// Whether its statements are counted and listed.
    pub(crate) is_counted: bool,
    /// Whether the config's `include` or `exclude` decided `is_counted`. No heuristic overrules the config.
    is_configured: bool,
    /// Whether its name suggests past rules, so that only a row that links the page can quote it.
    is_named_history: bool,
    /// Whether it is MCP's generated schema page.
    is_generated: bool,
    /// The file's path from the top of its site.
    source: String,
    /// The page's path in its site, without an extension or a final `/index`.
    pub(crate) route: String,
    pub(crate) url: String,
    pub(crate) area: AreaId,
    content: Result<Arc<Content>, Finding>,
}

/// A group of pages within which a sentence can move: a revision, a proposal, a document or a folder.
pub(crate) struct Area {
    mount: usize,
    /// The route that all its pages start with.
    pub(crate) route: String,
    pub(crate) kind: AreaKind,
    /// The folder that holds its files.
    folder: PathBuf,
    files: Range<usize>,
    originals: OnceLock<repeats::Originals>,
    by_words: OnceLock<lookup::SentencesByWords>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AreaKind {
    Revision(Revision),
    /// A whole mapped folder that has no revisions.
    Folder,
    /// Pages beside the revisions, such as guides and extensions.
    Aside,
    Proposal(ProposalId),
    /// A single document, such as an RFC.
    Document,
}

impl PageId {
    pub(crate) fn file(self) -> PageFileId {
        self.0
    }
}

/// The part of a route or path after its last slash.
pub(crate) fn last_segment(route: &str) -> &str {
    route.rsplit_once('/').map_or(route, |(_, name)| name)
}

impl PageFile {
    pub(crate) fn name_in_route(&self) -> &str {
        last_segment(&self.route)
    }
}

impl Area {
    pub(crate) fn revision(&self) -> Option<&Revision> {
        if let AreaKind::Revision(name) = &self.kind { Some(name) } else { None }
    }

    pub(crate) fn files(&self) -> impl ExactSizeIterator<Item = PageFileId> + use<> {
        self.files.clone().map(PageFileId)
    }

    /// Whether this is the same area as one in another checkout of the spec.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (self.mount, &self.kind, &self.route) == (other.mount, &other.kind, &other.route)
    }

    fn family(&self) -> Option<(usize, &str)> {
        Some((self.mount, self.route.strip_suffix(&**self.revision()?)?))
    }
}

impl Index<PageFileId> for Spec {
    type Output = PageFile;

    fn index(&self, id: PageFileId) -> &PageFile {
        &self.files[id.0]
    }
}

impl Index<PageId> for Spec {
    type Output = PageFile;

    fn index(&self, id: PageId) -> &PageFile {
        &self[id.0]
    }
}

impl Index<AreaId> for Spec {
    type Output = Area;

    fn index(&self, id: AreaId) -> &Area {
        &self.areas[id.0]
    }
}

impl Index<SentenceId> for Spec {
    type Output = Sentence;

    fn index(&self, id: SentenceId) -> &Sentence {
        &self.page(id.page).sentences[id.index]
    }
}

impl Spec {
    #[cfg(test)]
    pub(crate) fn open<'a>(
        mappings: impl IntoIterator<Item = Mapped<'a>>,
        conventions: &Arc<Conventions>,
        memo: &Memo<Content>,
    ) -> Result<(Self, Vec<Finding>)> {
        let wanted = Wanted { counting: &Counting::default(), links: &Vec::new };
        Self::open_version(mappings.into_iter().map(|mapped| (mapped, mapped)), conventions, wanted, memo)
    }

    /// Lists and reads the pages of each mapped folder. The findings are about files that were skipped.
    ///
    /// Each folder is given twice: in the version to read, which may be from an old commit, and as it is today.
    pub(crate) fn open_version<'a>(
        mappings: impl IntoIterator<Item = (Mapped<'a>, Mapped<'a>)>,
        conventions: &Arc<Conventions>,
        wanted: Wanted,
        memo: &Memo<Content>,
    ) -> Result<(Self, Vec<Finding>)> {
        let (mut spec, mut findings) = (Self::without_pages(conventions), Vec::new());
        let folder = |(mapping, files): Mapped<'a>| Folder { files, path: &mapping.folder };
        for (mapped, today) in mappings {
            findings.extend(mount::add(&mut spec, &mapped.0.url, folder(mapped), folder(today), wanted, memo)?);
        }
        Ok((spec, findings))
    }

    pub(crate) fn without_pages(conventions: &Arc<Conventions>) -> Self {
        Self { conventions: conventions.clone(), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.mounts.is_empty()
    }

    /// The index of the first mapping that has no page.
    pub(crate) fn empty_mapping(&self) -> Option<usize> {
        self.mounts.iter().position(|mount| mount.files.is_empty())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = PageFileId> + use<> {
        (0..self.files.len()).map(PageFileId)
    }

    /// Finds a file by its name in messages.
    pub(crate) fn file_named(&self, name: &str) -> Option<PageFileId> {
        self.files().find(|&id| self[id].name == name)
    }

    pub(crate) fn areas(&self) -> impl DoubleEndedIterator<Item = AreaId> + Clone + use<> {
        (0..self.areas.len()).map(AreaId)
    }

    /// The revisions of every mapped folder, oldest first within each folder.
    pub(crate) fn revisions(&self) -> impl Iterator<Item = &Revision> {
        self.areas.iter().filter_map(Area::revision)
    }

    pub(crate) fn read(&self, id: PageFileId) -> Result<PageId, Finding> {
        let file = &self[id];
        match &*file.content.as_ref().map_err(Finding::clone)?.0 {
            Ok(_) => Ok(PageId(id)),
            Err(error) => {
                let place = Box::new(Place { file: file.name.clone(), ..*error.place.clone() });
                Err(Finding { place, ..error.clone() })
            }
        }
    }

    /// Parses files in parallel. Returns the pages that could be read, and an error for each of the others.
    pub(crate) fn read_each(&self, files: impl IntoIterator<Item = PageFileId>) -> (Vec<PageId>, Vec<Finding>) {
        let files: Vec<PageFileId> = files.into_iter().collect();
        files.into_par_iter().with_max_len(1).partition_map(|id| self.read(id).map_or_else(Either::Right, Either::Left))
    }

    /// Like `read_each`, but fails if any page cannot be read.
    pub(crate) fn read_all(&self, files: impl IntoIterator<Item = PageFileId>) -> Result<Vec<PageId>> {
        let (pages, mut errors) = self.read_each(files);
        finding::sort_worst_first(&mut errors);
        if errors.is_empty() { Ok(pages) } else { Err(crate::error::Error::Input(errors)) }
    }

    pub(crate) fn page(&self, id: PageId) -> &Page {
        let page = self[id].content.as_ref().ok().and_then(|content| content.0.as_ref().ok());
        page.expect("a PageId is only made for a page that could be read")
    }

    /// The URL at which an area's mapped folder is published.
    pub(crate) fn site_url(&self, area: AreaId) -> &str {
        &self.mounts[self[area].mount].site.url
    }

    pub(crate) fn area_of(&self, page: PageId) -> &Area {
        &self[self[page].area]
    }

    /// Lists `area` and the other revisions of the same spec, oldest first. Lists nothing if `area` is no revision.
    pub(crate) fn sibling_revisions(&self, area: AreaId) -> impl Iterator<Item = AreaId> {
        let family = self[area].family();
        // Revisions sort before the other areas of their mount.
        let first = self.areas.partition_point(|other| other.mount < self[area].mount);
        let revisions = (first..self.areas.len()).map(AreaId).take_while(|&id| self[id].revision().is_some());
        revisions.filter(move |&id| family.is_some() && self[id].family() == family)
    }

    pub(crate) fn title(&self, page: PageId) -> &str {
        let name = Some(self[page].name_in_route()).filter(|name| !name.is_empty());
        self.page(page).title.as_deref().or(name).unwrap_or("Index")
    }

    /// Where a sentence is written, as `file:line`.
    pub(crate) fn origin_of(&self, id: SentenceId) -> String {
        format!("{}:{}", self[id.page].name, self[id].span.start.line)
    }
}
