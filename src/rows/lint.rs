//! Finds mistakes in requirement files that parse correctly. These checks need neither the spec nor any results.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Field, RequirementFile, Role, Row, Subject};
use crate::{
    finding::{Code, Finding},
    source::Place,
    text,
};

pub(super) fn within_file(file: &RequirementFile) -> Vec<Finding> {
    let mut findings = Vec::new();
    for row in &file.rows {
        let mut report = |code, span, message: &str, help: &str| {
            findings.push(Finding::new(code, file.source.place(span), message).help(help));
        };
        if matches!(row.role, Role::Unkeyed) {
            let help = "add `check: ID` or `excluded: REASON`; until then the row covers nothing";
            report(Code::UnkeyedRow, &row.span, "the row has neither `check` nor `excluded`", help);
        }
        if row.text.is_none() {
            report(Code::MissingText, &row.span, "the row has no `text`", "add `text` with the spec's sentence");
        }
        if file.url_of(row).is_none() && row.retired.is_none() {
            let help = "add `url` to the row, or `spec_url` to the file";
            report(Code::MissingUrl, &row.span, "the row has no link, so its quote cannot be checked", help);
        }
        if let Some(span) = row.todo() {
            report(Code::Todo, span, "the row still has a placeholder such as TODO", "finish the row, or remove it");
        }
        if let (Subject::Proposal(own, conventions), Some(check)) = (&file.subject, row.check_field())
            && let Some(other) = conventions.proposal_of_check(&check.value).filter(|number| number != own)
        {
            let kind = &conventions.proposal;
            let message = format!("the check id names {kind}-{other}, but this file is for {kind}-{own}");
            report(
                Code::ForeignId,
                &check.span,
                &message,
                &format!("correct the id, unless the two {kind}s share this check"),
            );
        }
    }
    findings.extend(unlinked_issues(file));
    findings
}

/// Reports exclusions whose reason mentions an issue although the row has no `issue` key. There is one finding for each
/// issue, however many rows mention it.
fn unlinked_issues(file: &RequirementFile) -> Vec<Finding> {
    let mut by_issue: IndexMap<&str, Vec<&Field>> = IndexMap::new();
    for (issue, reason) in file.rows.iter().filter_map(issue_only_in_reason) {
        by_issue.entry(issue).or_default().push(reason);
    }
    let report = |(issue, reasons): (&str, Vec<&Field>)| {
        let mut finding = Finding::new(
            Code::IssueInReason,
            file.source.place(&reasons[0].span),
            format!("the reason names {issue}, but the row has no `issue`"),
        );
        let lines: Vec<String> =
            reasons[1..].iter().map(|reason| file.source.line(reason.span.start).to_string()).collect();
        if !lines.is_empty() {
            finding = finding.note("also", format!("line {}", text::list(&lines, 20)));
        }
        finding.help("add it as `issue:`, so that the manifest and the site link it")
    };
    by_issue.into_iter().map(report).collect()
}

/// Returns the issue that an exclusion's reason mentions, and the reason, if the row has no `issue` key.
///
/// A mention is a link to an issue, or a number after a word such as "tracked". A bare `#12` could be a pull request or
/// a section.
fn issue_only_in_reason(row: &Row) -> Option<(&str, &Field)> {
    let (Role::Exclusion(reason), None) = (&row.role, &row.issue) else { return None };
    let words: Vec<&str> =
        reason.value.split_whitespace().map(|word| word.trim_matches(|c| "()[].,;:'\"".contains(c))).collect();
    let numbered = |word: &str, mark: &str| word.rsplit_once(mark).is_some_and(|(_, n)| n.parse::<u32>().is_ok());
    let announces =
        |word: &&str| ["track", "issue", "see", "block", "pending"].iter().any(|s| word.to_lowercase().starts_with(s));
    let names_issue = |&(at, word): &(usize, &&str)| {
        numbered(word, "/issues/") || (numbered(word, "#") && words[at.saturating_sub(3)..at].iter().any(announces))
    };
    words.iter().enumerate().find(names_issue).map(|(_, word)| (*word, reason))
}

/// Reports files that are about the same proposal or topic. `files` must be sorted by subject.
pub(super) fn across_files(files: &[Arc<RequirementFile>]) -> Vec<Finding> {
    let duplicates = files.windows(2).filter(|pair| pair[0].subject == pair[1].subject);
    let report = |pair: &[Arc<RequirementFile>]| {
        let message = format!("{} already has a requirement file, {}", pair[0].subject, pair[0].source.name);
        Finding::new(Code::DuplicateFile, Place::file(&pair[1].source.name), message).help("merge the two files")
    };
    duplicates.map(report).collect()
}
