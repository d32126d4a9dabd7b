//! Verdicts from JUnit reports in each runner's dialect, and which checks a test is evidence for.

use serde_json::json;

use crate::{
    results::{declaring, verdicts},
    support::{Project, TIME},
};

/// Each ends the case `sep-1-a` in its own way, with the verdict and what `show` says of it.
pub(crate) const ENDINGS: [(&str, &str, &str); 30] = [
    ("status='run' result='completed'>", "pass", "pass"),
    ("status='PASSED'><system-out><failure/></system-out>", "pass", "pass"),
    ("><flakyFailure message='once'><stackTrace>x</stackTrace></flakyFailure>", "pass", "flaky"),
    ("status='run' result='skipped'>", "skip", "skip"),
    ("status='notrun' result='suppressed'>", "skip", "skip"),
    ("status='untested'>", "skip", "calls it `untested`"),
    ("status='passed' result='inconclusive'>", "skip", "calls it `inconclusive`"),
    ("><pending/>", "skip", "marks it `<pending>`"),
    ("><skipped type='todo' message='true'/>", "skip", "skip"),
    ("><skipped type='pytest.skip' message='no store'>a.py:4: no store</skipped>", "skip", "no store"),
    ("><skipped message='Skipped'><![CDATA[  a_test.go:5: no store]]></skipped>", "skip", "a_test.go:5: no store"),
    ("><skipped type='pytest.xfail' message='known bug'/>", "fail (expected)", "known bug"),
    ("><skipped type='XFAIL' message='known bug'/>", "fail (expected)", "known bug"),
    ("><skipped type='todo' message='true'/><failure message='later'>at x</failure>", "fail (expected)", "later"),
    ("><failure message='later'/><skipped type='todo'/>", "fail (expected)", "later"),
    ("><skipped message='may fail'/><failure message='1==2'/>", "fail (expected)", "1==2"),
    ("><skipped type='pytest.xfail'/><error message='teardown'/>", "fail", "fail: teardown"),
    ("result='completed'><failure message='first'/><skipped message='then'/>", "fail", "fail: first"),
    ("result='completed'><skipped message='first'/><failure message='then'/>", "fail", "fail: then"),
    ("result='FAILURE' message='why'>", "fail", "fail: why"),
    ("status='passed'><failure message='why'/>", "fail", "fail: why"),
    ("><failures><failure>why</failure></failures>", "fail", "fail: why"),
    ("><rerunFailure/>", "fail", "fail"),
    (
        "><failure message='Failed'>=== RUN   TestA&#xA;    a_test.go:4: kept 2&#xA;--- FAIL: TestA (0.00s)</failure>",
        "fail",
        "fail: a_test.go:4: kept 2\n",
    ),
    ("><failure message='panicked at a.rs'>panicked at a.rs: kept 2</failure>", "fail", "a.rs: kept 2"),
    ("><error message='collection failure'>no module</error>", "fail", "fail: no module"),
    ("><failure type='test timeout'/>", "fail", "fail: test timeout"),
    ("><failure message='one'>at a</failure><failure message='two'/>", "fail", "fail: one two"),
    ("><failure>a & b; c &lt; d</failure>", "fail", "fail: a & b; c < d"),
    ("><failure message='said \"no\" &nbsp;&amp;lt;'/>", "fail", "said \"no\""),
];

pub(crate) fn ending(ending: &str) -> String {
    format!("<testsuite><testcase name='sep-1-a' {ending}</testcase></testsuite>")
}

fn verdict(id: &str, report: &str) -> String {
    verdicts(declaring(&[id]).write("results/a.xml", report))[0].as_str().unwrap().to_owned()
}

fn joins(id: &str, name: &str) -> bool {
    verdict(id, &format!("<testsuite><testcase name='{name}'/></testsuite>")) == "pass"
}

#[test]
fn only_a_case_that_plainly_passed_is_a_pass_and_any_other_says_why() {
    let project = declaring(&["sep-1-a"]);
    for (written, verdict, shown) in ENDINGS {
        let row = project.write("results/a.xml", ending(written)).built_rows("--results results").remove(0);
        let remark = if row["expectedFailures"].is_null() { "" } else { " (expected)" };
        assert_eq!(format!("{}{remark}", row["results"]["results"].as_str().unwrap()), verdict, "{written}");
        project.run("show sep-1-a --results results").says(shown);
    }
}

#[test]
fn an_expected_failure_beside_passes_is_an_expected_fail() {
    let project = declaring(&["sep-1-a"]);
    let cases = "<testcase name='test_sep_1_a[1]'/><testcase name='test_sep_1_a[2]'/>\
        <testcase name='test_sep_1_a[3]'><skipped type='pytest.xfail'/></testcase>";
    let row = |more: &str| {
        project.write("results/a.xml", format!("<testsuite>{cases}{more}</testsuite>"));
        let row = project.built_rows("--results results").remove(0);
        json!([row["results"]["results"], row["expectedFailures"]])
    };
    assert_eq!(row(""), json!(["fail", ["results"]]));
    assert_eq!(row("<testcase name='test_sep_1_a[3]'><error/></testcase>"), json!(["fail", null]));
}

#[test]
fn through_a_suites_name_every_case_must_pass() {
    for (suite, passed, other) in [
        ("sep-1-a", "name='loads'", "name='rejects'"),
        ("s", "classname='t.TestSep1A' name='loads'", "classname='t.TestSep1A' name='rejects'"),
        ("s", "name='sep-1-a &gt; loads'", "name='sep-1-a &gt; inner &gt; rejects'"),
        ("s", "name='tests::sep_1_a::loads'", "name='tests::sep_1_a::rejects'"),
        ("s", "name='TestSep1A/loads'", "name='TestSep1A/rejects'"),
        ("s", "name='TestSep1A'", "name='TestSep1A/rejects'"),
    ] {
        for (end, expected) in [("", "pass"), ("<skipped/>", "skip"), ("<failure/>", "fail")] {
            let report =
                format!("<testsuite name='{suite}'><testcase {passed}/><testcase {other}>{end}</testcase></testsuite>");
            assert_eq!(verdict("sep-1-a", &report), expected, "{report}");
        }
    }
}

#[test]
fn a_test_that_names_its_check_itself_passes_beside_a_skipped_one() {
    let cases = "<testcase name='test_sep_1_a[linux]'/><testcase name='test_sep_1_a[windows]'><skipped/></testcase>";
    assert_eq!(verdict("sep-1-a", &format!("<testsuite>{cases}</testsuite>")), "pass");
}

#[test]
fn the_reason_of_a_go_subtest_is_not_hidden_by_its_parent() {
    let report = "<testsuite><testcase name='TestSep1A'><failure message='Failed'>=== RUN   TestSep1A\n--- FAIL: TestSep1A (0s)\
        </failure></testcase><testcase name='TestSep1A/b'><failure message='Failed'>kept 2</failure></testcase></testsuite>";
    declaring(&["sep-1-a"]).write("r.xml", report).run("show 1 --results r.xml").says("fail: kept 2");
}

/// The root's name, a suite, and the verdict of `sep-1-a` with that root and with any other.
pub(crate) const RUNNERS: [(&str, &str, [&str; 2]); 5] = [
    (
        "jest tests",
        "<testsuite tests='1'><testcase name='sep-1-a' time='0'/><testcase name='b' time='0.1'/></testsuite>",
        ["skip", "pass"],
    ),
    ("jest tests", "<testsuite tests='1'><testcase name='sep-1-a' time='0'/></testsuite>", ["pass", "pass"]),
    (
        "jest tests",
        "<testsuite name='sep-1-a'><testcase classname='sep-1-a x' name='x'/>\
            <testcase classname='other y' name='y'><failure/></testcase></testsuite>",
        ["pass", "fail"],
    ),
    ("Mocha Tests", "<testsuite name='sep-1-a' tests='2'><testcase name='loads'/></testsuite>", ["skip", "pass"]),
    ("AllTests", "<testsuite><testcase name='Sep1A' line='2'/></testsuite>", ["skip", "pass"]),
];

#[test]
fn a_runner_that_is_known_to_mislead_is_read_by_its_habits() {
    for (root, suite, expected) in RUNNERS {
        let read = |root| verdict("sep-1-a", &format!("<testsuites name='{root}'>{suite}</testsuites>"));
        assert_eq!([root, "other"].map(read), expected, "{root}: {suite}");
    }
}

#[test]
fn an_id_joins_in_any_spelling_of_one_name() {
    for (id, name) in [
        ("sep-1-jsonrpc-id", "Sep1JsonRpcId"),
        ("sep-1-jsonrpc-id", "TestSEP1JSONRPCID"),
        ("sep-1-dpop-proof", "TestSep1DPoPProof"),
        ("sep-1-oauth-flow", "TestSep1OAuthFlow"),
        ("sep-1-unique-ids", "TestSep1UniqueIDsAreKept"),
        ("sep-1-drop", "TestSep1/drop"),
        ("sep-1-drop", "drops them (SEP-1-DROP)."),
        ("sep-1-$ref-listChanged", "test_sep_1_ref_list_changed"),
        ("requirement_1_1_3", "TestRequirement_1_1_3/1"),
        ("requirement_1_1_3", "checks requirement-1.1.3."),
        ("tools/list", "answers tools/list"),
        ("session-header", "needs the session-header"),
        ("session-header", "TestRules/session_header"),
        ("größe-max", "test_GRÖßE_MAX"),
        ("ping", "test_ping[a b]"),
        ("ping", "ping: answers at once"),
        ("ping", "answers at once [ping]"),
    ] {
        assert!(joins(id, name), "{id} in {name}");
    }
}

#[test]
fn an_id_joins_no_prose_and_no_part_of_a_word_or_number() {
    for (id, name) in [
        ("session-header", "README mentions the session header"),
        ("session-header", "Session Header"),
        ("session-header", "TestDocs/README_mentions_the_session_header"),
        ("tools-list", "logs tools/list"),
        ("ping", "does not ping the log"),
        ("ping", "test_mapping"),
        ("requirement_1_1_3", "TestRequirement_1_1_3_1"),
        ("requirement_1_1_3", "TestRequirement_1_1_31"),
        ("requirement_1_1_3", "TestRequirement_11_3"),
        ("1.3-drop", "test 1.1.3-drop"),
        ("auth-flow", "TestOAuthFlow"),
        ("sep-1-not-able", "test_sep_1_no_table"),
        ("sep-1-a-b", "sep-1-ab"),
    ] {
        assert!(!joins(id, name), "{id} in {name}");
    }
}

#[test]
fn a_property_may_list_several_ids() {
    let project = declaring(&["a", "b", "c"]);
    let case = "<testcase name='x'><properties><property name='cmake_labels' value='a;b, c'/></properties></testcase>";
    assert_eq!(verdicts(project.write("results/a.xml", format!("<testsuite>{case}</testsuite>"))), ["pass"; 3]);
}

#[test]
fn a_pattern_without_a_literal_matches_too() {
    let project = declaring(&["a", "b"]);
    project.write("sep-trace.toml", "[[implementation]]\nname = 'results'\ntests = { a = '*', b = ['?', 'c::x*'] }\n");
    project.write("results/a.xml", "<testsuite><testcase classname='c' name='xy'/></testsuite>");
    assert_eq!(verdicts(&project), ["pass"; 2]);
    assert_eq!(project.run("check --results results --format json").column("code"), ["unused-pattern"]);
}

#[test]
fn each_shape_of_junit_report_gives_its_verdict() {
    let project = declaring(&[
        "sep-1-deep",
        "sep-1-empty",
        "sep-1-failure",
        "sep-1-error",
        "sep-1-flaky",
        "sep-1-skip",
        "sep-1-status",
        "sep-1-suite",
    ]);
    project.write("results/a.xml", "<testsuites><testsuite><testsuite><testsuite><testcase name='sep-1-deep'/></testsuite></testsuite></testsuite><testsuite name='sep-1-empty'/></testsuites>");
    project.write("results/b.xml", "<testsuite failures='0'><testcase name='sep-1-failure'><failure>a \u{1b}[31mred\u{1b}[0m &amp; raw</failure></testcase>\
        <testcase name='sep-1-error'><error/></testcase><testcase name='sep-1-flaky'><flakyFailure/></testcase>\
        <testcase name='sep-1-skip'><skipped/><system-out>sep-1-empty</system-out></testcase><testcase name='sep-1-status' status='failed'/>\
        <testsuite name='sep-1-suite'><testcase name='x'/><error message='teardown'/></testsuite></testsuite>");
    project.write("results/coverage.xml", "<coverage/>");
    assert_eq!(verdicts(&project), ["pass", "missing", "fail", "fail", "pass", "skip", "fail", "fail"]);
    project.run("show 1 --results results").says("a red & raw").says("flaky)");
    project.run("check --results results/coverage.xml").exits(1).says("not a valid JUnit report");
}

#[test]
fn a_message_that_is_no_valid_xml_keeps_its_failure() {
    let project = Project::with_page("Text.");
    let report =
        "<testsuite><testcase name='sep-1-c0'><failure message='a & b &lt; &#0;&#xD83D;'/></testcase></testsuite>";
    project.rows(&[("/a", "Text.")]).write("r.xml", report).run("show sep-1-c0 --results r.xml").says("fail: a & b <");
}

#[test]
fn a_report_inside_a_runs_folder_counts() {
    let project = Project::with_page("Text.");
    let report = "<testsuite><testcase name='sep-1-c0'><failure/></testcase></testsuite>";
    project
        .rows(&[("/a", "Text.")])
        .results("s", &[("sep-1-c0", "SUCCESS")])
        .write(&format!("results/s-{TIME}/junit.xml"), report);
    assert_eq!(project.built_rows("--results results")[0]["results"]["results"], "fail");
}

#[test]
fn ids_are_found_in_test_names_as_whole_words() {
    let project = declaring(&["sep-1-a", "sep-1-a-b", "sep-1-http-get", "sep-1-prop", "sep-1-class", "sep-1-wor"]);
    project.write("results/a.xml", "<testsuite><testcase name='test_sep_1_a_b'/><testcase name='TestSep1HTTPGet'/><testcase classname='Sep1Class' name='sep_1_word'>\
        <properties><property name='r' value='sep-1-prop'/></properties></testcase></testsuite>");
    assert_eq!(verdicts(&project), ["missing", "pass", "pass", "pass", "pass", "missing"]);
}

#[test]
fn a_pattern_that_matches_nothing_is_a_finding() {
    let project = Project::example();
    project.replace(
        "sep-trace.toml",
        "parse the cursor*\"]",
        "parse the cursor*\", \"nothing\"], sep-27-cursor-opaqe = [\"*\"]",
    );
    project.run("check").says("matches none of modern-server's 2 tests").says("did you mean `sep-27-cursor-opaque`?");
}

#[test]
fn a_specs_own_number_joins_after_a_space_and_in_a_list() {
    assert!(joins("requirement-1.2", "Requirement 1.2 drops"));
    assert!(joins("requirement-1.2", "TestRequirement_1_1__1_2"));
    assert!(!joins("requirement-1.2", "Requirement 1.2.1 drops"));
    assert!(!joins("requirement-2", "TestRequirement_1_1__2"));
}
