//! Compares the citations of two manifests. Code changes often, so added and removed citations are only counted, and
//! changes of standing are listed.

use super::manifests::ManifestComparison;
use crate::{
    report::manifest::{AnyRow, Manifest},
    rows::Subject,
    text::count,
    trace::pairing,
};

impl ManifestComparison<'_> {
    pub(super) fn compare_citations(&mut self, old: &Manifest, new: &Manifest) {
        let (before, mut kept) = (old.citations_by_file(), 0);
        for (file, rows) in new.citations_by_file() {
            let old_rows = before.get(file).map_or(&[][..], Vec::as_slice);
            // The report lists a file's citations as it lists a topic's rows.
            let file = Subject::Topic(file.to_owned());
            let [was, is] = [old_rows, &rows].map(|rows| rows.iter().map(AnyRow::identity).collect::<Vec<_>>());
            for (&row, partner) in rows.iter().zip(pairing::pair(&was, &is)) {
                if let Some(index) = partner {
                    kept += 1;
                    self.compare_quotes(&file, old_rows[index], row);
                } else if !old.citations.is_empty() {
                    self.add_new_row(&file, row);
                }
            }
        }
        let (added, removed) = (new.citations.len() - kept, old.citations.len() - kept);
        if added + removed > 0 {
            self.report.notes.push(format!("The code gained {}, and lost {removed}.", count(added, "citation")));
        }
    }
}
