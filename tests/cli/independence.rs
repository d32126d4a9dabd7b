//! A row's standing, place and proposed sentence never depend on what other rows quote.

use serde_json::Value;

use crate::support::Project;

/// What the manifest says about each row's place in the spec, in the order of the files.
fn places(project: &Project, flags: &str) -> Vec<Value> {
    project.run(format!("build --no-site --allow-empty --manifest m.json {flags}").trim_end()).exits(0);
    let manifest: Value = serde_json::from_str(&project.read("m.json")).unwrap();
    let files = ["seps", "topics"].iter().filter_map(|key| manifest[key].as_object()).flat_map(|files| files.values());
    let rows = files.flat_map(|file| ["requirements", "excluded"].map(|list| file[list].as_array().unwrap())).flatten();
    rows.map(|row| row["spec"].clone()).collect()
}

/// Runs the command that `check` prints for each open row, alone and on a fresh copy of the project. Each command must
/// change one row and no other. Returns how many commands there were.
fn decide_each_row_alone(fresh_copy: impl Fn() -> Project, flags: &str) -> usize {
    let before = places(&fresh_copy(), flags);
    let findings = fresh_copy().run(format!("check --format json {flags}").trim_end()).json();
    let repairs = findings.as_array().unwrap().iter().map(|finding| &finding["repair"]);
    let decisions = repairs.filter(|repair| matches!(repair["kind"].as_str(), Some("accept" | "confirm" | "retire")));
    let commands: Vec<&str> = decisions.map(|repair| repair["command"].as_str().unwrap()).collect();
    for command in &commands {
        let project = fresh_copy();
        project.run(format!("{} {flags}", command.trim_start_matches("sep-trace ")).trim_end()).exits(0);
        let after = places(&project, flags);
        let changed: Vec<_> = before.iter().zip(&after).filter(|(before, after)| before != after).collect();
        assert_eq!(changed.len(), 1, "{command}: {changed:#?}");
    }
    commands.len()
}

const PAGE: &str = "## Frames\n\nEach relay MUST drop every stale frame at once.\n\nA relay SHOULD count each stale frame.\n\n\
                    ## Keys\n\nA key MUST be signed. It is kept.\n\nA spare is kept too. A key MUST be signed.\n\n\
                    ## Senders\n\nA sender MUST drop every stale frame at once.";

/// Paraphrases of one sentence, a quote of a sentence that occurs twice, and a quote that has moved away from a
/// similar sentence.
const ROWS: [(&str, &str); 6] = [
    ("/a#frames", "Relays MUST drop stale frames at once."),
    ("/a#frames", "A relay MUST drop a stale frame at once, always."),
    ("/a#keys", "A spare is also kept."),
    ("/a#keys", "A key MUST be signed."),
    ("/a#frames", "A sender MUST drop every stale frame at once."),
    ("/a#frames", "Each relay MUST drop every stale frame at once."),
];

#[test]
fn a_row_is_placed_among_others_as_it_is_alone() {
    let project = Project::with_page(PAGE);
    let alone: Vec<Value> = ROWS.iter().flat_map(|row| project.locate(&[*row])).collect();
    assert_eq!(project.locate(&ROWS), alone);
}

#[test]
fn a_decision_changes_no_other_row() {
    let with_rows = || {
        let project = Project::with_page(PAGE);
        project.rows(&ROWS[..5]);
        project
    };
    assert_eq!(decide_each_row_alone(with_rows, ""), 4);
    assert!(decide_each_row_alone(Project::example, "") >= 2);
}

#[test]
#[ignore = "needs the MCP data"]
fn no_decision_on_a_real_row_changes_another() {
    assert!(decide_each_row_alone(crate::real_data::project, "--spec mcp/spec") > 90);
}
