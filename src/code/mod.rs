//! Reads the source files of the suite and the implementations, to find their citations and where each check id
//! is written.

mod mentions;
mod packages;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobSetBuilder};
pub(crate) use mentions::Mention;
pub(crate) use packages::Package;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    error::{Error, Result},
    finding::{Code, Finding},
    io::{self, Files, paths},
    limits,
    rows::citations::{self, CitationKind, CitationPattern, SourceFile},
    source::{Place, Source},
    spec::Spec,
};

/// The settings that say which source files to read, and the URL at which they are published.
#[derive(Debug, Clone, Default)]
pub(crate) struct CodeConfig {
    /// The folder that the globs start from.
    pub(crate) base: PathBuf,
    pub(crate) globs: Vec<String>,
    /// Whether `--code` gave the globs, in place of those in the config.
    pub(crate) is_from_flag: bool,
    pub(crate) url: Option<String>,
    /// Further globs, each with the kind that a citation in its files has by default.
    pub(crate) kinds: Vec<(CitationKind, String)>,
    pub(crate) citation_patterns: Vec<CitationPattern>,
}

impl CodeConfig {
    fn patterns(&self) -> impl Iterator<Item = (CitationKind, &str)> {
        let plain = self.globs.iter().map(|glob| (CitationKind::default(), glob.as_str()));
        plain.chain(self.kinds.iter().map(|(kind, glob)| (*kind, glob.as_str())))
    }

    /// The folders or files that the patterns start at.
    pub(crate) fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let of_patterns = self.citation_patterns.iter().flat_map(|pattern| &pattern.globs).map(String::as_str);
        self.patterns().map(|(_, glob)| glob).chain(of_patterns).map(|glob| split_pattern(&self.base, glob).0)
    }
}

#[derive(Default)]
pub(crate) struct Codebase {
    /// The source files, ordered by path.
    pub(crate) files: Vec<SourceFile>,
}

impl Codebase {
    /// Reads the files that the patterns match, except those that git ignores and sep-trace's own (`is_own`).
    pub(crate) fn read(
        files: &dyn Files,
        config: &CodeConfig,
        is_own: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Result<(Self, Vec<Finding>)> {
        let (mut paths, mut findings) = (BTreeMap::new(), Vec::new());
        let find = |(kind, glob)| Ok((kind, glob, matching(files, &config.base, glob)?));
        for (kind, glob, found) in
            config.patterns().collect::<Vec<_>>().into_par_iter().map(find).collect::<Result<Vec<_>>>()?
        {
            if found.is_empty() {
                findings.push(unused(glob));
            }
            paths.extend(found.into_iter().filter(|path| !is_own(path)).map(|path| (path, kind)));
        }
        let mut patterns_of: FxHashMap<PathBuf, Vec<&CitationPattern>> = FxHashMap::default();
        for pattern in &config.citation_patterns {
            let mut own = FxHashSet::default();
            for glob in &pattern.globs {
                let found = matching(files, &config.base, glob)?;
                if found.is_empty() {
                    findings.push(unused(glob));
                }
                own.extend(found.into_iter().filter(|path| !is_own(path)));
            }
            for path in own {
                paths.entry(path.clone()).or_default();
                patterns_of.entry(path).or_default().push(pattern);
            }
        }
        let read = |(path, &kind): (&PathBuf, &CitationKind)| {
            let within = paths::display(path.strip_prefix(&config.base).unwrap_or(path));
            let url = config.url.as_ref().map(|url| crate::spec::page_url(url.trim_end_matches('/'), &within));
            let source = read_text(files, path)?;
            let (citations, problems) =
                citations::parse(&source, kind, patterns_of.get(path).map_or(&[], Vec::as_slice));
            // A NUL shows a file to be binary, unless it has citations.
            let is_text = !citations.is_empty() || memchr::memchr(0, source.text.as_bytes()).is_none();
            let has_cited_test = citations.iter().any(|citation| citation.kind == CitationKind::Test);
            let package = packages::package_of(files, path, has_cited_test);
            let file = SourceFile { path: path.clone(), source, url, citations, package };
            Ok(if is_text { Some((file, problems)) } else { None })
        };
        let mut codebase = Self::default();
        for read in paths.par_iter().map(read).collect::<Vec<Result<_, Finding>>>() {
            match read {
                Ok(Some((file, problems))) => {
                    codebase.files.push(file);
                    findings.extend(problems);
                }
                Ok(None) => {}
                Err(finding) => findings.push(finding),
            }
        }
        Ok((codebase, findings))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.source.name == name)
    }

    /// The link of each citation, as it is written.
    pub(crate) fn links(&self) -> impl Iterator<Item = &str> {
        let citations = self.files.iter().flat_map(|file| &file.citations);
        citations.map(|citation| citation.link.value.as_str()).filter(|link| !link.is_empty())
    }

    /// Gives each citation the URL that its link means. A link may be a file's path, or use duvet's name for a heading.
    pub(crate) fn resolve_links(&mut self, spec: &Spec) {
        let links: FxHashSet<&str> = self.links().collect();
        let urls: FxHashMap<String, String> =
            links.into_par_iter().filter_map(|link| Some((link.to_owned(), spec.url_of_cited(link)?))).collect();
        for citation in self.files.iter_mut().flat_map(|file| &mut file.citations) {
            citation.url = urls.get(&citation.link.value).unwrap_or(&citation.link.value).clone();
        }
    }
}

fn unused(glob: &str) -> Finding {
    Finding::new(Code::UnusedPattern, Place::file(glob), "not read: no file matches this pattern of source files")
}

fn read_text(files: &dyn Files, path: &Path) -> Result<Source, Finding> {
    Ok(Source::new(files.name(path), io::decode_lossy(&files.read(path, limits::PAGE_BYTES)?).into_owned()))
}

/// Splits a glob into the folder before its first wildcard, and the rest.
/// Without a wildcard it names a file or a whole folder.
fn split_pattern(base: &Path, glob: &str) -> (PathBuf, String) {
    let glob = glob.replace('\\', "/");
    let wild =
        glob.find(['*', '?', '[', '{']).map_or(glob.len(), |at| glob[..at].rfind('/').map_or(0, |slash| slash + 1));
    let root = base.join(&glob[..wild]);
    let rest = if wild == glob.len() { "**" } else { &glob[wild..] };
    (if root.as_os_str().is_empty() { ".".into() } else { root }, rest.to_owned())
}

fn matching(files: &dyn Files, base: &Path, glob: &str) -> Result<Vec<PathBuf>> {
    let (root, pattern) = split_pattern(base, glob);
    if files.kind(&root) == Some(io::FileKind::File) {
        return Ok(vec![root]);
    }
    let invalid =
        |cause: globset::Error| Error::CannotRun(format!("`{glob}` is no pattern of files: {}", cause.kind()));
    let pattern = GlobBuilder::new(&pattern).literal_separator(true).build().map_err(invalid)?;
    let matcher = GlobSetBuilder::new().add(pattern).build().map_err(invalid)?;
    let found = files
        .unignored(&root)
        .into_iter()
        .filter(|path| path.strip_prefix(&root).is_ok_and(|inner| matcher.is_match(inner)));
    Ok(found.map(|path| path.strip_prefix(".").map(Path::to_owned).unwrap_or(path)).collect())
}
