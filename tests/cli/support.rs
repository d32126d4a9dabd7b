//! A scratch project, and the binary run in it.

use std::{
    collections::BTreeMap,
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_sep-trace");
pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub(crate) const SITE: &str = "https://spec.example";
pub(crate) const LOCK: &str = "seps/traceability.lock";
pub(crate) const TIME: &str = "2026-01-02T03-04-05-678Z";

pub(crate) struct Project(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.env("NO_COLOR", "1").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub(crate) fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    pub(crate) fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{}", self.all()))
    }

    /// The `key` of each object in the printed array.
    pub(crate) fn column(&self, key: &str) -> Vec<String> {
        column(&self.json(), key)
    }
}

pub(crate) fn column(array: &Value, key: &str) -> Vec<String> {
    array.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap_or_default().to_owned()).collect()
}

impl Project {
    pub(crate) fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("prøve ").tempdir().unwrap())
    }

    /// A Mintlify site at `SITE` with the one page `/a`, and a SEP-1 with no rows.
    pub(crate) fn with_page(page: &str) -> Self {
        let project = Self::empty();
        project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\n"));
        project.write("spec/docs.json", "{}").write("spec/a.mdx", page).write("seps/sep-1.yaml", "sep: 1\n");
        project
    }

    pub(crate) fn example() -> Self {
        let project = Self::empty();
        ["seps", "example", "sep-trace.toml"].iter().for_each(|name| project.copy(&Path::new(ROOT).join(name), name));
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(name).contains(old), "no {old:?} in {name}");
        self.write(name, self.read(name).replacen(old, new, 1))
    }

    pub(crate) fn append(&self, name: &str, text: &str) -> &Self {
        self.write(name, self.read(name) + text)
    }

    pub(crate) fn copy(&self, from: &Path, to: &str) {
        for (name, bytes) in tree(from) {
            self.write(format!("{to}/{name}").trim_end_matches('/'), bytes);
        }
    }

    /// SEP-1 with a check `sep-1-cN` for each URL or path on `SITE`, and text.
    pub(crate) fn rows(&self, rows: &[(&str, &str)]) -> &Self {
        let row = |(at, (path, text)): (usize, &(&str, &str))| {
            let site = if path.starts_with("http") { "" } else { SITE };
            format!("  - check: sep-1-c{at}\n    text: {}\n    url: {}\n", json!(text), json!(format!("{site}{path}")))
        };
        self.write(
            "seps/sep-1.yaml",
            format!("sep: 1\nrequirements:\n{}", rows.iter().enumerate().map(row).collect::<String>()),
        )
    }

    /// One run of a scenario under `results/`, with an id and a status for each check.
    pub(crate) fn results(&self, scenario: &str, checks: &[(&str, &str)]) -> &Self {
        let checks: Value = checks.iter().map(|(id, status)| json!({ "id": id, "status": status })).collect();
        self.write(&format!("results/{scenario}-{TIME}/checks.json"), checks.to_string())
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // With a PATH of its own, Windows takes `bash` from there, and not from its system folder.
        command.current_dir(self.0.path()).env("PATH", std::env::var_os("PATH").unwrap());
        command
    }

    /// Splits the arguments at spaces.
    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(BINARY).args(arguments.split(' ')))
    }

    #[track_caller]
    pub(crate) fn git(&self, arguments: &str) -> Run {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
        Run::of(self.command("git").args(identity).args(arguments.split(' '))).exits(0)
    }

    pub(crate) fn commit(&self) -> &Self {
        self.write(".gitignore", "_site\n");
        ["init -q", "add -A", "commit -q --allow-empty -m step"].iter().for_each(|step| drop(self.git(step)));
        self
    }

    pub(crate) fn manifest(&self) -> Value {
        serde_json::from_str(&self.read("seps/traceability.json")).unwrap()
    }

    /// Builds the manifest alone, and returns SEP-1's check rows.
    #[track_caller]
    pub(crate) fn built_rows(&self, flags: &str) -> Vec<Value> {
        let _ = fs::remove_file(self.path("seps/traceability.json"));
        self.run(format!("build --no-site --allow-empty {flags}").trim_end()).exits(0);
        self.manifest()["seps"]["1"]["requirements"].as_array().unwrap().clone()
    }

    /// That of each check of SEP-1, after a build.
    #[track_caller]
    pub(crate) fn standings(&self) -> Vec<String> {
        self.built_rows("").iter().map(|row| row["spec"]["standing"].as_str().unwrap().to_owned()).collect()
    }

    /// What the manifest says about each row's place in the spec.
    #[track_caller]
    pub(crate) fn locate(&self, rows: &[(&str, &str)]) -> Vec<Value> {
        let _ = fs::remove_file(self.path(LOCK));
        let built = self.rows(rows).built_rows("");
        assert_eq!(built.len(), rows.len());
        built.into_iter().map(|row| row["spec"].clone()).collect()
    }
}

/// Every file at or under a path.
pub(crate) fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path().strip_prefix(root).unwrap().to_str().unwrap().replace(MAIN_SEPARATOR, "/"),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

/// What stands between each `open` and the next `close`.
pub(crate) fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
}

/// Panics on a link or an asset of the site that leads nowhere, and returns how many it followed.
pub(crate) fn follow_links(site: &Path) -> usize {
    let files = tree(site);
    let pages: BTreeMap<&str, &str> = files
        .iter()
        .filter(|(name, _)| name.ends_with(".html"))
        .map(|(name, bytes)| (name.as_str(), std::str::from_utf8(bytes).unwrap()))
        .collect();
    let ids: BTreeMap<&str, Vec<&str>> =
        pages.iter().map(|(&name, html)| (name, between(html, " id=\"", "\"").collect())).collect();
    let mut followed = 0;
    for (name, html) in &pages {
        let unique: std::collections::BTreeSet<_> = ids[name].iter().collect();
        assert_eq!(unique.len(), ids[name].len(), "{name} repeats an id");
        let base = url::Url::parse(&format!("https://host.example/repo/{name}")).unwrap();
        for link in [" href=\"", " src=\"", " action=\""].into_iter().flat_map(|open| between(html, open, "\"")) {
            let target = base.join(&htmlize::unescape(link)).unwrap();
            assert!(matches!(target.scheme(), "http" | "https"), "{name} links {link}");
            if target.host_str() == Some("host.example") {
                let file = target
                    .path()
                    .strip_prefix("/repo/")
                    .filter(|file| files.contains_key(*file))
                    .unwrap_or_else(|| panic!("{name}: {link}"));
                let anchor =
                    target.fragment().map(|anchor| percent_encoding::percent_decode_str(anchor).decode_utf8_lossy());
                assert!(
                    anchor.is_none_or(|anchor| ids[file].iter().any(|id| htmlize::unescape(*id) == anchor)),
                    "{name}: {link}"
                );
                followed += 1;
            }
        }
    }
    followed
}
