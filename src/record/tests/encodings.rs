//! Bytes as editors save them.

use encoding_rs::{BIG5, EUC_JP, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::*;

const POSITION: &str = "-----OX--XO----- X;";

fn saved(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into()
}

#[test]
fn every_encoding_and_line_ending_reads_alike() {
    let sample = "% café\n-----OX--XO----- X; B1:-10;\n\nf5d6 # two moves\nf5z9\n\
                  [Black \"Zoë\"]\n1. c4\n(;GM[2]\nPB[Zoë];B[dc])";
    let clean = records(sample);
    check(sample, &[POSITION, "f5d6", "in, game 3, line 5: move 2 (\"z9\") is not a", "c4", "d3"]);
    for ending in ["\n", "\r\n", "\r"] {
        let text = sample.replace('\n', ending);
        let mut saved = vec![text.chars().map(|latin| latin as u8).collect()];
        for text in [format!("\u{feff}{text}{ending}"), text] {
            let orders = [u16::to_le_bytes, u16::to_be_bytes];
            saved.extend(orders.map(|order| text.encode_utf16().flat_map(order).collect()));
            saved.push(text.into_bytes());
        }
        for (bytes, step) in saved.iter().flat_map(|bytes| [1, 3, 999].map(|step| (bytes, step))) {
            let source = Trickle(io::Cursor::new(bytes.clone()), step);
            assert_eq!(read_from(Box::new(source), RuleSet::default()), clean);
        }
    }
}

#[test]
fn names_come_out_right_in_the_encodings_that_players_use() {
    let western = [
        "Zoë",
        "José",
        "Müller",
        "O’Neil",
        "François",
        "Søren",
        "Åke",
        "Muñoz",
        "Gaël",
        "João",
        "Hélène",
        "Björn",
        "Niccolò",
        "Émile",
    ];
    // The last byte of 能 is a backslash, and that of 江 is a closing bracket.
    let japanese = ["山田太郎", "田中 能", "江口一郎", "タカハシ", "佐藤", "高橋", "鈴木花子"];
    let mut wrong = Vec::new();
    for (encoding, names) in
        [(WINDOWS_1252, &western[..]), (SHIFT_JIS, &japanese), (WINDOWS_1251, &["Иван Петров"])]
    {
        for name in names {
            for text in [
                format!("[Black \"{name}\"]\n1. f5"),
                format!("(;GM[Othello]PB[{name}]B[f5];)"),
                format!("black,moves\n{name},f5"),
            ] {
                let found = only(saved(&text, encoding)).black.name;
                wrong.extend((found != *name).then_some((name, found)));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn each_sgf_game_is_read_in_the_encoding_that_it_names() {
    let games = [(BIG5, "王"), (SHIFT_JIS, "能"), (EUC_JP, "林"), (GBK, "李"), (WINDOWS_1251, "Я")];
    let game = |(encoding, name): (&'static Encoding, &str)| {
        saved(&format!("(;GM[2]PB[{name}]\nCA[{}];B[fe])\n", encoding.name()), encoding)
    };
    let names = records(games.map(game).concat()).into_iter().map(|it| it.unwrap().black.name);
    assert!(names.eq(games.map(|(_, name)| name)));
    assert_eq!(only(saved("  (;CA[SJIS]PB[林];B[fe])", SHIFT_JIS)).black.name, "林");
    assert_eq!(only("\u{feff}(;CA[GBK]PB[é];B[fe])").black.name, "é");
    assert_eq!(only("[Black \"é (;CA[GBK]\"]\nf5").black.name, "é (;CA[GBK]");
}

#[test]
fn the_first_name_may_come_late_in_a_long_file() {
    let text = "f5d6\n".repeat(50_000) + "[Black \"山田太郎\"]\nf5";
    assert_eq!(records(saved(&text, SHIFT_JIS)).pop().unwrap().unwrap().black.name, "山田太郎");
}

#[test]
fn joined_files_may_mix_utf8_and_latin1() {
    let game = |name: &str| format!("[Black \"{name}\"]\n1. f5 *\n");
    let bytes = [game("José").into(), saved(&game("Müller"), WINDOWS_1252), game("青木").into()];
    for step in [1, 999] {
        let source = Trickle(io::Cursor::new(bytes.concat()), step);
        let games = read_from(Box::new(source), RuleSet::default());
        let names = Vec::from_iter(games.into_iter().map(|it| it.unwrap().black.name));
        assert_eq!(names, ["José", "Müller", "青木"]);
    }
}
