//! What the commands tell someone who has just adopted sep-trace: each message is true, and says what to do next.

use crate::support::{Project, SITE};

const RFC: &str = "https://www.rfc-editor.org/rfc/rfc1";

/// A project whose spec is one RFC. A test cites its first rule, on lines 3 to 6 of `src/a.rs`.
fn citing_an_rfc() -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", "spec = 'https://=specs'\ncode = 'src/*.rs'\n");
    project.write(
        "specs/www.rfc-editor.org/rfc/rfc1.txt",
        "1.  Frames\n\n   A relay MUST drop each stale frame.\n\n2.  Keys\n\n   A relay MUST rotate its keys.  A peer SHOULD sign each message.\n",
    );
    let citation = format!("//= {RFC}#section-1\n//= type=test\n//# A relay MUST drop\n//# each stale frame.\n");
    project.write("src/a.rs", format!("use relay;\n\n{citation}#[test]\nfn drops() {{}}\n"));
    project
}

#[test]
fn find_searches_a_spec_of_documents() {
    let project = citing_an_rfc();
    project.run("find rotate").exits(0).says("A relay MUST rotate its keys.");
    project.results("keys", &[("rotate-keys", "SUCCESS")]);
    project.run("find --undeclared --results results").exits(0).says("A relay MUST rotate its keys.");
}

#[test]
fn any_line_of_a_citation_names_it_and_no_other_line_does() {
    let project = citing_an_rfc();
    project.write("results/unit.xml", "<testsuite><testcase classname='relay' name='a::drops'/></testsuite>");
    let show = |line| project.run(&format!("show src/a.rs:{line} --results results"));
    for line in 3..=6 {
        show(line).exits(0).says("src/a.rs:3").says("pass");
    }
    for line in [2, 7] {
        show(line).exits(2).says("no row or citation is written at").omits("did you mean");
    }
}

#[test]
fn a_test_citation_without_a_result_says_so() {
    let project = citing_an_rfc();
    project.run("show src/a.rs:3").says("none. Run the tests");
    project.run("build --no-site").exits(0).says("There is no result for 1 test citation. Run the tests");
    project.append("sep-trace.toml", "results = 'relay=results'\n");
    project.write("results/unit.xml", "<testsuite><testcase classname='relay' name='a::other'/></testsuite>");
    project.run("show src/a.rs:3").says("--only unjoined-citation");
    project.replace("results/unit.xml", "other", "drops");
    project.run("build --no-site").exits(0).omits("no result");
    project.run("show relay").says("Verdicts: 1 pass");
}

#[test]
fn an_exclusion_is_a_row_in_a_project_of_citations_too() {
    let project = citing_an_rfc();
    project.run(&format!("fix --exclude {RFC}#section-2 --reason later")).exits(0).says("Added 2 rows to the lock");
}

#[test]
fn coverage_links_what_is_uncovered_and_refuses_a_gate_that_cannot_fail() {
    let project = citing_an_rfc();
    let musts = project.run("coverage --level must --state uncovered --fail-on uncovered").exits(1);
    musts.says(&format!("{RFC}#section-2")).says("Failed because of 1 uncovered MUST.").omits("uncovered SHOULD");
    project.run("coverage --fail-on uncovered").exits(1).says("Failed because of 1 uncovered SHOULD.");
    project.run("coverage --state todo --fail-on uncovered").exits(2).says("add `--state uncovered`");
    project.run("coverage --level may --fail-on uncovered").exits(2).says("could never fail");
}

#[test]
fn a_top_level_key_below_a_table_is_told_to_move_up() {
    let project = citing_an_rfc();
    let check = |config: &str| project.write("sep-trace.toml", config).run("check");
    for table in ["[citation_kinds]", "[controls]", "[levels]"] {
        check(&format!("{table}\nresults = 'a=b'\n")).says("move `results` above the first table");
    }
    for config in ["[citation_kinds]\ntests = 'a'\n", "keywords = 'some'\n"] {
        check(config).says("unknown variant").omits("above the first table");
    }
}

#[test]
fn a_loose_match_is_not_presented_as_the_rows_sentence() {
    let project = Project::with_page("Each request SHOULD carry the usual fields in its header.");
    project.rows(&[("/a", "Each request MUST carry the usual fields in its header: version, vendor, locale.")]);
    let check = project.run("check").exits(1).says("the quote matches only loosely").all();
    let steps = ["sep-trace review", "sep-trace find", "--accept sep-1-c0 --at STATEMENT", "--confirm"];
    assert!(steps.map(|step| check.find(step).unwrap()).is_sorted(), "{check}");
}

#[test]
fn check_does_not_suggest_the_filter_that_it_was_given() {
    Project::example().run("check --only quote-gone").says("with other codes not shown").omits("--only CODE");
}

#[test]
fn fix_gives_a_row_without_an_id_one_name() {
    let project = Project::with_page("Text.");
    let row = format!("  - text: Owls MUST hoot.\n    url: {SITE}/a\n    excluded: Not on the wire.\n");
    let said = project.write("seps/sep-1.yaml", format!("sep: 1\nrequirements:\n{row}")).run("fix").all();
    let (start, advice) = said.split_once(" (seps/sep-1.yaml:3) is gone: ").unwrap();
    assert!(advice.contains(&format!("--retire {}", start.rsplit(' ').next().unwrap())), "{said}");
}

#[test]
fn init_finds_the_source_of_the_suite() {
    let project = Project::empty();
    project.write("src/seps/sep-1.yaml", "sep: 1\n").write("src/scenarios/a.ts", "const id = 'sep-1-a';");
    project.results("sdk/s", &[("sep-1-a", "SUCCESS")]).git("init -q");
    project.git("remote add origin https://github.com/acme/suite.git");
    project.run("init").exits(0);
    assert!(project.read("sep-trace.toml").contains("\ncode_url = \"https://github.com/acme/suite/blob/HEAD\""));
    let row = "  - check: sep-1-a\n    text: Owls MUST hoot.\n";
    project.append("src/seps/sep-1.yaml", &format!("requirements:\n{row}"));
    project.run("show sep-1-a").exits(0).says("src/scenarios/a.ts:1");
}
