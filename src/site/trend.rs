//! Builds the overview's trend: a small chart for each figure over the manifest's history, and a table of all values.

use minijinja::{Value, context, value::Serde};

use crate::{
    report::history::{History, Point},
    trace::Share,
};

/// The size of the plotting area of a chart, in SVG units.
const WIDTH: usize = 280;
const HEIGHT: usize = 90;

/// One figure that is charted over time.
struct TrendSeries {
    label: &'static str,
    value_at: fn(&Point) -> Option<Share>,
    /// Whether the line must break where another implementation became the reference.
    depends_on_reference: bool,
}

const SERIES: [TrendSeries; 3] = [
    TrendSeries {
        label: "Checks run on the reference implementation",
        value_at: |point| Some(point.tested),
        depends_on_reference: true,
    },
    TrendSeries {
        label: "Checks that the reference implementation passes",
        value_at: |point| point.passing,
        depends_on_reference: true,
    },
    TrendSeries { label: "Quotes confirmed", value_at: |point| point.confirmed, depends_on_reference: false },
];

/// One value of a series, with its position in the chart.
struct ChartDot<'a> {
    point: &'a Point,
    share: Share,
    reference_changes: usize,
    x: usize,
    y: usize,
}

pub(super) fn view(history: &Result<History, &str>) -> Value {
    let points = match history {
        Ok(history) => &history.points,
        Err(why) => return context! { why_missing => *why },
    };
    let line = |point: &Point| {
        let values = SERIES.map(|series| (series.value_at)(point).unwrap_or_default());
        context! { date => point.date.as_deref(), reference => point.reference.as_deref(), values => Serde(values) }
    };
    context! {
        charts => SERIES.iter().filter_map(|series| chart_view(points, series)).collect::<Value>(),
        labels => SERIES.map(|series| series.label).to_vec(),
        lines => points.iter().rev().map(line).collect::<Value>(),
        since => points[0].date.as_deref(),
        changes_reference => reference_changes(points).last() != Some(&0),
    }
}

/// Counts, for each point, how often the reference has changed before it. A point that names none has not changed it.
fn reference_changes(points: &[Point]) -> Vec<usize> {
    let (mut counts, mut changes, mut last_named) = (Vec::new(), 0, None);
    for point in points {
        if let Some(name) = &point.reference
            && last_named.replace(name).is_some_and(|last| last != name)
        {
            changes += 1;
        }
        counts.push(changes);
    }
    counts
}

/// Returns the template values for one chart, or `None` if the series has no value at any point.
fn chart_view(points: &[Point], series: &TrendSeries) -> Option<Value> {
    let mut dots = Vec::new();
    for (index, (point, reference_changes)) in points.iter().zip(reference_changes(points)).enumerate() {
        if let Some(share) = (series.value_at)(point)
            && share.whole > 0
        {
            let x = index * WIDTH / (points.len() - 1).max(1);
            dots.push(ChartDot { point, share, reference_changes, x, y: HEIGHT - HEIGHT * share.part / share.whole });
        }
    }
    let segments = dots.chunk_by(|a, b| !series.depends_on_reference || a.reference_changes == b.reference_changes);
    let polyline =
        |dots: &[ChartDot]| dots.iter().map(|dot| format!("{},{}", dot.x, dot.y)).collect::<Vec<_>>().join(" ");
    let dot_view = |dot: &ChartDot| {
        context! { x => dot.x, y => dot.y, share => Serde(dot.share), date => dot.point.date.as_deref() }
    };
    Some(context! {
        label => series.label,
        now => Serde(dots.last()?.share),
        lines => segments.map(polyline).collect::<Vec<_>>(),
        dots => dots.iter().map(dot_view).collect::<Value>(),
    })
}
