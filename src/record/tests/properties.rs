//! Seeded round trips and damage, for every reader.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;
use crate::board::testing::{every_game, random_move, random_position, seeded};
use crate::board::{Move, Position, Size};
use crate::game::Game;
use crate::record::{Note, Output};

const WRITERS: [Output; 5] =
    [Output::Transcript(Rules::STANDARD), Output::Ggf, Output::Sgf, Output::Pgn, Output::Csv];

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
    let pieces = [
        "]", "[", "\\", "\"", "\"]", ";)", "(;GM[", "B[f5]", "{", "#", "é", "山", "1-0", " ", ",",
        ";=", "'",
    ];
    format!("a{}z", (0..4).map(|_| *pieces.choose(rng).unwrap()).collect::<String>())
}

fn written(output: Output, records: &[Record]) -> String {
    let games = records.iter().map(|record| output.format(record).unwrap());
    output.header().into_iter().chain(games).map(|text| text + "\n").collect()
}

fn score_sheet(record: &Record) -> String {
    let mut cells = vec!["  ".to_owned(); 64];
    for (number, square) in (1..).zip(record.game().moves().filter_map(Move::square)) {
        cells[square.index()] = format!("{number:2}");
    }
    (1..)
        .zip(cells.chunks(8))
        .map(|(label, row)| format!("{label} |{}|\n", row.join("|")))
        .collect()
}

/// A position in each of the forms that take several lines or fields.
fn drawings(position: &Position) -> [String; 6] {
    let (text, width) = (position.to_string(), position.rules().size.width());
    let (cells, side) = (&text[..width * width], position.side());
    let rows =
        Vec::from_iter(cells.as_bytes().chunks(width).map(|row| str::from_utf8(row).unwrap()));
    let spaced = |(index, row): (usize, &&str)| format!("{}{}\n", index + 1, row.replace("", " "));
    let labelled = || rows.iter().enumerate().map(spaced);
    [
        format!("{}\n{side}\n", rows.join("\n")),
        format!(
            "{side} to play\n{}",
            String::from_iter(labelled()).replace('X', "●").replace('O', "○")
        ),
        format!("{}\nto move: {side}\n", String::from_iter(labelled().rev()).replace('-', ".")),
        format!("{cells}\n{side}\nA problem\n"),
        format!("no. 7,\"{}\",{side},12\n", cells.to_lowercase()),
        format!("{} {}\n", cells.replace('X', "0").replace('O', "1"), side as u8),
    ]
}

/// The formats that only other code writes, for games from the standard start.
fn foreign_files(records: &[Record]) -> [Vec<u8>; 8] {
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
    let egaroucid = |record: &Record| {
        let node = |at: Position| {
            let [own, other] = [at.board().player, at.board().opponent].map(u64::reverse_bits);
            let node =
                json!({"board_player": own, "board_opponent": other, "player": at.side() as u8});
            ((64 - at.empties()).to_string(), node)
        };
        let nodes = record.game().placings().map(|(at, _)| at).chain([record.game().position()]);
        format!("{:#}\n", serde_json::Value::from_iter(nodes.map(node)))
    };
    let move_a_row = |(id, record): (usize, &Record)| {
        let row = |(number, (side, played, _))| format!("{id};{number};{side};{played};0.5\r\n");
        (1..).zip(record.moves()).map(row).collect::<String>()
    };
    let transcripts = written(WRITERS[0], records);
    let each_line = |form: fn(&str) -> String| transcripts.lines().map(form).collect::<String>();
    [
        records.iter().map(egaroucid).collect::<String>().into(),
        records.iter().map(score_sheet).collect::<String>().into(),
        ("game;no;colour;move;eval\n".to_owned()
            + &String::from_iter(records.iter().enumerate().map(move_a_row)))
            .into(),
        each_line(|line| format!("7\t\"Lee, Ann\"\t{line}\tBo\n")).into(),
        each_line(|line| format!("Grey Otter {line} (a line) resigns\n")).into(),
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
                    Output::Sgf | Output::Pgn | Output::Csv => assert_eq!(&copy, original),
                    Output::Obf(_) => assert_eq!(copy.game().start(), original.game().position()),
                    _ => assert_eq!(copy.game(), original.game()),
                }
            }
        }
    }
}

#[test]
fn games_in_the_formats_that_are_only_read_come_back() {
    let originals = standard_records(&mut seeded(12), 2..100);
    for file in foreign_files(&originals) {
        assert_eq!(read(file), Vec::from_iter(written(WRITERS[0], &originals).lines()));
    }
}

#[test]
fn a_position_comes_back_from_every_way_of_drawing_it() {
    let mut rng = seeded(15);
    for rules in Size::ALL.map(Rules::standard) {
        for empties in 0..60 {
            let position = random_position(&mut rng, rules, empties);
            for text in drawings(&position) {
                check(&format!("{text}\n{text}"), &[&format!("{position};")[..]; 2]);
            }
        }
    }
}

#[test]
fn a_line_may_be_cut_at_any_column() {
    let transcripts = written(WRITERS[0], &standard_records(&mut seeded(16), (0..20).map(|_| 99)));
    for width in 3..80 {
        let cut = |line: &str| {
            let parts = line.as_bytes().chunks(width).map(|part| str::from_utf8(part).unwrap());
            parts.map(|part| format!("> {part}\r\n")).collect::<String>()
        };
        check(
            &String::from_iter(transcripts.lines().map(cut)),
            &Vec::from_iter(transcripts.lines()),
        );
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
        let text = written(output, std::slice::from_ref(&record));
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
    files.extend(drawings(&start).map(String::into_bytes));
    files.push(format!("Title\n1. f5 d6\n2. c3\n{start}; A1:+2;\n").into());
    for file in files.iter().cycle().take(20_000) {
        let mut bytes = file.clone();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..5) {
                0 => bytes[at] = rng.random(),
                1 => bytes.insert(at, *b"()[]{};\\\"\n-0,|\t".choose(&mut rng).unwrap()),
                2 => bytes.truncate(at + 1),
                3 => _ = bytes.splice(at..at, "“é".bytes()),
                _ => _ = bytes.drain(at + 1..bytes.len().min(at + 9)),
            }
        }
        crate::fuzzing::records(&bytes);
    }
}

#[test]
fn variations_survive_sgf_and_leave_the_game_as_it_is() {
    let mut rng = seeded(11);
    for rules in (0..10).flat_map(|_| every_game()) {
        let length = rng.random_range(1..70);
        let mut record = random_record(&mut rng, Position::start(rules), length);
        let mut lines = vec![record.game().clone()];
        for _ in 0..rng.random_range(0..8) {
            let mut line = lines.choose(&mut rng).unwrap().clone();
            line.truncate(rng.random_range(0..=line.turns().len()));
            for _ in 0..rng.random_range(1..30) {
                if !line.position().is_over() {
                    line.play(random_move(&mut rng, &line.position())).unwrap();
                }
            }
            record.variations.add(&line, &lines[0]);
            lines.push(line);
        }
        let text = written(Output::Sgf, std::slice::from_ref(&record));
        let again =
            read_from(Box::new(io::Cursor::new(text.clone())), rules.set).remove(0).unwrap();
        assert_eq!((again.game(), &again.variations.fault), (record.game(), &None), "{text}");
        for (one, other) in [(&record, &again), (&again, &record)] {
            for line in one.variations.lines() {
                assert!(other.variations.lines().iter().any(|it| it.starts_with(line)), "{text}");
            }
        }
    }
}
