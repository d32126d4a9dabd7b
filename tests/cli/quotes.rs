//! What counts as word for word, and what is said about the rest.

use serde_json::{Value, json};

use crate::support::{Project, SITE};

/// "exact", "gone", or "reworded" with "keyword" or the kind of another change.
fn summary(state: &Value) -> String {
    let change = if state["keywordChanged"] == true { Some("keyword") } else { state["ruleChanged"].as_str() };
    [state["quote"].as_str(), change].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn expect(page: &str, expected: &str, quotes: &[&str]) {
    let rows: Vec<_> = quotes.iter().map(|quote| ("/a", *quote)).collect();
    for (quote, state) in quotes.iter().zip(Project::with_page(page).locate(&rows)) {
        assert_eq!(summary(&state), expected, "{quote}");
    }
}

const LISTS: &str = "Clients MUST:\n\n- validate the origin header\n- close idle streams\n\nClients MUST NOT:\n\n- log the bearer token\n";

#[test]
fn markup_punctuation_and_case_do_not_count() {
    let page = "The **relay** MUST send `a[\"b\"]`, per [RFC 1](/r) &mdash; at most 1,000 or 2<sup>8</sup> `Frame`s.";
    expect(
        page,
        "exact",
        &[
            page,
            "the Relay MUST send a[\"b\"] per RFC 1; at most 1000 or 2^8 Frames",
            "relay **MUST** send ... at most 1,000",
            "[A proxy or] relay MUST send [the value] per RFC 1 [over HTTP]",
            "The relay MUST send a[\"b\"] / at most 1,000",
            "> The relay MUST send . . . per <a href=\"x\">RFC 1</a>",
        ],
    );
    expect(
        LISTS,
        "exact",
        &[
            "Clients MUST: - validate the origin header - close idle streams",
            "Clients MUST NOT ... log the bearer token",
        ],
    );
}

#[test]
fn stray_backticks_and_spaces_can_be_quoted() {
    for page in ["A relay MUST escape a`b in each name.", "A relay MUST keep n  -\u{a0}1 frames."] {
        expect(page, "exact", &[page]);
    }
    expect("A relay MUST accept:\n\n- `*` alone, or `*` last", "exact", &["A relay MUST accept: * alone, or * last"]);
}

#[test]
fn a_lead_in_joins_any_one_bullet() {
    let project = Project::with_page("A relay MUST drop:\n\n- stale frames\n- empty frames\n");
    assert_eq!(project.locate(&[("/a", "A relay MUST drop: empty frames")])[0]["quote"], "exact");
    let coverage = project.run("coverage --format json");
    assert_eq!(
        (coverage.column("level"), coverage.column("state")),
        (vec!["MUST".to_owned(); 2], ["uncovered", "untested"].map(String::from).into())
    );
}

#[test]
fn a_sentence_that_stands_twice_is_found_where_it_is_cited() {
    let project = Project::with_page("## One\n\nIt MUST be signed.\n\n## Two\n\nIt MUST be signed.\n");
    assert_eq!(project.locate(&[("/a#two", "It MUST be signed.")])[0]["found"], json!([format!("{SITE}/a#two")]));
    assert_eq!(project.run("coverage --format json").column("state"), ["uncovered", "untested"]);
}

#[test]
fn a_changed_keyword_is_never_exact() {
    expect(
        "A relay MUST NOT send stale frames.",
        "reworded keyword",
        &[
            "A relay MUST send stale frames.",
            "A relay MUST ... send stale frames.",
            "A relay MUST / send stale frames.",
            "A relay MUST",
            "A relay ... send stale frames.",
            "send stale frames",
            "A relay [MUST] send stale frames.",
            "A relay SHOULD NOT send stale frames.",
            "A relay must not send stale frames.",
        ],
    );
    expect(
        "A relay must send fresh frames.",
        "reworded keyword",
        &["A relay MUST send fresh frames.", "A relay [MUST] send fresh frames."],
    );
    expect(
        "A relay MUST send fresh frames.",
        "reworded keyword",
        &["A relay MUST [not] send fresh frames.", "A relay [may] send fresh frames."],
    );
    expect(
        "It SHOULD check each frame and MUST log it.",
        "reworded keyword",
        &["It SHOULD check each frame and log it.", "It SHOULD check each frame and ... log it."],
    );
    expect(
        LISTS,
        "reworded keyword",
        &[
            "Clients MUST: log the bearer token",
            "Clients MUST: ... log the bearer token",
            "Clients MUST: validate the origin header / log the bearer token",
            "Clients ... log the bearer token",
        ],
    );
    expect(
        "| Field | Rule |\n|---|---|\n| id | MUST be present |\n| error | MUST NOT be present |",
        "reworded keyword",
        &["id ... MUST NOT be present"],
    );
}

#[test]
fn a_changed_number_or_operator_is_never_exact() {
    expect(
        "A relay MUST answer -32021 when the size is >= 5 and the hash is S256.",
        "reworded number",
        &[
            "A relay MUST answer -32020 when the size is >= 5",
            "A relay MUST answer 32021 when the size is >= 5",
            "A relay MUST answer [-32020] when the size is >= 5",
            "A relay MUST answer -32021 when the size is < 5",
            "A relay MUST answer -32021 when the size is ... 5",
            "A relay MUST answer -32021 when the size is >= 5 and the hash is S512.",
        ],
    );
    expect(
        "The id MUST stay below 2<sup>53</sup>.",
        "reworded number",
        &["The id MUST stay below 253.", "The id MUST stay below 2"],
    );
    let page = "A relay MUST accept the origin `*` from version `~1.2` on.";
    expect(
        page,
        "exact",
        &[page, &page.replace('`', "'"), "A relay MUST accept the origin \"*\" from *version* ~1.2 on."],
    );
    expect(page, "reworded", &[&page.replace('*', "/")]);
    expect(page, "reworded number", &[&page.replace('~', "")]);
    expect(
        "A client MUST wait .5 seconds, at most three times.",
        "reworded number",
        &[
            "A client MUST wait 5 seconds",
            "A client MUST wait .5 minutes, at most three times.",
            "A client MUST wait .5 seconds, at most [five] times.",
            "A client MUST wait .5 seconds, at least three times.",
        ],
    );
}

#[test]
fn a_changed_negation() {
    let page = "If the session is not known, the server MUST reject any invalid request.";
    expect(
        page,
        "reworded negation",
        &[
            "If the session is known, the server MUST reject any invalid request.",
            "If the session is ... known, the server MUST reject any invalid request.",
            "known, the server MUST reject any invalid request.",
            "The server MUST reject any invalid request if the session is known.",
            "If the session is not known, the server MUST reject any valid request.",
        ],
    );
    expect(page, "reworded", &["The server MUST reject any invalid request if the session is not known."]);
    expect(page, "exact", &["the server MUST reject any invalid request"]);

    let page = "Relays with no cache MUST NOT emit a code that is not defined and MUST log each code.";
    expect(page, "exact", &["Relays with no cache ... MUST log each code."]);
    assert_eq!(
        Project::with_page(page).locate(&[("/a", "Relays with ... MUST log each code.")])[0]["quote"],
        "reworded"
    );
}

#[test]
fn a_cut_or_an_insert_does_not_turn_a_rule_round() {
    for (page, quote) in [
        ("A relay MUST, when it is idle, NOT forward frames.", "A relay MUST, when it is idle"),
        ("A relay MUST accept unsigned frames.", "A relay MUST [reject] unsigned frames."),
        ("A relay MUST wait thirty seconds first.", "A relay MUST wait [sixty] seconds first."),
        ("On a timeout it MUST return -32001, and on a bad id -32002.", "On a timeout it MUST return ... -32002."),
        ("The origin wildcard MUST be `*` here.", "The origin wildcard MUST be `?`"),
    ] {
        let states = [page, quote].map(|text| Project::with_page(page).locate(&[("/a", text)])[0]["quote"].clone());
        assert_eq!(states, ["exact", "reworded"], "{quote}");
    }
    expect("Clients MUST retry after a pause.", "gone", &["Clients MUST ..."]);
}

#[test]
fn elided_list_items_are_no_change() {
    expect("It MUST answer with 400, 404 or 405 then.", "exact", &["It MUST answer with ... 405 then."]);
}

#[test]
fn a_statement_that_moved_away_from_its_sibling_is_moved() {
    let rule = "Servers MUST support TLS 1.2.";
    for (left, expected) in [
        ("Servers SHOULD support TLS 1.3.", "moved"),
        ("Servers MUST support TLS 1.3.", "moved"),
        ("Servers must support TLS 1.2.", "moved"),
        ("Servers SHOULD support TLS 1.2.", "reworded keyword"),
    ] {
        let project = Project::with_page(&format!("## A\n\n{left}\n\n## B\n\n{rule}"));
        assert_eq!(summary(&project.locate(&[("/a#a", rule)])[0]), expected, "{left}");
    }
}

#[test]
fn a_changed_actor() {
    expect("Clients MUST sign every frame they send.", "reworded actor", &["Servers MUST sign every frame they send."]);
    expect("Servers MUST log each call from a server.", "reworded", &["Servers MUST log each call from a client."]);
    let project = Project::with_page("Text.");
    project.write("spec/b.mdx", "Clients MUST sign every frame they send.");
    assert_eq!(summary(&project.locate(&[("/a", "Servers MUST sign every frame they send.")])[0]), "gone");
}

#[test]
fn old_words_elsewhere_do_not_hide_a_rule_that_changed_in_place() {
    let old = "Clients SHOULD retry after 5 seconds.";
    for (now, change) in [(old.replace("SHOULD", "MUST NOT"), "keyword"), (old.replace('5', "9"), "number")] {
        for rest in
            ["## B\n\nProxies and clients SHOULD retry after 5 seconds if it is down.", "```diff\n- OLD\n```", ""]
        {
            let project = Project::with_page(&format!("## A\n\n{now}\n\n{}", rest.replace("OLD", old)));
            project.write("spec/changelog.mdx", format!("Removed the rule \"{old}\"."));
            assert_eq!(summary(&project.locate(&[("/a#a", old)])[0]), format!("reworded {change}"), "{rest}");
            project.run("fix").says("Repaired 0 rows");
        }
    }
    let project = Project::with_page(&format!("## A\n\nServers MUST retry after 5 seconds.\n\n## B\n\n{old}"));
    assert_eq!(summary(&project.locate(&[("/a#a", old)])[0]), "moved");
}

#[test]
fn a_reworded_table_row_is_matched_to_that_row() {
    let lead_in = "On each response, clients MUST apply these checks:";
    let table = "| `issuer_parameter_supported` | `iss` in response | Action |\n|-|-|-|\n| true | absent | Reject it |\n| false | absent | Proceed |";
    let project = Project::with_page(&format!("{lead_in}\n\n{table}"));
    for (case, row) in [
        ("true, iss absent -> Reject it", "true | absent | Reject it"),
        ("false, iss absent -> Proceed", "false | absent | Proceed"),
    ] {
        let state = &project.locate(&[("/a", &format!("{lead_in} issuer_parameter_supported {case}."))])[0];
        assert_eq!(state["current"], format!("{lead_in} ... {row}"));
    }
}

#[test]
fn a_drifted_row_never_makes_a_statement_green() {
    let project = Project::with_page("A relay MUST drop stale frames. A relay MAY log, and MUST count what it drops.");
    project
        .rows(&[("/a", "A relay SHOULD drop stale frames."), ("/a", "A relay MAY log")])
        .results("s", &[("sep-1-c0", "SUCCESS"), ("sep-1-c1", "SUCCESS")]);
    assert_eq!(project.run("coverage --format json --results results").column("state"), ["drifted", "uncovered"]);
    project.run("show sep-1-c0 --results results").says("pass (in doubt");
}

#[test]
fn a_deleted_rule_is_gone_although_its_neighbours_look_like_it() {
    let page = "Servers SHOULD return standard errors for these cases:\n\n- Unknown prompt name: -32602 (Invalid params)\n- Missing argument: -32602 (Invalid params)\n";
    expect(
        page,
        "gone",
        &[
            "Servers SHOULD return standard errors for these cases: Expired cursor: -32602 (Invalid params)",
            "Invalid params",
        ],
    );
    expect(
        "A relay MUST drop stale frames.",
        "reworded part-gone",
        &["A relay MUST drop stale frames. Keys MUST rotate daily."],
    );

    let project = Project::with_page("");
    let kept = "A sender MUST sign each data frame with its current key.";
    project.write(
        "spec/specification/2026-01-01/b.mdx",
        format!("{kept} A sender MUST encrypt each control frame with its key."),
    );
    project.write("spec/specification/draft/b.mdx", kept);
    let state =
        &project.locate(&[("/specification/draft/b", "A sender MUST encrypt each control frame with its key.")])[0];
    assert_eq!((&state["quote"], &state["revisions"]), (&json!("gone"), &json!(["2026-01-01"])));
    project.run("check").says("the exact quote is still in revision 2026-01-01");
}

#[test]
fn a_moved_quote_is_looked_for_in_its_revision_alone() {
    let project = Project::with_page("");
    project.write("spec/specification/draft/new/index.mdx", "## Here\n\nKeys MUST rotate daily.");
    project
        .write("spec/specification/2026-01-01/b.mdx", "Frames MUST be short.")
        .write("spec/seps/7-x.mdx", "Ids MUST be unique.");
    let found = project.locate(&[
        ("/specification/draft/old", "Keys MUST rotate daily."),
        ("/specification/draft/old", "Frames MUST be short."),
        ("/seps/7-renamed", "Ids MUST be unique."),
        ("/seps/7-x", "Keys MUST rotate daily."),
    ]);
    assert_eq!(found.iter().map(summary).collect::<Vec<_>>(), ["moved", "gone", "moved", "gone"]);
    assert_eq!(found[0]["found"], json!([format!("{SITE}/specification/draft/new#here")]));
}

#[test]
fn a_very_long_page_is_searched_like_a_short_one() {
    let filler: String = (0..600).map(|at| format!("Rule {at} MUST hold.\n\n")).collect();
    let page = format!("{filler}Send this:\n\n```\nx\n```\n\nIt MUST be unique. {LISTS}");
    expect(
        &page,
        "exact",
        &[
            "Clients MUST: close idle streams",
            "Send this: It MUST be unique.",
            "Rule 7 MUST hold. ... Rule 599 MUST hold.",
        ],
    );
    expect(&page, "reworded keyword", &["Clients MUST: log the bearer token"]);
}
