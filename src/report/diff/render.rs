//! Formats a change report in the order in which a maintainer must act: the rules that changed under a row, the other
//! rules, new failures, fixes, and then the figures.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{
    ChangeReport,
    change::{Difference, QuoteChange, QuoteStatus, RowChange, VerdictChange},
    lock, rules,
    words::{self, MAX_RULE_CHARS, quoted},
};
use crate::{
    report::{
        document::{Bullet, Document, Line, Tone},
        manifest::TestStatus,
    },
    rows::Subject,
    spec::Link,
    text::{self, count, words::normal_of_marked},
    trace::{
        Drift, Standing,
        rules::{ChangedRule, Quoted, RuleEdit},
    },
};

const MAX_QUOTE_CHARS: usize = 160;
const MAX_MESSAGE_CHARS: usize = 300;
const MAX_TITLE_CHARS: usize = 80;
const MAX_SCENARIOS: usize = 3;

/// A row whose rule changed, with the change of its quote.
type ChangedRow<'a> = (&'a RowChange, &'a QuoteChange);

impl ChangeReport {
    /// Formats the report. `whole_report` is the address of the site's page that has it without any cuts.
    pub(crate) fn document(&self, whole_report: Option<&str>) -> Document {
        let mut document = Document::default();
        if !self.changed {
            document.paragraph(&self.title);
            return document;
        }
        let totals = rules::totals(&self.spec);
        let separator = if totals.is_empty() { "" } else { "; " };
        document.title(format!("{}{separator}{}", self.title, totals.join(", ")));
        if whole_report.is_some() {
            document
                .paragraph(Line::default().labelled_link("Read the whole report on the site", whole_report).text("."));
        }
        document.list(self.notes.iter().map(Line::from));

        let changed_rows: Vec<ChangedRow> =
            self.regressions.iter().filter_map(|change| Some((change, change.changed_rule()?))).collect();
        add_changed_rows(&mut document, &changed_rows);
        let shown = ShownTexts::new(&changed_rows);
        rules::add_to(&mut document, &self.spec, |rule| shown.has(rule));

        document.section("New failures", self.failures());
        let is_left = |change: &&RowChange| change.changed_rule().is_none() && change.new_failure().is_none();
        document.section("Other regressions", self.grouped(self.regressions.iter().filter(is_left), true));
        document.section("Fixed", self.grouped(&self.fixes, false));
        document.folded(format!("Other changes ({})", self.other.len()), self.grouped(&self.other, false));
        lock::add_to(&mut document, &self.lock);
        for (heading, table) in &self.tables {
            document.heading(heading);
            document.table(table.clone());
        }
        document.section("What to do", self.advice.iter().map(|text| Line::default().advice(text)));
        document
    }

    /// Makes one list item for each implementation and message, with the checks that now fail with it.
    fn failures(&self) -> Vec<Bullet> {
        let mut groups: IndexMap<_, Vec<(&RowChange, &VerdictChange)>> = IndexMap::new();
        for change in &self.regressions {
            if let Some(failure) = change.new_failure() {
                let key = (&failure.implementation, failure.after.name(), &failure.details.message);
                groups.entry(key).or_default().push((change, failure));
            }
        }
        let mut items = Vec::new();
        for ((implementation, after, message), same) in groups {
            let before = same[0].1.before;
            let has_one_past = same.iter().all(|(_, failure)| failure.before == before);
            let from = if has_one_past { format!(" from {}", before.name()) } else { String::new() };
            let message = message.as_ref().map(|message| quoted(message, MAX_MESSAGE_CHARS));
            items.push(Bullet {
                line: Line::from(format!("{implementation} went{from} to {after}")).detail(message.as_deref()),
                details: same.iter().map(|(change, failure)| failure_line(change, failure, !has_one_past)).collect(),
            });
        }
        items
    }

    /// Makes one list item for each group of a SEP's rows that changed in the same way. `with_text` adds their quotes.
    fn grouped<'a>(&self, changes: impl IntoIterator<Item = &'a RowChange>, with_text: bool) -> Vec<Bullet> {
        let mut groups: IndexMap<_, Vec<&RowChange>> = IndexMap::new();
        for change in changes {
            groups.entry((&change.subject, describe(&change.difference))).or_default().push(change);
        }
        groups.sort_by(|(one, _), _, (other, _), _| (one.is_none(), one).cmp(&(other.is_none(), other)));
        let item = |((subject, what), same): ((&Option<Subject>, String), Vec<&RowChange>)| {
            let name = subject.as_ref().map_or("Checks without a row".to_owned(), Subject::to_string);
            let mut line = Line::new(Tone::Strong, name);
            if let Some(title) = subject.as_ref().and_then(|subject| self.subject_titles.get(subject)) {
                line = line.text(format!(" {}", text::shorten(title, MAX_TITLE_CHARS)));
            }
            let number = if same.len() > 1 { format!(" ({})", same.len()) } else { String::new() };
            let details = same.iter().filter_map(|change| row_line(change, with_text)).collect();
            Bullet { line: line.text(format!(": {what}{number}")), details }
        };
        groups.into_iter().map(item).collect()
    }
}

fn failure_line(change: &RowChange, failure: &VerdictChange, names_old_verdict: bool) -> Line {
    // A cited test has no check id, so it goes by its source file.
    let file = || change.subject.as_ref().map(Subject::to_string).unwrap_or_default();
    let mut line = Line::new(Tone::Code, change.check.as_ref().map_or_else(file, ToString::to_string));
    if names_old_verdict {
        line = line.text(format!(" (was {})", failure.before.name()));
    }
    line = line.text(verdict_details(failure));
    line = match change.subject {
        Some(_) => line.detail(Some(&quoted(&change.text, MAX_QUOTE_CHARS))),
        None => line.text(", without a row"),
    };
    match &failure.details.url {
        Some(url) => line.text(" ").labelled_link("details", Some(url)),
        None => line,
    }
}

/// Lists the rows whose rules changed. Rows that share one change are one item, and those with a check come first.
fn add_changed_rows(document: &mut Document, rows: &[ChangedRow]) {
    let mut groups: IndexMap<_, Vec<ChangedRow>> = IndexMap::new();
    for (index, &(change, quote)) in rows.iter().enumerate() {
        let shared = quote.details.group_advice.as_ref();
        groups.entry(shared.ok_or(index)).or_default().push((change, quote));
    }
    let (of_checks, others): (Vec<_>, Vec<_>) =
        groups.into_values().partition(|group| group.iter().any(|(change, _)| change.check.is_some()));
    for (under, mut groups) in [("a check", of_checks), ("an exclusion or a citation", others)] {
        // The worst changes come first, so that they are still there when a long report is cut.
        groups.sort_by_key(|group| group[0].1.state.drift().unwrap_or(Drift::Reading));
        let heading = format!("Rules that changed under {under} ({})", groups.iter().map(Vec::len).sum::<usize>());
        document.section(heading, groups.iter().map(|group| changed_rows_item(group)));
    }
}

fn changed_rows_item(group: &[ChangedRow]) -> Bullet {
    let (change, quote) = group[0];
    let mut details = Vec::new();
    if let Some((was, now)) = &quote.texts {
        details.push(words::compared(was, now));
    }
    // The quote is needed unless the difference above shows its words.
    let is_quote_shown = quote.has_new_wording() && quote.texts.is_some();
    if group.len() == 1 && !is_quote_shown {
        details.push(Line::new(Tone::Faint, "The quote: ").text(quoted(&change.text, MAX_RULE_CHARS)));
    }
    details.extend(quote.details.commit.clone());
    let line = if let [(change, _)] = group {
        details
            .extend(quote.details.source.clone().map(|link| Line::new(Tone::Faint, "The check is at ").append(link)));
        row_name(change, quote).text(format!(": {}", describe(&change.difference)))
    } else {
        Line::from(format!("The same text changed around {}", count(group.len(), "quote")))
    };
    if let Some(advice) = quote.details.group_advice.as_ref().or(quote.details.advice.as_ref()) {
        details.push(Line::new(Tone::Faint, "To do: ").advice(advice));
    }
    if group.len() > 1 {
        for (change, quote) in group {
            let line = row_name(change, quote).detail(Some(&quoted(&change.text, MAX_QUOTE_CHARS)));
            details.push(match quote.details.source.clone() {
                Some(link) => line.text(" at ").append(link),
                None => line,
            });
        }
    }
    let urls =
        if matches!(quote.after, QuoteStatus::ChangedIn(_)) { &quote.old_state.found } else { &quote.state.found };
    Bullet { line: line.link_if(urls.first()), details }
}

/// Names a row by its check, or else by where it is written.
fn row_name(change: &RowChange, quote: &QuoteChange) -> Line {
    match (&change.check, &quote.details.origin, &change.subject) {
        (Some(check), ..) => Line::new(Tone::Code, check),
        (None, Some(origin), _) => Line::new(Tone::Code, origin),
        (None, None, subject) => Line::new(Tone::Strong, subject.as_ref().map_or(String::new(), Subject::to_string)),
    }
}

/// The old and the new normal words that are shown for the changed rows, by the URL of their section.
struct ShownTexts<'a>(FxHashMap<&'a str, Vec<[String; 2]>>);

impl<'a> ShownTexts<'a> {
    fn new(rows: &[ChangedRow<'a>]) -> Self {
        let mut shown: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        // The item of a group shows the difference of only one of its rows.
        for (change, quote) in rows.iter().filter(|(_, quote)| quote.details.group_advice.is_none()) {
            let texts = quote.texts.as_ref().map_or([&*change.text, ""], |(was, now)| [was, now]);
            for url in quote.old_state.found.iter().chain(&quote.state.found) {
                shown.entry(url).or_default().push(texts.map(normal_of_marked));
            }
        }
        Self(shown)
    }

    /// Whether a row's item shows this change of a rule. A rule that still needs a row is always listed by itself.
    fn has(&self, rule: &ChangedRule) -> bool {
        let (was, now) = match (rule.change, &rule.was) {
            (RuleEdit::Changed, Some(was)) => (normal_of_marked(was), normal_of_marked(&rule.text)),
            (RuleEdit::Removed, _) => (normal_of_marked(&rule.text), String::new()),
            _ => return false,
        };
        let mut texts = self.0.get(&*rule.url).into_iter().flatten();
        rule.quoted == Some(Quoted::Whole) && texts.any(|[old, new]| old.contains(&was) && new.contains(&now))
    }
}

/// Describes a change in words. Changes with the same description are listed together.
fn describe(difference: &Difference) -> String {
    match difference {
        Difference::FileAdded { checks, exclusions } => {
            format!("added a file with {} and {}", count(*checks, "check"), count(*exclusions, "exclusion"))
        }
        Difference::Verdict(VerdictChange { implementation, before, after, .. }) => {
            format!("{implementation} went from {} to {}", before.name(), after.name())
        }
        Difference::Status(TestStatus::Tested) => "the reference implementation now has a result".to_owned(),
        Difference::Status(TestStatus::Untested) => "the reference implementation no longer has a result".to_owned(),
        Difference::Quote(quote) if quote.before.is_none() => format!("in a new row, {}", describe_quote(quote)),
        Difference::Quote(quote) => describe_quote(quote),
        Difference::Link { after, .. } => describe_link(*after).to_owned(),
        Difference::RowAdded(role) => format!("{} added", role.name()),
        Difference::RowDeleted(role) => format!("{} deleted", role.name()),
        Difference::Role { before, after } => format!("{} changed to {}", before.name(), after.name()),
        Difference::Renamed { old_id } => format!("the check id {old_id} was renamed"),
        Difference::Vacuous { .. } => {
            "the check is vacuous: it passes against an implementation that does nothing".to_owned()
        }
        Difference::ReasonEdited => "the reason for the exclusion was edited".to_owned(),
        Difference::TextEdited { .. } => "the quote was edited".to_owned(),
    }
}

fn describe_link(link: Link) -> &'static str {
    match link {
        Link::Ok => "the link works now",
        Link::NoPage => "the linked page does not exist",
        Link::NoAnchor => "the linked section does not exist",
        Link::Redirected => "the link now goes through a redirect",
        Link::External => "the link was not checked",
    }
}

fn describe_quote(quote: &QuoteChange) -> String {
    let phrase = match &quote.after {
        QuoteStatus::Drifted(Drift::Keyword) => "the spec has a different keyword than the quote",
        QuoteStatus::Drifted(Drift::Rule) => "the spec has a different rule than the quote",
        QuoteStatus::Drifted(Drift::Reading) if !quote.has_new_wording() => {
            "the spec changed the text around the quote"
        }
        QuoteStatus::Drifted(Drift::Reading) => "the spec changed this sentence or the text around it",
        QuoteStatus::Drifted(Drift::Gone) => "the quoted sentence is gone from the spec",
        QuoteStatus::Drifted(Drift::Reworded) => "the spec says this in other words",
        QuoteStatus::Drifted(Drift::Cut) => "the quote leaves out part of its sentence",
        QuoteStatus::Drifted(Drift::Moved) => "the quoted sentence has moved to another section",
        QuoteStatus::MovedUnconfirmed => "the quoted sentence has moved, and needs a decision",
        QuoteStatus::ChangedAgain => "the spec changed this text again",
        QuoteStatus::ChangedIn(revision) => return format!("the rule is different in revision {revision}"),
        QuoteStatus::Settled(Standing::Confirmed) if quote.before == Some(QuoteStatus::Drifted(Drift::Moved)) => {
            "the link leads to the quoted sentence again"
        }
        QuoteStatus::Settled(standing) => return format!("now {}", standing.name()),
    };
    phrase.to_owned()
}

/// Names a row under the heading of its group, with whatever the heading does not say.
fn row_line(change: &RowChange, with_text: bool) -> Option<Line> {
    let text = quoted(&change.text, MAX_QUOTE_CHARS);
    let mut line = change.check.as_ref().map_or_else(|| Line::from(&text), |check| Line::new(Tone::Code, check));
    if let Difference::Verdict(verdict) = &change.difference {
        line = line.text(verdict_details(verdict));
    }
    if with_text && change.check.is_some() && !change.text.is_empty() {
        line = line.detail(Some(&text));
    }
    Some(match &change.difference {
        Difference::FileAdded { .. } => return None,
        Difference::TextEdited { old_text } => line.line_break().append(words::compared(old_text, &change.text)),
        Difference::Quote(quote) => match &quote.texts {
            Some((was, now)) => line.line_break().append(words::compared(was, now)).link_if(quote.state.found.first()),
            None if quote.after == QuoteStatus::Drifted(Drift::Moved) => line.link_if(quote.state.found.first()),
            None => line,
        },
        _ => line,
    })
}

/// Says where a verdict changed and what it means, as in " in server:ping, a violation".
fn verdict_details(verdict: &VerdictChange) -> String {
    let mut details = String::new();
    if let Some(scenario) = &verdict.scenario {
        details += &format!(" in {scenario}");
    } else if !verdict.scenarios.is_empty() {
        details += &format!(" in {}", text::list(&verdict.scenarios, MAX_SCENARIOS));
    }
    if let Some(is_violation) = verdict.is_violation {
        details += if is_violation { ", a violation" } else { ", not a violation" };
    }
    if let Some(doubt) = verdict.doubt {
        details += &format!(", {doubt}");
    }
    details
}
