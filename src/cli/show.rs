//! `sep-trace show`

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::{Error, Result},
    report::show,
    sep::{self, Subject},
    text,
    trace::Trace,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A check id, a SEP's number or a topic
    #[arg(value_name = "CHECK|N")]
    name: String,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let trace = &inputs::load_once(&args.inputs.config()?)?.trace;
    let name = args.name.as_str();
    let subject = sep::parse_number(name).map_or_else(|| Subject::Topic(name.to_owned()), Subject::Sep);
    let document = if trace.declared_checks().contains(name) {
        show::check(trace, name)
    } else if let Some(file) = trace.file_of(&subject) {
        show::file(trace, file)
    } else if trace.undeclared_checks().contains(name) {
        show::undeclared(trace, name)
    } else {
        return Err(unknown(trace, name, &subject));
    };
    output::print(&document.terminal()).map(|()| true)
}

fn unknown(trace: &Trace, name: &str, subject: &Subject) -> Error {
    let subjects: Vec<String> = trace.files.iter().map(|file| file.subject.to_string()).collect();
    let known = || trace.rows().filter_map(|row| row.check()).chain(subjects.iter().map(String::as_str));
    let (problem, near) = match subject {
        Subject::Sep(_) => (format!("{subject} has no requirement file"), None),
        Subject::Topic(_) => {
            (format!("there is no check or topic `{name}`"), known().find(|known| known.contains(name)))
        }
    };
    let near = near.or_else(|| text::nearest(&subject.to_string(), known()));
    Error::CannotRun(near.map_or(problem.clone(), |near| format!("{problem}; did you mean `{near}`?")))
}
