//! Chooses which HTML files of a mapped folder are pages, and remembers the files in formats that are not read.
//!
//! A repository of Markdown often holds HTML that is not the spec, such as a demo or a built copy. Such a file is never
//! opened, unless a row links it or `include` names it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Counting,
    format::{self, Site, rfc, route_of, without_extension},
    last_segment, link,
};

/// The source formats from which a generator builds a page with the same name.
const SOURCE_EXTENSIONS: [&str; 7] = ["adoc", "asciidoc", "rst", "bs", "tex", "typ", "org"];
/// The other formats that a row may link.
const OTHER_EXTENSIONS: [&str; 14] =
    ["xml", "txt", "pdf", "doc", "docx", "odt", "epub", "json", "yaml", "yml", "proto", "ts", "cddl", "abnf"];

/// What the project says about which files are pages.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) counting: &'a Counting,
    /// Lists the links of all rows and citations. It is called only for a folder that has HTML beside its spec.
    pub(crate) links: &'a (dyn Fn() -> Vec<String> + Sync),
}

/// A file that a site publishes.
#[derive(Clone, Copy)]
pub(super) struct Published<'a> {
    /// The file's path in the mapped folder.
    pub(super) path: &'a str,
    /// The file's path from the top of the site.
    pub(super) source: &'a str,
    /// Whether it is an HTML file that is read only because a row links it. A moved quote is not looked for across such
    /// a file and the rest of the spec.
    pub(super) is_apart: bool,
}

/// Removes the HTML files that are no part of the spec. `top` is the mapped folder's path.
///
/// Returns whether the folder's HTML is its spec, which is so if no other page has a statement.
pub(super) fn choose_html(
    files: &mut Vec<Published>,
    (site, top): (&Site, &str),
    wanted: Wanted,
    has_statement: impl Fn(&Published) -> bool,
) -> bool {
    let (html, others): (Vec<Published>, Vec<Published>) = files.iter().partition(|file| format::is_html(file.source));
    if html.is_empty() {
        return files.is_empty();
    }
    let url = |file: &Published| link::page_url(&site.url, file.source);
    let fits = |pattern: &super::PagePattern, file: &Published| {
        let whole = format!("{top}/{}", file.path);
        let from_config = whole.strip_prefix(&wanted.counting.base).unwrap_or(&whole);
        pattern.fits(&[file.path, from_config, file.source, route_of(file.source), &url(file)])
    };
    let is_spec = |file: &&Published| {
        !super::names_history(last_segment(route_of(file.source)))
            && !wanted.counting.exclude.iter().any(|pattern| fits(pattern, file))
    };
    if !others.iter().filter(is_spec).any(&has_statement) {
        return true;
    }
    // A pattern such as `docs` is about the Markdown in that folder, and does not name the HTML beside it.
    let includes: Vec<_> =
        wanted.counting.include.iter().filter(|pattern| !others.iter().any(|file| fits(pattern, file))).collect();
    let linked = LinkedPaths::new(site, (wanted.links)());
    let by_route: FxHashMap<&str, &Published> = others.iter().map(|file| (route_of(file.source), file)).collect();
    *files = others.clone();
    for file in html {
        // If `wire.md` exists, a link to `wire.html` means that file. `index.html` takes its folder's address from a
        // README only if it has rules.
        let has_own_address = || {
            by_route.get(route_of(file.source)).is_none_or(|other| {
                without_extension(other.source) != without_extension(file.source)
                    && !site.markdown.has_known_address()
                    && has_statement(&file)
            })
        };
        if includes.iter().any(|pattern| fits(pattern, &file)) {
            files.push(file);
        } else if linked.reach(site, &file) && has_own_address() {
            files.push(Published { is_apart: true, ..file });
        }
    }
    false
}

/// What the rows and citations link to: paths within the site, names of RFCs, and paths of files.
struct LinkedPaths(FxHashSet<String>);

impl LinkedPaths {
    fn new(site: &Site, links: Vec<String>) -> Self {
        let mut paths = FxHashSet::default();
        for link in &links {
            let address = link.trim().split(['#', '?']).next().unwrap_or_default();
            paths.extend(rfc::name_at(address));
            if link::is_web_url(address) {
                paths.extend(link::path_in(&site.url, address).and_then(link::clean_path));
            } else {
                // A citation's path may start in any folder above the file.
                paths.insert(address.to_owned());
                paths.extend(address.match_indices('/').map(|(at, _)| address[at + 1..].to_owned()));
            }
        }
        Self(paths)
    }

    fn reach(&self, site: &Site, file: &Published) -> bool {
        let addresses = site.format_of(file.source).addresses(file.source);
        let mut names = addresses.into_iter().chain(rfc::document_in(site, file.source));
        names.any(|name| self.0.contains(name.trim_matches('/')))
    }
}

/// Whether a file has a format that specs are written in, and that is not read.
pub(super) fn is_unread_format(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    SOURCE_EXTENSIONS.iter().chain(&OTHER_EXTENSIONS).any(|known| known.eq_ignore_ascii_case(extension))
}

/// The files of a site that are in formats that are not read, by their paths in the site.
pub(super) struct UnreadFiles(pub(super) FxHashSet<String>);

impl UnreadFiles {
    /// Finds the file that a path in the site names, or that the page at this path is built from.
    pub(super) fn at(&self, path: &str) -> Option<&str> {
        if self.0.is_empty() {
            return None;
        }
        let stems = [without_extension(path).to_owned(), format!("{path}/index").trim_start_matches('/').to_owned()];
        let sources = stems.iter().flat_map(|stem| SOURCE_EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
        std::iter::once(path.to_owned()).chain(sources).find_map(|name| self.0.get(&name)).map(String::as_str)
    }
}
