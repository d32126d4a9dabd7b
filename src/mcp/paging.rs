//! Cuts a command's JSON into pages that fit a model's context.
//!
//! Only lists are cut, so each page has the whole's shape and is valid by its schema. An object that is too long is
//! repeated, each time with the next part of its lists.

use indexmap::IndexMap;
use serde_json::{Value, value::RawValue};

use crate::{
    error::{Error, Result},
    memo::Digest,
};

/// About 5,000 tokens.
const PAGE_BYTES: usize = 16_000;
/// Without this, an object whose other values fill a page would be repeated for each entry of its lists.
const LEAST_ROOM: usize = PAGE_BYTES / 8;

pub(super) struct Page {
    pub(super) json: Value,
    /// From 1.
    pub(super) number: usize,
    pub(super) count: usize,
    pub(super) next_cursor: Option<String>,
}

/// A cursor carries a digest of the whole, so that no two pages come from different states of the project.
pub(super) fn page(whole: &RawValue, cursor: Option<&Value>) -> Result<Page> {
    let (pages, digest) = (cut(whole, PAGE_BYTES), Digest::of([whole.get()]).short(8));
    let cursor_of = |number: usize| format!("{number}-{digest}");
    let is_meant = |&number: &usize| cursor.is_none_or(|cursor| cursor.as_str() == Some(&cursor_of(number)));
    let Some(number) = (1..=pages.len()).find(is_meant) else {
        let problem = "the cursor is for other arguments, or the project has changed since; start again without it";
        return Err(Error::Refused(problem.to_owned()));
    };
    let next_cursor = (number < pages.len()).then(|| cursor_of(number + 1));
    Ok(Page { json: parsed(&pages[number - 1]), number, count: pages.len(), next_cursor })
}

/// With no way to the others.
pub(super) fn first(whole: &RawValue) -> Page {
    let pages = cut(whole, PAGE_BYTES);
    Page { json: parsed(&pages[0]), number: 1, count: pages.len(), next_cursor: None }
}

fn parsed(page: &str) -> Value {
    serde_json::from_str(page).expect("a page is put together from JSON")
}

/// At least one part.
fn cut(value: &RawValue, room: usize) -> Vec<String> {
    let text = value.get();
    if text.len() <= room {
        vec![text.to_owned()]
    } else if let Ok(entries) = serde_json::from_str::<Vec<&RawValue>>(text) {
        pack(&[entries], room).into_iter().map(|lists| format!("[{}]", lists[0].join(","))).collect()
    } else if let Ok(fields) = serde_json::from_str::<IndexMap<String, &RawValue>>(text) {
        cut_object(&fields, room)
    } else {
        vec![text.to_owned()]
    }
}

fn cut_object(fields: &IndexMap<String, &RawValue>, room: usize) -> Vec<String> {
    let is_list = |value: &RawValue| value.get().starts_with('[');
    let with = |lists: &[Vec<String>]| {
        let field = |((name, value), list): ((&String, &&RawValue), &Vec<String>)| {
            let value = if is_list(value) { &format!("[{}]", list.join(",")) } else { value.get() };
            format!("{}:{value}", Value::from(name.as_str()))
        };
        format!("{{{}}}", fields.iter().zip(lists).map(field).collect::<Vec<_>>().join(","))
    };
    let lists: Vec<Vec<&RawValue>> =
        fields.values().map(|value| serde_json::from_str(value.get()).unwrap_or_default()).collect();
    let room = room.saturating_sub(with(&vec![Vec::new(); lists.len()]).len()).max(LEAST_ROOM);
    pack(&lists, room).iter().map(|lists| with(lists)).collect()
}

/// For each page, its share of each list.
fn pack(lists: &[Vec<&RawValue>], room: usize) -> Vec<Vec<Vec<String>>> {
    let (mut pages, mut page, mut used) = (Vec::new(), vec![Vec::new(); lists.len()], 0);
    for (at, entry) in lists.iter().enumerate().flat_map(|(at, list)| list.iter().map(move |entry| (at, entry))) {
        for (number, part) in cut(entry, room).into_iter().enumerate() {
            if used > 0 && (number > 0 || used + part.len() > room) {
                pages.push(std::mem::replace(&mut page, vec![Vec::new(); lists.len()]));
                used = 0;
            }
            used += part.len() + 1;
            page[at].push(part);
        }
    }
    pages.push(page);
    pages
}

#[cfg(test)]
mod tests {
    use serde_json::{json, value::to_raw_value};

    use super::*;

    #[test]
    fn a_long_entry_is_repeated_with_each_part_of_its_list() {
        let messages: Vec<String> = (0..3000).map(|at| format!("message {at}")).collect();
        let whole =
            json!({ "outcome": "met", "rows": [{ "id": 1, "messages": messages }, { "id": 2, "messages": [] }] });
        let pages = cut(&to_raw_value(&whole).unwrap(), PAGE_BYTES);
        assert!(pages.len() == 3 && pages.iter().all(|page| page.len() <= PAGE_BYTES));

        let pages: Vec<Value> = pages.iter().map(|page| parsed(page)).collect();
        assert!(pages.iter().all(|page| page["outcome"] == "met"));
        let rows: Vec<&Value> = pages.iter().flat_map(|page| page["rows"].as_array().unwrap()).collect();
        assert_eq!(rows.iter().map(|row| &row["id"]).collect::<Vec<_>>(), [1, 1, 1, 2]);
        assert!(rows.iter().flat_map(|row| row["messages"].as_array().unwrap()).eq(&messages));
    }
}
