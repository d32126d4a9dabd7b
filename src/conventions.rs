//! The habits of the Model Context Protocol, its repositories and its harness. No other module spells them.
//!
//! Another protocol gives its own words for a proposal in the config.

use std::path::Path;

use crate::ids::ProposalId;

/// Where a spec folder is served when the user names no URL.
pub(crate) const SPEC_URL: &str = "https://modelcontextprotocol.io";
/// Where that spec is on GitHub.
pub(crate) const SPEC_REPOSITORY: &str = "modelcontextprotocol/modelcontextprotocol";
/// The folder of a spec that holds one folder for each revision.
pub(crate) const REVISIONS_FOLDER: &str = "specification";
/// The revision that is still being written.
pub(crate) const DRAFT: &str = "draft";
/// Where a checkout of the spec tends to lie, from the suite's repository.
pub(crate) const SPEC_CHECKOUTS: [&str; 5] =
    [".", "spec", "modelcontextprotocol", "../modelcontextprotocol", "../spec"];

const PROPOSAL: &str = "SEP";
/// The status that the gate guards.
const FINAL: &str = "Final";
/// The statuses of a proposal that will never be final.
pub(crate) const CLOSED: [&str; 3] = ["rejected", "withdrawn", "superseded"];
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

/// Whether a URL is that of a revision's schema page on MCP's site. The page is generated, and repeats the prose.
pub(crate) fn is_generated_page(url: &str) -> bool {
    let Some(path) = url.strip_prefix(SPEC_URL) else { return false };
    matches!(path.split('/').collect::<Vec<_>>()[..], ["", REVISIONS_FOLDER, _, "schema" | "schema.mdx"])
}

/// What a protocol calls its proposals, and where it keeps them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Conventions {
    /// The protocol's word for a proposal, such as `SEP`.
    pub(crate) proposal: String,
    /// The text before a proposal's number in a file's name and in a check id, in lower case.
    pub(crate) prefix: String,
    /// The folder of the proposals in a spec. It is empty if they are at the spec's top.
    pub(crate) folder: String,
    pub(crate) final_status: String,
}

impl Default for Conventions {
    fn default() -> Self {
        Self::called(PROPOSAL)
    }
}

impl Conventions {
    /// The conventions that follow from a protocol's word for a proposal, such as `EIP`.
    pub(crate) fn called(name: &str) -> Self {
        let lower = name.to_lowercase();
        let (prefix, folder) = (format!("{lower}-"), format!("{lower}s"));
        Self { proposal: name.to_owned(), prefix, folder, final_status: FINAL.to_owned() }
    }

    /// The key under which a requirement file states its number. `sep` always works too.
    pub(crate) fn key(&self) -> String {
        self.proposal.to_lowercase()
    }

    /// The folders where requirement files are looked for. A new project uses the first.
    pub(crate) fn row_folders(&self) -> [String; 3] {
        let own = format!("{}s", self.key());
        [own.clone(), format!("src/{own}"), Self::default().folder]
    }

    fn without_prefix<'a>(&self, name: &'a str) -> Option<&'a str> {
        strip_in_any_case(name, &self.prefix)
    }

    /// Parses a proposal's number, written as `2567` or as `SEP-2567`.
    pub(crate) fn proposal_named(&self, text: &str) -> Option<ProposalId> {
        let text = text.trim();
        let after_name = || Some(strip_in_any_case(text, &self.proposal)?.trim_start_matches(['-', ' ']));
        self.without_prefix(text).and_then(number).or_else(|| number(after_name().unwrap_or(text)))
    }

    /// The N of an id that begins `sep-N-`, and the rest of the id.
    pub(crate) fn split_check<'a>(&self, id: &'a str) -> Option<(ProposalId, &'a str)> {
        let (digits, rest) = id.strip_prefix(&self.prefix)?.split_once('-')?;
        Some((number(digits)?, rest))
    }

    pub(crate) fn proposal_of_check(&self, id: &str) -> Option<ProposalId> {
        self.split_check(id).map(|(number, _)| number)
    }

    /// The N of `sep-N.yaml`.
    pub(crate) fn proposal_of_file(&self, path: &Path) -> Option<ProposalId> {
        number(self.without_prefix(path.file_stem()?.to_str()?)?)
    }

    /// The N of a spec's `seps/N-title.md` or `seps/sep-N.md`.
    pub(crate) fn proposal_of_page(&self, path: &str) -> Option<ProposalId> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let name = folder.eq_ignore_ascii_case(&self.folder).then(|| self.without_prefix(name).unwrap_or(name))?;
        number(name.split(['-', '.']).next()?)
    }
}

fn strip_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn number(digits: &str) -> Option<ProposalId> {
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.parse().ok() } else { None }
}
