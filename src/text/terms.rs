//! Reduces normal words to their stems, so that sentences can be compared by what they are about.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    keyword::{Keyword, is_plain_modal},
    words,
};

/// The hash of a word without its ending.
pub(crate) type Term = u32;

/// A word that is not a filler word.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stem {
    /// An RFC 2119 keyword in capitals.
    Keyword,
    /// A modal verb in lower case, such as "should".
    Modal(Term),
    Content(Term),
}

impl Stem {
    fn of(word: &str) -> Option<Self> {
        if word.starts_with(|first: char| first.is_ascii_uppercase()) && Keyword::parse(word).is_some() {
            return Some(Self::Keyword);
        }
        if words::is_filler(word) {
            return None;
        }
        let term = FxBuildHasher.hash_one(without_ending(word.as_bytes())) as Term;
        Some(if is_plain_modal(word) { Self::Modal(term) } else { Self::Content(term) })
    }

    pub(crate) fn term(self) -> Option<Term> {
        if let Self::Modal(term) | Self::Content(term) = self { Some(term) } else { None }
    }

    pub(crate) fn content_term(self) -> Option<Term> {
        if let Self::Content(term) = self { Some(term) } else { None }
    }
}

/// Gives the term of a normal word. A keyword and a filler word have none.
pub(crate) fn term(word: &str) -> Option<Term> {
    Stem::of(word)?.term()
}

pub(crate) fn stems(normal: &str) -> impl Iterator<Item = Stem> {
    words::split(normal).filter_map(Stem::of)
}

/// Strips the ending of a word, so that "omitted" and "omits" are both "omit".
fn without_ending(word: &[u8]) -> &[u8] {
    let ending = match word {
        [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd' | b's'] => 2,
        [_, _, _, .., b's' | b'e'] => 1,
        _ => 0,
    };
    let mut stem = &word[..word.len() - ending];
    while let [shorter @ .., b's'] = stem {
        stem = shorter;
    }
    let is_doubled = matches!(stem, [_, _, .., one, other] if one == other && one.is_ascii_alphabetic());
    &stem[..stem.len() - usize::from(is_doubled)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_make_no_other_term() {
        assert!(["omits", "omitted", "omitting"].iter().all(|word| term(word) == term("omit")));
        assert_eq!(term("required"), term("requires"));
        assert_ne!(term("sing"), term("sin"));
        assert_eq!((term("the"), term("MUST_NOT")), (None, None));
    }
}
