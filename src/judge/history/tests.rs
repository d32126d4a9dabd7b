//! Causes in scratch repositories.

use std::fs;

use super::*;
use crate::{
    io::{Disk, Files},
    memo::Memo,
    spec::{Mapping, Target},
};

const DAILY: &str = "Keys MUST rotate daily.";
const WEEKLY: &str = "Keys MUST rotate weekly.";
const UNIQUE: &str = "Ids MUST be unique.";

struct Repository(tempfile::TempDir);

impl Repository {
    fn without_git() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn new() -> Self {
        let repository = Self::without_git();
        repository.git("init -q -b main").git("config uploadpack.allowFilter true");
        repository
    }

    /// Without a checkout's files, which git would have to fetch.
    fn clone_with(&self, flag: &str) -> Self {
        let (clone, origin) = (Self::without_git(), self.0.path().to_str().unwrap());
        git::run(clone.0.path(), &["clone", "-q", "--no-local", "--no-checkout", flag, origin, "."]).unwrap();
        clone
    }

    fn git(&self, arguments: &str) -> &Self {
        let identity = "-c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false";
        git::run(self.0.path(), &identity.split(' ').chain(arguments.split(' ')).collect::<Vec<_>>()).unwrap();
        self
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        self
    }

    fn commit(&self, subject: &str) -> &Self {
        self.git("add -A").git(&format!("commit -qm {subject}"))
    }

    /// For a quote in the last area of `spec/`.
    fn cause(&self, quote: &str) -> Option<Cause> {
        let mapping = Mapping { url: "https://spec.example".to_owned(), folder: self.0.path().join("spec") };
        let (spec, _) = Spec::open([(&mapping, &Disk as &dyn Files)], &Default::default(), &Memo::default()).unwrap();
        causes(
            &spec,
            &Locator::new(&spec),
            &[(spec.areas().next_back().unwrap(), Probe::quote(quote, &Target::default()))],
        )
        .pop()
        .unwrap()
    }

    /// The subject of the commit, or the description of any other cause.
    fn blames(&self, quote: &str) -> String {
        match self.cause(quote).unwrap() {
            Cause::ChangedBy(commit) => commit.subject,
            cause => cause.describe(),
        }
    }
}

fn reworded() -> Repository {
    let repository = Repository::new();
    repository.write("spec/a.md", DAILY).commit("add").write("spec/a.md", WEEKLY).commit("reword");
    repository.write("spec/b.md", UNIQUE).commit("later");
    repository
}

#[test]
fn the_cause_is_the_commit_after_which_the_words_last_stood() {
    let repository = reworded();
    let Some(Cause::ChangedBy(commit)) = repository.cause(DAILY) else { panic!() };
    assert_eq!(Ok(commit.id), git::commit(repository.0.path(), "HEAD~1"));
    assert_eq!((commit.date.len(), commit.subject.as_str()), ("2026-01-02".len(), "reword"));

    repository.write("spec/a.md", DAILY).commit("restore").git("rm -q spec/a.md").commit("delete");
    assert_eq!(repository.blames(DAILY), "delete");
    assert_eq!(repository.cause("Keys MUST rotate hourly."), Some(Cause::NeverInSpec));
    assert_eq!(repository.cause(UNIQUE), None);
}

#[test]
fn a_change_that_is_not_committed_has_no_commit() {
    assert_eq!(
        reworded().write("spec/b.md", "None.").blames(UNIQUE),
        "the change is in the spec's working tree, and is not committed yet"
    );
}

#[test]
fn a_folder_that_git_does_not_track_has_no_causes() {
    assert_eq!(Repository::without_git().write("spec/a.md", WEEKLY).cause(DAILY), None);
    assert_eq!(Repository::new().write("spec/a.md", WEEKLY).cause(DAILY), None);
    assert_eq!(Repository::new().write("a.md", DAILY).commit("add").write("spec/a.md", WEEKLY).cause(DAILY), None);
}

#[test]
fn a_merge_is_blamed_for_its_branch_and_what_stood_only_there_never_stood() {
    let repository = reworded();
    repository.git("checkout -qb topic").write("spec/a.md", "Keys MUST rotate hourly.").commit("try");
    repository.write("spec/a.md", "Keys MUST rotate yearly.").commit("settle").git("checkout -q main");
    repository.write("spec/c.md", "More.").commit("meanwhile").git("merge -q --no-ff -m merge topic");
    assert_eq!(repository.blames(WEEKLY), "merge");
    assert_eq!(repository.cause("Keys MUST rotate hourly."), Some(Cause::NeverInSpec));
}

#[test]
fn pages_and_their_folder_may_move() {
    let repository = reworded();
    repository.git("mv spec/a.md spec/keys.mdx").commit("rename").git("mv spec old").commit("away");
    repository.write("spec/docs.json", "{}").git("mv old spec/draft").commit("nest");
    assert_eq!(repository.blames(DAILY), "reword");
    repository.write("spec/draft/keys.mdx", "None.").write("spec/draft/b.md", WEEKLY).commit("move");
    assert_eq!(repository.write("spec/draft/b.md", "None.").commit("drop").blames(WEEKLY), "drop");
}

#[test]
fn a_changelog_and_another_revision_keep_nothing_standing() {
    let repository = Repository::new();
    repository.write("spec/draft/a.md", DAILY).write("spec/2025-01-01/a.md", DAILY).commit("add");
    repository.write("spec/draft/a.md", WEEKLY).write("spec/draft/changelog.md", DAILY).commit("reword");
    assert_eq!(repository.blames(DAILY), "reword");
    assert_eq!(repository.write("spec/draft/changelog.md", "None.").commit("tidy").blames(DAILY), "reword");
}

#[test]
fn a_proposal_has_the_history_of_its_own_page() {
    let repository = Repository::new();
    repository.write("spec/seps/1-ids.md", UNIQUE).write("spec/seps/2-keys.md", DAILY).commit("add");
    repository.git("mv spec/seps/2-keys.md spec/seps/2-rotation.md").write("spec/seps/2-rotation.md", WEEKLY);
    assert_eq!(repository.commit("reword").blames(DAILY), "reword");
    assert_eq!(repository.cause(UNIQUE), Some(Cause::NeverInSpec));
}

#[test]
fn parts_may_stand_on_different_pages_but_must_stand_at_one_time() {
    let repository = reworded();
    repository.write("spec/b.md", "None.").commit("drop");
    assert_eq!(repository.blames(&format!("{WEEKLY} / {UNIQUE}")), "drop");
    assert_eq!(repository.cause(&format!("{DAILY} / {UNIQUE}")), Some(Cause::NeverInSpec));
}

#[test]
fn a_shallow_clone_answers_as_far_as_it_reaches() {
    let origin = reworded();
    let shallow = origin.write("spec/b.md", "None.").commit("drop").clone_with("--depth=2");
    assert_eq!(shallow.git("checkout -q main").blames(UNIQUE), "drop");
    assert!(shallow.blames(DAILY).contains("git fetch --unshallow"));
}

#[test]
fn a_partial_clone_says_what_to_fetch() {
    let origin = reworded();
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let partial = origin.clone_with(filter);
        assert!(partial.write("spec/a.md", WEEKLY).blames(DAILY).contains("git fetch --refetch --no-filter"));
        assert_eq!(partial.git("fetch -q --refetch --no-filter").blames(DAILY), "reword");
    }
}

#[test]
fn a_version_that_cannot_be_read_leaves_doubt() {
    let repository = reworded();
    repository.write("spec/b.md", &format!("{}{UNIQUE}", "> ".repeat(200))).commit("break");
    repository.write("spec/b.md", "None.").commit("drop");
    assert!(repository.blames(UNIQUE).starts_with("cannot read an older spec/b.md"));
    assert_eq!(repository.blames(DAILY), "reword");
}
