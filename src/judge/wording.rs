//! Writes the new quote for `fix --accept`: the spec's current words, followed by any remarks of the row's author.

use super::{Judge, locate};
use crate::{spec::SentenceId, text::words, trace::Claim};

impl Judge {
    /// Quotes these sentences for a claim. If a sentence has several rules, only those that the claim quoted are kept.
    pub(crate) fn spec_wording(&self, claim: &Claim, sentences: &[SentenceId]) -> String {
        let spec = &self.trace.spec;
        if claim.citation().is_some() {
            let old = words::normal_of_marked(&locate::plain(&claim.text));
            let opens = |sentence: &String| {
                let sentence = words::normal_of_marked(sentence);
                sentence.starts_with(&old) || old.starts_with(&sentence)
            };
            let starts_sentence = self.locked_text(claim).is_some_and(|locked| locked.sentences.iter().any(opens));
            return locate::citation_of(spec, sentences, &claim.text, starts_sentence);
        }
        let old = words::normal(&claim.text.replace('`', ""));
        let current =
            spec.as_cut_quote(&spec.to_quote(sentences), |id| locate::clauses_kept(spec.page(id.page), id.index, &old));
        annotation(claim, &current).map_or_else(|| current.clone(), |annotation| format!("{current} {annotation}"))
    }
}

/// Collects what the author added to the old quote, as `[inserts]`: each `[…]`, a final `(…)`, and their own sentences.
fn annotation(row: &Claim, current: &str) -> Option<String> {
    let text = row.text.trim();
    let spec_words = words::normal(current);
    let adds_words = |insert: &String| {
        words::split(&words::normal(insert)).any(|word| {
            !words::is_filler(word)
                && !words::split(&spec_words).any(|known| known.trim_end_matches('s') == word.trim_end_matches('s'))
        })
    };
    // An insert in mid-sentence may only have replaced words that the sentence now has.
    let is_final = |insert: &String| text.trim_end_matches('.').ends_with(&format!("[{insert}]"));
    let inserts = locate::inserts(text).into_iter().filter(|insert| is_final(insert) || adds_words(insert));
    let aside = || {
        let (_, aside) = text.trim_end_matches('.').strip_suffix(')')?.rsplit_once(" (")?;
        // Where the spec's sentence ends on an aside too, the row's is an older wording of it.
        let is_quoted =
            current.trim_end_matches(['.', ':']).ends_with(')') || spec_words.ends_with(&words::normal(aside));
        let is_example = ["e.g", "i.e", "see "].iter().any(|start| aside.starts_with(start));
        if !is_quoted && !is_example { Some(aside.to_owned()) } else { None }
    };
    let remarks = &row.placement.remarks;
    let own =
        inserts.chain(aside().filter(adds_words)).filter(|own| !remarks.iter().any(|remark| remark.contains(own)));
    let all: Vec<String> = remarks.iter().cloned().chain(own).map(|words| format!("[{words}]")).collect();
    if all.is_empty() { None } else { Some(all.join(" ")) }
}
