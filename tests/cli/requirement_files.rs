//! What is an error in a requirement file, what is a warning, and what is read as it was meant.

use serde_json::json;

use crate::support::Project;

const HEAD: &str = "sep: 1\nspec_url: https://else.example\nrequirements:\n";

fn with_rows(rows: &str) -> Project {
    let project = Project::empty();
    project.write("seps/sep-1.yaml", format!("{HEAD}{rows}"));
    project
}

#[test]
fn all_errors_come_in_one_run() {
    let project = with_rows("  - check: a\n    text: One\n    check: b\n");
    project.write(
        "seps/sep-2.yaml",
        "sep: two\nrequirements:\n  - check: a\n    excluded: why\n  - text: [x]\n    excluded:\n  - words\n",
    );
    project
        .write("seps/sep-3.yaml", "sep: 3\nrequirements:\n  - text: 'it's'\n")
        .write("seps/sep-4.yaml", "sep: 4\n")
        .write("seps/sep-4.yml", "sep: 4\n");
    insta::assert_snapshot!(project.run("build --allow-empty").exits(1).all());
    assert!(!project.path("seps/traceability.json").exists() && !project.path("_site").exists());
    assert_eq!(project.run("check --format json").exits(1).json()[0]["line"], 6);
}

#[test]
fn what_upstream_accepted_is_a_warning_at_most() {
    let project = with_rows(
        "  - exluded: why\n    text: One\n  - check: a\n    text: Two\n    notes: x\n  - {check: a, text: Two}\n  - check: a\n  - check: sep-9-$b_C\n    text: 'TODO: quote'\n  \
         - text: Three\n    excluded: 'tracked in #12'\n",
    );
    project.write("seps/sep-2.yaml", "sep: 3\nrequirements:\n  - {check: c, text: Four}\n");
    project.write("seps/notes.yaml", "a: 1\n").write("seps/old/sep-5.yaml", "sep: 5\n");
    insta::assert_snapshot!(project.run("check").exits(1).all());
    project.run("build --allow-empty").exits(0).says("did you mean `excluded`?");
    assert_eq!(
        project.manifest()["seps"]["1"]["summary"],
        json!({ "tested": 0, "untested": 4, "excluded": 1, "untracked": 0, "unkeyed": 1 })
    );
}

#[test]
fn scalars_are_read_as_their_key_needs() {
    let project = Project::empty();
    let rows = "  - {check: 007, text: no, revisions: [1.10, 2026-01-01]}\n  - {check: true, text: .inf, revisions: draft, issue: ~}\n";
    project.write("seps/SEP-1.yml", format!("sep: \"1\"\nrequirements:\n{rows}"));
    let rows = project.built_rows("");
    let read = |at: usize| json!([rows[at]["check"], rows[at]["text"], rows[at]["revisions"]]);
    assert_eq!([read(0), read(1)], [json!(["007", "no", ["1.10", "2026-01-01"]]), json!(["true", ".inf", ["draft"]])]);
}

#[test]
fn anchors_and_merges_are_followed() {
    let rows = with_rows("  - &first {check: a, text: &t One, url: 'https://else.example/b'}\n  - <<: *first\n    check: b\n  - {check: c, text: *t}\n").built_rows("");
    assert_eq!(
        (&rows[1]["url"], &rows[1]["check"], &rows[2]["text"]),
        (&json!("https://else.example/b"), &json!("b"), &json!("One"))
    );
}

#[test]
fn a_row_must_stand_in_each_revision_that_it_names() {
    let project = Project::example();
    project.replace("seps/session-management.yaml", "[2026-03-01]", "[2026-03-01, draft]");
    project.run("check").says("the exact quote is not in revision draft");
    project
        .replace("sep-trace.toml", "[\"draft\"]", "['darft', 2026-03-01]")
        .run("check")
        .exits(1)
        .says("modern-server names revision darft")
        .omits("revision 2026-03-01, which");
}

#[test]
fn a_missing_path_is_exit_2() {
    let project = with_rows("");
    for flags in ["--seps nowhere", "--spec nowhere", "--results nowhere", "--config nowhere", "--baseline nowhere"] {
        project.run(&format!("check {flags}")).exits(2).says("nowhere");
    }
    project
        .write("sep-trace.toml", "titel = 'x'\n")
        .run("check")
        .exits(1)
        .says("sep-trace.toml:1:1")
        .says("unknown field `titel`");
}

#[test]
fn a_folder_without_requirement_files_never_wins_over_one_with_them() {
    let project = Project::with_page("Keys MUST rotate.");
    let rows = project.rows(&[("/a", "Keys MUST rotate.")]).read("seps/sep-1.yaml");
    std::fs::remove_dir_all(project.path("seps")).unwrap();
    project.run("build --allow-empty --no-site").exits(0);
    project.write("seps/labels.yaml", "colours: [red]\n").write("seps/old/sep-2.yaml", "sep: 2\n");
    project.write("src/seps/sep-1.yaml", rows).run("show sep-1-c0").exits(0).says("Keys MUST rotate.");
    project.write("src/seps/sep-1.yaml", "sep: [").run("check").exits(1).says("src/seps/sep-1.yaml");
}
