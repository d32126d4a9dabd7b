//! The site's links, figures, size and options. `tests/browser` walks it in a browser.

use serde_json::json;

use crate::support::{BINARY, Project, Run, SITE, between, follow_links, tree};

#[test]
fn every_link_works_under_a_subpath() {
    let project = Project::example();
    project.run("build").exits(0);
    assert!(follow_links(&project.path("_site")) > 300);
    assert_eq!(project.read("_site/traceability.json"), project.read("seps/traceability.json"));
}

#[test]
fn unchecked_is_not_green() {
    let project = Project::empty();
    project
        .rows(&[("/a", "It MUST be so.")])
        .results("s", &[("sep-1-c0", "SUCCESS")])
        .run("build --results results")
        .exits(0)
        .says("no quote was checked");
    assert!(project.read("_site/index.html").contains("This build had no spec"));
    assert!(
        project.read("_site/sep/1.html").contains("state unverified")
            && project.read("_site/badges/sep-1.svg").contains("1 of 1 pass on results, 1 in doubt")
    );
    follow_links(&project.path("_site"));
}

#[test]
fn a_link_that_the_site_lacks_goes_to_the_live_spec() {
    let project = Project::with_page(
        "## B\n\n[1](#b) [2](#c) [3](other) [4](/nowhere) ![5](/i.png) **It MUST** be *so. And* so on.",
    );
    project.write("spec/other.mdx", "Text.").rows(&[("/a", "It MUST be so.")]).run("build --allow-empty").exits(0);
    insta::assert_snapshot!(
        between(&project.read("_site/spec/a.html"), "<article class=\"prose\">", "</article>").next().unwrap()
    );
}

#[test]
fn no_page_grows_with_the_project() {
    let largest_page = |copies: usize| {
        let project = Project::with_page("Text.");
        for sep in 0..copies {
            let rows: String = (0..3).map(|at| format!("  - {{check: c{sep}-{at}, text: Owls MUST hoot {sep} times., url: 'https://spec.example/p{sep}'}}\n")).collect();
            project
                .write(&format!("seps/sep-{sep}.yaml"), format!("requirements:\n{rows}"))
                .write(&format!("spec/p{sep}.mdx"), "Keys MUST rotate.");
        }
        project.run("build --allow-empty").exits(0);
        follow_links(&project.path("_site"));
        tree(&project.path("_site"))
            .iter()
            .filter(|(name, _)| name.ends_with(".html"))
            .map(|(_, bytes)| bytes.len())
            .max()
            .unwrap()
    };
    assert!(largest_page(1240) * 10 < largest_page(620) * 11);
}

#[test]
fn history_shows_a_trend_unless_the_clone_is_shallow() {
    let project = Project::example();
    let has_trend = |project: &Project| {
        project.run("build --history").exits(0);
        project.read("_site/index.html").contains("<polyline")
    };
    assert!(!has_trend(&project) && project.read("_site/index.html").contains("git has no earlier version"));
    project.commit().run("fix --retire sep-27-cursor-lifetime").exits(0);
    project.run("build").exits(0);
    assert!(has_trend(project.commit()));

    // The history goes on where the folder moves, and a line ends where the reference changes.
    project.git("mv seps rows");
    project.replace("sep-trace.toml", "spec =", "seps = 'rows'\nspec =").commit();
    project.replace("sep-trace.toml", "name = \"modern-server\"", "name = \"newer-server\"");
    assert!(has_trend(&project));
    let page = project.read("_site/index.html");
    assert_eq!([page.matches("<circle").count(), page.matches("<polyline").count()], [3 * 4, 2 + 2 + 1]);

    let shallow = Project::empty();
    Run::of(shallow.command("git").args(["clone", "-q", "--depth=1", "--no-local"]).arg(project.path("")).arg("."))
        .exits(0);
    assert!(!has_trend(&shallow) && shallow.read("_site/index.html").contains("clone has only part"));
}

#[test]
fn users_can_override_a_template_and_add_a_stylesheet() {
    let project = Project::example();
    project
        .replace("sep-trace.toml", "spec =", "templates = 'theme'\nstylesheet = 'theme/own.css'\nspec =")
        .write("theme/own.css", "@import 'own.css'; @font-face { src: url(../our.woff2?v=1), url(../sep-trace.toml) }");
    project.write("our.woff2", "font").write("theme/img/logo.png", "logo").write("theme/notes.txt", "private");
    project
        .write("theme/layout.html", "{% extends 'default/layout.html' %}{% block footer %}Our footer{% endblock %}")
        .run("build")
        .exits(0);
    let page = project.read("_site/sep/42.html");
    assert!(page.contains("Our footer") && page.contains("../custom.css") && page.contains("Remove sessions"));
    follow_links(&project.path("_site"));
    assert!(project.read("_site/custom.css").contains("url(custom-2.woff2?v=1), url(../sep-trace.toml)"));
    assert_eq!([project.read("_site/custom-2.woff2"), project.read("_site/img/logo.png")], ["font", "logo"]);
    assert!(!project.path("_site/notes.txt").exists());

    project.write("theme/drift.html", "\n{{ broken").run("build").exits(1).says("theme/drift.html:2");
    assert_eq!(project.read("_site/sep/42.html"), page);
}

#[test]
fn the_page_the_csv_and_the_manifest_agree() {
    let project = Project::empty();
    project.rows(&[("/a", "It MUST be so.")]);
    project.results("one/s", &[("sep-1-c0", "SUCCESS"), ("sep-1-first", "SUCCESS")]);
    project
        .results("two/s", &[("sep-1-second", "SUCCESS")])
        .run("build --results results/one --results results/two")
        .exits(0);
    let page = project.read("_site/sep/1.html");
    assert!(page.contains("state unverified") && project.read("_site/traceability.csv").contains(",unverified,"));
    assert_eq!(project.manifest()["seps"]["1"]["untracked"], json!(["sep-1-first"]));
    assert!(page.contains("sep-1-first") && !page.contains("sep-1-second"));
}

#[test]
fn each_command_on_a_page_runs_as_it_is_shown() {
    let project = Project::example();
    std::fs::remove_file(project.path("sep-trace.toml")).unwrap();
    std::fs::rename(project.path("example"), project.path("our data")).unwrap();
    let flags = ["--spec", "https://relay.example.org=our data/spec", "--results", "our data/results/tiny-server"];
    Run::of(project.command(BINARY).arg("build").args(flags)).exits(0);
    let pages = ["drift.html", "undeclared.html"].map(|name| project.read(&format!("_site/{name}"))).concat();
    let commands: Vec<&str> = between(&pages, ">sep-trace ", "<").collect();
    assert!(commands.len() > 10);
    project.commit();
    for command in commands {
        let line = format!("\"$0\" {}", htmlize::unescape(command));
        Run::of(project.command("bash").args(["-c", &line, BINARY])).exits(0);
        project.git("reset -q --hard");
        project.git("clean -qfd");
    }
}

#[test]
fn a_badge_is_xml_with_any_name_and_green_only_when_all_passes() {
    let project = Project::with_page("Keys MUST rotate.");
    project.rows(&[("/a", "Keys MUST rotate.")]).write("seps/sep-2.yaml", "sep: 2\n");
    let name = "<a & \\\"b\\\">\\u0001\\uffff ]]> 名";
    project.append("sep-trace.toml", &format!("[[implementation]]\nname = \"{name}\"\nresults = 'results'\n"));
    let green = |status: &str| {
        project.results("s", &[("sep-1-c0", status)]).run("build").exits(0);
        let badges = tree(&project.path("_site/badges"));
        for svg in badges.values().map(|bytes| std::str::from_utf8(bytes).unwrap()) {
            assert!(!svg.contains(['\u{1}', '\u{ffff}']) && !svg.contains("]]>"), "{svg}");
            let mut reader = quick_xml::Reader::from_str(svg);
            while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
        }
        badges.values().map(|svg| String::from_utf8_lossy(svg).contains("#1a7f37")).collect::<Vec<_>>()
    };
    assert_eq!(green("SUCCESS"), [true, true, false]);
    assert!(project.read("_site/badges/sep-2.svg").contains("no checks"));
    for status in ["FAILURE", "WARNING", "SKIPPED"] {
        assert_eq!(green(status), [false; 3]);
    }
}

#[test]
fn no_scenario_of_a_failure_is_dropped_in_silence() {
    let project = Project::with_page("Keys MUST rotate.");
    project.rows(&[("/a", "Keys MUST rotate.")]);
    for at in 10..54 {
        project.results(&format!("s{at}"), &[("sep-1-c0", "FAILURE")]);
    }
    project.run("build --results results").exits(0);
    assert!(project.read("_site/implementation/results.html").contains("client:s49 and 4 more"));
}

#[test]
fn a_section_shows_the_checks_that_cite_it_and_offers_distinct_ids() {
    let project =
        Project::with_page("## A\n\nKeys MUST rotate.\n\n## B\n\nIds MUST differ.\n\n## C\n\nIds MUST differ.");
    let check =
        json!([{"id": "x", "status": "SUCCESS", "specReferences": [{"id": "b", "url": format!("{SITE}/a#b")}]}]);
    project.rows(&[("/a", "Keys MUST rotate.")]).write("results/s/checks.json", check.to_string());
    project.run("build --results results").exits(0);
    let page = project.read("_site/spec/a.html");
    assert!(page.contains("B</h2><details class=\"citing\"><summary>1 check without a row links to this section"));
    assert_eq!(between(&page, "- check: ", "\n").collect::<Vec<_>>(), ["a-ids-differ", "a-ids-differ-2"]);
}
