//! What users stored with a release opens in this one. `tests/released/` holds each release's example as it was.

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
