//! Short, readable check ids: the spec's own number for a rule, or else who, and what is demanded of them.

use rustc_hash::FxHashSet;

use crate::{
    rows::Subject,
    spec::{SentenceId, Spec},
    text::{
        actor,
        keyword::{Keyword, Level},
        words,
    },
};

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
    let mut seen = FxHashSet::default();
    let repeated: FxHashSet<&String> = stems.iter().filter(|&stem| !seen.insert(stem)).collect();
    let mut used: rustc_hash::FxHashMap<String, usize> = rustc_hash::FxHashMap::default();
    let spans_pages = statements.iter().any(|id| id.page != statements[0].page);
    let name = |(&id, stem): (&SentenceId, &String)| {
        // The same rule on several pages is told apart by the page.
        let page = Some(spec[id.page].name_in_route()).filter(|_| repeated.contains(stem) && spans_pages);
        let page = page.map(|page| {
            meaningful(words::split(&words::normal(page))).take(2).map(|word| format!("{word}-")).collect::<String>()
        });
        let base = match (spec.number_of(id).map(as_id), subject) {
            (Some(number), Subject::Topic(_)) => number,
            // Each proposal counts from 1.
            (Some(number), Subject::Proposal(..)) => format!("{prefix}-{number}"),
            (None, _) => format!("{prefix}-{}{stem}", page.unwrap_or_default()),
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
    let before = || meaningful(all().take_while(|word| Keyword::parse(word).is_none()));
    let actor = before().find_map(actor::named_by);
    let mut parts: Vec<&str> = actor.map_or_else(|| before().take(2).collect(), |actor| vec![actor]);

    // The check is about the first of the strongest keywords. A bullet that inherits its keyword starts with its action.
    let (own, sentence) = (page.words_of(id.index), &page.sentences[id.index]);
    let mut action = words::split(own);
    let keyword = Level::of(own).map_or(sentence.inherits, |level| {
        action.find_map(|word| Keyword::parse(word).filter(|keyword| keyword.level == level))
    });
    parts.extend(keyword.filter(|keyword| keyword.negative).map(|_| "no"));
    let action: Vec<&str> = meaningful(action).filter(|word| !parts.contains(word)).take(ACTION_WORDS).collect();
    parts.extend(action);
    if parts.is_empty() { "rule".to_owned() } else { parts.join("-") }
}
