//! Checks by implementations: who passes what?

use minijinja::{Value, context, value::Serde};

use super::{
    Site, html,
    pager::{self, Paged},
};
use crate::{error::Result, trace::TracedRow};

const ROWS_TO_A_PAGE: usize = 500;
const COLUMNS_TO_A_PAGE: usize = 16;

pub(super) fn write(site: &Site) -> Result<()> {
    let implementations = &site.trace.implementations;
    let checks: Vec<TracedRow> = site.trace.rows().filter(|row| row.check().is_some()).collect();
    let panels = implementations.len().div_ceil(COLUMNS_TO_A_PAGE).max(1);
    let stem = |panel: usize| if panel == 0 { "matrix".to_owned() } else { format!("matrix-{}", panel + 1) };
    (0..panels).try_for_each(|panel| {
        let columns = panel * COLUMNS_TO_A_PAGE..implementations.len().min((panel + 1) * COLUMNS_TO_A_PAGE);
        let line = |row: &TracedRow| {
            let in_doubt = row.is_in_doubt();
            let cell = |each| {
                let verdict = row.verdict(each);
                Serde((html::verdict_class(verdict, in_doubt), verdict.name(), row.as_check().map(|check| check.remarks(each).join(", "))))
            };
            let cells: Value = implementations[columns.clone()].iter().map(cell).collect();
            context! { check => Serde(row.check()), href => site.addresses.row(row.id), level => Serde(row.level()), text => row.text(), cells }
        };
        let group = |rows: &[TracedRow]| {
            let (subject, href) = (&rows[0].file.subject, site.addresses.subject(rows[0].id.file));
            context! { name => subject.to_string(), title => site.trace.title_of(subject), href, lines => rows.iter().map(line).collect::<Value>() }
        };
        let column = |at: usize| context! { name => &implementations[at].name, href => site.addresses.implementation(at) };
        let beside = |other: usize| (other != panel && other < panels).then(|| pager::path(&stem(other), 0));
        Paged { stem: &stem(panel), template: "matrix.html", items: &checks, size: ROWS_TO_A_PAGE }.write(site, |rows| {
            context! {
                columns => columns.clone().map(column).collect::<Value>(),
                groups => rows.chunk_by(|a, b| a.id.file == b.id.file).map(group).collect::<Value>(),
                earlier_columns => beside(panel.saturating_sub(1)),
                later_columns => beside(panel + 1),
            }
        })
    })
}
