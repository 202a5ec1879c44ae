//! What only Windows asks of the program.

use std::fs;

use crate::server::client::Client;
use crate::support::{command, finish, run};

#[test]
fn wildcards_are_expanded_since_no_shell_does_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, moves) in [("game-1.txt", "f5d6"), ("game-2.txt", "f5f6"), ("other.txt", "f5f4")] {
        fs::write(folder.path().join(name), moves).unwrap();
    }
    let mut analyze = command("analyze game-* --level 1 --json");
    assert_eq!(finish(analyze.current_dir(&folder), b"").json().len(), 2);
}

#[test]
fn a_late_nboard_quit_ends_a_search_for_a_move() {
    let mut client = Client::nboard("");
    client.ask_until("set depth 60\ngo\nrules", "rules");
    std::thread::sleep(std::time::Duration::from_secs(2));
    client.send("quit");
    client.process.assert_exits();
}

#[test]
fn nul_takes_an_output() {
    let folder = tempfile::tempdir().unwrap();
    for args in [
        "convert - --to pgn --out NUL",
        "convert - --to sgf --out nul --log NUL",
        "analyze - --level 1 --html NUL",
    ] {
        finish(command(args).current_dir(&folder), b"f5d6\n").success();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{args}");
    }
    // Results that are to be resumed need a file, here as with `/dev/null`.
    run("solve --size 4 --out NUL").assert_fails(1, "not a plain file");
}
