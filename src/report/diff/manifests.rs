//! Compares two manifests, and sorts the differences into regressions, fixes and other changes.

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ChangeReport, Direction,
    change::{Difference, QuoteChange, QuoteStatus, RowChange, RowRole},
    details::QuoteDetails,
    tables,
    verdicts::{self, NamePair},
};
use crate::{
    conventions::Conventions,
    ids::CheckId,
    report::{
        manifest::{AnyRow, CheckRow, Manifest, ManifestEntry, Outcomes, SpecState, TestStatus},
        score, summary,
    },
    results::{Leg, Verdict},
    rows::Subject,
    spec::Link,
    text::{self, count, words},
    trace::{
        Drift, QuoteState, Standing,
        impact::DecisionChanges,
        pairing,
        proof::Proof,
        rules::{Quoted, RuleBook, RuleEdit, SpecChanges},
    },
};

pub(super) struct ManifestComparison<'a> {
    pub(super) report: ChangeReport,
    conventions: &'a Conventions,
    /// The implementations that have results in both manifests.
    pub(super) pairs: Vec<NamePair<'a>>,
    old_ids: FxHashMap<&'a str, &'a Outcomes>,
    was_undeclared: FxHashSet<&'a CheckId>,
    /// Whether both manifests have results from the same reference implementation. If not, `status` cannot be compared.
    same_reference: bool,
    /// Whether the old manifest compared any quote with the spec. If not, no problem with a quote is known to be new.
    old_has_quotes: bool,
    /// Whether the old manifest records any `proof`. If not, no vacuous check is known to be new.
    old_has_proofs: bool,
}

impl ChangeReport {
    /// Compares two manifests. `spec` says how their `statements` differ, and `lock` how the locks beside them do.
    pub(crate) fn of_manifests(
        old: &Manifest,
        new: &Manifest,
        spec: SpecChanges,
        lock: DecisionChanges,
        conventions: &Arc<Conventions>,
    ) -> Self {
        let changed = !lock.is_empty() || !spec.is_empty() || essentials(old) != essentials(new);
        if !changed {
            return Self { title: "No change.".to_owned(), ..Self::default() };
        }
        let pairs = verdicts::pairs(old, new);
        let same_reference = match (old.implementations().first(), new.implementations().first()) {
            (Some(old), Some(new)) => pairs.contains(&(&old.name, &new.name)),
            (Some(only), None) | (None, Some(only)) if only.no_results => false,
            _ => [old, new].iter().all(|side| side.implementations.as_ref().is_none_or(|all| !all.is_empty())),
        };
        let mut comparison = ManifestComparison {
            report: Self { changed, lock, spec, notes: notes(old, new, &pairs, same_reference), ..Self::default() },
            conventions,
            pairs,
            old_ids: verdicts::by_id(old),
            was_undeclared: old.undeclared.iter().map(|each| &each.check).collect(),
            same_reference,
            old_has_proofs: old.rows().iter().any(|row| row.check.is_some_and(|row| row.outcomes.proof.is_some())),
            old_has_quotes: old.spec_states().any(|spec| spec.quote != QuoteState::Unchecked),
        };
        comparison.compare_undeclared(old, new);
        comparison.compare_citations(old, new);
        let (before, after, empty) =
            (old.by_subject(conventions), new.by_subject(conventions), &ManifestEntry::default());
        for subject in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            // A manifest from `conformance traceability` has no topics, which does not mean that they were deleted.
            if new.topics.is_some() || subject.proposal().is_some() {
                let [was, is] = [&before, &after].map(|side| side.get(subject).copied().unwrap_or(empty));
                comparison.compare_entries(subject, was, is);
            }
        }

        let mut report = comparison.report;
        let titles =
            before.iter().chain(&after).filter_map(|(subject, entry)| Some((subject.clone(), entry.title.clone()?)));
        report.subject_titles = titles.collect();
        report.tables = tables::changed(old, new, conventions);
        report.summarise(old, new);
        report
    }

    /// Sets the title and the general advice.
    fn summarise(&mut self, old: &Manifest, new: &Manifest) {
        let fixes = if self.fixes.len() == 1 { "1 fix".to_owned() } else { format!("{} fixes", self.fixes.len()) };
        self.title = format!("Traceability: {}, {fixes}", count(self.regressions.len(), "regression"));
        if !self.other.is_empty() {
            self.title += &format!(", {}", count(self.other.len(), "other change"));
        }
        let has_no_row_change = self.regressions.is_empty() && self.fixes.is_empty() && self.other.is_empty();
        if has_no_row_change && self.notes.is_empty() && self.lock.is_empty() && self.spec.is_empty() {
            self.notes.push("Only details changed, such as links, scenarios or expected failures.".to_owned());
        }

        let undecided = new.spec_states().filter(|spec| spec.standing().needs_decision()).count();
        if undecided > 0 && self.regressions.iter().any(|change| matches!(change.difference, Difference::Quote(_))) {
            self.advice.push(format!(
                "{}, counting earlier changes. Run `sep-trace review`. Committing this manifest does not confirm them.",
                summary::need_decision(undecided, if new.citations.is_empty() { "row" } else { "quote" })
            ));
        }
        let has_moved = |change: &RowChange| matches!(&change.difference, Difference::Quote(quote) if quote.after == QuoteStatus::Drifted(Drift::Moved));
        if self.regressions.iter().any(has_moved) {
            self.advice.push("Run `sep-trace fix` to update the links to the sentences that moved.".to_owned());
        }
        if self.spec.rules.iter().any(|rule| rule.change == RuleEdit::Added && rule.quoted != Some(Quoted::Whole)) {
            let advice = "Give each new rule a check or an exclusion. `sep-trace review --uncovered URL` goes through those of a section.";
            self.advice.push(advice.to_owned());
        }
        if old.scores != new.scores && new.scores.iter().any(|score| score.assumed) {
            self.advice.push(score::WHY_ASSUMED.to_owned());
        }
    }
}

/// Copies a manifest without the keys whose change alone is no reason to commit it. The rules are compared separately.
fn essentials(manifest: &Manifest) -> Manifest {
    let statements = RuleBook { parts: manifest.statements.parts.clone(), rules: Vec::new() };
    let mut manifest = Manifest { source: None, statements, ..manifest.clone() };
    manifest.implementations.iter_mut().flatten().for_each(|each| each.source = None);
    manifest
}

fn notes(old: &Manifest, new: &Manifest, pairs: &[NamePair], same_reference: bool) -> Vec<String> {
    if old.entries().next().is_none() && old.citations.is_empty() && old.statements.is_empty() {
        return vec!["This is the first manifest.".to_owned()];
    }
    let renamed = pairs.iter().filter(|(was, is)| was != is);
    let mut notes: Vec<String> =
        renamed.map(|(was, is)| format!("{is} is compared with {was}, which seems to be its old name.")).collect();
    let is_paired = |name: &&str| pairs.iter().any(|(was, is)| was == name || is == name);
    for (side, other, name) in [(old, new, "old"), (new, old, "new")] {
        let absent: Vec<&str> = verdicts::with_results(other).into_iter().filter(|name| !is_paired(name)).collect();
        if side.implementations.is_none() && other.implementations.is_some() {
            notes.push(format!(
                "The {name} manifest has no verdicts, quotes or topics, so only the proposals' rows and their status are compared."
            ));
        } else if !absent.is_empty() {
            let absent = text::list(&absent, 20);
            notes.push(format!("Not compared, since the {name} manifest has no results for it: {absent}."));
        }
    }
    if !same_reference && old.implementations() != new.implementations() {
        notes.push("The manifests have different reference implementations, so `status` is not compared.".to_owned());
    }
    for each in new.implementations() {
        let earlier = old.implementations().iter().find(|old| old.name == each.name);
        let is_new = |scenario: &&String| earlier.is_none_or(|old| !old.empty_scenarios.contains(*scenario));
        let crashed: Vec<&String> = each.empty_scenarios.iter().filter(is_new).collect();
        if !crashed.is_empty() {
            let scenarios = count(crashed.len(), "scenario");
            notes.push(format!("{} left no results for {scenarios}: {}.", each.name, text::list(&crashed, 10)));
        }
    }
    notes.extend(unrecorded_rules(&old.statements, &new.statements));
    notes
}

/// Names the parts of the spec whose rules cannot be compared, because only one manifest records them.
fn unrecorded_rules(old: &RuleBook, new: &RuleBook) -> Vec<String> {
    let mut notes = Vec::new();
    for (side, other, name) in [(old, new, "old"), (new, old, "new")] {
        let recorded: FxHashMap<&str, bool> = side.parts.iter().map(|part| (&*part.name, part.recorded)).collect();
        let mut names = Vec::new();
        for part in other.recorded_parts() {
            let is_new_revision = name == "old" && part.revision.is_some() && !old.is_empty();
            if !recorded.get(&*part.name).copied().unwrap_or(is_new_revision) {
                names.push(&part.name);
            }
        }
        if !names.is_empty() {
            let names = text::list(&names, 10);
            notes.push(format!(
                "The rules of {names} are not compared, since the {name} manifest does not record them."
            ));
        }
    }
    notes
}

impl ManifestComparison<'_> {
    pub(super) fn record(&mut self, direction: Direction, subject: &Subject, row: AnyRow, difference: Difference) {
        self.report.record(direction, RowChange::new(subject, row, difference));
    }

    fn compare_entries(&mut self, subject: &Subject, old: &ManifestEntry, new: &ManifestEntry) {
        if old.yaml.is_none() && new.yaml.is_some() {
            let difference = Difference::FileAdded { checks: new.requirements.len(), exclusions: new.excluded.len() };
            let change = RowChange { subject: Some(subject.clone()), check: None, text: String::new(), difference };
            self.report.record(Direction::Neither, change);
            return new.rows().into_iter().for_each(|row| self.add_new_row(subject, row));
        }
        let (old, new) = (old.rows(), new.rows());
        let partners = pairing::pair(
            &old.iter().map(AnyRow::identity).collect::<Vec<_>>(),
            &new.iter().map(AnyRow::identity).collect::<Vec<_>>(),
        );
        for (&row, partner) in new.iter().zip(&partners) {
            if let Some(index) = *partner {
                self.compare_rows(subject, old[index], row);
            } else {
                self.record(Direction::Neither, subject, row, Difference::RowAdded(RowRole::of(row)));
                self.add_new_row(subject, row);
            }
        }
        for row in pairing::unpaired(old.len(), &partners).into_iter().map(|index| old[index]) {
            let direction = if row.check.is_some() { Direction::Worse } else { Direction::Neither };
            self.record(direction, subject, row, Difference::RowDeleted(RowRole::of(row)));
        }
    }

    fn compare_rows(&mut self, subject: &Subject, old: AnyRow, new: AnyRow) {
        let (before, after) = (RowRole::of(old), RowRole::of(new));
        let new_role = Difference::Role { before, after };
        match (old.check, new.check) {
            (Some(old_check), Some(new_check)) => self.compare_checks(subject, old_check, new_check, new),
            (Some(_), None) => self.record(Direction::Worse, subject, old, new_role),
            (None, Some(_)) => {
                self.record(Direction::Better, subject, new, new_role);
                self.add_new_check(subject, new);
            }
            (None, None) if before != after => self.record(Direction::Neither, subject, new, new_role),
            (None, None) if old.reason != new.reason => {
                self.record(Direction::Neither, subject, new, Difference::ReasonEdited);
            }
            (None, None) => {}
        }
        if words::normal(old.text) != words::normal(new.text) {
            self.record(Direction::Neither, subject, new, Difference::TextEdited { old_text: old.text.to_owned() });
        }
        self.compare_quotes(subject, old, new);
    }

    /// Records each implementation's changes of verdict on one check. Returns the direction of the reference's change,
    /// if it has one.
    fn compare_verdicts(
        &mut self,
        check: &CheckId,
        row: Option<(&Subject, AnyRow)>,
        old: Option<&Outcomes>,
        new: Option<&Outcomes>,
    ) -> Option<Direction> {
        let mut of_reference = None;
        for (index, &pair) in self.pairs.iter().enumerate() {
            for (direction, mut change) in verdicts::changes(old, new, pair) {
                if index == 0 && change.scenario.is_none() {
                    of_reference = Some(direction);
                }
                if change.after == Verdict::Pass {
                    change.doubt = row.and_then(|(_, row)| row.check?.doubt(pair.1));
                }
                let difference = Difference::Verdict(change);
                let change = match row {
                    Some((subject, row)) => RowChange::new(subject, row, difference),
                    None => RowChange { subject: None, check: Some(check.clone()), text: String::new(), difference },
                };
                self.report.record(direction, change);
            }
        }
        of_reference
    }

    /// Compares the verdicts of the checks that have no row, including those that have disappeared from the results.
    fn compare_undeclared(&mut self, old: &Manifest, new: &Manifest) {
        let new_ids = verdicts::by_id(new);
        let gone = old.undeclared.iter().filter(|each| !new_ids.contains_key(each.check.as_str()));
        for id in new.undeclared.iter().chain(gone).map(|each| &each.check) {
            self.compare_verdicts(id, None, self.old_ids.get(id.as_str()).copied(), new_ids.get(id.as_str()).copied());
        }
    }

    fn add_new_check(&mut self, subject: &Subject, row: AnyRow) {
        let Some(CheckRow { check, outcomes, .. }) = row.check else { return };
        // A check that failed before it had a row is reported again, because it now fails a known rule.
        let before = self.old_ids.get(check.as_str()).map(|&old| {
            if self.was_undeclared.contains(check) {
                Cow::Owned(verdicts::without_failures(old))
            } else {
                Cow::Borrowed(old)
            }
        });
        self.compare_verdicts(check, Some((subject, row)), before.as_deref(), Some(outcomes));
        self.compare_proofs(subject, row, None, outcomes.proof);
    }

    fn compare_proofs(&mut self, subject: &Subject, row: AnyRow, before: Option<Proof>, after: Option<Proof>) {
        if self.old_has_proofs && after == Some(Proof::Vacuous) && before != after {
            self.record(Direction::Worse, subject, row, Difference::Vacuous { before });
        }
    }

    pub(super) fn add_new_row(&mut self, subject: &Subject, row: AnyRow) {
        self.add_new_check(subject, row);
        if let Some(state) = row.spec
            && state.drift().is_some()
            && self.old_has_quotes
        {
            let change = quote_change(None, QuoteStatus::of(state), state);
            self.record(Direction::Worse, subject, row, Difference::Quote(change));
        }
    }

    fn compare_checks(&mut self, subject: &Subject, old: &CheckRow, new: &CheckRow, row: AnyRow) {
        let mut before = &old.outcomes;
        if old.check != new.check {
            self.record(Direction::Neither, subject, row, Difference::Renamed { old_id: old.check.clone() });
            before = self.old_ids.get(new.check.as_str()).copied().unwrap_or(before);
        }
        let of_reference = self.compare_verdicts(&new.check, Some((subject, row)), Some(before), Some(&new.outcomes));
        self.compare_proofs(subject, row, old.outcomes.proof, new.outcomes.proof);
        let has_one_from_upstream = old.outcomes.results.is_some() != new.outcomes.results.is_some();
        if !self.same_reference || (has_one_from_upstream && is_hidden_from_upstream(old, new, self.conventions)) {
            return;
        }
        // A change of status is not reported when the reference's change of verdict already shows it.
        match (old.status, new.status) {
            (TestStatus::Tested, TestStatus::Untested) if of_reference != Some(Direction::Worse) => {
                self.record(Direction::Worse, subject, row, Difference::Status(new.status));
            }
            (TestStatus::Untested, TestStatus::Tested) if of_reference.is_none() => {
                self.record(Direction::Better, subject, row, Difference::Status(new.status));
            }
            _ => {}
        }
    }

    pub(super) fn compare_quotes(&mut self, subject: &Subject, old_row: AnyRow, row: AnyRow) {
        let Some((old, new)) = old_row.spec.zip(row.spec) else { return };
        if old.standing() == Standing::Retired && new.standing() == Standing::Retired {
            return;
        }
        for (revision, digest) in &new.changed_in {
            if old.changed_in.get(revision) != Some(digest) {
                let before = Some(QuoteStatus::Settled(Standing::Confirmed));
                let change = quote_change(before, QuoteStatus::ChangedIn(revision.clone()), new);
                self.record(Direction::Worse, subject, row, Difference::Quote(change));
            }
        }

        let (before, after) = (QuoteStatus::of(old), QuoteStatus::of(new));
        let needs_decision = new.standing().needs_decision();
        let (direction, after) = if before != after {
            (direction_of_quote(old, new, row.check.is_some()), after)
        } else if old.standing.is_some() && needs_decision && !old.has_same_spec_text(new) {
            (Direction::Worse, QuoteStatus::ChangedAgain)
        } else {
            if old.link != new.link {
                let is_dead = |link| matches!(link, Link::NoAnchor | Link::NoPage);
                let direction =
                    if is_dead(new.link) && !is_dead(old.link) { Direction::Worse } else { Direction::Neither };
                self.record(direction, subject, row, Difference::Link { before: old.link, after: new.link });
            }
            return;
        };
        let mut change = quote_change(Some(before), after, new);
        change.old_state = old.clone();
        let (was, now) = (old.current.as_deref().unwrap_or(old_row.text), new.current.as_deref().unwrap_or(row.text));
        if needs_decision && new.quote != QuoteState::Gone && was != now {
            change.texts = Some((was.to_owned(), now.to_owned()));
        }
        self.record(direction, subject, row, Difference::Quote(change));
    }
}

fn quote_change(before: Option<QuoteStatus>, after: QuoteStatus, state: &SpecState) -> Box<QuoteChange> {
    let (state, details) = (state.clone(), QuoteDetails::default());
    Box::new(QuoteChange { before, after, texts: None, old_state: SpecState::default(), state, details })
}

fn direction_of_quote(old: &SpecState, new: &SpecState, has_check: bool) -> Direction {
    let (was, is) = (old.standing(), new.standing());
    // sep-trace 0.1 matched quotes less strictly. A quote that only fails the stricter match has not regressed.
    let is_only_stricter = old.standing.is_none() && is == Standing::Unconfirmed && old.quote.is_word_for_word();
    let has_milder_drift = new.drift().is_none_or(|now| old.drift().is_some_and(|then| then < now));
    match (was, is) {
        (_, Standing::Retired) if has_check => Direction::Worse,
        (Standing::Confirmed, Standing::Unchecked | Standing::Proposed) => Direction::Worse,
        (Standing::Unchecked, _) | (_, Standing::Unchecked | Standing::Retired) => Direction::Neither,
        _ if is_only_stricter => Direction::Neither,
        (Standing::Retired, Standing::Confirmed) => Direction::Better,
        (Standing::Changed, Standing::Gone) => Direction::Worse,
        _ if was >= is && !has_milder_drift => Direction::Worse,
        _ if is.needs_decision() => Direction::Neither,
        _ => Direction::Better,
    }
}

/// Whether `conformance traceability` always calls this row untested. It ignores unit tests, and ids without a `sep-N-`
/// prefix.
fn is_hidden_from_upstream(old: &CheckRow, new: &CheckRow, conventions: &Conventions) -> bool {
    let mut scenarios = old.outcomes.scenarios.iter().chain(&new.outcomes.scenarios).flatten().peekable();
    conventions.proposal_of_check(&new.check).is_none()
        || (scenarios.peek().is_some() && scenarios.all(|name| name.starts_with(Leg::Test.name())))
}
