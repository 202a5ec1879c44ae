//! `outflank perft`.

use crate::support::run;

fn counts(args: &str) -> Vec<u64> {
    let lines = run(&format!("perft --json {args}")).json();
    lines.iter().map(|line| line["leaves"].as_u64().unwrap()).collect()
}

#[test]
fn every_depth_gets_a_line() {
    assert_eq!(counts("5"), [4, 12, 56, 244, 1396]);
    assert_eq!(counts("0"), [1]);
}

#[test]
fn a_position_is_cells_or_a_transcript() {
    assert_eq!(counts("4 --position f5"), [3, 14, 61, 349]);
    assert_eq!(counts("3 --position '-----OX--XO----- X'"), [4, 12, 44]);
    run("perft 1 --position d3d4d5").assert_fails(1, "move 2 (d4)");
    run("perft 1 --size 6 --position '-----OX--XO----- X'").assert_fails(1, "4, 6 and 8");
}

#[test]
fn distinct_positions_are_counted_unless_they_cannot_fit() {
    assert_eq!(counts("5 --unique"), [1, 3, 14, 60, 322]);
    assert_eq!(counts("13 --unique --size 4").last(), Some(&0));
    let refused = run("perft 30 --unique");
    refused.assert_fails(1, "would not fit in 1024 MiB");
    assert_eq!(refused.stdout, "");
}

#[test]
fn seeded_estimates_repeat_and_are_near_the_known_sizes() {
    for (size, known) in [(6, 2.9e22), (8, 7e54)] {
        let args = format!("perft --estimate 100000 --size {size} --seed 1 --json");
        let estimate = run(&args).json();
        let ratio = estimate[0]["games"].as_f64().unwrap() / known;
        assert!((0.5..2.0).contains(&ratio), "{estimate:?}");
        assert_eq!(run(&args).json(), estimate);
    }
    run("perft 3 --estimate 10").assert_fails(2, "cannot be used with");
}
