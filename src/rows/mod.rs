//! Parses requirement files into rows, and source files into citations. Each value keeps its position in its file.
//!
//! Only `rows::yaml` and `edit` know how a row is written in YAML.

pub(crate) mod citations;
mod folder;
mod lint;
pub(crate) mod names;
mod written;
pub(crate) mod yaml;

use std::{fmt, ops::Range, path::PathBuf, sync::Arc};

pub(crate) use folder::{Parsed, default_folder, is_yaml, read_folder};
pub(crate) use written::Written;

use crate::{
    conventions::Conventions,
    ids::{CheckId, ProposalId},
    revision::Revision,
    source::Source,
};

/// What a requirement file is about: a proposal (such as a SEP) or a named topic.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Proposal(ProposalId, Arc<Conventions>),
    Topic(String),
}

impl Subject {
    /// Interprets `name` as a proposal, such as `12` or `SEP-12`, or else as a topic.
    pub(crate) fn named(name: &str, conventions: &Arc<Conventions>) -> Self {
        let proposal = conventions.proposal_named(name).map(|number| Self::Proposal(number, conventions.clone()));
        proposal.unwrap_or_else(|| Self::Topic(name.trim().to_owned()))
    }

    /// Returns the prefix of the subject's file name and check ids, such as `sep-12` or `error-handling`.
    pub(crate) fn stem(&self) -> String {
        let name = match self {
            Self::Proposal(number, conventions) => return format!("{}{number}", conventions.prefix),
            Self::Topic(name) => name.to_lowercase(),
        };
        let words: Vec<&str> = name.split(|gap: char| !gap.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "topic".to_owned() } else { words.join("-") }
    }

    pub(crate) fn file_name(&self) -> String {
        format!("{}.yaml", self.stem())
    }

    /// Returns the subject as a command-line argument: the proposal's number, or the topic's name quoted for a shell.
    pub(crate) fn argument(&self) -> String {
        match self {
            Self::Proposal(number, _) => number.to_string(),
            Self::Topic(name) => shlex::try_quote(name).unwrap_or_default().into_owned(),
        }
    }

    /// Returns the name that `named` takes: the proposal's number, or the topic's name.
    pub(crate) fn name(&self) -> String {
        self.proposal().map_or_else(|| self.to_string(), |number| number.to_string())
    }

    /// Returns the word for this kind of subject in messages, such as "SEP" or "topic".
    pub(crate) fn kind(&self) -> &str {
        if let Self::Proposal(_, conventions) = self { &conventions.proposal } else { "topic" }
    }

    pub(crate) fn proposal(&self) -> Option<ProposalId> {
        if let Self::Proposal(number, _) = self { Some(*number) } else { None }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Proposal(number, conventions) => write!(formatter, "{}-{number}", conventions.proposal),
            Self::Topic(name) => formatter.write_str(name),
        }
    }
}

/// A parsed requirement file, such as `sep-12.yaml`.
#[derive(Debug)]
pub(crate) struct RequirementFile {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) subject: Subject,
    /// The naming conventions that the file was parsed with.
    pub(crate) conventions: Arc<Conventions>,
    pub(crate) spec_url: Option<Field>,
    /// The git revision or range that names the proposal's change to the spec.
    pub(crate) spec_change: Option<Field>,
    pub(crate) rows: Vec<Row>,
    /// The name of an unknown top-level key whose value is a list. It may be a misspelling of `requirements`.
    pub(crate) ignored_list: Option<String>,
}

/// A parsed value, with the byte range where it is written in its file.
#[derive(Debug, Clone)]
pub(crate) struct Field<T = String> {
    pub(crate) value: T,
    pub(crate) span: Range<usize>,
}

/// One requirement in a requirement file: a quote, a link, and a check id or a reason for having none.
#[derive(Debug)]
pub(crate) struct Row {
    /// The index of the row's entry in the `requirements` list. An entry with several check ids gives one row for each,
    /// and they share this index.
    pub(crate) node: usize,
    pub(crate) span: Range<usize>,
    pub(crate) role: Role,
    pub(crate) text: Option<Field>,
    pub(crate) url: Option<Field>,
    pub(crate) issue: Option<Field>,
    /// Why the row is retired, which means that the spec does not have its rule.
    pub(crate) retired: Option<Field>,
    /// The revisions that the row is limited to, from the row's `revisions` or else the file's. Empty means all.
    pub(crate) revisions: Vec<Revision>,
}

/// Whether a row names a check for its rule, or excludes the rule from testing.
#[derive(Debug)]
pub(crate) enum Role {
    Check(Field<CheckId>),
    /// The row has `excluded`, with this reason.
    Exclusion(Field),
    /// The row has neither `check` nor `excluded`.
    Unkeyed,
}

pub(crate) fn value(field: &Option<Field>) -> Option<&str> {
    field.as_ref().map(|field| field.value.as_str())
}

impl Row {
    pub(crate) fn check_field(&self) -> Option<&Field<CheckId>> {
        if let Role::Check(check) = &self.role { Some(check) } else { None }
    }

    pub(crate) fn check(&self) -> Option<&CheckId> {
        self.check_field().map(|check| &check.value)
    }

    pub(crate) fn reason_field(&self) -> Option<&Field> {
        if let Role::Exclusion(reason) = &self.role { Some(reason) } else { None }
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        self.reason_field().map(|reason| reason.value.as_str())
    }

    pub(crate) fn text(&self) -> &str {
        value(&self.text).unwrap_or_default()
    }

    /// Whether the row has no quote yet, or only a placeholder for one.
    pub(crate) fn lacks_quote(&self) -> bool {
        self.text.as_ref().is_none_or(|text| self.todo() == Some(&text.span))
    }

    /// Returns the position of the row's first value that is still a placeholder, such as `TODO`.
    pub(crate) fn todo(&self) -> Option<&Range<usize>> {
        let key = match &self.role {
            Role::Check(Field { value, span }) => Some((value.as_str(), span)),
            Role::Exclusion(Field { value, span }) => Some((value.as_str(), span)),
            Role::Unkeyed => None,
        };
        let others = [&self.text, &self.url, &self.issue, &self.retired].into_iter().flatten();
        let mut values = key.into_iter().chain(others.map(|field| (field.value.as_str(), &field.span)));
        values.find(|(value, _)| is_placeholder(value)).map(|(_, span)| span)
    }
}

/// Whether the value of `excluded` or `retired` explains anything. A bare `true` or `no` does not.
pub(crate) fn is_reason(value: &str) -> bool {
    !["", "true", "false", "yes", "no"].contains(&&*value.trim().to_lowercase())
}

fn is_placeholder(value: &str) -> bool {
    let mut words = value.split(|gap: char| !gap.is_alphanumeric());
    value.ends_with("-todo") || words.any(|word| matches!(word, "TODO" | "FIXME" | "TBD"))
}

impl RequirementFile {
    /// Returns a row's link, which is its own `url` or else the file's `spec_url`.
    pub(crate) fn url_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        value(&row.url).or(value(&self.spec_url))
    }

    /// Returns the link of every row that has one.
    pub(crate) fn links(&self) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().filter_map(|row| self.url_of(row))
    }
}
