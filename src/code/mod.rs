//! The suite's and the implementations' source files: where each id is written, and what they cite.

mod mentions;

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use globset::{GlobBuilder, GlobSetBuilder};
pub(crate) use mentions::Spot;
use rayon::prelude::*;

use crate::{
    conventions::Conventions,
    error::{Error, Result},
    finding::{Code, Finding},
    io::{self, Files, paths},
    limits,
    rows::{
        RequirementFile,
        citations::{self, CitationKind},
    },
    source::{Place, Source},
};

/// Which files, and where they are published.
#[derive(Debug, Clone, Default)]
pub(crate) struct CodeConfig {
    /// The folder that the globs start from.
    pub(crate) base: PathBuf,
    pub(crate) globs: Vec<String>,
    pub(crate) url: Option<String>,
    /// More files, in which a citation that names no kind has this one.
    pub(crate) kinds: Vec<(CitationKind, String)>,
}

impl CodeConfig {
    fn patterns(&self) -> impl Iterator<Item = (CitationKind, &str)> {
        let plain = self.globs.iter().map(|glob| (CitationKind::default(), glob.as_str()));
        plain.chain(self.kinds.iter().map(|(kind, glob)| (*kind, glob.as_str())))
    }

    /// The folders or files that the patterns start at.
    pub(crate) fn roots(&self) -> impl Iterator<Item = PathBuf> {
        self.patterns().map(|(_, glob)| split_pattern(&self.base, glob).0)
    }
}

#[derive(Default)]
pub(crate) struct Codebase {
    /// By name.
    pub(crate) files: Vec<SourceFile>,
    /// Those that have citations.
    pub(crate) citing: Vec<RequirementFile>,
}

pub(crate) struct SourceFile {
    pub(crate) source: Source,
    url: Option<Arc<str>>,
    /// That of a citation in it that names none.
    kind: CitationKind,
}

/// Some bytes of a source file.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub(crate) file: &'a SourceFile,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Mention<'_> {
    pub(crate) fn place(self) -> Place {
        self.file.source.place(&(self.start..self.end))
    }

    /// `file:line`
    pub(crate) fn origin(self) -> String {
        format!("{}:{}", self.file.source.name, self.file.source.line(self.start))
    }

    pub(crate) fn url(self) -> Option<String> {
        Some(format!("{}#L{}", self.file.url.as_ref()?, self.file.source.line(self.start)))
    }
}

impl Codebase {
    /// Files that git ignores are not read, nor those that `is_own` claims for sep-trace.
    pub(crate) fn read(
        files: &dyn Files,
        config: &CodeConfig,
        conventions: &Arc<Conventions>,
        is_own: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Result<(Self, Vec<Finding>)> {
        let (mut paths, mut findings) = (BTreeMap::new(), Vec::new());
        let find = |(kind, glob)| Ok((kind, glob, matching(files, &config.base, glob)?));
        for (kind, glob, found) in
            config.patterns().collect::<Vec<_>>().into_par_iter().map(find).collect::<Result<Vec<_>>>()?
        {
            let message = "not read: no file matches this pattern of source files";
            findings.extend(found.is_empty().then(|| Finding::new(Code::UnusedPattern, Place::file(glob), message)));
            paths.extend(found.into_iter().filter(|path| !is_own(path)).map(|path| (path, kind)));
        }
        let read = |(path, &kind): (&PathBuf, &CitationKind)| {
            let within = paths::display(path.strip_prefix(&config.base).unwrap_or(path));
            let url = config.url.as_ref().map(|url| crate::spec::page_url(url.trim_end_matches('/'), &within).into());
            let file = SourceFile { source: read_text(files, path)?, url, kind };
            let (citing, problems) = file.citations(path, conventions);
            // A NUL shows a file to be binary, unless it has citations.
            Ok((citing.is_some() || memchr::memchr(0, file.source.text.as_bytes()).is_none())
                .then_some((file, citing, problems)))
        };
        let mut codebase = Self::default();
        for read in paths.par_iter().map(read).collect::<Vec<Result<_, Finding>>>() {
            if let Some((file, citing, problems)) = read.map_err(|error| findings.push(error)).ok().flatten() {
                codebase.files.push(file);
                codebase.citing.extend(citing);
                findings.extend(problems);
            }
        }
        codebase.files.sort_by(|a, b| a.source.name.cmp(&b.source.name));
        Ok((codebase, findings))
    }

    fn number_of(&self, name: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.source.name.as_str().cmp(name)).ok()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.number_of(name).is_some()
    }

    /// Some bytes of the file with that name.
    pub(crate) fn mention_in(&self, name: &str, bytes: &Range<usize>) -> Option<Mention<'_>> {
        Some(self.mention((self.number_of(name)?, bytes.start, bytes.end)))
    }
}

/// A file's citations, if it has any, and a finding for each that cannot be read.
type Cited = (Option<RequirementFile>, Vec<Finding>);

impl SourceFile {
    fn citations(&self, path: &Path, conventions: &Arc<Conventions>) -> Cited {
        let (rows, problems) = citations::parse(&self.source, self.kind);
        (
            (!rows.is_empty()).then(|| RequirementFile::of_citations(path, self.source.clone(), rows, conventions)),
            problems,
        )
    }
}

fn read_text(files: &dyn Files, path: &Path) -> Result<Source, Finding> {
    Ok(Source::new(files.name(path), io::decode_lossy(&files.read(path, limits::PAGE_BYTES)?).into_owned()))
}

/// Where a pattern starts, and its rest. One without a wildcard names a file, or all under a folder.
fn split_pattern(base: &Path, glob: &str) -> (PathBuf, String) {
    let glob = glob.replace('\\', "/");
    let wild =
        glob.find(['*', '?', '[', '{']).map_or(glob.len(), |at| glob[..at].rfind('/').map_or(0, |slash| slash + 1));
    let (root, rest) = (base.join(&glob[..wild]), Some(&glob[wild..]).filter(|rest| !rest.is_empty()).unwrap_or("**"));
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
