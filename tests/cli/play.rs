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
        let screen = play(args, &typed);
        let game = &run(&format!("analyze -l 1 --json -- '{}'", transcript(&screen))).json()[0];
        assert_eq!(game["finished"], true);
        let result = match sign * game["margin"].as_i64().unwrap() {
            0 => "A draw.".into(),
            margin @ 1.. => format!("You win by {margin}."),
            margin => format!("Outflank wins by {}.", -margin),
        };
        assert!(screen.contains(&result) && !screen.contains('\u{1b}'), "{screen}");
    }
}

#[test]
fn hints_are_at_full_strength_and_survive_an_undo() {
    let screen = play(&format!("--skill 0 --position '{ENDING}'"), "hint\nc7\nUNDO\nhint\nundo\n");
    assert_eq!(screen.matches("Best: b7 +0, ").count(), 2, "{screen}");
    assert!(screen.contains("You take back c7.") && screen.contains("no move to take back"));
    assert!(!screen.contains("transcript"));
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
        let args = format!("play --hash 1 -t 1 --move-time 600 --position f5d6 --side {side}");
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
