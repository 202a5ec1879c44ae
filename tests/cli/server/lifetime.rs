//! Starting, interrupting, pondering, logging and leaving.

use std::process::{Command, Stdio};

use super::client::{Client, wait_until};
use super::referee::{Referee, START};
use crate::support::{command, finish, quoted, run, run_with_input};

/// Searches with these options end only when they are cut short.
const FOR_EVER: &str = "--hash 8 --level 60 --move-time 100000";

fn is_first_move(word: &str) -> bool {
    Referee::new(START).allows(word)
}

#[test]
fn the_first_line_or_an_option_picks_the_protocol() {
    let version = Client::start("").gtp("version");
    for (args, input, reply) in [
        ("", "\n\nname", "= Outflank\n\n"),
        ("", "\nnboard 2\n", &format!("set myname Outflank {version}\n")),
        ("-nboard -q", "ping 1\n", "pong 1\n"),
        ("--protocol ugi", "isready\n", "readyok\n"),
        ("gtp -nobook -l 1 -n 1", "ugi\n", "? unknown command\n\n"),
        ("", "", ""),
    ] {
        let finished = run_with_input(args, input);
        assert_eq!(finished.stderr, "");
        assert_eq!(finished.success(), reply);
    }
    run("--protocol usi").assert_fails(2, "gtp, nboard, ugi, cassio, edax and xboard");
}

#[test]
fn ugi_starts_with_one_thread_unless_told_otherwise() {
    for (args, threads) in [("", 1), ("--threads 3", 3)] {
        let greeting = run_with_input(args, "ugi\n").success();
        assert!(greeting.contains(&format!("Threads type spin default {threads} ")), "{greeting}");
    }
}

#[test]
fn the_end_of_input_waits_for_the_work_that_was_asked() {
    let reply = run_with_input("--book none --move-time 0.05", "genmove b").success();
    assert!(is_first_move(reply.trim_start_matches("= ").trim_end()), "{reply}");
    let replies = run_with_input("", "ugi\ngo depth 7\ngo depth 8\n").success();
    assert_eq!(replies.matches("bestmove").count(), 2);
    assert!(replies.contains("info depth 8 "), "{replies}");
    let replies = run_with_input("", "nboard 2\nset depth 7\nhint 1\ngo\n").success();
    assert!(replies.contains(" 0 7\n") && replies.contains("\n=== "), "{replies}");
}

#[test]
fn the_end_of_input_cuts_endless_work_short() {
    let mut client = Client::ugi("");
    client.ask_until("go infinite", "info");
    assert!(is_first_move(client.close().last().unwrap().trim_start_matches("bestmove ")));

    let mut client = Client::start("--ponder --level 60 --move-time 0.01");
    client.gtp("genmove b");
    assert_eq!(client.close(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_closed_stdout_ends_a_silent_search() {
    use std::io::{BufRead, BufReader, Write};

    use super::client::Process;

    for close_stdin in [false, true] {
        let mut process = Process::start(&mut command(FOR_EVER));
        process.0.stdin.as_mut().unwrap().write_all(b"name\ngenmove b\n").unwrap();
        let first = BufReader::new(process.0.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "= Outflank");
        process.0.stdin.take_if(|_| close_stdin);
        process.assert_exits();
    }
}

#[test]
fn quit_does_not_wait_for_the_search_or_the_end_of_input() {
    for (mut client, search) in
        [(Client::ugi(FOR_EVER), "go"), (Client::nboard(FOR_EVER), "hint 4")]
    {
        client.ask(search);
        client.send("quit");
        client.process.assert_exits();
    }
}

#[test]
fn a_gtp_interrupt_ends_the_search_and_keeps_the_order() {
    let mut client = Client::start(FOR_EVER);
    client.send("1 genmove b\n2 name\n# interrupt");
    assert!(is_first_move(client.gtp_reply().trim_start_matches("=1 ")));
    assert_eq!(client.gtp_reply(), "=2 Outflank");
}

#[test]
fn a_ping_ends_the_work_before_it_and_not_the_work_behind_it() {
    let mut client = Client::nboard(FOR_EVER);
    for work in ["hint 4", "go", "move f5\nanalyze\nhint 1\ngo"] {
        client.send(format!("set depth 60\n{work}"));
        let (before, _) = client.ask_until("set depth 5\nping 7\ngo", "pong 7");
        let answers = before.iter().filter(|line| line.starts_with("===")).count();
        assert_eq!(answers, work.matches("go").count());
        let (after, _) = client.until("===");
        assert!(after[0].ends_with(" 0 5"), "{after:?}");
    }
}

#[test]
fn a_solved_infinite_search_keeps_its_move_until_it_is_stopped() {
    let mut client = Client::ugi("--size 4");
    client.send("go infinite");
    while !client.line().contains("certainty exact") {}
    for _ in 0..20 {
        let (before, _) = client.ask_until("isready", "readyok");
        assert!(before.iter().all(|line| line.starts_with("info")), "{before:?}");
    }
    client.ask_until("stop", "bestmove ");
    assert_eq!(client.ask("stop\nisready"), "readyok");
}

#[test]
fn pondering_lasts_until_the_opponent_moves() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let logged = |text| std::fs::read_to_string(&log).unwrap().contains(text);
    let mut client = Client::ugi(&format!("--ponder --log {}", quoted(&log)));
    let (_, ours) = client.ask_until("go movetime 10", "bestmove ");
    wait_until("pondering", || logged("pondering on"));
    client.ask(&format!("position startpos moves {ours}\nquery p1turn"));
    assert!(!logged("pondering has ended"));
    let theirs = &Referee::replay(&ours).1.moves()[0];
    client.send(format!("position startpos moves {ours} {theirs}"));
    wait_until("the end of pondering", || logged("pondering has ended"));
}

#[test]
fn logs_go_to_their_file_and_to_stderr_but_never_to_stdout() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let mut logging = command(&format!("--level 1 --log {}", quoted(&log)));
    let finished = finish(logging.env("RUST_LOG", "trace"), b"genmove b\n");
    let reply = finished.stdout.trim_end();
    assert!(is_first_move(reply.trim_start_matches("= ")), "{reply}");
    for text in [&std::fs::read_to_string(&log).unwrap(), &finished.stderr] {
        let parts = ["< genmove b", "searched", &format!("> {reply}")];
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    }
    run(&format!("--log {}", quoted(folder.path()))).assert_fails(1, "--log");
}

#[test]
#[ignore = "needs script, from Debian's bsdutils"]
fn a_terminal_is_told_in_one_line_what_is_awaited() {
    let folder = tempfile::tempdir().unwrap();
    let mut script = Command::new("script");
    script.stdin(Stdio::piped()).stdout(Stdio::piped());
    script.args(["-qec", "\"$ENGINE\" 2>notice", "/dev/null"]).current_dir(&folder);
    let mut terminal = Client::attach(script.env("ENGINE", crate::support::BINARY));
    terminal.ask_until("name", "= Outflank");
    let notice = std::fs::read_to_string(folder.path().join("notice")).unwrap();
    assert!(notice.starts_with("Waiting for gtp") && notice.lines().count() == 1, "{notice}");
}
