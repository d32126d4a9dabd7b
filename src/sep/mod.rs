//! Requirement files → rows with source spans.

mod lint;
mod parse;
mod schema;

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

pub(crate) use parse::{number_in_name, parse};
use rayon::prelude::*;
pub(crate) use schema::{SCHEMA, parse_number};

use crate::{
    error::{Error, Result},
    files,
    finding::{Code, Finding, Place, Source},
    folders::{self, Entry},
};

/// What a file's rules belong to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Sep(u32),
    Topic(String),
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sep(number) => write!(formatter, "SEP-{number}"),
            Self::Topic(name) => formatter.write_str(name),
        }
    }
}

#[derive(Debug)]
pub(crate) struct RequirementFile {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) subject: Subject,
    pub(crate) spec_url: Option<Field>,
    pub(crate) rows: Vec<Row>,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) value: String,
    pub(crate) span: Range<usize>,
    /// Where its key is written.
    pub(crate) key: usize,
    /// Whether the value is written elsewhere, and reached through an alias or a merge.
    pub(crate) is_alias: bool,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) span: Range<usize>,
    pub(crate) check: Option<Field>,
    /// The reason. A row never has both this and `check`.
    pub(crate) excluded: Option<Field>,
    pub(crate) text: Option<Field>,
    pub(crate) url: Option<Field>,
    pub(crate) issue: Option<Field>,
    /// Where a `url` key with no value is written, from the key to the end of the empty value.
    pub(crate) blank_url: Option<Range<usize>>,
    /// The row's own, else the file's.
    pub(crate) revisions: Vec<String>,
}

pub(crate) fn value(field: &Option<Field>) -> Option<&str> {
    field.as_ref().map(|field| field.value.as_str())
}

impl Row {
    pub(crate) fn check(&self) -> Option<&str> {
        value(&self.check)
    }

    pub(crate) fn text(&self) -> &str {
        value(&self.text).unwrap_or_default()
    }

    pub(crate) fn is_unkeyed(&self) -> bool {
        self.check.is_none() && self.excluded.is_none()
    }

    /// The first field that is still a placeholder.
    pub(crate) fn todo(&self) -> Option<&Field> {
        let is_placeholder = |field: &&Field| {
            let mut words = field.value.split(|gap: char| !gap.is_alphanumeric());
            field.value.ends_with("-todo") || words.any(|word| matches!(word, "TODO" | "FIXME" | "TBD"))
        };
        [&self.check, &self.excluded, &self.text, &self.url, &self.issue].into_iter().flatten().find(is_placeholder)
    }
}

impl RequirementFile {
    pub(crate) fn url_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        value(&row.url).or(value(&self.spec_url))
    }

    /// Where findings about a row's quote point.
    pub(crate) fn place_of(&self, row: &Row) -> Place {
        self.source.place(row.text.as_ref().map_or(&row.span, |text| &text.span))
    }
}

/// The N of an id that begins `sep-N-`.
pub(crate) fn number_in_id(id: &str) -> Option<u32> {
    let (digits, _) = id.strip_prefix("sep-")?.split_once('-')?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

/// Reads every requirement file in a folder: SEPs in numeric order, then topics.
pub(crate) fn read_folder(folder: &Path) -> Result<(Vec<RequirementFile>, Vec<Finding>)> {
    if !folder.is_dir() {
        let cause = "no such folder; name the one with the requirement files in --seps";
        return Err(Error::cannot("read", folder, cause));
    }
    let is_yaml = |name: &str| [".yaml", ".yml", ".yaml.txt"].iter().any(|end| name.to_lowercase().ends_with(end));
    let wanted = |Entry { name, is_folder, .. }: &Entry| {
        if *is_folder { !folders::is_clutter(name) } else { is_yaml(name) && !name.starts_with("._") }
    };
    // The files are the user's own, so a link among them may lead anywhere in the folder above.
    let entries = folders::files_under(folder, &folder.join(".."), wanted);
    let read: Vec<_> = entries
        .into_par_iter()
        .map(|entry| entry.map_or_else(|finding| (None, vec![unread(finding)]), |entry| read_entry(folder, &entry)))
        .collect();

    let mut findings = Vec::new();
    let mut all = Vec::new();
    for (file, found) in read {
        all.extend(file);
        findings.extend(found);
    }
    all.sort_by(|a, b| (&a.subject, &a.path).cmp(&(&b.subject, &b.path)));
    findings.extend(lint::across_files(&all));
    Ok((all, findings))
}

/// A build without one of its files would look like deleted rows. An editor's hidden lock is no such file.
fn unread(finding: Finding) -> Finding {
    let is_hidden = finding.place.file.rsplit('/').next().is_some_and(folders::is_clutter);
    let is_file = finding.place.file.ends_with("ml");
    if is_hidden || !is_file { finding } else { Finding::new(Code::UnreadableFile, *finding.place, finding.message) }
}

fn read_entry(folder: &Path, Entry { path, name, .. }: &Entry) -> (Option<RequirementFile>, Vec<Finding>) {
    let skipped =
        |why: &str| Err(Finding::new(Code::SkippedFile, Place::file(files::display(path)), format!("not read: {why}")));
    let source = if path.parent() != Some(folder) {
        skipped("requirement files stand directly in the folder, not in a subfolder")
    } else if name.starts_with('.') || name.ends_with(".txt") {
        skipped("the file is hidden, or its name does not end in .yaml")
    } else {
        files::read_source(path)
    };
    source.map_or_else(|finding| (None, vec![finding]), |source| parse(path, source))
}
