//! Which pages count. Any other can be linked and quoted, and has no statements.

use globset::{GlobBuilder, GlobMatcher};

use super::{PageFile, Spec};
use crate::{
    finding::{Code, Finding},
    source::Place,
};

/// In a repository that keeps its spec in one of these folders,
const SPEC_FOLDERS: [&str; 2] = ["spec", "specification"];
/// these beside it hold the Markdown of programs, such as a parser's fixtures.
const PROGRAM_FOLDERS: [&str; 8] =
    ["tools", "scripts", "test", "tests", "testdata", "fixtures", "vendor", "third_party"];

/// The config's `include` and `exclude`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Counting {
    pub(crate) include: Vec<PagePattern>,
    pub(crate) exclude: Vec<PagePattern>,
    /// The config's folder as a page's path starts with it.
    pub(crate) base: String,
}

#[derive(Debug, Clone)]
pub(crate) struct PagePattern {
    glob: GlobMatcher,
    place: Place,
}

impl PagePattern {
    pub(crate) fn new(written: &str, place: Place) -> Result<Self, Finding> {
        let glob = written.replace('\\', "/");
        match GlobBuilder::new(glob.trim_start_matches("./").trim_matches('/')).literal_separator(true).build() {
            Ok(glob) => Ok(Self { glob: glob.compile_matcher(), place }),
            Err(cause) => Err(Finding::new(
                Code::InvalidConfig,
                place,
                format!("`{written}` is no pattern of pages: {}", cause.kind()),
            )),
        }
    }

    /// Whether it fits one of a page's names, or a folder above.
    fn fits(&self, names: &[&str]) -> bool {
        let fits = |name: &&str| {
            name.match_indices('/').map(|(at, _)| &name[..at]).chain([*name]).any(|start| self.glob.is_match(start))
        };
        names.iter().any(fits)
    }
}

impl Spec {
    /// Returns a finding for each pattern that fits no page.
    pub(crate) fn count_by(&mut self, Counting { include, exclude, base }: &Counting) -> Vec<Finding> {
        let top = |file: &PageFile| file.path[file.folder_end..].split_once('/').map(|(top, _)| top.to_owned());
        let is_under = |file: &PageFile, folders: &[&str]| top(file).is_some_and(|top| folders.contains(&&*top));
        let mut is_repository = vec![false; self.mounts.len()];
        self.files.iter().for_each(|file| is_repository[file.mount] |= is_under(file, &SPEC_FOLDERS));

        let patterns = || include.iter().chain(exclude);
        let mut is_used = vec![false; patterns().count()];
        for file in &mut self.files {
            let from_config = file.path.strip_prefix(base).unwrap_or(&file.path);
            let names = [&file.path[file.folder_end..], from_config, &file.source, &file.route, &file.url];
            let fits: Vec<bool> = patterns().map(|pattern| pattern.fits(&names)).collect();
            is_used.iter_mut().zip(&fits).for_each(|(is_used, fits)| *is_used |= fits);
            let (included, excluded) = fits.split_at(include.len());
            file.is_configured = !include.is_empty() || excluded.contains(&true);
            file.is_counted = if file.is_configured {
                !excluded.contains(&true) && included.contains(&true)
            } else {
                !(is_repository[file.mount] && is_under(file, &PROGRAM_FOLDERS))
            };
            file.is_reference &= !(file.is_configured && file.is_counted);
        }
        self.areas.iter_mut().for_each(|area| drop(area.originals.take()));
        let unused = patterns().zip(is_used).filter(|(_, is_used)| !is_used && !self.files.is_empty());
        let report = |(pattern, _): (&PagePattern, bool)| {
            Finding::new(
                Code::UnusedPattern,
                pattern.place.clone(),
                format!("no page of the spec fits `{}`", pattern.glob.glob()),
            )
        };
        unused.map(report).collect()
    }
}
