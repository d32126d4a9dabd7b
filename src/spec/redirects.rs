//! A site's redirects, and how a Mintlify `docs.json` lists them.

use std::{cell::OnceCell, collections::BTreeMap};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{folder::Folder, link};
use crate::{
    finding::{Code, Finding},
    source::{Place, Position},
};

/// More `$ref`s than any real settings have; a circle of them ends here.
const MOST_REFERENCES: usize = 100;

#[derive(Default)]
pub(super) struct Redirects(Vec<Redirect>);

#[derive(Deserialize)]
struct Redirect {
    source: String,
    destination: String,
}

impl FromIterator<(String, String)> for Redirects {
    fn from_iter<T: IntoIterator<Item = (String, String)>>(pairs: T) -> Self {
        Self(pairs.into_iter().map(|(source, destination)| Redirect { source, destination }).collect())
    }
}

impl Redirects {
    pub(super) fn read(folder: Folder, path: &str) -> Result<Self, Finding> {
        let root = path.trim_end_matches("docs.json");
        let mut reader = Reader { folder, root, listed: OnceCell::new(), references: 0, found: Vec::new() };
        reader.file(path, Expected::Settings)?;
        Ok(Self(reader.found))
    }

    /// Where the first rule that matches sends a path, which has no slash at either end.
    pub(super) fn follow(&self, path: &str) -> Option<String> {
        self.0.iter().find_map(|redirect| redirect.apply(path))
    }
}

/// A `$ref` may stand for any of these.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Settings,
    List,
    Redirect,
}

struct Reader<'a> {
    folder: Folder<'a>,
    /// The folder of `docs.json`, which no reference may leave.
    root: &'a str,
    listed: OnceCell<Vec<String>>,
    references: usize,
    found: Vec<Redirect>,
}

struct File<'a> {
    path: &'a str,
    name: String,
    text: &'a str,
}

impl File<'_> {
    /// `part` is a slice of the file.
    fn start_of(&self, part: &str) -> Position {
        Position::START.after(&self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()])
    }

    fn parse<'p, T: Deserialize<'p>>(&self, part: &'p str) -> Result<T, Finding> {
        serde_json::from_str(part).map_err(|error| {
            let start = self.start_of(part);
            let column = error.column() + if error.line() == 1 { start.column as usize - 1 } else { 0 };
            let place = Place::at(&self.name, (start.line as usize + error.line()).saturating_sub(1), column);
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            Finding::new(Code::InvalidSpec, place, format!("not a valid docs.json: {cause}"))
        })
    }
}

impl Reader<'_> {
    fn file(&mut self, path: &str, expected: Expected) -> Result<(), Finding> {
        let text = self.folder.read(path)?;
        self.value(&File { path, name: self.folder.name(path), text: &text }, &text, expected)
    }

    fn value(&mut self, file: &File, value: &str, expected: Expected) -> Result<(), Finding> {
        let is_object = expected != Expected::List || value.trim_start().starts_with('{');
        let keys: BTreeMap<String, &RawValue> = if is_object { file.parse(value)? } else { BTreeMap::new() };
        // A key beside a `$ref` wins.
        match (expected, keys.get("redirects"), keys.get("$ref")) {
            (Expected::Settings, Some(list), _) => self.value(file, list.get(), Expected::List),
            (_, _, Some(reference)) => {
                self.reference(file, reference.get(), expected)?;
                for (key, own) in keys.iter().filter(|_| expected == Expected::Redirect) {
                    match (key.as_str(), self.found.last_mut()) {
                        ("source", Some(last)) => last.source = file.parse(own.get())?,
                        ("destination", Some(last)) => last.destination = file.parse(own.get())?,
                        _ => {}
                    }
                }
                Ok(())
            }
            (Expected::Settings, ..) => Ok(()),
            (Expected::List, ..) => {
                let items: Vec<&RawValue> = file.parse(value)?;
                items.into_iter().try_for_each(|item| self.value(file, item.get(), Expected::Redirect))
            }
            (Expected::Redirect, ..) => file.parse(value).map(|redirect| self.found.push(redirect)),
        }
    }

    fn reference(&mut self, file: &File, reference: &str, expected: Expected) -> Result<(), Finding> {
        let target: String = file.parse(reference)?;
        let beside = file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let listed = self.listed.get_or_init(|| self.folder.json_files());
        let path = link::clean_path(&format!("{beside}/{target}")).map(String::from);
        let problem = match path.filter(|path| path.starts_with(self.root) && listed.binary_search(path).is_ok()) {
            None => format!("there is no JSON file {target} in the site's folder"),
            Some(_) if self.references == MOST_REFERENCES => {
                format!("the `$ref`s go in a circle, or the redirects have over {MOST_REFERENCES} of them")
            }
            Some(path) => {
                self.references += 1;
                return self.file(&path, expected);
            }
        };
        Err(Finding::new(Code::InvalidSpec, Place::point(&file.name, file.start_of(reference)), problem))
    }
}

impl Redirect {
    fn apply(&self, path: &str) -> Option<String> {
        let mut rest = path;
        let mut captures = Vec::new();
        for pattern in self.source.trim_matches('/').split('/') {
            let (segment, after) = rest.split_once('/').unwrap_or((rest, ""));
            if let Some(start) = pattern.strip_suffix('*') {
                let (name, start) = if start.starts_with(':') { (start, "") } else { ("*", start) };
                captures.push((name, std::mem::take(&mut rest).strip_prefix(start)?));
                continue;
            } else if pattern.starts_with(':') && !segment.is_empty() {
                captures.push((pattern, segment));
            } else if pattern != segment {
                return None;
            }
            rest = after;
        }
        let captured = |name: &str| captures.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        let fill = |segment: &str| match segment.strip_suffix('*').filter(|start| !start.starts_with(':')) {
            Some(start) => format!("{start}{}", captured("*").unwrap_or("*")),
            None => captured(segment.trim_end_matches('*')).unwrap_or(segment).to_owned(),
        };
        let (destination, anchor) =
            self.destination.split_at(self.destination.find('#').unwrap_or(self.destination.len()));
        rest.is_empty().then(|| destination.split('/').map(fill).collect::<Vec<_>>().join("/") + anchor)
    }
}
