//! `export`, and the Python example that reads it.

mod common;

use common::{Scratch, stored};
use serde_json::Value;

#[test]
fn an_export_describes_its_weights_and_overwrites_nothing() {
    let scratch = Scratch::new();
    let line = format!("export {} --out files", stored("neural-run-v1/gen-0001.weights"));
    assert_eq!(scratch.json(&line)["files"].as_array().unwrap().len(), 4);
    let read = |name| serde_json::from_str::<Value>(&scratch.read(name)).unwrap();
    let description = read("files/description.json");
    assert_eq!((&description["version"], &description["model"]), (&1.into(), &"neural".into()));
    assert_eq!(
        (&description["network"]["hidden"], &description["cells"][1]),
        (&2.into(), &"b1".into())
    );
    let start = &read("files/positions.json")["positions"][0];
    assert_eq!(
        (&start["board"], &start["counts"]),
        (&"-----OX--XO-----".into(), &[4, 4, 12].into())
    );

    scratch.refuses(&line, 1, &["weights.safetensors", "--force"]);
    scratch.text(&format!("{line} --force"));
    scratch.refuses("export default --out -", 2, &["folder"]);
    scratch.refuses("export greedy --out other", 2, &["greedy has no weights"]);
}

#[test]
#[ignore = "needs a python3 with numpy and safetensors"]
fn python_reproduces_every_evaluation() {
    let scratch = Scratch::new();
    let neural = stored("neural-run-v1/gen-0001.weights");
    let others = ["black-hole", "hex", "gundru", "miracle-five"]
        .map(|game| format!("default --game {game}"));
    let squared = stored("squared-run-v2/gen-0001.weights");
    for weights in [&["default".into(), stored("run-v1"), neural, squared][..], &others].concat() {
        scratch.text(&format!("export {weights} --out files --force"));
        let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/evaluate.py");
        let mut python = assert_cmd::Command::new("python3");
        let said = python.arg(example).arg(scratch.path("files")).assert().success();
        said.stdout(predicates::str::contains("200 of 200"));
    }
}
