//! Notices when a quote that is word for word leaves a part of its sentence out without saying so.
//!
//! "Relays MUST sign frames." is word for word in "Relays MUST sign frames, unless they are local", and hides the
//! condition. "Relays MUST sign frames ..." does not hide it, and "(see Keys)" would be nothing to hide.

use std::ops::Range;

use super::on_page::{MatchedPiece, PieceMatch};
use crate::{
    judge::locate::{
        location::Cut,
        quote::{ELLIPSES, Pattern, Piece},
    },
    spec::page::{Page, SentenceKind},
    text::{
        harmless,
        keyword::{self, Keyword},
        sentences, words,
    },
};

/// Finds the first unmarked cut in a match. `all` has the fragments of all the quote's parts on this page, and
/// `proposal` is the protocol's word for a proposal.
pub(super) fn cut(
    page: &Page,
    pattern: &Pattern,
    matches: &[PieceMatch],
    all: &[&MatchedPiece],
    proposal: &str,
) -> Option<Cut> {
    let is_quoted_in_parts = |sentence: usize| {
        let mut parts: Vec<_> = all.iter().filter(|each| each.sentence == sentence).map(|each| &each.words).collect();
        parts.sort_by_key(|words| words.start);
        let end = parts.iter().try_fold(0, |end, words| (words.start <= end).then_some(words.end.max(end)));
        end == Some(page.words_of(sentence).len())
    };
    let judge = |(at, (piece, matched)): (usize, (&Piece, &PieceMatch))| {
        let (start, end) = (&matched[0], &matched[matched.len() - 1]);
        let before =
            at.checked_sub(1).and_then(|at| matches[at].last()).filter(|before| before.sentence == start.sentence);
        if !piece.insert.is_empty() && replaces_subject(page, before.map_or(0, |before| before.words.end), start) {
            return Some(Cut::Subject);
        }
        let starts_well = before.is_some()
            || piece.is_elided
            || is_quoted_in_parts(start.sentence)
            || is_harmless(page, start.sentence, 0..start.words.start, proposal);
        let goes_on = matches.get(at + 1).is_some_and(|next| next[0].sentence == end.sentence);
        // A full stop before the dots says that the sentence is over.
        let is_marked =
            pattern.pieces.get(at + 1).map_or(pattern.ends_elided, |next| next.is_elided) && !ends_in_full_stop(piece);
        let ends_well = goes_on
            || is_marked
            || is_quoted_in_parts(end.sentence)
            || is_harmless(page, end.sentence, end.words.end..page.words_of(end.sentence).len(), proposal);
        // A lead-in that is only there for its bullet needs what that bullet needs.
        let own =
            matched.windows(2).take_while(|pair| page.sentences[pair[1].sentence].lead_in() == Some(pair[0].sentence));
        let has_lead_ins = piece.is_elided
            || lead_ins_needed(page, matched[own.count()].sentence)
                .all(|at| all.iter().any(|each| each.sentence == at));
        if !(starts_well && ends_well && has_lead_ins) { Some(Cut::Unmarked) } else { None }
    };
    pattern.pieces.iter().zip(matches).enumerate().find_map(judge)
}

/// Whether a piece ends in a full stop, apart from any `...` after that.
fn ends_in_full_stop(piece: &Piece) -> bool {
    let text = piece.spelling.text.trim_end();
    let body = ELLIPSES.iter().find_map(|mark| text.strip_suffix(mark)).unwrap_or(text);
    body.trim_end().ends_with('.') && !body.ends_with("..") && (body.len() == text.len() || body.ends_with(' '))
}

/// Whether an insert replaces the rule's subject. It replaces the words from byte `from` up to the piece, or else the
/// lead-in of a bullet that starts with its keyword.
fn replaces_subject(page: &Page, from: usize, start: &MatchedPiece) -> bool {
    let all = page.keyword_words_of(start.sentence);
    let keyword_follows = words::split(&all[start.words.start..]).next().and_then(Keyword::parse).is_some();
    if from == start.words.start {
        return from == 0 && keyword_follows;
    }
    keyword_follows || keyword::keywords(&all[..from]).next().is_none()
}

/// Lists the lead-ins that a quote must have. A bullet with no keyword of its own says nothing without its lead-in.
fn lead_ins_needed(page: &Page, sentence: usize) -> impl Iterator<Item = usize> {
    let needed = |&at: &usize| {
        let has_keyword = |at: usize| keyword::keywords(page.keyword_words_of(at)).next().is_some();
        let is_finished_later = page.sentences[at].inherits.is_none() && page.unit_of(at).any(has_keyword);
        let is_dependent = page.sentences[at].kind == SentenceKind::Bullet && !has_keyword(at) && !is_finished_later;
        page.sentences[at].lead_in().filter(|&lead_in| is_dependent && page.introduces(lead_in))
    };
    std::iter::successors(needed(&sentence), needed)
}

/// Whether these bytes of a sentence's words are only cross-references, or whole sentences of a table cell.
fn is_harmless(page: &Page, sentence: usize, left_out: Range<usize>, proposal: &str) -> bool {
    if left_out.is_empty() {
        return true;
    }
    let (text, all) = (page.text_of(sentence), page.words_of(sentence));
    let (spans, count) = (words::spans(text), |offset: usize| words::count(&all[..offset]));
    let (first, end) = (count(left_out.start), count(left_out.end));
    let from = first.checked_sub(1).map_or(0, |before| spans[before].end);
    let mut omitted = from..spans.get(end).map_or(text.len(), |after| after.start);
    if matches!(page.sentences[sentence].kind, SentenceKind::Cell { .. }) {
        let kept = if first == 0 { omitted.end } else { omitted.start - 1 };
        let own = sentences::split(text).find(|own| own.contains(&kept)).unwrap_or(0..text.len());
        omitted = omitted.start.max(own.start)..omitted.end.min(own.end);
    }
    words::normal(&harmless::without_cross_references(&text[omitted], proposal)).is_empty()
}
