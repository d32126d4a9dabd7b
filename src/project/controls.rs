//! Reads the results of the controls that the config names.

use std::{collections::BTreeMap, path::PathBuf};

use rayon::prelude::*;

use super::{Project, suite};
use crate::{
    finding::Finding,
    io::Files,
    judge::proof::ControlResults,
    results::{
        controls::{ControlKind, ControlPath},
        sets::RequirementSet,
    },
    trace::proof::Control,
};

impl Project {
    /// Reads every control. Paths with the same kind and name are one control. A path that does not exist gives a control
    /// without results, because the suite may not have run yet.
    pub(super) fn controls(&self, files: &dyn Files, sets: &[RequirementSet]) -> (Vec<ControlResults>, Vec<Finding>) {
        let naming = suite::naming(sets, &[], &[]);
        let mut by_name: BTreeMap<(ControlKind, String), Vec<PathBuf>> = BTreeMap::new();
        let single = self.config.controls.iter().flat_map(|each| each.clone().split(files, &naming));
        for ControlPath { kind, name, path } in single {
            by_name.entry((kind, name)).or_default().push(path);
        }
        let read = |((kind, name), paths): ((ControlKind, String), Vec<PathBuf>)| {
            let (present, absent): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| files.exists(path));
            let results = self.read_results(files, &present, &naming);
            let control = Control {
                kind,
                name,
                origin: files.name(absent.first().unwrap_or(&paths[0])),
                has_results: absent.is_empty() && !results.is_empty(),
                has_unread_results: !results.findings.is_empty(),
            };
            ControlResults { control, results }
        };
        let controls: Vec<ControlResults> = by_name.into_par_iter().map(read).collect();
        let findings = controls.iter().flat_map(|each| each.results.findings.clone()).collect();
        (controls, findings)
    }
}
