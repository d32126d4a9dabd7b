//! Coverage by revision, and what helps to raise it.

use serde_json::json;

use crate::support::{Project, SITE, TIME, column};

const RULE: &str = "Clients MUST rotate keys daily.";

/// The page `keys` in three revisions, and a row on the draft's rule.
fn with_revisions(pages: [&str; 3]) -> Project {
    let project = Project::with_page("Text.");
    for (revision, page) in ["2025-01-01", "2026-01-01", "draft"].iter().zip(pages) {
        project.write(&format!("spec/{revision}/keys.mdx"), format!("## Rotation\n\n{page}\n"));
    }
    project.rows(&[("/draft/keys#rotation", RULE)]).results("keys", &[("sep-1-c0", "SUCCESS")]);
    project.append("sep-trace.toml", "results = 'results'\n");
    project
}

fn states(project: &Project) -> [String; 3] {
    ["2025-01-01", "2026-01-01", "draft"]
        .map(|revision| project.run(&format!("coverage /{revision} --format json")).exits(0).column("state").join(" "))
}

#[test]
fn a_row_is_green_in_the_revisions_that_read_as_it_was_confirmed() {
    let project = with_revisions([&format!("{RULE} This does not apply to test keys."), RULE, RULE]);
    assert_eq!(states(&project), ["drifted", "checked", "checked"]);
    project.write("spec/2025-01-01/keys.mdx", "## Rotation\n\nClients SHOULD rotate keys daily.\n");
    assert_eq!(states(&project), ["uncovered", "checked", "checked"]);
    project.append("seps/sep-1.yaml", "    revisions: [draft]\n");
    assert_eq!(states(&project), ["uncovered", "uncovered", "checked"]);
}

#[test]
fn the_same_words_under_another_lead_in_are_another_rule() {
    let under = |lead_in: &str| format!("{lead_in}:\n\n- {RULE}");
    let project = with_revisions([&under("On stdio"), &under("On HTTP"), &under("On HTTP")]);
    assert_eq!(states(&project), ["uncovered", "checked", "checked"]);
}

#[test]
fn pinning_changes_no_figure_and_hides_no_change() {
    let project = with_revisions([RULE; 3]);
    project.replace("seps/sep-1.yaml", "requirements", &format!("spec_url: {SITE}/draft/keys\nrequirements"));
    for revision in ["2025-01-01", "2026-01-01"] {
        project.run(&format!("fix --pin {revision}")).exits(0);
        assert_eq!(project.read("seps/sep-1.yaml").matches(&format!("{SITE}/{revision}/keys")).count(), 2);
        assert_eq!(states(&project), ["checked"; 3]);
    }
    project.commit().replace("spec/draft/keys.mdx", "daily", "hourly");
    assert_eq!(column(&project.run("impact --since HEAD --format json").json()["rows"], "revision"), ["draft"]);
}

#[test]
fn a_decision_names_the_revisions_that_it_gives_up() {
    let project = with_revisions([RULE; 3]);
    project.run("fix").exits(0);
    project.replace("spec/draft/keys.mdx", "daily", "hourly");
    let decided = project.run("fix --accept sep-1-c0 --format json").exits(0).json();
    assert_eq!(decided["rows"][0]["givesUp"], json!(["2025-01-01", "2026-01-01"]));
    assert_eq!(states(&project), ["uncovered", "uncovered", "checked"]);
}

#[test]
fn a_generated_repeat_counts_once_and_is_not_drafted() {
    let (project, draft) = (Project::with_page("Text."), "spec/specification/draft");
    let url = "https://modelcontextprotocol.io/specification/draft";
    project.write("sep-trace.toml", "spec = 'spec'\n").write(&format!("{draft}/keys.mdx"), format!("{RULE}\n"));
    let (new, own) = ("Servers MUST reject old keys.", "The digest MUST be hexadecimal.");
    project.commit().append(&format!("{draft}/keys.mdx"), &format!("\n{new}\n"));
    project.write(&format!("{draft}/schema.mdx"), format!("## A\n\n{new}\n\n{own}\n\n## B\n\n{own}\n"));
    project.write(&format!("{draft}/changelog.mdx"), "Servers now MUST refuse stale keys.\n");
    project.write("spec/seps/2-keys.mdx", "A server MUST turn down an old key.\n");
    let listed = project.run(&format!("coverage {url} --format json")).says("2 that the generated schema page repeats");
    assert_eq!(listed.column("text"), [RULE, new, own]);
    project.run("new 2 --since HEAD").exits(0).says("2 rows");
    project.run(&format!("new keys --spec-url {url}")).exits(0).says("Skipped 2").says("keys.yaml with 1 row");
    project.append("sep-trace.toml", "include = ['**/schema.mdx', '**/keys.mdx']\n");
    assert_eq!(project.run(&format!("coverage {url} --format json")).column("text"), [RULE, new, new, own, own]);
    assert!(project.read("seps/keys.yaml").contains("topic: keys"));
}

#[test]
fn a_list_of_ids_gives_a_row_for_each() {
    let project = with_revisions([RULE; 3]);
    project.replace("seps/sep-1.yaml", "sep-1-c0", "[sep-1-c0, sep-1-other]");
    let rows = json!(project.built_rows(""));
    assert_eq!(column(&rows, "check"), ["sep-1-c0", "sep-1-other"]);
    assert_eq!(column(&rows, "status"), ["tested", "untested"]);
}

fn emitting(project: &Project, scenario: &str, check: serde_json::Value) {
    project.write(&format!("results/{scenario}-{TIME}/checks.json"), json!([check]).to_string());
}

#[test]
fn an_id_gets_a_row_only_when_a_person_adopts_it() {
    let page = format!("{RULE}\n\n## Expiry\n\nServers MUST reject an expired key.\n\nA fingerprint has forty digits.");
    let project = with_revisions([page.as_str(); 3]);
    emitting(
        &project,
        "server-expiry",
        json!({"id": "old-key", "status": "SUCCESS", "description": "Rejects expired keys"}),
    );
    assert_eq!(project.run("find fingerprints --format json").column("text"), ["A fingerprint has forty digits."]);
    project.run("find fingerprints --in /draft/keys#rotation").exits(0).says("No sentence");

    let found = project.run("find --undeclared --format json").exits(0).json();
    let likeliest = &found[0]["candidates"][0];
    assert_eq!([&likeliest["text"], &likeliest["state"]], ["Servers MUST reject an expired key.", "uncovered"]);
    project.run("fix --adopt old-kye").exits(2).says("did you mean `old-key`?");
    let adopt = format!("fix --adopt old-key --at {} --into 1", likeliest["id"].as_str().unwrap());
    project.run(&adopt).exits(0);
    assert_eq!(states(&project), ["checked checked"; 3]);
    project.run(&adopt).exits(1).says("already has a row");
}

#[test]
fn notes_tell_what_is_wrong_with_the_suite() {
    let page = format!("{RULE}\n\nKeys SHOULD be long.\n\nIds MUST be short.\n\n## Expiry\n\nKeys MUST expire.");
    let project = with_revisions([page.as_str(); 3]);
    let quotes = [RULE, "Keys SHOULD be long.", "Ids MUST be short.", "Keys MUST expire."];
    project.rows(&quotes.map(|quote| ("/draft/keys", quote)));
    project.results("keys", &[("sep-1-c0", "WARNING"), ("sep-1-c1", "FAILURE")]);
    let dead = format!("{SITE}/draft/secrets#expiry");
    emitting(&project, "other", json!({"id": "x", "status": "SUCCESS", "specReferences": [{"id": "a", "url": dead}]}));
    project.write("src/keys.ts", format!("// sep-1-c30\nconst id = 'sep-1-c2';\nconst url = '{dead}';\n"));
    project.write("src/built/keys.ts", "'sep-1-c3'").write("src/.gitignore", "built\n");
    project.append("sep-trace.toml", "code = 'src/**/*.ts'\ncode_url = 'https://code.example/blob/main'\n");
    project.run("fix").exits(0);
    insta::assert_snapshot!(project.run("check").exits(0).all());
    project.run("show sep-1-c2").says("https://code.example/blob/main/src/keys.ts#L2");
}

#[test]
fn pinning_changes_no_standing() {
    let project = Project::with_page("");
    for revision in ["draft", "2026-01-01"] {
        project.write(&format!("spec/specification/{revision}/b.mdx"), "A relay MUST drop stale frames at once.");
    }
    let rows = ["A relay MUST drop stale frames at once.", "A relay MUST drop stale keys at once."];
    let before = project.rows(&rows.map(|text| ("/specification/draft/b", text))).standings();
    project.run("fix --pin 2026-01-01").exits(0);
    assert!(project.read("seps/sep-1.yaml").contains("2026-01-01/b"));
    assert_eq!((before.clone(), project.standings()), (vec!["confirmed".to_owned(), "unconfirmed".to_owned()], before));
}
