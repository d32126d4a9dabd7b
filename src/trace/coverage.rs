//! The spec's statements, and what the rows make of each.

use serde::Serialize;

use super::{Trace, TracedRow, locate::Location};
use crate::{
    spec::{PageId, SentenceId, Spec},
    text::keyword::Level,
};

/// Over several rows the first of these applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Checked,
    Drifted,
    Untested,
    Excluded,
    Uncovered,
}

impl State {
    pub(crate) const ALL: [Self; 5] = [Self::Checked, Self::Drifted, Self::Untested, Self::Excluded, Self::Uncovered];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Drifted => "drifted",
            Self::Untested => "untested",
            Self::Excluded => "excluded",
            Self::Uncovered => "uncovered",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Statement {
    pub(crate) id: SentenceId,
    pub(crate) level: Level,
}

impl Statement {
    pub(crate) fn all_on(spec: &Spec, page: PageId) -> impl Iterator<Item = Self> {
        spec.page(page).statements().map(move |(index, level)| Self { id: SentenceId { page, index }, level })
    }

    /// Those in a section and its subsections.
    pub(crate) fn all_in(spec: &Spec, page: PageId, section: usize) -> impl Iterator<Item = Self> {
        let sentences = spec.page(page).sections[section].sentences.clone();
        sentences.filter_map(move |index| {
            Some(Self { id: SentenceId { page, index }, level: spec.page(page).sentences[index].level? })
        })
    }

    /// Whether the rows that cover it leave none of its rules out. A sentence with several needs each keyword quoted.
    pub(crate) fn is_answered_by<'a>(self, spec: &Spec, rows: impl Iterator<Item = &'a Location> + Clone) -> bool {
        let normal = spec.page(self.id.page).words_of(self.id.index);
        let rules: Vec<usize> =
            ["MUST", "SHALL", "SHOULD"].iter().flat_map(|verb| normal.match_indices(verb)).map(|(at, _)| at).collect();
        let reaches = |row: &Location, at: usize| {
            !row.quote.is_verified() || row.quoted.iter().any(|(id, words)| *id == self.id && words.contains(&at))
        };
        rows.clone().next().is_some()
            && (rules.len() < 2 || rules.iter().all(|&at| rows.clone().any(|row| reaches(row, at))))
    }

    pub(crate) fn text(self, spec: &Spec) -> String {
        spec.page(self.id.page).statement_text(self.id.index)
    }
}

/// How many rows, or MUST and SHOULD statements, are in each state.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally([usize; 5]);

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
    pub(crate) fn state(self) -> State {
        match self.check() {
            None if self.row.is_unkeyed() => State::Uncovered,
            None if self.location.change.is_some() => State::Drifted,
            None => State::Excluded,
            Some(_) if self.doubt().is_some() => State::Drifted,
            Some(_) if self.is_exercised() => State::Checked,
            Some(_) => State::Untested,
        }
    }
}

impl Trace {
    pub(crate) fn state_of(&self, statement: Statement) -> State {
        self.rows_on(statement.id).map(TracedRow::state).min().unwrap_or(State::Uncovered)
    }

    /// Whether rows stand on a statement, and leave one of its rules out.
    pub(crate) fn is_partly_quoted(&self, statement: Statement) -> bool {
        let rows = || self.rows_on(statement.id).map(|row| row.location);
        rows().next().is_some() && !statement.is_answered_by(&self.spec, rows())
    }

    pub(crate) fn statements_on(&self, pages: &[PageId]) -> impl Iterator<Item = Statement> {
        pages.iter().flat_map(|&page| Statement::all_on(&self.spec, page))
    }

    /// MAY needs no row, so it is left out.
    pub(crate) fn tally(&self, statements: impl IntoIterator<Item = Statement>) -> Tally {
        statements.into_iter().filter(|statement| statement.level.needs_row()).map(|s| self.state_of(s)).collect()
    }
}
