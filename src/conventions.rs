//! The names, folders and URLs that are specific to the Model Context Protocol (MCP) and its conformance harness.
//!
//! No other module hard-codes them. Another protocol can set what it calls its proposals in the config.

use std::path::Path;

use crate::{
    ids::ProposalId,
    text::{actor::Actors, keyword::KeywordCase},
};

/// The URL that a spec folder is published at, unless the user gives another.
pub(crate) const SPEC_URL: &str = "https://modelcontextprotocol.io";
/// The GitHub repository of the MCP spec.
pub(crate) const SPEC_REPOSITORY: &str = "modelcontextprotocol/modelcontextprotocol";
/// The folder of a spec that holds one folder for each revision.
pub(crate) const REVISIONS_FOLDER: &str = "specification";
/// The name of the revision that is still being written.
pub(crate) const DRAFT: &str = "draft";
/// The folders where `init` looks for a checkout of the spec, relative to the working directory.
pub(crate) const SPEC_CHECKOUTS: [&str; 5] =
    [".", "spec", "modelcontextprotocol", "../modelcontextprotocol", "../spec"];

/// The parties that a rule can apply to, unless the config lists others under `actors`.
const ACTORS: [&str; 10] =
    ["client", "server", "host", "receiver", "sender", "requestor", "proxy", "intermediary", "sdk", "implementation"];

const PROPOSAL: &str = "SEP";
/// The status that a proposal may reach only after it passes the gate.
const FINAL: &str = "Final";
/// The statuses of a proposal that will never become final.
pub(crate) const CLOSED: [&str; 3] = ["rejected", "withdrawn", "superseded"];
/// The types of proposal that need no conformance tests.
pub(crate) const EXEMPT_TYPES: [&str; 2] = ["process", "informational"];
/// The heading under which a proposal states its rules.
pub(crate) const RULES_HEADING: &str = "specification";

/// The file that the harness writes for each run.
pub(crate) const CHECKS_FILE: &str = "checks.json";
/// The timestamp at the end of a run folder's name. Each `0` matches any digit.
pub(crate) const RUN_TIME: &str = "-0000-00-00T00-00-00-000Z";
/// The folders that are part of a client scenario's name, as in `auth/dpop`. Requirement sets and baselines may add
/// more.
pub(crate) const SCENARIO_GROUPS: [&str; 1] = ["auth"];
/// The usual folders of requirement sets: in the suite's repository, or in the harness's npm package.
pub(crate) const SETS_FOLDERS: [&str; 2] =
    ["requirements", "node_modules/@modelcontextprotocol/conformance/requirements"];
/// The folder that identifies a checkout of MCP's conformance suite.
pub(crate) const SUITE_SCENARIOS: &str = "src/scenarios";
/// The source files of MCP's conformance suite.
pub(crate) const SUITE_CODE: &str = "src/**/*.ts";
/// The conformance tiers, each with the percentage of every leg's scenarios that must pass.
pub(crate) const TIERS: [(&str, usize); 3] = [("Tier 1", 100), ("Tier 2", 80), ("Tier 3", 0)];
/// The prefix of a baseline's file name.
pub(crate) const BASELINE_STEM: &str = "expected-failures";
/// The folder in which every YAML file is a baseline, whatever its name.
pub(crate) const BASELINES_FOLDER: &str = "baselines";
/// The documentation link in the manifest that MCP's own conformance tool writes.
pub(crate) const MANIFEST_DOCS: &str =
    "https://github.com/modelcontextprotocol/conformance/blob/main/AGENTS.md#traceability-manifest";

/// Whether a URL is that of a revision's schema page on MCP's site. The page is generated, and repeats the prose.
pub(crate) fn is_generated_page(url: &str) -> bool {
    let Some(path) = url.strip_prefix(SPEC_URL) else { return false };
    matches!(path.split('/').collect::<Vec<_>>()[..], ["", REVISIONS_FOLDER, _, "schema" | "schema.mdx"])
}

/// Whether a folder beside the revisions, on the site at `site_url`, holds MCP's tutorials or other guides.
pub(crate) fn is_folder_of_guides(site_url: &str, folder: &str) -> bool {
    site_url.trim_end_matches('/') == SPEC_URL && ![REVISIONS_FOLDER, "seps", "extensions"].contains(&folder)
}

/// What a protocol calls its proposals and its actors, and where it keeps the proposals.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Conventions {
    /// The protocol's word for a proposal, such as `SEP`.
    pub(crate) proposal: String,
    /// The lowercase text before a proposal's number in file names and check ids, such as `sep-`.
    pub(crate) prefix: String,
    /// The folder of the spec that holds the proposals. It is empty if they are at the top level.
    pub(crate) folder: String,
    pub(crate) final_status: String,
    pub(crate) actors: Actors,
    pub(crate) keywords: KeywordCase,
}

impl Default for Conventions {
    fn default() -> Self {
        Self::called(PROPOSAL)
    }
}

impl Conventions {
    /// Returns the default conventions for proposals called `name`. For `EIP`, the prefix is `eip-` and the folder is
    /// `eips`.
    pub(crate) fn called(name: &str) -> Self {
        let lower = name.to_lowercase();
        let (prefix, folder) = (format!("{lower}-"), format!("{lower}s"));
        Self {
            proposal: name.to_owned(),
            prefix,
            folder,
            final_status: FINAL.to_owned(),
            actors: Actors::new(&ACTORS),
            keywords: KeywordCase::default(),
        }
    }

    /// Returns the YAML key for a proposal's number in a requirement file, such as `eip`. The key `sep` always works
    /// too.
    pub(crate) fn key(&self) -> String {
        self.proposal.to_lowercase()
    }

    /// Returns the usual folders of requirement files. The first one is used if none exists yet.
    pub(crate) fn row_folders(&self) -> [String; 3] {
        let own = format!("{}s", self.key());
        [own.clone(), format!("src/{own}"), Self::default().folder]
    }

    fn without_prefix<'a>(&self, name: &'a str) -> Option<&'a str> {
        strip_in_any_case(name, &self.prefix)
    }

    /// Parses a proposal's number from text such as `2567` or `SEP-2567`.
    pub(crate) fn proposal_named(&self, text: &str) -> Option<ProposalId> {
        let text = text.trim();
        let after_name = || Some(strip_in_any_case(text, &self.proposal)?.trim_start_matches(['-', ' ']));
        self.without_prefix(text).and_then(number).or_else(|| number(after_name().unwrap_or(text)))
    }

    /// Splits a check id of the form `sep-N-rest` into the proposal's number and the rest.
    pub(crate) fn split_check<'a>(&self, id: &'a str) -> Option<(ProposalId, &'a str)> {
        let (digits, rest) = id.strip_prefix(&self.prefix)?.split_once('-')?;
        Some((number(digits)?, rest))
    }

    pub(crate) fn proposal_of_check(&self, id: &str) -> Option<ProposalId> {
        self.split_check(id).map(|(number, _)| number)
    }

    /// Returns the proposal's number from a requirement file's name, such as `sep-12.yaml`.
    pub(crate) fn proposal_of_file(&self, path: &Path) -> Option<ProposalId> {
        number(self.without_prefix(path.file_stem()?.to_str()?)?)
    }

    /// Returns the proposal's number from the path of a spec page, such as `seps/12-title.md` or `seps/sep-12.md`.
    pub(crate) fn proposal_of_page(&self, path: &str) -> Option<ProposalId> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        if !folder.eq_ignore_ascii_case(&self.folder) {
            return None;
        }
        let name = self.without_prefix(name).unwrap_or(name);
        number(name.split(['-', '.']).next()?)
    }
}

fn strip_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn number(digits: &str) -> Option<ProposalId> {
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.parse().ok() } else { None }
}
