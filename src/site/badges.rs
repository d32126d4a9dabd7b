//! The badges. One is green only when all that it counts passes and is confirmed.

use minijinja::context;
use rayon::prelude::*;

use super::{
    Site,
    implementation::{Kind, Report},
    marks::{Mark, Tone},
};
use crate::{
    error::Result,
    report::{escape, figures::Share},
    text::{self, count},
    trace::{FileId, TracedRow, score::Grade},
};

const NAME_CHARS: usize = 40;

pub(super) fn write(site: &Site) -> Result<()> {
    site.trace.par_files().try_for_each(|at| {
        badge(site, &site.addresses.subject_badge(at), &site.trace[at].subject.to_string(), of_subject(site, at))
    })?;
    site.reports.par_iter().enumerate().try_for_each(|(at, report)| {
        badge(site, &site.addresses.implementation_badge(at), &report.implementation.name, of_implementation(report))
    })
}

/// Its checks on the reference, as in the gate.
fn of_subject(site: &Site, at: FileId) -> (String, Tone) {
    let checks: Vec<_> = site.trace.rows_of(at).filter_map(TracedRow::as_check).collect();
    let Some(reference) = site.trace.implementations.first().filter(|each| each.has_results && !checks.is_empty())
    else {
        let lack = if checks.is_empty() {
            "no checks".to_owned()
        } else {
            format!("{}, no results", count(checks.len(), "check"))
        };
        return (lack, Tone::Missing);
    };
    let tones: Vec<Tone> = checks.iter().map(|&check| Mark::overall(check, reference).tone).collect();
    let passing = Share::of(&tones, |tone| matches!(tone, Tone::Pass | Tone::InDoubt));
    let having = |wanted: Tone| tones.iter().filter(|&&tone| tone == wanted).count();
    let mut runs = checks.iter().filter_map(|check| check.evidence(reference)).flat_map(|evidence| &evidence.runs);
    let has_gap =
        reference.has_unread_results || runs.any(|runs| reference.crashed().any(|trial| *trial == runs.trial));
    let (remark, tone) = match (having(Tone::Fail), having(Tone::InDoubt)) {
        (0, 0) if has_gap => (", some runs not read".to_owned(), Tone::Missing),
        (0, 0) => (String::new(), if passing.part == passing.whole { Tone::Pass } else { Tone::Missing }),
        (0, in_doubt) => (format!(", {in_doubt} in doubt"), Tone::InDoubt),
        (failing, _) => (format!(", {failing} fail"), Tone::Fail),
    };
    (format!("{passing} pass on {}{remark}", name(&reference.name)), tone)
}

/// Its newest score, or else its checks.
fn of_implementation(report: &Report) -> (String, Tone) {
    let violations = report.counted(Kind::Violation).number;
    let (value, is_green) = match report.scores.iter().find(|score| !score.legs.is_empty()) {
        _ if !report.implementation.has_results => ("no results".to_owned(), false),
        Some(score) => {
            let share = Share::of(score.legs.iter().flat_map(|leg| &leg.required), |each| each.grade == Grade::Passed);
            let assumed = if score.is_assumed() { ", assumed" } else { "" };
            (format!("{share} for {}{assumed}", score.revision), score.is_proven_full())
        }
        None => {
            let doubt = if report.in_doubt > 0 { format!(" ({} in doubt)", report.in_doubt) } else { String::new() };
            (format!("{} pass{doubt}", report.counted(Kind::Pass).number), report.is_spotless())
        }
    };
    match violations {
        0 => (value, if is_green { Tone::Pass } else { Tone::Missing }),
        _ => (format!("{value}, {}", count(violations, "violation")), Tone::Fail),
    }
}

/// XML cannot hold the two last characters of a plane's range, even escaped.
fn name(name: &str) -> String {
    text::shorten(&escape::line(name).replace(['\u{fffe}', '\u{ffff}'], ""), NAME_CHARS)
}

fn badge(site: &Site, path: &str, label: &str, (value, tone): (String, Tone)) -> Result<()> {
    let (label, value) = (name(label), escape::line(&value).to_string());
    // The text is stretched to this width, so it need not match the reader's font.
    let width = |text: &str| console::measure_text_width(text) * 25 / 4;
    let tone = match tone {
        Tone::Pass => "good",
        Tone::Fail => "bad",
        _ => "plain",
    };
    site.page(path, "badge.svg", context! { left => width(&label), right => width(&value), label, value, tone })
}
