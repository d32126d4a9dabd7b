//! Resolves paths, and formats them for outputs and messages.

use std::{
    borrow::Cow,
    fmt::Display,
    io,
    path::{Component, Path, PathBuf},
};

use crate::error::Error;

/// Formats a path relative to the working directory and with `/`, so that outputs are the same on every machine.
pub(crate) fn display(path: &Path) -> String {
    if !path.is_absolute() {
        return display_from(Path::new(""), path);
    }
    let path = without_verbatim_prefix(path.to_owned());
    let mut here = without_verbatim_prefix(std::env::current_dir().unwrap_or_default());
    // On Windows the working directory may be a link, a mapped drive or a short name, which `real` has resolved.
    if cfg!(windows) && !path.starts_with(&here) {
        here = real(&here).unwrap_or(here);
    }
    display_from(&here, &path)
}

/// Formats a path relative to a folder. Both may be relative to the working directory.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let [folder, path] = [folder, path].map(|each| std::path::absolute(each).unwrap_or_else(|_| each.to_owned()));
    display_from(&folder, &path)
}

/// Formats a path relative to the folder `here`, with `/`. A path on another Windows drive stays absolute.
pub(super) fn display_from(here: &Path, path: &Path) -> String {
    let shared = here.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 && path.is_absolute() {
        return as_given(path);
    }
    let up = here.components().skip(shared).map(|_| Cow::from(".."));
    let down = path.components().skip(shared).filter(|part| *part != Component::CurDir);
    let parts: Vec<_> = up.chain(down.map(|part| part.as_os_str().to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// Formats a path as the user gave it, with `/` on Windows too.
pub(crate) fn as_given(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Error {
    pub(crate) fn cannot(action: &str, path: &Path, cause: impl Display) -> Self {
        Self::CannotRun(format!("cannot {action} {}: {cause}", as_given(path)))
    }

    /// Returns a function for `map_err` that reports a failed write of `path`.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::cannot("write", path, cause)
    }
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a path absolute and resolves its links. Unlike `canonicalize`, it accepts a path that does not exist yet.
pub(crate) fn real(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(without_verbatim_prefix(real))
}

/// Turns `\\?\C:\a` into `C:\a`, and `\\?\UNC\host\a` into `\\host\a`. On Windows `canonicalize` returns the first
/// forms, which git and editors do not accept, and which never equal the working directory.
pub(crate) fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|written| written.strip_prefix(r"\\?\")) else { return path };
    match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None if rest.get(1..3) == Some(r":\") => rest.into(),
        None => path,
    }
}

/// Whether a name is that of a hidden file or of installed packages, which are never input.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules" || name == "__MACOSX"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_prefix_is_removed_where_the_path_has_a_usual_form() {
        let volume = r"\\?\Volume{26a21bda}\a";
        for (written, usual) in
            [(r"\\?\C:\a", r"C:\a"), (r"\\?\UNC\host\a", r"\\host\a"), (volume, volume), ("/a", "/a")]
        {
            assert_eq!(without_verbatim_prefix(written.into()).as_os_str(), usual);
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_path_on_another_drive_stays_absolute() {
        let from_c = |path: &str| display_from(Path::new(r"C:\work\suite"), Path::new(path));
        assert_eq!(
            [r"D:\spec", r"\\host\share\spec", r"c:\work\spec"].map(from_c),
            ["D:/spec", "//host/share/spec", "../spec"]
        );
        assert_eq!(display(&Path::new("src").canonicalize().unwrap()), "src");
    }
}
