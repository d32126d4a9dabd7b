//! Records the spec's MUSTs and SHOULDs in a `RuleBook`, and compares two books. `diff` and `impact` both use this.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Judge,
    locate::{Wording, earlier_wordings},
};
use crate::{
    ids::CheckId,
    spec::{self, AreaId, AreaKind, Statement},
    text::{diff, keyword::Level, words},
    trace::{
        pairing,
        rules::{ChangedRule, NewRevision, Quoted, RecordedRule, RuleBook, RuleEdit, RulePlace, SpecChanges, SpecPart},
    },
};

/// One statement of the spec. Sorting these brings the copies of a rule together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FoundRule<'a> {
    text: Cow<'a, str>,
    level: Level,
    place: RulePlace,
    /// The position of the statement's revision or document among the book's parts.
    part: usize,
}

impl Judge {
    /// Makes the manifest's book. It has the revisions and documents that the overview shows, and the newest revision.
    pub(crate) fn rules_for_manifest(&self) -> RuleBook {
        let spec = &self.trace.spec;
        let mut areas: BTreeSet<AreaId> = self.trace.cited_pages.iter().map(|&page| spec[page].area).collect();
        areas.retain(|&area| !matches!(spec[area].kind, AreaKind::Proposal(_) | AreaKind::Aside));
        let newest: Vec<AreaId> = areas.iter().filter_map(|&area| spec.sibling_revisions(area).last()).collect();
        areas.extend(newest);
        self.rule_book(&areas)
    }

    /// Records the rules of some areas, and the names of all revisions. Pages that cannot be read are passed over, so
    /// the caller must have reported them.
    pub(super) fn rule_book(&self, areas: &BTreeSet<AreaId>) -> RuleBook {
        let spec = &self.trace.spec;
        let (mut parts, mut names) = (Vec::<SpecPart>::new(), FxHashSet::default());
        let mut found = Vec::new();
        for id in spec.areas() {
            let (area, recorded) = (&spec[id], areas.contains(&id));
            let url = spec::page_url(spec.site_url(id), &area.route);
            let short_name = match &area.kind {
                AreaKind::Revision(revision) => revision.to_string(),
                _ if !recorded => continue,
                AreaKind::Proposal(number) => self.trace.proposal(*number).to_string(),
                _ if area.route.is_empty() => "spec".to_owned(),
                _ => area.route.clone(),
            };
            let name = if names.insert(short_name.clone()) { short_name } else { format!("{short_name} at {url}") };
            if recorded {
                let (mut pages, _) = spec.read_each(area.files());
                pages.retain(|&page| !spec.is_proposal(page) || matches!(area.kind, AreaKind::Proposal(_)));
                let statements: Vec<Statement> =
                    self.trace.statements_on(&pages).filter(|each| each.level.needs_row()).collect();
                let record = |each: Statement| FoundRule {
                    text: each.text(spec),
                    level: each.level,
                    place: self.place_of_rule(each, &url),
                    part: parts.len(),
                };
                found.par_extend(statements.into_par_iter().map(record));
            }
            parts.push(SpecPart { name, url, revision: area.revision().cloned(), recorded });
        }
        found.par_sort_unstable();
        let mut rules: Vec<RecordedRule> = Vec::new();
        for same_rule in found.chunk_by(|one, other| one.text == other.text && one.level == other.level) {
            let places = same_rule.chunk_by(|one, other| one.place == other.place).map(|same_place| RulePlace {
                parts: same_place.iter().map(|each| parts[each.part].name.clone()).collect(),
                ..same_place[0].place.clone()
            });
            let FoundRule { text, level, .. } = &same_rule[0];
            let mut rule = RecordedRule { text: text.to_string(), level: *level, places: places.collect() };
            rule.places.shrink_to_fit();
            rules.push(rule);
        }
        RuleBook { parts, rules }
    }

    fn place_of_rule(&self, Statement { id, .. }: Statement, part_url: &str) -> RulePlace {
        let url = self.trace.spec.url_of(id);
        let quoted = if self.is_rule_covered(id, |_, _| true) {
            Some(Quoted::Whole)
        } else if self.trace.is_partly_quoted(id) {
            Some(Quoted::Part)
        } else {
            None
        };
        let checks: BTreeSet<&CheckId> = self.trace.claims_on(id).filter_map(|(claim, _)| claim.check()).collect();
        RulePlace {
            at: url.strip_prefix(part_url).unwrap_or(&url).to_owned(),
            parts: Vec::new(),
            quoted,
            checks: checks.into_iter().cloned().collect(),
        }
    }
}

/// One rule in one section of one part.
#[derive(Clone, Copy)]
struct Occurrence<'a> {
    rule: &'a RecordedRule,
    place: &'a RulePlace,
    /// The rule's text without the letter case and punctuation that do not matter.
    key: &'a str,
}

/// Lists the rules that were added, removed or changed. A part is compared only if both books record it, except that a
/// new revision is compared with the newest revision of the old book.
pub(crate) fn compare(old: &RuleBook, new: &RuleBook) -> SpecChanges {
    let mut changes = SpecChanges::default();
    if old.is_empty() {
        return changes;
    }
    let [old_keys, new_keys] =
        [old, new].map(|book| book.rules.par_iter().map(|rule| diff::key(&rule.text)).collect::<Vec<_>>());
    let (old_rules, new_rules) = (by_part(old, &old_keys), by_part(new, &new_keys));
    let old_parts: FxHashMap<&str, &SpecPart> = old.parts.iter().map(|part| (&*part.name, part)).collect();
    let mut merged: BTreeMap<_, ChangedRule> = BTreeMap::new();
    for part in &new.parts {
        let same = old_parts.get(&*part.name).copied();
        let before = same.or_else(|| origin_of(part, old)).filter(|before| before.recorded && part.recorded);
        if let (None, Some(revision)) = (same, part.revision.clone()) {
            let cut_from = before.and_then(|before| before.revision.clone());
            changes.new_revisions.push(NewRevision { revision, url: part.url.clone(), cut_from });
        }
        let Some(before) = before else { continue };
        let [was, is] = [(&old_rules, before), (&new_rules, part)]
            .map(|(rules, part)| rules.get(&*part.name).map_or(&[][..], Vec::as_slice));
        for (at, mut rule) in compare_part(was, is, part) {
            // One edit that was made in several revisions is listed once.
            let family = family_of(part).unwrap_or(&part.name);
            let key = (family, at, rule.change, rule.text.clone(), rule.was.clone());
            if let Some(earlier) = merged.remove(&key) {
                rule.revisions.splice(..0, earlier.revisions);
                rule.revisions.dedup();
                rule.checks.extend(earlier.checks);
            }
            rule.checks.sort();
            rule.checks.dedup();
            merged.insert(key, rule);
        }
    }
    changes.rules = merged.into_values().collect();
    changes.rules.sort_by(|one, other| one.url.cmp(&other.url));
    changes
}

/// The URL that a revision shares with the other revisions of the same spec.
fn family_of(part: &SpecPart) -> Option<&str> {
    part.url.strip_suffix(&**part.revision.as_ref()?)
}

/// Finds the revision that a new one was cut from: the draft, or else the newest revision before it.
fn origin_of<'a>(part: &SpecPart, old: &'a RuleBook) -> Option<&'a SpecPart> {
    let family = family_of(part)?;
    let may_be_origin = |other: &&SpecPart| {
        let is_draft = other.revision.as_ref().is_some_and(|revision| revision.is_draft());
        family_of(other) == Some(family) && (is_draft || other.revision < part.revision)
    };
    old.parts.iter().filter(may_be_origin).max_by_key(|other| &other.revision)
}

fn by_part<'a>(book: &'a RuleBook, keys: &'a [String]) -> FxHashMap<&'a str, Vec<Occurrence<'a>>> {
    let mut by_part: FxHashMap<&str, Vec<Occurrence>> = FxHashMap::default();
    for (rule, key) in book.rules.iter().zip(keys) {
        for place in &rule.places {
            for part in &place.parts {
                by_part.entry(part).or_default().push(Occurrence { rule, place, key });
            }
        }
    }
    by_part
}

/// Compares the rules of one part. Each change comes with its section's address within the part.
fn compare_part<'a>(old: &[Occurrence<'a>], new: &[Occurrence<'a>], part: &SpecPart) -> Vec<(&'a str, ChangedRule)> {
    // Copies of one sentence are paired within a section first and then within a page, so that the right copy is left.
    let (mut lost, mut gained) = (old.to_vec(), new.to_vec());
    drop_pairs(&mut lost, &mut gained, |at| at);
    drop_pairs(&mut lost, &mut gained, |at| at.split_once('#').map_or(at, |(page, _)| page));
    drop_pairs(&mut lost, &mut gained, |_| "");

    let [lost_words, gained_words] =
        [&lost, &gained].map(|side| side.iter().map(|each| words::normal(&each.rule.text)).collect::<Vec<_>>());
    let [lost_wordings, gained_wordings] = [(&lost, &lost_words), (&gained, &gained_words)].map(|(side, words)| {
        side.iter().zip(words).map(|(each, words)| Wording { words, section: &each.place.at }).collect::<Vec<_>>()
    });
    let partners = earlier_wordings(&lost_wordings, &gained_wordings);

    let [old_keys, new_keys] = [old, new].map(|side| side.iter().map(|each| each.key).collect::<FxHashSet<_>>());
    let describe = |change, Occurrence { rule, place, key }: Occurrence<'a>, earlier: Option<Occurrence>| {
        let described = ChangedRule {
            change,
            revisions: part.revision.iter().cloned().collect(),
            level: rule.level,
            text: rule.text.clone(),
            was: earlier.map(|earlier| earlier.rule.text.clone()),
            url: if spec::is_web_url(&place.at) { place.at.clone() } else { format!("{}{}", part.url, place.at) },
            checks: place.checks.iter().chain(earlier.iter().flat_map(|each| &each.place.checks)).cloned().collect(),
            quoted: place.quoted,
            is_repeat: earlier.is_none() && old_keys.contains(key) && new_keys.contains(key),
            is_weakened: earlier.is_some_and(|earlier| earlier.rule.level > rule.level),
        };
        (place.at.as_str(), described)
    };
    let mut changes = Vec::new();
    for (&rule, partner) in gained.iter().zip(&partners) {
        let change = if partner.is_some() { RuleEdit::Changed } else { RuleEdit::Added };
        changes.push(describe(change, rule, partner.map(|index| lost[index])));
    }
    for index in pairing::unpaired(lost.len(), &partners) {
        changes.push(describe(RuleEdit::Removed, lost[index], None));
    }
    changes
}

/// Removes from both lists each pair of rules that have the same words, level and `scope` of their address.
fn drop_pairs<'a>(old: &mut Vec<Occurrence<'a>>, new: &mut Vec<Occurrence<'a>>, scope: fn(&str) -> &str) {
    let identity = |each: &Occurrence<'a>| (each.key, each.rule.level, scope(&each.place.at));
    let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, each) in old.iter().enumerate() {
        waiting.entry(identity(each)).or_default().push(index);
    }
    new.retain(|each| waiting.get_mut(&identity(each)).and_then(Vec::pop).is_none());
    let left: BTreeSet<usize> = waiting.into_values().flatten().collect();
    *old = left.into_iter().map(|index| old[index]).collect();
}
