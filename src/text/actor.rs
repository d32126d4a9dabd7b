//! The parties that a rule can bind.

const ACTORS: [&str; 10] =
    ["client", "server", "host", "receiver", "sender", "requestor", "proxy", "intermediary", "sdk", "implementation"];

/// The party that a normal word names, in the singular.
pub(crate) fn named_by(word: &str) -> Option<&'static str> {
    match (word.strip_suffix("ies"), word.strip_suffix('s').unwrap_or(word)) {
        (Some(stem), _) => ACTORS.into_iter().find(|actor| actor.strip_suffix('y') == Some(stem)),
        (None, singular) => ACTORS.into_iter().find(|actor| *actor == singular),
    }
}

pub(crate) fn differ(one: &str, other: &str) -> bool {
    named_by(one).zip(named_by(other)).is_some_and(|(one, other)| one != other)
}

/// Whether one is the client and the other the server.
pub(crate) fn are_counterparts(one: &str, other: &str) -> bool {
    matches!((one, other), ("client", "server") | ("server", "client"))
}
