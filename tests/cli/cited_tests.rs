//! Citations that are joined to the JUnit cases of their tests.

use serde_json::{Value, json};

use crate::support::{Project, SITE, follow_links};

const RULE: &str = "A relay MUST drop stale frames at once.";

/// A project with these source files, in which a line with `CITE` becomes a test's citation, and with these cases.
fn project(sources: &[(&str, &str)], cases: &str) -> Project {
    let project = Project::empty();
    let paths: Vec<&str> = sources.iter().map(|(path, _)| *path).collect();
    project
        .write("sep-trace.toml", format!("spec = '{SITE}=spec'\ncode = {paths:?}\nresults = 'sdk=results'\n"))
        .write("spec/a.md", RULE)
        .write("results/unit.xml", format!("<testsuite>{cases}</testsuite>"));
    let expand = |line: &str| match line.strip_suffix("CITE") {
        Some(indent) => format!("{indent}//= spec/a.md\r\n{indent}//= type=test\r\n{indent}//# {RULE}\r\n"),
        None => format!("{line}\r\n"),
    };
    for (path, code) in sources {
        project.write(path, code.lines().map(expand).collect::<String>());
    }
    project
}

fn passes(cases: &[(&str, &str)]) -> String {
    cases.iter().map(|(class, name)| format!("<testcase classname='{class}' name='{name}'/>")).collect()
}

/// The names of the cases that each citation is joined to.
fn joined(sources: &[(&str, &str)], cases: &[(&str, &str)]) -> Value {
    let project = project(sources, &passes(cases));
    project.run("build --no-site").exits(0);
    project.manifest()["citations"].as_array().unwrap().iter().map(|each| each["tests"].clone()).collect()
}

#[test]
fn a_rust_test_is_told_from_its_namesakes_by_crate_and_module() {
    let code = "fn drops() {\n    CITE\n}\nmod tests {\n    CITE\n    #[rstest]\n    #[case(\n        1,\n    )]\n    fn drops(\n        n: u8,\n    ) {\n        CITE\n    }\n}";
    let cases = [("my-core", "a::tests::drops::case_1"), ("my-core", "b::tests::drops"), ("cli", "a::tests::drops")];
    let own = ["my-core::a::tests::drops::case_1"];
    assert_eq!(joined(&[("my-core/src/a.rs", code)], &cases), json!([null, own, own]));
    assert_eq!(joined(&[("my-core/src/a.rs", code)], &cases[1..]), json!([null, null, null]));
}

#[test]
fn python_and_java_tests_are_joined_with_all_their_parameters() {
    let python =
        "class TestRelay:\n    def test_drops(self, n):\n        pass\n        CITE\n\ndef test_drops():\n    pass";
    let cases = [
        ("tests.test_a.TestRelay", "test_drops[a.b]"),
        ("tests.test_a.TestRelay", "test_drops[c::d]"),
        ("tests.test_a", "test_drops"),
        ("other.test_a.TestRelay", "test_drops[e]"),
    ];
    let own = ["tests.test_a.TestRelay::test_drops[a.b]", "tests.test_a.TestRelay::test_drops[c::d]"];
    assert_eq!(joined(&[("tests/test_a.py", python)], &cases), json!([own]));

    let java =
        "class ATest {\n  @Nested\n  class Stale {\n    CITE\n    @Test\n    public void drops(int n) {}\n  }\n}";
    let cases = [("org.ATest$Stale", "drops(int)[1]"), ("org.ATest", "drops"), ("com.ATest$Stale", "drops")];
    assert_eq!(joined(&[("src/test/java/org/ATest.java", java)], &cases), json!([["org.ATest$Stale::drops(int)[1]"]]));
}

#[test]
fn a_subtest_that_did_not_run_does_not_borrow_its_parents_result() {
    let go = "func TestRelay(t *testing.T) {\n\tCITE\n\tt.Run(\"drops all\", func(t *testing.T) {\n\t})\n\tt.Run(\"logs\", func(t *testing.T) {\n\t\tCITE\n\t})\n}";
    let cases =
        [("x.io/m/relay", "TestRelay"), ("x.io/m/relay", "TestRelay/drops_all"), ("x.io/m/hub", "TestRelay/logs")];
    assert_eq!(joined(&[("relay/a_test.go", go)], &cases), json!([["x.io/m/relay::TestRelay/drops_all"], null]));
}

#[test]
fn a_test_that_was_commented_out_or_deleted_does_not_borrow_the_next_ones_result() {
    let next = "CITE\n\nCITE\n#[test]\nfn other() {}";
    let own = ["k::other"];
    for before in ["CITE\n// #[test]\n// fn drops() {}\n", "CITE\n// fn drops() {}\n\n", "CITE\n\n\n", "// CITE\n"] {
        let found = joined(&[("src/lib.rs", &format!("{before}{next}"))], &[("k", "other")]);
        assert_eq!(found, json!([null, own, own]), "{before}");
    }
}

#[test]
fn a_rust_test_does_not_borrow_the_result_of_another_crate_or_target() {
    for (class, name, states) in [
        ("my-core", "wire::drops", "1 checked"),
        ("other", "wire::drops", "1 cited"),
        ("my-core::wire", "drops", "1 cited"),
    ] {
        let project = project(&[("src/wire.rs", "CITE\n#[test]\nfn drops() {}")], &passes(&[(class, name)]));
        project.write("Cargo.toml", "[package]\nname = 'my-core'").run("coverage").says(states);
    }
}

#[test]
fn a_pass_is_no_evidence_if_the_test_may_have_failed_under_another_name() {
    let failure =
        |class: &str, name: &str| format!("<testcase classname='{class}' name='{name}'><failure/></testcase>");
    let python = [("test_a.py", "class TestBase:\n    CITE\n    def test_drops(self):\n        pass")];
    let base = passes(&[("test_a.TestBase", "test_drops")]);
    project(&python, &base).run("coverage").says("1 checked");
    project(&python, &(base + &failure("test_a.TestTls", "test_drops"))).run("coverage").says("1 cited");

    let script = [("a.ts", "CITE\nit.each(all)('drops %s', () => {});\nit('drops stale', () => {});")];
    let both = passes(&[("a.ts", "drops old"), ("a.ts", "drops stale")]);
    project(&script, &both).run("coverage").says("1 checked");
    project(&script, &(both + &failure("a.ts", "drops stale"))).run("coverage").says("1 cited");

    let inverted = project(&[("a.ts", "CITE\nit.fails('drops', () => {});")], &passes(&[("a.ts", "drops")]));
    inverted.run("check --all").says("its test is marked to fail");
}

#[test]
fn titles_and_googletest_macros_are_joined() {
    let script = "CITE\ndescribe('relay', () => {\n  it('drops', () => {\n    CITE\n  });\n});";
    let cases = [("a.test.ts", "relay > drops"), ("b.test.ts", "relay > drops"), ("a.test.ts", "hub > drops")];
    assert_eq!(joined(&[("test/a.test.ts", script)], &cases), json!([null, ["a.test.ts::relay > drops"]]));

    let cases = [("Big/Relay", "Drops/0"), ("Small/Relay", "Drops/0"), ("Hub", "Drops")];
    let own = ["Big/Relay::Drops/0", "Small/Relay::Drops/0"];
    assert_eq!(joined(&[("a.cc", "TEST_P(Relay, Drops)\n{\n  CITE\n}")], &cases), json!([own]));
}

#[test]
fn a_go_test_is_found_by_its_import_path_and_fails_with_any_repeat_of_it() {
    let go = "func TestLoop(t *testing.T) {\nouter:\n\t_ = `\ntext\n`\n\tfor range 2 {\n\t\tt.Run(\"a\\tb\", func(t *testing.T) {\n\t\t\tCITE\n\t\t})\n\t}\n}";
    let other_package = passes(&[("x.io/m/v2/inner/relay", "TestLoop/a_b"), ("x.io/m/v2/relay", "TestLoop/a_b")]);
    let repeat = "<testcase classname='x.io/m/v2/relay' name='TestLoop/a_b#01'><failure/></testcase>";
    let project = project(&[("sdk/go/relay/a_test.go", go)], &(other_package + repeat));
    project.write("sdk/go/go.mod", "module x.io/m/v2 // Wire\r\n").run("build --no-site").exits(0);
    let citation = &project.manifest()["citations"][0];
    assert_eq!(citation["tests"], json!(["x.io/m/v2/relay::TestLoop/a_b", "x.io/m/v2/relay::TestLoop/a_b#01"]));
    assert_eq!(citation["results"]["sdk"], "fail");
}

#[test]
fn a_title_with_parameters_is_joined_to_the_cases_that_only_it_fits() {
    let script = [
        "describe.each(['x'])('with %s', () => {",
        "  test.each([\n    { a: (1) },\n  ])('size $a', () => {\n    CITE\n  });",
        "  it('size limits', () => {});",
        "});",
        "it(\n  'a > b',\n  () => {\n    CITE\n  },\n);",
        "it.skipIf(ci)(`loop ${n}`, () => {\n  CITE\n});",
        "it.each([1])('both %i', () => {\n  CITE\n});",
        "it.each([1])('both %s', () => {});",
    ];
    let names = ["with x > size 1", "with y > size 2", "a > b", "loop 1", "both 1"];
    let own = |at: usize| format!("a.ts::{}", names[at]);
    let cases = names.map(|name| ("a.ts", name));
    let sources = [("a.ts", &*script.join("\n"))];
    assert_eq!(joined(&sources, &cases), json!([[own(0), own(1)], [own(2)], [own(3)], null]));
    // `size $a` fits this case too, so the case may be either test's.
    assert_eq!(joined(&sources, &[cases[0], ("a.ts", "with x > size limits")])[0], Value::Null);

    let in_any_group = [("a.ts", "describe(name, () => {\n  it('drops', () => {\n    CITE\n  });\n});")];
    assert_eq!(joined(&in_any_group, &[("hub drops", "hub drops")]), json!([null]));

    let unnamed = project(&[("a.ts", "it(name, () => {\n  CITE\n});")], &passes(&[("a.ts", "drops")]));
    unnamed.run("check --all").says("has no fixed words");
}

#[test]
fn wrapped_macros_test_factories_and_long_strings_are_joined() {
    let cases = [("My/Relay/0", "Drops"), ("ATest", "all[1]"), ("ATest", "sizes{int}[1]"), ("test_a", "test_text")];
    let sources = [
        (
            "ATest.java",
            "class ATest {\n  @TestFactory\n  List<DynamicTest> all() {\n    CITE\n  }\n  void sizes(int n) {\n    CITE\n  }\n}",
        ),
        ("a.cc", "TYPED_TEST_P(Relay,\n             Drops) {\n  CITE\n}"),
        ("test_a.py", "def test_text():\n    x = \"\"\"\ntext\n\"\"\"\n    CITE"),
    ];
    let own = [["ATest::all[1]"], ["ATest::sizes{int}[1]"], ["My/Relay/0::Drops"], ["test_a::test_text"]];
    assert_eq!(joined(&sources, &cases), json!(own));
}

#[test]
fn redact_keeps_no_absolute_path_and_the_copy_still_joins() {
    let project = project(&[("test/a.js", "it('drops', () => {\n  CITE\n});")], "");
    let inside = project.path("test/a.js");
    for file in [&*inside.to_string_lossy(), "/home/ada/work/test/a.js", r"C:\Users\ada\test\a.js"] {
        project.write("results/unit.xml", format!("<testsuite><testcase name='drops' file='{file}'/></testsuite>"));
        project.run("coverage").says("1 checked");
        project.run("redact results copy").exits(0);
        let copy = project.read("copy/unit.xml");
        assert!(copy.contains(r#"file="test/a.js""#) || copy.contains(r#"file="a.js""#), "{copy}");
        project.run("coverage --results sdk=copy").says("1 checked");
        std::fs::remove_dir_all(project.path("copy")).unwrap();
    }
}

#[test]
fn diff_reports_a_cited_test_that_starts_to_fail_is_fixed_or_stops_running() {
    let report = |ending: &str| {
        format!(
            "<testsuite><testcase classname='test_a' name='test_logs'/><testcase classname='test_a' name='test_drops'>{ending}</testcase></testsuite>"
        )
    };
    let project = project(&[("test_a.py", "def test_logs():\n    CITE\ndef test_drops():\n    CITE")], "");
    project.write("results/unit.xml", report("")).run("build --no-site --manifest old.json").exits(0);
    project.write("results/unit.xml", report("<failure message='kept a frame'/>"));
    project.run("build --no-site --manifest new.json").exits(0);
    let worse = project.run("diff old.json new.json");
    worse.says("1 regression").says("sdk went from pass to fail").says("test_a.py in test_a::test_drops, a violation");
    project.run("diff new.json old.json").says("0 regressions, 1 fix").says("from fail to pass");

    project.write("results/unit.xml", report("").replace("test_logs", "test_other"));
    project.run("build --no-site --manifest new.json").exits(0);
    project.run("diff old.json new.json").says("1 regression").says("pass to missing").says("test_logs");
}

#[test]
fn a_test_in_another_sdks_language_does_not_apply() {
    let sources =
        [("a/ATest.java", "class ATest {\n  CITE\n  void drops() {}\n}"), ("test_a.py", "CITE\ndef test_drops():")];
    let project = project(&sources, &passes(&[("a.ATest", "drops")]));
    project.write("py/unit.xml", format!("<testsuite>{}</testsuite>", passes(&[("test_a", "test_drops")])));
    project.write("unrelated/unit.xml", format!("<testsuite>{}</testsuite>", passes(&[("x", "y")])));
    project.run("build --no-site --results java=results --results py=py --results unknown=unrelated").exits(0);
    assert_eq!(
        project.manifest()["citations"][0]["results"],
        json!({"java": "pass", "py": "n/a", "unknown": "missing"})
    );
}

#[test]
fn check_says_why_a_citation_is_not_joined() {
    let test = "def test_drops():\n    CITE";
    let cut = "//= spec/a.md\n//= type=test\n//# drop stale frames at once.\ndef test_cut():";
    let other = format!("CITE\n\ndef test_far():\n    pass\ndef helper():\n    CITE\n{cut}");
    let cases = passes(&[("test_a", "test_drops"), ("test_b", "test_far"), ("test_b", "test_cut")]);
    let project = project(&[("x/test_a.py", test), ("y/test_a.py", test), ("test_b.py", &other)], &cases);
    project
        .run("check --all")
        .says("do not tell `test_drops` from another test")
        .says("neither in a test nor directly above one")
        .says("no JUnit report has a case for `helper`")
        .says("does not quote a whole rule");
    assert_eq!(project.run("coverage").says("0 checked").all().matches("cited  ").count(), 1);
}

#[test]
fn a_joined_citation_is_evidence_only_while_it_is_confirmed_and_its_test_runs() {
    let with = |ending: &str| {
        let case = format!("<testcase classname='relay' name='a::drops'>{ending}</testcase>");
        project(&[("src/a.rs", "CITE\n#[test]\nfn drops() {}")], &case)
    };
    with("<skipped/>").run("coverage").says("0 checked");
    let passing = with("");
    passing.run("coverage").says("1 checked");
    passing.replace("spec/a.md", "MUST", "SHOULD").run("coverage").says("1 drifted");

    let failing = with("<failure message='kept a frame'/>");
    failing.run("build").exits(0).says("1 violation");
    let citation = &failing.manifest()["citations"][0];
    assert_eq!([&citation["results"], &citation["violations"]], [&json!({"sdk": "fail"}); 2]);
    failing.run("show src/a.rs:1").says("kept a frame");
    failing.run("show sdk").says("src/a.rs:1");
    assert!(follow_links(&failing.path("_site")) > 0);
}

/// A project with the manual's patterns, and a spec of two numbered rules.
fn with_patterns(cases: &[(&str, &str)]) -> Project {
    let manual = include_str!("../../docs/citations.md");
    let patterns = manual.split("```toml").find(|block| block.contains("@Specification")).unwrap();
    let project = project(&[], &passes(cases));
    project.append("sep-trace.toml", patterns.split("```").next().unwrap()).write(
        "spec/a.md",
        format!("## Requirement 1.1\n\nA relay MUST log each \"bad\" frame.\n\n## Requirement 1.2\n\n{RULE}"),
    );
    project
}

#[test]
fn the_manuals_patterns_read_annotations_comments_and_titles() {
    let project = with_patterns(&[("ATest", "logs"), ("a.ts", RULE), ("x.io/go", "TestRequirement_1_2")]);
    let java = "class ATest {\n  @Specification(\n    number = \"1.1\",\n    text = \"A relay MUST log \"\n      + \"each \\\"bad\\\" frame.\")\n  @Test\n  void logs() {}\n}";
    project.write("go/a_test.go", "func TestRequirement_1_2(t *testing.T) {}");
    project.write(
        "src/test/ATest.java",
        "class ATest {\n  // @Specification(number = \"1.1\", text = \"A relay MUST log\")\n  void logs() {}\n}",
    );
    project.run("coverage").says("0 checked").says("2 cited");
    project.write("src/test/ATest.java", java).run("coverage").says("1 checked").says("1 cited");
    project.write("test/a.ts", format!("it(\"{RULE}\", () => {{}});")).run("coverage").says("2 checked");
    project.run("check").omits("warning");

    project.run("build").exits(0);
    project.replace("spec/a.md", "log each", "record each").run("coverage").says("1 drifted");
    project.run("fix --accept src/test/ATest.java:2").says("change it by hand");
    project.run("fix --confirm src/test/ATest.java:2").exits(0);
    project.run("coverage").says("2 checked");
    assert_eq!(project.read("src/test/ATest.java"), java);
}

#[test]
fn a_title_may_mix_kinds_of_strings_and_quote_a_sentence_without_a_keyword() {
    let project = Project::with_page(&format!("## Frames\n\n{RULE}\n\n## Order\n\nThe order of stale frames is free."));
    project.append(
        "sep-trace.toml",
        "[[citation_pattern]]\nfiles = 'a.js'\nkind = 'test'\nregex = 'it.(?<quote>.*), run'",
    );
    project.write("a.js", "it('The order of ' + \"stale frames \" + `is free.`, run);").run("check").exits(0);
    project.run("show a.js:1").says("The order of stale frames is free.").says("#order").omits("#frames");
}

#[test]
fn a_test_that_quotes_another_rule_is_no_evidence_for_its_number() {
    let project = with_patterns(&[("x.io/go", "TestRequirement_1_1"), ("x.io/go", "TestRequirement_1_1/sub")]);
    project.run(&format!("new relay --spec-url {SITE}/a.md")).exits(0);
    let test = "func TestRequirement_1_1(t *testing.T) {}";
    project.write("go/a_test.go", test).run("coverage --state checked").says("MUST log").omits("MUST drop");

    project
        .write("go/a_test.go", format!("package a\r\n\r\n// A relay MUST drop\r\n// stale frames at once.\r\n{test}"));
    project.run("check").says("has the number 1_1, but it quotes Requirement 1.2").says("go/a_test.go:5:22");
    project.run("coverage --state checked").says("MUST drop").omits("MUST log");
}

#[test]
fn an_old_wording_or_the_number_of_a_heading_above_is_no_mismatch() {
    let project = with_patterns(&[]);
    project.write(
        "spec/a.md",
        "## Requirement 1.1\n\nThe status accessor MUST indicate READY after the relay emits its greeting.\n\n\
         ## Requirement 1.2\n\nThe status accessor MUST indicate DOWN once the stop function of the relay ends.\n\n\
         ## Condition 1.3\n\nThe relay has a clock.\n\n### Conditional Requirement 1.3.1\n\nA relay MUST drop stale frames at once.",
    );
    let check = |number: &str, quote: &str| {
        project.write("go/a_test.go", format!("// {quote}\nfunc TestRequirement_{number}(t *testing.T) {{}}"));
        project.run("check")
    };
    let old = "The status accessor MUST indicate READY if the start function of the relay ends well.";
    check("1_1", old).omits("number-mismatch").says("emits its greeting");
    check("1_3", RULE).omits("number-mismatch");
    check("1_1__1_3_1", RULE).omits("number-mismatch");
    check("1_1", RULE).says("number-mismatch");
}

#[test]
fn a_pattern_needs_a_valid_regex_with_a_known_group() {
    for (regex, message) in [("(", "the regex is not valid: unclosed group"), ("(?<text>.)", "needs a group named")] {
        let project = project(&[], "");
        project.append("sep-trace.toml", &format!("[[citation_pattern]]\nfiles = 'src'\nregex = '{regex}'"));
        project.run("check").says(message).says("sep-trace.toml:6");
    }
}

#[test]
fn a_statement_whose_cited_test_fails_is_not_highlighted_as_a_pass() {
    for (ending, highlight, label) in [("", "checked", "checked"), ("<failure/>", "checked judged fail", "fail")] {
        let case = format!("<testcase classname='test_a' name='test_drops'>{ending}</testcase>");
        let project = project(&[("test_a.py", "def test_drops():\n    CITE\n    pass")], &case);
        project.run("build").exits(0);
        let page = project.read("_site/spec/a.html");
        assert!(page.contains(&format!("class=\"statement {highlight}\" id=")), "{page}");
        assert!(page.contains(&format!("class=\"state {label}\">tested")), "{page}");
    }
}
