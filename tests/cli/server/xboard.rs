//! XBoard, as OthelloTk and WinBoard drive it.

use super::client::Client;
use super::referee::{Referee, START};
use crate::support::{quoted, run, run_with_input};

/// The move of `move P@f5` or `move @@@@`.
pub fn move_in(reply: &str) -> &str {
    reply.strip_prefix("P@").unwrap_or_else(|| {
        assert_eq!(reply, "@@@@");
        "pass"
    })
}

#[test]
fn a_whole_game_is_played_under_each_kind_of_limit() {
    for limit in ["sd 2", "st 0.001", "level 0 0:01 0", "level 5 0:00.1 0", "nps 1000\nlevel 0 0 1"]
    {
        let mut client = Client::start("-xboard -n 1");
        client.send(format!("new\n{limit}"));
        let mut referee = Referee::new(START);
        while referee.result().is_none() {
            if referee.black_to_move {
                let played = referee.moves().pop();
                client.send(format!("time 30\nusermove {}", played.as_deref().unwrap_or("@@@@")));
                referee.play(played.as_deref().unwrap_or("pass"));
            } else {
                referee.play(move_in(client.line().strip_prefix("move ").unwrap()));
            }
        }
        // After `new`, the first player is called White.
        let [white, black] = ['X', 'O'].map(|disc| referee.cells().matches(disc).count());
        let result = match white.cmp(&black) {
            std::cmp::Ordering::Greater => format!("1-0 {{White wins {white}-{black}}}"),
            std::cmp::Ordering::Less => format!("0-1 {{Black wins {black}-{white}}}"),
            std::cmp::Ordering::Equal => format!("1/2-1/2 {{Draw {white}-{black}}}"),
        };
        assert_eq!(client.close(), [result]);
    }
}

#[test]
fn a_go_behind_a_move_gets_one_reply() {
    let moves = |script| run_with_input("-xboard -l 2", script).success().matches("move ").count();
    assert_eq!(moves("new\nusermove f5\ngo\n"), 1);
    assert_eq!(moves("new\ngo\ngo\nquit\n"), 2);
    assert_eq!(moves("new\nforce\nf5\nplayother\n"), 0);
    assert_eq!(moves("new\nforce\nf5\nplayother\nd6\n"), 1);

    let mut client = Client::start("-xboard -l 60");
    client.ask("new\npost\nusermove f5");
    client.send("go\n?");
    assert_eq!(client.close().iter().filter(|line| line.starts_with("move ")).count(), 1);
}

#[test]
fn move_now_ends_a_search_that_has_not_started_yet() {
    for script in ["new\nf5\n?\n", "go\n?\n"] {
        assert!(run_with_input("-xboard -l 60", script).success().starts_with("move P@"));
    }
}

#[test]
fn analysis_follows_the_game_until_exit_and_makes_no_move() {
    let mut client = Client::start("-xboard");
    client.send("new\nanalyze");
    for (command, transcript) in [("f5", "f5"), ("d6", "f5d6"), ("undo", "f5"), ("new", "")] {
        let (before, _) = client.ask_until(&format!("{command}\nping 1"), "pong 1");
        assert!(!before.iter().any(|line| line.starts_with("move")), "{before:?}");
        let thinking = client.line();
        let first = thinking.split_whitespace().nth(4).unwrap();
        assert!(Referee::replay(transcript).1.allows(first), "{thinking}");
    }
    assert!(client.ask_until(".", "stat01: ").1.ends_with(" 0 4"));
    client.ask_until("exit\nping 2", "pong 2");
    assert_eq!(client.close(), [""; 0]);
}

#[test]
fn the_book_is_listed_for_either_start() {
    let folder = tempfile::tempdir().unwrap();
    let book = quoted(&folder.path().join("book"));
    run(&format!("book grow {book} --level 2 --positions 1")).success();
    let script = "bk\nsetboard 8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\nbk\n";
    let said = run_with_input(&format!("-xboard -book-file {book}"), script).success();
    assert_eq!((said.matches("\tBook: ").count(), said.matches(" P@f5:").count()), (2, 2));
}

#[test]
fn a_bad_line_gets_one_error_and_leaves_the_game() {
    let mut client = Client::start("-xboard");
    let before = client.ask("f5\nvariant reversi");
    let overlong = "f5 ".repeat(1 << 19);
    let boards =
        ["setboard", "setboard 8/8 w", "setboard 8/8/8/3kK3/8/8/8/8 w", "setboard 4/4/4/4"];
    let others = ["f5", "@@@@", "usermove", "usermove é", "st x", "level 0 5", "sd -1", &overlong];
    for line in boards.into_iter().chain(others) {
        let reply = client.ask(line);
        assert!(reply.starts_with("Illegal move: ") || reply.starts_with("Error ("), "{reply}");
        assert_eq!(client.ask("variant reversi"), before);
    }
}
