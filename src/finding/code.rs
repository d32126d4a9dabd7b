//! Lists every kind of finding, worst first, with its stable code and default severity. Each has an entry in
//! `docs/findings.md`.

use super::Severity;

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal;)*) => {
        /// The stable name of a kind of finding.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $(#[doc = $summary] $variant),* }

        impl Code {
            pub(crate) const ALL: &[Code] = &[$(Code::$variant),*];

            /// Returns the code as the output and the config spell it, such as `quote-gone`.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name),* }
            }

            pub(crate) fn default_severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity),* }
            }

            pub(crate) fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary),* }
            }
        }
    };
}

codes! {
    UnreadableFile "unreadable-file" Error "A file cannot be read as text.";
    OverLimit "over-limit" Error "An input is too large or too deeply nested.";
    InvalidConfig "invalid-config" Error "The config file is not valid.";
    InvalidYaml "invalid-yaml" Error "A YAML file is broken or repeats a key.";
    InvalidValue "invalid-value" Error "A value has the wrong type for its key.";
    CheckAndExcluded "check-and-excluded" Error "A row has both a `check` and an `excluded` key.";
    MissingReason "missing-reason" Error "An excluded or retired row does not give a reason.";
    DuplicateFile "duplicate-file" Error "Two requirement files describe the same proposal or topic.";
    InvalidSpec "invalid-spec" Error "A page of the spec, or its docs.json or mkdocs.yml, cannot be parsed.";
    InvalidResults "invalid-results" Error "A results file or baseline is not valid.";
    InvalidSet "invalid-set" Error "A requirement set is not valid.";
    InvalidManifest "invalid-manifest" Error "A manifest is not valid.";
    InvalidLock "invalid-lock" Error "The lock is not valid.";
    MissingSpecChange "missing-spec-change" Warning "The change that a file names with `spec_change` cannot be read from the spec's clone.";
    KeywordChanged "keyword-changed" Warning "The spec has a different keyword than the row, such as MUST for SHOULD.";
    RuleChanged "rule-changed" Warning "The spec differs from the row in a negation, a number or who must act, or part of the quote is gone.";
    ReadingChanged "reading-changed" Warning "The quoted sentence, or the text around it, has changed since the row was confirmed.";
    QuoteGone "quote-gone" Warning "The linked part of the spec does not have the sentence that the row quotes.";
    NotInRevision "not-in-revision" Warning "The quote does not appear in a revision that the row lists.";
    QuoteReworded "quote-reworded" Warning "The spec has the row's rule, but in other words.";
    QuoteCut "quote-cut" Warning "The quote leaves out part of its sentence without marking the gap.";
    QuoteMoved "quote-moved" Warning "The quote appears word for word, but not in the section that the row links to.";
    LinkRedirected "link-redirected" Warning "The row's link works only through a redirect.";
    InvalidCitation "invalid-citation" Warning "A citation in a source file cannot be read.";
    NumberMismatch "number-mismatch" Warning "A citation gives the number of one rule, and quotes another.";
    UnknownKey "unknown-key" Warning "A file has a key that sep-trace does not know.";
    UnkeyedRow "unkeyed-row" Warning "A row has neither a `check` nor an `excluded` key.";
    MissingText "missing-text" Warning "A row does not quote the spec.";
    MissingUrl "missing-url" Warning "A row does not link to the spec.";
    DuplicateCheck "duplicate-check" Warning "Two rows have the same check id and quote the same sentence.";
    SepMismatch "sep-mismatch" Warning "The proposal number inside a file differs from the one in its name.";
    SkippedFile "skipped-file" Warning "A file or link in an input folder was not read.";
    UnreadReport "unread-report" Warning "A test report among the results is in a format that sep-trace does not read.";
    Todo "todo" Warning "A row still contains a TODO.";
    NearMissId "near-miss-id" Warning "A row's check id is not in the results, but a very similar id is.";
    UnusedPattern "unused-pattern" Warning "A pattern matches no test, page or source file, or names a check that has no row.";
    UnknownRevision "unknown-revision" Warning "An implementation claims a revision that neither the spec nor a requirement set has.";
    EmptyScenario "empty-scenario" Warning "A scenario's folder does not contain any results.";
    StaleBaseline "stale-baseline" Warning "A check or scenario that is listed as an expected failure now passes.";
    VacuousCheck "vacuous-check" Warning "A check passes even on an implementation that does nothing.";
    MissedFault "missed-fault" Warning "An implementation with a planted fault fails no check.";
    InvalidFrontMatter "invalid-front-matter" Warning "The front matter of a page of the spec is not closed, or is not valid YAML.";
    ThemeMistake "theme-mistake" Warning "A template or block of the site's theme is not used, or the theme links a file that does not exist.";
    IssueInReason "issue-in-reason" Note "An excluded row mentions its tracking issue in its reason, but has no `issue` key.";
    ForeignId "foreign-id" Note "A check id has the number of a different proposal than its file.";
    LevelMismatch "level-mismatch" Note "The check of a MUST only warns, or the check of a SHOULD fails.";
    DeadReference "dead-reference" Note "A link in a check's specReferences does not lead to a page or section of the spec.";
    UnwrittenCheck "unwritten-check" Note "A row's check id is in neither the source code nor the results.";
    UnrunCheck "unrun-check" Note "A row's check id is in the source code, but not in the results.";
    UnjoinedCitation "unjoined-citation" Note "A citation of a test is not joined to a case of the JUnit reports.";
    NotLocked "not-locked" Note "Some confirmed rows have no entry in the lock yet.";
    QuoteUnchecked "quote-unchecked" Note "A link points outside every spec folder, so its quotes were not checked.";
}

impl Code {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Whether this code means that the input cannot be used. Such a finding stops every command, and the config cannot
    /// lower it.
    pub(crate) fn is_input_error(self) -> bool {
        self.default_severity() == Severity::Error
    }
}
