//! `outflank check`, on our own engine and on one with a fault put in.

use serde_json::Value;

use super::Arena;
use crate::support::{Finished, json_lines};

const ENGINE: &str = "outflank -t 1 -l 2 --hash 1";

/// The steps with this result, each with its detail.
fn steps(run: &Finished, result: &str) -> Vec<String> {
    let line =
        |step: &Value| format!("{}: {}", step["step"], step["detail"]).replace(['"', '\\'], "");
    json_lines(&run.stdout).iter().filter(|step| step["result"] == result).map(line).collect()
}

/// Checks our engine behind a filter, which may answer a line on descriptor 3, or change it.
fn with_fault(proto: &str, cases: &str) -> Finished {
    let arena = Arena::new();
    let filter =
        format!(r#"while read -r line; do case $line in {cases} esac; echo "$line"; done"#);
    // The script ends with the engine, though the filter still waits for a line.
    let script = format!("exec 3>&1 4<&0; mkfifo $$; {filter} <&4 > $$ &\nexec {ENGINE} < $$");
    arena.write_program("engine", &script);
    arena.run(&format!("check engine --proto {proto} --json"))
}

#[track_caller]
fn assert_finds(run: &Finished, result: &str, findings: &[&str]) {
    let found = steps(run, result);
    for finding in findings {
        assert!(found.iter().any(|it| it.contains(finding)), "no {finding:?} in {run:#?}");
    }
    assert_eq!(run.status, Some(i32::from(!steps(run, "fail").is_empty())));
}

#[test]
fn our_engine_passes_in_every_protocol() {
    for proto in ["gtp", "nboard", "ugi", "uci", "edax", "xboard", "cassio"] {
        let run = Arena::new().run(&format!("check '{ENGINE}' --proto {proto} --json"));
        assert_eq!(run.status, Some(0), "{proto}: {run:#?}");
        assert_finds(&run, "pass", &["whole games", "forced pass", "finished game", "quit"]);
    }
}

#[test]
fn faults_under_gtp_are_named() {
    let faults = r#"*pass) printf '? syntax error\n\n' >&3; continue ;;
        'play black a1') if [ -z "$begun" ]; then printf '=\n\n' >&3; continue; fi ;;
        play*|genmove*) begun=yes ;;
        name) echo 'Welcome!' >&3 ;;
        time_*) line=unknown ;;
        final_score) printf '= B+1\n\n' >&3; continue ;;
        quit) continue ;;"#;
    let run = with_fault("gtp", faults);
    assert_finds(&run, "fail", &["it rejects play ", "illegal move: it accepts", "quit: it keeps"]);
    assert_finds(&run, "quirk", &["such as Welcome!", "time commands: it rejects", " as B+1"]);
    assert_eq!(steps(&run, "fail").len(), 3);
}

#[test]
fn faults_under_ugi_are_named() {
    let faults = r#"'go infinite'|stop) continue ;;
        'go depth 1') echo 'bestmove a1' >&3; continue ;;
        'go p1time'*) sleep 1 ;;
        'query result') echo 'response draw' >&3; continue ;;"#;
    let findings =
        ["searches on after stop", "plays a1 after the end", "ignores its clock", "with draw"];
    assert_finds(&with_fault("ugi", faults), "fail", &findings);
    let never_passes = "go*) echo 'bestmove d3' >&3; continue ;;";
    assert_finds(
        &with_fault("ugi", never_passes),
        "fail",
        &["forced pass: it played d3", "whole games"],
    );
}

#[test]
fn an_engine_that_does_not_answer_ends_the_check() {
    for (command, cause) in [("./missing", "cannot be started"), ("cat", "gave no answer for 1s")] {
        let run = Arena::new().run(&format!("check {command} --proto ugi --stall 1"));
        run.assert_fails(1, "1 of 1 steps failed");
        assert!(run.stdout.starts_with(&format!("FAIL   greeting: it {cause}")), "{run:?}");
    }
}

#[test]
#[ignore = "needs Debian's grhino"]
fn the_quirks_of_gtp_rhino_are_named() {
    let run = Arena::new().run("check 'gtp-rhino -b 0 -r 0 -l 1' --proto gtp --json");
    assert_finds(&run, "fail", &["pass sent to it: it rejects"]);
    assert_finds(&run, "quirk", &["subtracts komi", "answers pass to an out-of-turn genmove"]);
}
