//! Whether a rewording changed the rule itself: its keyword, a negation, a number, or whom it binds.
//!
//! From "A relay SHOULD wait 5 seconds" to "Each relay MUST wait 9 seconds" there are three edits. The first is none of
//! those kinds, the last is a number, and the keyword is what is reported, since it is the worst.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::{
    locate::{
        location::Change,
        quote::{Claim, without_inserts},
        thresholds::{
            ANNOUNCED, AROUND_KEYWORD, CASE_WORDS, INSERTED_KEYWORD, REBUILT, SAME_NAME, SAME_PLACE, SMALL_EDIT,
        },
        tokens::Tokens,
    },
    spec::page::Page,
    text::{
        actor,
        code::Spelling,
        harmless,
        keyword::{Keyword, are_opposites, is_negation, is_plain_modal},
        terms::{Term, term},
        words::{self, is_quantity},
    },
};

/// The words that differ between two runs of equal words.
struct Edit {
    row: Range<usize>,
    spec: Range<usize>,
}

struct Comparison<'a> {
    row: Tokens<'a>,
    spec: Tokens<'a>,
    edits: Vec<Edit>,
    /// The spec's words that the row is about.
    span: Range<usize>,
}

pub(crate) fn between(claim: &Claim, page: &Page, phrase: &[usize]) -> Option<Change> {
    to_texts(claim, phrase.iter().map(|&at| page.text_of(at)), page, *phrase.last()?)
}

/// The same for some of the page's words, which end in `sentence`.
pub(super) fn to_texts<'a>(
    claim: &Claim,
    texts: impl IntoIterator<Item = &'a str>,
    page: &Page,
    sentence: usize,
) -> Option<Change> {
    let respelled = |text: &str| {
        let text = harmless::respelled(text).into_owned();
        (words::normal(&text), text)
    };
    let (ours, theirs): (_, Vec<_>) = (respelled(&claim.rendered().0), texts.into_iter().map(respelled).collect());
    let mut spec = Tokens::default();
    theirs.iter().for_each(|(words, text)| spec.append(text, words));
    let comparison = Comparison::new(Tokens::of(&ours.1, &ours.0), spec);
    let inherited = page.sentences[sentence].inherits;
    let negation = || comparison.negation_differs().then_some(Change::Negation);
    let number = || comparison.number_differs(page, sentence).then_some(Change::Number);
    let actor = || comparison.actor_differs().then_some(Change::Actor);
    comparison.keyword_change(inherited).or_else(negation).or_else(number).or_else(actor)
}

/// Whether the sentence is the claim's sibling for another case, as "If it is `working`" is for "If it is cancelled".
pub(super) fn names_another_case(claim: &Claim, page: &Page, sentence: usize) -> bool {
    let ((text, words), spelling) = (claim.rendered(), page.spelling(page.sentences[sentence].text_span()));
    let Comparison { row, spec, edits, .. } =
        Comparison::new(Tokens::of(&text, &words), Tokens::of(&spelling.text, page.words_of(sentence)));
    let (spans, keyword) =
        (words::spans(&spelling.text), spec.words.iter().position(|word| Keyword::parse(word).is_some()));
    let is_code = |word: usize| spelling.spans.iter().any(|code| code.contains(&spans[word].start));
    edits.iter().filter(|edit| keyword.is_some_and(|keyword| edit.spec.end <= keyword)).any(|edit| {
        let (ours, theirs) = (&row.words[edit.row.clone()], &spec.words[edit.spec.clone()]);
        let is_name = |side: &[&str], other: &Tokens| {
            (1..=CASE_WORDS).contains(&side.len())
                && side.iter().all(|word| term(word).is_some() && !is_quantity(word) && !other.words.contains(word))
        };
        is_name(ours, &spec)
            && is_name(theirs, &row)
            && edit.spec.clone().all(is_code)
            && strsim::jaro_winkler(&ours.concat(), &theirs.concat()) < SAME_NAME
    })
}

/// Whether the spec lacks an "or omitted" that the claim has.
pub(super) fn drops_an_alternative(claim: &Claim, page: &Page, phrase: &[usize]) -> bool {
    let ((text, words), mut spec) = (claim.rendered(), Tokens::default());
    phrase.iter().for_each(|&at| spec.append(page.text_of(at), page.words_of(at)));
    let Comparison { row, edits, .. } = Comparison::new(Tokens::of(&text, &words), spec);
    let is_alternative =
        |edit: &Edit| edit.row.len() > 1 && edit.row.clone().any(|at| row.words[at] == "or" && !row.in_aside[at]);
    edits.iter().any(|edit| edit.spec.is_empty() && is_alternative(edit))
}

/// Whether the claim names more things in code that the sentence lacks than the other way round. Asides do not count.
pub(super) fn drops_code(claim: &Claim, page: &Page, phrase: &[usize]) -> bool {
    let unknown = |marked: &str, other: &str| {
        let spelling = Spelling::of_marked(marked);
        let is_unknown = |span: &Range<usize>| {
            let code = words::normal(&spelling.text[span.clone()]);
            code.len() > "e g ".len() && !code.contains(char::is_uppercase) && code != "not " && !other.contains(&code)
        };
        spelling.code().into_iter().filter(is_unknown).count()
    };
    let ours = without_inserts(&claim.text);
    let ours = ours.split_once(" (").filter(|_| ours.ends_with([')', '.'])).map_or(&*ours, |(before, _)| before);
    let theirs = phrase.iter().map(|&at| page.marked(page.sentences[at].text_span())).collect::<Vec<_>>().join(" ");
    let read: String =
        phrase.iter().flat_map(|&at| page.context_of(at).chain([at])).map(|at| page.words_of(at)).collect();
    unknown(ours, &read) > unknown(&theirs, &claim.rendered().1)
}

impl<'a> Comparison<'a> {
    fn new(row: Tokens<'a>, spec: Tokens<'a>) -> Self {
        let steps = similar::capture_diff_slices(Algorithm::Myers, &row.words, &spec.words);
        let unequal = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
        let mut edits: Vec<Edit> = unequal.map(|step| Edit { row: step.old_range(), spec: step.new_range() }).collect();
        let mut span = 0..spec.words.len();
        // Where the row simply starts late or stops early, only the words next to the cut bear on it.
        for edit in edits.iter_mut().filter(|edit| edit.row.is_empty()) {
            if edit.spec.start == 0 {
                let clause =
                    (0..edit.spec.end).rev().take_while(|&at| at + 1 == span.end || !spec.starts_clause(at + 1));
                edit.spec.start = clause.take(SMALL_EDIT).last().unwrap_or(edit.spec.end);
                span.start = edit.spec.start;
            } else if edit.spec.end == spec.words.len() {
                edit.spec.end = edit.spec.start + usize::from(!spec.has_pause_before(edit.spec.start));
                span.end = edit.spec.end;
            }
        }
        Self { row, spec, edits, span }
    }

    fn keyword_change(&self, inherited: Option<Keyword>) -> Option<Change> {
        let (ours, theirs) = (modals(&self.row), modals(&self.spec));
        let differs = |&(at, row): &(usize, Option<Keyword>)| {
            let agreement = |&(other, _): &(usize, _)| agreement(&self.row, at, &self.spec, other);
            // A lower-case word, such as "the required field", stands in for no keyword that the spec still has.
            let having = |side: &[(usize, Option<Keyword>)]| side.iter().filter(|modal| modal.1 == row).count();
            let is_kept = row.is_some() && having(&theirs) >= having(&ours);
            let counterpart = theirs
                .iter()
                .filter(|modal| modal.1.is_some() || !is_kept)
                .max_by_key(|modal| (agreement(modal), modal.1 == row, modal.1.is_some()));
            let spec = match counterpart {
                // A lower-case word in the row matters only where the spec has a keyword in its very place.
                Some(modal) if row.is_none() && agreement(modal) < SAME_PLACE => None,
                Some(modal) if modal.1.is_some() || agreement(modal) >= SAME_PLACE => modal.1,
                _ => row.and(inherited),
            };
            (spec != row).then_some(Change::Keyword { row, spec })
        };
        let gained = || {
            let governing = theirs.iter().rfind(|(at, keyword)| *at < self.span.end && keyword.is_some())?;
            let matters = self.span.contains(&governing.0) || governing.1.is_some_and(|keyword| keyword.negative);
            (matters && ours.iter().all(|(_, keyword)| keyword.is_none()))
                .then_some(Change::Keyword { row: None, spec: governing.1 })
        };
        // "SHOULD check and log" has become "SHOULD check and MUST log".
        let raised = |edit: &Edit| {
            let (_, spec) = theirs.iter().find(|(at, keyword)| keyword.is_some() && edit.spec.contains(at))?;
            let row = ours.iter().rfind(|(at, _)| *at < edit.row.end).and_then(|(_, keyword)| *keyword);
            let is_inserted =
                edit.row.is_empty() && edit.spec.len() <= INSERTED_KEYWORD && edit.row.start < self.row.words.len();
            (is_inserted && row != *spec).then_some(Change::Keyword { row, spec: *spec })
        };
        ours.iter().find_map(differs).or_else(gained).or_else(|| self.edits.iter().find_map(raised))
    }

    fn small_edits(&self) -> impl Iterator<Item = (&[&'a str], &[&'a str])> {
        let is_whole_aside = |tokens: &Tokens, span: &Range<usize>| {
            span.len() > 1 && span.clone().all(|at| tokens.in_aside[at]) && tokens.has_pause_before(span.start)
        };
        let counts = move |edit: &&Edit| {
            let dropped_aside = edit.row.is_empty() && is_whole_aside(&self.spec, &edit.spec);
            let added_aside = edit.spec.is_empty() && is_whole_aside(&self.row, &edit.row);
            edit.row.len().max(edit.spec.len()) <= SMALL_EDIT && !dropped_aside && !added_aside
        };
        self.edits
            .iter()
            .filter(counts)
            .map(|edit| (&self.row.words[edit.row.clone()], &self.spec.words[edit.spec.clone()]))
    }

    fn negation_differs(&self) -> bool {
        let negates = |word: &&str| is_negation(word) || Keyword::parse(word).is_some_and(|keyword| keyword.negative);
        let is_negated =
            |tokens: &Tokens, mut span: Range<usize>| span.any(|at| !tokens.in_aside[at] && negates(&tokens.words[at]));
        // A long clause that only the spec has, or one with a keyword, is a rule of its own.
        let is_rephrased = |edit: &&Edit| {
            !edit.row.is_empty()
                && edit.spec.len() <= edit.row.len() + SMALL_EDIT
                && !self.spec.words[edit.spec.clone()].iter().any(|word| Keyword::parse(word).is_some())
        };
        let (ours, theirs) = (negated_terms(&self.row), negated_terms(&self.spec));
        let is_affirmed_here = |&(before, negated): &(Option<Term>, Term)| {
            let terms: Vec<Term> = self.row.words.iter().filter_map(|word| term(word)).collect();
            terms.windows(2).any(|pair| (Some(pair[0]), pair[1]) == (before, negated))
        };
        if self.small_edits().any(|(row, spec)| are_opposites(row, spec)) || theirs.iter().any(is_affirmed_here) {
            return true;
        } else if !ours.is_empty() && ours == theirs {
            // The same things are denied, wherever their clauses now stand.
            return false;
        }
        let overall = if is_negated(&self.row, 0..self.row.words.len()) {
            !is_negated(&self.spec, self.span.clone())
        } else {
            self.edits.iter().filter(is_rephrased).any(|edit| is_negated(&self.spec, edit.spec.clone()))
        };
        // In a sentence that was rebuilt, a negation that moved shows as two edits which cancel out.
        let is_rebuilt = REBUILT * self.edits.iter().map(|edit| edit.row.len()).sum::<usize>() > self.row.words.len();
        overall
            || (!is_rebuilt
                && self.small_edits().any(|(row, spec)| row.iter().any(negates) != spec.iter().any(negates)))
    }

    /// Whether the party just before the keyword has become another, and nothing else around it changed.
    fn actor_differs(&self) -> bool {
        let is_swap = |edit: &Edit| {
            let ([ours], [theirs]) = (&self.row.words[edit.row.clone()], &self.spec.words[edit.spec.clone()]) else {
                return false;
            };

            let binds = self.row.words.get(edit.row.end).is_some_and(|next| Keyword::parse(next).is_some());
            binds && actor::differ(ours, theirs)
        };
        self.edits.iter().any(is_swap)
    }

    fn number_differs(&self, page: &Page, sentence: usize) -> bool {
        let measures = |words: &[&'a str]| words.iter().filter_map(|word| words::measure(word)).collect::<Vec<_>>();
        let (in_row, in_spec) = (measures(&self.row.words), measures(&self.spec.words));
        let is_edited = |(row, spec): (&[&'a str], &[&'a str])| {
            let (ours, theirs) = (measures(row), measures(spec));
            let swapped = ours != theirs && !ours.is_empty() && !theirs.is_empty();
            let is_dropped = |word: &&str| is_quantity(word) && (!in_row.contains(word) || spec.len() == 1);
            swapped || (ours.is_empty() && spec.iter().any(is_dropped))
        };

        let announced =
            (sentence + 1..page.sentences.len()).take(if page.introduces(sentence) { ANNOUNCED } else { 0 });
        let around: Vec<&str> =
            page.context_of(sentence).chain(announced).flat_map(|at| words::split(page.words_of(at))).collect();
        let spec_has_another = self.spec.words.iter().any(|word| is_quantity(word) && !self.row.words.contains(word));
        let is_lost = |(word, &in_aside): (&&str, &bool)| {
            is_quantity(word) && !in_spec.contains(word) && !around.contains(word) && (spec_has_another || !in_aside)
        };
        self.small_edits().any(is_edited) || self.row.words.iter().zip(&self.row.in_aside).any(is_lost)
    }
}

/// For each plain negation, the terms before and after it.
fn negated_terms(tokens: &Tokens) -> Vec<(Option<Term>, Term)> {
    let around = |at: usize| {
        let before = tokens.words[..at].iter().rev().find_map(|word| term(word));
        Some((before, tokens.words[at + 1..].iter().find_map(|word| term(word))?))
    };
    (0..tokens.words.len()).filter(|&at| is_negation(tokens.words[at])).filter_map(around).collect()
}

/// Where each keyword stands, and each lower-case twin of one, which has no strength. "MUST never" is MUST NOT.
fn modals(tokens: &Tokens) -> Vec<(usize, Option<Keyword>)> {
    let modal = |(at, word): (usize, &&str)| {
        let negated = tokens.words.get(at + 1).is_some_and(|next| matches!(*next, "not" | "never"));
        let keyword = Keyword::parse(word).map(|keyword| Keyword { negative: keyword.negative != negated, ..keyword });
        (keyword.is_some() || is_plain_modal(word)).then_some((at, keyword))
    };
    tokens.words.iter().enumerate().filter_map(modal).collect()
}

/// How well the words around two keywords agree. What is demanded counts more than who it is demanded of.
fn agreement(row: &Tokens, ours: usize, spec: &Tokens, theirs: usize) -> usize {
    let near = |words: &mut dyn Iterator<Item = &&str>| -> Vec<_> {
        words
            .take_while(|word| Keyword::parse(word).is_none())
            .filter_map(|word| term(word))
            .take(AROUND_KEYWORD)
            .collect()
    };
    let after = |tokens: &Tokens, at: usize| near(&mut tokens.words[at + 1..].iter());
    let before = |tokens: &Tokens, at: usize| near(&mut tokens.words[..at].iter().rev());
    let common = |ours: Vec<Term>, theirs: Vec<Term>| ours.iter().filter(|term| theirs.contains(term)).count();
    2 * common(after(row, ours), after(spec, theirs)) + common(before(row, ours), before(spec, theirs))
}
