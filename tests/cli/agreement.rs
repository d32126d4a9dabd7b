//! Every output gives the same answer to the same question.

use std::collections::BTreeMap;

use proptest::{collection::vec, option, prelude::*, sample::select};
use serde_json::Value;

use crate::{
    properties,
    support::{Project, SITE, between, column},
};

const REVISIONS: [&str; 3] = ["2025-01-01", "2026-01-01", "draft"];
const SCENARIOS: [&str; 3] = ["a", "b", "extra"];
const CHECKS: usize = 4;

/// A small project with one topic and one implementation. Each list of `CHECKS` items has one item for each check.
#[derive(Debug, Clone)]
struct Setup {
    /// The revision that each row is limited to.
    limited_to: Vec<Option<&'static str>>,
    /// Whether each row paraphrases its sentence.
    is_reworded: Vec<bool>,
    is_cited: bool,
    claimed: Option<&'static str>,
    baseline: Vec<&'static str>,
    runs: Vec<ScenarioRun>,
}

/// A run's revision folder, its scenario, and a status for each check. The last id has no row.
type ScenarioRun = (Option<&'static str>, &'static str, Vec<Option<&'static str>>);

fn setup() -> impl Strategy<Value = Setup> {
    let revision = |chance| option::weighted(chance, select(&REVISIONS[..]));
    let status = option::of(select(&["SUCCESS", "SUCCESS", "SUCCESS", "FAILURE", "WARNING", "SKIPPED"][..]));
    let run = (revision(0.8), select(&SCENARIOS[..]), vec(status, CHECKS + 1));
    let baseline = vec(select(&["a", "b:c0", "b:c1", "extra"][..]), 0..3);
    (
        vec(revision(0.2), CHECKS),
        vec(prop::bool::weighted(0.2), CHECKS),
        any::<bool>(),
        revision(0.6),
        baseline,
        vec(run, 1..6),
    )
        .prop_map(|(limited_to, is_reworded, is_cited, claimed, baseline, runs)| Setup {
            limited_to,
            is_reworded,
            is_cited,
            claimed,
            baseline,
            runs,
        })
}

fn rule(at: usize) -> String {
    [
        "A relay MUST drop stale frames.",
        "Keys SHOULD rotate every day.",
        "Ids MUST be unique values.",
        "Peers MUST sign each hello.",
    ][at]
        .to_owned()
}

impl Setup {
    fn write(&self) -> Project {
        let project = Project::empty();
        let claimed = self.claimed.map_or(String::new(), |revision| format!("revisions = '{revision}'"));
        let implementation = format!("name = 'sdk'\nresults = 'results'\nbaselines = 'known.yaml'\n{claimed}");
        project.write(
            "sep-trace.toml",
            format!("spec = '{SITE}=spec'\ncode = 'src'\n[[implementation]]\n{implementation}"),
        );
        project.write("known.yaml", format!("server: {:?}", self.baseline));
        let page: Vec<String> =
            (0..CHECKS).map(rule).chain(["Logs MUST be kept.\n\nLogs MAY be zipped.".into()]).collect();
        for revision in REVISIONS {
            project.write(&format!("spec/specification/{revision}/wire.md"), page.join("\n\n"));
        }
        let not_scored = "not_scored: [{scenario: extra, leg: server, reason: extension}]";
        project.write("requirements/2026-01-01.yaml", format!("server: [a]\n{not_scored}"));
        project.write("requirements/draft.yaml", "server: [a, b]");

        let url = format!("{SITE}/specification/draft/wire.md");
        let mut rows = format!("topic: wire\nspec_url: {url}\nrequirements:\n");
        for at in 0..CHECKS {
            let text = if self.is_reworded[at] { rule(at).replace('.', " at once.") } else { rule(at) };
            rows += &format!("  - check: c{at}\n    text: {text}\n");
            rows.extend(self.limited_to[at].map(|revision| format!("    revisions: ['{revision}']\n")));
        }
        project.write("seps/wire.yaml", rows);
        project.write(
            "src/log.rs",
            if self.is_cited { format!("//= {url}\n//# Logs MUST be kept.\n") } else { String::new() },
        );
        for (revision, scenario, statuses) in &self.runs {
            let ids: Vec<String> = (0..=CHECKS).map(|at| format!("c{at}")).collect();
            let mut checks: Vec<_> =
                ids.iter().zip(statuses).filter_map(|(id, status)| Some((&**id, (*status)?))).collect();
            checks.push(("alive", "SUCCESS"));
            project.results(&format!("{}/server-{scenario}", revision.unwrap_or("any")), &checks);
        }
        project
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The number just before the first occurrence of a word, or 0 if the word does not occur.
fn number_before(text: &str, word: &str) -> usize {
    let before = text.split_once(word).map_or("0", |(before, _)| before.trim_end());
    before.rsplit(|each: char| !each.is_ascii_digit()).next().unwrap().parse().unwrap()
}

/// The CSS class and the verdict in each line of the matrix, by check id.
fn matrix_cells(html: &str) -> BTreeMap<&str, (&str, &str)> {
    let cell = |line| {
        let id = between(line, "\">", "</a>").find_map(|link| link.rsplit('>').next()).unwrap();
        (id, between(line, "<td class=\"", "<").next().unwrap().trim_end().split_once("\">").unwrap())
    };
    between(html, "<th scope=\"row\"><a ", "</tr>").map(cell).collect()
}

proptest! {
    #![proptest_config(properties::config())]

    #[test]
    fn all_outputs_agree(setup in setup()) {
        let project = setup.write();
        let summary = project.run("build").exits(0).all();
        let manifest = project.manifest();
        let rows = manifest["topics"]["wire"]["requirements"].as_array().unwrap();
        let all_ids = || rows.iter().chain(manifest["undeclared"].as_array().unwrap());
        let is_violation = |row: &&Value| row["violations"]["sdk"] == "fail";
        let is_confirmed = |row: &Value| row["spec"]["standing"] == "confirmed";

        // Each check's verdict.
        let (csv, matrix) = (project.read("_site/traceability.csv"), project.read("_site/matrix.html"));
        let (cells, shown) = (matrix_cells(&matrix), project.run("show wire --format json").json());
        for (at, row) in rows.iter().enumerate() {
            let (verdict, result) = (text(&row["results"]["sdk"]), &shown["rows"][at]["results"][0]);
            let (class, cell) = cells[text(&row["check"])];
            let in_csv = csv.lines().nth(at + 1).unwrap().rsplit(',').next().unwrap();
            prop_assert_eq!([cell, in_csv, text(&result["verdict"])], [verdict; 3]);
            prop_assert_eq!([class == "fail", result["violation"] == true], [is_violation(&row); 2]);
            prop_assert_eq!(class == "pass", verdict == "pass" && is_confirmed(row));
        }

        // The implementation's violations and scores.
        let (violations, score) = (all_ids().filter(is_violation).count(), project.run("score --fail-on unexpected"));
        let badge = project.read("_site/badges/implementation-sdk.svg");
        prop_assert_eq!([number_before(&summary, " violation"), number_before(&badge, " violation")], [violations; 2]);
        prop_assert_eq!(cells.values().filter(|(class, _)| *class == "fail").count(), violations);
        if let Some(scores) = manifest.get("scores") {
            // The manifest holds no messages.
            let mut printed = project.run("score --format json").json();
            for each in printed.as_array_mut().unwrap() {
                each.as_object_mut().unwrap().remove("commonFailures");
            }
            prop_assert_eq!(&printed, scores);
            prop_assert_eq!(number_before(&score.stdout, " violation"), violations);
            prop_assert!(violations == 0 || score.status == 1);
        } else {
            prop_assert_ne!(score.status, 0);
        }

        // The topic's gate, on its page and on its badge.
        let gate = project.run("gate wire --format json").json();
        let having = |verdict: &str| rows.iter().filter(|row| row["results"]["sdk"] == verdict).count();
        let passing = format!("{} of {} pass on sdk", having("pass"), CHECKS - having("n/a"));
        let (page, badge) = (project.read("_site/topic/wire.html"), project.read("_site/badges/topic-wire.svg"));
        let reason = text(&gate["items"][2]["reason"]);
        prop_assert!(reason.starts_with(&passing) && page.contains(reason) && badge.contains(&passing));
        let violated = rows.iter().filter(is_violation).count();
        prop_assert_eq!(column(&gate["items"][2]["rows"], "why").iter().filter(|why| why.starts_with("violates")).count(), violated);
        prop_assert_eq!(number_before(&badge, " fail"), violated);
        prop_assert_eq!(gate["items"][2]["state"] == "met", having("pass") == CHECKS);

        // Each statement's state.
        let states = project.run("coverage /specification/draft --format json").column("state");
        let terminal = project.run("coverage /specification/draft").stdout;
        let printed = terminal.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   "));
        prop_assert_eq!(printed.map(|line| line.split_whitespace().next().unwrap()).collect::<Vec<_>>(), states.clone());
        let spec_page = project.read("_site/spec/draft-wire.html");
        let marked: Vec<_> = between(&spec_page, "<span class=\"statement ", ">").filter_map(|tag| tag.split_once("\" id=")?.0.split(' ').next()).collect();
        prop_assert_eq!(&marked[..=CHECKS], &states[..=CHECKS]);
        prop_assert_eq!(states[CHECKS] == "cited", setup.is_cited);

        // What `diff` calls a new violation, against the same project with every run passing.
        let mut clean = setup.clone();
        clean.runs.iter_mut().for_each(|(.., statuses)| statuses.fill(Some("SUCCESS")));
        let clean = clean.write();
        clean.run("build --no-site").exits(0);
        project.write("old.json", clean.read("seps/traceability.json"));
        prop_assert_eq!(project.run("diff old.json").stdout.matches(", a violation").count(), violations);
    }
}

fn relay() -> Project {
    let project = Project::with_page("A relay MUST drop stale frames.");
    project.rows(&[("/a", "A relay MUST drop stale frames.")]);
    project.append("sep-trace.toml", "[[implementation]]\nname = 'sdk'\nresults = 'results'\n");
    project
}

#[test]
fn an_expected_failure_beside_a_warning_is_one_expected_failure_and_one_warning() {
    let project = relay();
    project.append("sep-trace.toml", "baselines = 'known.yaml'").write("known.yaml", "server: [old]");
    project.results("server-old", &[("sep-1-c0", "FAILURE")]).results("server-new", &[("sep-1-c0", "WARNING")]);
    project.run("build").says("0 violations, 1 warning; other failures: 1 expected");
    project.run("show sep-1-c0").says("fail (expected, warns in another run)");
    project.run("gate 1").exits(1).says("1 check failed without a violation");
    assert_eq!(matrix_cells(&project.read("_site/matrix.html"))["sep-1-c0"], ("excused", "fail"));
}

#[test]
fn a_run_at_an_unclaimed_revision_shows_under_that_revision_alone() {
    let project = relay();
    project.append("sep-trace.toml", "revisions = '2026-01-01'").write("requirements/draft.yaml", "server: [a]");
    project
        .results("2026-01-01/server-a", &[("sep-1-c0", "SUCCESS")])
        .results("draft/server-a", &[("sep-1-c0", "FAILURE")]);
    project.run("build").says("1 pass").omits("not claimed");
    project.run("gate 1 --complete").exits(0);
    assert_eq!(matrix_cells(&project.read("_site/matrix.html"))["sep-1-c0"], ("pass", "pass"));
    assert_eq!(matrix_cells(&project.read("_site/matrix-draft.html"))["sep-1-c0"], ("excused", "fail"));
}

#[test]
fn a_badge_gives_no_score_to_a_leg_that_was_not_run() {
    let project = relay();
    project
        .write("requirements/draft.yaml", "server: [a]\nclient: [b]")
        .results("draft/server-other", &[("x", "SUCCESS")]);
    project.run("build").exits(0);
    assert!(project.read("_site/badges/implementation-sdk.svg").contains("sdk: not run for draft"));
    project.results("draft/server-a", &[("x", "SUCCESS")]).run("build").exits(0);
    assert!(project.read("_site/badges/implementation-sdk.svg").contains("sdk: 1 of 1 for draft, client not run"));
}

#[test]
fn a_closed_proposal_does_not_meet_the_gate() {
    for status in ["Rejected", "Withdrawn", "Superseded"] {
        let project = relay();
        project.results("server-a", &[("sep-1-c0", "SUCCESS")]).run("gate 1 --complete").exits(0);
        project.write("spec/seps/1-drop.md", format!("# SEP-1: Drop\n\n- **Status**: {status}\n"));
        project.run("gate 1 --complete").exits(1).says(&format!("its status is {status}"));
    }
}

#[test]
fn each_keyword_of_a_sentence_needs_a_row() {
    let project = relay();
    project.write("spec/a.mdx", "Relays MAY batch frames, SHOULD log all frames and MUST sign each of them.");
    project.results("server-a", &[("sep-1-c0", "SUCCESS")]);
    let state = |rows: &[(&str, &str)]| project.rows(rows).run("coverage --format json").column("state").remove(0);
    let (log, sign) = ("Relays ... SHOULD log all frames ...", "Relays ... MUST sign each of them.");
    assert_eq!(state(&[("/a", log)]), "uncovered");
    assert_eq!(state(&[("/a", log), ("/a", sign)]), "untested");
    project.results("server-b", &[("sep-1-c1", "SUCCESS")]);
    assert_eq!(state(&[("/a", log), ("/a", sign)]), "checked");
}

#[test]
fn diff_finds_drift_in_a_new_row_only_where_check_does() {
    let project = Project::with_page("A relay MUST drop stale frames.");
    project.write("spec/b.mdx", "Keys MUST rotate every day.");
    let first = ("/b", "Keys MUST rotate every day.");
    project.rows(&[first]).built_rows("");
    project
        .commit()
        .rows(&[first, ("/a", "A relay MUST drop stale frames. / Keys MUST rotate every day.")])
        .built_rows("");
    project.run("check").exits(0);
    project.run("diff HEAD --fail-on regression").exits(0);
}

#[test]
fn build_counts_the_links_that_fix_updates() {
    let project = Project::with_page(
        "## Old\n\nText.\n\n## New\n\nKeys MUST rotate every day, unless they are pinned.\n\nIds MUST be unique.",
    );
    project.rows(&[("/a#old", "Ids MUST be unique."), ("/a#gone", "Keys MUST rotate every day")]);
    let links = number_before(&project.run("build --allow-empty").all(), " link");
    assert_eq!(number_before(&project.run("fix").all(), " row"), links);
    assert_ne!(links, 0);
}
