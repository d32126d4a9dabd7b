//! A folder served at a URL: which file is which page, and which pages belong together.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Area, AreaId, AreaKind, Content, PageFile, PageFileId, Spec,
    folder::{self, Folder, Settings},
    ietf, link,
    page::Page,
    parse, proposal,
    redirects::Redirects,
    syntax::{Flavor, Syntax},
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

pub(super) struct Mount {
    /// With no final slash. For the whole web it is `https:/`, so that here too a slash and a path complete it.
    pub(super) url: String,
    pub(super) flavor: Flavor,
    conventions: Arc<Conventions>,
    pub(super) redirects: Redirects,
    /// Every path that reaches a page.
    pub(super) files: FxHashMap<String, PageFileId>,
    /// The RFCs and drafts by their names, which reach them on each of the IETF's hosts.
    pub(super) documents: FxHashMap<String, PageFileId>,
    /// The pages by their files' addresses, as links within the spec name them.
    pub(super) sources: FxHashMap<String, PageFileId>,
    pub(super) has_revisions: bool,
    /// Whether it holds copies of some documents and not a whole site, so that one which it lacks is not gone.
    pub(super) is_collection: bool,
    /// The folder that each area's pages are in.
    folders: FxHashMap<AreaId, PathBuf>,
}

/// Returns the findings about what it passed over. `today` is the same folder as it is now.
pub(super) fn add(
    spec: &mut Spec,
    url: &str,
    folder: Folder,
    today: Folder,
    memo: &Memo<Content>,
) -> Result<Vec<Finding>> {
    if !folder.files.is_folder(folder.path) {
        return Err(Error::cannot("read the spec in", folder.path, "no such folder"));
    }
    let is_web = link::without_scheme(url) == Some("");
    let is_collection = is_web || ietf::is_host(url);
    let (mut paths, mut findings) = folder.list(is_web);
    let Settings { flavor, docs, redirects, excluded } =
        if is_collection { Settings::default() } else { folder.settings(url, &paths, today)? };
    paths.retain(|path| Syntax::of(path, flavor).is_some());

    let disguised: FxHashMap<&str, String> = paths
        .iter()
        .filter(|_| is_web)
        .filter_map(|path| Some((path.as_str(), markdown_address(folder, path)?)))
        .collect();
    let mut served = served_files(&paths, &docs, &spec.conventions);
    served.iter_mut().for_each(|(path, address)| *address = disguised.get(path).map_or(address, String::as_str));
    served.retain(|(_, address)| {
        excluded.as_ref().is_none_or(|files| !files.matched_path_or_any_parents(address, false).is_ignore())
    });
    let mut mount = Mount {
        url: if is_web { "https:/" } else { url.trim_end_matches('/') }.to_owned(),
        flavor,
        conventions: spec.conventions.clone(),
        redirects,
        files: FxHashMap::default(),
        documents: FxHashMap::default(),
        sources: FxHashMap::default(),
        has_revisions: served.iter().any(|(_, address)| folder::is_markdown(address) && revision_of(address).is_some()),
        is_collection,
        folders: FxHashMap::default(),
    };
    let mut areas: BTreeMap<(AreaKind, String), Vec<(&str, &str)>> = BTreeMap::new();
    for (path, address) in served {
        areas.entry(mount.area_of(address)).or_default().push((path, address));
    }
    for ((kind, _), files) in &mut areas {
        // By segment, so that a page's children follow it directly. An `index` comes before a `README`.
        files.sort_by(|(_, a), (_, b)| {
            route_of(a)
                .split('/')
                .cmp(route_of(b).split('/'))
                .then_with(|| a.contains("README").cmp(&b.contains("README")))
        });
        if *kind == AreaKind::Document || matches!(flavor, Flavor::MkDocs(_)) {
            files.dedup_by(|(_, later), (_, first)| *kind == AreaKind::Document || route_of(later) == route_of(first));
        }
    }

    let read = |&(path, address): &(&str, &str)| {
        let (text, syntax) = (folder.read(path)?, mount.syntax_of(address));
        let key = Digest::of([path, &format!("{syntax:?}"), &text]);
        Ok(memo.get_or(key, || Content::new(text, syntax)))
    };
    let contents: Vec<_> = areas.values().flatten().collect::<Vec<_>>().into_par_iter().map(read).collect();
    let mut contents = contents.into_iter();
    let mut proposals = Vec::new();
    for ((kind, route), files) in areas {
        let (first, area, (path, address)) = (spec.files.len(), AreaId(spec.areas.len()), files[0]);
        let site = folder.path.join(path.strip_suffix(address).unwrap_or_default());
        let is_document = kind == AreaKind::Document;
        mount.folders.insert(area, site.join(if is_document { split_name(address).0 } else { &route }));
        if let AreaKind::Proposal(number) = kind {
            proposals.push((number, PageFileId(first), path));
        }
        for ((path, address), content) in files.into_iter().zip(&mut contents) {
            let whole = paths::display(&today.path.join(path));
            let own_route = if is_document { &route } else { route_of(address) };
            let url = mount.serve(address, PageFileId(spec.files.len()));
            spec.files.push(PageFile {
                is_named_history: super::names_history(split_name(own_route).1),
                is_reference: is_generated_page(&url),
                folder_end: whole.len() - path.len(),
                path: whole,
                is_counted: true,
                is_configured: false,
                mount: spec.mounts.len(),
                name: folder.name(path),
                source: address.to_owned(),
                syntax: mount.syntax_of(address),
                route: own_route.to_owned(),
                url,
                area,
                content,
            });
        }
        let (mount, files) = (spec.mounts.len(), first..spec.files.len());
        spec.areas.push(Area { mount, route, kind, files, originals: OnceLock::new(), by_words: OnceLock::new() });
    }
    findings.extend(add_proposals(spec, folder, proposals, &paths));
    spec.mounts.push(mount);
    Ok(findings)
}

/// duvet keeps every document as `.txt`, also one that it fetched as Markdown.
fn markdown_address(folder: Folder, path: &str) -> Option<String> {
    let stem = path.strip_suffix(".txt").filter(|_| !ietf::is_host(&format!("https://{path}")))?;
    let text = folder.read(path).ok()?;
    text.lines().any(|line| line.starts_with("# ") || line.starts_with("## ")).then(|| format!("{stem}.md"))
}

/// Each file that is a page, with its address in the site.
fn served_files<'a>(paths: &'a [String], docs: &str, conventions: &Conventions) -> Vec<(&'a str, &'a str)> {
    let mut served: Vec<_> = paths.iter().filter_map(|path| Some((path.as_str(), path.strip_prefix(docs)?))).collect();
    // The site's SEP pages are generated from `seps/`, so a proposal stands in for a page that is not there yet.
    let generated: FxHashSet<ProposalId> =
        served.iter().filter_map(|(_, address)| conventions.proposal_of_page(address)).collect();
    let pending =
        paths.iter().filter(|path| conventions.proposal_of_page(path).is_some_and(|n| !generated.contains(&n)));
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
    let conventions = spec.conventions.clone();
    let originals: FxHashMap<ProposalId, &str> =
        paths.iter().filter_map(|path| Some((conventions.proposal_of_page(path)?, path.as_str()))).collect();
    let read = |(number, file, path)| {
        Ok((number, proposal::parse(&folder.read(originals.get(&number).unwrap_or(&path))?, file, &conventions)))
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
        let Area { mount, kind, route, files, .. } = &self[area];
        if *kind == AreaKind::Document {
            return path == split_name(&self.files[files.start].source).1;
        }
        let lies_in = self.mounts[*mount].area_of(format!("{route}/{path}").trim_start_matches('/'));
        folder::is_markdown(path)
            && !path.split('/').any(paths::is_clutter)
            && (&lies_in.0, &lies_in.1) == (kind, route)
    }

    /// Parses a text as the area's pages are parsed. An error names no file.
    pub(crate) fn parse_version(&self, area: AreaId, path: &str, source: &str) -> Result<Page, Finding> {
        let usual = self.files[self[area].files.start].syntax;
        parse::page(&folder::with_line_feeds(source.into()), Syntax::of(path, usual.flavor()).unwrap_or(usual))
    }
}

impl Mount {
    /// Whether only the rows can show how its pages are addressed.
    pub(super) fn has_unknown_addresses(&self) -> bool {
        self.flavor == Flavor::Other && !self.is_collection
    }

    fn syntax_of(&self, address: &str) -> Syntax {
        let is_on_github = self.is_collection && folder::is_github(&format!("{}/{address}", self.url));
        Syntax::of(address, if is_on_github { Flavor::GitHub } else { self.flavor }).unwrap_or(Syntax::Rfc)
    }

    /// The name of the RFC or draft that a file is the IETF's text of.
    fn document_at(&self, address: &str) -> Option<String> {
        let (folder, name) = split_name(address);
        let is_theirs = self.is_collection && (folder.is_empty() || ietf::is_host(&format!("{}/{address}", self.url)));
        (is_theirs && self.syntax_of(address) == Syntax::Rfc).then(|| ietf::name_of_file(name))?
    }

    /// Makes each spelling of an address reach the file, and returns its URL.
    fn serve(&mut self, address: &str, file: PageFileId) -> String {
        self.sources.insert(address.to_owned(), file);
        let (stem, route) = (without_extension(address), route_of(address));
        if let Some(name) = self.document_at(address) {
            // A draft's name without a version is that of its latest, which comes last.
            self.documents.extend(ietf::unversioned(&name).map(|draft| (draft.to_owned(), file)));
            self.documents.insert(name.clone(), file);
            self.files.insert(stem.to_owned(), file);
            return ietf::url_of(&name, &link::page_url(&self.url, stem));
        }
        let (html, index) = (format!("{stem}.html"), format!("{route}/index.html"));
        let index = index.trim_start_matches('/');
        let (canonical, aliases) = match self.syntax_of(address) {
            Syntax::Rfc => (address.to_owned(), vec![stem]),
            syntax => match syntax.flavor() {
                Flavor::Mintlify => (route.to_owned(), vec![stem]),
                Flavor::GitHub => (address.to_owned(), vec![stem, route]),
                Flavor::MkDocs(site) if site.has_directory_urls => (site.address_of(address), vec![index]),
                Flavor::MkDocs(site) => (site.address_of(address), vec![route]),
                Flavor::Other => (address.to_owned(), vec![stem, route, &html, index]),
            },
        };
        self.files.insert(canonical.trim_end_matches('/').to_owned(), file);
        for alias in aliases {
            self.files.entry(alias.to_owned()).or_insert(file);
        }
        let is_folder = canonical.is_empty() && matches!(self.flavor, Flavor::MkDocs(_));
        link::page_url(&self.url, &canonical) + if is_folder { "/" } else { "" }
    }

    /// The kind and route of the area that an address lies in, whether or not a page is there.
    pub(super) fn area_of(&self, address: &str) -> (AreaKind, String) {
        if self.is_collection || Syntax::of(address, self.flavor) == Some(Syntax::Rfc) {
            (AreaKind::Document, self.document_at(address).unwrap_or_else(|| without_extension(address).to_owned()))
        } else if let Some(number) = self.conventions.proposal_of_page(address) {
            (AreaKind::Proposal(number), split_name(address).0.to_owned())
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

/// The folders of an address, and its last part.
fn split_name(address: &str) -> (&str, &str) {
    address.rsplit_once('/').unwrap_or(("", address))
}

pub(super) fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|_| Syntax::of(path, Flavor::Other).is_some()).map_or(path, |(stem, _)| stem)
}

pub(crate) fn route_of(address: &str) -> &str {
    let stem = without_extension(address);
    match split_name(stem) {
        (folder, "index" | "README") => folder,
        _ => stem,
    }
}
