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
        let (mut end, mut depth) = (0, 0_usize);
        for (span, word) in words::spans(text).into_iter().zip(words::split(normal)) {
            let gap = &text[end..span.start];
            for character in gap.chars() {
                match character {
                    '(' | '[' => depth += 1,
                    ')' | ']' => depth = depth.saturating_sub(1),
                    _ => {}
                }
            }
            self.after_pause.push(end == 0 || gap.contains([',', ';', ':', '(', '—', '–', '\n']) || gap.contains(". "));
            self.after_stop.push(depth == 0 && (gap.contains(';') || gap.contains(". ")));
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
