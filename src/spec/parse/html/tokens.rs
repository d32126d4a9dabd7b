//! Splits HTML into tags and text, with html5gum, which follows the tokenizer of the HTML standard.

use std::ops::Range;

use html5gum::{
    Emitter, ForwardingEmitter, Span, State, Tokenizer,
    emitters::callback::{Callback, CallbackEmitter, CallbackEvent},
};

pub(super) enum Token<'a> {
    Start(HtmlTag<'a>),
    End(HtmlTag<'a>),
    /// Text as it is written, with its entities. A tag that never ends is left as text.
    Text(&'a str),
    /// A comment or a doctype, as it is written.
    Comment(&'a str),
}

#[derive(Default)]
pub(in super::super) struct HtmlTag<'a> {
    pub(super) written: &'a str,
    /// The tag's name in lower case.
    pub(in super::super) name: String,
    /// All the attributes in one string, each as `\0name=value`. NUL is a safe separator, because the tokenizer replaces
    /// any NUL in the page.
    attributes: String,
    is_self_closing: bool,
}

impl HtmlTag<'_> {
    /// Whether the tag ends in `/>`, and the slash is not a part of an attribute's value.
    pub(in super::super) fn is_empty(&self) -> bool {
        self.is_self_closing
    }

    pub(in super::super) fn get(&self, key: &str) -> Option<&str> {
        self.attributes.split('\0').find_map(|attribute| attribute.strip_prefix(key)?.strip_prefix('='))
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &str> {
        self.get("class").unwrap_or_default().split_ascii_whitespace()
    }

    pub(super) fn has_class(&self, wanted: &[&str]) -> bool {
        self.classes().any(|class| wanted.contains(&class))
    }

    /// The name by which a link can reach the element.
    pub(super) fn id(&self) -> Option<&str> {
        self.get("id").or(if self.name == "a" { self.get("name") } else { None }).filter(|id| !id.is_empty())
    }
}

/// Lists the tokens of some HTML, each with its byte range. Together the ranges cover all of `html`.
pub(super) fn tokens(html: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut tokenizer = Tokenizer::new_with_emitter(
        html,
        MarkupOnly(CallbackEmitter::new(Collector { html, start: 0, tag: HtmlTag::default() })),
    );
    let (mut done, mut waiting) = (0, None);
    std::iter::from_fn(move || {
        let markup = waiting.take().or_else(|| next_markup(&mut tokenizer));
        // The text is cut from the source, because the tokenizer's own text no longer shows where each word is written.
        let text = done..markup.as_ref().map_or(html.len(), |(_, span)| span.start);
        if text.is_empty() {
            done = markup.as_ref()?.1.end;
            return markup;
        }
        (done, waiting) = (text.end, markup);
        Some((Token::Text(&html[text.clone()]), text))
    })
}

type Markup<'a> = (Token<'a>, Range<usize>);

fn next_markup<'a>(tokenizer: &mut Tokenizer<html5gum::StringReader<'a>, MarkupOnly<'a>>) -> Option<Markup<'a>> {
    let Ok(markup) = tokenizer.next()?;
    if let Token::Start(tag) = &markup.0 {
        match &*tag.name {
            _ if tag.is_empty() => {}
            "script" => tokenizer.set_state(State::ScriptData),
            "style" | "textarea" | "xmp" => tokenizer.set_state(State::RawText),
            _ => {}
        }
    }
    Some(markup)
}

/// Spares the tokenizer from copying text and from checking each character for errors. That saves a third of its time.
struct MarkupOnly<'a>(CallbackEmitter<Collector<'a>, Markup<'a>, usize>);

impl<'a> ForwardingEmitter for MarkupOnly<'a> {
    type Token = Markup<'a>;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_string(&mut self, _: &[u8]) {}
}

/// Puts the tokenizer's events together into tags.
struct Collector<'a> {
    html: &'a str,
    /// The start tag that is being read, and its offset.
    tag: HtmlTag<'a>,
    start: usize,
}

impl<'a> Callback<Markup<'a>, usize> for Collector<'a> {
    fn handle_event(&mut self, event: CallbackEvent, span: Span<usize>) -> Option<Markup<'a>> {
        let (html, string) = (self.html, String::from_utf8_lossy);
        let from = |start| html.floor_char_boundary(start)..html.ceil_char_boundary(span.end);
        match event {
            CallbackEvent::OpenStartTag { name } => {
                (self.tag, self.start) = (HtmlTag { name: string(name).into(), ..HtmlTag::default() }, span.start);
            }
            CallbackEvent::AttributeName { name } => self.tag.attributes.extend(["\0", &string(name), "="]),
            CallbackEvent::AttributeValue { value } => self.tag.attributes.push_str(&string(value)),
            CallbackEvent::CloseStartTag { self_closing: is_self_closing } => {
                let tag =
                    HtmlTag { written: &html[from(self.start)], is_self_closing, ..std::mem::take(&mut self.tag) };
                return Some((Token::Start(tag), from(self.start)));
            }
            CallbackEvent::EndTag { name } => {
                let tag = HtmlTag { written: &html[from(span.start)], name: string(name).into(), ..HtmlTag::default() };
                return Some((Token::End(tag), from(span.start)));
            }
            CallbackEvent::Comment { .. }
            | CallbackEvent::Doctype { .. }
            | CallbackEvent::ProcessingInstruction { .. } => {
                return Some((Token::Comment(&html[from(span.start)]), from(span.start)));
            }
            CallbackEvent::String { .. } | CallbackEvent::Error(_) => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn the_tokens_cover_the_source_in_order(
            html in "(<|>|</|<!--|-->|<!|<\\?|<!DOCTYPE|<!\\[CDATA\\[|<script>|</script>|<style>|</style|<p| a=|\"|/|&amp|é|\n|x){0,12}",
        ) {
            let mut end = 0;
            for (token, span) in tokens(&html) {
                prop_assert_eq!(span.start, end);
                prop_assert!(matches!(token, Token::Text(_)) || html[span.clone()].starts_with('<'));
                end = span.end;
            }
            prop_assert_eq!(end, html.len());
        }
    }
}
