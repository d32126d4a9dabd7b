//! From a URL to the page and section that it reaches.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode_byte, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{AreaId, PageId, Spec, mount};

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
pub(crate) struct Citation {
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

impl Spec {
    pub(crate) fn resolve(&self, url: &str) -> Citation {
        let mut citation = self.reach(url);
        if let Some(page) = citation.page {
            let anchors = &self.page(page).anchors;
            citation.section = citation.anchor.as_ref().map_or(Some(0), |anchor| anchors.get(anchor).copied());
            citation.link = match citation.section {
                None => Link::NoAnchor,
                Some(_) if citation.was_redirected => Link::Redirected,
                Some(_) => Link::Ok,
            };
        }
        citation
    }

    /// The page that a URL reaches and the anchor that it names, without reading the page.
    pub(crate) fn page_at(&self, url: &str) -> Option<(PageId, Option<String>)> {
        let citation = self.reach(url);
        Some((citation.page?, citation.anchor))
    }

    /// The same link with its redirects followed.
    pub(crate) fn direct_url(&self, citation: &Citation) -> Option<String> {
        Some(with_anchor(&self.entries[citation.page?].url, citation.anchor.as_deref()))
    }

    fn reach(&self, url: &str) -> Citation {
        let mut citation = Citation::default();
        let mut url = url.trim().to_owned();
        for _ in 0..MOST_REDIRECTS {
            let (address, fragment) = url.split_once('#').unwrap_or((&url, ""));
            // What follows `:~:` is for the browser, not part of the anchor.
            if let Some(anchor) = fragment.split(":~:").next().filter(|anchor| !anchor.is_empty()) {
                citation.anchor = Some(percent_decode_str(anchor).decode_utf8_lossy().into_owned());
            }
            let Some((index, path)) = self.mount_at(address.split('?').next().unwrap_or_default()) else {
                return Citation::default();
            };
            citation.link = Link::NoPage;
            let Some(path) = clean_path(path) else { break };
            let mount = &self.mounts[index];
            if let Some(&page) = mount.pages.get(&path) {
                let entry = &self.entries[page];
                // A row that is redirected out of its revision still cites that revision.
                let left = citation
                    .area
                    .filter(|&area| self.areas[area].revision().is_some() && self.area_of(page).revision().is_none());
                return Citation {
                    page: Some(page),
                    area: left.or(Some(entry.area)),
                    route: entry.route.clone(),
                    ..citation
                };
            }
            let (kind, route) = mount.area_of(&path);
            let area =
                self.areas.binary_search_by_key(&(index, &kind, &route), |area| (area.mount, &area.kind, &area.route));
            if let Ok(area) = area {
                (citation.area, citation.route) = (Some(area), mount::route_of(&path).to_owned());
            }
            let Some(next) = mount.redirects.follow(&path) else { break };
            citation.was_redirected = true;
            url = if is_web_url(&next) { next } else { format!("{}/{}", mount.url, next.trim_start_matches('/')) };
        }
        citation
    }

    /// The mount with the longest prefix of a URL, and the rest of the URL.
    fn mount_at<'a>(&self, url: &'a str) -> Option<(usize, &'a str)> {
        let url = without_scheme(url)?;
        let rest = |(index, mount): (usize, &mount::Mount)| {
            let prefix = without_scheme(&mount.url)?;
            let (start, rest) = url.split_at_checked(prefix.len())?;
            (start.eq_ignore_ascii_case(prefix) && (rest.is_empty() || rest.starts_with('/'))).then_some((index, rest))
        };
        self.mounts.iter().enumerate().filter_map(rest).min_by_key(|(_, rest)| rest.len())
    }
}

fn without_scheme(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme)).then_some(rest)
}

/// Only these are ever shown as links.
pub(crate) fn is_web_url(url: &str) -> bool {
    without_scheme(url).is_some()
}

/// The decoded path, or None when it climbs out of the mapped folder.
fn clean_path(path: &str) -> Option<String> {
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

pub(super) fn page_url(site: &str, path: &str) -> String {
    const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?');
    if path.is_empty() { site.to_owned() } else { format!("{site}/{}", utf8_percent_encode(path, RESERVED)) }
}

/// Anchors stay readable: only what would break the link is encoded.
pub(crate) fn with_anchor(page_url: &str, anchor: Option<&str>) -> String {
    let mut url = page_url.to_owned();
    url.extend(anchor.map(|_| '#'));
    url.reserve(anchor.map_or(0, str::len));
    for character in anchor.unwrap_or_default().chars() {
        if character.is_ascii_control() || matches!(character, ' ' | '"' | '#' | '%' | '<' | '>') {
            url.push_str(percent_encode_byte(character as u8));
        } else {
            url.push(character);
        }
    }
    url
}
