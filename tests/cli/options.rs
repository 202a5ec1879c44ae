//! The conventions that every subcommand keeps.

use crate::support::{command, finish, run};

#[test]
fn a_bad_value_is_bad_usage_and_says_what_is_allowed() {
    for (option, message) in [
        ("--size 10", "4, 6 and 8"),
        ("--rules anti", "edge-capture,no-pass"),
        ("--cpu mmx", "portable, avx2"),
        ("--threads 0", "1..="),
        ("--hash 99999999999999", "1..="),
        ("--level 61", "0..=60"),
        ("--skill 21", "0..=20"),
        ("--move-time nan", "seconds from 0"),
        ("--move-time 1e300", "seconds from 0"),
        ("--variety=-1", "discs from 0"),
    ] {
        run(&format!("perft 1 {option}")).assert_fails(2, message);
    }
}

#[test]
fn shared_options_stand_before_or_after_the_command() {
    for args in ["--size 4 -n 1 --json perft 3", "perft 3 --size 6 --size 4 -t 1 --json"] {
        assert_eq!(run(args).json()[2]["leaves"], 44);
    }
}

#[test]
fn a_closed_stdout_ends_the_program_quietly() {
    for args in ["perft 60", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = finish(command(args).stdout(writer), b"");
        assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""), "{args}");
    }
}
