//! Formats a quote, or the difference between two wordings of it, for the change report.

use crate::{
    report::document::{Line, Tone},
    text::{self, diff},
};

/// How many unchanged words are shown on each side of a change.
const CONTEXT_WORDS: usize = 20;
/// The most characters of a rule, or of one insertion or deletion, that are shown.
pub(super) const MAX_RULE_CHARS: usize = 600;

pub(super) fn quoted(text: &str, chars: usize) -> String {
    format!("“{}”", text::shorten(&text.replace('`', ""), chars))
}

/// Shows a text with its deleted and inserted words marked. If most words differ, it shows both texts instead.
pub(super) fn compared(was: &str, now: &str) -> Line {
    let ((old_context, was), (new_context, now)) = (split_context(was), split_context(now));
    if old_context == new_context {
        return compared_text(was, now);
    }
    let context = Line::new(Tone::Faint, "Around it: ").edit(old_context.join(", "), new_context.join(", "));
    if was == now { context } else { context.line_break().append(compared_text(was, now)) }
}

/// Splits off the lines such as `[heading: Paging]`, with which `Reading::texts_to_compare` shows a changed context.
fn split_context(mut text: &str) -> (Vec<&str>, &str) {
    let mut context = Vec::new();
    while let Some((line, rest)) = text.split_once('\n')
        && let Some(inner) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'))
    {
        context.push(inner);
        text = rest;
    }
    (context, text)
}

fn compared_text(was: &str, now: &str) -> Line {
    let hunks = diff::hunks(was, now);
    let kept: usize = hunks.iter().filter(|hunk| hunk.same).map(|hunk| hunk.old.len()).sum();
    if 2 * kept < was.len().min(now.len()) {
        let labelled = |label, text| Line::new(Tone::Faint, label).text(quoted(text, MAX_RULE_CHARS));
        return labelled("Was: ", was).line_break().append(labelled("Now: ", now));
    }
    let mut line = Line::from("“");
    for (index, hunk) in hunks.iter().enumerate() {
        if index > 0 {
            line = line.text(" ");
        }
        if hunk.same {
            let head = if index > 0 { CONTEXT_WORDS } else { 0 };
            let tail = if index + 1 < hunks.len() { CONTEXT_WORDS } else { 0 };
            line = line.text(without_middle(&hunk.new, head, tail));
        } else {
            line = line.edit(text::shorten(&hunk.old, MAX_RULE_CHARS), text::shorten(&hunk.new, MAX_RULE_CHARS));
        }
    }
    line.text("”")
}

/// Keeps the first `head` and the last `tail` words of a text, unless that would save only a few.
fn without_middle(text: &str, head: usize, tail: usize) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    if words.len() <= head + tail + CONTEXT_WORDS {
        return text.to_owned();
    }
    [&words[..head], &["…"], &words[words.len() - tail..]].concat().join(" ")
}
