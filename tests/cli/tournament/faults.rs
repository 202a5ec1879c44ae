//! Engines that misbehave, and the processes that a match leaves behind.

use std::process::Command;

use serde_json::{Value, json};

use super::{Arena, QUICK, assert_played_out, wait_until};

/// Speaks all three protocols, and runs its argument when it is asked for a move. It leaves a
/// child running, as a wrapper script does. Once `healed` exists it is a real engine.
const FAULTY: &str = r#"
[ -e healed ] && exec outflank -t 1 -l 1 --hash 1
sleep 1000 &
echo $$ $! >> pids
while read -r word rest; do
  case $word in
    genmove|go) echo "last words" >&2; eval "$1" ;;
    ping) echo "pong $rest" ;;
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    quit) exit ;;
    *) printf '=\n\n' ;;
  esac
done
"#;

fn against(arena: &Arena, fault: &str, keys: &str) -> String {
    arena.write("faulty.sh", FAULTY);
    let cmd = shell_words::join(["sh", "faulty.sh", fault]);
    let cmd = shell_words::quote(&cmd);
    format!("match --engine name=sound {QUICK} --engine name=faulty cmd={cmd} {keys} --out run")
}

fn assert_no_survivors(arena: &Arena) {
    let pids = arena.read("pids");
    assert!(!pids.is_empty());
    for pid in pids.split_whitespace() {
        // An orphan stays a zombie until the system collects it.
        let state = || Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        wait_until(|| matches!(state().trim_ascii().first(), None | Some(b'Z')));
    }
}

/// The fault happens once. It costs one game, and a new process plays the rest.
#[track_caller]
fn assert_forfeits(fault: &str, keys: &str, end: &str, reason: &str) -> Value {
    let arena = Arena::new();
    let args = against(&arena, &format!(": > healed; {fault}"), keys);
    let summary = arena.summary(&format!("{args} --games 4"));
    let mut games = arena.games(&["run"]);
    let lost = games.remove(0);
    assert_eq!((&lost["end"], &lost["margin"]), (&json!(end), &json!(64)), "{lost}");
    let given = lost["reason"].as_str().unwrap();
    assert!(given.starts_with("faulty ") && given.contains(reason), "{lost}");
    assert!(lost["last_lines"].as_array().unwrap().contains(&json!("last words")), "{lost}");
    assert_eq!(games.len(), 3);
    assert_played_out(&games, "");
    assert_eq!([0, 1].map(|engine| &summary["engines"][engine]["forfeits"]), [0, 1]);
    assert_no_survivors(&arena);
    lost
}

#[test]
fn a_crash_forfeits() {
    assert_forfeits("exit 3", "proto=gtp", "crash", "exit status: 3");
    assert_forfeits("kill -s KILL $$", "proto=ugi", "crash", "signal: 9");
    assert_forfeits("exit", "proto=nboard", "crash", "after \"go\"");
}

#[test]
fn a_stall_forfeits() {
    assert_forfeits("sleep 1000", "proto=gtp --stall 3", "stall", "no answer for 3s");
}

#[test]
fn chatter_and_a_long_clock_do_not_put_off_a_stall() {
    let chatter = "while :; do echo info depth 1; sleep 1; done";
    assert_forfeits(chatter, "proto=ugi tc=1000 --stall 3", "stall", "no answer");
}

#[test]
fn a_flood_forfeits_and_only_its_end_is_kept() {
    for flood in ["yes a line that goes on and on and on", "cat /dev/zero"] {
        let lost = assert_forfeits(flood, "proto=ugi", "stall", "flooded its output");
        assert!(lost.to_string().len() < 20_000);
    }
}

#[test]
fn an_illegal_move_forfeits() {
    for (protocol, answer, reason) in [
        ("gtp", "= d4", "played d4, which is illegal: the square is taken"),
        ("gtp", "= pass", "may not pass"),
        ("gtp", "= z9", "\"z9\", which is not a move"),
        ("gtp", "? no idea", "said \"? no idea\""),
        ("nboard", "=== E5/1.0/0.1", "the square is taken"),
        ("nboard", "=== what", "not a move"),
        ("ugi", "bestmove e4", "the square is taken"),
        ("ugi", "bestmove", "not a move"),
    ] {
        let keys = format!("proto={protocol}");
        let lost = assert_forfeits(&format!("echo '{answer}'"), &keys, "illegal", reason);
        assert!(lost["last_lines"].as_array().unwrap().contains(&json!(answer)), "{lost}");
    }
}

#[test]
fn overstepping_the_clock_forfeits() {
    assert_forfeits("sleep 1000", "proto=gtp tc=3", "time", "ran out of time (3.100 s");
}

#[test]
fn overstepping_the_move_time_forfeits() {
    assert_forfeits("sleep 1000", "proto=ugi move-time=1 --time-margin 1", "time", "(2.000 s");
}

#[test]
fn the_margin_is_granted_once_a_game() {
    let arena = Arena::new();
    let relay =
        r#"while read -r line; do case $line in go*) sleep 0.2 ;; esac; echo "$line"; done"#;
    arena.write("slow.sh", format!("{relay} | outflank --hash 1"));
    let slow = "cmd='sh slow.sh' proto=ugi depth=1 tc=0.1";
    let args = format!("--engine {slow} --engine {QUICK} --time-margin 0.5 --games 2 --out run");
    arena.summary(&format!("match {args}"));
    assert!(arena.games(&["run"]).iter().all(|game| game["end"] == "time"));
}

#[test]
fn a_resignation_is_a_loss_but_no_forfeit() {
    let arena = Arena::new();
    let summary = arena.summary(&against(&arena, "echo = resign", "--games 2"));
    let loser = &summary["engines"][1];
    assert_eq!(json!([loser["losses"], loser["forfeits"], loser["discs"]]), json!([2, 0, null]));
    assert_eq!(arena.games(&["run"])[1]["end"], "resign");
    assert_no_survivors(&arena);
}

#[test]
fn a_busy_stderr_is_no_fault() {
    let arena = Arena::new();
    arena.write("noisy.sh", "yes noise | head -n 2000000 >&2; exec outflank -t 1 -l 1 --hash 1");
    arena
        .summary(&format!("match --engine cmd='sh noisy.sh' --engine {QUICK} --games 2 --out run"));
    assert_played_out(&arena.games(&["run"]), "");
}

#[test]
fn no_engine_outlives_a_match_that_is_interrupted_or_killed() {
    for signal in ["INT", "TERM", "KILL"] {
        let arena = Arena::new();
        let deaf = "trap '' HUP INT TERM; echo >> thinking; sleep 1000";
        let referee = arena.start(&against(&arena, deaf, "--concurrency 2 --json"));
        arena.wait_for_lines("thinking", 2);
        arena.shell(&format!("kill -s {signal} {}", referee.id())).success();
        let output = referee.wait_with_output().unwrap();
        assert_no_survivors(&arena);
        assert!(arena.games(&["run"]).is_empty());
        if signal != "KILL" {
            assert!(output.status.success());
            assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["games"], 0);
        }
    }
}

#[test]
fn a_suspended_match_starts_its_games_again() {
    let arena = Arena::new();
    let referee = arena.start(&against(&arena, "echo >> healed; sleep 1000", "--games 2"));
    arena.wait_for_lines("healed", 1);
    arena.shell(&format!("kill -s STOP {0}; kill -s CONT {0}", referee.id())).success();
    assert!(referee.wait_with_output().unwrap().status.success());
    assert_played_out(&arena.games(&["run"]), "");
}
