//! Compares the citations of two manifests. Code changes often, so added and removed citations are only counted, and
//! changes of standing are listed.

use super::{AnyRow, Comparison, Manifest};
use crate::{rows::Subject, text::count, trace::pairing};

impl Comparison<'_> {
    pub(super) fn citations(&mut self, old: &Manifest, new: &Manifest) {
        let (before, mut kept) = (old.citations_by_file(), 0);
        for (file, rows) in new.citations_by_file() {
            let old_rows = before.get(file).map_or(&[][..], Vec::as_slice);
            // The report lists a file's citations as it lists a topic's rows.
            let file = Subject::Topic(file.to_owned());
            let [was, is] = [old_rows, &rows].map(|rows| rows.iter().map(AnyRow::identity).collect::<Vec<_>>());
            for (&row, partner) in rows.iter().zip(pairing::pair(&was, &is)) {
                kept += usize::from(partner.is_some());
                match partner.and_then(|at| Some((old_rows[at].text, old_rows[at].spec?))).zip(row.spec) {
                    Some((then, now)) => self.quotes(&file, then, now, row),
                    None if !old.citations.is_empty() => self.new_row(&file, row),
                    None => {}
                }
            }
        }
        let (added, removed) = (new.citations.len() - kept, old.citations.len() - kept);
        let note = || format!("The code gained {}, and lost {removed}.", count(added, "citation"));
        self.diff.notes.extend((added + removed > 0).then(note));
    }
}
