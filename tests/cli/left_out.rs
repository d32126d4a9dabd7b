//! A rule is left out of the statements only on a narrow condition, and `coverage` says so.

use crate::support::Project;

const RULE: &str = "Peers MUST sign each entry.";

fn statements(project: &Project) -> Vec<String> {
    project.run("coverage --format json").exits(0).column("text")
}

#[test]
fn a_page_about_a_feature_counts_whatever_the_feature_is_called() {
    for title in ["History", "Changes", "Revision history", "Removed members", "Changes from peers", "Changelog API"] {
        let (project, name) = (Project::with_page("Text."), title.to_lowercase().replace(' ', "-"));
        project.write(&format!("spec/{name}.mdx"), format!("# {title}\n\n{RULE}"));
        assert_eq!(statements(&project), [RULE], "{title}");
        assert_eq!(project.rows(&[(&format!("/{name}"), RULE)]).standings(), ["confirmed"], "{title}");
    }
    assert_eq!(statements(&Project::with_page(&format!("# Changelog\n\nNone yet.\n\n# Entries\n\n{RULE}"))), [RULE]);
}

#[test]
fn a_changelog_is_left_out_until_the_config_includes_it() {
    for (name, title) in [("CHANGELOG", "News"), ("release-notes", "News"), ("news", "Change log")] {
        let project = Project::with_page("Text.");
        project.write(&format!("spec/{name}.mdx"), format!("# {title}\n\n{RULE}"));
        project.run("coverage").exits(0).omits(RULE).says("1 in changelogs");
        project.append("sep-trace.toml", &format!("include = ['{name}.mdx']\n"));
        project.run("coverage").exits(0).says(RULE).omits("Left out");
    }
}

#[test]
fn the_schema_page_of_another_protocol_is_prose() {
    let project = Project::with_page("Text.");
    project.write("spec/specification/draft/log.mdx", RULE).commit();
    project.write("spec/specification/draft/schema.mdx", format!("{RULE}\n\nPeers MUST sign each entry twice."));
    assert_eq!(statements(&project).len(), 3);
    project.run("impact --since HEAD").says("sign each entry twice");
}

#[test]
fn only_a_list_of_the_keywords_is_boilerplate() {
    for rule in [
        "Parsers MUST accept keywords in any order, SHOULD keep it, and MAY sort them.",
        "A node MUST listen on port 2119, MUST NOT listen on 8174, and SHOULD log both.",
        "Extensions MUST use the key words MUST, SHOULD and MAY as RFC 2119 defines them.",
    ] {
        assert_eq!(statements(&Project::with_page(rule)), [rule]);
    }
    let boilerplate = r#"The key words "MUST", "SHALL NOT", "NOT RECOMMENDED", and "MAY" have the meaning of BCP 14."#;
    assert!(statements(&Project::with_page(boilerplate)).is_empty());
}

#[test]
fn coverage_counts_what_it_left_out_for_each_reason() {
    let project = Project::with_page(&format!(
        "{RULE}\n\nRead MUST, SHOULD and MAY as in RFC 2119.\n\n## Logs MUST grow\n\n```\nMUST\n```\n\n\
         Peers MUST obey the following:\n\n- Writers MUST append.\n\nReaders MUST:\n\n- verify entries\n"
    ));
    project.write("spec/changelog.mdx", format!("{RULE} {RULE}")).write("spec/old.mdx", RULE);
    project.write("spec/spec/index.mdx", "Text.").write("spec/tests/fixture.mdx", RULE);
    project.append("sep-trace.toml", "exclude = ['old.mdx']\n").rows(&[("/a", RULE)]);
    let listed = project.run("coverage --format json").exits(0);
    assert_eq!(listed.column("text"), [RULE, "Writers MUST append.", "Readers MUST: verify entries"]);
    insta::assert_snapshot!(listed.stderr);
    assert!(project.run("coverage").stdout.ends_with(&listed.stderr));
}
