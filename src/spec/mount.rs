//! A folder served at a URL: which file is which page, and which pages belong together.

use std::{collections::BTreeMap, sync::OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Area, AreaKind, Checkout, Entry, PageId, Spec, link, proposal, redirects::Redirects, source::Source};
use crate::error::{Error, Result};

pub(crate) const MCP_URL: &str = "https://modelcontextprotocol.io";

/// One `--spec [URL=]DIR`.
#[derive(Debug, Clone)]
pub(crate) struct Mapping {
    pub(crate) url: String,
    pub(crate) checkout: Checkout,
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
    pub(super) source: Source,
    pub(super) redirects: Redirects,
    /// Every path that reaches a page.
    pub(super) pages: FxHashMap<String, PageId>,
    pub(super) has_revisions: bool,
}

pub(super) fn add(spec: &mut Spec, mapping: &Mapping) -> Result<()> {
    let source = Source::open(&mapping.checkout)?;
    let mut paths = source.list(|name| name == "docs.json" || is_page(name), |finding| spec.report(finding))?;
    paths.sort_unstable();
    let url = mapping.url.trim_end_matches('/').to_owned();
    let settings = ["docs.json", "docs/docs.json"].into_iter().find(|name| paths.iter().any(|path| path == name));
    let settings = settings.filter(|_| !url.starts_with("https://github.com/"));
    let redirects = match settings {
        Some(path) => source.read(path, |text| Redirects::parse(&source.name(path), text))??,
        None => Redirects::default(),
    };
    let flavor = if settings.is_some() { Flavor::Mintlify } else { Flavor::GitHub };
    paths.retain(|path| is_page(path));
    if paths.is_empty() && mapping.checkout.revision.is_none() {
        return Err(Error::cannot("read the spec in", &mapping.checkout.folder, "it holds no .md or .mdx file"));
    }

    let served = served_files(&paths, settings.map_or("", |path| path.trim_end_matches("docs.json")));
    let has_revisions = served.iter().any(|(_, address)| revision_of(address).is_some());
    let mut mount = Mount { url, flavor, source, redirects, pages: FxHashMap::default(), has_revisions };
    let mut areas: BTreeMap<(AreaKind, String), Vec<(&str, &str)>> = BTreeMap::new();
    for (path, address) in served {
        areas.entry(mount.area_of(address)).or_default().push((path, address));
    }
    for ((kind, route), mut files) in areas {
        // By segment, so that a page's children follow it directly.
        files.sort_by(|(_, a), (_, b)| route_of(a).split('/').cmp(route_of(b).split('/')));
        let first = spec.entries.len();
        for (path, address) in files {
            mount.add_page(spec, path, address);
        }
        spec.areas.push(Area { mount: spec.mounts.len(), route, kind, pages: first..spec.entries.len() });
    }
    add_proposals(spec, &mount, &paths);
    spec.mounts.push(mount);
    Ok(())
}

/// Each file that is a page, with its address in the site.
fn served_files<'a>(paths: &'a [String], docs: &str) -> Vec<(&'a str, &'a str)> {
    let mut served: Vec<_> = paths.iter().filter_map(|path| Some((path.as_str(), path.strip_prefix(docs)?))).collect();
    // The site's SEP pages are generated from `seps/`, so a proposal stands in for a page that is not there yet.
    let generated: FxHashSet<u32> = served.iter().filter_map(|(_, address)| proposal::number_of(address)).collect();
    let pending = paths.iter().filter(|path| proposal::number_of(path).is_some_and(|n| !generated.contains(&n)));
    served.extend(pending.map(|path| (path.as_str(), path.as_str())));
    served
}

fn add_proposals(spec: &mut Spec, mount: &Mount, paths: &[String]) {
    let areas = spec.areas.iter().filter(|area| area.mount == spec.mounts.len());
    let pages =
        areas.filter_map(|area| if let AreaKind::Proposal(n) = area.kind { Some((n, area.pages.start)) } else { None });
    let originals: FxHashMap<u32, &String> = paths.iter().filter_map(|p| Some((proposal::number_of(p)?, p))).collect();
    let read = |(number, page): (u32, PageId)| {
        let path = originals.get(&number).copied().unwrap_or(&spec.entries[page].path);
        let proposal = mount.source.read(path, |text| proposal::parse(text, page));
        proposal.map(|proposal| (number, proposal)).map_err(|finding| spec.report(finding)).ok()
    };
    let proposals: Vec<_> = pages.collect::<Vec<_>>().into_par_iter().filter_map(read).collect();
    for (number, proposal) in proposals {
        spec.proposals.entry(number).or_insert(proposal);
    }
}

impl Mount {
    fn add_page(&mut self, spec: &mut Spec, path: &str, address: &str) {
        let route = route_of(address);
        let canonical = if self.flavor == Flavor::GitHub { address } else { route };
        self.pages.insert(canonical.to_owned(), spec.entries.len());
        for alias in [without_extension(address), route] {
            self.pages.entry(alias.to_owned()).or_insert(spec.entries.len());
        }
        spec.entries.push(Entry {
            mount: spec.mounts.len(),
            path: path.to_owned(),
            route: route.to_owned(),
            url: link::page_url(&self.url, canonical),
            area: spec.areas.len(),
            page: OnceLock::new(),
        });
    }

    /// The kind and route of the area that an address lies in, whether or not a page is there.
    pub(super) fn area_of(&self, address: &str) -> (AreaKind, String) {
        if let Some(number) = proposal::number_of(address) {
            (AreaKind::Proposal(number), "seps".to_owned())
        } else if let Some((route, name)) = revision_of(address) {
            (AreaKind::Revision(name.to_owned()), route.to_owned())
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
        let named_so = is_date || name == "draft";
        if (previous == Some("specification") && (named_so || is_version)) || (previous.is_none() && named_so) {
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

pub(super) fn without_extension(path: &str) -> &str {
    let is_markdown = |extension: &str| ["md", "mdx"].iter().any(|known| known.eq_ignore_ascii_case(extension));
    path.rsplit_once('.').filter(|(_, extension)| is_markdown(extension)).map_or(path, |(stem, _)| stem)
}

pub(super) fn route_of(address: &str) -> &str {
    let stem = without_extension(address);
    match stem.rsplit_once('/').unwrap_or(("", stem)) {
        (folder, "index" | "README") => folder,
        _ => stem,
    }
}
