//! The many addresses of one RFC or Internet-Draft.

use super::link::{after_start, without_scheme};

/// The folders of each host that hold documents. A `www.` before the host is optional.
const PLACES: [(&str, &[&str]); 4] = [
    ("rfc-editor.org", &["rfc", "info", "rfc/inline-errata", "pdfrfc", "internet-drafts"]),
    ("datatracker.ietf.org", &["doc", "doc/html", "doc/pdf", "doc/id"]),
    ("tools.ietf.org", &["html", "rfc", "id", "pdf"]),
    ("ietf.org", &["rfc", "id", "archive/id", "internet-drafts"]),
];

/// The folders that hold documents on a URL's host, and the rest of the URL.
fn place(url: &str) -> Option<(&'static [&'static str], &str)> {
    let address = without_scheme(url)?;
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let bare = after_start(host, "www.").unwrap_or(host);
    let (_, folders) = PLACES.iter().find(|(known, _)| known.eq_ignore_ascii_case(bare))?;
    Some((folders, path.trim_end_matches('/')))
}

pub(super) fn is_host(url: &str) -> bool {
    place(url).is_some()
}

/// `rfc791` for `RFC0791.txt`, or a draft's name.
pub(super) fn name_of_file(file: &str) -> Option<String> {
    let file = file.to_ascii_lowercase();
    let stem =
        [".pdf", ".html", ".txt", ".xml"].iter().fold(&*file, |stem, end| stem.strip_suffix(end).unwrap_or(stem));
    match stem.strip_prefix("rfc") {
        Some(number) => Some(format!("rfc{}", number_of(number)?)),
        None => stem.starts_with("draft-").then(|| stem.to_owned()),
    }
}

fn number_of(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// A draft's name without its version, if it has one.
pub(super) fn unversioned(name: &str) -> Option<&str> {
    let is_version = |last: &str| last == "latest" || (last.len() == 2 && number_of(last).is_some());
    name.rsplit_once('-').filter(|(_, last)| is_version(last)).map(|(stem, _)| stem)
}

/// The name of the document at a URL without query or fragment.
pub(super) fn name_at(url: &str) -> Option<String> {
    let (folders, path) = place(url)?;
    let (folder, file) = path.rsplit_once('/')?;
    if folders.contains(&folder) {
        return name_of_file(file);
    }
    // The datatracker's `doc/NAME/04`.
    let name = format!("{}-{file}", name_of_file(folder.strip_prefix("doc/")?)?);
    unversioned(&name).is_some().then_some(name)
}

pub(super) fn url_of_rfc(digits: &str) -> Option<String> {
    Some(format!("https://www.rfc-editor.org/rfc/rfc{}", number_of(digits)?))
}

/// The address at which a document's anchors work: the one that it is mapped at, if that is one.
pub(super) fn url_of(name: &str, mapped: &str) -> String {
    let folder =
        place(mapped).and_then(|(_, path)| Some(path.rsplit_once('/')?.0)).filter(|_| name_at(mapped).is_some());
    match (folder, name.strip_prefix("rfc").and_then(url_of_rfc)) {
        (Some("doc/html" | "html" | "id"), _) => mapped.to_owned(),
        (Some("rfc"), _) if mapped.contains("rfc-editor.org") => mapped.to_owned(),
        (Some("archive/id"), _) => format!("{mapped}.html"),
        (_, Some(url)) => url,
        _ => format!("https://datatracker.ietf.org/doc/html/{name}"),
    }
}
