//! `sep-trace new`

use std::path::PathBuf;

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    edit::draft,
    error::{Error, Result},
    files,
    sep::{self, Subject},
    spec::{SentenceId, Spec},
    text::count,
    trace::{coverage::Statement, gate, impact},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The SEP's number
    #[arg(value_name = "N", value_parser = super::sep_number)]
    sep: u32,
    /// Take the statements that the spec gained since this git revision or older checkout
    #[arg(long, value_name = "REV|DIR")]
    since: Option<String>,
    /// Take the statements of this page or section [default: the SEP's Specification section]
    #[arg(long, value_name = "URL")]
    spec_url: Option<String>,
    /// The same, as a path in the draft, such as server/tools#capabilities
    #[arg(long, value_name = "PATH", conflicts_with = "spec_url")]
    spec_path: Option<String>,
    /// Replace the SEP's file if there is one
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let config = args.inputs.config()?;
    inputs::require_spec(&config)?;
    let (existing, findings) = if config.seps.is_dir() { sep::read_folder(&config.seps)? } else { Default::default() };
    let (own, others): (Vec<_>, Vec<_>) = existing.iter().partition(|file| file.subject == Subject::Sep(args.sep));
    // A file with errors is among the findings alone.
    let known = existing
        .iter()
        .map(|file| file.path.clone())
        .chain(findings.iter().map(|finding| PathBuf::from(&finding.place.file)));
    let mut named_so = known.filter_map(|path| Some(config.seps.join(path.file_name()?))).filter(|path| path.exists());
    let path = named_so
        .find(|path| sep::number_in_name(path) == Some(args.sep))
        .unwrap_or_else(|| config.seps.join(format!("sep-{}.yaml", args.sep)));
    if let Some(file) = own.iter().find(|file| file.path != path).or(others.iter().find(|file| file.path == path)) {
        return Err(Error::Refused(format!(
            "{} describes {}; rename it to match first",
            file.source.name, file.subject
        )));
    } else if path.exists() && !args.force {
        return Err(Error::Refused(format!("{} exists; `--force` replaces it", path.display())));
    }

    let spec = Spec::open(&config.spec)?;
    let old = args.since.as_ref().map(|since| inputs::spec_since(&config, since)).transpose()?;
    let chosen = choose(&args, &spec, old.as_ref());
    old.iter().chain([&spec]).try_for_each(inputs::require_readable)?;
    let (spec_url, statements) = chosen?;
    let taken = others.iter().flat_map(|file| &file.rows).filter_map(|row| row.check()).collect();
    files::write(&path, draft::file(&spec, args.sep, &spec_url, &statements, &taken).as_bytes())?;
    let schema = config.seps.join(draft::SCHEMA_FILE);
    if !schema.exists() {
        files::write(&schema, sep::SCHEMA.as_bytes())?;
    }
    output::say_line(&format!("Wrote {} with {}.", path.display(), count(statements.len(), "row")));
    output::say_line(
        "Next: rename the ids to those that your scenario emits, and exclude what no scenario can observe.",
    );
    Ok(true)
}

/// The file's `spec_url`, and the statements that get a row.
fn choose(args: &Args, spec: &Spec, old: Option<&Spec>) -> Result<(String, Vec<SentenceId>)> {
    let named = args.spec_url.clone().or_else(|| spec.draft_url(args.spec_path.as_ref()?));
    let scope = match (named, old) {
        (Some(url), _) => {
            let citation = spec.resolve(&url);
            let missing =
                || Error::CannotRun(format!("the spec has no page or section at {url} ({})", citation.link.name()));
            Some(citation.page.zip(citation.section).ok_or_else(missing)?)
        }
        (None, None) => Some(specification_of(args.sep, spec)?),
        (None, Some(_)) => None,
    };
    let in_scope = scope
        .map(|(page, section)| Statement::all_in(spec, page, section).filter(|s| s.level.needs_row()).map(|s| s.id));
    let gained = old.map(|old| impact::gained_statements(old, spec, scope.map(|(page, _)| spec.entries[page].area)));
    let gained =
        gained.map(|gained| gained.iter().map(|statement| statement.id).collect::<std::collections::BTreeSet<_>>());
    let statements: Vec<SentenceId> = match (in_scope, gained) {
        (Some(in_scope), gained) => {
            in_scope.filter(|id| gained.as_ref().is_none_or(|gained| gained.contains(id))).collect()
        }
        (None, gained) => gained.into_iter().flatten().collect(),
    };
    let Some(first) = statements.first() else {
        let what = match (scope, &args.since) {
            (_, Some(since)) => format!("the spec has gained no MUST or SHOULD since {since}"),
            (scope, None) => {
                let url = scope.map(|(page, section)| spec.section_url(page, section)).unwrap_or_default();
                format!("there is no MUST or SHOULD in {url}; try `--since REV` for what the SEP changed in the spec")
            }
        };
        return Err(Error::Refused(what));
    };
    let (page, section) = scope.unwrap_or((first.page, 0));
    Ok((spec.section_url(page, section), statements))
}

/// A SEP with no Specification section states its rules throughout.
fn specification_of(sep: u32, spec: &Spec) -> Result<(usize, usize)> {
    let Some(proposal) = spec.proposals.get(&sep) else {
        return Err(Error::CannotRun(format!(
            "the spec has no seps/{sep}-*.md; name the rules with `--since`, `--spec-url` or `--spec-path`"
        )));
    };
    let has_rules =
        |&section: &usize| Statement::all_in(spec, proposal.page, section).any(|statement| statement.level.needs_row());
    Ok((proposal.page, gate::specification_section(spec, proposal.page).filter(has_rules).unwrap_or(0)))
}
