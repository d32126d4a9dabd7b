//! Decides whether a quote may start, skip or end where it does.
//!
//! Every word of "Servers ... send it" is in "Servers MUST NOT send it". These rules keep such a cut from counting
//! as word for word. When in doubt they refuse, and the row is reported as reworded.

use std::rc::Rc;

use super::{on_page::MatchedPiece, token_cache::TokenCache};
use crate::{
    judge::locate::{quote::Pattern, thresholds::MIN_WORDS_BEFORE_JUMP, tokens::Tokens},
    spec::page::{Page, SentenceKind},
    text::{
        keyword::{self, Keyword, is_negation, is_plain_modal},
        words::{self, is_quantity},
    },
};

/// Whether piece number `piece` may start at `start`, after the previous piece ended at `previous`.
pub(super) fn may_start(
    cache: &TokenCache,
    pattern: &Pattern,
    piece: usize,
    previous: Option<&MatchedPiece>,
    start: &MatchedPiece,
) -> bool {
    let (page, insert) = (cache.page, &*cache.page.keyword_case.capitalise(&pattern.pieces[piece].insert));
    if piece == 0
        && insert.is_empty()
        && (start.words.start == 0 || pattern.is_citation)
        && pattern.earlier_keyword.is_none()
    {
        return true;
    }
    let earlier = pattern.pieces[..piece].iter().flat_map(|piece| [&piece.insert, &piece.words]);
    let last_keyword = |words: &String| keyword::keywords(&page.keyword_case.capitalise(words)).last();
    let quoted_keyword = earlier.rev().find_map(last_keyword).or(pattern.earlier_keyword);
    let enters = |from, insert| Gap::new(cache, start, from, insert, quoted_keyword).is_allowed();
    match previous {
        None => enters(None, insert),
        Some(end) if end.sentence == start.sentence => enters(Some(end.words.end), insert),
        Some(end) => {
            let leaves = |insert| may_end(cache, end, insert);
            // Between a lead-in and its bullet, a negation would turn the keyword round, whatever else the two hold.
            let negates_lead_in =
                page.introduces(end.sentence) && start.words.start == 0 && words::split(insert).any(is_negation);
            !negates_lead_in
                && may_jump(page, end, start)
                && ((leaves("") && enters(None, insert)) || (leaves(insert) && enters(None, "")))
        }
    }
}

/// Whether a quote may go on in a later sentence. The start of one sentence and the end of another do not make a
/// third: "Clients MUST ... log it" does not match "Clients MUST retry. Servers MAY log it."
fn may_jump(page: &Page, end: &MatchedPiece, start: &MatchedPiece) -> bool {
    let left = page.keyword_words_of(end.sentence);
    let quoted = &left[end.words.clone()];
    if let (SentenceKind::Cell { row_start: from, .. }, SentenceKind::Cell { row_start: to, .. }) =
        (page.sentences[end.sentence].kind, page.sentences[start.sentence].kind)
    {
        // Another row is entered by its first cell, or its rule would seem to be this row's.
        return from == to || start.sentence == to as usize;
    }
    let into_own_bullet = page.lead_ins_of(start.sentence).any(|lead_in| lead_in == end.sentence);
    let finished = end.words.end == left.len() && !page.introduces(end.sentence);
    let says_enough = words::count(quoted) >= MIN_WORDS_BEFORE_JUMP
        && words::split(quoted).next_back().and_then(Keyword::parse).is_none();
    let follows_directly = start.sentence == end.sentence + 1 && end.words.end == left.len();
    // A bullet of another list would take on a lead-in that it does not have.
    let into_other_list = page.introduces(end.sentence) && page.sentences[start.sentence].lead_in().is_some();
    into_own_bullet || finished || follows_directly || (says_enough && start.words.start == 0 && !into_other_list)
}

/// Whether the quote may leave a sentence at `end`, with the author's `insert` in place of the rest.
pub(super) fn may_end(cache: &TokenCache, end: &MatchedPiece, insert: &str) -> bool {
    let (page, insert) = (cache.page, &*cache.page.keyword_case.capitalise(insert));
    let all = page.words_of(end.sentence);
    if end.words.end == all.len() && insert.is_empty() {
        return true;
    }
    let tokens = cache.tokens(end.sentence);
    let cut = words::count(&all[..end.words.end]);
    let (last, rest) = (tokens.words[cut - 1], &tokens.words[cut..]);
    let splits_phrase = rest.first().is_some_and(|next| {
        !tokens.after_pause[cut] && (is_negation(next) || (is_quantity(last) && is_quantity(next)))
    });
    let negates_keyword = Keyword::parse(last).is_some() && !rest.is_empty() && words::split(insert).any(is_negation);
    let known: Vec<&str> = tokens.words.iter().copied().chain(lead_in_words(page, end.sentence)).collect();
    !splits_phrase
        && !is_before_late_not(&tokens, cut)
        && !negates_keyword
        && brings_nothing_new(insert, &known)
        && keeps_meaning(insert, rest)
}

/// Whether a quote ends between a keyword and its negation.
pub(super) fn splits_negated_keyword(page: &Page, end: &MatchedPiece) -> bool {
    let (quoted, rest) = page.keyword_words_of(end.sentence).split_at(end.words.end);
    words::split(quoted).next_back().and_then(Keyword::parse).is_some()
        && words::split(rest).next().is_some_and(is_negation)
}

/// Whether `cut` falls between the keyword and the NOT of "MUST, when idle, NOT".
fn is_before_late_not(tokens: &Tokens, cut: usize) -> bool {
    let Some(keyword) = (0..cut).rfind(|&at| Keyword::parse(tokens.words[at]).is_some()) else { return false };
    let mut pauses = (keyword + 1..tokens.words.len()).filter(|&at| tokens.after_pause[at]);
    pauses.next() == Some(keyword + 1)
        && pauses.next().is_some_and(|at| at >= cut && matches!(tokens.words[at], "not" | "never"))
}

/// The words that a quote skips in a sentence, before one of its pieces starts.
struct Gap<'a> {
    page: &'a Page,
    sentence: usize,
    tokens: Rc<Tokens<'a>>,
    /// The number of the first word that is skipped.
    from: usize,
    /// The number of the first word of the piece.
    start: usize,
    quoted: &'a str,
    /// Whether the previous piece is in this sentence too.
    is_elision: bool,
    insert: &'a str,
    /// The last keyword that the quote's reader has seen.
    quoted_keyword: Option<Keyword>,
}

impl<'a> Gap<'a> {
    fn new<'p: 'a>(
        cache: &TokenCache<'p>,
        start: &MatchedPiece,
        from: Option<usize>,
        insert: &'a str,
        quoted_keyword: Option<Keyword>,
    ) -> Self {
        let (page, all) = (cache.page, cache.page.keyword_words_of(start.sentence));
        let count = |offset: usize| words::count(&all[..offset]);
        Self {
            page,
            sentence: start.sentence,
            tokens: cache.tokens(start.sentence),
            from: from.map_or(0, count),
            start: count(start.words.start),
            quoted: &all[start.words.clone()],
            is_elision: from.is_some(),
            insert,
            quoted_keyword: keyword::keywords(insert).last().or(quoted_keyword),
        }
    }

    fn skipped(&self) -> &[&'a str] {
        &self.tokens.words[self.from..self.start]
    }

    fn is_allowed(&self) -> bool {
        self.keeps_keyword() && self.keeps_negation() && self.keeps_quantity() && self.insert_is_allowed()
    }

    /// The piece must read under the keyword that governs it in the spec: "It SHOULD check it and ... log it" does not
    /// match "It SHOULD check it and MUST log it".
    fn keeps_keyword(&self) -> bool {
        let mut clause = words::split(self.quoted).take_while(|word| !matches!(*word, "and" | "or" | "but"));
        let own_keyword = clause.position(|word| Keyword::parse(word).is_some());
        if own_keyword.is_some_and(|at| at == 0 || self.tokens.starts_clause(self.start)) {
            return true;
        }
        let inherited = if self.is_elision { None } else { self.page.sentences[self.sentence].inherits };
        match (keyword::keywords(&(self.skipped().join(" ") + " ")).last().or(inherited), self.quoted_keyword) {
            (Some(governing), Some(quoted_keyword)) => governing == quoted_keyword,
            (Some(governing), None) => !governing.negative,
            (None, _) => true,
        }
    }

    /// "If it is ... known" does not match "If it is not known".
    fn keeps_negation(&self) -> bool {
        let (tokens, start) = (&self.tokens, self.start);
        let negated = |at: usize| is_negation(tokens.words[at]);
        let lost = if self.is_elision {
            // A whole aside may go, whatever it holds.
            let in_dropped_aside = |at: usize| tokens.in_aside[at] && !tokens.in_aside[start];
            (self.from..self.dropped_rule().unwrap_or(start)).any(|at| negated(at) && !in_dropped_aside(at))
        } else if Keyword::parse(tokens.words[start]).is_some() {
            start > 0 && (negated(start - 1) || negated(0))
        } else {
            (0..start).rev().take_while(|&at| !tokens.starts_clause(at + 1)).any(negated)
        };
        !lost || words::split(self.insert).any(is_negation)
    }

    /// Finds the start of a whole rule that is skipped before "and MUST". Its negations do not affect the quoted rule.
    fn dropped_rule(&self) -> Option<usize> {
        let is_keyword = |at: &usize| Keyword::parse(self.tokens.words[*at]).is_some();
        let next_rule_follows = is_keyword(&self.start) && self.skipped().last() == Some(&"and");
        if next_rule_follows { (self.from..self.start).find(is_keyword) } else { None }
    }

    /// `>= 5` and `10 000` are not cut in two. An elision may not hide just an operator, or swap one number for another.
    fn keeps_quantity(&self) -> bool {
        let is_swap = self.skipped().first().is_some_and(|first| is_quantity(first))
            && is_quantity(self.tokens.words[self.start]);
        let is_list = self.skipped().iter().all(|word| is_quantity(word) || matches!(*word, "and" | "or"));
        if self.is_elision && is_swap && !is_list {
            return false;
        }
        let Some(last) = self.skipped().last().filter(|last| is_quantity(last)) else { return true };
        let is_operator = !last.contains(char::is_numeric);
        let joined = is_quantity(self.tokens.words[self.start]) && !self.tokens.after_pause[self.start];
        !(joined || (is_operator && self.is_elision))
    }

    /// "A relay [MUST] send it" does not match "A relay must send it", nor "MUST [not] send" in "MUST send".
    fn insert_is_allowed(&self) -> bool {
        if self.insert.is_empty() {
            return true;
        }
        let words = &self.tokens.words;
        let lead_ins = || lead_in_words(self.page, self.sentence);

        // Within a sentence, an insert may repeat the keyword in force, but not one from elsewhere in it.
        let mut within_reach = if self.start == 0 { words.clone() } else { self.skipped().to_vec() };
        match words[..self.start].iter().rfind(|word| Keyword::parse(word).is_some()) {
            Some(in_force) => within_reach.push(in_force),
            None => within_reach.extend(lead_ins().filter(|word| !self.is_elision || !is_negation(word))),
        }
        // Before a bullet, the insert replaces the lead-in too.
        let replaced: Vec<&str> = lead_ins()
            .filter(|word| !self.is_elision && Keyword::parse(word).is_some())
            .chain(self.skipped().iter().copied())
            .collect();
        brings_nothing_new(self.insert, &within_reach) && keeps_meaning(self.insert, &replaced)
    }
}

fn lead_in_words(page: &Page, sentence: usize) -> impl Iterator<Item = &str> {
    page.lead_ins_of(sentence).flat_map(|lead_in| words::split(page.keyword_words_of(lead_in)))
}

/// Whether each keyword and negation of an insert is among the `known` words of the spec.
fn brings_nothing_new(insert: &str, known: &[&str]) -> bool {
    words::split(insert).all(|word| match Keyword::parse(word) {
        Some(keyword) => known.iter().any(|other| Keyword::parse(other) == Some(keyword)),
        None => !is_negation(word) || known.iter().any(|other| is_negation(other)),
    })
}

/// An insert may not swap an amount for another, a word for its opposite, nor a keyword for its lower case.
fn keeps_meaning(insert: &str, replaced: &[&str]) -> bool {
    let inserted: Vec<&str> = words::split(insert).filter_map(words::measure).collect();
    let original: Vec<&str> = replaced.iter().copied().filter_map(words::measure).collect();
    let swaps =
        !inserted.is_empty() && !original.is_empty() && !original.windows(inserted.len()).any(|each| each == inserted);
    let weakens = words::split(insert).any(is_plain_modal) && keyword::keywords(insert).next().is_none();
    let reverses =
        keyword::are_opposites(&words::split(insert).collect::<Vec<_>>(), &replaced[..replaced.len().min(1)]);
    !(swaps || reverses || (weakens && replaced.iter().any(|word| Keyword::parse(word).is_some())))
}
