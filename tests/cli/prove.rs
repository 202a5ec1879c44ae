//! `outflank prove`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Finished, command, finish};

/// With 14 empties.
const POSITION: &str = "'-----O--O--O-OX-OOOOOXXOOOOOXOXOOXOOOXOOOOXXOXX-O-XXXXXX-XXXXXOX X'";

struct Proofs(TempDir);

impl Proofs {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn run(&self, args: &str) -> Finished {
        finish(command(&format!("{args} -t 1 --hash 1")).current_dir(&self.0), b"")
    }

    fn plan(&self, args: &str) -> Value {
        self.run(&format!("prove --json --level 1 {args}")).json().remove(0)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn conclude(&self, out: &str) -> Value {
        for _ in 0..100 {
            let standing = self.plan(&format!("--out {out}"));
            let batch = self.read(&format!("{out}/batch.jsonl"));
            assert_eq!(standing["tasks"], batch.lines().count());
            assert_eq!(standing["exact"], batch.is_empty());
            if batch.is_empty() {
                return standing;
            }
            for shard in 1..=3 {
                self.run(&format!("prove --out {out} --shard {shard}/3")).success();
            }
        }
        panic!("the proof goes on for ever");
    }
}

#[test]
fn shards_prove_the_score_and_a_move_that_solve_finds() {
    let proofs = Proofs::new();
    let problems = [
        format!("--position {POSITION}"),
        format!("--position {POSITION} --rules no-pass"),
        "--size 4".into(),
        "--size 4 --rules edge-capture".into(),
    ];
    for (out, problem) in problems.iter().enumerate() {
        assert_eq!(proofs.plan(&format!("{problem} --out {out}"))["exact"], false);
        let proved = proofs.conclude(&out.to_string());
        let solved = proofs.run(&format!("solve {problem} --all-moves --json")).json().remove(0);
        assert_eq!([&proved["lower"], &proved["score"], &proved["upper"]], [&solved["score"]; 3]);
        let moves = solved["moves"].as_array().unwrap();
        let chosen = moves.iter().find(|each| each["move"] == proved["move"]).unwrap();
        assert_eq!(chosen["score"], solved["score"], "{problem}");
    }
}

#[test]
fn a_missing_or_torn_result_is_asked_for_again() {
    let proofs = Proofs::new();
    proofs.plan(&format!("--position {POSITION} --out proof"));
    let work = || proofs.run("prove --out proof --shard 1/1").stderr;
    work();
    assert!(work().contains(": 0 solved"));
    let results = proofs.read("proof/results-1-of-1.jsonl");
    let lines = Vec::from_iter(results.lines());
    let (middle, last) = (lines[2..lines.len() - 1].join("\n"), lines[lines.len() - 1]);
    let damaged = format!("{}\n{middle}\n{}", &lines[1][..30], &last[..50]);
    proofs.write("proof/results-1-of-1.jsonl", &damaged);
    let again = work();
    assert!(again.contains("line 1 is damaged") && again.contains(": 3 solved"), "{again}");
    let solved = proofs.run(&format!("solve --position {POSITION} --json")).json();
    assert_eq!(proofs.conclude("proof")["score"], solved[0]["score"]);
}

#[test]
fn another_problem_and_its_results_are_refused() {
    let proofs = Proofs::new();
    proofs.run("prove --out one --shard 1/2").assert_fails(1, "one holds no batch");
    proofs.run("prove --size 4 --empties 12 --out one").assert_fails(1, "from 0 to 11");
    assert!(!proofs.0.path().join("one").exists());
    proofs.plan("--size 4 --out one");
    proofs.plan("--size 4 --rules no-pass --out other");
    let batch = proofs.read("one/batch.jsonl");
    for option in ["--size 6", "--rules no-pass", "--empties 7", "--position b1 --size 4"] {
        let name = option.split(' ').next().unwrap();
        proofs.run(&format!("prove --out one {option}")).assert_fails(1, name);
    }
    proofs.run("prove --out other --shard 1/1").success();
    proofs.write("one/results-9.jsonl", &proofs.read("other/results-1-of-1.jsonl"));
    for args in ["prove --out one", "prove --out one --shard 1/1"] {
        proofs.run(args).assert_fails(1, "line 1: it belongs to another problem");
    }
    assert_eq!(proofs.read("one/batch.jsonl"), batch);
}

#[test]
fn impossible_bounds_and_a_lost_batch_are_errors_and_a_lost_plan_loses_no_result() {
    let proofs = Proofs::new();
    proofs.plan("--size 4 --out proof");
    let score = proofs.conclude("proof")["score"].clone();
    let results = proofs.read("proof/results-1-of-3.jsonl");
    for (lower, upper, cause) in
        [(9, 10, "odd bound"), (4, 2, "contradict"), (-200, 0, "no result")]
    {
        let mut line: Value = serde_json::from_str(results.lines().next().unwrap()).unwrap();
        (line["lower"], line["upper"]) = (lower.into(), upper.into());
        proofs.write("proof/results-0.jsonl", &format!("{line}\n"));
        proofs.run("prove --out proof").assert_fails(1, cause);
    }
    let remove = |name| fs::remove_file(proofs.0.path().join("proof").join(name)).unwrap();
    ["results-0.jsonl", "batch.jsonl"].into_iter().for_each(remove);
    proofs.run("prove --out proof --shard 1/1").assert_fails(1, "holds no batch");
    remove("proof.json");
    proofs.plan("--size 4 --out proof");
    assert_eq!(proofs.conclude("proof")["score"], score);
    assert!(proofs.read("proof/results-1-of-3.jsonl").starts_with(&results));
}

#[test]
fn a_folder_of_version_1_still_opens() {
    let proofs = Proofs::new();
    fs::create_dir(proofs.0.path().join("proof")).unwrap();
    proofs.write("proof/proof.json", include_str!("version-1.proof/proof.json"));
    let results = include_str!("version-1.proof/results-1-of-1.jsonl");
    proofs.write("proof/results-1-of-1.jsonl", results);
    let standing = proofs.plan("--out proof");
    assert_eq!((&standing["exact"], &standing["score"]), (&true.into(), &(-10).into()));
}

#[test]
#[cfg(unix)]
#[ignore = "needs Debian's parallel"]
fn the_recipe_for_gnu_parallel_runs() {
    let manual = include_str!("../../docs/tools.md");
    let recipe = manual.split("```sh\n").find(|block| block.starts_with("while")).unwrap();
    let recipe = recipe.split("```").next().unwrap().replace("--size 6", "--size 4");
    let (proofs, program) = (Proofs::new(), std::path::Path::new(env!("CARGO_BIN_EXE_outflank")));
    let path =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", &recipe])
        .current_dir(&proofs.0)
        .env("PATH", path)
        .env("HOME", proofs.0.path());
    let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    assert!(printed.lines().last().unwrap().contains("-10 exact"), "{printed}");
}
