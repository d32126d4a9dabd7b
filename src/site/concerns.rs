//! Everything that needs attention, worst first. None at all means that all was read, run, checked and passed.

use minijinja::{Value, context, value::Serde};

use super::{
    Site,
    implementation::{Kind, Report},
    listing::Counted,
    lists::List,
    review,
};
use crate::{
    finding::Severity,
    text::count,
    trace::{Standing, State, implementation::Score, overview::GroupCoverage},
};

const MOST_PARTS: usize = 8;

/// A concern's figure, or its figure for each of several names.
enum Extent {
    One(Counted),
    Each(Vec<(String, Counted)>),
}

pub(super) fn all(site: &Site) -> Vec<Value> {
    use Extent::{Each, One};
    let (trace, content) = (site.trace, site.content);
    let each = |figure: &dyn Fn(&Report) -> Counted| {
        Each(site.reports.iter().map(|report| (report.implementation.name.clone(), figure(report))).collect())
    };
    let of_kind = |kind: Kind| each(&|report| report.counted(kind));
    let being = |holds: fn(&Report) -> bool| {
        each(&|report| Counted { number: holds(report).into(), href: Some(report.href.clone()) })
    };
    let in_queue = |anchor: &str| One(site.queue.counted(anchor));
    let listed = |list: List| One(site.lists.counted(list));
    let legs = |is_run: bool| {
        let mut parts = Vec::new();
        for report in &site.reports {
            for score in report.implementation.scores.iter().rev() {
                for leg in score.legs.iter().filter(|leg| leg.is_run == is_run) {
                    let name = format!("{} ({}, {})", report.implementation.name, score.revision, leg.leg.name());
                    parts.push((
                        name,
                        Counted { number: leg.passed.whole - leg.passed.part, href: report.href_of(score, leg) },
                    ));
                }
            }
        }
        Each(parts)
    };
    let statements = |state: State| {
        let part = |(at, each): (usize, &GroupCoverage)| {
            (each.group.name.clone(), site.lists.counted(List::Statements(at, Some(state))))
        };
        Each(content.overview.coverage.iter().enumerate().map(part).collect())
    };
    let (noun, uncovered) = (trace.noun(), format!("MUSTs and SHOULDs without a {}", trace.noun()));
    let plain = |number: usize| One(Counted { number, href: None });
    let warnings = content.findings.iter().filter(|finding| finding.severity != Severity::Note).count();
    let undeclared = Counted { number: trace.undeclared_checks().count(), href: Some("undeclared.html".to_owned()) };

    let all = [
        ("fail", "violation", "", of_kind(Kind::Violation)),
        ("fail", "required scenario", "not passed", legs(true)),
        ("warn", "warning", "", of_kind(Kind::Warning)),
        ("warn", "implementation", "without results", being(|report| !report.implementation.has_results)),
        (
            "warn",
            "implementation",
            "with results that were not read",
            being(|report| report.implementation.has_unread_results),
        ),
        ("warn", "scenario", "that left no results", of_kind(Kind::Crashed)),
        ("warn", "warning", "about the inputs, which `sep-trace check` lists", plain(warnings)),
        ("in-doubt", noun, "whose rule has changed", in_queue(Standing::Changed.name())),
        ("in-doubt", noun, "whose sentence is gone", in_queue(Standing::Gone.name())),
        ("in-doubt", noun, "that nobody has confirmed", in_queue(Standing::Unconfirmed.name())),
        ("in-doubt", "row", "whose quote was not checked", listed(List::Standing(Standing::Unchecked))),
        ("in-doubt", "citation", "whose quote was not checked", listed(List::Citations(Standing::Unchecked))),
        (
            "in-doubt",
            "implementation",
            "with an assumed score",
            being(|report| report.implementation.scores.iter().any(Score::is_assumed)),
        ),
        ("excused", "expected failure", "", of_kind(Kind::Expected)),
        ("excused", "failure", "in what is not scored", of_kind(Kind::NotScored)),
        ("excused", "failure", "in what is not claimed", of_kind(Kind::NotClaimed)),
        ("untestable", "untestable result", "", of_kind(Kind::Untestable)),
        ("missing", "required scenario", "in a leg that was not run", legs(false)),
        ("missing", "check", "that no run exercised", listed(List::Exercised(false))),
        ("missing", "result", "skipped or missing", of_kind(Kind::NotRun)),
        ("missing", "", &uncovered, statements(State::Uncovered)),
        (
            "missing",
            "",
            "MUSTs and SHOULDs that are cited, with nothing to show that the code ran",
            statements(State::Cited),
        ),
        ("missing", "id", "without a row", One(undeclared)),
        ("missing", "link", "to mend", in_queue(review::LINKS)),
        ("missing", "expected failure", "that now passes", of_kind(Kind::Stale)),
    ];
    let lacking = [
        (trace.implementations.is_empty() && !trace.only_cites(), "This build had no results."),
        (trace.spec.is_empty(), "This build had no spec, so no quote was checked."),
        (trace.claims.is_empty(), "There is no row yet."),
    ];
    let lacking = lacking.into_iter().filter(|(lacks, _)| *lacks).map(|(_, rest)| context! { class => "warn", rest });
    lacking.chain(all.into_iter().filter_map(view)).collect()
}

/// Without a noun there is no sum, since revisions repeat each other.
fn view((class, noun, rest, extent): (&str, &str, &str, Extent)) -> Option<Value> {
    let (whole, mut parts) = match extent {
        Extent::One(whole) => (whole, Vec::new()),
        Extent::Each(parts) => (Counted { number: parts.iter().map(|(_, part)| part.number).sum(), href: None }, parts),
    };
    parts.retain(|(_, part)| part.number > 0);
    (whole.number > 0).then(|| {
        context! {
            class,
            subject => (!noun.is_empty()).then(|| count(whole.number, noun)),
            rest,
            href => whole.href,
            counts_parts => noun != "implementation",
            parts => Serde(&parts[..parts.len().min(MOST_PARTS)]),
            more => parts.len().saturating_sub(MOST_PARTS),
            more_href => if noun.is_empty() { "spec/index.html" } else { "implementation/index.html" },
        }
    })
}
