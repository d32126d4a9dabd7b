//! Signs that a similar sentence is not the whole of the quoted rule, or is another rule altogether.
//!
//! `fix --accept` does not take a sentence that fits only loosely unless a person names it, since the row would lose a
//! part of its rule.

use std::ops::Range;

use super::{change::edits, score::TermSet};
use crate::{
    judge::locate::{
        quote::{QuoteSentence, without_inserts},
        thresholds::{LOST_PHRASE, MAX_NAME_WORDS, SAME_NAME},
        tokens::Tokens,
    },
    spec::page::Page,
    text::{
        code::Spelling,
        keyword::Keyword,
        terms::{Term, term},
        words::{self, is_quantity},
    },
};

/// Whether a sentence states the quoted rule for another case, as "If it is `working`" does for "If it is cancelled".
pub(super) fn names_another_case(quoted: &QuoteSentence, page: &Page, sentence: usize) -> bool {
    let (row, spec) = (quoted.tokens(), Tokens::of_sentences(page, &[sentence]));
    let Some(keyword) = spec.words.iter().position(|word| Keyword::parse(word).is_some()) else { return false };
    let spelling = page.spelling(page.sentences[sentence].text_span());
    let spans = words::spans(&spelling.text);
    let is_code = |word: usize| spelling.spans.iter().any(|code| code.contains(&spans[word].start));
    let is_own_name = |name: &[&str], other: &Tokens| {
        (1..=MAX_NAME_WORDS).contains(&name.len())
            && name.iter().all(|word| term(word).is_some() && !is_quantity(word) && !other.words.contains(word))
    };
    edits(&row, &spec).into_iter().filter(|edit| edit.spec.end <= keyword).any(|edit| {
        let (old, new) = (&row.words[edit.row], &spec.words[edit.spec.clone()]);
        is_own_name(old, &spec)
            && is_own_name(new, &row)
            && edit.spec.into_iter().all(is_code)
            && strsim::jaro_winkler(&old.concat(), &new.concat()) < SAME_NAME
    })
}

/// Whether the phrase lacks several terms in a row of what the quote demands, or an alternative such as "or omitted".
pub(super) fn drops_demand(quoted: &QuoteSentence, page: &Page, phrase: &[usize]) -> bool {
    let row = quoted.tokens();
    let from_keyword = row.words.iter().zip(&row.in_aside).skip_while(|(word, _)| Keyword::parse(word).is_none());
    let demand: Vec<Term> =
        from_keyword.filter(|(_, in_aside)| !**in_aside).filter_map(|(word, _)| term(word)).collect();
    let known = TermSet::of_sentences(page, with_context(page, phrase));
    if demand.windows(LOST_PHRASE).any(|run| known.share_of(run) == 0.0) {
        return true;
    }
    let is_or = |at: usize| row.words[at] == "or" && !row.in_aside[at];
    let deletions = edits(&row, &Tokens::of_sentences(page, phrase)).into_iter().filter(|edit| edit.spec.is_empty());
    deletions.map(|edit| edit.row).any(|mut deleted| deleted.len() > 1 && deleted.any(is_or))
}

/// Whether the quote has more names in code that the phrase lacks than the other way round. A renamed one is no loss.
pub(super) fn drops_code(quoted: &QuoteSentence, page: &Page, phrase: &[usize]) -> bool {
    let names_missing_from = |other_words: &str, marked: &str| {
        let spelling = Spelling::of_marked(marked);
        let is_missing = |span: &Range<usize>| {
            // "e.g." and keywords are spelled like identifiers, and name nothing.
            let name = words::normal(&spelling.text[span.clone()]);
            name.len() > "e g ".len() && !name.contains(char::is_uppercase) && !other_words.contains(&name)
        };
        spelling.code().into_iter().filter(is_missing).count()
    };
    let row = without_inserts(&quoted.text);
    let row = match row.split_once(" (") {
        Some((before_remark, _)) if row.ends_with([')', '.']) => before_remark,
        _ => &row,
    };
    let spec: Vec<String> = phrase.iter().map(|&at| page.marked(page.sentences[at].text_span())).collect();
    let spec_words: String = with_context(page, phrase).map(|at| page.words_of(at)).collect();
    names_missing_from(&spec_words, row) > names_missing_from(&quoted.words, &spec.join(" "))
}

fn with_context(page: &Page, phrase: &[usize]) -> impl Iterator<Item = usize> {
    phrase.iter().flat_map(|&at| page.context_of(at).chain([at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(test: fn(&QuoteSentence, &Page, &[usize]) -> bool, quote: &str, page: &str) -> bool {
        test(&QuoteSentence::literal(quote), &Page::of(page), &[0])
    }

    #[test]
    fn a_dropped_phrase_or_alternative_is_a_loss_and_a_synonym_is_not() {
        let page = "If it is null, relays MUST omit the header.";
        assert!(holds(drops_demand, "If it is null or absent, relays MUST omit the header.", page));
        assert!(holds(drops_demand, "If it is null, relays MUST omit the header and close idle streams.", page));
        assert!(!holds(drops_demand, "If it is null, relays MUST skip the header.", page));
    }

    #[test]
    fn a_dropped_name_is_a_loss_and_a_renamed_one_is_not() {
        let quote = "Frames MUST have `streamId` and `nonce`.";
        assert!(holds(drops_code, quote, "Frames MUST have `streamId`."));
        assert!(!holds(drops_code, quote, "Frames MUST have `streamId` and `salt`."));
    }

    #[test]
    fn another_name_before_the_keyword_is_another_case_unless_it_is_respelled() {
        let quote = QuoteSentence::literal("If it is cancelled, it MUST stop.");
        assert!(names_another_case(&quote, &Page::of("If it is `working`, it MUST stop."), 0));
        assert!(!names_another_case(&quote, &Page::of("If it is `canceled`, it MUST stop."), 0));
    }
}
