//! A folder served at a URL: which file is which page, and which pages belong together.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Area, AreaId, AreaKind, Content, PageFile, PageFileId, Spec, link, page::Page, parse, proposal,
    redirects::Redirects,
};
use crate::{
    conventions::{self, DRAFT, PROPOSALS_FOLDER, REVISIONS_FOLDER},
    error::{Error, Result},
    finding::Finding,
    ids::ProposalId,
    io::{self, FileKind, Files, Search, paths},
    limits,
    memo::{Digest, Memo},
};

/// One `--spec [URL=]DIR`.
#[derive(Debug, Clone)]
pub(crate) struct Mapping {
    pub(crate) url: String,
    pub(crate) folder: PathBuf,
}

/// Whose rules give pages their addresses and headings their ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavor {
    Mintlify,
    GitHub,
}

pub(super) struct Mount {
    /// With no final slash.
    pub(super) url: String,
    pub(super) flavor: Flavor,
    pub(super) redirects: Redirects,
    /// Every path that reaches a page.
    pub(super) files: FxHashMap<String, PageFileId>,
    pub(super) has_revisions: bool,
    /// The folder that each area's route names.
    folders: FxHashMap<AreaId, PathBuf>,
}

/// A mapped folder among some files. Nothing but a path that it listed is ever read.
#[derive(Clone, Copy)]
struct Folder<'a> {
    files: &'a dyn Files,
    path: &'a Path,
}

impl Folder<'_> {
    /// Its pages and settings, sorted, and what was passed over.
    fn list(self) -> (Vec<String>, Vec<Finding>) {
        let wanted = |name: &str, kind| {
            !paths::is_clutter(name) && (kind == FileKind::Folder || name == "docs.json" || is_page(name))
        };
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

    fn name(self, path: &str) -> String {
        self.files.name(&self.path.join(path))
    }

    fn read(self, path: &str) -> Result<String, Finding> {
        let bytes = self.files.read(&self.path.join(path), limits::PAGE_BYTES)?;
        Ok(with_line_feeds(io::decode(&self.name(path), &bytes)?).into_owned())
    }
}

/// Markdown has three kinds of line end, and the parsers need know only one.
fn with_line_feeds(text: Cow<str>) -> Cow<str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Returns the findings about what it passed over.
pub(super) fn add(spec: &mut Spec, mapping: &Mapping, files: &dyn Files, memo: &Memo<Content>) -> Result<Vec<Finding>> {
    if !files.is_folder(&mapping.folder) {
        return Err(Error::cannot("read the spec in", &mapping.folder, "no such folder"));
    }
    let folder = Folder { files, path: &mapping.folder };
    let (mut paths, mut findings) = folder.list();
    let url = mapping.url.trim_end_matches('/').to_owned();
    let settings = ["docs.json", "docs/docs.json"].into_iter().find(|name| paths.iter().any(|path| path == name));
    let settings = settings.filter(|_| !url.starts_with("https://github.com/"));
    let redirects = match settings {
        Some(path) => Redirects::parse(&folder.name(path), &folder.read(path)?)?,
        None => Redirects::default(),
    };
    let flavor = if settings.is_some() { Flavor::Mintlify } else { Flavor::GitHub };
    paths.retain(|path| is_page(path));

    let served = served_files(&paths, settings.map_or("", |path| path.trim_end_matches("docs.json")));
    let has_revisions = served.iter().any(|(_, address)| revision_of(address).is_some());
    let mut mount =
        Mount { url, flavor, redirects, files: FxHashMap::default(), has_revisions, folders: FxHashMap::default() };
    let mut areas: BTreeMap<(AreaKind, String), Vec<(&str, &str)>> = BTreeMap::new();
    for (path, address) in served {
        areas.entry(mount.area_of(address)).or_default().push((path, address));
    }
    for files in areas.values_mut() {
        // By segment, so that a page's children follow it directly.
        files.sort_by(|(_, a), (_, b)| route_of(a).split('/').cmp(route_of(b).split('/')));
    }

    let read = |&(path, _): &(&str, &str)| {
        let text = folder.read(path)?;
        let key = Digest::of([path.as_bytes(), &[flavor as u8], text.as_bytes()]);
        Ok(memo.get_or(key, || Content::new(text, is_mdx(path), flavor)))
    };
    let contents: Vec<_> = areas.values().flatten().collect::<Vec<_>>().into_par_iter().map(read).collect();
    let mut contents = contents.into_iter();
    let mut proposals = Vec::new();
    for ((kind, route), files) in areas {
        let (first, (path, address)) = (spec.files.len(), files[0]);
        let site = mapping.folder.join(path.strip_suffix(address).unwrap_or_default());
        mount.folders.insert(AreaId(spec.areas.len()), site.join(&route));
        if let AreaKind::Proposal(number) = kind {
            proposals.push((number, PageFileId(first), path));
        }
        for ((path, address), content) in files.into_iter().zip(&mut contents) {
            let url = mount.serve(address, PageFileId(spec.files.len()));
            let (name, route, area) = (folder.name(path), route_of(address).to_owned(), AreaId(spec.areas.len()));
            spec.files.push(PageFile { mount: spec.mounts.len(), name, route, url, area, content });
        }
        spec.areas.push(Area { mount: spec.mounts.len(), route, kind, files: first..spec.files.len() });
    }
    findings.extend(add_proposals(spec, folder, proposals, &paths));
    spec.mounts.push(mount);
    Ok(findings)
}

/// Each file that is a page, with its address in the site.
fn served_files<'a>(paths: &'a [String], docs: &str) -> Vec<(&'a str, &'a str)> {
    let mut served: Vec<_> = paths.iter().filter_map(|path| Some((path.as_str(), path.strip_prefix(docs)?))).collect();
    // The site's SEP pages are generated from `seps/`, so a proposal stands in for a page that is not there yet.
    let generated: FxHashSet<ProposalId> =
        served.iter().filter_map(|(_, address)| conventions::proposal_of_page(address)).collect();
    let pending =
        paths.iter().filter(|path| conventions::proposal_of_page(path).is_some_and(|n| !generated.contains(&n)));
    served.extend(pending.map(|path| (path.as_str(), path.as_str())));
    served
}

/// A proposal's head is read from its original, where there is one beside the generated page.
fn add_proposals(
    spec: &mut Spec,
    folder: Folder,
    pages: Vec<(ProposalId, PageFileId, &str)>,
    paths: &[String],
) -> Vec<Finding> {
    let originals: FxHashMap<ProposalId, &str> =
        paths.iter().filter_map(|path| Some((conventions::proposal_of_page(path)?, path.as_str()))).collect();
    let read = |(number, file, path)| {
        Ok((number, proposal::parse(&folder.read(originals.get(&number).unwrap_or(&path))?, file)))
    };
    let mut errors = Vec::new();
    for read in pages.into_par_iter().map(read).collect::<Vec<_>>() {
        match read {
            Ok((number, proposal)) => drop(spec.proposals.entry(number).or_insert(proposal)),
            Err(finding) => errors.push(finding),
        }
    }
    errors
}

/// For those who read an area's folder as it once was.
impl Spec {
    pub(crate) fn folder_of(&self, area: AreaId) -> &Path {
        &self.mounts[self[area].mount].folders[&area]
    }

    /// Whether a file at a path from that folder would be one of the area's pages.
    pub(crate) fn would_hold(&self, area: AreaId, path: &str) -> bool {
        let Area { mount, kind, route, .. } = &self[area];
        let lies_in = self.mounts[*mount].area_of(format!("{route}/{path}").trim_start_matches('/'));
        is_page(path) && !path.split('/').any(paths::is_clutter) && (&lies_in.0, &lies_in.1) == (kind, route)
    }

    /// Parses a text as the area's pages are parsed. An error names no file.
    pub(crate) fn parse_version(&self, area: AreaId, path: &str, source: &str) -> Result<Page, Finding> {
        parse::page(&with_line_feeds(source.into()), is_mdx(path), self.mounts[self[area].mount].flavor)
    }
}

impl Mount {
    /// Makes each spelling of an address reach the file, and returns its URL.
    fn serve(&mut self, address: &str, file: PageFileId) -> String {
        let canonical = if self.flavor == Flavor::GitHub { address } else { route_of(address) };
        self.files.insert(canonical.to_owned(), file);
        for alias in [without_extension(address), route_of(address)] {
            self.files.entry(alias.to_owned()).or_insert(file);
        }
        link::page_url(&self.url, canonical)
    }

    /// The kind and route of the area that an address lies in, whether or not a page is there.
    pub(super) fn area_of(&self, address: &str) -> (AreaKind, String) {
        if let Some(number) = conventions::proposal_of_page(address) {
            (AreaKind::Proposal(number), PROPOSALS_FOLDER.to_owned())
        } else if let Some((route, name)) = revision_of(address) {
            (AreaKind::Revision(name.into()), route.to_owned())
        } else if self.has_revisions {
            (AreaKind::Aside, address.split_once('/').map_or("", |(folder, _)| folder).to_owned())
        } else {
            (AreaKind::Folder, String::new())
        }
    }
}

/// A revision is a folder of `specification/`, or a folder at the top that is named `draft` or after a date.
fn revision_of(address: &str) -> Option<(&str, &str)> {
    let (folders, _) = address.rsplit_once('/')?;
    let mut previous = None;
    let mut end = 0;
    for name in folders.split('/') {
        end += name.len();
        let is_date = name.len() == 10 && name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let is_version = name.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
        let named_so = is_date || name == DRAFT;
        if (previous == Some(REVISIONS_FOLDER) && (named_so || is_version)) || (previous.is_none() && named_so) {
            return Some((&folders[..end], name));
        }
        previous = Some(name);
        end += 1;
    }
    None
}

fn is_page(name: &str) -> bool {
    without_extension(name).len() < name.len()
}

fn is_mdx(path: &str) -> bool {
    path.to_lowercase().ends_with(".mdx")
}

pub(super) fn without_extension(path: &str) -> &str {
    let is_markdown = |extension: &str| ["md", "mdx"].iter().any(|known| known.eq_ignore_ascii_case(extension));
    path.rsplit_once('.').filter(|(_, extension)| is_markdown(extension)).map_or(path, |(stem, _)| stem)
}

pub(crate) fn route_of(address: &str) -> &str {
    let stem = without_extension(address);
    match stem.rsplit_once('/').unwrap_or(("", stem)) {
        (folder, "index" | "README") => folder,
        _ => stem,
    }
}
