//! The site's file names and anchors. Whatever a name in the input is, they are safe, short and distinct.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::listing;
use crate::{
    conventions::REVISIONS_FOLDER,
    ids::CheckId,
    memo::Digest,
    rows::Subject,
    spec::{self, PageFileId, PageId, SentenceId, Spec, Statement},
    trace::{Check, ClaimId, FileId, Trace, TracedFile},
};

const LONGEST_NAME: usize = 100;
pub(super) const ROWS_TO_A_PAGE: usize = 200;
pub(super) const UNDECLARED: &str = "undeclared";

/// Paths are from the site's root.
pub(super) struct Addresses {
    /// By requirement file.
    subjects: Vec<String>,
    /// By claim. Citations come last, and have no address.
    rows: Vec<String>,
    undeclared: FxHashMap<CheckId, String>,
    implementations: Vec<String>,
    pages: FxHashMap<PageFileId, SpecPage>,
}

struct SpecPage {
    path: String,
    /// Each statement's sentence and anchor, in page order.
    statements: Vec<(usize, String)>,
}

/// Hands out names that differ even where the file system ignores case.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, usize>);

impl Names {
    pub(super) fn take(&mut self, wish: &str) -> String {
        let lower = wish.to_lowercase();
        let words: Vec<&str> =
            lower.split(|gap: char| !gap.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut base = words.join("-");
        base.truncate(LONGEST_NAME);
        let is_device = matches!(
            base.trim_end_matches(|last: char| last.is_ascii_digit()),
            "con" | "prn" | "aux" | "nul" | "com" | "lpt"
        );
        if base.is_empty() || is_device || base.starts_with("index") {
            base.insert_str(0, "x-");
        }
        let taken = self.0.entry(base.clone()).or_default();
        *taken += 1;
        // No base has an underscore, so a numbered name cannot be another's.
        if *taken == 1 { base } else { format!("{base}_{taken}") }
    }
}

impl Addresses {
    pub(super) fn new(trace: &Trace) -> Self {
        let mut topics = Names::default();
        let subject = |file: &TracedFile| match &file.written.subject {
            Subject::Proposal(number, _) => format!("sep/{number}"),
            Subject::Topic(name) => format!("topic/{}", topics.take(name)),
        };
        let subjects: Vec<String> = trace.files.iter().map(subject).collect();
        let rows = |(file, stem): (&TracedFile, &String)| {
            let (file, mut names) = (&file.written, Names::default());
            // Checks come first.
            let mut next = [0, file.rows.iter().filter(|row| row.check().is_some()).count()];
            let place = |row: &crate::rows::Row| {
                let next = &mut next[usize::from(row.check().is_none())];
                let wish = row.check().map_or_else(|| format!("row-{}", fingerprint(row.text())), ToString::to_string);
                entry(stem, std::mem::replace(next, *next + 1), &names.take(&wish))
            };
            file.rows.iter().map(place).collect::<Vec<_>>()
        };
        let mut ids = Names::default();
        let id = |(at, check): (usize, &Check)| (check.id.clone(), entry(UNDECLARED, at, &ids.take(&check.id)));
        let (mut implementations, mut pages) = (Names::default(), Names::default());
        let route = |page: PageId| short_route(&trace.spec, page);
        let path = |&page: &PageId| {
            format!("spec/{}.html", pages.take(Some(route(page)).filter(|route| !route.is_empty()).unwrap_or("home")))
        };
        let paths: Vec<String> = trace.cited_pages.iter().map(path).collect();
        let page = |(&page, path): (&PageId, String)| {
            (page.file(), SpecPage { path, statements: statement_anchors(&trace.spec, page) })
        };
        Self {
            rows: trace.files.par_iter().zip(&subjects).flat_map_iter(rows).collect(),
            subjects,
            undeclared: trace.undeclared_checks().enumerate().map(id).collect(),
            implementations: trace
                .implementations
                .iter()
                .map(|each| format!("implementation/{}", implementations.take(&each.name)))
                .collect(),
            pages: trace.cited_pages.par_iter().zip(paths).map(page).collect(),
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

    /// Its first row, or its place among the ids that have none.
    pub(super) fn check(&self, check: &Check) -> &str {
        check.rows.first().map_or_else(|| &*self.undeclared[&check.id], |&row| self.row(row))
    }

    pub(super) fn undeclared_anchor(&self, id: &CheckId) -> &str {
        anchor_in(&self.undeclared[id])
    }

    /// Without `.html`, since a long page continues on others.
    pub(super) fn implementation_stem(&self, at: usize) -> &str {
        &self.implementations[at]
    }

    pub(super) fn implementation_badge(&self, at: usize) -> String {
        format!("badges/{}.svg", self.implementations[at].replace('/', "-"))
    }

    /// None for a page that the site does not have.
    pub(super) fn spec_page(&self, page: PageFileId) -> Option<&str> {
        Some(&self.pages.get(&page)?.path)
    }

    pub(super) fn statement_anchor(&self, id: SentenceId) -> Option<&str> {
        let statements = &self.pages.get(&id.page.file())?.statements;
        Some(&statements[statements.binary_search_by_key(&id.index, |(index, _)| *index).ok()?].1)
    }

    /// A statement itself, or the section of any other sentence.
    pub(super) fn sentence(&self, spec: &Spec, id: SentenceId) -> Option<String> {
        let page = spec.page(id.page);
        let section = || page.anchor_of(page.sentences[id.index].section());
        Some(spec::with_anchor(self.spec_page(id.page.file())?, self.statement_anchor(id).or_else(section)))
    }
}

/// The address of the entry with some number in a list of rows.
fn entry(stem: &str, number: usize, anchor: &str) -> String {
    [&listing::path(stem, number / ROWS_TO_A_PAGE), "#", anchor].concat()
}

fn anchor_in(address: &str) -> &str {
    address.rsplit_once('#').unwrap_or_default().1
}

/// A page's route without the folder that all revisions share.
pub(super) fn short_route(spec: &Spec, page: PageId) -> &str {
    let route = &spec[page].route;
    route.strip_prefix(REVISIONS_FOLDER).and_then(|rest| rest.strip_prefix('/')).unwrap_or(route)
}

/// An anchor that comes from the words stays the same when the text around them changes.
fn fingerprint(text: &str) -> String {
    Digest::of([text]).short(6)
}

fn statement_anchors(spec: &Spec, id: PageId) -> Vec<(usize, String)> {
    let page = spec.page(id);
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let anchor = |Statement { id: SentenceId { index, .. }, .. }| {
        let print = fingerprint(page.words_of(index));
        let anchor = ["s-", &print].concat();
        let times = *seen.entry(print).and_modify(|times| *times += 1).or_insert(1);
        (index, if times == 1 { anchor } else { format!("{anchor}-{times}") })
    };
    Statement::all_on(spec, id).map(anchor).collect()
}
