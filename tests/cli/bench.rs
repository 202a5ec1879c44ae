//! `outflank bench`.

use crate::support::run;

/// A change that alters this must also raise `search::REVISION`.
const NODES: u64 = 18_495_233;

#[test]
fn the_node_count_is_the_same_on_every_tier() {
    let portable = run("bench --json --cpu portable --threads 3 --hash 1").json().remove(0);
    assert_eq!(portable["cpu"], "portable");
    assert_eq!(portable["nodes"], NODES);
    for tier in ["avx2", "avx512", "neon"] {
        let finished = run(&format!("bench --json --cpu {tier}"));
        if finished.status == Some(0) {
            assert_eq!(finished.json()[0]["nodes"], portable["nodes"], "{tier}");
        } else {
            finished.assert_fails(2, "cannot run on this CPU");
        }
    }
}
