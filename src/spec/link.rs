//! Resolves a URL to a page and a section, and makes the URL of a section.

use std::{borrow::Cow, collections::BTreeSet};

use fluent_uri::{Iri, IriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    AreaId, PageFile, PageFileId, PageId, SentenceId, Spec,
    format::{self, rfc},
    mount::Mount,
};
use crate::finding::Finding;

/// No real chain of redirects is this long, so a longer one is a loop.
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

/// What a link leads to. For a broken link, it has the parts that could be resolved.
#[derive(Debug, Clone, Default)]
pub(crate) struct Target {
    pub(crate) link: Link,
    pub(crate) page: Option<PageId>,
    /// The linked section, if the link works. Section 0 is the whole page.
    pub(crate) section: Option<usize>,
    /// The area that the link points into, which is known even if the page is missing.
    pub(crate) area: Option<AreaId>,
    pub(crate) route: String,
    pub(crate) anchor: Option<String>,
    was_redirected: bool,
    /// The file of the linked page, if a sparse checkout leaves it out.
    outside_checkout: Option<String>,
}

impl Target {
    pub(crate) fn of_page(spec: &Spec, page: PageId) -> Self {
        let (area, route) = (Some(spec[page].area), spec[page].route.clone());
        Self { link: Link::Ok, page: Some(page), section: Some(0), area, route, ..Self::default() }
    }
}

impl Spec {
    /// Whether a sentence is inside the section that a link leads to.
    pub(crate) fn reaches(&self, target: &Target, id: SentenceId) -> bool {
        let holds = |section: usize| self.page(id.page).sections[section].sentences.contains(&id.index);
        target.page == Some(id.page) && target.section.is_some_and(holds)
    }

    /// The URL of the innermost section that holds these sentences. Only those on the first one's page count.
    pub(crate) fn url_around(&self, sentences: &[SentenceId]) -> Option<String> {
        let page = sentences.first()?.page;
        let sections = sentences.iter().filter(|id| id.page == page).map(|&id| self[id].section());
        Some(self.section_url(page, sections.reduce(|first, second| self.page(page).common_section(first, second))?))
    }

    /// Resolves the same page and anchor in another revision.
    pub(crate) fn in_area(&self, target: &Target, area: AreaId) -> Target {
        let within = target.area.and_then(|old| target.route.strip_prefix(&self[old].route)).unwrap_or_default();
        let page = page_url(&self.mounts[self[area].mount].site.url, &format!("{}{within}", self[area].route));
        let there = self.resolve(&with_anchor(&page, target.anchor.as_deref())).unwrap_or_default();
        Target { area: Some(area), page: there.page.filter(|&page| self[page].area == area), ..there }
    }

    /// Returns a link's route within its area, and its anchor. Neither changes from one revision to the next.
    pub(crate) fn place_in_area(&self, url: &str) -> (String, Option<String>) {
        let (_, target) = self.locate_file(url);
        let within = target.area.and_then(|area| target.route.strip_prefix(&self[area].route));
        (within.unwrap_or(&target.route).to_owned(), target.anchor)
    }

    /// Resolves a URL. A broken link is no error, but a link to a page that cannot be parsed is one.
    pub(crate) fn resolve(&self, url: &str) -> Result<Target, Finding> {
        let (file, mut target) = self.locate_file(url);
        target.page = file.map(|file| self.read(file)).transpose()?;
        if let Some(page) = target.page {
            target.section =
                target.anchor.as_ref().map_or(Some(0), |anchor| self.page(page).section_for_anchor(anchor));
            target.link = match target.section {
                None => Link::NoAnchor,
                Some(_) if target.was_redirected => Link::Redirected,
                Some(_) => Link::Ok,
            };
        }
        Ok(target)
    }

    /// Parses the linked pages in parallel, so that workers do not queue for the same page later.
    pub(crate) fn read_ahead<'a>(&self, links: impl Iterator<Item = &'a str>) {
        let pages: FxHashSet<&str> = links.map(|link| link.split('#').next().unwrap_or_default()).collect();
        self.read_each(pages.into_iter().filter_map(|link| self.locate_file(link).0).collect::<BTreeSet<_>>());
    }

    /// The file that a URL reaches and the anchor that it names, without parsing the page.
    pub(crate) fn file_at(&self, url: &str) -> Option<(PageFileId, Option<String>)> {
        let (file, target) = self.locate_file(url);
        Some((file?, target.anchor))
    }

    /// The file in a mapped folder that a URL stands for, if its format is not read.
    pub(crate) fn unread_file_at(&self, url: &str) -> Option<&str> {
        let (mount, path) = self.mount_at(url.trim().split(['#', '?']).next()?)?;
        self.mounts[mount].unread.at(&clean_path(path)?)
    }

    /// The file that a URL leads to, after its redirects, if a sparse checkout leaves that file out.
    pub(crate) fn file_outside_checkout(&self, url: &str) -> Option<String> {
        self.locate_file(url).1.outside_checkout
    }

    /// The URL that a link leads to after its redirects.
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

    /// Completes a path or an RFC's name to a URL of the first mapped folder. A URL stays as it is.
    pub(super) fn absolute_url(&self, link: &str) -> String {
        let Some(mount) = self.mounts.first() else { return link.to_owned() };
        let (path, anchor) = split_anchor(link);
        match mount.documents.get(path) {
            _ if is_web_url(link) => link.to_owned(),
            Some(&document) => format!("{}{anchor}", self[document].url),
            None => format!("{}/{}", mount.site.url, link.trim_start_matches('/')),
        }
    }

    /// The real URL for a citation's link, if the link is a file's path or uses duvet's name for a heading.
    pub(crate) fn url_of_cited(&self, link: &str) -> Option<String> {
        let url = if is_web_url(link) { link.to_owned() } else { self.url_of_path(link)? };
        let by_title = || {
            let target = self.resolve(&url).ok().filter(|target| target.link == Link::NoAnchor)?;
            let page = self.page(target.page?);
            let anchor = page.anchor_of(page.section_titled_like(&target.anchor?)?)?;
            Some(with_anchor(split_anchor(&url).0, Some(anchor)))
        };
        by_title().or(Some(url)).filter(|url| url != link)
    }

    /// The URL for a file's path, which may start at the repository's top or at any folder in it.
    fn url_of_path(&self, link: &str) -> Option<String> {
        let (written, anchor) = split_anchor(link);
        let path = written.replace('\\', "/");
        let path = path.trim_start_matches("./").trim_start_matches("../");
        let before = |file: &PageFile| {
            file.path.strip_suffix(path).filter(|before| before.is_empty() || before.ends_with('/')).map(str::len)
        };
        let nearest = self.files.iter().filter_map(|file| Some((before(file)?, &file.url))).min();
        nearest.map(|(_, url)| format!("{url}{anchor}"))
    }

    /// Resolves a link that is written on a page. Returns None unless the result is a web address.
    pub(crate) fn follow_link(&self, page: PageId, link: &str) -> Option<String> {
        const NOT_IN_URL: &AsciiSet =
            &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}').add(b'|').add(b'^');
        let file = &self[page];
        if is_web_url(link) {
            Some(link.to_owned())
        } else if link.starts_with('#') {
            Some([&file.url, link].concat())
        } else if link.starts_with('/') && !link.starts_with("//") {
            Some([&self.mounts[file.mount].site.url, link].concat())
        } else {
            let link = IriRef::parse(utf8_percent_encode(link, NOT_IN_URL).to_string()).ok()?;
            let from = |base: &str| Some(link.resolve_against(&Iri::parse(base).ok()?).ok()?.into_string());
            // A link that names a file is relative to this page's file. Any other is relative to the page's URL.
            let mount = &self.mounts[file.mount];
            let is_to_file = mount.site.markdown.has_links_to_files()
                && link.path().as_str().rsplit('/').next()?.trim_matches('.').contains('.');
            let url = from(&if is_to_file { page_url(&mount.site.url, &file.source) } else { file.url.clone() })?;
            let (address, anchor) = split_anchor(&url);
            let path = address.strip_prefix(&mount.site.url).and_then(clean_path);
            match path.and_then(|path| mount.sources.get(&path)) {
                Some(&id) if is_to_file => Some(format!("{}{anchor}", self[id].url)),
                _ => {
                    if is_web_url(&url) {
                        Some(url)
                    } else {
                        None
                    }
                }
            }
        }
    }

    /// The URL of a page, from its path in the newest revision. Without revisions, the path is in the first mapped
    /// folder.
    pub(crate) fn draft_url(&self, path: &str) -> Option<String> {
        self.mounts.first()?;
        let newest = self.areas.iter().rfind(|area| area.mount == 0 && area.revision().is_some());
        let (path, anchor) = path.split_once('#').map_or((path, None), |(path, anchor)| (path, Some(anchor)));
        let folder = newest.map_or(String::new(), |area| format!("/{}", area.route));
        let path = format!("{folder}/{}", format::without_extension(path.trim_matches('/')));
        let url = self.absolute_url(path.trim_start_matches('/'));
        Some(with_anchor(self.file_at(&url).map_or(&url, |(id, _)| &self[id].url), anchor))
    }

    fn locate_file(&self, url: &str) -> (Option<PageFileId>, Target) {
        let mut target = Target::default();
        let mut url = Cow::from(url.trim());
        for _ in 0..MOST_REDIRECTS {
            let (address, fragment) = url.split_once('#').unwrap_or((&url, ""));
            // What follows `:~:` is for the browser, not part of the anchor.
            if let Some(anchor) = fragment.split(":~:").next().filter(|anchor| !anchor.is_empty()) {
                target.anchor = Some(percent_decode_str(anchor).decode_utf8_lossy().into_owned());
            }
            let address = address.split('?').next().unwrap_or_default();
            if let Some(name) = rfc::name_at(address)
                && let Some(&id) = self.mounts.iter().find_map(|mount| mount.documents.get(&name))
            {
                return (Some(id), Target { area: Some(self[id].area), route: self[id].route.clone(), ..target });
            }
            let Some((index, written)) = self.mount_at(address) else { return (None, Target::default()) };
            target.link = Link::NoPage;
            let Some(path) = clean_path(written) else { break };
            let mount = &self.mounts[index];
            // A site that is known to have `page.html` has no folder `page/`.
            let is_there = |id: &&PageFileId| {
                let url = &self[**id].url;
                let is_file = url.ends_with(".html") && !url.ends_with("/index.html");
                !(is_file && written.ends_with('/') && mount.site.markdown.has_known_address())
            };
            if let Some(id) =
                mount.files.get(&path).filter(is_there).copied().or_else(|| mount.download_of(&path, &self.files))
            {
                let file = &self[id];
                // A row that is redirected out of its revision still cites that revision.
                let left =
                    target.area.filter(|&area| self[area].revision().is_some() && self[file.area].revision().is_none());
                return (Some(id), Target { area: left.or(Some(file.area)), route: file.route.clone(), ..target });
            }
            let outside_checkout = mount.outside_checkout.get(&path).cloned();
            if mount.site.is_collection || outside_checkout.is_some() || mount.unread.at(&path).is_some() {
                return (None, Target { outside_checkout, ..Target::default() });
            }
            let (kind, route) = mount.area_of(&path, &self.conventions);
            let area =
                self.areas.binary_search_by_key(&(index, &kind, &route), |area| (area.mount, &area.kind, &area.route));
            if let Ok(area) = area {
                (target.area, target.route) = (Some(AreaId(area)), format::route_of(&path).to_owned());
            }
            let Some(next) = mount.site.redirects.apply(&path) else { break };
            target.was_redirected = true;
            url = if is_web_url(&next) { next } else { format!("{}/{}", mount.site.url, next.trim_start_matches('/')) }
                .into();
        }
        (None, target)
    }

    /// The mount whose URL is the longest prefix of `url`, and the rest of `url`.
    pub(super) fn mount_at<'a>(&self, url: &'a str) -> Option<(usize, &'a str)> {
        let rest = |(index, mount): (usize, &Mount)| Some((index, path_in(&mount.site.url, url)?));
        self.mounts.iter().enumerate().filter_map(rest).min_by_key(|(_, rest)| rest.len())
    }
}

/// Returns a URL's path within a site, or None if the URL leads elsewhere.
pub(super) fn path_in<'a>(site: &str, url: &'a str) -> Option<&'a str> {
    let url = without_scheme(url)?;
    let Some(prefix) = without_scheme(site) else { return Some(url) };
    strip_prefix_ignoring_case(url, prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(super) fn without_scheme(url: &str) -> Option<&str> {
    strip_prefix_ignoring_case(url, "https://").or_else(|| strip_prefix_ignoring_case(url, "http://"))
}

/// Strips a prefix from an address, ignoring letter case.
pub(super) fn strip_prefix_ignoring_case<'a>(address: &'a str, start: &str) -> Option<&'a str> {
    address.split_at_checked(start.len()).filter(|(own, _)| own.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// Whether a URL is `http` or `https`. No other URL is ever shown as a link.
pub(crate) fn is_web_url(url: &str) -> bool {
    without_scheme(url).is_some()
}

/// Percent-decodes a path and resolves its `.` and `..`. Returns None if it leaves the mapped folder.
pub(super) fn clean_path(path: &str) -> Option<String> {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let mut segments = Vec::new();
    for segment in decoded.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()?),
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

pub(crate) fn page_url(site: &str, path: &str) -> String {
    const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?');
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), RESERVED);
    if path.is_empty() { site.to_owned() } else { format!("{site}/{encoded}") }
}

/// Appends an anchor to a URL. Only the characters that would break the link are encoded, so that it stays readable.
pub(crate) fn with_anchor(page_url: &str, anchor: Option<&str>) -> String {
    let Some(anchor) = anchor else { return page_url.to_owned() };
    let mut url = String::with_capacity(page_url.len() + 1 + anchor.len());
    url.extend([page_url, "#"]);
    for character in anchor.chars() {
        if character.is_ascii_control() || matches!(character, ' ' | '"' | '#' | '%' | '<' | '>') {
            url += &format!("%{:02X}", u32::from(character));
        } else {
            url.push(character);
        }
    }
    url
}

/// Splits a link before its `#`.
pub(super) fn split_anchor(link: &str) -> (&str, &str) {
    link.split_at(link.find('#').unwrap_or(link.len()))
}
