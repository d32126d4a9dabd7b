//! Makes a word diff between a quote and the spec's present wording.

use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::{
    code::{Spelling, untypeset},
    words,
};

/// How many unchanged words `in_brief` keeps beside a change.
const CONTEXT: usize = 2;

#[derive(Debug, Serialize)]
pub(crate) struct Hunk {
    pub(crate) old: String,
    pub(crate) new: String,
    /// Whether both sides have the same words and code, whatever their markup and punctuation.
    pub(crate) same: bool,
}

/// Gives the form in which words are compared. Identifiers keep their spelling, so that `tools/list` differs from `tools.list`.
pub(crate) fn key(text: &str) -> String {
    let mut key = words::normal(text);
    if !text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        let spelling = Spelling { text: text.replace('*', ""), spans: Vec::new() };
        spelling.code().into_iter().for_each(|span| key.extend(["\n", &spelling.text[span]]));
    }
    key
}

/// Diffs two texts by their words. If only letter case or punctuation differs, the diff shows that instead, since that
/// too changes a locked reading.
pub(crate) fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let by_words = hunks_by(old, new, key);
    let spelled = |text: &str| untypeset(text).filter(|&character| character != '*').collect::<String>();
    if by_words.iter().all(|hunk| hunk.same) { hunks_by(old, new, spelled) } else { by_words }
}

fn hunks_by(old: &str, new: &str, key: impl Fn(&str) -> String) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|text| text.replace('`', ""));
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split_whitespace().collect(), new.split_whitespace().collect());
    let normal = |side: &[&str]| side.iter().map(|word| key(word)).collect::<Vec<_>>();
    let steps = similar::capture_diff_slices(Algorithm::Patience, &normal(&old), &normal(&new));
    let hunk = |step: &similar::DiffOp| {
        let (old, new) = (old[step.old_range()].join(" "), new[step.new_range()].join(" "));
        Hunk { same: step.tag() == DiffTag::Equal || key(&old) == key(&new), old, new }
    };
    steps.iter().map(hunk).collect()
}

/// Gives a short diff such as `… servers [-SHOULD-] {+MUST+} include …`. None when too much differs for that to help.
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
            let sides = [("[-", &hunk.old, "-]"), ("{+", &hunk.new, "+}")].into_iter();
            parts.extend(
                sides.filter(|side| !side.1.is_empty()).map(|(open, text, close)| [open, text, close].concat()),
            );
        }
    }
    parts.retain(|part| !part.is_empty());
    if 2 * kept >= old.len() && hunks.iter().any(|hunk| !hunk.same) { Some(parts.join(" ")) } else { None }
}
