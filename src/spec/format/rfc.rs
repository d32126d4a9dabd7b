//! The plain text of RFCs and Internet-Drafts: their anchors, and their many addresses on the IETF's hosts.

use std::sync::LazyLock;

use regex::Regex;

use super::{Format, Site, is_html, is_plain_text, without_extension};
use crate::{
    finding::Finding,
    spec::{
        folder::Folder,
        last_segment,
        link::{strip_prefix_ignoring_case, without_scheme},
        page::Page,
        parse,
    },
    text::keyword,
};

#[derive(Debug)]
pub(super) struct Rfc;

impl Format for Rfc {
    fn parse(&self, _: &str, source: &str) -> Result<Page, Finding> {
        parse::rfc::page(source)
    }

    fn addresses(&self, path: &str) -> Vec<String> {
        vec![path.to_owned(), without_extension(path).to_owned()]
    }

    /// duvet takes a number with `section-`, `appendix-` or nothing before it. A paragraph's number may follow.
    fn section_at(&self, page: &Page, anchor: &str) -> Option<usize> {
        const PREFIXES: [&str; 2] = ["section-", "appendix-"];
        let bare = PREFIXES.iter().find_map(|prefix| anchor.strip_prefix(prefix)).unwrap_or(anchor);
        let (number, paragraph) = bare.split_once('-').map_or((bare, None), |(number, rest)| (number, Some(rest)));
        let number = number.trim_end_matches('.');
        let section = PREFIXES.iter().find_map(|prefix| page.section_with_id(&format!("{prefix}{number}")))?;
        if paragraph.is_none_or(|paragraph| may_have_paragraph(page, section, paragraph)) {
            Some(section)
        } else {
            None
        }
    }

    fn has_known_address(&self) -> bool {
        false
    }
}

/// Paragraphs are numbered only in the XML. In the text, each takes at least one line and a blank one.
fn may_have_paragraph(page: &Page, section: usize, paragraph: &str) -> bool {
    let sentences = &page.sentences[page.sections[section].sentences.clone()];
    let ends = sentences.first().zip(sentences.last());
    let lines = ends.map_or(0, |(first, last)| last.span.end.line.saturating_sub(first.span.start.line));
    let numbers: Result<Vec<u32>, _> = paragraph.split('.').map(str::parse).collect();
    numbers.is_ok_and(|numbers| (1..=lines / 2).contains(&numbers[0]))
}

/// The folders of each host that hold documents. A `www.` before the host is optional.
const HOSTS: [(&str, &[&str]); 4] = [
    ("rfc-editor.org", &["rfc", "info", "rfc/inline-errata", "pdfrfc", "internet-drafts"]),
    ("datatracker.ietf.org", &["doc", "doc/html", "doc/pdf", "doc/id"]),
    ("tools.ietf.org", &["html", "rfc", "id", "pdf"]),
    ("ietf.org", &["rfc", "id", "archive/id", "internet-drafts"]),
];

/// For a URL on an IETF host, returns the host's document folders and the URL's path.
fn split_host(url: &str) -> Option<(&'static [&'static str], &str)> {
    let address = without_scheme(url)?;
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let bare = strip_prefix_ignoring_case(host, "www.").unwrap_or(host);
    let (_, folders) = HOSTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(bare))?;
    Some((folders, path.trim_end_matches('/')))
}

pub(in crate::spec) fn is_host(url: &str) -> bool {
    split_host(url).is_some()
}

/// Whether a `.txt` file is a spec, and not a licence or a list. It is one if it is named like `rfc9000.txt` or
/// `draft-ietf-quic-transport-34.txt`, or if it has a keyword and an RFC's layout: indented text under a numbered heading.
pub(in crate::spec) fn is_spec(folder: Folder, path: &str) -> bool {
    static SECTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[0-9]+(\.[0-9]+)*\.? +[^ \n].*\n( *\n)+ {2,}[^ \n]").expect("the pattern is valid")
    });
    let has_layout = |text: String| SECTION.is_match(&text) && keyword::is_in(&text) && !text.starts_with("# ");
    name_of_file(last_segment(path)).is_some_and(|name| name.starts_with("rfc") || unversioned(&name).is_some())
        || folder.read(path).is_ok_and(has_layout)
}

/// The name of the RFC or draft at a path in a collection, if the file is the IETF's own text or HTML of it.
pub(in crate::spec) fn document_in(site: &Site, path: &str) -> Option<String> {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let is_from_ietf = site.is_collection && (folder.is_empty() || is_host(&format!("{}/{path}", site.url)));
    if is_from_ietf && (is_plain_text(path) || is_html(path)) { name_of_file(file) } else { None }
}

/// The name of the document in a file, such as `rfc791` for `RFC0791.txt`.
fn name_of_file(file: &str) -> Option<String> {
    let file = file.to_ascii_lowercase();
    let stem =
        [".pdf", ".html", ".txt", ".xml"].iter().fold(&*file, |stem, end| stem.strip_suffix(end).unwrap_or(stem));
    match stem.strip_prefix("rfc") {
        Some(number) => Some(format!("rfc{}", number_of(number)?)),
        None => {
            if stem.starts_with("draft-") {
                Some(stem.to_owned())
            } else {
                None
            }
        }
    }
}

fn number_of(digits: &str) -> Option<u32> {
    if digits.starts_with('+') { None } else { digits.parse().ok() }
}

/// A draft's name without its version, if it has one.
pub(in crate::spec) fn unversioned(name: &str) -> Option<&str> {
    let is_version = |last: &str| last == "latest" || (last.len() == 2 && number_of(last).is_some());
    name.rsplit_once('-').filter(|(_, last)| is_version(last)).map(|(stem, _)| stem)
}

/// The name of the document at a URL without query or fragment.
pub(in crate::spec) fn name_at(url: &str) -> Option<String> {
    let (folders, path) = split_host(url)?;
    let (folder, file) = path.rsplit_once('/')?;
    if folders.contains(&folder) {
        return name_of_file(file);
    }
    // The datatracker also has addresses like `doc/NAME/04`.
    let name = format!("{}-{file}", name_of_file(folder.strip_prefix("doc/")?)?);
    if unversioned(&name).is_some() { Some(name) } else { None }
}

pub(in crate::spec) fn url_of_rfc(digits: &str) -> Option<String> {
    Some(format!("https://www.rfc-editor.org/rfc/rfc{}", number_of(digits)?))
}

/// A URL at which a document's anchors work. That is the `mapped` URL, if it leads to an HTML version.
pub(in crate::spec) fn url_of(name: &str, mapped: &str) -> String {
    let path = name_at(mapped).and(split_host(mapped)).map_or("", |(_, path)| path);
    let folder = path.rsplit_once('/').map(|(folder, _)| folder);
    match (folder, name.strip_prefix("rfc").and_then(url_of_rfc)) {
        (Some("doc/html" | "html" | "id"), _) => mapped.to_owned(),
        (Some("rfc"), _) if mapped.contains("rfc-editor.org") => mapped.to_owned(),
        (Some("archive/id"), _) => format!("{mapped}.html"),
        (_, Some(url)) => url,
        _ => format!("https://datatracker.ietf.org/doc/html/{name}"),
    }
}
