//! The rows, statements and proposals behind each figure of the overview, a page for each.

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    Content, Site,
    addresses::Names,
    html,
    listing::{Counted, Listing},
    notes,
};
use crate::{
    error::Result,
    ids::ProposalId,
    spec::Statement,
    trace::{
        Claim, Standing, State, Trace,
        overview::{Headline, Readiness},
    },
};

const ENTRIES_TO_A_PAGE: usize = 600;
const USUAL_ENTRY_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Exercised(bool),
    Standing(Standing),
    Citations(Standing),
    Proposals(Readiness),
    /// The MUSTs and SHOULDs of a group in one state, or else those that have a row.
    Statements(usize, Option<State>),
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    Claim(&'a Claim),
    Statement(Statement),
    Proposal(ProposalId),
}

/// Each list that has entries.
pub(super) struct Lists<'a>(Vec<(List, String, Vec<Entry<'a>>)>);

const READINESS: [Readiness; 6] = [
    Readiness::Ready,
    Readiness::NotReady,
    Readiness::NotStarted,
    Readiness::Final,
    Readiness::Exempt,
    Readiness::Closed,
];

impl List {
    /// What a headline counts.
    pub(super) fn of(headline: Headline) -> Self {
        match headline {
            Headline::ChecksExercised => Self::Exercised(true),
            Headline::QuotesConfirmed => Self::Standing(Standing::Confirmed),
            Headline::ProposalsReady => Self::Proposals(Readiness::Ready),
            Headline::CitationsConfirmed => Self::Citations(Standing::Confirmed),
        }
    }

    /// Those that count parts of one whole.
    fn family(self) -> Vec<Self> {
        match self {
            Self::Exercised(_) => [true, false].map(Self::Exercised).into(),
            Self::Standing(_) => Standing::ALL.map(Self::Standing).into(),
            Self::Citations(_) => Standing::ALL.map(Self::Citations).into(),
            Self::Proposals(_) => READINESS.map(Self::Proposals).into(),
            Self::Statements(group, _) => {
                let states = std::iter::once(None).chain(State::OF_STATEMENTS.map(Some));
                states.map(|state| Self::Statements(group, state)).collect()
            }
        }
    }

    fn label(self, trace: &Trace) -> String {
        match self {
            Self::Exercised(true) => "exercised",
            Self::Exercised(false) => "not exercised",
            Self::Standing(standing) | Self::Citations(standing) => standing.name(),
            Self::Proposals(Readiness::Ready) => "ready",
            Self::Proposals(Readiness::NotReady) => "not ready",
            Self::Proposals(Readiness::NotStarted) => "not started",
            Self::Proposals(Readiness::Final) => return format!("{} with no file", trace.conventions().final_status),
            Self::Proposals(Readiness::Exempt) => "exempt",
            Self::Proposals(Readiness::Closed) => "closed",
            Self::Statements(_, Some(state)) => state.name(),
            Self::Statements(_, None) => return format!("with a {}", trace.noun()),
        }
        .to_owned()
    }

    fn whole(self, content: &Content) -> String {
        match self {
            Self::Exercised(_) => "Checks".to_owned(),
            Self::Standing(_) => "Quotes".to_owned(),
            Self::Citations(_) => "Citations".to_owned(),
            Self::Proposals(_) => format!("{}s", content.trace.conventions().proposal),
            Self::Statements(group, _) => {
                format!("MUSTs and SHOULDs in {}", content.overview.coverage[group].group.name)
            }
        }
    }
}

impl<'a> Lists<'a> {
    pub(super) fn new(content: &Content<'a>) -> Self {
        let (trace, overview) = (content.trace, content.overview);
        let rows =
            |test: &dyn Fn(&Claim) -> bool| trace.rows().iter().filter(|&row| test(row)).map(Entry::Claim).collect();
        let states: Vec<Vec<(Statement, State)>> = (overview.coverage.par_iter())
            .map(|coverage| {
                let counted = trace.statements_on(&coverage.group.pages).filter(|each| each.level.needs_row());
                counted.map(|each| (each, trace.state_of(each.id))).collect()
            })
            .collect();
        let entries = |list: List| -> Vec<Entry> {
            match list {
                List::Exercised(wanted) => rows(&|row| row.check().is_some() && row.is_exercised() == wanted),
                List::Standing(wanted) => rows(&|row| row.placement.standing == wanted),
                List::Citations(wanted) => trace
                    .citations()
                    .iter()
                    .filter(|each| each.placement.standing == wanted)
                    .map(Entry::Claim)
                    .collect(),
                List::Proposals(wanted) => {
                    let some = overview.readiness.iter().rev().filter(|(_, readiness)| **readiness == wanted);
                    some.map(|(&number, _)| Entry::Proposal(number)).collect()
                }
                List::Statements(group, wanted) => {
                    let fits = |state: State| wanted.map_or(state != State::Uncovered, |wanted| state == wanted);
                    states[group]
                        .iter()
                        .filter(|(_, state)| fits(*state))
                        .map(|(each, _)| Entry::Statement(*each))
                        .collect()
                }
            }
        };
        let firsts = overview.headlines.iter().map(|&(headline, _)| List::of(headline));
        let firsts = firsts.chain((0..states.len()).map(|group| List::Statements(group, None)));
        let mut names = Names::default();
        let named = |list: List| {
            let whole = list.whole(content);
            let name =
                names.take(&format!("{} {}", whole.trim_start_matches("MUSTs and SHOULDs in "), list.label(trace)));
            (list, format!("list/{name}"), entries(list))
        };
        Self(firsts.flat_map(List::family).map(named).filter(|(.., entries)| !entries.is_empty()).collect())
    }

    pub(super) fn counted(&self, wanted: List) -> Counted {
        let found = self.0.iter().find(|(list, ..)| *list == wanted);
        Counted {
            number: found.map_or(0, |(.., entries)| entries.len()),
            href: found.map(|(_, stem, _)| format!("{stem}.html")),
        }
    }

    /// The lists of one's family that have entries, each with its label.
    pub(super) fn around(&self, trace: &Trace, own: List) -> Vec<Value> {
        let part = |list: List| {
            let Counted { number, href } = self.counted(list);
            href.map(|href| context! { number, href, label => list.label(trace), is_own => list == own })
        };
        own.family().into_iter().filter_map(part).collect()
    }
}

pub(super) fn write(site: &Site) -> Result<()> {
    site.lists.0.par_iter().try_for_each(|(list, stem, entries)| {
        let shared = context! {
            whole => list.whole(site.content),
            label => list.label(site.trace),
            family => site.lists.around(site.trace, *list),
            kind => Serde(match list {
                List::Exercised(_) => "checks",
                List::Standing(_) | List::Citations(_) => "quotes",
                List::Proposals(_) => "proposals",
                List::Statements(..) => "statements",
            }),
        };
        let listing = Listing::plain(stem, ENTRIES_TO_A_PAGE, entries.iter().copied());
        listing.write(site, "list.html", &shared, |some, _| {
            let mut html = String::with_capacity(some.len() * USUAL_ENTRY_BYTES);
            some.iter().for_each(|&entry| write_entry(site, entry, &mut html));
            Value::from_safe_string(html)
        })
    })
}

/// A spec has thousands of these, so they are written here and not in a template.
fn write_entry(site: &Site, entry: Entry, html: &mut String) {
    let (trace, spec) = (site.trace, &site.trace.spec);
    html.push_str("<li>");
    let (state, text) = match entry {
        Entry::Claim(row) => {
            html::link_up(&site.href_of(row), &site.title_of(row), html);
            (row.placement.state.name(), row.text.replace('`', "").into())
        }
        Entry::Statement(statement @ Statement { id, .. }) => {
            let title = notes::numbered(spec, id, notes::place_of(spec, id));
            html::link_up(&site.addresses.sentence(spec, id).unwrap_or_default(), &title, html);
            (trace.state_of(id).name(), statement.text(spec))
        }
        Entry::Proposal(number) => {
            let subject = trace.proposal(number);
            let own = trace.file_of(&subject).map(|file| format!("../{}", site.addresses.subject(file.id)));
            let href = own.or_else(|| Some(spec[trace.proposal_of(&subject)?.file].url.clone())).unwrap_or_default();
            html::link(&href, &subject.to_string(), html);
            ("", trace.title_of(&subject).unwrap_or_default().into())
        }
    };
    if !state.is_empty() {
        html.extend([" <span class=\"state ", state, "\">", state, "</span>"]);
    }
    html.push_str("<p>");
    html::escape(&text, html);
    html.push_str("</p></li>");
}
