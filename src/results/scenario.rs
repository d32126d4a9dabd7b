//! The harness names a scenario only by its folder: `[server-|authorization-server-]<scenario>-<time>`.

use std::path::Path;

use crate::conventions::{PLAIN_LEG, PREFIXED_LEGS, RUN_TIME};

pub(crate) fn is_run(folder: &Path) -> bool {
    folder.file_name().and_then(|name| name.to_str()).and_then(without_time).is_some()
}

fn without_time(name: &str) -> Option<&str> {
    let (scenario, time) = name.split_at_checked(name.len().checked_sub(RUN_TIME.len())?)?;
    let fits = |(byte, shape): (u8, u8)| if shape == b'0' { byte.is_ascii_digit() } else { byte == shape };
    time.bytes().zip(RUN_TIME.bytes()).all(fits).then_some(scenario)
}

fn split_role(name: &str) -> Option<(&'static str, &str)> {
    PREFIXED_LEGS.into_iter().find_map(|role| Some((role, name.strip_prefix(role)?.strip_prefix('-')?)))
}

/// `role:scenario`, for a folder at or under `root`.
pub(super) fn name(root: &Path, folder: &Path) -> String {
    let leaf = folder.file_name().map_or("results".into(), |name| name.to_string_lossy());
    let leaf = without_time(&leaf).unwrap_or(&leaf);
    let above = folder.strip_prefix(root).ok().and_then(Path::parent).and_then(Path::file_name);
    let above = above.and_then(|name| name.to_str()).unwrap_or_default();
    let (role, group) = split_role(above).unwrap_or((PLAIN_LEG, above));
    match split_role(leaf) {
        Some((role, scenario)) => format!("{role}:{scenario}"),
        None if is_group(group) => format!("{role}:{group}/{leaf}"),
        None => format!("{PLAIN_LEG}:{leaf}"),
    }
}

/// Whether a folder is the `auth` of `auth/dpop`, as opposed to one that a user sorts runs into.
fn is_group(name: &str) -> bool {
    const SORTING: [&str; 8] = ["client", "server", "results", "draft", "latest", "run", "rerun", "out"];
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase()) && !SORTING.contains(&name)
}
