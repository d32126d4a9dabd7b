//! `sep-trace.toml`, as it is written and as the commands use it.

mod implementation;
mod proposals;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use implementation::ImplementationTable;
use proposals::ProposalsTable;
use serde::Deserialize;
use toml::Spanned;

use crate::{
    code::CodeConfig,
    conventions::{Conventions, SETS_FOLDERS, SPEC_URL},
    error::{Error, Result},
    finding::{self, Code, Finding, Severity},
    io::{Files, paths},
    judge::{gate::Policy, implementation::Profile},
    report::command::Flags,
    results::sets,
    revision::Revision,
    rows::{self, Subject, citations::CitationKind},
    source::{Place, Source},
    spec::{self, Counting, Mapping, PagePattern},
    text,
};

pub(crate) const FILE_NAME: &str = "sep-trace.toml";

/// Where a project's inputs are, and its settings. Every path is as the working directory reaches it.
#[derive(Debug, Default, Clone)]
pub struct Config {
    pub(crate) path: Option<PathBuf>,
    pub(crate) seps: PathBuf,
    pub(crate) spec: Vec<Mapping>,
    pub(crate) conventions: Arc<Conventions>,
    pub(crate) counting: Counting,
    /// Whether a missing seps folder is as good as an empty one.
    pub(crate) needs_no_rows: bool,
    /// Whether a flag named that folder, so that it must be there.
    pub(crate) insists_on_rows: bool,
    /// The folder of requirement sets, if there is one.
    pub(crate) sets: Option<PathBuf>,
    pub(crate) code: CodeConfig,
    /// The input flags that replaced its settings.
    pub(crate) flags: Flags,
    pub(crate) implementations: Vec<ImplementationConfig>,
    pub(crate) source: Option<String>,
    pub(crate) manifest: Option<PathBuf>,
    pub(crate) out: PathBuf,
    pub(crate) switches: Switches,
    pub(crate) theme: Theme,
    pub(crate) policy: Policy,
    /// None turns a code off.
    levels: BTreeMap<Code, Option<Severity>>,
}

/// The options of `build` that are on or off. They are flags as well as settings.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Switches {
    pub(crate) no_site: bool,
    pub(crate) compat: bool,
    pub(crate) history: bool,
    pub(crate) strict: bool,
    pub(crate) allow_empty: bool,
}

/// How the site looks.
#[derive(Debug, Default, Clone)]
pub(crate) struct Theme {
    pub(crate) title: Option<String>,
    pub(crate) notice: Option<String>,
    pub(crate) templates: Option<PathBuf>,
    pub(crate) stylesheet: Option<PathBuf>,
}

#[derive(Debug, Default, Clone)]
pub(crate) struct ImplementationConfig {
    pub(crate) profile: Profile,
    pub(crate) results: Vec<Input>,
    pub(crate) baselines: Vec<Input>,
}

/// A file or folder, and the revision that the config says it is for.
#[derive(Debug, Clone)]
pub(crate) struct Input {
    pub(crate) revision: Option<Revision>,
    pub(crate) path: PathBuf,
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Self { revision: None, path }
    }
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    title: Option<String>,
    notice: Option<String>,
    seps: Option<String>,
    spec: Texts,
    include: Option<Spanned<Texts>>,
    exclude: Option<Spanned<Texts>>,
    proposals: ProposalsTable,
    sets: Option<String>,
    code: Texts,
    code_url: Option<String>,
    citation_kinds: BTreeMap<CitationKind, Texts>,
    results: Texts,
    source: Option<String>,
    manifest: Option<String>,
    out: Option<String>,
    no_site: bool,
    compat: bool,
    history: bool,
    strict: bool,
    allow_empty: bool,
    templates: Option<String>,
    stylesheet: Option<String>,
    exempt: Vec<SubjectName>,
    complete: Vec<SubjectName>,
    levels: BTreeMap<Spanned<String>, Setting>,
    implementation: Vec<ImplementationTable>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a proposal's number or a topic's name")]
enum SubjectName {
    Number(u32),
    Name(String),
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Setting {
    Error,
    Warning,
    Note,
    Off,
}

/// A list of strings, which may be written without brackets when it has one.
#[derive(Deserialize, Default)]
#[serde(try_from = "toml::Value")]
struct Texts(Vec<String>);

impl TryFrom<toml::Value> for Texts {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = |value: &toml::Value| match value {
            toml::Value::String(text) => Ok(text.clone()),
            // A revision without quotes is a TOML date.
            toml::Value::Datetime(date) => Ok(date.to_string()),
            _ => Err("expected a string or a list of strings"),
        };
        value
            .as_array()
            .map_or(std::slice::from_ref(&value), Vec::as_slice)
            .iter()
            .map(text)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl Config {
    /// Reads the named file, else `sep-trace.toml` if there is one.
    pub(super) fn of_file(files: &dyn Files, named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new(FILE_NAME));
        if !files.exists(path) {
            return match named {
                Some(_) => Err(Error::cannot("read", path, "no such file")),
                None => Ok(Self::resolve(
                    files,
                    File::default(),
                    Path::new(""),
                    &Source::new(String::new(), String::new()),
                )?),
            };
        }
        let source = files.read_source(path)?;
        let file = toml::from_str(&source.text).map_err(|error| {
            let place = error.span().map_or_else(|| Place::file(&source.name), |span| source.place(&span));
            let help = source.unseen_cause(&place);
            Finding::new(Code::InvalidConfig, place, error.message()).help_if(help)
        })?;
        Ok(Self {
            path: Some(path.to_owned()),
            ..Self::resolve(files, file, path.parent().unwrap_or(Path::new("")), &source)?
        })
    }

    fn resolve(files: &dyn Files, file: File, base: &Path, source: &Source) -> Result<Self, Finding> {
        let path = |written: &String| base.join(written.replace('\\', "/"));
        let mut implementations: Vec<ImplementationConfig> = Vec::new();
        for table in file.implementation {
            let name = table.name.get_ref().trim().to_owned();
            if name.is_empty() || implementations.iter().any(|other| other.profile.name == name) {
                let message = "each implementation needs a name of its own";
                return Err(Finding::new(Code::InvalidConfig, source.place(&table.name.span()), message));
            }
            implementations.push(table.resolve(name, &path, source)?);
        }
        file.results.0.iter().for_each(|results| add_results(files, &mut implementations, results, base));
        let File { no_site, compat, history, strict, allow_empty, title, notice, exempt, complete, .. } = file;
        let conventions = Arc::new(file.proposals.resolve(source)?);
        let subjects = |names: Vec<SubjectName>| {
            let subject = |name| match name {
                SubjectName::Number(number) => Subject::named(&number.to_string(), &conventions),
                SubjectName::Name(name) => Subject::named(&name, &conventions),
            };
            names.into_iter().map(subject).collect()
        };
        let patterns = |globs: Option<Spanned<Texts>>| -> Result<Vec<_>, _> {
            let each = globs.iter().flat_map(|globs| globs.get_ref().0.iter().map(|glob| (glob, globs.span())));
            each.map(|(glob, span)| PagePattern::new(glob, source.place(&span))).collect()
        };
        let kinds =
            file.citation_kinds.into_iter().flat_map(|(kind, globs)| globs.0.into_iter().map(move |glob| (kind, glob)));
        let (include, exclude) = (patterns(file.include)?, patterns(file.exclude)?);
        Ok(Self {
            counting: Counting { include, exclude, base: format!("{}/", paths::display(base)) },
            path: None,
            needs_no_rows: false,
            flags: Flags::default(),
            insists_on_rows: false,
            code: CodeConfig { base: base.to_owned(), globs: file.code.0, url: file.code_url, kinds: kinds.collect() },
            sets: file.sets.as_ref().map(path).or_else(|| default_sets(files, base)),
            seps: file.seps.as_ref().map_or_else(|| rows::default_folder(files, base, &conventions), path),
            spec: file.spec.0.iter().map(|written| mapping(written, base)).collect(),
            implementations,
            source: file.source,
            manifest: file.manifest.as_ref().map(path),
            out: file.out.as_ref().map_or_else(|| base.join("_site"), path),
            switches: Switches { no_site, compat, history, strict, allow_empty },
            theme: Theme {
                title,
                notice,
                templates: file.templates.as_ref().map(path),
                stylesheet: file.stylesheet.as_ref().map(path),
            },
            policy: Policy { exempt: subjects(exempt), complete: subjects(complete) },
            conventions,
            levels: file
                .levels
                .iter()
                .map(|(code, &setting)| level(code, setting, source))
                .collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn manifest_path(&self) -> PathBuf {
        self.manifest.clone().unwrap_or_else(|| self.seps.join("traceability.json"))
    }

    pub(crate) fn lock_path(&self) -> PathBuf {
        self.seps.join("traceability.lock")
    }

    /// The finding at the level that the config gives its code, unless that is off.
    pub(crate) fn grade(&self, finding: Finding) -> Option<Finding> {
        let severity = self.levels.get(&finding.code).copied().unwrap_or(Some(finding.severity))?;
        Some(Finding { severity, ..finding })
    }

    /// The same for many, worst first.
    pub(crate) fn graded(&self, findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
        let mut findings: Vec<Finding> = findings.into_iter().filter_map(|finding| self.grade(finding)).collect();
        finding::sort_worst_first(&mut findings);
        findings
    }
}

/// Other projects have a `requirements/` too, so only one with a file that is named like a revision counts.
fn default_sets(files: &dyn Files, base: &Path) -> Option<PathBuf> {
    let has_set = |folder: &PathBuf| {
        files.is_folder(folder) && sets::list(files, folder).iter().flatten().any(|(name, _)| Revision::is_likely(name))
    };
    SETS_FOLDERS.into_iter().map(|folder| base.join(folder)).find(has_set)
}

/// Reads `[URL=]DIR`.
pub(super) fn mapping(written: &str, base: &Path) -> Mapping {
    let (url, folder) = written.split_once('=').filter(|(url, _)| spec::is_web_url(url)).unwrap_or((SPEC_URL, written));
    Mapping { url: url.trim().to_owned(), folder: base.join(folder.trim()) }
}

/// Reads `[NAME=]PATH`. The same name again adds to its implementation.
pub(super) fn add_results(
    files: &dyn Files,
    implementations: &mut Vec<ImplementationConfig>,
    written: &str,
    base: &Path,
) {
    let named = written.split_once('=').filter(|(name, _)| !name.is_empty() && !files.exists(&base.join(written)));
    let path = base.join(named.map_or(written, |(_, path)| path));
    let last_part = || {
        let whole = if path.file_name().is_some() { path.clone() } else { paths::real(&path).unwrap_or_default() };
        whole.file_name().map_or("results".into(), |name| name.to_string_lossy().into_owned())
    };
    let name = named.map_or_else(last_part, |(name, _)| name.to_owned());
    match implementations.iter_mut().find(|known| known.profile.name == name) {
        Some(known) => known.results.push(path.into()),
        None => {
            let profile = Profile { name, ..Profile::default() };
            implementations.push(ImplementationConfig { profile, results: vec![path.into()], baselines: Vec::new() });
        }
    }
}

fn level(name: &Spanned<String>, setting: Setting, source: &Source) -> Result<(Code, Option<Severity>), Finding> {
    let invalid = |message: String| Finding::new(Code::InvalidConfig, source.place(&name.span()), message);
    let Some(code) = Code::from_name(name.get_ref()) else {
        let finding = invalid(format!("there is no finding code `{}`", name.get_ref()));
        let near = text::nearest(name.get_ref(), Code::ALL.iter().map(|code| code.name()));
        return Err(finding.suggest(near));
    };
    if code.is_input_error() {
        return Err(invalid(format!("`{}` is always an error, since the input cannot be used", code.name())));
    }
    let severity = match setting {
        Setting::Error => Some(Severity::Error),
        Setting::Warning => Some(Severity::Warning),
        Setting::Note => Some(Severity::Note),
        Setting::Off => None,
    };
    Ok((code, severity))
}
