//! Reads the user's site templates and stylesheet, with the images, fonts and other stylesheets that they use.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use percent_encoding::percent_decode_str;
use regex::bytes::Regex;

use super::Config;
use crate::{
    error::{Error, Result},
    io::{self, FileKind, Files, Search, paths},
    limits,
    site::{self, SiteTheme},
};

/// The file types that are copied into the site. Any other file in the theme's folder is never published.
const ASSET_EXTENSIONS: [&str; 13] =
    ["css", "svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "woff", "woff2", "ttf", "otf"];

/// Matches the URL in a CSS `url(…)` or `@import`, without its query string.
static CSS_URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)(?:url\(\s*["']?|@import\s*["'])([^"'()?#\n]*[^"'()?#\s])"#).expect("the pattern is valid")
});

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_asset(path: &Path) -> bool {
    ASSET_EXTENSIONS.contains(&&*extension(path))
}

pub(super) fn read(files: &dyn Files, config: &Config) -> Result<SiteTheme> {
    let theme = &config.theme;
    let mut site_theme = SiteTheme { title: theme.title.clone(), notice: theme.notice.clone(), ..SiteTheme::default() };
    if let Some(folder) = &theme.templates {
        read_folder(files, folder, &config.out, &mut site_theme)?;
    }
    if let Some(path) = &theme.stylesheet {
        StylesheetBundler { files, site_theme: &mut site_theme, published_names: BTreeMap::new() }
            .add(path, site::OWN_STYLESHEET)?;
    }
    Ok(site_theme)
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
        } else if name.ends_with(".html") || site::is_template(&name) {
            Arc::make_mut(&mut site_theme.templates).insert(name, files.read_source(&path)?.text);
        } else {
            site_theme.assets.insert(name, files.read(&path, limits::PAGE_BYTES)?);
        }
    }
    site_theme.templates_folder = folder.to_owned();
    Ok(())
}

/// Adds a stylesheet to the site's assets, with every local file that it refers to.
struct StylesheetBundler<'a> {
    files: &'a dyn Files,
    site_theme: &'a mut SiteTheme,
    /// The name in the site of each file that was already added, by its real path.
    published_names: BTreeMap<PathBuf, String>,
}

impl StylesheetBundler<'_> {
    /// Adds the stylesheet at `path` to the site as `name`. The local files that it refers to are published beside it,
    /// and its URLs are rewritten to match.
    fn add(&mut self, path: &Path, name: &str) -> Result<()> {
        let text = io::decode_lossy(&self.files.read(path, limits::SETTINGS_BYTES)?).into_owned();
        let (mut rewritten, mut done) = (String::new(), 0);
        for span in CSS_URL.captures_iter(text.as_bytes()).filter_map(|found| Some(found.get(1)?.range())) {
            let address = &text[span.clone()];
            self.site_theme.is_partly_remote |= address.starts_with("https://") || address.starts_with("//");
            let used = paths::parent(path).join(&*percent_decode_str(address).decode_utf8_lossy());
            if !address.starts_with('/') && is_asset(&used) && self.files.kind(&used) == Some(FileKind::File) {
                rewritten.extend([&text[done..span.start], &self.publish(&used)?]);
                done = span.end;
            }
        }
        self.site_theme.assets.insert(name.to_owned(), (rewritten + &text[done..]).into_bytes());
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
            self.site_theme.assets.insert(name.clone(), self.files.read(path, limits::PAGE_BYTES)?);
        }
        Ok(name)
    }
}
