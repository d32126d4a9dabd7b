//! Every number that decides a match, or bounds the work for one.

// Exact matching

/// A quote with fewer words proves nothing, unless it is a whole statement.
pub(super) const MIN_WORDS: usize = 3;
/// A citation with fewer words may occur in another section by chance, so it does not count as moved.
pub(super) const MIN_WORDS_TO_MOVE: usize = 6;
/// A piece that leaves its sentence unfinished needs this many words before the quote may go on in another sentence.
pub(super) const MIN_WORDS_BEFORE_JUMP: usize = 4;
/// A piece without a keyword covers a statement when it has this share of the statement's text.
pub(super) const COVERING_SHARE: f32 = 0.5;

// Bounds that keep the time linear

/// How many matches of one quote on one page are compared.
pub(super) const MAX_MATCHES: usize = 32;
/// How many copies of one sentence are kept track of. A locked sentence with more copies never counts as moved.
pub(super) const MAX_COPIES: usize = 8;
/// How many ways of fitting a quote's pieces together are tried before the quote counts as not word for word.
pub(super) const MAX_ATTEMPTS: usize = 5_000;
/// Judging a cut reads the whole sentence, so each stretch of this many bytes costs one more attempt.
pub(super) const BYTES_PER_ATTEMPT: usize = 300;
/// The most sentences that are scanned one by one. A longer section is searched through the index.
pub(super) const MAX_SCANNED: usize = 500;
/// How many terms of each lead-in are indexed with a bullet.
pub(super) const MAX_CONTEXT_TERMS: usize = 40;
/// A term that occurs in more sentences than this is too common to look up.
pub(super) const COMMON_TERM: usize = 2_000;
/// How many of the sentences with the most terms in common are scored. As many more may come from the linked page.
pub(super) const SHORTLIST: usize = 40;
/// A sentence is far behind when the best one has more than this many times as many terms in common with the quote.
pub(super) const FAR_BEHIND: u32 = 3;
/// The most pairs of words that are compared to align a citation with its section.
pub(super) const MAX_ALIGNED: usize = 4_000_000;

// The similarity score

/// A quote is often a part of its sentence, so a term that only the quote has weighs this much more.
pub(super) const QUOTE_WEIGHT: f32 = 1.5;
/// The weight of a term that is only in the context: a lead-in or heading of a sentence, or the id of a row.
pub(super) const CONTEXT_WEIGHT: f32 = 0.5;
/// The share of the score that depends on the order of the terms.
pub(super) const ORDER_SHARE: f32 = 0.2;

// The similarity that a rewording needs. The further a sentence is from the link, the more likely it is another rule.

/// For a sentence under the linked heading.
pub(super) const UNDER_ANCHOR: f32 = 0.35;
/// For a sentence on the linked page, on one of its children, or on a page with the same name.
pub(super) const NEARBY: f32 = 0.41;
/// For a sentence on any other page. A less similar sentence that also demands something else is only a loose fit.
pub(super) const ELSEWHERE: f32 = 0.59;
/// For a sentence in the linked section to raise doubt that the quoted one has moved away.
pub(super) const LEFT_BEHIND: f32 = 0.55;
/// What a sentence needs on top for lacking the quote's keyword, and again for lacking the terms after that keyword.
pub(super) const OTHER_DEMAND: f32 = 0.07;

// Other conditions on a rewording

/// The share of the quote's terms that a sentence must have.
pub(super) const MIN_COVERAGE: f32 = 0.44;
/// Two names in code are one name, respelled, from this Jaro-Winkler similarity on.
pub(super) const SAME_NAME: f64 = 0.85;
/// A quote is about a lead-in, a cell or a clause when it has this share of that text's terms.
pub(super) const QUOTED_SHARE: f32 = 0.5;
/// The share of the quote's terms that a lead-in must have, to be a rewording without any of its bullets.
pub(super) const LEAD_IN_COVERAGE: f32 = 0.75;
/// How far a shared lead-in can lift the similarity of a bullet above that of the bullet's own words.
pub(super) const LEAD_IN_LIFT: f32 = 0.2;
/// How many sentences away from a bullet or a lead-in the items of its list are looked for.
pub(super) const LIST_REACH: usize = 4;
/// This many missing terms in a row are a part of the rule that was dropped, and not synonyms.
pub(super) const LOST_PHRASE: usize = 3;
/// The most words of a name in code that tells one case of a rule from another, as `input_required` does.
pub(super) const MAX_NAME_WORDS: usize = 2;
/// A run of words is the new wording of a citation when it needs at most one edit for each this many words.
pub(super) const WORDS_PER_EDIT: usize = 5;

// The factors that order the sentences which a person is offered

/// For a sentence near the link. Its inverse is for a generated page, and for a rule that binds the other party.
pub(super) const STRONG_BOOST: f32 = 1.3;
/// For a sentence under the linked heading, for a statement, and for the same keyword.
pub(super) const SLIGHT_BOOST: f32 = 1.1;

// What a rewording changed

/// The length of a short phrase, such as a rule's subject or action. A longer edit is not compared word by word.
pub(super) const SHORT_PHRASE: usize = 4;
/// A sentence was rebuilt when more than one in this many of the quote's words differ.
pub(super) const REBUILT: usize = 3;
/// How many terms on each side of two keywords are compared, to tell whether they belong to the same rule.
pub(super) const AROUND_KEYWORD: usize = 3;
/// Two keywords belong to the same rule from this agreement on. A shared term after them counts 2, and one before them 1.
pub(super) const SAME_RULE: usize = 2;

/// How many bullets are searched for the end of a citation whose list has grown.
pub(super) const MAX_ADDED_BULLETS: usize = 16;
