//! Finds the sentence of the spec that says in other words what one sentence of a quote says.
//!
//! A sentence with a similarity of 0.5 is a rewording under the linked heading, where 0.35 is enough. On a far page,
//! where it would need 0.59, it is another rule.

use super::{
    RewordingSearch, fit,
    score::{Scorer, TermSet, sorted_set},
};
use crate::{
    judge::locate::{
        nearness::{self, Proximity},
        quote::QuoteSentence,
        thresholds::*,
    },
    spec::{
        SentenceId,
        page::{Page, SentenceKind},
    },
    text::{
        keyword::{Keyword, Level},
        terms::{Term, term},
        words,
    },
};

pub(super) struct Rewording {
    pub(super) id: SentenceId,
    /// The sentence, with the lead-ins and cells around it that the quote draws on, in page order.
    pub(super) phrase: Vec<usize>,
    pub(super) similarity: f32,
    /// Whether another sentence fits just as well.
    pub(super) has_rival: bool,
}

impl RewordingSearch<'_> {
    /// Finds the best rewording among the wanted sentences that have at least `min_similarity`.
    pub(super) fn best_match(
        &self,
        sentence: &QuoteSentence,
        is_wanted: &dyn Fn(SentenceId) -> bool,
        min_similarity: f32,
    ) -> Option<Rewording> {
        if let Some(bullet) = self.lone_keyword(sentence, is_wanted) {
            return Some(bullet);
        }
        let (spec, target) = (self.locator.spec, self.target);
        let mut variants = vec![TermSet::of_words([sentence.quoted.as_str()])];
        variants.extend(without_remark(sentence).filter(|shorter| shorter.terms != variants[0].terms));
        let scorers: Vec<Scorer> = variants.iter().map(Scorer::for_sentence).collect();

        let judge = |id: SentenceId| {
            let page = spec.page(id.page);
            let phrase = phrase_to_compare(page, id.index, &variants[0]);
            let text = TermSet::of_sentences(page, phrase.iter().copied());
            if variants.iter().all(|quoted| text.share_of(&quoted.terms) < MIN_COVERAGE) {
                return None;
            }
            let context = TermSet::of_sentences(page, page.context_of(id.index)).terms;
            let similarities = variants.iter().zip(&scorers).map(|(quoted, scorer)| {
                scorer.score(&text, &context).similarity.min(limit_in_list(page, id.index, &phrase, quoted))
            });
            let similarity = similarities.fold(0.0, f32::max);
            let margin = similarity - penalty(sentence, page, &phrase, &text) - self.similarity_needed(id);
            if margin < 0.0 || similarity < min_similarity {
                return None;
            }
            // Through the margin, nearness decides between copies, but does not beat a clearly better sentence.
            Some((similarity + margin, Rewording { id, phrase, similarity, has_rival: false }))
        };

        let index = self.locator.index(target.area?);
        let shortlist = index.shortlist(&scorers[0].weights, target.page, 0, |id| self.may_be_rewording(id));
        let mut passing: Vec<(f32, Rewording)> =
            shortlist.into_iter().filter(|&id| is_wanted(id)).filter_map(judge).collect();
        let distance = |each: &Rewording| (nearness::distance(spec, target, each.id.page), each.id);
        passing.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| distance(&a.1).cmp(&distance(&b.1))));
        let mut best_first = passing.into_iter().map(|(_, rewording)| rewording);
        best_first.find(|each| {
            !fit::names_another_case(sentence, spec.page(each.id.page), each.id.index)
                && !self.continues_another_rule(each, sentence, &variants[0])
        })
    }

    /// Finds a bullet that is only a keyword, such as the "OPTIONAL" that has replaced "REQUIRED". The index cannot
    /// find such a bullet, so this looks directly under the linked heading, after any words that the quote has before
    /// its keyword.
    fn lone_keyword(&self, quoted: &QuoteSentence, is_wanted: &dyn Fn(SentenceId) -> bool) -> Option<Rewording> {
        let old = words::split(&quoted.quoted).next_back().filter(|word| Keyword::parse(word).is_some())?;
        let lead_in = quoted.quoted.trim_end().strip_suffix(old)?;
        let (page_id, section) = (self.target.page?, self.target.section?);
        let page = self.locator.spec.page(page_id);
        let is_under_lead_in = |index: usize| {
            let mut lead_ins: Vec<&str> = page.lead_ins_of(index).map(|at| page.words_of(at)).collect();
            lead_ins.reverse();
            lead_ins.concat().ends_with(lead_in)
        };
        let sentences = page.sections[section].sentences.clone().take(MAX_SCANNED);
        let word_of = |id: &SentenceId| page.words_of(id.index).trim_end();
        let is_candidate = |&id: &SentenceId| {
            let is_lone_keyword = Keyword::parse(word_of(&id)).is_some();
            is_lone_keyword && is_under_lead_in(id.index) && is_wanted(id) && self.may_be_rewording(id)
        };
        let ids = sentences.map(|index| SentenceId { page: page_id, index });
        let own = ids.take_while(|id| section == 0 || page.sentences[id.index].section() == section);
        let candidates: Vec<SentenceId> = own.filter(is_candidate).collect();
        let id = *candidates.iter().find(|id| word_of(id) == old).or(candidates.first())?;
        let has_rival = candidates.len() > 1;
        Some(Rewording { id, phrase: page.phrase_of(id.index).into_vec(), similarity: 1.0, has_rival })
    }

    fn may_be_rewording(&self, id: SentenceId) -> bool {
        let spec = self.locator.spec;
        let is_label = matches!(
            spec[id].kind,
            SentenceKind::Code | SentenceKind::Heading | SentenceKind::Cell { is_header: true, .. }
        );
        (!is_label || spec[id].level.is_some()) && spec.is_normative(id, self.target) && !self.is_known_copy(id)
    }

    fn similarity_needed(&self, id: SentenceId) -> f32 {
        if nearness::proximity(self.locator.spec, self.target, id.page) > Proximity::SameName {
            ELSEWHERE
        } else if nearness::is_under_anchor(self.locator.spec, self.target, id) {
            UNDER_ANCHOR
        } else {
            NEARBY
        }
    }

    /// Whether a match is closer to another sentence of the revision that still has the quote. Then it is the new
    /// wording of that other rule, and the quoted rule was deleted.
    fn continues_another_rule(&self, found: &Rewording, sentence: &QuoteSentence, quoted: &TermSet) -> bool {
        let (spec, Some(revision)) = (self.locator.spec, self.revision_with_quote) else { return false };
        let text = TermSet::of_sentences(spec.page(found.id.page), found.phrase.iter().copied());
        let scorer = Scorer::for_sentence(&text);
        self.locator.index(revision).shortlist(&scorer.weights, None, 0, |_| true).into_iter().any(|id| {
            let page = spec.page(id.page);
            let older = TermSet::of_sentences(page, page.phrase_of(id.index));
            let is_quoted = older.share_of(&quoted.terms) == 1.0 || sentence.quoted.contains(page.words_of(id.index));
            !is_quoted && scorer.score(&older, &[]).similarity > found.similarity.max(ELSEWHERE)
        })
    }
}

/// Gives the extra similarity that a sentence of the spec needs in order to count as the quote's new wording, when it has
/// another keyword than the quote or asks for another action.
fn penalty(sentence: &QuoteSentence, page: &Page, phrase: &[usize], text: &TermSet) -> f32 {
    let Some(level) = Level::of(&sentence.quoted) else { return 0.0 };
    let from_keyword = words::split(&sentence.quoted).skip_while(|word| Keyword::parse(word).is_none());
    let action: Vec<Term> = from_keyword.filter_map(term).take(SHORT_PHRASE).collect();
    let other_keyword = match phrase.iter().filter_map(|&at| Level::of(page.words_of(at))).max() {
        None => 1.0,
        Some(found) if found != level => 0.5,
        Some(_) => 0.0,
    };
    OTHER_DEMAND * (other_keyword + 1.0 - text.share_of(&action))
}

/// Gives the terms of a sentence without the brackets at its end, which may hold a remark by the row's author.
fn without_remark(sentence: &QuoteSentence) -> Option<TermSet> {
    let tokens = sentence.tokens();
    let end = tokens.in_aside.iter().rposition(|in_aside| !in_aside)?;
    Some(TermSet::of_words(tokens.words[..=end].iter().copied())).filter(|shorter| shorter.terms.len() >= SHORT_PHRASE)
}

/// Lists a sentence with the lead-ins that it needs, the earlier cells of its table row, and the other lead-ins and cells that
/// the quote repeats.
fn phrase_to_compare(page: &Page, index: usize, quoted: &TermSet) -> Vec<usize> {
    let is_repeated = |at: &usize| quoted.share_of(&TermSet::of_sentences(page, [*at]).terms) > QUOTED_SHARE;
    let mut phrase = page.phrase_of(index).into_vec();
    phrase.extend(page.lead_ins_of(index).filter(is_repeated));
    if let SentenceKind::Cell { row_start, .. } = page.sentences[index].kind {
        let is_in_row = |at: &usize| matches!(page.sentences[*at].kind, SentenceKind::Cell { row_start: other, .. } if other == row_start);
        let later = (index + 1..page.sentences.len()).take_while(|at| is_in_row(at) && is_repeated(at));
        phrase.extend((row_start as usize..index).chain(later).filter(|&at| page.sentences[at].level.is_none()));
    }
    sorted_set(phrase)
}

/// Gives the highest similarity that a lead-in or a bullet can have.
///
/// The quote of a deleted bullet still shares many terms with the lead-in and with the other bullets. So it must also
/// have a term that only this bullet has.
fn limit_in_list(page: &Page, index: usize, phrase: &[usize], quoted: &TermSet) -> f32 {
    let terms_of = |sentences: &[usize]| TermSet::of_sentences(page, sentences.iter().copied());
    if page.introduces(index) && page.bullets_of(index).next().is_some() {
        return if terms_of(phrase).share_of(&quoted.terms) >= LEAD_IN_COVERAGE { 1.0 } else { 0.0 };
    }
    if phrase.len() == 1 {
        return 1.0;
    }
    let lead_in = page.sentences[index].lead_in();
    let nearby = index.saturating_sub(LIST_REACH)..page.sentences.len().min(index + LIST_REACH + 1);
    let siblings = nearby.filter(|&at| {
        at != index && page.sentences[at].kind == SentenceKind::Bullet && page.sentences[at].lead_in() == lead_in
    });
    let (own, common) = (terms_of(&[index]), TermSet::of_sentences(page, siblings.chain(lead_in)));
    let mut distinctive = own.without(&common);
    if distinctive.is_empty() {
        distinctive = own.terms;
    }
    if quoted.share_of(&distinctive) == 0.0 {
        return 0.0;
    }
    if page.sentences[index].kind != SentenceKind::Bullet {
        return 1.0;
    }
    let lead_ins = terms_of(&phrase[..phrase.len() - 1]);
    let (in_quote, in_bullet) = (quoted.without(&lead_ins), terms_of(phrase).without(&lead_ins));
    let shared = in_bullet.iter().filter(|term| quoted.has(term)).count();
    LEAD_IN_LIFT + 2.0 * shared as f32 / (in_quote.len() + in_bullet.len()).max(1) as f32
}
