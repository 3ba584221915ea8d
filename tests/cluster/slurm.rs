//! `--cluster slurm`, on the real Slurm that `scripts/with-slurm` starts.

use serde_json::{Value, json};

use crate::common::{Scratch, quoted};
use crate::{eventually, files, finish, match_games, shell, spawn};

/// A working folder for a test that submits jobs. They must not go to a cluster that people use.
fn on_slurm() -> Scratch {
    assert!(std::env::var_os("OUTFLANK_TEST_SLURM").is_some(), "run this by scripts/with-slurm");
    Scratch::new()
}

/// The number of the array or the coordinator job of `folder`, once there is one.
fn job(scratch: &Scratch, folder: &str, is_array: bool) -> String {
    eventually("a job", || {
        let job_folder = scratch.path(folder).canonicalize().ok()?.join("slurm");
        let listing = shell("squeue --noheader --states=pending --format='%F %K %Z'");
        let ours = listing.lines().filter(|line| line.ends_with(job_folder.to_str().unwrap()));
        let mut words = ours.map(|line| line.split(' ').collect::<Vec<_>>());
        words.find(|words| (words[1] != "N/A") == is_array).map(|words| words[0].to_owned())
    })
}

/// With `--hold`, every job waits for a test to let it go. This does so for all, to the end.
fn release_all(scratch: &Scratch, folder: &str) -> Value {
    eventually("the end of the jobs", || {
        let status = scratch.json(&format!("status {folder}"));
        let Some(ids) = status["jobs"]["ids"].as_array() else { return Some(status) };
        // A job may have ended meanwhile.
        ids.iter().for_each(|id| drop(shell(&format!("scontrol release {id} || true"))));
        None
    })
}

/// Lets the first coordinator job of a held batch go, and gives the array that it submits.
fn first_array(scratch: &Scratch, folder: &str) -> String {
    shell(&format!("scontrol release {}", job(scratch, folder, false)));
    job(scratch, folder, true)
}

/// Runs a task of a waiting array twice at once, as when a node is wrongly taken for dead.
fn run_twice(scratch: &Scratch, array: &str, task: u32) {
    let (script, logs) = (quoted(&scratch.path("copy.sh")), quoted(&scratch.path("copy-%j.log")));
    shell(&format!("scontrol write batch_script {array} {script}"));
    let copy = format!("sbatch --wait --array={task} --output={logs} {script}");
    shell(&format!("{copy} & {copy} && wait $!"));
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn a_batch_with_a_task_cancelled_and_one_run_twice_has_the_games_of_a_local_run() {
    let scratch = on_slurm();
    let batch = "selfplay --games 6000 --seed 4 --json --out";
    let folder = "it's 100% here";
    let name = quoted(folder.as_ref());
    let watcher = spawn(&scratch, &format!("{batch} {name} --cluster slurm --tasks 3 --sbatch -H"));
    let array = first_array(&scratch, folder);
    run_twice(&scratch, &array, 0);
    assert_eq!(scratch.json(&format!("status {name}"))["games"], 2000);
    // The lock is taken just before the first game.
    shell(&format!("scontrol release {array}_1"));
    eventually("the task", || {
        outflank_job::FolderLock::is_held(&scratch.path(folder)).then_some(())
    });
    shell(&format!("scancel {array}_1 {array}_2"));
    assert_eq!(release_all(&scratch, &name)["state"], "finished");

    let [report, news] = finish(watcher, 0);
    assert!(news.contains("3 tasks for 6000 games\n") && news.contains("earlier tasks left"));
    let mut reports = [report, scratch.text(&format!("{batch} local"))]
        .map(|text| serde_json::from_str::<Value>(&text).unwrap());
    reports.iter_mut().for_each(|report| drop(report["seconds"].take()));
    assert_eq!(reports[0], reports[1]);
    assert!(files(&scratch, folder, "chunk") == files(&scratch, "local", "chunk"));
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn a_run_learns_the_weights_of_a_local_one_and_trains_only_in_jobs() {
    let scratch = on_slurm();
    let line = "learn --game mini --generations 2 --seed 3 --settings mine.toml --out";
    scratch.write("mine.toml", "lambda = 0.5");
    scratch.text(&format!("{line} local"));
    let watcher = spawn(&scratch, &format!("{line} r --cluster slurm --tasks 2 --sbatch -H"));
    let array = first_array(&scratch, "r");
    scratch.refuses(&format!("{line} r"), 1, &["has jobs", &array]);
    scratch.write("mine.toml", "lambda = 0.9 # for the next experiment");
    run_twice(&scratch, &array, 0);
    run_twice(&scratch, &array, 1);
    // All its games are there, and the job that is to train on them is held.
    let status = scratch.text("status r");
    assert!(status.contains("Generations: 0 of 2") && status.contains("(100%) games played"));
    let status = release_all(&scratch, "r");
    assert_eq!([&status["state"], &status["generations"]], [&json!("finished"), &json!(2)]);

    let [report, news] = finish(watcher, 0);
    assert!(report.contains("Best:") && news.contains("vs best so far"), "{report}{news}");
    assert!(files(&scratch, "r", "weights") == files(&scratch, "local", "weights"));
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn a_detached_tournament_survives_the_same_and_is_reported_later() {
    let scratch = on_slurm();
    let line = "tournament default,depth=1 greedy random --games 80 --seed 2 --out";
    let status = scratch.json(&format!("{line} t --cluster slurm --tasks 4 --sbatch -H --detach"));
    assert_eq!([&status["state"], &status["goal_games"]], [&json!("queued"), &json!(240)]);
    let array = first_array(&scratch, "t");
    run_twice(&scratch, &array, 2);
    shell(&format!("scancel {array}_1"));
    let status = release_all(&scratch, "t");
    assert_eq!([&status["state"], &status["games"]], [&json!("finished"), &json!(240)]);
    assert!(!scratch.path("t/parts").exists());
    let list = |folder: &str| scratch.json(&format!("{line} {folder}"))["players"].clone();
    assert_eq!(list("t"), list("local"));
    assert_eq!(match_games(&scratch, "t"), match_games(&scratch, "local"));

    let grown = scratch.json("tournament default,depth=2 --out t --cluster slurm --tasks 2");
    assert_eq!(grown, scratch.json("tournament default,depth=2 --out local"));
    assert_eq!(grown["played"], 240);
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn a_tuning_comes_to_the_values_of_a_local_one() {
    let scratch = on_slurm();
    let line =
        "tune 'nodes={n}' --param n=3,1,300 --game mini --games 128 --steps 2 --seed 1 --out";
    let result = scratch.json(&format!("{line} t --cluster slurm --tasks 2"));
    assert_eq!(result["match"], scratch.json(&format!("{line} local"))["match"]);
    assert_eq!(scratch.read("t/path.csv"), scratch.read("local/path.csv"));
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn a_sequential_test_stops_at_the_pair_where_a_local_one_does() {
    let scratch = on_slurm();
    let line = "match greedy random --sprt 0,6 --seed 1 --out";
    let result = scratch.json(&format!("{line} m --cluster slurm --tasks 2 --max-jobs 1"));
    assert!(result["games"].as_u64() > Some(512), "it should take two stages: {result}");
    assert_eq!(result, scratch.json(&format!("{line} local")));
    assert_eq!(match_games(&scratch, "m"), match_games(&scratch, "local"));
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn jobs_outlive_their_submitter_are_found_again_and_end_with_ctrl_c() {
    let scratch = on_slurm();
    let line = |games| format!("selfplay --games {games} --out g --cluster slurm --sbatch=--hold");
    let mut first = spawn(&scratch, &line(100));
    let array = first_array(&scratch, "g");
    first.kill().unwrap();
    first.wait().unwrap();
    scratch.refuses(&line(200), 1, &["another goal", &array]);

    let mut second = spawn(&scratch, &line(100));
    let mut said = [0; 14];
    std::io::Read::read_exact(second.stderr.as_mut().unwrap(), &mut said).unwrap();
    assert_eq!(&said, b"found the jobs");
    shell(&format!("kill -INT {}", second.id()));
    assert!(finish(second, 1)[1].contains("the jobs are cancelled"));
    let status = scratch.json("status g");
    assert_eq!([&status["state"], &status["jobs"]], [&json!("stopped"), &Value::Null]);
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn tasks_that_always_fail_are_given_up_with_their_reason() {
    let scratch = on_slurm();
    let program = crate::common::OUTFLANK;
    let engine = format!("[ -z \"$SLURM_ARRAY_TASK_ID\" ] && exec '{program}' gtp --engine greedy");
    scratch.write("engine.sh", engine);
    let line = "selfplay --games 4 --engine 'gtp=sh engine.sh' --out g --cluster slurm --tasks 2";
    let words = ["gave up after 2 tries", "4 games are still missing", "engine.sh"];
    scratch.refuses(&format!("{line} --retries 1"), 1, &words);
    assert_eq!(scratch.json("status g")["state"], "failed");
    scratch.refuses(&format!("{line} --sbatch='-p nowhere'"), 1, &["sbatch failed", "partition"]);
}

#[test]
fn a_dry_run_shows_the_scripts_predicts_the_batch_and_writes_nothing() {
    let scratch = Scratch::new();
    let line = "selfplay --games 1000000 --seed 1 --out g --cluster slurm --dry-run";
    let plan = scratch.json(&format!("{line} --tasks 4 --max-jobs 2 --threads 8 --sbatch '-p a'"));
    let script = plan["script"].as_str().unwrap();
    for part in ["sbatch -p a ", "--array=0-3%2\n", "--cpus-per-task=8\n", " 750000..1000000\n"] {
        assert!(script.contains(part), "{part:?} is not in {script}");
    }
    assert!(!script.contains("--dry-run") && !scratch.path("g").exists());
    assert_eq!([&plan["games"], &plan["files"]], [1_000_000, 16 + 3]);
    assert!((100_000_000..250_000_000).contains(&plan["bytes"].as_u64().unwrap()), "{plan}");
    assert!(plan["core_hours"].as_f64() > Some(0.0));
    let plan = scratch.json("tournament greedy random untrained,depth=1 --games 10 --dry-run");
    assert_eq!([&plan["games"], &plan["script"]], [&json!(30), &Value::Null]);
    let plan =
        scratch.json("learn --games 5000 --seed 1 --out r --cluster slurm --tasks 2 --dry-run");
    assert!(plan["games"] == 5000 && plan["script"].as_str().unwrap().contains(" 500..1001\n"));
    assert!(!scratch.path("r").exists());
}

#[test]
fn mistakes_are_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    let line = "selfplay --games 9 --seed 1 --out g";
    scratch.refuses(&format!("{line} --detach"), 2, &["--cluster"]);
    scratch.refuses(&format!("{line} --cluster slurm --shard 0/2"), 2, &["--shard"]);
    scratch.refuses(&format!("{line} --cluster slurm --sbatch --array=1-3"), 2, &["--tasks"]);
    scratch.refuses("match greedy random --cluster slurm", 2, &["--out"]);
    let output = scratch.command(&format!("{line} --cluster slurm")).env("PATH", "").output();
    assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("squeue was not found"));
    assert!(!scratch.path("g").exists());
}
