//! Remembers the sentence of a page that was tokenised last. Without it, a quote with many elisions in one long
//! sentence would take quadratic time.

use std::{cell::RefCell, ops::Range, rc::Rc};

use super::on_page::PieceMatch;
use crate::{
    judge::locate::tokens::Tokens,
    spec::page::Page,
    text::{code::Spelling, words},
};

pub(super) struct TokenCache<'a> {
    pub(super) page: &'a Page,
    tokens: LastValue<usize, Tokens<'a>>,
    spelled: LastValue<Vec<usize>, SpelledText>,
}

/// A text with the byte ranges of its code and of its words.
pub(super) struct SpelledText {
    pub(super) text: String,
    pub(super) code: Vec<Range<usize>>,
    pub(super) words: Vec<Range<usize>>,
}

impl SpelledText {
    pub(super) fn of(spelling: Spelling) -> Self {
        Self { code: spelling.code(), words: words::spans(&spelling.text), text: spelling.text }
    }
}

/// A cache of one value.
struct LastValue<K, V>(RefCell<Option<(K, Rc<V>)>>);

impl<K: PartialEq, V> LastValue<K, V> {
    fn get_or(&self, key: K, make: impl FnOnce() -> V) -> Rc<V> {
        let mut last = self.0.borrow_mut();
        last.take_if(|(known, _)| *known != key);
        Rc::clone(&last.get_or_insert_with(|| (key, Rc::new(make()))).1)
    }
}

impl<'a> TokenCache<'a> {
    pub(super) fn new(page: &'a Page) -> Self {
        Self { page, tokens: LastValue(RefCell::default()), spelled: LastValue(RefCell::default()) }
    }

    pub(super) fn tokens(&self, sentence: usize) -> Rc<Tokens<'a>> {
        self.tokens.get_or(sentence, || Tokens::with_keywords(self.page, sentence))
    }

    /// Joins the sentences that a piece runs through into one text.
    pub(super) fn spelled(&self, matched: &PieceMatch) -> Rc<SpelledText> {
        self.spelled.get_or(matched.iter().map(|fragment| fragment.sentence).collect(), || {
            let (page, mut whole, mut words) = (self.page, Spelling::default(), Vec::new());
            for (at, fragment) in matched.iter().enumerate() {
                let own = page.sentences[fragment.sentence].text_span();
                // A cell that is all punctuation is no sentence, and belongs between two.
                let is_followed = matched.get(at + 1).is_some_and(|next| next.sentence == fragment.sentence + 1);
                let end = if is_followed { page.sentences[fragment.sentence + 1].text_span().start } else { own.end };
                let (part, offset) = (page.spelling(own.start..end), whole.text.len());
                let shifted = |span: Range<usize>| span.start + offset..span.end + offset;
                words.extend(words::spans(page.text_of(fragment.sentence)).into_iter().map(shifted));
                whole.spans.extend(part.spans.into_iter().map(shifted));
                whole.text.extend([&part.text, " "]);
            }
            SpelledText { code: whole.code(), words, text: whole.text }
        })
    }
}
