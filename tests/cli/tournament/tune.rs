//! `outflank tune`.

use serde_json::{Value, json};

use super::{Arena, number};
use crate::support::json_lines;

const ENGINE: &str = "--engine cmd='outflank --hash 1' depth=3 --size 6";

#[test]
fn a_spoiled_option_climbs_back_and_its_path_is_plotted() {
    let arena = Arena::new();
    let params = "--param level start=0 min=0 max=3 step=1 --param Variety min=0 max=0.5";
    let tuned = arena.summary(&format!("tune {ENGINE} {params} --games 200 --seed 1 --out run"));
    let [level, variety] = [0, 1].map(|at| &tuned["params"][at]);
    assert_eq!(json!([tuned["games"], tuned["forfeits"], level["name"]]), json!([200, 0, "Level"]));
    assert!(number(&level["value"]) >= 2.0, "{tuned}");
    assert!((0.0..=0.5).contains(&number(&variety["value"])));
    let page = arena.read("run/tune.html");
    assert!(page.contains("<bdi>Variety</bdi>") && page.matches("class=\"line ").count() == 2);
    let text = arena.run("tune --out run").success();
    assert!(text.contains(&format!("option.Level={}", number(&level["value"]))), "{text}");
}

#[test]
fn a_run_that_is_resumed_ends_as_an_unbroken_one_and_can_be_extended() {
    let arena = Arena::new();
    let args = format!("tune {ENGINE} --param Level start=1 min=0 max=3 --games 20 --out run");
    let whole = arena.summary(&args);
    let lines = arena.read("run/pairs.jsonl");
    arena.write("run/pairs.jsonl", &lines[..lines.len() / 2]);
    assert_eq!(arena.summary("tune --out run"), whole);
    assert_eq!(arena.read("run/pairs.jsonl"), lines);
    assert_eq!(arena.summary(&format!("{args} --games 30 --concurrency 2"))["games"], 30);
    let pairs: Vec<Value> = json_lines(&arena.read("run/pairs.jsonl"));
    assert_eq!(pairs.len(), 15);
    arena.run("tune --out run --param Skill").assert_fails(1, "the parameters are not the same");
    arena.write("run/pairs.jsonl", lines.replace("\"values\":[", "\"values\":[1,"));
    arena.run("tune --out run").assert_fails(1, "line 1: its values do not fit");
}

#[test]
fn a_parameter_starts_from_the_value_that_the_engine_was_given() {
    let engine = "--engine cmd='outflank --hash 1' depth=1 option.skill=5 option.MultiPV=2";
    let params = "--param Skill --param MultiPV start=1";
    let tuned = Arena::new().summary(&format!("tune {engine} {params} --size 6 --games 2"));
    assert_eq!([0, 1].map(|at| number(&tuned["params"][at]["start"])), [5.0, 1.0]);
}

#[test]
fn mistakes_are_caught_before_play() {
    let arena = Arena::new();
    arena.write("notes.html", "mine");
    for (args, status, message) in [
        ("", 2, "needs --engine and --param"),
        ("--param start=3", 2, "starts with the option's name"),
        ("--param Skill --param skill", 2, "given twice"),
        ("--param Skill size=3", 2, "the keys are start"),
        ("--param Skill --html notes.html", 2, "is not a page of tune's"),
        ("--param Skil", 1, "--param Skil: the engine has no option Skil"),
        ("--param Ponder", 1, "only an option of type spin or string"),
        ("--param Variety", 1, "give min=N"),
        ("--param Skill max=30", 1, "takes only 0 to 20"),
        ("--param Skill max=10", 1, "with start between"),
        ("--param Skill step=0", 1, "step must be above 0"),
    ] {
        arena
            .run(&format!("tune {ENGINE} {args} --games 2 --out run"))
            .assert_fails(status, message);
    }
    assert!(!arena.path("run/tune.json").exists());
}
