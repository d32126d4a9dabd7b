//! Splits a command's JSON output into pages that fit a model's context.
//!
//! Only arrays are split, so each page has the same shape as the whole output and is valid under the same schema. An
//! object that is too long is repeated, each time with the next part of its arrays.

use indexmap::IndexMap;
use serde_json::{Value, value::RawValue};

use crate::{
    error::{Error, Result},
    memo::Digest,
};

/// The usual limit on the size of a page, which is about 5,000 tokens.
const PAGE_BYTES: usize = 16_000;
/// The least space that an object gives to its arrays. Otherwise an object whose other fields fill a page would be
/// repeated for each array element.
const MIN_ARRAY_BYTES: usize = PAGE_BYTES / 8;

pub(super) struct ResultPage {
    pub(super) json: Value,
    /// The page's number, counted from 1.
    pub(super) number: usize,
    pub(super) count: usize,
    pub(super) next_cursor: Option<String>,
}

/// Returns the page that `cursor` names, or the first page if there is no cursor.
///
/// A cursor contains a digest of the whole output, so that a client cannot mix pages from before and after a change.
pub(super) fn page(whole: &RawValue, cursor: Option<&Value>) -> Result<ResultPage> {
    let (pages, digest) = (split(whole, PAGE_BYTES), Digest::of([whole.get()]).short(8));
    let cursor_of = |number: usize| format!("{number}-{digest}");
    let is_requested = |&number: &usize| cursor.is_none_or(|cursor| cursor.as_str() == Some(&cursor_of(number)));
    let Some(number) = (1..=pages.len()).find(is_requested) else {
        let problem = "the project has changed, or the cursor came from other arguments; call again without `cursor`";
        return Err(Error::Refused(problem.to_owned()));
    };
    let next_cursor = if number < pages.len() { Some(cursor_of(number + 1)) } else { None };
    Ok(ResultPage { json: parse(&pages[number - 1]), number, count: pages.len(), next_cursor })
}

/// Returns the first page, without a cursor for the next.
pub(super) fn first_page(whole: &RawValue) -> ResultPage {
    let pages = split(whole, PAGE_BYTES);
    ResultPage { json: parse(&pages[0]), number: 1, count: pages.len(), next_cursor: None }
}

fn parse(page: &str) -> Value {
    serde_json::from_str(page).expect("a page is put together from JSON")
}

/// Splits a JSON value into one or more JSON texts of about `max_bytes` at most. A long string stays whole.
fn split(value: &RawValue, max_bytes: usize) -> Vec<String> {
    let text = value.get();
    if text.len() <= max_bytes {
        vec![text.to_owned()]
    } else if let Ok(entries) = serde_json::from_str::<Vec<&RawValue>>(text) {
        pack(&[entries], max_bytes).into_iter().map(|lists| format!("[{}]", lists[0].join(","))).collect()
    } else if let Ok(fields) = serde_json::from_str::<IndexMap<String, &RawValue>>(text) {
        split_object(&fields, max_bytes)
    } else {
        vec![text.to_owned()]
    }
}

fn split_object(fields: &IndexMap<String, &RawValue>, max_bytes: usize) -> Vec<String> {
    let is_list = |value: &RawValue| value.get().starts_with('[');
    let object_with = |lists: &[Vec<String>]| {
        let field = |((name, value), list): ((&String, &&RawValue), &Vec<String>)| {
            let value = if is_list(value) { &format!("[{}]", list.join(",")) } else { value.get() };
            format!("{}:{value}", Value::from(name.as_str()))
        };
        format!("{{{}}}", fields.iter().zip(lists).map(field).collect::<Vec<_>>().join(","))
    };
    let lists: Vec<Vec<&RawValue>> =
        fields.values().map(|value| serde_json::from_str(value.get()).unwrap_or_default()).collect();
    let max_bytes = max_bytes.saturating_sub(object_with(&vec![Vec::new(); lists.len()]).len()).max(MIN_ARRAY_BYTES);
    pack(&lists, max_bytes).iter().map(|lists| object_with(lists)).collect()
}

/// Distributes the elements of several arrays over pages. The result is indexed by page, then by array, then by
/// element.
fn pack(lists: &[Vec<&RawValue>], max_bytes: usize) -> Vec<Vec<Vec<String>>> {
    let (mut pages, mut page, mut used) = (Vec::new(), vec![Vec::new(); lists.len()], 0);
    for (at, entry) in lists.iter().enumerate().flat_map(|(at, list)| list.iter().map(move |entry| (at, entry))) {
        for (number, part) in split(entry, max_bytes).into_iter().enumerate() {
            if used > 0 && (number > 0 || used + part.len() > max_bytes) {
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
        let pages = split(&to_raw_value(&whole).unwrap(), PAGE_BYTES);
        assert!(pages.len() == 3 && pages.iter().all(|page| page.len() <= PAGE_BYTES));

        let pages: Vec<Value> = pages.iter().map(|page| parse(page)).collect();
        assert!(pages.iter().all(|page| page["outcome"] == "met"));
        let rows: Vec<&Value> = pages.iter().flat_map(|page| page["rows"].as_array().unwrap()).collect();
        assert_eq!(rows.iter().map(|row| &row["id"]).collect::<Vec<_>>(), [1, 1, 1, 2]);
        assert!(rows.iter().flat_map(|row| row["messages"].as_array().unwrap()).eq(&messages));
    }
}
