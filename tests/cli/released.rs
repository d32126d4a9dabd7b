//! What users stored with a release opens in this one. `tests/released/` holds a project as each release left it.

use std::path::Path;

use crate::support::{Project, ROOT};

fn stored() -> Project {
    let project = Project::empty();
    project.copy(&Path::new(ROOT).join("tests/released/0.1"), ".");
    project.commit();
    project
}

#[test]
fn the_files_of_0_1_open_whole_and_show_no_regression() {
    let project = stored();
    project.run("check --baseline HEAD").exits(0);
    project.run("build").exits(0).says("4 requirement files: 15 checks, 4 excluded");
    project.run("diff HEAD --fail-on regression").exits(0).says("0 regressions, 0 fixes");
}

#[test]
fn each_command_that_the_manual_of_0_1_showed_still_runs() {
    let spec = "--spec https://relay.example.org=example/spec";
    let commands = [
        ("build --manifest m.json --out site --source a@1 --history --allow-empty", 0),
        ("build --compat --no-site --strict", 1),
        (&format!("build {spec} --results a=example/results/tiny-server --seps seps --config sep-trace.toml"), 0),
        ("build --check", 1),
        ("check --format sarif", 1),
        ("check --baseline HEAD --format github", 0),
        ("fix", 0),
        ("fix --reworded --dry-run", 0),
        ("fix --accept sep-27-retry-after --accept seps/sep-35.yaml:8", 0),
        ("fix --pin 2026-03-01", 0),
        ("new 51", 0),
        ("new 52 --spec-path errors#error-codes --force", 0),
        ("impact --since HEAD --format markdown", 0),
        ("coverage /specification/draft --format csv", 0),
        ("gate 35 --since HEAD --reference modern-server --complete --format json", 0),
        ("show 42", 0),
        ("show origin-checked", 0),
        ("diff HEAD HEAD:seps/traceability.json --fail-on change", 0),
        ("init --github --action owner/sep-trace@abc", 0),
        ("completions zsh", 0),
    ];
    commands.into_iter().for_each(|(command, status)| drop(stored().run(command).exits(status)));
}

#[test]
fn a_lock_of_version_1_keeps_each_standing_and_gains_the_headings() {
    let project = Project::empty();
    project.copy(&Path::new(ROOT).join("tests/released/0.2"), ".");
    let standings = || -> Vec<_> {
        let rows = project.manifest()["topics"]["hubs"]["requirements"].as_array().unwrap().clone();
        rows.iter().map(|row| row["spec"]["standing"].as_str().unwrap().to_owned()).collect()
    };
    let released = standings();
    assert_eq!(released, ["confirmed", "confirmed", "changed", "retired", "confirmed"]);
    let older_revision = || project.run("coverage /specification/2026-01-01 --format json").column("state");
    let in_older_revision = older_revision();
    assert_eq!(in_older_revision, ["untested"; 4]);

    project.commit().run("check --baseline HEAD").exits(0);
    for _ in 0..2 {
        project.run("build --no-site --allow-empty").exits(0);
        assert_eq!((standings(), older_revision()), (released.clone(), in_older_revision.clone()));
    }
    project.run("diff HEAD --fail-on regression").exits(0).omits("its entry changed");
    project.replace("spec/specification/draft/hubs.md", "## Hellos", "## Old hellos");
    project.run("build --no-site --allow-empty").exits(0);
    assert_eq!(standings(), ["changed", "changed", "changed", "retired", "confirmed"]);
}

/// The project of 0.1 with the lock and the other inputs that 0.2 added, on a branch `main`.
#[test]
fn each_command_flag_and_config_key_that_the_manual_of_0_2_showed_still_works() {
    let original = stored();
    original.copy(&Path::new(ROOT).join("tests/released/0.2-manual"), ".");
    original.commit().git("branch -M main");
    for line in original.read("commands.txt").lines().filter(|line| !line.starts_with('#')) {
        let ((status, command), project) = (line.split_once(' ').unwrap(), Project::empty());
        project.copy(&original.path(""), ".");
        // `check` exits with 1 on a broken config too, and so does a command that refuses its input.
        let run = project.run(command).omits("error[invalid-").omits("the input has");
        assert_eq!(run.status.to_string(), status, "{command}\n{}", run.all());
    }
}
