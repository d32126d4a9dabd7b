//! `sep-trace serve` serves the site on localhost, and rebuilds it when an input changes. The site is held in memory,
//! so no file is written and no other file can be served.

mod http;
mod warnings;

use std::sync::{Arc, Mutex, PoisonError};

use http::{BuildResult, BuiltSite};
use rustc_hash::FxHashMap;
use warnings::WarningFilter;

use super::{Succeeded, inputs::InputFlags, output, progress};
use crate::{
    error::{Error, Result},
    io::Disk,
    project::{
        self, Config, Project,
        watch::{self, Watcher},
    },
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port to listen on at 127.0.0.1. Use 0 to pick a free one
    #[arg(long, default_value_t = 4567)]
    port: u16,
    /// Show the trend from the manifest's git history
    #[arg(long)]
    history: bool,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let server = tiny_http::Server::http(("127.0.0.1", args.port)).map_err(|cause| {
        Error::CannotRun(format!("cannot listen on port {}: {cause}; choose another with --port", args.port))
    })?;
    let mut watcher = Watcher::new()?;
    let mut project = Project::new(Config::default());
    let mut warnings = WarningFilter::default();
    let config_path = project::Inputs::from(args.inputs.clone()).config_path().to_owned();
    let mut rebuild = |watcher: &mut Watcher| {
        let config = args.inputs.config();
        // Watching starts before reading, so that no change falls between the two.
        watcher.follow(config_path.clone(), config.as_ref().ok().map(watch::inputs));
        project.config = config?;
        project.config.allow_spec_alone();
        project.config.switches.history |= args.history;
        render(&project, &mut warnings)
    };
    let first = match rebuild(&mut watcher) {
        Err(error @ Error::CannotRun(_)) => return Err(error),
        built => build_result(built),
    };
    let current = Arc::new(Mutex::new(first));
    output::say_line(&format!("Serving on http://{}/ until you press Ctrl-C", server.server_addr()));
    let served = Arc::clone(&current);
    std::thread::spawn(move || http::serve(&server, &served));

    while watcher.wait_for_change() {
        let next = build_result(rebuild(&mut watcher));
        if next.site.is_ok() {
            output::say_line("Rebuilt.");
        }
        *current.lock().unwrap_or_else(PoisonError::into_inner) = next;
    }
    Ok(true)
}

/// Wraps a build's result for the server. If the build failed, it also prints the error.
fn build_result(built: Result<BuiltSite>) -> Arc<BuildResult> {
    let explain = |error: Error| {
        let text = output::describe(&error);
        output::say(&text);
        output::without_colour(&text).into_owned()
    };
    Arc::new(BuildResult::new(built.map_err(explain)))
}

fn render(project: &Project, warnings: &mut WarningFilter) -> Result<BuiltSite> {
    let built = progress::showing(project, || project.build(&Disk, false))?;
    let absent = project.config.require_results(&Disk).err().map(|error| output::describe(&error));
    let warnings = warnings.report(&built.loaded, absent);
    let files = Mutex::new(FxHashMap::default());
    built.render_site(&Disk, &|name, bytes| {
        let file = (name.to_owned(), bytes.to_vec());
        files.lock().unwrap_or_else(PoisonError::into_inner).extend([file]);
        Ok(())
    })?;
    // The trace is freed on another thread, so that the page does not wait for that.
    rayon::spawn(move || drop(built));
    Ok(BuiltSite { files: files.into_inner().unwrap_or_else(PoisonError::into_inner), warnings })
}
