//! Splits HTML into tags and text, with html5gum, which follows the tokenizer of the HTML standard.

use std::{borrow::Cow, ops::Range};

use html5gum::{DefaultEmitter, State, Tokenizer};

pub(super) enum Token<'a> {
    Start(HtmlTag<'a>),
    End(HtmlTag<'a>),
    /// Text as it is written, with its entities. A tag that never ends is left as text.
    Text(&'a str),
    /// A comment or a doctype, as it is written.
    Comment(&'a str),
}

pub(in super::super) struct HtmlTag<'a> {
    pub(super) written: &'a str,
    /// The tag's name in lower case.
    pub(in super::super) name: String,
    attributes: Vec<(String, String)>,
    is_self_closing: bool,
}

impl HtmlTag<'_> {
    /// Whether the tag ends in `/>`, and the slash is not a part of an attribute's value.
    pub(in super::super) fn is_empty(&self) -> bool {
        self.is_self_closing
    }

    pub(in super::super) fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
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
    let mut tokenizer = Tokenizer::new_with_emitter(html, DefaultEmitter::<usize>::new_with_span());
    let (mut done, mut waiting) = (0, None);
    std::iter::from_fn(move || {
        let markup = waiting.take().or_else(|| next_markup(html, &mut tokenizer));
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

fn next_markup<'a>(
    html: &'a str,
    tokenizer: &mut Tokenizer<html5gum::StringReader<'a>, DefaultEmitter<usize>>,
) -> Option<(Token<'a>, Range<usize>)> {
    let range = |span: html5gum::Span| html.floor_char_boundary(span.start)..html.ceil_char_boundary(span.end);
    let string = |bytes: &[u8]| Cow::into_owned(String::from_utf8_lossy(bytes));
    loop {
        let Ok(token) = tokenizer.next()?;
        let comment = match token {
            html5gum::Token::StartTag(tag) => {
                let attributes = tag.attributes.iter().map(|(name, value)| (string(name), string(value))).collect();
                let span = range(tag.span);
                let tag = HtmlTag {
                    written: &html[span.clone()],
                    name: string(&tag.name),
                    attributes,
                    is_self_closing: tag.self_closing,
                };
                match &*tag.name {
                    _ if tag.is_empty() => {}
                    "script" => tokenizer.set_state(State::ScriptData),
                    "style" | "textarea" | "xmp" => tokenizer.set_state(State::RawText),
                    _ => {}
                }
                return Some((Token::Start(tag), span));
            }
            html5gum::Token::EndTag(tag) => {
                let span = range(tag.span);
                let tag = HtmlTag {
                    written: &html[span.clone()],
                    name: string(&tag.name),
                    attributes: Vec::new(),
                    is_self_closing: false,
                };
                return Some((Token::End(tag), span));
            }
            html5gum::Token::Comment(comment) => range(comment.span),
            html5gum::Token::Doctype(doctype) => range(doctype.span),
            html5gum::Token::ProcessingInstruction(instruction) => range(instruction.span),
            html5gum::Token::String(_) | html5gum::Token::Error(_) => continue,
        };
        return Some((Token::Comment(&html[comment.clone()]), comment));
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
