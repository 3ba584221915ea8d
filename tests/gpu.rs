//! `--device gpu`.

mod common;

use common::Scratch;

const LEARN: &str =
    "learn --game mini --model neural --seed 1 --out run --generation-games 500 --generations";

#[test]
#[cfg(not(feature = "gpu"))]
fn a_program_without_the_gpu_feature_says_how_to_get_it() {
    let scratch = Scratch::new();
    for line in [&format!("{LEARN} 1"), "train games --out run"] {
        scratch.refuses(&format!("{line} --device gpu"), 1, &["--features gpu", "--device"]);
    }
    assert!(!scratch.path("run").exists());
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn a_machine_without_a_gpu_is_told_what_to_do() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("{LEARN} 1 --device gpu"));
    for variable in ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        command.env(variable, "none.json");
    }
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.contains("no GPU was found"), "{message}");
    assert!(!scratch.path("run").exists());
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU, or Mesa's software Vulkan driver"]
fn a_run_goes_from_the_gpu_to_the_cpu_and_back() {
    let scratch = Scratch::new();
    let named = predicates::str::contains("training on ");
    scratch.run(&format!("{LEARN} 2 --device gpu")).success().stderr(named);
    scratch.text(&format!("{LEARN} 3"));
    let run = scratch.json(&format!("{LEARN} 4 --device gpu"));
    // Seeds end at 400 to 500 Elo.
    let elo = |generation: usize| run["generations"][generation]["elo"].as_f64().unwrap();
    assert!(elo(4) > 300.0 && elo(4) > elo(2), "{run}");

    let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
        let line = format!("train run --from run/gen-0001.weights --seed 1 --out {device}.weights --device {device}");
        scratch.json(&line)["validation_loss"].as_f64().unwrap()
    });
    assert!(gpu != cpu && gpu < 1.02 * cpu, "{gpu} and {cpu}");
}
