//! The findings of one file after a keystroke in it, without a look at the spec's folders or the results.

use std::path::Path;

use super::{Loaded, Project};
use crate::{
    finding::Finding,
    io::{Files, paths},
    rows, spec,
    trace::{findings, pointing::InputKind, suite_notes},
};

impl Loaded {
    pub(crate) fn kind_of(&self, name: &str) -> Option<InputKind> {
        let is_in_folder = paths::display(paths::parent(Path::new(name))) == paths::display(&self.config.seps);
        (is_in_folder && rows::is_yaml(name))
            .then_some(InputKind::Rows)
            .or_else(|| self.trace.spec.file_named(name).map(InputKind::Page))
            .or_else(|| self.trace.code.has(name).then_some(InputKind::Source))
    }
}

impl Project {
    /// Only the trace changes, so nothing else of `loaded` may be used until the next load.
    pub(super) fn amend(&self, loaded: &mut Loaded, files: &dyn Files, name: &str) -> Vec<Finding> {
        let Some(kind) = loaded.kind_of(name) else { return Vec::new() };
        let trace = &mut loaded.trace;
        let mut found = match kind {
            InputKind::Rows => {
                self.rows.sweep();
                let (all, found) = self.rows(files).unwrap_or_default();
                // Most files are broken for a few keystrokes. Their rows stay placed until then.
                if all.iter().any(|file| file.source.name == name) {
                    trace.amend_rows(all);
                }
                found
            }
            InputKind::Page(page) => trace.amend_page(page, spec::read_page(files, Path::new(name))),
            InputKind::Source => {
                let (citing, found) = trace.code.reread(files, name, &self.config.conventions);
                trace.amend_citations(name, citing);
                found
            }
        };
        let is_own = |finding: &Finding| finding.place.file == name;
        let is_error = |finding: &Finding| finding.code.is_input_error();
        found.retain(is_own);
        if !found.iter().any(is_error) && !matches!(kind, InputKind::Page(_)) {
            found.extend(trace.quotes_in(name).flat_map(findings::drift));
            if !loaded.input_findings.iter().any(|finding| is_error(finding) && !is_own(finding)) {
                let notes =
                    if kind == InputKind::Rows { suite_notes::of_checks(trace) } else { suite_notes::all(trace) };
                found.extend(findings::others(trace).into_iter().chain(notes).filter(is_own));
            }
        }
        self.config.graded(found)
    }
}
