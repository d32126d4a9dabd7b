//! Markdown and MDX as Mintlify publishes them, and the redirects in a site's `docs.json`.

use std::{cell::OnceCell, collections::BTreeMap, sync::Arc};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Format, Site, extension, is_markdown, route_of, without_extension};
use crate::{
    finding::{Code, Finding},
    source::{Place, Position},
    spec::{
        folder::{Folder, is_wanted},
        link,
        page::Page,
        parse::{self, Dialect},
        redirects::{Redirect, Redirects},
    },
};

pub(super) const SETTINGS_FILES: [&str; 2] = ["docs.json", "docs/docs.json"];
/// No real site has this many `$ref`s, so more of them mean a cycle.
const MOST_REFERENCES: usize = 100;

#[derive(Debug)]
pub(in crate::spec) struct Mintlify;

impl Format for Mintlify {
    fn parse(&self, path: &str, source: &str) -> Result<Page, Finding> {
        let dialect = Dialect {
            heading_id: &|slugs, heading, level| if level > 4 { String::new() } else { slugs.mintlify(heading) },
            has_components: true,
            ..Dialect::default()
        };
        parse::markdown(path, source, dialect)
    }

    fn addresses(&self, path: &str) -> Vec<String> {
        vec![route_of(path).to_owned(), without_extension(path).to_owned()]
    }

    fn has_links_to_files(&self) -> bool {
        false
    }
}

/// Applies the `docs.json` at the path `settings` to a site. `listed` are the folder's files.
pub(super) fn configure(site: Site, folder: Folder, settings: &str, listed: &[String]) -> Result<Site, Finding> {
    let root = settings.trim_end_matches("docs.json");
    let mut reader = RedirectsReader { folder, root, listed: OnceCell::new(), references: 0, found: Vec::new() };
    reader.file(settings, Expected::Settings)?;
    let is_unknown = |path: &&str| is_markdown(path) && !matches!(extension(path), Some("md" | "mdx"));
    let in_site = listed.iter().filter_map(|path| path.strip_prefix(root));
    let unpublished = in_site.filter(is_unknown).map(str::to_owned).collect();
    Ok(Site {
        markdown: Arc::new(Mintlify),
        docs: root.to_owned(),
        unpublished,
        redirects: Redirects::new(reader.found),
        ..site
    })
}

/// The part of `docs.json` that is being read. A `$ref` may take the place of any part.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Settings,
    List,
    Redirect,
}

struct RedirectsReader<'a> {
    folder: Folder<'a>,
    /// The folder of `docs.json`, which no reference may leave.
    root: &'a str,
    listed: OnceCell<Vec<String>>,
    references: usize,
    found: Vec<Redirect>,
}

struct JsonFile<'a> {
    path: &'a str,
    name: String,
    text: &'a str,
}

impl JsonFile<'_> {
    /// The position of `part`, which must be a slice of the file's text.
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

impl RedirectsReader<'_> {
    fn file(&mut self, path: &str, expected: Expected) -> Result<(), Finding> {
        let text = self.folder.read(path)?;
        self.value(&JsonFile { path, name: self.folder.name(path), text: &text }, &text, expected)
    }

    fn value(&mut self, file: &JsonFile, value: &str, expected: Expected) -> Result<(), Finding> {
        let is_object = expected != Expected::List || value.trim_start().starts_with('{');
        let keys: BTreeMap<String, &RawValue> = if is_object { file.parse(value)? } else { BTreeMap::new() };
        // A key that is written beside a `$ref` overrides the referenced value.
        match (expected, keys.get("redirects"), keys.get("$ref")) {
            (Expected::Settings, Some(list), _) => self.value(file, list.get(), Expected::List),
            (_, _, Some(reference)) => {
                self.reference(file, reference.get(), expected)?;
                if let (Expected::Redirect, Some(last)) = (expected, self.found.last_mut()) {
                    for (key, field) in [("source", &mut last.source), ("destination", &mut last.destination)] {
                        if let Some(own) = keys.get(key) {
                            *field = file.parse(own.get())?;
                        }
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

    fn reference(&mut self, file: &JsonFile, reference: &str, expected: Expected) -> Result<(), Finding> {
        let target: String = file.parse(reference)?;
        let beside = file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let listed =
            self.listed.get_or_init(|| self.folder.list(|name, kind| is_wanted(name, kind, name.ends_with(".json"))).0);
        let path = link::clean_path(&format!("{beside}/{target}"));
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
