//! Tests on QUIC's RFCs, with duvet's statements of them and s2n-quic's quotes. They lie beside the MCP data.

use serde_json::{Value, json};

use crate::{
    real_data::data,
    support::{Project, column, follow_links},
};

fn project() -> Project {
    let project = Project::empty();
    project.copy(&data().join("../specs/quic"), "specs/www.rfc-editor.org/rfc");
    project.write("sep-trace.toml", "spec = 'https://=specs'\n").write("seps/sep-1.yaml", "sep: 1\n");
    project
}

fn labels(project: &Project, name: &str) -> Vec<Value> {
    let lines = project.read(&format!("specs/www.rfc-editor.org/rfc/{name}.jsonl"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn letters(text: &Value) -> String {
    text.as_str().unwrap().chars().filter(char::is_ascii_alphanumeric).collect()
}

#[test]
#[ignore = "needs the MCP data"]
fn duvets_statements_are_found_in_their_sections() {
    let project = project();
    let of_rfc = |number| project.run(&format!("coverage rfc{number} --format json")).exits(0).json();
    let ours: Vec<Value> =
        [9000, 9001, 9002].into_iter().flat_map(|rfc| of_rfc(rfc).as_array().unwrap().clone()).collect();
    // duvet runs a term into its definition, and ends a sentence where a list starts.
    let is_same = |ours: &Value, theirs: &Value| {
        ours["url"] == theirs["url"] && {
            let (ours, theirs) = (letters(&ours["text"]), letters(&theirs["text"]));
            ours.contains(&theirs) || theirs.contains(&ours)
        }
    };
    let theirs = labels(&project, "statements");
    let missed: Vec<_> = theirs.iter().filter(|theirs| !ours.iter().any(|ours| is_same(ours, theirs))).collect();
    let extra: Vec<_> = ours.iter().filter(|ours| !theirs.iter().any(|theirs| is_same(ours, theirs))).collect();
    assert_eq!(theirs.len(), 720);
    assert!(missed.is_empty() && extra.is_empty(), "{missed:#?} {extra:#?}");
}

#[test]
#[ignore = "needs the MCP data"]
fn quotes_of_rfcs_get_their_labelled_state() {
    let project = project();
    let quotes = labels(&project, "quotes");
    let row = |(at, quote): (usize, &Value)| json!({ "check": format!("sep-1-c{at}"), "text": quote["text"], "url": quote["url"] });
    let rows: Value = quotes.iter().enumerate().map(row).collect();
    project.write("seps/sep-1.yaml", json!({ "sep": 1, "requirements": rows }).to_string());
    let built = project.built_rows("");
    let differs = |(row, quote): &(&Value, &Value)| (row["spec"]["quote"] == "exact") != (quote["quote"] == "exact");
    let wrong: Vec<_> =
        built.iter().zip(&quotes).filter(differs).map(|(row, quote)| format!("{} {quote}", row["spec"])).collect();
    assert_eq!(built.len(), 721);
    // One has "ECN-capable" where the RFC has "ECN capable", and a name with inner capitals is code.
    assert!(wrong.len() <= 1, "{}", wrong.join("\n"));
    project.run("build --allow-empty").exits(0);
    assert!(follow_links(&project.path("_site")) > 1000);
}

#[test]
#[ignore = "needs the MCP data"]
fn the_same_quotes_get_their_labelled_state_as_citations() {
    let project = project();
    let quotes = labels(&project, "quotes");
    let cite =
        |quote: &Value| format!("//= {}\n//# {}\n", quote["url"].as_str().unwrap(), quote["text"].as_str().unwrap());
    project.write("src/lib.rs", quotes.iter().map(cite).collect::<String>()).run("build --code src").exits(0);
    let built = project.manifest()["citations"].as_array().unwrap().clone();
    let differs =
        |(own, quote): &(&Value, &Value)| (own["spec"]["standing"] == "confirmed") != (quote["quote"] == "exact");
    let wrong: Vec<_> = built.iter().zip(&quotes).filter(differs).map(|(own, _)| own.to_string()).collect();
    assert_eq!(built.len(), 721);
    assert!(wrong.len() <= 1, "{}", wrong.join("\n"));

    let stale = project.run("review --code src --format json").exits(0).json();
    assert!(stale.as_array().unwrap().iter().all(|each| each["standing"] != "gone"));
    let accept = |row: &String| format!(" --accept {row}");
    project.run(&format!("fix --code src{}", column(&stale, "row").iter().map(accept).collect::<String>())).exits(0);
    project.run("check --code src").exits(0);
}
