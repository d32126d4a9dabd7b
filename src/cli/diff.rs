//! `sep-trace diff`

use std::path::{Path, PathBuf};

use super::{Format, Holds, output};
use crate::{
    config::Config,
    error::{Error, Result},
    files, git, limits,
    report::{diff, manifest::Manifest},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A manifest file, a git revision of the manifest, or REV:PATH
    old: String,
    /// The same [default: the manifest as it is on disk]
    new: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 on a regression, or on any change but that of a source
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    /// The manifest that a git revision stands for [default: traceability.json in the seps folder]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// The config file [default: sep-trace.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder of requirement files [default: seps, or src/seps where only that exists]
    #[arg(long, value_name = "DIR")]
    seps: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Regression,
    Change,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = Config::read(args.config.as_deref())?;
    config.seps = args.seps.unwrap_or(config.seps);
    let path = args.manifest.unwrap_or_else(|| config.manifest_path());
    let read_new = || args.new.as_ref().map_or_else(|| read_file(&path), |name| read_manifest(name, &path));
    let (old, new) = rayon::join(|| read_manifest(&args.old, &path), read_new);
    let (old, new) = (old?, new?);
    if old == Manifest::default() && new == Manifest::default() {
        return Err(Error::cannot("read", &path, "neither side has it"));
    }
    let diff = diff::compare(&old, &new);
    output::print_as(args.format, || diff::document(&diff, &old, &new), || &diff)?;
    Ok(match args.fail_on {
        Some(FailOn::Regression) => diff.regressions.is_empty(),
        Some(FailOn::Change) => !diff.changed,
        None => true,
    })
}

fn read_file(path: &Path) -> Result<Manifest> {
    if !path.exists() {
        return Err(Error::cannot("read", path, "no such file"));
    }
    Ok(Manifest::parse(&files::display(path), &files::read(path, limits::REPORT_BYTES)?)?)
}

/// `name` is a file, `REV:PATH`, or a git revision of `usual`. A revision from before the first build has no rows.
pub(super) fn read_manifest(name: &str, usual: &Path) -> Result<Manifest> {
    if Path::new(name).exists() && !Path::new(name).is_dir() {
        return read_file(Path::new(name));
    }
    let (revision, path) = name
        .rsplit_once(':')
        .filter(|(_, path)| !path.contains('}'))
        .map_or((name, usual), |(revision, path)| (revision, Path::new(path)));
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let inner = files::display(path.strip_prefix(folder).unwrap_or(path));
    let commit = git::commit(folder, revision)
        .map_err(|cause| Error::CannotRun(format!("`{name}` is no file, and no git revision: {cause}")))?;
    let label = format!("{revision}:{}", files::display(path));
    let read = git::Objects::open(folder).and_then(|mut objects| objects.read(&commit, &inner, limits::REPORT_BYTES));
    match read.map_err(|cause| files::unreadable(label.clone(), cause))? {
        Some(bytes) => Ok(Manifest::parse(&label, &bytes)?),
        None if path == usual => {
            output::say_line(&format!("{label} does not exist, so it is taken as empty."));
            Ok(Manifest::default())
        }
        None => Err(Error::CannotRun(format!("{label} does not exist"))),
    }
}
