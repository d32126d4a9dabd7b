//! Pages → sections, sentences and statements. Files are read at once, and each is parsed on first use.

mod anchors;
mod content;
mod counting;
mod folder;
mod forms;
mod ietf;
mod left_out;
mod link;
mod lookup;
pub(crate) mod marks;
mod mkdocs;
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
mod slug;
mod statements;
mod syntax;

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    ops::{Index, Range},
    sync::{Arc, OnceLock},
};

pub(crate) use content::Content;
pub(crate) use counting::{Counting, PagePattern};
use folder::Folder;
pub(crate) use left_out::LeftOut;
pub(crate) use link::{Link, Target, is_web_url, page_url, with_anchor};
use mount::Mount;
pub(crate) use mount::{Mapping, route_of};
pub(crate) use normative::{Setting, binds_as_a_whole, names_history};
use page::{Page, Sentence};
pub(crate) use proposal::Proposal;
use rayon::prelude::*;
pub(crate) use reading::{Reading, Seen};
pub(crate) use statements::Statement;
use syntax::Syntax;

use crate::{
    conventions::Conventions,
    error::Result,
    finding::{self, Finding},
    ids::ProposalId,
    io::Files,
    memo::Memo,
    revision::Revision,
};

/// A file that is served as a page. It may turn out to be unreadable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PageFileId(usize);

/// A page that could be read. Only `Spec::read` makes one, so no caller can take a broken page for an empty one.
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

/// Every mapped folder, as one site.
#[derive(Default)]
pub(crate) struct Spec {
    pub(crate) conventions: Arc<Conventions>,
    mounts: Vec<Mount>,
    /// Those of one area stand together, ordered by route.
    files: Vec<PageFile>,
    areas: Vec<Area>,
    pub(crate) proposals: BTreeMap<ProposalId, Proposal>,
}

pub(crate) struct PageFile {
    mount: usize,
    /// What messages call it.
    pub(crate) name: String,
    /// Where it is today, as the working directory reaches it, and where in that the mapped folder ends.
    path: String,
    folder_end: usize,
    /// Whether its statements are counted and listed.
    pub(crate) is_counted: bool,
    /// Whether the config's `include` or `exclude` decided `is_counted`. No heuristic overrules the config.
    is_configured: bool,
    /// Whether its name suggests past rules, so that only a row that links the page can quote it.
    is_named_history: bool,
    /// Whether it is MCP's generated schema page.
    is_reference: bool,
    /// The file's path from the top of its site.
    source: String,
    syntax: Syntax,
    /// The page's place in its site: no extension, no `/index`.
    pub(crate) route: String,
    pub(crate) url: String,
    pub(crate) area: AreaId,
    content: Result<Arc<Content>, Finding>,
}

/// The pages among which a moved sentence is looked for: a revision, a proposal's page, a document or a folder.
pub(crate) struct Area {
    mount: usize,
    /// The route that all its pages start with.
    pub(crate) route: String,
    pub(crate) kind: AreaKind,
    files: Range<usize>,
    originals: OnceLock<repeats::Originals>,
    by_words: OnceLock<lookup::SentencesByWords>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AreaKind {
    Revision(Revision),
    /// All of a mapped folder that has no revisions.
    Folder,
    /// Pages beside the revisions, such as guides and extensions.
    Aside,
    Proposal(ProposalId),
    /// One that stands on its own, such as an RFC.
    Document,
}

impl PageId {
    pub(crate) fn file(self) -> PageFileId {
        self.0
    }
}

/// The last part of a route.
pub(crate) fn last_name(route: &str) -> &str {
    &route[route.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

impl PageFile {
    /// The last part of its route.
    pub(crate) fn name_in_route(&self) -> &str {
        last_name(&self.route)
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
    /// Each mapping comes with the files that its folder is among. The findings are about files that were passed over.
    pub(crate) fn open<'a>(
        mappings: impl IntoIterator<Item = Mapped<'a>>,
        conventions: &Arc<Conventions>,
        memo: &Memo<Content>,
    ) -> Result<(Self, Vec<Finding>)> {
        Self::open_older(mappings.into_iter().map(|mapped| (mapped, mapped)), conventions, memo)
    }

    /// The same for another state of each folder, which comes before today's. What lies above it is read from today's.
    pub(crate) fn open_older<'a>(
        mappings: impl IntoIterator<Item = (Mapped<'a>, Mapped<'a>)>,
        conventions: &Arc<Conventions>,
        memo: &Memo<Content>,
    ) -> Result<(Self, Vec<Finding>)> {
        let (mut spec, mut findings) = (Self::without_pages(conventions), Vec::new());
        let folder = |(mapping, files): Mapped<'a>| Folder { files, path: &mapping.folder };
        for (mapped, today) in mappings {
            findings.extend(mount::add(&mut spec, &mapped.0.url, folder(mapped), folder(today), memo)?);
        }
        Ok((spec, findings))
    }

    pub(crate) fn without_pages(conventions: &Arc<Conventions>) -> Self {
        Self { conventions: conventions.clone(), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.mounts.is_empty()
    }

    /// The first of the mappings that serves no page.
    pub(crate) fn empty_mapping(&self) -> Option<usize> {
        self.mounts.iter().position(|mount| mount.files.is_empty())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = PageFileId> + use<> {
        (0..self.files.len()).map(PageFileId)
    }

    /// By what messages call it.
    pub(crate) fn file_named(&self, name: &str) -> Option<PageFileId> {
        self.files().find(|&id| self[id].name == name)
    }

    pub(crate) fn areas(&self) -> impl DoubleEndedIterator<Item = AreaId> + Clone + use<> {
        (0..self.areas.len()).map(AreaId)
    }

    /// Those of every mapped folder, each folder's oldest first.
    pub(crate) fn revisions(&self) -> impl Iterator<Item = &Revision> {
        self.areas.iter().filter_map(Area::revision)
    }

    pub(crate) fn read(&self, id: PageFileId) -> Result<PageId, Finding> {
        let file = &self[id];
        file.content.as_ref().map_err(Finding::clone)?.page(&file.name).map(|_| PageId(id))
    }

    /// Parses on all cores. It gives the pages that could be read, and an error for each other.
    pub(crate) fn read_each(&self, files: impl IntoIterator<Item = PageFileId>) -> (Vec<PageId>, Vec<Finding>) {
        let files: Vec<PageFileId> = files.into_iter().collect();
        let mut contents: Vec<&Content> = files.iter().filter_map(|&id| self[id].content.as_deref().ok()).collect();
        // The longest come first, so that no core is left alone with one at the end.
        contents.sort_by_key(|content| Reverse(content.length));
        contents.into_iter().par_bridge().for_each(|content| _ = content.readable());
        let mut errors = Vec::new();
        (files.into_iter().filter_map(|id| self.read(id).map_err(|error| errors.push(error)).ok()).collect(), errors)
    }

    /// The same, for a caller to whom some of the pages are of no use.
    pub(crate) fn read_all(&self, files: impl IntoIterator<Item = PageFileId>) -> Result<Vec<PageId>> {
        let (pages, mut errors) = self.read_each(files);
        finding::sort_worst_first(&mut errors);
        if errors.is_empty() { Ok(pages) } else { Err(crate::error::Error::Input(errors)) }
    }

    #[inline]
    pub(crate) fn page(&self, id: PageId) -> &Page {
        self[id].content.as_deref().ok().and_then(Content::readable).expect("a PageId is of a page that was read")
    }

    pub(crate) fn area_of(&self, page: PageId) -> &Area {
        &self[self[page].area]
    }

    /// Every revision of the spec that `area` is one revision of, oldest first.
    pub(crate) fn revisions_beside(&self, area: AreaId) -> impl Iterator<Item = AreaId> {
        let family = self[area].family();
        let is_revision = |id: &usize| self.areas[*id].revision().is_some();
        // Revisions sort before the other areas of their folder, so there is no need to look at them all.
        let first = family.and_then(|_| (0..area.0).rev().take_while(is_revision).last());
        let revisions = (first.unwrap_or(area.0)..self.areas.len()).take_while(is_revision).map(AreaId);
        revisions.filter(move |&id| family.is_some() && self[id].family() == family)
    }

    pub(crate) fn title(&self, page: PageId) -> &str {
        let name = Some(self[page].name_in_route()).filter(|name| !name.is_empty());
        self.page(page).title.as_deref().or(name).unwrap_or("Index")
    }

    /// `file:line`
    pub(crate) fn origin_of(&self, id: SentenceId) -> String {
        format!("{}:{}", self[id.page].name, self[id].span.start.line)
    }
}
