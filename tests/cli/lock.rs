//! Who writes the lock, and what no edit of a row resets.

use std::{process::Stdio, time::Duration};

use crate::support::{BINARY, LOCK, Project, SITE};

const FILE: &str = "seps/sep-1.yaml";
const RULE: &str = "A relay MUST rotate its `keys` daily.";
const OTHER: &str = "Ids MUST be unique.";

fn unlocked() -> Project {
    let project = Project::with_page(&format!("## A\n\nThis holds on HTTP. {RULE}\n\n## B\n\n{OTHER}"));
    project.rows(&[("/a#a", RULE), ("/a#b", OTHER)]);
    project
}

/// The first row's reading has changed.
fn alarmed() -> Project {
    let project = unlocked();
    project.standings();
    project.replace("spec/a.mdx", "HTTP", "stdio");
    project
}

#[test]
fn only_build_and_fix_write_it() {
    let project = unlocked();
    project.run("check").exits(0).says("the lock has no entry for 2 confirmed rows");
    for command in
        ["build --allow-empty --manifest m.json", "build --allow-empty --check", "review", "fix --dry-run", "gate 1"]
    {
        project.run(command);
        assert!(!project.path(LOCK).exists(), "{command}");
    }
    for command in ["fix", "build --allow-empty --compat"] {
        project.run(command).exits(0).says("Added 2");
        project.run("check").says("no findings");
        std::fs::remove_file(project.path(LOCK)).unwrap();
    }
    project.run("build --allow-empty --compat --check").exits(1).says("is missing 2 confirmed rows");
}

#[test]
fn nothing_but_a_decision_silences_an_alarm() {
    for (old, new) in [
        ("sep-1-c0", "sep-1-renamed"),
        ("/a#a", "/a"),
        ("/a#a", "/elsewhere"),
        ("`keys`", "**keys**"),
        ("A relay MUST", "... relay MUST"),
        (" daily.", " ..."),
    ] {
        let project = alarmed();
        project.replace(FILE, old, new).run("fix --prune").exits(0);
        assert_eq!(project.standings(), ["changed", "confirmed"], "{new}");
    }
    let project = alarmed();
    let (lock, rows) = (project.read(LOCK), project.read(FILE));
    project.write("bare.toml", "").run("build --allow-empty --no-site --config bare.toml");
    project.replace(FILE, "requirements", "requirments").standings();
    project.run("fix --prune").exits(1).says("fix that before");
    project.write(FILE, "").write("seps/sep-2.yaml", rows.replace("sep: 1", "")).run("fix").says("is changed");
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn no_edit_of_a_row_moves_it_to_a_copy_of_its_sentence() {
    let whole = format!("This holds on HTTP. {RULE}");
    for (page, new) in [("b", RULE.replace("daily", "weekly")), ("changelog", "Text.".to_owned())] {
        let project = unlocked();
        project.standings();
        project.replace("spec/a.mdx", RULE, &new).write(&format!("spec/{page}.mdx"), &whole);
        assert_eq!(project.replace(FILE, "/a#a", &format!("/{page}")).standings()[0], "changed", "{page}");
    }
    let project = unlocked();
    project.write("spec/b.mdx", &whole).standings();
    project.replace("spec/a.mdx", RULE, "").replace(FILE, " daily.", " ...").run("fix").says("Repaired 0 rows");
    assert_eq!(project.standings()[0], "changed");
}

#[test]
fn a_row_that_is_linked_to_a_twin_is_locked_there() {
    let project = unlocked();
    project.append("spec/a.mdx", &format!("\n\n### C\n\nSo far. This holds on HTTP. {RULE}"));
    project.replace("spec/a.mdx", "## A\n\n", "## A\n\nSo far. ").standings();
    assert_eq!(project.replace(FILE, "/a#a", "/a#b").standings(), ["confirmed"; 2]);
    project.run("build --allow-empty --check").exits(0);
    assert_eq!(project.replace("spec/a.mdx", "C\n\nSo far.", "C\n\nNo more.").standings()[0], "changed");
}

#[test]
fn a_row_that_was_confirmed_on_code_stays_so() {
    let project = Project::with_page(&format!("```\n{RULE}\n```"));
    let offered = &project.rows(&[("/a", RULE)]).run("review --format json").json()[0]["candidates"][0];
    project.run(&format!("fix --confirm sep-1-c0 --at {}", offered["id"].as_str().unwrap())).exits(0);
    assert_eq!(project.standings(), ["confirmed"]);
}

#[test]
fn another_sentence_starts_afresh_and_prune_drops_the_old_entry() {
    let project = alarmed();
    project.append("spec/a.mdx", "\n\nOwls MUST hoot.").rows(&[("/a#b", "Owls MUST hoot.")]);
    assert_eq!(project.standings(), ["confirmed"]);
    assert!(project.read(LOCK).contains(OTHER));
    project.run("fix --prune").says("Dropped 2 old rows");
    assert_eq!(project.read(LOCK).matches("[[row]]").count(), 1);
}

#[test]
fn an_entry_confirms_only_the_words_that_were_confirmed() {
    let project = unlocked();
    project.replace(FILE, "rotate its", "change its").run("fix --confirm sep-1-c0").exits(0);
    assert_eq!(project.standings(), ["confirmed"; 2]);
    assert_eq!(project.replace(FILE, "daily", "weekly").standings(), ["unconfirmed", "confirmed"]);
}

#[test]
fn a_decision_touches_its_own_row_alone() {
    let project = alarmed();
    let twin = format!("  - {{check: sep-1-c0, text: '{RULE}', url: '{SITE}/a'}}\n");
    let rows = project.replace(FILE, "/a#b", "/a#moved").append(FILE, &twin).read(FILE);
    project.run("fix --confirm sep-1-c0").exits(2).says("several rows share");
    project.run("fix --confirm seps/sep-1.yaml:3").exits(0);
    assert_eq!(project.read(FILE), rows);
    project.run("check --format json").says("quote-moved");
}

#[test]
fn a_retired_row_has_no_finding_and_covers_nothing() {
    let project = alarmed();
    project.results("s", &[("sep-1-c0", "SUCCESS")]).run("build --no-site --results results --manifest old.json");
    project.run("fix --retire sep-1-c0").exits(0);
    project.run("check").exits(0);
    assert_eq!(project.run("coverage --format json --results results").column("state"), ["uncovered", "untested"]);
    project.run("build --no-site --results results").exits(0);
    project.run("diff old.json --fail-on regression").exits(1).says("retired");
}

#[test]
fn a_conflict_and_a_newer_version_say_how_to_go_on() {
    let project = alarmed();
    let lock = project.read(LOCK);
    project
        .append(LOCK, "<<<<<<< ours\n")
        .run("build --allow-empty")
        .exits(1)
        .says("merge conflict")
        .says("run `sep-trace fix`");
    project.write(LOCK, lock.replace("version = 2", "version = 3")).run("fix").exits(1).says("install a newer");
}

#[test]
fn a_diff_says_which_entries_changed() {
    let project = alarmed();
    project.run("build --allow-empty --compat").exits(0);
    project.commit().run("diff HEAD --fail-on change").exits(0);
    project.run("fix --confirm sep-1-c0").exits(0);
    project
        .run("diff HEAD --fail-on change --format markdown")
        .exits(1)
        .says("`sep-1-c0`: the locked text changed")
        .says("stdio");
}

#[test]
fn accepting_takes_the_rows_own_rule_with_its_code_and_format() {
    for (page, quote, accepted) in [
        (
            "Relays MUST keep a key for each peer and MUST NOT share any `secret` with others.",
            "Relays MUST NOT share a secret with others.",
            "Relays ... MUST NOT share any `secret` with others.",
        ),
        (
            "Relays MUST send an ack first, carrying the stream's id in its header, and MUST NOT send anything before it.",
            "Relays MUST send an ack as the first thing.",
            "Relays MUST send an ack first, carrying the stream's id in its header ...",
        ),
        (
            "Clients MUST encode unsafe values with the following format:\n\n```\n=?base64?{value}?=\n```",
            "Clients MUST encode unsafe values as =?base64?{value}?=",
            "Clients MUST encode unsafe values with the following format: =?base64?{value}?=",
        ),
        (
            "| Case | Client |\n|-|-|\n| The value is null | It MUST omit the header |",
            "Value is null: the client MUST omit that header",
            "The value is null | It MUST omit the header",
        ),
    ] {
        let project = Project::with_page(page);
        project.rows(&[("/a", quote)]).run("fix --accept sep-1-c0").exits(0);
        let row = &project.built_rows("")[0];
        assert_eq!(row["text"], accepted);
        assert_eq!([&row["spec"]["quote"], &row["spec"]["standing"]], ["exact", "confirmed"]);
    }
    let project = Project::with_page("If the value is null, clients MUST omit the header.");
    project.rows(&[("/a", "If the value is null or absent, clients MUST omit the header.")]);
    project.run("fix --accept sep-1-c0").exits(1).says("only loosely");
}

#[test]
fn decisions_that_race_or_are_killed_are_neither_lost_nor_invented() {
    const ROWS: [&str; 2] = ["sep-27-retry-after", "sep-27-next-cursor"];
    let open = |project: &Project| project.run("review --format json").exits(0).column("row");
    let others = open(&Project::example());
    for round in 0..12 {
        let project = Project::example();
        let accept =
            |row| project.command(BINARY).args(["fix", "--accept", row]).stderr(Stdio::null()).spawn().unwrap();
        let mut runs = ROWS.map(accept);
        if round % 2 == 1 {
            std::thread::sleep(Duration::from_millis(round * 6));
            runs[0].kill().unwrap();
        }
        let statuses = runs.map(|mut run| run.wait().unwrap());
        let left = open(&project);
        // One that was killed may have come to its end or not. Any other says truly whether it was saved.
        for (row, status) in ROWS.iter().zip(statuses).skip(round as usize % 2) {
            assert_eq!(status.success(), !left.iter().any(|open| open == row), "{row} in round {round}");
            assert_eq!(status.success(), project.read(LOCK).contains(row), "{row} in round {round}");
        }
        assert!(others.iter().all(|row| ROWS.contains(&row.as_str()) || left.contains(row)));
    }
}
