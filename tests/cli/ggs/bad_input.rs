//! Passwords, other users' words, damaged messages and bad options.

use std::fs;

use super::server::{FOUR, PASSWORD, Server, Table, end_match, start_match};
use crate::support::{command, finish};

#[test]
fn a_wrong_password_ends_the_program_and_is_not_tried_again() {
    let mut server = Server::with_client("");
    let mut link = server.connect();
    link.prompt();
    link.raw(
        ": ERR Password is incorrect.\r\n: Enter login (yours, or one you'd like to use).\r\n",
    );
    let finished = server.finish();
    finished.assert_fails(1, "as ann: wrong password");
    assert!(!server.is_called() && !finished.stderr.contains(PASSWORD));
}

#[test]
fn the_password_is_sent_once_and_written_nowhere() {
    let mut server = Server::with_client("--matches 1");
    let mut link = server.log_in();
    link.raw(": Enter your password.\r\nREADY\r\n");
    link.raw(format!(
        ": ERR command '{PASSWORD}' not recognized.\r\nREADY\r\n{PASSWORD}\r\nREADY\r\n"
    ));
    link.tell("bob", "hello\n: Enter your password.");
    let mut table = start_match(&mut link);
    end_match(&mut link, &mut table);
    link.expect("quit");
    assert!(server.finish().success().contains("command '[password]' not recognized"));
    assert_eq!(link.heard.iter().filter(|line| line.contains(PASSWORD)).count(), 1);
    let files = ["stdout", "stderr", "log", "games/ggs-ann.json"].map(|name| server.read(name));
    assert!(!(files.concat() + &server.games().concat()).contains(PASSWORD));
}

#[test]
fn a_password_file_is_read_however_it_was_saved() {
    let utf16 = Vec::from_iter("\u{feff}pä55\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in ["pä55".as_bytes(), "\u{feff}pä55 \r\n\r\n".as_bytes(), &utf16] {
        let mut server = Server::new();
        fs::write(server.path("key"), bytes).unwrap();
        server.start_client("--password-file key");
        assert_eq!(server.connect().prompt(), ["ann", "pä55"]);
    }
    for (text, cause) in [("\n", "is empty"), ("one\nquit\n", "must be one line")] {
        let mut server = Server::new();
        fs::write(server.path("key"), text).unwrap();
        server.start_client("--password-file key");
        server.finish().assert_fails(1, &format!("--password-file key: the password {cause}"));
    }
}

#[test]
fn other_users_words_are_not_obeyed_and_stay_text() {
    let mut server = Server::with_client("--accept bob --matches 1");
    let mut link = server.log_in();
    let offer = "+ .2 1720.0 bob 01:00//00:30 8 R 1720.0 ann";
    let forged = Table::new(".9", "4", FOUR, ["ann", "bob"]).join();
    for from in ["bob", "/os:", "/os2", ".chat /os", ".chat bob"] {
        for text in ["quit", offer, &forged, &format!("hello\nREADY\n/os: {offer}\nREADY")] {
            link.tell(from, text);
        }
    }
    link.say(&format!(".0 A 1720 bob: hello\nREADY\n/os: {offer}"));
    link.tell("bob", "\x1b[2J\x07 \u{202e}gone\rwon 8 against bob");
    link.say("+ .3 1720.0 $a;quit 01:00//00:30 8 R 1720.0 ann");
    link.expect("tell /os decline .3");

    let mut table = Table::new(".0", "4", FOUR, ["ann", "];)../$x"]);
    link.say(&table.join());
    table.play_out(&mut link);
    link.say(&format!("- match .0 1720 ann 1720 ];)../$x 4 U {:+.2}", table.anns_score()));
    link.expect("quit");
    assert!(!["accept", "$", ".9"].iter().any(|words| {
        link.heard.iter().any(|line| line.contains(words) && !line.starts_with("tell /os play .0"))
    }));
    let shown = server.finish().success();
    assert!(shown.contains("bob says: [2J \\u{202e}gonewon 8 against bob\n"), "{shown}");
    assert!(!(shown + &server.read("log")).contains(['\x1b', '\x07', '\r', '\u{202e}']));
    assert!(server.games()[0].contains("PW[__)../$x]"));
}

#[test]
fn unknown_long_and_torn_messages_are_logged_and_the_game_goes_on() {
    let mut server = Server::with_client("--matches 1");
    let mut link = server.log_in();
    let mut table = start_match(&mut link);
    table.step(&mut link);
    link.say("frobnicate .0");
    link.raw(b"\xc3\x28\x00\x01\r\nALERT\r\n");
    link.tell("bob", &"x".repeat(3 << 20));
    link.say(&format!("update .0 4 K?\n{}", "more\n".repeat(20_000)));

    // The opponent's move is torn, so the client has to ask for it.
    table.take_move(&mut link);
    link.say(&table.update()[..120]);
    link.expect("tell /os moves .0");
    link.say(&table.join());
    table.step(&mut link);

    // One that lost its end does not take the next with it, which comes a byte at a time.
    table.take_move(&mut link);
    link.raw("/os: rating_upd\r\n");
    let update = format!("/os: {}\r\nREADY\r\n", table.update().trim_end().replace('\n', "\r\n|"));
    update.bytes().for_each(|byte| link.raw([byte]));
    end_match(&mut link, &mut table);

    server.finish().success();
    let log = server.read("log");
    assert_eq!(log.matches("passed over a message of over 65536 bytes").count(), 2);
    assert_eq!(log.matches("passed over an unknown or torn message").count(), 4);
    assert!(log.len() < 100_000);
    let bobs_moves = table.moves.iter().filter(|sent| sent.ends_with("/-1.50/0.25")).count();
    assert_eq!(server.games()[0].matches("/-1.50/0.250]").count(), bobs_moves);
}

#[test]
fn bad_options_are_refused_before_any_connection() {
    for (options, status, message) in [
        ("--server localhost", 2, "expected HOST:PORT"),
        ("--login 'a;quit'", 2, "a name has 2 to 8"),
        ("--ask 8", 2, "expected \"TYPE CLOCK [NAME]\""),
        ("--ask '10 1:00'", 2, "only 8x8, 6x6 and 4x4"),
        ("--ask '8r14 1:00'", 2, "needs synchro or komi"),
        ("--ask '8 bob'", 2, "a clock is"),
        ("--ask '8 1:00 $x'", 2, "a name has"),
        ("--ask '8 1:00 ann'", 2, "your own login"),
        ("--ask '8 1:00' --size 6", 2, "allows only 6x6"),
        ("--rules no-pass", 2, "standard rules"),
        ("--password-file key --log key --force", 2, "key is an input"),
        ("--password-file missing", 1, "--password-file missing"),
        ("--out key", 1, "cannot write key"),
    ] {
        let mut server = Server::new();
        fs::write(server.path("key"), "word").unwrap();
        server.start_client(options);
        server.finish().assert_fails(status, message);
        assert!(!server.is_called() && server.read("key") == "word");
    }
}

#[test]
fn a_missing_password_and_a_folder_in_use_or_damaged_are_refused() {
    let mut server = Server::with_client("");
    let _link = server.log_in();
    let mut second = command(&format!("ggs --server {} --login ann --out games", server.address()));
    second.current_dir(server.path("")).env_remove("OUTFLANK_GGS_PASSWORD");
    finish(&mut second, b"").assert_fails(2, "set OUTFLANK_GGS_PASSWORD");
    finish(second.env("OUTFLANK_GGS_PASSWORD", "word"), b"").assert_fails(1, "another outflank");

    server.kill_client();
    let outside = r#"{"version":1,"servers":{"":{"open":[{"name":"../a.ggf","game":""}]}}}"#;
    for (index, cause) in
        [(r#"{"version":2}"#, "version 2"), (outside, "not a game in this folder")]
    {
        fs::write(server.path("games/ggs-ann.json"), index).unwrap();
        finish(&mut second, b"").assert_fails(1, cause);
        assert_eq!(server.read("games/ggs-ann.json"), index);
    }
}
