//! `new` and `impact`, which both look at what the spec gained.

use insta::assert_snapshot;

use crate::support::Project;

const DRAFT: &str = "example/spec/docs/specification/draft";

/// The example with a change to its spec that is not committed yet.
fn with_spec_change() -> Project {
    let project = Project::example();
    let page = |name: &str| format!("{DRAFT}/{name}.mdx");
    project.commit();
    project.replace(&page("transport"), "**MUST NOT** rely", "**SHOULD NOT** rely").replace(
        &page("transport"),
        "Operators **SHOULD** spread",
        "Operators **SHOULD**\n  spread",
    );
    project.replace(&page("channels"), "Listing channels\n**MUST NOT** change any channel.", "");
    project.replace(
        &page("channels"),
        "A server **SHOULD** return at most 100 channels on one page.",
        "A channel's name **MUST** be:\n\n- unique\n- short\n\n",
    );
    project.append(
        &page("errors"),
        "\n## Limits\n\nA server **SHOULD** return at most 100 channels on one page. It **MAY** return fewer.\n",
    );
    project
}

#[test]
fn impact_names_what_a_change_does() {
    let project = with_spec_change();
    assert_snapshot!("impact", project.run("impact --since HEAD").exits(0).all());
    assert_snapshot!("impact_markdown", project.run("impact --since HEAD --format markdown").exits(0).all());
    project.copy(&std::path::Path::new(crate::support::ROOT).join("example/spec"), "older");
    assert_eq!(
        project.run("impact --since older --format json").exits(0).json(),
        project.run("impact --since HEAD --format json").exits(0).json()
    );
    project.commit().run("impact --since HEAD").exits(0).says("affects no row");
    project.run("impact --since nowhere").exits(2).says("`nowhere` is neither a folder nor a git revision");
}

#[test]
fn a_revision_applies_to_every_folder_of_its_repository() {
    let project = Project::with_page("Text.");
    project.write("ext/b.md", "Keys MUST rotate daily.").commit().append("ext/b.md", " Ids MUST be unique.");
    project
        .run("impact --since HEAD --spec https://spec.example=spec --spec https://ext.example=ext")
        .says("1 rule added")
        .says("Ids MUST be unique.");
}

#[test]
fn a_sentence_that_grows_around_its_quote_is_news() {
    let project = Project::with_page("Relays MUST sign every frame.");
    project.rows(&[("/a", "Relays MUST sign every frame.")]).results("s", &[("sep-1-c0", "SUCCESS")]).commit();
    project.replace("spec/a.mdx", "frame.", "frame except pings, which MUST NOT be signed.");
    project
        .run("impact --since HEAD")
        .says("{+except pings, which MUST NOT be signed.+}")
        .says("a row quotes only part of it");
    project.run("gate 1 --since HEAD --results results").exits(1).says("0 of 1 that the spec gained");
    project.append(
        "seps/sep-1.yaml",
        "  - {text: '... pings, which MUST NOT be signed', url: 'https://spec.example/a', excluded: Unseen.}",
    );
    project.run("fix --confirm sep-1-c0").exits(0);
    project.run("gate 1 --since HEAD --results results").exits(0);
}

#[test]
fn impact_shows_the_sentence_of_an_elided_quote_once() {
    let project = Project::with_page("Relays MUST at once sign every frame.");
    project.rows(&[("/a", "Relays MUST ... sign every frame.")]).commit().replace("spec/a.mdx", "at once", "later");
    project.run("impact --since HEAD").says("“Relays MUST [-at once-] {+later+} sign every frame.”\n");
}

#[test]
fn each_rule_of_a_sentence_must_be_reached_by_some_row() {
    let (first, other) = ("Servers MUST check the token", "Clients MUST retry once later.");
    let cut = format!("{first} ...");
    for (texts, status) in [
        (vec![&cut, &cut, other], 1),
        (vec![&format!("{first} ... {other}")], 1),
        (vec![&cut, "... MUST reject expired ones", other], 0),
        (vec!["Servers MUST check the token and MUST reject expired ones.", other], 0),
    ] {
        let project = Project::with_page("Text.");
        project.commit().write("spec/a.mdx", format!("{first} and MUST reject expired ones. {other}"));
        project.rows(&texts.iter().map(|text| ("/a", *text)).collect::<Vec<_>>());
        project.results("s", &["sep-1-c0", "sep-1-c1", "sep-1-c2"].map(|id| (id, "SUCCESS")));
        project.run("gate 1 --since HEAD --results results").exits(status);
    }
}

#[test]
fn a_change_that_leaves_the_quoted_sentence_alone_is_no_news() {
    for (quote, old, new) in [
        ("Relays MUST sign.", "Relays MUST sign.", "Relays **MUST**\nsign.\n\nMore text."),
        ("Relays MUST sign.", "Relays MUST [sign](/a).", "Relays MUST [sign](/b)."),
        ("It MUST be set", "```\n// It MUST be set\n```", "```\n// It MUST be set\nid: 1\n```"),
    ] {
        let project = Project::with_page(old);
        project
            .rows(&[("/a", quote)])
            .commit()
            .write("spec/a.mdx", new)
            .run("impact --since HEAD")
            .says("affects no row");
    }
}

#[test]
fn rules_beside_the_revisions_are_gained_too() {
    let project = Project::example();
    project.commit().write("example/spec/docs/extensions/x.mdx", "Servers MUST revoke tokens.");
    project.run("impact --since HEAD").says("Servers MUST revoke tokens.");
}

#[test]
fn a_branch_is_not_blamed_for_what_its_base_did_later() {
    let project = Project::with_page("Keys SHOULD rotate daily.");
    project.commit().git("branch own");
    project.write("spec/a.mdx", "Keys MUST rotate daily.").commit().git("branch base");
    project.git("checkout -q own");
    project.append("spec/a.mdx", " Ids MUST be unique.");
    project
        .run("impact --since base")
        .exits(0)
        .says("where this branch forked from base")
        .says("Ids MUST")
        .omits("Keys");
}

#[test]
fn new_since_takes_only_what_was_gained() {
    let project = with_spec_change();
    project.run("new 60 --since HEAD").exits(0);
    assert_snapshot!(project.read("seps/sep-60.yaml"));
    assert!(project.read("seps/requirements.schema.json").contains("sep-trace requirement file"));
    project.run("check").exits(1).says("sep-27.yaml").omits("sep-60");
}

#[test]
fn new_takes_a_seps_specification_or_a_named_section() {
    let project = Project::example();
    project.run("new 51").exits(0).says("with 1 row");
    project.run("gate 51").says("1 of 1 in the SEP's Specification section");
    project.run("new 52 --spec-path errors.mdx#error-codes").exits(0);
    assert_snapshot!(project.read("seps/sep-52.yaml"));
    project.run("new 53 --spec-url https://relay.example.org/specification/draft/nowhere").exits(2).says("no-page");
    project.run("new 1").exits(1).says("there is no MUST or SHOULD");
    project.run("new 99").exits(2).says("the spec has no seps/99-*.md");
}

#[test]
fn new_overwrites_only_its_own_file_and_only_by_force() {
    let project = Project::example();
    let before = project.read("seps/sep-35.yaml");
    project.run("new 35").exits(1).says("--force");
    project.write("seps/SEP-51.yml", "broken: [").run("new 51").exits(1).says("SEP-51.yml already exists");
    project.write("seps/SEP-51.yml", "sep: 52").run("new 51 --force").exits(1).says("has the rows of SEP-52");
    assert_eq!(project.read("seps/sep-35.yaml"), before);
    project.run("new 35 --force").exits(0);
    assert_ne!(project.read("seps/sep-35.yaml"), before);
}

#[test]
fn the_newest_revision_is_the_one_with_the_highest_number() {
    let project = Project::with_page("Text.");
    let page = |revision: &str| format!("spec/specification/{revision}/a.mdx");
    project.write(&page("1.9"), "Text.").write(&page("1.10"), "Text.").commit();
    project.write(&page("1.10"), "Keys MUST rotate daily.").run("impact --since HEAD").says("Keys MUST rotate daily.");
}
