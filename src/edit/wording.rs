//! The spec's words for a row, with what its author added to the old ones.

use super::citation;
use crate::{locate, spec::SentenceId, text::words, trace::TracedRow};

/// The spec's words for a row. If the row is written as a list, they have its list markers.
pub(super) fn of_spec(row: TracedRow, sentences: &[SentenceId]) -> String {
    let (spec, words) = (&row.trace.spec, without_markers(row, sentences));
    match citation::layout_of(&row.file.source, row.row) {
        Some(layout) => layout.with_markers(words, spec, &spec.with_phrases(sentences)),
        None => words,
    }
}

/// Of a sentence with several rules it takes only those that the row was about.
fn without_markers(row: TracedRow, sentences: &[SentenceId]) -> String {
    if row.citation().is_some() {
        return locate::citation_of(&row.trace.spec, sentences, row.text());
    }
    let (spec, old) = (&row.trace.spec, words::normal(&row.text().replace('`', "")));
    let current =
        spec.as_cut_quote(&spec.in_full(sentences), |id| locate::clauses_kept(spec.page(id.page), id.index, &old));
    annotation(row, &current).map_or_else(|| current.clone(), |annotation| format!("{current} {annotation}"))
}

/// What the author added to the quote, as final inserts: each `[…]`, a final `(…)`, and sentences of their own.
fn annotation(row: TracedRow, current: &str) -> Option<String> {
    let text = row.text().trim();
    let spoken = words::normal(current);
    let adds_words = |insert: &String| {
        words::split(&words::normal(insert)).any(|word| {
            !words::is_filler(word)
                && !words::split(&spoken).any(|known| known.trim_end_matches('s') == word.trim_end_matches('s'))
        })
    };
    // One in mid-sentence may only have stood in for words that the sentence now has.
    let is_final = |insert: &String| text.trim_end_matches('.').ends_with(&format!("[{insert}]"));
    let inserts = locate::inserts(text).into_iter().filter(|insert| is_final(insert) || adds_words(insert));
    let aside = || {
        let (_, aside) = text.trim_end_matches('.').strip_suffix(')')?.rsplit_once(" (")?;
        // Where the spec's sentence ends on an aside too, the row's is an older wording of it.
        let is_quoted = current.trim_end_matches(['.', ':']).ends_with(')') || spoken.ends_with(&words::normal(aside));
        let is_example = ["e.g", "i.e", "see "].iter().any(|start| aside.starts_with(start));
        (!is_quoted && !is_example).then(|| aside.to_owned())
    };
    let remarks = &row.location.remarks;
    let own =
        inserts.chain(aside().filter(adds_words)).filter(|own| !remarks.iter().any(|remark| remark.contains(own)));
    let all: Vec<String> = remarks.iter().cloned().chain(own).map(|words| format!("[{words}]")).collect();
    (!all.is_empty()).then(|| all.join(" "))
}
