//! Markdown as MkDocs publishes it, with the settings of a site's `mkdocs.yml`.

use std::{path::Path, sync::Arc};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;
use unicode_general_category::get_general_category;
use unicode_normalization::UnicodeNormalization;

use super::{Format, Site, route_of, without_extension};
use crate::{
    finding::{Code, Finding},
    io::paths,
    source::Source,
    spec::{
        folder::Folder,
        link,
        page::Page,
        parse::{self, Dialect, PythonExtensions},
        redirects::{Redirect, Redirects},
        slug,
    },
    yaml::{self, Node},
};

pub(super) const SETTINGS_FILES: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];

#[derive(Debug)]
struct MkDocs {
    has_directory_urls: bool,
    extensions: PythonExtensions,
    slugify: Slugify,
    separator: char,
}

/// The function that the `toc` extension makes ids with.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Slugify {
    Ascii,
    Unicode,
    Pymdownx { keeps_case: bool },
}

impl Format for MkDocs {
    fn parse(&self, path: &str, source: &str) -> Result<Page, Finding> {
        let dialect = Dialect {
            heading_id: &|slugs, heading, _| slugs.numbered_as_python(self.slug(heading)),
            takes_custom_ids: self.extensions.has_attribute_lists,
            names_html_headings: false,
            python_extensions: Some(self.extensions),
            ..Dialect::default()
        };
        parse::markdown(path, source, dialect)
    }

    fn addresses(&self, path: &str) -> Vec<String> {
        let (route, stem) = (route_of(path), without_extension(path));
        match (self.has_directory_urls, route == stem) {
            (true, _) => vec![format!("{route}/"), format!("{route}/index.html")],
            (false, true) => vec![format!("{route}.html"), route.to_owned()],
            (false, false) => vec![format!("{route}/index.html"), route.to_owned()],
        }
    }
}

impl MkDocs {
    fn slug(&self, heading: &str) -> String {
        let Self { slugify, separator, .. } = *self;
        let is_word = |character: char| {
            character == '_' || get_general_category(character).abbreviation().starts_with(['L', 'N'])
        };
        if let Slugify::Pymdownx { keeps_case } = slugify {
            let text: String = heading.trim().nfc().collect();
            let text = if keeps_case { text } else { text.to_lowercase() };
            let kept = text.chars().filter(|&character| is_word(character) || matches!(character, '-' | ' '));
            return kept.map(|character| if character == ' ' { separator } else { character }).collect();
        }
        let mut text = if slugify == Slugify::Ascii { slug::ascii(heading) } else { heading.to_owned() };
        text.retain(|character| is_word(character) || character.is_whitespace() || character == '-');
        slug::with_separator(&text.trim().to_lowercase(), separator, char::is_whitespace)
    }
}

/// A parsed `mkdocs.yml`.
struct MkDocsConfig {
    source: Source,
    root: Node,
}

/// Applies the `mkdocs.yml` at the top of the mapped folder to a site. `listed` are the folder's files.
pub(super) fn configure(site: Site, folder: Folder, settings: &str, listed: &[String]) -> Result<Site, Finding> {
    let config = MkDocsConfig::read(folder, settings)?;
    let docs = match link::clean_path(config.docs_dir()) {
        Some(docs) if Path::new(config.docs_dir()).is_relative() => docs,
        _ => {
            let place = config.source.place(&config.root.get("docs_dir").map_or(0..0, |node| node.span.clone()));
            let finding = Finding::new(Code::InvalidSpec, place, "`docs_dir` is outside the spec folder");
            return Err(finding.help("map that folder itself"));
        }
    };
    Ok(config.apply(Site { docs: if docs.is_empty() { docs } else { docs + "/" }, ..site }, listed))
}

/// Applies the `mkdocs.yml` in the parent folder, if there is one whose `docs_dir` is the mapped folder.
pub(super) fn configure_from_parent(site: Site, folder: Folder, listed: &[String]) -> Result<Site, Finding> {
    let path =
        if folder.path.file_name().is_some() { paths::parent(folder.path).to_owned() } else { folder.path.join("..") };
    let settings = SETTINGS_FILES.into_iter().find(|file| folder.files.exists(&path.join(file)));
    let Some(settings) = settings else { return Ok(site) };
    let config = MkDocsConfig::read(Folder { path: &path, ..folder }, settings)?;
    let is_published = paths::real(&path.join(config.docs_dir())).ok() == paths::real(folder.path).ok();
    Ok(if is_published { config.apply(site, listed) } else { site })
}

impl MkDocsConfig {
    fn read(folder: Folder, file: &str) -> Result<Self, Finding> {
        let source = folder.files.read_source(&folder.path.join(file))?;
        Ok(Self { root: yaml::parse(&source)?, source })
    }

    /// Reads a setting. For `!ENV [NAME, default]` it takes the default, since no output may depend on the environment.
    fn setting<'a>(&self, node: &'a Node, key: &str) -> Option<&'a str> {
        let value = node.get(key)?;
        match value.items() {
            [_, .., default] => default.text(),
            _ if self.written(node, key).contains("!ENV") => None,
            _ => value.text(),
        }
    }

    /// The source line of a key. It shows the YAML tag, which the parsed node lacks.
    fn written(&self, node: &Node, key: &str) -> &str {
        let rest = node.entry(key).and_then(|(name, _)| self.source.text.get(name.span.start..));
        rest.and_then(|rest| rest.lines().next()?.split(" #").next()).unwrap_or_default()
    }

    fn docs_dir(&self) -> &str {
        self.setting(&self.root, "docs_dir").unwrap_or("docs")
    }

    /// The options of an extension or plugin, if it is turned on. `list` names a YAML list or mapping.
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

    fn apply(&self, site: Site, listed: &[String]) -> Site {
        let is_on = |extension: &str| self.options("markdown_extensions", extension).is_some();
        let toc = self.options("markdown_extensions", "toc");
        let is_off = |value: &str| ["false", "no", "off"].contains(&&*value.to_lowercase());
        // The file that `INHERIT` names is not read, and most such files turn on what `extra` does.
        let has_extra = is_on("extra") || is_on("pymdownx.extra") || self.root.get("INHERIT").is_some();
        let smarty = self.options("markdown_extensions", "smarty");
        let truly_sane = self.options("markdown_extensions", "mdx_truly_sane_lists");
        let nested_indent = |options| self.setting(options, "nested_indent")?.parse().ok().filter(|&indent| indent > 0);
        let extensions = PythonExtensions {
            has_attribute_lists: has_extra || is_on("attr_list"),
            has_emoji: is_on("pymdownx.emoji"),
            has_abbreviations: has_extra || is_on("abbr"),
            has_footnotes: has_extra || is_on("footnotes"),
            has_smart_dashes: smarty.is_some_and(|smarty| !self.setting(smarty, "smart_dashes").is_some_and(is_off)),
            has_inline_highlighting: is_on("pymdownx.inlinehilite"),
            has_marks: is_on("pymdownx.mark"),
            has_carets: is_on("pymdownx.caret"),
            has_tildes: is_on("pymdownx.tilde"),
            has_critic_markup: is_on("pymdownx.critic"),
            has_sane_lists: truly_sane.is_some() || is_on("sane_lists") || is_on("pymdownx.fancylists"),
            has_fancy_lists: is_on("pymdownx.fancylists"),
            has_breakless_lists: is_on("mdx_breakless_lists"),
            list_indent: truly_sane.map(|options| nested_indent(options).unwrap_or(2)),
        };
        let format = MkDocs {
            has_directory_urls: !self.setting(&self.root, "use_directory_urls").is_some_and(is_off),
            extensions,
            slugify: toc.map_or(Slugify::Ascii, |toc| self.slugify(toc)),
            separator: toc.and_then(|toc| self.setting(toc, "separator")?.chars().next()).unwrap_or('-'),
        };
        let unpublished = self.unpublished(listed.iter().filter_map(|path| path.strip_prefix(&site.docs)).collect());
        Site { unpublished, redirects: self.redirects(&format), markdown: Arc::new(format), ..site }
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

    fn redirects(&self, format: &MkDocs) -> Redirects {
        let maps = self.options("plugins", "redirects").and_then(|options| options.get("redirect_maps"));
        let redirect = |(from, to): &(Node, Node)| {
            let (page, anchor) = link::split_anchor(to.text()?);
            let page = if link::is_web_url(page) { page.to_owned() } else { format.addresses(page).remove(0) };
            Some(Redirect { source: format.addresses(from.text()?).remove(0), destination: page + anchor })
        };
        Redirects::new(maps.map_or(&[][..], Node::entries).iter().filter_map(redirect).collect())
    }

    /// The files that the settings exclude, and each `README.md` that has an `index.md` beside it.
    fn unpublished(&self, files: FxHashSet<&str>) -> FxHashSet<String> {
        let mut patterns = GitignoreBuilder::new("");
        let lists = ["exclude_docs", "draft_docs"].into_iter().filter_map(|key| self.setting(&self.root, key));
        for line in ["/templates/"].into_iter().chain(lists.flat_map(str::lines)) {
            // An invalid pattern excludes nothing.
            let _ = patterns.add_line(None, line.split(" #").next().unwrap_or_default().trim());
        }
        let patterns = patterns.build().unwrap_or_else(|_| Gitignore::empty());
        let stems: FxHashSet<&str> = files.iter().map(|file| without_extension(file)).collect();
        let is_unpublished = |file: &&&str| {
            let index = without_extension(file).strip_suffix("README").map(|folder| format!("{folder}index"));
            index.is_some_and(|index| stems.contains(&*index))
                || patterns.matched_path_or_any_parents(file, false).is_ignore()
        };
        files.iter().filter(is_unpublished).map(|&file| file.to_owned()).collect()
    }
}
