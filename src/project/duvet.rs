//! Detects a project that cites its spec in source comments, as the duvet tool does, and derives a config for `init`.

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
/// The folders where duvet stores downloaded specs: the first if it has a config file, and the second if not.
const DOWNLOADS: [&str; 2] = [".duvet/specifications", "specs"];
/// The placeholder URL for a repository whose address is unknown. The `.invalid` domain never resolves.
const UNKNOWN_SITE: &str = "https://repository.invalid";

/// The values for the config template of a project with citations.
#[derive(Serialize)]
pub(super) struct CitationSettings {
    code: BTreeSet<String>,
    kinds: BTreeMap<CitationKind, BTreeSet<String>>,
    code_url: Option<String>,
    pub(super) spec: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DuvetConfig {
    source: Vec<DuvetPattern>,
    requirement: Vec<DuvetPattern>,
    report: BTreeMap<String, DuvetReport>,
}

#[derive(Deserialize)]
struct DuvetPattern {
    pattern: String,
    #[serde(default, rename = "type")]
    kind: CitationKind,
}

#[derive(Deserialize)]
struct DuvetReport {
    #[serde(rename = "blob-link")]
    blob_link: Option<String>,
}

/// Derives the settings from duvet's config and the citations in the working directory. Returns `None` if there are
/// neither.
pub(super) fn settings(files: &dyn Files) -> Result<Option<CitationSettings>> {
    let listed: Vec<String> = files.unignored(Path::new(".")).iter().map(|path| paths::display(path)).collect();
    let citing: Vec<(&str, Vec<String>)> =
        listed.par_iter().filter_map(|path| Some((&**path, links_in(files, path)?))).collect();
    let has_config = files.exists(Path::new(CONFIG));
    if !has_config && citing.is_empty() {
        return Ok(None);
    }
    let DuvetConfig { source, requirement, report } =
        if has_config { read_config(files)? } else { DuvetConfig::default() };

    let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut patterns = BTreeSet::new();
    if source.is_empty() {
        patterns.extend(citing.iter().map(|(path, _)| pattern_for(path)));
    }
    let tables = TABLE_FOLDERS
        .iter()
        .filter(|folder| files.is_folder(Path::new(folder)))
        .map(|folder| format!("{folder}/**/*.toml"));
    patterns.extend(tables);
    kinds.insert(CitationKind::default(), patterns);
    for DuvetPattern { pattern, kind } in source.into_iter().chain(requirement) {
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
    Ok(Some(CitationSettings {
        code: kinds.remove(&CitationKind::default()).unwrap_or_default(),
        kinds,
        code_url,
        spec,
    }))
}

fn read_config(files: &dyn Files) -> Result<DuvetConfig, Finding> {
    let source = files.read_source(Path::new(CONFIG))?;
    let invalid = |error: toml::de::Error| {
        Finding::new(Code::InvalidConfig, source.place(&error.span().unwrap_or(0..0)), error.message())
    };
    toml::from_str(&source.text).map_err(invalid)
}

/// Returns the links of a file's citations, or `None` if it has none. Documentation and data files are skipped, because
/// citations in them are only examples.
fn links_in(files: &dyn Files, path: &str) -> Option<Vec<String>> {
    let is_prose = [".md", ".mdx", ".txt", ".rst", ".html", ".snap", ".json"].iter().any(|end| path.ends_with(end));
    if is_prose {
        return None;
    }
    let bytes = files.read(Path::new(path), limits::PAGE_BYTES).ok()?;
    let source = Source::new(path.to_owned(), io::decode_lossy(&bytes).into_owned());
    let (found, _) = citations::parse(&source, CitationKind::default(), &[]);
    if found.is_empty() {
        return None;
    }
    Some(found.into_iter().map(|citation| citation.link.value).collect())
}

/// Returns a glob for the files with `path`'s extension under its top-level folder, so that new files are read too.
fn pattern_for(path: &str) -> String {
    match (path.split_once('/'), Path::new(path).extension()) {
        (Some((top, _)), Some(end)) => format!("{}/**/*.{}", globset::escape(top), end.display()),
        (None, Some(end)) => format!("*.{}", end.display()),
        (_, None) => globset::escape(path),
    }
}

/// Returns the top-level folder of the spec file that `link` names, where `link` is a path written in the file
/// `citing`.
fn folder_of(files: &dyn Files, citing: &str, link: &str) -> Option<String> {
    let path = link.split('#').next()?;
    let mut places =
        [PathBuf::from(path)].into_iter().chain(Path::new(citing).ancestors().skip(1).map(|above| above.join(path)));
    let file = paths::display(&paths::real(&places.find(|place| files.exists(place))?).ok()?);
    let top = file.split('/').position(|part| part != "..")? + 1;
    Some(if file.split('/').count() > top && Path::new(&file).is_relative() {
        file.split('/').take(top).collect::<Vec<_>>().join("/")
    } else {
        paths::display(paths::parent(Path::new(&file)))
    })
}

/// Finds the folders that hold downloaded specs in subfolders named after hosts, such as `specs/www.rfc-editor.org`.
fn downloads(files: &dyn Files, listed: &[String]) -> BTreeSet<String> {
    let is_host =
        |name: &str| name.rsplit_once('.').is_some_and(|(_, last)| ["org", "com", "io", "net", "dev"].contains(&last));
    let has_host =
        |folder: &&str| files.folders_in(Path::new(folder)).iter().any(|inner| is_host(&paths::display(inner)));
    let above_host = |path: &String| {
        let (folder, rest) = path.strip_suffix(".txt")?.split_once("specs/")?;
        let is_download = is_host(rest.split_once('/')?.0) && (folder.is_empty() || folder.ends_with('/'));
        if is_download { Some(format!("{folder}specs")) } else { None }
    };
    DOWNLOADS.into_iter().filter(has_host).map(str::to_owned).chain(listed.iter().filter_map(above_host)).collect()
}

/// Replaces each `${{ NAME || 'main' }}` in a link with its default value, or with `HEAD` if it has none.
fn without_variables(link: &str) -> String {
    let mut parts = link.split("${{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let (variable, rest) = part.split_once("}}").unwrap_or((part, ""));
        done + variable.split(['\'', '"']).nth(1).unwrap_or("HEAD") + rest
    })
}

/// Returns the GitHub URL of the working directory. Only the repository's name is taken from the git remote, because
/// the remote's URL may contain a password.
pub(super) fn github_url() -> Option<String> {
    let remote = git::run(Path::new("."), &["config", "--get", "remote.origin.url"]).ok()?;
    let name = remote.trim().rsplit_once("github.com")?.1.trim_matches([':', '/']).trim_end_matches(".git");
    let folder = git::run(Path::new("."), &["rev-parse", "--show-prefix"]).ok()?;
    Some(format!("https://github.com/{name}/blob/HEAD/{}", folder.trim()).trim_end_matches('/').to_owned())
}
