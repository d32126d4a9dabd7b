//! Searches old versions of pages for the texts of probes. Each version is read once, and parsed only if it has the words.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{
    io::{
        decode_lossy,
        git::{Entry, EntryKind, Objects},
    },
    judge::locate::{Probe, Vocabulary},
    limits,
    spec::{self, AreaId, Spec},
};

/// Identifies one part of one question's probe.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct QuestionPart {
    pub(super) question: usize,
    pub(super) part: usize,
}

/// Why a version of a page could not be read. A missing version sorts last, because it ends the search.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unread {
    /// Whether the clone does not have the version, so that `git fetch` would help.
    pub(super) is_missing: bool,
    pub(super) reason: String,
}

pub(super) struct VersionReader<'a> {
    spec: &'a Spec,
    /// A reader of git objects for each checkout, by the checkout's top folder.
    objects: HashMap<PathBuf, io::Result<Objects>>,
    tested: HashMap<VersionKey, Result<Vec<QuestionPart>, Unread>>,
}

/// A version's object id and file name. The name decides how the text is parsed, and whether it is normative.
type VersionKey = (String, String);

fn key(version: &Entry) -> VersionKey {
    (version.id.clone(), version.path.rsplit('/').next().unwrap_or_default().to_owned())
}

impl<'a> VersionReader<'a> {
    pub(super) fn new(spec: &'a Spec) -> Self {
        Self { spec, objects: HashMap::new(), tested: HashMap::new() }
    }

    /// Searches the versions that were not searched before, on all cores. From one call to the next, `open` may only shrink.
    pub(super) fn read<'v>(
        &mut self,
        area: AreaId,
        top: &Path,
        versions: impl Iterator<Item = &'v Entry>,
        open: &BTreeMap<usize, &Probe>,
    ) {
        let keyed = versions.map(|version| (key(version), version));
        let new: BTreeMap<VersionKey, &Entry> = keyed.filter(|(key, _)| !self.tested.contains_key(key)).collect();
        let objects = &*self.objects.entry(top.to_owned()).or_insert_with(|| Objects::open(top));
        let test = |(key, version): (VersionKey, &Entry)| {
            let source = source(objects, version);
            (key, source.and_then(|source| test(self.spec, area, &version.path, &decode_lossy(&source), open)))
        };
        let tested: Vec<_> = Vec::from_iter(new).into_par_iter().with_max_len(1).map(test).collect();
        self.tested.extend(tested);
    }

    /// Lists the parts that were found on a version.
    pub(super) fn found(&self, version: &Entry) -> Result<&[QuestionPart], &Unread> {
        self.tested.get(&key(version)).map_or(Ok(&[]), Result::as_deref)
    }
}

fn source(objects: &io::Result<Objects>, version: &Entry) -> Result<Vec<u8>, Unread> {
    let unread = |cause: &io::Error| Unread {
        is_missing: cause.kind() == ErrorKind::NotFound,
        reason: format!("cannot read an older {}: {cause}", version.path),
    };
    if version.kind != EntryKind::File {
        return Err(unread(&io::Error::other("the history of a link or a submodule is not followed")));
    }
    objects.as_ref().map_err(unread)?.read(&version.id, limits::PAGE_BYTES).map_err(|cause| unread(&cause))
}

fn test(
    spec: &Spec,
    area: AreaId,
    path: &str,
    source: &str,
    open: &BTreeMap<usize, &Probe>,
) -> Result<Vec<QuestionPart>, Unread> {
    let vocabulary = Vocabulary::of(source);
    let parts = open.iter().flat_map(|(&question, probe)| {
        probe.parts().iter().enumerate().map(move |(part, test)| (QuestionPart { question, part }, test))
    });
    let likely: Vec<_> = parts.filter(|(_, part)| part.may_be_in(&vocabulary)).collect();
    if likely.is_empty() {
        return Ok(Vec::new());
    }
    let page = spec.parse_version(area, path, source).map_err(|error| Unread {
        is_missing: false,
        reason: format!("cannot read an older {path}: {}", error.message),
    })?;
    let name = spec::last_segment(spec::route_of(path));
    let present = likely.into_iter().filter(|(_, part)| part.is_on(name, &page));
    Ok(present.map(|(found, _)| found).collect())
}
