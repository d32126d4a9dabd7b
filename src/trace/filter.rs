//! Selects statements by their state, their level and their actor, for `coverage` and `review --uncovered`.

use std::cmp::Reverse;

use super::{State, Trace};
use crate::{
    error::{Error, Result},
    spec::{SentenceId, Statement},
    text::{self, keyword::Level, words},
};

/// The values that a user gave for each filter. A statement must match one value of every list that is not empty.
#[derive(Default)]
pub(crate) struct StatementFilter {
    pub(crate) states: Vec<String>,
    pub(crate) levels: Vec<String>,
    pub(crate) actors: Vec<String>,
}

impl StatementFilter {
    /// Refuses a filter under which `--fail-on` with this state could never fail.
    pub(crate) fn allow_failing_on(&self, state: State) -> Result<()> {
        let (states, levels, name) = (states_named(&self.states)?, levels_named(&self.levels)?, state.name());
        let cause = if !states.is_empty() && !states.contains(&state) {
            format!("`--state` leaves that state out; add `--state {name}`")
        } else if !levels.is_empty() && !levels.iter().any(|level| level.needs_row()) {
            "it tests only MUSTs and SHOULDs, which `--level` leaves out".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::CannotRun(format!("`--fail-on {name}` could never fail, because {cause}")))
    }
}

impl Trace {
    /// Returns the statements that pass a filter. Fails if the filter has a value that no statement can have.
    pub(crate) fn filtered(&self, statements: &[Statement], filter: &StatementFilter) -> Result<Vec<Statement>> {
        let states = states_named(&filter.states)?;
        let levels = levels_named(&filter.levels)?;
        let known = &self.conventions().actors;
        let actor_named = |name: &String| {
            let normal = words::normal(name);
            let name_words: Vec<&str> = words::split(&normal).collect();
            let actor = known.at_start_of(&name_words).filter(|actor| words::split(actor).count() == name_words.len());
            actor.ok_or_else(|| {
                let names = text::join(known.names());
                Error::CannotRun(format!("`{name}` is not an actor; use one of {names}, or set `actors` in the config"))
            })
        };
        let actors: Vec<&str> = filter.actors.iter().map(actor_named).collect::<Result<_>>()?;
        let passes = |statement: &&Statement| {
            (states.is_empty() || states.contains(&self.state_of(statement.id)))
                && (levels.is_empty() || levels.contains(&statement.level))
                && (actors.is_empty() || self.spec.actors_of(statement.id).iter().any(|own| actors.contains(own)))
        };
        Ok(statements.iter().filter(passes).copied().collect())
    }

    /// Lists the statements that `review --uncovered` asks about: MUSTs first, and among them the newest revision first.
    /// A MAY needs no row, so it is listed only when the filter names that level.
    pub(crate) fn uncovered_queue(&self, prefix: Option<&str>, filter: &StatementFilter) -> Result<Vec<SentenceId>> {
        let mut queue = self.filtered(&self.statements_under(prefix)?, filter)?;
        queue.retain(|each| {
            self.state_of(each.id) == State::Uncovered && (each.level.needs_row() || !filter.levels.is_empty())
        });
        queue.sort_by_key(|each| {
            let area = self.spec[each.id.page].area;
            Reverse((each.level, self.spec[area].revision().map(|_| area)))
        });
        Ok(queue.iter().map(|each| each.id).collect())
    }
}

pub(crate) fn states_named(names: &[String]) -> Result<Vec<State>> {
    choose("state", names, &State::OF_STATEMENTS, State::name)
}

fn levels_named(names: &[String]) -> Result<Vec<Level>> {
    choose("level", names, &[Level::Must, Level::Should, Level::May], Level::name)
}

/// Finds each of `names` among the `known` values, in any letter case. `kind` says what the values are, for the error.
fn choose<T: Copy>(kind: &str, names: &[String], known: &[T], name_of: fn(T) -> &'static str) -> Result<Vec<T>> {
    let find = |name: &String| {
        known.iter().copied().find(|&each| name_of(each).eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = known.iter().copied().map(name_of).collect();
            Error::CannotRun(format!("`{name}` is not a {kind} of a statement; use one of {}", text::join(&names)))
        })
    };
    names.iter().map(find).collect()
}
