//! `outflank play`.

use crate::support::{run, run_with_input};

const ENDING: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";

fn play(args: &str, typed: &str) -> String {
    run_with_input(&format!("play --hash 1 -t 1 {args}"), typed).success()
}

fn transcript(screen: &str) -> &str {
    screen.lines().last().unwrap()
}

#[test]
fn a_whole_game_ends_with_a_transcript_that_analyze_reads() {
    // Trying every square in turn finds each move.
    let squares = (1..=8).flat_map(|row| ('a'..='h').map(move |column| format!("{column}{row}\n")));
    let typed = String::from_iter(squares).repeat(60);
    for (args, sign) in [("--level 2", 1), ("--side white --skill 0 --seed 1 --size 6", -1)] {
        let screen = play(&format!("{args} --no-review"), &typed);
        let game = &run(&format!("analyze -l 1 --json -- '{}'", transcript(&screen))).json()[0];
        assert_eq!(game["finished"], true);
        let result = match sign * game["margin"].as_i64().unwrap() {
            0 => "A draw.".into(),
            margin @ 1.. => format!("You win by {margin}."),
            margin => format!("Outflank wins by {}.", -margin),
        };
        assert!(!screen.contains("Reviewing"));
        assert!(screen.contains(&result) && !screen.contains('\u{1b}'), "{screen}");
    }
}

#[test]
fn the_command_for_the_transcript_names_other_rules() {
    let screen = play("--rules edge-capture -l 1 --no-review", "f5\nquit\n");
    assert!(screen.contains("\"outflank analyze --rules edge-capture\""), "{screen}");
}

#[test]
fn hints_are_at_full_strength_and_survive_an_undo() {
    let screen = play(&format!("--skill 0 --position '{ENDING}'"), "hint\nc7\nUNDO\nhint\nundo\n");
    assert_eq!(screen.matches("Best: b7 +0, ").count(), 2, "{screen}");
    assert!(screen.contains("You take back c7.") && screen.contains("no move to take back"));
    assert!(!screen.contains("transcript"));
}

#[test]
fn a_hint_just_below_zero_has_no_minus_sign() {
    let screen = play("--side black", "hint\n");
    assert!(screen.contains(" +0.0") && !screen.contains("-0.0"), "{screen}");
}

#[test]
fn redo_brings_back_the_same_replies_until_another_move_is_made() {
    let args = "--skill 0 --position f5d6c3d3c4f4 --side black";
    let screen = play(args, "undo\nundo\nredo\nredo\nredo\n");
    assert!(screen.contains("Played again: c3 d3.") && screen.contains("Played again: c4 f4."));
    assert_eq!(screen.matches("no move to play again").count(), 1);
    assert_eq!(transcript(&screen), "f5d6c3d3c4f4");
    let screen = play(args, "undo\nundo\nc5\nredo\n");
    assert!(screen.contains("no move to play again") && transcript(&screen).starts_with("f5d6c5"));
}

#[test]
fn openings_are_named_as_they_arise() {
    let screen = play("-l 1 --position c4e3f6e6", "f5\n");
    assert!(screen.contains("Opening: Perpendicular\n") && screen.contains("Opening: Tiger\n"));
}

#[test]
fn an_xot_start_is_level_repeats_with_its_seed_and_cannot_be_taken_back() {
    let screens = [1, 1, 2].map(|seed| play(&format!("--xot --seed {seed}"), "undo\nreview\n"));
    assert!(screens[0] == screens[1] && transcript(&screens[0]) != transcript(&screens[2]));
    for screen in &screens[1..] {
        assert!(screen.contains("no move to take back") && screen.contains("no move to review"));
        assert!(screen.contains("analyze --dealt 8") && transcript(screen).len() == 16);
        let solved = run(&format!("solve --depth 14 --json --position {}", transcript(screen)));
        assert!(solved.json()[0]["score"].as_f64().unwrap().abs() < 4.0, "{screen}");
    }
    assert!(play("--xot --size 4 --rules no-pass", "").contains("--rules no-pass --dealt 4"));
    run("play --xot --position f5").assert_fails(2, "cannot be used with");
}

#[test]
fn a_game_that_is_played_out_or_resigned_is_reviewed_at_full_strength() {
    let args = format!("--skill 0 --seed 1 --position '{ENDING}'");
    for (rest, is_reviewed) in
        [(&*"b7\nb8\nc8\nc7\ng8\nh2\nh3\n".repeat(4), true), ("resign\n", true), ("quit\n", false)]
    {
        let screen = play(&args, &format!("c7\n{rest}"));
        assert_eq!(screen.contains("Reviewing"), is_reviewed, "{screen}");
        if is_reviewed {
            let game = &run(&format!("analyze --json -- '{}'", transcript(&screen))).json()[0];
            let (own, other) = (&game["white_loss"], &game["black_loss"]);
            for line in [
                format!("Your moves lost {own} discs, and Outflank's {other}."),
                format!("move 1: c7 (-{}) instead of b7 (0)", game["moves"][0]["loss"]),
                game["verdict"].as_str().unwrap().into(),
            ] {
                assert!(screen.contains(&line), "{line}\n{screen}");
            }
        }
    }
}

#[test]
fn mistakes_are_explained_and_cost_nothing() {
    let screen = play("-l 1", "\u{feff}d4\r\na1\npass\nz9\u{1b}\n\n Ｆ５ \nquit\nd3\n");
    for reply in [
        "You cannot play d4: the square is taken.",
        "You cannot play a1: it flips nothing.",
        "a side that can move may not pass",
        "\"z9\" is not a square",
    ] {
        assert!(screen.contains(reply), "{reply}\n{screen}");
    }
    assert!(transcript(&screen).starts_with("f5") && transcript(&screen).len() == 4, "{screen}");
}

#[test]
fn input_that_cannot_be_read_does_not_lose_the_game() {
    let finished = run_with_input("play -l 1 --position f5d6", "x".repeat(2 << 20));
    finished.assert_fails(1, "cannot read standard input");
    assert_eq!(transcript(&finished.stdout), "f5d6");
}

#[test]
fn passes_are_made_and_announced() {
    let stuck = "--level 1 --position d3c3b3b2f5a3a1c1";
    assert!(play(stuck, "").contains("You have no move, and pass.\nOutflank plays"));
    let screen = play(&format!("{stuck} --side white"), "undo");
    assert!(screen.contains("Outflank has no move, and passes."), "{screen}");
    assert_eq!(transcript(&screen), "d3c3b3b2f5a3a1");
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_transcript_whoever_is_to_move() {
    use std::io::Read;
    use std::process::Command;

    for (side, waiting) in [("black", "Your move"), ("white", "leave, and print")] {
        let args =
            format!("play --book none --hash 1 -t 1 --move-time 600 --position f5d6 --side {side}");
        let mut child = crate::support::command(&args).spawn().unwrap();
        let (_open, mut output) = (child.stdin.take(), child.stdout.take().unwrap());
        let mut screen = String::new();
        while !screen.contains(waiting) {
            let mut letter = [0];
            output.read_exact(&mut letter).unwrap();
            screen.push(letter[0].into());
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        output.read_to_string(&mut screen).unwrap();
        assert!(child.wait().unwrap().success());
        assert_eq!(transcript(&screen), "f5d6");
    }
}
