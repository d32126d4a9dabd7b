//! `build`: its flags, and what it refuses to lose.

use std::process::Stdio;

use crate::support::{BINARY, Project, Run, tree};

const CHECKS: &str = "example/results/tiny-server/server-basics-2026-09-14T06-00-00-000Z/checks.json";

/// Runs a build that must fail, and must leave every file as it was.
#[track_caller]
fn refused(project: &Project, arguments: &str, status: i32) -> Run {
    let before = tree(&project.path(""));
    let run = project.run(arguments).exits(status);
    assert!(tree(&project.path("")) == before, "`{arguments}` changed a file");
    run
}

fn built() -> Project {
    let project = Project::example();
    project.run("build").exits(0);
    project
}

#[test]
fn broken_input_leaves_the_manifest_and_the_site() {
    let project = built();
    let whole = project.read(CHECKS);
    for (broken, cause) in [
        (&whole[..60], "ends in the middle"),
        (&whole.replace("SUCCESS", "PASSED"), "`PASSED`"),
        ("{}", "not a list of checks"),
        ("", "ends in the middle"),
    ] {
        refused(project.write(CHECKS, broken), "build", 1).says(CHECKS).says(cause);
    }
    project.write(CHECKS, whole).write("example/results/tiny-server/cut.xml", "<testsuite><testcase name='a'>");
    refused(&project, "build", 1).says("cut.xml:1").says("ends in the middle");
}

#[test]
fn it_refuses_to_lose_results_rows_or_quotes() {
    let project = built();
    project.write("none/.keep", "").write("bare.toml", "");
    refused(&project, "build --config bare.toml", 1).says("there are no results");
    refused(&project, "build --results a=example/results/tiny-server --results b=none", 1).says("no results for b");
    refused(&project, "build --results nowhere", 2).says("nowhere");
    refused(&project, "build --config bare.toml --results example/results/tiny-server", 1).says("has verified quotes");
    refused(&project, "build --spec example/spec", 1).says("has verified quotes");
    refused(&project, "build --seps none --manifest seps/traceability.json", 1).says("found no requirement file");
    refused(&project, "build --manifest seps/sep-42.yaml", 1).says("is not a manifest");
    for other in [
        r#"{"name": "my-suite"}"#,
        r#"{"schemaVersion": 1, "label": "a badge"}"#,
        r#"{"schemaVersion": 2, "seps": {}}"#,
    ] {
        refused(project.write("other.json", other), "build --manifest other.json", 1).says("is not a manifest");
    }
    project.replace("seps/traceability.json", "  \"seps\"", "<<<<<<< ours\n  \"seps\"").run("build").exits(0);
    refused(&project, "build --manifest example", 2).says("not a regular file");
    refused(&project, "build --manifest x/../_site/m.json", 2).says("cannot be inside");
    project.run("build --results b=none --allow-empty").exits(0).says("no results");
}

#[test]
fn a_folder_with_other_files_is_not_replaced() {
    let project = built();
    project.write("mine/notes.txt", "keep");
    for out in ["mine", "mine/notes.txt", "seps/.."] {
        refused(&project, &format!("build --out {out}"), if out == "seps/.." { 2 } else { 1 });
    }
    refused(project.write("_site/spec/CNAME", "keep"), "build", 1).says("it holds spec/CNAME");
}

#[test]
fn no_page_of_an_earlier_build_lingers() {
    let project = built();
    std::fs::remove_file(project.path("seps/sep-35.yaml")).unwrap();
    assert!(project.path("_site/sep/35.html").exists());
    project.run("build").exits(0);
    assert!(!project.path("_site/sep/35.html").exists());
}

#[test]
fn check_strict_and_source() {
    let project = Project::example();
    refused(&project, "build --check --source other@1", 1).says("is out of date");
    project.run("build --strict --source other@1").exits(1).says("has no result for 3 checks");
    let manifest = project.manifest();
    assert_eq!([&manifest["source"], &manifest["implementations"][0]["source"]], ["other@1"; 2]);
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let outputs = ["1", "7"].map(|threads| {
        let project = Project::example();
        Run::of(project.command(BINARY).arg("build").env("RAYON_NUM_THREADS", threads)).exits(0);
        tree(&project.path(""))
    });
    assert!(outputs[0] == outputs[1]);
}

#[test]
fn builds_that_race_or_are_killed_leave_whole_files() {
    let project = built();
    let whole = tree(&project.path(""));
    let start = || project.command(BINARY).arg("build").stderr(Stdio::null()).spawn().unwrap();
    for mut racer in [start(), start(), start(), start()] {
        assert!(racer.wait().unwrap().success());
    }
    assert!(tree(&project.path("")) == whole);

    for delay in 0..30 {
        let mut victim = start();
        std::thread::sleep(std::time::Duration::from_millis(2 * delay));
        victim.kill().and_then(|()| victim.wait()).unwrap();
        assert_eq!(project.read("seps/traceability.json").as_bytes(), whole["seps/traceability.json"]);
    }
    project.run("build").exits(0);
    let mut after = tree(&project.path(""));
    after.retain(|name, _| !name.starts_with("seps/.sep-trace-"));
    assert!(after == whole);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_whole_files() {
    let project = built();
    project.append("seps/sep-27.yaml", &"# padding\n".repeat(200));
    let before = tree(&project.path(""));
    for command in ["build --source new", "build --no-site --source new", "fix"] {
        // Past this size of a file, writes fail as they do on a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 2; \"$0\" {command}");
        Run::of(project.command("bash").args(["-c", &script, BINARY])).exits(2).says("cannot write");
        assert!(tree(&project.path("")) == before, "{command}");
    }
}
