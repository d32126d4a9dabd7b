//! Parses citations: comments in source files that link to the spec and quote it, in the syntax of the duvet tool.

pub(crate) mod comments;
mod patterns;
mod tables;

use std::{num::NonZeroUsize, ops::Range, path::PathBuf};

pub(crate) use patterns::CitationPattern;
use serde::{Deserialize, Serialize};

use super::Field;
use crate::{
    code::Package,
    finding::{Code, Finding},
    limits,
    source::Source,
};

/// How the code near a citation relates to the rule that it quotes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CitationKind {
    /// The code implements the rule.
    #[default]
    Implementation,
    /// The code tests the rule.
    Test,
    /// The code follows the rule by construction, so it needs no test.
    Implication,
    /// The code deliberately does not follow the rule.
    Exception,
    /// The code does not follow the rule yet.
    Todo,
    /// The citation marks a sentence without a keyword as a rule. It does not count as covering the rule.
    Spec,
}

impl CitationKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Implementation, Self::Test, Self::Implication, Self::Exception, Self::Todo, Self::Spec];

    /// Returns the kind's name, as it is written in citations and in outputs.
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
        if name.eq_ignore_ascii_case("citation") {
            return Some(Self::Implementation);
        }
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

/// A source comment or a TOML table that links to the spec, and usually quotes it.
#[derive(Debug)]
pub(crate) struct Citation {
    pub(crate) span: Range<usize>,
    pub(crate) kind: CitationKind,
    /// The link as it is written, which may be a file's path. It is empty if a pattern found none.
    pub(crate) link: Field,
    /// The link resolved to a URL. It is empty until the spec has been loaded.
    pub(crate) url: String,
    /// The quoted text, or `None` if the citation refers to a whole section.
    pub(crate) quote: Option<Field>,
    /// Which occurrence of the quote is meant, if the linked section has several.
    pub(crate) occurrence: Option<NonZeroUsize>,
    /// The spec's own number for the rule, if a pattern found one.
    pub(crate) number: Option<Field>,
    pub(crate) reason: Option<String>,
    pub(crate) issue: Option<Field>,
    pub(crate) syntax: Syntax,
}

/// How a citation is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Comment,
    /// A table in a TOML file.
    Table,
    /// The project's own way, which a `[[citation_pattern]]` describes.
    Pattern,
}

impl Citation {
    pub(crate) fn text(&self) -> &str {
        super::value(&self.quote).unwrap_or_default()
    }
}

/// A source file of the test suite or of an implementation, with its citations.
pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    /// The URL where the file is published, such as its page on GitHub.
    pub(crate) url: Option<String>,
    pub(crate) citations: Vec<Citation>,
    pub(crate) package: Option<Package>,
}

impl SourceFile {
    /// Returns the published URL of the line that contains the byte `offset`.
    pub(crate) fn url_at(&self, offset: usize) -> Option<String> {
        Some(format!("{}#L{}", self.url.as_ref()?, self.source.line(offset)))
    }
}

/// Parses a source file's citations, with a finding for each invalid one. A citation without a `type` gets
/// `default_kind`.
pub(crate) fn parse(
    source: &Source,
    default_kind: CitationKind,
    patterns: &[&CitationPattern],
) -> (Vec<Citation>, Vec<Finding>) {
    let mut findings = Vec::new();
    let mut all = comments::read(source, default_kind, &mut findings);
    all.extend(tables::read(source, &mut findings));
    all.extend(patterns.iter().flat_map(|pattern| pattern.read(source)));
    all.sort_by_key(|each| each.span.start);
    // Commands and results name a citation by its line.
    all.dedup_by(|later, first| {
        let shares_line =
            later.syntax == Syntax::Pattern && source.line(later.span.start) == source.line(first.span.start);
        if shares_line {
            findings.push(invalid(source, &later.span, "another citation starts on the same line"));
        }
        shares_line
    });
    let is_too_long = |citation: &mut Citation| citation.text().chars().count() > limits::QUOTE_CHARS;
    for long in all.extract_if(.., is_too_long) {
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
