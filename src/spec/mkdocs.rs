//! What a `mkdocs.yml` says about its site's pages and addresses.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{
    folder::{Folder, Settings},
    link, mount,
    redirects::Redirects,
    syntax::{Flavor, MkDocs, Slugify},
};
use crate::{
    finding::{Code, Finding},
    io::paths,
    source::Source,
    yaml::{self, Node},
};

pub(super) const FILES: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];

struct Config {
    source: Source,
    root: Node,
}

/// For a file at the top of the mapped folder.
pub(super) fn within(folder: Folder, file: &str) -> Result<Settings, Finding> {
    let config = Config::read(folder, file)?;
    let outside = || {
        let place = config.source.place(&config.root.get("docs_dir").map_or(0..0, |node| node.span.clone()));
        Finding::new(Code::InvalidSpec, place, "`docs_dir` is outside the spec folder").help("map that folder itself")
    };
    let docs = link::clean_path(config.docs_dir())
        .map(String::from)
        .filter(|_| Path::new(config.docs_dir()).is_relative())
        .ok_or_else(outside)?;
    Ok(Settings { docs: if docs.is_empty() { docs } else { docs + "/" }, ..config.settings() })
}

/// None unless the folder above has a file whose `docs_dir` is this folder.
pub(super) fn above(folder: Folder) -> Result<Option<Settings>, Finding> {
    let path =
        if folder.path.file_name().is_some() { paths::parent(folder.path).to_owned() } else { folder.path.join("..") };
    let parent = Folder { path: &path, ..folder };
    let Some(file) = FILES.into_iter().find(|file| folder.files.exists(&path.join(file))) else { return Ok(None) };
    let config = Config::read(parent, file)?;
    let is_served = paths::real(&path.join(config.docs_dir())).ok() == paths::real(folder.path).ok();
    Ok(is_served.then(|| config.settings()))
}

impl Config {
    fn read(folder: Folder, file: &str) -> Result<Self, Finding> {
        let source = folder.files.read_source(&folder.path.join(file))?;
        Ok(Self { root: yaml::parse(&source)?, source })
    }

    /// `!ENV [NAME, default]` has its default, and `!ENV NAME` nothing, since outputs never depend on the environment.
    fn setting<'a>(&self, node: &'a Node, key: &str) -> Option<&'a str> {
        let value = node.get(key)?;
        match value.items() {
            [_, .., default] => default.text(),
            _ => value.text().filter(|_| !self.written(node, key).contains("!ENV")),
        }
    }

    /// The line of a key, with the tag that its node lacks.
    fn written(&self, node: &Node, key: &str) -> &str {
        let rest = node.entry(key).and_then(|(name, _)| self.source.text.get(name.span.start..));
        rest.and_then(|rest| rest.lines().next()?.split(" #").next()).unwrap_or_default()
    }

    fn docs_dir(&self) -> &str {
        self.setting(&self.root, "docs_dir").unwrap_or("docs")
    }

    /// The options of an extension or a plugin that is on. Their list may also be a mapping.
    fn options(&self, list: &str, wanted: &str) -> Option<&Node> {
        let list = self.root.get(list)?;
        let is_wanted =
            |name: &Node| name.text().is_some_and(|name| name.trim_start_matches("markdown.extensions.") == wanted);
        let mut entries = list.items().iter().chain([list]).flat_map(Node::entries);
        entries
            .find(|(name, _)| is_wanted(name))
            .map(|(_, options)| options)
            .or(list.items().iter().find(|item| is_wanted(item)))
    }

    fn settings(&self) -> Settings {
        let is_on = |extension: &str| self.options("markdown_extensions", extension).is_some();
        let toc = self.options("markdown_extensions", "toc");
        let is_off = |value: &str| ["false", "no", "off"].contains(&&*value.to_lowercase());
        let site = MkDocs {
            has_directory_urls: !self.setting(&self.root, "use_directory_urls").is_some_and(is_off),
            // The file that this one inherits from is not read, and most have the extension.
            has_attribute_lists: ["attr_list", "extra", "pymdownx.extra"].into_iter().any(is_on)
                || self.root.get("INHERIT").is_some(),
            has_emoji: is_on("pymdownx.emoji"),
            slugify: toc.map_or(Slugify::Ascii, |toc| self.slugify(toc)),
            separator: toc.and_then(|toc| self.setting(toc, "separator")?.chars().next()).unwrap_or('-'),
        };
        Settings {
            flavor: Flavor::MkDocs(site),
            docs: String::new(),
            redirects: self.redirects(site),
            excluded: self.excluded(),
        }
    }

    fn slugify(&self, toc: &Node) -> Slugify {
        let function = self.written(toc, "slugify");
        let case = || toc.get("slugify")?.get("kwds")?.get("case")?.text();
        if function.contains("pymdownx.slugs.slugify") {
            Slugify::Pymdownx { keeps_case: case().is_none_or(|case| case == "none") }
        } else if function.contains("pymdownx.slugs.") {
            Slugify::Pymdownx { keeps_case: function.contains("_cased") }
        } else if function.contains("slugify_unicode") {
            Slugify::Unicode
        } else {
            Slugify::Ascii
        }
    }

    fn redirects(&self, site: MkDocs) -> Redirects {
        let maps = self.options("plugins", "redirects").and_then(|options| options.get("redirect_maps"));
        let pair = |(from, to): &(Node, Node)| {
            let (from, to) = (from.text()?, to.text()?);
            let (page, anchor) = to.split_at(to.find('#').unwrap_or(to.len()));
            let to = if link::is_web_url(to) { to.to_owned() } else { site.address_of(page) + anchor };
            Some((site.address_of(from), to))
        };
        maps.map_or(&[][..], Node::entries).iter().filter_map(pair).collect()
    }

    fn excluded(&self) -> Option<Gitignore> {
        let mut patterns = GitignoreBuilder::new("");
        let lists = ["exclude_docs", "draft_docs"].into_iter().filter_map(|key| self.setting(&self.root, key));
        for line in ["/templates/"].into_iter().chain(lists.flat_map(str::lines)) {
            // A pattern that is not valid leaves out nothing.
            let _ = patterns.add_line(None, line.split(" #").next().unwrap_or_default().trim());
        }
        patterns.build().ok()
    }
}

impl MkDocs {
    /// Where the built site has a file of `docs_dir`.
    pub(super) fn address_of(self, path: &str) -> String {
        let (route, stem) = (mount::route_of(path), mount::without_extension(path));
        let folder = if route.is_empty() { String::new() } else { format!("{route}/") };
        match (self.has_directory_urls, route == stem) {
            (true, _) => folder,
            (false, true) => format!("{stem}.html"),
            (false, false) => folder + "index.html",
        }
    }
}
