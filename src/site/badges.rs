//! Writes an SVG badge for each SEP, topic and implementation. A badge is green only when every check that it counts
//! passes and has a confirmed row.

use minijinja::context;
use rayon::prelude::*;

use super::SiteContext;
use crate::{
    error::Result,
    report::{escape, summary::verdict_count},
    results::Verdict,
    text::{self, count},
    trace::{Implementation, Mark, Share, Trace, TracedFile, implementation::Score},
};

const MAX_NAME_CHARS: usize = 40;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    site.trace.files.par_iter().try_for_each(|file| {
        let label = file.written.subject.to_string();
        write_badge(site, &site.addresses.subject_badge(file.id), &label, subject_status(site.trace, file))
    })?;
    site.trace.implementations.par_iter().try_for_each(|each| {
        write_badge(site, &site.addresses.implementation_badge(each.index), &each.name, implementation_status(each))
    })
}

/// Returns the text and the colour of a SEP's or topic's badge. Like the gate, the badge shows the results of the
/// reference implementation.
fn subject_status(trace: &Trace, file: &TracedFile) -> (String, Mark) {
    let checks = trace.rows_of(file).iter().filter(|row| row.check().is_some()).count();
    let (reference, counts) = match trace.implementations.first() {
        _ if checks == 0 => return ("no checks".to_owned(), Mark::Missing),
        Some(reference) if reference.has_results => (reference, &file.results[reference.index]),
        _ => return (format!("{}, no results", count(checks, "check")), Mark::Missing),
    };
    let vacuous = trace.rows_of(file).iter().filter(|row| trace.has_vacuous_check(row)).count();
    let (remark, mark) = if counts.violations > 0 {
        (format!(", {} fail", counts.violations), Mark::Violation)
    } else if counts.in_doubt > 0 {
        (format!(", {} in doubt", counts.in_doubt), Mark::InDoubt)
    } else if vacuous > 0 {
        (format!(", {vacuous} vacuous"), Mark::InDoubt)
    } else if file.unknown_results.is_some() {
        (", some runs not read".to_owned(), Mark::Missing)
    } else if counts.of(Verdict::NotApplicable) > 0 {
        (format!(", {}", verdict_count(counts, Verdict::NotApplicable)), Mark::Missing)
    } else {
        (String::new(), if counts.of(Verdict::Pass) == checks { Mark::Pass } else { Mark::Missing })
    };
    let Share { part, whole } = counts.passing();
    (format!("{part} of {whole} pass on {}{remark}", printable_name(&reference.name)), mark)
}

/// Returns the text and the colour of an implementation's badge. The badge shows the score for the newest revision that
/// the implementation claims. Without a requirement set there is no score, and it shows how many checks pass.
fn implementation_status(implementation: &Implementation) -> (String, Mark) {
    let newest_score = implementation.scores.iter().rfind(|score| !score.legs.is_empty());
    let (text, is_green) = if !implementation.has_results {
        ("no results".to_owned(), false)
    } else if let Some(score) = newest_score {
        (describe_score(score), score.is_proven())
    } else {
        (verdict_count(&implementation.counts, Verdict::Pass), implementation.is_spotless)
    };
    match implementation.counts.violations {
        0 => (text, if is_green { Mark::Pass } else { Mark::Missing }),
        violations => (format!("{text}, {}", count(violations, "violation")), Mark::Violation),
    }
}

fn describe_score(score: &Score) -> String {
    let (run, not_run): (Vec<_>, Vec<_>) = score.legs.iter().partition(|leg| leg.is_run);
    if run.is_empty() {
        return format!("not run for {}", score.revision);
    }
    let passed: Share = run.iter().map(|leg| leg.passed).sum();
    let mut text = format!("{passed} for {}", score.revision);
    for leg in not_run {
        text += &format!(", {} not run", leg.leg.name());
    }
    if score.is_assumed() {
        text += ", assumed";
    }
    text
}

/// Shortens a name to fit a badge, and removes the characters that XML forbids even when they are escaped.
fn printable_name(name: &str) -> String {
    text::shorten(&escape::line(name).replace(['\u{fffe}', '\u{ffff}'], ""), MAX_NAME_CHARS)
}

fn write_badge(site: &SiteContext, path: &str, label: &str, (value, mark): (String, Mark)) -> Result<()> {
    let (label, value) = (printable_name(label), escape::line(&value).to_string());
    // The text is stretched to this width, so it need not match the reader's font.
    let width = |text: &str| console::measure_text_width(text) * 25 / 4;
    let tone = match mark {
        Mark::Pass => "good",
        Mark::Violation => "bad",
        _ => "plain",
    };
    site.write_page(path, "badge.svg", context! { left => width(&label), right => width(&value), label, value, tone })
}
