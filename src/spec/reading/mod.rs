//! A rule's reading is all the text that its meaning depends on. The lock stores readings to notice changes.
//!
//! For the bullet "empty frames" under "This applies to UDP. A relay MUST drop:", the reading is that paragraph and
//! that bullet. For the lead-in alone, it is the paragraph and the whole list. `gather` collects those, and `context`
//! adds the headings above them. `names` names a sentence after its reading. This file compares readings.

mod context;
mod gather;
mod names;

use std::collections::BTreeSet;

use crate::{
    memo::Digest,
    text::{code, words},
};

/// All the text that a rule depends on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    /// What is above and around the rule, and the documents that it links. A lock of version 1 did not store this.
    context: Option<Vec<String>>,
    /// One line for each paragraph, bullet, table row or code block.
    lines: Vec<String>,
}

impl Reading {
    pub(crate) fn new(context: Option<Vec<String>>, lines: Vec<String>) -> Self {
        Self { context, lines }
    }

    pub(crate) fn context(&self) -> Option<&[String]> {
        self.context.as_deref()
    }

    pub(crate) fn lines(&self) -> &[String] {
        &self.lines
    }

    /// The reading's lines, without the context.
    pub(crate) fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Gives this reading and a later one as texts for a person to compare. Each starts with the lines of its context
    /// that the other does not have, in brackets.
    pub(crate) fn texts_to_compare(&self, later: &Self) -> (String, String) {
        if self.has_same_context(later) {
            return (self.text(), later.text());
        }
        let text = |own: &Self, other: &Self| {
            let shared: Vec<String> = other.comparable_context().collect();
            let context = own.context().unwrap_or_default().iter();
            let differing = context.filter(|line| !shared.contains(&comparable_context_line(line)));
            differing.map(|line| format!("[{line}]\n")).collect::<String>() + &own.text()
        };
        (text(self, later), text(later, self))
    }

    /// A digest of the lines and the context. Readings that differ only in what is ignored have the same digest.
    pub(crate) fn digest(&self) -> String {
        Digest::of(self.comparable_context().chain([comparable_text(&self.lines)])).short(12)
    }

    /// A digest of the lines that a later reading has lost and gained. Rows with the same digest share one change.
    pub(crate) fn digest_of_change(&self, later: &Self) -> String {
        let has_contexts = self.context.is_some() && later.context.is_some();
        let [before, after] = [self, later].map(|reading| {
            let mut lines: Vec<String> = reading.lines.chunks(1).map(comparable_text).collect();
            if has_contexts {
                lines.extend(reading.comparable_context());
            }
            lines
        });
        let [before_set, after_set] = [&before, &after].map(BTreeSet::from_iter);
        if before_set == after_set {
            // The lines were only reordered or repeated.
            return Digest::of([self.digest(), later.digest()]).short(8);
        }
        let lost = before_set.difference(&after_set).map(|line| format!("-{line}"));
        Digest::of(lost.chain(after_set.difference(&before_set).map(|line| format!("+{line}")))).short(8)
    }

    /// Whether two readings have the same lines, whatever their contexts are.
    pub(crate) fn has_same_lines(&self, other: &Self) -> bool {
        is_same_text(&self.lines, &other.lines)
    }

    /// Whether one of the lines has this sentence in it.
    pub(crate) fn contains(&self, sentence: &str) -> bool {
        comparable_text(&self.lines).contains(comparable_text(&[sentence.to_owned()]).trim_end())
    }

    /// Whether a later reading differs from this one in more than the wording of some sentences.
    pub(crate) fn differs_around(&self, sentences: &[String], later: &Self, later_sentences: &[String]) -> bool {
        let rest = |reading: &Self, sentences: &[String]| {
            let remove = |text: String, sentence| text.replacen(comparable_text(sentence).trim_end(), "", 1);
            sentences.chunks(1).fold(comparable_text(&reading.lines), remove)
        };
        !self.has_same_context(later) || rest(self, sentences) != rest(later, later_sentences)
    }

    /// Whether each line of this reading is a line of another.
    pub(crate) fn is_part_of(&self, whole: &Self) -> bool {
        self.lines.chunks(1).all(|line| whole.lines.chunks(1).any(|other| is_same_text(line, other)))
    }

    /// A context that was never stored cannot show a change, so it counts as the same.
    pub(crate) fn has_same_context(&self, other: &Self) -> bool {
        self.context.is_none()
            || other.context.is_none()
            || self.context == other.context
            || self.comparable_context().eq(other.comparable_context())
    }

    /// The headings and other lines of the context, in the form that they are compared in.
    fn comparable_context(&self) -> impl Iterator<Item = String> {
        let mut lines: Vec<String> = self.context().unwrap_or_default().iter().map(comparable_context_line).collect();
        // A page's title and its first heading may differ only in their form.
        lines.dedup();
        lines.into_iter()
    }
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_lines(other) && self.has_same_context(other)
    }
}

fn comparable_context_line(line: &String) -> String {
    context::comparable_title(line).unwrap_or_else(|| comparable_text(std::slice::from_ref(line)))
}

/// Whether two texts differ at most in typography and in what is marked as code.
pub(crate) fn is_same_text(one: &[String], other: &[String]) -> bool {
    one == other || comparable_text(one) == comparable_text(other)
}

/// The form that lines are compared in. It has no backticks, and none of the spaces that wrapping adds to Chinese.
fn comparable_text(lines: &[String]) -> String {
    let mut plain = String::with_capacity(lines.iter().map(|line| line.len() + 1).sum());
    for line in lines {
        plain.extend(code::untypeset_text(line).split('`').chain(["\n"]));
    }
    if !plain.is_ascii() {
        let mut last = ' ';
        plain.retain(|each| !(words::is_unspaced(std::mem::replace(&mut last, each)) && each == ' '));
    }
    plain
}
