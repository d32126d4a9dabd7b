//! Compares the citations of two manifests. Code changes often, so added and removed citations are only counted.
//! Changes of standing, and of the verdicts of cited tests, are listed.

use super::{Direction, change::Difference, manifests::ManifestComparison, verdicts};
use crate::{
    ids::CheckId,
    report::manifest::{Manifest, ManifestCitation, Outcomes},
    results::Verdict,
    rows::Subject,
    text::count,
    trace::pairing,
};

impl ManifestComparison<'_> {
    pub(super) fn compare_citations(&mut self, old: &Manifest, new: &Manifest) {
        let (before, mut kept) = (old.citations_by_file(), 0);
        for (file, citations) in new.citations_by_file() {
            let old_citations = before.get(file).map_or(&[][..], Vec::as_slice);
            // The report lists a file's citations as it lists a topic's rows.
            let file = Subject::Topic(file.to_owned());
            for (&citation, partner) in citations.iter().zip(pair(old_citations, &citations)) {
                let earlier = partner.map(|index| old_citations[index]);
                if let Some(earlier) = earlier {
                    kept += 1;
                    self.compare_quotes(&file, earlier.as_row(), citation.as_row());
                } else if !old.citations.is_empty() {
                    self.add_new_row(&file, citation.as_row());
                }
                self.compare_cited_tests(&file, earlier, citation);
            }
        }
        let (added, removed) = (new.citations.len() - kept, old.citations.len() - kept);
        if added + removed > 0 {
            self.report.notes.push(format!("The code gained {}, and lost {removed}.", count(added, "citation")));
        }
    }

    fn compare_cited_tests(&mut self, file: &Subject, old: Option<&ManifestCitation>, new: &ManifestCitation) {
        let (before, after) = (old.and_then(outcomes), outcomes(new));
        for pair in self.pairs.clone() {
            for (direction, mut change) in verdicts::changes(before.as_ref(), after.as_ref(), pair) {
                // A test that has stopped running is named only by the old manifest.
                change.scenarios = if new.tests.is_empty() { old.unwrap_or(new) } else { new }.tests.clone();
                if direction == Direction::Worse && change.after == Verdict::Fail {
                    change.is_violation = Some(new.violations.get(pair.1) == Some(&Verdict::Fail));
                } else if change.after == Verdict::Pass {
                    change.doubt = new.spec.standing().doubt();
                }
                self.record(direction, file, new.as_row(), Difference::Verdict(change));
            }
        }
    }
}

fn outcomes(citation: &ManifestCitation) -> Option<Outcomes> {
    Some(Outcomes { results: Some(citation.results.clone()?), ..Outcomes::default() })
}

/// Gives each new citation the index of its old version. Several tests may quote one rule, so the test counts first.
fn pair(old: &[&ManifestCitation], new: &[&ManifestCitation]) -> Vec<Option<usize>> {
    let key =
        |each: &&ManifestCitation| CheckId::from(&*format!("{:?} {:?} {}", each.kind, each.tests.first(), each.text));
    let [old_keys, new_keys] = [old, new].map(|side| side.iter().map(key).collect::<Vec<_>>());
    let [was, is] = [(old, &old_keys), (new, &new_keys)]
        .map(|(side, keys)| side.iter().zip(keys).map(|(each, key)| (Some(key), &*each.text)).collect::<Vec<_>>());
    pairing::pair(&was, &is)
}
