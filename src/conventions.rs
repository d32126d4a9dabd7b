//! The habits of the Model Context Protocol, its repositories and its harness. No other module spells them.

use crate::ids::ProposalId;

/// Where a spec folder is served when the user names no URL.
pub(crate) const SPEC_URL: &str = "https://modelcontextprotocol.io";
/// Where that spec is on GitHub.
pub(crate) const SPEC_REPOSITORY: &str = "modelcontextprotocol/modelcontextprotocol";
/// The folder of a spec that holds one folder for each revision.
pub(crate) const REVISIONS_FOLDER: &str = "specification";
/// The revision that is still being written.
pub(crate) const DRAFT: &str = "draft";
/// The name of a generated page that repeats the prose.
pub(crate) const REFERENCE_PAGE: &str = "schema";
/// Where a checkout of the spec tends to lie, from the suite's repository.
pub(crate) const SPEC_CHECKOUTS: [&str; 5] =
    [".", "spec", "modelcontextprotocol", "../modelcontextprotocol", "../spec"];

/// What a proposal is called.
pub(crate) const PROPOSAL: &str = "SEP";
/// What stands before its number in a requirement file's name and in a check id.
pub(crate) const PREFIX: &str = "sep-";
/// The folder of the proposals in a spec, and of the requirement files in a suite.
pub(crate) const PROPOSALS_FOLDER: &str = "seps";
/// Where the requirement files are when that folder does not exist.
pub(crate) const NESTED_PROPOSALS_FOLDER: &str = "src/seps";
/// The status that the gate guards.
pub(crate) const FINAL: &str = "Final";
/// The types of proposal that need no conformance tests.
pub(crate) const EXEMPT_TYPES: [&str; 2] = ["process", "informational"];
/// The heading under which a proposal states its rules.
pub(crate) const RULES_HEADING: &str = "specification";

/// The file that the harness writes for each run.
pub(crate) const CHECKS_FILE: &str = "checks.json";
/// What a run's folder ends with. A zero stands for any digit.
pub(crate) const RUN_TIME: &str = "-0000-00-00T00-00-00-000Z";
/// The folders that are a part of a client scenario's name, as in `auth/dpop`. Sets and baselines may name others.
pub(crate) const SCENARIO_GROUPS: [&str; 1] = ["auth"];
/// Where the requirement sets are: in the suite, or in the harness's npm package.
pub(crate) const SETS_FOLDERS: [&str; 2] =
    ["requirements", "node_modules/@modelcontextprotocol/conformance/requirements"];
/// Each tier, and the percentage of each leg's scenarios that it needs.
pub(crate) const TIERS: [(&str, usize); 3] = [("Tier 1", 100), ("Tier 2", 80), ("Tier 3", 0)];
/// What the names of expected-failures files start with, and the folder that may hold them under other names.
pub(crate) const BASELINE_STEM: &str = "expected-failures";
pub(crate) const BASELINES_FOLDER: &str = "baselines";
/// The link that upstream's manifest carries.
pub(crate) const MANIFEST_DOCS: &str =
    "https://github.com/modelcontextprotocol/conformance/blob/main/AGENTS.md#traceability-manifest";

/// `2567`, or `SEP-2567` as people also write it.
pub(crate) fn proposal_named(text: &str) -> Option<ProposalId> {
    text.trim().to_lowercase().trim_start_matches(PREFIX).parse().ok()
}

/// The N of an id that begins `sep-N-`.
pub(crate) fn proposal_of_check(id: &str) -> Option<ProposalId> {
    let (digits, _) = id.strip_prefix(PREFIX)?.split_once('-')?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

/// The N of `sep-N.yaml`.
pub(crate) fn proposal_of_file(path: &std::path::Path) -> Option<ProposalId> {
    path.file_stem()?.to_str()?.to_lowercase().strip_prefix(PREFIX)?.parse().ok()
}

/// The N of a spec's `seps/N-title.md`.
pub(crate) fn proposal_of_page(path: &str) -> Option<ProposalId> {
    let name = path.strip_prefix(PROPOSALS_FOLDER)?.strip_prefix('/').filter(|name| !name.contains('/'))?;
    name.split(['-', '.']).next()?.parse().ok()
}
