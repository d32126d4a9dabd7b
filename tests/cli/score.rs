//! Scores by revision, and which failures are violations.

use serde_json::{Value, json};

use crate::support::{Project, SITE, TIME, column};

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
            "failed": failed, "missing": ["b"], "notScored": [], "assumed": false, "commonFailures": [] });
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
fn a_folder_with_an_earlier_date_is_not_known_to_be_for_the_claimed_revision() {
    for (folder, is_assumed) in [("2024-06-01", true), ("2025-06-01", false)] {
        let project = sdk();
        let config =
            format!("[[implementation]]\nname = 'i'\nresults = 'results'\nrevisions = '{OLD}'\nlegs = 'server'");
        project.write("sep-trace.toml", config);
        for scenario in ["server-a", "server-b"] {
            project.results(&format!("{folder}/{scenario}"), &[("x", "SUCCESS")]);
        }
        assert_eq!(scores(&project, "")[0]["assumed"], is_assumed);
    }
}

#[test]
fn unread_results_miss_the_minimum() {
    let project = sdk();
    project.results(&format!("{OLD}/server-a"), &[("x", "SUCCESS")]);
    let score = format!("score --results results --revision {OLD} --leg server --min 50");
    project.run(&score).exits(0);
    project.write("results/more.tap", "TAP version 13\nnot ok 1 x\n").run(&score).exits(1).says("were not read");
}

#[test]
fn an_expected_failure_of_one_check_does_not_excuse_a_crash() {
    let project = sdk();
    project.results(&format!("{OLD}/server-a"), &[("x", "FAILURE")]);
    project.results(&format!("{OLD}/server-b"), &[("y", "SUCCESS")]).write("baseline.yml", "server: ['a:x']");
    let config = "[[implementation]]\nname = 'i'\nresults = 'results'\nlegs = 'server'\nbaselines = 'baseline.yml'";
    let score = format!("score --revision {OLD} --fail-on unexpected");
    project.write("sep-trace.toml", config).run(&score).exits(0);
    std::fs::create_dir(project.path(&format!("results/{OLD}/server-a-2099-01-01T00-00-00-000Z"))).unwrap();
    project.run(&score).exits(1).says("unexpected failure: server:a");
}

#[test]
fn a_run_for_a_revision_without_the_rule_does_not_decide_its_verdict() {
    for (old, new, verdict) in [("SUCCESS", "SKIPPED", "skip"), ("FAILURE", "SUCCESS", "pass")] {
        let project = Project::empty();
        project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\nresults = 'results'"));
        project
            .write(&format!("spec/{OLD}/a.md"), "Frames are short.")
            .write(&format!("spec/{NEW}/a.md"), "Keys MUST rotate.");
        let row = format!("{{check: x, text: Keys MUST rotate., url: '{SITE}/{NEW}/a.md', revisions: [{NEW}]}}");
        project.write("seps/sep-1.yaml", format!("requirements: [{row}]"));
        project.results(&format!("{OLD}/server-a"), &[("x", old)]).results(&format!("{NEW}/server-a"), &[("x", new)]);
        assert_eq!(project.built_rows("")[0]["results"]["results"], verdict);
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

/// An SDK with these settings, whose server passes the old revision's scenarios.
fn with_passing_server(settings: &str) -> Project {
    let project = sdk();
    project.write("sep-trace.toml", format!("[[implementation]]\nname = 'i'\nresults = 'results'\n{settings}"));
    for scenario in ["a", "b"] {
        project.results(&format!("{OLD}/server-{scenario}"), &[("x", "SUCCESS")]);
    }
    project
}

#[test]
fn a_named_leg_or_revision_without_results_is_unexpected() {
    let (no_client, no_revision) = ("no client results for 2025-01-01", "no results for 2026-01-01; found 2025-01-01");
    for (settings, flags, cause) in [
        ("legs = ['server', 'client']", "", no_client),
        ("", " --leg server --leg client", no_client),
        ("revisions = ['2025-01-01', '2026-01-01']", "", no_revision),
        ("revisions = '2026-01-01'", "", no_revision),
        ("", " --revision 2026-01-01", no_revision),
        ("[[implementation.run]]\nrevision = '2026-01-01'\nresults = 'empty'", "", no_revision),
        ("revisions = ['2025-01-01', 'draft']", "", "no results for draft; found 2025-01-01"),
        ("legs = 'client'", "", "the results for 2025-01-01 have no required scenario"),
        ("", " --results i=empty", "no results for 2025-01-01 in empty"),
    ] {
        let project = with_passing_server(settings);
        project.write("empty/.keep", "").run(&format!("score --fail-on unexpected{flags}")).exits(1).says(cause);
    }
    for settings in ["", "legs = 'server'", "revisions = '2025-01-01'"] {
        with_passing_server(settings).run("score --fail-on unexpected").exits(0);
    }
    let both = with_passing_server("revisions = ['2025-01-01', '2026-01-01']");
    both.run(&format!("score --fail-on unexpected --revision {OLD}")).exits(0);
}

#[test]
fn a_failed_condition_names_its_cause() {
    for (status, baseline, cause) in [
        ("FAILURE", "", "1 unexpected failure: server:a"),
        ("WARNING", "", "1 unexpected warning: server:a:y"),
        ("SUCCESS", "a", "1 expected failure passed, so update the baseline: server:a"),
    ] {
        let project = with_passing_server("baselines = 'b.yaml'");
        project.write("b.yaml", format!("server: [{baseline}]"));
        project.results(&format!("{OLD}/server-a"), &[("x", "SUCCESS"), ("y", status)]);
        let said = project.run("score --fail-on unexpected").exits(1).all();
        assert!(said.trim_end().ends_with(&format!("i fails --fail-on unexpected: {cause}")), "{said}");
    }
    let project = with_passing_server("");
    project.results(&format!("{NEW}/server-a"), &[("x", "SUCCESS")]);
    project.run("score --fail-on unexpected").exits(1).says("1 required scenario did not run: server:new");
    project.run("score --min 100").exits(1).says(&format!("--min 100: 1 of 2 server scenarios of {NEW} pass"));
}

#[test]
fn a_claimed_revision_without_a_set_misses_the_minimum() {
    let project = with_passing_server("legs = 'server'\nrevisions = ['2025-01-01', 'darft']");
    project.run("score --min 100").exits(1).says("--min 100: darft has no requirement set");
    project.run(&format!("score --min 100 --revision {OLD}")).exits(0);
}

#[test]
fn only_show_lists_the_failures_that_are_not_violations() {
    let project = with_passing_server("");
    project.results(&format!("{OLD}/server-extra"), &[("optional-check", "FAILURE")]);
    project.run("score").says("1 not scored").omits("optional-check");
    project.run("show i").says("(not scored: extension): optional-check");
}

#[test]
fn the_reason_for_no_tier_is_beside_the_revision_that_it_names() {
    for (other, named) in [(NEW, OLD), ("draft", "draft")] {
        let project = with_passing_server(&format!("revisions = ['{OLD}', '{other}']"));
        let said = project.results(&format!("{NEW}/server-a"), &[("x", "SUCCESS")]).run("score").all();
        let line = said.lines().find(|line| line.contains("no tier")).unwrap();
        assert_eq!(line.matches(named).count(), 2, "{line}");
    }
}

#[test]
fn results_without_a_name_do_not_drop_the_claims_of_the_only_implementation() {
    let project = with_passing_server("legs = ['server', 'client']");
    project.run("score --results results --fail-on unexpected").exits(2).says("`--results i=results`");
    project.run("score --results other=results --fail-on unexpected").exits(0);
    with_passing_server("").run("score --results results").exits(0);
}

#[test]
fn a_baseline_entry_that_names_no_scenario_is_pointed_out() {
    let project = with_passing_server("baselines = 'b.yaml'");
    project.write("b.yaml", "server: [pnig, new, extra]");
    let run = project.run("score --fail-on unexpected");
    run.exits(0).says("check the spelling").says("server:pnig").omits("server:new").omits("server:extra");
}
