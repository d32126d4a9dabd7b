//! Times generated inputs that tend to cause quadratic running time, each at one size and at ten times that size.

use std::{collections::BTreeMap, fs, io::Result, path::Path};

use serde_json::json;

use crate::{
    measure::{TimedCommand, side_by_side},
    workloads::Workloads,
};

const SMALL: usize = 1_000;
const RULES_PER_PAGE: usize = 50;
const WORDS: usize = 3_000;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Plain,
    Gone,
    NearMisses,
    NoRows,
    OneList,
    OneTable,
    OneParagraph,
    RepeatedSentence,
    Elisions,
    Citations,
    ExpectedFailures,
    SharedLinks,
    OneId,
    OwnIds,
    Redirects,
    HtmlPage,
    CitedTests,
}

const SHAPES: [(Shape, &str); 17] = [
    (Shape::Plain, "Every row matches"),
    (Shape::Gone, "Every row is gone"),
    (Shape::NearMisses, "Every check id has a typo"),
    (Shape::NoRows, "Ids without a row"),
    (Shape::OneList, "One list, each bullet quoted with its lead-in"),
    (Shape::OneTable, "One table"),
    (Shape::OneParagraph, "One paragraph, quoted sentence by sentence"),
    (Shape::RepeatedSentence, "One sentence in every section"),
    (Shape::Elisions, "Quotes with 10 elisions, then 100"),
    (Shape::Citations, "Citations in one file, a tenth of them stale"),
    (Shape::ExpectedFailures, "Every id is an expected failure, in one scenario"),
    (Shape::SharedLinks, "Links that are shared through YAML anchors, half of them wrong"),
    (Shape::OneId, "One id on every row, and in a fifth as many scenarios"),
    (Shape::OwnIds, "Implementations with 100 ids of their own each"),
    (Shape::Redirects, "Every link is redirected"),
    (Shape::HtmlPage, "One HTML page, with 1 kB for each rule"),
    (Shape::CitedTests, "Tests that cite the spec, with ten JUnit cases each"),
];

/// Generates `count` pronounceable words. The same seed always gives the same words.
fn words(seed: usize, count: usize) -> String {
    let word = |at: usize| {
        let number = (twox_hash::XxHash3_128::oneshot(&(seed * 1_000 + at).to_le_bytes()) % WORDS as u128) as usize;
        let syllable = |digit: usize| format!("{}{}", &"bdfgklmnprtv"[digit % 12..][..1], &"aiou"[digit / 12..][..1]);
        [number % 48, number / 48 % 48, number % 47].map(syllable).concat()
    };
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

/// Generates the rule at index `at`. Returns its page number, its source on that page, and a quote of it.
fn rule(shape: Shape, size: usize, at: usize) -> (usize, String, String) {
    let (page, own) = (at / RULES_PER_PAGE, words(at, 8));
    let sentence = format!("A relay MUST {own}.");
    let once = |opening: &'static str| if at == 0 { opening } else { "" };
    match shape {
        Shape::Gone => (page, format!("{sentence}\n\n"), format!("A relay MUST {}.", words(size + at, 8))),
        Shape::OneList => (0, format!("{}- {own}\n", once("A relay MUST:\n\n")), format!("A relay MUST: {own}")),
        Shape::OneTable => (0, format!("{}| r{at} | {sentence} |\n", once("| Name | Rule |\n|-|-|\n")), sentence),
        Shape::OneParagraph => (0, format!("{sentence}\n"), sentence),
        Shape::SharedLinks => (page, format!("## H{at}\n\n{sentence}\n\n"), sentence),
        Shape::HtmlPage => {
            let prose = format!("<p>It is <a href=#s{}><em>{}</em></a>.</p>", at / 2, words(size + at, 12)).repeat(8);
            (0, format!("<section id=s{at}><h2>{own}</h2><p>{sentence}</p>{prose}</section>\n"), sentence)
        }
        Shape::RepeatedSentence => {
            (page, format!("## {own}\n\nA relay MUST drop it.\n\n"), "A relay MUST drop it.".to_owned())
        }
        Shape::Elisions => {
            let pieces: Vec<String> = (0..size / 100).map(|piece| words(at * 100 + piece, 3)).collect();
            let [text, quote] = [" and so ", " ... "].map(|gap| format!("A relay MUST {}.", pieces.join(gap)));
            (page, format!("{text}\n\n"), quote)
        }
        Shape::Citations if at.is_multiple_of(10) => (page, format!("{sentence}\n\n"), sentence.replace("MUST", "MAY")),
        _ => (page, format!("{sentence}\n\n"), sentence),
    }
}

/// The link of the row at index `at`, as it is written in YAML.
fn link(shape: Shape, page: usize, at: usize) -> String {
    let url = format!("https://spec.example/p{page}.md");
    match shape {
        Shape::RepeatedSentence => format!("{url}#{}", words(at, 8).replace(' ', "-")),
        Shape::SharedLinks if at.is_multiple_of(2) => format!("&u{at} {url}#h{}", at + 1),
        Shape::SharedLinks => format!("*u{}", at - 1),
        Shape::HtmlPage => format!("https://spec.example/p0.html#s{at}"),
        Shape::Redirects => format!("https://spec.example/old/{at}"),
        _ => url,
    }
}

fn write(shape: Shape, size: usize, folder: &Path) -> Result<()> {
    let rules = if shape == Shape::Elisions { SMALL / 5 } else { size };
    let mut files = BTreeMap::from([("sep-trace.toml".to_owned(), "spec = 'https://spec.example=spec'\n".to_owned())]);
    let mut append = |name: &str, text: &str| files.entry(name.to_owned()).or_default().push_str(text);
    let (mut runs, mut redirects) = (BTreeMap::<(usize, usize), Vec<_>>::new(), Vec::new());
    if shape == Shape::Citations {
        append("sep-trace.toml", "code = 'code.rs'\n");
    } else if shape == Shape::CitedTests {
        append("sep-trace.toml", "code = 'test_a.py'\nresults = 'junit.xml'\n");
        let case = |at: usize| format!("<testcase classname='test_a' name='test_{}[{at}]'/>\n", at / 10);
        append("junit.xml", &format!("<testsuite>{}</testsuite>", (0..rules * 10).map(case).collect::<String>()));
    } else {
        append("seps/sep-1.yaml", "sep: 1\nrequirements:\n");
    }
    append("baseline.yaml", "server:\n");
    for at in 0..rules {
        let (page, source, quote) = rule(shape, size, at);
        append(&format!("spec/p{page}.{}", if shape == Shape::HtmlPage { "html" } else { "md" }), &source);
        let url = link(shape, page, at);
        let id = format!("sep-1-{}", words(if shape == Shape::OneId { 0 } else { at }, 3).replace(' ', "-"));
        match shape {
            Shape::Citations => {
                append("code.rs", &format!("//= {url}\n//# {quote}\nfn f{at}() {{}}\n"));
                continue;
            }
            Shape::CitedTests => {
                append("test_a.py", &format!("#= {url}\n#= type=test\n#% {quote}\ndef test_{at}(n): pass\n"));
                continue;
            }
            Shape::NoRows | Shape::OwnIds if at > 0 => {}
            _ => append("seps/sep-1.yaml", &format!("  - check: {id}\n    text: '{quote}'\n    url: {url}\n")),
        }
        let (mut implementation, mut scenario, mut status, mut typo) = (0, 0, "SUCCESS", "");
        match shape {
            Shape::NearMisses => typo = "s",
            Shape::OneId => scenario = at / 5,
            Shape::OwnIds => implementation = at / 100,
            Shape::Redirects => {
                redirects.push(json!({ "source": format!("/old/{at}"), "destination": format!("/p{page}") }))
            }
            Shape::ExpectedFailures => {
                status = "FAILURE";
                append("baseline.yaml", &format!("  - s0:{id}\n"));
            }
            _ => {}
        }
        let check = json!({ "id": id + typo, "status": status, "description": words(at, 5) });
        runs.entry((implementation, scenario)).or_default().push(check);
    }
    for ((implementation, scenario), checks) in runs {
        append(&format!("r{implementation}/server-s{scenario}/checks.json"), &json!(checks).to_string());
        if scenario == 0 {
            let name = format!("r{implementation}");
            let table =
                format!("[[implementation]]\nname = '{name}'\nresults = '{name}'\nbaselines = 'baseline.yaml'\n");
            append("sep-trace.toml", &table);
        }
    }
    if shape == Shape::Redirects {
        append("spec/docs.json", &json!({ "redirects": redirects }).to_string());
    }
    fs::create_dir_all(folder.join("seps"))?;
    for (name, text) in files {
        fs::create_dir_all(folder.join(&name).with_file_name(""))?;
        fs::write(folder.join(name), text)?;
    }
    Ok(())
}

pub(crate) fn report(workloads: &Workloads) -> Result<()> {
    println!(
        "\n| Shape | `build`, 1,000 | 10,000 | Time | Memory | Output | `check`, time | `review`, time | `fix`, time |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (shape, name) in SHAPES {
        let made = |size| {
            workloads.get_or_create(&format!("shape-{}-{size}", shape as u8), |folder| write(shape, size, folder))
        };
        let folders = [made(SMALL)?, made(SMALL * 10)?];
        let costs =
            |arguments| side_by_side(&folders.each_ref().map(|folder| TimedCommand::sep_trace(folder, arguments)));
        let build = costs("build")?;
        let (small, large) = (build[0].milliseconds, build[1].milliseconds);
        let mut ratios =
            vec![large / small, build[1].megabytes / build[0].megabytes, build[1].output_bytes / build[0].output_bytes];
        for arguments in ["check --format json", "review --format json", "fix --dry-run"] {
            let costs = costs(arguments)?;
            ratios.push(costs[1].milliseconds / costs[0].milliseconds);
        }
        let ratios: String = ratios.iter().map(|ratio| format!(" {ratio:.1}× |")).collect();
        println!("| {name} | {small:.0} ms | {large:.0} ms |{ratios}");
    }
    Ok(())
}
