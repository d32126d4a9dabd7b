//! Controls, each check's proof, and failures that share a message.

use serde_json::{Value, json};

use crate::{
    job::{Job, yaml},
    real_data,
    support::{Project, SITE, TIME, column, follow_links},
};

const PAGE: &str = "Keys MUST rotate.\n\nIds MUST be unique.\n\nFrames MUST be short.";
const CHECK: &str = "sep-1-c0";

/// Three rows whose checks all pass on the implementation `sdk`.
fn project() -> Project {
    let project = Project::with_page(PAGE);
    project.rows(&[("/a", "Keys MUST rotate."), ("/a", "Ids MUST be unique."), ("/a", "Frames MUST be short.")]);
    project.append("sep-trace.toml", "results = ['sdk=results']\ncomplete = [1]\n");
    run(&project, "results/server-a", "SUCCESS SUCCESS SUCCESS");
    project
}

/// Writes a run in which the checks `sep-1-c0`, `sep-1-c1` and so on have these statuses.
fn run(project: &Project, folder: &str, statuses: &str) {
    let check = |(at, status)| match status {
        "UNTESTABLE" => json!({ "id": format!("sep-1-c{at}"), "status": "FAILURE", "name": "NotObserved" }),
        _ => json!({ "id": format!("sep-1-c{at}"), "status": status }),
    };
    let checks: Value = statuses.split(' ').enumerate().map(check).collect();
    project.write(&format!("{folder}-{TIME}/checks.json"), checks.to_string());
}

fn with_vacuous_check() -> Project {
    let project = project();
    project.append("sep-trace.toml", "controls.empty = 'controls/empty'\n");
    run(&project, "controls/empty/server-a", "SUCCESS FAILURE FAILURE");
    project
}

fn proofs(project: &Project, flags: &str) -> Vec<String> {
    column(&project.built_rows(flags).into(), "proof")
}

#[test]
fn a_run_that_crashed_on_an_empty_control_leaves_the_gate_unchecked() {
    let project = with_vacuous_check();
    run(&project, "controls/empty/server-b", "SKIPPED");
    std::fs::remove_file(project.path(&format!("controls/empty/server-a-{TIME}/checks.json"))).unwrap();
    project.run("gate 1").exits(1).says("the scenarios of 3 checks left no results");
    project.run("check").says("empty-scenario").says("server:a left no results on the empty control");
    project.run("coverage --fail-on untested").exits(2).says("may be vacuous");
    run(&project, "broken/server-a", "FAILURE FAILURE FAILURE");
    project.run("gate 1 --empty controls/empty --broken broken").exits(0);
}

#[test]
fn coverage_cannot_pass_without_its_empty_control_or_with_an_actor_that_no_rule_has() {
    let project = with_vacuous_check();
    project.run("coverage --fail-on untested").exits(1);
    project.replace("sep-trace.toml", "controls/empty", "controls/emtpy");
    project.run("coverage --fail-on untested").exits(2).says("no results for the empty control");
    project.run("coverage --fail-on uncovered").exits(0);
    project.run("coverage --fail-on uncovered --actor client").exits(2).says("nothing to test");
}

#[test]
fn a_control_joins_unit_tests_by_patterns_and_by_citations_too() {
    let project = Project::with_page(PAGE);
    project.rows(&[("/a", "Keys MUST rotate.")]);
    let config = "code = 'test_ids.py'\n[[implementation]]\nname = 'sdk'\nresults = 'junit.xml'\n";
    project.append("sep-trace.toml", &format!("{config}tests.{CHECK} = ['*rotates*']\n"));
    project.write(
        "test_ids.py",
        format!("#= {SITE}/a\n#= type=test\n## Ids MUST be unique.\ndef test_ids():\n    pass\n"),
    );
    let report = "<testsuite><testcase classname='keys' name='rotates'/><testcase classname='test_ids' name='test_ids'/></testsuite>";
    project.write("junit.xml", report).write("empty.xml", report);
    let states = |flags: &str| project.run(&format!("coverage /a --format json{flags}")).exits(0).column("state");
    assert_eq!(states(""), ["checked", "checked", "uncovered"]);
    assert_eq!(states(" --empty empty.xml"), ["untested", "cited", "uncovered"]);
    project
        .run("check --empty empty.xml")
        .says("the citation's test passes even on an implementation that does nothing");
}

#[test]
fn the_first_rule_that_applies_gives_the_proof() {
    // The statuses on a second implementation, on an empty control and on a broken control, and the first check's proof.
    for (other, empty, broken, proof) in [
        ("SUCCESS", "FAILURE", "SUCCESS", "unproven"),
        ("SUCCESS", "FAILURE", "FAILURE", "proven"),
        ("SUCCESS", "FAILURE", "WARNING", "proven"),
        ("SUCCESS", "FAILURE", "UNTESTABLE", "unproven"),
        ("FAILURE SUCCESS SUCCESS", "FAILURE", "SUCCESS", "proven"),
        ("WARNING SUCCESS SUCCESS UNTESTABLE", "FAILURE", "SUCCESS", "proven"),
        ("FAILURE SUCCESS SKIPPED", "FAILURE", "SUCCESS", "unproven"),
        ("UNTESTABLE SUCCESS SUCCESS", "FAILURE", "SUCCESS", "unproven"),
        ("SUCCESS", "SUCCESS", "SUCCESS", "vacuous"),
        ("FAILURE SUCCESS SUCCESS", "SUCCESS", "SUCCESS", "vacuous"),
        ("FAILURE SUCCESS SUCCESS", "SUCCESS", "FAILURE", "proven"),
    ] {
        let project = project();
        run(&project, "other/server-a", other);
        run(&project, "empty/server-a", empty);
        run(&project, "broken/server-a", broken);
        let row = &project.built_rows("--results results --results other --empty empty --broken broken")[0];
        assert_eq!(row["proof"], proof, "{other}; {empty}; {broken}");
        assert_eq!(row["passesEmpty"] == true, empty == "SUCCESS");
    }
}

#[test]
fn a_check_that_never_passed_is_not_proven() {
    let project = project();
    run(&project, "results/server-a", "FAILURE SUCCESS SUCCESS");
    run(&project, "broken/server-a", "FAILURE");
    assert_eq!(proofs(&project, "--broken broken")[0], "unproven");
}

#[test]
fn one_clean_run_of_an_empty_control_makes_a_check_vacuous() {
    let project = project();
    let both = json!([{ "id": CHECK, "status": "SUCCESS" }, { "id": CHECK, "status": "WARNING" }]);
    project.write("empty/server-a/checks.json", both.to_string());
    assert_eq!(proofs(&project, "--empty empty")[0], "unproven");
    run(&project, "empty/server-a", "SUCCESS");
    assert_eq!(proofs(&project, "--empty empty")[0], "vacuous");
}

#[test]
fn a_vacuous_check_is_untested_and_closes_the_gate_until_a_broken_control_proves_it() {
    let project = with_vacuous_check();
    assert_eq!(project.run("coverage --format json").column("state"), ["untested", "checked", "checked"]);
    insta::assert_snapshot!(project.run("gate 1").exits(1).all() + &project.run("check").exits(1).all());
    project.run("build").exits(0);
    project.run("check --baseline seps/traceability.json").exits(0).says("note[vacuous-check]");

    run(&project, "broken/never-rotates/server-a", "FAILURE SUCCESS SUCCESS");
    project.run("gate 1 --broken broken").exits(0).says("1 proven, 2 unproven, none vacuous");
    project.run("check --broken broken").exits(0);
    let row = &project.run("show sep-1-c0 --broken broken --format json").json()["rows"][0];
    assert_eq!([&row["caughtIn"]["name"], &row["passesEmptyIn"]["scenario"]], ["never-rotates", "server:a"]);
}

#[test]
fn the_gate_takes_proof_from_every_implementation() {
    let project = project();
    run(&project, "other/server-a", "FAILURE WARNING SUCCESS SUCCESS SUCCESS");
    project.write("other/server-b/checks.json", "not JSON");
    let gate = project.run("gate 1 --results results --results other --format json").exits(0).json();
    assert_eq!([&gate["unproven"], &gate["onlyWarns"]], [&json!(["sep-1-c2"]), &json!(["sep-1-c1"])]);
}

#[test]
fn a_control_is_not_an_implementation_and_its_ids_are_not_checks() {
    let project = project();
    project.built_rows("");
    let mut before = project.manifest();
    run(&project, "empty/server-a", "FAILURE FAILURE FAILURE SUCCESS");
    run(&project, "broken/server-a", "FAILURE SUCCESS SUCCESS FAILURE");
    project.built_rows("--empty empty --broken broken");
    before["seps"]["1"]["requirements"][0]["proof"] = json!("proven");
    assert_eq!(project.manifest(), before);
}

#[test]
fn each_broken_control_that_fails_nothing_is_reported() {
    let project = project();
    run(&project, "broken/caught/auth/a", "FAILURE");
    run(&project, "broken/caught/server-b", "SUCCESS");
    run(&project, "broken/missed/server-a", "SUCCESS UNTESTABLE");
    project.write("broken/unit/report.xml", "<testsuite><testcase name='sep-1-c1'><failure/></testcase></testsuite>");
    project.write("broken/README.md", "Each folder has one fault.");
    let missed = project.run("check --broken broken").exits(1).says("1 warning");
    missed.says("the broken control missed fails no check");
    project.run("check --broken broken/caught").exits(0);
    assert_eq!(proofs(&project, "--broken broken"), ["proven", "proven", "unproven"]);
}

#[test]
fn a_control_without_results_turns_nothing_green() {
    let project = with_vacuous_check();
    std::fs::remove_dir_all(project.path("controls")).unwrap();
    project.run("build").exits(1).says("there are no results for the empty control in controls/empty");
    project.run("gate 1").exits(1).says("? not checked · No check was found to pass without testing anything");
    project.run("check --broken nowhere").exits(2).says("no such file or folder");
    // Before the suite has run, nothing is amiss.
    std::fs::remove_dir_all(project.path("results")).unwrap();
    project.run("check").exits(0);
}

#[test]
fn a_vacuous_check_is_no_warning_without_results() {
    let project = with_vacuous_check();
    std::fs::remove_dir_all(project.path("results")).unwrap();
    project.run("check").exits(0);
}

#[test]
fn the_site_shows_each_proof_and_names_its_run() {
    let project = with_vacuous_check();
    run(&project, "broken/a&b/server-a", "SUCCESS FAILURE");
    project.run("build --broken broken").exits(0).says("1 unproven, 1 vacuous");
    follow_links(&project.path("_site"));
    assert!(project.read("_site/badges/sep-1.svg").contains("3 of 3 pass on sdk, 1 vacuous"));
    for page in ["matrix.html", "sep/1.html", "spec/a.html"] {
        let html = project.read(&format!("_site/{page}"));
        assert!(html.contains("(the empty control, in server:a)"), "{page}");
        assert!(html.contains("(the broken control a&amp;b, in server:a)"), "{page}");
    }
    for (proof, check) in [("vacuous", "sep-1-c0"), ("proven", "sep-1-c1"), ("unproven", "sep-1-c2")] {
        let list = format!("list/checks-{proof}.html");
        assert!(project.read("_site/index.html").contains(&list));
        assert!(project.read(&format!("_site/{list}")).contains(check));
    }
}

#[test]
fn init_finds_the_controls_and_gives_them_a_job() {
    let project = with_vacuous_check();
    std::fs::remove_file(project.path("sep-trace.toml")).unwrap();
    project.run("init --github").exits(0);
    assert_eq!(proofs(&project, "")[0], "vacuous");
    let jobs = &yaml(project.path(".github/workflows/sep-trace.yml").to_str().unwrap())["jobs"];
    assert_eq!(jobs["controls"]["strategy"]["matrix"]["kind"], json!(["empty"]));
    assert_eq!(jobs["refresh"]["needs"], json!(["results", "controls"]));
}

#[test]
fn uploaded_controls_replace_those_in_the_config() {
    let job = Job::within(with_vacuous_check());
    let project = &job.checkout;
    let step = |inputs: &[(&str, &str)]| job.step("upload/action.yml", "Copy what sep-trace reads", inputs);
    let upload = |inputs: &[(&str, &str)]| {
        step(inputs).exits(0);
        let outputs = job.outputs();
        project.copy(outputs["folder"].as_ref(), &format!("artifacts/{}", outputs["artifact"]));
    };
    run(project, "fresh/server-a", "FAILURE SUCCESS");
    upload(&[("inputs.name", "sdk")]);
    upload(&[("inputs.name", "sdk"), ("inputs.control", "empty"), ("inputs.path", "fresh")]);
    assert_eq!(proofs(project, "--artifacts artifacts"), ["unproven", "vacuous", "unproven"]);

    run(project, "faults/caught/server-a", "SUCCESS FAILURE");
    run(project, "faults/missed/server-a", "SUCCESS SUCCESS");
    upload(&[
        ("inputs.name", "all"),
        ("inputs.control", "broken"),
        ("inputs.path", "faults"),
        ("inputs.revision", "draft"),
    ]);
    project.run("check --artifacts artifacts").says("the artifacts include broken controls, but the config names none");
    project.append("sep-trace.toml", "controls.broken = 'controls/broken'\n");
    project.run("check --artifacts artifacts").exits(1).says("the broken control missed fails no check");
    assert_eq!(proofs(project, "--artifacts artifacts")[1], "proven");

    step(&[("inputs.name", "sdk"), ("inputs.control", "other")]).exits(1).says("must be empty or broken");
    project.write("artifacts/sep-trace-results-sdk/sep-trace-results.txt", "sdk\n\nbroken\n");
    project.run("build --artifacts artifacts").says("not a results artifact");
}

#[test]
fn failures_with_one_cause_are_shown_once() {
    let project = project();
    project.write("requirements/draft.yaml", "server: [a, b, c, d, e]");
    let failure = |id, message| json!({ "id": id, "status": "FAILURE", "errorMessage": message });
    for (scenario, checks) in [
        ("b", json!([failure("b", "Failed: Refused: <no> such version")])),
        ("c", json!([failure("c", "list gave error 7: Refused: <no> such version")])),
        ("d", json!([failure("d", "Refused: <no> such version"), failure("d2", "The id was null.")])),
        ("e", json!([failure("e", "Failed: the disk is full")])),
    ] {
        project.write(&format!("results/server-{scenario}-{TIME}/checks.json"), checks.to_string());
    }
    insta::assert_snapshot!(project.run("score").exits(0).all());
    project.run("build").exits(0);
    assert!(project.read("_site/implementation/sdk.html").contains("3 of the 4 failed server scenarios of draft"));

    std::fs::remove_dir_all(project.path("requirements")).unwrap();
    project.run("show sdk").exits(0).says("3 of the 4 scenarios and tests that failed or warned");
}

#[test]
#[ignore = "needs the MCP data"]
fn real_controls_prove_27_checks_and_change_no_verdict() {
    let project = real_data::project();
    let job = format!("{} --sets mcp/conformance/requirements", real_data::MAIN_JOB);
    let controls = "--empty mcp/controls/empty --broken mcp/controls/broken";
    let [without, with] = [job.clone(), format!("{job} {controls}")].map(|flags| real_data::build(&project, &flags));
    let having = |proof: &str| {
        let rows = real_data::rows(&with, "requirements").filter(|row| row["proof"] == proof);
        rows.map(|row| row["check"].to_string()).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!([having("proven"), having("vacuous")], [27, 10]);
    let [old, new] = [&without, &with].map(|manifest| {
        let rows = real_data::rows(manifest, "requirements").chain(manifest["undeclared"].as_array().unwrap());
        (&manifest["scores"], rows.map(|row| [&row["results"], &row["violations"], &row["runs"]]).collect::<Vec<_>>())
    });
    assert_eq!(old, new);
    project
        .run(&format!("gate 2352 {job} {controls}"))
        .exits(1)
        .says("sep-2352-no-cross-as-credential-reuse: it passes even on");
    project.run(&format!("check {job} {controls}")).omits("missed-fault");
}
