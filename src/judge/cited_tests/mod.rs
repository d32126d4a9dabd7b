//! Joins each citation of `type=test` to the JUnit cases of the test that it is written in, or directly above.
//!
//! A joined citation gets a check of its own, whose id is the citation's `file:line`, and is then judged like a row.
//! A wrong join would show a rule as tested when it is not, so every doubt leaves the citation unjoined.

mod addresses;
mod outline;

use addresses::Address;
use outline::{Form, Outline};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{coverage, numbered, test_names::Case};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    rows::citations::{CitationKind, SourceFile},
    trace::{Claim, ClaimId, ClaimKind, Standing, Trace},
};

/// A declaration, as the position of its file in the codebase and its own position in that file's outline.
type TestId = (usize, usize);

/// The tests that hold citations, and their namesakes in all the source files.
#[derive(Default)]
pub(super) struct CitedTests<'a> {
    files: &'a [SourceFile],
    outlines: Vec<Outline>,
    citations: FxHashMap<TestId, Vec<&'a Claim>>,
    at_address: FxHashMap<Address, Vec<TestId>>,
    /// The citations that cannot be evidence whatever the reports say, each with the cause and the remedy.
    refused: Vec<(&'a Claim, &'static str, &'static str)>,
    /// For each check, the tests that have the number of its rule and quote another rule.
    misnumbered: FxHashMap<&'a str, Vec<TestId>>,
}

/// What one implementation's reports have for the cited tests.
#[derive(Default)]
pub(super) struct CitedCases<'c> {
    /// The cases of each joined citation, by the id of its check.
    pub(super) joined: Vec<(CheckId, Vec<&'c Case<'c>>)>,
    /// The citations whose test cannot be told from a namesake.
    pub(super) ambiguous: FxHashSet<ClaimId>,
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
                for &check in checks_by_number.get(&numbered::key_of(number)).into_iter().flatten() {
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
                Some(at) => tests.citations.entry((file, at)).or_default().push(claim),
            }
        }
        tests.at_address = tests.index_namesakes();
        tests
    }

    fn index_namesakes(&self) -> FxHashMap<Address, Vec<TestId>> {
        let names: FxHashSet<&str> = self.citations.keys().map(|&test| self.name_of(test)).collect();
        let mut at_address: FxHashMap<Address, Vec<TestId>> = FxHashMap::default();
        for (file, outline) in self.outlines.iter().enumerate() {
            for (at, each) in outline.declarations.iter().enumerate().filter(|(_, each)| names.contains(&*each.name)) {
                for address in addresses::of_declaration(&self.files[file], each.form, &outline.path_of(at)) {
                    at_address.entry(address).or_default().push((file, at));
                }
            }
        }
        at_address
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
        let mut shared_addresses = FxHashSet::default();
        for case in cases {
            match addresses::of_case(case.1).iter().find_map(|address| self.at_address.get_key_value(address)) {
                Some((address, tests)) if tests.len() > 1 => drop(shared_addresses.insert(address)),
                Some((_, tests)) if addresses::may_be_in(case.1, &self.files[tests[0].0]) => {
                    cases_of.entry(tests[0]).or_default().push(case);
                }
                _ => {}
            }
        }
        let in_doubt: FxHashSet<&TestId> = shared_addresses.iter().flat_map(|&each| &self.at_address[each]).collect();
        for (test, claims) in &self.citations {
            let cases = cases_of.remove(test).unwrap_or_default();
            // Only GoogleTest runs one test under several class names.
            let has_one_class = self.outlines[test.0].declarations[test.1].form == Form::Macro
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
            let name = self.name_of(test);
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
