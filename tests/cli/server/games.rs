//! Whole games, on every size and under every rule set.

use super::client::Client;
use super::referee::{Referee, START};

/// The results of perfect play on 4x4, for black.
const SOLVED: [(&str, i32); 4] =
    [("standard", -10), ("no-pass", -6), ("edge-capture", -6), ("edge-capture,no-pass", -6)];

/// Plays both sides until both pass, and returns the moves.
fn gtp_self_play(client: &mut Client) -> Vec<String> {
    let mut moves = Vec::new();
    for color in ["b", "w"].into_iter().cycle() {
        moves.push(client.gtp(&format!("genmove {color}")));
        if moves.ends_with(&["pass".into(), "pass".into()]) {
            break;
        }
    }
    moves
}

#[test]
fn gtp_plays_a_legal_game_under_each_kind_of_clock() {
    for clock in ["1 0 0", "0.2 0.01 0", "0 0.1 5", "0.2 0.1 5"] {
        let mut client = Client::start("--ponder --level 6");
        client.gtp(&format!("time_settings {clock}"));
        let mut referee = Referee::new(START);
        gtp_self_play(&mut client).iter().for_each(|played| referee.play(played));
        assert!(referee.result().is_some());
    }
}

#[test]
fn gtp_plays_6x6_to_its_end() {
    let mut client = Client::start("--level 4");
    client.gtp("boardsize 6");
    assert_eq!(client.gtp("gogui-rules_legal_moves"), "C2 B3 E4 D5");
    let moves = gtp_self_play(&mut client);
    assert!(moves.iter().all(|played| !played.contains(['g', 'h', '7', '8'])), "{moves:?}");
    assert!(!client.gtp("final_score").is_empty());
}

#[test]
fn every_protocol_finds_perfect_play_on_4x4() {
    for (rules, margin) in SOLVED {
        let args = format!("--rules {rules} --level 20");
        let mut client = Client::start(&args);
        client.gtp("boardsize 4");
        gtp_self_play(&mut client);
        assert_eq!(client.gtp("final_score"), format!("W+{}", -margin), "{rules}");

        let mut client = Client::nboard(&args);
        client.send("set game (;GM[Othello]TY[4]BO[4 ---- -O*- -*O- ---- *];)");
        let (_, hint) = client.hints(1).pop_first().unwrap();
        assert_eq!((hint.score, hint.depth.as_str()), (margin.into(), "100%"), "{rules}");

        let mut client = Client::ugi("");
        client.send(format!("setoption name Size value 4\nsetoption name rules value {rules}"));
        let (infos, _) = client.ask_until("position startpos\ngo depth 20", "bestmove");
        let expected = format!("certainty exact score cp {}", 100 * margin);
        assert!(infos.last().unwrap().contains(&expected), "{rules}: {infos:?}");
    }
}

#[test]
fn undo_takes_back_commands_and_not_silent_passes() {
    let mut client = Client::start("--level 1");
    let mut boards = Vec::new();
    let (turns, _) = Referee::replay("d3c3b3b2b1a1c4c1c2d2d1e1a2a3f5e2f1g1paf2e3");
    for (number, (black, played)) in turns.into_iter().enumerate() {
        // The first pass is sent, and the second is not.
        if played != "pa" || number == 18 {
            boards.push(client.gtp("showboard"));
            client.gtp(&format!("play {} {played}", if black { 'b' } else { 'w' }));
        }
    }
    while let Some(board) = boards.pop() {
        client.gtp("undo");
        assert_eq!(client.gtp("showboard"), board);
    }
    assert_eq!(client.ask("undo"), "? cannot undo");
}

#[test]
fn a_new_ugi_game_repeats_its_node_counts() {
    let mut client = Client::ugi("");
    let mut nodes = || {
        let (infos, _) = client.ask_until("uginewgame\ngo depth 8", "bestmove");
        infos
            .last()
            .unwrap()
            .split(' ')
            .skip_while(|&word| word != "nodes")
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert_eq!(nodes(), nodes());
}

#[test]
fn the_last_info_line_is_about_the_move_that_a_weakened_engine_picks() {
    let mut client = Client::ugi("--seed 1");
    client.send("setoption name Skill value 3\nposition startpos moves f5 d6");
    let mut picks = std::collections::BTreeSet::new();
    for _ in 0..40 {
        let (infos, chosen) = client.ask_until("go depth 2", "bestmove ");
        assert!(infos.last().unwrap().contains(&format!(" pv {chosen}")), "{infos:?}");
        picks.insert(chosen);
    }
    assert!(picks.len() > 1);
}
