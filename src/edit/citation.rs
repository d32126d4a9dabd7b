//! Applies repairs to the citations of a source file, and changes no byte outside their quotes and links.
//!
//! The file's language is not known. So an edit is refused when it would remove or add signs that may be code.

use std::{collections::BTreeMap, ops::Range};

use super::{
    layout::{self, Layout, QUOTE_COLUMNS, Word},
    rewrite::{Refusal, Repair, Rewrite, Splice},
};
use crate::{
    rows::citations::{self, Citation, CitationKind, SourceFile, comments},
    source::Source,
    spec::{SentenceId, Spec, is_web_url},
};

/// Besides the ends of block comments, these signs can turn the rest of a comment into code in some language.
const OTHER_BREAKOUTS: [&str; 9] = ["/*", "(*", "{-", "#|", "=#", "+/", "%}", "</script", "??/"];
/// The signs that prose has without a partner.
const PUNCTUATION: &str = ".,:;!?-*_/#";
const PAIRS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('<', '>')];

const UNSAFE_WORDS: Refusal = "the new words or link have signs that could end the comment; change it by hand";
const UNCLEAR_QUOTE: Refusal = "its quote has signs that may be code or the comment's end; change it by hand";
const UNCLEAR_LINK: Refusal = "its link is followed by text that may be code or the comment's end; change it by hand";
const NO_QUOTE: Refusal = "it has no quote to replace; add one by hand";
const OTHER_FILE: Refusal = "its link is a path, and the sentence is now in another file; change it by hand";
const NOT_TEXT: Refusal = "its file is not UTF-8 text, so it cannot be written back; change it by hand";
const MISREAD: Refusal = "the changed file would not be read as it was meant; change it by hand";

/// Applies the repairs that are safe. The result is parsed again, to make sure that it says what was meant.
pub(super) fn apply(file: &SourceFile, repairs: &[(usize, Repair)]) -> Rewrite {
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
    if citations::parse(&changed, CitationKind::default()).0.iter().map(quote_and_link).eq(expected) {
        Rewrite { text: changed.text, refused }
    } else {
        refuse_all(MISREAD)
    }
}

/// Writes a new citation of a statement, in `//` comments.
pub(crate) fn draft(spec: &Spec, id: SentenceId) -> String {
    let quote = spec.as_quote(&[id]);
    format!("//= {}\n//# {}\n", spec.url_of(id), textwrap::wrap(&quote, layout::wrapping(QUOTE_COLUMNS)).join("\n//# "))
}

fn quote_and_link(citation: &Citation) -> (String, String) {
    (citation.text().to_owned(), citation.link.value.clone())
}

/// How the quote of a citation is written in its file.
pub(super) fn layout_of<'a>(source: &'a Source, citation: &Citation) -> Option<Layout<'a>> {
    let span = citation.quote.as_ref()?.span.clone();
    if citation.is_table {
        return Some(Layout::of_string(&source.text, toml_contents(&source.text, span).1));
    }
    // A prefix that opens a comment cannot be repeated without the comment's end.
    let can_repeat = |prefix: &str| !comments::opens_block_comment(prefix);
    Some(Layout::new(&source.text, comments::quote_lines(&source.text, citation.span.start), can_repeat))
}

/// Returns the link's splice and then the quote's, with the link that the citation has afterwards.
pub(super) fn change(source: &Source, citation: &Citation, repair: &Repair) -> Result<(Vec<Splice>, String), Refusal> {
    let link = match &repair.url {
        Some(new) => as_written(citation, new).ok_or(OTHER_FILE)?,
        None => citation.link.value.clone(),
    };
    let mut splices = Vec::new();
    if link != citation.link.value {
        splices.push(if !citation.is_table {
            relink_comment(&citation.link.value, &link).map(|()| (citation.link.span.clone(), link.clone()))?
        } else if citation.span.contains(&citation.link.span.start) {
            set_toml_string(&source.text, citation.link.span.clone(), &link)
        } else {
            add_toml_target(source, citation, &link)
        });
    }
    if let Some(new) = &repair.text {
        let quote = citation.quote.as_ref().ok_or(NO_QUOTE)?;
        splices.push(if citation.is_table {
            set_toml_string(&source.text, quote.span.clone(), new)
        } else {
            requote_comment(source, citation, new)?
        });
    }
    Ok((splices, link))
}

/// Checks that the link of a comment can be replaced.
fn relink_comment(old: &str, new: &str) -> Result<(), Refusal> {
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
    // A last sign could merge with a comment's end that follows without a space, as in `""""`.
    let touches_closer = source.text[span.end..].starts_with(|next: char| !next.is_whitespace())
        && !new.ends_with(|last: char| last.is_alphanumeric() || ".:;,".contains(last));
    if touches_closer || !is_safe_in_comment(new, citation.text()) {
        return Err(UNSAFE_WORDS);
    }
    let (text, removed) = layout.reworded(new);
    if removed.iter().all(|word| is_prose(word, citation.text(), new)) { Ok((span, text)) } else { Err(UNCLEAR_QUOTE) }
}

/// Whether a word that an edit removes is surely a part of the `old` quote, and not code.
///
/// A comment can only end on the quote's last line, so only the signs on that line must each be accounted for.
fn is_prose(word: &Word, old: &str, new: &str) -> bool {
    // A box's border and a backslash that continues a macro stand alone at the end of their lines.
    let is_lone_sign = word.ends_line && word.text != "..." && !word.text.contains(char::is_alphanumeric);
    if is_lone_sign || has_closer(word.text) {
        return false;
    }
    let is_accounted_for = |sign: char| {
        let is_paired = match PAIRS.into_iter().find(|&(open, close)| sign == open || sign == close) {
            Some((open, close)) => old.matches(open).count() == old.matches(close).count(),
            None => "\"`".contains(sign) && old.matches(sign).count().is_multiple_of(2),
        };
        let is_apostrophe = sign == '\'' && !word.text.trim_end_matches([';', ',', ')']).ends_with('\'');
        let stays_in_quote = new.matches(sign).count() >= old.matches(sign).count();
        PUNCTUATION.contains(sign) || is_paired || is_apostrophe || stays_in_quote
    };
    !word.is_on_last_line || word.text.chars().filter(char::is_ascii_punctuation).all(is_accounted_for)
}

fn has_closer(text: &str) -> bool {
    comments::closers().any(|closer| text.contains(closer))
}

/// Whether `new` can be written into a comment. A sign that the `old` text had does no harm in the file's language.
pub(super) fn is_safe_in_comment(new: &str, old: &str) -> bool {
    let is_added = |sign: &str| new.contains(sign) && !old.contains(sign);
    !new.contains('\\') && !comments::closers().chain(OTHER_BREAKOUTS).any(is_added)
}

/// Spells a new link as the citation spells its old one. Returns None if that is a path and the page is another.
fn as_written(citation: &Citation, new: &str) -> Option<String> {
    let page = |link: &str| link.split('#').next().unwrap_or_default().to_owned();
    let written = &citation.link.value;
    if page(new) == page(&citation.url) {
        Some(page(written) + &new[page(new).len()..])
    } else {
        is_web_url(written).then(|| new.to_owned())
    }
}

/// Splits a TOML string into its delimiter and the bytes between its delimiters.
fn toml_contents(file: &str, string: Range<usize>) -> (&str, Range<usize>) {
    let is_multiline = file[string.clone()].starts_with("'''") || file[string.clone()].starts_with("\"\"\"");
    let width = if is_multiline { 3 } else { 1 };
    (&file[string.start..string.start + width], string.start + width..string.end - width)
}

/// Gives a TOML string a new value. It keeps its delimiters unless they cannot hold that value.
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

/// Gives a table a `target` of its own, since the file's `target` also serves its other tables.
fn add_toml_target(source: &Source, citation: &Citation, link: &str) -> Splice {
    let head = source.line_span(citation.span.start);
    let newline = if source.text[head.end..].starts_with('\r') { "\r\n" } else { "\n" };
    let quote_line = citation.quote.as_ref().map_or("", |quote| &source.text[source.line_span(quote.span.start)]);
    let indent = &quote_line[..quote_line.len() - quote_line.trim_start().len()];
    (head.end..head.end, format!("{newline}{indent}target = {}", toml::Value::from(link)))
}
