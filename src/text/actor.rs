//! Recognises the actors of a protocol: the parties, such as the client and the server, that a rule can apply to.

use super::words;

/// The names of a protocol's actors, each in lower case and in the singular. A name may have several words.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Actors(Vec<String>);

impl Actors {
    pub(crate) fn new(names: &[impl AsRef<str>]) -> Self {
        Self(names.iter().map(|name| words::normal(name.as_ref()).trim().to_owned()).collect())
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.0
    }

    /// The actor that one normal word names.
    pub(crate) fn named_by(&self, word: &str) -> Option<&str> {
        self.at_start_of(&[word])
    }

    /// The actor whose name these normal words start with. If several names fit, the longest wins.
    pub(crate) fn at_start_of(&self, text: &[&str]) -> Option<&str> {
        let fits = |name: &&String| {
            let mut text = text.iter();
            words::split(name).all(|singular| text.next().is_some_and(|word| is_form_of(word, singular)))
        };
        self.0.iter().filter(fits).max_by_key(|name| name.len()).map(String::as_str)
    }

    /// Whether two normal words name two different actors.
    pub(crate) fn differ(&self, one: &str, other: &str) -> bool {
        self.named_by(one).zip(self.named_by(other)).is_some_and(|(one, other)| one != other)
    }
}

/// Whether a word is this noun or its plural.
fn is_form_of(word: &str, singular: &str) -> bool {
    match word.strip_prefix(singular) {
        Some(ending) => matches!(ending, "" | "s" | "es"),
        None => word.strip_suffix("ies").is_some_and(|stem| singular.strip_suffix('y') == Some(stem)),
    }
}

/// Whether one is the client and the other the server.
pub(crate) fn are_counterparts(one: &str, other: &str) -> bool {
    matches!((one, other), ("client", "server") | ("server", "client"))
}
