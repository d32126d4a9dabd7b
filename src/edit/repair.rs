//! What `fix` does without a decision: links, harmless rewordings, and entries for confirmed rows that have none.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    adoption,
    decision::{self, link_to},
    pinning::Pinning,
    plan::{Action, Plan, Step},
    rewrite::Repair,
    wording,
};
use crate::{
    error::{Error, Result},
    locate::{Location, Locator, Memory, Query, QuoteState},
    revision::Revision,
    rows::Subject,
    spec::Link,
    text,
    trace::{Standing, Trace, TracedRow, remedy::Remedy},
};

/// An editor holds on to it between offering a quick fix and running it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// Each with the name of its row.
    pub(crate) decisions: Vec<(Action, String)>,
    /// The names of the sentences that the one decision means.
    pub(crate) at: Vec<String>,
    /// The proposal or topic for an adopted id.
    pub(crate) into: Option<String>,
    /// The one row to repair, in place of all.
    pub(crate) only: Option<String>,
    pub(crate) reworded: bool,
    pub(crate) pin: Option<Revision>,
    pub(crate) prune: bool,
}

/// With decisions alone, no other row is touched.
pub(crate) fn plan(trace: &Trace, request: &Request) -> Result<Plan> {
    validate(trace, request)?;
    let (locator, at) = (trace.locator(), decision::sentences_named(&trace.spec, &request.at)?);
    if let [(Action::Adopt, id)] = &request.decisions[..] {
        return adoption::plan(
            trace,
            id,
            request.into.as_ref().map(|name| Subject::named(name, trace.conventions())),
            &at,
        );
    }
    let pinning = request.pin.as_ref().map(|revision| Pinning::new(trace, revision));
    let mut steps: Vec<Step> = Vec::new();
    for (action, name) in &request.decisions {
        let row = trace.row_named(name)?;
        if steps.iter().any(|step| step.row == row.id) {
            return Err(Error::CannotRun(format!("there are two decisions on {}", row.name())));
        }
        let step = decision::decide(&locator, row, *action, &at)?;
        steps.extend(row.siblings().map(|each| step.for_sibling(each)));
    }
    if steps.is_empty() || request.reworded || request.pin.is_some() {
        let mut others: Vec<_> = match &request.only {
            Some(name) => trace.row_named(name)?.siblings().collect(),
            None => trace.quotes().collect(),
        };
        others.retain(|row| !steps.iter().any(|step| step.row == row.id));
        steps.par_extend(
            others
                .into_par_iter()
                .map(|row| Mender { locator: &locator, request, pinning: pinning.as_ref(), row }.step()),
        );
    }
    let plan = Plan::new(trace, steps, pinning.map(|pinning| pinning.spec_urls).unwrap_or_default(), request.prune);
    match plan.steps.iter().find(|step| step.action != Action::Repair && step.left.is_some()) {
        Some(Step { row, left: Some(why), .. }) => Err(Error::Refused(format!("{}: {why}", trace.row(*row).origin()))),
        _ => Ok(plan),
    }
}

fn validate(trace: &Trace, request: &Request) -> Result<()> {
    if !request.at.is_empty()
        && !matches!(request.decisions[..], [(Action::Confirm | Action::Accept | Action::Adopt, _)])
    {
        return Err(Error::CannotRun("`--at` goes with exactly one `--confirm`, `--accept` or `--adopt`".to_owned()));
    }
    if request.reworded && request.decisions.iter().any(|(action, _)| *action == Action::Adopt) {
        return Err(Error::CannotRun("`--adopt` does not go with `--reworded`".to_owned()));
    }
    let dated: Vec<&Revision> = trace.spec.revisions().filter(|revision| !revision.is_draft()).collect();
    match request.pin.as_ref().filter(|pin| !dated.contains(pin)) {
        Some(pin) => {
            Err(Error::CannotRun(format!("the spec has no dated revision `{pin}`; it has: {}", text::list(&dated, 20))))
        }
        None => Ok(()),
    }
}

struct Mender<'a> {
    locator: &'a Locator<'a>,
    request: &'a Request,
    pinning: Option<&'a Pinning<'a>>,
    row: TracedRow<'a>,
}

impl Mender<'_> {
    fn step(&self) -> Step {
        let (row, mut repair) = (self.row, self.mend());
        let mut not_pinned = None;
        if let Some(pinning) = self.pinning {
            not_pinned = pinning.pin(row, &mut repair, |repair, url| self.locate(repair, Some(url))).err();
        }
        let default = self.pinning.and_then(|pinning| pinning.spec_url(row.id.file)).filter(|_| row.row.url.is_none());
        let url = repair.url.take().or(row.url().map(str::to_owned));
        repair.url = url.clone();
        repair.url.take_if(|url| Some(url.as_str()) == default.or(row.url()));

        let after =
            (repair.text.is_some() || url.as_deref() != row.url()).then(|| self.locate(&repair, url.as_deref()));
        let is_confirmed = |after: &&Location| {
            Standing::at(after) == Standing::Confirmed && (!row.is_in_doubt() || row.seen().is_none())
        };
        let (fresh, advice) = match &after {
            None => (row.wants_entry().then_some(row.location), row.advice()),
            Some(after) if is_confirmed(&after) => (Some(after).filter(|after| after.memory == Memory::None), None),
            Some(_) => (None, row.advice().filter(|_| row.standing().needs_decision())),
        };
        let text = repair.text.as_deref().unwrap_or(row.text());
        let entry =
            fresh.and_then(|fresh| self.locator.snapshot(&fresh.touched)).map(|seen| row.entry_for(text, Some(seen)));
        let left = not_pinned.into_iter().chain(advice).reduce(|first, second| format!("{first}; {second}"));
        Step { row: row.id, action: Action::Repair, repair, entry, left }
    }

    fn mend(&self) -> Repair {
        let (row, location) = (self.row, self.row.location);
        let reworded = (self.request.reworded && row.remedy() == Some(Remedy::Reword)).then(|| Repair {
            text: Some(wording::of_spec(row, &location.touched)),
            url: link_to(row, &row.trace.spec.in_full(&location.touched)),
        });
        let is_word_for_word = |repair: &Repair| {
            let after = self.locate(repair, repair.url.as_deref().or(row.url()));
            after.quote == QuoteState::Exact && Standing::at(&after) == Standing::Confirmed
        };
        let is_placed = location.rivals.is_empty()
            && location.memory != Memory::Different
            && (location.quote.is_verified() || !row.is_in_doubt());
        let url = match location.target.link {
            _ if row.standing() == Standing::Retired => None,
            _ if is_placed => link_to(row, &location.touched),
            Link::Redirected => row.trace.spec.direct_url(&location.target),
            _ => None,
        };
        reworded.filter(is_word_for_word).unwrap_or(Repair { url, text: None })
    }

    fn locate(&self, repair: &Repair, url: Option<&str>) -> Location {
        let row = self.row;
        self.locator.locate(Query {
            text: repair.text.as_deref().unwrap_or(row.text()),
            target: url.and_then(|url| row.trace.spec.resolve(url).ok()).unwrap_or_default(),
            check: row.check().map_or("", |id| id),
            is_citation: row.citation().is_some(),
            seen: row.seen().filter(|_| repair.text.is_none()),
        })
    }
}
