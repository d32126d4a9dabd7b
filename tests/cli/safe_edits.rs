//! An edit changes the words of a quote and its link, and nothing else about a file.

use proptest::{prelude::*, sample::select};

use crate::{
    properties::config,
    support::{Project, SITE},
};

/// Citations in many languages. `LINK`, `HEAD` and `TAIL` stand for the link and the quote's two lines.
const STYLES: [&str; 22] = [
    "//= LINK\n//# HEAD\n//# TAIL\n//#[cfg(test)]\nfn a() {}\n",
    "\t// = LINK\n\t// # HEAD\n\t// #\n\t// #   TAIL  \n\tfunc a() {}\n",
    "//= LINK\n//# HEAD\n//# TAIL\n//#endif\n",
    "/*\n *= LINK\n *# HEAD\n *# TAIL\n */\nint a;\n",
    "/*= LINK\n *# HEAD\n *# TAIL */ int kept = 1; /* too */\n",
    "/*= LINK */\n/*# HEAD */\n/*# TAIL */\n",
    "/*\n //= LINK\n //# HEAD\n //# TAIL*/int kept;\n",
    "<p>{/*\n *= LINK\n *# HEAD\n *# TAIL */}</p>\n",
    "<!--\n --= LINK\n --# HEAD\n --# TAIL --><b>kept</b>\n",
    "<!--= LINK -->\n<!--# HEAD -->\n<!--# TAIL -->\n",
    "def a():\n    \"\"\"\n    #= LINK\n    #% HEAD\n    #% TAIL\"\"\"\n",
    "'''\n##= LINK\n##% HEAD\n##% TAIL'''; kept = 1\n",
    "# //= LINK\n# //# HEAD\n# //# TAIL\necho kept\n",
    "(*= LINK\n *# HEAD\n *# TAIL *) let kept = 1\n",
    "{-\n--= LINK\n--# HEAD\n--# TAIL -} kept = 1\n",
    "--[[\n--= LINK\n--# HEAD\n--# TAIL ]] local kept\n",
    "<#\n##= LINK\n##% HEAD\n##% TAIL #> $kept = 1\n",
    "<?php\n//= LINK\n//# HEAD\n//# TAIL ?><p>kept</p>\n",
    "#|\n;;= LINK\n;;# HEAD\n;;# TAIL |# (kept)\n",
    "<%--\n--= LINK\n--# HEAD\n--# TAIL --%> kept\n",
    "[[todo]] # kept\ntarget = 'LINK'\nquote = '''\n  HEAD\n  TAIL\n''' # kept\n",
    "[[exception]]\nquote = \"\"\"HEAD\nTAIL\"\"\"\ntarget = \"LINK\" # kept\nreason = 'Kept.'\n",
];

fn citing(page: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\ncode = 'src'\n")).write("spec/a.md", page);
    project
}

fn filled(style: &str, anchor: &str, head: &str, tail: &str) -> String {
    style.replace("LINK", &format!("{SITE}/a.md#{anchor}")).replace("HEAD", head).replace("TAIL", tail)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, ..config() })]

    #[test]
    fn an_edit_changes_no_byte_outside_the_quote_and_the_link(
        subject in select(vec!["Every relay", "A relay größe", "A relay (busy)"]),
        ending in select(vec!["peers.", "peer at once.", "peer or `hub`.", "client."]),
        newline in select(vec!["\n", "\r\n"]),
        mark in select(vec!["", "\u{feff}"]),
    ) {
        let head = format!("{subject} MUST NOT forward any stale");
        let tail = format!("frames of a closed stream to its {ending}");
        let project = citing(&format!("## Old\n\nText.\n\n## New\n\n{head} {tail}\n"));
        let name = |at: usize| format!("src/{at}.{}", if STYLES[at].starts_with("[[") { "toml" } else { "code" });
        let saved = |text: String| format!("{mark}{}", text.replace('\n', newline));
        let mut command = "fix".to_owned();
        for (at, style) in STYLES.iter().enumerate() {
            let old_head = "A relay SHOULD NOT forward any stale";
            project.write(&name(at), saved(filled(style, "old", old_head, "frames of a closed stream to its peer.")));
            let before_link = style.split("LINK").next().unwrap();
            let line = if style.starts_with("[[") { 1 } else { 1 + before_link.matches('\n').count() };
            command += &format!(" --accept {}:{line}", name(at));
        }
        project.run(&command).exits(0);
        for (at, style) in STYLES.iter().enumerate() {
            prop_assert_eq!(project.read(&name(at)), saved(filled(style, "new", &head, &tail)));
        }
        project.run("check").exits(0);
    }
}

#[test]
fn what_may_be_code_is_refused_with_a_reason() {
    let head = "A relay SHOULD NOT forward any stale frames of a closed";
    for (first_end, last_end) in [
        ("", " }"),
        ("", "\n%# Helpers"),
        ("", "\";"),
        ("", "`"),
        ("", "'"),
        ("", " =# x"),
        ("", " ]=] x"),
        (" \\", ""),
        ("   *", "   *"),
    ] {
        let project = citing("## A\n\nA relay MUST NOT forward any stale frames of a closed stream to its peer.\n");
        let (head, tail) = (format!("{head}{first_end}"), format!("stream to its peer.{last_end}"));
        let code = filled("%= LINK\n%# HEAD\n%# TAIL\n", "a", &head, &tail);
        project.write("src/a", &code).run("fix --accept src/a:1").exits(1).says("may be code");
        assert_eq!(project.read("src/a"), code);
    }
    let (project, code) = (citing("## B\n\nIds MUST be short."), "%= spec/a.md#a}\n%# Ids MUST be short.\n");
    project.write("src/a", code).run("fix").says("may be code");
    assert_eq!(project.read("src/a"), code);
}

#[test]
fn signs_of_the_spec_end_no_comment_that_is_not_open() {
    let rule = "A client MUST send `*/*` (or `a*`) as its type.";
    let project = citing(rule);
    project.write("src/a.c", format!("/* a */ glob(\"src/*\");\n(*f)(x);\n//= spec/a.md\n//# {rule}\n"));
    project.run("build --no-site").exits(0);
    assert_eq!(project.manifest()["citations"][0]["text"], rule);
}

#[test]
fn a_list_stays_a_list_when_its_items_change() {
    let lists = [
        ("- its full name\n- the port on which it listens", "- its short name\n- the UDP port on which it listens"),
        (
            "* its full name\n* the port on which it listens",
            "* its full name\n* its host\n* the port on which it listens",
        ),
        (
            "- its full name\n- its host\n- the port on which it listens",
            "- its full name\n- the port on which it listens",
        ),
        (
            "1. its full\n   name\n2. the port on which it listens",
            "1. its full\n   name\n2. its host\n3. the port on which it listens",
        ),
    ];
    let lead_in = "When a stream starts after a long pause, the calling peer MUST first send:";
    for (old, new) in lists {
        let lines = |prefix: &str, list: &str| {
            format!("{lead_in}\n{list}").lines().map(|line| format!("{prefix}{line}\n")).collect::<String>()
        };
        let files = |list: &str| {
            let row = format!("sep: 1\nrequirements:\n  - check: sep-1-a\n    url: {SITE}/a.md\n    text: | # kept\n");
            [
                ("src/a.rs", format!("//= spec/a.md\n{}", lines("//# ", list))),
                ("src/b.toml", format!("[[todo]]\ntarget = 'spec/a.md'\nquote = '''\n{}'''\n", lines("", list))),
                ("seps/sep-1.yaml", format!("{row}{}    # kept\n", lines("      ", list))),
            ]
        };
        let project = citing(&format!("{lead_in}\n\n{new}\n"));
        for (name, text) in files(old) {
            project.write(name, text);
        }
        let bullets = project.run("coverage --format json").column("id").join(",");
        for row in ["src/a.rs:1", "src/b.toml:1", "sep-1-a"] {
            project.run(&format!("fix --accept {row} --at {bullets}")).exits(0);
        }
        for (name, text) in files(new) {
            assert_eq!(project.read(name), text);
        }
        project.run("check").exits(0);
    }
}

#[test]
fn a_wrapped_row_keeps_its_line_breaks() {
    for style in
        [">-\n      HEAD\n      TAIL\n", "'HEAD\n      TAIL' # kept\n", "\"HEAD\n      TAIL\"\n", "HEAD\n      TAIL\n"]
    {
        let project = Project::with_page("A relay MUST drop all stale frames.");
        let file = |head| {
            let text = filled(style, "", head, "all stale frames.");
            format!("sep: 1\nrequirements:\n  - check: sep-1-a\n    text: {text}    url: {SITE}/a\n")
                .replace('\n', "\r\n")
        };
        project.write("seps/sep-1.yaml", file("A relay SHOULD drop")).run("fix --accept sep-1-a").exits(0);
        assert_eq!(project.read("seps/sep-1.yaml"), file("A relay MUST drop"));
    }
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_owner_mode_and_links_and_a_read_only_one_is_refused() {
    use std::{
        fs,
        os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink},
    };

    let (old, new) = ("//= spec/a.md#gone\n//# Ids MUST be short.\n", "//= spec/a.md#a\n//# Ids MUST be short.\n");
    let project = citing("## A\n\nIds MUST be short.");
    project.write("src/plain.rs", old).write("src/hard.rs", old).write("seps/sep-1.yaml", "sep: 1\n");
    fs::hard_link(project.path("src/hard.rs"), project.path("twin.rs")).unwrap();
    symlink("../kept.lock", project.path("seps/traceability.lock")).unwrap();
    let set_mode = |mode| fs::set_permissions(project.path("src/plain.rs"), fs::Permissions::from_mode(mode)).unwrap();
    // Only root can give a file away. For other users the owner stays the same anyway.
    let _ = chown(project.path("src/plain.rs"), Some(1234), Some(1234));

    set_mode(0o444);
    project.run("fix").exits(1).says("src/plain.rs is read-only");
    assert_eq!([project.read("src/plain.rs"), project.read("src/hard.rs")], [old, old]);

    set_mode(0o750);
    let identity =
        || project.path("src/plain.rs").metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = identity();
    project.run("fix").exits(0);
    assert_eq!(identity(), before);
    assert_eq!(["src/plain.rs", "src/hard.rs", "twin.rs"].map(|name| project.read(name)), [new; 3]);
    assert!(project.path("seps/traceability.lock").is_symlink() && project.read("kept.lock").contains("[[citation]]"));
}
