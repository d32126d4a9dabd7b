//! Normal words as numbers that ignore their endings, for comparing what sentences are about.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    keyword::{Keyword, is_plain_modal},
    words,
};

/// A word that carries meaning, hashed. It is even, and never 0.
pub(crate) type Term = u32;

/// A word that is no filler: its term, if it is no keyword, and in the lowest bit whether it is modal.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stem(u32);

impl Stem {
    pub(crate) fn of(word: &str) -> Option<Self> {
        if word.starts_with(|first: char| first.is_ascii_uppercase()) && Keyword::parse(word).is_some() {
            return Some(Self(1));
        }
        let hash = || (FxBuildHasher.hash_one(without_ending(word.as_bytes())) as u32 & !1).max(2);
        (!words::is_filler(word)).then(|| Self(hash() | u32::from(is_plain_modal(word))))
    }

    pub(crate) fn term(self) -> Option<Term> {
        Some(self.0 & !1).filter(|&term| term != 0)
    }

    /// A keyword, in capitals or not.
    pub(crate) fn is_modal(self) -> bool {
        self.0 & 1 == 1
    }
}

pub(crate) fn term(word: &str) -> Option<Term> {
    Stem::of(word)?.term()
}

pub(crate) fn stems(normal: &str) -> impl Iterator<Item = Stem> {
    words::split(normal).filter_map(Stem::of)
}

/// "omitted" and "omits" are both "omit".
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
