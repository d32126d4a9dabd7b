//! Finds the messages that several of an implementation's failures share, so that one cause is shown once.
//!
//! A suite wraps an error in words of its own, as in "tools/list failed: Bad Request: Unsupported version". The cause
//! comes last, so failures are grouped by how their messages end, and never by how they start.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    ids::CheckId,
    results::Scenario,
    trace::{
        Check, Implementation, Run, Trace,
        implementation::{CommonFailure, Grade},
    },
};

/// How many failed scenarios must share a message.
const MIN_SCENARIOS: usize = 3;
/// The most common messages that are reported for one leg of a score.
const MAX_MESSAGES: usize = 5;
/// How many of the most frequent endings are searched for in all messages.
const MAX_CANDIDATES: usize = 16;
/// A failure message may wrap another error's message. At most this many such layers are removed to find the cause.
const MAX_WRAPPINGS: usize = 8;

/// One message of a check that did not pass.
#[derive(Clone, Copy)]
struct FailureMessage<'a> {
    scenario: &'a Scenario,
    check: &'a CheckId,
    text: &'a str,
}

/// Groups the failures of each scored leg. If there is no score, all the failures are grouped together.
pub(super) fn find(trace: &Trace, implementation: &Implementation) -> Vec<CommonFailure> {
    if implementation.scores.is_empty() {
        let checks = implementation.failures.iter().map(|id| &trace.checks[id]);
        let runs = checks.flat_map(|check| check.runs_of(implementation).iter().map(move |run| (check, run)));
        let failed = runs.filter(|(_, run)| run.decides && run.verdict().is_failure());
        let scenarios: BTreeSet<_> = failed.clone().map(|(_, run)| &run.trial.scenario).collect();
        return group(failed.flat_map(messages_of).collect(), scenarios.len());
    }
    let mut found = Vec::new();
    for (revision, leg) in implementation.legs() {
        let failed = || leg.obstacles().filter(|each| each.grade == Grade::Failed);
        let messages = failed().flat_map(|each| trace.causes(implementation, each)).flat_map(messages_of);
        let groups = group(messages.collect(), failed().count());
        found.extend(groups.into_iter().map(|each| CommonFailure { leg: Some((revision.clone(), leg.leg)), ..each }));
    }
    found
}

fn messages_of<'a>((check, run): (&'a Check, &'a Run)) -> impl Iterator<Item = FailureMessage<'a>> {
    run.outcome.messages().map(|text| FailureMessage { scenario: &run.trial.scenario, check: &check.id, text })
}

/// Takes out the messages that have the most widespread cause, and repeats that with the rest.
fn group(mut messages: Vec<FailureMessage>, out_of: usize) -> Vec<CommonFailure> {
    let mut groups = Vec::new();
    while groups.len() < MAX_MESSAGES
        && let Some(cause) = most_common_cause(&messages)
    {
        let members: Vec<_> = messages.extract_if(.., |message| has_cause(message.text, cause)).collect();
        groups.push(CommonFailure {
            leg: None,
            cause: cause.to_owned(),
            scenarios: members.iter().map(|message| message.scenario.clone()).collect(),
            checks: members.iter().map(|message| message.check.clone()).collect(),
            out_of,
            messages: members.iter().map(|message| message.text.to_owned()).collect(),
        });
    }
    groups.sort_by_key(|each| Reverse(each.scenarios.len()));
    groups
}

/// Returns the ending that the most scenarios have in their messages. Among equals, it prefers the one that is in more
/// messages, and then the longest.
fn most_common_cause<'a>(messages: &[FailureMessage<'a>]) -> Option<&'a str> {
    let mut scenarios_with: BTreeMap<&str, BTreeSet<&Scenario>> = BTreeMap::new();
    for &FailureMessage { scenario, text, .. } in messages {
        for ending in endings(text) {
            scenarios_with.entry(ending).or_default().insert(scenario);
        }
    }
    let mut candidates: Vec<_> = scenarios_with.into_iter().filter(|(_, each)| each.len() >= MIN_SCENARIOS).collect();
    candidates.sort_by_key(|(ending, scenarios)| Reverse((scenarios.len(), ending.len())));
    // Other messages may cite a candidate without ending in it.
    let reach = |cause: &&str| {
        let members: Vec<_> = messages.iter().filter(|message| has_cause(message.text, cause)).collect();
        let scenarios: BTreeSet<_> = members.iter().map(|message| message.scenario).collect();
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
        let check = &CheckId::from("check");
        let all = scenarios.iter().zip(messages).map(|(scenario, text)| FailureMessage { scenario, check, text });
        let groups = group(all.collect(), messages.len());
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
        let (scenario, check) = (&Scenario::new(Leg::Server, "only"), &CheckId::from("check"));
        assert!(group(vec![FailureMessage { scenario, check, text: "timed out" }; 5], 1).is_empty());
    }
}
