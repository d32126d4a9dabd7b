//! `sep-trace check`

use rayon::prelude::*;

use super::{
    Holds, diff,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::{Error, Result},
    finding::{self, Finding, Severity},
    report::findings::{self, Format, baseline},
    trace,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the findings
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// A manifest, as a file or a git revision. Drift that it already records is only a note
    #[arg(long, value_name = "MANIFEST")]
    baseline: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    // Errors in the input are findings like any other here, and are printed in the format that was asked for.
    let found = match gather(&args) {
        Ok(found) | Err(Error::Input(found)) => found,
        Err(other) => return Err(other),
    };
    output::print(&findings::render(&found, args.format))?;
    output::say_line(&findings::tally(&found));
    Ok(found.iter().all(|finding| finding.severity == Severity::Note))
}

fn gather(args: &Args) -> Result<Vec<Finding>> {
    let config = args.inputs.config()?;
    let loaded = inputs::load_once(&config)?;
    if config.spec.is_empty() {
        output::say_line("No quote was checked: there is no --spec.");
    }
    let baseline = args.baseline.as_ref().map(|name| diff::read_manifest(name, &config.manifest_path())).transpose()?;
    let recorded = baseline.map(|baseline| baseline::recorded_rows(&loaded.trace, &baseline)).unwrap_or_default();
    let drift = |row: trace::TracedRow| {
        let graded = trace::findings::drift(row).into_iter().filter_map(|finding| config.grade(finding));
        let is_known = recorded.contains(&row.id);
        graded
            .map(move |finding| if is_known { Finding { severity: Severity::Note, ..finding } } else { finding })
            .collect::<Vec<_>>()
    };
    let mut found: Vec<Finding> =
        loaded.trace.rows().collect::<Vec<_>>().into_par_iter().flat_map_iter(drift).collect();
    found.extend(loaded.findings.iter().cloned());
    finding::sort_worst_first(&mut found);
    Ok(found)
}
