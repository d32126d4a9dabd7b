//! Formats the rules that the spec gained, lost or changed. The change report and the site's history both use this.

use super::words::{self, MAX_RULE_CHARS};
use crate::{
    report::document::{Bullet, Document, Line, Tone},
    text::{self, count},
    trace::rules::{ChangedRule, NewRevision, Quoted, RuleEdit, SpecChanges},
};

const MAX_CHECKS: usize = 3;

/// The sections of the report, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RuleSection {
    NewWithoutRow,
    Weakened,
    Removed,
    Changed,
    NewWithRow,
}

impl RuleSection {
    fn of(rule: &ChangedRule) -> Self {
        match rule.change {
            RuleEdit::Added if rule.quoted == Some(Quoted::Whole) => Self::NewWithRow,
            RuleEdit::Added => Self::NewWithoutRow,
            RuleEdit::Changed if rule.is_weakened => Self::Weakened,
            RuleEdit::Changed => Self::Changed,
            RuleEdit::Removed => Self::Removed,
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::NewWithoutRow => "New rules without a row",
            Self::Weakened => "Weakened rules",
            Self::Removed => "Rules that were removed, or are no longer a MUST or SHOULD",
            Self::Changed => "Changed rules",
            Self::NewWithRow => "New rules that already have a row",
        }
    }
}

/// Counts the changes in phrases such as "new revision 2026-03-01" and "2 rules added".
pub(crate) fn totals(changes: &SpecChanges) -> Vec<String> {
    let mut totals: Vec<String> =
        changes.new_revisions.iter().map(|new| format!("new revision {}", new.revision)).collect();
    for (change, verb) in [(RuleEdit::Added, "added"), (RuleEdit::Changed, "changed"), (RuleEdit::Removed, "removed")] {
        let number = changes.rules.iter().filter(|rule| rule.change == change).count();
        if number > 0 {
            totals.push(format!("{} {verb}", count(number, "rule")));
        }
    }
    totals
}

/// Adds the new revisions and the changed rules to a document, apart from the rules that it `shows_already`.
pub(crate) fn add_to(document: &mut Document, changes: &SpecChanges, shows_already: impl Fn(&ChangedRule) -> bool) {
    let mut rules: Vec<&ChangedRule> = changes.rules.iter().filter(|rule| !shows_already(rule)).collect();
    rules.sort_by_key(|rule| RuleSection::of(rule));
    for new in &changes.new_revisions {
        let own: Vec<_> = rules.extract_if(.., |rule| rule.revisions == std::slice::from_ref(&new.revision)).collect();
        document.heading(format!("New revision {}", new.revision));
        document.paragraph(describe_revision(new, own.len()));
        document.list(by_url(&own, true));
    }
    for same in rules.chunk_by(|one, next| RuleSection::of(one) == RuleSection::of(next)) {
        let section = RuleSection::of(same[0]);
        document.section(format!("{} ({})", section.heading(), same.len()), by_url(same, false));
    }
}

fn describe_revision(new: &NewRevision, differences: usize) -> Line {
    let line = Line::default().link(&new.url);
    let Some(origin) = &new.cut_from else { return line };
    match differences {
        0 => line.text(format!(" was cut from {origin}, and has no changes of its own.")),
        _ => line.text(format!(" was cut from {origin}, and differs from it in {}:", count(differences, "rule"))),
    }
}

/// Makes one list item for each section of the spec, with its rules under it.
fn by_url(rules: &[&ChangedRule], names_change: bool) -> Vec<Bullet> {
    let item = |same: &[&ChangedRule]| {
        let mut line = Line::default().link(&same[0].url);
        if let [others @ .., _] = &same[0].revisions[..]
            && !others.is_empty()
        {
            line = line.toned(Tone::Faint, format!(" (also in {})", text::join(others)));
        }
        Bullet { line, details: same.iter().map(|rule| describe_rule(rule, names_change)).collect() }
    };
    rules.chunk_by(|one, next| (&one.url, &one.revisions) == (&next.url, &next.revisions)).map(item).collect()
}

fn describe_rule(rule: &ChangedRule, names_change: bool) -> Line {
    let mut line = match rule.change {
        RuleEdit::Added if names_change => Line::new(Tone::Faint, "Added: "),
        RuleEdit::Removed if names_change => Line::new(Tone::Faint, "Removed: "),
        _ => Line::default(),
    };
    line = match &rule.was {
        Some(was) => line.append(words::compared(was, &rule.text)),
        None => line.text(words::quoted(&rule.text, MAX_RULE_CHARS)),
    };
    let mut remarks = Vec::new();
    if !rule.checks.is_empty() {
        let checks: Vec<&str> = rule.checks.iter().map(|id| id.as_str()).collect();
        remarks.push(format!("checked by {}", text::list(&checks, MAX_CHECKS)));
    }
    if rule.quoted == Some(Quoted::Part) && rule.change != RuleEdit::Removed {
        remarks.push("a row quotes only part of it".to_owned());
    }
    if rule.is_repeat {
        remarks.push("the spec has the same words in another place".to_owned());
    }
    if remarks.is_empty() { line } else { line.toned(Tone::Faint, format!(" ({})", remarks.join("; "))) }
}
