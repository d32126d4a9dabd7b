//! The site's links, figures, size and options. `tests/browser` walks it in a browser.

use crate::support::{Project, between, follow_links, tree};

/// The overview's four figures, as "N of M".
pub(crate) fn figures(project: &Project) -> Vec<String> {
    let page = project.read("_site/index.html");
    let list = between(&page, "<ul class=\"figures\">", "</ul>").next().unwrap();
    between(list, "<strong>", "</strong>")
        .map(|figure| figure.replace("<span class=\"whole\">", "").replace("</span>", ""))
        .collect()
}

#[test]
fn every_link_works_under_a_subpath() {
    let project = Project::example();
    project.run("build").exits(0);
    assert!(follow_links(&project.path("_site")) > 300);
    assert_eq!(figures(&project), ["14 of 15", "16 of 19", "1 of 4"]);
    assert_eq!(project.read("_site/traceability.json"), project.read("seps/traceability.json"));
}

#[test]
fn nothing_of_nothing_is_a_dash_and_unchecked_is_not_green() {
    let project = Project::empty();
    project
        .rows(&[("/a", "It MUST be so.")])
        .results("s", &[("sep-1-c0", "SUCCESS")])
        .run("build --results results")
        .exits(0)
        .says("no quote was checked");
    assert_eq!(figures(&project), ["1 of 1", "0 of 1", "0 of 1"]);
    assert!(
        project.read("_site/sep/1.html").contains("state unverified")
            && project.read("_site/badges/sep-1.svg").contains("0 of 1 checked")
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
    assert!(largest_page(620) * 10 < largest_page(310) * 11);
}

#[test]
fn history_shows_a_trend_unless_the_clone_is_shallow() {
    let project = Project::example();
    let has_trend = |project: &Project| {
        project.run("build --history").exits(0);
        project.read("_site/index.html").contains("<polyline")
    };
    assert!(!has_trend(&project));
    project.commit().run("fix --reworded").exits(0);
    project.run("build").exits(0);
    assert!(has_trend(project.commit()));
    assert!(project.read("_site/index.html").contains(": 16<span class=\"whole\"> of 19"));

    let shallow = Project::empty();
    crate::support::Run::of(
        shallow.command("git").args(["clone", "-q", "--depth=1", "--no-local"]).arg(project.path("")).arg("."),
    )
    .exits(0);
    assert!(!has_trend(&shallow));
}

#[test]
fn users_can_override_a_template_and_add_a_stylesheet() {
    let project = Project::example();
    project
        .replace("sep-trace.toml", "spec =", "templates = 'theme'\nstylesheet = 'theme/own.css'\nspec =")
        .write("theme/own.css", "h1 { color: teal }");
    project
        .write("theme/layout.html", "{% extends 'default/layout.html' %}{% block footer %}Our footer{% endblock %}")
        .run("build")
        .exits(0);
    let page = project.read("_site/sep/42.html");
    assert!(page.contains("Our footer") && page.contains("../custom.css") && page.contains("Remove sessions"));
    follow_links(&project.path("_site"));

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
    assert_eq!(project.manifest()["seps"]["1"]["untracked"], serde_json::json!(["sep-1-first"]));
    assert!(page.contains("sep-1-first") && !page.contains("sep-1-second"));
}
