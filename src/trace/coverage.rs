//! The spec's statements, and what the rows make of each.

use serde::Serialize;

use super::{Trace, TracedRow};
use crate::{
    spec::{PageId, SentenceId, Spec},
    text::{
        keyword::{self, Level},
        words,
    },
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

    /// A sentence can hold several rules, so the `quotes` that stand on it must bring as many MUSTs and SHOULDs.
    pub(crate) fn is_answered_by<'a>(self, spec: &Spec, quotes: impl Iterator<Item = &'a str>) -> bool {
        let rules = |normal: &str| keyword::keywords(normal).filter(|keyword| keyword.level.needs_row()).count().max(1);
        quotes.map(|quote| rules(&words::normal(quote))).sum::<usize>()
            >= rules(spec.page(self.id.page).words_of(self.id.index))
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
        let quotes = || self.rows_on(statement.id).map(|row| row.row.text());
        quotes().next().is_some() && !statement.is_answered_by(&self.spec, quotes())
    }

    pub(crate) fn statements_on(&self, pages: &[PageId]) -> impl Iterator<Item = Statement> {
        pages.iter().flat_map(|&page| Statement::all_on(&self.spec, page))
    }

    /// MAY needs no row, so it is left out.
    pub(crate) fn tally(&self, statements: impl IntoIterator<Item = Statement>) -> Tally {
        statements.into_iter().filter(|statement| statement.level.needs_row()).map(|s| self.state_of(s)).collect()
    }
}
