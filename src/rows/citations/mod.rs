//! Citations in source files, in duvet's syntax, as rows.

pub(crate) mod comments;
mod tables;

use std::{ops::Range, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Field, RequirementFile, Role, Row, Subject};
use crate::{
    conventions::Conventions,
    finding::{Code, Finding},
    limits,
    source::Source,
};

/// What a citation says of its sentence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CitationKind {
    /// The code does what it demands.
    #[default]
    Implementation,
    /// The code tests it.
    Test,
    /// It holds by construction.
    Implication,
    /// It is not followed, on purpose.
    Exception,
    /// It is not followed yet.
    Todo,
    /// It is a rule, although it has no keyword. This covers nothing.
    Spec,
}

impl CitationKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Implementation, Self::Test, Self::Implication, Self::Exception, Self::Todo, Self::Spec];

    /// As citations and outputs spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Implementation => "implementation",
            Self::Test => "test",
            Self::Implication => "implication",
            Self::Exception => "exception",
            Self::Todo => "todo",
            Self::Spec => "spec",
        }
    }

    fn named(name: &str) -> Option<Self> {
        let known = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
        known.or(name.eq_ignore_ascii_case("citation").then_some(Self::Implementation))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Citation {
    pub(crate) kind: CitationKind,
    pub(crate) reason: Option<String>,
    /// As it is written, which may be a file's path.
    pub(crate) link: String,
    /// Whether it is a table of TOML, and no comment.
    pub(crate) is_table: bool,
}

/// One citation as either reader finds it.
struct Written {
    span: Range<usize>,
    kind: CitationKind,
    link: Field,
    /// None where it cites a whole section.
    quote: Option<Field>,
    reason: Option<String>,
    issue: Option<Field>,
    is_table: bool,
}

/// The citations of a source file, and a finding for each that cannot be read. `usual` is the kind of one that names none.
pub(crate) fn parse(source: &Source, usual: CitationKind) -> (Vec<Row>, Vec<Finding>) {
    let mut findings = Vec::new();
    let mut all = comments::read(source, usual, &mut findings);
    all.extend(tables::read(source, &mut findings));
    all.sort_by_key(|each| each.span.start);
    for long in all.extract_if(.., |each| {
        each.quote.as_ref().is_some_and(|quote| quote.value.chars().count() > limits::QUOTE_CHARS)
    }) {
        findings.push(invalid(
            source,
            &long.span,
            format!("its quote is over the limit of {} characters", limits::QUOTE_CHARS),
        ));
    }
    let row = |(node, Written { span, kind, link, quote, reason, issue, is_table })| Row {
        node,
        span,
        role: Role::Citation(Citation { kind, reason, link: String::clone(&link.value), is_table }),
        text: quote,
        url: Some(link),
        issue,
        revisions: Vec::new(),
    };
    (all.into_iter().enumerate().map(row).collect(), findings)
}

impl RequirementFile {
    /// A source file, as far as it cites the spec.
    pub(crate) fn of_citations(path: &Path, source: Source, rows: Vec<Row>, conventions: &Arc<Conventions>) -> Self {
        let (subject, conventions) = (Subject::Topic(source.name.clone()), conventions.clone());
        Self { path: path.to_owned(), source, subject, conventions, spec_url: None, rows, ignored_list: None }
    }
}

fn invalid(source: &Source, span: &Range<usize>, problem: impl std::fmt::Display) -> Finding {
    Finding::new(Code::InvalidCitation, source.place(span), format!("the citation was not read: {problem}"))
}
