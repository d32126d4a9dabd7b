//! Builds the overview's "Needs attention" list, worst first.
//!
//! The list is empty only when every input was read, every quote was confirmed, and every check ran and passed.

use minijinja::{Value, context, value::Serde};

use super::{
    SiteContext,
    implementation::{ImplementationPage, ResultCategory},
    listing::LinkedCount,
    lists::ListKind,
    marks, review,
};
use crate::{
    finding::Severity,
    text::count,
    trace::{
        Implementation, Standing, State,
        implementation::{ScenarioResult, Score},
        proof::Proof,
    },
};

/// The most implementations or revisions that one line of the list names.
const MAX_PARTS: usize = 8;

/// How many things one line of the list is about.
enum ConcernCount {
    Total(LinkedCount),
    /// A separate count for each named implementation, leg or revision.
    Breakdown(Vec<(String, LinkedCount)>),
}

pub(super) fn view(site: &SiteContext) -> Vec<Value> {
    use ConcernCount::Total;
    use ResultCategory as Category;
    let trace = site.trace;
    let results = |category| by_implementation(site, |page| page.linked_count(category));
    let implementations = |test: &dyn Fn(&Implementation) -> bool| {
        by_implementation(site, |page| LinkedCount {
            number: test(page.implementation).into(),
            href: Some(page.href.clone()),
        })
    };
    let in_review = |anchor: &str| Total(site.review_queue.linked_count(anchor));
    let in_list = |kind: ListKind| Total(site.lists.linked_count(kind));
    let noun = trace.noun();
    let uncovered = format!("MUSTs and SHOULDs without a {noun}");
    let warnings = site.content.findings.iter().filter(|finding| finding.severity != Severity::Note).count();
    let warnings = Total(LinkedCount { number: warnings, href: None });
    let undeclared =
        Total(LinkedCount { number: trace.checks_needing_row().count(), href: Some("undeclared.html".to_owned()) });
    let obstacles = trace.implementations.iter().flat_map(Implementation::legs).flat_map(|(_, leg)| leg.obstacles());
    let worst_scenario = obstacles.map(ScenarioResult::mark).min().map_or("", marks::class);

    // Each line has a CSS class, the noun that is counted, the rest of the phrase, and the count.
    let lines = [
        ("fail", "violation", "", results(Category::Violation)),
        (worst_scenario, "required scenario", "that did not pass", scenarios_not_passed(site, true)),
        ("warn", "warning", "", results(Category::Warning)),
        ("warn", "implementation", "without results", implementations(&|each| !each.has_results)),
        (
            "warn",
            "implementation",
            "with result files that could not be read",
            implementations(&|each| each.has_unread_results),
        ),
        ("warn", "scenario", "that left no results", results(Category::Crashed)),
        ("warn", "warning", "about the input files; run `sep-trace check` for details", warnings),
        (
            "warn",
            "vacuous check",
            "that even an implementation which does nothing passes",
            in_list(ListKind::Proof(Proof::Vacuous)),
        ),
        ("in-doubt", noun, "whose rule has changed in the spec", in_review(Standing::Changed.name())),
        ("in-doubt", noun, "whose sentence is gone from the spec", in_review(Standing::Gone.name())),
        ("in-doubt", noun, "that nobody has confirmed against the spec", in_review(Standing::Unconfirmed.name())),
        (
            "in-doubt",
            "row",
            "whose quote could not be compared with the spec",
            in_list(ListKind::Rows(Standing::Unchecked)),
        ),
        (
            "in-doubt",
            "citation",
            "whose quote could not be compared with the spec",
            in_list(ListKind::Citations(Standing::Unchecked)),
        ),
        (
            "in-doubt",
            "implementation",
            "with results that do not say which revision was tested",
            implementations(&|each| each.scores.iter().any(Score::is_assumed)),
        ),
        ("excused", "expected failure", "", results(Category::Expected)),
        ("excused", "failure", "in scenarios that are not scored", results(Category::NotScored)),
        (
            "excused",
            "failure",
            "in a revision or leg that the implementation does not claim",
            results(Category::NotClaimed),
        ),
        ("untestable", "untestable result", "", results(Category::Untestable)),
        (
            "missing",
            "required scenario",
            "in a leg (client or server) that was not run",
            scenarios_not_passed(site, false),
        ),
        (
            "missing",
            "implementation",
            "with no score for a claimed revision, which has no requirement set",
            implementations(&|each| !trace.sets.is_empty() && !each.revisions_without_set.is_empty()),
        ),
        ("missing", "check", "that no test run exercised", in_list(ListKind::Checks { exercised: false })),
        ("missing", "result", "skipped, or missing for a check that has a row", results(Category::NotRun)),
        ("missing", "", "MUSTs and SHOULDs that are still to do", statements_by_revision(site, State::Todo)),
        ("missing", "", &uncovered, statements_by_revision(site, State::Uncovered)),
        (
            "missing",
            "",
            "MUSTs and SHOULDs that source code cites, but that have no test result",
            statements_by_revision(site, State::Cited),
        ),
        ("missing", "check", "without a row", undeclared),
        ("missing", "link", "to update", in_review(review::LINKS)),
        (
            "missing",
            "expected failure",
            "to remove from a baseline, because the test now passes",
            results(Category::StaleBaseline),
        ),
    ];
    let missing_inputs = [
        (
            trace.implementations.is_empty() && !trace.only_cites() && !trace.claims.is_empty(),
            "This build had no test results.",
        ),
        (trace.spec.is_empty(), "This build had no spec, so no quote was checked."),
        (trace.claims.is_empty(), "The project has no rows yet."),
    ];
    let mut views = Vec::new();
    for (is_missing, rest) in missing_inputs {
        if is_missing {
            views.push(context! { class => "warn", rest });
        }
    }
    views.extend(lines.into_iter().filter_map(line_view));
    views
}

fn by_implementation(site: &SiteContext, count_of: impl Fn(&ImplementationPage) -> LinkedCount) -> ConcernCount {
    let pages = site.implementation_pages.iter();
    ConcernCount::Breakdown(pages.map(|page| (page.implementation.name.clone(), count_of(page))).collect())
}

/// Counts the required scenarios that did not pass, either in the legs that were run or in the legs that were not.
fn scenarios_not_passed(site: &SiteContext, is_run: bool) -> ConcernCount {
    let mut parts = Vec::new();
    for page in &site.implementation_pages {
        for score in page.implementation.scores.iter().rev() {
            for leg in score.legs.iter().filter(|leg| leg.is_run == is_run) {
                let name = format!("{} ({}, {})", page.implementation.name, score.revision, leg.leg.name());
                let number = leg.passed.whole - leg.passed.part;
                parts.push((name, LinkedCount { number, href: page.href_of(score, leg) }));
            }
        }
    }
    ConcernCount::Breakdown(parts)
}

fn statements_by_revision(site: &SiteContext, state: State) -> ConcernCount {
    let mut parts = Vec::new();
    for (index, coverage) in site.content.overview.coverage.iter().enumerate() {
        parts.push((
            format!("in {}", coverage.group.name),
            site.lists.linked_count(ListKind::Statements(index, Some(state))),
        ));
    }
    ConcernCount::Breakdown(parts)
}

/// Returns the template values for one line, or `None` if its count is zero.
///
/// A line without a noun shows no total. Such lines count statements, and revisions repeat each other's statements.
fn line_view((class, noun, rest, counts): (&str, &str, &str, ConcernCount)) -> Option<Value> {
    let (total, mut parts) = match counts {
        ConcernCount::Total(total) => (total, Vec::new()),
        ConcernCount::Breakdown(parts) => {
            (LinkedCount { number: parts.iter().map(|(_, part)| part.number).sum(), href: None }, parts)
        }
    };
    if total.number == 0 {
        return None;
    }
    parts.retain(|(_, part)| part.number > 0);
    Some(context! {
        class,
        subject => if noun.is_empty() { None } else { Some(count(total.number, noun)) },
        rest,
        href => total.href,
        counts_parts => noun != "implementation",
        parts => Serde(&parts[..parts.len().min(MAX_PARTS)]),
        more => parts.len().saturating_sub(MAX_PARTS),
        more_href => if noun.is_empty() { "spec/index.html" } else { "implementation/index.html" },
    })
}
