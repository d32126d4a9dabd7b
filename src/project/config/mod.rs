//! Parses `sep-trace.toml` into a `ConfigFile`, and validates it into the `Config` that the commands use.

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
    results::{
        controls::{ControlKind, ControlPath},
        sets,
    },
    revision::Revision,
    rows::{
        self, Subject,
        citations::{CitationKind, CitationPattern},
    },
    source::{Place, Source},
    spec::{self, Counting, Mapping, PagePattern},
    text::{self, actor::Actors, keyword::KeywordCase},
};

pub(crate) const FILE_NAME: &str = "sep-trace.toml";

/// A project's settings and the paths of its inputs. Relative paths start from the working directory.
#[derive(Debug, Default, Clone)]
pub struct Config {
    /// The config file, or `None` if the project has none.
    pub(crate) path: Option<PathBuf>,
    /// The folder of requirement files.
    pub(crate) seps: PathBuf,
    pub(crate) spec: Vec<Mapping>,
    pub(crate) conventions: Arc<Conventions>,
    pub(crate) counting: Counting,
    /// Whether a missing `seps` folder counts as an empty one.
    pub(crate) rows_are_optional: bool,
    /// Whether `--seps` named the folder of requirement files, in which case it must exist.
    pub(crate) has_seps_flag: bool,
    /// This is set when `--results PATH` replaced the config's only implementation, and so dropped its claims or
    /// baselines. It holds that implementation's name and the path.
    pub(crate) replaced_by_unnamed: Option<(String, String)>,
    /// The folder of requirement sets, if there is one.
    pub(crate) sets: Option<PathBuf>,
    pub(crate) code: CodeConfig,
    /// The input flags that were given on the command line, for repeating in suggested commands.
    pub(crate) flags: Flags,
    pub(crate) implementations: Vec<ImplementationConfig>,
    /// The implementations that `gate` does not judge. It reads them so that each check has the same proof as in `build`.
    pub(crate) other_implementations: Vec<ImplementationConfig>,
    pub(crate) controls: Vec<ControlPath>,
    pub(crate) source: Option<String>,
    pub(crate) manifest: Option<PathBuf>,
    /// The project's own manifest, when `--manifest` makes `build` write another one.
    pub(crate) usual_manifest: Option<PathBuf>,
    /// Whether a merge conflict in the lock is resolved. For every command but `fix` it is an error.
    pub(crate) resolves_lock_conflicts: bool,
    pub(crate) out: PathBuf,
    pub(crate) switches: Switches,
    pub(crate) theme: Theme,
    pub(crate) policy: Policy,
    /// The severity that `[levels]` gives each finding code. `None` turns the code off.
    levels: BTreeMap<Code, Option<Severity>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CitationPatternTable {
    files: StringList,
    #[serde(default)]
    kind: CitationKind,
    regex: Spanned<String>,
}

/// The on/off options of `build`. Each is both a flag and a config key.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Switches {
    pub(crate) no_site: bool,
    pub(crate) compat: bool,
    pub(crate) history: bool,
    pub(crate) strict: bool,
    pub(crate) allow_empty: bool,
}

/// The settings that customize the site's appearance.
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
    pub(crate) results: Vec<RevisionPath>,
    pub(crate) baselines: Vec<RevisionPath>,
}

/// The path of some results or of a baseline, with the revision that the config assigns to it, if any.
#[derive(Debug, Clone)]
pub(crate) struct RevisionPath {
    pub(crate) revision: Option<Revision>,
    pub(crate) path: PathBuf,
}

impl From<PathBuf> for RevisionPath {
    fn from(path: PathBuf) -> Self {
        Self { revision: None, path }
    }
}

/// The contents of `sep-trace.toml` as they are written, before validation.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    title: Option<String>,
    notice: Option<String>,
    seps: Option<String>,
    spec: StringList,
    include: Option<Spanned<StringList>>,
    exclude: Option<Spanned<StringList>>,
    proposals: ProposalsTable,
    actors: Option<Spanned<StringList>>,
    keywords: KeywordCase,
    sets: Option<String>,
    code: StringList,
    code_url: Option<String>,
    citation_kinds: BTreeMap<CitationKind, StringList>,
    citation_pattern: Vec<CitationPatternTable>,
    results: StringList,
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
    complete: Option<Vec<SubjectName>>,
    levels: BTreeMap<Spanned<String>, LevelSetting>,
    implementation: Vec<ImplementationTable>,
    controls: ControlsTable,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct ControlsTable {
    empty: StringList,
    broken: StringList,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a proposal's number or a topic's name")]
enum SubjectName {
    Number(u32),
    Name(String),
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum LevelSetting {
    Error,
    Warning,
    Note,
    Off,
}

/// A config value that is either a list of strings or a single string.
#[derive(Deserialize, Default)]
#[serde(try_from = "toml::Value")]
struct StringList(Vec<String>);

impl TryFrom<toml::Value> for StringList {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = |value: &toml::Value| match value {
            toml::Value::String(text) => Ok(text.clone()),
            // A revision without quotes is a TOML date.
            toml::Value::Datetime(date) => Ok(date.to_string()),
            _ => Err("expected a string or a list of strings"),
        };
        let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        items.iter().map(text).collect::<Result<_, _>>().map(Self)
    }
}

impl Config {
    /// Reads the config file `named`, or else `sep-trace.toml`. If none is named and none exists, returns the defaults.
    pub(super) fn from_file(files: &dyn Files, named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new(FILE_NAME));
        if !files.exists(path) {
            return match named {
                Some(_) => Err(Error::cannot("read", path, "no such file")),
                None => Ok(Self::resolve(
                    files,
                    ConfigFile::default(),
                    Path::new(""),
                    &Source::new(String::new(), String::new()),
                )?),
            };
        }
        let source = files.read_source(path)?;
        let file = toml::from_str(&source.text).map_err(|error| {
            let place = error.span().map_or_else(|| Place::file(&source.name), |span| source.place(&span));
            let help = source.unseen_cause(&place).or_else(|| misplaced_key_help(&source, &error));
            Finding::new(Code::InvalidConfig, place, error.message()).help_if(help)
        })?;
        Ok(Self {
            path: Some(path.to_owned()),
            ..Self::resolve(files, file, path.parent().unwrap_or(Path::new("")), &source)?
        })
    }

    /// Validates a parsed config file and fills in the defaults. Its paths are relative to the folder `base`.
    fn resolve(files: &dyn Files, file: ConfigFile, base: &Path, source: &Source) -> Result<Self, Finding> {
        let path = |written: &String| base.join(written.replace('\\', "/"));
        let mut implementations: Vec<ImplementationConfig> = Vec::new();
        for table in file.implementation {
            let name = table.name.get_ref().trim().to_owned();
            if name.is_empty() || implementations.iter().any(|other| other.profile.name == name) {
                let message = "each implementation needs a unique name that is not empty";
                return Err(Finding::new(Code::InvalidConfig, source.place(&table.name.span()), message));
            }
            implementations.push(table.resolve(name, &path, source)?);
        }
        for results in &file.results.0 {
            add_results(files, &mut implementations, results, base);
        }
        let mut controls = Vec::new();
        for (kind, paths) in [(ControlKind::Empty, file.controls.empty), (ControlKind::Broken, file.controls.broken)] {
            controls.extend(paths.0.iter().map(|written| ControlPath::new(kind, path(written))));
        }
        let ConfigFile { no_site, compat, history, strict, allow_empty, title, notice, exempt, complete, .. } = file;
        let mut conventions = file.proposals.resolve(source)?;
        conventions.keywords = file.keywords;
        if let Some(actors) = file.actors {
            conventions.actors = Actors::new(&actors.get_ref().0);
            if conventions.actors.names().iter().any(String::is_empty) {
                let message = "each actor needs a name, such as `relay`";
                return Err(Finding::new(Code::InvalidConfig, source.place(&actors.span()), message));
            }
        }
        let conventions = Arc::new(conventions);
        let subjects = |names: Vec<SubjectName>| {
            let subject = |name| match name {
                SubjectName::Number(number) => Subject::named(&number.to_string(), &conventions),
                SubjectName::Name(name) => Subject::named(&name, &conventions),
            };
            names.into_iter().map(subject).collect()
        };
        let patterns = |globs: Option<Spanned<StringList>>| -> Result<Vec<_>, _> {
            let each = globs.iter().flat_map(|globs| globs.get_ref().0.iter().map(|glob| (glob, globs.span())));
            each.map(|(glob, span)| PagePattern::new(glob, source.place(&span))).collect()
        };
        let kinds =
            file.citation_kinds.into_iter().flat_map(|(kind, globs)| globs.0.into_iter().map(move |glob| (kind, glob)));
        let mut citation_patterns = Vec::new();
        for CitationPatternTable { files, kind, regex } in file.citation_pattern {
            let invalid = |message| Finding::new(Code::InvalidConfig, source.place(&regex.span()), message);
            citation_patterns.push(CitationPattern::new(files.0, kind, regex.get_ref()).map_err(invalid)?);
        }
        let (include, exclude) = (patterns(file.include)?, patterns(file.exclude)?);
        Ok(Self {
            counting: Counting { include, exclude, base: format!("{}/", paths::display(base)) },
            path: None,
            rows_are_optional: false,
            flags: Flags::default(),
            has_seps_flag: false,
            replaced_by_unnamed: None,
            code: CodeConfig {
                base: base.to_owned(),
                globs: file.code.0,
                url: file.code_url,
                kinds: kinds.collect(),
                citation_patterns,
                is_from_flag: false,
            },
            sets: file.sets.as_ref().map(path).or_else(|| default_sets(files, base)),
            seps: file.seps.as_ref().map_or_else(|| rows::default_folder(files, base, &conventions), path),
            spec: file.spec.0.iter().map(|written| parse_mapping(written, base)).collect(),
            implementations,
            other_implementations: Vec::new(),
            controls,
            source: file.source,
            manifest: file.manifest.as_ref().map(path),
            usual_manifest: None,
            resolves_lock_conflicts: false,
            out: file.out.as_ref().map_or_else(|| base.join("_site"), path),
            switches: Switches { no_site, compat, history, strict, allow_empty },
            theme: Theme {
                title,
                notice,
                templates: file.templates.as_ref().map(path),
                stylesheet: file.stylesheet.as_ref().map(path),
            },
            policy: Policy {
                config_name: if source.name.is_empty() { None } else { Some(source.name.clone()) },
                has_complete_key: complete.is_some(),
                exempt: subjects(exempt),
                complete: subjects(complete.unwrap_or_default()),
            },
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

    /// Gives a finding the severity that `[levels]` sets for its code. Returns `None` if the code is turned off.
    pub(crate) fn grade(&self, finding: Finding) -> Option<Finding> {
        let severity = self.levels.get(&finding.code).copied().unwrap_or(Some(finding.severity))?;
        Some(Finding { severity, ..finding })
    }

    /// Applies `[levels]` to the findings, drops the ones that are turned off, and sorts the rest worst first.
    pub(crate) fn graded(&self, findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
        let mut findings: Vec<Finding> = findings.into_iter().filter_map(|finding| self.grade(finding)).collect();
        finding::sort_worst_first(&mut findings);
        findings
    }
}

/// Explains an error that comes from writing a top-level key below a table's header, where TOML puts it into that table.
fn misplaced_key_help(source: &Source, error: &toml::de::Error) -> Option<String> {
    let line = source.line_span(error.span()?.start.min(source.text.len()));
    let table = source.text[..line.start].lines().map(str::trim).rfind(|above| above.starts_with('['))?;
    let key = source.text[line].split_once('=')?.0.trim();
    let at_top_level = toml::from_str::<ConfigFile>(&format!("{key} = 0"));
    if !error.message().starts_with("unknown ")
        || at_top_level.is_err_and(|each| each.message().starts_with("unknown "))
    {
        return None;
    }
    Some(format!("a key below `{table}` belongs to that table; move `{key}` above the first table"))
}

/// Looks for the requirement sets in their usual folders. Unrelated projects have a `requirements/` folder too, so a
/// folder counts only if one of its files is named after a revision.
fn default_sets(files: &dyn Files, base: &Path) -> Option<PathBuf> {
    let has_set = |folder: &PathBuf| {
        files.is_folder(folder) && sets::list(files, folder).iter().flatten().any(|(name, _)| Revision::is_likely(name))
    };
    SETS_FOLDERS.into_iter().map(|folder| base.join(folder)).find(has_set)
}

/// Parses a spec setting of the form `[URL=]DIR`, where `DIR` is relative to `base`.
pub(super) fn parse_mapping(written: &str, base: &Path) -> Mapping {
    let (url, folder) = written.split_once('=').filter(|(url, _)| spec::is_web_url(url)).unwrap_or((SPEC_URL, written));
    Mapping { url: url.trim().to_owned(), folder: base.join(folder.trim()) }
}

/// Parses a results setting of the form `[NAME=]PATH`, and adds the path to the implementation of that name, which is
/// created if needed. The name defaults to the last part of the path.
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

/// Validates one entry of `[levels]`.
fn level(name: &Spanned<String>, setting: LevelSetting, source: &Source) -> Result<(Code, Option<Severity>), Finding> {
    let invalid = |message: String| Finding::new(Code::InvalidConfig, source.place(&name.span()), message);
    let Some(code) = Code::from_name(name.get_ref()) else {
        let finding = invalid(format!("there is no finding code `{}`", name.get_ref()));
        let near = text::nearest(name.get_ref(), Code::ALL.iter().map(|code| code.name()));
        return Err(finding.suggest(near));
    };
    if code.is_input_error() {
        return Err(invalid(format!(
            "`{}` is always an error, because it means that an input cannot be used; remove it from [levels]",
            code.name()
        )));
    }
    let severity = match setting {
        LevelSetting::Error => Some(Severity::Error),
        LevelSetting::Warning => Some(Severity::Warning),
        LevelSetting::Note => Some(Severity::Note),
        LevelSetting::Off => None,
    };
    Ok((code, severity))
}
