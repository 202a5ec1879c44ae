//! Replays what real clients sent, and has a referee check each answer.

use super::client::Client;
use super::referee::{Referee, START};
use crate::support::shared;

/// Clocks in the captures allow seconds for each move.
const QUICKLY: &str = "--level 2 --move-time 0.05";

fn captures(protocol: &str) -> Vec<String> {
    let paths = shared("clients/captures").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let texts: Vec<_> = paths
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(protocol))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    assert!(!texts.is_empty());
    texts
}

fn is_black(color: &str) -> bool {
    color.starts_with(['b', 'B'])
}

/// The reply that a command which changes nothing must get, where only one is right.
fn gtp_fact(command: &str, referee: &Referee) -> Option<String> {
    Some(match command {
        "protocol_version" => "2".into(),
        "name" => "Outflank".into(),
        "version" | "list_commands" => return None,
        "list_games" | "gogui-rules_game_id" => "Othello".into(),
        "gogui-rules_board_size" => "8".into(),
        "gogui-rules_side_to_move" => if referee.black_to_move { "black" } else { "white" }.into(),
        "gogui-rules_legal_moves" => referee.moves().join(" ").to_ascii_uppercase(),
        "gogui-rules_board" => {
            let cells: Vec<_> = referee.cells().chars().map(String::from).collect();
            let rows: Vec<_> = cells.chunks(8).rev().map(|row| row.join(" ")).collect();
            rows.join("\n").replace('-', ".")
        }
        "final_score" => match referee.result().unwrap() {
            0 => "0".into(),
            margin => format!("{}+{}", if margin > 0 { 'B' } else { 'W' }, margin.abs()),
        },
        _ => String::new(),
    })
}

fn replay_gtp(capture: &str) {
    let mut client = Client::start(QUICKLY);
    let mut history = vec![Referee::new(START)];
    let mut lines = capture.lines();
    while let Some(line) = lines.next() {
        let mut referee = history.last().unwrap().clone();
        match line.split(' ').collect::<Vec<_>>()[..] {
            // It is not in our list, so the client would not have sent it.
            ["cputime"] => assert_eq!(client.gtp("known_command cputime"), "false"),
            ["clear_board" | "boardsize", ..] => {
                client.gtp(line);
                history.truncate(1);
            }
            ["undo"] => {
                client.gtp(line);
                history.pop();
            }
            // GoGui sends its ruler the last move a second time.
            ["play", _, square] if referee.is_taken(square) => {
                client.send(line);
                assert_eq!(client.gtp_reply(), "? illegal move");
            }
            ["play", color, played] => {
                referee.give_turn_to(is_black(color));
                client.send(line);
                assert_eq!(client.gtp_reply(), "= ", "{line}");
                referee.play(played);
                history.push(referee);
            }
            ["genmove", color] => {
                referee.give_turn_to(is_black(color));
                assert!(referee.allows(&client.gtp(line)));
                let recorded = lines.next().unwrap().strip_prefix("# engine answered ").unwrap();
                client.gtp("undo");
                client.gtp(&format!("play {color} {recorded}"));
                referee.play(recorded);
                history.push(referee);
            }
            [command, ..] => {
                let reply = client.gtp(line);
                assert!(gtp_fact(command, &referee).is_none_or(|fact| fact == reply), "{reply}");
            }
            [] => {}
        }
        if line != "quit" {
            let board = gtp_fact("gogui-rules_board", history.last().unwrap());
            assert_eq!(Some(client.gtp("gogui-rules_board")), board, "after {line}");
        }
    }
    assert_eq!(client.close(), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn gtp() {
    captures("gtp-").iter().for_each(|capture| replay_gtp(capture));
}

/// The end of a game as NBoard writes it, and the number of its turns.
fn referee_of_ggf(ggf: &str) -> (Referee, usize) {
    let (_, game) = ggf.split_once("BO[8 ").unwrap();
    let mut referee = Referee::new(&game[..66]);
    let moves = game.split('[').skip(1).map(|tag| referee.play(&tag[..2])).count();
    (referee, moves)
}

#[test]
#[ignore = "needs ../shared"]
fn nboard() {
    for capture in captures("nboard-") {
        let mut client = Client::start(QUICKLY);
        let (mut referee, mut turns) = (Referee::new(START), 0);
        for line in capture.lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("nboard", _) => assert!(client.ask(line).starts_with("set myname Outflank ")),
                ("ping", number) => assert_eq!(client.ask(line), format!("pong {number}")),
                ("learn", _) => assert_eq!(client.ask(line), "learned"),
                ("go", _) => assert!(referee.allows(&client.nboard_move())),
                ("hint", count) => {
                    let count = count.parse().unwrap();
                    let hints = client.hints(count);
                    assert_eq!(hints.len(), referee.moves().len().clamp(1, count), "{hints:?}");
                    for hint in hints.values() {
                        let mut referee = referee.clone();
                        hint.variation.iter().for_each(|played| referee.play(played));
                    }
                }
                ("analyze", _) => {
                    let values = client.analysis();
                    assert_eq!(values.len(), turns + 1);
                    assert_eq!(Some(values[turns]), referee.result().map(f64::from));
                }
                ("move", played) => {
                    client.send(line);
                    referee.play(&played[..2]);
                    turns += 1;
                }
                (_, setting) => {
                    client.send(line);
                    if setting.starts_with("game") {
                        (referee, turns) = referee_of_ggf(setting);
                    }
                }
            }
        }
        assert_eq!(client.close(), [""; 0]);
    }
}

fn referee_of_position(words: &[&str]) -> Referee {
    let (mut referee, moves) = match words {
        ["fen", cells, side, moves @ ..] => (Referee::new(&format!("{cells} {side}")), moves),
        _ => (Referee::new(START), &words[1..]),
    };
    moves.iter().filter(|&&word| word != "moves").for_each(|played| referee.play(played));
    referee
}

#[test]
#[ignore = "needs ../shared"]
fn ugi() {
    for capture in captures("ugi-") {
        let mut client = Client::ugi(QUICKLY);
        let mut referee = Referee::new(START);
        for line in capture.lines() {
            match &line.split(' ').collect::<Vec<_>>()[..] {
                ["ugi"] => assert_eq!(client.ask_until(line, "ugiok").1, ""),
                ["isready"] => assert_eq!(client.ask(line), "readyok"),
                ["go", ..] => assert!(referee.allows(&client.ask_until(line, "bestmove ").1)),
                ["position", words @ ..] => {
                    client.send(line);
                    referee = referee_of_position(words);
                }
                ["query", question] => {
                    let answer = match (*question, referee.result()) {
                        ("p1turn", _) => referee.black_to_move.to_string(),
                        ("gameover", result) => result.is_some().to_string(),
                        (_, None) => "none".into(),
                        (_, Some(0)) => "draw".into(),
                        (_, Some(margin)) => if margin > 0 { "p1win" } else { "p2win" }.into(),
                    };
                    assert_eq!(client.ask(line), format!("response {answer}"));
                }
                _ => client.send(line),
            }
        }
        assert_eq!(client.close(), [""; 0]);
    }
}
