//! A job of GitHub Actions, as far as its shell steps go.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::support::{BINARY, Project, ROOT, Run};

/// A checkout, and the runner's files beside it.
pub(crate) struct Job {
    pub(crate) checkout: Project,
    pub(crate) runner: Project,
    /// The copy of sep-trace whose action runs.
    pub(crate) action_path: PathBuf,
    variables: BTreeMap<&'static str, OsString>,
}

pub(crate) fn yaml(file: &str) -> Value {
    serde_saphyr::from_str(&std::fs::read_to_string(Path::new(ROOT).join(file)).unwrap()).unwrap()
}

/// The body of a script that is as good as sep-trace.
pub(crate) fn stand_in() -> String {
    format!("exec '{BINARY}' \"$@\"")
}

pub(crate) fn write_script(project: &Project, name: &str, body: &str) {
    project.write(name, format!("#!/bin/sh\n{body}\n"));
    #[cfg(unix)]
    std::fs::set_permissions(project.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

impl Job {
    pub(crate) fn on(repository: &Project) -> Self {
        let checkout = Project::empty();
        Run::of(checkout.command("git").args(["clone", "-q"]).arg(repository.path("")).arg(".")).exits(0);
        Self::within(checkout)
    }

    /// With sep-trace installed.
    pub(crate) fn within(checkout: Project) -> Self {
        let job = Self::fresh(checkout);
        write_script(&job.runner, "sep-trace/bin/sep-trace", &stand_in());
        job
    }

    pub(crate) fn fresh(checkout: Project) -> Self {
        let runner = Project::empty();
        runner.write("output", "").write("summary", "");
        let files = [
            ("RUNNER_TEMP", ""),
            ("GITHUB_OUTPUT", "output"),
            ("GITHUB_PATH", "path"),
            ("GITHUB_STEP_SUMMARY", "summary"),
        ];
        let variables = files.map(|(variable, name)| (variable, runner.path(name).into())).into();
        Self { checkout, runner, action_path: ROOT.into(), variables }
    }

    pub(crate) fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.variables.insert(variable, value.into());
    }

    /// Puts a script first on the PATH.
    pub(crate) fn tool(&self, name: &str, body: &str) {
        write_script(&self.runner, &format!("tools/{name}"), body);
    }

    /// `values` gives each `${{ expression }}` of the step; an input falls back to its default.
    pub(crate) fn step(&self, file: &str, name: &str, values: &[(&str, &str)]) -> Run {
        let document = yaml(file);
        let jobs = document["jobs"].as_object().into_iter().flat_map(|jobs| jobs.values()).chain([&document["runs"]]);
        let step = jobs.filter_map(|job| job["steps"].as_array()).flatten().find(|step| step["name"] == name).unwrap();
        let script = step["run"].as_str().unwrap();
        assert!(!script.contains("${{"), "inputs reach the shell through `env` alone");

        let value = |name: &str| {
            let given = values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
            given.or(document["inputs"][name.trim_start_matches("inputs.")]["default"].as_str())
        };
        let evaluate = |template: &Value| {
            let names = template.as_str().unwrap_or_default().trim_matches(['$', '{', '}', ' ']);
            names.split(" || ").find_map(value).unwrap_or_default()
        };
        let mut shell = self.checkout.command("bash");
        shell.current_dir(self.checkout.path(evaluate(&step["working-directory"])));
        shell.envs(step["env"].as_object().into_iter().flatten().map(|(name, template)| (name, evaluate(template))));
        shell.envs(&self.variables).env("GITHUB_ACTION_PATH", self.action_path.join(file).parent().unwrap());
        let path = env::var_os("PATH").unwrap();
        shell.env(
            "PATH",
            env::join_paths([self.runner.path("tools")].into_iter().chain(env::split_paths(&path))).unwrap(),
        );
        // As GitHub does it, from a file.
        self.runner.write("step.sh", script);
        Run::of(shell.args(["--noprofile", "--norc", "-eo", "pipefail"]).arg(self.runner.path("step.sh")))
    }

    pub(crate) fn outputs(&self) -> BTreeMap<String, String> {
        let written = self.runner.read("output");
        written
            .lines()
            .map(|line| line.split_once('=').unwrap())
            .map(|(key, value)| (key.into(), value.into()))
            .collect()
    }
}
