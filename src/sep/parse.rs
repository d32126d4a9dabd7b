//! One requirement file, from text to rows.

use std::path::Path;

use super::{Field, RequirementFile, Row, Subject, lint, schema};
use crate::{
    finding::{Code, Finding, Place, Source},
    yaml::{self, Node},
};

/// The file, unless it has an error or is no requirement file, and all that there is to say about it.
pub(crate) fn parse(path: &Path, source: Source) -> (Option<RequirementFile>, Vec<Finding>) {
    let root = match yaml::parse(&source) {
        Ok(root) => root,
        Err(finding) => return (None, vec![finding]),
    };
    let named = number_in_name(path);
    let whole_file = || Place::file(&source.name);
    if named.is_none() && ["sep", "topic"].iter().all(|key| field(&root, key).is_none()) {
        let finding = Finding::new(Code::SkippedFile, whole_file(), "not read: the file names no SEP and no topic");
        return (None, vec![finding.help("add `sep: N` or `topic: NAME` at its top")]);
    }

    let mut findings = schema::validate(&root, &source);
    let stated = field(&root, "sep").and_then(|sep| Some((schema::parse_number(&sep.value)?, sep.span)));
    let subject = match (stated, field(&root, "topic")) {
        (Some(_), Some(topic)) => {
            let message = "a file has `sep` or `topic`, not both";
            findings.push(Finding::new(Code::InvalidValue, source.place(&topic.span), message));
            None
        }
        (Some((number, span)), None) => {
            if let Some(named) = named.filter(|&named| named != number) {
                let message = format!("the file is named for SEP-{named}, and is read as SEP-{number}");
                findings.push(Finding::new(Code::SepMismatch, source.place(&span), message));
            }
            Some(Subject::Sep(number))
        }
        (None, Some(topic)) => Some(Subject::Topic(topic.value.trim().to_owned())),
        (None, None) => named.map(Subject::Sep),
    };
    let Some(subject) = subject.filter(|_| !findings.iter().any(|finding| finding.code.is_input_error())) else {
        return (None, findings);
    };

    let rows = root.get("requirements").map_or(&[][..], Node::items).iter().map(|node| row(node, &root)).collect();
    let file = RequirementFile { path: path.to_owned(), subject, spec_url: field(&root, "spec_url"), rows, source };
    findings.extend(lint::within_file(&file));
    (Some(file), findings)
}

pub(crate) fn number_in_name(path: &Path) -> Option<u32> {
    path.file_stem()?.to_str()?.to_lowercase().strip_prefix("sep-")?.parse().ok()
}

fn field(map: &Node, key: &str) -> Option<Field> {
    let (key, node) = map.entry(key)?;
    let value = node.text().filter(|text| !text.trim().is_empty())?;
    Some(Field { value: value.to_owned(), span: node.span.clone(), key: key.span.start, is_alias: node.is_alias })
}

fn row(node: &Node, root: &Node) -> Row {
    let own = revisions(node);
    Row {
        span: node.span.clone(),
        check: field(node, "check"),
        excluded: field(node, "excluded"),
        text: field(node, "text"),
        url: field(node, "url"),
        issue: field(node, "issue"),
        blank_url: node.entry("url").filter(|_| field(node, "url").is_none()).map(|(key, value)| {
            let is_written = !value.span.is_empty();
            key.span.start..if is_written { value.span.end } else { key.span.end + 1 }
        }),
        revisions: if own.is_empty() { revisions(root) } else { own },
    }
}

fn revisions(map: &Node) -> Vec<String> {
    let Some(node) = map.get("revisions") else { return Vec::new() };
    let names = std::iter::once(node).chain(node.items()).filter_map(Node::text);
    names.flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect()
}
