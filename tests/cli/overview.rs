//! The overview's figures, against the data and against the entries that their links show.

use serde_json::Value;

use crate::support::{Project, TIME, between};

fn without_tags(html: &str) -> String {
    html.split('<').enumerate().map(|(at, part)| if at == 0 { part } else { part.split_once('>').unwrap().1 }).collect()
}

/// How many entries a link shows, and how many of them are passes.
fn entries(project: &Project, href: &str) -> (usize, usize) {
    let (file, anchor) = href.split_once('#').map_or((href, None), |(file, anchor)| (file, Some(anchor)));
    let stem = file.split('.').next().unwrap();
    let later = (2..).map(|part| format!("_site/{stem}.{part}.html")).take_while(|name| project.path(name).exists());
    let pages: String =
        [format!("_site/{stem}.html")].into_iter().chain(later).map(|name| project.read(&name)).collect();
    let (open, close) = match anchor {
        Some(anchor) => (format!("<section id=\"{anchor}\">"), "</section>"),
        None => ("<main".to_owned(), "</main>"),
    };
    let shown: String = between(&pages, &open, close).collect();
    let classes: Vec<&str> =
        between(&shown, "class=\"", "\"").filter(|class| class.split(' ').any(|each| each == "entry")).collect();
    let all = if file.starts_with("list/") { shown.matches("<li>").count() } else { classes.len() };
    (all, classes.iter().filter(|class| **class == "entry pass").count())
}

/// Holds each linked figure against its entries, and against the manifest or `coverage`. Returns how many there are.
pub(crate) fn check_figures(project: &Project, manifest: &Value, coverage: impl Fn(&str) -> Value) -> usize {
    let all = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let files = || ["seps", "topics"].iter().filter_map(|kind| manifest[kind].as_object()).flat_map(|all| all.values());
    let checks: Vec<Value> = files().flat_map(|file| all(&file["requirements"])).collect();
    let rows: Vec<Value> = files().flat_map(|file| all(&file["excluded"])).chain(checks.clone()).collect();
    let ids: Vec<Value> = checks.iter().cloned().chain(all(&manifest["undeclared"])).collect();
    let count = |items: &[Value], test: &dyn Fn(&Value) -> bool| items.iter().filter(|item| test(item)).count();
    let is_exercised = |row: &Value| {
        row["results"]
            .as_object()
            .unwrap()
            .values()
            .any(|verdict| ["pass", "warn", "fail"].map(Value::from).contains(verdict))
    };
    let having = |standing: &str| count(&rows, &|row| row["spec"]["standing"] == standing);

    let mut statements = std::collections::BTreeMap::new();
    let page = project.read("_site/index.html");
    let figures: Vec<&str> = between(&page, "<a class=\"figure", "</a>").collect();
    for figure in &figures {
        let (href, text) =
            (between(figure, "href=\"", "\"").next().unwrap(), without_tags(figure.split_once('>').unwrap().1));
        let numbers: Vec<usize> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
        let (shown, passed) = entries(project, href);
        let (stem, anchor) = href.split_once(".html").map(|(stem, rest)| (stem, rest.trim_start_matches('#'))).unwrap();
        let names = all(&manifest["implementations"]).into_iter().map(|each| each["name"].as_str().unwrap().to_owned());
        let whose = names
            .into_iter()
            .find(|name| stem == format!("implementation/{}", name.replace('.', "-")))
            .unwrap_or_default();
        let is_its = |score: &&Value| {
            score["implementation"] == *whose
                && format!("{}-{}", score["revision"], score["leg"]).replace('"', "") == anchor
        };
        let scores = all(&manifest["scores"]);
        if anchor.ends_with("-server") || anchor.ends_with("-client") {
            let score = scores
                .iter()
                .find(is_its)
                .map(|score| [&score["passed"], &score["total"]].map(|n| n.as_u64().unwrap() as usize));
            assert_eq!(score.unwrap_or([0, shown]), [passed, shown], "{href}");
            assert!(numbers == [passed, shown] || numbers == [shown - passed], "{text} at {href}");
            continue;
        }
        assert_eq!(numbers[0], shown, "{text} at {href}");
        let mut of_statements = |list: &str| {
            let (revision, state) = list.strip_suffix("-with-a-row").map(|name| (name, "")).or(list.rsplit_once('-'))?;
            let counted = all(statements.entry(revision.to_owned()).or_insert_with(|| coverage(revision)))
                .into_iter()
                .filter(|each| each["level"] != "MAY")
                .collect::<Vec<_>>();
            let fits =
                |each: &Value| if state.is_empty() { each["state"] != "uncovered" } else { each["state"] == state };
            Some(vec![count(&counted, &fits), counted.len()])
        };
        let expected = match (stem.strip_prefix("list/").unwrap_or(stem), anchor) {
            ("checks-exercised", _) => Some(vec![count(&checks, &is_exercised), checks.len()]),
            ("checks-not-exercised", _) => Some(vec![count(&checks, &|row| !is_exercised(row))]),
            (list, _) if list.starts_with("quotes-") => Some(vec![having(&list[7..]), rows.len()]),
            ("drift", "changed" | "gone" | "unconfirmed") => Some(vec![having(anchor)]),
            ("undeclared", _) => Some(vec![count(&ids[checks.len()..], &|id| id["logLine"].is_null())]),
            (_, "violations") => Some(vec![count(&ids, &|id| id["violations"][&whose] == "fail")]),
            (_, "warnings") => Some(vec![count(&ids, &|id| id["violations"][&whose] == "warn")]),
            (_, "passed") => Some(vec![count(&ids, &|id| id["results"][&whose] == "pass")]),
            (_, "untestable") => Some(vec![count(&ids, &|id| id["results"][&whose] == "untestable")]),
            (list, _) if list.starts_with("draft-") || list.starts_with("20") => of_statements(list),
            _ => None,
        };
        assert!(
            expected.as_ref().is_none_or(|expected| expected.starts_with(&numbers)),
            "{text} at {href}: {expected:?}"
        );
    }
    figures.len()
}

#[test]
fn every_figure_is_what_the_data_and_its_link_hold() {
    let project = Project::example();
    project.run("build").exits(0);
    let coverage = |revision: &str| project.run(&format!("coverage /specification/{revision} --format json")).json();
    assert!(check_figures(&project, &project.manifest(), coverage) > 40);
}

fn spotless() -> Project {
    let project = Project::with_page("Keys MUST rotate.");
    project.rows(&[("/a", "Keys MUST rotate.")]).results("s", &[("sep-1-c0", "SUCCESS")]);
    project.append("sep-trace.toml", "[[implementation]]\nname = 'i'\nresults = 'results'\n");
    project
}

#[test]
fn nothing_needs_attention_only_when_all_was_read_run_checked_and_passed() {
    type Spoiler = fn(&Project) -> &Project;
    let spoilers: [(&str, Spoiler); 7] = [
        ("Nothing: all inputs were read", |project| project),
        ("1 expected failure", |project| {
            project.results("s", &[("sep-1-c0", "FAILURE")]).write("known.yml", "client: [s]");
            project.append("sep-trace.toml", "baselines = 'known.yml'")
        }),
        ("This build had no spec", |project| project.replace("sep-trace.toml", "spec =", "# spec =")),
        ("1 result skipped", |project| project.results("s", &[("sep-1-c0", "SKIPPED")])),
        ("1 scenario that left no results", |project| project.write(&format!("results/t-{TIME}/log"), "")),
        ("1 warning about the input files", |project| project.append("seps/sep-1.yaml", "    exluded: x\n")),
        ("MUSTs and SHOULDs without a row", |project| project.append("spec/a.mdx", "\n\nIds MUST differ.")),
    ];
    for (at, (concern, spoil)) in spoilers.into_iter().enumerate() {
        let project = spotless();
        spoil(&project).run("build").exits(0);
        let page = without_tags(&project.read("_site/index.html"));
        assert!(page.contains(concern) && page.contains("Nothing:") == (at == 0), "{concern}");
        assert_eq!(project.read("_site/implementation/i.html").contains("violates nothing"), [0, 5, 6].contains(&at));
    }
}

#[cfg(unix)]
#[test]
fn an_implementation_with_unread_results_gets_a_caution() {
    let project = spotless();
    std::os::unix::fs::symlink(project.path("spec"), project.path("results/elsewhere")).unwrap();
    project.run("build").exits(0);
    let page = project.read("_site/implementation/i.html");
    assert!(page.contains("were not read") && !page.contains("violates nothing"));
}

#[test]
fn a_closed_proposal_is_not_counted() {
    let project = Project::example();
    project.write("example/spec/seps/90-no.md", "# SEP-90: No\n\n- **Status**: Rejected\n");
    project.run("build").exits(0).says("SEPs ready                        1 of 3");
    assert!(project.read("_site/list/seps-closed.html").contains("SEP-90"));
}
