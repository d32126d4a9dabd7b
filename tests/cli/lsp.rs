//! The language server. `tests/clients` has Neovim drive it too.

use serde_json::{Value, json};

use crate::{
    editor::Editor,
    support::{LOCK, Project, SITE, column, tree},
};

const ROWS: &str = "seps/sep-1.yaml";
const PAGE: &str = "spec/a.mdx";
const CODE: &str = "src/relay.rs";
const FRAMES: &str = "A relay MUST drop stale frames.";
const KEYS: &str = "A client SHOULD rotate its keys daily.";
const NONE: [&str; 0] = [];

/// One row, one citation, and a statement with neither.
fn project() -> Project {
    let page = format!(
        "## Frames\n\nHi 🙂. {FRAMES}\n\n## Keys\n\nSoon 🙂. {KEYS}\n\n## Ping\n\nA peer MUST answer each ping.\n"
    );
    let project = Project::with_page(&page);
    project.append("sep-trace.toml", "results = 'sdk=results'\ncode = 'src'\n").rows(&[("/a#frames", FRAMES)]);
    project.write(CODE, format!("fn rotate() {{\n    //= {SITE}/a#keys\n    //# {KEYS}\n}} // sep-1-c0\n"));
    project.results("server-basics", &[("sep-1-c0", "SUCCESS"), ("answers-ping", "FAILURE")]);
    project
}

fn locked() -> Project {
    let project = project();
    project.run("fix").exits(0);
    project
}

fn with_crlf(project: &Project) {
    for name in [ROWS, PAGE, CODE] {
        project.write(name, format!("\u{feff}{}", project.read(name).replace('\n', "\r\n")));
    }
}

fn places(editor: &Editor, locations: &Value) -> Vec<String> {
    let place =
        |at: &Value| format!("{} {}", editor.name(&at["uri"]), editor.text_in(&editor.name(&at["uri"]), &at["range"]));
    locations.as_array().unwrap().iter().map(place).collect()
}

#[test]
fn findings_follow_unsaved_buffers_until_they_are_closed() {
    let project = project();
    let (before, mut editor) = (tree(&project.path("")), Editor::start(&project));
    [ROWS, CODE].iter().for_each(|name| editor.open(name));
    editor.type_in(ROWS, "MUST", "MAY");
    assert_eq!(editor.marks(ROWS), ["keyword-changed \"A relay MAY drop stale frames.\""]);
    editor.type_in(ROWS, "text: \"", "text: \"\"");
    assert!(editor.marks(ROWS).len() == 1 && editor.marks(ROWS)[0].starts_with("invalid-yaml"));
    editor.type_in(ROWS, "\"\"A relay MAY", "\"A relay MUST");
    assert_eq!(editor.marks(ROWS), NONE);

    editor.type_in(CODE, "SHOULD", "MUST");
    assert_eq!(editor.marks(CODE), ["keyword-changed A client MUST rotate its keys daily."]);
    editor.close(CODE);
    assert_eq!(editor.marks(CODE), NONE);
    assert_eq!(tree(&project.path("")), before);
}

#[test]
fn positions_are_right_after_emoji_and_with_crlf() {
    let project = project();
    let row = format!("{{excluded: '🙂é𝄞', text: 'A relay MAY drop stale frames.', url: '{SITE}/a#frames'}}");
    project
        .write(ROWS, format!("requirements: [{row}, {{check: 🙂-ü, text: '{KEYS}', url: '{SITE}/a#keys'}}]\n# end\n"));
    with_crlf(&project);
    let mut editor = Editor::start(&project);
    editor.settle();
    // A file that is not open is counted as an editor would load it, without its mark.
    assert_eq!(editor.diagnostics[ROWS][0]["range"]["start"], json!({ "line": 0, "character": 41 }));

    [ROWS, PAGE].iter().for_each(|name| editor.open(name));
    assert_eq!(editor.marks(ROWS)[0], "keyword-changed 'A relay MAY drop stale frames.'");
    assert_eq!(editor.marks(PAGE), [format!("keyword-changed {FRAMES}")]);
    let found = editor.ask("definition", ROWS, "#frames'}, {");
    assert_eq!(places(&editor, &found), [format!("{PAGE} {KEYS}")]);
    assert_eq!(editor.ask("hover", PAGE, "Soon 🙂"), Value::Null);
    assert!(editor.ask("hover", PAGE, "Soon 🙂. ")["contents"]["value"].as_str().unwrap().contains("SHOULD"));
}

#[test]
fn hover_and_go_to_lead_along_the_chain() {
    let project = project();
    project.replace(PAGE, "drop stale", "drop all <b\\> stale");
    let mut editor = Editor::start(&project);
    [ROWS, PAGE, CODE].iter().for_each(|name| editor.open(name));
    let mut hover = |name, after| editor.ask("hover", name, after)["contents"]["value"].as_str().unwrap().to_owned();
    insta::assert_snapshot!(
        [
            hover(ROWS, "url"),
            hover(CODE, "//# A"),
            hover(PAGE, "A relay"),
            hover(PAGE, "A client"),
            hover(PAGE, "A peer")
        ]
        .join("---\n")
    );

    editor.type_in(PAGE, "all <b\\> ", "");
    let mut go = |method, name, after| {
        let found = editor.ask(method, name, after);
        places(&editor, &found)
    };
    assert_eq!(go("definition", ROWS, "text"), [format!("{PAGE} {FRAMES}")]);
    assert_eq!(go("definition", ROWS, "check: sep"), [format!("{CODE} sep-1-c0")]);
    assert_eq!(go("definition", CODE, "//="), [format!("{PAGE} {KEYS}")]);
    assert_eq!(go("references", PAGE, "A relay"), [format!("{ROWS} \"{FRAMES}\"")]);
    assert_eq!(go("references", PAGE, "A client"), [format!("{CODE} {KEYS}")]);
    assert_eq!(editor.ask("hover", CODE, "fn"), Value::Null);
}

#[test]
fn a_quick_fix_gives_the_bytes_that_fix_gives() {
    let (keyword, moved) = (("relay MUST", "relay SHOULD"), ("## Frames", "## 1. Frames"));
    let cases = [
        (keyword, ROWS, "text", "Accept", "fix --accept sep-1-c0"),
        (keyword, ROWS, "text", "Confirm", "fix --confirm sep-1-c0"),
        (keyword, PAGE, "A relay", "sep-1-c0: Accept", "fix --accept sep-1-c0"),
        ((FRAMES, ""), ROWS, "check", "Retire", "fix --retire sep-1-c0"),
        (moved, ROWS, "url", "Fix the link", "fix"),
        (moved, ROWS, "url", "Fix all links", "fix"),
        (("SHOULD rotate", "MUST rotate"), CODE, "//#", "Accept", "fix --accept src/relay.rs:2"),
        (("## Keys", "## 2. Keys"), CODE, "//=", "Fix the link", "fix"),
        (keyword, PAGE, "A peer", "Draft a row for SEP-1", "fix --adopt sep-1-peer-answer-ping --into 1 --at PING"),
    ];
    for ((old, new), name, after, title, command) in cases {
        let [in_editor, by_command] = [locked(), locked()];
        for project in [&in_editor, &by_command] {
            with_crlf(project.replace(PAGE, old, new));
        }
        let ping = by_command.run("find ping --format json").column("id").remove(0);
        let before = tree(&by_command.path(""));
        by_command.run(&command.replace("PING", &ping)).exits(0);
        assert_ne!(tree(&by_command.path("")), before);

        let mut editor = Editor::start(&in_editor);
        editor.open(name);
        editor.fix(name, after, title);
        assert_eq!(in_editor.read(name).as_bytes(), before[name], "an open file changes in its buffer");
        editor.save();
        assert_eq!(tree(&in_editor.path("")), tree(&by_command.path("")), "{command}: {:?}", editor.shown);
    }
}

#[test]
fn only_a_safe_fix_is_preferred_and_it_touches_its_own_row() {
    let project = project();
    project.rows(&[("/a#frames", "The relay MUST drop stale frames."), ("/a#frames", KEYS)]);
    let mut editor = Editor::start(&project);
    editor.open(ROWS);
    let actions = editor.ask("codeAction", ROWS, "text");
    let preferred = actions.as_array().unwrap().iter().filter(|action| action["isPreferred"] == true);
    assert_eq!(
        column(&preferred.cloned().collect(), "title"),
        ["Update the quote to the spec's wording (same meaning)"]
    );
    editor.fix(ROWS, "text", "same meaning");
    assert_eq!(editor.marks(ROWS)[0], format!("quote-moved \"{KEYS}\""));
    assert!(editor.buffers[ROWS].contains(FRAMES) && !project.read(LOCK).contains("rotate"));
}

#[test]
fn a_decision_is_saved_only_on_what_was_seen_and_what_the_editor_took() {
    let project = locked();
    let (lock, mut editor) = (project.replace(PAGE, "relay MUST", "relay MAY").read(LOCK), Editor::start(&project));
    [ROWS, PAGE].iter().for_each(|name| editor.open(name));
    editor.takes_edits = false;
    editor.fix(ROWS, "text", "Accept");

    let offered = editor.ask("codeAction", ROWS, "text");
    editor.type_in(PAGE, "relay MAY", "relay MUST NOT");
    editor.request("workspace/executeCommand", offered[1]["command"].clone());

    project.write("seps/sep-2.yaml", "requirements: [");
    editor.fix(ROWS, "text", "Confirm");
    let reasons = ["did not make the edit", "the spec may have changed", "the input has errors"];
    assert!(
        editor.shown.len() == 3 && editor.shown.iter().zip(reasons).all(|(said, why)| said.contains(why)),
        "{:?}",
        editor.shown
    );
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn an_edit_of_the_spec_warns_on_the_sentence_that_it_breaks() {
    for project in [project(), locked()] {
        let mut editor = Editor::start(&project);
        editor.open(PAGE);
        editor.type_in(PAGE, "## Ping", "Some prose.\n\n## Ping");
        assert_eq!(editor.marks(PAGE), NONE);
        editor.type_in(PAGE, "relay MUST", "relay MAY");
        assert_eq!(editor.marks(PAGE), ["keyword-changed A relay MAY drop stale frames."]);
        assert_eq!(editor.name(&editor.diagnostics[PAGE][0]["relatedInformation"][0]["location"]["uri"]), ROWS);
        editor.type_in(PAGE, "MAY drop stale frames.", "MUST drop stale frames. This is optional.");
        assert_eq!(editor.marks(PAGE), [format!("reading-changed {FRAMES}")]);
        editor.type_in(PAGE, &format!("{FRAMES} This is optional."), "");
        assert_eq!(editor.marks(PAGE), ["quote-gone Frames"]);
        editor.settle();
        assert_eq!(editor.marks(ROWS), [format!("quote-gone \"{FRAMES}\"")]);
    }
}

#[test]
fn an_edit_of_the_draft_warns_of_a_row_that_links_another_revision() {
    let (project, draft) = (Project::with_page(""), "spec/draft/a.mdx");
    project
        .write(draft, FRAMES)
        .write("spec/2026-01-01/a.mdx", FRAMES)
        .rows(&[("/2026-01-01/a", FRAMES)])
        .run("fix")
        .exits(0);
    let mut editor = Editor::start(&project);
    editor.open(draft);
    editor.type_in(draft, "MUST", "MAY");
    editor.settle();
    assert_eq!(
        (editor.marks(draft), editor.marks(ROWS)),
        (vec!["keyword-changed A relay MAY drop stale frames.".into()], vec![])
    );
}

/// The first suggestion, taken.
#[track_caller]
fn complete(editor: &mut Editor, name: &str, after: &str) {
    let item = editor.ask("completion", name, after)["items"][0].clone();
    assert!(item.is_object(), "nothing after {after:?}");
    let others = item["additionalTextEdits"].as_array().cloned().unwrap_or_default();
    editor.apply(name, &[others, vec![item["textEdit"].clone()]].concat());
    editor.settle();
}

#[test]
fn a_quote_is_completed_with_its_link() {
    let link = format!("url: {SITE}/a#ping");
    let cases = [
        ("text: ", "text: ", format!("text: 'A peer MUST answer each ping.'\r\n    {link}")),
        ("text: 'a pee", "a pee", format!("text: 'A peer MUST answer each ping.'\r\n    {link}")),
        (
            "text: 'ping answered' # 🙂\r\n    url: x",
            "answered",
            format!("text: 'A peer MUST answer each ping.' # 🙂\r\n    {link}"),
        ),
        ("url:\r\n    text: each ping ", "each ping ", format!("{link}\r\n    text: 'A peer MUST answer each ping.'")),
    ];
    let project = project();
    project.write(ROWS, format!("spec_url: {SITE}/a#ping\r\nrequirements:\r\n  - check: answers-ping\r\n    ROW\r\n"));
    let mut editor = Editor::start(&project);
    for (typed, after, expected) in cases {
        editor.open(ROWS);
        editor.type_in(ROWS, "ROW", typed);
        complete(&mut editor, ROWS, after);
        assert_eq!(editor.buffers[ROWS], project.read(ROWS).replace("ROW", &expected));
        assert_eq!(editor.marks(ROWS), NONE);
    }
}

#[test]
fn links_ids_and_citations_are_completed() {
    let project = project();
    let mut editor = Editor::start(&project);
    [ROWS, CODE].iter().for_each(|name| editor.open(name));
    editor.type_in(ROWS, "sep-1-c0", "pin");
    complete(&mut editor, ROWS, "pin");
    editor.type_in(ROWS, "#frames\"", "#");
    assert_eq!(column(&editor.ask("completion", ROWS, "/a#")["items"], "label"), ["#frames", "#keys", "#ping"]);
    complete(&mut editor, ROWS, "/a#");
    assert!(
        editor.buffers[ROWS].contains("check: answers-ping\n")
            && editor.buffers[ROWS].ends_with(&format!("url: {SITE}/a#frames\n"))
    );

    editor.type_in(CODE, "#keys", "#fr");
    complete(&mut editor, CODE, "#fr");
    editor.type_in(CODE, KEYS, "");
    complete(&mut editor, CODE, "//# ");
    assert!(editor.buffers[CODE].contains(&format!("/a#frames\n    //# {FRAMES}\n}}")));
    editor.type_in(CODE, FRAMES, "answer ping");
    complete(&mut editor, CODE, "answer ping");
    assert!(editor.buffers[CODE].contains("/a#ping\n    //# A peer MUST answer each ping.\n}"));
    assert_eq!(editor.ask("completion", CODE, "fn ")["items"], json!([]));
}

#[test]
fn it_follows_the_disk_and_outlives_a_broken_config() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.settle();
    let mut comes_to_mark = |name: &str, code: &str| {
        editor.wait_for(|each| {
            each["params"]["diagnostics"][0]["code"] == code && each["params"]["uri"].as_str().unwrap().ends_with(name)
        })
    };
    project.replace(PAGE, "relay MUST", "relay MAY");
    comes_to_mark(ROWS, "keyword-changed");
    project.replace(CODE, "SHOULD", "MAY");
    comes_to_mark(CODE, "keyword-changed");
    project.append("sep-trace.toml", "spec = [");
    comes_to_mark("sep-trace.toml", "invalid-config");
    project.replace("sep-trace.toml", "spec = [", "");
    comes_to_mark(ROWS, "keyword-changed");
    std::fs::rename(project.path("spec"), project.path("moved")).unwrap();
    editor.wait_for(|each| each["params"]["message"].as_str().is_some_and(|said| said.contains("no such folder")));
}

#[cfg(unix)]
#[test]
fn a_buffer_counts_whichever_link_it_was_opened_through() {
    let project = project();
    std::fs::rename(project.path("spec"), project.path("checkout")).unwrap();
    std::os::unix::fs::symlink("checkout", project.path("spec")).unwrap();
    let mut editor = Editor::start(&project);
    editor.open("checkout/a.mdx");
    editor.type_in("checkout/a.mdx", "relay MUST", "relay MAY");
    assert_eq!(editor.marks("checkout/a.mdx").len(), 1);
}

#[test]
fn it_outlives_broken_messages_and_ends_with_its_client() {
    let project = project();
    let mut editor = Editor::start(&project);
    let broken: [&[u8]; 5] = [
        b"Content-Length: 5\r\n\r\n{\"a\":",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 2\r\n\r\n{\"too\":\"long\"}",
        b"Content-Length: 99999999999999\r\n\r\n",
        b"noise\nContent-Length: 2\r\n\r\n[]",
    ];
    for bytes in broken {
        editor.send_bytes(bytes);
        assert_eq!(editor.wait_for(|message| message["error"].is_object())["id"], Value::Null);
        editor.settle();
    }
    editor.notify("textDocument/didChange", json!(7));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.request("workspace/executeCommand", json!([]))["error"]["code"], -32602);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::start(&project);
    editor.send_bytes(b"Content-Length: 50\r\n\r\n{");
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

/// Seeded edits, each of which cuts some text or pastes it from elsewhere.
#[test]
fn after_any_typing_the_diagnostics_are_the_findings_of_check() {
    let (project, saved) = (Project::example(), Project::example());
    let names = ["seps/sep-42.yaml", "example/spec/docs/specification/draft/transport.mdx"];
    let mut editor = Editor::start(&project);
    names.iter().for_each(|name| editor.open(name));
    let mut seed = 7_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for round in 0..30 {
        for step in 0..8 {
            let name = names[below(2)];
            let (now, original) = (editor.buffers[name].clone(), project.read(name));
            let mut words: Vec<&str> = if step < 7 && below(3) > 0 { &now } else { &original }.split(' ').collect();
            let (at, pasted) = (below(words.len()), words[below(words.len())]);
            words.splice(at..(at + below(4)).min(words.len()), [pasted].repeat(below(2)));
            editor.type_in(name, &now, &words.join(" "));
        }
        editor.settle();
        editor.buffers.iter().for_each(|(name, text)| _ = saved.write(name, text));
        let found = saved.run("check --format json").json();
        for name in ["seps/sep-27.yaml", names[0]] {
            let own: Value = found.as_array().unwrap().iter().filter(|each| each["file"] == name).cloned().collect();
            let shown = editor.diagnostics.get(name).cloned().unwrap_or_default().into();
            assert_eq!(column(&shown, "message"), column(&own, "message"), "round {round}");
        }
    }
}

#[test]
fn quick_fixes_give_a_statement_a_row_and_decide_on_rows_that_share_a_sentence() {
    let project =
        Project::with_page("A relay MUST drop stale frames.\n\nA peer MUST answer pings.\n\nIds MUST be short.");
    project.rows(&[("/a", "A relay SHOULD drop stale frames."), ("/a", "Relays SHOULD drop stale frames.")]);
    project.results("s", &[("answers-pings", "SUCCESS")]).append("sep-trace.toml", "results = 'results'\n");
    let mut editor = Editor::start(&project);
    editor.open("spec/a.mdx");
    editor.fix("spec/a.mdx", "A relay", "sep-1-c0: Accept this sentence for all 2 rows");
    editor.fix("spec/a.mdx", "A peer", "Write a row for the check answers-pings");
    editor.fix("spec/a.mdx", "Ids", "Exclude");
    assert_eq!(project.standings(), ["confirmed", "confirmed"]);
    assert_eq!(project.run("coverage --format json").column("state"), ["untested", "checked", "excluded"]);
    project.run("check").exits(1).says("placeholder such as TODO");
}
