//! An unreviewed change of the spec survives a deleted, truncated or conflicted lock.

use std::fs;

use proptest::{collection::vec, prelude::*};

use crate::{
    properties,
    support::{LOCK, Project, Run, SITE, between},
};

const MANIFEST: &str = "seps/traceability.json";
const RULES: [&str; 3] =
    ["A hub MUST sign each hello.", "Keys MUST rotate every day.", "Edges MUST count their peers."];

fn standing(project: &Project, row: &str) -> String {
    let shown = project.run(&format!("show {row} --format json")).json();
    shown["rows"][0]["spec"]["standing"].as_str().unwrap_or("not shown").to_owned()
}

fn build(project: &Project) -> Run {
    project.run("build --no-site --allow-empty")
}

/// Commits the project, and merges the branch that was checked out before.
fn merge_with_conflict(project: &Project) {
    project.commit();
    Run::of(project.command("git").args(["-c", "user.name=T", "-c", "user.email=t@example.org", "merge", "-"]))
        .exits(1);
}

/// A built project, whose first rule has since gained an exception.
fn changed() -> Project {
    let project = Project::with_page(&format!("## A\n\n{}\n\n## B\n\n{}", RULES[0], RULES[1]));
    build(project.rows(&[("/a#a", RULES[0]), ("/a#b", RULES[1])])).exits(0);
    project.replace("spec/a.mdx", "hello.", "hello. Tests are exempt.");
    project
}

#[test]
fn the_manifest_remembers_a_change_until_a_decision() {
    let project = changed();
    for _ in 0..2 {
        fs::remove_file(project.path(LOCK)).unwrap();
        project.run("fix").exits(0);
        build(&project).exits(0);
        assert_eq!([standing(&project, "sep-1-c0"), standing(&project, "sep-1-c1")], ["changed", "confirmed"]);
    }
    project.run("check").exits(1).says("the lock has no entry").says("--confirm sep-1-c0");
    project.run("fix --confirm sep-1-c0").exits(0);
    build(&project).exits(0);
    fs::remove_file(project.path(LOCK)).unwrap();
    project.run("check").exits(0);
}

#[test]
fn a_baseline_and_both_sides_of_a_conflicted_manifest_remember_it_too() {
    let project = changed();
    let manifest = project.commit().read(MANIFEST);
    [LOCK, MANIFEST].iter().for_each(|file| fs::remove_file(project.path(file)).unwrap());
    project.run("check").exits(0);
    project.run("check --baseline HEAD").exits(1);

    build(&project).exits(0);
    let fresh = project.read(MANIFEST);
    fs::remove_file(project.path(LOCK)).unwrap();
    project.write(MANIFEST, format!("<<<<<<< ours\n{fresh}=======\n{manifest}>>>>>>> theirs\n")).run("check").exits(1);
}

#[test]
fn a_row_may_be_linked_to_a_copy_of_an_unchanged_sentence() {
    let project = Project::with_page(&format!("## A\n\n{0}\n\n## B\n\n{0}", RULES[0]));
    build(project.rows(&[("/a#a", RULES[0])])).exits(0);
    fs::remove_file(project.path(LOCK)).unwrap();
    project.rows(&[("/a#b", RULES[0])]).run("check").exits(0);
}

#[test]
fn a_row_that_two_branches_confirmed_on_different_text_needs_a_decision() {
    let project = changed();
    project.write(".git/info/exclude", "traceability.json\n").commit().git("branch other");
    project.run("fix --confirm sep-1-c0").exits(0);
    project.commit().git("checkout -q other");
    project.replace("spec/a.mdx", "Tests", "Demos").run("fix --confirm sep-1-c0").exits(0);
    merge_with_conflict(&project);

    project.run("check").exits(1).says("run `sep-trace fix`");
    project.run("fix").exits(0);
    assert_eq!([standing(&project, "sep-1-c0"), standing(&project, "sep-1-c1")], ["changed", "confirmed"]);
    project.run("fix --confirm sep-1-c0").exits(0);
    project.run("check").exits(0);
    assert_eq!(project.read(LOCK).matches("sep-1-c0").count(), 1);
}

#[test]
fn prune_keeps_the_entries_of_files_that_it_did_not_read() {
    let project = Project::with_page(&RULES.join("\n\n"));
    project.append("sep-trace.toml", "code = 'src'\n");
    for (file, rule) in ["src/a.rs", "src/b c.py", "src/gone.rs"].into_iter().zip(RULES) {
        project.write(file, format!("//= {SITE}/a\n//# {rule}\n"));
    }
    project.run("fix").exits(0);
    fs::remove_file(project.path("src/gone.rs")).unwrap();
    project.write("src/a.rs", "").run("fix --prune --code src/a.rs").exits(0);
    assert_eq!(RULES.map(|rule| project.read(LOCK).contains(rule)), [false, true, false]);
}

/// One thing that happens to a project. A number picks a rule, or says how much of the lock is kept.
#[derive(Debug, Clone, Copy)]
enum Event {
    AddException(usize),
    RenameHeading(usize),
    NumberHeadings,
    RenameRow(usize),
    Confirm(usize),
    Build,
    Fix,
    DeleteLock,
    TruncateLock(usize),
    DeleteManifest,
    /// The lock is merged with what it was after the first build.
    MergeWithFirstLock,
}

fn event() -> impl Strategy<Value = Event> {
    let rule = || 0..RULES.len();
    prop_oneof![
        2 => rule().prop_map(Event::AddException),
        2 => rule().prop_map(Event::RenameHeading),
        1 => Just(Event::NumberHeadings),
        1 => rule().prop_map(Event::RenameRow),
        1 => rule().prop_map(Event::Confirm),
        3 => Just(Event::Build),
        3 => Just(Event::Fix),
        2 => Just(Event::DeleteLock),
        2 => (0..100usize).prop_map(Event::TruncateLock),
        1 => Just(Event::DeleteManifest),
        1 => Just(Event::MergeWithFirstLock),
    ]
}

/// What the test knows of a project, apart from its files.
#[derive(Default)]
struct Model {
    /// How often each rule's paragraph and heading have been edited. No edit brings an earlier text back.
    edits: [(usize, usize); 3],
    first_number: usize,
    ids: [String; 3],
    is_unreviewed: [bool; 3],
    /// Whether the file has lost what it recorded since the last build.
    is_lock_damaged: bool,
    is_manifest_missing: bool,
}

impl Model {
    fn page(&self) -> String {
        let section = |at: usize| {
            let number = if self.first_number > 0 { format!("{}. ", self.first_number + at) } else { String::new() };
            let (exceptions, renames) = self.edits[at];
            let heading = ["Hellos", "Keys", "Peers"][at].to_owned() + &" anew".repeat(renames);
            format!("## {number}{heading}\n\n{}{}\n\n", RULES[at], " Tests are exempt.".repeat(exceptions))
        };
        (0..RULES.len()).map(section).collect()
    }

    fn apply(&mut self, event: Event, project: &Project, first_lock: &str) {
        let lock = fs::read_to_string(project.path(LOCK)).unwrap_or_default();
        match event {
            Event::AddException(at) => (self.edits[at].0, self.is_unreviewed[at]) = (self.edits[at].0 + 1, true),
            Event::RenameHeading(at) => (self.edits[at].1, self.is_unreviewed[at]) = (self.edits[at].1 + 1, true),
            Event::NumberHeadings => self.first_number += 1,
            Event::RenameRow(at) => {
                project.replace("seps/sep-1.yaml", &format!("{}\n", self.ids[at]), &format!("{}x\n", self.ids[at]));
                self.ids[at].push('x');
            }
            Event::Confirm(at) => {
                self.is_unreviewed[at] &= project.run(&format!("fix --confirm {}", self.ids[at])).status != 0;
            }
            Event::Build => self.is_manifest_missing &= build(project).status != 0,
            Event::Fix => drop(project.run("fix")),
            // The promise holds while one of the two files survives.
            Event::DeleteLock | Event::TruncateLock(_) if self.is_manifest_missing => {}
            Event::DeleteManifest if self.is_lock_damaged => {}
            Event::DeleteLock => (_, self.is_lock_damaged) = (fs::remove_file(project.path(LOCK)), true),
            Event::TruncateLock(percent) => {
                let lines: Vec<&str> = lock.split_inclusive('\n').collect();
                project.write(LOCK, lines[..lines.len() * percent / 100].concat());
                self.is_lock_damaged = true;
            }
            Event::DeleteManifest => (_, self.is_manifest_missing) = (fs::remove_file(project.path(MANIFEST)), true),
            Event::MergeWithFirstLock => {
                project.write(LOCK, format!("<<<<<<< a\n{lock}=======\n{first_lock}>>>>>>> b\n")).run("fix");
            }
        }
        project.write("spec/a.mdx", self.page());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..properties::config() })]

    #[test]
    fn no_changed_rule_becomes_green_without_a_decision(events in vec(event(), 4..12)) {
        let mut model = Model { ids: [0, 1, 2].map(|at| format!("sep-1-c{at}")), ..Model::default() };
        let project = Project::with_page(&model.page());
        project.rows(&[("/a#hellos", RULES[0]), ("/a#keys", RULES[1]), ("/a#peers", RULES[2])]);
        let first_lock = (build(&project).exits(0), project.read(LOCK)).1;
        for &event in &events {
            model.apply(event, &project, &first_lock);
        }
        // A lock that cannot be read stops every command. Its user's last resort is to delete it.
        if project.run("check").all().contains("invalid-lock") {
            fs::remove_file(project.path(LOCK)).unwrap();
        }
        project.run("fix").exits(0);
        build(&project).exits(0);
        let rows = project.manifest()["seps"]["1"]["requirements"].clone();
        let is_undisturbed = !events.iter().any(|event| {
            matches!(event, Event::DeleteLock | Event::TruncateLock(_) | Event::MergeWithFirstLock)
        });
        for (at, is_unreviewed) in model.is_unreviewed.into_iter().enumerate() {
            let is_green = rows[at]["spec"]["standing"] == "confirmed";
            assert!(!(is_green && is_unreviewed), "rule {at} is green");
            assert!(is_green || is_unreviewed || !is_undisturbed, "rule {at} is not green");
        }
    }
}

#[test]
fn a_merge_keeps_the_decisions_of_two_branches_on_different_rows() {
    let pages = [("a", "A hub MUST sign each hello. One."), ("b", "A hub MUST sign each reply. One.")];
    let project = Project::with_page(pages[0].1);
    project.write("spec/b.mdx", pages[1].1).rows(&[("/a", RULES[0]), ("/b", "A hub MUST sign each reply.")]);
    build(&project).exits(0);
    project.write(".git/info/exclude", "traceability.json\n").commit().git("branch other");
    project.replace("spec/a.mdx", "One", "Two").run("fix --confirm sep-1-c0").exits(0);
    project.commit().git("checkout -q other");
    project.replace("spec/b.mdx", "One", "Two").run("fix --confirm sep-1-c1").exits(0);
    merge_with_conflict(&project);

    project.run("fix").exits(0).says("Resolved the lock's merge conflict");
    assert_eq!([standing(&project, "sep-1-c0"), standing(&project, "sep-1-c1")], ["confirmed"; 2]);
}

#[test]
fn copying_a_new_wording_by_hand_settles_only_that_wording() {
    for (exception, expected) in [("", "confirmed"), (" Tests are exempt.", "changed")] {
        let project = Project::with_page(RULES[0]);
        build(project.rows(&[("/a", RULES[0])])).exits(0);
        project.replace("spec/a.mdx", "each hello.", &format!("every hello.{exception}"));
        assert_eq!(standing(project.replace("seps/sep-1.yaml", "each", "every"), "sep-1-c0"), expected);

        // Once it is settled, the old change does not come back with the next rewording.
        project.run("fix --confirm sep-1-c0").exits(0);
        project.replace("spec/a.mdx", "every", "any").replace("seps/sep-1.yaml", "every", "any");
        assert_eq!(standing(&project, "sep-1-c0"), "confirmed");
    }
}

#[test]
fn a_trimmed_quote_keeps_its_unreviewed_change_until_one_decision() {
    let project = changed();
    project.replace("seps/sep-1.yaml", RULES[0], "MUST sign each hello").run("fix --prune").exits(0);
    assert_eq!(standing(&project, "sep-1-c0"), "changed");
    project.run("fix --accept sep-1-c0").exits(0);
    assert_eq!(standing(&project, "sep-1-c0"), "confirmed");
    assert_eq!(project.read(LOCK).matches("sep-1-c0").count(), 1);
}

#[test]
fn a_printed_command_expires_when_a_heading_changes() {
    let project = changed();
    let printed = project.run("check").all();
    let command = between(&printed, "`sep-trace ", "`").next().unwrap();
    project.replace("spec/a.mdx", "## A", "## A, for gateways {#a}").run(command).exits(1).says("no sentence is named");
    project.replace("spec/a.mdx", "## A, for gateways {#a}", "## A").run(command).exits(0);
}

#[test]
fn a_changed_rule_that_is_then_deleted_is_another_regression() {
    let project = changed();
    build(&project).exits(0);
    build(project.commit().replace("spec/a.mdx", "A hub MUST sign each hello. Tests are exempt.", "")).exits(0);
    project.run("diff HEAD --fail-on regression").exits(1).says("gone from the spec");
    project.replace(MANIFEST, "{\n", "{\n<<<<<<< HEAD\n").run("diff HEAD").says("the manifest has a merge conflict");
}

#[test]
fn reordering_the_rows_of_one_check_is_no_change() {
    let project = changed();
    let write_rows = |order: [usize; 2]| {
        let rows = order.map(|at| format!("{{check: shared, text: {}, url: '{SITE}/a'}}", RULES[at]));
        build(project.write("seps/sep-1.yaml", format!("requirements: [{}]", rows.join(", ")))).exits(0);
    };
    write_rows([0, 1]);
    project.commit();
    write_rows([1, 0]);
    project.run("diff HEAD --fail-on regression").exits(0).omits("edited");
    project.run("check --baseline HEAD").exits(0);
}
