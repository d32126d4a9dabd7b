//! What differs between editors: several workspace folders, selections, and the forms that a client asks for.

use serde_json::{Value, json};

use crate::{
    editor::Editor,
    support::{Project, SITE, column},
};

const FRAMES: &str = "A relay MUST drop stale frames.";
const KEYS: &str = "A client SHOULD rotate its keys daily.";
const PAGE: &str = "spec/a.mdx";
const ROWS: &str = "seps/sep-1.yaml";

/// The projects `one` and `two`, which quote the same spec with a wrong keyword each.
fn two_projects() -> Project {
    let project = Project::empty();
    project.write("spec/docs.json", "{}").write(PAGE, format!("{FRAMES}\n\n{KEYS}\n"));
    for (name, quote) in [("one", FRAMES.replace("MUST", "MAY")), ("two", KEYS.replace("SHOULD", "MAY"))] {
        project.write(&format!("{name}/sep-trace.toml"), format!("spec = '{SITE}=../spec'"));
        let row = format!("requirements:\n  - check: {name}\n    text: {quote}\n    url: {SITE}/a\n");
        project.write(&format!("{name}/{ROWS}"), row);
    }
    project
}

#[test]
fn each_workspace_folder_with_a_config_is_a_project() {
    let project = two_projects();
    let mut editor = Editor::start_with(&project, &["spec", "one", "two"], |_| ());
    [PAGE, "two/seps/sep-1.yaml"].iter().for_each(|name| editor.open(name));
    assert_eq!(editor.marks("one/seps/sep-1.yaml").len(), 1);
    assert_eq!(editor.marks(PAGE), [FRAMES, KEYS].map(|sentence| format!("keyword-changed {sentence}")));
    assert!(editor.ask("hover", "two/seps/sep-1.yaml", "text").to_string().contains("SHOULD"));

    editor.fix("two/seps/sep-1.yaml", "text", "Accept");
    assert_eq!(editor.marks(PAGE), [format!("keyword-changed {FRAMES}")]);
    assert!(
        project.path("two/seps/traceability.lock").exists() && !project.path("one/seps/traceability.lock").exists()
    );

    project.replace("one/seps/sep-1.yaml", "check: one", "check: one: [");
    editor.wait_for(|each| each["params"]["diagnostics"][0]["code"] == "invalid-yaml");
}

#[test]
fn a_folder_that_is_added_sees_the_open_buffers_and_one_that_is_removed_leaves_no_diagnostics() {
    let project = two_projects();
    let mut editor = Editor::start_with(&project, &["one"], |_| ());
    editor.open(PAGE);
    editor.type_in(PAGE, "SHOULD", "MUST");
    let event = json!({ "added": editor.folders(&["two"]), "removed": editor.folders(&["one"]) });
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
    editor.settle();
    assert_eq!(editor.marks(PAGE), ["keyword-changed A client MUST rotate its keys daily."]);
    assert!(editor.marks("one/seps/sep-1.yaml").is_empty());
}

fn actions(editor: &mut Editor, name: &str, [start, end]: [(u32, u32); 2]) -> Value {
    let position = |(line, character)| json!({ "line": line, "character": character });
    let range = json!({ "start": position(start), "end": position(end) });
    let params =
        json!({ "textDocument": { "uri": editor.uri(name) }, "range": range, "context": { "diagnostics": [] } });
    editor.request("textDocument/codeAction", params)["result"].take()
}

#[test]
fn a_selection_has_the_quick_fixes_of_all_that_it_touches() {
    let project = Project::with_page(&format!("## Rules\n\n{FRAMES} {KEYS} Ids MUST differ.\n"));
    project.rows(&[("/a", &FRAMES.replace("MUST", "MAY")), ("/a", &KEYS.replace("SHOULD", "MAY"))]);
    let mut editor = Editor::start(&project);
    [ROWS, PAGE].iter().for_each(|name| editor.open(name));
    let mut titles = |name, range, word: &str| -> Vec<String> {
        column(&actions(&mut editor, name, range), "title").into_iter().filter(|title| title.contains(word)).collect()
    };
    let retire = "Retire: the spec does not have this rule";
    assert_eq!(titles(ROWS, [(0, 0), (5, 0)], "Retire"), [retire]);
    assert_eq!(titles(ROWS, [(0, 0), (8, 0)], "Retire"), [0, 1].map(|at| format!("sep-1-c{at}: {retire}")));
    assert_eq!(titles(PAGE, [(0, 0), (3, 0)], "Exclude"), ["“Ids MUST differ.”: Exclude, and fill in the reason"]);
}

#[test]
fn a_client_without_literal_support_gets_commands() {
    let project = Project::with_page(FRAMES);
    project.rows(&[("/a", &FRAMES.replace("MUST", "MAY"))]);
    let mut editor = Editor::start_with(&project, &[""], |capabilities| capabilities["textDocument"] = json!({}));
    editor.open(ROWS);
    let first = editor.ask("codeAction", ROWS, "text")[0].take();
    assert!(first["command"] == "sep-trace.fix" && first.get("kind").is_none(), "{first}");
    editor.request("workspace/executeCommand", first);
    assert!(editor.buffers[ROWS].contains(FRAMES));
}

#[test]
fn a_client_with_snippets_gets_the_quote_escaped_and_its_link_indented_from_the_line() {
    let project = Project::with_page("A schema MUST set `${a}\\b` first.");
    let mut editor = Editor::start_with(&project, &[""], |capabilities| {
        capabilities["textDocument"]["completion"] = json!({ "completionItem": { "snippetSupport": true } });
    });
    project.write(ROWS, "requirements:\r\n  - check: a\r\n    text: schema\r\n");
    editor.open(ROWS);
    let item = editor.ask("completion", ROWS, "schema")["items"][0].take();
    assert_eq!(item["insertTextFormat"], 2);
    assert_eq!(item["textEdit"]["newText"], format!("'A schema MUST set `\\${{a\\}}\\\\b` first.'\nurl: {SITE}/a"));
}
