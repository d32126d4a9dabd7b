//! The normal words of a text, together with the punctuation that the normal form drops.

use crate::{spec::page::Page, text::words};

/// Each list has one item for each word.
#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub(super) words: Vec<&'a str>,
    /// Whether the word is in round or square brackets.
    pub(super) in_aside: Vec<bool>,
    /// Whether the word starts the text, or follows a comma, a colon, a dash, an opening bracket or a stop.
    pub(super) after_pause: Vec<bool>,
    /// Whether the word follows a semicolon or a full stop, outside brackets.
    pub(super) after_stop: Vec<bool>,
}

impl<'a> Tokens<'a> {
    /// `normal` is the normal form of `text`.
    pub(super) fn of(text: &str, normal: &'a str) -> Self {
        let mut tokens = Self::default();
        tokens.append(text, normal);
        tokens
    }

    /// The words of a sentence, with its keywords in capitals even if the spec writes them in lower case.
    pub(super) fn with_keywords(page: &'a Page, sentence: usize) -> Self {
        Self::of(page.text_of(sentence), page.keyword_words_of(sentence))
    }

    pub(super) fn of_sentences(page: &'a Page, sentences: &[usize]) -> Self {
        let mut tokens = Self::default();
        sentences.iter().for_each(|&at| tokens.append(page.text_of(at), page.words_of(at)));
        tokens
    }

    pub(super) fn append(&mut self, text: &str, normal: &'a str) {
        let (mut end, mut depth) = (0, 0_usize);
        for (span, word) in words::spans(text).into_iter().zip(words::split(normal)) {
            let (mut has_pause, mut has_stop, mut last) = (end == 0, false, ' ');
            for character in text[end..span.start].chars() {
                match character {
                    '(' | '[' => depth += 1,
                    ')' | ']' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                has_stop |= character == ';' || (last, character) == ('.', ' ');
                has_pause |= has_stop || matches!(character, ',' | ':' | '(' | '—' | '–' | '\n');
                last = character;
            }
            self.after_pause.push(has_pause);
            self.after_stop.push(depth == 0 && has_stop);
            self.in_aside.push(depth > 0);
            self.words.push(word);
            end = span.end;
        }
    }

    pub(super) fn starts_clause(&self, word: usize) -> bool {
        self.after_pause[word] || matches!(self.words[word - 1], "and" | "but")
    }
}
