//! Finds the section that a citation without a link is about, and notices a number that does not go with its quote.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    code::Codebase,
    finding::{Code, Finding},
    rows::{Written, citations::Citation},
    spec::{SentenceId, Spec, Statement, Target},
    text::words,
    trace::{Claim, Trace},
};

/// A pair of words that more statements have says little, and counting it would make the search quadratic.
const MAX_STATEMENTS_PER_PAIR: usize = 200;

/// The digits of a number, so that `1_4_7`, `1.4.7` and `Requirement 1.4.7` are equal. A letter at the end counts too.
pub(super) fn key_of(number: &str) -> String {
    number.trim_start_matches(|each: char| !each.is_ascii_digit()).replace(['_', '-'], ".")
}

fn word_pairs(text: &str) -> FxHashSet<String> {
    let normal = words::normal_of_marked(text);
    words::split(&normal).zip(words::split(&normal).skip(1)).map(|(one, next)| format!("{one} {next}")).collect()
}

/// All statements of the spec, by their number and by their pairs of neighbouring words.
#[derive(Default)]
struct StatementIndex {
    by_number: FxHashMap<String, Vec<SentenceId>>,
    by_pair: FxHashMap<String, Vec<SentenceId>>,
    pairs: FxHashMap<SentenceId, FxHashSet<String>>,
}

impl StatementIndex {
    fn new(spec: &Spec) -> Self {
        let mut index = Self::default();
        let pages = spec.read_each(spec.files().filter(|&file| spec[file].is_counted)).0;
        for statement in pages.into_iter().flat_map(|page| Statement::all_on(spec, page)) {
            if let Some(number) = spec.number_of(statement.id) {
                index.by_number.entry(key_of(number)).or_default().push(statement.id);
            }
            let pairs = word_pairs(&statement.text(spec));
            pairs.iter().for_each(|pair| index.by_pair.entry(pair.clone()).or_default().push(statement.id));
            index.pairs.insert(statement.id, pairs);
        }
        index
    }

    /// The statement that the citation's number names, unless another shares most of its words with the quote and is
    /// more like it. This only chooses where the locator starts, so it confirms nothing.
    fn statement_for(&self, citation: &Citation) -> Option<SentenceId> {
        let quote = word_pairs(citation.text());
        let shared = |id: &SentenceId| self.pairs[id].intersection(&quote).count();
        let likeness = |id: &SentenceId| 1000 * shared(id) / (self.pairs[id].len() + quote.len()).max(1);
        // Among equals, the newest revision wins, and in it the first statement.
        let rank = |id: &SentenceId| (likeness(id), id.page, Reverse(id.index));
        let numbered = citation.number.as_ref().and_then(|number| self.by_number.get(&key_of(&number.value)));
        let named = numbered.into_iter().flatten().copied().max_by_key(rank);
        let with_pair = quote.iter().filter_map(|pair| self.by_pair.get(pair));
        let candidates: FxHashSet<SentenceId> =
            with_pair.filter(|all| all.len() <= MAX_STATEMENTS_PER_PAIR).flatten().copied().collect();
        let best = candidates.into_iter().max_by_key(rank);
        let (Some(own), Some(other)) = (named, best) else { return named.or(best) };
        let is_close = 2 * shared(&other) >= self.pairs[&other].len().min(quote.len());
        if shared(&own) < quote.len() && is_close && likeness(&other) > likeness(&own) { best } else { named }
    }
}

/// Gives each citation without a link the URL of its statement's section.
pub(super) fn add_links(code: &mut Codebase, spec: &Spec) {
    let mut index = None;
    for citation in code.files.iter_mut().flat_map(|file| &mut file.citations).filter(|each| each.url.is_empty()) {
        let statement = index.get_or_insert_with(|| StatementIndex::new(spec)).statement_for(citation);
        // A link to no section makes the locator search on its own, and report what it cannot find.
        let nowhere = || Some(format!("{}#not-found", spec[spec.files().find(|&file| spec[file].is_counted)?].url));
        citation.url = statement.map(|id| spec.url_of(id)).or_else(nowhere).unwrap_or_default();
    }
}

/// The statements in the linked section that have a number.
pub(super) fn statements_with(spec: &Spec, target: &Target, number: &str) -> Vec<SentenceId> {
    let Some((page, section)) = target.page.zip(target.section) else { return Vec::new() };
    let has_number = |&id: &SentenceId| spec.number_of(id).is_some_and(|own| key_of(own) == key_of(number));
    Statement::all_in(spec, page, section).map(|statement| statement.id).filter(has_number).collect()
}

/// A citation's own number and that of the statement that it quotes, if the two differ.
pub(super) fn mismatch<'a>(trace: &'a Trace, claim: &Claim) -> Option<(&'a str, &'a str)> {
    let written = &trace.written(claim).number()?.value;
    let quoted: Vec<&str> = claim.placement.sentences.iter().filter_map(|&id| trace.spec.number_of(id)).collect();
    if quoted.iter().any(|number| key_of(number) == key_of(written)) { None } else { Some((written, quoted.first()?)) }
}

pub(super) fn finding(trace: &Trace, claim: &Claim) -> Option<Finding> {
    let (number, quoted) = mismatch(trace, claim)?;
    let written: Written = trace.written(claim);
    let relation = if claim.placement.quote.is_word_for_word() { "it quotes" } else { "its quote is most like" };
    let message = format!("the citation has the number {number}, but {relation} {quoted}");
    let help = "check which rule the code is about, and correct the number or the quote";
    Some(Finding::new(Code::NumberMismatch, written.source().place(&written.number()?.span), message).help(help))
}
