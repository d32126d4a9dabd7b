//! The state of each statement of the spec, and the claims that give it that state.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use super::{Claim, ClaimId, Mark, Placement, Share, Trace};
use crate::{
    error::Result,
    rows::citations::CitationKind,
    spec::{AreaKind, PageId, SentenceId, Statement},
};

/// How well a statement is covered, best first. When several claims quote one keyword, the best state applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Some run exercised the check of a confirmed row, or the test of a confirmed citation. This is the only green state.
    Checked,
    /// Some run exercised the row's check, but the row is proposed or no spec folder covers its link. Only a row has this state.
    Unverified,
    /// The claim needs a decision, since the spec may no longer say what it quotes.
    Drifted,
    /// No run exercised the row's check, or the check is vacuous.
    Untested,
    /// The claim is an exclusion, or a citation of an exception.
    Excluded,
    /// The claim is a citation in a source file. Nothing shows that the code ran.
    Cited,
    /// The claim is a citation which says that the rule is not followed yet.
    Todo,
    /// The spec has no sentence for the claim. Only a claim has this state.
    Retired,
    /// There is no claim, or the row is neither a check nor an exclusion.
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
    pub(crate) const OF_STATEMENTS: [Self; 7] =
        [Self::Checked, Self::Drifted, Self::Untested, Self::Excluded, Self::Cited, Self::Todo, Self::Uncovered];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Unverified => "unverified",
            Self::Drifted => "drifted",
            Self::Untested => "untested",
            Self::Excluded => "excluded",
            Self::Cited => "cited",
            Self::Todo => "todo",
            Self::Retired => "retired",
            Self::Uncovered => "uncovered",
        }
    }
}

/// The words that the summary and the site use for the states. A project of citations has words of its own.
#[derive(Clone, Copy)]
pub(crate) struct StateLabels {
    is_for_citations: bool,
    /// Whether only tests cite the spec. A citation then does not show that its statement is implemented.
    only_tests_cite: bool,
}

impl StateLabels {
    pub(crate) fn of(self, state: State) -> &'static str {
        match state {
            _ if !self.is_for_citations => state.name(),
            State::Checked => "tested",
            State::Cited if !self.only_tests_cite => "implemented",
            State::Excluded => "excepted",
            State::Todo => "to-do",
            State::Uncovered => "missing",
            _ => state.name(),
        }
    }

    /// The states of statements, in the order in which they are counted and drawn.
    pub(crate) fn order(self) -> &'static [State] {
        use State::{Checked, Cited, Drifted, Excluded, Todo, Uncovered};
        if self.is_for_citations {
            &[Checked, Cited, Excluded, Drifted, Todo, Uncovered]
        } else {
            &State::OF_STATEMENTS
        }
    }
}

/// The claims on one sentence, and the state that they give it.
pub(crate) struct Coverage {
    /// The state is `Uncovered` when the claims leave out one of the sentence's keywords.
    pub(crate) state: State,
    /// For a checked statement, the worst result of its checks and cited tests that no implementation passes.
    pub(crate) failure: Option<Mark>,
    /// Each claim, with the position among `Claim::placements` of the one that is on this sentence.
    pub(crate) claims: Vec<(ClaimId, usize)>,
}

/// Pages whose statements may be counted together. Revisions repeat each other, so each is a group of its own.
pub(crate) struct PageGroup {
    pub(crate) name: String,
    /// Whether the group is one document, such as an RFC.
    pub(crate) is_document: bool,
    pub(crate) pages: Vec<PageId>,
}

/// How many rows or statements are in each state.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct StateCounts([usize; State::Uncovered as usize + 1]);

impl StateCounts {
    pub(crate) fn of(&self, state: State) -> usize {
        self.0[state as usize]
    }

    /// How many are in any state but `Todo` and `Uncovered`, out of all.
    pub(crate) fn covered(&self) -> Share {
        let whole = self.0.iter().sum();
        Share { part: whole - self.of(State::Todo) - self.of(State::Uncovered), whole }
    }

    /// How many are `Checked`, out of all.
    pub(crate) fn checked(&self) -> Share {
        Share { part: self.of(State::Checked), ..self.covered() }
    }
}

impl FromIterator<State> for StateCounts {
    fn from_iter<I: IntoIterator<Item = State>>(states: I) -> Self {
        let mut counts = Self::default();
        states.into_iter().for_each(|state| counts.0[state as usize] += 1);
        counts
    }
}

impl Trace {
    pub(crate) fn state_of(&self, sentence: SentenceId) -> State {
        self.covered.get(&sentence).map_or(State::Uncovered, |coverage| coverage.state)
    }

    pub(crate) fn failure_of(&self, sentence: SentenceId) -> Option<Mark> {
        self.covered.get(&sentence)?.failure
    }

    /// Whether claims quote the sentence, but leave out one of its keywords.
    pub(crate) fn is_partly_quoted(&self, sentence: SentenceId) -> bool {
        self.covered.get(&sentence).is_some_and(|coverage| coverage.state == State::Uncovered)
    }

    /// The rows and citations that cover a sentence, each with its placement in that sentence's revision.
    pub(crate) fn claims_on(&self, sentence: SentenceId) -> impl Iterator<Item = (&Claim, &Placement)> + Clone {
        let claims = self.covered.get(&sentence).into_iter().flat_map(|coverage| &coverage.claims);
        claims.filter_map(|&(id, at)| Some((&self[id], self[id].placements().nth(at)?)))
    }

    pub(crate) fn rows_on(&self, sentence: SentenceId) -> impl Iterator<Item = (&Claim, &Placement)> + Clone {
        self.claims_on(sentence).filter(|(claim, _)| claim.citation().is_none())
    }

    pub(crate) fn citations_on(&self, sentence: SentenceId) -> impl Iterator<Item = (&Claim, &Placement)> + Clone {
        self.claims_on(sentence).filter(|(claim, _)| claim.citation().is_some())
    }

    pub(crate) fn state_labels(&self) -> StateLabels {
        let is_test = |each: &Claim| each.citation() == Some(CitationKind::Test);
        let is_code =
            |each: &Claim| matches!(each.citation(), Some(CitationKind::Implementation | CitationKind::Implication));
        StateLabels {
            is_for_citations: self.is_of_citations(),
            only_tests_cite: self.citations().iter().any(is_test) && !self.citations().iter().any(is_code),
        }
    }

    /// The states that a statement can have in this project.
    pub(crate) fn states_of_statements(&self) -> impl Iterator<Item = State> {
        State::OF_STATEMENTS
            .into_iter()
            .filter(|state| !matches!(state, State::Cited | State::Todo) || self.has_citations())
    }

    /// Lists the statements under a URL prefix. Without a prefix it lists the cited pages, or the whole spec if none is cited.
    pub(crate) fn statements_under(&self, prefix: Option<&str>) -> Result<Vec<Statement>> {
        match prefix {
            None if !self.cited_pages.is_empty() => Ok(self.statements_on(&self.cited_pages).collect()),
            prefix => Statement::all_under(&self.spec, prefix.unwrap_or("/")),
        }
    }

    pub(crate) fn statements_on(&self, pages: &[PageId]) -> impl Iterator<Item = Statement> {
        pages.iter().flat_map(|&page| Statement::all_on(&self.spec, page))
    }

    /// Counts the MUSTs and SHOULDs by state. A MAY needs no row, so it is left out.
    pub(crate) fn count_states(&self, statements: impl IntoIterator<Item = Statement>) -> StateCounts {
        statements.into_iter().filter(|each| each.level.needs_row()).map(|each| self.state_of(each.id)).collect()
    }

    /// Sorts pages into the groups that are counted apart: each revision, newest first, and then the others.
    pub(crate) fn page_groups(&self, pages: impl IntoIterator<Item = PageId>) -> Vec<PageGroup> {
        let spec = &self.spec;
        let mut groups: BTreeMap<_, PageGroup> = BTreeMap::new();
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
            groups.entry(rank).or_insert(PageGroup { name, is_document, pages: Vec::new() }).pages.push(page);
        }
        groups.into_values().collect()
    }
}

fn document_name(file: &str) -> String {
    match file.strip_prefix("rfc") {
        Some(number) if number.parse::<u32>().is_ok() => format!("RFC {number}"),
        _ => file.to_owned(),
    }
}
