//! The trend: a small chart for each figure, and all values as a table.

use minijinja::{Value, context, value::Serde};

use crate::{
    report::trend::{Point, Trend},
    trace::Share,
};

/// The plot's size within its chart.
const WIDTH: usize = 280;
const HEIGHT: usize = 90;

type Figure = fn(&Point) -> Option<Share>;
/// Each with whether it depends on who the reference is.
const SERIES: [(&str, Figure, bool); 3] = [
    ("Checks tested on the reference", |point| Some(point.tested), true),
    ("Checks that the reference passes", |point| point.passing, true),
    ("Quotes confirmed", |point| point.confirmed, false),
];

pub(super) fn view(trend: &Trend) -> Value {
    let points = match trend {
        Ok(points) => points,
        Err(why) => return context! { lacking => *why },
    };
    let line = |point: &Point| {
        let values = SERIES.map(|(_, figure, _)| figure(point).unwrap_or_default());
        context! { date => point.date.as_deref(), reference => point.reference.as_deref(), values => Serde(values) }
    };
    context! {
        charts => SERIES.into_iter().filter_map(|series| chart(points, series)).collect::<Value>(),
        labels => SERIES.map(|(label, ..)| label).to_vec(),
        lines => points.iter().rev().map(line).collect::<Value>(),
        since => points[0].date.as_deref(),
        changes_reference => points.iter().any(|point| point.reference != points[0].reference),
    }
}

fn chart(points: &[Point], (label, figure, is_of_reference): (&str, Figure, bool)) -> Option<Value> {
    let place = |(at, point): (usize, &Point)| {
        let share = figure(point).filter(|share| share.whole > 0)?;
        Some((at, share, at * WIDTH / (points.len() - 1).max(1), HEIGHT - HEIGHT * share.part / share.whole))
    };
    let known: Vec<_> = points.iter().enumerate().filter_map(place).collect();
    let stretches = known.chunk_by(|a, b| !is_of_reference || points[a.0].reference == points[b.0].reference);
    let line = |stretch: &[(usize, Share, usize, usize)]| {
        stretch.iter().map(|(.., x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    };
    Some(context! {
        label,
        now => Serde(known.last()?.1),
        lines => stretches.map(line).collect::<Vec<_>>(),
        dots => known.iter().map(|&(at, share, x, y)| context! { x, y, share => Serde(share), date => points[at].date.as_deref() }).collect::<Value>(),
    })
}
