//! Describes each tool to the client. The schema of a tool's result is that of the command's JSON output, from
//! `schema/`.

use std::sync::Arc;

use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use super::tools::Tool;

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../schema/", $name, ".schema.json")))),*] };
}

const FILES: [(&str, &str); 10] =
    files!("check" "coverage" "find" "fix" "gate" "impact" "manifest" "review" "score" "show");

pub(super) fn describe(tool: &Tool) -> model::Tool {
    let mut arguments = (tool.arguments)(schemars::SchemaGenerator::default()).to_value();
    let description = object(&mut arguments).remove("description").unwrap_or_default();
    if !tool.edits_files {
        let description = "To get the next page, pass the last result's `nextCursor` with the same other arguments.";
        arguments["properties"]["cursor"] = json!({ "type": "string", "description": description });
    }
    let mut result = json!({
        "type": "object",
        "required": ["result", "notes", "page", "pages", "nextCursor"],
        "properties": {
            "result": inlined_schema(tool.name, ""),
            "notes": { "type": "array", "items": { "type": "string" } },
            "page": { "type": "integer" },
            "pages": { "type": "integer" },
            "nextCursor": { "description": "Pass this as `cursor` to get the next page.", "type": ["string", "null"] }
        }
    });
    let description = description.as_str().unwrap_or_default().replace('\n', " ");
    model::Tool::new(tool.name, description, std::mem::take(object(&mut arguments)))
        .with_raw_output_schema(Arc::new(std::mem::take(object(&mut result))))
        .with_annotations(ToolAnnotations::new().read_only(!tool.edits_files).open_world(false))
}

fn object(schema: &mut Value) -> &mut JsonObject {
    schema.as_object_mut().expect("a schema is an object")
}

/// Returns the part of a schema file at a JSON pointer, with each `$ref` replaced by its target, because the client
/// cannot read the files.
fn inlined_schema(name: &str, pointer: &str) -> Value {
    let text = FILES.iter().find(|(known, _)| *known == name).map_or("", |(_, text)| text);
    let part = serde_json::from_str::<Value>(text).ok().and_then(|mut file| file.pointer_mut(pointer).map(Value::take));
    let mut part = part.expect("the schemas refer only to each other");
    object(&mut part).retain(|key, _| !matches!(key.as_str(), "$schema" | "$defs" | "title"));
    inline_references(&mut part, name);
    part
}

fn inline_references(schema: &mut Value, name: &str) {
    match schema {
        Value::Array(all) => all.iter_mut().for_each(|each| inline_references(each, name)),
        Value::Object(keys) => {
            keys.values_mut().for_each(|each| inline_references(each, name));
            if let Some(Value::String(reference)) = keys.remove("$ref") {
                let (file, pointer) = reference.split_once('#').unwrap_or((&reference, ""));
                let target = inlined_schema(file.strip_suffix(".schema.json").unwrap_or(name), pointer);
                if keys.is_empty() { *schema = target } else { schema["allOf"] = json!([target]) }
            }
        }
        _ => {}
    }
}
