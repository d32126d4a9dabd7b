//! Keeps the manual in step with the binary.

use std::{collections::BTreeSet, path::Path};

use crate::support::{Project, ROOT, between, tree};

pub(crate) fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|gap: char| !gap.is_ascii_lowercase() && gap != '-');
    words
        .filter(|word| word.starts_with("--") && !word.starts_with("---") && word.len() > 2 && *word != "--help")
        .collect()
}

#[test]
fn the_command_reference_has_each_command_and_flag() {
    let (project, manual) = (Project::empty(), read("docs/commands.md"));
    let help = project.run("--help").stdout;
    let listed =
        between(&help, "Commands:\n", "\n\n").next().unwrap().lines().filter_map(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert_eq!(between(&manual, "\n## `", "`").collect::<Vec<_>>(), commands);

    let section = |heading: &str| manual.split(heading).nth(1).unwrap().split("\n## ").next().unwrap().to_owned();
    let inputs = section("## Inputs");
    for command in commands {
        let help = project.run(&format!("{command} -h")).says(&format!("Example:\n  sep-trace {command} ")).stdout;
        let own = section(&format!("## `{command}`"));
        let documented: BTreeSet<_> = flags(&own).into_iter().chain(flags(&inputs)).collect();
        assert!(
            flags(&help).is_subset(&documented) && flags(&own).is_subset(&flags(&help)),
            "{command}: {:?}",
            flags(&help)
        );
    }
    project.run("completions bash").exits(0).says("--allow-empty");
}

#[test]
fn the_findings_reference_has_each_code_at_its_level() {
    let log = Project::example().run("check --format sarif").json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let expected: Vec<String> = rules
        .iter()
        .map(|rule| {
            let (code, level) = (rule["id"].as_str().unwrap(), rule["defaultConfiguration"]["level"].as_str().unwrap());
            format!("[`{code}`](#{code}) | {level}")
        })
        .collect();
    let manual = read("docs/findings.md");
    let documented = manual
        .lines()
        .filter(|line| line.starts_with("| [`"))
        .map(|line| line.split(" | ").take(2).collect::<Vec<_>>().join(" | ")[2..].to_owned());
    assert_eq!(documented.collect::<Vec<_>>(), expected);
}

#[test]
fn links_in_the_manual_lead_somewhere() {
    let pages = tree(&Path::new(ROOT).join("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    for page in pages.chain(["README.md".to_owned()]) {
        for link in between(&read(&page), "](", ")").filter(|link| !link.starts_with("http") && !link.starts_with('#'))
        {
            assert!(
                Path::new(ROOT).join(&page).with_file_name(link.split('#').next().unwrap()).exists(),
                "{page}: {link}"
            );
        }
    }
}
