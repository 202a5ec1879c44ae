//! Clients get what they meant, however they spell it, and never the answer to another question.

use super::client::Client;
use super::referee::{Referee, START};
use crate::support::run_with_input;

/// For white, b7 draws, g8 and h2 lose by 2, c8 by 4 and c7 by 22.
const ENDGAME: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X";
/// Black must pass, and loses by 48.
const MUST_PASS: &str = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO";

#[test]
fn after_a_refused_ugi_position_go_gives_the_null_move() {
    let mut client = Client::ugi("--level 1");
    let overlong = format!("position startpos moves {}", "f5 ".repeat(1 << 19));
    let refused = ["position startpos moves f5 f5", "POSITION startpos moves z9", "position fen X"];
    for line in refused.into_iter().chain(["position", &overlong]) {
        client.send("position startpos moves d3");
        assert!(client.ask(line).starts_with("info string error: "));
        for go in ["go depth 2", "go infinite"] {
            let (said, chosen) = client.ask_until(go, "bestmove ");
            assert!(chosen == "0000" && said.len() == 1 && said[0].contains("refused"), "{said:?}");
        }
        let (_, chosen) = client.ask_until("position startpos\nfrobnicate\ngo", "bestmove ");
        assert!(Referee::new(START).allows(&chosen));
    }
    let (_, chosen) = client.ask_until("position fen X\nuginewgame\ngo", "bestmove ");
    assert!(Referee::new(START).allows(&chosen));
}

#[test]
fn ugi_reads_run_length_fen_with_row_1_first() {
    let mut client = Client::ugi("");
    let rows = "oxxxxxxx/ooxxoox1/oooxxxo1/oxoxxxoo/oxxxxxoo/oxxxxxoo/o2xxxxo/o2xxx1x";
    for (fen, best) in [("o", "b7"), ("o 0 1", "b7"), ("x moves", ""), ("O moves b7", "")] {
        let go = format!("position fen {rows} {fen}\ngo depth 20");
        let (said, chosen) = client.ask_until(&go, "bestmove ");
        let mut referee = Referee::new(&format!("{ENDGAME} {}", fen[..1].to_ascii_uppercase()));
        fen.strip_prefix("O moves ").inspect(|played| referee.play(played));
        assert!(referee.allows(&chosen) && chosen.starts_with(best), "{fen}: {said:?}");
    }
    assert_eq!(client.ask("position fen 4/1ox1/1xo1/4 x\nquery p1turn"), "response true");
    assert!(client.ask("position fen 5/ox1/1xo1/4 x").contains("found \"5\""));
}

#[test]
fn ugi_chooses_among_searchmoves_and_skips_unknown_words() {
    let mut client = Client::ugi("");
    client.send(format!("position fen {ENDGAME} O"));
    for (go, expected) in [
        ("go searchmoves c7 c8 depth 20", "c8"),
        ("go depth 20 searchmoves C7", "c7"),
        ("go ponder mate 3 depth 20 byoyomi 1000", "b7"),
        ("go searchmoves a1 c7", "c7"),
        ("go searchmoves a1", "0000"),
    ] {
        let (said, chosen) = client.ask_until(go, "bestmove ");
        assert_eq!(chosen, expected, "{go}");
        assert_eq!(said[0].contains("a1 is illegal"), go.contains("a1"), "{said:?}");
    }
}

#[test]
fn ugi_writes_a_pass_as_it_is_told_to() {
    let mut client = Client::ugi("");
    client.send(format!("position fen {MUST_PASS} X"));
    for word in ["0000", "PA", "pass"] {
        client.send(format!("setoption name PassMove value {word}"));
        let (said, chosen) = client.ask_until("go depth 9", "bestmove ");
        assert!(chosen == word && said.last().unwrap().contains(&format!(" pv {word} g5")));
    }
    assert!(client.ask("setoption name PassMove value f5").starts_with("info string error"));
}

/// The result line of a search.
fn cassio(client: &mut Client, search: &str) -> String {
    let (said, _) = client.ask_until(&format!("ENGINE-PROTOCOL {search}"), "ready.");
    assert_eq!(said.len(), 1, "{search}: {said:?}");
    said[0].clone()
}

#[test]
fn cassio_takes_edaxs_spellings_and_ignores_trailing_words() {
    let mut client = Client::start("-cassio");
    for side in ["X", " X", "B", " B", " b", "*", " *", "X;", " X;", " X ;", " Black"] {
        for end in ["100", "7 100", "100 7", "100 please"] {
            let line =
                cassio(&mut client, &format!("endgame-search {MUST_PASS}{side} -64 64 {end}"));
            assert!(line.contains("@100%, B-48.00 <= v <= B-48.00"), "{side} {end}: {line}");
        }
    }
    let line = cassio(&mut client, &format!("midgame-search {ENDGAME} W -64 64 2 90 5 x"));
    assert!(line.contains("depth 2, @90%, W"), "{line}");
    assert_eq!(client.ask("ENGINE-PROTOCOL init now"), "ready.");
}

#[test]
fn cassio_settles_the_window_that_it_was_given() {
    let mut client = Client::start("-cassio");
    for (position, score) in [(format!("{ENDGAME}O"), 0.0), (format!("{MUST_PASS}X"), -48.0)] {
        for (alpha, beta) in
            [(-64, -50), (-9, -5), (-1, 0), (-3, 3), (0, 0), (0, 1), (6, 7), (64, 64)]
        {
            let line =
                cassio(&mut client, &format!("endgame-search {position} {alpha} {beta} 100"));
            let bounds = line.split(", ").nth(4).unwrap().split(" <= v <= ");
            let [lower, upper] =
                bounds.map(|bound| bound[1..].parse().unwrap()).collect::<Vec<f64>>()[..]
            else {
                panic!("{line}")
            };
            assert!(lower <= score && score <= upper, "{line}");
            assert!(lower == upper || lower >= beta.into() || upper <= alpha.into(), "{line}");
            // No work is spent on the exact score of a position outside the window.
            let is_outside = score < alpha.into() || score > beta.into();
            assert!(!is_outside || lower < upper, "{line}");
        }
    }
}

#[test]
fn a_piped_nboard_quit_waits_for_the_work_before_it() {
    for work in ["go", "hint 1", "hint 2\ngo"] {
        let script = format!("nboard 2\nset depth 11\n{work}\nquit\n");
        let said = run_with_input("--hash 8 -n 1", script).success();
        assert!(said.lines().rfind(|line| line.starts_with("search")).unwrap().ends_with(" 0 11"));
        assert_eq!(said.contains("\n=== "), work.contains("go"), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn an_nboard_client_that_quits_and_leaves_ends_the_search() {
    use std::io::Write;

    let mut process = super::client::Process::start(&mut crate::support::command("--hash 8"));
    process.0.stdin.take().unwrap().write_all(b"nboard 2\nset depth 60\ngo\nquit\n").unwrap();
    std::io::Read::read_exact(&mut process.0.stdout.take().unwrap(), &mut [0; 10]).unwrap();
    process.assert_exits();
}

#[test]
fn each_game_protocol_names_its_rules() {
    for rules in ["standard", "edge-capture,no-pass"] {
        let args = format!("--rules {rules}");
        assert_eq!(Client::start(&args).gtp("outflank-rules"), rules);
        assert_eq!(Client::nboard(&args).ask("rules"), format!("rules {rules}"));
        assert_eq!(Client::ugi(&args).ask("query rules"), format!("response {rules}"));
        assert_eq!(Client::start(&args).ask_until("options", "  rules: ").1, rules);
    }
}
