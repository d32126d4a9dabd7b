//! Writes the pages under `list/`. Each lists the rows, statements or SEPs that one figure of the overview counts.

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    SiteContent, SiteContext,
    addresses::UniqueNames,
    html,
    listing::{LinkedCount, Listing},
    notes,
};
use crate::{
    error::Result,
    ids::ProposalId,
    spec::{PageId, Statement},
    trace::{
        Check, Claim, Standing, State, Trace,
        overview::{Headline, Readiness},
        proof::Proof,
    },
};

const ENTRIES_PER_PAGE: usize = 600;
const MAX_CITATIONS: usize = 4;

/// Says which entries a list has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListKind {
    /// The rows whose check some test run exercised, or those whose check none did.
    Checks {
        exercised: bool,
    },
    /// The declared checks that have this proof.
    Proof(Proof),
    Rows(Standing),
    Citations(Standing),
    Proposals(Readiness),
    /// The MUSTs and SHOULDs of the revision at this index of `Overview::coverage` that are in the given state.
    /// Without a state, the list has all that are not uncovered.
    Statements(usize, Option<State>),
}

#[derive(Clone, Copy)]
enum ListEntry<'a> {
    Claim(&'a Claim),
    Check(&'a Check),
    Statement(Statement),
    Proposal(ProposalId),
}

/// The lists behind the figures of the overview. Empty lists are left out.
pub(super) struct FigureLists<'a>(Vec<FigureList<'a>>);

struct FigureList<'a> {
    kind: ListKind,
    /// The path of the list's page, without `.html`.
    stem: String,
    entries: Vec<ListEntry<'a>>,
}

const READINESS: [Readiness; 7] = [
    Readiness::Ready,
    Readiness::NotReady,
    Readiness::NotStarted,
    Readiness::FinalWithFile,
    Readiness::Final,
    Readiness::Exempt,
    Readiness::Closed,
];

impl ListKind {
    /// Returns the list of what a headline figure counts.
    pub(super) fn of(headline: Headline) -> Self {
        match headline {
            Headline::ChecksExercised => Self::Checks { exercised: true },
            Headline::ChecksProven => Self::Proof(Proof::Proven),
            Headline::QuotesConfirmed => Self::Rows(Standing::Confirmed),
            Headline::ProposalsReady => Self::Proposals(Readiness::Ready),
            Headline::CitationsConfirmed => Self::Citations(Standing::Confirmed),
        }
    }

    /// Returns the lists that a page offers as tabs beside this one, such as the rows of each standing. This list is
    /// among them.
    fn siblings(self, trace: &Trace) -> Vec<Self> {
        match self {
            Self::Checks { .. } => [true, false].map(|exercised| Self::Checks { exercised }).into(),
            Self::Proof(_) => Proof::ALL.map(Self::Proof).into(),
            Self::Rows(_) => Standing::ALL.map(Self::Rows).into(),
            Self::Citations(_) => Standing::ALL.map(Self::Citations).into(),
            Self::Proposals(_) => READINESS.map(Self::Proposals).into(),
            Self::Statements(group, _) => {
                let states = std::iter::once(None).chain(trace.state_labels().order().iter().copied().map(Some));
                states.map(|state| Self::Statements(group, state)).collect()
            }
        }
    }

    /// Returns the phrase that tells this list from its siblings. The page's address is made from it.
    fn label(self, trace: &Trace) -> String {
        match self {
            Self::Checks { exercised: true } => "exercised",
            Self::Checks { exercised: false } => "not exercised",
            Self::Proof(proof) => proof.name(),
            Self::Rows(standing) | Self::Citations(standing) => standing.name(),
            Self::Proposals(Readiness::Ready) => "ready",
            Self::Proposals(Readiness::NotReady) => "not ready",
            Self::Proposals(Readiness::NotStarted) => "not started",
            Self::Proposals(Readiness::FinalWithFile) => {
                return format!("{} with a file", trace.conventions().final_status);
            }
            Self::Proposals(Readiness::Final) => return format!("{} with no file", trace.conventions().final_status),
            Self::Proposals(Readiness::Exempt) => "exempt",
            Self::Proposals(Readiness::Closed) => "closed",
            Self::Statements(_, Some(state)) => state.name(),
            Self::Statements(_, None) => return format!("with a {}", trace.noun()),
        }
        .to_owned()
    }

    fn title(self, content: &SiteContent) -> String {
        match self {
            Self::Checks { .. } | Self::Proof(_) => "Checks".to_owned(),
            Self::Rows(_) => "Quotes".to_owned(),
            Self::Citations(_) => "Citations".to_owned(),
            Self::Proposals(_) => format!("{}s", content.trace.conventions().proposal),
            Self::Statements(group, _) => {
                format!("MUSTs and SHOULDs in {}", content.overview.coverage[group].group.name)
            }
        }
    }
}

impl<'a> FigureLists<'a> {
    pub(super) fn new(content: &SiteContent<'a>) -> Self {
        let overview = content.overview;
        let headline_lists = overview.headlines.iter().map(|&(headline, _)| ListKind::of(headline));
        let revision_lists = (0..overview.coverage.len()).map(|group| ListKind::Statements(group, None));
        let kinds: Vec<ListKind> =
            headline_lists.chain(revision_lists).flat_map(|kind| kind.siblings(content.trace)).collect();
        let entries: Vec<_> = kinds.par_iter().map(|&kind| entries_of(content, kind)).collect();
        let mut names = UniqueNames::default();
        let mut lists = Vec::new();
        for (kind, entries) in kinds.into_iter().zip(entries) {
            let title = kind.title(content);
            let name = format!("{} {}", title.trim_start_matches("MUSTs and SHOULDs in "), kind.label(content.trace));
            // An empty list also takes its name, so that no address depends on which lists are empty.
            let stem = format!("list/{}", names.add(&name));
            if !entries.is_empty() {
                lists.push(FigureList { kind, stem, entries });
            }
        }
        Self(lists)
    }

    pub(super) fn linked_count(&self, kind: ListKind) -> LinkedCount {
        match self.0.iter().find(|list| list.kind == kind) {
            Some(list) => LinkedCount { number: list.entries.len(), href: Some(format!("{}.html", list.stem)) },
            None => LinkedCount { number: 0, href: None },
        }
    }

    /// Returns the size, label and address of `current` and of each of its siblings, leaving out the empty lists.
    pub(super) fn siblings_view(&self, trace: &Trace, current: ListKind) -> Vec<Value> {
        let view = |kind: ListKind| {
            let LinkedCount { number, href } = self.linked_count(kind);
            Some(context! { number, href => href?, label => kind.label(trace), is_own => kind == current })
        };
        current.siblings(trace).into_iter().filter_map(view).collect()
    }
}

fn entries_of<'a>(content: &SiteContent<'a>, kind: ListKind) -> Vec<ListEntry<'a>> {
    let (trace, overview) = (content.trace, content.overview);
    let having = |claims: &'a [Claim], standing: Standing| {
        claims.iter().filter(|each| each.placement.standing == standing).map(ListEntry::Claim).collect()
    };
    match kind {
        ListKind::Checks { exercised } => {
            let rows = trace.rows().iter().filter(|row| row.check().is_some() && row.is_exercised() == exercised);
            rows.map(ListEntry::Claim).collect()
        }
        ListKind::Proof(proof) => {
            trace.declared_checks().filter(|check| check.proof == proof).map(ListEntry::Check).collect()
        }
        ListKind::Rows(standing) => having(trace.rows(), standing),
        ListKind::Citations(standing) => having(trace.citations(), standing),
        ListKind::Proposals(wanted) => {
            let proposals = overview.readiness.iter().rev().filter(|(_, readiness)| **readiness == wanted);
            proposals.map(|(&number, _)| ListEntry::Proposal(number)).collect()
        }
        ListKind::Statements(group, wanted) => {
            let is_wanted = |statement: &Statement| match wanted {
                Some(state) => trace.state_of(statement.id) == state,
                None => !matches!(trace.state_of(statement.id), State::Todo | State::Uncovered),
            };
            let statements = trace.statements_on(&overview.coverage[group].group.pages);
            statements.filter(|each| each.level.needs_row()).filter(is_wanted).map(ListEntry::Statement).collect()
        }
    }
}

pub(super) fn write(site: &SiteContext) -> Result<()> {
    site.lists.0.par_iter().try_for_each(|FigureList { kind: list, stem, entries }| {
        let shared = context! {
            whole => list.title(site.content),
            label => list.label(site.trace),
            family => site.lists.siblings_view(site.trace, *list),
            kind => Serde(match list {
                ListKind::Checks { .. } => "checks",
                ListKind::Proof(_) => "proofs",
                ListKind::Rows(_) | ListKind::Citations(_) => "quotes",
                ListKind::Proposals(_) => "proposals",
                ListKind::Statements(..) => "statements",
            }),
        };
        let listing = Listing::without_headings(stem, ENTRIES_PER_PAGE, entries.iter().copied());
        listing.write(site, "list.html", &shared, |shown, _| {
            let mut html = String::new();
            for entries in shown.chunk_by(|one, next| section_of(site, *one) == section_of(site, *next)) {
                if let ListEntry::Statement(first) = entries[0] {
                    html.push_str("<h2>");
                    html::escape(&notes::section_title(&site.trace.spec, first.id), &mut html);
                    html.push_str("</h2>");
                }
                html.push_str("<ol class=\"hits\">");
                entries.iter().for_each(|&entry| write_entry(site, *list, entry, &mut html));
                html.push_str("</ol>");
            }
            Value::from_safe_string(html)
        })
    })
}

/// Returns the page and the section of an entry that is a statement.
fn section_of(site: &SiteContext, entry: ListEntry) -> Option<(PageId, usize)> {
    let ListEntry::Statement(Statement { id, .. }) = entry else { return None };
    Some((id.page, site.trace.spec[id].section()))
}

/// Appends one list item to `html`. A spec has thousands of statements, and a template would be too slow for them.
fn write_entry(site: &SiteContext, list: ListKind, entry: ListEntry, html: &mut String) {
    let (trace, spec) = (site.trace, &site.trace.spec);
    html.push_str("<li>");
    let (state, text) = match entry {
        ListEntry::Claim(row) => {
            html::link_from_subfolder(&site.href_of(row), &site.title_of(row), html);
            (Some(row.placement.state), row.text.replace('`', ""))
        }
        ListEntry::Check(check) => {
            html::link_from_subfolder(site.addresses.check(check), &site.title_of(&trace[check.rows[0]]), html);
            (None, trace[check.rows[0]].text.replace('`', ""))
        }
        ListEntry::Statement(statement @ Statement { id, .. }) => {
            let text = notes::with_statement_number(spec, id, statement.text(spec).into_owned());
            html::link_from_subfolder(&site.addresses.sentence(spec, id).unwrap_or_default(), &text, html);
            // A list of one state does not repeat that state on each line.
            (if matches!(list, ListKind::Statements(_, None)) { Some(trace.state_of(id)) } else { None }, String::new())
        }
        ListEntry::Proposal(number) => {
            let subject = trace.proposal(number);
            let href = match trace.file_of(&subject) {
                Some(file) => format!("../{}", site.addresses.subject(file.id)),
                None => trace.proposal_of(&subject).map(|proposal| spec[proposal.file].url.clone()).unwrap_or_default(),
            };
            html::link(&href, &subject.to_string(), html);
            (None, trace.title_of(&subject).unwrap_or_default().into())
        }
    };
    if let Some(state) = state {
        html.extend([" <span class=\"state ", state.name(), "\">", site.labels.of(state), "</span>"]);
    }
    if !text.is_empty() {
        html.push_str("<p>");
        html::escape(&text, html);
        html.push_str("</p>");
    }
    if let ListEntry::Check(check) = entry {
        html.push_str("<p class=\"reason\">");
        html::escape(&check.explain_proof(), html);
        html.push_str(".</p>");
    }
    if let ListEntry::Statement(Statement { id, .. }) = entry
        && trace.citations_on(id).next().is_some()
    {
        html.push_str("<div class=\"citations\">");
        for (citation, placement) in trace.citations_on(id).take(MAX_CITATIONS) {
            notes::write_citation(citation, placement, html);
        }
        if let more @ 1.. = trace.citations_on(id).count().saturating_sub(MAX_CITATIONS) {
            html.push_str(&format!("<p>and {more} more</p>"));
        }
        html.push_str("</div>");
    }
    html.push_str("</li>");
}
