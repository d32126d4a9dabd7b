//! Seeded property tests. Each case is a whole page or file, so that one run of the binary tests many rows.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::support::{Project, SITE};

pub(crate) fn config() -> Config {
    Config { cases: 24, rng_seed: RngSeed::Fixed(2484), failure_persistence: None, ..Config::default() }
}

const KEYWORDS: [&str; 5] = ["MUST", "MUST NOT", "SHOULD", "SHOULD NOT", "MAY"];
const OPERATORS: [&str; 5] = ["<", "<=", ">", ">=", "!="];

#[derive(Debug, Clone)]
struct Rule {
    subject: &'static str,
    keyword: &'static str,
    action: &'static str,
    negation: &'static str,
    operator: &'static str,
    number: i32,
    /// Which of the ways to write it on a page.
    layout: usize,
}

fn rule() -> impl Strategy<Value = Rule> {
    let subjects = ["A relay", "The `größe` field", "Each [sender](/s), e.g. a proxy,", "The client's cache"];
    let actions = ["drop `a[0]` frames", "log (and count) it", "send _both_ / either", "use `{...}` as a value"];
    (
        select(subjects.to_vec()),
        select(KEYWORDS.to_vec()),
        select(actions.to_vec()),
        select(vec!["", "not "]),
        select(OPERATORS.to_vec()),
        -40_000..40_000,
        0..6_usize,
    )
        .prop_map(|(subject, keyword, action, negation, operator, number, layout)| Rule {
            subject,
            keyword,
            action,
            negation,
            operator,
            number,
            layout,
        })
}

impl Rule {
    /// `at` makes each rule on a page differ from any change to another.
    fn text(&self, at: usize, keyword: &str) -> String {
        let Self { subject, action, negation, operator, number, .. } = self;
        let letter = char::from(b'a' + at as u8);
        format!(
            "{subject} of kind{letter} {keyword} {action} if it is {negation}known that size {operator} {number} for part{letter}."
        )
    }

    fn on_page(&self, at: usize) -> String {
        let text = self.text(at, &format!("**{}**", self.keyword));
        match self.layout {
            0 => format!("Some words first. {text}"),
            1 => text.replace(" if ", "\nif ").replace(" NOT", "\nNOT"),
            2 => format!("<Note>\n  {text}\n</Note>"),
            3 => format!("- One\n  - {text}"),
            4 => format!("| Case | Rule |\n|---|---|\n| x | {text} |"),
            _ => format!(
                "{}:\n\n- nothing else\n- {}",
                text.split_once("** ").unwrap().0.to_owned() + "**",
                text.split_once("** ").unwrap().1
            ),
        }
    }

    fn changes(&self, at: usize) -> Vec<String> {
        let same = self.text(at, self.keyword);
        let others = KEYWORDS.into_iter().filter(|&other| other != self.keyword);
        let mut changes: Vec<String> = others
            .flat_map(|other| [other.to_owned(), format!("[{other}]")])
            .map(|other| self.text(at, &other))
            .collect();
        changes.push(self.text(at, &self.keyword.to_lowercase()));
        changes.extend(
            OPERATORS
                .into_iter()
                .filter(|&other| other != self.operator)
                .chain(["..."])
                .map(|operator| Self { operator, ..self.clone() }.text(at, self.keyword)),
        );
        changes.extend(
            [self.number + 1, -self.number - i32::from(self.number == 0)]
                .map(|number| Self { number, ..self.clone() }.text(at, self.keyword)),
        );
        let negations: &[&str] =
            if self.negation.is_empty() { &["not ", "[not] "] } else { &["", "... ", "/ ", "[well] "] };
        changes.extend(negations.iter().map(|negation| Self { negation, ..self.clone() }.text(at, self.keyword)));
        match self.keyword.strip_suffix(" NOT") {
            Some(bare) => {
                changes.extend([" ...", " /", " [always]"].map(|gap| self.text(at, &format!("{bare}{gap}"))));
                changes.extend([self.text(at, "..."), same.split(" NOT").next().unwrap().to_owned()]);
            }
            None => changes.extend(
                [" [NOT]", " [never]", " not"].map(|insert| self.text(at, &format!("{}{insert}", self.keyword))),
            ),
        }
        changes
    }
}

/// One row in each way that YAML allows, with `URL` for its link's value, or none.
fn row_style() -> impl Strategy<Value = &'static str> {
    select(vec![
        "  - check: ID\n    text: 'TEXT'\n    url: URL # why\n",
        "  # A comment.\n  - url: \"URL\"\n    text: TEXT\n    check: ID\n\n",
        "  - {check: ID, text: \"TEXT\", url: 'URL'}\n",
        "  - { text: 'TEXT', check: ID } # é\n",
        "  - check: ID\n    text: >-\n      TEXT\n\n",
        "  - text: | # kept\n      TEXT\n    excluded: >\n      Not\n      seen.\n",
        "  - &ID\n    check: ID\n    text: &t-ID TEXT\n    url: &u-ID URL\n",
        "  -   check: ID\n      text:\n        TEXT   # plain\n",
        "  - check: ID\n    text: TEXT\n    url: >-\n      URL\n",
    ])
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_statement_is_exact_as_it_is_and_never_once_changed(rules in prop::collection::vec(rule(), 1..8)) {
        let project = Project::with_page(&rules.iter().enumerate().map(|(at, rule)| rule.on_page(at) + "\n\n---\n\n").collect::<String>());
        let listed = project.run("coverage /a --format json").column("text");
        prop_assert!(listed.len() >= rules.len());
        let same: Vec<String> = rules.iter().enumerate().map(|(at, rule)| rule.text(at, rule.keyword)).chain(listed).collect();
        let changed: Vec<String> = rules.iter().enumerate().flat_map(|(at, rule)| rule.changes(at)).collect();
        let rows: Vec<_> = same.iter().chain(&changed).map(|text| ("/a", text.as_str())).collect();
        for (at, state) in project.locate(&rows).iter().enumerate() {
            let is_verbatim = state["quote"] == "exact" || state["quote"] == "moved";
            prop_assert_eq!(is_verbatim, at < same.len(), "{}", rows[at].1);
        }
    }

    #[test]
    fn fix_changes_nothing_but_urls(styles in prop::collection::vec(row_style(), 1..8), newline in select(vec!["\n", "\r\n"]), cut in any::<bool>()) {
        let text = |at: usize| format!("Größe number {at} MUST stay small.");
        let project = Project::with_page(&format!("## Here\n\n{}", (0..styles.len()).map(text).collect::<Vec<_>>().join(" ")));
        let rows = styles.iter().enumerate().map(|(at, style)| style.replace("ID", &format!("c{at}")).replace("TEXT", &text(at)).replace("URL", &format!("{SITE}/old")));
        let file = format!("# Head.\nsep: 1\nspec_url: {SITE}/far\nrequirements:\n{}", rows.collect::<String>());
        let file = if cut { file.trim_end() } else { &file }.replace('\n', newline);
        project.write("seps/sep-1.yaml", &file).run("fix").exits(0).omits("Not fixed automatically");
        project.run("check").exits(0);

        let (fixed, url) = (project.read("seps/sep-1.yaml"), format!("{SITE}/a#here"));
        let added = [format!("{newline}      url: {url}"), format!("{newline}    url: {url}"), format!(", url: {url}")];
        let without_urls = |file: &str| added.iter().fold(file.replace(&format!("{SITE}/old"), &url), |file, line| file.replace(line, ""));
        prop_assert_eq!(without_urls(&fixed), without_urls(&file));
        project.run("fix").says("Repaired 0 rows");
        prop_assert_eq!(project.read("seps/sep-1.yaml"), fixed);
    }

    #[test]
    fn fix_rewords_in_any_style(styles in prop::collection::vec(row_style(), 1..6)) {
        let page: String = (0..styles.len()).map(|at| format!("The relay's \"part\": number {at} MUST stay 'small' (see #x).\n\n")).collect();
        let project = Project::with_page(&page);
        let rows = styles.iter().enumerate().map(|(at, style)| style.replace("ID", &format!("c{at}")).replace("TEXT", &format!("A relays part number {at} MUST stay small.")).replace("URL", &format!("{SITE}/a")));
        project.write("seps/sep-1.yaml", format!("sep: 1\nspec_url: {SITE}/a\nrequirements:\n{}", rows.collect::<String>()));
        project.run("fix --reworded").exits(0).omits("Not fixed automatically");
        project.run("check").exits(0);
    }
}
