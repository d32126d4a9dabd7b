//! Citations in source files, in duvet's syntax.

pub(crate) mod comments;
mod tables;

use std::{ops::Range, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::Field;
use crate::{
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

/// A comment, or a table of TOML, that links the spec and may quote it.
#[derive(Debug)]
pub(crate) struct Citation {
    pub(crate) span: Range<usize>,
    pub(crate) kind: CitationKind,
    /// The link as it is written, which may be a file's path.
    pub(crate) link: Field,
    /// The address that the link stands for. It is filled in once the spec is known.
    pub(crate) url: String,
    /// A citation of a whole section has no quote.
    pub(crate) quote: Option<Field>,
    pub(crate) reason: Option<String>,
    pub(crate) issue: Option<Field>,
    pub(crate) is_table: bool,
}

impl Citation {
    pub(crate) fn text(&self) -> &str {
        super::value(&self.quote).unwrap_or_default()
    }
}

/// A file of the suite or of an implementation, with the citations that it has.
pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    /// Where the file is published.
    pub(crate) url: Option<String>,
    pub(crate) citations: Vec<Citation>,
}

impl SourceFile {
    /// Where the line with this byte is published.
    pub(crate) fn url_at(&self, offset: usize) -> Option<String> {
        Some(format!("{}#L{}", self.url.as_ref()?, self.source.line(offset)))
    }
}

/// Reads a source file's citations, with a finding for each that cannot be read. `usual` is the kind of one that names none.
pub(crate) fn parse(source: &Source, usual: CitationKind) -> (Vec<Citation>, Vec<Finding>) {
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
    (all, findings)
}

fn invalid(source: &Source, span: &Range<usize>, problem: impl std::fmt::Display) -> Finding {
    Finding::new(Code::InvalidCitation, source.place(span), format!("the citation was not read: {problem}"))
}
