//! Makes up short, readable check ids for new rows, such as `sep-12-server-no-send-stale`.
//!
//! An id uses the spec's own number for the rule if it has one. Otherwise it says who must do what.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    rows::Subject,
    spec::{SentenceId, Spec},
    text::{
        keyword::{self, Keyword},
        words,
    },
};

const SUBJECT_WORDS: usize = 2;
const ACTION_WORDS: usize = 3;
const LONGEST_WORD: usize = 20;

/// Returns a check id for each statement. The ids differ from each other and from the ones in `taken`.
pub(super) fn for_statements(
    spec: &Spec,
    subject: &Subject,
    statements: &[SentenceId],
    taken: &FxHashSet<&str>,
) -> Vec<String> {
    let prefix = subject.stem();
    let stems: Vec<String> = statements.iter().map(|&id| stem(spec, id)).collect();
    let spans_pages = statements.iter().any(|id| id.page != statements[0].page);
    let mut seen = FxHashSet::default();
    let repeated: FxHashSet<&String> = stems.iter().filter(|&stem| spans_pages && !seen.insert(stem)).collect();
    let mut used = FxHashMap::<String, usize>::default();
    let name = |(&id, stem): (&SentenceId, &String)| {
        // When several pages have the same rule, the page's name tells the ids apart.
        let mut page = String::new();
        if repeated.contains(stem) {
            let page_name = words::normal(spec[id.page].name_in_route());
            page = meaningful(words::split(&page_name)).take(2).map(|word| format!("{word}-")).collect();
        }
        let base = match (spec.number_of(id).map(as_id), subject) {
            (Some(number), Subject::Topic(_)) => number,
            // Every proposal numbers its rules from 1, so the number alone is not unique.
            (Some(number), Subject::Proposal(..)) => format!("{prefix}-{number}"),
            (None, _) => format!("{prefix}-{page}{stem}"),
        };
        let mut name = base.clone();
        while used.contains_key(&name) || taken.contains(name.as_str()) {
            let last = used.entry(base.clone()).or_insert(1);
            *last += 1;
            name = format!("{base}-{last}");
        }
        used.insert(name.clone(), 1);
        name
    };
    statements.iter().zip(&stems).map(name).collect()
}

/// Tests call a "Conditional Requirement" just a requirement, and the shorter id is found in both names.
fn as_id(number: &str) -> String {
    number.trim_start_matches("Conditional ").to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}

#[rustfmt::skip]
fn is_filler(word: &str) -> bool {
    words::is_filler(word) || matches!(word,
        "if" | "when" | "but" | "also" | "all" | "each" | "every" | "they" | "them" | "then" | "those" | "following" | "follows"
        | "has" | "have" | "which" | "mcp" | "note" | "both" | "either" | "per" | "other" | "present" | "only" | "todo")
}

/// Keeps the words that are worth putting in an id: short, ASCII, and not filler.
fn meaningful<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let is_plain = |word: &str| {
        (1..=LONGEST_WORD).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    words.map(|word| word.trim_start_matches('-')).filter(move |word| is_plain(word) && !is_filler(word))
}

/// Summarizes a statement as who must do what, such as `server-no-send-stale`.
fn stem(spec: &Spec, id: SentenceId) -> String {
    let page = spec.page(id.page);
    let phrase = page.phrase_of(id.index);
    let all = || phrase.iter().flat_map(|&at| words::split(page.keyword_words_of(at)));
    let before = all().take_while(|word| Keyword::parse(word).is_none());
    let mut parts: Vec<&str> = match spec.actors_of(id).first() {
        Some(actor) => meaningful(words::split(actor)).collect(),
        // An actor that is only mentioned, as in a condition, would seem to be the one that the rule applies to.
        None => meaningful(before)
            .filter(|word| spec.conventions.actors.named_by(word).is_none())
            .take(SUBJECT_WORDS)
            .collect(),
    };

    // The action follows the strongest keyword. A list item that inherits its keyword starts with the action.
    let (own, sentence) = (page.keyword_words_of(id.index), &page.sentences[id.index]);
    let strongest = keyword::with_offsets(own).min_by_key(|(_, keyword)| Reverse(keyword.level));
    let mut action = words::split(&own[strongest.map_or(0, |(at, _)| at)..]).skip(strongest.iter().len()).peekable();
    let keyword = strongest.map(|(_, keyword)| keyword).or(sentence.inherits);
    if keyword.is_some_and(|keyword| keyword.negative) {
        parts.push("no");
        action.next_if_eq(&"not");
    }
    let action: Vec<&str> = meaningful(action).filter(|word| !parts.contains(word)).take(ACTION_WORDS).collect();
    parts.extend(action);
    if parts.is_empty() { "rule".to_owned() } else { parts.join("-") }
}
