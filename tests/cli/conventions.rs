//! A protocol's own words, numbers and pages.

use crate::support::{Project, SITE};

const EIP: &str =
    "---\neip: 20\ntitle: Token Standard\nstatus: Living\n---\n\n## Specification\n\nCallers MUST handle false.\n";

fn with_eips() -> Project {
    let project = Project::empty();
    project
        .write(
            "sep-trace.toml",
            format!("spec = '{SITE}=spec'\nresults = 'results'\n[proposals]\nname = 'EIP'\nfinal = 'Living'\n"),
        )
        .write("spec/EIPS/eip-20.md", EIP)
        .write("spec/EIPS/eip-55.md", EIP.replace("20", "55"));
    project
}

fn speaks_of_seps(text: &str) -> bool {
    text.replace("sep-trace", "")
        .split(|gap: char| !gap.is_alphabetic())
        .any(|word| ["sep", "seps"].contains(&&*word.to_lowercase()))
}

#[test]
fn a_proposal_by_another_name_goes_through_every_command() {
    let project = with_eips();
    let mut said = project.run("new EIP-20").exits(0).says("eips/eip-20.yaml").all();
    assert!(project.read("eips/eip-20.yaml").contains("eip: 20\n"));
    assert!(project.read("eips/requirements.schema.json").contains("\"eip\""));
    project.results("tokens", &[("eip-20-callers-handle-false", "SUCCESS"), ("eip-20-stray", "SUCCESS")]);
    said += &project.run("build").exits(0).says("EIPs ready").all();
    let manifest: serde_json::Value = serde_json::from_str(&project.read("eips/traceability.json")).unwrap();
    assert_eq!(manifest["seps"]["20"]["untracked"][0], "eip-20-stray");
    said += &project.run("gate 20").exits(0).says("EIP-20: Token Standard").says("EIP-20 may go Living").all();
    said += &project.run("gate eip-55").exits(1).says("there is no eip-55.yaml").says("if it was Living").all();
    said += &project.run("show 55").exits(2).says("EIP-55 has no requirement file").all();
    said += &project.run("coverage").exits(0).says("in the EIPs").all();
    project.commit();
    let statement = project.run("coverage --format json").column("id").remove(0);
    said += &project.run(&format!("fix --adopt eip-20-stray --at {statement}")).says("into eips/eip-20.yaml").all();
    project.run("build").exits(0);
    said += &project.run("diff HEAD").exits(0).says("EIP-20").all();
    project
        .write("eips/eip-7.yaml", "eip: 8\nrequirements: [{check: eip-9-a}]\nextra: 1\n")
        .write("eips/notes.yaml", "a: 1");
    said += &project
        .run("check")
        .says("says EIP-7, but `eip` says 8")
        .says("the check id names EIP-9")
        .says("`eip: N`")
        .all();
    said += &project.write("eips/eip-7.yaml", "eip: seven").run("check").says("`eip` must be a whole number").all();
    assert!(!speaks_of_seps(&said.replace("sep-mismatch", "")), "{said}");
}

#[test]
fn prefix_and_folder_can_be_set_and_the_sep_key_still_works() {
    let project = Project::empty();
    project
        .write(
            "sep-trace.toml",
            format!("spec = '{SITE}=spec'\n[proposals]\nname = 'MSC'\nprefix = 'msc'\nfolder = 'docs/ideas/'\n"),
        )
        .write("spec/docs/ideas/1772-spaces.md", "# MSC1772: Spaces\n\nRooms MUST nest.");
    project.run("new msc1772").exits(0).says("mscs/msc1772.yaml");
    project.replace("mscs/msc1772.yaml", "msc: 1772", "sep: 1772");
    project.run("show MSC-1772").exits(0).says("MSC-1772: Spaces").says("msc1772-rooms-nest");
    project
        .replace("sep-trace.toml", "'msc'", "'../msc'")
        .run("check")
        .exits(1)
        .says("`prefix` must start with a letter");
}

fn with_numbers() -> Project {
    let page = "# Flags\n\n### Requirement 1.1.2\n\n> The API MUST set a provider. It SHOULD log that.\n\n\
                ### Conditional Requirement 1.2.1\n\nClients MUST cache.\n\n## Other\n\n\
                - **REQ-7:** Keys MUST rotate.\n- SHA-256: Digests MUST be hex.\n\n\
                The flag MUST be zero [MQTT-3.1.2-3]. Senders MUST follow [RFC-2119].\n\n\
                | Id | Rule |\n|---|---|\n| FR-9 | Ids MUST differ. |\n";
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\nseps = 'rows'\n")).write("spec/flags.md", page);
    project
}

#[test]
fn a_statement_has_the_specs_own_number_and_new_keeps_it() {
    let project = with_numbers();
    let numbers = project.run("coverage --format json").exits(0).column("number");
    let expected = [
        "Requirement 1.1.2",
        "Requirement 1.1.2",
        "Conditional Requirement 1.2.1",
        "REQ-7",
        "",
        "MQTT-3.1.2-3",
        "",
        "FR-9",
    ];
    assert_eq!(numbers, expected);
    project.run("new flags --spec-path flags").exits(0);
    for id in ["requirement-1.1.2", "requirement-1.1.2-2", "requirement-1.2.1", "req-7", "fr-9"] {
        assert!(project.read("rows/flags.yaml").contains(&format!("check: {id}\n")), "{id}");
    }
}

#[test]
fn a_topic_has_a_gate_and_its_project_hears_of_no_proposal() {
    let project = with_numbers();
    let mut said = project.run("new caching --spec-path flags#conditional-requirement-121").exits(0).all();
    project.results("s", &[("requirement-1.2.1", "SUCCESS")]).commit();
    let gate = |status| project.run("gate caching --results results").exits(status);
    said += &gate(0).says("1 of 1 under the topic's `spec_url`").all();
    project.replace("spec/flags.md", "## Other", "Caches MUST expire.\n\n## Other");
    said += &gate(1).says("Caches MUST expire.").all();
    assert_eq!(project.run("gate caching --format json").json()["topic"], "caching");
    project.replace("rows/caching.yaml", "spec_url:", "# spec_url:");
    said += &gate(1).says("has no `spec_url`").all();
    project.append("sep-trace.toml", "complete = ['caching']\n");
    said += &gate(0).all();
    for command in ["build --results results", "check", "coverage", "diff HEAD", "show 5", "gate other", "--help"] {
        said += &project.run(command).all();
    }
    assert!(!speaks_of_seps(&said), "{said}");
}

fn with_pages(config: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=repo'\n{config}\n"));
    for page in ["spec/core", "spec/old/v1", "guide", "tools/parser/sample"] {
        project.write(&format!("repo/{page}.md"), format!("The {} MUST be read.", page.replace('/', " ")));
    }
    project
}

#[test]
fn include_and_exclude_decide_which_pages_count() {
    let counted = |config| {
        let urls = with_pages(config).run("coverage --format json").exits(0).column("url");
        urls.iter().map(|url| url.rsplit(['/', '.']).nth(1).unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(counted(""), "guide core v1");
    assert_eq!(counted("exclude = ['spec/old', '*.md']"), "core");
    assert_eq!(counted("exclude = 'repo/spec/**'"), "guide");
    assert_eq!(counted("include = ['/spec/*', 'tools/**']\nexclude = '**/v1'"), "core sample");
    with_pages("exclude = 'nowhere'")
        .write("seps/sep-1.yaml", "")
        .run("check")
        .exits(1)
        .says("no page of the spec fits `nowhere`");
    with_pages("exclude = 'a['").run("coverage").exits(1).says("sep-trace.toml:2");
}

#[test]
fn a_row_on_a_page_that_does_not_count_is_still_verified() {
    let project = with_pages("exclude = 'guide.md'");
    project.rows(&[("/guide.md", "The guide MUST be read.")]);
    assert_eq!(project.standings(), ["confirmed"]);
    project.run("build --allow-empty").exits(0).says("0 of 2");
    project.commit().write("repo/guide.md", "The guide MAY be read.\n\nOwls MUST hoot.");
    project.run("impact --since HEAD").exits(0).says("affects 1 row");
    project.run("find owls hoot").omits("Owls");
}
