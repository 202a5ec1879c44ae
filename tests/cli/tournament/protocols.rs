//! What the referee says to engines, and how it copes with their habits.

use super::{Arena, QUICK, assert_played_out, moves};

/// White must pass at the end of it.
const BEFORE_A_PASS: &str =
    "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3";

/// A real engine behind a filter, which notes each line and may answer it or change it.
fn filtered(arena: &Arena, cases: &str) -> &'static str {
    let filter = format!(
        r#"exec 3>&1
        while read -r line; do
          echo "$line" >> heard
          case $line in {cases} esac
          echo "$line"
        done | outflank -t 1 -l 1 --hash 1"#
    );
    arena.write("filter.sh", filter);
    "cmd='sh filter.sh'"
}

/// The lines that a filtered engine with `keys` hears in one pair from `opening`.
fn heard(opening: &str, keys: &str, cases: &str) -> String {
    let arena = Arena::new();
    arena.write("book.txt", opening);
    let engines = format!("--engine {} {keys} --engine {QUICK}", filtered(&arena, cases));
    arena.summary(&format!(
        "match {engines} --openings book.txt --time-margin 60 --games 2 --out run"
    ));
    assert_played_out(&arena.games(&["run"]), "");
    arena.read("heard")
}

#[track_caller]
fn assert_says(heard: &str, lines: &[&str]) {
    for line in lines {
        assert!(heard.contains(line), "no {line:?} in\n{heard}");
    }
}

#[test]
fn gtp_gets_whole_seconds_unless_the_limit_or_the_user_asks_for_fractions() {
    let whole = heard("f5d6", "tc=60+1", "");
    assert_says(&whole, &["time_settings 60 1 0\n", "time_left black 60 0\ngenmove black\n"]);
    assert!(!whole.contains('.'));
    assert_says(&heard("f5d6", "tc=60 fractions=on", ""), &["time_left black 59."]);
    assert_says(&heard("f5d6", "move-time=0.25", ""), &["time_settings 0 0.25 1", "white 0.25 1"]);
}

#[test]
fn a_gtp_engine_that_rejects_fractions_gets_whole_seconds_or_is_refused() {
    let strict = "*.*) echo '? syntax error' >&3; continue ;;";
    assert_says(&heard("f5d6", "tc=10.5+0.1", strict), &["time_settings 10 0 0"]);
    let arena = Arena::new();
    let args = format!("match --engine {} tc=0.5 --engine {QUICK}", filtered(&arena, strict));
    arena.run(&args).assert_fails(1, "takes only whole seconds");
}

#[test]
fn gtp_banners_warnings_and_missing_commands_are_passed_over() {
    let habits = "set_game*) printf '==== hello ====\\n? unknown\\n\\n' >&3; continue ;;
        time_*) echo '? unknown command' >&3; continue ;;
        genmove*) echo 'warning: short of time' >&3 ;;";
    assert_says(&heard("f5d6", "tc=0.5", habits), &["genmove white"]);
}

#[test]
fn gtp_passes_are_sent_only_to_an_engine_that_needs_them() {
    assert!(!heard(BEFORE_A_PASS, "", "").contains("pass"));
    let alternating = r#"clear_board) last= ;;
        play*|genmove*) set -- $line
          if [ "$2" = "$last" ]; then echo '? out of turn' >&3; continue; fi; last=$2 ;;"#;
    assert_says(&heard(BEFORE_A_PASS, "", alternating), &["play white pass"]);
}

#[test]
fn ugi_gets_options_limits_and_its_own_word_for_a_pass() {
    let keys = "proto=ugi tc=30+0.25 depth=2 nodes=900 option.hash=2 pass=0000";
    let go = "isready\ngo p1time 30000 p2time 30000 p1inc 250 p2inc 250 depth 2 nodes 900\n";
    let lines = ["setoption name hash value 2\n", "uginewgame\n", " h3 0000\n", go];
    assert_says(&heard(BEFORE_A_PASS, keys, ""), &lines);
}

#[test]
fn uci_gets_its_own_words() {
    let heard = heard("f5d6", "proto=uci tc=1:00+1 depth=1", "");
    assert!(heard.starts_with("uci\n") && !heard.contains("ugi"), "{heard}");
    assert_says(
        &heard,
        &["ucinewgame\n", "go btime 60000 wtime 60000 binc 1000 winc 1000 depth 1"],
    );
}

#[test]
fn nboard_gets_the_depth_once_and_a_fractional_clock_in_whole_seconds() {
    let heard = heard(BEFORE_A_PASS, "proto=nboard depth=2 tc=20.25+1.5 option.contempt=0", "");
    assert_eq!(heard.matches("set depth 2\n").count(), 1);
    // 21 s, less 1.75 and plus 1 with the first move, is the true clock.
    let game = ["TI[0:21/0:01]", "B[F5//1.750]W[D6//1.750]B[C3//1.000]", "W[PA//1.000]"];
    assert_says(&heard, &game);
    assert_says(&heard, &["nboard 2\n", "set contempt 0\n", "\nmove "]);
}

#[test]
fn restart_gives_each_game_a_fresh_process() {
    for (keys, starts) in [("proto=ugi", 1), ("proto=ugi restart=on", 2)] {
        assert_eq!(heard("f5", keys, "").lines().filter(|&line| line == "ugi").count(), starts);
    }
}

#[test]
fn a_command_runs_in_its_folder_and_no_shell_sees_it() {
    let arena = Arena::new();
    arena.write("far away/engine", "#!/bin/sh\nprintf '%s|' \"$@\" > words; exec outflank -l 1");
    arena.shell("chmod +x 'far away/engine'").success();
    let engine = r#"cmd="./engine 'a b' ; \$HOME > *" "dir=far away" proto=ugi option.hash=1"#;
    arena.summary(&format!("match --engine {engine} --engine {QUICK} --games 2"));
    assert_eq!(arena.read("far away/words"), "a b|;|$HOME|>|*|");
}

#[test]
#[ignore = "needs Debian's grhino"]
fn gtp_rhino_plays_through_passes() {
    let arena = Arena::new();
    let rhino = "cmd='gtp-rhino -b 0 -r 0 -l 1' tc=100+0.1";
    let strong = "cmd='outflank --hash 1' proto=ugi depth=5";
    arena
        .summary(&format!("match --engine {rhino} --engine {strong} --games 8 --seed 1 --out run"));
    let games = arena.games(&["run"]);
    assert_played_out(&games, "");
    assert!(games.iter().any(|game| moves(game).contains(&"pass")));
}
