//! Seeded round trips and damage, for every reader.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;
use crate::board::testing::{every_game, random_move, random_position, seeded};
use crate::board::{Move, Position};
use crate::game::Game;
use crate::record::{Note, Output};

const WRITERS: [Output; 4] =
    [Output::Transcript(Rules::STANDARD), Output::Ggf, Output::Sgf, Output::Pgn];

/// Up to `length` moves, of which the last places a disc.
fn random_record(rng: &mut ChaCha8Rng, start: Position, length: usize) -> Record {
    let mut record = Record::from(Game::new(start));
    loop {
        let now = record.game().position();
        if now.is_over() || (record.game().turns().len() >= length && !ends_in_pass(&record)) {
            return record;
        }
        record.replay(random_move(rng, &now), Note::default()).unwrap();
    }
}

fn ends_in_pass(record: &Record) -> bool {
    record.game().moves().last() == Some(Move::Pass)
}

fn awkward_name(rng: &mut ChaCha8Rng) -> String {
    let pieces =
        ["]", "[", "\\", "\"", "\"]", ";)", "(;GM[", "B[f5]", "{", "#", "é", "山", "1-0", " "];
    format!("a{}z", (0..4).map(|_| *pieces.choose(rng).unwrap()).collect::<String>())
}

fn written(output: Output, records: &[Record]) -> String {
    records.iter().map(|record| output.format(record).unwrap() + "\n").collect()
}

/// The formats that only other code writes, for games from the standard start.
fn foreign_files(records: &[Record]) -> [Vec<u8>; 3] {
    let words = |record: &Record| Vec::from_iter(record.game().moves().map(|at| at.to_string()));
    let quest = |record| {
        let moves = words(record).into_iter().map(|word| json!({"m": word.replace("pass", "-")}));
        format!("{:#}\n", json!({"position": {"moves": Vec::from_iter(moves)}}))
    };
    let stored = |record: &Record| {
        let game = json!({
            "version": 1, "id": 1, "pair": 1, "black": "a", "white": "b", "margin": 0, "end": "time",
            "start": record.game().start().to_string(), "moves": words(record),
            "seconds": [0.5], "scores": [null, -2.0],
        });
        format!("{game}\n")
    };
    let transcripts = written(WRITERS[0], records);
    [
        records.iter().map(quest).collect::<String>().into(),
        records.iter().map(stored).collect::<String>().into(),
        wthor(&Vec::from_iter(transcripts.lines())),
    ]
}

fn standard_records(rng: &mut ChaCha8Rng, lengths: impl Iterator<Item = usize>) -> Vec<Record> {
    lengths.map(|length| random_record(rng, Position::start(Rules::STANDARD), length)).collect()
}

#[test]
fn every_format_gives_back_what_was_written() {
    let mut rng = seeded(11);
    for rules in every_game() {
        let mut originals = Vec::new();
        for round in 0..40 {
            let empties = if round % 2 == 0 { 64 } else { rng.random_range(0..60) };
            let (start, length) =
                (random_position(&mut rng, rules, empties), rng.random_range(0..99));
            let mut record = random_record(&mut rng, start, length);
            [record.black.name, record.white.name, record.event] =
                [(); 3].map(|()| awkward_name(&mut rng));
            record.date = "2024.05.01".into();
            record.result = Some(f64::from(2 * rng.random_range(-8..=8)));
            originals.push(record);
        }
        for output in WRITERS.into_iter().chain([Output::Obf(None)]) {
            let copies =
                read_from(Box::new(io::Cursor::new(written(output, &originals))), rules.set);
            assert_eq!(copies.len(), originals.len(), "{output:?} {rules:?}");
            for (copy, original) in copies.into_iter().map(Result::unwrap).zip(&originals) {
                match output {
                    Output::Sgf | Output::Pgn => assert_eq!(&copy, original),
                    Output::Obf(_) => assert_eq!(copy.game().start(), original.game().position()),
                    _ => assert_eq!(copy.game(), original.game()),
                }
            }
        }
    }
}

#[test]
fn games_in_the_formats_that_are_only_read_come_back() {
    let originals = standard_records(&mut seeded(12), 1..100);
    for file in foreign_files(&originals) {
        assert_eq!(read(file), Vec::from_iter(written(WRITERS[0], &originals).lines()));
    }
}

#[test]
fn a_transcript_may_be_wrapped_at_any_width() {
    let originals = standard_records(&mut seeded(13), (0..200).map(|_| 99));
    for width in [1, 2, 3, 5, 10, 40] {
        let wrapped = |line: &str| {
            let squares = line.as_bytes().chunks(2).map(|square| str::from_utf8(square).unwrap());
            Vec::from_iter(squares)
                .chunks(width)
                .map(|row| row.join(" ") + "\n")
                .collect::<String>()
        };
        for line in written(WRITERS[0], &originals).lines() {
            check(&wrapped(line).repeat(2), &[line; 2]);
        }
    }
}

#[test]
fn a_name_cannot_break_its_line() {
    let mut record = only("f5");
    record.black.name = "a\n(;GM[2])\r[Event \"\"]\u{1b}[2J\u{202e}".into();
    for output in WRITERS {
        let text = output.format(&record).unwrap();
        check(&text, &["f5"]);
        assert!(!text.contains(['\r', '\u{1b}', '\u{202e}']));
    }
}

#[test]
fn damage_gives_printable_errors_or_games_that_can_be_written() {
    let mut rng = seeded(14);
    let mut originals = standard_records(&mut rng, [3, 20].into_iter());
    let mut files = Vec::from(foreign_files(&originals));
    let start = random_position(&mut rng, Rules::STANDARD, 30);
    originals.push(random_record(&mut rng, start, 4));
    originals[0].black.name = "é\\]山".into();
    files.extend(WRITERS.map(|output| written(output, &originals).into_bytes()));
    files.push(format!("Title\n1. f5 d6\n2. c3\n{start}; A1:+2;\n").into());
    for file in files.iter().cycle().take(20_000) {
        let mut bytes = file.clone();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..5) {
                0 => bytes[at] = rng.random(),
                1 => bytes.insert(at, *b"()[]{};\\\"\n-0".choose(&mut rng).unwrap()),
                2 => bytes.truncate(at + 1),
                3 => _ = bytes.splice(at..at, "“é".bytes()),
                _ => _ = bytes.drain(at + 1..bytes.len().min(at + 9)),
            }
        }
        crate::fuzzing::records(&bytes);
    }
}
