//! Each command on the bundled example, as a snapshot.

use insta::assert_snapshot;

use crate::support::Project;

#[test]
fn the_committed_manifest_is_current() {
    Project::example().run("build --check").exits(0).says("is up to date");
}

#[test]
fn commands() {
    let project = Project::example();
    for (name, arguments, status) in [
        ("build", "build", 0),
        ("check", "check", 1),
        ("review", "review", 0),
        ("check_github", "check --format github", 1),
        ("check_json", "check --format json", 1),
        ("check_markdown", "check --format markdown", 1),
        ("coverage", "coverage /specification/draft/channels", 0),
        ("coverage_csv", "coverage https://relay.example.org/specification/draft/errors#error-codes --format csv", 0),
        ("gate_met", "gate 35", 0),
        ("gate_skipped", "gate 42 --reference dual-era-server", 1),
        ("gate_markdown", "gate 27 --reference tiny-server --format markdown", 1),
        ("gate_json", "gate SEP-35 --format json", 0),
        ("score", "score", 0),
        ("score_markdown", "score tiny-server --revision draft --format markdown --min 100", 1),
        ("show_scenario", "show server:paging", 0),
        ("show_check", "show sep-27-retry-after", 0),
        ("show_json", "show sep-27-retry-after --format json", 0),
        ("show_topic", "show session-management", 0),
        ("show_undeclared", "show origin-checked", 0),
        ("fix_dry_run", "fix --accept sep-27-next-cursor --dry-run", 0),
    ] {
        assert_snapshot!(name, project.run(arguments).exits(status).all());
    }
}

#[test]
fn sarif_has_a_rule_for_each_result() {
    let log = Project::example().run("check --format sarif").exits(1).json();
    let rules = crate::support::column(&log["runs"][0]["tool"]["driver"]["rules"], "id");
    let results = &log["runs"][0]["results"];
    assert!(crate::support::column(results, "ruleId").iter().all(|id| rules.contains(id)));
    assert_snapshot!(serde_json::to_string_pretty(&results[0]).unwrap());
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let project = Project::example();
    project.run("show sep-27-retry-afer").exits(2).says("did you mean `sep-27-retry-after`?");
    project.run("show 420").exits(2).says("did you mean `SEP-42`?");
    project.run("gate 42 --reference nobody").exits(2).says("modern-server, dual-era-server, tiny-server");
}

#[test]
fn a_baseline_turns_known_drift_into_notes() {
    let project = Project::example();
    project.commit().run("check --baseline HEAD").exits(0).says("5 notes");
    project.replace("example/spec/docs/specification/draft/transport.mdx", "**MUST** answer", "**SHOULD** answer");
    project.replace("example/spec/docs/specification/draft/channels.mdx", "Every page except", "Any page except");
    project.run("check --baseline seps/traceability.json").exits(1).says("4 warnings, 4 notes");
}

#[test]
fn the_config_sets_the_level_of_a_code() {
    let project = Project::example();
    project.append("sep-trace.toml", "[levels]\nquote-moved = 'off'\nquote-gone = 'error'\nquote-reworded = 'note'\n");
    assert_eq!(project.run("check --format json").column("level"), ["error", "warning", "warning", "note"]);
    project.run("build").exits(0);
    project
        .append("sep-trace.toml", "quote-muved = 'note'\n")
        .run("check")
        .exits(1)
        .says("did you mean `quote-moved`?");
    project.replace("sep-trace.toml", "quote-muved", "invalid-yaml").run("check").exits(1).says("is always an error");
}

#[test]
fn paths_in_the_config_are_relative_to_it() {
    let project = Project::example();
    let mut elsewhere = project.command(crate::support::BINARY);
    elsewhere.current_dir(project.path("example")).args(["show", "42", "--config", "../sep-trace.toml"]);
    crate::support::Run::of(&mut elsewhere).exits(0).says("4 pass, 3 skip").says("3 excluded");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let project = Project::with_page(&"It MUST be so.\n\n".repeat(5000));
    let mut shell = project.command("bash");
    shell.args(["-o", "pipefail", "-c", "\"$0\" coverage /a | head -1", crate::support::BINARY]);
    assert_eq!(crate::support::Run::of(&mut shell).exits(0).stderr, "");
}
