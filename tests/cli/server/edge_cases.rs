//! Positions and sequences that have tripped other engines, through each protocol that can
//! express them.

use std::collections::BTreeMap;

use super::client::{Client, Hint};
use super::referee::{Referee, START};

const LAST_PASS: &str = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";
const ENDGAME: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";
const WHITE_IS_STUCK: &str =
    "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3";
const BLACK_IS_STUCK: &str = "f5d6c5f4d3e3f2c6g5b5a5b4b3c4c3a6a7a3f3e6c7b6d7d8b8e7f7e8c8a8a4f8a2b7";
const THIRTEEN_PASSES: &str = "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6\
                               b7a8a4d2b2b1c2e2f1f2f3g2h1e1e3c1d1a1c3a5c7";

fn set_game(position: &str, tags: &str) -> String {
    format!("set game (;GM[Othello]TY[8]BO[8 {}]{tags};)", position.replace('X', "*"))
}

fn ggf_moves(transcript: &str) -> String {
    let tag = |(black, played)| format!("{}[{played}]", if black { 'B' } else { 'W' });
    Referee::replay(transcript).0.into_iter().map(tag).collect()
}

fn nboard_at(position: &str, tags: &str, depth: u8) -> Client {
    let mut client = Client::nboard("");
    client.send(set_game(position, tags));
    client.send(format!("set depth {depth}"));
    client
}

/// As Quarry would send the game: without its passes.
fn gtp_after(transcript: &str) -> Client {
    let mut client = Client::start("--level 2");
    for (black, played) in Referee::replay(transcript).0 {
        if played != "pa" {
            client.gtp(&format!("play {} {played}", if black { 'b' } else { 'w' }));
        }
    }
    client
}

fn scores(hints: &BTreeMap<String, Hint>) -> Vec<(&str, f64)> {
    hints.iter().map(|(first, hint)| (first.as_str(), hint.score)).collect()
}

#[test]
fn a_side_without_a_move_is_not_the_end_of_the_game() {
    let mut client = nboard_at(LAST_PASS, "", 10);
    let hints = client.hints(4);
    assert_eq!(scores(&hints), [("pa", -48.0)]);
    assert_eq!((hints["pa"].variation[1].as_str(), hints["pa"].depth.as_str()), ("g5", "100%"));
    assert_eq!(client.nboard_move(), "pa");
    client.send("move PA");
    assert_eq!(client.nboard_move(), "g5");

    let mut client = Client::ugi("");
    client.send(format!("position fen {LAST_PASS}"));
    assert_eq!(client.ask("query gameover"), "response false");
    let (infos, chosen) = client.ask_until("go depth 10", "bestmove ");
    assert_eq!(chosen, "pass");
    assert!(infos.last().unwrap().contains("certainty exact score cp -4800"), "{infos:?}");
}

#[test]
fn a_wipe_out_is_a_finished_game() {
    let mut client = gtp_after(WIPE_OUT);
    assert_eq!(client.gtp("final_score"), "B+64");
    assert_eq!(client.gtp("gogui-rules_legal_moves"), "");
    assert_eq!([client.gtp("genmove w"), client.gtp("genmove b")], ["pass", "pass"]);

    let values = nboard_at(START, &ggf_moves(WIPE_OUT), 4).analysis();
    assert_eq!(values[8..], [64.0, 64.0]);
}

#[test]
fn exact_hints_replay_to_their_scores_and_do_not_depend_on_the_table() {
    let expected = [("b7", 0.0), ("c7", -22.0), ("c8", -4.0), ("g8", -2.0), ("h2", -2.0)];
    let mut client = nboard_at(ENDGAME, "", 20);
    for detour in ["b7", "c7", "h2"] {
        let hints = client.hints(64);
        assert_eq!(scores(&hints), expected);
        for hint in hints.values() {
            let mut referee = Referee::new(ENDGAME);
            hint.variation.iter().for_each(|played| referee.play(played));
            assert_eq!(referee.result().map(|black| -f64::from(black)), Some(hint.score));
            assert_eq!(hint.depth, "100%");
        }
        client.send(format!("move {detour}"));
        assert_eq!(scores(&client.hints(1))[0].1, -hints[detour].score);
        client.send(set_game(ENDGAME, ""));
    }
}

#[test]
fn a_stuck_side_passes_and_does_not_take_the_others_move() {
    let mut client = gtp_after(WHITE_IS_STUCK);
    assert_eq!(client.gtp("gogui-rules_side_to_move"), "white");
    assert_eq!(client.gtp("gogui-rules_legal_moves"), "pass");
    assert_eq!(client.gtp("genmove w"), "pass");
    assert_eq!(client.gtp("gogui-rules_side_to_move"), "black");

    assert_eq!(nboard_at(START, &ggf_moves(WHITE_IS_STUCK), 4).nboard_move(), "pa");
}

#[test]
fn a_written_pass_hands_the_turn_over() {
    let (_, mut referee) = Referee::replay(BLACK_IS_STUCK);
    referee.play("pass");
    assert_eq!(referee.moves().len(), 13);
    let tags = ggf_moves(BLACK_IS_STUCK) + "B[PA//3.107]";
    assert!(referee.moves().contains(&nboard_at(START, &tags, 4).nboard_move()));
}

#[test]
fn scores_keep_their_sign_across_passes() {
    assert_eq!(gtp_after(THIRTEEN_PASSES).gtp("final_score"), "W+64");

    let values = nboard_at(START, &ggf_moves(THIRTEEN_PASSES), 10).analysis();
    assert_eq!(values.len(), 55 + 13 + 1);
    assert_eq!(values[values.len() - 4..], [-64.0; 4]);
    assert!(values[values.len() - 16..].iter().all(|&value| value < 0.0), "{values:?}");
}

#[test]
fn a_set_up_position_keeps_its_side_whatever_its_parity() {
    let position = START.replace(" X", " O");
    let legal = Referee::new(&position).moves();
    assert!(nboard_at(&position, "", 2).hints(64).into_keys().all(|hint| legal.contains(&hint)));

    let mut client = Client::ugi("");
    client.send(format!("position fen {position}"));
    assert_eq!(client.ask("query p1turn"), "response false");
    assert!(legal.contains(&client.ask_until("go depth 2", "bestmove ").1));
}

#[test]
fn an_illegal_move_is_named_with_its_number() {
    let message = "error: move 2 (d4) is illegal: the square is taken";
    let reply = Client::ugi("").ask("position startpos moves d3 d4 d5");
    assert_eq!(reply, format!("info string {message}"));
    let reply = Client::nboard("").ask(&set_game(START, "B[d3]W[d4]B[d5]"));
    assert_eq!(reply, format!("status {message}"));
}

#[test]
fn the_four_first_moves_are_equal() {
    let hints = nboard_at(START, "", 8).hints(4);
    let score = hints["f5"].score;
    assert_eq!(scores(&hints), ["c4", "d3", "e6", "f5"].map(|first| (first, score)));
}

#[test]
fn go_agrees_with_the_hint_before_it() {
    let mut client = nboard_at(START, "", 6);
    for length in (6..60).step_by(6) {
        client.send(set_game(START, &ggf_moves(&BLACK_IS_STUCK[..length])));
        let hints = client.hints(4);
        let best = hints.values().map(|hint| hint.score).fold(f64::MIN, f64::max);
        let chosen = client.nboard_move();
        assert_eq!(hints.get(&chosen).map(|hint| hint.score), Some(best), "{chosen}: {hints:?}");
    }
}

/// The level would take for ever, so only the clock can end these searches.
#[test]
fn a_spent_clock_gets_a_legal_move() {
    let (_, referee) = Referee::replay("f5d6");
    for seconds in [0, -5] {
        let mut client = Client::start("--level 60");
        for line in ["time_settings 9000 0 0", "play b f5", "play w d6"] {
            client.gtp(line);
        }
        client.gtp(&format!("time_left b {seconds} 0"));
        assert!(referee.allows(&client.gtp("genmove b")));

        let mut client = Client::ugi("--level 60");
        client.send("position startpos moves f5 d6");
        let go = format!("go p1time {seconds} p2time 9000000");
        assert!(referee.allows(&client.ask_until(&go, "bestmove ").1));

        let tags = format!("TI[9:00:00]B[f5//{}]W[d6]", 32_400 - seconds);
        assert!(referee.allows(&nboard_at(START, &tags, 60).nboard_move()));
    }
}
