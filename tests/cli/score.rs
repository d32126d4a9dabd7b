//! Scores by revision, and which failures are violations.

use serde_json::{Value, json};

use crate::support::{Project, TIME, column};

const OLD: &str = "2025-01-01";
const NEW: &str = "2026-01-01";

/// An SDK's repository with the harness installed, and no rows or spec.
fn sdk() -> Project {
    let project = Project::empty();
    let sets = "node_modules/@modelcontextprotocol/conformance/requirements";
    project.write("requirements/dev.yaml", "not: a set");
    project.write(&format!("{sets}/{OLD}.yaml"), "server: [a, b]\nclient: [tasks/c]\n");
    project.write(
        &format!("{sets}/{NEW}.yaml"),
        "server: [a, new]\nnot_scored: [{scenario: extra, leg: server, reason: extension}]\n",
    );
    project
}

fn scores(project: &Project, flags: &str) -> Value {
    project.run(format!("score --format json {flags}").trim_end()).exits(0).json()
}

#[test]
fn a_scenario_passes_by_the_rules_of_the_tiers() {
    for (statuses, failed) in [
        (&["SUCCESS", "WARNING"][..], json!([])),
        (&["SKIPPED", "INFO"], json!(["a"])),
        (&["WARNING"], json!(["a"])),
        (&["SUCCESS", "FAILURE"], json!(["a"])),
        (&[], json!(["a"])),
    ] {
        let project = sdk();
        project.results(&format!("{OLD}/server-a"), &statuses.iter().map(|status| ("x", *status)).collect::<Vec<_>>());
        let passed = usize::from(failed == json!([]));
        let expected = json!({ "implementation": "results", "revision": OLD, "leg": "server", "passed": passed, "total": 2,
            "failed": failed, "missing": ["b"], "notScored": [], "assumed": false });
        assert_eq!(scores(&project, "--results results"), json!([expected]));
    }
}

#[test]
fn a_run_without_a_revision_counts_for_each_and_names_no_tier() {
    let project = sdk();
    for scenario in ["server-a", "server-b", "tasks/c"] {
        project.results(scenario, &[("x", "SUCCESS")]);
    }
    assert_eq!(column(&scores(&project, "--results results"), "revision"), [OLD, OLD, NEW]);
    project.run(&format!("score --results results --revision {OLD} --min 100")).exits(0).says("assumed").omits("Tier");
    for table in [
        format!("results = 'results'\nrevisions = '{OLD}'"),
        format!("[[implementation.run]]\nrevision = {OLD}\nresults = 'results'"),
    ] {
        project.write("sep-trace.toml", format!("[[implementation]]\nname = 'i'\n{table}"));
        project.run(&format!("score --revision {OLD}")).exits(0).says("allows Tier 1").omits("assumed");
    }
}

#[test]
fn a_claimed_leg_that_was_not_run_misses_the_minimum() {
    let project = sdk();
    project.results(&format!("{OLD}/server-a"), &[("x", "SUCCESS")]);
    let score = |flags: &str| project.run(&format!("score --results results --revision {OLD} {flags}"));
    score("--min 50").exits(1).says("not run");
    score("--min 50 --leg server").exits(0);
    score("--min 50.1 --leg server").exits(1);
    project.run("score --results results --revision 1999").exits(2).says("there are sets for");
    Project::empty().results("a", &[]).run("score --results results --min 1").exits(2).says("no requirement set");
}

#[test]
fn a_failure_is_a_violation_only_where_the_rule_binds() {
    for (claims, scenario, told) in [
        ("", "server-new", "1 violation"),
        ("", "server-unlisted", "1 violation"),
        ("", "server-extra", "1 not scored"),
        ("revisions = '2025-01-01'", "server-extra", "1 not scored"),
        ("revisions = '2025-01-01'", "server-new", "1 not claimed"),
        ("revisions = '2025-01-01'", "2026-01-01/server-a", "1 not claimed"),
        ("revisions = ['2025-01-01', 'draft']", "server-new", "1 violation"),
        ("legs = 'client'\nrevisions = '2025-01-01'", "server-a", "1 not claimed"),
        ("baselines = 'b.yaml'", "server-a", "1 expected"),
    ] {
        let project = sdk();
        project
            .write("b.yaml", "server: [a]")
            .write("sep-trace.toml", format!("[[implementation]]\nname = 'i'\nresults = 'results'\n{claims}"));
        project.results(scenario, &[("x", "FAILURE")]).run("show i").exits(0).says(told);
    }
}

#[test]
fn only_what_no_baseline_of_that_revision_lists_is_unexpected() {
    let project = sdk();
    let run = |revision: &str| {
        format!(
            "[[implementation.run]]\nrevision = '{revision}'\nresults = 'results/{revision}'\nbaselines = '{revision}.yml'\n"
        )
    };
    project.write("sep-trace.toml", format!("[[implementation]]\nname = 'i'\n{}{}", run(OLD), run(NEW)));
    project
        .results(&format!("{OLD}/server-a"), &[("x", "FAILURE")])
        .write(&format!("results/{OLD}/server-b-{TIME}/log"), "");
    project
        .results(&format!("{NEW}/server-a"), &[("x", "SUCCESS")])
        .results(&format!("{NEW}/server-new"), &[("y", "SUCCESS")]);
    for (old, new, status) in [("['a:x', b]", "[]", 0), ("[a]", "[]", 1), ("[b]", "[a]", 1)] {
        project
            .write(&format!("{OLD}.yml"), format!("server: {old}"))
            .write(&format!("{NEW}.yml"), format!("server: {new}"));
        project.run("score --fail-on unexpected").exits(status);
    }
}

#[test]
fn a_broken_set_is_named() {
    for (set, cause) in [
        ("servers: [a]", "the keys are"),
        ("server: [a, a]", "twice"),
        ("not_scored: [a]", "it needs"),
        ("", "no scenario"),
    ] {
        let project = Project::empty();
        project.write(&format!("sets/{OLD}.yaml"), set).results("a", &[("x", "SUCCESS")]);
        project.run("score --results results --sets sets").exits(1).says(&format!("{OLD}.yaml:1")).says(cause);
    }
}

#[test]
fn init_finds_each_revisions_results_and_baseline() {
    let project = sdk();
    project
        .results(&format!("{OLD}/server-a"), &[("x", "FAILURE")])
        .results(&format!("{NEW}/server-a"), &[("x", "FAILURE")]);
    project.write(&format!("expected-failures.{NEW}.yml"), "server: [a]").run("init").exits(0);
    project.run(&format!("score --revision {NEW}")).says("a: failed, as expected");
    project.run(&format!("score --revision {OLD}")).says("a: failed\n");
}

#[test]
fn a_tier_pools_the_scenarios_of_every_claimed_revision() {
    let project = Project::empty();
    project.write(&format!("requirements/{OLD}.yaml"), "server: [a, b, c]");
    project.write(&format!("requirements/{NEW}.yaml"), "server: [a, b]");
    for scenario in ["a", "b", "c"] {
        project.results(&format!("{OLD}/server-{scenario}"), &[("x", "SUCCESS")]);
    }
    project.run("score --results results").says(&format!("no tier: a leg was not run for {NEW}")).omits("Tier");
    project.results(&format!("{NEW}/server-a"), &[("x", "SUCCESS")]);
    project.run("score --results results").says("allows Tier 2, over 2 revisions").omits("Tier 1");
    project.write(
        "sep-trace.toml",
        format!("[[implementation]]\nname = 'i'\nresults = 'results'\nrevisions = ['{OLD}', 'draft']"),
    );
    project.run("score").says("no tier: draft has no requirement set");
}

#[test]
fn with_a_baseline_anything_unlisted_or_stale_in_a_scored_scenario_fails() {
    let project = Project::empty();
    project.write("sep-trace.toml", "[[implementation]]\nname = 'i'\nresults = 'results'\nbaselines = 'known.yaml'");
    project.write(
        "requirements/draft.yaml",
        "server: [a]\nnot_scored: [{scenario: extra, leg: server, reason: extension}]",
    );
    let exits = |baseline: &str, status| {
        project.write("known.yaml", baseline).run("score --fail-on unexpected").exits(status);
    };
    project.results("server-a", &[("x", "SUCCESS"), ("y", "WARNING")]).results("server-extra", &[("z", "WARNING")]);
    exits("server: []", 1);
    exits("server: ['a:y']", 0);
    exits("server: ['a:y', 'a:x']", 1);
    project.results("server-extra", &[("z", "SUCCESS")]);
    exits("server: ['a:y', extra, absent]", 0);
    project.write("sep-trace.toml", "results = 'results'").run("score --fail-on unexpected").exits(0);
}

#[test]
fn only_a_known_leg_excuses_a_failure() {
    let harness_named = format!("login-{}", crate::support::TIME);
    for (folder, status) in [(".", 1), ("nightly", 1), ("a", 1), ("listed", 0), ("auth/login", 0), (&harness_named, 0)]
    {
        let project = Project::empty();
        project
            .write("requirements/draft.yaml", "server: [a]\nclient: [listed]")
            .results("server-a", &[("x", "SUCCESS")]);
        project.write(&format!("results/{folder}/checks.json"), r#"[{"id": "y", "status": "FAILURE"}]"#);
        project.run("score --results results --leg server --fail-on unexpected").exits(status);
    }
}

/// Three server scenarios that fail with one message, and a client scenario that passes.
pub(crate) fn with_one_cause() -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", "results = 'sdk=results'\nsets = 'sets'\n");
    project.write("sets/2026-01-01.yaml", "server: [a, b, c]\nclient: [d]\n").results("d", &[("d", "SUCCESS")]);
    for name in ["a", "b", "c"] {
        let check = serde_json::json!([{ "id": name, "status": "FAILURE", "errorMessage": "The server has no session for this id" }]);
        project.write(&format!("results/server-{name}-{}/checks.json", crate::support::TIME), check.to_string());
    }
    project
}

#[test]
fn json_has_the_common_messages_under_the_score_that_they_lower() {
    let project = with_one_cause();
    project.run("score").says("3 of the 3 failed server scenarios");
    let (scores, names) = (project.run("score --format json").json(), ["a", "b", "c"]);
    let of =
        |leg: &str| &scores.as_array().unwrap().iter().find(|score| score["leg"] == leg).unwrap()["commonFailures"];
    let message = "The server has no session for this id";
    assert_eq!(*of("server"), serde_json::json!([{ "message": message, "scenarios": names, "checks": names }]));
    assert_eq!(*of("client"), serde_json::json!([]));
}
