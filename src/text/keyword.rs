//! Recognises RFC 2119 keywords and negations in normal words (see `words`).

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Level {
    May,
    Should,
    Must,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::May => "MAY",
            Self::Should => "SHOULD",
            Self::Must => "MUST",
        }
    }

    pub(crate) fn needs_row(self) -> bool {
        self != Self::May
    }

    /// Gives the level of the strongest keyword among normal words.
    pub(crate) fn of(words: &str) -> Option<Self> {
        keywords(words).map(|keyword| keyword.level).max()
    }
}

/// A keyword as its level and whether it is negated. MUST, SHALL and REQUIRED are the same keyword.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Keyword {
    pub(crate) level: Level,
    pub(crate) negative: bool,
}

impl Keyword {
    pub(crate) fn parse(word: &str) -> Option<Self> {
        let (level, negative) = match word {
            "MUST" | "SHALL" | "REQUIRED" => (Level::Must, false),
            "MUST_NOT" | "SHALL_NOT" => (Level::Must, true),
            "SHOULD" | "RECOMMENDED" => (Level::Should, false),
            "SHOULD_NOT" | "NOT_RECOMMENDED" => (Level::Should, true),
            "MAY" | "OPTIONAL" => (Level::May, false),
            _ => return None,
        };
        Some(Self { level, negative })
    }

    pub(crate) fn name(self) -> String {
        format!("{}{}", self.level.name(), if self.negative { " NOT" } else { "" })
    }
}

/// Which spellings of a keyword state a rule. This is the config's `keywords`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum KeywordCase {
    #[default]
    UpperCase,
    AnyCase,
}

impl KeywordCase {
    /// Puts the keywords among normal words in capitals, so that the other functions here find them.
    pub(crate) fn capitalise(self, normal: &str) -> Cow<'_, str> {
        if self == Self::UpperCase {
            return normal.into();
        }
        let spell = |word: &str| if is_lower_case_keyword(word) { word.to_ascii_uppercase() } else { word.to_owned() };
        words::split(normal).map(|word| spell(word) + " ").collect::<String>().into()
    }
}

pub(crate) fn keywords(words: &str) -> impl Iterator<Item = Keyword> {
    with_offsets(words).map(|(_, keyword)| keyword)
}

/// Lists the keywords among normal words, each with its byte offset.
pub(crate) fn with_offsets(words: &str) -> impl Iterator<Item = (usize, Keyword)> {
    capitals(words, |byte| byte == b'_').filter_map(|(start, word)| {
        let keyword = Keyword::parse(word)?;
        // A lower-case "not", as in "MUST not", is a separate word, but it still negates the keyword.
        let has_plain_not = match word {
            "MUST" | "SHALL" | "SHOULD" => words[start + word.len()..].starts_with(" not "),
            "RECOMMENDED" => words[..start].ends_with(" not ") || &words[..start] == "not ",
            _ => false,
        };
        Some((start, Keyword { negative: keyword.negative || has_plain_not, ..keyword }))
    })
}

/// Lists the runs of capitals that could be keywords, with their offsets. A byte that `joins` does not end a run.
fn capitals(text: &str, joins: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Every keyword has one of these letters.
        let within = end + memchr::memchr3(b'M', b'L', b'Q', &bytes[end..])?;
        let is_in_run = |&&byte: &&u8| byte.is_ascii_uppercase() || joins(byte);
        let start = within - bytes[..within].iter().rev().take_while(is_in_run).count();
        end = within + bytes[within..].iter().take_while(is_in_run).count();
        Some((start, &text[start..end]))
    })
}

/// Whether a text that is not in normal form has a keyword.
pub(crate) fn is_in(text: &str) -> bool {
    // Most text need not be put in normal form to tell.
    capitals(text, |_| false).any(|(_, run)| Keyword::parse(run).is_some()) && Level::of(&words::normal(text)).is_some()
}

/// Whether a word is a modal verb in lower case, which binds nobody.
pub(crate) fn is_plain_modal(word: &str) -> bool {
    is_lower_case_keyword(word) || word == "can"
}

pub(crate) fn is_lower_case_keyword(word: &str) -> bool {
    matches!(word, "must" | "shall" | "required" | "should" | "recommended" | "may" | "optional")
}

/// Whether a word is a negation that is not part of a keyword.
pub(crate) fn is_negation(word: &str) -> bool {
    const CONTRACTED: [&str; 14] = [
        "cannot", "cant", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "wont", "hasnt", "havent",
        "mustnt", "shouldnt",
    ];
    matches!(word, "not" | "no" | "non" | "never" | "none" | "neither" | "nor" | "nothing" | "without")
        || CONTRACTED.contains(&word)
}

/// Whether one side has the opposite of a word on the other, with no negation to make up for it.
pub(crate) fn are_opposites(left: &[&str], right: &[&str]) -> bool {
    const PAIRS: [(&str, &str); 8] = [
        ("if", "unless"),
        ("when", "unless"),
        ("true", "false"),
        ("before", "after"),
        ("present", "absent"),
        ("accept", "reject"),
        ("include", "exclude"),
        ("include", "omit"),
    ];
    let is_opposite = |word: &str, other: &str| {
        PAIRS.contains(&(other, word))
            || (other.len() > 3 && ["in", "un", "dis"].iter().any(|prefix| word.strip_prefix(prefix) == Some(other)))
    };
    let has_negation = left.iter().chain(right).any(|word| is_negation(word));
    !has_negation && left.iter().any(|one| right.iter().any(|other| is_opposite(one, other) || is_opposite(other, one)))
}
