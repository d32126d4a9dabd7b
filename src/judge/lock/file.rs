//! Reads and writes the lock's TOML, which `schema/lock.schema.json` describes.
//!
//! Version 2 only adds to version 1, so one parser reads both, and also a file in which a merge has mixed them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{LockEntry, LockedText};
use crate::{
    finding::{Code, Finding},
    memo::Digest,
    source::{Place, Source},
    spec::{Reading, TextKind},
};

const VERSION: u32 = 2;
const HEADER: &str = "# What the spec said when each row was confirmed. Commit this file, and change it only through\n\
                      # `sep-trace review` and `sep-trace fix`.\n";
/// The length of a passage's id, in hexadecimal digits.
const ID_DIGITS: usize = 12;
/// A heading or a sentence up to this many bytes is written in its entry, where a reviewer can read it.
const MAX_INLINE_BYTES: usize = 100;
/// A reading with more lines, such as a long list, is stored as one passage.
const MAX_SEPARATE_LINES: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    row: Vec<StoredEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    citation: Vec<StoredEntry>,
    #[serde(default, skip_serializing_if = "Passages::is_empty")]
    passages: Passages,
}

/// One entry of the file. The entries under `revision` have the same keys, apart from `name` and `quote`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StoredEntry {
    name: Option<String>,
    quote: Option<String>,
    file: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    undecided: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    retired: bool,
    /// An entry that version 1 wrote has no context.
    context: Option<Vec<String>>,
    /// This is left out when it is just the quote.
    sentences: Option<Vec<String>>,
    /// This is left out when it is just the sentences.
    reading: Option<Vec<String>>,
    /// This is left out for the body of a page.
    setting: Option<TextKind>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sections: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    twins: Vec<String>,
    /// The one required key comes last, so that a file which is cut off within an entry is an error.
    url: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    revision: Vec<StoredEntry>,
}

/// The spec's longer texts by their ids. An entry refers to one as `@id`, so that each is stored once.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Passages(IndexMap<String, String>);

#[derive(Deserialize)]
struct VersionOnly {
    version: u32,
}

pub(super) fn parse(name: &str, text: &str) -> Result<Vec<LockEntry>, Finding> {
    parse_file(name, text)?.into_entries(name)
}

/// Parses the two sides of a merge conflict. Git merges the entries and the passages separately, so an entry may refer to
/// a passage that only the other side has.
pub(super) fn parse_sides(name: &str, [ours, theirs]: &[String; 2]) -> Result<[Vec<LockEntry>; 2], Finding> {
    let (mut ours, mut theirs) = (parse_file(name, ours)?, parse_file(name, theirs)?);
    ours.passages.0.extend(theirs.passages.0);
    theirs.passages = Passages(ours.passages.0.clone());
    Ok([ours.into_entries(name)?, theirs.into_entries(name)?])
}

fn invalid(place: Place, message: &str) -> Finding {
    Finding::new(Code::InvalidLock, place, message).help("restore the file from git")
}

fn parse_file(name: &str, text: &str) -> Result<LockFile, Finding> {
    let parsed = toml::from_str::<LockFile>(text);
    let version = match &parsed {
        Ok(file) => Some(file.version),
        Err(_) => toml::from_str::<VersionOnly>(text).ok().map(|file| file.version),
    };
    if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version)) {
        let message = format!("the lock has version {version}, and this sep-trace reads versions 1 to {VERSION}");
        return Err(Finding::new(Code::InvalidLock, Place::file(name), message).help("install a newer sep-trace"));
    }
    parsed.map_err(|error| {
        let place = error.span().map(|span| Source::new(name.to_owned(), text.to_owned()).place(&span));
        invalid(place.unwrap_or_else(|| Place::file(name)), error.message())
    })
}

impl LockFile {
    fn into_entries(self, name: &str) -> Result<Vec<LockEntry>, Finding> {
        let Self { row, citation, passages, .. } = self;
        let entry = |stored: StoredEntry, is_citation| {
            let row = stored.name.clone().unwrap_or_default();
            stored.into_entry(is_citation, &passages).ok_or_else(|| {
                let message =
                    format!("the entry `{row}` needs a `name`, a `quote`, and either a `url` or `retired = true`");
                invalid(Place::file(name), &message)
            })
        };
        let rows = row.into_iter().map(|stored| entry(stored, false));
        rows.chain(citation.into_iter().map(|stored| entry(stored, true))).collect()
    }
}

pub(super) fn render(mut entries: Vec<&LockEntry>) -> String {
    entries.sort_by_key(|entry| entry.key());
    let mut file = LockFile { version: VERSION, row: Vec::new(), citation: Vec::new(), passages: Passages::default() };
    for entry in entries {
        let stored = StoredEntry::of(entry, &mut file.passages);
        if entry.is_citation { file.citation.push(stored) } else { file.row.push(stored) }
    }
    // Sorting by text puts the old and the new wording of a passage next to each other in a diff.
    file.passages.0.sort_by(|_, one, _, other| one.cmp(other));
    HEADER.to_owned() + &toml::to_string_pretty(&file).expect("tables of text can be written")
}

impl StoredEntry {
    fn of(entry: &LockEntry, passages: &mut Passages) -> Self {
        let mut store = |text| Self::of_text(text, &entry.quote, passages);
        let linked = entry.locked.as_ref().map_or(Self { retired: true, ..Self::default() }, &mut store);
        Self {
            name: Some(entry.name.clone()),
            quote: Some(entry.quote.clone()),
            file: entry.file.clone(),
            undecided: entry.is_undecided,
            revision: entry.other_revisions.iter().map(store).collect(),
            ..linked
        }
    }

    fn of_text(text: &LockedText, quote: &str, passages: &mut Passages) -> Self {
        let mut stored = Self {
            url: Some(text.url.clone()),
            sections: text.sections.clone(),
            setting: Some(text.setting).filter(|&setting| setting != TextKind::Body),
            context: text.reading.context().map(|lines| passages.store_long_ones(lines)),
            twins: text.twins.clone(),
            ..Self::default()
        };
        if text.sentences != [quote] {
            stored.sentences = Some(passages.store_long_ones(&text.sentences));
        }
        let lines = text.reading.lines();
        if lines.len() > MAX_SEPARATE_LINES {
            stored.reading = Some(vec![passages.store(&lines.join("\n"))]);
        } else if lines != text.sentences {
            stored.reading = Some(lines.iter().map(|line| passages.store(line)).collect());
        }
        stored
    }

    fn into_entry(mut self, is_citation: bool, passages: &Passages) -> Option<LockEntry> {
        let (name, quote) = (self.name.take()?, self.quote.take()?);
        let (file, is_undecided) = (self.file.take(), self.undecided);
        let revisions = std::mem::take(&mut self.revision).into_iter();
        let other_revisions = revisions.map(|each| each.into_text(&quote, passages)).collect::<Option<_>>()?;
        let locked = if self.retired && self.url.is_none() { None } else { Some(self.into_text(&quote, passages)?) };
        Some(LockEntry { name, quote, file, locked, other_revisions, is_citation, is_undecided })
    }

    fn into_text(self, quote: &str, passages: &Passages) -> Option<LockedText> {
        let sentences = self.sentences.map_or_else(|| vec![quote.to_owned()], |lines| passages.expand(lines));
        if self.retired || sentences.is_empty() {
            return None;
        }
        let lines = self.reading.map_or_else(|| sentences.clone(), |lines| passages.expand(lines));
        Some(LockedText {
            url: self.url?,
            sections: self.sections,
            setting: self.setting.unwrap_or_default(),
            sentences,
            reading: Reading::new(self.context.map(|lines| passages.expand(lines)), lines),
            twins: self.twins,
        })
    }
}

impl Passages {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Stores a text, and returns the reference to it.
    fn store(&mut self, text: &str) -> String {
        let id = Digest::of([text]).short(ID_DIGITS);
        self.0.entry(id.clone()).or_insert_with(|| text.to_owned());
        format!("@{id}")
    }

    fn store_long_ones(&mut self, lines: &[String]) -> Vec<String> {
        let store = |line: &String| {
            if line.len() > MAX_INLINE_BYTES || line.starts_with('@') { self.store(line) } else { line.clone() }
        };
        lines.iter().map(store).collect()
    }

    /// Replaces each reference with the lines of its passage.
    ///
    /// A merge can drop a passage that one branch still uses. Its reference then stays as it is. It matches no text of the
    /// spec, so the row needs a decision.
    fn expand(&self, lines: Vec<String>) -> Vec<String> {
        let mut expanded = Vec::new();
        for line in lines {
            match line.strip_prefix('@').and_then(|id| self.0.get(id)) {
                Some(passage) => expanded.extend(passage.lines().map(str::to_owned)),
                None => expanded.push(line),
            }
        }
        expanded
    }
}
