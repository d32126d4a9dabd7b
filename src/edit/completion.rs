//! What the value that is being typed may be: a statement of the spec, a link, or an id that runs emit.
//!
//! The file is seldom valid meanwhile, so the key is read from the cursor's line.

use std::{ops::Range, path::Path};

use super::{
    citation,
    rewrite::{self, Repair, Splice},
    scalar,
};
use crate::{
    judge::{Judge, search::Finder},
    rows::{
        self, Written,
        citations::{self, SourceFile},
    },
    source::Source,
    spec::{SentenceId, Spec},
    trace::pointing::{Cursor, InputKind},
    yaml,
};

const MOST_STATEMENTS: usize = 30;
const MOST_OTHERS: usize = 200;
const STAND_IN: &str = "x";

pub(crate) struct Suggestion {
    pub(crate) label: String,
    pub(crate) detail: Option<String>,
    /// It is on the cursor's line, and holds the cursor.
    pub(crate) replacement: Splice,
    /// What else a statement needs.
    pub(crate) link: Option<Splice>,
}

#[derive(Clone, Copy)]
enum Key {
    Quote,
    Link,
    Id,
}

/// The value that is being typed.
struct Typing<'a> {
    cursor: &'a Cursor<'a>,
    is_citation: bool,
    /// From its start to its line's end.
    rest: Range<usize>,
}

/// Best first.
pub(crate) fn at(judge: &Judge, kind: Option<InputKind>, cursor: &Cursor) -> Vec<Suggestion> {
    let (trace, text) = (&judge.trace, cursor.text);
    let line = text[..cursor.offset].rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
    let Some((key, typed)) = (match kind {
        Some(InputKind::Rows) => key_of_row(line),
        Some(InputKind::Source) => key_of_citation(line),
        _ => None,
    }) else {
        return Vec::new();
    };
    let end = text[cursor.offset..].find(['\n', '\r']).map_or(text.len(), |at| cursor.offset + at);
    let rest = cursor.offset - typed.trim_start().len()..end;
    let typing = Typing { cursor, is_citation: kind == Some(InputKind::Source), rest };
    match key {
        Key::Quote => typing.statements(judge).unwrap_or_default(),
        Key::Link => typing.one_word(links(&trace.spec, typing.typed())),
        Key::Id => {
            let ids = trace.undeclared_checks().filter(|check| check.id.contains(typing.typed()));
            typing.one_word(ids.map(|check| (check.id.to_string(), check.description().map(str::to_owned))).collect())
        }
    }
}

fn key_of_row(line: &str) -> Option<(Key, &str)> {
    let (key, typed) = line.trim_start_matches(['-', ' ']).split_once(": ")?;
    match key {
        "text" => Some((Key::Quote, typed)),
        "url" | "spec_url" => Some((Key::Link, typed)),
        "check" => Some((Key::Id, typed)).filter(|_| !typed.trim_start().starts_with('[')),
        _ => None,
    }
}

/// Only a link tells `//=` from an operator. Whether `//#` is a quote's shows when the file is read.
fn key_of_citation(line: &str) -> Option<(Key, &str)> {
    let typed = line.trim_start_matches(|each: char| each.is_ascii_punctuation() || each == ' ');
    let (sign, _) =
        line[..line.len() - typed.len()].rmatch_indices(' ').find(|&(at, _)| line[..at].ends_with(['=', '#']))?;
    let key =
        if line[..sign].ends_with('#') { Some(Key::Quote) } else { typed.starts_with("http").then_some(Key::Link) };
    Some((key.filter(|_| sign > 1)?, &line[sign..]))
}

/// After a `#` the sections of that page, and before it the pages.
fn links(spec: &Spec, typed: &str) -> Vec<(String, Option<String>)> {
    let Some((address, anchor)) = typed.split_once('#') else {
        let urls = spec.files().map(|file| &spec[file].url).filter(|url| url.contains(typed));
        return urls.map(|url| (url.clone(), None)).collect();
    };
    let Some(page) = spec.resolve(address).ok().and_then(|target| target.page).map(|page| spec.page(page)) else {
        return Vec::new();
    };
    let sections = page.sections.iter().enumerate().filter_map(|(at, section)| {
        let own = page.anchor_of(at).filter(|own| section.anchor.as_deref() == Some(own) && own.contains(anchor))?;
        Some((crate::spec::with_anchor(address, Some(own)), Some(section.title.clone())))
    });
    sections.collect()
}

impl Typing<'_> {
    fn typed(&self) -> &str {
        self.cursor.text[self.rest.start..self.cursor.offset].trim_matches(['\'', '"'])
    }

    fn one_word(&self, mut all: Vec<(String, Option<String>)>) -> Vec<Suggestion> {
        let Cursor { text, offset, .. } = *self.cursor;
        let end = text[offset..self.rest.end].find([' ', '\t']).map_or(self.rest.end, |at| offset + at);
        all.retain(|(value, _)| !self.is_citation || citation::is_safe_in_comment(value, ""));
        let suggest = |(value, detail): (String, Option<String>)| Suggestion {
            replacement: (
                self.rest.start..end,
                if self.is_citation { value.clone() } else { scalar::plain(&value, false) },
            ),
            label: value[value.find('#').unwrap_or(0)..].to_owned(),
            detail,
            link: None,
        };
        all.into_iter().take(MOST_OTHERS).map(suggest).collect()
    }

    fn statements(&self, judge: &Judge) -> Option<Vec<Suggestion>> {
        let text = self.cursor.text;
        // A value that is empty, or lacks its closing quote, gives way to one that can be read.
        let mended = || [&text[..self.rest.start], STAND_IN, &text[self.rest.end..]].concat();
        self.statements_in(judge, text.to_owned()).or_else(|| self.statements_in(judge, mended()))
    }

    /// Parses a version of the buffer, and makes suggestions for the claim whose quote is on the cursor's line alone.
    fn statements_in(&self, judge: &Judge, text: String) -> Option<Vec<Suggestion>> {
        let (path, source) = (Path::new(self.cursor.file), Source::new(self.cursor.file.to_owned(), text));
        let (spec, end) = (&judge.trace.spec, source.line_span(self.rest.start).end);
        let is_typed =
            |claim: &Written| claim.quote().is_some_and(|at| at.span.start == self.rest.start && at.span.end <= end);
        if self.is_citation {
            let mut citations = citations::parse(&source, Default::default()).0;
            for citation in &mut citations {
                citation.url = spec.url_of_cited(&citation.link.value).unwrap_or_else(|| citation.link.value.clone());
            }
            let file = SourceFile { path: path.to_owned(), source, url: None, citations };
            self.suggest(judge, file.citations.iter().map(|each| Written::Citation(&file, each)).find(is_typed)?)
        } else {
            let file = rows::yaml::parse(path, source, &spec.conventions).0?;
            self.suggest(judge, file.rows.iter().map(|each| Written::Row(&file, each)).find(is_typed)?)
        }
    }

    fn suggest(&self, judge: &Judge, claim: Written) -> Option<Vec<Suggestion>> {
        let (spec, text, source) = (&judge.trace.spec, self.cursor.text, claim.source());
        let root = if self.is_citation { None } else { yaml::parse(source).ok() };
        let in_buffer = |offset: usize| {
            if offset > self.rest.start { offset + text.len() - source.text.len() } else { offset }
        };
        let quote = self.rest.start..in_buffer(claim.quote()?.span.end).max(self.cursor.offset);
        let target = claim.url().and_then(|url| spec.resolve(url).ok()).unwrap_or_default();

        let suggest = |id: SentenceId| {
            let (words, whole) = (spec.quote_of(id), spec.in_full(&[id]));
            let is_reached = claim.own_link().is_some() && whole.iter().all(|&id| spec.reaches(&target, id));
            let url = spec.url_around(&whole).filter(|_| !is_reached).map(|url| spec.in_form_of(url, claim.url()));
            let (mut written, link) = match claim {
                Written::Row(_, row) => {
                    let node = rows::yaml::row_nodes(root.as_ref()?).get(row.node)?;
                    (scalar::quoted(&words), url.and_then(|url| rewrite::set(source, node, "url", &url)))
                }
                Written::Citation(_, citation) => {
                    let (mut splices, _) =
                        citation::change(source, citation, &Repair { url, text: Some(words.clone()) }).ok()?;
                    (splices.pop()?.1, splices.pop())
                }
            };
            let mut link = link.map(|(bytes, new)| (in_buffer(bytes.start)..in_buffer(bytes.end), new));
            // Two edits may not touch.
            written.extend(link.take_if(|(bytes, _)| bytes.start == quote.end).map(|(_, new)| new));
            Some(Suggestion {
                label: words,
                detail: Some(spec.url_of(id)),
                replacement: (quote.clone(), written),
                link,
            })
        };
        let found = Finder::everywhere(judge).for_quote(self.typed(), &target);
        Some(found.into_iter().filter_map(suggest).take(MOST_STATEMENTS).collect())
    }
}
