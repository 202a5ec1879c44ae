//! `outflank train`, on a few hundred games.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{Finished, command, finish};

const PLAY: &str = "train play --depth 1 --exact 6 --seed 1";

fn run_in(folder: &TempDir, args: &str) -> Finished {
    finish(command(args).current_dir(folder), b"")
}

fn contents(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn with_games(games: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    run_in(&folder, &format!("{PLAY} --games {games} --out games")).success();
    folder
}

#[test]
fn shards_threads_and_resuming_all_give_the_same_games() {
    let folder = with_games(2100);
    run_in(&folder, &format!("{PLAY} --games 1500 --out parts --shard 2/2 -t 1")).success();
    assert!(!folder.path().join("parts/000000.games").exists());
    run_in(&folder, &format!("{PLAY} --games 1000 --out parts -t 3")).success();
    let rest = run_in(&folder, &format!("{PLAY} --games 2100 --out parts"));
    assert!(rest.stderr.contains("played 600 games"), "{}", rest.stderr);
    for batch in ["000000.games", "000001.games", "000002.games"] {
        assert!(
            contents(&folder, &format!("games/{batch}"))
                == contents(&folder, &format!("parts/{batch}"))
        );
    }
    run_in(&folder, &format!("{PLAY} --games 10 --out parts --seed 2"))
        .assert_fails(1, "other settings");
}

#[test]
fn without_a_seed_each_folder_gets_new_games_and_still_resumes() {
    let folder = TempDir::new().unwrap();
    let play = |args: &str| run_in(&folder, &format!("train play --depth 1 --exact 6 {args}"));
    play("--games 5 --out one").success();
    play("--games 5 --out other").success();
    // The header, and the recipe.
    let games = |name: &str| contents(&folder, &format!("{name}/000000.games")).split_off(48);
    let before = games("one");
    assert_ne!(before, games("other"));
    assert!(play("--games 9 --out one").stderr.contains("played 4 games"));
    assert!(games("one").starts_with(&before));
}

#[test]
fn a_repeated_game_counts_once() {
    let folder = with_games(300);
    let [once, twice] = ["games", "games games"].map(|games| {
        let said =
            run_in(&folder, &format!("train fit {games} --linear --epochs 0 --out next")).stderr;
        said.lines().find(|line| line.starts_with("fitting to")).unwrap().to_owned()
    });
    assert_eq!(once, twice);
}

#[test]
fn the_shards_of_a_fit_share_out_the_games_and_hold_out_the_same_ones() {
    let folder = with_games(400);
    let fit = |shard: &str| {
        run_in(&folder, &format!("train fit games --json --epochs 0 --shard {shard} --out next"))
    };
    let [whole, first, second] = ["1/1", "1/2", "2/2"].map(|shard| {
        let run = fit(shard);
        let (_, rest) = run.stderr.split_once("fitting to ").unwrap();
        let count: usize = rest.split(' ').next().unwrap().parse().unwrap();
        (count, run.json()[0]["error"].as_f64().unwrap())
    });
    assert_eq!(first.0 + second.0, whole.0);
    assert!(first.0.abs_diff(second.0) < whole.0 / 10);
    assert_eq!([first.1, second.1], [whole.1; 2]);
    fit("999/999").assert_fails(1, "this shard has none");
}

#[test]
fn a_shard_of_positions_is_every_nth_of_them() {
    let folder = with_games(20);
    let [whole, share] = ["1/1", "2/3"].map(|shard| {
        run_in(&folder, &format!("train positions games --empties 6 --count 9 --shard {shard}"))
            .stdout
    });
    assert_eq!(share.lines().count(), 3);
    assert!(share.lines().eq(whole.lines().skip(1).step_by(3)));
}

#[test]
fn no_step_destroys_a_book_an_input_or_another_network() {
    let folder = with_games(300);
    run_in(&folder, "book new my.book").success();
    run_in(&folder, "train fit games --linear --epochs 0 --out mine").success();
    let mut newer = contents(&folder, "mine");
    newer[16] = 99;
    fs::write(folder.path().join("newer"), newer).unwrap();
    let kept =
        || ["my.book", "mine", "newer", "games/000000.games"].map(|name| contents(&folder, name));
    let before = kept();
    for (args, cause) in [
        ("fit games --out my.book", "my.book is not a file of weights"),
        ("calibrate games --out my.book", "my.book is not a file of weights"),
        ("fit games --force --out games/000000.games", "is an input"),
        ("fit games --force --weights mine --out ./mine", "is an input"),
        ("calibrate games --force --out mine", "mine holds another network"),
        ("calibrate games --out newer", "newer holds another network"),
        ("order games --out mine", "mine holds another network"),
        ("order games --weights mine --out next --force --log mine", "is an input"),
    ] {
        run_in(&folder, &format!("train {args}")).assert_fails(2, cause);
    }
    assert!(kept() == before);
    run_in(&folder, "train fit games --linear --epochs 0 --force --out my.book").success();
    assert!(contents(&folder, "my.book") == before[1]);
}

#[test]
fn fitting_learns_and_repeats_on_any_threads_and_tier() {
    // Few games are held out, and with under 20 of them the errors are mostly chance.
    let folder = with_games(4000);
    let fit = |options: &str| {
        let results =
            run_in(&folder, &format!("train fit games --json --rate 0.02 {options}")).json();
        results[0]["error"].as_f64().unwrap()
    };
    let untrained = fit("--from-scratch --epochs 0 --out untrained");
    assert!(fit("--from-scratch --epochs 3 --out network") < 0.8 * untrained);
    let half = fit("--from-scratch --epochs 3 --shard 1/2 --out half");
    assert!(fit("--weights half --epochs 3 --shard 2/2 --out halves") < half);
    assert!(fit("--linear --epochs 1 --out linear") < 0.8 * untrained);
    fit("--weights network --epochs 0.1 --out first -t 1 --cpu portable");
    fit("--weights network --epochs 0.1 --out second -t 3");
    assert!(contents(&folder, "first") == contents(&folder, "second"));

    let afresh = run_in(&folder, "train fit games --weights linear --epochs 0 --out afresh");
    assert!(afresh.stderr.contains("linear holds no network"), "{}", afresh.stderr);

    let position = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
    for weights in ["untrained", "network", "linear"] {
        let solved =
            run_in(&folder, &format!("solve --json --weights {weights} --position '{position}'"));
        assert_eq!(solved.json()[0]["move"], "b7");
    }
}

#[test]
fn tuning_changes_the_search_and_keeps_the_evaluation() {
    let folder = with_games(300);
    let positions = run_in(&folder, "train positions games --empties 14 --count 30").success();
    assert_eq!(positions.lines().count(), 30);
    fs::write(folder.path().join("set.obf"), positions).unwrap();
    run_in(&folder, "train calibrate games --count 16 --out tuned").success();
    run_in(&folder, "train order games --count 24 --weights tuned --out tuned").success();
    let [before, after] = ["", "--weights tuned"].map(|weights| {
        let error = run_in(&folder, &format!("train validate set.obf --json {weights}")).json();
        let solved = run_in(&folder, &format!("solve set.obf --json -t 1 {weights}")).json();
        let column = |key: &str| Vec::from_iter(solved.iter().map(|each| each[key].clone()));
        (error[0]["error"].as_f64().unwrap(), column("score"), column("nodes"))
    });
    assert_eq!((before.0, before.1), (after.0, after.1));
    assert_ne!(before.2, after.2);
}

#[test]
fn shards_and_kept_measurements_give_the_weights_of_a_single_run() {
    let folder = with_games(60);
    let positions = run_in(&folder, "train positions games --empties 9-14 --count 40").success();
    fs::write(folder.path().join("set.obf"), positions).unwrap();
    run_in(&folder, "train label set.obf --out labels.jsonl").success();
    for (step, inputs) in [
        ("scale", "labels.jsonl"),
        ("calibrate", "games --count 16 --depth 6"),
        ("order", "games --count 16"),
    ] {
        let run = |args: &str| run_in(&folder, &format!("train {step} {inputs} {args}"));
        let alone = run(&format!("--out {step}-alone")).success();
        assert!(!alone.is_empty());
        let kept = format!("--keep {step}-kept --out {step}-shared");
        for shard in 1..=2 {
            assert_eq!(run(&format!("{kept} --shard {shard}/2")).success(), "");
        }
        assert!(!folder.path().join(format!("{step}-shared")).exists());
        let concluded = run(&kept);
        assert!(concluded.stderr.contains("measured 0 of"), "{}", concluded.stderr);
        assert_eq!(concluded.success(), alone);
        let weights = |name: &str| contents(&folder, &format!("{step}-{name}"));
        assert!(weights("alone") == weights("shared"));
        run(&format!("{kept} --log {step}-kept/results-1-of-2.jsonl --force"))
            .assert_fails(2, "is an input");
    }
    let validate =
        |args: &str| run_in(&folder, &format!("train validate set.obf --keep kept {args}"));
    validate("--depth 2").success();
    validate("--depth 3").assert_fails(1, "other settings");
}

#[test]
fn finished_games_do_not_count_as_perfect_predictions() {
    let folder = TempDir::new().unwrap();
    let wipeout = "d3c3b3d2e1d6d7e3f4\n";
    fs::write(folder.path().join("games.txt"), wipeout).unwrap();
    run_in(&folder, "train validate games.txt").assert_fails(1, "no position with a move left");
}

#[test]
fn bad_files_are_refused_by_name_before_any_work() {
    let folder = with_games(10);
    let (good, fit) = (contents(&folder, "games/000000.games"), "train fit games --out next");
    run_in(&folder, fit).assert_fails(1, "too few positions");
    run_in(&folder, "train fit games --out missing/next")
        .assert_fails(1, "cannot write missing/next");
    run_in(&folder, "train fit . --out next").assert_fails(1, "holds no self-play games");
    run_in(&folder, "--weights games/000000.games").assert_fails(1, "not an Outflank weights file");
    let newer = [&good[..16], &[2], &good[17..]].concat();
    for (bytes, cause) in [
        (&good[..100], "it is cut short"),
        (b"f5d6\n", "it is not"),
        (&newer, "its format is version 2"),
    ] {
        fs::write(folder.path().join("games/000000.games"), bytes).unwrap();
        run_in(&folder, fit).assert_fails(1, &format!("000000.games: {cause}"));
    }
}

#[test]
fn weights_for_6x6_are_trained_alike_and_serve_only_that_board() {
    let folder = TempDir::new().unwrap();
    run_in(&folder, &format!("{PLAY} --size 6 --games 400 --out games")).success();
    run_in(&folder, "train fit games --out six").assert_fails(1, "another board than --size");
    run_in(&folder, "train fit games --size 6 --from-scratch --out six").success();
    run_in(&folder, "train fit games --weights six --out next")
        .assert_fails(2, "six is for another board");
    run_in(&folder, "train positions games --empties 9 --weights six")
        .assert_fails(2, "six is for another board");
    run_in(&folder, "book new old").success();
    let books = ["book grow new --positions 1", "book new new", "book show old"];
    let others = ["solve --depth 1", "bench", "play", "analyze f5d6", "gtp", "perft 1"];
    for command in others.into_iter().chain(books) {
        run_in(&folder, &format!("--weights six {command}"))
            .assert_fails(1, "the weights are for --size 6");
    }
    assert!(!folder.path().join("new").exists());
    let score = |options: &str| {
        run_in(&folder, &format!("solve --json --depth 3 {options}")).json()[0]["score"].clone()
    };
    assert_ne!(score("--size 6 --weights six"), score("--size 6"));
}

#[test]
fn games_stored_in_version_1_still_open() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/version-1.games");
    let positions = finish(command("train positions --empties 10").arg(stored), b"").success();
    assert_eq!(
        positions.lines().next(),
        Some("OXXX-O--OOXXX---OXOOOOOOOXOOXOOOOOOOOOOXOXXXXOXXOXXXXXX---OOOOO- X;")
    );
}

#[test]
fn a_stage_scores_only_its_own_moves() {
    let folder = TempDir::new().unwrap();
    run_in(&folder, "train play --depth 3 --exact 6 --stage 30 --games 20 --seed 1 --out games")
        .success();
    let counts = ["27", "28", "30", "31", "20-40"].map(|empties| {
        let args = format!("train positions games --empties {empties}");
        run_in(&folder, &args).success().lines().count()
    });
    assert_eq!(counts, [0, 20, 20, 0, 20]);
}

#[test]
fn labels_resume_and_scale_a_network_whose_scores_are_too_small() {
    let folder = with_games(300);
    let positions = run_in(&folder, "train positions games --empties 8-12 --count 250").success();
    fs::write(folder.path().join("set.obf"), positions).unwrap();
    let label = || run_in(&folder, "train label set.obf --out labels.jsonl").success();
    label();
    let stored = contents(&folder, "labels.jsonl");
    label();
    assert!(contents(&folder, "labels.jsonl") == stored);

    // The same positions, said to be worth half.
    let halved = String::from_utf8(stored).unwrap().lines().fold(String::new(), |text, line| {
        let label: serde_json::Value = serde_json::from_str(line).unwrap();
        let (position, best) = (label["position"].as_str().unwrap(), label["move"].as_str());
        let score = label["score"].as_i64().unwrap() / 2;
        text + &format!("{position}; {}:{score:+};\n", best.unwrap())
    });
    fs::write(folder.path().join("halved.obf"), halved).unwrap();
    run_in(&folder, "train scale halved.obf --out small").success();
    let scale = || {
        let args = "train validate labels.jsonl --depth 2 --json --weights small";
        run_in(&folder, args).json()[0]["scale"].as_f64().unwrap()
    };
    assert!(scale() > 1.6, "{}", scale());
    run_in(&folder, "train scale labels.jsonl --weights small --out small").success();
    assert!((0.9..1.15).contains(&scale()), "{}", scale());
}

#[test]
fn validate_counts_the_error_and_the_loss_against_the_scores_in_a_file() {
    let folder = TempDir::new().unwrap();
    // Its best move is really b7, for 0.
    let line = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O; \
        G8:+6; B7:+4; H2:-2; C8:-4; C7:-22;";
    fs::write(folder.path().join("set.obf"), line).unwrap();
    let found = run_in(&folder, "train validate set.obf --depth 9 --json").json().remove(0);
    let figures = ["error", "loss", "far_out"].map(|key| found[key].as_f64());
    assert_eq!(figures, [Some(6.0), Some(2.0), Some(1.0)]);
    run_in(&folder, "solve --depth 2 --position f5d6 --out guessed").success();
    run_in(&folder, "train validate guessed").assert_fails(1, "every score is only an estimate");
}

#[test]
fn the_shipped_intervals_hold_most_of_the_time_on_both_boards() {
    for size in [6, 8] {
        let folder = TempDir::new().unwrap();
        let run = |args: &str| run_in(&folder, &format!("train {args} --size {size}"));
        run("play --depth 3 --exact 6 --seed 1 --games 400 --out games").success();
        let positions = run("positions games --empties 14 --count 400").success();
        fs::write(folder.path().join("set.obf"), positions).unwrap();
        let coverage = run("validate set.obf --depth 2 --json").json()[0]["coverage"].as_f64();
        assert!((0.8..0.97).contains(&coverage.unwrap()), "{size}: {coverage:?}");
    }
}

#[test]
fn solve_and_analyze_give_an_interval_unless_the_score_is_exact() {
    let folder = TempDir::new().unwrap();
    let game = "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1";
    let ending = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
    let mut results = run_in(&folder, &format!("solve --json --position '{ending}'")).json();
    results.extend(run_in(&folder, "solve --json --depth 3 --position f5d6").json());
    let analysis = run_in(&folder, &format!("analyze --json -l 4 {game}")).json().remove(0);
    results.extend(analysis["moves"].as_array().unwrap().iter().cloned());
    for result in results {
        let [low, high] = [0, 1].map(|end| result["interval"][end].as_f64());
        let holds_score = (low..=high).contains(&result["score"].as_f64()) && low < high;
        assert_eq!(holds_score, result["exact"] == false, "{result}");
    }
}
