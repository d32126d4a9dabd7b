//! The spec's statements, and what the rows make of each.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use super::{Standing, Trace, TracedRow};
use crate::{
    error::Result,
    locate::Location,
    spec::{AreaKind, PageId, SentenceId, Spec, Statement},
    text::keyword,
};

/// What a row makes of its statement. Over several rows the first of these applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Some run exercised its check. This is the only green state.
    Checked,
    /// The same, but no spec folder covers its link. Only a row is in this state, since it has no statement.
    Unverified,
    /// It needs a decision, since the spec may not say what it says.
    Drifted,
    /// No run exercised its check.
    Untested,
    /// It is an exclusion, or a citation of an exception.
    Excluded,
    /// It is a citation in a source file. Nothing shows that the code ran.
    Cited,
    /// No sentence stands behind it. Only a row is in this state.
    Retired,
    /// There is no row, or it is neither a check nor an exclusion.
    Uncovered,
}

impl State {
    pub(crate) const OF_ROWS: [Self; 7] = [
        Self::Checked,
        Self::Unverified,
        Self::Drifted,
        Self::Untested,
        Self::Excluded,
        Self::Retired,
        Self::Uncovered,
    ];
    pub(crate) const OF_STATEMENTS: [Self; 6] =
        [Self::Checked, Self::Drifted, Self::Untested, Self::Excluded, Self::Cited, Self::Uncovered];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Unverified => "unverified",
            Self::Drifted => "drifted",
            Self::Untested => "untested",
            Self::Excluded => "excluded",
            Self::Cited => "cited",
            Self::Retired => "retired",
            Self::Uncovered => "uncovered",
        }
    }
}

impl Statement {
    /// Whether the rows that cover it leave none of its rules out. A sentence with several needs each keyword quoted.
    pub(crate) fn is_answered_by<'a>(self, spec: &Spec, rows: impl Iterator<Item = &'a Location> + Clone) -> bool {
        let normal = spec.page(self.id.page).words_of(self.id.index);
        let rules: Vec<usize> =
            keyword::with_offsets(normal).filter(|(_, keyword)| keyword.level.needs_row()).map(|(at, _)| at).collect();
        let reaches = |row: &Location, at: usize| {
            row.quoted.iter().any(|(id, words)| words.contains(&at) && spec.page(id.page).words_of(id.index) == normal)
        };
        rows.clone().next().is_some()
            && (rules.len() < 2 || rules.iter().all(|&at| rows.clone().any(|row| reaches(row, at))))
    }
}

/// Pages whose statements may be counted together. Revisions repeat each other, so they never are.
pub(crate) struct Corpus {
    pub(crate) name: String,
    pub(crate) is_document: bool,
    pub(crate) pages: Vec<PageId>,
}

fn document_name(file: &str) -> String {
    let number = file.strip_prefix("rfc").filter(|number| number.parse::<u32>().is_ok());
    number.map_or_else(|| file.to_owned(), |number| format!("RFC {number}"))
}

/// How many rows, or MUST and SHOULD statements, are in each state.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally([usize; State::Uncovered as usize + 1]);

impl Tally {
    pub(crate) fn of(&self, state: State) -> usize {
        self.0[state as usize]
    }

    pub(crate) fn total(&self) -> usize {
        self.0.iter().sum()
    }

    pub(crate) fn with_row(&self) -> usize {
        self.total() - self.of(State::Uncovered)
    }
}

impl FromIterator<State> for Tally {
    fn from_iter<I: IntoIterator<Item = State>>(states: I) -> Self {
        let mut tally = Self::default();
        states.into_iter().for_each(|state| tally.0[state as usize] += 1);
        tally
    }
}

impl TracedRow<'_> {
    /// What the row makes of a statement that it covers.
    pub fn state(self) -> State {
        if let Some(kind) = self.citation() {
            return self.state_as(kind);
        }
        match (self.standing(), self.check()) {
            _ if self.row.is_unkeyed() => State::Uncovered,
            (Standing::Retired, _) => State::Retired,
            (standing, _) if standing.needs_decision() => State::Drifted,
            (_, None) => State::Excluded,
            _ if !self.is_exercised() => State::Untested,
            (Standing::Confirmed, _) => State::Checked,
            _ => State::Unverified,
        }
    }
}

impl Trace {
    /// While nothing quotes the spec, all of it is still to cover.
    pub(crate) fn take_in_whole_spec(&mut self) -> Result<()> {
        if self.quotes().next().is_none() {
            self.cited_pages = self.spec.read_all(self.spec.files().filter(|&file| self.spec[file].is_counted))?;
        }
        Ok(())
    }

    /// Those that this project can have.
    pub(crate) fn states_of_statements(&self) -> impl Iterator<Item = State> {
        State::OF_STATEMENTS.into_iter().filter(|&state| state != State::Cited || self.has_citations())
    }

    pub(crate) fn state_of(&self, sentence: SentenceId) -> State {
        self.quotes_on(sentence).map(TracedRow::state).min().unwrap_or(State::Uncovered)
    }

    /// Whether rows stand on a statement, and leave one of its rules out.
    pub(crate) fn is_partly_quoted(&self, statement: Statement) -> bool {
        let rows = || self.quotes_on(statement.id).map(|row| row.location);
        rows().next().is_some() && !statement.is_answered_by(&self.spec, rows())
    }

    /// Without a prefix, those of the revisions and pages that rows stand in, or else all.
    pub(crate) fn statements_under(&self, prefix: Option<&str>) -> Result<Vec<Statement>> {
        match prefix {
            None if !self.cited_pages.is_empty() => Ok(self.statements_on(&self.cited_pages).collect()),
            prefix => Statement::all_under(&self.spec, prefix.unwrap_or("/")),
        }
    }

    pub(crate) fn statements_on(&self, pages: &[PageId]) -> impl Iterator<Item = Statement> {
        pages.iter().flat_map(|&page| Statement::all_on(&self.spec, page))
    }

    /// Some pages, in groups that are counted apart: each revision, newest first, and then the others.
    pub(crate) fn corpora(&self, pages: impl IntoIterator<Item = PageId>) -> Vec<Corpus> {
        let spec = &self.spec;
        let mut groups: BTreeMap<_, Corpus> = BTreeMap::new();
        for page in pages {
            let area = spec[page].area;
            let (rank, name) = match &spec[area].kind {
                AreaKind::Revision(name) => ((0, Some(Reverse(area)), None), name.to_string()),
                AreaKind::Folder => ((1, None, None), "the spec".to_owned()),
                AreaKind::Document => ((2, None, Some(area)), document_name(spec[page].name_in_route())),
                AreaKind::Proposal(_) => ((3, None, None), format!("the {}s", spec.conventions.proposal)),
                AreaKind::Aside => ((4, None, None), "other pages".to_owned()),
            };
            let is_document = spec[area].kind == AreaKind::Document;
            groups.entry(rank).or_insert(Corpus { name, is_document, pages: Vec::new() }).pages.push(page);
        }
        groups.into_values().collect()
    }

    /// MAY needs no row, so it is left out.
    pub(crate) fn tally(&self, statements: impl IntoIterator<Item = Statement>) -> Tally {
        statements.into_iter().filter(|statement| statement.level.needs_row()).map(|s| self.state_of(s.id)).collect()
    }
}
