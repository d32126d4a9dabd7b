//! Short, readable check ids: the spec's own number for a rule, or else who, and what is demanded of them.

use std::cmp::Reverse;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{
    rows::Subject,
    spec::{SentenceId, Spec},
    text::{
        actor,
        keyword::{self, Keyword},
        words,
    },
};

const SUBJECT_WORDS: usize = 2;
const ACTION_WORDS: usize = 3;
const LONGEST_WORD: usize = 20;

/// One id for each statement, all different, and none of them `taken`.
pub(super) fn for_statements(
    spec: &Spec,
    subject: &Subject,
    statements: &[SentenceId],
    taken: &FxHashSet<&str>,
) -> Vec<String> {
    let prefix = subject.stem();
    let stems: Vec<String> = statements.iter().map(|&id| stem(spec, id)).collect();
    let (mut seen, spans_pages) = (FxHashSet::default(), statements.iter().any(|id| id.page != statements[0].page));
    let repeated: FxHashSet<&String> = stems.iter().filter(|&stem| spans_pages && !seen.insert(stem)).collect();
    let mut used = FxHashMap::<String, usize>::with_capacity_and_hasher(statements.len(), FxBuildHasher);
    let name = |(&id, stem): (&SentenceId, &String)| {
        // The same rule on several pages is told apart by the page.
        let page = Some(spec[id.page].name_in_route()).filter(|_| repeated.contains(stem));
        let page = page.map(|page| {
            meaningful(words::split(&words::normal(page))).take(2).map(|word| format!("{word}-")).collect::<String>()
        });
        let base = match (spec.number_of(id).map(as_id), subject) {
            (Some(number), Subject::Topic(_)) => number,
            // Each proposal counts from 1.
            (Some(number), Subject::Proposal(..)) => format!("{prefix}-{number}"),
            (None, _) => [&prefix, "-", &page.unwrap_or_default(), stem].concat(),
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

fn as_id(number: &str) -> String {
    number.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}

#[rustfmt::skip]
fn is_filler(word: &str) -> bool {
    words::is_filler(word) || matches!(word,
        "if" | "when" | "but" | "also" | "all" | "each" | "every" | "they" | "them" | "then" | "those" | "following" | "follows"
        | "has" | "have" | "which" | "mcp" | "note" | "both" | "either" | "per" | "other" | "present" | "only" | "todo")
}

fn meaningful<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let is_plain = |word: &str| {
        (1..=LONGEST_WORD).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    words.map(|word| word.trim_start_matches('-')).filter(move |word| is_plain(word) && !is_filler(word))
}

fn stem(spec: &Spec, id: SentenceId) -> String {
    let page = spec.page(id.page);
    let phrase = page.phrase_of(id.index);
    let all = || phrase.iter().flat_map(|&at| words::split(page.words_of(at)));
    let before = all().take_while(|word| Keyword::parse(word).is_none());
    let mut parts = SmallVec::<[&str; 8]>::new();
    for word in meaningful(before) {
        if let Some(actor) = actor::named_by(word) {
            parts = SmallVec::from_slice(&[actor]);
            break;
        }
        parts.extend((parts.len() < SUBJECT_WORDS).then_some(word));
    }

    // The check is about the first of the strongest keywords. A bullet that inherits its keyword starts with its action.
    let (own, sentence) = (page.words_of(id.index), &page.sentences[id.index]);
    let strongest = keyword::with_offsets(own).min_by_key(|(_, keyword)| Reverse(keyword.level));
    let action = words::split(&own[strongest.map_or(0, |(at, _)| at)..]).skip(strongest.iter().len());
    let keyword = strongest.map(|(_, keyword)| keyword).or(sentence.inherits);
    parts.extend(keyword.filter(|keyword| keyword.negative).map(|_| "no"));
    let action: SmallVec<[&str; ACTION_WORDS]> =
        meaningful(action).filter(|word| !parts.contains(word)).take(ACTION_WORDS).collect();
    parts.extend(action);
    if parts.is_empty() { "rule".to_owned() } else { parts.join("-") }
}
