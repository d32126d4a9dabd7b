//! Working through statements and ids without a row: filters, exclusions, retirements and commands for one row.

use serde_json::json;

use crate::support::{LOCK, Project, SITE, between, column};

const ROWS: &str = "seps/sep-1.yaml";
const PAGE: &str = "## Frames\n\nA server MUST drop stale frames.\n\nIf a server is slow, the client SHOULD wait.\n\n\
                    ## Keys\n\nClients and servers MUST rotate keys.\n\nKeys MAY be long.\n";

fn with_one_row() -> Project {
    let project = Project::with_page(PAGE);
    project.rows(&[("/a", "A server MUST drop stale frames.")]);
    project
}

fn states(project: &Project) -> Vec<String> {
    project.run("coverage / --format json").exits(0).column("state")
}

#[test]
fn filters_of_one_kind_add_up_and_those_of_different_kinds_narrow() {
    let project = with_one_row();
    let actors = |flags: &str| project.run(&format!("coverage --format json {flags}")).exits(0).column("actor");
    assert_eq!(actors("--level must --level SHOULD --level may"), ["server", "client", "client", ""]);
    assert_eq!(actors("--state uncovered --level MUST"), ["client"]);
    assert_eq!(actors("--actor Servers"), ["server", "client"]);
    assert_eq!(project.run("coverage --format json").json()[2]["actors"], json!(["client", "server"]));
    project.run("coverage --state untested").says("keep 1 of 4 statements").says("0 of 3 MUSTs and SHOULDs");
    for typo in ["--state uncoverd", "--level MOST", "--actor relay", "--fail-on gone"] {
        project.run(&format!("coverage {typo}")).exits(2).says("use one of");
    }
}

#[test]
fn the_config_replaces_the_actors() {
    let project =
        Project::with_page("A key server MUST sign it.\n\nA client MUST wait.\n\nA peer MUST drop stale frames.");
    project.rows(&[("/a", "A relay MUST drop stale frames.")]);
    assert_eq!(project.standings(), ["unconfirmed"]);
    project.append("sep-trace.toml", "actors = ['relay', 'peer', 'key server']\n");
    assert_eq!(project.standings(), ["changed"]);
    assert_eq!(project.run("coverage --format json").column("actor"), ["key server", "", "peer"]);
    project.replace("sep-trace.toml", "'relay'", "' '").run("coverage").exits(1).says("each actor needs a name");
}

#[test]
fn fail_on_looks_at_pages_that_nobody_cites_and_at_no_may() {
    let project = Project::with_page("Text.");
    project.write("spec/specification/draft/b.mdx", "Keys MUST rotate.\n\nKeys MAY be long.");
    project.write("spec/specification/2026-01-01/b.mdx", "Ids MUST be short.");
    project.rows(&[("/specification/draft/b", "Keys MUST rotate.")]);
    project.run("coverage").exits(0).omits("Ids MUST");
    project.run("coverage --fail-on uncovered").exits(1).says("Ids MUST").says("1 uncovered MUST");
    project.run("coverage /specification/draft --fail-on uncovered").exits(0);
    project.run("coverage /specification/draft --fail-on uncovered --fail-on untested").exits(1);
    project.run("coverage --fail-on uncovered --level SHOULD").exits(0);
    project.run("coverage /a --fail-on uncovered").exits(2).says("there is no statement under /a");
}

#[test]
fn excluding_an_address_covers_only_the_rules_that_are_there_now() {
    let project = with_one_row();
    let before = project.read(ROWS);
    project.run("fix --exclude /a --reason Unseen --into 1 --dry-run").says("Would add 2 rows to the lock");
    assert_eq!(project.read(ROWS), before);
    project.run("fix --exclude /a --reason Unseen --issue https://bugs.example/1 --into 1").exits(0);
    assert!(project.read(ROWS).starts_with(&before));
    assert_eq!(project.read(ROWS).matches("excluded: 'Unseen'\n    issue: https://bugs.example/1").count(), 2);
    assert_eq!(states(&project), ["untested", "excluded", "excluded", "uncovered"]);
    project.run("fix --exclude /a --reason Unseen").exits(0).says("nothing was excluded");

    project.replace("spec/a.mdx", "rotate keys.", "rotate keys. Proxies are exempt.\n\nIds MUST be short.");
    assert_eq!(states(&project), ["untested", "excluded", "drifted", "uncovered", "uncovered"]);
}

#[test]
fn a_statement_is_excluded_by_its_name_even_before_there_is_any_requirement_file() {
    let project = Project::with_page(PAGE);
    std::fs::remove_dir_all(project.path("seps")).unwrap();
    let queue = project.run("review --uncovered --format json").exits(0).json();
    let levels: Vec<_> = queue.as_array().unwrap().iter().map(|each| &each["statement"]["level"]).collect();
    assert_eq!(levels, ["MUST", "MUST", "SHOULD"]);
    let exclude = format!("fix --exclude {} --reason", queue[1]["statement"]["id"].as_str().unwrap());
    project.run(&format!("{exclude} true")).exits(2).says("must say why");
    project.run(&format!("{exclude} Unseen")).exits(0).says("into seps/a.yaml");
    assert_eq!(states(&project), ["uncovered", "uncovered", "excluded", "uncovered"]);
    project.run(&format!("{exclude} Unseen")).exits(1).says("is excluded already");
    project.replace("spec/a.mdx", "rotate", "burn").run(&format!("{exclude} Unseen")).exits(1).says("may have changed");
    project.run("fix --exclude /nowhere --reason Unseen").exits(2);
    project.run("review --level MUST").exits(2).says("--uncovered");
}

#[test]
fn removing_retired_from_a_row_brings_back_its_unreviewed_change() {
    let project = with_one_row();
    project.run("build --no-site --allow-empty").exits(0);
    let (rows, lock) = (project.read(ROWS), project.read(LOCK));
    project.replace("spec/a.mdx", "stale frames.", "stale frames. Gateways are exempt.");
    project.run("fix --retire sep-1-c0 --reason Dropped").exits(0);
    assert_eq!(project.read(ROWS), format!("{rows}    retired: 'Dropped'\n"));
    project.run("check").exits(0);
    project.run("show sep-1-c0").says("Dropped");
    project.run("fix --confirm sep-1-c0").exits(1).says("remove its `retired` key first");
    project.run("fix --prune").exits(0);
    project.run("build --no-site --allow-empty").exits(0).says("1 retired");
    assert_eq!(project.read(LOCK), lock);

    project.write(ROWS, &rows).run("check").exits(1).says("reading-changed");
    // The manifest that was built while the row was retired remembers the change too.
    std::fs::remove_file(project.path(LOCK)).unwrap();
    project.run("check").exits(1).says("reading-changed");
    project.append(ROWS, "    retired: false\n").run("check").says("the retirement gives no reason");
}

#[test]
fn a_retirement_in_a_version_1_lock_stays_valid() {
    let project = Project::with_page("Text.");
    project.rows(&[("/a", "Owls MUST hoot.")]);
    project.write(LOCK, "version = 1\n[[row]]\nname = 'sep-1-c0'\nquote = 'Owls MUST hoot.'\nretired = true\n");
    project.run("fix --prune").exits(0);
    assert_eq!(project.standings(), ["retired"]);
}

#[test]
fn an_id_is_offered_statements_and_can_be_retired_and_a_log_line_is_not_queued() {
    let project = Project::with_page(
        "Stale frames example:\n\n```\nx\n```\n\nA server MUST drop stale frames soon after they expire.",
    );
    let checks = json!([
        { "id": "stale-frames", "status": "SUCCESS", "description": "Stale frames example" },
        { "id": "setup", "status": "INFO", "description": "The fixture starts" },
        { "id": "setup", "status": "SKIPPED" },
        { "id": "incoming", "status": "INFO" },
    ]);
    project.write("results/checks.json", checks.to_string()).append("sep-trace.toml", "results = 'results'\n");
    let queue = project.run("review --format json").json();
    assert_eq!(column(&queue, "check"), ["setup", "stale-frames"]);
    assert_eq!(column(&queue[1]["candidates"], "text"), ["A server MUST drop stale frames soon after they expire."]);
    assert_eq!(column(&project.run("review --uncovered --format json").json()[0]["checks"], "check"), ["stale-frames"]);

    project.run("fix --retire setup --reason Plumbing").exits(0);
    let expected =
        "topic: no-rule\nrequirements:\n  - check: setup\n    text: 'The fixture starts'\n    retired: 'Plumbing'\n";
    assert_eq!(project.read("seps/no-rule.yaml"), expected);
    project.run("check").exits(0).omits("no-rule.yaml");
    assert_eq!(project.run("review --format json").column("check"), ["stale-frames"]);
}

#[test]
fn rows_that_share_a_sentence_are_decided_with_one_name_which_expires() {
    let project = Project::with_page("A relay MUST drop stale frames.\n\nA peer MUST sign all frames.");
    let quotes =
        ["A relay SHOULD drop stale frames.", "Relays SHOULD drop stale frames.", "A peer SHOULD sign all frames."];
    project.rows(&quotes.map(|quote| ("/a", quote))).results("s", &[("sep-1-c0", "FAILURE")]);
    project.write("suite.ts", "\ncheck('sep-1-c0');");
    let queue = project.run("review --format json --results results --code suite.ts").json();
    let tested_by = &queue[0]["testedBy"];
    assert_eq!((&tested_by["source"], &tested_by["results"]), (&json!("suite.ts:2"), &json!({ "results": "fail" })));
    assert_eq!(queue[0]["sameSentence"]["rows"], json!(["sep-1-c0", "sep-1-c1"]));
    let accept = format!("fix --accept {}", queue[0]["sameSentence"]["name"].as_str().unwrap());
    project.replace("spec/a.mdx", "stale frames.", "stale frames. Or not.").run(&accept).exits(1).says("has changed");
    project.replace("spec/a.mdx", " Or not.", "").run(&accept).exits(0);
    assert_eq!(project.standings(), ["confirmed", "confirmed", "changed"]);
}

#[test]
fn a_command_that_the_site_prints_for_a_row_changes_no_other_row() {
    let page = "Each relay MUST drop old frames.\n\nEach peer MUST sign all keys.\n\nIds MUST be short.\n\nTags MUST be unique.";
    let project = Project::with_page(page);
    let reworded = ["Every relay MUST drop old frames.", "Every peer MUST sign all keys."].map(|text| ("/a", text));
    project.rows(&[reworded, [("/old", "Ids MUST be short."), ("/old", "Tags MUST be unique.")]].concat());
    project.run("build --allow-empty").exits(0);
    let html = project.read("_site/drift.html");
    let entries = html.split("<article").skip(1);
    let commands: Vec<&str> =
        entries.flat_map(|entry| between(entry, "<code class=\"copy\">sep-trace ", "<").next()).collect();
    assert_eq!(commands.len(), 4);
    for command in commands {
        assert_eq!(project.run(&format!("{command} --format json")).json()["rows"].as_array().unwrap().len(), 1);
    }
    project.run("check").says("no findings");
}

#[test]
fn a_new_quote_has_a_column_header_only_where_a_cell_needs_it() {
    let page = "A relay MUST fail with this code:\n\n| Code | Name |\n|-|-|\n| `-32020` | Mismatch |\n\n\
                | Case | Client | Retry |\n|-|-|-|\n| The key is too old | The client MUST ask again | SHOULD |\n";
    let project = Project::with_page(page);
    project.rows(&[("/a", "A relay SHOULD fail with this code: ... -32020")]);
    project.run("fix --accept sep-1-c0").says("text: A relay MUST fail with this code: ... `-32020`\n");
    let quotes = column(&project.run("fix --exclude /a --reason Unseen --format json").json()["rows"], "text");
    assert_eq!(quotes, ["The key is too old | The client MUST ask again", "Retry ... The key is too old ... SHOULD"]);
    std::fs::remove_file(project.path(LOCK)).unwrap();
    project.run("check").exits(0);
    project.run(&format!("coverage {SITE}/a --fail-on uncovered")).exits(0);
}

#[test]
fn a_pass_is_in_doubt_when_its_rule_was_retired_but_not_when_its_id_tests_no_rule() {
    let project = with_one_row();
    project.write("seps/sep-2.yaml", format!("sep: 2\nspec_url: {SITE}/a\nrequirements:\n"));
    project.results("s", &[("sep-1-c0", "SUCCESS"), ("setup", "SUCCESS"), ("teardown", "SUCCESS")]);
    project.append("sep-trace.toml", "results = 'results'\n");
    project.run("fix --retire setup").exits(0);
    project.run("fix --retire teardown --into 2").exits(0);
    for _ in 0..2 {
        project.run("build --no-site").exits(0).says("3 pass").omits("in doubt");
    }
    project.run("fix --retire sep-1-c0").exits(0);
    project.run("build --no-site").exits(0).says("3 pass (1 in doubt)");
}
