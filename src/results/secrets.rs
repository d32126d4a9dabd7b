//! Masks the credentials in text that comes from a run, by the rules in `secrets.txt`.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

const MASK: &str = "[masked]";

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::parse(include_str!("secrets.txt")));

/// The text with `[masked]` in the place of each secret. What is masked already stays as it is.
pub(crate) fn mask(text: &str) -> Cow<'_, str> {
    let hinted = RULES.hints.find_overlapping_iter(text).fold(0, |bits, hint| bits | RULES.bits[hint.pattern()]);
    let rules = RULES.rules.iter().filter(|rule| rule.hints & !hinted == 0);
    rules.fold(text.into(), |text, rule| rule.apply(&text).map_or(text, Cow::Owned))
}

/// A terminal's colour codes can part a key from its value, so they go before `mask` looks.
pub(super) fn without_colours(text: &str) -> Cow<'_, str> {
    let has_codes = text.bytes().any(|byte| byte.is_ascii_control());
    if has_codes { anstream::adapter::strip_str(text).to_string().into() } else { text.into() }
}

struct Rules {
    parts: Vec<(&'static str, &'static str)>,
    rules: Vec<Rule>,
    hints: AhoCorasick,
    /// For each hint, the bit of its line.
    bits: Vec<u64>,
}

struct Rule {
    secret: Arc<Pattern>,
    keeps: Vec<Arc<Pattern>>,
    /// A bit for each of its lines of hints.
    hints: u64,
}

/// Compiling all patterns takes longer than reading most results, so each waits for a text that has its hints.
struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Rules {
    fn parse(file: &'static str) -> Self {
        let (mut parts, mut rules, mut hints, mut bits) = (Vec::new(), Vec::<Rule>::new(), Vec::new(), Vec::new());
        let mut patterns: FxHashMap<&str, Arc<Pattern>> = FxHashMap::default();
        let mut pattern = |source| {
            Arc::clone(patterns.entry(source).or_insert_with(|| Pattern { source, compiled: OnceLock::new() }.into()))
        };
        let mut lines: FxHashMap<&str, u64> = FxHashMap::default();
        for (keyword, rest) in file.lines().filter_map(|line| line.split_once(' ')) {
            match (keyword, rules.last_mut()) {
                ("define", _) => parts.extend(rest.split_once(' ')),
                ("mask", _) => rules.push(Rule { secret: pattern(rest), keeps: Vec::new(), hints: 0 }),
                ("keep", Some(rule)) => rule.keeps.push(pattern(rest)),
                ("hint", Some(rule)) => {
                    let bit = 1 << lines.len();
                    rule.hints |= *lines.entry(rest).or_insert_with(|| {
                        hints.extend(expand(rest, &parts).split(' ').map(str::to_owned));
                        bits.resize(hints.len(), bit);
                        bit
                    });
                }
                _ => {}
            }
        }
        let hints = AhoCorasick::builder().ascii_case_insensitive(true).build(hints).expect("the hints are few");
        Self { parts, rules, hints, bits }
    }
}

/// A part uses only those before it.
fn expand(source: &str, parts: &[(&str, &str)]) -> String {
    let used = if source.contains("{{") { parts } else { &[] };
    used.iter().rev().fold(source.to_owned(), |source, (name, part)| source.replace(&["{{", name, "}}"].concat(), part))
}

impl Pattern {
    fn regex(&self) -> &Regex {
        let compile = || RegexBuilder::new(&expand(self.source, &RULES.parts)).unicode(false).build();
        self.compiled.get_or_init(|| compile().expect("the pattern is valid"))
    }
}

impl Rule {
    /// None when it finds no secret.
    fn apply(&self, text: &str) -> Option<String> {
        let matches = self.secret.regex().captures_iter(text.as_bytes());
        let captures = matches.filter_map(|groups| groups.iter().skip(1).flatten().next());
        let (mut masked, mut copied) = (String::new(), 0);
        for secret in captures.filter(|found| !self.keeps.iter().any(|keep| keep.regex().is_match(found.as_bytes()))) {
            masked.extend([&text[copied..text.floor_char_boundary(secret.start()).max(copied)], MASK]);
            copied = text.ceil_char_boundary(secret.end());
        }
        (copied > 0).then(|| masked + &text[copied..])
    }
}
