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
