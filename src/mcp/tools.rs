//! The tools. Each gives the JSON of the command with its name. The comments on their arguments are what a model reads.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use super::call::Call;
use crate::{
    edit::{plan::Action, repair, review},
    error::{Error, Result},
    finding::Code,
    io::{Disk, write},
    judge::search::Finder,
    project::jobs::Job,
    report::{self, findings, show::Shown},
    rows::Subject,
};

type Json = Box<RawValue>;

pub(super) struct Tool {
    pub(super) name: &'static str,
    pub(super) edits: bool,
    pub(super) arguments: fn(SchemaGenerator) -> Schema,
    pub(super) run: fn(&mut Call, Value) -> Result<Json>,
}

pub(super) static ALL: [Tool; 9] = [
    tool::<Check>("check"),
    tool::<Find>("find"),
    tool::<Coverage>("coverage"),
    tool::<Show>("show"),
    tool::<Score>("score"),
    tool::<Gate>("gate"),
    tool::<Impact>("impact"),
    tool::<Review>("review"),
    Tool { edits: true, ..tool::<Fix>("fix") },
];

trait Arguments: DeserializeOwned + JsonSchema {
    fn run(self, call: &mut Call) -> Result<Json>;
}

const fn tool<A: Arguments>(name: &'static str) -> Tool {
    let run = |call: &mut Call, arguments| {
        let wrong = |cause| Error::CannotRun(format!("wrong arguments: {cause}"));
        serde_json::from_value::<A>(arguments).map_err(wrong)?.run(call)
    };
    Tool { name, edits: false, arguments: SchemaGenerator::into_root_schema_for::<A>, run }
}

fn json(value: &impl Serialize) -> Result<Json> {
    serde_json::value::to_raw_value(value).map_err(|cause| Error::CannotRun(cause.to_string()))
}

/// Lists what is wrong with the rows, worst first: broken files, and quotes that the spec no longer says. Call it after
/// each edit of a requirement file or of the spec.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Check {
    /// Only the findings of these codes, such as `quote-gone`.
    #[serde(default)]
    only: Vec<String>,
    /// Only the findings in the file whose path ends so.
    file: Option<String>,
    /// A manifest, as a file or a git revision. Drift that it already records is only a note.
    baseline: Option<String>,
}

impl Arguments for Check {
    fn run(self, call: &mut Call) -> Result<Json> {
        let unknown = |name: &str| Error::CannotRun(format!("there is no finding code `{name}`"));
        let only: Vec<Code> =
            self.only.iter().map(|name| Code::from_name(name).ok_or_else(|| unknown(name))).collect::<Result<_>>()?;
        let baseline = self.baseline.as_deref().map(|name| call.inside(name)).transpose()?;
        let gather = |call: &mut Call| {
            call.configure(Job::Check)?;
            call.project.load(&Disk)?.check(&Disk, baseline, &|note| call.tell(note))
        };
        let mut found = gather(call).or_else(Error::into_findings)?;
        call.tell(&format!("The whole project has {}.", findings::tally(&found)));
        found.retain(|finding| only.is_empty() || only.contains(&finding.code));
        found.retain(|finding| self.file.as_ref().is_none_or(|end| finding.place.file.ends_with(end)));
        json(&findings::records(&found))
    }
}

/// Lists the spec's likeliest sentences for some words, or for each check id that no row declares. A sentence's `text`
/// and `url` are what a row needs. A suggestion is no proof that a check tests the sentence.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Find {
    /// What the sentence says, in any words.
    words: Option<String>,
    /// In place of `words`: look for each id that runs emit and no row declares.
    #[serde(default)]
    undeclared: bool,
    /// Look only under this URL or path, such as `/specification/draft`. The default is the newest revision.
    #[serde(rename = "in")]
    within: Option<String>,
}

impl Arguments for Find {
    fn run(self, call: &mut Call) -> Result<Json> {
        if self.words.is_some() == self.undeclared {
            return Err(Error::CannotRun("give either `words` or `undeclared`".to_owned()));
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
struct Coverage {
    /// A page, a section, or the start of pages' URLs or paths. The default is all that rows stand in, which is long.
    prefix: Option<String>,
}

impl Arguments for Coverage {
    fn run(self, call: &mut Call) -> Result<Json> {
        let trace = &call.load(Job::Coverage)?.judge.trace;
        json(&report::coverage::records(trace, &trace.statements_under(self.prefix.as_deref())?))
    }
}

/// Shows the whole chain of something: its rows, their sentences, and each implementation's verdicts and messages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Show {
    /// A check id, a row's name, a proposal's number, a topic, an implementation or a scenario.
    name: String,
}

impl Arguments for Show {
    fn run(self, call: &mut Call) -> Result<Json> {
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

/// Scores results against each revision's required scenarios, and names those that fail or are missing. A leg that was
/// not run is left out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Score {
    /// The implementation. The default is all.
    name: Option<String>,
    /// Score this revision alone.
    revision: Option<String>,
}

impl Arguments for Score {
    fn run(self, call: &mut Call) -> Result<Json> {
        let loaded = call.load(Job::Score { name: self.name.as_deref(), revision: self.revision.as_deref() })?;
        call.tell_warnings(&loaded.result_findings());
        json(&report::score::records(loaded.scored_implementations()?))
    }
}

/// Goes through the checklist that a proposal or a topic must meet, and says what is in the way.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Gate {
    /// The proposal's number, or a topic.
    name: String,
    /// The implementation that must pass. The default is the first.
    reference: Option<String>,
    /// The spec before the proposal: a git revision, `A..B`, or a folder in the project.
    since: Option<String>,
}

impl Arguments for Gate {
    fn run(self, call: &mut Call) -> Result<Json> {
        let since = self.since.as_deref().map(|name| call.inside(name)).transpose()?;
        call.configure(Job::Gate { reference: self.reference.as_deref() })?;
        let subject = Subject::named(&self.name, &call.project.config.conventions);
        let (loaded, gate) = call.project.gate(&Disk, &subject, since, &|note| call.tell(note))?;
        call.tell_warnings(&loaded.input_findings);
        json(&report::gate::json(loaded.trace(), &subject, &gate))
    }
}

/// Lists the rows that a change to the spec affects, and its new MUSTs and SHOULDs that have no row.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Impact {
    /// The spec before the change: a git revision such as `HEAD`, `A..B`, or a folder in the project.
    since: String,
}

impl Arguments for Impact {
    fn run(self, call: &mut Call) -> Result<Json> {
        let since = call.inside(&self.since)?;
        call.configure(Job::Impact)?;
        let (old, trace, impact) = &call.project.impact(&Disk, since, &|note| call.tell(note))?;
        json(&report::impact::json(old, trace, impact))
    }
}

/// Lists the rows that need a person's decision, worst first, and then the ids without a row. Each has up to five
/// sentences that it may mean.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Review {
    /// Only the row or the id with this name.
    name: Option<String>,
}

impl Arguments for Review {
    fn run(self, call: &mut Call) -> Result<Json> {
        let judge = &call.load(Job::Review)?.judge;
        let trace = &judge.trace;
        let items = match &self.name {
            Some(name) => match trace.review_item(name) {
                Some(item) => vec![item],
                None => trace.claim_named(name).map(|_| Vec::new())?,
            },
            None => trace.review_queue(),
        };
        let causes = judge.causes_of(items.iter().filter_map(|item| item.claim()));
        json(&report::review::json(&trace.spec, &review::questions(judge, &items), &causes))
    }
}

/// Changes requirement files and the lock. With no `decision` it mends links and locks confirmed rows, which is safe. A
/// decision records that the row and its check were reviewed against the spec's sentence, so read both first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Fix {
    /// `confirm` keeps the row's words, `accept` gives it the spec's, `retire` records that no sentence stands behind it,
    /// and `adopt` writes a row for a check id.
    #[schemars(extend("enum" = ["confirm", "accept", "retire", "adopt", null]))]
    #[schemars(with = "Option<String>")]
    decision: Option<Action>,
    /// What the decision is about: a row's name or a check id.
    name: Option<String>,
    /// The `id` of the sentence that is meant, from `review` or `find`, or one for each piece of the quote.
    #[serde(default)]
    at: Vec<String>,
    /// For `adopt`: the proposal's number or the topic whose file gets the row.
    into: Option<String>,
    /// Also give the spec's words to rows that differ from them only harmlessly.
    #[serde(default)]
    reworded: bool,
    /// Say what would change, and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Arguments for Fix {
    fn run(self, call: &mut Call) -> Result<Json> {
        if self.decision.is_some() != self.name.is_some() {
            return Err(Error::CannotRun("`decision` and `name` go together".to_owned()));
        }
        let loaded = call.load(Job::Fix { adopts: self.decision == Some(Action::Adopt) })?;
        let plan = loaded.plan(&repair::Request {
            decisions: self.decision.zip(self.name).into_iter().collect(),
            at: self.at,
            into: self.into,
            reworded: self.reworded,
            ..repair::Request::default()
        })?;
        if !self.dry_run {
            write::apply(&plan.edits)?;
        }
        json(&report::fix::json(loaded.trace(), &plan, self.dry_run))
    }
}
