//! Tells from a page's source which words the page cannot have, so that a search of the git history parses few of the
//! old versions. It may allow too many words, but never too few.
//!
//! Markup starts and ends with a sign, so each word of a page is one run of letters in the source, or several with
//! markup between them: `` `Tool`s `` is "tool" and "s".

use rustc_hash::FxHashSet;

use crate::text::words;

/// Words that a page can have and its source lacks: the label of an image without one, and a lower-cased Kelvin sign.
const UNWRITTEN: &str = "untitled k";

/// The set of the runs of ASCII letters in a source, as hashes that ignore letter case.
pub(crate) struct Vocabulary(FxHashSet<u64>);

impl Vocabulary {
    pub(crate) fn of(source: &str) -> Self {
        let mut vocabulary = Self(FxHashSet::default());
        vocabulary.add(UNWRITTEN);
        vocabulary.add(source);
        // An entity may stand for letters, or end without a semicolon in the middle of a run.
        let entity = |at: usize| {
            let name = source[at + 1..].bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#');
            let end = at + 1 + name.count();
            &source[at..end + usize::from(source[end..].starts_with(';'))]
        };
        let entities: FxHashSet<&str> = memchr::memchr_iter(b'&', source.as_bytes()).map(entity).collect();
        entities.into_iter().for_each(|entity| vocabulary.add(&htmlize::unescape(entity)));
        vocabulary
    }

    fn add(&mut self, text: &str) {
        let runs = text.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter(|run| !run.is_empty());
        for run in runs {
            self.0.insert(run.iter().fold(0, hash));
        }
    }

    /// Whether the page may have all these words. Only those of plain letters count, as the normal form respells others.
    pub(super) fn may_have(&self, normal: &str) -> bool {
        let mut plain = words::split(normal).map(str::as_bytes).filter(|word| word.iter().all(u8::is_ascii_alphabetic));
        plain.all(|word| self.0.contains(&word.iter().fold(0, hash)) || self.can_join(word))
    }

    /// Whether some runs, one after another, spell the word.
    fn can_join(&self, word: &[u8]) -> bool {
        // The hash of each run that may be under way.
        let mut open = vec![0];
        let mut is_spelled = true;
        for letter in word {
            open.iter_mut().for_each(|run| *run = hash(*run, letter));
            is_spelled = open.iter().any(|run| self.0.contains(run));
            if is_spelled {
                open.push(0);
            }
        }
        is_spelled
    }
}

fn hash(before: u64, letter: &u8) -> u64 {
    before.wrapping_mul(31).wrapping_add(letter.to_ascii_lowercase().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::page::Page;

    #[test]
    fn markup_within_a_word_hides_no_word() {
        for source in [
            "`Tool`s **M**UST [link](https://a.example)ed",
            "un<span class=\"x\">bro</span>ken, com{/* no */}ment, re~~x~~try",
            "the server's co\u{ad}operation, the client’s \u{212a}elvin",
            "&#82;elay r&#x65;ply &fjlig;ord <p>&ampersand &#65bc</p> <img src=\"a.png\">",
        ] {
            assert!(Vocabulary::of(source).may_have(&Page::of(source).normal), "{source}");
        }
    }

    #[test]
    fn a_word_that_is_not_there_rules_a_page_out() {
        let vocabulary = Vocabulary::of("Relays MUST drop frames.");
        assert!(vocabulary.may_have("MUST drop frames "));
        assert!(!vocabulary.may_have("SHOULD drop frames ") && !vocabulary.may_have("relay "));
    }
}
