//! Builds the change report of `diff`, `impact` and the site, with the details that need git or a loaded project.

use std::{cell::RefCell, collections::BTreeMap, path::Path};

use super::{Config, Loaded, manifests, spec_origin};
use crate::{
    io::Files,
    judge::{Judge, rules},
    report::{
        diff::{ChangeReport, DetailSources},
        manifest::Manifest,
    },
    site,
    trace::{Claim, impact::DecisionChanges, review::Causes},
};

impl Config {
    pub(crate) fn compare_manifests(&self, old: &Manifest, new: &Manifest, lock: DecisionChanges) -> ChangeReport {
        let spec = rules::compare(&old.statements, &new.statements);
        ChangeReport::of_manifests(old, new, spec, lock, &self.conventions)
    }

    /// Reads the manifest in git's HEAD, which the site compares the new one with. A build without a site needs none.
    pub(super) fn committed_manifest(&self, files: &dyn Files) -> Option<Manifest> {
        if self.switches.no_site {
            return None;
        }
        manifests::committed(files, &self.usual_manifest.clone().unwrap_or_else(|| self.manifest_path()))
    }
}

impl Loaded {
    /// Makes the site's change report. The lock is left out, since `build` writes it only after the site.
    pub(super) fn changes_since(&self, old: &Manifest, new: &Manifest) -> ChangeReport {
        let mut report = self.config.compare_manifests(old, new, DecisionChanges::default());
        add_details(&mut report, &self.judge, self.config.switches.history, Some(""));
        report
    }
}

/// Adds to a report what only the loaded project knows. `names_commits` asks for a search of the spec's history.
/// `site_url` is put before each address within the site.
pub(crate) fn add_details(report: &mut ChangeReport, judge: &Judge, names_commits: bool, site_url: Option<&str>) {
    if !report.wants_details() {
        return;
    }
    let trace = &judge.trace;
    let causes =
        if names_commits { judge.causes_since(report.claims_to_explain(trace).into_iter()) } else { Causes::default() };
    let repositories: RefCell<BTreeMap<&Path, Option<String>>> = RefCell::default();
    let commits_url = |claim: &Claim| {
        let folder = trace.spec.folder_of(claim.placement.target.area?);
        repositories.borrow_mut().entry(folder).or_insert_with(|| spec_origin::commits_url(folder)).clone()
    };
    let addresses = site::Addresses::new(trace);
    report.add_details(&DetailSources {
        trace,
        causes: &causes,
        commits_url: &commits_url,
        check_url: &|check| Some(format!("{}{}", site_url?, addresses.check(check))),
    });
}
