//! The parties that a rule can bind.

/// Each stands beside its counterpart, if it has one.
const ACTORS: [&[&str]; 8] = [
    &["client", "server"],
    &["receiver", "sender"],
    &["host"],
    &["requestor"],
    &["proxy"],
    &["intermediary"],
    &["sdk"],
    &["implementation"],
];

/// The party that a normal word names, in the singular.
pub(crate) fn named_by(word: &str) -> Option<&'static str> {
    ACTORS.into_iter().flatten().copied().find(|actor| word.strip_suffix('s').unwrap_or(word) == *actor)
}

pub(crate) fn are_counterparts(one: &str, other: &str) -> bool {
    let Some((one, other)) = named_by(one).zip(named_by(other)) else { return false };
    one != other && ACTORS.iter().any(|pair| pair.contains(&one) && pair.contains(&other))
}
