//! Citations in source files.

use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    properties::config,
    support::{LOCK, Project, SITE, column, follow_links},
};

const PAGE: &str = "## Keys\n\nA relay MUST rotate its keys daily, and SHOULD log that.\n\n\
                    ## 2.1 Frames\n\nA relay MUST NOT forward stale frames to a peer.\n\nFrames MUST have an id.\n\n\
                    ```\nDropFrame()\n```\n";
const ROTATE: &str = "A relay MUST rotate its keys daily, and SHOULD log that.";

fn cite(anchor: &str, quote: &str) -> String {
    format!("    //= {SITE}/a.md#{anchor}\n    //# {quote}\n")
}

/// It has no folder of requirement files, and no results.
fn citing(code: &str) -> Project {
    let project = Project::empty();
    project
        .write(
            "sep-trace.toml",
            format!("spec = '{SITE}=spec'\ncode = 'src'\ncode_url = 'https://code.example/main'\n"),
        )
        .write("spec/a.md", PAGE)
        .write("src/a.rs", code);
    project
}

fn built(project: &Project) -> Value {
    project.run("build --no-site").exits(0);
    project.manifest()["citations"].clone()
}

fn standings(project: &Project) -> Vec<String> {
    let specs: Value = built(project).as_array().unwrap().iter().map(|each| each["spec"].clone()).collect();
    column(&specs, "standing")
}

#[test]
fn any_languages_comments_and_duvets_tables_are_read() {
    let url = format!("{SITE}/a.md#keys");
    let project = citing("x *= 2;\n//=======\n//# Title\nlet y = a\n    *= b;\n");
    let styles = [
        ("//=", "//#"),
        ("///=", "///#"),
        ("#=", "##"),
        ("##=", "##%"),
        ("# //=", "# //#"),
        ("--=", "--#"),
        (";;=", ";;#"),
        ("/*=", " *#"),
    ];
    for (at, (meta, content)) in styles.iter().enumerate() {
        let end = if meta.contains('*') { " */" } else { "" };
        project.write(
            &format!("src/b{at}"),
            format!(
                "\u{feff}{meta} {url}\r\n\t{content} A relay MUST\r\n{content}\r\n{content} rotate its keys{end}\r\n"
            ),
        );
    }
    project.write(
        "src/c.toml",
        format!("target = '{url}'\n[[spec]]\nquote = 'x'\n[[exception]]\nquote = '''\nA relay MUST\nrotate its keys\n'''\nreason = 'Keys are static.'\n\
                 [[TODO]]\nquote = 'A relay MUST rotate its keys'\ntracking-issue = '7'\n"),
    );
    project.write(".gitignore", "made.rs\n").write("src/made.rs", cite("keys", "Ignored."));
    let citations = built(&project);
    assert_eq!(column(&citations, "text"), ["A relay MUST rotate its keys"; 10]);
    assert_eq!(column(&citations, "kind")[7..], ["implementation", "exception", "todo"]);
    assert_eq!((&citations[8]["reason"], &citations[9]["issue"]), (&json!("Keys are static."), &json!("7")));
    project.run("check").exits(0);
}

#[test]
fn a_citation_that_cannot_be_read_is_a_warning_and_hides_no_other() {
    let setting = |line: &str| format!("//= {SITE}/a.md\n//= {line}\n//# {ROTATE}\n\n");
    let project = citing(
        &[setting("type=tset"), setting("resaon=x"), "//= type=test\n//# Words.\n\n".to_owned(), setting("type=TEST")]
            .concat(),
    );
    project.write("src/b.toml", "[[exception]]\nquote = 'x'\n").write("src/c.toml", "[[todo]]\nquote = 'x");
    let findings = project.run("check --only invalid-citation").exits(1);
    findings
        .says("no type `tset`")
        .says("did you mean `reason`")
        .says("it has no link")
        .says("no `target`")
        .says("src/c.toml:2");
    assert_eq!(column(&built(&project), "kind"), ["test"]);
    project.run("fix --prune").exits(1).says("fix that before");
}

#[test]
fn a_citation_may_be_cut_anywhere_but_before_a_not() {
    let quotes = [
        ("keys", "its keys daily", "confirmed"),
        ("21-frames", "forward stale frames", "confirmed"),
        ("2-1-frames", "DropFrame()", "confirmed"),
        ("keys", "DropFrame()", "gone"),
        ("21-frames", "A relay MUST", "changed"),
        ("21-frames", "A relay MUST forward stale frames to a peer.", "changed"),
        ("keys", "", "confirmed"),
        ("locks", "", "gone"),
    ];
    let project = citing(&quotes.map(|(anchor, quote, _)| cite(anchor, quote)).concat());
    assert_eq!(standings(&project), quotes.map(|(.., standing)| standing));
    project.run("build --check").exits(0);
}

#[test]
fn a_cited_statement_lists_who_cites_it_and_is_never_green() {
    let exception = format!("//= {SITE}/a.md\n//= type=exception\n//= reason=No ids.\n//# Frames MUST have an id.\n");
    let project = citing(&format!("\n{}{exception}", cite("keys", ROTATE)));
    project
        .append("sep-trace.toml", "citation_kinds = { test = 'tests/*.py' }\n")
        .write("tests/b.py", cite("keys", ROTATE));
    let coverage = project.run("coverage --format json").exits(0);
    assert_eq!(coverage.column("state"), ["cited", "uncovered", "excluded"]);
    let first = json!({ "kind": "implementation", "origin": "src/a.rs:2", "url": "https://code.example/main/src/a.rs#L2", "standing": "confirmed" });
    assert_eq!(coverage.json()[0]["citations"][0], first);
    project.run("coverage").says("tests/b.py:1 (test)").says("1 cited");
    project.run(&format!("show {}", coverage.column("id")[2])).exits(0).says("src/a.rs:4").says("No ids.");
    project.run("build").exits(0).says("3 citations in 2 files").omits("SEP").omits("Checks exercised");

    project.rows(&[("/a.md#keys", ROTATE)]).run("show sep-1-c0").says("cited by").says("main/tests/b.py#L1");
    assert_eq!(project.run("coverage --format json").column("state")[0], "untested");
}

#[test]
fn a_stale_citation_names_its_line_and_the_present_words() {
    let project = citing(&(cite("keys", ROTATE) + &cite("keys", "relay SHOULD rotate its keys daily")));
    let check = project.run("check").exits(1).says("keyword-changed").says("src/a.rs:4");
    check.says("now: relay MUST rotate its keys daily (spec/a.md:3)").says("where the citation has SHOULD");
    assert_eq!(project.run("coverage --format json").column("state")[0], "drifted");
    project.run("review").says("src/a.rs:3").says("1 citation needs a decision");
    project.run("build").exits(0);
    project.commit().run("check --baseline HEAD").exits(0);
}

#[test]
fn the_lock_impact_and_diff_see_a_change_around_a_citation() {
    let project = citing(&cite("keys", "A relay MUST rotate its keys"));
    assert_eq!(standings(&project), ["confirmed"]);
    project.commit().replace("spec/a.md", "keys daily", "keys only on request");
    project.run("impact --since HEAD").says("affects 1 citation").says("src/a.rs:1");
    assert_eq!(standings(&project), ["changed"]);
    project.run("diff HEAD --fail-on regression").exits(1).says("src/a.rs");

    // Neither a rename nor a run without the code resets it.
    project.git("mv src/a.rs src/b.rs");
    project.write("plain.toml", format!("spec = '{SITE}=spec'")).run("fix --prune --config plain.toml").exits(0);
    assert_eq!(standings(&project), ["changed"]);
    project.run("build --config plain.toml --no-site").exits(1);
    project.run("fix --confirm src/b.rs:1").exits(0);
    assert_eq!(standings(&project), ["confirmed"]);
}

#[test]
fn a_citations_entry_confirms_no_row_with_its_cut() {
    let project = citing(&cite("keys", "MUST rotate its keys"));
    built(&project);
    assert!(project.read(LOCK).contains("[[citation]]"));
    project.write("src/a.rs", "").rows(&[("/a.md#keys", "MUST rotate its keys")]);
    assert_eq!(project.standings(), ["unconfirmed"]);
}

#[test]
fn fix_rewrites_a_citation_and_no_other_byte() {
    let code = |anchor, quote| format!("int a;\r\n/*\r\n *= spec/a.md#{anchor}\r\n *# {quote}\r\n */\r\n");
    let project = citing(&code("keys", "Frames MUST have an id."));
    let tables = |own: &str, quote: &str| {
        format!("target = '{SITE}/a.md#keys'\n\n[[todo]]\n{own}quote = {quote}\n\n[[todo]]\nquote = 'keys daily'\n")
    };
    project.write("src/b.toml", tables("", "'A relay SHOULD NOT forward stale frames to a peer.'"));
    project.run("fix").exits(0);
    assert_eq!(project.read("src/a.rs"), code("21-frames", "Frames MUST have an id."));
    project.run("fix --accept src/b.toml:3").exits(0);
    let target = format!("target = \"{SITE}/a.md#21-frames\"\n");
    assert_eq!(project.read("src/b.toml"), tables(&target, "'A relay MUST NOT forward stale frames to a peer.'"));

    let long = "Frames MUST have an id that is unique among all frames of its stream, and of its connection.";
    project.replace("spec/a.md", "Frames MUST have an id.", long).run("fix --accept src/a.rs:4").exits(0);
    assert_eq!(project.read("src/a.rs"), code("21-frames", &long.replace("stream, and", "stream,\r\n *# and")));
    project.run("check").exits(0);
}

#[test]
fn no_word_of_the_spec_can_end_a_comment() {
    let code = "/*\n *= spec/a.md\n *# Frames MUST have an id.\n */\n";
    let project = citing(code);
    project.replace("spec/a.md", "have an id.", "have an `*/` id.");
    project.run("fix --accept src/a.rs:2").exits(1).says("change it by hand");
    assert_eq!(project.read("src/a.rs"), code);
}

#[test]
fn init_writes_a_config_for_a_project_that_cites() {
    let project = Project::empty();
    project
        .write("audit/specs/docs.example.org/wire.txt", "# Wire\n\n## Ids\n\nIds MUST be unique.\n")
        .write("docs/own.md", PAGE)
        .write("README.md", cite("keys", "An example."))
        .write("lib/x/a.c", "/*\n *= https://docs.example.org/wire.md#ids\n *# Ids MUST be unique.\n *\n *= docs/own.md#keys\n *# its keys daily\n */");
    project.commit().git("remote add origin https://user:hidden@github.com/org/wire.git");
    let said = ["init", "build", "check", "coverage"].map(|command| project.run(command).exits(0).all()).concat();
    assert!(said.contains("2 of 2") && !said.contains("seps") && !said.contains("SEP"), "{said}");
    let config = project.read("sep-trace.toml");
    assert!(
        config.contains("\"lib/**/*.c\"") && config.contains("code_url = \"https://github.com/org/wire/blob/HEAD\"")
    );
}

#[test]
fn init_takes_the_patterns_of_duvets_config() {
    let project = Project::empty();
    let config = "[[source]]\npattern = 'src/*.py'\ncomment-style = { meta = '##=', content = '##%' }\n\
                  [[source]]\npattern = 'test/*.py'\ntype = 'test'\n\
                  [report.html]\nblob-link = \"https://code.example/${{ SHA || 'main' }}\"\n";
    let (url, quote) = ("https://www.rfc-editor.org/rfc/rfc1#section-1", "Hosts MUST answer.");
    project
        .write(".duvet/config.toml", config)
        .write(".duvet/specifications/www.rfc-editor.org/rfc/rfc1.txt", format!("1.  Hosts\n\n   {quote}\n"))
        .write(".duvet/todos/a.toml", format!("[[TODO]]\ntarget = '{url}'\nquote = '{quote}'"));
    for name in ["src/a.py", "test/a.py"] {
        project.write(name, format!("##= {url}\n##% {quote}"));
    }
    project.run("init").exits(0);
    let citations = &project.run("coverage --format json").exits(0).json()[0]["citations"];
    assert_eq!(column(citations, "kind"), ["todo", "implementation", "test"]);
    assert_eq!(citations[1]["url"], "https://code.example/main/src/a.py#L1");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_source_file_stops_a_build_and_fix_keeps_every_citation(
        lines in prop::collection::vec((
            select(vec!["//=", "//#", " *=", " *#", "/*=", "#=", "##", "", "="]),
            select(vec![" spec/a.md#keys", " spec/a.md#gone", " type=test", " type=", " Frames MUST have an id. */", " größe", "", "=", " its keys daily"]),
            select(vec!["\n", "\r\n", "\r", " "]),
        ), 0..200),
    ) {
        let project = citing(&(cite("keys", ROTATE) + "\n" + &lines.iter().flat_map(|(a, b, c)| [*a, *b, *c]).collect::<String>()));
        let before = column(&built(&project), "text");
        project.run("fix").exits(0);
        prop_assert_eq!(column(&built(&project), "text"), before);
    }
}

#[test]
fn the_site_shows_each_citation_by_its_statement_and_a_stale_one_in_the_queue() {
    let project = citing(&[cite("keys", ROTATE), cite("21-frames", "Frames SHOULD have an id.")].concat());
    project.run("build").exits(0);
    assert!(follow_links(&project.path("_site")) > 20);
    let page = project.read("_site/spec/a.html");
    assert!(page.contains(r#"implementation <a href="https://code.example/main/src/a.rs#L1">src/a.rs:1</a>"#));
    assert!(page.contains("//# A relay MUST NOT forward stale frames to a peer."), "it offers a citation to copy");
    let queue = project.read("_site/drift.html");
    assert!(["src/a.rs:3", "<del>SHOULD</del>", "<ins>MUST</ins>"].iter().all(|text| queue.contains(text)));
    let overview = project.read("_site/index.html");
    assert!(overview.contains("list/citations-confirmed.html") && overview.contains("1 citation</a>"));
    assert!(!overview.contains("SEP") && !overview.contains("verdict pass") && !overview.contains(" row"));
}

#[test]
fn a_formatter_or_a_nul_hides_no_citation() {
    let stale = cite("keys", "A relay MAY rotate its keys daily, and SHOULD log that.");
    let spaced = stale.replace("//#", "// #");
    for code in [spaced.replace("//=", "// ="), spaced, format!("{stale}const A: &str = \"\0\";\n")] {
        citing(&code).run("check").exits(1).says("keyword-changed");
    }
    assert_eq!(standings(&citing(&format!("// = 5\n// # of keys\n\n{}", cite("keys", ROTATE)))), ["confirmed"]);
}

#[test]
fn a_citation_of_a_lead_in_alone_covers_its_bullets_and_a_to_do_is_counted_apart() {
    let project = citing(&cite("keys", "A relay MUST drop:").replace("    //#", "    //= type=todo\n    //#"));
    project.write("spec/a.md", "## Keys\n\nA relay MUST drop:\n\n- empty frames\n- stale frames\n\nIt MUST log.\n");
    assert_eq!(project.run("coverage --format json").column("state"), ["todo", "todo", "uncovered"]);
    project.run("build --no-site").says("0 implemented, 0 excepted, 2 to-do");
}

#[test]
fn check_runs_after_init_and_names_the_spec_that_is_missing() {
    let project = Project::empty();
    project.write("src/a.rs", cite("keys", ROTATE)).run("init").exits(0);
    project.run("check").exits(0).says("quote-unchecked").says("a.md#keys");
}
