//! Short, readable check ids: who, and what is demanded of them.

use rustc_hash::FxHashSet;

use crate::{
    spec::{SentenceId, Spec},
    text::{keyword::Keyword, words},
};

const ACTION_WORDS: usize = 3;
const LONGEST_WORD: usize = 20;

#[rustfmt::skip]
const FILLER: [&str; 54] = [
    "a", "an", "the", "of", "to", "in", "on", "for", "and", "or", "is", "are", "be", "it", "its", "that", "this", "these", "those",
    "as", "by", "with", "at", "from", "e", "g", "i", "if", "when", "but", "also", "any", "all", "each", "every", "their", "they",
    "them", "then", "following", "follows", "has", "have", "such", "which", "mcp", "note", "both", "either", "todo", "per", "other", "present", "only",
];
const ACTORS: [&str; 10] =
    ["client", "server", "host", "receiver", "sender", "requestor", "proxy", "intermediary", "sdk", "implementation"];

/// One id for each statement, all different, and none of them `taken`.
pub(super) fn for_statements(spec: &Spec, sep: u32, statements: &[SentenceId], taken: &FxHashSet<&str>) -> Vec<String> {
    let stems: Vec<String> = statements.iter().map(|&id| stem(spec, id)).collect();
    let mut seen = FxHashSet::default();
    let repeated: FxHashSet<&String> = stems.iter().filter(|&stem| !seen.insert(stem)).collect();
    let mut used: rustc_hash::FxHashMap<String, usize> = rustc_hash::FxHashMap::default();
    let name = |(&id, stem): (&SentenceId, &String)| {
        // The same rule on several pages is told apart by the page.
        let page = spec.entries[id.page]
            .route
            .rsplit('/')
            .next()
            .filter(|_| repeated.contains(stem) && spec.area_of(id.page).pages.len() > 1);
        let page = page
            .map(|page| meaningful(&words::normal(page)).take(2).map(|word| format!("{word}-")).collect::<String>());
        let base = format!("sep-{sep}-{}{stem}", page.unwrap_or_default());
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

fn meaningful(normal: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_plain = |word: &&str| {
        word.len() <= LONGEST_WORD && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    words::split(normal)
        .map(|word| word.trim_start_matches('-'))
        .filter(is_plain)
        .filter(|word| !word.is_empty() && !FILLER.contains(word))
}

pub(super) fn stem(spec: &Spec, id: SentenceId) -> String {
    let page = spec.page(id.page);
    let all: String = page.reading_of(id.index).into_iter().map(|at| page.words_of(at)).collect();
    let own = page.words_of(id.index);
    // The strongest keyword is the one that the check is about; of equals, the first.
    let keywords = words::split(&all).enumerate().filter_map(|(at, word)| Some((at, Keyword::parse(word)?)));
    let strongest = keywords.max_by_key(|&(at, keyword)| (keyword.level, std::cmp::Reverse(at)));
    let (at, negative) = strongest.map_or((0, false), |(at, keyword)| (at, keyword.negative));
    let before = words::split(&all).take_while(|word| Keyword::parse(word).is_none()).collect::<Vec<_>>().join(" ");
    let after = words::split(&all).skip(at + 1).collect::<Vec<_>>().join(" ");
    // A bullet that inherits its keyword differs from its siblings only in its own words.
    let action = if words::split(own).any(|word| Keyword::parse(word).is_some()) { &after } else { own };

    let singular = |word: &str| {
        word.strip_suffix("ies").map_or_else(|| word.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"))
    };
    let actor = meaningful(&before).map(singular).find(|word| ACTORS.contains(&word.as_str()));
    let subject = actor.map_or_else(|| meaningful(&before).take(2).map(str::to_owned).collect(), |actor| vec![actor]);
    let parts =
        subject.iter().map(String::as_str).chain(negative.then_some("no")).chain(meaningful(action).take(ACTION_WORDS));
    Some(parts.collect::<indexmap::IndexSet<_>>().into_iter().collect::<Vec<_>>().join("-"))
        .filter(|stem| !stem.is_empty())
        .unwrap_or_else(|| "rule".to_owned())
}
