//! Works out a run's scenario, time and revision from the names of its folders.
//!
//! The harness records them nowhere else. It calls a run's folder `[server-|authorization-server-]<scenario>-<time>`.

use std::{fmt, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    conventions::{RUN_TIME, SCENARIO_GROUPS},
    revision::Revision,
};

/// The side of the protocol that a scenario tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Leg {
    AuthorizationServer,
    Client,
    Server,
    /// A unit test, which is on neither side.
    #[serde(skip)]
    Test,
}

impl Leg {
    /// The legs that a requirement set lists, in the order that reports show them.
    pub(crate) const SCORED: [Self; 2] = [Self::Server, Self::Client];
    const OF_HARNESS: [Self; 3] = [Self::AuthorizationServer, Self::Server, Self::Client];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::AuthorizationServer => "authorization-server",
            Self::Client => "client",
            Self::Server => "server",
            Self::Test => "test",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::OF_HARNESS.into_iter().find(|leg| leg.name() == name)
    }
}

/// A scenario of the harness, or a unit test. It is written `leg:name`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Scenario {
    pub(crate) leg: Leg,
    pub(crate) name: Arc<str>,
}

impl Scenario {
    pub(crate) fn new(leg: Leg, name: &str) -> Self {
        Self { leg, name: name.into() }
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.leg.name(), self.name)
    }
}

/// A scenario at one revision. It is written `leg:name@revision`. Without a revision it counts for every one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ScenarioAtRevision {
    pub(crate) scenario: Scenario,
    pub(crate) revision: Option<Revision>,
}

impl ScenarioAtRevision {
    pub(crate) fn counts_for(&self, revision: &Revision) -> bool {
        self.revision.as_ref().is_none_or(|own| own == revision)
    }
}

impl fmt::Display for ScenarioAtRevision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.scenario.fmt(formatter)?;
        self.revision.iter().try_for_each(|revision| write!(formatter, "@{revision}"))
    }
}

/// When a run was made, as the digits of its folder's time. It is 0 where the folder has none.
pub(super) type Time = u64;

/// The project's own names that give a folder a meaning.
#[derive(Default)]
pub(crate) struct FolderNames {
    /// Folders that are part of a scenario's name, as `auth` is of `auth/dpop`. The default groups need not be listed.
    pub(crate) groups: Vec<String>,
    /// Folders that name a revision. Dates, versions and `draft` need not be listed.
    pub(crate) revisions: Vec<Revision>,
}

impl FolderNames {
    pub(super) fn scenario(&self, folder: &Path) -> (Scenario, Time) {
        let leaf = folder.file_name().map_or("results".into(), |name| name.to_string_lossy());
        let (leaf, time) = split_time(&leaf).unwrap_or((&leaf, 0));
        let prefixed = |leg: Leg| Some(Scenario::new(leg, leaf.strip_prefix(leg.name())?.strip_prefix('-')?));
        let scenario = match folder.parent().filter(|parent| self.is_group(parent)).and_then(name_of) {
            Some(group) => Scenario::new(Leg::Client, &format!("{group}/{leaf}")),
            None => (prefixed(Leg::AuthorizationServer).or_else(|| prefixed(Leg::Server)))
                .unwrap_or_else(|| Scenario::new(Leg::Client, leaf)),
        };
        (scenario, time)
    }

    /// Whether a folder's name is part of the names of the scenarios in it.
    pub(super) fn is_group(&self, folder: &Path) -> bool {
        name_of(folder)
            .is_some_and(|name| SCENARIO_GROUPS.contains(&name) || self.groups.iter().any(|group| group == name))
    }

    /// The names that may be revisions among `root` and the folders from there to `folder`, innermost first.
    pub(super) fn revisions(&self, root: &Path, folder: &Path) -> Vec<Revision> {
        let names = folder.ancestors().take_while(|above| above.starts_with(root)).filter_map(name_of);
        let fits = |name: &&str| Revision::is_likely(name) || self.revisions.iter().any(|known| **known == **name);
        names.filter(fits).filter(|name| split_time(name).is_none()).map(Revision::from).collect()
    }
}

fn name_of(folder: &Path) -> Option<&str> {
    folder.file_name()?.to_str()
}

/// Whether a folder's name ends in a time, as the harness names a run.
pub(crate) fn is_run(folder: &Path) -> bool {
    name_of(folder).and_then(split_time).is_some()
}

fn split_time(name: &str) -> Option<(&str, Time)> {
    let (scenario, time) = name.split_at_checked(name.len().checked_sub(RUN_TIME.len())?)?;
    let add = |number: Time, (byte, shape): (u8, u8)| match shape {
        b'0' if byte.is_ascii_digit() => Some(10 * number + Time::from(byte - b'0')),
        _ if byte == shape => Some(number),
        _ => None,
    };
    Some((scenario, time.bytes().zip(RUN_TIME.bytes()).try_fold(0, add)?))
}
