//! Parses the YAML of one requirement file into rows.

mod schema;

use std::{path::Path, sync::Arc};

pub(crate) use schema::{for_editors, is_file_key};

use super::{Field, RequirementFile, Role, Row, Subject};
use crate::{
    conventions::Conventions,
    finding::{Code, Finding},
    revision::Revision,
    source::{Place, Source},
    yaml::{self, Node},
};

/// Parses and validates a requirement file. Returns the findings about it, with no file if it has an error or is not a
/// requirement file.
pub(crate) fn parse(
    path: &Path,
    source: Source,
    conventions: &Arc<Conventions>,
) -> (Option<RequirementFile>, Vec<Finding>) {
    let root = match yaml::parse(&source) {
        Ok(root) => root,
        Err(finding) => return (None, vec![finding]),
    };
    let named = conventions.proposal_of_file(path);
    let (key, kind) = (schema::number_key(&root, conventions), &conventions.proposal);
    let whole_file = || Place::file(&source.name);
    if named.is_none() && [&key, "topic"].iter().all(|key| field(&root, key).is_none()) {
        let finding = Finding::new(
            Code::SkippedFile,
            whole_file(),
            "not read: the file does not say which proposal or topic it is for",
        );
        return (None, vec![finding.help(format!("add `topic: NAME` or `{key}: N` at its top"))]);
    }

    let mut findings = schema::validate(&root, &source, conventions);
    let stated = field(&root, &key).and_then(|sep| Some((conventions.proposal_named(&sep.value)?, sep.span)));
    let subject = match (stated, field(&root, "topic")) {
        (Some(_), Some(topic)) => {
            let message = format!("the file has both `{key}` and `topic`; remove one");
            findings.push(Finding::new(Code::InvalidValue, source.place(&topic.span), message));
            None
        }
        (Some((number, span)), None) => {
            if let Some(named) = named.filter(|&named| named != number) {
                let message = format!(
                    "the file's name says {kind}-{named}, but `{key}` says {number}; it is read as {kind}-{number}"
                );
                findings.push(Finding::new(Code::SepMismatch, source.place(&span), message));
            }
            Some(Subject::Proposal(number, conventions.clone()))
        }
        (None, Some(topic)) => Some(Subject::Topic(topic.value.trim().to_owned())),
        (None, None) => named.map(|number| Subject::Proposal(number, conventions.clone())),
    };
    let Some(subject) = subject else { return (None, findings) };
    if findings.iter().any(|finding| finding.code.is_input_error()) {
        return (None, findings);
    }

    let rows = row_nodes(&root).iter().enumerate().flat_map(|(at, node)| rows(at, node, &root)).collect();
    let lists = root.entries().iter().filter(|(_, value)| !value.items().is_empty()).filter_map(|(key, _)| key.text());
    let ignored_list = lists.filter(|key| !is_file_key(key)).map(str::to_owned).next();
    let file = RequirementFile {
        ignored_list,
        path: path.to_owned(),
        subject,
        conventions: conventions.clone(),
        spec_url: field(&root, "spec_url"),
        spec_change: field(&root, "spec_change"),
        rows,
        source,
    };
    (Some(file), findings)
}

fn field(map: &Node, key: &str) -> Option<Field> {
    map.get(key).and_then(text_of)
}

fn text_of(node: &Node) -> Option<Field> {
    let value = node.text().filter(|text| !text.trim().is_empty())?;
    Some(Field { value: value.to_owned(), span: node.span.clone() })
}

/// Returns the entries of the `requirements` list. `Row::node` is an index into them.
pub(crate) fn row_nodes(root: &Node) -> &[Node] {
    root.get("requirements").map_or(&[], Node::items)
}

/// Turns the entry at index `at` of the `requirements` list into rows: one, or one for each id if `check` is a list.
fn rows(at: usize, node: &Node, root: &Node) -> Vec<Row> {
    let own = revisions(node);
    let ids =
        node.get("check").into_iter().flat_map(|check| std::iter::once(check).chain(check.items())).filter_map(text_of);
    let mut roles: Vec<Role> =
        ids.map(|Field { value, span }| Role::Check(Field { value: (*value).into(), span })).collect();
    if roles.is_empty() {
        roles.push(field(node, "excluded").map_or(Role::Unkeyed, Role::Exclusion));
    }
    let row = |role| Row {
        node: at,
        span: node.span.clone(),
        role,
        text: field(node, "text"),
        url: field(node, "url"),
        issue: field(node, "issue"),
        retired: field(node, "retired"),
        revisions: if own.is_empty() { revisions(root) } else { own.clone() },
    };
    roles.into_iter().map(row).collect()
}

fn revisions(map: &Node) -> Vec<Revision> {
    let Some(node) = map.get("revisions") else { return Vec::new() };
    let names = std::iter::once(node).chain(node.items()).filter_map(Node::text);
    names.flat_map(|names| names.split(',')).map(|name| name.trim().into()).collect()
}
