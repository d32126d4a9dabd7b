//! Normal words together with the punctuation that the normal form drops.

use crate::text::words;

#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub(super) words: Vec<&'a str>,
    /// For each word, whether it stands in round or square brackets.
    pub(super) in_aside: Vec<bool>,
    after_pause: Vec<bool>,
    after_stop: Vec<bool>,
}

impl<'a> Tokens<'a> {
    /// `normal` is the normal form of `text`.
    pub(super) fn of(text: &str, normal: &'a str) -> Self {
        let mut tokens = Self::default();
        tokens.append(text, normal);
        tokens
    }

    pub(super) fn append(&mut self, text: &str, normal: &'a str) {
        let (mut end, mut depth, spans) = (0, 0_usize, words::spans(text));
        self.words.reserve(spans.len());
        [&mut self.in_aside, &mut self.after_pause, &mut self.after_stop]
            .iter_mut()
            .for_each(|it| it.reserve(spans.len()));
        for (span, word) in spans.into_iter().zip(words::split(normal)) {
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

    pub(super) fn has_pause_before(&self, word: usize) -> bool {
        self.after_pause[word]
    }

    pub(super) fn has_stop_before(&self, word: usize) -> bool {
        self.after_stop[word]
    }

    pub(super) fn starts_clause(&self, word: usize) -> bool {
        self.after_pause[word] || matches!(self.words[word - 1], "and" | "but")
    }
}
