//! A page, with the sentences on it that were last taken apart. The many pieces of an elided quote ask for the same.

use std::{cell::RefCell, ops::Range, rc::Rc};

use super::stretch::Run;
use crate::{
    locate::tokens::Tokens,
    spec::page::Page,
    text::{code::Spelling, words},
};

pub(super) struct Desk<'a> {
    pub(super) page: &'a Page,
    tokens: Last<usize, Tokens<'a>>,
    spelled: Last<Vec<usize>, Spelled>,
}

/// A text, with where its code and its words stand.
pub(super) struct Spelled {
    pub(super) text: String,
    pub(super) code: Vec<Range<usize>>,
    pub(super) words: Vec<Range<usize>>,
}

impl Spelled {
    pub(super) fn of(spelling: Spelling) -> Self {
        Self { code: spelling.code(), words: words::spans(&spelling.text), text: spelling.text }
    }
}

struct Last<K, V>(RefCell<Option<(K, Rc<V>)>>);

impl<K: PartialEq, V> Last<K, V> {
    fn get_or(&self, key: K, make: impl FnOnce() -> V) -> Rc<V> {
        let mut last = self.0.borrow_mut();
        last.take_if(|(known, _)| *known != key);
        Rc::clone(&last.get_or_insert_with(|| (key, Rc::new(make()))).1)
    }
}

impl<'a> Desk<'a> {
    pub(super) fn new(page: &'a Page) -> Self {
        Self { page, tokens: Last(RefCell::default()), spelled: Last(RefCell::default()) }
    }

    pub(super) fn tokens(&self, sentence: usize) -> Rc<Tokens<'a>> {
        self.tokens.get_or(sentence, || Tokens::of(self.page.text_of(sentence), self.page.words_of(sentence)))
    }

    /// The sentences of a run as one text.
    pub(super) fn spelled(&self, run: &Run) -> Rc<Spelled> {
        self.spelled.get_or(run.iter().map(|stretch| stretch.sentence).collect(), || {
            let (page, mut whole, mut words) = (self.page, Spelling::default(), Vec::new());
            for (at, stretch) in run.iter().enumerate() {
                let own = page.sentences[stretch.sentence].text_span();
                // A cell that is all punctuation is no sentence, and stands between two.
                let is_followed = run.get(at + 1).is_some_and(|next| next.sentence == stretch.sentence + 1);
                let end = if is_followed { page.sentences[stretch.sentence + 1].text_span().start } else { own.end };
                let (part, offset) = (page.spelling(own.start..end), whole.text.len());
                let shifted = |span: Range<usize>| span.start + offset..span.end + offset;
                words.extend(words::spans(page.text_of(stretch.sentence)).into_iter().map(shifted));
                whole.spans.extend(part.spans.into_iter().map(shifted));
                whole.text.extend([&part.text, " "]);
            }
            Spelled { code: whole.code(), words, text: whole.text }
        })
    }
}
