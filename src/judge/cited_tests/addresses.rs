//! Spells out where a test is, once from its source and once from its JUnit case, so that a lookup joins the two.
//!
//! A report seldom starts its paths in the same folder as the project. So a declaration has an address for each ending
//! of its path, and a case matches only if its own path is such an ending, or has just a crate or a Go module before it.

use super::outline::Form;
use crate::{
    results::{TestCase, is_go_name},
    rows::citations::SourceFile,
};

/// How a runner names its tests. Addresses of different schemes never match.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scheme {
    /// Modules and classes, as in Python, Java and Rust.
    Modules,
    /// The modules after the crate's name.
    InCrate,
    /// The folders after the Go module's name.
    InGoModule,
    /// A file and the titles in it.
    Titles,
    Googletest,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Address {
    scheme: Scheme,
    place: String,
    name: String,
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
    // A checkout beside the project may have any name.
    let checkout = usize::from(file.source.name.starts_with("../") && !place.is_empty());
    match (form, extension) {
        (Form::Group, _) => Vec::new(),
        (Form::Macro, _) => vec![address(Scheme::Googletest, &[], name)],
        (_, "go") => {
            place.drain(..checkout);
            if place.is_empty() {
                let package = file.source.text.lines().find_map(|line| line.strip_prefix("package "));
                place.push(package.unwrap_or_default().trim().trim_end_matches("_test"));
            }
            vec![address(Scheme::InGoModule, &place, &path.join("/").replace(' ', "_"))]
        }
        (Form::Titled, _) => {
            place.push(file_name);
            // A title alone, with neither a file nor a `describe`, says too little.
            endings(Scheme::Titles, &place, usize::from(groups.is_empty()), &path.join(" "))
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

/// The addresses that a case may have, the most exact first. The cases of a parameterised test have the same ones.
pub(super) fn of_case(case: &TestCase) -> Vec<Address> {
    let bare_name = case.name.split(['[', '(', '{']).next().unwrap_or_default();
    let mut modules = parts(case.class.split("::bin/").next().unwrap_or_default(), &['.', ':', '$', '+']);
    modules.extend(bare_name.split("::"));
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
        addresses.extend(endings(Scheme::InGoModule, &parts(&case.class, &['/']), 1, &case.name));
    }

    let suite = case.suites.first().map_or("", |name| name);
    let file = [&case.file, &case.class, suite].into_iter().find(|name| is_script(name)).unwrap_or_default();
    addresses.push(address(Scheme::Titles, &parts(file, &['/', '\\']), case.name.replace(" > ", " ").trim()));

    // GoogleTest writes `Instance/Suite` and `Name/0` for values, and `Suite/0` for types.
    let (name, suite) = match case.name.split_once('/') {
        Some((name, _)) => (name, case.class.rsplit('/').next()),
        None => (case.name.as_str(), case.class.rsplit('/').take(2).last()),
    };
    addresses.push(address(Scheme::Googletest, &[], &format!("{}.{name}", suite.unwrap_or_default())));
    addresses
}

fn is_script(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts")))
}

/// Whether the file that a case names, if it names one, can be this source file.
pub(super) fn may_be_in(case: &TestCase, file: &SourceFile) -> bool {
    let (reported, own) = (parts(&case.file, &['/', '\\']), parts(&file.source.name, &['/']));
    reported.iter().rev().zip(own.iter().rev()).all(|(one, other)| one == other)
}
