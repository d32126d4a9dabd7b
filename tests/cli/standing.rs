//! A row is green only while the spec says what a person saw.

use crate::support::{Project, SITE};

const RULE: &str = "Servers MUST reject requests that lack the session header.";

fn standing(page: &str, quote: &str) -> String {
    Project::with_page(page).rows(&[("/a", quote)]).standings().remove(0)
}

/// The standing of a row that was locked on the old page.
fn after(old: &str, quote: &str, new: &str) -> String {
    let project = Project::with_page(old);
    assert_eq!(project.rows(&[("/a", quote)]).standings(), ["confirmed"], "{quote}");
    project.write("spec/a.mdx", new).standings().remove(0)
}

#[test]
fn a_quote_that_hides_a_part_of_its_sentence_is_unconfirmed() {
    let grown = RULE.replace('.', ", unless the client is local.");
    for (page, quote, expected) in [
        (&*grown, RULE, "unconfirmed"),
        (&grown, &*RULE.replace('.', " ..."), "confirmed"),
        (&RULE.replace('.', " (see Sessions)."), RULE, "confirmed"),
        (&RULE.replace('.', " (except on stdio)."), RULE, "unconfirmed"),
        (&RULE.replace('.', " (see below for when they can skip it)."), RULE, "unconfirmed"),
        ("Rules:\n\n- If idle:\n  - Keys MUST rotate.", "If idle: Keys MUST rotate.", "confirmed"),
        (&RULE.replace("Servers", "Clients"), &RULE.replace("Servers", "[Servers]"), "unconfirmed"),
        ("Servers MUST NOT:\n\n- validate each origin header", "validate each origin header", "unconfirmed"),
        (&format!("Some rules:\n\n- {RULE}"), RULE, "confirmed"),
    ] {
        assert_eq!(standing(page, quote), expected, "{quote} on {page}");
    }
}

#[test]
fn code_is_exact_with_or_without_backticks() {
    let rule = "Servers MUST answer `tools/list` with a `_meta` field, a requestId and the type application/json";
    assert_eq!(standing(rule, &rule.replace('`', "")), "confirmed");
    for (old, new) in
        [("tools/list", "tools.list"), ("_meta", "meta"), ("requestId", "requestID"), ("json", "json-seq")]
    {
        for quote in [rule, &rule.replace('`', ""), &format!("{rule} ...")] {
            assert_ne!(standing(&rule.replace(old, new), quote), "confirmed", "{new}");
        }
    }
}

#[test]
fn another_rule_in_the_same_shape_waits_for_a_person() {
    let rule = "Servers MUST use HTTP POST before they send each message.";
    for (old, new) in [("POST", "GET"), ("Servers", "Proxies"), ("before", "after")] {
        let project = Project::with_page(&rule.replace(old, new));
        project.rows(&[("/a", rule)]).results("s", &[("sep-1-c0", "SUCCESS")]);
        project.run("fix --reworded").says("Repaired 0 rows");
        project.run("gate 1 --complete --results results").exits(1).says("1 rule not confirmed");
    }
}

#[test]
fn another_spelling_is_no_changed_rule() {
    for (old, new) in
        [("0x178", "0x0178"), ("Section 9.4", "Section 9.5"), ("thirty", "30"), ("nonnegative", "non-negative")]
    {
        let rule = |part| format!("A relay MUST send the value given by {part} in each frame.");
        let project = Project::with_page(&rule(new));
        assert_eq!(project.rows(&[("/a", &rule(old))]).standings(), ["unconfirmed"], "{new}");
        project.run("fix --reworded").says("Repaired 1 row");
    }
}

#[test]
fn old_words_that_bind_nobody_keep_no_row_standing() {
    for page in [
        format!("```diff\n- {RULE}\n```"),
        format!("~~{RULE}~~"),
        format!("### {RULE}"),
        format!("## Removed rules\n\n{RULE}"),
    ] {
        assert_eq!(standing(&page, RULE), "gone", "{page}");
    }
    let note = format!("{}\n\n> Earlier revisions said \"{RULE}\"", RULE.replace("MUST", "MAY"));
    assert_eq!(standing(&note, RULE), "changed");

    let project = Project::with_page("Text.");
    project.write("spec/changelog.mdx", format!("- Dropped: {RULE}\n- {RULE}"));
    assert_eq!(project.rows(&[("/a", RULE), ("/changelog", RULE)]).standings(), ["gone", "confirmed"]);
    project.run("fix").says("Repaired 0 rows");
    let offered = &project.run("review --format json").json()[0]["candidates"][0];
    project.run(&format!("fix --confirm sep-1-c0 --at {}", offered["id"].as_str().unwrap())).exits(0);
    assert_eq!(project.standings(), ["confirmed"; 2]);
}

#[test]
fn a_twin_on_another_page_hides_no_rewording_in_place() {
    let rule = "Each span MUST keep its attributes on every event it records.";
    let project = Project::with_page(&rule.replace("event", "event, or link"));
    let state = &project.write("spec/b.mdx", rule).locate(&[("/a", rule)])[0];
    assert_eq!((&state["quote"], &state["found"][0]), (&"reworded".into(), &format!("{SITE}/a").into()));
}

#[test]
fn a_sibling_is_not_taken_for_the_rule() {
    let case =
        |status| format!("If the status is `{status}`, the server MUST return a Task object with status `{status}`.");
    assert_eq!(standing(&case("working"), &case("cancelled")), "gone");

    let [hints, data] =
        ["`hook hints` MUST be a structure of string keys.", "`hook data` MUST be a structure of string keys."];
    let project = Project::with_page(&format!(
        "## One\n\n{hints}\n\n## Two\n\n{}",
        data.replace("of string keys", "with keys that are strings")
    ));
    assert_eq!(project.locate(&[("/a#two", data)])[0]["found"][0], format!("{SITE}/a#two"));
}

#[test]
fn each_of_two_equal_sentences_in_a_section_can_be_quoted() {
    let twice = "On HTTP, the status MUST be 400.";
    let project = Project::with_page(&format!(
        "## A\n\nA bad version is refused. {twice}\n\nA missing capability is refused too. {twice}"
    ));
    let states = || project.run("coverage --format json").column("state");
    project.rows(&[("/a#a", &format!("{twice} [for a missing capability]"))]);
    assert_eq!(states(), ["uncovered", "untested"]);
    project.run("new 1 --force --spec-url https://spec.example/a").exits(0);
    assert_eq!(states(), ["untested"; 2]);
}

#[test]
fn a_locked_row_sees_a_change_in_all_that_it_depends_on() {
    let table = "Errors MUST be mapped as follows:\n\n| Error | Status |\n|-|-|\n| Conflict | 409 |";
    let cell = "| Case | Client |\n|-|-|\n| Idle | It MUST ping |";
    for (old, quote, from, to) in [
        (table, "Errors MUST be mapped as follows:", "409", "400"),
        (cell, "Idle | It MUST ping", "Client", "Server"),
        ("This holds on HTTP. Keys MUST rotate.", "Keys MUST rotate.", "HTTP", "stdio"),
        ("On HTTP:\n\n- Keys MUST rotate.", "Keys MUST rotate.", "HTTP", "stdio"),
        ("Keys MUST rotate if old.", "Keys MUST rotate ...", "old", "new"),
        ("It MUST have this form:\n\n```\na=b\n```", "It MUST have this form:", "a=b", "a:b"),
    ] {
        assert_eq!(after(old, quote, &old.replace(from, to)), "changed", "{old}");
    }
    let list = "Servers MUST:\n\n- validate each origin\n- close idle streams";
    assert_eq!(after(list, "Servers MUST: validate each origin", &list.replace("idle", "old")), "confirmed");
    let project = Project::with_page(list);
    project.rows(&[("/a", "Servers MUST: validate each origin")]).standings();
    project.replace("spec/a.mdx", "MUST", "MUST NOT").run("check").exits(1).says("keyword-changed");
}

#[test]
fn a_deleted_rule_has_not_moved_to_a_copy_that_it_already_had() {
    let page = |first: &str| format!("## One\n\n{first}\n\n## Two\n\n{RULE}");
    let project = Project::with_page(&page(RULE));
    assert_eq!(project.rows(&[("/a#one", RULE)]).standings(), ["confirmed"]);
    assert_eq!(project.write("spec/a.mdx", page(RULE).replace("One", "1. One")).standings(), ["confirmed"]);
    assert_eq!(project.write("spec/a.mdx", page("Text.")).standings(), ["gone"]);
}

#[test]
fn a_locked_row_sees_what_is_announced_in_tabs_notes_and_further_blocks() {
    let form = "It MUST have this form:";
    for sequel in [
        "<CodeGroup>\n\n```\na\n```\n\n```\nx=1\n```\n\n</CodeGroup>",
        "<Tabs>\n<Tab title=\"A\">\n\n```\nx=1\n```\n\n</Tab>\n</Tabs>",
        "<Note>\n\n- x=1\n\n</Note>",
        "> x=1",
    ] {
        let page = format!("{form}\n\n{sequel}\n\nText.");
        assert_eq!(after(&page, form, &page.replace("x=1", "x=2")), "changed", "{sequel}");
        assert_eq!(after(&page, form, &page.replace("Text", "More")), "confirmed", "{sequel}");
    }
    let steps = format!("1. {form}\n\n   ```\n   a\n   ```\n2. Text.");
    assert_eq!(after(&steps, form, &steps.replace("Text", "More")), "confirmed");
    let interrupted = format!("- One.\n\n```\na\n```\n\n- {RULE}");
    for list in [format!("<Note>\n\n- {RULE}\n\n</Note>"), format!("- One.\n* {RULE}"), interrupted] {
        assert_eq!(after(&format!("On HTTP:\n\n{list}"), RULE, &format!("On stdio:\n\n{list}")), "changed", "{list}");
    }
}

#[test]
fn a_locked_row_sees_a_bullet_of_its_list_move_under_another() {
    let (lead_in, list) = ("It MUST send:", "- a key\n- on HTTP\n  - a token\n- a name");
    let page = format!("{lead_in}\n\n{list}");
    assert_eq!(after(&page, lead_in, &page.replace("\n- a name", "\n  - a name")), "changed");
    assert_eq!(after(&page, lead_in, &page.replace("  - a token", "- a token")), "changed");
    assert_eq!(after(&page, lead_in, &page.replace("  - a token", "    * a token")), "confirmed");
}

#[test]
fn a_locked_row_sees_its_own_footnotes() {
    for body in [format!("{RULE}[^a]"), format!("On HTTP[^a]:\n\n- {RULE}")] {
        let page = format!("Text.[^b]\n\n{body}\n\n[^a]: Unless idle.\n\n[^b]: Another.");
        assert_eq!(after(&page, RULE, &page.replace("idle", "busy")), "changed", "{body}");
        assert_eq!(after(&page, RULE, &page.replacen("[^a]", "", 1)), "changed", "{body}");
        assert_eq!(after(&page, RULE, &page.replace("Another", "More").replace("Text.[^b]", "Text.")), "confirmed");
    }
}

#[test]
fn a_locked_row_sees_the_terms_that_it_describes_in_html() {
    let inner = "<dl><div><dt>x</dt><dd>Inner.</dd></div><div><dt>y</dt><dd>Inner.</dd></div></dl>";
    let page = format!(
        "On HTTP:\n\n<dl>\n<dt>ttl<dd>Before.\n<dt>age</dt><dt>hops</dt>\n<dd>{inner}{RULE}</dd>\n<dt>size<dd>After.\n</dl>"
    );
    for own in ["HTTP", "age", "hops"] {
        assert_eq!(after(&page, RULE, &page.replacen(own, "other", 1)), "changed", "{own}");
    }
    for foreign in ["ttl", "Before", "Inner", "size", "After"] {
        assert_eq!(after(&page, RULE, &page.replacen(foreign, "other", 1)), "confirmed", "{foreign}");
    }
}

#[test]
fn a_copy_hides_no_change_of_a_locked_sentence() {
    let (old, changed) = (format!("## A\n\n{RULE}"), format!("## A\n\n{}", RULE.replace("session", "origin")));
    for copy in ["```\n@\n```", "###### @", "> @", "<Note>@</Note>", "### Before\n\n@", "## B\n\n@"] {
        assert_eq!(after(&old, RULE, &format!("{changed}\n\n{}", copy.replace('@', RULE))), "changed", "{copy}");
    }
    for new in [format!("## A\n\n```\n{RULE}\n```"), format!("## Removed rules\n\n### A\n\n{RULE}")] {
        assert_eq!(after(&old, RULE, &new), "gone", "{new}");
    }
    assert_eq!(after(&old, RULE, &format!("## A\n\n<Note>{RULE}</Note>")), "changed");

    let project = Project::with_page(&old);
    project.rows(&[("/a#a", "Servers MUST reject requests ...")]).standings();
    assert_eq!(project.write("spec/a.mdx", &changed).write("spec/b.mdx", &old).standings(), ["changed"]);
    assert_eq!(standing(&format!("{changed}\n\nIt once said \"Be strict. {RULE}\""), RULE), "unconfirmed");
}

#[test]
fn a_rule_that_leaves_a_mention_behind_has_moved() {
    let project = Project::with_page(&format!("## A\n\n{RULE}"));
    project.rows(&[("/a#a", RULE)]).standings();
    project.write("spec/b.mdx", format!("## A\n\n{RULE}")).replace("spec/a.mdx", "MUST", "can also");
    assert_eq!(project.standings(), ["confirmed"]);
    assert_eq!(project.replace("spec/a.mdx", "can also", "should").standings(), ["changed"]);
}

#[test]
fn a_section_that_moves_away_from_a_near_rule_has_moved() {
    let near = format!("## B\n\n{}", RULE.replace("session", "origin"));
    let project = Project::with_page(&format!("## A\n\n{RULE}\n\n{near}"));
    project.rows(&[("/a#a", RULE)]).standings();
    assert_eq!(
        project.write("spec/a.mdx", near).write("spec/b.mdx", format!("## A\n\n{RULE}")).standings(),
        ["confirmed"]
    );
}

#[test]
fn a_copy_is_not_taken_for_one_piece_of_a_quote() {
    let page = |own: &str| format!("## One\n\n{RULE}\n\n## Two\n\n{own}\n\nIds MUST be unique.");
    let project = Project::with_page(&page(RULE));
    assert_eq!(project.rows(&[("/a#two", &format!("{RULE} / Ids MUST be unique."))]).standings(), ["confirmed"]);
    assert_eq!(project.write("spec/a.mdx", page(&RULE.replace("session", "origin"))).standings(), ["changed"]);

    let apart = format!("## One\n\n{RULE}\n\n## Two\n\nIds MUST be unique.");
    assert_eq!(after(&apart, &format!("{RULE} / Ids MUST be unique."), &apart.replace("One", "1. One")), "confirmed");
}

#[test]
fn a_changed_comma_is_shown() {
    let project = Project::with_page(RULE);
    project.rows(&[("/a", RULE)]).standings();
    project.replace("spec/a.mdx", "requests", "requests,").run("review").says("[-requests-] {+requests,+}");
}

#[test]
fn a_quote_with_its_format_is_reworded_although_an_older_revision_has_it() {
    let format = "Authorization: Bearer <access-token>";
    let page = |how| format!("Clients MUST use the request header field {how}Section 5.1.1:\n\n```\n{format}\n```");
    let project = Project::with_page("");
    project.write("spec/2025-01-01/a.mdx", page("")).write("spec/draft/a.mdx", page("defined in OAuth 2.1 "));
    let quote = format!("Clients MUST use the request header field Section 5.1.1: {format}");
    assert_eq!(project.locate(&[("/draft/a", &quote)])[0]["quote"], "reworded");
}

#[test]
fn an_anchor_before_a_format_changes_no_reading() {
    let page = "It MUST have this form:\n\n```\na=b\n```";
    assert_eq!(after(page, "It MUST have this form:", &page.replace(":\n", ":\n\n<a id=\"f\"></a>\n")), "confirmed");
}

#[test]
fn rewrapping_text_without_spaces_changes_no_reading() {
    let rule = "服务器 MUST 每天轮换密钥。";
    assert_eq!(after(rule, rule, &rule.replace("每天", "每天\n")), "confirmed");
}

#[test]
fn a_broken_page_loses_no_rule_in_silence() {
    for (page, line) in [
        ("A.\n\n{/* open\n\nIt MUST.", 3),
        ("A.\n<!-- open\n\nIt MUST.", 2),
        ("<<<<<<< ours\nA.\n=======\nB.\n>>>>>>> theirs", 1),
    ] {
        Project::with_page(page)
            .rows(&[("/a", RULE)])
            .run("check")
            .exits(1)
            .says("invalid-spec")
            .says(&format!("a.mdx:{line}:"));
    }
    let page = "<details><summary>Keys MUST rotate.</summary>x</details>\n\n<object data=\"a.svg\">\n\nIds MUST differ.\n\n\
                The API MUST offer the id in these forms:\n\n- Hex (it MUST be lower case)";
    assert_eq!(Project::with_page(page).run("coverage /a --format json").column("text").len(), 4);
}

#[test]
fn a_slip_in_a_link_is_new_drift() {
    let project = Project::with_page(RULE);
    project.rows(&[("/a", RULE)]).run("build --no-site --allow-empty --manifest old.json").exits(0);
    project.replace("seps/sep-1.yaml", "spec.example", "spec.exampel").run("check --baseline old.json").exits(1);
}

#[test]
fn a_keyword_alone_that_becomes_another_is_that_change() {
    let other = "## Name\n\n- Constraints:\n  - REQUIRED\n  - MUST be short\n";
    for (list, quote) in [
        ("- REQUIRED\n- A number", "REQUIRED"),
        ("The id is:\n\n- REQUIRED", "REQUIRED"),
        ("- Constraints:\n  - REQUIRED\n  - MUST be odd", "Constraints: REQUIRED"),
    ] {
        for is_locked in [false, true] {
            let project = Project::with_page(&format!("## Id\n\n{list}\n\n{other}"));
            project.rows(&[("/a#id", quote)]);
            if is_locked {
                assert_eq!(project.standings(), ["confirmed"]);
                project.commit();
            }
            project.write("spec/a.mdx", format!("## Id\n\n{}\n\n{other}", list.replace("REQUIRED", "RECOMMENDED")));
            project.run("fix").exits(0);
            project.run("check").exits(1).says("keyword-changed").says("the spec has SHOULD");
            if is_locked {
                project.run("build --no-site --allow-empty").exits(0);
                let rules = project.run("diff HEAD --format json").json()["rules"].take();
                assert_eq!(crate::support::column(&rules, "change"), ["changed"], "{list}");
            }
        }
    }
}
