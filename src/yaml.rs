//! Parses YAML into a tree in which every node knows its position. Numbers and booleans are kept as text.

use std::{fmt, ops::Range};

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{
    Error, ExternalMessageSource, Location, MessageFormatter, Spanned, UserMessageFormatter, granit_parser::ErrorKind,
};

use crate::{
    finding::{Code, Finding},
    source::{Place, Source},
};

/// A YAML value, with its position in the file.
#[derive(Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) value: Value,
    /// The byte range of the node. For a list or a mapping, only the start is meaningful.
    pub(crate) span: Range<usize>,
    /// Whether the node comes from an alias or a merge (`<<`), so that its text is written elsewhere.
    pub(crate) is_alias: bool,
    /// The offset at which the node's text is written. For an alias, that is at its anchor.
    pub(crate) written_at: usize,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub(crate) fn entries(&self) -> &[(Node, Node)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }
}

pub(crate) fn parse(source: &Source) -> Result<Node, Finding> {
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true, non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::PassThrough };
    match serde_saphyr::from_str_with_options(&source.text, options) {
        Ok(raw) => Ok(node(raw, &source.text)),
        Err(error) => Err(explain(&error, source)),
    }
}

fn explain(error: &Error, source: &Source) -> Finding {
    let place = error.location().map_or_else(|| Place::file(&source.name), |at| source.place(&span(&at, &source.text)));
    let error = error.original_error();
    let cause = UserMessageFormatter.format_message(error);
    let scanned = match error {
        Error::ExternalMessage { source, .. } => match &**source {
            ExternalMessageSource::Parser(error) => Some(error.kind()),
            _ => None,
        },
        _ => None,
    };
    match (error, scanned) {
        (Error::DuplicateMappingKey { key, .. }, _) => {
            let message = format!("the key `{}` appears twice", key.as_deref().unwrap_or("?"));
            Finding::new(Code::InvalidYaml, place, message)
                .help("if a new row starts here, put `-` before its first key")
        }
        (
            Error::Budget { .. }
            | Error::AliasReplayCounterOverflow { .. }
            | Error::AliasReplayLimitExceeded { .. }
            | Error::AliasExpansionLimitExceeded { .. }
            | Error::AliasReplayStackDepthExceeded { .. },
            _,
        )
        | (_, Some(ErrorKind::RecursionLimitExceeded)) => {
            Finding::new(Code::OverLimit, place, format!("the YAML is too large or too deeply nested: {cause}"))
        }
        _ => {
            let mut help = source.unseen_cause(&place);
            if help.is_none() && matches!(scanned, Some(ErrorKind::MappingValueNotAllowed)) {
                help = Some("check the indentation, and put quotes around any value that contains `: `".to_owned());
            }
            Finding::new(Code::InvalidYaml, place, format!("not valid YAML: {cause}")).help_if(help)
        }
    }
}

fn span(location: &Location, text: &str) -> Range<usize> {
    let span = location.span();
    let by_characters = || text.char_indices().nth(span.offset() as usize).map_or(text.len(), |(at, _)| at);
    // The parser gives no byte offset for the very first byte, nor for scanner errors.
    let start = span.byte_offset().map_or_else(by_characters, |offset| offset as usize);
    start..start + span.byte_len().unwrap_or(0) as usize
}

fn node(raw: Spanned<ParsedValue>, text: &str) -> Node {
    let value = match raw.value {
        ParsedValue::Null => Value::Null,
        ParsedValue::Text(text) => Value::Text(text),
        // `1.10`, `007` and the commit hash `4e578591` keep their spelling.
        ParsedValue::NumberOrBool => Value::Text(text.get(span(&raw.defined, text)).unwrap_or_default().to_owned()),
        ParsedValue::List(items) => Value::List(items.into_iter().map(|item| node(item, text)).collect()),
        ParsedValue::Map(entries) => {
            Value::Map(entries.into_iter().map(|(k, v)| (node(k, text), node(v, text))).collect())
        }
    };
    let (span, written_at) = (span(&raw.referenced, text), span(&raw.defined, text).start);
    Node { value, span, is_alias: raw.referenced != raw.defined, written_at }
}

/// A value as the YAML parser delivers it. Numbers and booleans carry no value, because their text is read from the
/// file.
enum ParsedValue {
    Null,
    Text(String),
    NumberOrBool,
    List(Vec<Spanned<ParsedValue>>),
    Map(Vec<(Spanned<ParsedValue>, Spanned<ParsedValue>)>),
}

impl<'de> Deserialize<'de> for ParsedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ParsedValueVisitor)
    }
}

struct ParsedValueVisitor;

macro_rules! visit_typed {
    ($($method:ident $type:ty),*) => {
        $(fn $method<E>(self, _: $type) -> Result<ParsedValue, E> { Ok(ParsedValue::NumberOrBool) })*
    };
}

impl<'de> Visitor<'de> for ParsedValueVisitor {
    type Value = ParsedValue;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text, a list or a mapping")
    }

    visit_typed!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_i128 i128, visit_u128 u128, visit_f64 f64);

    fn visit_unit<E>(self) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Null)
    }

    fn visit_none<E>(self) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<ParsedValue, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(ParsedValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<ParsedValue, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(ParsedValue::Map)
    }
}
