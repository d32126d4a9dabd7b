//! Decides which pages count. A page that does not count can still be linked and quoted, but has no statements.

use globset::{GlobBuilder, GlobMatcher};

use super::{AreaId, AreaKind, PageFile, Spec};
use crate::{
    conventions,
    finding::{Code, Finding},
    source::Place,
};

/// A mapped folder with one of these subfolders is taken for a repository that holds more than the spec.
const SPEC_FOLDERS: [&str; 2] = ["spec", "specification"];
/// In such a repository, these folders hold Markdown that is not the spec, such as a parser's fixtures.
const PROGRAM_FOLDERS: [&str; 8] =
    ["tools", "scripts", "test", "tests", "testdata", "fixtures", "vendor", "third_party"];

/// The config's `include` and `exclude`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Counting {
    pub(crate) include: Vec<PagePattern>,
    pub(crate) exclude: Vec<PagePattern>,
    /// The config file's folder, as a prefix of the pages' paths.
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
        let glob = GlobBuilder::new(glob.trim_start_matches("./").trim_matches('/')).literal_separator(true).build();
        let glob = glob.map_err(|cause| {
            Finding::new(
                Code::InvalidConfig,
                place.clone(),
                format!("`{written}` is not a valid glob: {}", cause.kind()),
            )
        })?;
        Ok(Self { glob: glob.compile_matcher(), place })
    }

    /// Whether the pattern matches one of a page's names, or a folder above one.
    pub(super) fn fits(&self, names: &[&str]) -> bool {
        let fits = |name: &&str| {
            name.match_indices('/').map(|(at, _)| &name[..at]).chain([*name]).any(|start| self.glob.is_match(start))
        };
        names.iter().any(fits)
    }
}

impl Spec {
    /// Whether an area holds MCP's guides, which are no part of its spec.
    pub(super) fn has_guides(&self, area: AreaId) -> bool {
        self[area].kind == AreaKind::Aside && conventions::is_folder_of_guides(self.site_url(area), &self[area].route)
    }

    /// Applies `include` and `exclude` to every page, and returns a finding for each pattern that matches none.
    ///
    /// Call this before anything asks for statements, since the tables of repeats are built only once.
    pub(crate) fn count_by(&mut self, Counting { include, exclude, base }: &Counting) -> Vec<Finding> {
        let top = |file: &PageFile| file.path[file.folder_end..].split_once('/').map(|(top, _)| top.to_owned());
        let is_under = |file: &PageFile, folders: &[&str]| top(file).is_some_and(|top| folders.contains(&&*top));
        let mut is_repository = vec![false; self.mounts.len()];
        self.files.iter().for_each(|file| is_repository[file.mount] |= is_under(file, &SPEC_FOLDERS));

        let guides: Vec<AreaId> = self.areas().filter(|&area| self.has_guides(area)).collect();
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
                let is_program = is_repository[file.mount] && is_under(file, &PROGRAM_FOLDERS);
                !is_program && !guides.contains(&file.area)
            };
            file.is_generated &= !(file.is_configured && file.is_counted);
        }
        let unused = patterns().zip(is_used).filter(|(_, is_used)| !is_used && !self.files.is_empty());
        let report = |(pattern, _): (&PagePattern, bool)| {
            let message = format!("no page of the spec fits `{}`", pattern.glob.glob());
            Finding::new(Code::UnusedPattern, pattern.place.clone(), message)
        };
        unused.map(report).collect()
    }
}
