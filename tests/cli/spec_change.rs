//! A requirement file's `spec_change`: the rows of an unmerged SEP, and completeness without a flag.

use crate::support::{LOCK, Project, column, follow_links};

const OLD: &str = "Keys MUST rotate daily.";
const FIRST: &str = "A server MUST close idle connections after a minute.";
const SECOND: &str = "A client SHOULD send a heartbeat while it waits.";
const PR: &str = "refs/pull/1/head";

fn set_spec(project: &Project, rules: &[&str]) {
    project.write("spec/a.mdx", format!("## Rules\n\n{}\n", rules.join("\n\n")));
}

fn commit_spec(project: &Project, rules: &[&str]) {
    set_spec(project, rules);
    project.git("add spec");
    project.git("commit -qm spec");
}

fn set_rows(project: &Project, change: &str, quotes: &[&str]) {
    project.rows(&quotes.iter().map(|quote| ("/a#rules", *quote)).collect::<Vec<_>>());
    project.replace("seps/sep-1.yaml", "requirements:", &format!("spec_change: {change}\nrequirements:"));
}

/// A spec whose open PR adds `FIRST` and `SECOND` in two commits. The checkout is on main, which has moved on since.
fn with_open_pr() -> Project {
    let project = Project::with_page("");
    project.append("sep-trace.toml", "results = 'results'\n");
    project.results("server-a", &[("sep-1-c0", "SUCCESS"), ("sep-1-c1", "SUCCESS")]);
    project.git("init -qb main");
    commit_spec(&project, &[OLD]);
    project.git("checkout -q --detach");
    commit_spec(&project, &[OLD, FIRST]);
    commit_spec(&project, &[OLD, FIRST, SECOND]);
    project.git(&format!("update-ref {PR} HEAD"));
    project.git("checkout -q main");
    project.write("spec/b.mdx", "Ids MUST be unique.");
    commit_spec(&project, &[OLD]);
    set_rows(&project, PR, &[FIRST, SECOND]);
    project
}

fn squash(project: &Project) {
    commit_spec(project, &[OLD, FIRST, SECOND]);
}

fn standings(project: &Project) -> Vec<String> {
    project.run("build --no-site").exits(0);
    let rows = project.manifest()["seps"]["1"]["requirements"].as_array().unwrap().clone();
    rows.iter().map(|row| row["spec"]["standing"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn rows_of_an_open_pr_are_proposed_and_neither_green_nor_locked() {
    let project = with_open_pr();
    project.run("check").exits(0);
    project.run("gate 1").exits(0).says("2 proposed in refs/pull/1/head").says("2 of 2 that the spec would gain");
    assert_eq!(project.run("coverage / --format json").column("state"), ["uncovered"; 2]);
    project.run("show sep-1-c0").says("proposed").says("in doubt");

    let rows = project.read("seps/sep-1.yaml");
    project.run("fix --reworded").exits(0);
    project.run("fix --confirm sep-1-c0").exits(1).says("not merged");
    project.run("fix --retire sep-1-c0").exits(1).says("not merged");
    assert_eq!(standings(&project), ["proposed"; 2]);
    assert!(!project.path(LOCK).exists() && !project.read("seps/traceability.json").contains("confirmedReading"));
    assert_eq!(project.read("seps/sep-1.yaml"), rows);

    squash(&project);
    assert_eq!(standings(&project), ["confirmed"; 2]);
    project.run("gate 1").exits(0).says("2 of 2");
}

#[test]
fn a_proposed_statement_without_a_row_is_listed_everywhere() {
    let project = with_open_pr();
    set_rows(&project, PR, &[SECOND]);
    project.run("gate 1 --complete").exits(1).says("1 of 2").says(FIRST);
    assert_eq!(column(&project.run("gate 1 --format json").json()["items"][3]["statements"], "text"), [FIRST]);
    project.run("build").exits(0);
    follow_links(&project.path("_site"));
    let page = project.read("_site/sep/1.html");
    assert!(
        page.contains("1 of 2 that the spec would gain")
            && page.contains("close idle connections")
            && page.contains("Proposed in")
    );
}

#[test]
fn a_row_that_misquotes_the_pr_can_take_its_words() {
    let project = with_open_pr();
    set_rows(&project, PR, &[&FIRST.replace("MUST", "SHOULD"), SECOND]);
    project.run("check").exits(1).says("in refs/pull/1/head, the spec has MUST").omits("--retire");
    project.run("review").says("fix --accept sep-1-c0").omits(OLD);
    project.run("gate 1").exits(1);
    project.run("fix --accept sep-1-c0").exits(0);
    assert_eq!(standings(&project), ["proposed"; 2]);
    assert!(!project.path(LOCK).exists());
}

#[test]
fn a_row_on_the_wording_that_the_pr_replaces_does_not_cover_the_new_one() {
    let project = with_open_pr();
    let stricter = "Keys MUST rotate hourly.";
    project.git("checkout -q --detach");
    commit_spec(&project, &[stricter]);
    project.git(&format!("update-ref {PR} HEAD"));
    project.git("checkout -q main");
    set_rows(&project, PR, &[OLD]);
    project.run("gate 1").exits(1).says("0 of 1").says(stricter);
    set_rows(&project, PR, &[stricter]);
    project.run("gate 1").exits(0);
    assert_eq!(project.run("coverage / --format json").column("state"), ["uncovered"; 2]);
}

#[test]
fn a_copy_of_the_sentence_elsewhere_does_not_become_green() {
    let project = with_open_pr();
    project.write("spec/b.mdx", FIRST).run("fix").exits(0);
    assert_eq!(standings(&project), ["proposed"; 2]);
}

#[test]
fn the_ref_of_a_squashed_pr_hides_no_later_change() {
    let project = with_open_pr();
    squash(&project);
    assert_eq!(standings(&project), ["confirmed"; 2]);
    commit_spec(&project, &[OLD, &FIRST.replace("MUST", "MAY")]);
    assert_eq!(standings(&project), ["changed", "gone"]);

    set_rows(&project, PR, &[FIRST, "A client SHOULD send a heartbeat ..."]);
    assert_eq!(standings(&project), ["changed", "gone"], "with a trimmed quote");
    set_rows(&project, PR, &[FIRST, SECOND]);
    std::fs::remove_file(project.path(LOCK)).unwrap();
    assert_eq!(standings(&project)[0], "changed", "without the lock");
}

#[test]
fn a_rule_that_main_removed_after_the_fork_is_not_proposed() {
    let project = with_open_pr();
    commit_spec(&project, &["Nothing is left."]);
    set_rows(&project, PR, &[OLD]);
    assert_eq!(standings(&project), ["gone"]);
}

#[test]
fn a_final_sep_is_judged_by_todays_spec_and_is_not_counted_as_ready() {
    let project = with_open_pr();
    project.write("spec/seps/1-idle.md", "# SEP-1: Idle\n\n- **Status**: Draft\n");
    project.run("build").exits(0).says("1 of 1");
    project.replace("spec/seps/1-idle.md", "Draft", "Final");
    assert_eq!(standings(&project), ["gone"; 2]);
    squash(&project);
    project.run("gate 1").exits(0).says("2 of 2 that the spec gained");
    project.run("build").exits(0).omits("1 of 1");
}

#[test]
fn a_merge_its_ref_and_a_range_all_mean_the_whole_branch() {
    let project = with_open_pr();
    project.git(&format!("merge -q --no-ff -m merge {PR}"));
    project.git("tag merged");
    commit_spec(&project, &[OLD, FIRST, SECOND, "Owls MUST hoot."]);
    for change in [PR, "merged", "merged~1..merged", "main..refs/pull/1/head"] {
        set_rows(&project, change, &[SECOND]);
        project.run("gate 1").exits(1).says("1 of 2 that the spec gained").says(FIRST).omits("Owls").omits("Ids");
    }
}

#[test]
fn a_branch_that_is_checked_out_means_all_its_commits() {
    let project = with_open_pr();
    project.git(&format!("checkout -q {PR}"));
    set_rows(&project, PR, &[SECOND]);
    project.run("gate 1").exits(1).says("1 of 2 that the spec gained");
}

#[test]
fn added_statements_are_followed_into_todays_spec() {
    let project = with_open_pr();
    squash(&project);
    project.git("tag squashed");
    let reworded = FIRST.replace("a minute", "two minutes");
    commit_spec(&project, &[OLD, &reworded]);
    set_rows(&project, "squashed", &[FIRST]);
    project.run("gate 1").exits(1).says("0 of 1").says(&reworded);
    set_rows(&project, "squashed", &[&reworded]);
    project.run("gate 1").exits(0).says("1 of 1").says("gone from the spec").says(SECOND);

    set_rows(&project, "squashed", &[FIRST]);
    project.replace("seps/sep-1.yaml", "spec_change: squashed\n", "");
    project.run("gate 1 --since squashed~1..squashed").exits(1).says("not confirmed");
}

#[test]
fn a_change_that_is_missing_or_adds_nothing_does_not_meet_the_gate() {
    let project = with_open_pr();
    set_rows(&project, "refs/pull/2/head", &[OLD]);
    let fetch = "git fetch origin refs/pull/2/head:refs/pull/2/head";
    project.run("check").exits(1).says("missing-spec-change").says(fetch);
    project.run("gate 1 --complete").exits(1).says(fetch);
    // YAML would read this hash as a number that is too large.
    set_rows(&project, "12e45678", &[OLD]);
    project.run("gate 1").exits(1).says("does not have `12e45678`");
    set_rows(&project, "--upload-pack=x", &[OLD]);
    project.run("gate 1").exits(1).says("`git fetch origin`");
    set_rows(&project, "HEAD..HEAD", &[OLD]);
    project.run("gate 1").exits(1).says("nothing to measure against");
}

#[test]
fn a_sep_whose_own_page_is_only_in_the_pr_is_measured_on_that_page() {
    let project = with_open_pr();
    project.git("checkout -q --detach");
    project.write("spec/seps/1-idle.md", format!("# SEP-1: Idle\n\n## Specification\n\n{FIRST}\n\n{SECOND}\n"));
    commit_spec(&project, &[OLD]);
    project.git(&format!("update-ref {PR} HEAD"));
    project.run("new 1 --force --since main").exits(1).says("drop `--since`");
    project.run("new 1 --force").exits(0);
    project.git("checkout -q main");
    project.replace("seps/sep-1.yaml", "requirements:", &format!("spec_change: {PR}\nrequirements:"));
    project.run("gate 1").says("2 proposed").says("2 of 2 in the SEP's Specification section");
}

#[test]
fn new_names_the_range_that_it_drafts_from_and_skips_what_has_a_row() {
    let project = with_open_pr();
    set_rows(&project, PR, &[FIRST]);
    project.run(&format!("new 2 --since main..{PR}")).exits(0).says("with 1 row").says("Skipped 1 statement");
    assert!(project.read("seps/sep-2.yaml").contains("spec_change: refs/pull/1/head\n"));
    project.run("check").exits(0);
    project.run(&format!("new 3 --since main..{PR}")).exits(1).says("has a row already");
}

#[test]
fn a_drafted_id_names_the_actor_that_must_follow_the_rule() {
    let project =
        Project::with_page("If a client is late, the server MUST hang up.\n\nFrames from a client MUST be signed.");
    project.run("new 2 --spec-url https://spec.example/a").exits(0);
    let drafted = project.read("seps/sep-2.yaml");
    assert!(drafted.contains("sep-2-server-hang") && drafted.contains("sep-2-frames-signed"), "{drafted}");
}

#[test]
fn the_advice_on_complete_fits_the_config() {
    let project = with_open_pr();
    project.rows(&[("/a", OLD)]).write("other.toml", project.read("sep-trace.toml"));
    project.run("gate 1 --config other.toml").exits(1).says("`complete = [1]` as the first line of other.toml");
    project.append("sep-trace.toml", "complete = []\n");
    project.run("gate 1").exits(1).says("add `1` to the `complete` list in sep-trace.toml");
}
