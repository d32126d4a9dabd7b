//! What mends a row that has drifted, as data and as advice.

use super::{Drift, Standing, TracedRow};
use crate::{
    finding::Repair,
    locate::{self, Memory, QuoteState},
    spec::Link,
    text::{self, harmless},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Remedy {
    /// A person gives it the spec's words.
    Accept,
    /// A person keeps its words, since those are the spec's already, or say more than the sentence that was found.
    Confirm,
    /// A person finds its sentence, or records that it has none.
    Retire,
    /// Its difference from the spec is a harmless one.
    Reword,
    Relink,
}

impl TracedRow<'_> {
    pub(crate) fn remedy(self) -> Option<Remedy> {
        let location = self.location;
        Some(match self.drift() {
            None if self.standing() == Standing::Confirmed && location.target.link == Link::Redirected => {
                Remedy::Relink
            }
            None => return None,
            Some(Drift::Gone) => Remedy::Retire,
            Some(Drift::Moved) if self.standing() == Standing::Confirmed => Remedy::Relink,
            Some(Drift::Reworded) if self.differs_harmlessly() => Remedy::Reword,
            Some(Drift::Moved) => Remedy::Confirm,
            Some(_) if self.has_same_sentences() || self.would_lose_a_rule() => Remedy::Confirm,
            Some(_) => Remedy::Accept,
        })
    }

    fn differs_harmlessly(self) -> bool {
        let proposal = &self.trace.spec.conventions.proposal;
        let is_same = |now: &String| harmless::say_the_same(&locate::without_inserts(self.text()), now, proposal);
        self.location.memory == Memory::None && self.location.current.as_ref().is_some_and(is_same)
    }

    /// Whether the sentences that were found lack a part of what the row demands.
    pub(crate) fn would_lose_a_rule(self) -> bool {
        self.location.is_loose && self.location.quote == QuoteState::Reworded
    }

    /// A decision, with the sentences that it means, so that it is refused once the spec has moved on.
    pub(crate) fn command(self, remedy: Remedy) -> String {
        let spec = &self.trace.spec;
        let at = || {
            spec.principal(&self.location.touched)
                .into_iter()
                .map(|id| format!(" --at {}", spec.name_of(id)))
                .collect::<String>()
        };
        match remedy {
            Remedy::Accept => format!("sep-trace fix --accept {}{}", self.name(), at()),
            Remedy::Confirm => format!("sep-trace fix --confirm {}{}", self.name(), at()),
            Remedy::Retire => format!("sep-trace fix --retire {}", self.name()),
            Remedy::Reword => "sep-trace fix --reworded".to_owned(),
            Remedy::Relink => "sep-trace fix".to_owned(),
        }
    }

    pub(crate) fn repair(self) -> Option<Repair> {
        let remedy = self.remedy()?;
        let kind = match remedy {
            Remedy::Accept => "accept",
            Remedy::Confirm => "confirm",
            Remedy::Retire => "retire",
            Remedy::Reword => "reword",
            Remedy::Relink => "relink",
        };
        Some(Repair { kind, command: self.command(remedy), is_safe: remedy >= Remedy::Reword })
    }

    pub(crate) fn advice(self) -> Option<String> {
        let (remedy, location) = (self.remedy()?, self.location);
        let command = self.command(remedy);
        let (noun, review) = match (self.check(), self.citation()) {
            (Some(_), _) => ("row", "the check may test the old rule; review it"),
            (_, Some(_)) => ("citation", "the code may follow the old rule; review it"),
            _ => ("row", "review the exclusion"),
        };
        Some(match (remedy, self.drift()) {
            (Remedy::Relink, _) => format!("run `{command}`"),
            (Remedy::Reword, _) => format!("the difference is harmless; run `{command}`"),
            (Remedy::Retire, _) => {
                let home = location.revisions.iter().rfind(|revision| !revision.is_draft());
                let link = home.map_or(String::new(), |revision| format!(", link the {noun} to revision {revision}"));
                format!("choose its sentence in `sep-trace review`{link}, or run `{command}`")
            }
            _ if self.would_lose_a_rule() => {
                format!(
                    "the sentence fits only loosely; choose one in `sep-trace review`, or keep this with `{command}`"
                )
            }
            _ if self.standing() == Standing::Changed => format!("{review}, then run `{command}`"),
            (_, Some(Drift::Moved)) => {
                let places: Vec<_> =
                    location.found[..1].iter().chain(&location.rivals).map(|&id| self.trace.spec.url_of(id)).collect();
                format!(
                    "choose among {} in `sep-trace review`, or take the first with `{command}`",
                    text::join(&places)
                )
            }
            (_, Some(Drift::Cut)) => format!("mark the cut with `...`, or take the whole sentence with `{command}`"),
            _ => format!("if the rule is the same, run `{command}`; `--confirm` keeps the {noun}'s words"),
        })
    }
}
