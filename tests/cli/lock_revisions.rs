//! Each revision of the spec has its own confirmed text.

use serde_json::Value;

use crate::support::{Project, SITE};

const RULE: &str = "A hub MUST sign each hello.";
const FROZEN: &str = "spec/specification/2026-01-01/a.mdx";
const DRAFT: &str = "spec/specification/draft/a.mdx";

/// A row that links the draft, in a spec whose two revisions have these texts.
fn project(frozen: &str, draft: &str) -> Project {
    let project = Project::with_page("");
    project.write(FROZEN, frozen).write(DRAFT, draft).rows(&[("/specification/draft/a", RULE)]);
    project
}

fn with_sdk(project: &Project, revision: &str, status: &str) {
    let implementation = format!("[[implementation]]\nname = 'sdk'\nresults = 'results'\nrevisions = ['{revision}']\n");
    project.append("sep-trace.toml", &implementation).results("server-a", &[("sep-1-c0", status)]);
}

fn state_in(project: &Project, revision: &str) -> Value {
    project.run(&format!("coverage /specification/{revision} --format json")).json()[0]["state"].clone()
}

#[test]
fn a_decision_on_the_draft_leaves_a_frozen_revision_confirmed() {
    let project = project(RULE, RULE);
    project.standings();
    project.append(DRAFT, " Tests are exempt.").run("fix --confirm sep-1-c0").exits(0);
    assert_eq!([state_in(&project, "2026-01-01"), state_in(&project, "draft")], ["untested", "untested"]);

    // The frozen text is locked too, and a second decision keeps it.
    project.append(DRAFT, " So are demos.").run("fix --confirm sep-1-c0").exits(0);
    assert_eq!(state_in(&project, "2026-01-01"), "untested");
    assert_eq!(state_in(project.append(FROZEN, " Nobody is exempt."), "2026-01-01"), "drifted");
}

#[test]
fn a_revision_that_the_row_names_is_checked_and_confirmed_on_its_own() {
    let project = project(RULE, RULE);
    project.append("seps/sep-1.yaml", "    revisions: [draft, '2026-01-01']\n").standings();
    project.append(FROZEN, " Tests are exempt.");
    project.run("check").exits(1).says("in revision 2026-01-01").says("--confirm sep-1-c0 --revision 2026-01-01");
    project.run("gate 1 --complete").exits(1).says("in revision 2026-01-01");

    let rows = project.read("seps/sep-1.yaml");
    project.run("fix --confirm sep-1-c0 --revision 2025-01-01").exits(1).says("2025-01-01");
    project.run("fix --confirm sep-1-c0 --revision 2026-01-01").exits(0);
    assert_eq!(project.read("seps/sep-1.yaml"), rows);
    project.run("check").exits(0);
    project.append(DRAFT, " Tests are exempt.").run("check").exits(1);
}

#[test]
fn a_pass_in_a_revision_with_another_form_of_the_rule_is_in_doubt() {
    for frozen in ["A hub MUST NOT sign each hello.", "A hub MUST sign each hello. Tests are exempt."] {
        let project = project(frozen, RULE);
        with_sdk(&project, "2026-01-01", "SUCCESS");
        project.run("build --no-site").exits(0);
        project.run("check").exits(0);
        project.run("show sep-1-c0").says("in doubt");
        project.run("gate 1 --complete").exits(1);
        assert_eq!(project.run("review --format json").column("revision"), ["2026-01-01"]);

        project.run("fix --confirm sep-1-c0 --revision 2026-01-01").exits(0);
        project.run("show sep-1-c0").omits("in doubt");
        project.run("gate 1 --complete").exits(0);
        assert!(project.read("seps/sep-1.yaml").contains(&format!("{SITE}/specification/draft/a")));
    }
}

#[test]
fn a_revision_without_runs_asks_for_no_decision() {
    let project = project("A hub MUST NOT sign each hello.", RULE);
    with_sdk(&project, "draft", "SUCCESS");
    project.run("gate 1 --complete").exits(0);
    assert!(project.run("review --format json").column("row").is_empty());
    assert_eq!(state_in(&project, "2026-01-01"), "uncovered");
}

#[test]
fn a_failure_is_excused_only_when_the_claimed_revision_has_no_such_rule() {
    let cases = [
        ("Each hub MUST sign each hello.", true),
        ("A hub MAY sign each hello.", false),
        ("A hub MUST NOT sign each hello.", false),
        ("Edges SHOULD rest at night.", false),
    ];
    for (frozen, is_violation) in cases {
        let project = project(frozen, RULE);
        with_sdk(&project, "2026-01-01", "FAILURE");
        assert_eq!(project.built_rows("")[0]["violations"]["sdk"] == "fail", is_violation, "{frozen}");
    }
}

#[test]
fn pinning_a_changed_row_prints_no_command_for_the_draft() {
    let project = project(RULE, RULE);
    project.standings();
    project.append(FROZEN, " Tests are exempt.").append(DRAFT, " Tests are exempt.");
    project.run("fix --pin 2026-01-01").exits(0).says("it still needs a decision").omits("--at");
    assert_eq!(project.standings(), ["changed"]);
}
