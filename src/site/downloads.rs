//! The manifest, the CSV and the badges.

use minijinja::context;
use rayon::prelude::*;

use super::Site;
use crate::{
    error::Result,
    report::{
        escape,
        figures::{Share, Verdicts},
    },
    results::Verdict,
    text,
    trace::{
        TracedRow,
        coverage::State,
        score::{Grade, Score},
    },
};

pub(super) fn write(site: &Site) -> Result<()> {
    let trace = site.trace;
    (site.sink)("traceability.json", site.content.manifest.as_bytes())?;
    (site.sink)("traceability.csv", csv(site).as_bytes())?;
    trace.par_files().try_for_each(|at| {
        let checked =
            Share::of(trace.rows_of(at).filter(|row| row.check().is_some()), |row| row.state() == State::Checked);
        let tone = if checked.whole > 0 && checked.part == checked.whole { "good" } else { "plain" };
        badge(
            site,
            &site.addresses.subject_badge(at),
            &trace[at].subject.to_string(),
            &format!("{checked} checked"),
            tone,
        )
    })?;
    trace.implementations.par_iter().enumerate().try_for_each(|(at, each)| {
        let verdicts = Verdicts::new(trace.checks(), each);
        let (passing, failing) = (verdicts.passing(), verdicts.of(Verdict::Fail));
        let scores = trace.scores_of(each);
        if let Some(score) = scores.last() {
            let share = Share::of(score.legs.iter().flat_map(|leg| &leg.required), |each| each.grade == Grade::Passed);
            let tone = if scores.iter().all(Score::is_proven_full) { "good" } else { "plain" };
            return badge(
                site,
                &site.addresses.implementation_badge(at),
                &each.name,
                &format!("{share} for {}", score.revision),
                tone,
            );
        }
        let (remark, tone) = match (failing, verdicts.in_doubt) {
            (0, 0) if passing.whole > 0 && passing.part == passing.whole && each.crashed().next().is_none() => {
                (String::new(), "good")
            }
            (0, 0) => (String::new(), "plain"),
            (0, in_doubt) => (format!(", {in_doubt} in doubt"), "plain"),
            _ => (format!(", {failing} fail"), "bad"),
        };
        badge(site, &site.addresses.implementation_badge(at), &each.name, &format!("{passing} pass{remark}"), tone)
    })
}

fn badge(site: &Site, path: &str, label: &str, value: &str, tone: &str) -> Result<()> {
    let label = text::shorten(&escape::line(label), 40);
    // The text is stretched to this width, so it need not match the reader's font.
    let width = |text: &str| text.chars().count() * 13 / 2;
    site.page(path, "badge.svg", context! { left => width(&label), right => width(value), label, value, tone })
}

fn csv(site: &Site) -> String {
    let implementations = &site.trace.implementations;
    let header = ["subject", "check", "level", "text", "excluded", "state", "link", "quote", "url"]
        .map(str::to_owned)
        .into_iter();
    let cells = |row: TracedRow| {
        let own = [
            row.file.subject.to_string().as_str(),
            row.check().map_or("", |check| check),
            row.level().map_or("", |level| level.name()),
            row.text().trim(),
            row.row.reason().unwrap_or_default(),
            row.state().name(),
            row.location.target.link.name(),
            row.location.quote.name(),
            row.url().unwrap_or_default(),
        ]
        .map(str::to_owned);
        own.into_iter()
            .chain(
                implementations
                    .iter()
                    .map(|each| row.as_check().map_or("", |check| check.verdict(each).name()).to_owned()),
            )
            .collect()
    };
    let header = header.chain(implementations.iter().map(|each| each.name.clone())).collect();
    // The mark tells Excel that the file is UTF-8.
    format!("\u{feff}{}", escape::csv(std::iter::once(header).chain(site.trace.rows().map(cells))))
}
