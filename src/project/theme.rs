//! Reads the user's site templates and stylesheet, with the images, fonts and other stylesheets that they use.
//! It also reports the mistakes that would silently leave a part of the theme out of the site.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use percent_encoding::percent_decode_str;
use regex::bytes::Regex;

use super::Config;
use crate::{
    error::{Error, Result},
    finding::{Code, Finding},
    io::{self, FileKind, Files, Search, paths},
    limits,
    site::{self, SiteTheme},
    source::{Place, Source},
    text,
};

/// The file types that are copied into the site. Any other file in the theme's folder is never published.
const ASSET_EXTENSIONS: [&str; 13] =
    ["css", "svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "woff", "woff2", "ttf", "otf"];

/// Captures the URL in a CSS `url(…)` or `@import`, without its query string. It matches comments too, to skip them.
static CSS_URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"/\*.*?\*/|(?:url\(\s*["']?|@import\s*["'])([^"'()?#\n]*[^"'()?#\s])"#));
/// Captures the path in a template's link to a file of the site, as in `{{ root }}logo.svg` or `src="logo.svg"`.
static SITE_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\{#.*?#\}|(?:\{\{-?\s*root\s*-?\}\}|\ssrc=["'])(\w[^"'()<>{}?#,\s]*)"#));
/// Captures the name of a template's block.
static BLOCK_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{#.*?#\}|\{%[-+]?\s*block\s+(\w+)"));

fn pattern(written: &str) -> Regex {
    Regex::new(&format!("(?is-u){written}")).expect("the pattern is valid")
}

/// Returns the bytes that the pattern's group captures in each match.
fn captured<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Range<usize>> {
    pattern.captures_iter(text.as_bytes()).filter_map(|found| Some(found.get(1)?.range()))
}

/// All that could be read of the user's theme.
#[derive(Default)]
pub(super) struct LoadedTheme {
    pub(super) site: SiteTheme,
    /// The error that stopped the reading. It fails only a job that renders the site.
    pub(super) error: Option<Error>,
    pub(super) warnings: Vec<Finding>,
    /// The local files that the stylesheets refer to, whether they exist or not.
    pub(super) named_files: Vec<PathBuf>,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_asset(path: &Path) -> bool {
    ASSET_EXTENSIONS.contains(&&*extension(path))
}

pub(super) fn read(files: &dyn Files, config: &Config) -> LoadedTheme {
    let theme = &config.theme;
    let site = SiteTheme { title: theme.title.clone(), notice: theme.notice.clone(), ..SiteTheme::default() };
    let mut loaded = LoadedTheme { site, ..LoadedTheme::default() };
    let mut read_parts = || -> Result<()> {
        if let Some(folder) = &theme.templates {
            read_folder(files, folder, &config.out, &mut loaded.site)?;
            loaded.warnings = mistakes_in_templates(&loaded.site);
        }
        if let Some(path) = &theme.stylesheet {
            StylesheetBundler { files, theme: &mut loaded, published_names: BTreeMap::new() }
                .add(path, site::OWN_STYLESHEET)?;
        }
        Ok(())
    };
    loaded.error = read_parts().err();
    loaded
}

fn read_folder(files: &dyn Files, folder: &Path, site: &Path, site_theme: &mut SiteTheme) -> Result<()> {
    if !files.is_folder(folder) {
        return Err(Error::cannot("read the templates in", folder, "no such folder"));
    }
    let wanted = |name: &str, kind| {
        !paths::is_clutter(name) && (kind == FileKind::Folder || name.ends_with(".html") || is_asset(name.as_ref()))
    };
    let site = paths::real(site).unwrap_or_default();
    for path in files.files_under(Search::within(folder, wanted)) {
        let path = path?;
        let name = paths::display(path.strip_prefix(folder).unwrap_or(&path));
        if paths::real(&path).is_ok_and(|path| path.starts_with(&site)) {
            continue;
        } else if name.ends_with(".html") || site::BUILT_IN_TEMPLATES.iter().any(|(known, _)| *known == name) {
            Arc::make_mut(&mut site_theme.templates).insert(name, files.read_source(&path)?.text);
        } else {
            site_theme.assets.insert(name, files.read(&path, limits::PAGE_BYTES)?);
        }
    }
    site_theme.templates_folder = folder.to_owned();
    Ok(())
}

/// Finds the templates that nothing uses, the misspelt names of blocks, and the links to files that the theme does not
/// have.
fn mistakes_in_templates(theme: &SiteTheme) -> Vec<Finding> {
    let built_in_names = site::BUILT_IN_TEMPLATES.iter().map(|(name, _)| *name);
    let blocks_of = |text: &'static str| captured(&BLOCK_NAME, text).map(move |span| &text[span]);
    let built_in_blocks: Vec<&str> = site::BUILT_IN_TEMPLATES.iter().flat_map(|(_, text)| blocks_of(text)).collect();
    let mut warnings = Vec::new();
    for (name, written) in theme.templates.iter() {
        let source = Source::new(paths::display(&theme.templates_folder.join(name)), written.clone());
        let others = || theme.templates.iter().filter(|(other, _)| *other != name).map(|(_, text)| text);
        let is_included = others().any(|text| text.contains(name.as_str()));
        if !is_included && built_in_names.clone().all(|known| known != name) {
            let message =
                "this template is not used: no built-in template has its name, and no other template names it";
            let warning = Finding::new(Code::ThemeMistake, Place::file(&source.name), message);
            warnings.push(warning.suggest(text::nearest(name, built_in_names.clone())));
        }
        for span in captured(&BLOCK_NAME, written) {
            let block = &written[span.clone()];
            let is_shared = others().any(|text| captured(&BLOCK_NAME, text).any(|span| &text[span] == block));
            if let Some(meant) = text::nearest(block, built_in_blocks.iter().copied())
                && meant != block
                && !is_shared
            {
                let message = format!("no other template has a block `{block}`, so this one replaces nothing");
                warnings.push(Finding::new(Code::ThemeMistake, source.place(&span), message).suggest(Some(meant)));
            }
        }
        for span in captured(&SITE_PATH, written) {
            let path = percent_decode_str(&written[span.clone()]).decode_utf8_lossy();
            let is_local_asset = !path.contains(':') && is_asset(Path::new(&*path));
            if is_local_asset && !theme.assets.contains_key(&*path) && !site::writes_asset(&path) {
                let near = text::nearest(&path, theme.assets.keys().map(String::as_str));
                warnings.push(missing_file(&source, &span, &theme.templates_folder.join(&*path)).suggest(near));
            }
        }
    }
    warnings
}

fn missing_file(source: &Source, link: &Range<usize>, path: &Path) -> Finding {
    let message = format!("there is no file {}, so this link is broken in the site", paths::display(path));
    Finding::new(Code::ThemeMistake, source.place(link), message)
}

/// Adds a stylesheet to the site's assets, with every local file that it refers to.
struct StylesheetBundler<'a> {
    files: &'a dyn Files,
    theme: &'a mut LoadedTheme,
    /// The name in the site of each file that was already added, by its real path.
    published_names: BTreeMap<PathBuf, String>,
}

impl StylesheetBundler<'_> {
    /// Adds the stylesheet at `path` to the site as `name`. The local files that it refers to are published beside it,
    /// and its URLs are rewritten to match.
    fn add(&mut self, path: &Path, name: &str) -> Result<()> {
        let text = io::decode_lossy(&self.files.read(path, limits::SETTINGS_BYTES)?).into_owned();
        let source = Source::new(paths::display(path), text);
        let (text, mut rewritten, mut done) = (&source.text, String::new(), 0);
        for span in captured(&CSS_URL, text) {
            let address = percent_decode_str(&text[span.clone()]).decode_utf8_lossy();
            self.theme.site.is_partly_remote |= address.starts_with("https://") || address.starts_with("//");
            let used = paths::parent(path).join(&*address);
            if address.starts_with('/') || address.contains(':') || !is_asset(&used) {
                continue;
            }
            self.theme.named_files.push(used.clone());
            // A URL that is left as it is starts from the top of the site.
            let in_site = address.trim_start_matches("./");
            if self.files.kind(&used) == Some(FileKind::File) {
                rewritten.extend([&text[done..span.start], &self.publish(&used)?]);
                done = span.end;
            } else if !self.theme.site.assets.contains_key(in_site) && !site::writes_asset(in_site) {
                self.theme.warnings.push(missing_file(&source, &span, &used));
            }
        }
        self.theme.site.assets.insert(name.to_owned(), (rewritten + &text[done..]).into_bytes());
        Ok(())
    }

    /// Adds a file to the site's assets unless it is there already, and returns its name in the site.
    fn publish(&mut self, path: &Path) -> Result<String> {
        let real = paths::real(path).unwrap_or_else(|_| path.to_owned());
        if let Some(known) = self.published_names.get(&real) {
            return Ok(known.clone());
        }
        let name = format!("custom-{}.{}", self.published_names.len() + 1, extension(path));
        self.published_names.insert(real, name.clone());
        if name.ends_with(".css") {
            self.add(path, &name)?;
        } else {
            self.theme.site.assets.insert(name.clone(), self.files.read(path, limits::PAGE_BYTES)?);
        }
        Ok(name)
    }
}
