//! Tests the locator on pages in memory, on each side of its main thresholds.

use super::{location::Change, *};
use crate::{
    io::{Files, Overlay},
    memo::Memo,
    spec::Mapping,
};

/// Locates a quote that links `a.md#cited`, and gives the file and line of each sentence that it covers.
fn locate(pages: &[(&str, &str)], text: &str) -> (Location, Vec<String>) {
    let mut files = Overlay::default();
    pages.iter().for_each(|(name, page)| files.insert(format!("spec/{name}"), *page));
    let mapping = Mapping { url: "https://spec.example".to_owned(), folder: "spec".into() };
    let (spec, _) = Spec::open([(&mapping, &files as &dyn Files)], &Default::default(), &Memo::default()).unwrap();
    let location = Locator::new(&spec).locate(Query {
        text,
        target: spec.resolve("https://spec.example/a.md#cited").unwrap(),
        ..Query::default()
    });
    let origins = location.covers.iter().map(|&id| spec.origin_of(id)).collect();
    (location, origins)
}

fn on_page(page: &str, text: &str) -> Location {
    locate(&[("a.md", &format!("## Cited\n\n{page}"))], text).0
}

#[test]
fn two_words_prove_nothing_unless_they_are_a_statement() {
    assert_eq!(on_page("Keys rotate daily at noon.", "Keys rotate daily").quote, QuoteState::Exact);
    assert_ne!(on_page("Keys rotate daily at noon.", "Keys rotate").quote, QuoteState::Exact);
    assert_eq!(on_page("Id REQUIRED.", "Id REQUIRED").quote, QuoteState::Exact);
}

#[test]
fn a_piece_without_the_keyword_covers_only_a_statement_that_it_is_most_of() {
    let page = "Relays MUST sign each frame that leaves the local network.";
    assert_eq!(on_page(page, "sign each frame that leaves the local network").covers.len(), 1);
    assert_eq!(on_page(page, "the local network").covers.len(), 0);
}

#[test]
fn a_cut_does_not_change_the_rule() {
    for (page, quote) in [
        ("Clients MUST retry. Servers MAY log it.", "Clients MUST ... log it"),
        ("It SHOULD check it and MUST log it.", "It SHOULD check it and ... log it"),
        ("If it is not known, it MUST stop.", "If it is ... known, it MUST stop."),
        ("A relay must send it.", "A relay [MUST] send it"),
        ("A relay MUST send it.", "A relay MUST [not] send it"),
    ] {
        assert_eq!(on_page(page, page).quote, QuoteState::Exact);
        assert_ne!(on_page(page, quote).quote, QuoteState::Exact, "{quote}");
    }
}

#[test]
fn the_cited_page_wins_over_its_child_and_the_child_over_other_pages() {
    let rule = "Keys MUST rotate daily.";
    let cited = format!("## Cited\n\n## Other\n\n{rule}");
    let others = [("z.md", rule), ("a/child.md", rule)];
    assert_eq!(locate(&[&others[..], &[("a.md", &cited)]].concat(), rule).1, ["spec/a.md:5"]);
    assert_eq!(locate(&others, rule).1, ["spec/a/child.md:1"]);
    assert_eq!(locate(&others[..1], rule).1, ["spec/z.md:1"]);
}

#[test]
fn a_low_similarity_is_enough_only_near_the_link() {
    let (quote, loose) =
        ("Relays MUST drop stale frames quickly.", "Busy relays MUST discard any stale unsigned frames.");
    assert_eq!(on_page(loose, quote).quote, QuoteState::Reworded);
    assert_eq!(locate(&[("a.md", "## Cited"), ("far.md", loose)], quote).0.quote, QuoteState::Gone);
    let close = "Relays MUST discard stale frames quickly.";
    assert_eq!(locate(&[("a.md", "## Cited"), ("far.md", close)], quote).0.quote, QuoteState::Reworded);
}

#[test]
fn the_worst_change_is_the_one_reported() {
    let change = |page| on_page(page, "A client SHOULD wait 5 seconds if it is busy.").change;
    assert!(matches!(change("Each client MUST wait 9 seconds if it is busy."), Some(Change::Keyword { .. })));
    assert_eq!(change("A client SHOULD wait 9 seconds if it is not busy."), Some(Change::Negation));
    assert_eq!(change("A client SHOULD wait 9 seconds if it is busy."), Some(Change::Number));
    assert_eq!(change("A server SHOULD wait 5 seconds if it is busy."), Some(Change::Actor));
    assert_eq!(change("Each client SHOULD wait 5 seconds if it is busy."), None);
}

#[test]
fn half_of_a_quotes_rules_must_be_found() {
    let (page, lost) = ("Each relay MUST drop stale frames.", "Keys MUST rotate daily.");
    assert_eq!(on_page(page, &format!("Relays MUST drop stale frames. {lost}")).change, Some(Change::PartGone));
    assert_eq!(
        on_page(page, &format!("Relays MUST drop stale frames. {lost} Ids MUST be unique.")).quote,
        QuoteState::Gone
    );
}

#[test]
fn a_quote_is_not_called_gone_beside_a_page_that_cannot_be_read() {
    let state = |other| locate(&[("a.md", "## Cited"), ("b.md", other)], "Keys MUST rotate daily.").0.quote;
    assert_eq!([state("Text."), state("\0")], [QuoteState::Gone, QuoteState::Unchecked]);
}

#[test]
fn a_similar_rule_in_the_linked_section_raises_doubt_about_a_move() {
    let rule = "Relays MUST drop stale frames at once.";
    let state = |left: &str| locate(&[("a.md", &format!("## Cited\n\n{left}")), ("b.md", rule)], rule).0.quote;
    assert_eq!(state("Keys MUST rotate daily."), QuoteState::Moved);
    assert_eq!(state("Relays MUST drop stale frames within a day."), QuoteState::Reworded);
}

#[test]
fn many_similar_rules_elsewhere_do_not_crowd_out_the_linked_section() {
    let others: String =
        (0..200).map(|at| format!("Relays MUST drop stale frames at once on port {at}.\n\n")).collect();
    let (rule, edited) = ("Relays MUST drop stale frames at once.", "## Cited\n\nRelays MUST drop old frames at once.");
    assert_eq!(locate(&[("a.md", edited), ("0.md", &(others + rule))], rule).1, ["spec/a.md:3"]);
}
