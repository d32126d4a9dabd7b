//! Tests old versions of pages. Each is read once, parsed only if it has the words for a part, and then let go.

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
    limits,
    locate::{Probe, Vocabulary},
    spec::{self, AreaId, Spec},
};

/// A part of a question's probe.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Found {
    pub(super) question: usize,
    pub(super) part: usize,
}

/// A version on which anything may have stood. The greater is the worse.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unread {
    /// A fetch would bring it.
    pub(super) is_lacking: bool,
    pub(super) reason: String,
}

pub(super) struct Reader<'a> {
    spec: &'a Spec,
    /// For each checkout, by its top.
    objects: HashMap<PathBuf, io::Result<Objects>>,
    tested: HashMap<Key, Result<Vec<Found>, Unread>>,
}

/// An id and a file name, since the name says how the text is parsed and whether it counts.
type Key = (String, String);

fn key(version: &Entry) -> Key {
    (version.id.clone(), version.path.rsplit('/').next().unwrap_or_default().to_owned())
}

impl<'a> Reader<'a> {
    pub(super) fn new(spec: &'a Spec) -> Self {
        Self { spec, objects: HashMap::new(), tested: HashMap::new() }
    }

    /// Tests those that are new to it, on all cores. From one call to the next, `open` may only shrink.
    pub(super) fn read<'v>(
        &mut self,
        area: AreaId,
        top: &Path,
        versions: impl Iterator<Item = &'v Entry>,
        open: &BTreeMap<usize, &Probe>,
    ) {
        let keyed = versions.map(|version| (key(version), version));
        let new: BTreeMap<Key, &Entry> = keyed.filter(|(key, _)| !self.tested.contains_key(key)).collect();
        let objects = &*self.objects.entry(top.to_owned()).or_insert_with(|| Objects::open(top));
        let test = |(key, version): (Key, &Entry)| {
            let source = source(objects, version);
            (key, source.and_then(|source| test(self.spec, area, &version.path, &decode_lossy(&source), open)))
        };
        let tested: Vec<_> = Vec::from_iter(new).into_par_iter().with_max_len(1).map(test).collect();
        self.tested.extend(tested);
    }

    /// The parts that stand on a version that was read.
    pub(super) fn found(&self, version: &Entry) -> Result<&[Found], &Unread> {
        self.tested.get(&key(version)).map_or(Ok(&[]), Result::as_deref)
    }
}

fn source(objects: &io::Result<Objects>, version: &Entry) -> Result<Vec<u8>, Unread> {
    let unread = |cause: &io::Error| Unread {
        is_lacking: cause.kind() == ErrorKind::NotFound,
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
) -> Result<Vec<Found>, Unread> {
    let vocabulary = Vocabulary::of(source);
    let parts = open.iter().flat_map(|(&question, probe)| {
        probe.parts().iter().enumerate().map(move |(part, test)| (Found { question, part }, test))
    });
    let likely: Vec<_> = parts.filter(|(_, part)| part.may_stand_in(&vocabulary)).collect();
    if likely.is_empty() {
        return Ok(Vec::new());
    }
    let page = spec.parse_version(area, path, source).map_err(|error| Unread {
        is_lacking: false,
        reason: format!("cannot read an older {path}: {}", error.message),
    })?;
    let name = spec::last_name(spec::route_of(path));
    let standing = likely.into_iter().filter(|(_, part)| part.stands_on(name, &page));
    Ok(standing.map(|(found, _)| found).collect())
}
