//! The first page: how are we doing, and what needs me?

use minijinja::{Value, context, value::Serde};

use super::{
    Site, drift, html,
    implementation::{self, Rank},
    pager::Paged,
    subject,
};
use crate::{
    conventions::Conventions,
    error::Result,
    ids::ProposalId,
    report::{
        figures::{NoFile, Share},
        trend::Point,
    },
    text::count,
    trace::{Drift, FileId, TracedRow, evidence::Implementation},
};

const SUBJECTS_TO_A_PAGE: usize = 50;
const MOST_COLUMNS: usize = 6;
const MOST_WITHOUT_FILE: usize = 150;
const MOST_CONCERNS: usize = 7;

pub(super) fn write(site: &Site) -> Result<()> {
    let trace = site.trace;
    let columns = 0..trace.implementations.len().min(MOST_COLUMNS);
    let headline = |(label, share): (String, Share)| {
        let meter = html::bar([("done", share.part), ("to go", share.whole - share.part)]);
        context! { label, share => Serde(share), meter => Value::from_safe_string(meter) }
    };
    let shared = context! {
        figures => site.content.figures.headlines(trace).into_iter().map(headline).collect::<Value>(),
        concerns => concerns(site).into_iter().take(MOST_CONCERNS).collect::<Value>(),
        implementations => columns.clone().map(|at| implementation::figures(site, at, trace.rows())).collect::<Value>(),
        more_implementations => trace.implementations.len() - columns.len(),
        without_file => [NoFile::NotStarted, NoFile::Final, NoFile::Exempt].into_iter().map(|why| without_file(site, why)).collect::<Value>(),
        trend => trend(site.content.trend),
    };
    let line = |&file: &FileId| {
        let cells = columns.clone().map(|at| implementation::figures(site, at, trace.rows_of(file)));
        context! { subject => subject::heading(site, file), cells => cells.collect::<Value>() }
    };
    let files: Vec<FileId> = trace.files().collect();
    Paged { stem: "index", template: "overview.html", items: &files, size: SUBJECTS_TO_A_PAGE }
        .write(site, |files| context! { lines => files.iter().map(line).collect::<Value>(), ..shared.clone() })
}

/// What needs attention, worst first.
fn concerns(site: &Site) -> Vec<Value> {
    let (trace, figures) = (site.trace, site.content.figures);
    let link = |text: &str, href: &str| vec![context! { text, href }];
    let each = |anchor: &str, number: &dyn Fn(&Implementation) -> usize| {
        let numbers: Vec<_> =
            trace.implementations.iter().map(number).enumerate().filter(|(_, number)| *number > 0).collect();
        let to = |&(at, number): &(usize, usize)| {
            context! { text => format!("{} ({number})", trace.implementations[at].name), href => site.addresses.implementation(at) + anchor }
        };
        let more = (numbers.len() > MOST_COLUMNS)
            .then(|| context! { text => "and more", href => "implementation/index.html" });
        (
            numbers.iter().map(|(_, number)| number).sum(),
            numbers.iter().take(MOST_COLUMNS).map(to).chain(more).collect::<Vec<_>>(),
        )
    };
    let violations = |rank: Rank| {
        each("", &|each| trace.rows().filter(|&row| implementation::rank(row, each) == Some(rank)).count())
    };
    let drift = |test: fn(Drift) -> bool| {
        (
            trace.rows().filter_map(TracedRow::drift).filter(|&drift| test(drift)).count(),
            link("See the drift", &drift::href(site, test).unwrap_or_default()),
        )
    };
    let untested = figures.exercised.whole - figures.exercised.part;
    let uncovered = figures.coverage.first().map_or(0, |(_, tally)| tally.total() - tally.with_row());

    let all = [
        ("fail", "implementation", "without results", each("", &|each| usize::from(!each.has_results))),
        ("fail", "violation", "of a MUST", violations(Rank::Must)),
        ("in-doubt", "row", "whose rule the spec has changed", drift(|drift| drift < Drift::Gone)),
        ("in-doubt", "row", "whose sentence is gone from the spec", drift(|drift| drift == Drift::Gone)),
        ("warn", "violation", "of a SHOULD", violations(Rank::Should)),
        ("warn", "failure", "of a check with no MUST or SHOULD", violations(Rank::Other)),
        ("warn", "scenario", "that left no results", each("#empty", &|each| each.crashed().count())),
        ("missing", "check", "that no run exercised", (untested, link("See the matrix", "matrix.html"))),
        (
            "missing",
            "statement",
            "with a MUST or SHOULD and no row",
            (uncovered, link("See the spec", "spec/index.html")),
        ),
        ("missing", "row", "whose quote is reworded, cut or moved", drift(|drift| drift > Drift::Gone)),
        ("missing", "expected failure", "passing by now", each("#stale", &|each| each.stale.len())),
    ];
    let raised = all.into_iter().filter(|(.., (number, _))| *number > 0);
    raised
        .map(|(class, noun, rest, (number, links))| context! { class, subject => count(number, noun), rest, links })
        .collect()
}

fn without_file(site: &Site, wanted: NoFile) -> Value {
    let spec = &site.trace.spec;
    let Conventions { proposal: kind, final_status, .. } = &*spec.conventions;
    let seps: Vec<ProposalId> =
        site.content.figures.without_file.iter().filter(|(_, why)| *why == wanted).map(|(sep, _)| *sep).collect();
    let entry = |sep: &ProposalId| {
        let proposal = &spec.proposals[sep];
        context! { number => Serde(sep), title => proposal.title.as_deref(), url => &spec[proposal.file].url }
    };
    let (label, meaning) = match wanted {
        NoFile::NotStarted => {
            ("Not started".to_owned(), format!("These need a requirement file before they go {final_status}."))
        }
        NoFile::Final => (
            format!("{final_status}, no file"),
            format!("The rule does not reach back to these, so they are outside “{kind}s ready”."),
        ),
        NoFile::Exempt => {
            ("Exempt".to_owned(), format!("Process and Informational {kind}s, and those that the config exempts."))
        }
    };
    context! { label, meaning, total => seps.len(), seps => seps.iter().rev().take(MOST_WITHOUT_FILE).map(entry).collect::<Value>() }
}

/// One small chart for each figure, in a box of 100 by 100.
fn trend(points: &[Point]) -> Value {
    type Figure = fn(&Point) -> Option<Share>;
    let series: [(&str, Figure); 3] = [
        ("Checks tested on the reference", |point| Some(point.tested)),
        ("Checks that the reference passes", |point| point.passing),
        ("Quotes confirmed", |point| point.confirmed),
    ];
    let chart = |(label, figure): (&str, Figure)| {
        let known: Vec<_> = points
            .iter()
            .enumerate()
            .filter_map(|(at, point)| Some((at, point, figure(point).filter(|s| s.whole > 0)?)))
            .collect();
        let ((start, first, from), (.., to)) = known.first().zip(known.last()).filter(|_| known.len() > 1)?;
        let place = |(at, _, share): &(usize, &Point, Share)| {
            format!(
                "{:.1},{:.1}",
                100.0 * (at - start) as f64 / (points.len() - 1 - start) as f64,
                100.0 - 100.0 * share.part as f64 / share.whole as f64
            )
        };
        let line = known.iter().map(place).collect::<Vec<_>>().join(" ");
        Some(context! { label, line, since => first.date.as_deref(), from => Serde(from), to => Serde(to) })
    };
    series.into_iter().filter_map(chart).collect()
}
