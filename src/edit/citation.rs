//! Changes the quotes and links of citations in a source file, and leaves every other byte as it is.
//!
//! The file's programming language is unknown, so an edit is refused if it would add or remove characters that might be
//! code.

use std::{collections::BTreeMap, ops::Range};

use super::{
    layout::{self, Layout, QUOTE_COLUMNS, QuoteWord},
    rewrite::{ClaimEdit, Refusal, Rewrite, Splice},
};
use crate::{
    rows::citations::{self, Citation, CitationKind, SourceFile, Syntax, comments},
    source::Source,
    spec::{SentenceId, Spec, is_web_url},
};

/// Character sequences, other than the ends of block comments, that can break out of a comment in some language.
const OTHER_BREAKOUTS: [&str; 9] = ["/*", "(*", "{-", "#|", "=#", "+/", "%}", "</script", "??/"];
/// The punctuation that prose uses on its own, unlike brackets and quotation marks, which come in pairs.
const PUNCTUATION: &str = ".,:;!?-*_/#";
const PAIRS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('<', '>')];

const UNSAFE_WORDS: Refusal = "the new quote or link has characters that could end the comment; change it by hand";
const UNCLEAR_QUOTE: Refusal = "the quote has characters that may be code or the end of the comment; change it by hand";
const UNCLEAR_LINK: Refusal =
    "the link is followed by text that may be code or the end of the comment; change it by hand";
const NO_QUOTE: Refusal = "the citation has no quote to replace; add one by hand";
const OTHER_FILE: Refusal = "the link is a file path, and the sentence is now in another file; change it by hand";
const NOT_TEXT: Refusal = "the file is not UTF-8 text, so it cannot be written back; change it by hand";
const MISREAD: Refusal = "the edit would change how the file's citations are parsed; change it by hand";
const OWN_SYNTAX: Refusal = "the citation was read with a `citation_pattern`; change it by hand";
const UNCLEAR_LINE: Refusal = "the last line of the quote may be code or another comment; change it by hand";

/// Applies the repairs that are safe, each paired with the index of its citation. The new text is parsed again to check
/// that only the intended quotes and links changed.
pub(super) fn apply(file: &SourceFile, repairs: &[(usize, ClaimEdit)]) -> Rewrite {
    let source = &file.source;
    let refuse_all =
        |why| Rewrite { text: source.text.clone(), refused: repairs.iter().map(|(at, _)| (*at, why)).collect() };
    if source.text.contains('\u{fffd}') {
        return refuse_all(NOT_TEXT);
    }
    let mut expected: Vec<_> = file.citations.iter().map(quote_and_link).collect();
    let (mut splices, mut refused) = (Vec::new(), BTreeMap::new());
    for (at, repair) in repairs {
        match change(source, &file.citations[*at], repair) {
            Ok((own, link)) => {
                splices.extend(own);
                expected[*at] = (repair.text.clone().unwrap_or_else(|| file.citations[*at].text().to_owned()), link);
            }
            Err(why) => _ = refused.insert(*at, why),
        }
    }
    splices.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = source.text.clone();
    for (span, new) in splices {
        text.replace_range(span, &new);
    }
    let changed = Source::new(source.name.clone(), text);
    let expected = expected.into_iter().zip(&file.citations).filter(|(_, citation)| citation.syntax != Syntax::Pattern);
    let reread = citations::parse(&changed, CitationKind::default(), &[]).0;
    if reread.iter().map(quote_and_link).eq(expected.map(|(values, _)| values)) {
        Rewrite { text: changed.text, refused }
    } else {
        refuse_all(MISREAD)
    }
}

/// Returns a new citation of the statement `id`, written as `//` comments.
pub(crate) fn draft(spec: &Spec, id: SentenceId) -> String {
    let quote = spec.as_quote(&[id]);
    let twins = spec.sentences_in_section_with(id.page, spec[id].section(), spec.page(id.page).words_of(id.index));
    let occurrence = match twins.take_while(|&twin| twin < id).filter(|&twin| spec.as_quote(&[twin]) == quote).count() {
        0 => String::new(),
        earlier => format!("//= occurrence={}\n", earlier + 1),
    };
    let lines = textwrap::wrap(&quote, layout::wrapping(QUOTE_COLUMNS));
    format!("//= {}\n{occurrence}//# {}\n", spec.url_of(id), lines.join("\n//# "))
}

fn quote_and_link(citation: &Citation) -> (String, String) {
    (citation.text().to_owned(), citation.link.value.clone())
}

/// Returns the line layout of a citation's quote, or `None` if the citation has no quote.
pub(super) fn layout_of<'a>(source: &'a Source, citation: &Citation) -> Option<Layout<'a>> {
    let span = citation.quote.as_ref()?.span.clone();
    if citation.syntax == Syntax::Pattern {
        return None;
    } else if citation.syntax == Syntax::Table {
        return Some(Layout::of_string(&source.text, toml_contents(&source.text, span).1));
    }
    // A prefix such as `/*` cannot start an added line, because that line would need its own `*/`.
    let can_repeat = |prefix: &str| !comments::opens_block_comment(prefix);
    Some(Layout::new(&source.text, comments::quote_lines(&source.text, citation.span.start), can_repeat))
}

/// Returns the splices that apply `repair` to a citation (the link's first, then the quote's), and the link that the
/// citation has afterwards.
pub(super) fn change(
    source: &Source,
    citation: &Citation,
    repair: &ClaimEdit,
) -> Result<(Vec<Splice>, String), Refusal> {
    if citation.syntax == Syntax::Pattern && (repair.text.is_some() || repair.url.is_some()) {
        return Err(OWN_SYNTAX);
    }
    let link = match &repair.url {
        Some(new) => in_citation_style(citation, new).ok_or(OTHER_FILE)?,
        None => citation.link.value.clone(),
    };
    let mut splices = Vec::new();
    if link != citation.link.value {
        splices.push(if citation.syntax == Syntax::Comment {
            check_link_is_replaceable(&citation.link.value, &link)?;
            (citation.link.span.clone(), link.clone())
        } else if citation.span.contains(&citation.link.span.start) {
            set_toml_string(&source.text, citation.link.span.clone(), &link)
        } else {
            add_toml_target(source, citation, &link)
        });
    }
    if let Some(new) = &repair.text {
        let quote = citation.quote.as_ref().ok_or(NO_QUOTE)?;
        splices.push(if citation.syntax == Syntax::Table {
            set_toml_string(&source.text, quote.span.clone(), new)
        } else {
            requote_comment(source, citation, new)?
        });
    }
    Ok((splices, link))
}

/// Fails if replacing the link `old` with `new` in a comment could damage the code around it.
fn check_link_is_replaceable(old: &str, new: &str) -> Result<(), Refusal> {
    let is_only_a_link = !old.contains(char::is_whitespace)
        && !has_closer(old)
        && old.ends_with(|last: char| last.is_alphanumeric() || "/#-_".contains(last));
    if !is_only_a_link {
        Err(UNCLEAR_LINK)
    } else if !is_safe_in_comment(new, old) {
        Err(UNSAFE_WORDS)
    } else {
        Ok(())
    }
}

fn requote_comment(source: &Source, citation: &Citation, new: &str) -> Result<Splice, Refusal> {
    let layout = layout_of(source, citation).ok_or(NO_QUOTE)?;
    let span = layout.span().ok_or(NO_QUOTE)?;
    // Final punctuation could merge with a comment delimiter that follows without a space, as in `""""`.
    let touches_closer = source.text[span.end..].starts_with(|next: char| !next.is_whitespace())
        && !new.ends_with(|last: char| last.is_alphanumeric() || ".:;,".contains(last));
    if touches_closer || !is_safe_in_comment(new, citation.text()) {
        return Err(UNSAFE_WORDS);
    }
    let (text, removed) = layout.reworded(new);
    // After a finished quote, a line such as `## Helpers` may be an ordinary comment that has the same mark.
    let may_drop_comment = source.text[span.clone()].contains(['\n', '\r'])
        && removed.iter().any(|word| word.is_on_last_line && word.starts_line)
        && removed.last().is_some_and(|word| word.ends_line && !word.text.ends_with('.'))
        && new.ends_with('.');
    if !removed.iter().all(|word| is_prose(word, citation.text(), new)) {
        Err(UNCLEAR_QUOTE)
    } else if may_drop_comment {
        Err(UNCLEAR_LINE)
    } else {
        Ok((span, text))
    }
}

/// Whether a word that an edit removes is certainly part of the `old` quote, and not code.
///
/// A comment can only end on the quote's last line, so punctuation is checked character by character only there.
fn is_prose(word: &QuoteWord, old: &str, new: &str) -> bool {
    // A comment box's border, or a backslash that continues a macro, is a lone symbol at the end of its line.
    let is_lone_symbol = word.ends_line && word.text != "..." && !word.text.contains(char::is_alphanumeric);
    if is_lone_symbol || has_closer(word.text) {
        return false;
    }
    let is_accounted_for = |symbol: char| {
        let is_paired = match PAIRS.into_iter().find(|&(open, close)| symbol == open || symbol == close) {
            Some((open, close)) => old.matches(open).count() == old.matches(close).count(),
            None => "\"`".contains(symbol) && old.matches(symbol).count().is_multiple_of(2),
        };
        let is_apostrophe = symbol == '\'' && !word.text.trim_end_matches([';', ',', ')']).ends_with('\'');
        let stays_in_quote = new.matches(symbol).count() >= old.matches(symbol).count();
        PUNCTUATION.contains(symbol) || is_paired || is_apostrophe || stays_in_quote
    };
    !word.is_on_last_line || word.text.chars().filter(char::is_ascii_punctuation).all(is_accounted_for)
}

fn has_closer(text: &str) -> bool {
    comments::closers().any(|closer| text.contains(closer))
}

/// Whether `new` can replace `old` in a comment without ending the comment. A delimiter that `old` already contains is
/// known to be harmless in the file's language.
pub(super) fn is_safe_in_comment(new: &str, old: &str) -> bool {
    let is_added = |symbol: &str| new.contains(symbol) && !old.contains(symbol);
    !new.contains('\\') && !comments::closers().chain(OTHER_BREAKOUTS).any(is_added)
}

/// Rewrites the URL `new` in the style of the citation's current link, which may be a file path. Returns `None` if the
/// current link is a path and `new` is on another page.
fn in_citation_style(citation: &Citation, new: &str) -> Option<String> {
    let page = |link: &str| link.split('#').next().unwrap_or_default().to_owned();
    let written = &citation.link.value;
    if page(new) == page(&citation.url) {
        Some(page(written) + &new[page(new).len()..])
    } else if is_web_url(written) {
        Some(new.to_owned())
    } else {
        None
    }
}

/// Splits a TOML string into its delimiter and the bytes between its delimiters.
fn toml_contents(file: &str, string: Range<usize>) -> (&str, Range<usize>) {
    let is_multiline = file[string.clone()].starts_with("'''") || file[string.clone()].starts_with("\"\"\"");
    let width = if is_multiline { 3 } else { 1 };
    (&file[string.start..string.start + width], string.start + width..string.end - width)
}

/// Returns the splice that gives a TOML string a new value. The string keeps its delimiters if they can hold the value.
fn set_toml_string(file: &str, string: Range<usize>, value: &str) -> Splice {
    let (delimiter, contents) = toml_contents(file, string.clone());
    let has_delimiter = value.contains(delimiter);
    let written = match delimiter {
        "'" | "'''" if has_delimiter => return (string, toml::Value::from(value).to_string()),
        "'" | "'''" => value.to_owned(),
        _ if has_delimiter => value.replace('\\', "\\\\").replace('"', "\\\""),
        _ => value.replace('\\', "\\\\"),
    };
    let layout = Layout::of_string(file, contents.clone());
    layout.span().map_or((contents, written.clone()), |span| (span, layout.reworded(&written).0))
}

/// Returns the splice that gives a citation's TOML table its own `target`. The file's top-level `target` cannot be
/// changed, because other tables share it.
fn add_toml_target(source: &Source, citation: &Citation, link: &str) -> Splice {
    let head = source.line_span(citation.span.start);
    let newline = if source.text[head.end..].starts_with('\r') { "\r\n" } else { "\n" };
    let quote_line = citation.quote.as_ref().map_or("", |quote| &source.text[source.line_span(quote.span.start)]);
    let indent = &quote_line[..quote_line.len() - quote_line.trim_start().len()];
    (head.end..head.end, format!("{newline}{indent}target = {}", toml::Value::from(link)))
}
