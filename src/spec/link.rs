//! From a URL to the page and section that it reaches, and back.

use std::{borrow::Cow, collections::BTreeSet};

use fluent_uri::{Iri, IriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode_byte, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{AreaId, PageFile, PageFileId, PageId, SentenceId, Spec, ietf, mount, syntax::Flavor};
use crate::finding::Finding;

/// More than any real chain of redirects; a loop ends here.
const MOST_REDIRECTS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Link {
    Ok,
    Redirected,
    NoAnchor,
    NoPage,
    #[default]
    External,
}

impl Link {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Redirected => "redirected",
            Self::NoAnchor => "no-anchor",
            Self::NoPage => "no-page",
            Self::External => "external",
        }
    }
}

/// What a URL cites, as far as it gets.
#[derive(Debug, Clone, Default)]
pub(crate) struct Target {
    pub(crate) link: Link,
    pub(crate) page: Option<PageId>,
    /// The cited scope, when the link works. Section 0 is the page.
    pub(crate) section: Option<usize>,
    /// Known even behind a dead link.
    pub(crate) area: Option<AreaId>,
    pub(crate) route: String,
    pub(crate) anchor: Option<String>,
    was_redirected: bool,
}

impl Target {
    pub(crate) fn of_page(spec: &Spec, page: PageId) -> Self {
        let (area, route) = (Some(spec[page].area), spec[page].route.clone());
        Self { link: Link::Ok, page: Some(page), section: Some(0), area, route, ..Self::default() }
    }
}

impl Spec {
    /// Whether a sentence is in the scope that a link cites.
    pub(crate) fn reaches(&self, target: &Target, id: SentenceId) -> bool {
        let holds = |section: usize| self.page(id.page).sections[section].sentences.contains(&id.index);
        target.page == Some(id.page) && target.section.is_some_and(holds)
    }

    /// The link to the innermost section that holds all the sentences on the first one's page.
    pub(crate) fn url_around(&self, sentences: &[SentenceId]) -> Option<String> {
        let page = sentences.first()?.page;
        let sections = sentences.iter().filter(|id| id.page == page).map(|&id| self[id].section());
        Some(self.section_url(page, sections.reduce(|first, second| self.page(page).common_section(first, second))?))
    }

    /// The same page and anchor in another revision, as far as that has them.
    pub(crate) fn in_area(&self, target: &Target, area: AreaId) -> Target {
        let within = target.area.and_then(|old| target.route.strip_prefix(&self[old].route)).unwrap_or_default();
        let page = page_url(&self.mounts[self[area].mount].url, &format!("{}{within}", self[area].route));
        let there = self.resolve(&with_anchor(&page, target.anchor.as_deref())).unwrap_or_default();
        Target { area: Some(area), page: there.page.filter(|&page| self[page].area == area), ..there }
    }

    /// A link as its route within its area and its anchor, which stay the same from one revision to the next.
    pub(crate) fn place_in_area(&self, url: &str) -> (String, Option<String>) {
        let (_, target) = self.reach(url);
        let within = target.area.and_then(|area| target.route.strip_prefix(&self[area].route));
        (within.unwrap_or(&target.route).to_owned(), target.anchor)
    }

    /// Fails when the link leads to a page that cannot be read.
    pub(crate) fn resolve(&self, url: &str) -> Result<Target, Finding> {
        let (file, mut target) = self.reach(url);
        target.page = file.map(|file| self.read(file)).transpose()?;
        if let Some(page) = target.page {
            target.section = target.anchor.as_ref().map_or(Some(0), |anchor| self.page(page).scope_of(anchor));
            target.link = match target.section {
                None => Link::NoAnchor,
                Some(_) if target.was_redirected => Link::Redirected,
                Some(_) => Link::Ok,
            };
        }
        Ok(target)
    }

    /// Parses the pages that some links reach on all cores. Else many workers would wait for the one that parses a page.
    pub(crate) fn read_ahead<'a>(&self, links: impl Iterator<Item = &'a str>) {
        let pages: FxHashSet<&str> = links.map(|link| link.split('#').next().unwrap_or_default()).collect();
        self.read_each(pages.into_iter().filter_map(|link| self.reach(link).0).collect::<BTreeSet<_>>());
    }

    /// The file that a URL reaches and the anchor that it names, without parsing the page.
    pub(crate) fn file_at(&self, url: &str) -> Option<(PageFileId, Option<String>)> {
        let (file, target) = self.reach(url);
        Some((file?, target.anchor))
    }

    /// The same link with its redirects followed.
    pub(crate) fn direct_url(&self, target: &Target) -> Option<String> {
        Some(with_anchor(&self[target.page?].url, target.anchor.as_deref()))
    }

    pub(crate) fn section_url(&self, page: PageId, section: usize) -> String {
        with_anchor(&self[page].url, self.page(page).anchor_of(section))
    }

    /// The link to the innermost section that holds a sentence.
    pub(crate) fn url_of(&self, id: SentenceId) -> String {
        self.section_url(id.page, self[id].section())
    }

    /// A URL as it is, or a path or an RFC's name as the first mapped folder serves it.
    pub(crate) fn absolute_url(&self, link: &str) -> String {
        let Some(mount) = self.mounts.first().filter(|_| !is_web_url(link)) else { return link.to_owned() };
        let (path, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
        match mount.documents.get(path) {
            Some(&document) => format!("{}{anchor}", self[document].url),
            None => format!("{}/{}", mount.url, link.trim_start_matches('/')),
        }
    }

    /// The web address of what a citation links, where it has a file's path or duvet's own name for a heading.
    pub(crate) fn url_of_cited(&self, link: &str) -> Option<String> {
        let url = if is_web_url(link) { link.to_owned() } else { self.url_of_path(link)? };
        let letters = |name: &str| name.to_lowercase().replace(|each: char| !each.is_alphanumeric(), "");
        let by_title = || {
            let target = self.resolve(&url).ok().filter(|target| target.link == Link::NoAnchor)?;
            let (page, wanted) = (self.page(target.page?), letters(target.anchor.as_deref()?));
            let at =
                page.sections.iter().position(|section| !wanted.is_empty() && letters(&section.title) == wanted)?;
            Some(with_anchor(url.split('#').next()?, Some(page.anchor_of(at)?)))
        };
        by_title().or(Some(url)).filter(|url| url != link)
    }

    /// The path may start at the repository's top, or at a folder in it.
    fn url_of_path(&self, link: &str) -> Option<String> {
        let (written, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
        let path = written.replace('\\', "/");
        let path = path.trim_start_matches("./").trim_start_matches("../");
        let before = |file: &PageFile| {
            file.path.strip_suffix(path).filter(|before| before.is_empty() || before.ends_with('/')).map(str::len)
        };
        let nearest = self.files.iter().filter_map(|file| Some((before(file)?, &file.url))).min();
        nearest.map(|(_, url)| format!("{url}{anchor}"))
    }

    /// Where a link that is written on a page leads, unless that is no web address.
    pub(crate) fn follow_link(&self, page: PageId, link: &str) -> Option<String> {
        const NOT_IN_URL: &AsciiSet =
            &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}').add(b'|').add(b'^');
        let file = &self[page];
        if is_web_url(link) {
            Some(link.to_owned())
        } else if link.starts_with('#') {
            Some([&file.url, link].concat())
        } else if link.starts_with('/') && !link.starts_with("//") {
            Some([&self.mounts[file.mount].url, link].concat())
        } else {
            let link = IriRef::parse(utf8_percent_encode(link, NOT_IN_URL).to_string()).ok()?;
            let from = |base: &str| Some(link.resolve_against(&Iri::parse(base).ok()?).ok()?.into_string());
            // A link to a file is from this page's file. Any other is left to the browser.
            let mount = &self.mounts[file.mount];
            let is_to_file = mount.flavor != Flavor::Mintlify
                && link.path().as_str().rsplit('/').next()?.trim_matches('.').contains('.');
            let url = from(&if is_to_file { page_url(&mount.url, &file.source) } else { file.url.clone() })?;
            let (address, anchor) = url.split_at(url.find('#').unwrap_or(url.len()));
            let source = || mount.sources.get(&*clean_path(address.strip_prefix(&mount.url)?)?).filter(|_| is_to_file);
            Some(source().map_or_else(|| url.clone(), |&id| format!("{}{anchor}", self[id].url)))
                .filter(|url| is_web_url(url))
        }
    }

    /// The link to a page of the draft, from its path there. Without revisions, the path starts at the first folder.
    pub(crate) fn draft_url(&self, path: &str) -> Option<String> {
        self.mounts.first()?;
        let newest = self.areas.iter().rfind(|area| area.mount == 0 && area.revision().is_some());
        let (path, anchor) = path.split_once('#').map_or((path, None), |(path, anchor)| (path, Some(anchor)));
        let folder = newest.map_or(String::new(), |area| format!("/{}", area.route));
        let path = format!("{folder}/{}", mount::without_extension(path.trim_matches('/')));
        let url = self.absolute_url(path.trim_start_matches('/'));
        Some(with_anchor(self.file_at(&url).map_or(&url, |(id, _)| &self[id].url), anchor))
    }

    fn reach(&self, url: &str) -> (Option<PageFileId>, Target) {
        let mut target = Target::default();
        let mut url = Cow::from(url.trim());
        for _ in 0..MOST_REDIRECTS {
            let (address, fragment) = url.split_once('#').unwrap_or((&url, ""));
            // What follows `:~:` is for the browser, not part of the anchor.
            if let Some(anchor) = fragment.split(":~:").next().filter(|anchor| !anchor.is_empty()) {
                target.anchor = Some(percent_decode_str(anchor).decode_utf8_lossy().into_owned());
            }
            let address = address.split('?').next().unwrap_or_default();
            if let Some(id) = self.document_at(address) {
                return (Some(id), Target { area: Some(self[id].area), route: self[id].route.clone(), ..target });
            }
            let Some((index, written)) = self.mount_at(address) else { return (None, Target::default()) };
            target.link = Link::NoPage;
            let Some(path) = clean_path(written) else { break };
            let mount = &self.mounts[index];
            // A built `page.html` is no folder.
            let is_there = |id: &&PageFileId| {
                let url = &self[**id].url;
                let is_file = matches!(mount.flavor, Flavor::MkDocs(_))
                    && url.ends_with(".html")
                    && !url.ends_with("/index.html");
                !(is_file && written.ends_with('/'))
            };
            if let Some(&id) = mount.files.get(&*path).filter(is_there) {
                let file = &self[id];
                // A row that is redirected out of its revision still cites that revision.
                let left =
                    target.area.filter(|&area| self[area].revision().is_some() && self[file.area].revision().is_none());
                return (Some(id), Target { area: left.or(Some(file.area)), route: file.route.clone(), ..target });
            }
            if mount.is_collection {
                return (None, Target::default());
            }
            let (kind, route) = mount.area_of(&path);
            let area =
                self.areas.binary_search_by_key(&(index, &kind, &route), |area| (area.mount, &area.kind, &area.route));
            if let Ok(area) = area {
                (target.area, target.route) =
                    (Some(AreaId(area)), mount::route_of(path.trim_end_matches(".html")).to_owned());
            }
            let Some(next) = mount.redirects.follow(&path) else { break };
            target.was_redirected = true;
            url =
                if is_web_url(&next) { next } else { format!("{}/{}", mount.url, next.trim_start_matches('/')) }.into();
        }
        (None, target)
    }

    fn document_at(&self, url: &str) -> Option<PageFileId> {
        let mut holders = self.mounts.iter().filter(|mount| !mount.documents.is_empty()).peekable();
        let name = holders.peek().and_then(|_| ietf::name_at(url))?;
        holders.find_map(|mount| mount.documents.get(&name).copied())
    }

    /// The mount with the longest prefix of a URL, and the rest of the URL.
    pub(super) fn mount_at<'a>(&self, url: &'a str) -> Option<(usize, &'a str)> {
        let url = without_scheme(url)?;
        let rest = |(index, mount): (usize, &mount::Mount)| {
            let Some(prefix) = without_scheme(&mount.url) else { return Some((index, url)) };
            let rest = after_start(url, prefix)?;
            (rest.is_empty() || rest.starts_with('/')).then_some((index, rest))
        };
        self.mounts.iter().enumerate().filter_map(rest).min_by_key(|(_, rest)| rest.len())
    }
}

pub(super) fn without_scheme(url: &str) -> Option<&str> {
    after_start(url, "https://").or_else(|| after_start(url, "http://"))
}

/// The rest of an address that has this start, in any letter case.
pub(super) fn after_start<'a>(address: &'a str, start: &str) -> Option<&'a str> {
    address.split_at_checked(start.len()).filter(|(own, _)| own.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// Only these are ever shown as links.
pub(crate) fn is_web_url(url: &str) -> bool {
    without_scheme(url).is_some()
}

/// The decoded path, or None when it climbs out of the mapped folder.
pub(super) fn clean_path(path: &str) -> Option<Cow<'_, str>> {
    let inner = path.trim_matches('/');
    let is_odd = |two: &[u8]| matches!(two, [b'%', _] | [b'/', b'.' | b'/']);
    if !inner.starts_with('.') && !inner.as_bytes().windows(2).any(is_odd) {
        return Some(inner.into());
    }
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let mut segments = Vec::new();
    for segment in decoded.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()?),
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/").into())
}

pub(crate) fn page_url(site: &str, path: &str) -> String {
    const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?');
    if path.is_empty() { site.to_owned() } else { format!("{site}/{}", utf8_percent_encode(path, RESERVED)) }
}

/// Anchors stay readable: only what would break the link is encoded.
pub(crate) fn with_anchor(page_url: &str, anchor: Option<&str>) -> String {
    let Some(anchor) = anchor else { return page_url.to_owned() };
    let mut url = String::with_capacity(page_url.len() + anchor.len() + 1);
    url.extend([page_url, "#"]);
    let (mut written, bytes) = (0, anchor.bytes().enumerate());
    for (at, byte) in bytes.filter(|(_, byte)| matches!(byte, 0..=b' ' | b'"' | b'#' | b'%' | b'<' | b'>' | 0x7f)) {
        url.extend([&anchor[written..at], percent_encode_byte(byte)]);
        written = at + 1;
    }
    url + &anchor[written..]
}
