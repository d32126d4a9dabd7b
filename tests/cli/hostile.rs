//! Text from any input stays text in every output.

use serde_json::json;

use crate::support::{Project, SITE, TIME, follow_links, tree};

const HOSTILE: &str =
    "=1+1 </script><img src=x onerror=alert(1)> \"' <id> | @octocat ##[error] \u{1b}[31m [a](javascript:b)\n::error::x";

fn project() -> Project {
    let markdown = "<script>alert(1)</script>\n\n<a href=\"javascript:alert(1)\" onclick=\"alert(1)\" id='\"><img src=x>'>a</a> [b](javascript:alert(1)) ![c](data:x)";
    let escaped = HOSTILE.replace('<', "&lt;").replace('\n', " ");
    let project = Project::with_page(&format!(
        "---\ntitle: {}\n---\n## {escaped}\n\n{escaped} MUST be so.\n\n{markdown}",
        json!(HOSTILE)
    ));
    project.write("spec/seps/1-x.md", format!("# SEP-1: {escaped} {HOSTILE}\n\n- **Status**: {HOSTILE}\n"));
    project.rows(&[("/a", "It MUST be so.")]).built_rows("");
    project.commit();

    let row = |key: &str, text: &str| json!({ key: HOSTILE, "text": text, "issue": "javascript:alert(1)", "url": format!("{SITE}/a#{HOSTILE}"), HOSTILE: 1 });
    let rows = [
        row("check", &format!("{HOSTILE} SHOULD be so.")),
        row("excluded", HOSTILE),
        json!({ "check": "b", "text": "x", "url": "javascript:alert(1)" }),
    ];
    project.write("seps/sep-1.yaml", json!({ "sep": 1, "requirements": rows }).to_string());
    project.write("seps/topic.yaml", json!({ "topic": HOSTILE, "requirements": rows }).to_string());
    let check = |id: &str| json!({ "id": id, "status": "FAILURE", "errorMessage": HOSTILE, "details": { "token": "SECRET" }, "specReferences": [{ "id": HOSTILE, "url": "javascript:alert(1)" }] });
    project.write(
        &format!("results/{}-{TIME}/checks.json", HOSTILE.replace('/', "")),
        json!([check(HOSTILE), check(&HOSTILE.repeat(2))]).to_string(),
    );
    let text = json!(HOSTILE);
    project.append(
        "sep-trace.toml",
        &format!(
            "title = {text}\nnotice = {text}\n[[implementation]]\nname = {text}\nsource = {text}\nresults = 'results'\n"
        ),
    );
    project
}

#[test]
fn hostile_text_stays_text_in_the_site() {
    let project = project();
    project.run("build").exits(0);
    follow_links(&project.path("_site"));
    let files = tree(&project.path("_site"));
    assert!(String::from_utf8_lossy(&files["sep/1.html"]).contains("&lt;/script&gt;&lt;img"));
    for (name, text) in files.iter().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes))) {
        assert!(!text.contains("SECRET"), "{name}");
        let is_data = name.ends_with(".json") || name.ends_with(".csv");
        assert!(
            is_data
                || !["<img src=x", "<script>", "<id>", "onclick", "</script><"]
                    .iter()
                    .any(|markup| text.contains(markup)),
            "{name}"
        );
        assert!(!name.ends_with(".html") || text.contains("Content-Security-Policy"), "{name}");
    }
}

#[test]
fn hostile_text_stays_text_in_logs_markdown_and_csv() {
    let project = project();
    project.run("build").exits(0);
    let commands = [
        "build",
        "check",
        "check --format json",
        "check --format sarif",
        "show 1",
        "gate 1",
        "coverage",
        "diff HEAD",
        "fix --dry-run",
        "coverage --format csv",
    ];
    let markdown = ["check", "gate 1", "diff HEAD"].map(|command| format!("{command} --format markdown"));
    for command in commands.into_iter().chain(markdown.iter().map(String::as_str)).chain(["check --format github"]) {
        let status = i32::from(command.starts_with("check") || command.starts_with("gate"));
        let output =
            project.run(command).exits(status).says("octocat").omits("\u{1b}").omits("##[").omits("SECRET").all();
        let mut obeyed = output.lines().filter(|line| line.trim_start().starts_with("::"));
        assert!(obeyed.all(|line| command.ends_with("github") && line.contains(" file=")), "{command}:\n{output}");
    }
    for command in &markdown {
        let text = project.run(command).stdout;
        assert!(text.contains("octocat") && !text.contains("@octocat"), "{text}");
        for event in pulldown_cmark::Parser::new_ext(&text, pulldown_cmark::Options::ENABLE_TABLES) {
            use pulldown_cmark::{Event, Tag};
            let is_foreign_link =
                matches!(&event, Event::Start(Tag::Link { dest_url, .. }) if !dest_url.starts_with(SITE));
            let is_foreign_html = match &event {
                Event::Html(html) => {
                    html.trim() != "</details>" && html.trim() != "<details><summary>Other changes (4)</summary>"
                }
                Event::InlineHtml(html) => !["<del>", "</del>", "<ins>", "</ins>", "<br>"].contains(&&**html),
                _ => false,
            };
            assert!(!is_foreign_link && !is_foreign_html, "{command}: {event:?}");
        }
    }
    for csv in [project.run("coverage --format csv").stdout, project.read("_site/traceability.csv")] {
        let records: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect();
        assert!(
            records.iter().flatten().any(|cell| cell.starts_with("'=1+1"))
                && !records.iter().flatten().any(|cell| cell.starts_with('='))
        );
    }
}

#[test]
fn names_stay_inside_the_site_and_apart() {
    let project = Project::example();
    let names = ["../../x", "Tiny", "tiny", "index", "con", "日本語", &"long".repeat(100)];
    for (at, name) in names.iter().enumerate() {
        project.append(
            "sep-trace.toml",
            &format!("[[implementation]]\nname = '{name}'\nresults = 'example/results/tiny-server'\n"),
        );
        project.write(&format!("seps/t{at}.yaml"), format!("topic: '{name}'\n"));
    }
    let before = tree(&project.path("")).into_keys().collect::<Vec<_>>();
    project.run("build").exits(0);
    assert!(tree(&project.path("")).into_keys().filter(|name| !name.starts_with("_site/")).eq(before));
    let count = |folder: &str| {
        tree(&project.path(folder))
            .keys()
            .map(|name| name.to_lowercase())
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    };
    assert_eq!((count("_site/topic"), count("_site/implementation")), (names.len() + 1, names.len() + 4));
    follow_links(&project.path("_site"));
}
