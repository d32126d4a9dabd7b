//! Every statement of a spec becomes a row. Then the spec is edited at seeded places.

use std::path::Path;

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use serde_json::{Value, json};

use crate::support::{LOCK, Project, ROOT, tree};

/// A project with a copy of one revision, and a row for each of its statements.
struct Edited {
    project: Project,
    pages: Vec<(String, String)>,
    rows: Vec<Value>,
}

impl Edited {
    fn new(revision: &Path) -> Self {
        let project = Project::with_page("");
        project.copy(revision, "spec");
        project.write("none/docs.json", "{}").write("none/a.mdx", "").run("new 1 --force --since none").exits(0);
        let pages =
            tree(revision).into_iter().map(|(name, bytes)| (format!("spec/{name}"), String::from_utf8(bytes).unwrap()));
        let mut edited = Self { project, pages: pages.collect(), rows: Vec::new() };
        edited.rows = edited.project.run("show 1 --format json").json()["rows"].as_array().unwrap().clone();
        assert!(edited.rows.len() > 15 && edited.rows.iter().all(|row| row["spec"]["standing"] == "confirmed"));
        edited
    }

    /// Applies `edit` to each line of each page.
    fn standings(&self, mut edit: impl FnMut(&str) -> String) -> Vec<String> {
        for (name, page) in &self.pages {
            self.project.write(name, page.lines().map(|line| edit(line) + "\n").collect::<String>());
        }
        let rows = self.project.run("show 1 --format json").exits(0).json()["rows"].take();
        rows.as_array().unwrap().iter().map(|row| row["spec"]["standing"].as_str().unwrap().to_owned()).collect()
    }

    fn is_confirmed_only_while_its_words_stand(&self) {
        let statements = || self.project.run("coverage / --format json").column("text");
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
        for round in 0..6 {
            if round == 3 {
                self.standings(str::to_owned);
                self.project.run("fix").exits(0);
                assert!(self.project.path(LOCK).exists());
            }
            let standings = self.standings(|line| change_a_word(line, &mut random));
            let left: std::collections::BTreeSet<String> = statements().iter().map(|text| words(text)).collect();
            let mut changed = 0;
            for (row, standing) in self.rows.iter().zip(standings) {
                let text = words(row["text"].as_str().unwrap());
                let stands = left
                    .iter()
                    .any(|statement| text.contains(statement.as_str()) || text.ends_with(last_words(statement)));
                changed += usize::from(!stands);
                assert!(stands || standing != "confirmed", "round {round}: {}", json!([row["text"], row["url"]]));
            }
            assert!(changed * 10 > self.rows.len(), "{changed}");
        }
        let restyled = |line: &str| {
            line.replace("**MUST**", "_MUST_").replace("](/", "](/moved/").replace("**SHOULD** ", "SHOULD  ")
        };
        assert!(self.standings(restyled).iter().all(|standing| standing == "confirmed"));
    }
}

fn words(text: &str) -> String {
    text.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A bullet or a cell is quoted with other words before it.
fn last_words(statement: &str) -> &str {
    statement.rsplit(": ").next().unwrap()
}

/// Drops, replaces or adds one plain word in half of the lines that have a keyword.
fn change_a_word(line: &str, random: &mut TestRng) -> String {
    let mut words: Vec<&str> = line.split(' ').collect();
    let plain: Vec<usize> = (1..words.len())
        .filter(|&at| words[at].len() > 1 && words[at].bytes().all(|byte| byte.is_ascii_lowercase()))
        .collect();
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    if !plain.is_empty() && (line.contains("MUST") || line.contains("SHOULD")) && below(2) == 0 {
        let at = plain[below(plain.len())];
        match below(3) {
            0 => drop(words.remove(at)),
            1 => words[at] = "owls",
            _ => words.insert(at, "unless idle,"),
        }
    }
    words.join(" ")
}

#[test]
fn in_the_example() {
    Edited::new(&Path::new(ROOT).join("example/spec/docs/specification/draft"))
        .is_confirmed_only_while_its_words_stand();
}

#[test]
#[ignore = "needs the MCP data"]
fn in_the_real_spec() {
    Edited::new(&crate::real_data::data().join("spec/docs/specification/draft"))
        .is_confirmed_only_while_its_words_stand();
}
