//! Writes sentences as a row should quote them: word for word, with their backticks and column headers.

use std::ops::Range;

use smallvec::SmallVec;

use super::{SentenceId, Spec, page::SentenceKind};
use crate::text::{keyword::Keyword, words};

/// How many words of the previous sentence are quoted, to tell two equal sentences apart.
const TELLING_WORDS: usize = 4;
/// A line of code that a sentence introduces is quoted with it, if it has at most this many bytes.
const LONGEST_FORMAT: usize = 120;
/// A table cell with fewer words, such as "Yes", is quoted with its column header.
const SHORTEST_CLAUSE: usize = 3;

impl Spec {
    /// The quote for a new row. If the section has the sentence twice, the quote starts with the words before it.
    pub(crate) fn quote_of(&self, id: SentenceId) -> String {
        let (page, sentences) = (self.page(id.page), self.to_quote(&[id]));
        let quote = self.as_quote(&sentences);
        let section = &page.sections[self[id].section()].sentences;
        let is_twin = |other: SentenceId| other != id && section.contains(&other.index);
        if sentences.len() > 1
            || id.index <= section.start + 1
            || !self.sentences_on_page_with(id.page, page.words_of(id.index)).any(is_twin)
        {
            return quote;
        }
        let before = page.marked(page.sentences[id.index - 1].text_span());
        let starts =
            before.match_indices(' ').map(|(at, _)| at + 1).filter(|&at| before[..at].matches('`').count() % 2 == 0);
        match starts.rev().nth(TELLING_WORDS - 1) {
            Some(start) => format!("... {} {quote}", &before[start..]),
            None => format!("{before} {quote}"),
        }
    }

    /// Returns the sentences that a new quote of these sentences has. It is `with_context`, without the column headers
    /// that tell the reader nothing.
    pub(crate) fn to_quote(&self, sentences: &[SentenceId]) -> Vec<SentenceId> {
        let mut all = self.with_context(sentences);
        let header_of = |id: SentenceId| match self[id].kind {
            SentenceKind::Cell { header: Some(index), .. } if index as usize != id.index => {
                Some(SentenceId { index: index as usize, ..id })
            }
            _ => None,
        };
        let cells: Vec<SentenceId> = all.iter().copied().filter(|&id| header_of(id).is_some()).collect();
        let is_clear_alone = |id: SentenceId| {
            let own = self.page(id.page).words_of(id.index);
            let is_introduced = self[id].lead_in().is_some_and(|index| all.contains(&SentenceId { index, ..id }));
            let first_word = words::split(self.page(id.page).keyword_words_of(id.index)).next();
            let has_subject = first_word.and_then(Keyword::parse).is_none();
            let is_unique = self.sentences_on_page_with(id.page, own).nth(1).is_none();
            (is_introduced && cells.len() == 1)
                || (has_subject && words::count(own) >= SHORTEST_CLAUSE && (is_unique || cells.len() > 1))
        };
        let (clear, unclear): (Vec<_>, Vec<_>) = cells.iter().partition(|&&id| is_clear_alone(id));
        let heads = |cells: &[SentenceId], header| cells.iter().any(|&cell| header_of(cell) == Some(header));
        all.retain(|&id| self[id].level.is_some() || !heads(&clear, id) || heads(&unclear, id));
        all
    }

    /// Adds what the reader of a quote needs to some sentences, and returns them all in page order.
    ///
    /// That is their lead-ins, a short line of code that they introduce, and for a cell the column headers and the
    /// earlier cells of its row that are not statements.
    pub(crate) fn with_context(&self, sentences: &[SentenceId]) -> Vec<SentenceId> {
        let needs = |&id: &SentenceId| {
            let page = self.page(id.page);
            let mut indexes = SmallVec::<[usize; 4]>::from_slice(&[id.index]);
            if let SentenceKind::Cell { row_start, .. } = self[id].kind {
                let is_in_row = |&at: &usize| matches!(page.sentences[at].kind, SentenceKind::Cell { row_start: other, .. } if other == row_start);
                let row = (row_start as usize..page.sentences.len()).take_while(is_in_row);
                indexes.extend(row.filter(|&at| at < id.index && page.sentences[at].level.is_none()));
                let head = |&at: &usize| {
                    if let SentenceKind::Cell { header, .. } = page.sentences[at].kind { header } else { None }
                };
                indexes.extend(indexes.iter().filter_map(head).map(|at| at as usize).collect::<Vec<_>>());
                let governs =
                    |&at: &usize| self[id].level.is_none() && page.sentences[at].level.is_some() && page.introduces(at);
                indexes.extend(self[id].lead_in().filter(governs));
            }
            let is_format = |next: &super::page::Sentence| {
                next.kind == SentenceKind::Code
                    && next.text_span().len() <= LONGEST_FORMAT
                    && !page.text_of(id.index + 1).contains('\n')
                    && page.sequel_of(id.index).contains(&next.leaf)
            };
            if page.sentences.get(id.index + 1).is_some_and(is_format) {
                indexes.push(id.index + 1);
            }
            indexes.into_iter().map(move |index| SentenceId { index, ..id })
        };
        self.with_phrases(&sentences.iter().flat_map(needs).collect::<SmallVec<[_; 4]>>())
    }

    /// The text of each sentence and of the lead-ins that govern it, with code in backticks.
    pub(crate) fn marked_texts(&self, sentences: &[SentenceId]) -> Vec<String> {
        self.with_phrases(sentences).into_iter().map(|id| self.page(id.page).marked(self[id].text_span())).collect()
    }

    /// Joins sentences into one quote, with ` / `, ` ... ` or ` | ` where they do not simply follow each other.
    pub(crate) fn as_quote(&self, sentences: &[SentenceId]) -> String {
        self.as_cut_quote(sentences, |_| None)
    }

    /// Like `as_quote`, but `kept` may give ranges of a sentence's words to keep. The other words become `...`.
    pub(crate) fn as_cut_quote(
        &self,
        sentences: &[SentenceId],
        kept: impl Fn(SentenceId) -> Option<Vec<Range<usize>>>,
    ) -> String {
        // The pieces of an elided quote can all be in one sentence.
        let mut sentences = SmallVec::<[_; 4]>::from_slice(sentences);
        sentences.dedup();
        let mut quote = String::new();
        for (at, &id) in sentences.iter().enumerate() {
            let (sentence, is_cell) = (&self[id], |id: SentenceId| matches!(self[id].kind, SentenceKind::Cell { .. }));
            let row = |id: SentenceId| {
                if let SentenceKind::Cell { row_start, .. } = self[id].kind { Some(row_start) } else { None }
            };
            quote.push_str(match at.checked_sub(1).map(|before| sentences[before]) {
                None => "",
                Some(before) if before.page != id.page || before.index > id.index => " / ",
                Some(before) if before.index + 1 == id.index && is_cell(id) && row(before) == row(id) => " | ",
                Some(_) if is_cell(id) => " ... ",
                Some(before) if before.index + 1 == id.index => " ",
                Some(before) if sentence.kind == SentenceKind::Bullet && sentence.lead_in() == Some(before.index) => {
                    " "
                }
                Some(_) => " / ",
            });
            quote.push_str(&self.cut(id, kept(id)));
        }
        quote
    }

    fn cut(&self, id: SentenceId, kept: Option<Vec<Range<usize>>>) -> String {
        let (page, whole) = (self.page(id.page), self[id].text_span());
        let Some(kept) = kept else { return page.marked(whole) };
        let (text, spans) = (page.text_of(id.index), words::spans(page.text_of(id.index)));
        // Punctuation that touches a word stays with that word.
        let boundary = |word: usize| match spans.get(word) {
            _ if word == 0 => 0,
            Some(span) => text[..span.start].rfind(char::is_whitespace).unwrap_or(span.start),
            None => text.len(),
        };
        let piece =
            |words: &Range<usize>| page.marked(whole.start + boundary(words.start)..whole.start + boundary(words.end));
        let pieces: Vec<String> =
            kept.iter().map(|words| piece(words).trim_end_matches([',', ';']).to_owned()).collect();
        let before = if kept.first().is_some_and(|first| first.start > 0) { "... " } else { "" };
        let after = if kept.last().is_some_and(|last| last.end < spans.len()) { " ..." } else { "" };
        [before, &pieces.join(" ... "), after].concat().trim().to_owned()
    }
}
