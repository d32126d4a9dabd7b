//! The MUSTs and SHOULDs of one version of the spec, and how they differ from those of another version.

use serde::{Deserialize, Serialize, Serializer, ser::Error as _};

use crate::{ids::CheckId, revision::Revision, text::keyword::Level};

/// The MUSTs and SHOULDs of one version of the spec. The manifest stores this as `statements`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RuleBook {
    pub(crate) parts: Vec<SpecPart>,
    /// The rules are sorted by text, so that moving one in the spec changes only its own line of the manifest.
    #[serde(serialize_with = "one_on_each_line")]
    pub(crate) rules: Vec<RecordedRule>,
}

/// A revision, or a document or folder that has no revisions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SpecPart {
    /// The name by which `RulePlace::parts` refers to the part.
    pub(crate) name: String,
    pub(crate) url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) revision: Option<Revision>,
    /// Whether the book has the part's rules. Other revisions are only named, so that a new one can be recognised.
    pub(crate) recorded: bool,
}

/// The text of a MUST or SHOULD, with every place that has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecordedRule {
    pub(crate) text: String,
    pub(crate) level: Level,
    pub(crate) places: Vec<RulePlace>,
}

/// One section in which some parts have a rule.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RulePlace {
    /// The rest of the section's URL after the part's. It is a whole URL if it does not start with the part's.
    pub(crate) at: String,
    /// The names of the parts. A part that has the rule twice in this section is named twice.
    #[serde(rename = "in")]
    pub(crate) parts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) quoted: Option<Quoted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) checks: Vec<CheckId>,
}

/// How many of a rule's keywords are quoted by rows or citations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quoted {
    Part,
    Whole,
}

/// How the rules differ between two versions of the spec.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SpecChanges {
    /// The rules that were added, removed or changed, sorted by URL. A rule that only moved is not among them.
    pub(crate) rules: Vec<ChangedRule>,
    pub(crate) new_revisions: Vec<NewRevision>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NewRevision {
    pub(crate) revision: Revision,
    pub(crate) url: String,
    /// The revision of the old version that this one is compared with. There is none if either has no recorded rules.
    pub(crate) cut_from: Option<Revision>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct ChangedRule {
    pub(crate) change: RuleEdit,
    /// The revisions that have this change, oldest first.
    pub(crate) revisions: Vec<Revision>,
    pub(crate) level: Level,
    /// The rule's new text, or the last text of a removed rule.
    pub(crate) text: String,
    /// The old text of a changed rule.
    pub(crate) was: Option<String>,
    /// The rule's section in the newest of `revisions`.
    pub(crate) url: String,
    /// The checks whose rows quoted the rule in either version.
    pub(crate) checks: Vec<CheckId>,
    #[serde(skip)]
    pub(crate) quoted: Option<Quoted>,
    /// Whether the spec has the words of an added or removed rule in another place too.
    #[serde(skip)]
    pub(crate) is_repeat: bool,
    /// Whether a MUST became a SHOULD.
    #[serde(skip)]
    pub(crate) is_weakened: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RuleEdit {
    Added,
    Changed,
    Removed,
}

impl SpecChanges {
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.new_revisions.is_empty()
    }
}

impl RuleBook {
    pub(crate) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(crate) fn recorded_parts(&self) -> impl Iterator<Item = &SpecPart> {
        self.parts.iter().filter(|part| part.recorded)
    }
}

/// Writes each rule as compact JSON. With a line for every key, the rules would be as large as the rest of the manifest.
fn one_on_each_line<S: Serializer>(rules: &[RecordedRule], serializer: S) -> Result<S::Ok, S::Error> {
    let lines: Result<Vec<_>, _> = rules.iter().map(serde_json::value::to_raw_value).collect();
    lines.map_err(S::Error::custom)?.serialize(serializer)
}
