//! Judgements on projects in memory.

use crate::{
    Config, Inputs, Loaded, Overlay, Project,
    edit::{plan::Action, repair::FixRequest},
    results::Verdict,
    trace::{Excuse, Mark, Remedy, Standing, State},
};

const RULE: &str = "A relay MUST drop stale frames.";

/// One row on a spec with two revisions, and an implementation with these settings and runs of the row's check.
fn judge(quote: &str, settings: &str, runs: &[(&str, &str)]) -> Loaded {
    let mut files = Overlay::default();
    let implementation = format!("[[implementation]]\nname = 'sdk'\nresults = 'results'\n{settings}");
    files.insert("sep-trace.toml", format!("spec = 'https://spec.example=spec'\n{implementation}"));
    files.insert("spec/specification/2026-01-01/a.md", "Nothing is required yet.");
    files.insert("spec/specification/draft/a.md", RULE);
    let url = "https://spec.example/specification/draft/a.md";
    files.insert("seps/sep-1.yaml", format!("requirements: [{{check: c, text: '{quote}', url: '{url}'}}]"));
    files.insert("known.yaml", "server: [listed]");
    files.insert(
        "requirements/draft.yaml",
        "server: [a]\nnot_scored: [{scenario: extra, leg: server, reason: pending}]",
    );
    for (folder, status) in runs {
        files.insert(format!("results/{folder}/checks.json"), format!(r#"[{{"id": "c", "status": "{status}"}}]"#));
    }
    Project::new(Config::read(&files, &Inputs::default()).unwrap()).load(&files).unwrap()
}

fn result(settings: &str, runs: &[(&str, &str)]) -> (Verdict, Option<Excuse>) {
    let loaded = judge(RULE, settings, runs);
    let result = loaded.trace().rows()[0].results[0].clone();
    assert_eq!(result, loaded.trace().checks["c"].results[0]);
    (result.verdict, result.excuse)
}

#[test]
fn the_worst_verdict_wins_with_its_weakest_excuse() {
    let baseline = "baselines = 'known.yaml'";
    let (listed, extra) = (("server-listed", "FAILURE"), ("server-extra", "FAILURE"));
    assert_eq!(result(baseline, &[extra]), (Verdict::Fail, Some(Excuse::NotScored("pending".into()))));
    assert_eq!(result(baseline, &[extra, listed, ("server-a", "WARNING")]), (Verdict::Fail, Some(Excuse::Expected)));
    assert_eq!(result(baseline, &[listed, ("server-a", "FAILURE")]), (Verdict::Fail, None));
}

#[test]
fn runs_at_other_revisions_count_only_when_there_is_no_other_run() {
    let (claims_draft, old) = ("revisions = 'draft'", ("2026-01-01/server-a", "FAILURE"));
    assert_eq!(result(claims_draft, &[old, ("draft/server-a", "SUCCESS")]), (Verdict::Pass, None));
    assert_eq!(result(claims_draft, &[old]), (Verdict::Fail, Some(Excuse::NotClaimed)));
}

#[test]
fn a_sentence_that_no_claimed_revision_has_excuses_a_failure() {
    assert_eq!(
        result("revisions = '2026-01-01'", &[("server-b", "FAILURE")]),
        (Verdict::Fail, Some(Excuse::NotClaimed))
    );
    assert_eq!(result("revisions = 'draft'", &[("server-b", "FAILURE")]), (Verdict::Fail, None));
}

#[test]
fn only_a_confirmed_row_has_a_green_pass() {
    for (quote, standing, state, mark, remedy) in [
        (RULE, Standing::Confirmed, State::Checked, Mark::Pass, None),
        ("A relay SHOULD drop stale frames.", Standing::Changed, State::Drifted, Mark::InDoubt, Some(Remedy::Accept)),
        ("Keys MUST rotate.", Standing::Gone, State::Drifted, Mark::InDoubt, Some(Remedy::Retire)),
    ] {
        let loaded = judge(quote, "", &[("server-a", "SUCCESS")]);
        let row = &loaded.trace().rows()[0];
        assert_eq!((row.placement.standing, row.placement.state, row.results[0].mark()), (standing, state, mark));
        assert_eq!(row.placement.advice.as_ref().map(|advice| advice.remedy), remedy);
    }
}

#[test]
fn a_skipped_check_leaves_its_statement_untested() {
    let loaded = judge(RULE, "", &[("server-a", "SKIPPED")]);
    let trace = loaded.trace();
    assert_eq!(trace.state_of(trace.rows()[0].placement.covers[0]), State::Untested);
    assert!(!trace.implementations[0].is_spotless);
}

#[test]
fn a_decision_that_stops_after_any_of_its_writes_leaves_the_row_open() {
    let mut files = Overlay::default();
    files.insert("sep-trace.toml", "spec = 'https://spec.example=spec'");
    files.insert("spec/a.md", RULE);
    files.insert(
        "seps/sep-1.yaml",
        format!("requirements:\n- check: c\n  text: {RULE}\n  url: https://spec.example/a.md\n"),
    );
    let project = Project::new(Config::read(&files, &Inputs::default()).unwrap());
    let edits = |files: &Overlay, decisions| {
        project.load(files).unwrap().plan(&FixRequest { decisions, ..FixRequest::default() }).unwrap().edits
    };
    let standing = |files: &Overlay| project.load(files).unwrap().trace().rows()[0].placement.standing;
    for edit in edits(&files, Vec::new()) {
        files.insert(edit.path, edit.after.unwrap());
    }

    files.insert("spec/a.md", RULE.replace("MUST", "SHOULD"));
    let [row, lock] = <[_; 2]>::try_from(edits(&files, vec![(Action::Accept, "c".to_owned())])).ok().unwrap();
    let writes = [(&lock.path, &lock.interim), (&row.path, &row.after), (&lock.path, &lock.after)];
    let standings = writes.map(|(path, text)| {
        files.insert(path, text.clone().unwrap());
        standing(&files)
    });
    assert_eq!(standings, [Standing::Changed, Standing::Changed, Standing::Confirmed]);
}
