//! Matches the pieces of a pattern, word for word, on one page.
//!
//! "A relay MUST drop: empty frames ... at once" has two pieces. The first starts in the lead-in "A relay MUST drop:" and
//! goes on in its second bullet. The other is looked for after that, and `cuts` judges the gap between them.

use std::ops::Range;

use memchr::memmem;

use super::{code, cuts, token_cache::TokenCache};
use crate::{
    judge::locate::{
        quote::{Pattern, Piece},
        thresholds::{BYTES_PER_ATTEMPT, COVERING_SHARE, MAX_ATTEMPTS, MAX_MATCHES, MAX_SCANNED, MIN_WORDS},
    },
    spec::{
        binds_as_a_whole,
        page::{Page, SentenceKind},
    },
    text::{keyword::Level, words},
};

/// The words that a piece matches within one sentence.
#[derive(Debug, Clone)]
pub(super) struct MatchedPiece {
    pub(super) sentence: usize,
    /// A byte range of the sentence's normal words.
    pub(super) words: Range<usize>,
}

impl MatchedPiece {
    pub(super) fn words_on<'p>(&self, page: &'p Page) -> &'p str {
        &page.words_of(self.sentence)[self.words.clone()]
    }

    pub(super) fn is_whole(&self, page: &Page) -> bool {
        self.words.len() == page.words_of(self.sentence).len()
    }
}

/// Where one piece is on a page: a fragment for each sentence that the piece runs through. It is never empty.
pub(super) type PieceMatch = Vec<MatchedPiece>;

/// Lists the matches of a pattern among the sentences of `scope`. Each match says where each of the pieces is.
///
/// `starts` gives the ranges of sentences in which a piece could start.
pub(super) fn find(
    page: &Page,
    scope: &Range<usize>,
    pattern: &Pattern,
    starts: impl Fn(&Piece, usize) -> Vec<Range<usize>>,
) -> Vec<Vec<PieceMatch>> {
    let (cache, mut by_piece) = (&TokenCache::new(page), Vec::new());
    // Many matches of a piece are needed only to find one that fits with the other pieces.
    let limit = if pattern.pieces.len() == 1 { MAX_SCANNED } else { MAX_ATTEMPTS };
    for piece in &pattern.pieces {
        let matches = starts(piece, limit).into_iter().flat_map(|starts| matches_of_piece(cache, scope, starts, piece));
        let matches: Vec<PieceMatch> = matches.take(limit).collect();
        if matches.is_empty() {
            return Vec::new();
        }
        by_piece.push(matches);
    }
    let mut search = Backtracking { cache, pattern, matches: &by_piece, attempts: MAX_ATTEMPTS };
    let found = by_piece.first().into_iter().flatten().filter_map(|first| search.starting_with(first));
    found.filter(|pieces| proves_something(page, pattern, pieces)).take(MAX_MATCHES).collect()
}

/// A match of very few words may be chance, unless it is a citation or a whole statement.
fn proves_something(page: &Page, pattern: &Pattern, pieces: &[PieceMatch]) -> bool {
    let is_statement =
        |fragment: &MatchedPiece| fragment.is_whole(page) && page.sentences[fragment.sentence].level.is_some();
    pattern.word_count() >= MIN_WORDS
        || (pattern.is_citation && pieces.len() == 1)
        || pieces.iter().flatten().any(is_statement)
}

/// Whether a match is in text that binds. `binds` says that of the sentence with a given index.
pub(super) fn is_normative(page: &Page, pieces: &[PieceMatch], binds: impl Fn(usize) -> bool) -> bool {
    let part = |each: &MatchedPiece| (each.words_on(page), binds(each.sentence));
    binds_as_a_whole(pieces.iter().flatten().map(part)) && !is_mention(page, pieces)
}

/// Whether a match is all code or headings and has no keyword. A citation may quote such text, as a function's name.
pub(super) fn is_plain_code(page: &Page, pieces: &[PieceMatch]) -> bool {
    pieces.iter().flatten().all(|each| {
        matches!(page.sentences[each.sentence].kind, SentenceKind::Code | SentenceKind::Heading)
            && Level::of(each.words_on(page)).is_none()
    })
}

/// Whether a rule is only mentioned within quotation marks, as in: Earlier revisions said "Relays MUST sign."
fn is_mention(page: &Page, pieces: &[PieceMatch]) -> bool {
    let (first, text) = (&pieces[0][0], page.text_of(pieces[0][0].sentence));
    let skipped = words::count(&page.words_of(first.sentence)[..first.words.start]);
    let is_rule = || {
        pieces
            .iter()
            .flatten()
            .any(|each| Level::of(&page.keyword_words_of(each.sentence)[each.words.clone()]).is_some())
    };
    let is_in_quotes = || {
        let before = &text[..words::spans(text)[skipped].start];
        before.matches(['"', '“', '”']).count() % 2 == 1 && Level::of(&words::normal(before)).is_none()
    };
    skipped > 0 && is_rule() && is_in_quotes()
}

/// Lists the sentences that a match covers, as opposed to those that it only touches.
pub(super) fn covered(page: &Page, pieces: &[PieceMatch]) -> Vec<usize> {
    let fragments: Vec<&MatchedPiece> = pieces.iter().flatten().collect();
    let is_covered = |same: &&[&MatchedPiece]| {
        let all = page.keyword_words_of(same[0].sentence);
        let quoted: String = same.iter().map(|fragment| &all[fragment.words.clone()]).collect();
        // Quoting the MAY of a sentence that also holds a MUST does not cover that MUST.
        match Level::of(&quoted) {
            Some(level) => level.needs_row() || Some(level) == Level::of(all),
            None => quoted.len() as f32 >= COVERING_SHARE * all.len() as f32 || Level::of(all).is_none(),
        }
    };
    fragments.chunk_by(|a, b| a.sentence == b.sentence).filter(is_covered).map(|same| same[0].sentence).collect()
}

/// Lists the matches of one piece that begin in one of the sentences of `starts`.
fn matches_of_piece(cache: &TokenCache, scope: &Range<usize>, starts: Range<usize>, piece: &Piece) -> Vec<PieceMatch> {
    let page = cache.page;
    let sentences = &page.sentences[starts.clone()];
    let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else { return Vec::new() };
    let start = first.word_span().start;
    // Only the first word is searched for directly, since a lead-in may go on in one of its bullets.
    let opening = piece.words.split_inclusive(' ').next().unwrap_or_default();
    let mut sentence = starts.start;
    let hits = memmem::find_iter(&page.normal.as_bytes()[start..last.word_span().end], opening).map(|at| start + at);
    let match_at = |at: usize| {
        while page.sentences[sentence].word_span().end <= at {
            sentence += 1;
        }
        follow(page, scope, sentence, at - page.sentences[sentence].word_span().start, &piece.words)
    };
    let mut attempts = 0;
    hits.filter(|&at| at == 0 || page.normal.as_bytes()[at - 1] == b' ')
        .filter_map(match_at)
        .take_while(|matched| {
            attempts += cost(page, matched);
            attempts <= MAX_ATTEMPTS
        })
        .filter(|matched| code::is_the_same(cache, piece, matched))
        .collect()
}

/// How many attempts a match uses up. Judging it reads its whole sentence.
fn cost(page: &Page, matched: &PieceMatch) -> usize {
    (1 + page.words_of(matched[0].sentence).len() / BYTES_PER_ATTEMPT).min(MAX_ATTEMPTS / 2)
}

/// Matches the `wanted` words from a position on. After each sentence it goes on in one that may follow it.
fn follow(
    page: &Page,
    scope: &Range<usize>,
    mut sentence: usize,
    mut from: usize,
    mut wanted: &str,
) -> Option<PieceMatch> {
    let agrees = |words: &str, wanted: &str| words.starts_with(wanted) || wanted.starts_with(words);
    let mut matched = Vec::new();
    loop {
        let words = &page.words_of(sentence)[from..];
        if !agrees(words, wanted) {
            return None;
        }
        let length = words.len().min(wanted.len());
        matched.push(MatchedPiece { sentence, words: from..from + length });
        wanted = &wanted[length..];
        if wanted.is_empty() {
            return Some(matched);
        }
        let is_before_code = page.sentences.get(sentence + 1).is_some_and(|next| next.kind == SentenceKind::Code);
        let next =
            (sentence + 1..=sentence + 1 + usize::from(is_before_code)).chain(page.bullets_agreeing(sentence, wanted));
        let fitting = next.filter(|next| scope.contains(next) && agrees(page.words_of(*next), wanted));
        // Of the bullets `tools/list` and `tools/list changed`, take the one that is quoted in full.
        sentence = fitting.min_by_key(|&next| {
            let length = page.words_of(next).len();
            (std::cmp::Reverse(length.min(wanted.len())), length, next)
        })?;
        from = 0;
    }
}

/// A backtracking search for one match of each piece, such that every cut between them is allowed.
struct Backtracking<'a, 'p> {
    cache: &'a TokenCache<'p>,
    pattern: &'a Pattern,
    /// For each piece, all of its matches in page order.
    matches: &'a [Vec<PieceMatch>],
    /// How many attempts are left.
    attempts: usize,
}

impl<'a> Backtracking<'a, '_> {
    fn starting_with(&mut self, first: &'a PieceMatch) -> Option<Vec<PieceMatch>> {
        let mut chosen = Vec::new();
        if self.place(first, &mut chosen) { Some(chosen.into_iter().cloned().collect()) } else { None }
    }

    /// Chooses `matched` for the next piece, and then a match for each later piece. Returns whether that was possible.
    fn place(&mut self, matched: &'a PieceMatch, chosen: &mut Vec<&'a PieceMatch>) -> bool {
        self.attempts = self.attempts.saturating_sub(cost(self.cache.page, matched));
        let previous = chosen.last().and_then(|matched| matched.last());
        if self.attempts == 0 || !cuts::may_start(self.cache, self.pattern, chosen.len(), previous, &matched[0]) {
            return false;
        }
        chosen.push(matched);
        let end = &matched[matched.len() - 1];
        let placed = match self.matches.get(chosen.len()) {
            None if self.pattern.is_citation && self.pattern.final_insert.is_empty() => {
                !cuts::splits_negated_keyword(self.cache.page, end)
            }
            None => cuts::may_end(self.cache, end, &self.pattern.final_insert),
            Some(next) => {
                let earlier = next.partition_point(|matched| {
                    (matched[0].sentence, matched[0].words.start) < (end.sentence, end.words.end)
                });
                next[earlier..].iter().take(self.attempts).any(|matched| self.place(matched, chosen))
            }
        };
        if !placed {
            chosen.pop();
        }
        placed
    }
}
