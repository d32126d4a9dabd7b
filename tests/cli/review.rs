//! The queue of decisions, as JSON and in a terminal.

use crate::support::{Project, SITE};

#[test]
fn printed_commands_work_in_any_order_and_go_stale_with_their_sentence() {
    let project = Project::with_page("Each relay MUST drop old frames.\n\nEach sender MUST sign its frames twice.");
    let rows = ["A relay SHOULD drop old frames.", "A sender MUST sign all frames twice."]
        .map(|text| format!("- text: >\n    {text}\n  excluded: Unseen.\n"));
    project.write("seps/sep-1.yaml", format!("spec_url: {SITE}/gone\nrequirements:\n{}", rows.concat()));
    let findings = project.run("check --format json").json();
    let commands = findings
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["repair"]["command"].as_str().unwrap().replace("sep-trace ", ""));
    let commands: Vec<String> = commands.collect();
    project.replace("spec/a.mdx", "twice", "thrice").run(&commands[1]).exits(1).says("the spec may have changed");
    project.replace("spec/a.mdx", "thrice", "twice");
    commands.iter().for_each(|command| drop(project.run(command).exits(0)));
    project.run("check").says("no findings");
}

#[test]
fn it_names_the_commit_that_ended_a_quote_or_a_reading() {
    let project = Project::with_page("On HTTP only. Keys MUST rotate daily.\n\nIds MUST be short.");
    project.rows(&[("/a", "Keys MUST rotate daily.")]).standings();
    project.commit().replace("spec/a.mdx", "HTTP", "stdio").git("commit -qam transport");
    project.replace("spec/a.mdx", "Ids MUST be short.", "").git("commit -qam ids");
    project.rows(&[("/a", "Keys MUST rotate daily."), ("/a", "Ids MUST be short."), ("/a", "Owls MUST hoot.")]);
    let queue = project.run("review --format json").exits(0).json();
    assert_eq!([0, 1, 2].map(|at| queue[at]["commit"]["subject"].as_str()), [Some("transport"), Some("ids"), None]);
    assert_eq!(queue[0]["was"], "On HTTP only. Keys MUST rotate daily.");
    project.run("show sep-1-c2").says("no commit of the spec has");
    project.run("build --allow-empty --history").exits(0);
    assert!(project.read("_site/drift.html").contains(": transport"));
}

#[test]
fn check_prints_a_few_findings_of_each_code_and_then_the_totals() {
    let project = Project::with_page("Text.");
    project.rows(&[("/a", "Owls MUST hoot."); 5]);
    let printed = |flags: &str| {
        project.run(&format!("check{flags}")).exits(1).says("quote-gone  5 warnings").stdout.matches("warning[").count()
    };
    assert_eq!(["", " --all", " --only quote-gone", " --only todo"].map(printed), [3, 5, 5, 0]);
}

#[cfg(unix)]
mod terminal {
    use std::{
        fs::File,
        io::{Read, Write},
        process::Child,
    };

    use rustix::{pty, termios};

    use super::*;
    use crate::support::{BINARY, LOCK};

    struct Session {
        child: Child,
        terminal: File,
    }

    impl Session {
        fn start(project: &Project, ws_row: u16, ws_col: u16) -> Self {
            Self::of(project, "review", ws_row, ws_col)
        }

        fn of(project: &Project, arguments: &str, ws_row: u16, ws_col: u16) -> Self {
            let terminal = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
            pty::grantpt(&terminal).and_then(|()| pty::unlockpt(&terminal)).unwrap();
            let name = pty::ptsname(&terminal, Vec::new()).unwrap().into_string().unwrap();
            let end = || File::options().read(true).write(true).open(&name).unwrap();
            termios::tcsetwinsize(end(), termios::Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
            let mut terminal = File::from(terminal);
            // The project's first question is not shown yet, so this must decide nothing.
            terminal.write_all(b"cargo test\nrc").unwrap();
            let mut command = project.command(BINARY);
            command.args(arguments.split(' ')).env("NO_COLOR", "1").stdin(end()).stdout(end()).stderr(end());
            Self { child: command.spawn().unwrap(), terminal }
        }

        /// What is shown until the next question or prompt is complete, or the program ends.
        fn after(&mut self, key: &str) -> String {
            self.terminal.write_all(key.as_bytes()).unwrap();
            let (mut shown, mut byte) = (Vec::new(), [0]);
            let is_waiting = |shown: &[u8]| shown.ends_with(b"q quit") || shown.ends_with(b"\n> ");
            while !is_waiting(&shown) && self.terminal.read(&mut byte).is_ok_and(|read| read > 0) {
                shown.extend(byte);
            }
            String::from_utf8(shown).unwrap()
        }
    }

    #[test]
    fn a_short_list_item_is_offered_with_the_start_of_its_sentence() {
        let lead_in =
            "A relay that rejects a frame because its header is not valid MUST answer the sender with the code:";
        let project = Project::with_page(&format!("{lead_in}\n\n- seven\n"));
        project.rows(&[("/a", &format!("{} seven", lead_in.replace("MUST", "SHOULD")))]);
        let mut session = Session::start(&project, 40, 80);
        let shown = session.after("");
        let choice = shown.lines().find(|line| line.contains("▸ 1")).unwrap();
        assert!(choice.contains("A relay that rejects") && choice.contains("… seven"), "{shown}");
        session.after("q");
    }

    #[test]
    fn each_key_is_saved_at_once_and_can_be_undone() {
        let project = Project::example();
        let stored = || (project.read(LOCK), project.read("seps/sep-27.yaml"));
        let (before, mut session) = (stored(), Session::start(&project, 40, 100));
        let first = session.after("");
        assert!(first.contains("1 of 5") && first.contains("[-SHOULD-] {+MUST+}") && first.contains("▸ 1"), "{first}");
        assert!(first.contains("3 rows, then 2 check ids without a row"), "{first}");
        assert!(session.after("2").contains("▸ 2"));
        session.after("1");
        assert!(session.after("a").contains("Accepted sep-27-retry-after"));
        assert!(stored().1.contains("A client MUST wait"));
        assert!(session.after("u").contains("1 of 5"));
        assert_eq!(stored(), before);

        assert!(session.after("s").contains("sep-27-cursor-lifetime"));
        assert!(session.after("c").contains("Choose a sentence first"));
        assert!(session.after("r").contains("Why does the spec not have this rule?"));
        assert!(session.after("\n").contains("Cancelled"));
        session.after("r");
        assert!(session.after("Cursors last forever now\n").contains("3 of 5"));
        assert!(stored().1.contains("retired: 'Cursors last forever now'"));
        let retired = stored().1;
        project.replace("example/spec/docs/specification/draft/channels.mdx", "final one", "final page");
        assert!(session.after("c").contains("Not saved"));
        assert!(session.after("c").contains("this check has no row"));
        assert!(session.after("w").contains("Choose a sentence first"));
        session.after("1");
        assert!(!session.after("a").contains("Adopted"));
        assert!(session.after("w").contains("Adopted"));
        let last = session.after("q");
        assert!(last.contains("Saved 3 decisions"), "{last}");
        assert!(session.child.wait().unwrap().success());
        assert_eq!(stored().1, retired);
    }

    #[test]
    fn keys_that_were_typed_ahead_decide_nothing_and_the_last_decision_can_be_undone() {
        let project = Project::with_page("Relays MUST drop stale frames.\n\nSenders MUST sign all frames.");
        project.rows(&[("/a", "Relays SHOULD drop stale frames."), ("/a", "Senders SHOULD sign all frames.")]);
        let mut session = Session::start(&project, 40, 100);
        assert!(session.after("").contains("1 of 2"));
        assert!(!project.path(LOCK).exists());
        assert!(session.after("aaa").contains("2 of 2"));
        let after_first = project.read("seps/sep-1.yaml");
        assert!(after_first.contains("Relays MUST") && after_first.contains("Senders SHOULD"));

        assert!(session.after("a").contains("no more questions"));
        assert!(project.read("seps/sep-1.yaml").contains("Senders MUST"));
        assert!(session.after("u").contains("2 of 2"));
        assert_eq!(project.read("seps/sep-1.yaml"), after_first);
        assert!(session.after("s").contains("no more questions"));
        assert!(session.after("q").contains("Saved 1 decision"));
        assert!(session.child.wait().unwrap().success());
    }

    #[test]
    fn a_decision_that_was_made_meanwhile_is_kept() {
        let project = Project::example();
        let mut session = Session::start(&project, 40, 100);
        assert!(session.after("").contains("sep-27-retry-after"));
        project.run("fix --retire sep-27-retry-after").exits(0);
        let retired = project.read("seps/sep-27.yaml");
        assert!(session.after("a").contains("Not saved"));
        session.after("q");
        assert!(session.child.wait().unwrap().success());
        assert_eq!(project.read("seps/sep-27.yaml"), retired);
    }

    #[test]
    fn a_search_finds_the_sentence_for_all_rows_that_share_a_quote_or_for_one() {
        let project = Project::with_page("A relay MUST drop stale frames.\n\nOld packets MUST be discarded.");
        project.rows(&[("/a", "Owls MUST hoot."); 3]);
        let mut session = Session::start(&project, 40, 100);
        assert!(session.after("").contains("applies to all 3 rows"));
        assert!(!session.after("o").contains("applies to all"));
        for (words, done) in [("relay\n", "Accepted sep-1-c0"), ("packets\n", "Accepted 2 rows")] {
            session.after("/");
            session.after(words);
            session.after("1");
            assert!(session.after("a").contains(done));
        }
        assert!(session.after("q").contains("0 rows need a decision"));
        assert!(session.child.wait().unwrap().success());
        let rows = project.read("seps/sep-1.yaml");
        assert_eq!(["A relay MUST", "Old packets MUST"].map(|quote| rows.matches(quote).count()), [1, 2]);
    }

    #[test]
    fn an_uncovered_statement_gets_an_id_a_draft_or_an_exclusion() {
        let page = "Ids SHOULD be short.\n\nServers MUST drop stale frames.\n\nClients MUST sign keys.\n\nTags MUST be unique.";
        let project = Project::with_page(page);
        project.results("s", &[("stale-frames", "SUCCESS")]);
        let mut session = Session::of(&project, "review --uncovered --results results --into 1", 24, 80);
        assert!(session.after("").contains("Servers MUST drop"));
        session.after("/");
        assert!(!session.after("keys\n").contains("stale-frames"));
        session.after("/");
        session.after("STALE\n");
        assert!(session.after("1").contains("pass on results"));
        assert!(session.after("w").contains("Clients MUST sign"));
        session.after("d");
        assert!(session.after("\n").contains("Adopted sep-1-client-sign-keys"));
        session.after("x");
        assert!(session.after("Not visible on the wire\n").contains("Ids SHOULD"));
        assert!(session.after("x").contains("Not visible on the wire"));
        assert!(session.after("\n").contains("no more questions"));
        assert!(session.after("q").contains("Saved 4 decisions; 0 statements left"));
        assert!(session.child.wait().unwrap().success());
        let states = project.run("coverage --format json --results results").column("state");
        assert_eq!(states, ["excluded", "checked", "untested", "excluded"]);
    }

    #[test]
    fn a_long_question_fits_a_small_window() {
        let sentence = format!("A relay MUST drop {}frames.", "very stale and ".repeat(100));
        let project = Project::with_page(&sentence);
        project.rows(&[("/a", &sentence.replace("MUST", "SHOULD"))]);
        let mut session = Session::start(&project, 24, 80);
        let shown = session.after("");
        let (_echo, shown) = shown.split_once("\x1b[2J").unwrap();
        assert!(shown.lines().count() < 24 && shown.contains("1 of 1") && shown.contains("more lines"), "{shown}");
        assert!(shown.contains("unproven"), "{shown}");
        session.after("q");
        assert!(session.child.wait().unwrap().success());
    }
}
