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
fn titles_and_googletest_macros_are_joined() {
    let script = "CITE\ndescribe('relay', () => {\n  it('drops', () => {\n    CITE\n  });\n});";
    let cases = [("a.test.ts", "relay > drops"), ("b.test.ts", "relay > drops"), ("a.test.ts", "hub > drops")];
    assert_eq!(joined(&[("test/a.test.ts", script)], &cases), json!([null, ["a.test.ts::relay > drops"]]));

    let cases = [("Big/Relay", "Drops/0"), ("Small/Relay", "Drops/0"), ("Hub", "Drops")];
    let own = ["Big/Relay::Drops/0", "Small/Relay::Drops/0"];
    assert_eq!(joined(&[("a.cc", "TEST_P(Relay, Drops)\n{\n  CITE\n}")], &cases), json!([own]));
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
    project.write("src/test/ATest.java", java).write("go/a_test.go", "func TestRequirement_1_2(t *testing.T) {}");
    project.run("coverage").says("1 checked").says("1 cited");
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
fn a_pattern_needs_a_valid_regex_with_a_known_group() {
    for (regex, message) in [("(", "the regex is not valid: unclosed group"), ("(?<text>.)", "needs a group named")] {
        let project = project(&[], "");
        project.append("sep-trace.toml", &format!("[[citation_pattern]]\nfiles = 'src'\nregex = '{regex}'"));
        project.run("check").says(message).says("sep-trace.toml:6");
    }
}
