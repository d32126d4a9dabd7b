//! Joins each citation of `type=test` to the JUnit cases of the test that it is written in, or directly above.
//!
//! A joined citation gets a check of its own, whose id is the citation's `file:line`, and is then judged like a row.
//! A wrong join would show a rule as tested when it is not, so every doubt leaves the citation unjoined.

mod addresses;
mod index;
mod outline;
mod titles;

use std::collections::BTreeMap;

use addresses::Address;
use index::TestIndex;
use outline::{Form, Outline};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    coverage, numbered,
    test_names::{self, Case, TestRuns},
};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    results::ScenarioAtRevision,
    rows::citations::{CitationKind, SourceFile},
    trace::{Check, Claim, ClaimId, ClaimKind, Standing, Trace},
};

/// A declaration, as the position of its file in the codebase and its own position in that file's outline.
type TestId = (usize, usize);

/// The tests that hold citations, and their namesakes in all the source files.
#[derive(Default)]
pub(super) struct CitedTests<'a> {
    files: &'a [SourceFile],
    outlines: Vec<Outline>,
    citations: FxHashMap<TestId, Vec<&'a Claim>>,
    index: TestIndex,
    /// The citations that cannot be evidence whatever the reports say, each with the cause and the remedy.
    refused: Vec<(&'a Claim, &'static str, &'static str)>,
    /// For each check, the tests that have the number of its rule and quote another rule.
    misnumbered: FxHashMap<&'a str, Vec<TestId>>,
}

/// What one implementation's reports have for the cited tests.
#[derive(Default)]
pub(super) struct CitedCases<'c> {
    /// The cases of each joined citation, by the id of its check.
    joined: Vec<(CheckId, Vec<&'c Case<'c>>)>,
    /// The citations whose test cannot be told from a namesake.
    pub(super) ambiguous: FxHashSet<ClaimId>,
}

impl CitedCases<'_> {
    /// The runs of each joined citation's test, with the id of its check.
    pub(super) fn runs(&self) -> impl Iterator<Item = (&str, BTreeMap<ScenarioAtRevision, TestRuns>)> {
        self.joined.iter().map(|(id, cases)| (id.as_str(), test_names::runs_of(cases)))
    }
}

impl<'a> CitedTests<'a> {
    pub(super) fn new(trace: &'a Trace) -> Self {
        let is_test = |claim: &&Claim| {
            claim.citation() == Some(CitationKind::Test) && claim.placement.standing != Standing::Retired
        };
        let claims: Vec<&Claim> = trace.citations().iter().filter(is_test).collect();
        if claims.is_empty() {
            return Self::default();
        }
        let files = &trace.code.files[..];
        let mut tests = Self { files, outlines: files.par_iter().map(Outline::of).collect(), ..Self::default() };
        let mut checks_by_number: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for (row, id) in trace.rows().iter().filter_map(|row| Some((row, row.check()?))) {
            for number in row.placement.covers.iter().filter_map(|&sentence| trace.spec.number_of(sentence)) {
                checks_by_number.entry(numbered::key_of(number)).or_default().push(id);
            }
        }
        for claim in claims {
            let ClaimKind::Citation { file, index, .. } = claim.kind else { continue };
            let outline = &tests.outlines[file];
            if let Some((at, (number, _))) = outline.owners[index].zip(numbered::mismatch(trace, claim)) {
                for &check in numbered::keys_of(number).filter_map(|key| checks_by_number.get(&key)).flatten() {
                    tests.misnumbered.entry(check).or_default().push((file, at));
                }
            }
            match outline.owners[index].filter(|&at| outline.declarations[at].form != Form::Group) {
                None => tests.refused.push((
                    claim,
                    "it is neither in a test nor directly above one",
                    "move it into the test that checks the rule",
                )),
                Some(_) if claim.text.is_empty() || !coverage::quotes_its_rules(&trace.spec, &claim.placement) => {
                    tests.refused.push((
                        claim,
                        "it does not quote a whole rule",
                        "quote the keyword of each sentence, and the bullet that the test checks",
                    ));
                }
                Some(at) if !outline.declarations[at].name.contains(char::is_alphanumeric) => tests.refused.push((
                    claim,
                    "the title of its test has no fixed words",
                    "put words that name the test beside the parameters in its title",
                )),
                Some(at) if outline.declarations[at].is_expected_to_fail => tests.refused.push((
                    claim,
                    "its test is marked to fail, and the runner reports that failure as a pass",
                    "list the test's failure in a baseline instead, or make the citation a `todo`",
                )),
                Some(at) => tests.citations.entry((file, at)).or_default().push(claim),
            }
        }
        tests.index = tests.index_namesakes();
        tests
    }

    fn index_namesakes(&self) -> TestIndex {
        let names: FxHashSet<&str> = self.citations.keys().map(|&test| self.name_of(test)).collect();
        let mut index = TestIndex::default();
        for (file, outline) in self.outlines.iter().enumerate() {
            for (at, each) in outline.declarations.iter().enumerate() {
                // Every titled test is indexed, because its case could also fit a cited title that has parameters.
                if each.form == Form::Titled || names.contains(&*each.name) {
                    for address in addresses::of_declaration(&self.files[file], each.form, &outline.path_of(at)) {
                        index.add(address, (file, at));
                    }
                }
            }
        }
        index
    }

    fn name_of(&self, (file, at): TestId) -> &str {
        &self.outlines[file].declarations[at].name
    }

    /// Whether a case, or a test around it, has the number of a check's rule by mistake. It is then no evidence for it.
    pub(super) fn is_misnumbered(&self, check: &str, case_name: &str) -> bool {
        let is_word = |each: char| each.is_alphanumeric() || each == '_';
        let has_name = |&test: &TestId| {
            case_name.match_indices(self.name_of(test)).any(|(at, name)| {
                !case_name[..at].ends_with(is_word) && !case_name[at + name.len()..].starts_with(is_word)
            })
        };
        self.misnumbered.get(check).is_some_and(|tests| tests.iter().any(has_name))
    }

    pub(super) fn join<'c>(&self, cases: &'c [Case<'c>]) -> CitedCases<'c> {
        let mut found = CitedCases::default();
        if self.citations.is_empty() {
            return found;
        }
        let mut cases_of: FxHashMap<TestId, Vec<&Case>> = FxHashMap::default();
        let mut rivals: FxHashMap<&Address, &[TestId]> = FxHashMap::default();
        let mut unknown_failures = FxHashSet::default();
        for case in cases {
            match self.index.find(&addresses::of_case(case.1))[..] {
                [(address, &[test])] if addresses::may_be_in(case.1, address, &self.files[test.0]) => {
                    cases_of.entry(test).or_default().push(case);
                }
                [] if case.1.outcome.verdict().is_failure() => {
                    _ = unknown_failures.insert(addresses::bare_name(case.1))
                }
                [(_, [_])] => {}
                ref several => rivals.extend(several.iter().copied()),
            }
        }
        let mut in_doubt: FxHashSet<TestId> = rivals.into_values().flatten().copied().collect();
        // If a title without parameters has several cases, one of them may really come from a parameterised test.
        for (&test, cases) in cases_of.iter().filter(|(_, cases)| cases.len() > 1) {
            let fitting = self.index.with_parameters(&addresses::of_case(cases[0].1));
            for &other in fitting.into_iter().flat_map(|(_, tests)| tests).filter(|&&other| other != test) {
                in_doubt.extend([test, other]);
            }
        }
        // A subclass runs the tests that it inherits under its own name, so a failure there may be the cited test's.
        let may_be_inherited = |&&(file, at): &&TestId| {
            self.outlines[file].is_in_class(at) && unknown_failures.contains(self.name_of((file, at)))
        };
        in_doubt.extend(self.citations.keys().filter(may_be_inherited));
        for (test, claims) in &self.citations {
            let cases = cases_of.remove(test).unwrap_or_default();
            // GoogleTest runs one test under several class names, and Jest repeats the title as the class name.
            let has_one_class = self.outlines[test.0].declarations[test.1].form == Form::Macro
                || cases.iter().all(|case| case.1.class == case.1.name)
                || cases.windows(2).all(|pair| pair[0].1.class == pair[1].1.class);
            if in_doubt.contains(test) || !has_one_class {
                found.ambiguous.extend(claims.iter().map(|claim| claim.id));
            } else if !cases.is_empty() {
                found.joined.extend(claims.iter().map(|claim| (claim.origin.as_str().into(), cases.clone())));
            }
        }
        found
    }

    /// Says why each citation is not joined, if no implementation's reports gave it a check.
    pub(super) fn findings(
        &self,
        trace: &Trace,
        is_joined: impl Fn(&Claim) -> bool,
        is_ambiguous: impl Fn(&Claim) -> bool,
    ) -> Vec<Finding> {
        let mut unjoined: Vec<_> =
            self.refused.iter().map(|&(claim, why, help)| (claim, why.to_owned(), help)).collect();
        for (&test, claims) in &self.citations {
            let name = self.name_of(test).replace(titles::PARAMETER, "…");
            for &claim in claims.iter().filter(|claim| !is_joined(claim)) {
                unjoined.push(if is_ambiguous(claim) {
                    let why = format!("the reports do not tell `{name}` from another test of that name");
                    (claim, why, "rename one of the tests")
                } else {
                    let why = format!("no JUnit report has a case for `{name}` of this file");
                    (claim, why, "if that is a helper, move the citation into a test; if it is a test, run it")
                });
            }
        }
        unjoined.sort_by_key(|(claim, ..)| claim.id);
        let finding = |(claim, why, help): (&Claim, String, &str)| {
            let message = format!("the citation has no test result, because {why}");
            Finding::new(Code::UnjoinedCitation, trace.written(claim).place(), message).help(help)
        };
        unjoined.into_iter().map(finding).collect()
    }
}

/// Marks each cited test as not applicable to the implementations whose own tests are in other languages. Otherwise a
/// Go SDK would be shown as missing the tests of a Java SDK.
pub(super) fn mark_foreign_tests(trace: &Trace, checks: &mut BTreeMap<CheckId, Check>) {
    let language = |citation: &Claim| trace.source_file_of(citation).and_then(|file| file.path.extension());
    let mut languages: BTreeMap<usize, FxHashSet<_>> = BTreeMap::new();
    for citation in trace.citations() {
        let runs = checks.get(citation.origin.as_str()).into_iter().flat_map(|check| &check.runs);
        for (implementation, _) in runs.enumerate().filter(|(_, runs)| !runs.is_empty()) {
            languages.entry(implementation).or_default().insert(language(citation));
        }
    }
    for citation in trace.citations() {
        if let Some(check) = checks.get_mut(citation.origin.as_str()) {
            let others = languages.iter().filter(|(_, own)| !own.contains(&language(citation)));
            check.foreign_to = others.map(|(&implementation, _)| implementation).collect();
        }
    }
}
