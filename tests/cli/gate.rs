//! The gate is met only when every item was checked and holds.

use crate::support::{Project, TIME};

const PROPOSAL: &str = "example/spec/seps/35-ping.md";
const CHECKS: &str = "example/results/modern-server/server-basics-2026-09-14T06-00-00-000Z/checks.json";
const TRANSPORT: &str = "example/spec/docs/specification/draft/transport.mdx";

#[test]
fn any_one_fault_closes_a_gate_that_was_met() {
    Project::example().run("gate 35").exits(0);
    let exclusion = "  - text: 'It SHOULD do so before any queued work.'\n    excluded: \"A server's queue cannot be seen from outside.\"\n";
    for (file, old, new, reason) in [
        (CHECKS, "SUCCESS", "FAILURE", "violates the MUST"),
        (CHECKS, "SUCCESS", "WARNING", "1 check with a warning"),
        (CHECKS, "SUCCESS", "SKIPPED", "1 check skipped"),
        (CHECKS, "sep-35-ping", "sep-36-pong", "has no result"),
        ("seps/sep-35.yaml", exclusion, "", "SHOULD “It SHOULD do so before any queued work.”"),
        ("seps/sep-35.yaml", "\"A server's queue cannot be seen from outside.\"", "TBD", "still holds a TODO"),
        ("seps/sep-35.yaml", "relay.example.org", "else.example", "could not be checked"),
        (PROPOSAL, "**MUST**", "**SHOULD**", "the spec has SHOULD where the row has MUST"),
        (PROPOSAL, "A server **MUST** answer `ping` with an empty result.", "", "gone from the spec"),
    ] {
        Project::example().replace(file, old, new).run("gate 35 --complete").exits(1).says(reason);
    }
}

#[test]
fn what_could_not_be_checked_is_not_met() {
    let project = Project::example();
    project
        .write("bare.toml", "")
        .run("gate 35 --config bare.toml")
        .exits(1)
        .says("there are no results")
        .omits("✓ met · Every");
    project.write(&format!("example/results/modern-server/server-basics-{TIME}/stderr.txt"), "");
    project.run("gate 35").exits(1).says("a run of server:basics left no results");
    project
        .replace("sep-trace.toml", "results/modern-server\"", "results/modern-server\", \"typo.xml\"")
        .run("gate 35")
        .exits(2)
        .says("typo.xml");
}

#[test]
fn drift_in_an_exclusion_and_a_retired_check_are_listed_and_do_not_block() {
    let project = Project::example();
    project.replace(
        "example/spec/docs/specification/draft/transport.mdx",
        "Operators **SHOULD**",
        "Operators **MUST**",
    );
    project.run("fix --retire sep-42-rejects-delete").exits(0);
    project
        .run("gate 42 --complete")
        .exits(0)
        .says("Rows that differ from the spec")
        .says("6 quotes confirmed, 1 retired");
}

#[test]
fn rows_under_a_misspelt_key_close_the_gate() {
    let project = Project::example();
    project.replace("seps/sep-42.yaml", "requirements:", "requirments:");
    project.run("gate 42 --complete").exits(1).says("the unknown key `requirments`");
}

#[test]
fn rules_in_the_proposals_other_sections_are_listed() {
    let project = Project::example();
    project.append(PROPOSAL, "\n## Security\n\nA client **MUST NOT** log pings.\n");
    project.run("gate 35").exits(0).says("other sections").says("MUST NOT log pings");
}

#[test]
fn completeness_is_confirmed_or_measured() {
    let project = Project::example();
    project.run("gate 42").exits(1).says("not checked");
    project.run("gate 42 --complete").exits(0).says("the sponsor has confirmed it");
    project.commit().run("gate 42 --since HEAD").exits(1).says("nothing to measure against");

    project.append(TRANSPORT, "\nA server **MUST** close idle connections.\n");
    project.run("gate 42 --since HEAD --complete").exits(1).says("0 of 1 that the spec gained");
    let row = "  - text: A server MUST close idle connections.\n    url: https://relay.example.org/specification/draft/transport\n";
    project
        .append("seps/sep-27.yaml", &format!("{row}    check: never-run\n"))
        .run("gate 42 --since HEAD")
        .exits(1)
        .says("0 of 1 that the spec gained");
    project
        .append("seps/sep-42.yaml", &format!("{row}    excluded: Takes too long.\n"))
        .run("gate 42 --since HEAD")
        .exits(0);
}

#[test]
fn exempt_seps_are_called_exempt() {
    let project = Project::example();
    project.run("gate 1").exits(0).says("SEP-1 is exempt: Process");
    project.run("gate 51").exits(1).says("there is no sep-51.yaml");
    project
        .replace("example/spec/seps/51-compression.md", "Standards Track", "Extensions Track")
        .run("gate 51")
        .exits(1)
        .says("there is no sep-51.yaml");
    project.replace("sep-trace.toml", "spec =", "exempt = [51]\nspec =").run("gate 51").exits(0).says("is exempt");
}

#[test]
fn a_required_beside_a_must_needs_quoting_too() {
    let (first, second) = ("A relay MUST log it", "a signature is REQUIRED");
    for (texts, status) in [(&[first][..], 1), (&[first, second], 0)] {
        let project = Project::with_page("Text.");
        project.commit().write("spec/a.mdx", format!("{first}, and {second}."));
        let row = |text| format!("- {{text: '... {text} ...', url: 'https://spec.example/a', excluded: Unseen.}}\n");
        project.write("seps/sep-1.yaml", format!("requirements:\n{}", texts.iter().map(row).collect::<String>()));
        project.run("gate 1 --since HEAD").exits(status);
    }
}
