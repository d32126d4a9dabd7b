//! Acts out the manual's examples, so that their output stays true.
//!
//! A code block with `title="PATH"` is that file, or, as a `diff`, a change to it. A `console` block is commands with what
//! they print, where a line `…` stands for any lines. Other blocks are only shown.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::{
    docs::read,
    support::{BINARY, Project, Run, between},
};

enum Step {
    File { path: String, text: String },
    Change { path: String, old: String, new: String },
    Commands(String),
}

fn steps(markdown: &str) -> Vec<Step> {
    let (mut events, mut steps) = (Parser::new(markdown), Vec::new());
    while let Some(event) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let pieces = events.by_ref().map_while(|event| if let Event::Text(text) = event { Some(text) } else { None });
        let text: String = pieces.map(|piece| piece.to_string()).collect();
        let side = |other: char| -> String {
            let own = text.lines().filter(|line| !line.starts_with(other));
            own.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        steps.extend(match between(&info, "title=\"", "\"").next().map(str::to_owned) {
            Some(path) if info.starts_with("diff") => Some(Step::Change { path, old: side('+'), new: side('-') }),
            Some(path) => Some(Step::File { path, text }),
            None => (&*info == "console").then_some(Step::Commands(text)),
        });
    }
    steps
}

fn take(step: &Step, project: &Project) {
    match step {
        Step::File { path, text } => _ = project.write(path, text),
        Step::Change { path, old, new } => _ = project.replace(path, old, new),
        Step::Commands(text) => {
            for exchange in format!("\n{}", text.trim_end()).split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let printed = shell(project, command);
                let pattern = wildmatch::WildMatchPattern::<'…', '\0'>::new(&shown.trim().replace("…\n", "…"));
                assert!(pattern.matches(&printed), "$ {command}\n{printed}\n\nThe manual shows:\n{shown}");
            }
        }
    }
}

fn shell(project: &Project, command: &str) -> String {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut shell = project.command("bash");
    shell.args(["-c", &format!("exec 2>&1; {command}")]);
    shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap())).env("GIT_CONFIG_GLOBAL", "/dev/null");
    for role in ["AUTHOR", "COMMITTER"] {
        let identity = [("NAME", "Test"), ("EMAIL", "test@example.org"), ("DATE", "2026-09-14T06:00:00Z")];
        shell.envs(identity.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
    }
    Run::of(&mut shell).stdout.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_tutorial_shows_what_the_commands_print() {
    let (project, steps) = (Project::empty(), steps(&read("docs/getting-started.md")));
    assert!(steps.iter().filter(|step| matches!(step, Step::Commands(_))).count() > 3);
    steps.iter().for_each(|step| take(step, &project));
}

/// The page starts with a clean project. The last block under each code is the mend, and those before it are the cause.
#[test]
fn each_finding_is_there_before_its_mend_and_gone_after_it() {
    let manual = read("docs/findings.md");
    let mut sections = manual.split("\n### `");
    let clean = Project::empty();
    steps(sections.next().unwrap()).iter().for_each(|step| take(step, &clean));
    let codes = |project: &Project| project.run("check --baseline seps/traceability.json --format json").column("code");
    assert_eq!(codes(&clean), [""; 0]);

    let mut shown = Vec::new();
    for section in sections {
        let (code, project) = (section.split('`').next().unwrap().to_owned(), Project::empty());
        project.copy(&clean.path(""), ".");
        let steps = steps(section);
        let (mend, causes) = steps.split_last().unwrap_or_else(|| panic!("{code} has no example"));
        causes.iter().for_each(|step| take(step, &project));
        // A change that stands alone shows its cause too.
        match mend {
            Step::Change { path, old, .. } if !project.path(path).exists() => _ = project.write(path, old),
            Step::Change { path, old, new } if causes.is_empty() => _ = project.replace(path, new, old),
            _ => {}
        }
        assert!(codes(&project).contains(&code), "no {code} before its mend, but {:?}", codes(&project));
        take(mend, &project);
        assert!(!codes(&project).contains(&code), "{code} outlives its mend");
        shown.push(code);
    }
    let mut listed: Vec<&str> = between(&manual, "\n| [`", "`").collect();
    listed.sort_unstable();
    shown.sort_unstable();
    assert_eq!(shown, listed);
}
