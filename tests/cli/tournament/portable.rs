//! Matches that need no shell, and so run on Windows too.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use super::{Arena, BINARY, DUEL, QUICK, assert_played_out, moves};

#[test]
fn a_program_is_found_here_in_its_folder_and_behind_a_space() {
    let arena = Arena::new();
    let [spaced, here, inner] = ["Program Files/my engine", "here", "inner/there"].map(|name| {
        let file = arena.path(&format!("{name}{EXE_SUFFIX}"));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::hard_link(BINARY, &file).or_else(|_| fs::copy(BINARY, &file).map(drop)).unwrap();
        file
    });
    let name = |file: &std::path::Path| file.file_name().unwrap().display().to_string();
    let whole = shell_words::quote(spaced.to_str().unwrap()).into_owned();
    for keys in [whole, name(&here), format!("{} dir=inner", name(&inner)), "here".into()] {
        let engine = format!("cmd={keys} args='--hash 1' proto=ugi depth=1");
        arena.summary(&format!("match --engine {engine} --engine {QUICK} --games 2 --strict"));
    }
}

#[test]
#[cfg(windows)]
fn a_report_expands_wildcards_where_no_shell_does() {
    let arena = Arena::new();
    for shard in [1, 2] {
        arena.summary(&format!("match {DUEL} --games 4 --shard {shard}/2 --out shard-{shard}"));
    }
    assert_eq!(arena.summary("report shard-*")["games"], 4);
}

#[test]
fn every_protocol_plays_through_passes_and_tells_of_its_search() {
    let arena = Arena::new();
    for (number, keys) in [
        "proto=nboard",
        "proto=cassio",
        "proto=edax",
        "proto=edax tc=100",
        "proto=edax tc=100+1",
        "proto=edax move-time=100",
        "proto=xboard tc=100+1",
        "proto=xboard move-time=100",
    ]
    .into_iter()
    .enumerate()
    {
        let engine = format!("--engine name=it cmd='outflank -t 1 --hash 1' depth=2 {keys}");
        let args = format!("{engine} {DUEL} --gauntlet --games 2 --seed 1 --out {number}");
        arena.summary(&format!("match {args}"));
        let games = arena.games(&[&number.to_string()]);
        assert_played_out(&games, "");
        assert!(games.iter().any(|game| moves(game).contains(&"pass")));
        let game = &games[0];
        assert!(game["scores"][10].is_f64() && game["nodes"][10].is_u64(), "{keys}: {game}");
        assert_eq!(game["depths"][10], 2, "{keys}");
        assert!(game["variations"][10].as_str().unwrap().starts_with(moves(game)[10]));
    }
}
