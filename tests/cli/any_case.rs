//! Specs whose keywords count in lower case too.

use crate::support::Project;

fn project(page: &str) -> Project {
    let project = Project::with_page(page);
    project.append("sep-trace.toml", "keywords = 'any-case'\n");
    project
}

#[test]
fn lower_case_keywords_make_statements_only_when_the_config_says_so() {
    let page = "A lid must close. It should not squeak. Paint is Optional.\n\nA hinge must:\n\n- turn\n\n\
                Set `required` on a non-optional part. It shipped in May 2020.";
    assert!(Project::with_page(page).run("coverage /a --format json").column("text").is_empty());
    let listed = project(page).run("coverage /a --format json").exits(0);
    assert_eq!(listed.column("level"), ["MUST", "SHOULD", "MAY", "MUST"]);
    assert_eq!(
        listed.column("text"),
        ["A lid must close.", "It should not squeak.", "Paint is Optional.", "A hinge must: turn"]
    );
}

#[test]
fn a_changed_lower_case_keyword_is_reported_as_that() {
    let project = project("A lid must close within one second.");
    project.rows(&[("/a", "A lid must close within one second.")]).run("check").exits(0);
    project.replace("spec/a.mdx", "must", "should");
    project.run("check").exits(1).says("the spec has SHOULD where the row has MUST");
}

#[test]
fn an_elision_cannot_change_a_lower_case_keyword() {
    let project = project("A lid should open slowly and must close within one second.");
    let cut = "A lid should ... close within one second.";
    project.rows(&[("/a", cut), ("/a", "A lid ... must close within one second.")]);
    assert_eq!(project.standings(), ["changed", "confirmed"]);
}

#[test]
fn each_lower_case_keyword_of_a_sentence_needs_a_row() {
    let project = project("A lid must open with one hand and must close within one second.");
    project.rows(&[("/a", "A lid must open with one hand ...")]);
    assert_eq!(project.run("coverage /a --format json").column("state"), ["uncovered"]);
}

#[test]
fn another_value_is_refused() {
    let project = Project::with_page("Text.");
    project.append("sep-trace.toml", "keywords = 'lower'\n").run("check").says("`upper-case` or `any-case`");
}
