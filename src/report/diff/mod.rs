//! Compares two manifests for `sep-trace diff`, and sorts the differences into regressions, fixes and other changes.

mod change;
mod citations;
mod lock;
mod render;
mod tables;
mod verdicts;

use std::{collections::BTreeSet, sync::Arc};

use change::{Change, Context, Kind, change};
pub(crate) use render::document;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use verdicts::{Pair, Shift, present};

use super::manifest::{AnyRow, CheckRow, Manifest, ManifestEntry, Outcomes, SpecState, TestStatus};
use crate::{
    conventions::Conventions,
    ids::CheckId,
    results::{Leg, Verdict},
    rows::Subject,
    spec::Link,
    text::{self, count, words},
    trace::{Drift, QuoteState, Standing, impact::DecisionChanges, pairing},
};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Diff {
    /// Whether the manifests or their locks differ in anything other than a `source` key.
    pub(crate) changed: bool,
    pub(crate) regressions: Vec<Change>,
    pub(crate) fixes: Vec<Change>,
    pub(crate) other: Vec<Change>,
    /// Remarks about a manifest as a whole, such as a missing implementation. Each replaces a change for every row.
    pub(crate) notes: Vec<String>,
    /// The changes to the lock. It is empty unless both versions have a lock.
    lock: DecisionChanges,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Worse,
    Better,
    Neither,
}

struct Comparison<'a> {
    diff: Diff,
    conventions: &'a Conventions,
    /// The implementations that have results in both manifests.
    pairs: Vec<Pair<'a>>,
    old_ids: FxHashMap<&'a str, &'a Outcomes>,
    was_undeclared: FxHashSet<&'a CheckId>,
    /// Whether both manifests have results from the same reference implementation. If not, `status` cannot be compared.
    same_reference: bool,
    /// Whether the old manifest compared any quote with the spec. If not, no problem with a quote is known to be new.
    old_has_quotes: bool,
}

pub(crate) fn compare(old: &Manifest, new: &Manifest, lock: DecisionChanges, conventions: &Arc<Conventions>) -> Diff {
    let pairs = verdicts::pairs(old, new);
    let same_reference = match (old.implementations().first(), new.implementations().first()) {
        (Some(old), Some(new)) => pairs.contains(&(&old.name, &new.name)),
        (Some(only), None) | (None, Some(only)) if only.no_results => false,
        _ => [old, new].iter().all(|side| side.implementations.as_ref().is_none_or(|all| !all.is_empty())),
    };
    let diff = Diff {
        changed: !lock.is_empty() || without_sources(old) != without_sources(new),
        lock,
        notes: notes(old, new, &pairs, same_reference),
        ..Diff::default()
    };
    let old_has_quotes = old.spec_states().any(|spec| spec.quote != QuoteState::Unchecked);
    let mut comparison = Comparison {
        diff,
        conventions,
        pairs,
        old_ids: verdicts::by_id(old),
        was_undeclared: old.undeclared.iter().map(|each| &each.check).collect(),
        same_reference,
        old_has_quotes,
    };

    comparison.undeclared(old, new);
    comparison.citations(old, new);
    let has_topics = new.topics.is_some();
    let (old, new, empty) = (old.by_subject(conventions), new.by_subject(conventions), ManifestEntry::default());
    let subjects = old.keys().chain(new.keys()).filter(|subject| has_topics || subject.proposal().is_some());
    for subject in subjects.collect::<BTreeSet<_>>() {
        comparison.entries(subject, old.get(subject).unwrap_or(&&empty), new.get(subject).unwrap_or(&&empty));
    }
    comparison.diff
}

fn without_sources(manifest: &Manifest) -> Manifest {
    let mut manifest = Manifest { source: None, ..manifest.clone() };
    manifest.implementations.iter_mut().flatten().for_each(|each| each.source = None);
    manifest
}

fn notes(old: &Manifest, new: &Manifest, pairs: &[Pair], same_reference: bool) -> Vec<String> {
    if old.entries().next().is_none() && old.citations.is_empty() {
        return vec!["This is the first manifest.".to_owned()];
    }
    let renamed = pairs.iter().filter(|(was, is)| was != is);
    let mut notes: Vec<String> =
        renamed.map(|(was, is)| format!("{is} is compared with {was}, which seems to be its old name.")).collect();
    let is_paired = |name: &&str| pairs.iter().any(|(was, is)| was == name || is == name);
    for (side, other, name) in [(old, new, "old"), (new, old, "new")] {
        if side.implementations.is_none() && other.implementations.is_some() {
            notes.push(format!(
                "The {name} manifest has no verdicts, quotes or topics, so only the proposals' rows and their status are compared."
            ));
        } else {
            let absent: Vec<&str> = present(other).into_iter().filter(|name| !is_paired(name)).collect();
            let note = || {
                format!("Not compared, since the {name} manifest has no results for it: {}.", text::list(&absent, 20))
            };
            notes.extend((!absent.is_empty()).then(note));
        }
    }
    if !same_reference && old.implementations() != new.implementations() {
        notes.push("The manifests have different reference implementations, so `status` is not compared.".to_owned());
    }
    for each in new.implementations() {
        let known = old
            .implementations()
            .iter()
            .filter(|old| old.name == each.name)
            .flat_map(|old| &old.empty_scenarios)
            .collect::<BTreeSet<_>>();
        let crashed: Vec<&String> = each.empty_scenarios.iter().filter(|name| !known.contains(name)).collect();
        let note = || {
            format!(
                "{} left no results for {}: {}.",
                each.name,
                count(crashed.len(), "scenario"),
                text::list(&crashed, 10)
            )
        };
        notes.extend((!crashed.is_empty()).then(note));
    }
    notes
}

impl Comparison<'_> {
    fn record(&mut self, direction: Direction, change: Change) {
        match direction {
            Direction::Worse => self.diff.regressions.push(change),
            Direction::Better => self.diff.fixes.push(change),
            Direction::Neither => self.diff.other.push(change),
        }
    }

    fn entries(&mut self, subject: &Subject, old: &ManifestEntry, new: &ManifestEntry) {
        if old.yaml.is_none() && new.yaml.is_some() {
            let after = format!(
                "a file with {} and {}",
                count(new.requirements.len(), "check"),
                count(new.excluded.len(), "exclusion")
            );
            self.record(Direction::Neither, Change::of(Kind::File, Some(subject), "no file", &after));
            return new.rows().into_iter().for_each(|row| self.new_row(subject, row));
        }
        let (old, new) = (old.rows(), new.rows());
        let partners = pairing::pair(
            &old.iter().map(AnyRow::identity).collect::<Vec<_>>(),
            &new.iter().map(AnyRow::identity).collect::<Vec<_>>(),
        );
        for (&row, partner) in new.iter().zip(&partners) {
            self.rows(subject, partner.map(|at| old[at]), row);
        }
        for row in pairing::unpaired(old.len(), &partners).into_iter().map(|at| old[at]) {
            let direction = if row.check.is_some() { Direction::Worse } else { Direction::Neither };
            self.record(direction, change(Kind::Row, subject, row, role(row), "deleted"));
        }
    }

    fn rows(&mut self, subject: &Subject, old: Option<AnyRow>, new: AnyRow) {
        let Some(old) = old else {
            self.record(Direction::Neither, change(Kind::Row, subject, new, "no row", role(new)));
            return self.new_row(subject, new);
        };
        match (old.check, new.check) {
            (Some(before), Some(after)) => self.checks(subject, before, after, new),
            (Some(_), None) => self.record(Direction::Worse, change(Kind::Row, subject, old, role(old), role(new))),
            (None, Some(_)) => {
                self.record(Direction::Better, change(Kind::Row, subject, new, role(old), role(new)));
                self.new_check(subject, new);
            }
            (None, None) if role(old) != role(new) => {
                self.record(Direction::Neither, change(Kind::Row, subject, new, role(old), role(new)))
            }
            (None, None) if old.reason != new.reason => {
                self.record(Direction::Neither, change(Kind::Text, subject, new, "old reason", "new reason"))
            }
            (None, None) => {}
        }
        if words::normal(old.text) != words::normal(new.text) {
            let reworded = change(Kind::Text, subject, new, "old text", "new text");
            self.record(Direction::Neither, Change { context: Context::OldText(old.text.to_owned()), ..reworded });
        }
        if let Some((before, after)) = old.spec.zip(new.spec) {
            self.quotes(subject, (old.text, before), after, new);
        }
    }

    /// Records each implementation's changes of verdict on one check. Returns the direction of the reference's change,
    /// if it has one.
    fn verdicts(
        &mut self,
        old: Option<&Outcomes>,
        new: Option<&Outcomes>,
        about: &Change,
        row: Option<&CheckRow>,
    ) -> Option<Direction> {
        let mut told = None;
        for (at, pair) in self.pairs.clone().into_iter().enumerate() {
            for Shift { direction, before, after, scenario } in verdicts::shifts(old, new, pair) {
                told = told.or((at == 0 && scenario.is_none()).then_some(direction));
                let (implementation, doubt) = (
                    Some(pair.1.to_owned()),
                    if after == Verdict::Pass { row.and_then(|row| row.doubt(pair.1)) } else { None },
                );
                let is_told = direction == Direction::Worse && scenario.is_none();
                let context = if is_told { verdicts::context(old, new, pair, after) } else { Context::None };
                let (before, after) = (before.name().to_owned(), after.name().to_owned());
                let shift = Change { implementation, scenario, before, after, doubt, context, ..about.clone() };
                self.record(direction, shift);
            }
        }
        told
    }

    /// Compares the verdicts of the checks that have no row, including those that have disappeared from the results.
    fn undeclared(&mut self, old: &Manifest, new: &Manifest) {
        let new_ids = verdicts::by_id(new);
        let gone = old.undeclared.iter().filter(|each| !new_ids.contains_key(each.check.as_str()));
        for id in new.undeclared.iter().chain(gone).map(|each| &each.check) {
            let about = Change { check: Some(id.clone()), ..Change::of(Kind::Verdict, None, "", "") };
            self.verdicts(self.old_ids.get(id.as_str()).copied(), new_ids.get(id.as_str()).copied(), &about, None);
        }
    }

    fn new_check(&mut self, subject: &Subject, row: AnyRow) {
        if let Some(check) = row.check {
            // A check that failed before it had a row is reported again, because it now fails a known rule.
            let before = self.old_ids.get(check.check.as_str()).map(|&old| {
                if self.was_undeclared.contains(&check.check) { verdicts::without_failures(old) } else { old.clone() }
            });
            self.verdicts(
                before.as_ref(),
                Some(&check.outcomes),
                &change(Kind::Verdict, subject, row, "", ""),
                Some(check),
            );
        }
    }

    fn new_row(&mut self, subject: &Subject, row: AnyRow) {
        self.new_check(subject, row);
        if let Some(spec) = row.spec.filter(|spec| spec.drift().is_some() && self.old_has_quotes) {
            self.record(Direction::Worse, change(Kind::Quote, subject, row, "no row", drift(spec)));
        }
    }

    fn checks(&mut self, subject: &Subject, old: &CheckRow, new: &CheckRow, row: AnyRow) {
        if old.check != new.check {
            self.record(Direction::Neither, change(Kind::Row, subject, row, &format!("id {}", old.check), "renamed"));
        }
        // A change of status is not reported when the reference's change of verdict already shows it.
        let before =
            self.old_ids.get(new.check.as_str()).copied().filter(|_| old.check != new.check).unwrap_or(&old.outcomes);
        let told =
            self.verdicts(Some(before), Some(&new.outcomes), &change(Kind::Verdict, subject, row, "", ""), Some(new));
        match (old.status, new.status) {
            _ if !self.same_reference
                || (old.outcomes.results.is_some() != new.outcomes.results.is_some()
                    && is_hidden_from_upstream(old, new, self.conventions)) => {}
            (TestStatus::Tested, TestStatus::Untested) if told != Some(Direction::Worse) => {
                self.record(Direction::Worse, change(Kind::Status, subject, row, "tested", "untested"));
            }
            (TestStatus::Untested, TestStatus::Tested) if told.is_none() => {
                self.record(Direction::Better, change(Kind::Status, subject, row, "untested", "tested"));
            }
            _ => {}
        }
    }

    fn quotes(&mut self, subject: &Subject, (old_text, old): (&str, &SpecState), new: &SpecState, row: AnyRow) {
        let (before, after) = (drift(old), drift(new));
        // sep-trace 0.1 matched quotes less strictly. A quote that only fails the stricter match has not regressed.
        let is_only_stricter =
            old.standing.is_none() && new.standing() == Standing::Unconfirmed && old.quote.is_word_for_word();
        let direction = match (old.standing(), new.standing()) {
            (Standing::Retired, Standing::Retired) => return,
            (_, Standing::Retired) if row.check.is_some() => Direction::Worse,
            (Standing::Confirmed, Standing::Unchecked | Standing::Proposed) => Direction::Worse,
            (Standing::Unchecked, _) | (_, Standing::Unchecked | Standing::Retired) => Direction::Neither,
            _ if is_only_stricter => Direction::Neither,
            (Standing::Retired, Standing::Confirmed) => Direction::Better,
            (was, is) if was < is || new.drift().is_none_or(|now| old.drift().is_some_and(|then| then < now)) => {
                if is.needs_decision() { Direction::Neither } else { Direction::Better }
            }
            _ => Direction::Worse,
        };
        for revision in new.changed_in.keys().filter(|&each| old.changed_in.get(each) != new.changed_in.get(each)) {
            let after = format!("changed in {revision}");
            self.record(Direction::Worse, change(Kind::Quote, subject, row, "confirmed", &after));
        }
        let is_dead = |link| matches!(link, Link::NoAnchor | Link::NoPage);
        let quote = |after| {
            let words = |state: &SpecState, text: &str| state.current.clone().unwrap_or_else(|| text.to_owned());
            let (was, now, url) = (words(old, old_text), words(new, row.text), new.found.first().cloned());
            let is_told = new.standing().needs_decision() && new.quote != QuoteState::Gone;
            let context = if is_told { Context::Spec { was, now, url } } else { Context::None };
            Change { context, ..change(Kind::Quote, subject, row, before, after) }
        };
        if before != after {
            self.record(direction, quote(after));
        } else if old.standing.is_some() && new.standing().needs_decision() && !old.has_same_spec_text(new) {
            self.record(Direction::Worse, quote("changed again"));
        } else if old.link != new.link {
            let direction = if is_dead(new.link) && !is_dead(old.link) { Direction::Worse } else { Direction::Neither };
            self.record(direction, change(Kind::Link, subject, row, old.link.name(), new.link.name()));
        }
    }
}

/// Whether `conformance traceability` always calls this row untested. It ignores unit tests, and ids without a `sep-N-`
/// prefix.
fn is_hidden_from_upstream(old: &CheckRow, new: &CheckRow, conventions: &Conventions) -> bool {
    let mut scenarios = old.outcomes.scenarios.iter().chain(&new.outcomes.scenarios).flatten().peekable();
    conventions.proposal_of_check(&new.check).is_none()
        || (scenarios.peek().is_some() && scenarios.all(|name| name.starts_with(Leg::Test.name())))
}

fn role(row: AnyRow) -> &'static str {
    match (row.check, row.reason) {
        (Some(_), _) => "check",
        (None, Some(_)) => "exclusion",
        (None, None) => "unkeyed row",
    }
}

fn drift(spec: &SpecState) -> &'static str {
    match spec.drift() {
        Some(Drift::Keyword) => "keyword changed",
        Some(Drift::Rule) => "rule changed",
        Some(Drift::Reading) => "reading changed",
        Some(Drift::Moved) if spec.standing() == Standing::Unconfirmed => "moved, unconfirmed",
        Some(Drift::Gone) => "gone",
        Some(Drift::Reworded) => "reworded",
        Some(Drift::Cut) => "cut",
        Some(Drift::Moved) => "moved",
        None => spec.standing().name(),
    }
}
