//! Finds the section that a citation without a link is about, and notices a number that does not go with its quote.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::locate::{Location, Locator, LockComparison, Query};
use crate::{
    code::Codebase,
    finding::{Code, Finding},
    rows::{Written, citations::Citation},
    spec::{SentenceId, Spec, Statement, Target},
    text::words,
    trace::{Claim, QuoteState, Trace},
};

/// A pair of words that more statements have says little, and counting it would make the search quadratic.
const MAX_STATEMENTS_PER_PAIR: usize = 200;

/// A quote is nearly the same as a statement if they share this percentage of the word pairs of the shorter one.
const NEARLY_ALL: usize = 80;
const HALF: usize = 50;
const HARDLY_ANY: usize = 20;

/// The digits of a number, so that `1_4_7`, `1.4.7` and `Requirement 1.4.7` are equal. A letter at the end counts too.
pub(super) fn key_of(number: &str) -> String {
    number.trim_start_matches(|each: char| !each.is_ascii_digit()).replace(['_', '-'], ".")
}

/// Splits a citation's rule numbers into lookup keys. A test of several rules may list them, as in `1_4_2__1_4_5`.
pub(super) fn keys_of(numbers: &str) -> impl Iterator<Item = String> {
    numbers.split(',').flat_map(|part| part.split("__")).map(|number| key_of(number.trim()))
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

    /// The statement that the citation's number names, unless the quote is clearly that of another one. A rule that was
    /// reworded often resembles its neighbours, so a better likeness alone is not enough.
    ///
    /// This only chooses where the locator starts, so it confirms nothing.
    fn statement_for(&self, citation: &Citation) -> Option<SentenceId> {
        let quote = word_pairs(citation.text());
        let shared = |id: &SentenceId| self.pairs[id].intersection(&quote).count();
        let likeness = |id: &SentenceId| 1000 * shared(id) / (self.pairs[id].len() + quote.len()).max(1);
        // Among equals, the newest revision wins, and in it the first statement.
        let rank = |id: &SentenceId| (likeness(id), id.page, Reverse(id.index));
        let numbered = citation.number.iter().flat_map(|number| keys_of(&number.value));
        let named = numbered.filter_map(|key| self.by_number.get(&key)).flatten().copied().max_by_key(rank);
        let with_pair = quote.iter().filter_map(|pair| self.by_pair.get(pair));
        let candidates: FxHashSet<SentenceId> =
            with_pair.filter(|all| all.len() <= MAX_STATEMENTS_PER_PAIR).flatten().copied().collect();
        let best = candidates.into_iter().max_by_key(rank);
        let (Some(own), Some(other)) = (named, best) else { return named.or(best) };
        let percent = |id: &SentenceId| 100 * shared(id) / self.pairs[id].len().min(quote.len()).max(1);
        let is_clear = percent(&other) >= NEARLY_ALL || (percent(&other) >= HALF && percent(&own) < HARDLY_ANY);
        if shared(&own) < quote.len() && is_clear && likeness(&other) > likeness(&own) { best } else { named }
    }
}

/// Gives each citation without a link the URL of its statement's section, or of the only section that has its words.
pub(super) fn add_links(code: &mut Codebase, spec: &Spec, locator: &Locator) {
    let mut index = None;
    for citation in code.files.iter_mut().flat_map(|file| &mut file.citations).filter(|each| each.url.is_empty()) {
        let statement = index.get_or_insert_with(|| StatementIndex::new(spec)).statement_for(citation);
        // A link to no section makes the locator search on its own, and report what it cannot find.
        let nowhere = || Some(format!("{}#not-found", spec[spec.files().find(|&file| spec[file].is_counted)?].url));
        citation.url = statement.map(|id| spec.url_of(id)).or_else(nowhere).unwrap_or_default();

        // The quote may be of a sentence without a keyword, which the index does not have.
        if citation.number.is_none()
            && let Ok(target) = spec.resolve(&citation.url)
        {
            let found = locator.locate(Query { text: citation.text(), target, is_citation: true, ..Query::default() });
            if let (QuoteState::Moved, [], Some(&sentence)) = (found.quote, &found.rivals[..], found.found.first()) {
                citation.url = spec.url_of(sentence);
            }
        }
    }
}

/// The statements in the linked section that have a number.
pub(super) fn statements_with(spec: &Spec, target: &Target, number: &str) -> Vec<SentenceId> {
    let Some((page, section)) = target.page.zip(target.section) else { return Vec::new() };
    let has_number =
        |&id: &SentenceId| spec.number_of(id).is_some_and(|own| keys_of(number).any(|key| key == key_of(own)));
    Statement::all_in(spec, page, section).map(|statement| statement.id).filter(has_number).collect()
}

/// Moves the match of a reworded quote to the rule that its number and its link both name, even if another rule is more
/// similar.
pub(super) fn prefer_own_rule(spec: &Spec, locator: &Locator, written: Written, found: &mut Location) {
    let is_guess = found.quote == QuoteState::Reworded && found.lock_comparison == LockComparison::None;
    if is_guess && let Some(number) = written.number() {
        let own = statements_with(spec, &found.target, &number.value);
        if !own.is_empty() && !own.iter().any(|id| found.touched.contains(id)) {
            *found = Location { target: found.target.clone(), ..locator.place_on(written.text(), &found.target, &own) };
        }
    }
}

/// A citation's own number and that of the statement that it quotes, if the two differ.
pub(super) fn mismatch<'a>(trace: &'a Trace, claim: &Claim) -> Option<(&'a str, &'a str)> {
    let written = &trace.written(claim).number()?.value;
    let (spec, placement) = (&trace.spec, &claim.placement);
    let quoted: Vec<&str> = placement.sentences.iter().filter_map(|&id| spec.number_of(id)).collect();
    let other = *quoted.first()?;
    let is_right = |key: String| {
        quoted.iter().any(|number| key_of(number) == key) || is_under_heading(spec, placement.sentences[0], &key)
    };
    if keys_of(written).any(is_right) { None } else { Some((written, other)) }
}

/// Whether a sentence is under a heading such as "Condition 1.4.1", whose number is not that of a rule of its own.
fn is_under_heading(spec: &Spec, sentence: SentenceId, key: &str) -> bool {
    let sections = &spec.page(sentence.page).sections;
    let parent = |&at: &usize| if at == 0 { None } else { Some(sections[at].parent) };
    std::iter::successors(Some(spec[sentence].section()), parent).any(|at| {
        let is_rule = |each: Statement| spec.number_of(each.id).is_some_and(|own| key_of(own) == key);
        key_of(&sections[at].title).split(' ').next().is_some_and(|number| number.trim_end_matches('.') == key)
            && !Statement::all_in(spec, sentence.page, at).any(is_rule)
    })
}

pub(super) fn finding(trace: &Trace, claim: &Claim) -> Option<Finding> {
    let (number, quoted) = mismatch(trace, claim)?;
    let written: Written = trace.written(claim);
    let relation = if claim.placement.quote.is_word_for_word() { "it quotes" } else { "its quote is most like" };
    let message = format!("the citation has the number {number}, but {relation} {quoted}");
    let help = "check which rule the code is about, and correct the number or the quote";
    Some(Finding::new(Code::NumberMismatch, written.source().place(&written.number()?.span), message).help(help))
}
