//! Tests on the real MCP data. They are ignored unless asked for, and need its folder in `SEP_TRACE_MCP_DATA`.

use std::{fs, ops::Range, path::PathBuf};

use serde_json::{Value, json};

use crate::support::{Project, Run, column, follow_links, tree};

pub(crate) const MAIN_JOB: &str = "--spec mcp/spec --results mcp/results/typescript-sdk-2.0.0 --results mcp/results/python-sdk-2.0.0 \
    --results mcp/results/python-sdk-1.29.0 --results mcp/results/harness-examples --results mcp/results/sessionless-dual-era";

pub(crate) fn data() -> PathBuf {
    PathBuf::from(std::env::var_os("SEP_TRACE_MCP_DATA").expect("SEP_TRACE_MCP_DATA names the data's folder"))
        .canonicalize()
        .unwrap()
}

/// A writable copy of the requirement files, with the rest of the data at `mcp/`.
pub(crate) fn project() -> Project {
    let project = Project::empty();
    project.copy(&data().join("conformance/src"), "src");
    Run::of(project.command("ln").arg("-s").arg(data()).arg("mcp")).exits(0);
    project
}

fn parse(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

pub(crate) fn build(project: &Project, flags: &str) -> Value {
    project.run(&format!("build --no-site --allow-empty --manifest m.json {flags}")).exits(0);
    parse(project, "m.json")
}

pub(crate) fn rows<'a>(manifest: &'a Value, list: &'a str) -> impl Iterator<Item = &'a Value> {
    manifest["seps"].as_object().unwrap().values().flat_map(move |sep| sep[list].as_array().unwrap())
}

fn all_rows(manifest: &Value) -> impl Iterator<Item = &Value> {
    rows(manifest, "requirements").chain(rows(manifest, "excluded"))
}

fn quotes(manifest: &Value, state: &str) -> usize {
    all_rows(manifest).filter(|row| row["spec"]["quote"] == state).count()
}

#[test]
#[ignore = "needs the MCP data"]
fn compat_is_upstreams_bytes_and_every_verdict_is_right() {
    let project = project();
    let expected = parse(&project, "mcp/expected/verdicts-not-observed.json");
    assert_eq!(expected.as_object().unwrap().len(), 8);
    for (name, verdicts) in expected.as_object().unwrap() {
        build(&project, &format!("--compat --source {name} --results mcp/results/{name}"));
        assert_eq!(project.read("m.json"), project.read(&format!("mcp/expected/{name}.compat.json")));
        for row in rows(&build(&project, &format!("--results mcp/results/{name}")), "requirements") {
            assert_eq!(
                row["results"][name],
                *verdicts.get(row["check"].as_str().unwrap()).unwrap_or(&json!("missing")),
                "{name} {row}"
            );
        }
    }
    let manifest = build(&project, "--results mcp/results/harness-examples");
    assert_eq!(
        rows(&manifest, "requirements").find(|row| row["check"] == "wif-assertion-verified").unwrap()["status"],
        "tested"
    );
    project
        .run("show 2567 --results mcp/results/sessionless-dual-era")
        .says("4 pass (4 in doubt), 3 skip")
        .says("3 excluded");
}

#[test]
#[ignore = "needs the MCP data"]
fn rows_and_statements_score_against_the_labels() {
    let project = project();
    build(&project, MAIN_JOB);
    project.write("c.json", project.run(&format!("coverage --format json {MAIN_JOB}")).exits(0).stdout);
    for (kind, output) in [("rows", "m.json"), ("statements", "c.json")] {
        let labels = format!("mcp/labels/{kind}.jsonl");
        Run::of(project.command("python3").arg(data().join("../tools/score.py")).args([kind, output, &labels]))
            .exits(0);
    }
}

#[test]
#[ignore = "needs the MCP data"]
fn heading_ids_are_mintlifys() {
    let cases = parse(&project(), "mcp/labels/slugs.json");
    assert_ne!(cases, json!([]));
    for case in cases.as_array().unwrap() {
        let heading = format!(
            "{} {}\n\n",
            "#".repeat(case["level"].as_u64().unwrap_or(2) as usize),
            case["heading"].as_str().unwrap()
        );
        let page = heading.repeat(case["occurrence"].as_u64().unwrap_or(1) as usize) + "It MUST be so.";
        let url = Project::with_page(&page).run("coverage /a --format json").column("url").remove(0);
        assert_eq!(url.split_once('#').map(|(_, slug)| slug), case["slug"].as_str(), "{case}");
    }
}

/// The spellings of each strength and polarity.
const KEYWORDS: [&[&str]; 5] = [
    &["MUST", "SHALL", "REQUIRED"],
    &["MUST NOT", "SHALL NOT"],
    &["SHOULD", "RECOMMENDED"],
    &["SHOULD NOT", "NOT RECOMMENDED"],
    &["MAY", "OPTIONAL"],
];

/// Where each keyword of a text stands, and its index in `KEYWORDS`.
fn keywords(text: &str) -> Vec<(Range<usize>, usize)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut found = Vec::new();
    for (kind, spellings) in KEYWORDS.iter().enumerate() {
        let places = spellings.iter().flat_map(|word| text.match_indices(word)).map(|(at, word)| at..at + word.len());
        let whole =
            places.filter(|at| !text[..at.start].ends_with(is_in_word) && !text[at.end..].starts_with(is_in_word));
        found.extend(whole.map(|place| (place, kind)));
    }
    // The MUST of a MUST NOT is no keyword of its own.
    let is_part =
        |part: &Range<usize>| found.iter().any(|(at, _)| at != part && at.start <= part.start && part.end <= at.end);
    found.iter().filter(|(place, _)| !is_part(place)).cloned().collect()
}

/// The text and the URL of each statement of the spec.
fn real_statements(project: &Project) -> Vec<(String, String)> {
    let run = project.run("coverage / --format json --spec mcp/spec").exits(0);
    let statements: Vec<_> = run.column("text").into_iter().zip(run.column("url")).collect();
    assert!(statements.len() > 3000);
    statements
}

/// What the manifest says about the place of each text and URL.
fn locate(project: &Project, quotes: &[(String, String)]) -> Vec<Value> {
    let file: Value = quotes.iter().map(|(text, url)| json!({ "excluded": "x", "text": text, "url": url })).collect();
    project.write("all/sep-1.yaml", json!({ "requirements": file }).to_string());
    let manifest = build(project, "--spec mcp/spec --seps all");
    let states: Vec<Value> = rows(&manifest, "excluded").map(|row| row["spec"].clone()).collect();
    assert_eq!(states.len(), quotes.len());
    states
}

fn has_changed(state: &Value) -> bool {
    state["quote"] == "reworded" || state["quote"] == "gone"
}

#[test]
#[ignore = "needs the MCP data"]
fn each_real_statement_is_exact_until_its_keyword_changes() {
    let project = project();
    let statements = real_statements(&project);
    for (statement, state) in statements.iter().zip(locate(&project, &statements)) {
        assert_eq!(state["quote"], "exact", "{statement:?}");
        assert!(!keywords(&statement.0).is_empty(), "{statement:?}");
    }
    // Each keyword becomes each of the four others, one keyword at a time.
    for shift in 1..KEYWORDS.len() {
        let swaps = statements.iter().flat_map(|(text, url)| {
            keywords(text).into_iter().map(move |(place, kind)| {
                let other = KEYWORDS[(kind + shift) % KEYWORDS.len()][0];
                (format!("{}{other}{}", &text[..place.start], &text[place.end..]), url.clone())
            })
        });
        let swapped: Vec<_> = swaps.collect();
        // Some swapped sentences truly stand elsewhere. They have changed all the same, since the sentence at their
        // link has another keyword. Only a twin in the cited section would be exact, and the data has none.
        for (statement, state) in swapped.iter().zip(locate(&project, &swapped)) {
            assert!(has_changed(&state), "{statement:?}: {state}");
        }
    }
}

#[test]
#[ignore = "needs the MCP data"]
fn no_real_statement_is_word_for_word_once_negated() {
    let project = project();
    let mut negated = real_statements(&project);
    for (text, _) in &mut negated {
        text.insert_str(keywords(text)[0].0.end, " never");
    }
    for (statement, state) in negated.iter().zip(locate(&project, &negated)) {
        assert!(has_changed(&state), "{statement:?}: {state}");
    }
}

#[test]
#[ignore = "needs the MCP data"]
fn a_topic_follows_its_revisions() {
    let project = project();
    let emitted = &tree(&data().join("results/stuck-client")).into_values().next().unwrap();
    let failing = serde_json::from_slice::<Vec<Value>>(emitted)
        .unwrap()
        .into_iter()
        .find(|check| check["status"] == "FAILURE")
        .unwrap();
    let url = "https://modelcontextprotocol.io/specification/2025-06-18/basic/transports";
    let statements = project.run(&format!("coverage {url} --format json --spec mcp/spec")).column("text");
    let text =
        statements.iter().find(|text| text.contains("HTTP 404") && text.contains("start a new session")).unwrap();
    // 2025-11-25 spells the header `MCP-Session-Id`, and code is exact.
    let revisions = json!(["2025-03-26", "2025-06-18"]);
    let file = json!({ "topic": "sessions", "spec_url": url, "revisions": revisions, "requirements": [{ "check": failing["id"], "text": text }] });
    project
        .write("src/seps/sessions.yaml", file.to_string())
        .write("sep-trace.toml", "[[implementation]]\nname = 'new'\nrevisions = ['2026-07-28']\n");
    let manifest = build(
        &project,
        "--spec mcp/spec --results mcp/results/renegotiating-client --results mcp/results/stuck-client --results new=mcp/results/stuck-client",
    );
    let row = &manifest["topics"]["sessions"]["requirements"][0];
    assert_eq!(
        (&row["spec"]["revisions"], &row["results"]),
        (&revisions, &json!({ "renegotiating-client": "pass", "stuck-client": "fail", "new": "n/a" }))
    );
}

#[test]
#[ignore = "needs the MCP data"]
fn a_unit_test_turns_a_check_from_fail_to_pass() {
    let project = project();
    project.write("sep-trace.toml", "[[implementation]]\nname = 'ts'\ntests = { server-sse-disconnect-resume = ['*should replay the terminal response*'] }\n");
    for side in ["before", "after"] {
        project
            .run(&format!(
                "build --no-site --manifest {side}.json --results ts=mcp/junit/typescript-sdk-pr-2153/{side}.xml"
            ))
            .exits(0);
    }
    let fixes = &project.run("diff before.json after.json --format json --fail-on regression").exits(0).json()["fixes"];
    assert_eq!(
        ["check", "before", "after"].map(|key| column(fixes, key).join(" ")),
        ["server-sse-disconnect-resume", "fail", "pass"]
    );
    project.run("diff after.json before.json --fail-on regression").exits(1);
    project.run("diff mcp/expected/upstream-2026-05-23.json after.json").exits(0).says("SEP-2663");
    project.run("check --results mcp/junit").exits(0).omits("invalid-results");
}

#[test]
#[ignore = "needs the MCP data"]
fn the_diff_of_two_python_releases_is_a_release_note() {
    let project = project();
    for version in ["1.29.0", "2.0.0"] {
        let results = format!("--results python-sdk=mcp/results/python-sdk-{version} --source {version}");
        project.run(&format!("build --no-site --spec mcp/spec --manifest {version}.json {results}")).exits(0);
    }
    let note = project.run("diff 1.29.0.json 2.0.0.json --format markdown").exits(0).stdout;
    let in_order = [
        "## Traceability: ",
        "### New failures",
        "`sep-2663-tasks-methods-non-declaring`",
        "### Fixed",
        "from warn to pass\n  - `sep-2164-error-code`, in doubt",
        "| 19 of 161 (8 in doubt) → **86 of 161 (47 in doubt)** | `1.29.0` → `2.0.0` |",
        "| SEP-2575 | 22 of 22 | 13 |",
    ];
    let places = in_order.map(|text| note.find(text).unwrap_or_else(|| panic!("no {text:?} in:\n{note}")));
    assert!(places.is_sorted());
}

#[test]
#[ignore = "needs the MCP data"]
fn the_gate_of_sep_2567() {
    let gate =
        |results: &str| project().run(&format!("gate 2567 --spec mcp/spec --results mcp/results/{results}")).exits(1);
    gate("sessionless-broken").says("sep-2567-tools-list-connection-invariant: violates the MUST");
    gate("sessionless-dual-era").says("3 checks skipped");
}

#[test]
#[ignore = "needs the MCP data"]
fn the_site_has_no_dead_link_and_agrees_with_the_manifest() {
    let project = project();
    let summary = project
        .run(&format!("build --manifest m.json {MAIN_JOB}"))
        .exits(0)
        .says("17 requirement files: 161 checks, 106 excluded")
        .stderr;
    assert!(summary.lines().count() <= 40);
    assert!(follow_links(&project.path("_site")) > 5000);

    let coverage =
        |revision: &str| project.run(&format!("coverage /specification/{revision} --format json {MAIN_JOB}")).json();
    assert!(crate::overview::check_figures(&project, &parse(&project, "m.json"), coverage) > 60);
    let size = |name: &str| fs::metadata(project.path("_site").join(name)).unwrap().len();
    assert!(["index.html", "site.css", "site.js", "icon.svg"].map(size).iter().sum::<u64>() < 150_000);
}

#[test]
#[ignore = "needs the MCP data"]
fn fix_repairs_the_moved_rows_and_touches_only_urls() {
    let project = project();
    let lines = || {
        tree(&project.path("src"))
            .into_iter()
            .filter(|(name, _)| name.ends_with(".yaml"))
            .map(|(_, bytes)| String::from_utf8(bytes).unwrap())
            .collect::<String>()
    };
    let without_urls =
        |text: &str| text.lines().filter(|line| !line.starts_with("    url: ")).collect::<Vec<_>>().join("\n");
    let (before, moved) = (lines(), quotes(&build(&project, "--spec mcp/spec"), "moved"));
    project.run("fix --spec mcp/spec").exits(0);
    let left = quotes(&build(&project, "--spec mcp/spec"), "moved");
    assert!(moved >= 40 && left <= 1, "{left} of {moved}");
    assert_eq!(without_urls(&lines()), without_urls(&before));
    project.run("fix --spec mcp/spec").says("Repaired 0 rows");
}

#[test]
#[ignore = "needs the MCP data"]
fn new_drafts_what_the_author_wrote_and_what_check_accepts() {
    let project = project();
    project.run("new 2567 --seps one --spec mcp/history/after-2567 --since mcp/history/before-2567").exits(0);
    let manifest = build(&project, "--seps one --spec mcp/history/after-2567");
    let texts = column(&manifest["seps"]["2567"]["requirements"], "text");
    let having = |words: &str| texts.iter().filter(|text| text.contains(words)).count();
    assert!(texts.len() <= 12 && quotes(&manifest, "exact") == texts.len());
    assert_eq!((having("MUST NOT vary per-connection"), having("request ID MUST NOT match")), (3, 1));

    let numbers =
        tree(&data().join("spec/seps")).into_keys().filter_map(|name| name.split('-').next()?.parse::<u32>().ok());
    let drafted = numbers.filter(|sep| {
        let run = project.run(&format!("new {sep} --seps each --spec mcp/spec"));
        run.status == 0 || run.exits(1).says("there is no MUST or SHOULD").status == 0
    });
    assert!(drafted.count() >= 20);
    project.run("check --seps each --spec mcp/spec").exits(0).omits("warning");
}

#[test]
#[ignore = "needs the MCP data"]
fn impact_names_the_changed_keywords() {
    let project = project();
    let impact = project.run("impact --spec mcp/spec --since mcp/history/after-2567").exits(0);
    let impact = impact.says("sep-2164-error-code: the spec has a different keyword");
    impact.says("sep-2243-server-reject-error-code: the spec has a different keyword");
    assert_eq!(
        project.run("impact --spec mcp/spec --since mcp/spec --format json").json(),
        json!({ "rows": [], "newStatements": [], "rules": [], "newRevisions": [] })
    );
}

#[test]
#[ignore = "needs the MCP data"]
fn decisions_alone_clear_the_real_rows() {
    let project = project();
    let queue = project.run("review --format json --spec mcp/spec").exits(0).json();
    let decisions = column(&queue, "row").into_iter().zip(column(&queue, "standing"));
    let decisions =
        decisions.map(|(row, standing)| format!(" --{} {row}", if standing == "gone" { "retire" } else { "confirm" }));
    project.run(&format!("fix --spec mcp/spec{}", decisions.collect::<String>())).exits(0);
    project.run("fix --spec mcp/spec").exits(0);
    project.run("check --spec mcp/spec").exits(0);
}

#[test]
#[ignore = "needs the MCP data"]
fn scores_are_upstreams_and_accuse_nobody_wrongly() {
    let project = project();
    let score = |flags: &str| project.run(&format!("score --sets mcp/conformance/requirements {flags}"));
    let ours = score("--results mcp/runs/cloudflare-agents-auto --format json").exits(0).json();
    let theirs = parse(&project, "mcp/expected/cloudflare-agents-auto.scores.json");
    assert_eq!(ours.as_array().unwrap().len(), 2);
    for (ours, theirs) in ours.as_array().unwrap().iter().zip(theirs.as_array().unwrap()) {
        theirs.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&ours[key], value));
    }
    for name in ["typescript-sdk-2.0.0", "python-sdk-2.0.0"] {
        score(&format!("--spec mcp/spec --results mcp/results/{name} --min 100 --fail-on unexpected"))
            .exits(0)
            .says(": 0 violations");
    }
    project.write(
        "sep-trace.toml",
        "[[implementation]]\nname = 'i'\nresults = 'mcp/results/python-sdk-1.29.0'\nrevisions = '2025-11-25'",
    );
    score("--spec mcp/spec").says("30 of 30  18 of 18  allows Tier 1").says(": 0 violations");
}

#[test]
#[ignore = "needs the MCP data"]
fn renaming_every_heading_leaves_no_row_green_and_numbering_them_changes_nothing() {
    let project = project();
    let spec = crate::support::tree(&data().join("spec"));
    let confirmed_with = |prefix: &str| {
        for (name, bytes) in &spec {
            let text = String::from_utf8_lossy(bytes);
            let edited = ["\n## ", "\n### ", "\n#### ", "\ntitle: "].map(|start| (start, format!("{start}{prefix}")));
            let is_page = name.ends_with(".mdx") && !name.contains("seps/");
            let edits = if is_page { &edited[..] } else { &[] };
            project.write(
                &format!("spec/{name}"),
                edits.iter().fold(text.into_owned(), |text, (old, new)| text.replace(old, new)),
            );
        }
        project.run("fix --spec spec").exits(0);
        let manifest = build(&project, "--spec spec");
        let is_in_draft = |row: &&Value| row["spec"]["found"][0].as_str().is_some_and(|url| url.contains("/draft/"));
        all_rows(&manifest).filter(is_in_draft).filter(|row| row["spec"]["standing"] == "confirmed").count()
    };
    let confirmed = confirmed_with("");
    assert!(confirmed > 50);
    assert_eq!([confirmed_with("4.2. "), confirmed_with("Former ")], [confirmed, 0]);
}
