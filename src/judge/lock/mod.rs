//! `traceability.lock`: what a person saw when each row was confirmed.

mod changes;
pub(super) mod matching;
mod update;

use std::path::{Path, PathBuf};

pub(crate) use changes::decision_changes;
use serde::{Deserialize, Serialize};
pub(crate) use update::Confirmation;

use crate::{
    finding::{Code, Finding},
    io::{self, Files},
    limits,
    source::{Place, Source},
    spec::{Reading, Seen, Setting},
};

const VERSION: u32 = 1;
const HEAD: &str = "# What the spec said when each row was confirmed. Commit this file, and change it only through\n\
                    # `sep-trace review` and `sep-trace fix`.\n";

/// The lock's file, as it was read.
#[derive(Default)]
pub(crate) struct LockText {
    pub(crate) path: PathBuf,
    /// What messages call the file.
    pub(crate) name: String,
    /// There is no text before the first build.
    pub(crate) text: Option<String>,
}

#[derive(Default)]
pub(super) struct Lock {
    file: LockText,
    pub(super) entries: Vec<LockEntry>,
}

/// The entries of the lock that speak for one claim, as indexes into `Lock::entries`.
#[derive(Clone, Copy, Default)]
pub(super) struct Entries {
    pub(super) own: Option<usize>,
    /// Another claim's entry, whose open alarm this claim inherits.
    pub(super) alarm: Option<usize>,
}

#[derive(Debug, Clone)]
pub(super) struct LockEntry {
    /// The row's name at the time. It only settles which entry is whose among rows with the same words.
    pub(crate) name: String,
    /// The words that were confirmed or retired.
    pub(crate) quote: String,
    /// None for a retired row.
    pub(crate) seen: Option<Seen>,
    /// A citation may be cut freely, so its entry never confirms a row.
    pub(crate) is_citation: bool,
}

/// `schema/lock.schema.json` describes this.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    row: Vec<Table>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    citation: Vec<Table>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    name: String,
    quote: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    retired: bool,
    url: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sections: Vec<String>,
    /// Left out for the body of a page.
    setting: Option<Setting>,
    /// Left out when it is just the quote.
    sentences: Option<Vec<String>>,
    /// Left out when it is just the sentences.
    reading: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    twins: Vec<String>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl LockText {
    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self, Finding> {
        let name = files.name(path);
        let read = || Ok::<_, Finding>(io::decode(&name, &files.read(path, limits::REPORT_BYTES)?)?.into_owned());
        Ok(Self { text: files.exists(path).then(read).transpose()?, path: path.to_owned(), name })
    }
}

impl Lock {
    pub(super) fn parse(file: LockText) -> Result<Self, Finding> {
        let entries = file.text.as_ref().map(|text| entries(&file.name, text)).transpose()?.unwrap_or_default();
        Ok(Self { file, entries })
    }

    /// What the lock remembers of the spec for a claim. An inherited alarm comes before the claim's own entry.
    pub(super) fn seen(&self, entries: Entries) -> Option<&Seen> {
        self.entries[entries.alarm.or(entries.own)?].seen.as_ref()
    }

    /// The file's text with these entries, sorted, and with the line ends that it has now.
    fn render<'a>(&self, entries: impl IntoIterator<Item = &'a LockEntry>) -> String {
        let sorted = |entries: Vec<&LockEntry>| {
            let mut tables: Vec<Table> = entries.into_iter().map(Table::of).collect();
            tables.sort_by(|a, b| (&a.name, &a.quote, &a.url).cmp(&(&b.name, &b.quote, &b.url)));
            tables
        };
        let (citations, rows) = entries.into_iter().partition(|entry| entry.is_citation);
        let (row, citation) = (sorted(rows), sorted(citations));
        let text = HEAD.to_owned()
            + &toml::to_string_pretty(&LockFile { version: VERSION, row, citation })
                .expect("tables of text can be written");
        if self.file.text.as_ref().is_some_and(|old| old.contains("\r\n")) { text.replace('\n', "\r\n") } else { text }
    }
}

fn entries(name: &str, text: &str) -> Result<Vec<LockEntry>, Finding> {
    let invalid = |at: Option<std::ops::Range<usize>>, message: &str| {
        let place = at.map_or_else(|| Place::file(name), |at| Source::new(name.to_owned(), text.to_owned()).place(&at));
        Finding::new(Code::InvalidLock, place, message)
    };
    let parsed = toml::from_str::<LockFile>(text);
    let version =
        parsed.as_ref().map(|file| file.version).or_else(|_| toml::from_str(text).map(|file: Versioned| file.version));
    if let Some(version) = version.ok().filter(|&version| version != VERSION) {
        let message = format!("the lock has version {version}, and this sep-trace reads {VERSION}");
        return Err(invalid(None, &message).help("install a newer sep-trace"));
    }
    let file = parsed.map_err(|error| match ["\n<<<<<<<", "\n=======", "\n>>>>>>>"].iter().find_map(|marker| text.find(marker)) {
        Some(at) => invalid(Some(at + 1..at + 8), "the lock has a conflict marker").help(format!(
            "keep one side's entry for each row, or take a whole side with `git checkout --theirs {name}`; `sep-trace review` then asks for the decisions that are missing. Deleting the lock would confirm every change unseen"
        )),
        None => invalid(error.span(), error.message()).help("restore it from git; deleting it would confirm every change unseen"),
    })?;
    let entry = |table: Table, is_citation| {
        let message = format!("the entry of `{}` needs either a `url` and sentences, or `retired = true`", table.name);
        table.into_entry(is_citation).ok_or_else(|| invalid(None, &message))
    };
    let rows = file.row.into_iter().map(|table| entry(table, false));
    rows.chain(file.citation.into_iter().map(|table| entry(table, true))).collect()
}

impl Table {
    fn of(LockEntry { name, quote, seen, .. }: &LockEntry) -> Self {
        let table = Self { name: name.clone(), quote: quote.clone(), ..Self::default() };
        let Some(Seen { url, sections, setting, sentences, reading, twins }) = seen else {
            return Self { retired: true, ..table };
        };
        Self {
            url: Some(url.clone()),
            sections: sections.clone(),
            setting: Some(*setting).filter(|&setting| setting != Setting::Body),
            sentences: (sentences != std::slice::from_ref(quote)).then(|| sentences.clone()),
            reading: (reading.lines() != sentences).then(|| reading.lines().to_vec()),
            twins: twins.clone(),
            ..table
        }
    }

    fn into_entry(self, is_citation: bool) -> Option<LockEntry> {
        let sentences = self.sentences.unwrap_or_else(|| vec![self.quote.clone()]);
        let reading = Reading::from(self.reading.unwrap_or_else(|| sentences.clone()));
        let is_valid = self.retired == self.url.is_none() && !sentences.is_empty();
        let setting = self.setting.unwrap_or_default();
        let seen =
            self.url.map(|url| Seen { url, sections: self.sections, setting, sentences, reading, twins: self.twins });
        is_valid.then_some(LockEntry { name: self.name, quote: self.quote, seen, is_citation })
    }
}

impl LockEntry {
    /// The name, the quote and the section. Two entries that agree in these are about the same thing.
    fn key(&self) -> (&str, &str, Option<&str>) {
        (&self.name, &self.quote, self.seen.as_ref().map(|seen| seen.url.as_str()))
    }
}
