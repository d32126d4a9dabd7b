//! Adds a mapped folder to the spec: gives each of its files a URL, and groups the files into areas.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Area, AreaId, AreaKind, Content, PageFile, PageFileId, Spec, content,
    folder::{self, Folder},
    format::{self, Site, rfc, route_of, without_extension},
    last_segment, link,
    page::Page,
    proposal,
    selection::{self, Published, UnreadFiles, Wanted},
};
use crate::{
    conventions::{Conventions, DRAFT, REVISIONS_FOLDER, is_generated_page},
    error::{Error, Result},
    finding::Finding,
    ids::ProposalId,
    io::paths,
    memo::{Digest, Memo},
};

/// One `--spec [URL=]DIR`.
#[derive(Debug, Clone)]
pub(crate) struct Mapping {
    pub(crate) url: String,
    pub(crate) folder: PathBuf,
}

/// A mapped folder, with the tables that lead from a link to one of its files.
pub(super) struct Mount {
    pub(super) site: Site,
    /// The files by each URL path that reaches them.
    pub(super) files: FxHashMap<String, PageFileId>,
    /// The RFCs and drafts by their names, which reach them on each of the IETF's hosts.
    pub(super) documents: FxHashMap<String, PageFileId>,
    /// The files by their paths in the site, as links between pages name them.
    pub(super) sources: FxHashMap<String, PageFileId>,
    pub(super) unread: UnreadFiles,
    /// The pages that a sparse checkout leaves out, by each URL path that would reach them.
    pub(super) outside_checkout: FxHashMap<String, String>,
    has_revisions: bool,
}

/// Adds a folder's pages to `spec`, and returns findings about skipped files. `today` is the folder's current version.
pub(super) fn add(
    spec: &mut Spec,
    url: &str,
    folder: Folder,
    today: Folder,
    wanted: Wanted,
    memo: &Memo<Content>,
) -> Result<Vec<Finding>> {
    if !folder.files.is_folder(folder.path) {
        return Err(Error::cannot("read the spec in", folder.path, "no such folder"));
    }
    let (paths, mut findings) = folder.list(|name, kind| {
        folder::is_wanted(name, kind, format::is_site_file(name) || selection::is_unread_format(name))
    });
    let site = Site::detect(url, folder, &paths, today)?;
    let (paths, others): (Vec<String>, Vec<String>) = paths.into_iter().partition(|path| is_page(url, folder, path));
    let unread = UnreadFiles(others.iter().filter_map(|path| Some(path.strip_prefix(&site.docs)?.into())).collect());
    let mut fetched_as = FxHashMap::default();
    if format::is_whole_web(url) {
        fetched_as.extend(paths.iter().filter_map(|path| Some((path.as_str(), markdown_name(folder, path)?))));
    }
    let mut published = published_files(&paths, &site, &spec.conventions);
    for file in &mut published {
        file.source = fetched_as.get(file.path).map_or(file.source, String::as_str);
    }
    let keywords = spec.conventions.keywords;
    let read = |site: &Site, &Published { path, source, .. }: &Published| {
        let (text, format) = (folder.read(path)?, site.format_of(source));
        let key = Digest::of([path, source, &format!("{format:?} {keywords:?}"), &text]);
        Ok(memo.get_or(key, || Content::new(format, source.to_owned(), text, keywords)))
    };
    // A page that cannot be read may have a statement too.
    let has_statement = |file: &Published| read(&site, file).map_or(true, |content| content.may_have_statement());
    let is_html_spec =
        selection::choose_html(&mut published, (&site, &paths::display(today.path)), wanted, has_statement);
    // A link that cannot be followed matters only if its file would be read.
    findings.retain(|finding| match &finding.place.file {
        name if format::is_html(name) => is_html_spec,
        name => format::is_site_file(last_segment(name)) || !selection::is_unread_format(name),
    });
    let is_in_revision =
        |it: &Published| !it.is_apart && !format::is_plain_text(it.source) && revision_of(it.source).is_some();
    let mut mount = Mount {
        outside_checkout: pages_outside_checkout(folder, &site),
        site,
        files: FxHashMap::default(),
        documents: FxHashMap::default(),
        sources: FxHashMap::default(),
        has_revisions: published.iter().any(is_in_revision),
        unread,
    };
    let areas = mount.group_into_areas(published, &spec.conventions);

    let all: Vec<&Published> = areas.values().flatten().collect();
    let contents: Vec<_> = all.into_par_iter().map(|file| read(&mount.site, file)).collect();
    let (mut contents, mut proposals) = (contents.into_iter(), Vec::new());
    for ((kind, route), files) in areas {
        let (first_id, first) = (spec.files.len(), files[0]);
        let is_document = kind == AreaKind::Document;
        if let AreaKind::Proposal(number) = kind {
            proposals.push((number, PageFileId(first_id), first.path));
        }
        for (Published { path, source, .. }, content) in files.into_iter().zip(&mut contents) {
            let whole_path = paths::display(&today.path.join(path));
            let route = if is_document { &route } else { route_of(source) };
            let url = mount.register(source, PageFileId(spec.files.len()));
            spec.files.push(PageFile {
                mount: spec.mounts.len(),
                name: folder.name(path),
                folder_end: whole_path.len() - path.len(),
                path: whole_path,
                is_counted: true,
                is_configured: false,
                is_named_history: super::names_history(last_segment(route)),
                is_generated: is_generated_page(&url),
                source: source.to_owned(),
                route: route.to_owned(),
                url,
                area: AreaId(spec.areas.len()),
                content,
            });
        }
        let top = folder.path.join(first.path.strip_suffix(first.source).unwrap_or_default());
        spec.areas.push(Area {
            mount: spec.mounts.len(),
            folder: top.join(if is_document { folder_of(first.source) } else { &route }),
            route,
            kind,
            files: first_id..spec.files.len(),
            originals: Default::default(),
            by_words: Default::default(),
        });
    }
    findings.extend(add_proposals(spec, folder, proposals, &paths));
    spec.mounts.push(mount);
    Ok(findings)
}

fn pages_outside_checkout(folder: Folder, site: &Site) -> FxHashMap<String, String> {
    let mut pages = FxHashMap::default();
    for path in folder.files.outside_checkout(folder.path).iter().filter(|path| format::extension(path).is_some()) {
        let source = path.strip_prefix(&site.docs).unwrap_or(path);
        for address in site.format_of(source).addresses(source) {
            pages.insert(address.trim_matches('/').to_owned(), folder.name(path));
        }
    }
    pages
}

/// Whether a file has a format that is read. Outside a collection of documents, a text file must look like an RFC.
fn is_page(url: &str, folder: Folder, path: &str) -> bool {
    // Sphinx publishes a copy of each page's source as text, which may look like an RFC.
    if format::is_plain_text(path) && path.split('/').any(|part| part == "_sources") {
        return false;
    }
    format::extension(path).is_some()
        && (!format::is_plain_text(path) || format::is_whole_web(url) || rfc::is_spec(folder, path))
}

/// duvet saves every document as `.txt`. If this one has Markdown headings, returns the name that it was fetched as.
fn markdown_name(folder: Folder, path: &str) -> Option<String> {
    let stem = path.strip_suffix(".txt")?;
    let is_heading = |line: &str| line.starts_with("# ") || line.starts_with("## ");
    let is_markdown = !rfc::is_host(&format!("https://{path}")) && folder.read(path).ok()?.lines().any(is_heading);
    if is_markdown { Some(format!("{stem}.md")) } else { None }
}

fn published_files<'a>(paths: &'a [String], site: &Site, conventions: &Conventions) -> Vec<Published<'a>> {
    let in_site = |path: &'a String| Some(Published { path, source: path.strip_prefix(&site.docs)?, is_apart: false });
    let mut published: Vec<_> = paths.iter().filter_map(in_site).collect();
    // A site's proposal pages are generated from `seps/`, so the original takes the place of a page that is not there yet.
    let generated: FxHashSet<_> = published.iter().filter_map(|it| conventions.proposal_of_page(it.source)).collect();
    let is_pending = |path: &&String| {
        !format::is_html(path) && conventions.proposal_of_page(path).is_some_and(|it| !generated.contains(&it))
    };
    published.extend(paths.iter().filter(is_pending).map(|path| Published { path, source: path, is_apart: false }));
    published.retain(|file| !site.unpublished.contains(file.source));
    published
}

/// Reads each proposal's title and status, from its original if there is one beside the generated page.
fn add_proposals(
    spec: &mut Spec,
    folder: Folder,
    pages: Vec<(ProposalId, PageFileId, &str)>,
    paths: &[String],
) -> Vec<Finding> {
    let written = paths.iter().filter(|path| !format::is_html(path));
    let originals: FxHashMap<ProposalId, &str> =
        written.filter_map(|path| Some((spec.conventions.proposal_of_page(path)?, path.as_str()))).collect();
    let mut errors = Vec::new();
    for (number, file, path) in pages {
        match folder.read(originals.get(&number).unwrap_or(&path)) {
            Ok(text) => _ = spec.proposals.entry(number).or_insert(proposal::parse(&text, file, &spec.conventions)),
            Err(finding) => errors.push(finding),
        }
    }
    errors
}

/// These methods serve to read an area's folder as it was at earlier commits.
impl Spec {
    pub(crate) fn folder_of(&self, area: AreaId) -> &Path {
        &self[area].folder
    }

    /// Whether a file at this path in the area's folder would be one of the area's pages.
    pub(crate) fn would_contain(&self, area: AreaId, path: &str) -> bool {
        let Area { mount, kind, route, files, .. } = &self[area];
        if *kind == AreaKind::Document {
            return path == last_segment(&self.files[files.start].source);
        }
        let (mount, source) = (&self.mounts[*mount], format!("{route}/{path}"));
        let source = source.trim_start_matches('/');
        let own = mount.area_of(source, &self.conventions);
        let is_page =
            format::is_markdown(path) || mount.sources.get(source).is_some_and(|&file| self[file].area == area);
        is_page && !path.split('/').any(paths::is_clutter) && (&own.0, &own.1) == (kind, route)
    }

    /// Parses a text in the format of an area's pages. The error names no file.
    pub(crate) fn parse_version(&self, area: AreaId, path: &str, source: &str) -> Result<Page, Finding> {
        let first = &self.files[self[area].files.start];
        let like = if self[area].kind == AreaKind::Document { &first.source } else { path };
        content::parse(
            self.mounts[first.mount].site.format_of(like),
            path,
            &folder::with_line_feeds(source),
            self.conventions.keywords,
        )
    }
}

impl Mount {
    /// Groups files by the kind and route of their areas, and sorts them so that a page's children follow it.
    fn group_into_areas<'a>(
        &self,
        files: Vec<Published<'a>>,
        conventions: &Conventions,
    ) -> BTreeMap<(AreaKind, String), Vec<Published<'a>>> {
        let mut areas: BTreeMap<_, Vec<Published>> = BTreeMap::new();
        for file in files {
            let area = match self.area_of(file.source, conventions) {
                (kind, _) if file.is_apart && kind != AreaKind::Document => {
                    (AreaKind::Document, without_extension(file.source).to_owned())
                }
                area => area,
            };
            areas.entry(area).or_default().push(file);
        }
        for ((kind, _), files) in &mut areas {
            let route = |file: &Published<'a>| route_of(file.source).split('/').collect::<Vec<_>>();
            files
                .sort_by_cached_key(|file| (route(file), format::is_html(file.source), file.source.contains("README")));
            // A collection may have copies of one document from several hosts.
            if *kind == AreaKind::Document {
                files.sort_by_key(|file| format::is_html(file.source));
                files.truncate(1);
            }
        }
        areas
    }

    /// Finds the file that duvet saves a URL's path as. It puts `.txt` in place of whatever follows the last dot, so
    /// `wire-1.0` is in `wire-1.txt`.
    pub(super) fn download_of(&self, path: &str, files: &[PageFile]) -> Option<PageFileId> {
        let (stem, _) = path.rsplit_once('.').filter(|(_, end)| self.site.is_collection && !end.contains('/'))?;
        self.files.get(stem).copied().filter(|id| format::is_plain_text(&files[id.0].path))
    }

    /// Makes each of a file's addresses reach it, and returns the URL that links to it are written with.
    fn register(&mut self, source: &str, file: PageFileId) -> String {
        self.sources.insert(source.to_owned(), file);
        if let Some(name) = rfc::document_in(&self.site, source) {
            // A draft's name without a version means its latest version, which is registered last.
            self.documents.extend(rfc::unversioned(&name).map(|draft| (draft.to_owned(), file)));
            self.documents.insert(name.clone(), file);
            self.files.insert(without_extension(source).to_owned(), file);
            return rfc::url_of(&name, &link::page_url(&self.site.url, without_extension(source)));
        }
        let addresses = self.site.format_of(source).addresses(source);
        for address in &addresses {
            self.files.entry(address.trim_matches('/').to_owned()).or_insert(file);
        }
        // A file's main address wins over another file's alias.
        self.files.insert(addresses[0].trim_matches('/').to_owned(), file);
        if format::is_html(source) {
            self.files.insert(source.to_owned(), file);
        }
        link::page_url(&self.site.url, &addresses[0])
    }

    /// The kind and route of the area that a path in the site belongs to, whether or not a page is there.
    pub(super) fn area_of(&self, path: &str, conventions: &Conventions) -> (AreaKind, String) {
        if self.site.is_collection || format::is_plain_text(path) {
            let name = rfc::document_in(&self.site, path);
            (AreaKind::Document, name.unwrap_or_else(|| without_extension(path).to_owned()))
        } else if let Some(number) = conventions.proposal_of_page(path) {
            (AreaKind::Proposal(number), folder_of(path).to_owned())
        } else if let Some(route) = revision_of(path) {
            (AreaKind::Revision(last_segment(route).into()), route.to_owned())
        } else if self.has_revisions {
            (AreaKind::Aside, path.split_once('/').map_or("", |(folder, _)| folder).to_owned())
        } else {
            (AreaKind::Folder, String::new())
        }
    }
}

/// The folder of the revision that holds a path. It is `draft` or a date at the top, or any version in `specification/`.
fn revision_of(path: &str) -> Option<&str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).find(|folder| {
        let (parent, name) = (folder_of(folder), last_segment(folder));
        let is_date = name.len() == 10 && name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let is_version = name.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
        let is_among_revisions = last_segment(parent) == REVISIONS_FOLDER;
        ((is_date || name == DRAFT) && (parent.is_empty() || is_among_revisions)) || (is_version && is_among_revisions)
    })
}

/// A path without its last part.
fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
