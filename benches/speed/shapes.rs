//! Times generated inputs that tend to cause quadratic running time, each at one size and at ten times that size.

use std::{fs, io::Result, path::Path};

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
}

const SHAPES: [(Shape, &str); 10] = [
    (Shape::Plain, "Every row matches"),
    (Shape::Gone, "Every row is gone"),
    (Shape::NearMisses, "Every check id has a typo"),
    (Shape::NoRows, "Ids without a row"),
    (Shape::OneList, "One list, each bullet quoted with its lead-in"),
    (Shape::OneTable, "One table"),
    (Shape::OneParagraph, "One paragraph, with 50 rows"),
    (Shape::RepeatedSentence, "One sentence in every section"),
    (Shape::Elisions, "Quotes with 10 elisions, then 100"),
    (Shape::Citations, "Citations in one file, a tenth of them stale"),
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

/// Generates the rule at index `at`. Returns its page number, its Markdown on that page, and a quote of it.
fn rule(shape: Shape, size: usize, at: usize) -> (usize, String, String) {
    let (page, own) = (at / RULES_PER_PAGE, words(at, 8));
    let sentence = format!("A relay MUST {own}.");
    let once = |opening: &'static str| if at == 0 { opening } else { "" };
    match shape {
        Shape::Gone => (page, format!("{sentence}\n\n"), format!("A relay MUST {}.", words(size + at, 8))),
        Shape::OneList => (0, format!("{}- {own}\n", once("A relay MUST:\n\n")), format!("A relay MUST: {own}")),
        Shape::OneTable => (0, format!("{}| r{at} | {sentence} |\n", once("| Name | Rule |\n|-|-|\n")), sentence),
        Shape::OneParagraph => (0, format!("{sentence}\n"), sentence),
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

fn write(shape: Shape, size: usize, folder: &Path) -> Result<()> {
    let rules = if shape == Shape::Elisions { SMALL / 5 } else { size };
    let (mut pages, mut checks) = (vec![String::new(); rules.div_ceil(RULES_PER_PAGE)], Vec::new());
    let (mut rows, mut code) = (String::from("sep: 1\nrequirements:\n"), String::new());
    for at in 0..rules {
        let (page, markdown, quote) = rule(shape, size, at);
        pages[page].push_str(&markdown);
        let anchor = if shape == Shape::RepeatedSentence {
            format!("#{}", words(at, 8).replace(' ', "-"))
        } else {
            String::new()
        };
        let (url, id) = (format!("https://spec.example/p{page}.md{anchor}"), words(at, 3).replace(' ', "-"));
        match shape {
            Shape::Citations => code += &format!("//= {url}\n//# {quote}\nfn f{at}() {{}}\n"),
            Shape::NoRows if at > 0 => {}
            // The lock holds the paragraph once for each row.
            Shape::OneParagraph if at >= RULES_PER_PAGE => continue,
            _ => rows += &format!("  - check: sep-1-{id}\n    text: '{quote}'\n    url: {url}\n"),
        }
        let typo = if shape == Shape::NearMisses { "s" } else { "" };
        checks.push(json!({ "id": format!("sep-1-{id}{typo}"), "status": "SUCCESS", "description": words(at, 5) }));
    }
    ["spec", "seps"].iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    for (at, page) in pages.iter().enumerate().filter(|(_, page)| !page.is_empty()) {
        fs::write(folder.join(format!("spec/p{at}.md")), page)?;
    }
    let config = "spec = 'https://spec.example=spec'\n".to_owned();
    if shape == Shape::Citations {
        fs::write(folder.join("code.rs"), code)?;
        return fs::write(folder.join("sep-trace.toml"), config + "code = 'code.rs'\n");
    }
    fs::write(folder.join("seps/sep-1.yaml"), rows)?;
    fs::write(folder.join("checks.json"), serde_json::to_vec(&checks)?)?;
    fs::write(folder.join("sep-trace.toml"), config + "results = 'checks.json'\n")
}

pub(crate) fn report(workloads: &Workloads) -> Result<()> {
    println!("\n| Shape | `build`, 1,000 | 10,000 | Time | Memory | `check`, time | `review`, time |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (shape, name) in SHAPES {
        let made = |size| {
            workloads.get_or_create(&format!("shape-{}-{size}", shape as u8), |folder| write(shape, size, folder))
        };
        let folders = [made(SMALL)?, made(SMALL * 10)?];
        let costs =
            |arguments| side_by_side(&folders.each_ref().map(|folder| TimedCommand::sep_trace(folder, arguments)));
        let (build, check, review) = (costs("build")?, costs("check --format json")?, costs("review --format json")?);
        let [time, check, review] = [&build, &check, &review].map(|each| each[1].milliseconds / each[0].milliseconds);
        let (small, large) = (build[0].milliseconds, build[1].milliseconds);
        let memory = build[1].megabytes / build[0].megabytes;
        println!("| {name} | {small:.0} ms | {large:.0} ms | {time:.1}× | {memory:.1}× | {check:.1}× | {review:.1}× |");
    }
    Ok(())
}
