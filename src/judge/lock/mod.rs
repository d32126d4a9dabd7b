//! The lock, `traceability.lock`, which stores the spec's text as it was when each row was confirmed.
//!
//! `file` reads and writes it, `matching` gives each row its entry, and `update` changes entries. `conflicts` merges two
//! branches' locks, and `witness` keeps an unreviewed change from being forgotten when the lock is deleted.

mod changes;
mod conflicts;
mod file;
pub(super) mod matching;
mod update;
mod witness;

use std::path::{Path, PathBuf};

pub(crate) use changes::decision_changes;
pub(crate) use update::{Confirmation, ConfirmationKind, IsUnread};
pub(crate) use witness::Witnesses;
pub(super) use witness::{Relinked, WitnessKey};

use crate::{
    finding::{Code, Finding},
    io::{self, Files},
    limits,
    source::Source,
    spec::{AreaId, Reading, Spec, TextKind},
};

/// The lock's file, as it was read.
#[derive(Default)]
pub(crate) struct LockSource {
    pub(crate) path: PathBuf,
    /// The file's name in messages.
    pub(crate) name: String,
    /// There is no text before the first build.
    pub(crate) text: Option<String>,
    /// Whether conflict markers are resolved. Only `fix` does that, and they are an error for every other command.
    pub(crate) resolves_conflicts: bool,
}

#[derive(Default)]
pub(super) struct Lock {
    source: LockSource,
    pub(super) entries: Vec<LockEntry>,
    /// Whether the file has conflict markers, so that it must be written again even if no entry changes.
    was_merged: bool,
}

/// The entries of the lock that apply to one claim, as indexes into `Lock::entries`.
#[derive(Clone, Copy, Default)]
pub(super) struct ClaimEntries {
    pub(super) own: Option<usize>,
    /// Another claim's entry, which has an unreviewed change to the sentence that this claim quotes.
    pub(super) inherited: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct LockEntry {
    /// The row's name at the time. It only settles which entry is whose among rows with the same words.
    pub(super) name: String,
    /// The row's quote when it was confirmed or retired.
    pub(super) quote: String,
    /// For a citation, the path of its source file from the lock's folder.
    pub(super) file: Option<String>,
    /// The spec's text in the revision that the row linked. A retired row has none.
    pub(super) locked: Option<LockedText>,
    /// The text that was confirmed in other revisions, where it differs from `locked`.
    pub(super) other_revisions: Vec<LockedText>,
    /// A citation may be cut freely, so its entry never confirms a row.
    pub(super) is_citation: bool,
    /// Whether the entry confirms nothing yet, because two branches disagreed on it or a decision was interrupted.
    pub(super) is_undecided: bool,
}

/// The spec's text in one revision, as it was when a row was confirmed.
#[derive(Debug, Clone)]
pub(super) struct LockedText {
    /// The URL of the section that held the sentence.
    pub(super) url: String,
    /// The URLs of other sections that held pieces of the quote.
    pub(super) sections: Vec<String>,
    pub(super) setting: TextKind,
    /// The row's sentences with the lead-ins that govern them, in page order.
    pub(super) sentences: Vec<String>,
    pub(super) reading: Reading,
    /// Other sections that already had the same sentence. If it is now found only there, it was deleted and not moved.
    pub(super) twins: Vec<String>,
}

impl LockSource {
    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self, Finding> {
        let name = files.name(path);
        let mut text = None;
        if files.exists(path) {
            text = Some(io::decode(&name, &files.read(path, limits::REPORT_BYTES)?)?.into_owned());
        }
        Ok(Self { text, path: path.to_owned(), name, resolves_conflicts: false })
    }
}

impl Lock {
    pub(super) fn parse(source: LockSource) -> Result<Self, Finding> {
        let Some(text) = &source.text else { return Ok(Self { source, ..Self::default() }) };
        let Some(marker) = conflicts::first_marker(text) else {
            return Ok(Self { entries: file::parse(&source.name, text)?, source, was_merged: false });
        };
        if !source.resolves_conflicts {
            let place = Source::new(source.name, text.clone()).place(&marker);
            let finding = Finding::new(Code::InvalidLock, place, "the lock has a merge conflict");
            return Err(finding.help("run `sep-trace fix`, which keeps the entries of both branches"));
        }
        let [ours, theirs] = file::parse_sides(&source.name, &conflicts::sides(text))?;
        Ok(Self { entries: conflicts::merge(ours, theirs), source, was_merged: true })
    }

    /// The entry that a claim is judged by. An inherited change comes before the claim's own entry.
    pub(super) fn entry(&self, entries: ClaimEntries) -> Option<&LockEntry> {
        entries.inherited.or(entries.own).map(|index| &self.entries[index])
    }

    /// The file's text with these entries. It keeps the line ends that the file has now.
    fn render(&self, entries: Vec<&LockEntry>) -> String {
        let text = file::render(entries);
        let has_crlf = self.source.text.as_ref().is_some_and(|old| old.contains("\r\n"));
        if has_crlf { text.replace('\n', "\r\n") } else { text }
    }
}

impl LockEntry {
    /// The name, the quote and the section. Two entries that agree in these are about the same thing.
    fn key(&self) -> (&str, &str, Option<&str>) {
        (&self.name, &self.quote, self.locked.as_ref().map(|locked| locked.url.as_str()))
    }

    /// The confirmed text of one revision. For a revision that has none of its own, it is that of the linked one.
    pub(super) fn text_for(&self, spec: &Spec, area: Option<AreaId>) -> Option<&LockedText> {
        self.other_revisions.iter().find(|text| text.area(spec) == area).or(self.locked.as_ref())
    }

    /// The confirmed text of every revision, the linked one first.
    pub(super) fn texts(&self) -> impl Iterator<Item = &LockedText> {
        self.locked.iter().chain(&self.other_revisions)
    }
}

impl LockedText {
    /// The revision or the document that the text was in.
    pub(super) fn area(&self, spec: &Spec) -> Option<AreaId> {
        spec.resolve(&self.url).ok()?.area
    }
}
