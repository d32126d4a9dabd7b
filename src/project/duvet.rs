//! The settings for a project that cites its spec in duvet's way.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    finding::{Code, Finding},
    io::{self, Files, git, paths},
    limits,
    rows::citations::{self, CitationKind},
    source::Source,
    spec::is_web_url,
};

const CONFIG: &str = ".duvet/config.toml";
const TABLE_FOLDERS: [&str; 2] = [".duvet/exceptions", ".duvet/todos"];
/// Where duvet keeps what it fetched, with a config and without.
const DOWNLOADS: [&str; 2] = [".duvet/specifications", "specs"];
/// For a repository whose address is not known. No link to it leads anywhere.
const UNKNOWN_SITE: &str = "https://repository.invalid";

#[derive(Serialize)]
pub(super) struct Settings {
    code: BTreeSet<String>,
    kinds: BTreeMap<CitationKind, BTreeSet<String>>,
    code_url: Option<String>,
    pub(super) spec: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    source: Vec<Pattern>,
    requirement: Vec<Pattern>,
    report: BTreeMap<String, Report>,
}

#[derive(Deserialize)]
struct Pattern {
    pattern: String,
    #[serde(default, rename = "type")]
    kind: CitationKind,
}

#[derive(Deserialize)]
struct Report {
    #[serde(rename = "blob-link")]
    blob_link: Option<String>,
}

/// None unless the working directory has duvet's config, or citations.
pub(super) fn settings(files: &dyn Files) -> Result<Option<Settings>> {
    let listed: Vec<String> = files.unignored(Path::new(".")).iter().map(|path| paths::display(path)).collect();
    let citing: Vec<(&str, Vec<String>)> =
        listed.par_iter().filter_map(|path| Some((&**path, links_in(files, path)?))).collect();
    let config = files.exists(Path::new(CONFIG)).then(|| read_config(files)).transpose()?;
    if config.is_none() && citing.is_empty() {
        return Ok(None);
    }
    let Config { source, requirement, report } = config.unwrap_or_default();

    let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let found = citing.iter().filter(|_| source.is_empty()).map(|(path, _)| pattern_for(path));
    let tables = TABLE_FOLDERS
        .iter()
        .filter(|folder| files.is_folder(Path::new(folder)))
        .map(|folder| format!("{folder}/**/*.toml"));
    kinds.insert(CitationKind::default(), found.chain(tables).collect());
    for Pattern { pattern, kind } in source.into_iter().chain(requirement) {
        kinds.entry(kind).or_default().insert(pattern);
    }

    let code_url =
        report.into_values().find_map(|each| each.blob_link).map(|link| without_variables(&link)).or_else(github_url);
    let site = code_url.as_deref().unwrap_or(UNKNOWN_SITE);
    let links = citing.iter().flat_map(|(path, links)| links.iter().map(move |link| (*path, link)));
    let own = links.filter(|(_, link)| !is_web_url(link)).filter_map(|(path, link)| folder_of(files, path, link));
    let mapped =
        own.map(|folder| if folder == "." { format!("{site}=.") } else { format!("{site}/{folder}={folder}") });
    let spec = mapped.chain(downloads(files, &listed).into_iter().map(|folder| format!("https://={folder}"))).collect();
    Ok(Some(Settings { code: kinds.remove(&CitationKind::default()).unwrap_or_default(), kinds, code_url, spec }))
}

fn read_config(files: &dyn Files) -> Result<Config, Finding> {
    let source = files.read_source(Path::new(CONFIG))?;
    let invalid = |error: toml::de::Error| {
        Finding::new(Code::InvalidConfig, source.place(&error.span().unwrap_or(0..0)), error.message())
    };
    toml::from_str(&source.text).map_err(invalid)
}

/// None for a file without citations. Those in a manual or a log are only examples.
fn links_in(files: &dyn Files, path: &str) -> Option<Vec<String>> {
    let is_prose = [".md", ".mdx", ".txt", ".rst", ".html", ".snap", ".json"].iter().any(|end| path.ends_with(end));
    let bytes = (!is_prose).then(|| files.read(Path::new(path), limits::PAGE_BYTES).ok())??;
    let source = Source::new(path.to_owned(), io::decode_lossy(&bytes).into_owned());
    let (found, _) = citations::parse(&source, CitationKind::default());
    (!found.is_empty()).then(|| found.into_iter().map(|citation| citation.link.value).collect())
}

/// Files like this one under its top folder, so that a new one is read too.
fn pattern_for(path: &str) -> String {
    match (path.split_once('/'), Path::new(path).extension()) {
        (Some((top, _)), Some(end)) => format!("{}/**/*.{}", globset::escape(top), end.display()),
        (None, Some(end)) => format!("*.{}", end.display()),
        (_, None) => globset::escape(path),
    }
}

/// The folder that holds the spec which a file cites by its path.
fn folder_of(files: &dyn Files, citing: &str, link: &str) -> Option<String> {
    let path = link.split('#').next()?;
    let mut places =
        [PathBuf::from(path)].into_iter().chain(Path::new(citing).ancestors().skip(1).map(|above| above.join(path)));
    let file = paths::display(&paths::real(&places.find(|place| files.exists(place))?).ok()?);
    let top = file.split('/').position(|part| part != "..")? + 1;
    Some(if file.split('/').count() > top {
        file.split('/').take(top).collect::<Vec<_>>().join("/")
    } else {
        paths::display(paths::parent(Path::new(&file)))
    })
}

/// The folders that keep documents under their hosts' names.
fn downloads(files: &dyn Files, listed: &[String]) -> BTreeSet<String> {
    let is_host =
        |name: &str| name.rsplit_once('.').is_some_and(|(_, last)| ["org", "com", "io", "net", "dev"].contains(&last));
    let has_host =
        |folder: &&str| files.folders_in(Path::new(folder)).iter().any(|inner| is_host(&paths::display(inner)));
    let above_host = |path: &String| {
        let (folder, rest) = path.strip_suffix(".txt")?.split_once("specs/")?;
        (is_host(rest.split_once('/')?.0) && (folder.is_empty() || folder.ends_with('/')))
            .then(|| format!("{folder}specs"))
    };
    DOWNLOADS.into_iter().filter(has_host).map(str::to_owned).chain(listed.iter().filter_map(above_host)).collect()
}

/// `${{ NAME || 'main' }}` becomes its default, or else the default branch.
fn without_variables(link: &str) -> String {
    let mut parts = link.split("${{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let (variable, rest) = part.split_once("}}").unwrap_or((part, ""));
        done + variable.split(['\'', '"']).nth(1).unwrap_or("HEAD") + rest
    })
}

/// It takes nothing but the repository's name from the remote, which may hold a password.
fn github_url() -> Option<String> {
    let remote = git::run(Path::new("."), &["config", "--get", "remote.origin.url"]).ok()?;
    let name = remote.trim().rsplit_once("github.com")?.1.trim_matches([':', '/']).trim_end_matches(".git");
    let folder = git::run(Path::new("."), &["rev-parse", "--show-prefix"]).ok()?;
    Some(format!("https://github.com/{name}/blob/HEAD/{}", folder.trim()).trim_end_matches('/').to_owned())
}
