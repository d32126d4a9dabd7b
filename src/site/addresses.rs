//! Chooses the site's file names and anchors. They are safe, short and distinct, whatever names the input has.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::listing;
use crate::{
    conventions::REVISIONS_FOLDER,
    ids::CheckId,
    memo::Digest,
    rows::Subject,
    spec::{self, PageFileId, PageId, SentenceId, Spec, Statement},
    trace::{Check, Claim, ClaimId, FileId, Trace, TracedFile},
};

const MAX_NAME_BYTES: usize = 100;
pub(super) const ROWS_PER_PAGE: usize = 200;
pub(super) const UNDECLARED: &str = "undeclared";

/// The address of everything that a page can link to, relative to the site's root.
///
/// A stem is a page's path without `.html`. A list that is split over several pages derives their paths from its stem.
pub(crate) struct Addresses {
    /// The stem of each SEP's or topic's page, indexed by `FileId`.
    subjects: Vec<String>,
    /// The address of each row, indexed by `ClaimId`. A citation has the address of its statement.
    rows: Vec<String>,
    /// The address of each check that no row declares.
    undeclared: FxHashMap<CheckId, String>,
    /// The stem of each implementation's page.
    implementations: Vec<String>,
    pages: FxHashMap<PageFileId, SpecPageAddresses>,
}

struct SpecPageAddresses {
    path: String,
    /// The sentence index and the anchor of each statement, in page order.
    statements: Vec<(usize, String)>,
}

/// Makes file names and anchors that are distinct even on a file system that ignores case.
#[derive(Default)]
pub(super) struct UniqueNames(FxHashMap<String, usize>);

impl UniqueNames {
    /// Turns `text` into a lower-case ASCII name that no earlier call has returned.
    pub(super) fn add(&mut self, text: &str) -> String {
        let lower = text.to_lowercase();
        let words: Vec<&str> =
            lower.split(|gap: char| !gap.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut base = words.join("-");
        base.truncate(MAX_NAME_BYTES);
        let is_windows_device = matches!(
            base.trim_end_matches(|last: char| last.is_ascii_digit()),
            "con" | "prn" | "aux" | "nul" | "com" | "lpt"
        );
        if base.is_empty() || is_windows_device || base.starts_with("index") {
            base.insert_str(0, "x-");
        }
        let uses = self.0.entry(base.clone()).or_default();
        *uses += 1;
        // A base never contains an underscore, so a numbered name cannot collide with one.
        if *uses == 1 { base } else { format!("{base}_{uses}") }
    }
}

impl Addresses {
    pub(crate) fn new(trace: &Trace) -> Self {
        let mut topic_names = UniqueNames::default();
        let subject_stem = |file: &TracedFile| match &file.written.subject {
            Subject::Proposal(number, _) => format!("sep/{number}"),
            Subject::Topic(name) => format!("topic/{}", topic_names.add(name)),
        };
        let subjects: Vec<String> = trace.files.iter().map(subject_stem).collect();
        let rows =
            trace.files.par_iter().zip(&subjects).flat_map_iter(|(file, stem)| row_addresses(file, stem)).collect();

        let mut check_anchors = UniqueNames::default();
        let mut undeclared = FxHashMap::default();
        for (position, check) in trace.undeclared_checks().enumerate() {
            undeclared.insert(check.id.clone(), entry_address(UNDECLARED, position, &check_anchors.add(&check.id)));
        }

        let mut names = UniqueNames::default();
        let implementations =
            trace.implementations.iter().map(|each| format!("implementation/{}", names.add(&each.name))).collect();
        let mut addresses = Self { subjects, rows, undeclared, implementations, pages: spec_page_addresses(trace) };
        for citation in trace.citations() {
            let address = addresses.of_citation(citation).unwrap_or_else(|| "spec/index.html".to_owned());
            addresses.rows.push(address);
        }
        addresses
    }

    fn of_citation(&self, citation: &Claim) -> Option<String> {
        let sentence = citation.placement.covers.first()?;
        let page = self.pages.get(&sentence.page.file())?;
        match page.statements.binary_search_by_key(&sentence.index, |(index, _)| *index) {
            Ok(at) => Some(format!("{}#{}", page.path, page.statements[at].1)),
            Err(_) => Some(page.path.clone()),
        }
    }

    pub(super) fn subject_stem(&self, file: FileId) -> &str {
        &self.subjects[file.0]
    }

    pub(super) fn subject(&self, file: FileId) -> String {
        format!("{}.html", self.subjects[file.0])
    }

    pub(super) fn subject_badge(&self, file: FileId) -> String {
        format!("badges/{}.svg", self.subjects[file.0].replace('/', "-"))
    }

    pub(super) fn row_anchor(&self, id: ClaimId) -> &str {
        anchor_in(self.row(id))
    }

    pub(super) fn row(&self, id: ClaimId) -> &str {
        &self.rows[id.0]
    }

    /// Returns the address of the check's first row, or of its entry on the page of checks without a row.
    pub(crate) fn check(&self, check: &Check) -> &str {
        match check.rows.first() {
            Some(&row) => self.row(row),
            None => &self.undeclared[&check.id],
        }
    }

    pub(super) fn undeclared_anchor(&self, id: &CheckId) -> &str {
        anchor_in(&self.undeclared[id])
    }

    pub(super) fn implementation_stem(&self, index: usize) -> &str {
        &self.implementations[index]
    }

    pub(super) fn implementation_badge(&self, index: usize) -> String {
        format!("badges/{}.svg", self.implementations[index].replace('/', "-"))
    }

    /// Returns the path of the annotated copy of a spec page, or `None` if the site does not include that page.
    pub(super) fn spec_page(&self, page: PageFileId) -> Option<&str> {
        Some(&self.pages.get(&page)?.path)
    }

    pub(super) fn statement_anchor(&self, id: SentenceId) -> Option<&str> {
        let statements = &self.pages.get(&id.page.file())?.statements;
        let position = statements.binary_search_by_key(&id.index, |(index, _)| *index).ok()?;
        Some(&statements[position].1)
    }

    /// Returns the address of a sentence in the annotated spec. Only statements have anchors, so any other sentence
    /// gets its section's address.
    pub(super) fn sentence(&self, spec: &Spec, id: SentenceId) -> Option<String> {
        let page = spec.page(id.page);
        let section = || page.anchor_of(page.sentences[id.index].section());
        Some(spec::with_anchor(self.spec_page(id.page.file())?, self.statement_anchor(id).or_else(section)))
    }
}

/// Returns the address of each row of a requirement file, in the file's order.
fn row_addresses(file: &TracedFile, stem: &str) -> Vec<String> {
    let rows = &file.written.rows;
    // The page lists all rows with a check, and then the exclusions.
    let mut next_check = 0;
    let mut next_exclusion = rows.iter().filter(|row| row.check().is_some()).count();
    let mut anchors = UniqueNames::default();
    let mut addresses = Vec::new();
    for row in rows {
        let (position, name) = match row.check() {
            Some(check) => (&mut next_check, check.to_string()),
            None => (&mut next_exclusion, format!("row-{}", fingerprint(row.text()))),
        };
        addresses.push(entry_address(stem, *position, &anchors.add(&name)));
        *position += 1;
    }
    addresses
}

fn spec_page_addresses(trace: &Trace) -> FxHashMap<PageFileId, SpecPageAddresses> {
    let mut names = UniqueNames::default();
    let path_of = |&page: &PageId| {
        let route = short_route(&trace.spec, page);
        format!("spec/{}.html", names.add(if route.is_empty() { "home" } else { route }))
    };
    let paths: Vec<String> = trace.cited_pages.iter().map(path_of).collect();
    let with_anchors = |(&page, path): (&PageId, String)| {
        (page.file(), SpecPageAddresses { path, statements: statement_anchors(&trace.spec, page) })
    };
    trace.cited_pages.par_iter().zip(paths).map(with_anchors).collect()
}

/// Returns the address of the entry at `position` in a list that has `ROWS_PER_PAGE` entries on each page.
fn entry_address(stem: &str, position: usize, anchor: &str) -> String {
    format!("{}#{anchor}", listing::path(stem, position / ROWS_PER_PAGE))
}

fn anchor_in(address: &str) -> &str {
    address.rsplit_once('#').unwrap_or_default().1
}

/// Returns a spec page's URL path without the folder that holds all revisions.
pub(super) fn short_route(spec: &Spec, page: PageId) -> &str {
    let route = &spec[page].route;
    route.strip_prefix(REVISIONS_FOLDER).and_then(|rest| rest.strip_prefix('/')).unwrap_or(route)
}

/// Hashes a sentence for use in an anchor, so that the anchor survives edits elsewhere on the page.
fn fingerprint(text: &str) -> String {
    Digest::of([text]).short(6)
}

fn statement_anchors(spec: &Spec, id: PageId) -> Vec<(usize, String)> {
    let page = spec.page(id);
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let anchor = |Statement { id: SentenceId { index, .. }, .. }| {
        let anchor = format!("s-{}", fingerprint(page.words_of(index)));
        let times = *seen.entry(anchor.clone()).and_modify(|times| *times += 1).or_insert(1);
        (index, if times == 1 { anchor } else { format!("{anchor}-{times}") })
    };
    Statement::all_on(spec, id).map(anchor).collect()
}
