//! Projects that have only citations, or only a spec: what they read, and what their summary and their site say.

use crate::support::{Project, SITE, follow_links};

const DROP: &str = "A relay MUST drop each stale frame that it gets from a peer.";

fn project(spec: &str, code: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\ncode = 'src/*.rs'\n"));
    project.write("spec/a.md", spec).write("src/a.rs", code);
    project
}

fn cite(settings: &str, quote: &str) -> String {
    let settings: String = settings.lines().map(|line| format!("//= {line}\n")).collect();
    format!("//= spec/a.md\n{settings}//# {quote}\n")
}

#[test]
fn the_summary_and_the_site_count_tested_implemented_excepted_to_do_and_missing() {
    let rules = ["drop", "log", "count", "sign", "wait"].map(|verb| format!("A relay MUST {verb}."));
    let reason = format!("{}The last words.", "This takes long to explain. ".repeat(8));
    let exception = format!("type=exception\nreason={reason}");
    let settings = ["type=test", "", &exception, "type=todo\ntracking-issue=https://x.example/7"];
    let code: String = settings.iter().zip(&rules).map(|(each, rule)| cite(each, rule) + "fn a() {}\n").collect();
    let project = project(&rules.join("\n\n"), &code.replacen("fn a", "fn drops", 1));
    project.write("results/unit.xml", "<testsuite><testcase classname='relay' name='a::drops'/></testsuite>");
    let build = project.run("build --results sdk=results").exits(0);
    build.says("1 tested, 1 implemented, 1 excepted, 1 to-do, 1 missing").omits("violation");

    let overview = project.read("_site/index.html");
    assert!(overview.contains("<title>1 tested, 1 implemented, 1 excepted, 1 to-do, 1 missing</title>"));
    for page in ["index", "implementation/index", "implementation/sdk", "search", "spec/index", "list/the-spec-checked"]
    {
        let html = project.read(&format!("_site/{page}.html"));
        for word in [" leg", "scenario", "SEP", " row ", "no violations"] {
            assert!(!html.contains(word), "{page} has `{word}`");
        }
    }
    for page in ["spec/a.html", "list/the-spec-excluded.html"] {
        assert!(project.read(&format!("_site/{page}")).contains(&reason), "{page}");
    }
    assert!(project.read("_site/list/the-spec-todo.html").contains("https://x.example/7"));
    assert!(project.read("_site/traceability.csv").contains("test,src/a.rs:1,MUST"));
    assert!(follow_links(&project.path("_site")) > 0);

    project.run("coverage --level must --fail-on uncovered").exits(1);
    project.append("src/a.rs", &cite("", &rules[4])).run("coverage --level must --fail-on uncovered").exits(0);
}

#[test]
fn a_spec_alone_is_built_without_allow_empty() {
    let project = project(DROP, "");
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'"));
    project.run("build --seps typo").exits(2).says("no such folder");
    project.run("build").exits(0).says("0 of 1");
    project.run("build --check").exits(0);
    project.run("check").exits(0);
}

#[test]
fn a_comment_without_an_address_or_a_path_is_not_a_citation() {
    let code = "//= require_tree\n//# sourceMappingURL=a.map\n\n#= level=3\n## Helpers\n\n//= see notes.txt\n";
    let project = project(DROP, code);
    project.run("check --all").exits(0).omits("citation");
    project.write("src/a.rs", format!("//= wire#2.5\n//# {DROP}")).run("check").says("it has no link");
}

#[test]
fn a_citation_can_name_the_second_of_two_equal_sentences() {
    let spec = format!("Pings are small. {DROP}\n\nPongs are large. {DROP}\n");
    let project = project(&spec, &cite("", DROP));
    project.run("build").exits(0).says("1 missing");
    assert!(project.read("_site/spec/a.html").contains("//= occurrence=2"));
    project.append("src/a.rs", &cite("occurrence=2", DROP)).run("build").exits(0).says("2 implemented");
    project.run("check").omits("warning");

    project.write("spec/a.md", spec.replace("large", "huge")).run("coverage").says("1 drifted").says("1 cited");
    // The number now leads to another sentence than the one that was confirmed.
    project.write("spec/a.md", format!("Acks are rare. {DROP}\n\n{spec}")).run("coverage").says("1 drifted");
    project.replace("src/a.rs", "occurrence=2", "occurrence=3").run("coverage").says("0 drifted");
    std::fs::remove_dir_all(project.path("seps")).unwrap();
    project.write("src/a.rs", cite("occurrence=9", DROP)).run("check").says("warning");
    project.write("src/a.rs", cite("occurrence=0", DROP)).run("check").says("must be 1, 2, 3");
}

#[test]
fn a_text_file_in_rfc_layout_is_a_spec_and_is_found_where_duvet_saves_it() {
    let text = format!("1.  Frames\r\n\r\n   {DROP}\r\n");
    let project = project("Text.", &format!("//= spec/wire.txt#1\n//# {DROP}"));
    project.write("spec/wire.txt", &text).write("spec/notes.txt", "1. You MUST buy milk.\n2. Call home.");
    project.run("coverage /").says("1 cited").omits("milk");

    project.write("sep-trace.toml", "spec = 'https://=specs'\ncode = 'src/*.rs'");
    project.write("specs/x.example/wire-1.txt", &text);
    project.write("src/a.rs", format!("//= https://x.example/wire-1.0#section-1\n//# {DROP}"));
    project.run("coverage").says("1 cited").says("https://x.example/wire-1.0");
    project.run("check").omits("warning");
}

#[test]
fn accept_keeps_the_start_of_the_sentence_and_every_bullet() {
    let accepted = |old: &str, quote: &str, new: &str| {
        let project = project(old, &cite("", quote));
        project.run("build --no-site").exits(0);
        project.write("spec/a.md", new).run("fix --accept src/a.rs:1").exits(0);
        project.read("src/a.rs").replace("\n//#", "")
    };
    for start in ["Each busy relay", "If it is idle, a relay", "A hub or A relay"] {
        let new = DROP.replace("A relay", start);
        assert!(accepted(DROP, DROP, &new).contains(&new), "{new}");
    }
    let list = "A relay MUST do all of these things:\n\n- drop each stale frame\n- log each bad frame\n";
    let new = list.replace("stale", "old").replace("- log", "- count each bad frame\n- log");
    assert!(accepted(list, &list.trim().replace('\n', "\n//# "), &new).contains("log each bad frame"));
    let list = list.replace("frame\n- log each bad frame", "frame, and\n- log each bad frame.");
    let new = list.replace(", and", ",").replace("frame.", "frame, and\n- count the rest.");
    assert!(accepted(&list, &list.trim().replace('\n', "\n//# "), &new).contains("count the rest."));
}
