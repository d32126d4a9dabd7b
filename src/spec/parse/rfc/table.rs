//! A table that is drawn with `+`, `-` and `|`.

use super::lines::Line;

/// No real table is wider. Each cell of a row is read from the row's start, so the width must have a bound.
const WIDEST: usize = 200;

pub(super) struct Row<'a> {
    pub(super) is_head: bool,
    /// Each with its lines.
    pub(super) cells: Vec<Vec<Line<'a>>>,
}

/// None for any other drawing, such as that of a packet. `is_captioned` says that a table's caption follows.
pub(super) fn rows<'a>(lines: &[Line<'a>], is_captioned: bool) -> Option<Vec<Row<'a>>> {
    let is_rule = |line: &Line| line.text.starts_with('+') && line.text.bytes().all(|byte| b"+-=".contains(&byte));
    let is_ruled = |line: &Line| line.text.starts_with(['|', '+']) && line.text.ends_with(['|', '+']);
    let top = lines.first().filter(|top| is_rule(top) && top.text.len() <= WIDEST && !top.text.contains("+-+"))?;
    let fits = |line: &Line| is_ruled(line) && line.indent == top.indent && line.text.len() <= 4 * WIDEST;
    let is_headed = is_captioned || top.text.contains('=') || lines.iter().any(Line::binds);
    let bands: Vec<&[Line]> = lines.split(is_rule).filter(|band| !band.is_empty()).collect();
    if !is_headed || bands.is_empty() || !lines.iter().all(fits) {
        return None;
    }
    let is_corner = |column: usize| top.text.as_bytes().get(column) == Some(&b'+');
    // Older tables have no rules between their rows, and a row starts where the first column has text.
    let has_rules = bands.len() > 2 || top.text.contains('=');
    let mut rows: Vec<Row> = Vec::new();
    for (at, band) in bands.iter().enumerate() {
        let is_head = at == 0 && bands.len() > 1;
        let lines: Vec<Vec<Line>> = band.iter().map(|line| cells(line, is_corner)).collect();
        let is_gap = |cells: &[Line]| cells.iter().all(Line::is_blank);
        let has_gaps = lines.iter().any(|cells| is_gap(cells));
        for (index, cells) in lines.iter().enumerate() {
            let is_new = if has_gaps { index > 0 && is_gap(&lines[index - 1]) } else { !cells[0].is_blank() };
            if index == 0 || (is_new && !has_rules && !is_head) {
                rows.push(Row { is_head, cells: Vec::new() });
            }
            let row = &mut rows.last_mut()?.cells;
            row.resize(row.len().max(cells.len()), Vec::new());
            row.iter_mut().zip(cells).filter(|(_, line)| !line.is_blank()).for_each(|(cell, line)| cell.push(*line));
        }
    }
    Some(rows)
}

/// There is always at least one. Where wide characters shift the bars, each bar parts two cells.
fn cells<'a>(line: &Line<'a>, is_corner: impl Fn(usize) -> bool) -> Vec<Line<'a>> {
    let bars = line.text.char_indices().enumerate().filter(|&(column, (at, sign))| {
        matches!(sign, '|' | '+')
            && (is_corner(column) || at + 1 == line.text.len() || (sign == '|' && !line.text.is_ascii()))
    });
    let bars: Vec<usize> = bars.map(|(_, (at, _))| at).collect();
    let cell = |pair: &[usize]| {
        let cell = line.up_to(pair[1]).after((pair[0] + 1).min(line.up_to(pair[1]).text.len()));
        // The rule under a cell that is beside a taller one.
        if cell.text.len() > 2 && cell.text.bytes().all(|byte| byte == b'-') { Line::default() } else { cell }
    };
    let cells: Vec<Line> = bars.windows(2).map(cell).collect();
    if cells.is_empty() { vec![Line::default()] } else { cells }
}
