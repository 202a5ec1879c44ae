//! Standing in for Edax: its console, its flags and its files.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::client::{Client, Process};
use super::referee::{Referee, START};
use crate::support::{BINARY, command, finish, quoted, run, run_with_input};

/// For white, b7 draws, g8 and h2 lose by 2, c8 by 4 and c7 by 22.
const ENDGAME: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
const MUST_PASS: &str = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";

/// What the quiet console prints for a script, without its prompts and empty lines.
fn said(args: &str, script: &str) -> Vec<String> {
    let stdout = run_with_input(&format!("-edax -q -h 16 -n 1 -l 2 {args}"), script).success();
    stdout.lines().filter(|line| !["", ">"].contains(line)).map(Into::into).collect()
}

/// The cells of the last board that a script is shown, with `X` for black.
fn cells_after(script: &str) -> String {
    let stdout = run_with_input("-edax -h 16 -l 1", script).success();
    let rows = stdout.rsplit("BLACK").next().unwrap().lines().skip(1).take(8);
    let cells: String = rows.flat_map(|row| row[2..17].split(' ')).collect();
    cells.replace('*', "X").replace('.', "-")
}

fn cells_of(transcript: &str) -> String {
    Referee::replay(transcript).1.cells().into()
}

/// The program under the name of an Edax, with `folder` as its working folder.
fn renamed(folder: &Path, args: &str) -> Command {
    let program = folder.join(format!("wEdax-x64{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(BINARY, &program).ok();
    #[cfg(windows)]
    fs::copy(BINARY, &program).ok();
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Reads as the scripts do that wait for the prompt.
fn up_to_the_prompt(process: &mut Process) -> String {
    let (stdout, mut text, mut byte) = (process.0.stdout.as_mut().unwrap(), String::new(), [0]);
    while !text.ends_with('>') {
        stdout.read_exact(&mut byte).unwrap();
        text.push(byte[0].into());
    }
    text
}

#[test]
fn a_script_that_waits_for_the_prompt_gets_it() {
    let folder = tempfile::tempdir().unwrap();
    for mut command in [
        command("-q -eval-file missing.dat -book-file missing.dat --level 2 -book-randomness 10"),
        command("--protocol edax -q -l 2"),
        command("-q -level 2"),
        command("-mode 3 -verbose 0 -l 2"),
        renamed(folder.path(), "-q -l 2"),
    ] {
        let mut process = Process::start(&mut command);
        assert_eq!(up_to_the_prompt(&mut process), ">");
        process.0.stdin.as_mut().unwrap().write_all(b"d3\n").unwrap();
        assert_eq!(up_to_the_prompt(&mut process), "\n\nYou play D3\n>");
    }
}

#[test]
fn the_first_line_picks_the_console_or_leaves_it() {
    assert_eq!(run_with_input("-q -l 1", "mode 3\ngo\n").success(), ">\n>\n\nEdax plays F5\n>");
    for (first, reply) in [("name", "= Outflank"), ("ugi", "ugiok"), ("protover 2", "feature ")] {
        let mut process = Process::start(&mut command("-q -level 2"));
        up_to_the_prompt(&mut process);
        let mut stdout = process.0.stdout.take().unwrap();
        writeln!(process.0.stdin.take().unwrap(), "{first}").unwrap();
        let text = std::io::read_to_string(&mut stdout).unwrap();
        assert!(text.lines().any(|line| line.starts_with(reply)), "{text}");
    }
}

#[test]
fn edaxs_flags_hold_under_every_protocol() {
    let flags = "-level 3 -n-tasks 1 -h 20 -book-usage off -ponder off -eval-file missing.dat \
                 -book-file missing.dat -move-time 1:00 -game-time 1:00:00";
    for (protocol, script, expected) in [
        ("-gtp", "genmove b", "= "),
        ("-nboard", "go", " 0 3\n"),
        ("--protocol ugi", "ugi", "Hash type spin default 27 "),
        ("-xboard", "post\ngo", "\n 3 "),
        ("-cassio", "ENGINE-PROTOCOL init", "ready."),
    ] {
        let finished = run_with_input(&format!("{flags} {protocol}"), script);
        assert_eq!(finished.stderr, "");
        assert!(finished.success().contains(expected), "{protocol}");
    }
    // Without its clock, this search would never end.
    assert!(run_with_input("-gtp -l 60 -game-time 1", "genmove b").success().starts_with("= "));
    assert!(run("-h").success().contains("Usage:"));
    run("-level deep").assert_fails(2, "-level: syntax error: expected a whole number");
    run("-book-usage").assert_fails(2, "expected on or off");
    run("--depth 5 solve").assert_fails(2, "a command takes only -level");
    run("-count games 5").assert_fails(2, "outflank perft");
}

#[test]
fn the_engine_plays_whole_games_by_itself() {
    let lines = said("-mode 2 -repeat 2 -auto-quit on", "");
    let (mut referee, mut games) = (Referee::new(START), 0);
    for line in lines {
        let played = line.rsplit_once("Edax plays ").unwrap().1;
        referee.play(&played.replace("PS", "pass"));
        if referee.result().is_some() {
            (referee, games) = (Referee::new(START), games + 1);
        }
    }
    assert_eq!((games, referee.cells()), (2, &START[..64]));
}

#[test]
fn in_modes_0_and_1_it_replies_unasked_and_takes_back_two_moves() {
    let mut client = Client::start("-edax -q -l 2");
    let (_, first) = client.ask_until("mode 1", "Edax plays ");
    assert_eq!(first, "F5");
    let (_, second) = client.ask_until("d6", "Edax plays ");
    assert!(Referee::replay("f5d6").1.allows(&second));
    assert_eq!(client.ask_until("undo\nf4", "You play ").1, "F4");
}

#[test]
fn each_command_leaves_the_board_that_it_should() {
    let rows = "......../......../......../...ob.../...bb*../......../......../........ w";
    for (script, transcript) in [
        ("f5\nP@d6\nundo\nu\nredo", "f5"),
        ("play f5 D6c3\nundo", "f5d6"),
        ("play f5d6\nundo\nf6\nredo", "f5f6"),
        ("play f5d6\ninit", ""),
        (&format!("setboard {rows}\nd6\nnew"), "f5"),
        ("play f5d6\nundo\nrotate 180\nredo", "c4e3"),
        ("play f5d6\nsymmetry 4", "e6f4"),
        ("force f5f6e6\nc4\ngo\ngo", "c4c3d3"),
    ] {
        assert_eq!(cells_after(script), cells_of(transcript), "{script}");
    }
    assert_eq!(said("", &format!("setboard {MUST_PASS}\nhint 2\ngo")), ["Edax plays PS"]);
    assert!(!said("-vv", &format!("setboard {MUST_PASS}\ngo")).concat().contains("depth"));
    assert_eq!(said("", "play d3c3b3d2e1d6d7e3f4\nhint\ngo"), ["*** Game Over ***"]);
}

#[test]
fn a_bad_line_gets_one_warning_and_leaves_the_game() {
    let overlong = "f5 ".repeat(1 << 19);
    let no_side = format!("setboard {}", &ENDGAME[..64]);
    let bad = ["a1", "pass", "play d6a1", "play d6é", "force a1", "setboard", &no_side, "mode 7"];
    let more =
        ["hint x", "rotate 45", "load missing.txt", "solve -", "save x.png", "bench", &overlong];
    for line in bad.into_iter().chain(more) {
        let script = format!("f5\n{line}\n");
        let stderr = run_with_input("-edax", &script).stderr;
        assert!(stderr.starts_with("\nWARNING: ") && stderr.lines().count() == 2, "{stderr}");
        assert_eq!(cells_after(&script), cells_of("f5"), "{stderr}");
    }
}

#[test]
fn a_tool_that_is_not_offered_names_a_command_that_exists() {
    let book = ["deviate", "store", "new", "merge", "save", "show", "info", "check", "fix"];
    let lines = book.map(|action| format!("book {action}\n")).concat();
    let warnings = run_with_input("-edax", lines + "base unique\nobftest\nperft\nbench").stderr;
    let advice = Vec::from_iter(warnings.split("; use \"outflank ").skip(1));
    assert_eq!(advice.len(), 13, "{warnings}");
    for words in advice {
        run(&format!("{} --help", words.split('"').next().unwrap())).success();
    }
}

#[test]
fn a_hint_has_a_row_for_each_move_in_edaxs_columns() {
    let rows = said("", &format!("level 60\nsetboard {ENDGAME}; B7:+0;\nhint 60"));
    let scores = Vec::from_iter(rows.iter().map(|row| &row[..12]));
    let expected = ["+00", "-02", "-02", "-04", "-22"].map(|score| format!("    7   {score} "));
    assert_eq!(scores, expected);
    for row in &rows {
        assert!(row[28..41].trim().parse::<u64>().is_ok() && row.len() == 79, "{row}");
        assert!(Referee::new(ENDGAME).allows(&row[53..55]), "{row}");
    }
    let depths = |args| {
        Vec::from_iter(said(args, "level 5\nhint").iter().map(|row| row[..6].trim().to_owned()))
    };
    assert!(depths("-vv").contains(&"1".into()) && !depths("-vv -noise 4").contains(&"1".into()));
    assert_eq!(depths(""), ["5"]);
    assert!(run_with_input("-q -depth 3", "hint").success().contains("\n    3  "));
}

#[test]
fn quit_waits_for_a_piped_search_and_stop_does_not() {
    assert!(said("", "level 11\nhint\nquit")[0].starts_with("   11  "));
    assert!(said("", "f5\nlevel 60\ngo\nstop")[1].starts_with("Edax plays "));
    let mut client = Client::start("-edax -vv -l 60");
    client.ask_until("hint", "    5  ");
    client.send("quit");
    client.process.assert_exits();
}

#[test]
fn under_edaxs_name_its_option_file_and_its_book_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("data").join("book.dat");
    fs::create_dir(book.parent().unwrap()).unwrap();
    run(&format!("book grow {} --level 4 --positions 3", quoted(&book))).success();
    let options = "\u{feff}# mine\r\nset level = 4 # quick\r\n\r\nverbose 0\r\nlevle 5\r\n";
    fs::write(folder.path().join("edax.ini"), options).unwrap();
    let hint = |args, script: &str| finish(&mut renamed(folder.path(), args), script.as_bytes());

    assert_eq!(hint("", "").stderr, "\nWARNING: edax.ini, line 5: unknown command\n");
    for (args, script, row) in [
        ("", "hint", "\nbook    "),
        ("-book-usage off", "book on\nhint", "\nbook    "),
        ("", "book off\nhint", "\n    4  "),
        ("-book-usage off --level 3", "hint", "\n    3  "),
        ("-nobook", "hint", "\n    4  "),
    ] {
        assert!(hint(args, script).success().contains(row), "{args}: {script}");
    }
    let replies = hint("-book-randomness 64 --seed 1", &"init\nf5\ngo\n".repeat(30)).success();
    assert!(["F4", "D6", "F6"].iter().all(|reply| replies.contains(reply)), "{replies}");
}

#[test]
fn a_saved_game_loads_and_replaces_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a game.txt", "game.GGF", "game.sgf", "game.pgn"] {
        let file = folder.path().join(name).display().to_string();
        let script = format!("f5\nsave {file}\nd6\nsave {file}\ninit\nload {file}");
        assert_eq!(cells_after(&script), cells_of("f5d6"));

        fs::write(&file, "my notes").unwrap();
        assert!(run_with_input("-edax", format!("f5\nsave {file}")).stderr.contains(" is not "));
        assert_eq!(fs::read_to_string(&file).unwrap(), "my notes");
    }
}

#[test]
fn a_problem_file_is_checked_against_its_scores() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("problems.obf");
    let problems =
        format!("% mine\r\n{ENDGAME}; G8:+4; B7:+0;\r\nXO X;\r{ENDGAME}; C7:+2;\n{MUST_PASS}");
    fs::write(&file, problems).unwrap();
    let finished = run(&format!("-l 60 -solve {}", quoted(&file)));
    assert!(finished.stderr.contains("problems.obf, line 3: found 2 cells"), "{finished:?}");
    let stdout = finished.success();
    let lines = Vec::from_iter(stdout.lines());
    assert!(
        lines[2].ends_with(" Erroneous move: g8 expected, with score +4, error = +4"),
        "{stdout}"
    );
    assert!(lines[3].ends_with(" Erroneous score: +2 expected"), "{stdout}");
    assert!(lines[4].starts_with("  3|    2   -48 "), "{stdout}");
    assert!(lines[7].starts_with("3 positions; 1 erroneous move; 0 erroneous score;"), "{stdout}");

    assert_eq!(said("", &format!("solve {}", file.display())).len(), 2);
    let bounded = run_with_input("-alpha 4 -beta 6 -solve -", ENDGAME).success();
    assert!(bounded.contains("\n  1|    7  <+0"), "{bounded}");
    assert!(run("-solve -").stderr.contains("holds no position"));
    run("-solve missing.obf").assert_fails(1, "cannot read missing.obf");
}

#[test]
fn an_option_file_that_is_missing_or_endless_gets_a_warning_and_play_goes_on() {
    for name in ["missing.ini", "/dev/zero", "-"] {
        let finished = run_with_input(&format!("-edax -q -o {name}"), "go\n");
        assert_eq!(finished.stderr, format!("\nWARNING: there is no plain file \"{name}\"\n"));
        assert!(finished.success().contains("Edax plays F5"));
    }
}
