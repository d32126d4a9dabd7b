//! The suite's and the implementations' source files: where each id is written.

mod mentions;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use globset::{GlobBuilder, GlobSetBuilder};
pub(crate) use mentions::Spot;
use rayon::prelude::*;

use crate::{
    error::{Error, Result},
    finding::{Code, Finding},
    io::{self, Files, paths},
    limits,
    source::{Place, Source},
};

/// Which files, and where they are published.
#[derive(Debug, Clone, Default)]
pub(crate) struct CodeConfig {
    /// The folder that the globs start from.
    pub(crate) base: PathBuf,
    pub(crate) globs: Vec<String>,
    pub(crate) url: Option<String>,
}

#[derive(Default)]
pub(crate) struct Codebase {
    /// By name.
    pub(crate) files: Vec<SourceFile>,
}

pub(crate) struct SourceFile {
    pub(crate) source: Source,
    url: Option<Arc<str>>,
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
        is_own: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Result<(Self, Vec<Finding>)> {
        let (mut paths, mut findings) = (Vec::new(), Vec::new());
        for glob in &config.globs {
            let found = matching(files, &config.base, glob)?;
            let message = "not read: no file matches this pattern of source files";
            findings.extend(found.is_empty().then(|| Finding::new(Code::UnusedPattern, Place::file(glob), message)));
            paths.extend(found.into_iter().filter(|path| !is_own(path)));
        }
        paths.sort_unstable();
        paths.dedup();
        let read = |path: &PathBuf| {
            let bytes = files.read(path, limits::PAGE_BYTES)?;
            let text = io::decode_lossy(&bytes);
            let within = paths::display(path.strip_prefix(&config.base).unwrap_or(path));
            let url = config.url.as_ref().map(|url| crate::spec::page_url(url.trim_end_matches('/'), &within).into());
            let is_text = !text.contains('\0');
            Ok(is_text.then(|| SourceFile { source: Source::new(files.name(path), text.into_owned()), url }))
        };
        let mut codebase = Self::default();
        for read in paths.par_iter().map(read).collect::<Vec<Result<_, Finding>>>() {
            read.map_or_else(|error| findings.push(error), |file| codebase.files.extend(file));
        }
        Ok((codebase, findings))
    }
}

/// A pattern without a wildcard names a file, or all under a folder.
fn matching(files: &dyn Files, base: &Path, glob: &str) -> Result<Vec<PathBuf>> {
    let glob = glob.replace('\\', "/");
    let wild =
        glob.find(['*', '?', '[', '{']).map_or(glob.len(), |at| glob[..at].rfind('/').map_or(0, |slash| slash + 1));
    let (root, pattern) =
        (base.join(&glob[..wild]), Some(&glob[wild..]).filter(|rest| !rest.is_empty()).unwrap_or("**"));
    if files.kind(&root) == Some(io::FileKind::File) {
        return Ok(vec![root]);
    }
    let invalid =
        |cause: globset::Error| Error::CannotRun(format!("`{glob}` is no pattern of files: {}", cause.kind()));
    let pattern = GlobBuilder::new(pattern).literal_separator(true).build().map_err(invalid)?;
    let (matcher, root) = (
        GlobSetBuilder::new().add(pattern).build().map_err(invalid)?,
        if root.as_os_str().is_empty() { ".".into() } else { root },
    );
    let found = files
        .unignored(&root)
        .into_iter()
        .filter(|path| path.strip_prefix(&root).is_ok_and(|inner| matcher.is_match(inner)));
    Ok(found.map(|path| path.strip_prefix(".").map(Path::to_owned).unwrap_or(path)).collect())
}
