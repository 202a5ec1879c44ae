use std::time::Duration;

use rand::Rng;

use super::*;
use crate::board::testing::{every_game, random_move, random_position, seeded};
use crate::board::{Color, Move, RuleSet, Size};
use crate::game::{Clock, Game};
use crate::record::{Note, Player, Record};

const SMALL: &str = "1 (;GM[othello]PB[Zoë]PW[]TI[5:00//2:00]TW[1:00:00/3]TY[4k]KB[A1]RE[-2,5:r]\
                     BO[4 ---- -O*- -*O- ---- *]B[b1//7.5] W[A1/-1,25/5.0E-1]B[A2/junk/-3];)";

fn read(text: &str) -> Result<Record, String> {
    parse(text, RuleSet::default()).map_err(|error| error.to_string())
}

#[test]
fn names_result_clocks_and_notes_are_read() {
    let record = read(SMALL).unwrap();
    assert_eq!((record.black.name.as_str(), record.result), ("Zoë", Some(-2.5)));
    assert_eq!(record.game().start().rules().size, Size::Four);
    let left = |color| record.clock(color).unwrap().remaining.as_secs_f64();
    assert_eq!((left(Color::Black), left(Color::White)), (292.5, 3602.5));
    assert!(format(&record).ends_with("]B[B1//7.500]W[A1/-1.25/0.500]B[A2];)"));
}

#[test]
fn a_missing_or_zero_clock_is_no_clock() {
    for text in ["(;GM[Othello];)", "(;TI[0];)", "(;TI[0:00//2:00];)", "(;TI[1e999];)"] {
        assert_eq!(read(text).unwrap().clock(Color::Black), None, "{text}");
    }
}

#[test]
fn a_pass_may_be_left_out() {
    let record = read("(;B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]W[e3//2];)").unwrap();
    let last: Vec<_> = record.moves().skip(8).collect();
    assert_eq!(last[0], (Color::Black, Move::Pass, Note::default()));
    assert_eq!(last[1].2.time, Some(Duration::from_secs(2)));
}

#[test]
fn each_refusal_names_its_cause() {
    for (text, cause) in [
        ("f5d6", "expected (; at \"f5d6\""),
        ("(;GM[Othello]B[f5", "expected ] at \"B[f5\""),
        ("(;GM[Othello]B[f5]", "expected a tag or ;)"),
        ("(;GM[Chess];)", "\"GM[Chess]\" is not supported"),
        ("(;TY[8a];)", "\"TY[8a]\" is not supported"),
        ("(;TY[88];)", "\"TY[88]\" is not supported"),
        ("(;BO[10 --- *];)", "\"BO[10]\" is not supported"),
        ("(;BO[8 -----O*--*O----- *];)", "4x4 but the size is 8"),
        ("(;B[f5]W[z9/1/2];)", "move 2 (\"z9\") is not a square"),
        ("(;B[d3]W[d4];)", "move 2 (d4) is illegal"),
        ("(;B[f5]B[d6];)", "move 2 (d6) is given to black"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_written_game_reads_back() {
    let mut rng = seeded(4);
    for (round, rules) in (0..10).flat_map(|round| every_game().map(move |rules| (round, rules))) {
        let mut record = Record::from(Game::new(random_position(&mut rng, rules, 60 - 6 * round)));
        while !record.game().position().is_over() {
            let eval = rng.random_bool(0.5).then(|| f64::from(rng.random_range(-256..256)) / 4.0);
            let time = rng.random_bool(0.5).then(|| Duration::from_millis(rng.random_range(0..99)));
            let played = random_move(&mut rng, &record.game().position());
            record.replay(played, Note { eval, time }).unwrap();
        }
        let clock = Some(Clock::new(Duration::from_secs(4000), Duration::from_millis(50)));
        record.black = Player { name: "Émile (2)".into(), clock, ..Player::default() };
        record.white.clock = clock.filter(|_| round % 2 == 0);
        record.result = Some(record.game().position().black_margin().into());
        assert_eq!(parse(&format(&record), rules.set), Ok(record));
    }
}

#[test]
fn a_name_cannot_add_a_tag() {
    let mut record = read("(;;)").unwrap();
    record.black.name = "a]B[f5];)\n".into();
    let copy = read(&format(&record)).unwrap();
    assert_eq!((copy.black.name.as_str(), copy.moves().count()), ("a_B_f5__)_", 0));
}

#[test]
fn a_damaged_game_is_refused_or_can_be_written_again() {
    let mut rng = seeded(5);
    for _ in 0..5000 {
        let mut bytes = SMALL.as_bytes().to_vec();
        bytes[rng.random_range(0..SMALL.len())] = rng.random();
        if let Ok(record) = read(&String::from_utf8_lossy(&bytes)) {
            assert_eq!(read(&format(&record)).unwrap().game(), record.game());
        }
    }
}

#[test]
fn decimals_print_as_the_standard_library_prints_them() {
    let mut rng = seeded(6);
    for _ in 0..2000 {
        let value = f64::from(rng.random_range(-9999..9999) >> rng.random_range(0..14)) / 100.0;
        for places in [2, 3] {
            let mut fast = String::new();
            write::push_decimal(&mut fast, value, places);
            assert_eq!(fast, format!("{value:.places$}"));
        }
    }
}

#[test]
fn a_move_under_a_mistyped_tag_is_an_error() {
    let error = parse("(;GM[Othello]TY[8]B[f5]W[d6]BB[c3];)", RuleSet::default()).unwrap_err();
    assert!(error.to_string().contains("BB[c3]"), "{error}");
    assert!(parse("(;GM[Othello]PB[a1]TY[8]B[f5]C[d6];)", RuleSet::default()).is_ok());
}
