//! Validates a requirement file against its JSON Schema, and turns each schema error into a finding.

use jsonschema::{ValidationError, error::ValidationErrorKind as Kind};
use serde_json::Value as Json;

use crate::{
    conventions::Conventions,
    finding::{Code, Finding},
    limits, rows,
    source::{Place, Source},
    text,
    yaml::{Node, Value},
};

const SCHEMA: &str = include_str!("../../../schema/requirements.schema.json");

const FILE_KEYS: [&str; 6] = ["sep", "topic", "spec_url", "spec_change", "revisions", "requirements"];
const ROW_KEYS: [&str; 7] = ["check", "excluded", "retired", "text", "url", "issue", "revisions"];

#[jsonschema::validator(path = "schema/requirements.schema.json", methods = { validate = false, evaluate = false })]
struct Validator;

/// Returns the JSON Schema of requirement files, with "SEP" replaced by what the protocol calls its proposals.
pub(crate) fn for_editors(conventions: &Conventions) -> String {
    let key = conventions.key();
    SCHEMA
        .replace("SEP", &conventions.proposal)
        .replace("\"sep\"", &format!("\"{key}\""))
        .replace("`sep`", &format!("`{key}`"))
}

pub(crate) fn is_file_key(key: &str) -> bool {
    FILE_KEYS.contains(&key)
}

/// Returns the key that holds a file's proposal number: `sep` if the file has it, or else the protocol's own key.
pub(super) fn number_key(root: &Node, conventions: &Conventions) -> String {
    if root.get("sep").is_some() { "sep".to_owned() } else { conventions.key() }
}

pub(super) fn validate(root: &Node, source: &Source, conventions: &Conventions) -> Vec<Finding> {
    let mut document = if root.value == Value::Null { Json::Object(Default::default()) } else { as_json(root, "") };
    let key = number_key(root, conventions);
    if let Some(keys) = document.as_object_mut()
        && let Some(stated) = keys.remove(&key).filter(|stated| !stated.is_null())
    {
        let number = stated.as_str().and_then(|text| conventions.proposal_named(text));
        keys.insert("sep".to_owned(), number.map_or(stated, |number| serde_json::json!(number)));
    }
    Validator::iter_errors(&document).flat_map(|error| explain(&error, root, source, &key)).collect()
}

/// Converts YAML to JSON for validation. `key` is the key that `node` is the value of, and decides a scalar's type.
fn as_json(node: &Node, key: &str) -> Json {
    match (&node.value, key) {
        (Value::Null, "excluded" | "retired") => "".into(),
        (Value::Text(text), "excluded" | "retired") if !rows::is_reason(text) => "".into(),
        (Value::Text(text), "revisions") => vec![text.as_str()].into(),
        (Value::Text(text), _) => text.as_str().into(),
        (Value::Null, _) => Json::Null,
        (Value::List(items), _) => items.iter().map(|item| as_json(item, "")).collect(),
        (Value::Map(entries), _) => {
            let named = entries.iter().map(|(key, value)| (key.text().unwrap_or("?"), value));
            let left_empty = |key: &str, value: &Node| {
                value.value == Value::Null
                    && !matches!(key, "excluded" | "retired")
                    && (FILE_KEYS.contains(&key) || ROW_KEYS.contains(&key))
            };
            named
                .filter(|(key, value)| !left_empty(key, value))
                .map(|(key, value)| (key, as_json(value, key)))
                .collect()
        }
    }
}

/// Turns a schema error into findings that point at the YAML. `number_key` is the key of the proposal's number.
fn explain(error: &ValidationError, root: &Node, source: &Source, number_key: &str) -> Vec<Finding> {
    let as_written = |key| if key == "sep" { number_key } else { key };
    let steps: Vec<&str> = error.instance_path().as_str().split('/').skip(1).map(as_written).collect();
    let (mut node, mut key_span) = (root, &root.span);
    for step in &steps {
        if let Some((key, value)) = node.entry(step) {
            (node, key_span) = (value, &key.span);
        } else if let Some(item) = step.parse().ok().and_then(|index: usize| node.items().get(index)) {
            (node, key_span) = (item, &item.span);
        }
    }
    let at_key = |key: &str| source.place(node.entry(key).map_or(&node.span, |(key, _)| &key.span));
    let finding = match error.kind() {
        Kind::AdditionalProperties { unexpected } => {
            let known: &[&str] = if steps.is_empty() { &FILE_KEYS.map(as_written) } else { &ROW_KEYS };
            let unknown = |key: &String| {
                let finding = Finding::new(Code::UnknownKey, at_key(key), format!("unknown key `{key}`"));
                let renamed = [("reason", "excluded"), ("id", "check"), ("spec_url", "url"), ("url", "spec_url")];
                let meant = renamed.iter().find(|(wrong, right)| wrong == key && known.contains(right));
                match meant.map(|(_, right)| *right).or_else(|| text::nearest(key, known.iter().copied())) {
                    near @ Some(_) => finding.suggest(near),
                    None => finding.help(format!("the key is ignored; the valid keys here are {}", known.join(", "))),
                }
            };
            return unexpected.iter().map(unknown).collect();
        }
        Kind::Not { .. } => {
            Finding::new(Code::CheckAndExcluded, at_key("excluded"), "the row has both `check` and `excluded`")
                .help("remove one, or put `-` before the first key of the second row")
        }
        Kind::MinLength { .. } if steps.last() == Some(&"retired") => {
            Finding::new(Code::MissingReason, source.place(key_span), "the retirement gives no reason").help(
                "say why the spec does not have the rule, as in `retired: 'sessions were removed'`, or remove the key",
            )
        }
        Kind::MinLength { .. } => {
            Finding::new(Code::MissingReason, source.place(key_span), "the exclusion gives no reason")
                .help("say why no check can cover the rule: `excluded: 'not observable on the wire'`")
        }
        Kind::MaxLength { .. } => {
            let message = format!("the quote is over the limit of {} characters", limits::QUOTE_CHARS);
            Finding::new(Code::OverLimit, source.place(&node.span), message)
        }
        _ => wrong_type(&steps, node, source.place(key_span), number_key),
    };
    vec![finding]
}

fn wrong_type(steps: &[&str], node: &Node, place: Place, number_key: &str) -> Finding {
    let message = match steps {
        [] => format!("the file must be a mapping with `{number_key}` and `requirements`"),
        [key] if *key == number_key => format!("`{key}` must be a whole number"),
        ["requirements"] => "`requirements` must be a list of rows, each starting with `-`".to_owned(),
        ["requirements", _] => "a row must be a mapping with `text` and `check` or `excluded`".to_owned(),
        [.., "check", _] => "each id of a `check` list must be text".to_owned(),
        [.., "revisions"] | [.., "revisions", _] => "`revisions` must be a list of names".to_owned(),
        [.., key] => {
            let finding = Finding::new(Code::InvalidValue, place, format!("`{key}` must be text"));
            let read_as = if node.items().is_empty() { "mapping" } else { "list" };
            return finding.help(format!("YAML reads this as a {read_as}; put it in single quotes"));
        }
    };
    Finding::new(Code::InvalidValue, place, message)
}
