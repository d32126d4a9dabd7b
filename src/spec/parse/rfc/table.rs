//! Parses a table that is drawn with `+`, `-` and `|`.

use super::lines::RfcLine;

/// No real table is wider. The time to read a row grows with the square of its width, so the width needs a limit.
const WIDEST: usize = 200;

pub(super) struct TableRow<'a> {
    pub(super) is_head: bool,
    /// The lines of each cell.
    pub(super) cells: Vec<Vec<RfcLine<'a>>>,
}

/// Returns a table's rows, or None for another drawing, such as a packet. `is_captioned` means that "Table N" follows.
pub(super) fn rows<'a>(lines: &[RfcLine<'a>], is_captioned: bool) -> Option<Vec<TableRow<'a>>> {
    let is_rule = |line: &RfcLine| line.text.starts_with('+') && line.text.bytes().all(|byte| b"+-=".contains(&byte));
    let is_ruled = |line: &RfcLine| line.text.starts_with(['|', '+']) && line.text.ends_with(['|', '+']);
    let top = lines.first().filter(|top| is_rule(top) && top.text.len() <= WIDEST && !top.text.contains("+-+"))?;
    let fits = |line: &RfcLine| is_ruled(line) && line.indent == top.indent && line.text.len() <= 4 * WIDEST;
    let is_headed = is_captioned || top.text.contains('=') || lines.iter().any(RfcLine::has_keyword);
    let bands: Vec<&[RfcLine]> = lines.split(is_rule).filter(|band| !band.is_empty()).collect();
    if !is_headed || bands.is_empty() || !lines.iter().all(fits) {
        return None;
    }
    let is_corner = |column: usize| top.text.as_bytes().get(column) == Some(&b'+');
    // Older tables have no rules between their rows, and a row starts where the first column has text.
    let has_rules = bands.len() > 2 || top.text.contains('=');
    let mut rows: Vec<TableRow> = Vec::new();
    for (at, band) in bands.iter().enumerate() {
        let is_head = at == 0 && bands.len() > 1;
        let lines: Vec<Vec<RfcLine>> = band.iter().map(|line| cells(line, is_corner)).collect();
        let is_gap = |cells: &[RfcLine]| cells.iter().all(RfcLine::is_blank);
        let has_gaps = lines.iter().any(|cells| is_gap(cells));
        for (index, cells) in lines.iter().enumerate() {
            let is_new = if has_gaps { index > 0 && is_gap(&lines[index - 1]) } else { !cells[0].is_blank() };
            if index == 0 || (is_new && !has_rules && !is_head) {
                rows.push(TableRow { is_head, cells: Vec::new() });
            }
            let row = &mut rows.last_mut()?.cells;
            row.resize(row.len().max(cells.len()), Vec::new());
            row.iter_mut().zip(cells).filter(|(_, line)| !line.is_blank()).for_each(|(cell, line)| cell.push(*line));
        }
    }
    Some(rows)
}

/// Splits a line into at least one cell. If wide characters have shifted the bars, every bar separates two cells.
fn cells<'a>(line: &RfcLine<'a>, is_corner: impl Fn(usize) -> bool) -> Vec<RfcLine<'a>> {
    let bars = line.text.char_indices().enumerate().filter(|&(column, (at, sign))| {
        matches!(sign, '|' | '+')
            && (is_corner(column) || at + 1 == line.text.len() || (sign == '|' && !line.text.is_ascii()))
    });
    let bars: Vec<usize> = bars.map(|(_, (at, _))| at).collect();
    let cell = |pair: &[usize]| {
        let cell = line.up_to(pair[1]).after((pair[0] + 1).min(line.up_to(pair[1]).text.len()));
        // Dashes alone are the rule under a cell whose neighbour is taller.
        if cell.text.len() > 2 && cell.text.bytes().all(|byte| byte == b'-') { RfcLine::default() } else { cell }
    };
    let cells: Vec<RfcLine> = bars.windows(2).map(cell).collect();
    if cells.is_empty() { vec![RfcLine::default()] } else { cells }
}
