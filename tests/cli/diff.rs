//! What `diff` calls a regression, a fix, and no change at all.

use crate::support::{Project, column};

const RESULTS: &str = "example/results/tiny-server/server-sessionless-2026-09-14T06-00-00-000Z/checks.json";

fn committed() -> Project {
    let project = Project::example();
    project.commit();
    project
}

#[test]
fn regressions_come_first() {
    let project = committed();
    project.replace(RESULTS, "FAILURE", "SUCCESS").replace(RESULTS, "SUCCESS", "FAILURE");
    project.replace("example/spec/docs/specification/draft/channels.mdx", "at most 100", "at most 50");
    project.replace("seps/sep-35.yaml", "check: sep-35-ping-empty-result", "excluded: Too hard.");
    project.replace("seps/sep-42.yaml", "check: sep-42-rejects-delete", "check: sep-42-refuses-delete");
    project.run("fix").exits(0);
    project.run("build --source modern-server@2.2.0").exits(0);
    insta::assert_snapshot!("human", project.run("diff HEAD").exits(0).stdout);
    insta::assert_snapshot!(
        "markdown",
        project.run("diff HEAD --format markdown --fail-on regression").exits(1).stdout
    );
}

#[test]
fn a_source_alone_is_no_change() {
    let project = committed();
    project.run("build --source modern-server@9").exits(0);
    project.run("diff HEAD --fail-on change").exits(0).says("No change.");
    project.replace("seps/sep-42.yaml", "issues/118", "issues/119").run("build").exits(0);
    project.run("diff HEAD --fail-on regression").exits(0);
    project.run("diff HEAD:seps/traceability.json seps/traceability.json --fail-on change").exits(1);
}

#[test]
fn an_absent_implementation_is_one_note() {
    for flags in [
        "--results example/results/tiny-server",
        "--allow-empty --results modern-server=example/spec --results example/results/tiny-server",
    ] {
        let project = committed();
        project.run(&format!("build {flags}")).exits(0);
        let diff = project.run("diff HEAD --format json --fail-on regression").exits(0).json();
        assert!(diff["notes"][0].as_str().unwrap().ends_with("modern-server, dual-era-server."), "{diff}");
    }
}

#[test]
fn a_failure_that_stops_being_run_is_no_fix() {
    let project = committed();
    project.replace(RESULTS, "FAILURE", "SKIPPED").run("build").exits(0);
    let diff = project.run("diff HEAD --format json").exits(0).json();
    assert_eq!((column(&diff["fixes"], "after"), column(&diff["other"], "after")), (vec![], vec!["skip".to_owned()]));
}

#[test]
fn drift_in_a_new_file_is_new_drift() {
    let project = committed();
    project.write("seps/sep-51.yaml", "sep: 51\nrequirements:\n  - {check: a, text: Owls MUST hoot twice., url: 'https://relay.example.org/specification/draft'}\n");
    project.run("build").exits(0);
    project.run("diff HEAD --fail-on regression").exits(1).says("in a new row, the quoted sentence is gone");
}

#[test]
fn a_newly_vacuous_check_is_a_regression_once() {
    let project = Project::with_page("It MUST.");
    project.rows(&[("/a", "It MUST.")]).results("s", &[("sep-1-c0", "SUCCESS")]).built_rows("--results results");
    project.commit().copy(&project.path("results"), "empty");
    project.built_rows("--results results --empty empty");
    project.run("diff HEAD --fail-on regression").exits(1).says("the check is vacuous");
    project.commit().append("spec/a.mdx", "\n\nOwls MUST hoot.").built_rows("--results results --empty empty");
    project.run("diff HEAD --fail-on regression").exits(0).says("Owls");
}

#[test]
fn upstreams_manifest_is_compared_as_far_as_it_goes() {
    let project = committed();
    project.run("build --compat").exits(0);
    project.run("diff HEAD --fail-on regression").exits(0).says("The new manifest has no verdicts");
    project
        .write("bad.json", "{\"schemaVersion\": 2, \"seps\": {}}")
        .run("diff bad.json")
        .exits(1)
        .says("schemaVersion is 2");
    project.run("diff HEAD HEAD --manifest typo.json").exits(2);
}

#[test]
fn markdown_stays_under_githubs_limit() {
    let project = Project::with_page("");
    let text = "It MUST hold a great many words. ".repeat(8);
    project.rows(&vec![("/a", text.as_str()); 1500]).built_rows("");
    project.commit().rows(&[]).built_rows("");
    let body = project
        .run("diff HEAD --format markdown")
        .says("1500 regressions")
        .says("more")
        .says("Requirement files whose figures changed")
        .stdout;
    assert!(body.len() < 65_536);
}

#[test]
fn every_lost_pass_and_every_new_failure_is_a_regression() {
    type Change = fn(&Project) -> &Project;
    let changes: [(Change, &str); 8] = [
        (|project| project.append("seps/sep-1.yaml", "  - {check: both, text: It MUST.}"), "from missing to fail"),
        (
            |project| project.results("s", &[("sep-1-c0", "SUCCESS"), ("bare", "FAILURE")]),
            "bare in client:s, a violation, without a row",
        ),
        (|project| project.results("s", &[("sep-1-c0", "SUCCESS")]), "i went from pass to missing"),
        (|project| project.results("u", &[("both", "FAILURE")]), "both in client:u"),
        (
            |project| project.results("v", &[("sep-1-c1", "FAILURE")]).rows(&[("/a", "It MUST."); 2]),
            "from missing to fail",
        ),
        (|project| project.append("seps/sep-1.yaml", "    revisions: [other]\n"), "from pass to n/a"),
        (
            |project| project.replace("sep-trace.toml", "'i'", "'j'").results("u", &[("both", "WARNING")]),
            "j is compared with i",
        ),
        (|project| project.write("results/u-2027-01-01T00-00-00-000Z/log", ""), "both in client:u"),
    ];
    for (change, told) in changes {
        let project = Project::with_page("It MUST.");
        project
            .append("sep-trace.toml", "[[implementation]]\nname = 'i'\nresults = 'results'\nrevisions = ['a', 'b']\n");
        project.results("s", &[("sep-1-c0", "SUCCESS"), ("bare", "SUCCESS")]).results("t", &[("both", "FAILURE")]);
        project.results("u", &[("both", "SUCCESS")]).rows(&[("/a", "It MUST.")]).built_rows("");
        change(project.commit()).built_rows("");
        project.run("diff HEAD --fail-on regression").exits(1).says(told);
    }
}

#[test]
fn giving_runs_their_revision_or_ids_their_row_is_no_regression() {
    let project = committed();
    project.replace(
        "sep-trace.toml",
        "0.4.0\"\nrevisions = [\"2026-03-01\", \"draft\"]",
        "0.4.0\"\nrevisions = [\"draft\"]",
    );
    project.append(
        "seps/sep-42.yaml",
        "  - check: origin-checked\n    text: A server MUST check the `Origin` header of each request.\n",
    );
    project.run("build").exits(0);
    project.run("diff HEAD --fail-on regression").exits(0).says("(assumed) →");
}

#[test]
fn a_reviewer_is_told_what_the_spec_says_now_and_where_a_check_fails() {
    let project = Project::with_page("A relay MUST drop stale frames.\n\nA hub MUST count its peers.\n");
    project.append("sep-trace.toml", "[[implementation]]\nname = 'i'\nresults = 'results'\n");
    project.write("seps/sep-2.yaml", "sep: 2\n").results("s", &[("ping", "SUCCESS")]);
    project.rows(&[("/a", "A relay MUST drop stale frames."), ("/a", "A hub MUST count its peers.")]).built_rows("");
    project.commit().replace("spec/a.mdx", "MUST drop", "SHOULD drop").replace(
        "spec/a.mdx",
        "peers.",
        "peers. Pings do not count.",
    );
    project.results("s", &[("ping", "FAILURE")]).built_rows("");
    project
        .run("diff HEAD --format markdown")
        .says("| i | 0 → **1** |")
        .says("`ping` in client:s, a violation")
        .says("a different keyword than the quote [a](<https://spec.example/a>)")
        .says("“A relay <del>MUST</del> <ins>SHOULD</ins> drop stale frames.”")
        .says("its peers. <ins>Pings do not count.</ins>")
        .says("2 rows need a decision, counting earlier changes. Run `sep-trace review`")
        .says("| SEP-1 |")
        .omits("| SEP-2 |");
}
