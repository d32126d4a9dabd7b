//! Finds the keywords of a spec that writes them in lower case, for `keywords = "any-case"`.
//!
//! Quotes are still matched with a page's normal words, in which "must" is a word like any other. The page gets a second
//! copy of those words with its keywords in capitals, and whatever asks for keywords reads that copy.

use super::page::Page;
use crate::text::{keyword, words};

impl Page {
    /// A sentence's normal words with each keyword in capitals. Its offsets are the same as those of `words_of`.
    pub(crate) fn keyword_words_of(&self, index: usize) -> &str {
        &self.with_capitals.as_ref().unwrap_or(&self.normal)[self.sentences[index].word_span()]
    }

    pub(super) fn find_lower_case_keywords(&mut self) {
        let mut capitals = self.normal.clone();
        for (index, sentence) in self.sentences.iter().enumerate() {
            let (text, normal) = (self.text_of(index), self.words_of(index));
            if !words::split(normal).any(keyword::is_lower_case_keyword) {
                continue;
            }
            let (mut at, start) = (sentence.word_span().start, sentence.text_span().start);
            for (span, word) in words::spans(text).into_iter().zip(words::split(normal)) {
                if keyword::is_lower_case_keyword(word)
                    && is_used_as_keyword(&text[..span.start], &text[span.clone()], &text[span.end..])
                    && self.code_in(start + span.start..start + span.end).next().is_none()
                {
                    capitals[at..at + word.len()].make_ascii_uppercase();
                }
                at += word.len() + 1;
            }
        }
        self.with_capitals = Some(capitals);
    }
}

/// Whether a word is neither a part of a name, as in "non-optional" and "is_required", nor the month of May.
fn is_used_as_keyword(before: &str, word: &str, after: &str) -> bool {
    // Two hyphens are a dash.
    let is_joined = (before.ends_with(['-', '‐', '_']) && !before.ends_with("--"))
        || (after.starts_with(['-', '‐', '_']) && !after.starts_with("--"));
    let is_month = word == "May" && (!before.is_empty() || after.trim_start().starts_with(char::is_numeric));
    !is_joined && !is_month
}
