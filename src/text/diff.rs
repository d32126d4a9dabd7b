//! A word diff between a quote and the sentence as it stands now.

use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::words;

/// How many unchanged words `in_brief` keeps beside a change.
const CONTEXT: usize = 2;

#[derive(Debug, Serialize)]
pub(crate) struct Hunk {
    pub(crate) old: String,
    pub(crate) new: String,
    /// The same words on both sides, whatever their markup and punctuation.
    pub(crate) same: bool,
}

pub(crate) fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split_whitespace().collect(), new.split_whitespace().collect());
    let normal = |side: &[&str]| side.iter().map(|word| words::normal(word)).collect::<Vec<_>>();
    let steps = similar::capture_diff_slices(Algorithm::Patience, &normal(&old), &normal(&new));
    let hunk = |step: &similar::DiffOp| {
        let (old, new) = (old[step.old_range()].join(" "), new[step.new_range()].join(" "));
        Hunk { same: step.tag() == DiffTag::Equal || words::normal(&old) == words::normal(&new), old, new }
    };
    steps.iter().map(hunk).collect()
}

/// `… servers [-SHOULD-] {+MUST+} include …`, or None when so much differs that it would not help.
pub(crate) fn in_brief(old: &str, new: &str) -> Option<String> {
    let hunks = hunks(old, new);
    let kept: usize = hunks.iter().filter(|hunk| hunk.same).map(|hunk| hunk.old.len()).sum();
    let mut parts = Vec::new();
    for (at, hunk) in hunks.iter().enumerate() {
        if hunk.same {
            let words: Vec<&str> = hunk.new.split(' ').collect();
            let (head, tail) = (if at > 0 { CONTEXT } else { 0 }, if at + 1 < hunks.len() { CONTEXT } else { 0 });
            let elided = || [&words[..head], &["…"], &words[words.len() - tail..]].concat().join(" ");
            parts.push(if words.len() > head + tail + 1 { elided() } else { hunk.new.clone() });
        } else {
            parts.extend((!hunk.old.is_empty()).then(|| format!("[-{}-]", hunk.old)));
            parts.extend((!hunk.new.is_empty()).then(|| format!("{{+{}+}}", hunk.new)));
        }
    }
    parts.retain(|part| !part.is_empty());
    (2 * kept >= old.len() && hunks.iter().any(|hunk| !hunk.same)).then(|| parts.join(" "))
}
