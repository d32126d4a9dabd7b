//! The stable codes of findings, worst first. Each has an entry in `docs/findings.md`.

use super::Severity;

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal;)*) => {
        /// The stable name of a kind of finding.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $(#[doc = $summary] $variant),* }

        impl Code {
            pub(crate) const ALL: &[Code] = &[$(Code::$variant),*];

            /// As outputs and the config spell it.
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
    OverLimit "over-limit" Error "An input is past a limit of size or nesting.";
    InvalidConfig "invalid-config" Error "The config file is not valid.";
    InvalidYaml "invalid-yaml" Error "A YAML file is broken or repeats a key.";
    InvalidValue "invalid-value" Error "A value cannot be read as the type that its key needs.";
    CheckAndExcluded "check-and-excluded" Error "A row is both a check and an exclusion.";
    MissingReason "missing-reason" Error "An exclusion gives no reason.";
    DuplicateFile "duplicate-file" Error "Two files describe one proposal or topic.";
    InvalidSpec "invalid-spec" Error "A page of the spec is broken, or its docs.json or mkdocs.yml is.";
    InvalidResults "invalid-results" Error "A results file or baseline is not valid.";
    InvalidSet "invalid-set" Error "A requirement set is not valid.";
    InvalidManifest "invalid-manifest" Error "A manifest is not valid.";
    InvalidLock "invalid-lock" Error "The lock is not valid.";
    KeywordChanged "keyword-changed" Warning "The spec's sentence has another strength or polarity than the row.";
    RuleChanged "rule-changed" Warning "The spec's sentence has another negation, number or actor, or part of the quote is gone.";
    ReadingChanged "reading-changed" Warning "The row's sentence, or what it depends on, is not what was confirmed.";
    QuoteGone "quote-gone" Warning "Nothing in the cited part of the spec says what the row quotes.";
    NotInRevision "not-in-revision" Warning "The quote does not stand in a revision that the row names.";
    QuoteReworded "quote-reworded" Warning "The spec says what the row quotes in other words.";
    QuoteCut "quote-cut" Warning "The quote leaves out a part of its sentence, and does not say so.";
    QuoteMoved "quote-moved" Warning "The quote stands word for word, but not where the row links.";
    LinkRedirected "link-redirected" Warning "The row's link works only through a redirect.";
    InvalidCitation "invalid-citation" Warning "A citation in a source file cannot be read.";
    UnknownKey "unknown-key" Warning "A key is not part of the format.";
    UnkeyedRow "unkeyed-row" Warning "A row is neither a check nor an exclusion.";
    MissingText "missing-text" Warning "A row quotes nothing.";
    MissingUrl "missing-url" Warning "A row links nowhere.";
    DuplicateCheck "duplicate-check" Warning "Two rows have one id and one sentence.";
    SepMismatch "sep-mismatch" Warning "The number that a file states differs from that in its name.";
    SkippedFile "skipped-file" Warning "A file or link in an input folder was not read.";
    UnreadReport "unread-report" Warning "A test report among the results is in a format that sep-trace does not read.";
    Todo "todo" Warning "A row still holds a TODO.";
    NearMissId "near-miss-id" Warning "No result has a declared id, while one has a nearly equal id.";
    UnusedPattern "unused-pattern" Warning "A pattern matches no test, page or source file, or names no declared check.";
    UnknownRevision "unknown-revision" Warning "An implementation claims a revision that neither the spec nor a requirement set has.";
    EmptyScenario "empty-scenario" Warning "A scenario's folder holds no result.";
    StaleBaseline "stale-baseline" Warning "An expected failure passes.";
    IssueInReason "issue-in-reason" Note "An exclusion names its tracking issue only in its reason.";
    ForeignId "foreign-id" Note "A check id carries another proposal's number.";
    LevelMismatch "level-mismatch" Note "A MUST's check only warns, or a SHOULD's check fails.";
    DeadReference "dead-reference" Note "A check's specReferences link leads nowhere.";
    UnwrittenCheck "unwritten-check" Note "No source file has a declared id, and no run emits it.";
    UnrunCheck "unrun-check" Note "A declared id is in the suite's source, but no run reports it.";
    NotLocked "not-locked" Note "Some confirmed rows have no entry in the lock yet.";
    QuoteUnchecked "quote-unchecked" Note "No spec folder covers a link, so its quotes were not checked.";
}

impl Code {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Input errors stop every command, and the config cannot lower them.
    pub(crate) fn is_input_error(self) -> bool {
        self.default_severity() == Severity::Error
    }
}
