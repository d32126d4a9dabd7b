//! Suggests completions in an editor for a quote, a link or a check id.
//!
//! A file is rarely valid while someone types in it, so the key being completed is read from the cursor's line alone.

use std::{ops::Range, path::Path};

use super::{
    citation,
    rewrite::{self, ClaimEdit, Splice},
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

const MAX_STATEMENTS: usize = 30;
const MAX_LINKS_OR_IDS: usize = 200;
const PLACEHOLDER: &str = "x";

/// One entry of the editor's completion list.
pub(crate) struct Suggestion {
    pub(crate) label: String,
    pub(crate) detail: Option<String>,
    /// The edit that inserts the suggestion. Its range is on the cursor's line and contains the cursor.
    pub(crate) replacement: Splice,
    /// A second edit that points the link at the suggested statement, if it does not point there already.
    pub(crate) link: Option<Splice>,
}

#[derive(Clone, Copy)]
enum ValueKind {
    Quote,
    Link,
    Id,
}

/// The value that the user is typing.
struct PartialValue<'a> {
    cursor: &'a Cursor<'a>,
    is_citation: bool,
    /// The bytes from the start of the value to the end of its line.
    rest: Range<usize>,
}

/// Returns the completions for the cursor's position, best first.
pub(crate) fn at(judge: &Judge, kind: Option<InputKind>, cursor: &Cursor) -> Vec<Suggestion> {
    let (trace, text) = (&judge.trace, cursor.text);
    let line = text[..cursor.offset].rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
    let key_and_typed = match kind {
        Some(InputKind::Rows) => key_of_row(line),
        Some(InputKind::Source) => key_of_citation(line),
        _ => None,
    };
    let Some((key, typed)) = key_and_typed else { return Vec::new() };
    let end = text[cursor.offset..].find(['\n', '\r']).map_or(text.len(), |at| cursor.offset + at);
    let rest = cursor.offset - typed.trim_start().len()..end;
    let value = PartialValue { cursor, is_citation: kind == Some(InputKind::Source), rest };
    match key {
        ValueKind::Quote => value.statements(judge).unwrap_or_default(),
        ValueKind::Link => value.suggest_words(links(&trace.spec, value.typed())),
        ValueKind::Id => {
            let ids = trace.undeclared_checks().filter(|check| check.id.contains(value.typed()));
            value.suggest_words(
                ids.map(|check| (check.id.to_string(), check.description().map(str::to_owned))).collect(),
            )
        }
    }
}

/// Reads a YAML line up to the cursor. Returns the kind of value being typed, and the text typed so far.
fn key_of_row(line: &str) -> Option<(ValueKind, &str)> {
    let (key, typed) = line.trim_start_matches(['-', ' ']).split_once(": ")?;
    match key {
        "text" => Some((ValueKind::Quote, typed)),
        "url" | "spec_url" => Some((ValueKind::Link, typed)),
        "check" if !typed.trim_start().starts_with('[') => Some((ValueKind::Id, typed)),
        _ => None,
    }
}

/// Reads a source line up to the cursor. Returns the kind of citation value being typed, and the text typed so far.
///
/// `//=` could be an operator, so it counts only before `http`. A `//#` line is checked later, when the file is parsed.
fn key_of_citation(line: &str) -> Option<(ValueKind, &str)> {
    let typed = line.trim_start_matches(|each: char| each.is_ascii_punctuation() || each == ' ');
    let prefix = &line[..line.len() - typed.len()];
    let (space, _) = prefix.rmatch_indices(' ').find(|&(at, _)| line[..at].ends_with(['=', '#']))?;
    let (marker, value) = line.split_at(space);
    if marker.len() < 2 {
        None
    } else if marker.ends_with('#') {
        Some((ValueKind::Quote, value))
    } else if typed.starts_with("http") {
        Some((ValueKind::Link, value))
    } else {
        None
    }
}

/// Lists the URLs that complete `typed`: the spec's pages, or one page's sections with their titles once `typed` has a
/// `#`.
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

impl PartialValue<'_> {
    fn typed(&self) -> &str {
        self.cursor.text[self.rest.start..self.cursor.offset].trim_matches(['\'', '"'])
    }

    /// Turns links or check ids, each with an optional description, into suggestions that replace the word at the
    /// cursor.
    fn suggest_words(&self, mut all: Vec<(String, Option<String>)>) -> Vec<Suggestion> {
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
        all.into_iter().take(MAX_LINKS_OR_IDS).map(suggest).collect()
    }

    fn statements(&self, judge: &Judge) -> Option<Vec<Suggestion>> {
        let text = self.cursor.text;
        // An empty value or an unclosed quotation mark does not parse, so the second try uses a placeholder.
        let with_placeholder = || [&text[..self.rest.start], PLACEHOLDER, &text[self.rest.end..]].concat();
        self.statements_in(judge, text.to_owned()).or_else(|| self.statements_in(judge, with_placeholder()))
    }

    /// Parses `text` as the edited file, and suggests statements for the quote being typed. Returns `None` if the file
    /// does not parse or the quote spans several lines.
    fn statements_in(&self, judge: &Judge, text: String) -> Option<Vec<Suggestion>> {
        let (path, source) = (Path::new(self.cursor.file), Source::new(self.cursor.file.to_owned(), text));
        let (spec, end) = (&judge.trace.spec, source.line_span(self.rest.start).end);
        let is_typed =
            |claim: &Written| claim.quote().is_some_and(|at| at.span.start == self.rest.start && at.span.end <= end);
        if self.is_citation {
            let mut citations = citations::parse(&source, Default::default(), &[]).0;
            for citation in &mut citations {
                citation.url = spec.url_of_cited(&citation.link.value).unwrap_or_else(|| citation.link.value.clone());
            }
            let file = SourceFile { path: path.to_owned(), source, url: None, citations, package: None };
            self.suggest(judge, file.citations.iter().map(|each| Written::Citation(&file, each)).find(is_typed)?)
        } else {
            let file = rows::yaml::parse(path, source, &spec.conventions).0?;
            self.suggest(judge, file.rows.iter().map(|each| Written::Row(&file, each)).find(is_typed)?)
        }
    }

    /// Suggests the statements that match the typed part of `claim`'s quote, each with the edit that updates the link.
    fn suggest(&self, judge: &Judge, claim: Written) -> Option<Vec<Suggestion>> {
        let (spec, text, source) = (&judge.trace.spec, self.cursor.text, claim.source());
        let root = if self.is_citation { None } else { yaml::parse(source).ok() };
        let in_buffer = |offset: usize| {
            if offset > self.rest.start { offset + text.len() - source.text.len() } else { offset }
        };
        let quote = self.rest.start..in_buffer(claim.quote()?.span.end).max(self.cursor.offset);
        let target = claim.url().and_then(|url| spec.resolve(url).ok()).unwrap_or_default();

        let suggest = |id: SentenceId| {
            let (words, whole) = (spec.quote_of(id), spec.with_context(&[id]));
            let is_reached = claim.own_link().is_some() && whole.iter().all(|&id| spec.reaches(&target, id));
            let url =
                if is_reached { None } else { spec.url_around(&whole).map(|url| spec.in_form_of(url, claim.url())) };
            let (mut written, link) = match claim {
                Written::Row(_, row) => {
                    let node = rows::yaml::row_nodes(root.as_ref()?).get(row.node)?;
                    (scalar::quoted(&words), url.and_then(|url| rewrite::set_field(source, node, "url", &url)))
                }
                Written::Citation(_, citation) => {
                    let (mut splices, _) = citation::change(
                        source,
                        citation,
                        &ClaimEdit { url, text: Some(words.clone()), retired: None },
                    )
                    .ok()?;
                    (splices.pop()?.1, splices.pop())
                }
            };
            let mut link = link.map(|(bytes, new)| (in_buffer(bytes.start)..in_buffer(bytes.end), new));
            // Editors reject two edits that touch, so a link directly after the quote joins the quote's edit.
            written.extend(link.take_if(|(bytes, _)| bytes.start == quote.end).map(|(_, new)| new));
            Some(Suggestion {
                label: words,
                detail: Some(spec.url_of(id)),
                replacement: (quote.clone(), written),
                link,
            })
        };
        let found = Finder::everywhere(judge).for_quote(self.typed(), &target);
        Some(found.into_iter().filter_map(suggest).take(MAX_STATEMENTS).collect())
    }
}
