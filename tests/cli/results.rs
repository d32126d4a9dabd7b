//! Verdicts from `checks.json`, and what baselines say about them.

use serde_json::{Value, json};

use crate::support::{Project, TIME};

pub(crate) fn declaring(ids: &[&str]) -> Project {
    let project = Project::empty();
    let rows: String = ids.iter().map(|id| format!("  - {{check: {id}, text: It MUST.}}\n")).collect();
    project.write("seps/sep-1.yaml", format!("sep: 1\nspec_url: https://else.example\nrequirements:\n{rows}"));
    project
}

pub(crate) fn verdicts(project: &Project) -> Vec<Value> {
    project.built_rows("--results results").iter().map(|row| row["results"]["results"].clone()).collect()
}

#[test]
fn any_declared_id_is_joined_except_by_compat() {
    let project = declaring(&["relay-drop"]);
    project.results("s", &[("relay-drop", "SUCCESS"), ("sep-1-b", "INFO"), ("sep-9-c", "INFO")]);
    let row = &project.built_rows("--results results")[0];
    assert_eq!((&row["status"], &row["results"]), (&json!("tested"), &json!({ "results": "pass" })));
    assert_eq!(
        project.built_rows("--results results --compat")[0],
        json!({ "check": "relay-drop", "status": "untested", "text": "It MUST." })
    );
    let seps = &project.manifest()["seps"];
    assert_eq!(
        (&seps["1"]["untracked"], &seps["9"]["yaml"], &seps["9"]["untracked"]),
        (&json!(["sep-1-b"]), &Value::Null, &json!(["sep-9-c"]))
    );
}

#[test]
fn the_first_verdict_that_applies_wins() {
    let project = declaring(&["a", "b", "c", "d", "e", "f", "g", "h"]);
    let checks = r#"[
        {"id": "a", "status": "SUCCESS"}, {"id": "a", "status": "FAILURE", "errorMessage": "cut \ud83d", "details": [1]}, {"id": "a", "status": "WARNING"},
        {"id": "b", "status": "WARNING", "details": {"observed": true}}, {"id": "b", "status": "FAILURE", "details": {"untestable": true}},
        {"id": "c", "status": "FAILURE", "details": {"x": "\ud83d", "observed": false}}, {"id": "c", "status": "SUCCESS"},
        {"id": "d", "status": "WARNING", "errorMessage": "Not testable: no stream"},
        {"id": "e", "status": "SKIPPED"}, {"id": "e", "status": "SUCCESS", "details": {"untestable": true}},
        {"id": "f", "status": "INFO"}, {"id": "g", "status": "SKIPPED", "errorMessage": null}]"#;
    project.write("results/checks.json", checks);
    assert_eq!(verdicts(&project), ["fail", "warn", "untestable", "untestable", "pass", "skip", "skip", "missing"]);
    project.run("show a --results results").says("fail: cut");
}

#[test]
fn the_folder_names_the_scenario() {
    let project = declaring(&["a"]);
    for scenario in [
        "init",
        "auth/dpop",
        "server-server-stateless",
        "2026-07-28/server-tools",
        "authorization-server-meta",
        "nightly/init",
        "auth/authorization-server-migration",
    ] {
        project.results(scenario, &[("a", "SUCCESS")]);
    }
    let expected = [
        "authorization-server:meta",
        "client:auth/authorization-server-migration",
        "client:auth/dpop",
        "client:init",
        "server:server-stateless",
        "server:tools",
    ];
    assert_eq!(project.built_rows("--results results")[0]["scenarios"], json!(expected));
}

#[test]
fn runs_that_disagree_all_count_and_say_so() {
    let project = declaring(&["a"]);
    project.results("1/s", &[("a", "SUCCESS")]).results("2/s", &[("a", "FAILURE")]);
    project
        .run("show a --results x=results/1 --results x=results/2")
        .says("fail (runs disagree)")
        .says("1 pass, 1 fail");
}

#[test]
fn a_scenario_without_results_is_named() {
    let project = declaring(&["a"]);
    project.results("s", &[("a", "SUCCESS")]).write(&format!("results/server-crashed-{TIME}/stderr.txt"), "");
    project.run("build --results results").exits(0).says("the scenario server:crashed left no results");
    assert_eq!(project.manifest()["implementations"][0]["emptyScenarios"], json!(["server:crashed"]));
}

#[test]
fn an_older_pass_does_not_count_after_a_run_that_broke_off() {
    for (file, contents, expected) in [
        ("checks.json", r#"[{"id": "setup", "status": "FAILURE"}]"#, "missing"),
        ("checks.json", "[]", "missing"),
        ("stderr.txt", "", "missing"),
        ("logs/deep/out.txt", "", "missing"),
        ("coverage.xml", "<coverage/>", "missing"),
        ("junit.xml", "<testsuite><testcase name='other'/></testsuite>", "missing"),
        ("fixtures/checks.json", r#"[{"id": "other", "status": "SUCCESS"}]"#, "missing"),
        ("checks.json", r#"[{"id": "other", "status": "SUCCESS"}]"#, "pass"),
    ] {
        for (year, expected) in [("2027", expected), ("2025", "pass")] {
            let project = declaring(&["a"]);
            project
                .results("s", &[("a", "SUCCESS")])
                .write(&format!("results/s-{}/{file}", TIME.replace("2026", year)), contents);
            assert_eq!(verdicts(&project), [expected], "{year} {contents}");
        }
    }
}

#[test]
fn a_folder_that_only_groups_results_is_no_crash_though_it_is_named_like_a_run() {
    let project = declaring(&["a"]);
    project.results(&format!("nightly-{TIME}/s"), &[("a", "SUCCESS")]);
    project.write(&format!("results/unit-{TIME}/out/junit.xml"), "<testsuite><testcase name='b'/></testsuite>");
    project.write(&format!("results/lost-{TIME}/junit.xml"), "<testsuite/>");
    project.run("build --results results").exits(0);
    assert_eq!(project.manifest()["implementations"][0]["emptyScenarios"], json!(["client:lost"]));
}

#[test]
fn an_unread_report_closes_the_gate_and_the_warning_says_how_to_get_junit() {
    let project = Project::with_page("It MUST hold.");
    project.rows(&[("/a", "It MUST hold.")]).results("s", &[("sep-1-c0", "SUCCESS")]);
    project.write("results/coverage.xml", "<coverage/>").write("results/meta.json", "{}").write("results/a.log", "up");
    let gate = |results: &str| project.run(&format!("gate 1 --complete --results sdk={results}"));
    gate("results").exits(0).omits("warning");
    let utf16 = "\u{feff}<TestRun/>".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (name, contents, advice) in [
        ("TestResults/run.trx", &utf16[..], "dotnet test --logger junit"),
        ("testng-results.xml", b"<testng-results/>", "junitreports/"),
        ("unknown.xml", b"<outcomes/>", "write JUnit XML"),
        ("go.out", br#"{"Action":"fail","Test":"TestA"}"#, "gotestsum --junitfile"),
        ("unit.txt", b"TAP version 14\nnot ok 1", "--test-reporter=junit"),
    ] {
        let path = format!("results/{name}");
        project.write(&path, contents);
        gate("results").exits(1).says("warning[unread-report]").says(name).says(advice).says("were not read");
        gate(&path).exits(1).says(advice);
        std::fs::remove_file(project.path(&path)).unwrap();
    }
}

#[test]
fn each_reason_of_a_failure_is_kept() {
    let project = declaring(&["a", "b"]);
    let checks = r#"[{"id": "a", "status": "FAILURE", "errorMessage": "first"}, {"id": "a", "status": "FAILURE", "description": "second"},
        {"id": "b", "status": "FAILURE", "name": "NotObserved"}]"#;
    assert_eq!(verdicts(project.write("results/checks.json", checks)), ["fail", "untestable"]);
    project.run("show a --results results").says("fail: first").says("fail: second");
}

#[test]
fn baselines_are_read_as_the_harness_reads_them() {
    let project = declaring(&["a"]);
    project.results("server-a", &[("a", "SUCCESS")]).write(&format!("results/server-crashes-{TIME}/log"), "");
    project.write("sep-trace.toml", "[[implementation]]\nname = 'i'\nresults = 'results'\nbaselines = 'b.yaml'\n");
    project.write("b.yaml", "version: 1\nserver: [crashes]\n").run("check").exits(0);
    project.write("b.yaml", "servers: [crashes]\n").run("build").exits(0).says("this list is not read");
}

#[test]
fn baselines_mark_expected_unexpected_and_stale() {
    let project = declaring(&["a", "b", "c"]);
    project
        .results("server-one", &[("a", "FAILURE"), ("b", "WARNING")])
        .results("auth/two", &[("c", "FAILURE")])
        .results("server-fine", &[("x", "SUCCESS")]);
    project.write("expected.yaml", "server: ['one:a', fine, absent, 'one:x']\nclient: [auth/two]\n");
    project
        .write("sep-trace.toml", "[[implementation]]\nname = 'i'\nresults = 'results'\nbaselines = 'expected.yaml'\n");
    let expected: Vec<Value> = project.built_rows("").iter().map(|row| row["expectedFailures"].clone()).collect();
    assert_eq!(expected, [json!(["i"]), Value::Null, json!(["i"])]);
    project.run("show 1").says("fail (expected)").says("warn (unexpected)");
    assert_eq!(
        project.run("check --only stale-baseline --format json").column("message"),
        ["server:fine is expected to fail, and passes\nhelp: remove the entry"]
    );
    project.write("expected.yaml", "server:\n  - one: a\n").run("check").exits(1).says("expected.yaml:2:5");
}

#[test]
fn a_near_miss_is_pointed_out() {
    let project = declaring(&["sep-1-drops-frames", "sep-1-lists-tools", "sep-1-no-prefix"]);
    project.results(
        "s",
        &[("sep-1-drop-frames", "SUCCESS"), ("sep-1-lists-prompts", "SUCCESS"), ("no-prefix", "SUCCESS")],
    );
    project
        .run("check --results results")
        .exits(1)
        .says("runs emit `sep-1-drop-frames`")
        .says("runs emit `no-prefix`")
        .omits("lists-prompts");
}

#[test]
fn a_failure_outside_the_claimed_revisions_is_listed_apart() {
    let project = Project::example();
    project.replace(
        "sep-trace.toml",
        "0.4.0\"\nrevisions = [\"2026-03-01\", \"draft\"]",
        "0.4.0\"\nrevisions = [\"2026-03-01\"]",
    );
    project.run("show sep-42-list-same-on-each-connection").says("fail (not claimed)");
    project.run("build").exits(0);
    let page = project.read("_site/implementation/tiny-server.html");
    assert!(page.contains("id=\"not-claimed\"") && !page.contains("id=\"violations\""));
}
