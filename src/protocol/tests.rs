//! Round trips, other programs' spellings, and arbitrary input.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use proptest::prelude::*;
use proptest::string::string_regex;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::board::{Color, Move};

/// The grammars, as patterns that generate lines the way we write them.
fn written(pattern: &str) -> impl Strategy<Value = String> + use<> {
    let pattern = pattern
        .replace("<n>", "(0|[1-9][0-9]{0,5})")
        .replace("<depth>", "[1-5][0-9]?")
        .replace("<color>", "(black|white)")
        .replace("<move>", "([a-h][1-8]|pass)")
        .replace("<timed>", r"<MOVE>(/<eval>|/(<eval>)?/<time>)?")
        .replace("<MOVE>", "([A-H][1-8]|PA)")
        .replace("<eval>", r"(-?[1-6][0-9]?\.[0-9]{2})")
        .replace("<time>", r"[0-9]\.[0-9]{3}");
    string_regex(&pattern).unwrap()
}

fn reprinted<T: FromStr<Err = SyntaxError> + Display>(line: &str) -> String {
    line.parse::<T>().unwrap().to_string()
}

fn random_words() -> impl Strategy<Value = String> {
    written(concat!(
        "(play|time_left|time_settings|komi|boardsize|=|\\?|===|set|move|hint|search|analysis|",
        "nodestats|go|position|setoption|info|option|bestmove|\\PC{0,4})",
        "( {1,2}(b|<color>|<move>|<timed>|-?[0-9]{1,30}|1e308|nan|-inf|game|depth|movetime|p1time|",
        "fen|startpos|moves|name|value|type|score|cp|pv|100%|\\PC{0,3})){0,6}",
    ))
}

#[test]
fn a_long_time_keeps_its_last_millisecond() {
    for line in ["go p2inc 8888888110", "go movetime 31535999999"] {
        assert_eq!(reprinted::<ugi::Command>(line), line);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn gtp_round_trips(
        command in written(concat!(
            "play <color> <move>|(reg_)?genmove <color>|boardsize <n>|komi <n>|set_game Othello|",
            "time_settings <n> <n> <n>|time_left <color> <n> <n>|known_command [a-z]+|undo|name",
        )),
        reply in written("[=?](<n>)? ([a-z]+( [a-z]+)?)?\n"),
    ) {
        prop_assert_eq!(reprinted::<gtp::Command>(&command), command);
        prop_assert_eq!(reprinted::<gtp::Reply>(&reply), reply);
    }

    #[test]
    fn nboard_round_trips(
        command in written(concat!(
            "nboard <n>|set game \\(;[A-Z ]+;\\)|set depth <depth>|set contempt <n>|move <timed>|",
            "ping <n>|go|hint <n>|analyze|learn|rules|quit",
        )),
        reply in written(concat!(
            "=== <timed>|(search|book) <MOVE>{1,9} <eval> 0 (<depth>(@<depth>%)?|100%W?)|pong <n>|",
            "analysis <n> <eval>|nodestats <n> <time>|status( [a-z]+)?|set myname [a-z]+|learned|",
            "rules (standard|no-pass)",
        )),
    ) {
        prop_assert_eq!(reprinted::<nboard::Command>(&command), command);
        prop_assert_eq!(reprinted::<nboard::Reply>(&reply), reply);
    }

    #[test]
    fn ugi_round_trips(
        command in written(concat!(
            "u[gc]i|isready|uginewgame|stop|quit|query (p1turn|gameover|result|rules)|",
            "setoption name [A-Z]{1,4}( value [a-z]+)?|",
            "position (startpos|fen [XO-]{16} [XO])( moves( <move>){1,9})?|",
            "go( p1time <n>)?( p2time <n>)?( p1inc <n>)?( p2inc <n>)?( movetime <n>)?",
            "( movestogo <n>)?( depth <depth>)?( nodes <n>)?( infinite)?( searchmoves c4( f5)?)?",
        )),
        reply in written(concat!(
            "id (name|author) [a-z]+|option name [A-Z]{1,3} type check|u[gc]iok|readyok|",
            "bestmove <move>|response [a-z]+|info string [a-z]+|info( depth <depth>)?",
            "( certainty (book|estimate|<depth>%|outcome|exact))?",
            "( multipv <n>)?( score cp -?<depth>)?( nodes <n>)?( nps <n>)?( time <n>)?",
            "( pv( <move>){1,9})?",
        )),
    ) {
        prop_assert_eq!(reprinted::<ugi::Command>(&command), command);
        prop_assert_eq!(reprinted::<ugi::Reply>(&reply), reply);
    }

    #[test]
    fn any_line_is_understood_or_refused(line in random_words()) {
        crate::fuzzing::lines(line.as_bytes());
    }

    #[test]
    fn a_cassio_search_is_read_only_when_whole(
        words in written(r"[XO-]{16} ?[XO] {1,3}<eval> <eval> <n> <n>"),
        kept in 0..70_usize,
    ) {
        let read = |words| format!("ENGINE-PROTOCOL  midgame-search {words}").parse();
        let Ok(cassio::Command::Search(search)) = read(&words[..]) else { panic!("{words}") };
        prop_assert!(search.position.len() == 17 && search.precision <= 100);
        let cut = &words[..kept.min(words.rfind(' ').unwrap())];
        prop_assert!(read(cut).is_err(), "{}", cut);
    }
}

#[test]
fn the_first_line_picks_the_protocol() {
    for (protocol, lines) in [
        (Some("nboard"), &["nboard 2"][..]),
        (Some("ugi"), &["ugi", " uci"]),
        (Some("cassio"), &["ENGINE-PROTOCOL init"]),
        (Some("xboard"), &["xboard", "protover 2"]),
        (Some("gtp"), &["1 name", "name", "play b f5", "genmove", "boardsize 8"]),
        (Some("edax"), &["mode 3", "setboard X", "play f5d6", "F5", "go", "set level deep"]),
        (None, &["  ", "# note", "undo", "version", "quit", "play b z9", "frobnicate"]),
    ] {
        for line in lines {
            let picked = ServerProtocol::detect(line).map(|picked| picked.to_string());
            assert_eq!(picked.as_deref(), protocol, "{line}");
        }
    }
}

#[test]
fn gtp_requests_keep_their_id_and_lose_their_comment() {
    let request = gtp::Request::parse("007 PLAY W Pass # stuck").unwrap();
    assert_eq!(request.id.as_deref(), Some("007"));
    assert_eq!(request.command, Ok(gtp::Command::Play(Color::White, Move::Pass)));
    assert_eq!(gtp::Request::parse("  # nothing"), None);
    let refusal = gtp::Request::parse("play green d3").unwrap().command.unwrap_err();
    assert_eq!(refusal.to_string(), "syntax error: expected a colour, found \"green\"");
}

#[test]
fn every_listed_gtp_command_is_known() {
    for name in gtp::command_names() {
        assert_ne!(name.parse::<gtp::Command>(), Err(SyntaxError::Unknown), "{name}");
    }
}

#[test]
fn a_move_survives_whatever_follows_it() {
    for (line, expected) in [
        ("=== H4//1.04", "=== H4//1.040"),
        ("=== f5 -1.00 0.0", "=== F5/-1.00/0.000"),
        ("=== pass", "=== PA"),
        ("=== C3/-1,25/5.0E-3", "=== C3/-1.25/0.005"),
        ("=== C3/nan/-7", "=== C3//0.000"),
        ("search F5-D6-PA -0.001 0 12 nice", "search F5D6PA 0.00 0 12"),
    ] {
        assert_eq!(reprinted::<nboard::Reply>(line), expected);
    }
    assert_eq!(reprinted::<nboard::Command>("f5"), "move F5");
    assert_eq!(reprinted::<ugi::Reply>("bestmove 0000 ponder d6"), "bestmove pass");
    assert_eq!(
        reprinted::<ugi::Reply>(
            "info seldepth 9 depth 3 score cd -250 lowerbound pv f5 hashfull 1"
        ),
        "info depth 3 score cp -250 pv f5"
    );
}

#[test]
fn pasted_openings_are_one_list_of_moves() {
    assert_eq!(
        reprinted::<ugi::Command>("position fen startpos moves f5 moves D6 0000"),
        "position startpos moves f5 d6 pass"
    );
}

#[test]
fn absurd_numbers_are_cut_to_size() {
    let line = "go btime -5 wtime 1e300 depth 99999999999999999999999";
    let Ok(ugi::Command::Go(go)) = line.parse() else { panic!("{line}") };
    let remaining = |side| go.limits(side).clock.unwrap().remaining;
    assert_eq!(remaining(Color::Black), Duration::ZERO);
    assert_eq!(remaining(Color::White), Duration::from_secs(31_536_000));
    assert_eq!(go.depth, Some(u8::MAX));
}
