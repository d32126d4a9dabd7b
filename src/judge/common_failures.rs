//! Finds the messages that several of an implementation's failures share, so that one cause is shown once.
//!
//! A suite wraps an error in words of its own, as in "tools/list failed: Bad Request: Unsupported version". The cause
//! comes last, so failures are grouped by how their messages end, and never by how they start.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    results::Scenario,
    trace::{
        Implementation, Trace,
        implementation::{CommonFailure, Grade},
    },
};

/// How many failed scenarios must share a message.
const MIN_SCENARIOS: usize = 3;
/// The most common messages that are reported for one leg of a score.
const MAX_MESSAGES: usize = 5;
/// How many of the most frequent endings are searched for in all messages.
const MAX_CANDIDATES: usize = 16;
/// How many layers of wrapping are taken off a message to find its cause.
const MAX_WRAPPINGS: usize = 8;

/// Groups the failures of each scored leg. If there is no score, all the failures are grouped together.
pub(super) fn find(trace: &Trace, implementation: &Implementation) -> Vec<CommonFailure> {
    let mut found = Vec::new();
    for (revision, leg) in implementation.legs() {
        let failed = || leg.obstacles().filter(|each| each.grade == Grade::Failed);
        let runs = failed().flat_map(|each| trace.causes(implementation, each)).map(|(_, run)| run);
        let messages = runs.flat_map(|run| run.outcome.messages().map(|message| (&run.trial.scenario, message)));
        let groups = group(messages.collect(), failed().count());
        found.extend(groups.into_iter().map(|each| CommonFailure { leg: Some((revision.clone(), leg.leg)), ..each }));
    }
    if implementation.scores.is_empty() {
        let runs = implementation.failures.iter().flat_map(|id| trace.checks[id].runs_of(implementation));
        let failed = runs.filter(|run| run.decides && run.verdict().is_failure());
        let scenarios: BTreeSet<_> = failed.clone().map(|run| &run.trial.scenario).collect();
        let messages = failed.flat_map(|run| run.outcome.messages().map(|message| (&run.trial.scenario, message)));
        found = group(messages.collect(), scenarios.len());
    }
    found
}

/// Takes out the messages that have the most widespread cause, and repeats that with the rest.
fn group(mut messages: Vec<(&Scenario, &str)>, out_of: usize) -> Vec<CommonFailure> {
    let mut groups = Vec::new();
    while groups.len() < MAX_MESSAGES
        && let Some(cause) = most_common_cause(&messages)
    {
        let members: Vec<_> = messages.extract_if(.., |(_, message)| has_cause(message, cause)).collect();
        groups.push(CommonFailure {
            leg: None,
            cause: cause.to_owned(),
            scenarios: members.iter().map(|&(scenario, _)| scenario.clone()).collect(),
            out_of,
            messages: members.iter().map(|&(_, message)| message.to_owned()).collect(),
        });
    }
    groups.sort_by_key(|each| Reverse(each.scenarios.len()));
    groups
}

/// Returns the ending that the most scenarios have in their messages. Among equals, it prefers the one that is in more
/// messages, and then the longest.
fn most_common_cause<'a>(messages: &[(&Scenario, &'a str)]) -> Option<&'a str> {
    let mut scenarios_with: BTreeMap<&str, BTreeSet<&Scenario>> = BTreeMap::new();
    for &(scenario, message) in messages {
        for ending in endings(message) {
            scenarios_with.entry(ending).or_default().insert(scenario);
        }
    }
    let mut candidates: Vec<_> = scenarios_with.into_iter().filter(|(_, each)| each.len() >= MIN_SCENARIOS).collect();
    candidates.sort_by_key(|(ending, scenarios)| Reverse((scenarios.len(), ending.len())));
    // Other messages may cite a candidate without ending in it.
    let reach = |cause: &&str| {
        let members: Vec<_> = messages.iter().filter(|(_, message)| has_cause(message, cause)).collect();
        let scenarios: BTreeSet<_> = members.iter().map(|(scenario, _)| scenario).collect();
        (scenarios.len(), members.len(), cause.len())
    };
    candidates.into_iter().take(MAX_CANDIDATES).map(|(ending, _)| ending).max_by_key(reach)
}

/// Lists the whole message, and each phrase that follows a colon. A bare value, such as "400" or "undefined", is not a cause.
fn endings(message: &str) -> impl Iterator<Item = &str> {
    let after_colons = message.match_indices(": ").take(MAX_WRAPPINGS).map(|(at, colon)| &message[at + colon.len()..]);
    let is_phrase = |ending: &&str| ending.starts_with(char::is_alphabetic) && ending.contains(' ');
    std::iter::once(message).chain(after_colons.filter(is_phrase))
}

/// Whether a message is the cause, or cites it after a colon or in double quotes.
fn has_cause(message: &str, cause: &str) -> bool {
    let is_cited = |(at, _)| {
        let (before, after) = (&message[..at], &message[at + cause.len()..]);
        let ends_there = after.is_empty() || after.starts_with(['"', '\n']) || after.starts_with(". ");
        (before.ends_with(": ") || before.ends_with('"')) && ends_there
    };
    endings(message).any(|ending| ending == cause) || message.match_indices(cause).any(is_cited)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Leg;

    /// Groups messages that each come from a scenario of their own, and returns each cause with its count.
    fn causes(messages: &[&str]) -> Vec<(String, usize)> {
        let scenarios: Vec<_> = (0..messages.len()).map(|at| Scenario::new(Leg::Server, &at.to_string())).collect();
        let groups = group(scenarios.iter().zip(messages.iter().copied()).collect(), messages.len());
        groups.into_iter().map(|each| (each.cause, each.scenarios.len())).collect()
    }

    #[test]
    fn a_cause_is_found_under_any_wrapping() {
        let messages = [
            "Failed: Refused: no such version",
            "list gave error 7: Refused: no such version",
            "Refused: no such version",
            r#"bad reply: {"message":"Refused: no such version","id":null}"#,
            "Failed: Refused: no such versions",
        ];
        assert_eq!(causes(&messages), [("Refused: no such version".to_owned(), 4)]);
    }

    #[test]
    fn a_cause_wins_over_a_more_frequent_message_that_cites_it() {
        let mut messages = vec!["Failed: no such version"; 3];
        messages.extend([r#"bad id in {"message":"no such version"}"#; 4]);
        assert_eq!(causes(&messages), [("no such version".to_owned(), 7)]);
    }

    #[test]
    fn a_shared_start_or_a_shared_value_is_not_a_cause() {
        assert_eq!(
            causes(&["The call failed: disk full", "The call failed: no route", "The call failed: bad key"]),
            []
        );
        assert_eq!(causes(&["size: undefined", "name: undefined", "kind: undefined"]), []);
    }

    #[test]
    fn one_scenario_counts_once() {
        let scenario = Scenario::new(Leg::Server, "only");
        assert!(group(vec![(&scenario, "timed out"); 5], 1).is_empty());
    }
}
