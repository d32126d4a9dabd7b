//! The badges. One is green only when all that it counts passes and is confirmed.

use minijinja::context;
use rayon::prelude::*;

use super::Site;
use crate::{
    error::Result,
    report::{escape, summary::verdict_count},
    results::Verdict,
    text::{self, count},
    trace::{Implementation, Mark, Share, Trace, TracedFile},
};

const NAME_CHARS: usize = 40;

pub(super) fn write(site: &Site) -> Result<()> {
    site.trace.files.par_iter().try_for_each(|file| {
        let label = file.written.subject.to_string();
        badge(site, &site.addresses.subject_badge(file.id), &label, of_subject(site.trace, file))
    })?;
    site.trace.implementations.par_iter().try_for_each(|each| {
        badge(site, &site.addresses.implementation_badge(each.index), &each.name, of_implementation(each))
    })
}

/// The results of a file's checks on the reference implementation, which are those that its gate goes by.
fn of_subject(trace: &Trace, file: &TracedFile) -> (String, Mark) {
    let checks = trace.rows_of(file).iter().filter(|row| row.check().is_some()).count();
    let (reference, counts) = match trace.implementations.first() {
        _ if checks == 0 => return ("no checks".to_owned(), Mark::Missing),
        Some(reference) if reference.has_results => (reference, &file.results[reference.index]),
        _ => return (format!("{}, no results", count(checks, "check")), Mark::Missing),
    };
    let (remark, mark) = if counts.violations > 0 {
        (format!(", {} fail", counts.violations), Mark::Violation)
    } else if counts.in_doubt > 0 {
        (format!(", {} in doubt", counts.in_doubt), Mark::InDoubt)
    } else if file.unknown_results.is_some() {
        (", some runs not read".to_owned(), Mark::Missing)
    } else if counts.of(Verdict::NotApplicable) > 0 {
        (format!(", {}", verdict_count(counts, Verdict::NotApplicable)), Mark::Missing)
    } else {
        (String::new(), if counts.of(Verdict::Pass) == checks { Mark::Pass } else { Mark::Missing })
    };
    let Share { part, whole } = counts.passing();
    (format!("{part} of {whole} pass on {}{remark}", name(&reference.name)), mark)
}

/// The score of the newest claimed revision, or without requirement sets the count of passing checks.
fn of_implementation(implementation: &Implementation) -> (String, Mark) {
    let (value, is_green) = match implementation.scores.iter().rfind(|score| !score.legs.is_empty()) {
        _ if !implementation.has_results => ("no results".to_owned(), false),
        Some(score) if score.legs.iter().all(|leg| !leg.is_run) => (format!("not run for {}", score.revision), false),
        Some(score) => {
            let passed: Share = score.legs.iter().filter(|leg| leg.is_run).map(|leg| leg.passed).sum();
            let mut value = format!("{passed} for {}", score.revision);
            value
                .extend(score.legs.iter().filter(|leg| !leg.is_run).map(|leg| format!(", {} not run", leg.leg.name())));
            (value + if score.is_assumed() { ", assumed" } else { "" }, score.is_proven())
        }
        None => (verdict_count(&implementation.counts, Verdict::Pass), implementation.is_spotless),
    };
    match implementation.counts.violations {
        0 => (value, if is_green { Mark::Pass } else { Mark::Missing }),
        violations => (format!("{value}, {}", count(violations, "violation")), Mark::Violation),
    }
}

/// XML cannot hold the two last characters of a plane's range, even escaped.
fn name(name: &str) -> String {
    text::shorten(&escape::line(name).replace(['\u{fffe}', '\u{ffff}'], ""), NAME_CHARS)
}

fn badge(site: &Site, path: &str, label: &str, (value, mark): (String, Mark)) -> Result<()> {
    let (label, value) = (name(label), escape::line(&value).to_string());
    // The text is stretched to this width, so it need not match the reader's font.
    let width = |text: &str| console::measure_text_width(text) * 25 / 4;
    let tone = match mark {
        Mark::Pass => "good",
        Mark::Violation => "bad",
        _ => "plain",
    };
    site.page(path, "badge.svg", context! { left => width(&label), right => width(&value), label, value, tone })
}
