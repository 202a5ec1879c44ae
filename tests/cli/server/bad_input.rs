//! Nothing that a client sends ends the session, changes the game by halves or grows memory.

use super::client::Client;

const HUGE: &str = "99999999999999999999999999999999999999999";

/// Lines that no protocol accepts.
fn junk() -> Vec<Vec<u8>> {
    let lines: [&[u8]; 4] = [b"frobnicate", b"\xff\xc0\x80 go", b"\0x\0", "é ü 棋".as_bytes()];
    let long = [b"x".repeat(1 << 20), b"quit ".repeat(1 << 19)];
    lines.map(Vec::from).into_iter().chain(long).collect()
}

fn junk_and(lines: &[&str]) -> Vec<Vec<u8>> {
    junk().into_iter().chain(lines.iter().map(|line| line.replace("HUGE", HUGE).into())).collect()
}

#[test]
fn gtp_refuses_each_bad_line_and_keeps_the_game() {
    let mut client = Client::start("");
    client.gtp("play b f5");
    let board = client.gtp("showboard");
    for line in junk_and(&[
        "play",
        "play w",
        "play w z9",
        "play w a1",
        "play w f5",
        "play b e6",
        "play w pass",
        "play b pass",
        "play w d6 d3",
        "genmove",
        "genmove b",
        "genmove red",
        "boardsize 10",
        "boardsize -8",
        "boardsize HUGE",
        "komi nan",
        "time_settings 1 2",
        "time_left w inf 0",
        "set_game Go",
        "final_score",
        "clear_board now",
        "HUGE",
    ]) {
        client.send(&line);
        let reply = client.gtp_reply();
        assert!(reply.starts_with('?') && reply.len() < 100, "{reply}");
        assert_eq!(client.gtp("showboard"), board, "after {reply}");
    }
}

#[test]
fn nboard_passes_over_each_bad_line_and_keeps_the_game() {
    let mut client = Client::nboard("");
    client.send("move f5\nset depth 1");
    for line in junk_and(&[
        "move",
        "move z9",
        "move a1",
        "move PA",
        "set",
        "set game",
        "set game (;GM[Othello]B[d3]W[",
        "set game (;GM[Othello]B[d3]W[d4];)",
        "set game (;GM[Othello]TY[10];)",
        "set game (;GM[Othello]BO[HUGE *];)",
        "set depth -1",
        "hint -1",
        "ping",
    ]) {
        client.send(&line);
        let (said, _) = client.ask_until("ping 1", "pong 1");
        assert!(said.iter().all(|line| line.starts_with("status error: ")), "{said:?}");
        assert!(client.hints(64).keys().eq(["d6", "f4", "f6"]));
    }
}

#[test]
fn ugi_names_each_bad_line_and_keeps_the_game_and_the_options() {
    let mut client = Client::ugi("");
    client.send("position startpos moves f5");
    let options = client.ask_until("ugi", "ugiok");
    for line in junk_and(&[
        "position",
        "position fen",
        "position fen XO- X",
        "position startpos moves d3 c3 c3",
        "position startpos moves pass",
        "position startpos moves d3 c3 zz",
        "go depth",
        "go depth -1",
        "go movetime nan",
        "query",
        "setoption",
        "setoption name Colour value red",
        "setoption name Threads value 0",
        "setoption name Threads value HUGE",
        "setoption name Hash value HUGE",
        "setoption name Level value 61",
        "setoption name Variety value nan",
        "setoption name MultiPV",
        "setoption name Size value 10",
        "setoption name Rules value anti",
        "setoption name Weights value no/such/file",
        "setoption name Weights value /dev/stdin",
    ]) {
        client.send(&line);
        let reply = client.line();
        assert!(reply.starts_with("info string error: ") && reply.len() < 200, "{reply}");
        assert_eq!(client.ask("query p1turn"), "response false", "after {reply}");
        assert_eq!(client.ask_until("ugi", "ugiok"), options, "after {reply}");
    }
}

#[test]
fn absurd_limits_are_cut_to_size() {
    let mut client = Client::start("--level 2");
    client.gtp(&format!("time_settings {HUGE} {HUGE} {HUGE}"));
    assert_eq!(client.gtp("genmove b").len(), 2);
    client.gtp(&format!("time_left w 1e308 {HUGE}"));
    assert_eq!(client.gtp("genmove w").len(), 2);

    let mut client = Client::ugi("");
    for limits in [
        "depth 0",
        "nodes 0",
        "movetime -1",
        "depth HUGE nodes 1",
        "depth 1 nodes HUGE movetime HUGE p1time HUGE p1inc HUGE movestogo HUGE",
    ] {
        let go = format!("go {}", limits.replace("HUGE", HUGE));
        assert_eq!(client.ask_until(&go, "bestmove ").1.len(), 2, "{go}");
    }

    let mut client = Client::nboard("--level 2");
    for time in ["1e19", "1e18/1e19", HUGE] {
        client.send(format!("set game (;GM[Othello]TI[{time}]B[f5/{HUGE}/1e18];)"));
        assert_eq!(client.nboard_move().len(), 2);
    }
    assert_eq!(client.hints(usize::MAX).len(), 3);
}

#[test]
fn a_script_saved_on_windows_reads_like_a_clean_one() {
    for script in ["name\nplay b f5\n", "nboard 2\nping 1\n", "uci\nisready\n"] {
        let clean = crate::support::run_with_input("", script).success();
        let windows = format!("\u{feff}{}", script.replace('\n', " \r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [windows.into_bytes(), utf16] {
            assert_eq!(crate::support::run_with_input("", bytes).success(), clean);
        }
    }
}

#[cfg(target_os = "linux")]
mod memory {
    use std::io::Write;
    use std::process::{Command, Stdio};
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    use super::super::client::{Client, Process};
    use crate::support::{BINARY, command};

    /// Room for the weights and a test build's code, but not for a fraction of what these tests send.
    const MOST_KIB: u64 = 40_000;

    #[test]
    fn a_giant_line_is_not_held_and_nor_is_the_table_before_a_search() {
        let mut client = Client::attach(&mut command(""));
        client.send("x".repeat(100 << 20));
        assert_eq!(client.gtp_reply(), "? the line is longer than 1 MiB");
        client.gtp("clear_board");
        client.process.assert_stayed_under(MOST_KIB);

        let mut client = Client::attach(&mut command(""));
        client.ask_until("ugi\nsetoption name Hash value 200\nuginewgame\nisready", "readyok");
        client.process.assert_stayed_under(MOST_KIB);
    }

    #[test]
    fn the_weights_are_unpacked_before_any_clock_runs() {
        let mut client = Client::attach(&mut command(""));
        client.ask_until("ugi\nuginewgame\nisready", "readyok");
        let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/outflank.weights");
        assert!(
            client.process.peak_kib().unwrap() << 10 > std::fs::metadata(weights).unwrap().len()
        );
    }

    /// Sends `opening` and then up to 100 MiB of `line`, until the engine stops taking it.
    fn flood(opening: &'static str, line: &str) {
        let mut process = Process::start(&mut command("--hash 1 -t 1 -nobook --move-time 100000"));
        let mut stdin = process.0.stdin.take().unwrap();
        let block = line.repeat((1 << 16) / line.len() + 1);
        let (sent, progress) = mpsc::channel();
        thread::spawn(move || {
            stdin.write_all(opening.as_bytes()).unwrap();
            for _ in 0..(100 << 20) / block.len() {
                stdin.write_all(block.as_bytes()).ok()?;
                sent.send(()).ok()?;
            }
            Some(())
        });
        while progress.recv_timeout(Duration::from_millis(300)).is_ok() {}
        process.assert_stayed_under(MOST_KIB);
    }

    #[test]
    fn a_flood_is_made_to_wait() {
        flood("", "showboard\n");
        flood("genmove b\n", "name\n");
        flood("genmove b\n", &format!("set_game {}\n", "x".repeat(1_000_000)));
        flood("ugi\ngo infinite\n", "isready\n");
        flood("nboard 2\n", "ping 1\nhint 4\n");
    }

    #[test]
    fn a_table_that_cannot_be_had_is_an_error() {
        let confined = || {
            let mut shell = Command::new("sh");
            shell.args(["-c", "ulimit -v 2000000; exec \"$0\" --hash 4096 --level 1", BINARY]);
            Client::attach(shell.stdin(Stdio::piped()).stdout(Stdio::piped()))
        };
        let mut client = confined();
        client.send("genmove b");
        let reply = client.gtp_reply();
        assert!(reply.starts_with('?') && reply.contains("4096"), "{reply}");
        assert_eq!(client.gtp("gogui-rules_side_to_move"), "black");

        let mut client = confined();
        let (said, chosen) = client.ask_until("ugi\ngo", "bestmove ");
        assert!(said.last().unwrap().starts_with("info string error: ") && chosen == "d3");
        let (said, _) = client.ask_until("setoption name Hash value 1\ngo", "bestmove ");
        assert!(said.iter().all(|line| line.starts_with("info depth")), "{said:?}");
    }
}
