//! `export`, the Python example that reads it, and `import`.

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

#[test]
fn an_export_imports_as_the_same_evaluations() {
    let others = ["neural-run-v1", "squared-run-v2", "run-v1"]
        .map(|run| stored(&format!("{run}/gen-0001.weights")));
    let shipped = ["default", "default --game black-hole", "default --game hex"].map(String::from);
    for weights in others.into_iter().chain(shipped) {
        let scratch = Scratch::new();
        scratch.text(&format!("export {weights} --out first"));
        assert_eq!(scratch.json("import first --out w.weights")["weights"], "w.weights");
        scratch.text("export w.weights --out second");
        for file in ["positions.json", "weights.safetensors"] {
            let read = |folder: &str| std::fs::read(scratch.path(folder).join(file)).unwrap();
            assert!(read("first") == read("second"), "{file} of {weights}");
        }
        assert_eq!(
            scratch.json("info w.weights")["files"][0]["weights"]["pruning"],
            true,
            "{weights}"
        );
    }
}

#[test]
fn a_damaged_export_is_named() {
    let scratch = Scratch::new();
    scratch.text("export default --game mini --out e");
    let description = scratch.read("e/description.json");
    scratch.write("e/description.json", description.replacen("\"a1\"", "\"h8\"", 2));
    scratch.refuses("import e --out w.weights", 1, &["description.json", "instances"]);
    scratch.write("e/description.json", description);
    scratch.write("e/weights.safetensors", "text");
    scratch.refuses("import e --out w.weights", 1, &["weights.safetensors", "not a safetensors"]);
}
