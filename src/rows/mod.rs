//! Requirement files and citations → rows with source spans. How a row is written in YAML stays in `yaml` and in `edit`.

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

/// What a file's rules belong to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Proposal(ProposalId, Arc<Conventions>),
    Topic(String),
}

impl Subject {
    /// A proposal's number, or else a topic.
    pub(crate) fn named(name: &str, conventions: &Arc<Conventions>) -> Self {
        let proposal = conventions.proposal_named(name).map(|number| Self::Proposal(number, conventions.clone()));
        proposal.unwrap_or_else(|| Self::Topic(name.trim().to_owned()))
    }

    /// What its file's name and its ids start with.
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

    /// How a command line names the subject: by the proposal's number, or by the topic, quoted for a shell.
    pub(crate) fn argument(&self) -> String {
        match self {
            Self::Proposal(number, _) => number.to_string(),
            Self::Topic(name) => shlex::try_quote(name).unwrap_or_default().into_owned(),
        }
    }

    /// "SEP" or "topic".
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

/// One `sep-N.yaml`, or the file of a topic.
#[derive(Debug)]
pub(crate) struct RequirementFile {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) subject: Subject,
    /// Those that it was read by.
    pub(crate) conventions: Arc<Conventions>,
    pub(crate) spec_url: Option<Field>,
    pub(crate) rows: Vec<Row>,
    /// An unknown key at its top that holds a list, which may be its rows under a misspelt name.
    pub(crate) ignored_list: Option<String>,
}

/// A value, and the bytes of its file that it is written in.
#[derive(Debug, Clone)]
pub(crate) struct Field<T = String> {
    pub(crate) value: T,
    pub(crate) span: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Row {
    /// The number of its entry in the file. The rows of a `check` list share one.
    pub(crate) node: usize,
    pub(crate) span: Range<usize>,
    pub(crate) role: Role,
    pub(crate) text: Option<Field>,
    pub(crate) url: Option<Field>,
    pub(crate) issue: Option<Field>,
    /// The row's own, else the file's.
    pub(crate) revisions: Vec<Revision>,
}

/// What a row says about its rule.
#[derive(Debug)]
pub(crate) enum Role {
    Check(Field<CheckId>),
    /// With its reason.
    Exclusion(Field),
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

    /// Where the first value stands that is still a placeholder.
    pub(crate) fn todo(&self) -> Option<&Range<usize>> {
        let key = match &self.role {
            Role::Check(Field { value, span }) => Some((value.as_str(), span)),
            Role::Exclusion(Field { value, span }) => Some((value.as_str(), span)),
            Role::Unkeyed => None,
        };
        let others = [&self.text, &self.url, &self.issue].into_iter().flatten();
        let mut values = key.into_iter().chain(others.map(|field| (field.value.as_str(), &field.span)));
        values.find(|(value, _)| is_placeholder(value)).map(|(_, span)| span)
    }
}

fn is_placeholder(value: &str) -> bool {
    let mut words = value.split(|gap: char| !gap.is_alphanumeric());
    value.ends_with("-todo") || words.any(|word| matches!(word, "TODO" | "FIXME" | "TBD"))
}

impl RequirementFile {
    pub(crate) fn url_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        value(&row.url).or(value(&self.spec_url))
    }

    /// That of each row.
    pub(crate) fn links(&self) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().filter_map(|row| self.url_of(row))
    }
}
