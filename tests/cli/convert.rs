//! `outflank convert`, and the other commands that read games.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Finished, command, finish, quoted, run, run_with_input, shared};

const GAMES: &str = "f5d6c3\nd3c3b3b2f5a3a1c1e3\n";

fn piped(input: &str, format: &str) -> String {
    run_with_input(&format!("convert - --to {format}"), input).success()
}

fn converted(path: &Path, format: &str) -> String {
    run(&format!("convert {} --to {format}", quoted(path))).success()
}

fn run_in(folder: &TempDir, args: &str, input: &str) -> Finished {
    finish(command(args).current_dir(folder), input.as_bytes())
}

#[test]
fn each_format_is_written_as_its_readers_expect() {
    let game = "[Black \"Ann\"]\n[Result \"20-44\"]\n1. D3 C3 B3 B2 F5 A3 A1 C1 E3";
    assert_eq!(piped(game, "transcript"), "d3c3b3b2f5a3a1c1e3\n");
    assert_eq!(
        piped(game, "ggf"),
        "(;GM[Othello]PC[Outflank]PB[Ann]PW[]RE[-24.00]TI[0:00]TY[8]\
         BO[8 ---------------------------O*------*O--------------------------- *]\
         B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]B[PA]W[E3];)\n"
    );
    assert_eq!(
        piped(game, "sgf"),
        "(;GM[2]FF[4]CA[UTF-8]SZ[8]PB[Ann]RE[W+24]\n\
         ;B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];W[ec])\n"
    );
    assert_eq!(
        piped(game, "pgn"),
        "[Event \"?\"]\n[Date \"?\"]\n[Black \"Ann\"]\n[White \"?\"]\n[Result \"20-44\"]\n\n\
         1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. -- e3 20-44\n\n"
    );
    assert_eq!(piped("b1a1", "obf --size 4 --empties 11"), "-X---XX--XO----- O;\n");
    assert_eq!(piped("b1a1", "transcript --size 4"), "b1a1\n");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_converted() {
    let finished = run_with_input("convert - --to transcript", format!("f5f6\nf5d6a1\n{GAMES}"));
    finished.assert_fails(1, "standard input, game 2, line 2: move 3 (a1) is illegal");
    assert_eq!(finished.stdout, format!("f5f6\n{GAMES}"));
}

#[test]
fn what_cannot_be_done_is_said() {
    let short = run_with_input("convert - --to obf --empties 55", GAMES);
    assert!(short.stderr.contains("left out 1"), "{short:?}");
    assert_eq!(short.success().lines().count(), 1);
    run("convert - --to ggf").assert_fails(1, "holds no games");
    run("convert - --to ggf --empties 20").assert_fails(2, "goes with --to obf");
    run("convert src --to ggf").assert_fails(1, "a folder with no games.jsonl");
    run_with_input("convert - --to ggf --size 6", "(;SZ[4])")
        .assert_fails(1, "4x4 but the size is 6");
}

#[test]
fn an_output_file_is_replaced_whole_or_not_at_all() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "f5\n").unwrap();
    run_in(&folder, "convert - --to transcript --out out", "z9").assert_fails(1, "not a square");
    run_in(&folder, "convert ./out --to pgn --out out", "").assert_fails(2, "is an input");
    run_in(&folder, "convert - --to pgn --out no/out", "f5").assert_fails(1, "cannot write no/out");
    assert_eq!(fs::read_to_string(&out).unwrap(), "f5\n");
    assert_eq!(run_in(&folder, "convert - --to transcript --out out", GAMES).success(), "");
    assert_eq!(fs::read_to_string(&out).unwrap(), GAMES);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = TempDir::new().unwrap();
    let formats = ["transcript", "ggf", "sgf", "pgn", "csv", "obf"];
    let own = formats.map(|format| (format, piped(&GAMES.repeat(400), format)));
    let foreign = [
        ("transcript", "F5 D6 C3\r\n".to_owned()),
        ("ggf", "1 (;GM[othello]PC[Edax]B[F5];)".into()),
        ("sgf", "(;FF[4]SZ[8];B[fd])".into()),
        ("pgn", "\u{feff}[Site \"PlayOK\"]\r\n\r\n1. f5 d6".into()),
        ("obf", "-----OX--XO----- X; B1:-10;\n".into()),
        ("", "f5d6\nand my notes on it\n".into()),
        ("", "f5d6 # my best game\n".into()),
        ("", "black,white,moves,notes\nAnn,Bo,f5d6,a fine game\n".into()),
        ("", "[Event \"Chess\"]\n\n1. e4 e5 2. Nf3 *".into()),
        ("", "(;GM[1]SZ[19];B[pd])".into()),
        ("", "Outflank book\n\0\0\u{1}".into()),
    ];
    for (kind, content) in own.into_iter().chain(foreign) {
        for format in formats {
            fs::write(folder.path().join("out"), &content).unwrap();
            let run =
                |more| run_in(&folder, &format!("convert - --to {format} --out out {more}"), "c4");
            let held = || fs::read_to_string(folder.path().join("out")).unwrap();
            if format != kind {
                run("").assert_fails(2, "--force overrides this");
                assert_eq!(held(), content);
            }
            run(if format == kind { "" } else { "--force" }).success();
            assert_eq!(held(), piped("c4", format));
        }
    }
}

#[test]
fn standard_input_is_never_replaced() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("y");
    fs::write(&path, "F5D6\n").unwrap();
    let mut convert = command("convert - --to transcript --out y --force");
    let ended =
        convert.current_dir(&folder).stdin(fs::File::open(&path).unwrap()).output().unwrap();
    assert_eq!((ended.status.code(), fs::read(path).unwrap()), (Some(2), b"F5D6\n".into()));
}

#[test]
fn several_files_and_a_folder_become_one_table() {
    let folder = TempDir::new().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("ggs")).unwrap();
    write("ggs/2.ggf", &piped("d3", "ggf"));
    write("ggs/1.ggf", &piped("c4", "ggf"));
    write("ggs/login.json", "{}");
    write("a.pgn", "[Black \"=1+1\"]\n[White \"Lee, Ann\"]\n[Result \"0-1\"]\nf5");
    assert_eq!(
        run_in(&folder, "convert a.pgn ggs --to csv", "").success(),
        "black,white,event,round,date,result,margin,ending,komi,dealt,start,moves\n\
         '=1+1,\"Lee, Ann\",,,,0-1,,,,,,f5\n,,,,,*,,,,,,c4\n,,,,,*,,,,,,d3\n"
    );
    write("ggs/0.PGN", &piped("f5", "pgn"));
    write("ggs/1.sgf", &piped("e6", "sgf"));
    write("ggs/more.txt", "f5d6");
    let mixed = run_in(&folder, "convert a.pgn ggs --to transcript", "");
    assert!(mixed.stderr.contains("more.txt: a folder stands for"), "{mixed:?}");
    assert_eq!(mixed.success(), "f5\nf5\nc4\ne6\nd3\n");
    assert_eq!(run_in(&folder, "analyze ggs -l 1", "").stderr.matches("more.txt").count(), 1);
    run_in(&folder, "convert ggs --to sgf --out ggs/1.sgf", "").assert_fails(2, "is an input");
    write("ggs/3.ggf", "(;GM[Othello]B[a1];)");
    run_in(&folder, "convert ggs --to csv", "").assert_fails(1, "3.ggf, game 1, line 1");
    run_in(&folder, "convert ggs --to ggf --out ggs/1.ggf", "").assert_fails(2, "is an input");
    run_in(&folder, "convert a.pgn none --to csv --out out", "")
        .assert_fails(1, "cannot read none");
    assert!(!folder.path().join("out").exists());
}

#[test]
fn the_encoding_may_be_named() {
    let name = |args| {
        let game = b"(;GM[2]CA[UTF-8]PB[\xa3\xf3d\x9f];B[fe])";
        run_with_input(&format!("convert - --to sgf {args}"), game)
    };
    assert!(name("--encoding Windows-1250").success().contains("PB[Łódź]"));
    name("--encoding klingon").assert_fails(2, "a name such as");
}

#[test]
fn every_kept_file_gives_its_games_however_it_is_saved() {
    let cases = Path::new("tests/cli/records");
    let expected: Value =
        serde_json::from_slice(&fs::read(cases.join("expected.json")).unwrap()).unwrap();
    for (name, due) in
        expected.as_object().unwrap().iter().filter(|(name, _)| !name.ends_with("egbk3"))
    {
        let (path, is_ambiguous) =
            (cases.join(name), name.contains("aside") || name.contains("then-a-move"));
        let (list, format, ending) = match due.get("games") {
            Some(games) => (games, "transcript", "\n"),
            None => (&due["positions"], "obf", ";\n"),
        };
        let lines = String::from_iter(
            list.as_array().unwrap().iter().flat_map(|it| [it.as_str().unwrap(), ending]),
        );
        let bytes = fs::read(&path).unwrap();
        let mut saved = vec![bytes.clone()];
        if let Ok(text) = String::from_utf8(bytes).map(|text| text.replace('\r', "")) {
            saved.extend([
                format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
                text.replace('\n', "\r").into(),
                format!("From the club\n{text}\n\n").into(),
                text.trim_end().into(),
            ]);
            if !name.ends_with("json") {
                saved.extend([text.to_uppercase().into(), text.to_lowercase().into()]);
            }
            if !name.ends_with("pgn") && !is_ambiguous {
                saved.push(text.replace('\n', "\n\n").into());
            }
        }
        for (variation, bytes) in saved.into_iter().enumerate() {
            let finished = run_with_input(&format!("convert - --to {format}"), bytes);
            match is_ambiguous {
                true => finished.assert_fails(1, "may be"),
                false => assert!(
                    finished.status == Some(0) && finished.stdout == lines,
                    "{name} {variation} {finished:?}"
                ),
            }
        }
        for (key, tag) in [("black", "Black"), ("white", "White"), ("pgn_result", "Result")] {
            let Some(value) = due.get(key).map(|it| it.get(0).unwrap_or(it)) else { continue };
            assert!(converted(&path, "pgn").contains(&format!("[{tag} {value}]")), "{name} {tag}");
        }
        if let Some(result) = due["sgf_result"].as_str() {
            assert!(converted(&path, "sgf").contains(&format!("RE[{result}]")));
        }
        if let Some(dealt) = due.get("dealt_moves") {
            assert!(converted(&path, "csv").contains(&format!(",{dealt},,")));
        }
    }
}

#[test]
fn no_output_replaces_the_games_of_the_folder_being_read() {
    let folder = TempDir::new().unwrap();
    let games = folder.path().join("games.jsonl");
    fs::write(&games, GAMES).unwrap();
    run_in(&folder, "convert . --to pgn --out games.jsonl", "").assert_fails(2, "is an input");
    run_in(&folder, "analyze . -l 0 --html games.jsonl", "").assert_fails(2, "a file of its own");
    assert_eq!(fs::read_to_string(&games).unwrap(), GAMES);
}

#[test]
fn a_closed_stdout_ends_the_conversion_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let finished = finish(command("convert - --to ggf").stdout(writer), GAMES.as_bytes());
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_match_folder_is_read_under_its_own_rules() {
    let folder = Path::new("tests/cli/tournament/version-1");
    let ggf = converted(folder, "ggf");
    assert_eq!(ggf, converted(&folder.join("games.jsonl"), "ggf"));
    let last = ggf.lines().nth(2).unwrap();
    assert!(last.contains("PB[deep]PW[gtp]RE[+64.00:r]") && last.ends_with("B[E3/3.00/0.003];)"));
    run(&format!("convert {} --to ggf --rules no-pass", quoted(folder)))
        .assert_fails(1, "need --rules standard");
}

#[test]
fn wthor_names_are_found_beside_the_games_in_either_case() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, games, body: &[u8], length: usize| {
        let mut bytes =
            [&[20, 24, 5, 1, games, 0, 0, 0, 2 - 2 * games, 0, 0, 0, 8, 0, 0, 0], body].concat();
        bytes.resize(16 + length, 0);
        fs::write(folder.path().join(name), bytes).unwrap();
    };
    let tags = || run_in(&folder, "convert games.txt --to sgf", "").success();
    write("games.txt", 1, &[0, 0, 1, 0, 9, 0, 32, 32, 56], 68);
    assert!(tags().contains("SZ[8]RE[0]\n;B[fe]"));
    let notes = || run_in(&folder, "convert games.txt games.txt --to sgf", "").stderr;
    assert_eq!(notes().matches("no WTHOR.JOU and WTHOR.TRN").count(), 1);
    write("wthor.jou", 0, &[&[0; 20][..], b"Zo\xeb"].concat(), 40);
    write("WTHOR.TRN", 0, b"Open", 52);
    assert!(tags().contains("SZ[8]PB[Zoë]EV[Open]RE[0]"));
    assert_eq!(notes(), "");
}

#[test]
fn solve_takes_the_last_position_of_a_game_in_any_format() {
    for format in ["ggf", "sgf", "pgn"] {
        let games = piped("b1\nb1a1", &format!("{format} --size 4"));
        let solutions = run_with_input("solve - --json --hash 1", games).json();
        assert_eq!((solutions.len(), &solutions[0]["position"]), (2, &"-X---XX--XO----- O".into()));
    }
}

#[test]
fn loadsgf_sets_up_a_game_that_can_be_taken_back() {
    let folder = TempDir::new().unwrap();
    let game = piped("b1c1d3a1a3", "sgf --size 4");
    fs::write(folder.path().join("my game.sgf"), game).unwrap();
    fs::write(folder.path().join("bad.sgf"), "(;B[aa])").unwrap();
    let after = |commands: &str| {
        let replies = run_in(&folder, "", &format!("{commands}\nshowboard\n")).success();
        replies.trim_end().rsplit("\n\n").next().unwrap().to_owned()
    };
    let played = "boardsize 4\nplay b b1\nplay w c1";
    assert_eq!(after("loadsgf my game.sgf 3"), after(played));
    assert_eq!(after("loadsgf \"my game.sgf\"\nundo\nundo\nundo"), after(played));
    assert_eq!(after("loadsgf my game.sgf 1"), after("boardsize 4"));
    assert_eq!(after(&format!("{played}\nloadsgf bad.sgf\nloadsgf -")), after(played));
    let refusal = run_in(&folder, "", "loadsgf bad.sgf\n").success();
    assert!(
        refusal.starts_with("? cannot load file: bad.sgf, game 1, line 1: move 1"),
        "{refusal}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_wthor_game_survives_every_format() {
    for (year, count) in [(1980, 160), (2024, 2891)] {
        let file = shared(&format!("data/games/WTH_{year}.wtb"));
        let (transcripts, sgf) = (converted(&file, "transcript"), converted(&file, "sgf"));
        assert_eq!(transcripts.lines().count(), count);
        assert!(piped(&transcripts, "transcript") == transcripts);
        for format in ["ggf", "sgf", "pgn"] {
            let text = converted(&file, format);
            assert!(piped(&text, "transcript") == transcripts, "{format}");
            assert!(piped(&text, format) == text, "{format}");
            // SGF holds the names, the event, the date and the result.
            assert!(piped(&text, "sgf") == sgf, "{format}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_pgn_holds_the_same_games_as_wthor() {
    let [pgn, wthor] = ["pgn", "wtb"].map(|kind| {
        let text = converted(&shared(&format!("data/games/WTH_1980.{kind}")), "pgn");
        let is_shared = |line: &&str| !line.starts_with("[Perfect") && !line.starts_with("[Event");
        Vec::from_iter(text.lines().filter(is_shared).map(str::to_owned))
    });
    assert_eq!(pgn.len(), wthor.len());
    pgn.iter().zip(&wthor).for_each(|(pgn, wthor)| assert_eq!(pgn, wthor));
}

#[test]
#[ignore = "needs ../shared"]
fn the_files_of_servers_and_sites_read() {
    for (name, games, last_moves) in [
        ("games/server.ggf", 12, ""),
        ("games/server-mixed.ggf", 3, "g7h8"),
        ("games/playok.pgn", 1, "a7a8h7h8b1a1"),
        ("games/playok-xot.pgn", 1, "b8a8"),
        ("games/flyordie.pgn", 1, "h7g8"),
        ("openings/xot.txt", 10_784, ""),
    ] {
        let file = shared(&format!("data/{name}"));
        let transcripts = converted(&file, "transcript");
        assert_eq!(transcripts.lines().count(), games, "{name}");
        assert!(transcripts.trim_end().ends_with(last_moves), "{name}");
        for format in ["ggf", "sgf", "pgn"] {
            assert!(piped(&converted(&file, format), "transcript") == transcripts, "{name}");
        }
    }
}

#[test]
#[cfg(unix)]
fn writing_to_a_redirected_stream_keeps_what_it_holds() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("all");
    fs::write(&path, "kept\n").unwrap();
    let stream = fs::File::options().append(true).open(&path).unwrap();
    finish(command("convert - --to transcript --out /dev/stdout").stdout(stream), b"f5\n")
        .success();
    assert_eq!(fs::read_to_string(path).unwrap(), "kept\nf5\n");
}
