//! Spells out where a test is, once from its source and once from its JUnit case, so that a lookup joins the two.
//!
//! A report seldom starts its paths in the same folder as the project. So a declaration has an address for each ending
//! of its path, and a case matches only if its own path is such an ending, or has just a crate or a Go module before it.

use super::{outline::Form, titles::PARAMETER};
use crate::{
    results::{TestCase, is_go_name, is_outside_path},
    rows::citations::SourceFile,
};

/// How a runner names its tests. Addresses of different schemes never match.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scheme {
    /// Modules and classes, as in Python, Java and Rust.
    Modules,
    /// The modules after the crate's name.
    InCrate,
    /// A Go package, by its import path or by its folder in the module.
    GoPackage,
    /// The folders after the Go module's name, for a file whose `go.mod` is not known.
    InGoModule,
    /// A file and the titles in it.
    Titles,
    Googletest,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Address {
    scheme: Scheme,
    place: String,
    pub(super) name: String,
}

impl Address {
    /// How many bytes of a title come before its first parameter, if it has one.
    pub(super) fn fixed_length(&self) -> Option<usize> {
        if self.scheme == Scheme::Titles { self.name.find(PARAMETER) } else { None }
    }

    /// The same address with only the first bytes of its title.
    pub(super) fn shortened(&self, length: usize) -> Option<Self> {
        if self.scheme != Scheme::Titles {
            return None;
        }
        let name = self.name.get(..length)?;
        Some(Self { scheme: self.scheme, place: self.place.clone(), name: name.to_owned() })
    }
}

/// No real test is this many folders and modules deep, and the limit keeps the work linear.
const MAX_DEPTH: usize = 32;

fn address(scheme: Scheme, place: &[&str], name: &str) -> Address {
    // Cargo writes a crate's name with hyphens in some places and with underscores in others.
    let place = if scheme == Scheme::Modules { place.join("/").replace('-', "_") } else { place.join("/") };
    Address { scheme, place, name: name.to_owned() }
}

/// An address for each ending of `place` that has at least `shortest` parts, longest first.
fn endings(scheme: Scheme, place: &[&str], shortest: usize, name: &str) -> Vec<Address> {
    let lengths = (shortest..=place.len().min(MAX_DEPTH)).rev();
    lengths.map(|length| address(scheme, &place[place.len() - length..], name)).collect()
}

fn parts<'a>(path: &'a str, separators: &[char]) -> Vec<&'a str> {
    path.split(separators).filter(|part| !matches!(*part, "" | "." | "..")).collect()
}

/// The addresses that a report may give a declaration. `path` has the names around it, and then its own.
pub(super) fn of_declaration(file: &SourceFile, form: Form, path: &[&str]) -> Vec<Address> {
    let mut place = parts(&file.source.name, &['/']);
    let (Some((name, groups)), Some(file_name)) = (path.split_last(), place.pop()) else { return Vec::new() };
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    // In `../sdk/src/a.rs`, the folder `sdk` may have had another name where the tests ran, so it is not compared.
    let checkout = usize::from(file.source.name.starts_with("../") && !place.is_empty());
    match (form, extension) {
        (Form::Group, _) => Vec::new(),
        (Form::Macro, _) => vec![address(Scheme::Googletest, &[], name)],
        (_, "go") => {
            let name = path.join("/").replace(' ', "_");
            if let Some(package) = &file.package {
                let folder = parts(&package.folder, &['/']);
                let import_path = [&[&*package.name], &folder[..]].concat();
                return [import_path, folder].map(|place| address(Scheme::GoPackage, &place, &name)).into();
            }
            place.drain(..checkout);
            if place.is_empty() {
                let package = file.source.text.lines().find_map(|line| line.strip_prefix("package "));
                place.push(package.unwrap_or_default().trim().trim_end_matches("_test"));
            }
            vec![address(Scheme::InGoModule, &place, &name)]
        }
        (Form::Titled, _) => {
            place.push(file_name);
            // Many files may have a test with the same title, so the report must name the file too. A `describe` around
            // the test is enough instead, unless its title starts with a parameter.
            let needs_file = groups.first().is_none_or(|outermost| outermost.starts_with(PARAMETER));
            endings(Scheme::Titles, &place, usize::from(needs_file), &title_key(&path.join(" ")))
        }
        (Form::Function, "rs") => {
            let root = place.iter().rposition(|part| *part == "src").or(place.iter().position(|part| *part == "tests"));
            if let Some(root) = root {
                place.remove(root);
            }
            if !matches!(stem, "mod" | "lib" | "main") {
                place.push(stem);
            }
            place.extend(groups);
            let root = root.unwrap_or(0);
            let mut addresses = endings(Scheme::Modules, &place, (place.len() - root).max(1), name);
            if root <= checkout {
                addresses.push(address(Scheme::InCrate, &place[root..], name));
            }
            addresses
        }
        (Form::Function, _) => {
            // A Java class has the name of its file, which is not a module of its own.
            if groups.first() != Some(&stem) || extension == "py" {
                place.push(stem);
            }
            place.extend(groups);
            endings(Scheme::Modules, &place, groups.len().max(1), name)
        }
    }
}

/// The name of a case without its parameters.
pub(super) fn bare_name(case: &TestCase) -> &str {
    case.name.split(['[', '(', '{']).next().unwrap_or_default()
}

/// The addresses that a case may have, the most exact first. The cases of a parameterised test have the same ones.
pub(super) fn of_case(case: &TestCase) -> Vec<Address> {
    let mut modules = parts(case.class.split("::bin/").next().unwrap_or_default(), &['.', ':', '$', '+']);
    modules.extend(bare_name(case).split("::"));
    // rstest makes a module of the function, with a test for each case in it.
    let is_rstest = |last: &mut &str| last.strip_prefix("case_").is_some_and(|rest| rest.starts_with(char::is_numeric));
    let mut addresses = Vec::new();
    while let Some((name, place)) = modules.split_last() {
        addresses.push(address(Scheme::Modules, place, name));
        addresses.extend(place.get(1..).map(|in_crate| address(Scheme::InCrate, in_crate, name)));
        if addresses.len() > 2 || modules.pop_if(is_rstest).is_none() {
            break;
        }
    }
    if is_go_name(&case.name) {
        let (package, name) = (parts(&case.class, &['/']), without_repeat_numbers(&case.name));
        addresses.push(address(Scheme::GoPackage, &package, &name));
        addresses.extend(endings(Scheme::InGoModule, &package, 1, &name));
    }

    let suite = case.suites.first().map_or("", |name| name);
    let file = [&case.file, &case.class, suite].into_iter().find(|name| is_script(name)).unwrap_or_default();
    let place = parts(file, &['/', '\\']);
    let shortest = if is_outside_path(file) { 1 } else { place.len() };
    addresses.extend(endings(Scheme::Titles, &place, shortest, &title_key(&case.name)));

    // GoogleTest writes `Instance/Suite` and `Name/0` for values, and `Suite/0` for types.
    let (name, suite) = match case.name.split_once('/') {
        Some((name, _)) => (name, case.class.rsplit('/').next()),
        None => (case.name.as_str(), case.class.rsplit('/').take(2).last()),
    };
    addresses.push(address(Scheme::Googletest, &[], &format!("{}.{name}", suite.unwrap_or_default())));
    addresses
}

/// Some runners put ` > ` between the titles, and others only a space.
fn title_key(titles: &str) -> String {
    titles.replace(" > ", " ").trim().to_owned()
}

/// Go adds `#01`, `#02` and so on to a subtest that runs again under the same name, as in a loop.
fn without_repeat_numbers(name: &str) -> String {
    let bare = |part| match str::rsplit_once(part, '#') {
        Some((bare, number)) if number.len() >= 2 && number.bytes().all(|byte| byte.is_ascii_digit()) => bare,
        _ => part,
    };
    name.split('/').map(bare).collect::<Vec<_>>().join("/")
}

pub(super) fn is_script(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts")))
}

/// Whether a JUnit case may come from this source file. It may not if the report names another crate or another file.
pub(super) fn may_be_in(case: &TestCase, address: &Address, file: &SourceFile) -> bool {
    if let Some(package) = &file.package
        && matches!(address.scheme, Scheme::Modules | Scheme::InCrate)
    {
        // nextest's class is `CRATE` for the library, `CRATE::bin/NAME` for a program and `CRATE::NAME` for `tests/NAME.rs`.
        let (name, target) = case.class.split_once("::").unwrap_or((&case.class, ""));
        let is_own_crate = name.replace('-', "_") == package.name.replace('-', "_");
        let other_folder = if target.is_empty() || target.starts_with("bin/") { "tests" } else { "src" };
        let is_in_other_folder = package.folder.split('/').next() == Some(other_folder);
        if (is_own_crate && is_in_other_folder) || (!is_own_crate && address.scheme == Scheme::InCrate) {
            return false;
        }
    }
    let (reported, own) = (parts(&case.file, &['/', '\\']), parts(&file.source.name, &['/']));
    // In `../sdk/src/a.rs`, the folder `sdk` may have had another name where the tests ran, so it is not compared.
    let own = own.iter().skip(usize::from(file.source.name.starts_with("../") && own.len() > 1));
    reported.iter().rev().zip(own.rev()).all(|(one, other)| one == other)
}
