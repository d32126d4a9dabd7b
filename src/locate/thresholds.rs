//! Every number that decides a match, or bounds the work for one.

// Word for word

/// Fewer words prove nothing, unless they are a whole statement.
pub(super) const FEWEST_WORDS: usize = 3;
/// A citation is cut freely, so with fewer words than this it may stand in another section by chance.
pub(super) const FEWEST_WORDS_TO_MOVE: usize = 6;
/// A piece that leaves its sentence unfinished needs this many words before the quote may go on elsewhere.
pub(super) const FEWEST_WORDS_TO_LEAVE: usize = 4;
/// A piece with no keyword covers a statement when it has this share of it.
pub(super) const COVERING_SHARE: f32 = 0.5;
/// Enough to tell "once" from "several times", and to find the place that a row means.
pub(super) const MOST_MATCHES: usize = 32;
/// How many equally near pages are kept as rivals.
pub(super) const MOST_RIVALS: usize = 8;
/// How many ways to fit elided pieces together are tried. Past it the quote counts as not word for word.
pub(super) const MOST_ATTEMPTS: usize = 5_000;
/// Judging a cut reads the whole sentence, so each this many bytes of it cost one more attempt.
pub(super) const BYTES_PER_ATTEMPT: usize = 300;
/// In sentences. A longer scope is searched through the index; no real page of prose is this long.
pub(super) const LONG_SCOPE: usize = 500;

/// How many other places with a locked sentence are remembered. With more, it never counts as moved.
pub(super) const MOST_TWINS: usize = 8;

// Which sentences are compared

/// How much of each lead-in is indexed with a bullet. A bound keeps long lists linear.
pub(super) const CONTEXT_TERMS: usize = 40;
/// A word in more sentences than this tells too little to be worth following.
pub(super) const COMMON_WORD: usize = 2_000;
/// This many of the rarest words are followed all the same.
pub(super) const ALWAYS_FOLLOWED: usize = 2;
/// A sentence is dropped when the best one shares over this many times as many words.
pub(super) const FAR_BEHIND: usize = 3;
/// How many of the sentences with the most words in common are scored, near the cited page and elsewhere.
pub(super) const CANDIDATES: usize = 24;
/// How many of those may be one wording on one page.
pub(super) const REPEATS: usize = 4;
pub(super) const MOST_NAMESAKES: usize = 4;
/// How many sentences back a heading without an id is looked for.
pub(super) const HEADING_REACH: usize = 100;
/// Each half of a sentence with a semicolon needs this many words to be a rule of its own.
pub(super) const WORDS_OF_A_RULE: usize = 10;

// Likeness, from 0 to 1

/// A quote is often a part of its sentence, so words that only the quote has weigh this much more.
pub(super) const QUOTE_WEIGHT: f32 = 1.5;
/// What a word from a column's head or an outer lead-in counts.
pub(super) const CONTEXT_WEIGHT: f32 = 0.5;
/// The share that word order has, beside the words themselves.
pub(super) const ORDER_SHARE: f32 = 0.2;
/// How far a lead-in in common lifts a bullet above what its own words earn.
pub(super) const LEAD_IN_LIFT: f32 = 0.2;
/// A lead-in or a cell is read with a sentence when the quote repeats over this share of it.
pub(super) const REPEATED: f32 = 0.5;
/// A lead-in on its own must have this share of the quote.
pub(super) const LEAD_IN_ALONE: f32 = 0.75;
/// How many sentences away a bullet's siblings are looked for.
pub(super) const SIBLING_REACH: usize = 4;
/// Of the terms that tell a bullet from its siblings, the quote must have this share, or `TELLING_TERMS`.
pub(super) const TELLING_SHARE: f32 = 0.25;
pub(super) const TELLING_TERMS: f32 = 2.0;

/// A passage is a stale citation's when it takes at most one edit for each this many of its words.
pub(super) const WORDS_PER_EDIT: usize = 5;
/// The most words of a citation times words of its section that are compared.
pub(super) const MOST_ALIGNED: usize = 4_000_000;

// The likeness that a sentence needs. The further from the link, the likelier that it is another rule.

pub(super) const UNDER_ANCHOR: f32 = 0.35;
pub(super) const NEARBY: f32 = 0.41;
pub(super) const ELSEWHERE: f32 = 0.59;
/// A sentence this near in the cited section means that a quote has not moved away from it.
pub(super) const NEAR_SENTENCE: f32 = 0.55;
/// One that demands something else is taken for the same rule, changed, only from here on.
pub(super) const SAME_RULE: f32 = 0.6;
/// On top, when it demands nothing.
pub(super) const NO_KEYWORD: f32 = 0.08;
/// On top, when it demands at another level.
pub(super) const OTHER_LEVEL: f32 = 0.04;
/// On top, when it lacks the `ACTION_TERMS` after the quote's keyword.
pub(super) const OTHER_ACTION: f32 = 0.06;
pub(super) const ACTION_TERMS: usize = 4;

// How much of the quote it must keep

/// The share of the quote's terms that it must have at all.
pub(super) const LEAST_KEPT: f32 = 0.44;
/// The share that makes the match more than a loose one.
pub(super) const CLOSELY_KEPT: f32 = 0.6;
/// A short quote loses a large share with just a few synonyms.
pub(super) const FEW_LOST: f32 = 3.5;
/// This many lost terms in a row are a part of the rule that was dropped, not synonyms.
pub(super) const LOST_PHRASE: usize = 3;
/// A quote must keep this many terms without its remark, or the remark is what it says.
pub(super) const FEWEST_TERMS: usize = 4;
/// Of a quote's deciding sentences, this share must be found.
pub(super) const STANDING_SHARE: f32 = 0.5;

// A candidate under `CERTAIN` belongs to an older sentence that is at least `ORIGIN` like it, and `LEAD` ahead.

pub(super) const CERTAIN: f32 = 0.85;
pub(super) const ORIGIN: f32 = 0.6;
pub(super) const LEAD: f32 = 0.15;
/// How many older sentences are compared, for each of how many candidates.
pub(super) const ORIGINS: usize = 6;
pub(super) const TRIES: usize = 3;

// Which rules of a sentence a quote is about

/// A later rule starts at an "and" that is at most this many words before its keyword.
pub(super) const CLAUSE_SUBJECT: usize = 4;
/// The share of a rule's terms that the quote must have.
pub(super) const CLAUSE_KEPT: f32 = 0.5;
/// Up to this many words of code that stand for others before the keyword name another case.
pub(super) const CASE_WORDS: usize = 2;
/// Two names are one name, respelled, from this Jaro-Winkler similarity on.
pub(super) const SAME_NAME: f64 = 0.85;

// The candidates that a person is offered, by BM25

pub(super) const SATURATION: f32 = 1.2;
pub(super) const LENGTH_WEIGHT: f32 = 0.3;
pub(super) const USUAL_TERMS: f32 = 12.0;
/// What a term counts in an id, against one in the words that are looked for.
pub(super) const HINT_WEIGHT: f32 = 0.5;
/// What it counts in a sentence's lead-ins, elsewhere in its paragraph, and in the titles above it.
pub(super) const CONTEXT_FIELD: f32 = 0.7;
pub(super) const NEIGHBOUR_FIELD: f32 = 0.5;
pub(super) const TITLE_FIELD: f32 = 0.5;
/// What a score is multiplied by near the link, under its anchor, for a statement, for the same keyword, and on a generated page.
pub(super) const NEAR_BOOST: f32 = 1.3;
pub(super) const ANCHOR_BOOST: f32 = 1.2;
pub(super) const STATEMENT_BOOST: f32 = 1.1;
pub(super) const KEYWORD_BOOST: f32 = 1.1;
pub(super) const REFERENCE_BOOST: f32 = 0.7;
/// For a statement that binds the other side than the one that is tested.
pub(super) const OTHER_PARTY_BOOST: f32 = 0.8;
/// For a statement, when a check's rule is looked for.
pub(super) const RULE_BOOST: f32 = 2.0;
/// What a term gains by being in a second of the texts that are looked for.
pub(super) const SAID_AGAIN: f32 = 0.3;
/// A statement restates another that has this share of the weight of its terms.
pub(super) const RESTATED: f32 = 0.45;
/// How many wordings are weighed in that way.
pub(super) const SHORTLIST: usize = 100;

// What changed

/// A difference of up to this many words is an edit. A longer one is a rephrasing, and is not compared word by word.
pub(super) const SMALL_EDIT: usize = 4;
/// A keyword that comes with up to this many words, itself included, was put into the old sentence.
pub(super) const INSERTED_KEYWORD: usize = 2;
/// A sentence was rebuilt when over one in this many of the row's words differ.
pub(super) const REBUILT: usize = 3;
/// How many terms on each side of two keywords are compared, and the agreement at which they are in one place.
pub(super) const AROUND_KEYWORD: usize = 3;
pub(super) const SAME_PLACE: usize = 2;
/// How many sentences after a colon may hold what it announces.
pub(super) const ANNOUNCED: usize = 12;
