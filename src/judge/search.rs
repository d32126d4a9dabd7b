//! Searches the spec for the sentences that best fit some words, a row, or a check without a row. A suggestion never counts as coverage.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Judge;
use crate::{
    error::Result,
    judge::locate::{Locator, Wanted},
    results::Leg,
    spec::{AreaId, AreaKind, PageId, SentenceId, Target},
    text::words,
    trace::{
        Check, Trace,
        review::{Found, Item},
    },
};

/// A check's scenario names are used as hints only if it has at most this many.
const MAX_HINTING_SCENARIOS: usize = 3;

const MOST_CANDIDATES: usize = 5;
const MOST_FOR_WORDS: usize = 10;
/// A statement is offered a check only if it is among this many of the best statements for that check.
const MOST_FOR_CHECK: usize = 15;

pub(crate) struct Finder<'a> {
    judge: &'a Judge,
    trace: &'a Trace,
    locator: Locator<'a>,
    /// The sections to look in, in page order.
    scope: Option<Vec<(PageId, usize)>>,
}

impl<'a> Finder<'a> {
    /// `within` is a URL prefix, as `coverage` takes it.
    pub(crate) fn new(judge: &'a Judge, within: Option<&str>) -> Result<Self> {
        let scope = within.map(|prefix| judge.trace.spec.sections_under(prefix)).transpose()?;
        Ok(Self { scope, ..Self::everywhere(judge) })
    }

    pub(crate) fn everywhere(judge: &'a Judge) -> Self {
        Self { judge, trace: &judge.trace, locator: judge.locator(), scope: None }
    }

    /// What `find` offers for some words, or without words for each id that has no row.
    pub(crate) fn find(&self, words: Option<&str>) -> Found<'a> {
        let Some(words) = words else {
            let checks: Vec<&Check> = self.trace.checks_needing_row().collect();
            let find = |check| (check, self.for_check(check).take(MOST_CANDIDATES).collect());
            return Found::ForChecks(checks.into_par_iter().map(find).collect());
        };
        let found = self.rank(&Wanted::default().saying(words), &self.areas(|| self.current_areas()));
        Found::ForWords(found.take(MOST_FOR_WORDS).collect())
    }

    /// The sentences that an item of the review queue may mean, best first. Each candidate has one for each piece.
    pub(crate) fn candidates(&self, item: Item) -> Vec<Vec<SentenceId>> {
        let claim = match item {
            Item::Undeclared(check) => return self.for_check(check).take(MOST_CANDIDATES).map(|id| vec![id]).collect(),
            // The row's sentence is in an unmerged change, so every sentence of today's spec would be a wrong answer.
            Item::Claim(claim) if claim.proposed.is_some() => return Vec::new(),
            Item::Claim(claim) => claim,
        };
        if let Some(other) = claim.open_revision() {
            return vec![self.trace.spec.without_context(&other.sentences)];
        }
        let was = self.judge.locked_text(claim).map(|locked| locked.sentences.join(" ")).unwrap_or_default();
        let mut wanted = Wanted::default().saying(&claim.text).saying(&was).hinted(claim.check().map_or("", |id| id));
        wanted.near.push(claim.placement.target.clone());
        self.locator.candidates(&claim.text, &wanted, &claim.placement, MOST_CANDIDATES)
    }

    /// Finds the sentences that fit some words, in the revision or the document that an item of the review queue is about.
    pub(crate) fn search_for(&self, item: Item, words: &str) -> Vec<SentenceId> {
        let spec = &self.trace.spec;
        let areas = match item {
            Item::Undeclared(check) => self.areas_for(check, &self.references_of(check)),
            Item::Claim(claim) => {
                let own = claim.placement_to_review().area(spec);
                // The rule of a row that links a proposal may be in the spec itself by now.
                let is_enough =
                    own.is_some_and(|area| !matches!(spec[area].kind, AreaKind::Proposal(_) | AreaKind::Aside));
                own.into_iter().chain(if is_enough { Vec::new() } else { self.current_areas() }).collect()
            }
        };
        self.rank(&Wanted::default().saying(words), &areas).take(MOST_CANDIDATES).collect()
    }

    /// Lists, for each statement, the ids without a row that may test it, best first.
    pub(crate) fn checks_for(&self, statements: &[SentenceId]) -> Vec<Vec<&'a Check>> {
        let areas: BTreeSet<AreaId> = statements.iter().map(|id| self.trace.spec[id.page].area).collect();
        let pairs: Vec<(&Check, AreaId)> =
            self.trace.checks_needing_row().flat_map(|check| areas.iter().map(move |&area| (check, area))).collect();
        let best_statements = |(check, area)| {
            let best = self.for_check_in(check, &self.references_of(check), &[area]).take(MOST_FOR_CHECK);
            best.enumerate().map(move |(rank, statement)| (statement, rank, check))
        };
        let mut ranked: Vec<_> = pairs.into_par_iter().flat_map_iter(best_statements).collect();
        ranked.sort_by_key(|&(statement, rank, _)| (statement, rank));
        let checks_of = |&statement: &SentenceId| {
            let from = ranked[ranked.partition_point(|each| each.0 < statement)..].iter();
            from.take_while(|each| each.0 == statement).take(MOST_CANDIDATES).map(|each| each.2).collect()
        };
        statements.iter().map(checks_of).collect()
    }

    /// Lists the ids without a row whose name or description has all of these words. An id that starts with the first
    /// word comes first.
    pub(crate) fn checks_with(&self, words: &str) -> Vec<&'a Check> {
        let words = words.to_lowercase();
        let has_words = |check: &&Check| {
            let text = format!("{} {}", check.id, check.description().unwrap_or_default()).to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<&Check> = self.trace.checks_needing_row().filter(has_words).collect();
        found.sort_by_key(|check| !check.id.starts_with(words.split_whitespace().next().unwrap_or_default()));
        found.truncate(MOST_CANDIDATES);
        found
    }

    /// Suggests sentences for a quote that is being typed: first those that have its words so far, then similar ones.
    pub(crate) fn for_quote(&self, typed: &str, target: &Target) -> Vec<SentenceId> {
        let spec = &self.trace.spec;
        let is_own = |&area: &AreaId| !matches!(spec[area].kind, AreaKind::Proposal(_) | AreaKind::Aside);
        let mut areas: Vec<AreaId> = target.area.into_iter().collect();
        if !areas.iter().any(is_own) {
            areas.extend(self.current_areas());
        }
        let normal = words::normal(&typed.replace('`', ""));
        let pages = spec.read_each(areas.iter().flat_map(|&area| spec[area].files())).0;
        let words_of = |id: SentenceId| spec.page(id.page).words_of(id.index);
        let mut found: Vec<SentenceId> = self.trace.statements_on(&pages).map(|statement| statement.id).collect();
        found.retain(|&id| words_of(id).contains(normal.trim_end()));
        found.sort_by_cached_key(|&id| {
            let is_covered = self.trace.covered.contains_key(&id);
            (!spec.reaches(target, id), !words_of(id).starts_with(normal.trim_end()), is_covered)
        });
        let mut wanted = Wanted::default().saying(typed);
        wanted.near.push(target.clone());
        let likeliest = self.rank(&wanted, &areas).filter(|&id| spec[id].level.is_some());
        found.into_iter().chain(likeliest).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Ranks the statements that a check may test, best first.
    pub(crate) fn for_check(&self, check: &Check) -> impl Iterator<Item = SentenceId> + use<'a> {
        let targets = self.references_of(check);
        self.for_check_in(check, &targets, &self.areas(|| self.areas_for(check, &targets)))
    }

    /// The places in the spec that a check's results refer to.
    fn references_of(&self, check: &Check) -> Vec<Target> {
        check.label.references().iter().filter_map(|each| self.trace.spec.resolve(each.url.as_ref()?).ok()).collect()
    }

    fn for_check_in(
        &self,
        check: &Check,
        targets: &[Target],
        areas: &[AreaId],
    ) -> impl Iterator<Item = SentenceId> + use<'a> {
        let (spec, scenarios) = (&self.trace.spec, &check.scenarios);
        let mut wanted = Wanted::default().saying(check.description().unwrap_or_default()).saying(&check.id);
        let hinting = if scenarios.len() <= MAX_HINTING_SCENARIOS { &scenarios[..] } else { &[] };
        let names = hinting.iter().map(|each| &*each.name);
        wanted = names.chain(targets.iter().filter_map(|target| target.anchor.as_deref())).fold(wanted, Wanted::hinted);
        // A reference to one revision tells where to look in another.
        for target in targets {
            let beside = target
                .area
                .into_iter()
                .flat_map(|area| spec.sibling_revisions(area))
                .filter(|area| areas.contains(area));
            wanted.near.extend(beside.map(|area| spec.in_area(target, area)).collect::<Vec<_>>());
            wanted.near.push(target.clone());
        }
        let legs: BTreeSet<Leg> = scenarios.iter().map(|each| each.leg).collect();
        wanted.is_for_a_rule = true;
        if legs.len() == 1 {
            wanted.actor = legs.first().map(|leg| leg.name());
        }
        self.rank(&wanted, areas)
    }

    fn rank(&self, wanted: &Wanted, areas: &[AreaId]) -> impl Iterator<Item = SentenceId> + use<'a> {
        let is_within = |id: SentenceId| {
            self.trace.spec[id.page].is_counted
                && (!wanted.is_for_a_rule || self.trace.spec[id].level.is_some())
                && self.scope.as_ref().is_none_or(|scope| {
                    let at = scope.binary_search_by_key(&id.page, |(page, _)| *page);
                    at.is_ok_and(|at| self.trace.spec.page(id.page).sections[scope[at].1].sentences.contains(&id.index))
                })
        };
        self.locator.likeliest(wanted, areas, &is_within)
    }

    fn areas(&self, otherwise: impl FnOnce() -> Vec<AreaId>) -> Vec<AreaId> {
        let Some(scope) = &self.scope else { return otherwise() };
        scope.iter().map(|&(page, _)| self.trace.spec[page].area).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The newest revision of each spec, and each folder or document that has no revisions.
    fn current_areas(&self) -> Vec<AreaId> {
        let spec = &self.trace.spec;
        let is_current = |&area: &AreaId| {
            matches!(spec[area].kind, AreaKind::Folder | AreaKind::Document)
                || spec.sibling_revisions(area).last() == Some(area)
        };
        spec.areas().filter(is_current).collect()
    }

    /// Chooses where to search for a check's rule: in the newest revision that requires one of its scenarios, else in the
    /// documents that its results refer to, else in the newest revision.
    fn areas_for(&self, check: &Check, targets: &[Target]) -> Vec<AreaId> {
        let (spec, scenarios) = (&self.trace.spec, &check.scenarios);
        let requiring =
            self.trace.sets.iter().rev().filter(|set| scenarios.iter().any(|each| set.required.contains(each)));
        let required =
            requiring.filter_map(|set| spec.areas().find(|&area| spec[area].revision() == Some(&set.revision))).next();
        let (revisions, others): (BTreeSet<_>, BTreeSet<_>) =
            targets.iter().filter_map(|target| target.area).partition(|&area| spec[area].revision().is_some());
        let areas: Vec<AreaId> = match required {
            Some(area) => vec![area],
            None => revisions.last().into_iter().chain(&others).copied().collect(),
        };
        if areas.is_empty() { self.current_areas() } else { areas }
    }
}
