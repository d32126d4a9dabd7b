//! Finds where a chain of pieces stands word for word on one page.
//!
//! "A relay MUST drop: empty frames ... at once" has two pieces. The first starts in the lead-in "A relay MUST drop:" and
//! goes on in its second bullet. The other is looked for after that, and `cuts` judges the gap between them.

use std::ops::Range;

use memchr::memmem;

use super::{
    code, cuts,
    desk::Desk,
    stretch::{Run, Stretch},
};
use crate::{
    locate::{
        quote::{Chain, Piece},
        thresholds::{BYTES_PER_ATTEMPT, COVERING_SHARE, FEWEST_WORDS, MOST_ATTEMPTS, MOST_MATCHES},
    },
    spec::{
        binds_as_a_whole,
        page::{Kind, Page},
    },
    text::{keyword::Level, words},
};

/// Each place among `scope`'s sentences at which the chain stands, as one run for each piece.
///
/// `starts` narrows down where each piece is looked for.
pub(super) fn find(
    page: &Page,
    scope: &Range<usize>,
    chain: &Chain,
    starts: impl Fn(&Piece) -> Vec<Range<usize>>,
) -> Vec<Vec<Run>> {
    let (desk, mut runs) = (&Desk::new(page), Vec::<Vec<Run>>::new());
    for piece in &chain.pieces {
        runs.push(
            starts(piece)
                .into_iter()
                .flat_map(|starts| runs_of(desk, scope, starts, piece))
                .take(MOST_ATTEMPTS)
                .collect(),
        );
        if runs.last().is_some_and(Vec::is_empty) {
            return Vec::new();
        }
    }
    let mut fitting = Fitting { desk, chain, runs: &runs, attempts: MOST_ATTEMPTS };
    let matches = runs.first().into_iter().flatten().filter_map(|first| fitting.starting_with(first));
    matches.filter(|found| proves_something(page, chain, found)).take(MOST_MATCHES).collect()
}

fn proves_something(page: &Page, chain: &Chain, runs: &[Run]) -> bool {
    let is_statement = |stretch: &Stretch| stretch.is_whole(page) && page.sentences[stretch.sentence].level.is_some();
    chain.word_count() >= FEWEST_WORDS || (chain.is_free && runs.len() == 1) || runs.iter().flatten().any(is_statement)
}

pub(super) fn is_normative(page: &Page, runs: &[Run], binds: impl Fn(usize) -> bool) -> bool {
    let part = |each: &Stretch| (&page.words_of(each.sentence)[each.words.clone()], binds(each.sentence));
    binds_as_a_whole(runs.iter().flatten().map(part)) && !is_mention(page, runs)
}

/// A citation may also be of code or a heading alone, such as a function's name, which no keyword makes a rule of.
pub(super) fn is_plain_code(page: &Page, runs: &[Run]) -> bool {
    runs.iter().flatten().all(|each| {
        matches!(page.sentences[each.sentence].kind, Kind::Code | Kind::Heading)
            && Level::of(&page.words_of(each.sentence)[each.words.clone()]).is_none()
    })
}

/// Whether a match is only spoken of, as in: Earlier revisions said "Relays MUST sign."
fn is_mention(page: &Page, runs: &[Run]) -> bool {
    let (first, text) = (&runs[0][0], page.text_of(runs[0][0].sentence));
    let skipped = words::count(&page.words_of(first.sentence)[..first.words.start]);
    let is_rule =
        || runs.iter().flatten().any(|each| Level::of(&page.words_of(each.sentence)[each.words.clone()]).is_some());
    let is_in_quotes = || {
        let before = &text[..words::spans(text)[skipped].start];
        before.matches(['"', '“', '”']).count() % 2 == 1 && Level::of(&words::normal(before)).is_none()
    };
    skipped > 0 && is_rule() && is_in_quotes()
}

/// The sentences that a match is about, as opposed to those that it only touches.
pub(super) fn credited(page: &Page, runs: &[Run]) -> Vec<usize> {
    let stretches: Vec<&Stretch> = runs.iter().flatten().collect();
    let is_credited = |same: &&[&Stretch]| {
        let all = page.words_of(same[0].sentence);
        let quoted: String = same.iter().map(|stretch| &all[stretch.words.clone()]).collect();
        // Quoting the MAY of a sentence that also holds a MUST does not cover that MUST.
        match Level::of(&quoted) {
            Some(level) => level.needs_row() || Some(level) == Level::of(all),
            None => quoted.len() as f32 >= COVERING_SHARE * all.len() as f32 || Level::of(all).is_none(),
        }
    };
    stretches.chunk_by(|a, b| a.sentence == b.sentence).filter(is_credited).map(|same| same[0].sentence).collect()
}

fn runs_of(desk: &Desk, scope: &Range<usize>, starts: Range<usize>, piece: &Piece) -> Vec<Run> {
    let page = desk.page;
    let sentences = &page.sentences[starts.clone()];
    let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else { return Vec::new() };
    let start = first.word_span().start;
    // Only the first word is sure to stand in one place: after any word, a lead-in may go on in one of its bullets.
    let opening = piece.words.split_inclusive(' ').next().unwrap_or_default();
    let mut sentence = starts.start;
    let hits = memmem::find_iter(&page.normal.as_bytes()[start..last.word_span().end], opening).map(|at| start + at);
    let run_at = |at: usize| {
        while page.sentences[sentence].word_span().end <= at {
            sentence += 1;
        }
        follow(page, scope, sentence, at - page.sentences[sentence].word_span().start, &piece.words)
    };
    let mut attempts = 0;
    hits.filter(|&at| at == 0 || page.normal.as_bytes()[at - 1] == b' ')
        .filter_map(run_at)
        .take_while(|run| {
            attempts += cost(page, run);
            attempts <= MOST_ATTEMPTS
        })
        .filter(|run| code::is_the_same(desk, piece, run))
        .collect()
}

/// Judging a run reads its whole sentence.
fn cost(page: &Page, run: &Run) -> usize {
    (1 + page.words_of(run[0].sentence).len() / BYTES_PER_ATTEMPT).min(MOST_ATTEMPTS / 2)
}

/// Reads `wanted` off the page from a position on, going from each sentence to one that may follow it.
fn follow(page: &Page, scope: &Range<usize>, mut sentence: usize, mut from: usize, mut wanted: &str) -> Option<Run> {
    let agrees = |words: &str, wanted: &str| words.starts_with(wanted) || wanted.starts_with(words);
    let mut run = Vec::new();
    loop {
        let words = &page.words_of(sentence)[from..];
        if !agrees(words, wanted) {
            return None;
        }
        let length = words.len().min(wanted.len());
        run.push(Stretch { sentence, words: from..from + length });
        wanted = &wanted[length..];
        if wanted.is_empty() {
            return Some(run);
        }
        let past_code = page.sentences.get(sentence + 1).filter(|next| next.kind == Kind::Code).map(|_| sentence + 2);
        let next = [sentence + 1].into_iter().chain(past_code).chain(page.bullets_agreeing(sentence, wanted));
        let fitting = next.filter(|next| scope.contains(next) && agrees(page.words_of(*next), wanted));
        // Of `tools/list` and `tools/list changed`, the bullet that is quoted in full.
        sentence = fitting.min_by_key(|&next| {
            let length = page.words_of(next).len();
            (std::cmp::Reverse(length.min(wanted.len())), length, next)
        })?;
        from = 0;
    }
}

struct Fitting<'a, 'p> {
    desk: &'a Desk<'p>,
    chain: &'a Chain,
    /// For each piece, everywhere that it stands, in page order.
    runs: &'a [Vec<Run>],
    attempts: usize,
}

impl<'a> Fitting<'a, '_> {
    fn starting_with(&mut self, first: &'a Run) -> Option<Vec<Run>> {
        let mut chosen = Vec::new();
        self.place(first, &mut chosen).then(|| chosen.into_iter().cloned().collect())
    }

    /// Adds `run` as the next piece's, then places the pieces after it.
    fn place(&mut self, run: &'a Run, chosen: &mut Vec<&'a Run>) -> bool {
        self.attempts = self.attempts.saturating_sub(cost(self.desk.page, run));
        let previous = chosen.last().and_then(|run| run.last());
        if self.attempts == 0 || !cuts::may_start(self.desk, self.chain, chosen.len(), previous, &run[0]) {
            return false;
        }
        chosen.push(run);
        let end = &run[run.len() - 1];
        let placed = match self.runs.get(chosen.len()) {
            None if self.chain.is_free && self.chain.afterword.is_empty() => !cuts::parts_keyword(self.desk.page, end),
            None => cuts::may_end(self.desk, end, &self.chain.afterword),
            Some(next) => {
                let earlier =
                    next.partition_point(|run| (run[0].sentence, run[0].words.start) < (end.sentence, end.words.end));
                next[earlier..].iter().take(self.attempts).any(|run| self.place(run, chosen))
            }
        };
        if !placed {
            chosen.pop();
        }
        placed
    }
}
