//! Defines the MCP tools. Each returns the JSON output of the command of the same name.
//!
//! The doc comments on the argument structs are the descriptions that the model reads.

use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use super::call::ToolCall;
use crate::{
    edit::{plan::Action, repair, review},
    error::{Error, Result},
    finding::Code,
    io::{Disk, paths, write},
    judge::search::Finder,
    project::jobs::{self, Job},
    report::{self, findings, show::Shown},
    rows::Subject,
    trace::filter::StatementFilter,
};

type RawJson = Box<RawValue>;

pub(super) struct Tool {
    pub(super) name: &'static str,
    pub(super) edits_files: bool,
    /// Generates the JSON schema of the tool's arguments.
    pub(super) arguments: fn(SchemaGenerator) -> Schema,
    pub(super) run: fn(&mut ToolCall, Value) -> Result<RawJson>,
}

pub(super) static ALL: [Tool; 9] = [
    tool::<CheckArguments>("check"),
    tool::<FindArguments>("find"),
    tool::<CoverageArguments>("coverage"),
    tool::<ShowArguments>("show"),
    tool::<ScoreArguments>("score"),
    tool::<GateArguments>("gate"),
    tool::<ImpactArguments>("impact"),
    tool::<ReviewArguments>("review"),
    Tool { edits_files: true, ..tool::<FixArguments>("fix") },
];

trait ToolArguments: DeserializeOwned + JsonSchema {
    fn run(self, call: &mut ToolCall) -> Result<RawJson>;
}

const fn tool<A: ToolArguments>(name: &'static str) -> Tool {
    let run = |call: &mut ToolCall, arguments| {
        let wrong = |cause| Error::CannotRun(format!("invalid arguments: {cause}"));
        serde_json::from_value::<A>(arguments).map_err(wrong)?.run(call)
    };
    Tool { name, edits_files: false, arguments: SchemaGenerator::into_root_schema_for::<A>, run }
}

fn json(value: &impl Serialize) -> Result<RawJson> {
    serde_json::value::to_raw_value(value).map_err(|cause| Error::CannotRun(cause.to_string()))
}

/// Lists the problems in the requirement files and citations, worst first: files that cannot be read, and quotes that
/// no longer match the spec. Call it after each edit of a requirement file or of the spec.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CheckArguments {
    /// Return only the findings with these codes, such as `quote-gone`.
    #[serde(default)]
    only: Vec<String>,
    /// Return only the findings in this file, or in files whose path ends with this text.
    file: Option<String>,
    /// An earlier manifest (traceability.json), given as a file or a git revision. Problems that it already records are
    /// reported only as notes.
    baseline: Option<String>,
}

impl ToolArguments for CheckArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let unknown = |name: &str| Error::CannotRun(format!("there is no finding code `{name}`"));
        let only: Vec<Code> =
            self.only.iter().map(|name| Code::from_name(name).ok_or_else(|| unknown(name))).collect::<Result<_>>()?;
        let baseline = self.baseline.as_deref().map(|name| call.require_inside_project(name)).transpose()?;
        let gather = |call: &mut ToolCall| {
            call.configure(Job::Check)?;
            let inform = |note: &str| call.add_note(note);
            let baseline = call.project.baseline(&Disk, baseline, &inform)?;
            Ok(call.project.load_for_check(&Disk, baseline.as_ref())?.check(baseline.as_ref(), &inform))
        };
        let mut found = gather(call).or_else(Error::into_findings)?;
        call.add_note(&format!("The whole project has {}.", findings::tally(&found)));
        found.retain(|finding| only.is_empty() || only.contains(&finding.code));
        if let Some(file) = &self.file {
            let real = |name: &str| paths::real(Path::new(name)).unwrap_or_else(|_| name.into());
            let wanted = real(file);
            found.retain(|finding| finding.place.file.ends_with(file) || real(&finding.place.file) == wanted);
        }
        json(&findings::records(&found))
    }
}

/// Searches the spec for the sentences that best match some words, or each check that has no row. Copy a result's
/// `text` and `url` to write a row. A match is only a suggestion: it does not prove that a check tests the sentence.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FindArguments {
    /// The words to search for. They need not be an exact quote.
    words: Option<String>,
    /// Instead of `words`, search for each check that appears in test results but has no row.
    #[serde(default)]
    undeclared: bool,
    /// Search only the pages under this URL or path, such as `/specification/draft`. The default is the newest
    /// revision.
    #[serde(rename = "in")]
    within: Option<String>,
}

impl ToolArguments for FindArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        if self.words.is_some() == self.undeclared {
            return Err(Error::CannotRun("pass exactly one of `words` and `undeclared`".to_owned()));
        }
        let judge = &call.load(Job::Find { undeclared: self.undeclared })?.judge;
        json(&report::find::json(
            &judge.trace,
            &Finder::new(judge, self.within.as_deref())?.find(self.words.as_deref()),
        ))
    }
}

/// Lists the spec's MUST, SHOULD and MAY statements, each with its state and the rows that cover it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CoverageArguments {
    /// List only this page or section, or the pages whose URL or path starts with this text. The default is every
    /// revision and document that rows link to, which makes a long list.
    prefix: Option<String>,
    /// List only the statements with one of these states, such as `uncovered`.
    #[serde(default)]
    state: Vec<String>,
    /// List only the statements of these levels: `MUST`, `SHOULD` or `MAY`.
    #[serde(default)]
    level: Vec<String>,
    /// List only the statements that one of these parties must follow, such as `client` or `server`.
    #[serde(default)]
    actor: Vec<String>,
}

impl ToolArguments for CoverageArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let trace = &call.load(Job::Coverage)?.judge.trace;
        let filter = StatementFilter { states: self.state, levels: self.level, actors: self.actor };
        let listed = trace.filtered(&trace.statements_under(self.prefix.as_deref())?, &filter)?;
        json(&report::coverage::records(trace, &listed))
    }
}

/// Shows everything about one check, row, SEP, topic, implementation or scenario: its rows, their sentences in the
/// spec, each implementation's verdicts and failure messages, and each check's proof: whether it is known to notice a
/// violation (`proven`), passes even on an implementation that does nothing (`vacuous`), or neither (`unproven`).
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ShowArguments {
    /// A check id, a row's name, a SEP number, a topic, an implementation or a scenario.
    name: String,
}

impl ToolArguments for ShowArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let judge = &call.load(Job::Show)?.judge;
        let trace = &judge.trace;
        let shown = Shown::named(trace, &self.name)?;
        json(&report::show::json(
            trace,
            &shown,
            &judge.causes_of(shown.claims(trace).into_iter().map(|(claim, _)| claim)),
        ))
    }
}

/// Counts how many of the scenarios that each revision requires an implementation passes, and lists those that fail or
/// are missing, with the failure messages that several of them share. A leg (client or server) that was not run is left out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ScoreArguments {
    /// The implementation to score. The default is all of them.
    name: Option<String>,
    /// Score only this revision of the spec.
    revision: Option<String>,
}

impl ToolArguments for ScoreArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let loaded = call.load(Job::Score { name: self.name.as_deref(), revision: self.revision.as_deref() })?;
        call.add_warnings(&loaded.result_findings());
        json(&report::score::records_with_common_failures(loaded.scored_implementations()?))
    }
}

/// Evaluates the checklist that a SEP (a proposal to change the spec) or a topic must meet to be complete, and says
/// what blocks each item.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GateArguments {
    /// The SEP's number, or the topic's name.
    name: String,
    /// The implementation that must pass the checks. The default is the first one in the config.
    reference: Option<String>,
    /// The spec as it was before the SEP: a git revision, a range `A..B`, or a folder in the project.
    since: Option<String>,
}

impl ToolArguments for GateArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let since = self.since.as_deref().map(|name| call.require_inside_project(name)).transpose()?;
        call.configure(Job::Gate { reference: self.reference.as_deref() })?;
        let subject = Subject::named(&self.name, &call.project.config.conventions);
        let (loaded, gate) = call.project.gate(&Disk, &subject, since, &|note| call.add_note(note))?;
        call.add_warnings(&loaded.input_findings);
        json(&report::gate::json(loaded.trace(), &subject, &gate))
    }
}

/// Lists the rows that a change to the spec affects, and the new MUSTs and SHOULDs that have no row.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ImpactArguments {
    /// The spec before the change: a git revision such as `HEAD`, a range `A..B`, or a folder in the project.
    since: String,
}

impl ToolArguments for ImpactArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let since = call.require_inside_project(&self.since)?;
        call.configure(Job::Impact)?;
        let (old, trace, impact, _) = &call.project.impact(&Disk, since, &|note| call.add_note(note))?;
        json(&report::impact::json(old, trace, impact))
    }
}

/// Lists the rows that need a person's decision, worst first, and then the checks without a row. Each comes with up to
/// five sentences of the spec that it may refer to. With `uncovered` it lists the statements that have no row, MUSTs
/// first. Settle each of those with `fix`: `adopt` one of its `checks` or its `draftId`, or `exclude` it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReviewArguments {
    /// Return only the row with this name, or the check with this id.
    name: Option<String>,
    /// List the statements that have no row instead.
    #[serde(default)]
    uncovered: bool,
    /// With `uncovered`: only this page or section, or the pages whose URL or path starts with this text.
    prefix: Option<String>,
    /// With `uncovered`: only these levels. The default is `MUST` and `SHOULD`.
    #[serde(default)]
    level: Vec<String>,
    /// With `uncovered`: only the statements that one of these parties must follow, such as `client` or `server`.
    #[serde(default)]
    actor: Vec<String>,
}

impl ToolArguments for ReviewArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        let has_filter = self.prefix.is_some() || !self.level.is_empty() || !self.actor.is_empty();
        if (self.uncovered && self.name.is_some()) || (!self.uncovered && has_filter) {
            return Err(Error::CannotRun(
                "`prefix`, `level` and `actor` need `uncovered`, and `name` cannot be used with it".to_owned(),
            ));
        }
        if self.uncovered {
            let judge = &call.load(Job::Coverage)?.judge;
            let filter = StatementFilter { states: Vec::new(), levels: self.level, actors: self.actor };
            let statements = judge.trace.uncovered_queue(self.prefix.as_deref(), &filter)?;
            return json(&report::uncovered::json(&judge.trace, &review::about_statements(judge, &statements, None)));
        }
        let judge = &call.load(Job::Review)?.judge;
        let trace = &judge.trace;
        let items = match &self.name {
            Some(name) => match trace.review_item(name) {
                Some(item) => vec![item],
                None => {
                    // A row that needs no decision gives an empty list, but an unknown name is an error.
                    trace.claim_named(name)?;
                    Vec::new()
                }
            },
            None => trace.review_queue(),
        };
        let causes = judge.causes_of(items.iter().filter_map(|item| item.claim()));
        json(&report::review::json(trace, &review::questions(judge, &items), &causes))
    }
}

/// Edits requirement files and the lock (traceability.lock), which records the spec's text around each confirmed quote.
/// Without `decision` it only updates links and locks confirmed rows, which is always safe. A decision records that the
/// row and its check were reviewed against the spec's sentence, so read both first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct FixArguments {
    /// `confirm` keeps the row's quote as it is. `accept` replaces the quote with the spec's current words. `retire`
    /// records that the spec does not have the rule, or that a check without a row tests none. `adopt` writes a new row
    /// for a check id. `exclude` records why no check covers a statement.
    #[schemars(extend("enum" = ["confirm", "accept", "retire", "adopt", "exclude", null]))]
    #[schemars(with = "Option<String>")]
    decision: Option<Action>,
    /// The row's name or the check id that the decision is about. It may be the `name` of a `sameSentence` from
    /// `review`, and for `confirm` that of a `group`. For `exclude` it is a statement's `id`, or the URL of a page or
    /// section, which excludes each uncovered MUST and SHOULD there.
    name: Option<String>,
    /// For `confirm`: the `revision` that `review` gave, if the question is about one that the row does not link.
    revision: Option<String>,
    /// The `id` of the sentence to use, from `review` or `find`. For a quote of several sentences, give one id for
    /// each.
    #[serde(default)]
    at: Vec<String>,
    /// The SEP number or the topic whose requirement file gets the new rows.
    into: Option<String>,
    /// For `exclude`, which requires it, and for `retire`: the reason, which a reviewer will read.
    reason: Option<String>,
    /// For `exclude`: the URL of the issue that tracks the gap.
    issue: Option<String>,
    /// Without `decision`: the name of the only row to repair.
    only: Option<String>,
    /// Also update the quotes whose wording differs from the spec's in a way that does not change the rule.
    #[serde(default)]
    reworded: bool,
    /// Report what would change, without writing any file.
    #[serde(default)]
    dry_run: bool,
}

impl ToolArguments for FixArguments {
    fn run(self, call: &mut ToolCall) -> Result<RawJson> {
        if self.decision.is_some() != self.name.is_some() {
            return Err(Error::CannotRun("pass both `decision` and `name`, or neither".to_owned()));
        }
        let request = repair::FixRequest {
            revision: self.revision.as_deref().map(Into::into),
            decisions: self.decision.zip(self.name).into_iter().collect(),
            at: self.at,
            into: self.into,
            reason: self.reason,
            issue: self.issue,
            only: self.only,
            reworded: self.reworded,
            ..repair::FixRequest::default()
        };
        let loaded = jobs::load_for_fix(&request, |job| call.load(job))?;
        let plan = loaded.plan(&request)?;
        if !self.dry_run {
            write::apply(&plan.edits)?;
        }
        json(&report::fix::json(loaded.trace(), &plan, self.dry_run))
    }
}
