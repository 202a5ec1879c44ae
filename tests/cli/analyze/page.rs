//! The page of `--html`, in a real browser.

use serde_json::Value;
use tempfile::TempDir;

use super::browser::Browser;
use super::tournament_games::GAMES;
use super::{ENDING, MARKUP, ROUT, WIPE_OUT, moves, number};
use crate::support::{json_lines, quoted, run_with_input};

/// The page, the analyses on it, and the folder that holds it.
fn open_with(args: &str, games: &str, width: u32, height: u32) -> (Browser, Vec<Value>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let made = run_with_input(&format!("analyze - --json {args} --html {}", quoted(&page)), games);
    (Browser::open(&page, width, height), json_lines(&made.stdout), folder)
}

fn open(games: &str, width: u32, height: u32) -> Browser {
    open_with("--level 8", games, width, height).0
}

fn ggf(black: &str, transcript: &str) -> String {
    let start = "8 ---------------------------O*------*O--------------------------- *";
    let squares = (0..transcript.len()).step_by(2).map(|at| &transcript[at..at + 2]);
    let moves = ["B", "W"].iter().cycle().zip(squares).map(|(side, at)| format!("{side}[{at}]"));
    format!("(;GM[Othello]PB[{black}]PW[Second]TY[8]BO[{start}]{};)\n", String::from_iter(moves))
}

fn pgn(black: &str, white: &str, transcript: &str) -> String {
    let occasion = "[Event \"Spring Open\"]\n[Date \"2024.04.06\"]";
    format!("{occasion}\n[Black \"{black}\"]\n[White \"{white}\"]\n\n{transcript}\n\n")
}

fn squares_of(pv: &Value) -> Vec<&str> {
    let moves = pv.as_array().unwrap().iter().map(|each| each.as_str().unwrap());
    moves.filter(|&each| each != "pass").collect()
}

/// The cells that the program reaches by `line`.
fn cells_after(args: &str, line: &str) -> String {
    let obf = run_with_input(&format!("convert - --to obf {args}"), line).success();
    obf.split(' ').next().unwrap().into()
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_stepped_through_by_keys_and_clicks() {
    let page = &mut open(ROUT, 1280, 720);
    page.assert_shows("#headline", "Move 1: Black plays f5");
    assert_eq!([".choice.best", "#board .disc"].map(|marks| page.texts(marks).len()), [4, 4]);
    ["ArrowLeft", "ArrowRight", "ArrowRight"].iter().for_each(|key| page.press(key));
    page.assert_shows("#headline", "Move 3: Black plays f7");
    assert_eq!(page.texts("#f6 .white.latest, #f7 .played").len(), 2);
    // Neither an empty square nor a disc is a move.
    ["#forward", "#a1", "#d4", "#g7", "#back"].iter().for_each(|target| page.click(target));
    page.assert_shows("#headline", "Move 4: White plays g7");
    assert_eq!(page.evaluate("document.title"), "Black – White, move 4 · Outflank");

    page.press("End");
    page.assert_shows("#detail", "White won by 64.");
    assert_eq!(page.texts("#black-count, #white-count, .choice"), ["0", "59"]);
    page.press("ArrowLeft");
    page.assert_shows("#headline", "Move 55: White plays c7, as Black has to pass");
    page.assert_shows("#c7", "+64");
    page.press("Home");
    assert_eq!(page.texts("#black-count, #white-count"), ["2", "2"]);
    assert_eq!(page.texts(".live"), [""; 0]);

    for (width, height, number) in [(1280, 720, 7), (360, 640, 12), (740, 360, 3)] {
        page.resize(width, height);
        page.click(&format!("#graph > :nth-child({number})"));
        assert!(page.texts("#headline")[0].starts_with(&format!("Move {number}:")));
        assert!(page.is_in_view("#replay"), "{width}x{height}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_mistake_has_lines_to_step_through_and_a_click_plays_its_own_square() {
    let (mut page, games, _folder) = open_with("", &format!("{ENDING};c7"), 1280, 720);
    let (better, answer) = (squares_of(&games[0]["moves"][0]["pv"]), squares_of(&games[0]["pv"]));
    assert_eq!(page.texts("#better .move"), better);
    assert_eq!(page.texts("#refutation .move"), [&["c7"], &answer[..]].concat());

    page.click("#b7");
    for length in 1..=better.len() {
        assert_eq!(
            page.cells(),
            cells_after("", &format!("{ENDING};{}", better[..length].concat()))
        );
        page.press("ArrowRight");
    }
    assert_eq!(page.texts("#headline, #detail"), ["The game is over", "A draw."]);
    page.click("#to-game");
    page.assert_shows("#headline", "Move 1: White plays c7");

    page.click("#refutation .move:nth-of-type(2)");
    page.assert_shows("#detail", "After c7 on move 1: −22 for White.");
    let bookmark = page.evaluate("location.href");
    page.load(bookmark.as_str().unwrap());
    assert_eq!(page.cells(), cells_after("", &format!("{ENDING};c7{}", answer[0])));
    page.press("End");
    page.assert_shows("#detail", "Black wins by 22.");
    page.press("Escape");
    page.click("#h2");
    assert_eq!(page.cells(), cells_after("", &format!("{ENDING};h2")));
    page.press("ArrowLeft");
    page.assert_shows("#headline", "Move 1: White plays c7");

    // An address that was tampered with is followed as far as it is legal.
    let address = bookmark.as_str().unwrap().split('#').next().unwrap();
    page.load(&format!("{address}#move=9&from=-3.5&line=h2h2%3Cb%3E"));
    assert_eq!(page.cells(), cells_after("", &format!("{ENDING};h2")));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_plays_by_the_programs_rules_on_every_board_and_says_which() {
    for (size, rules) in
        [(4, "no-pass"), (6, "edge-capture"), (8, "edge-capture,no-pass"), (6, "standard")]
    {
        let args = format!("--size {size} --rules {rules}");
        let first = ["b1", "c2", "d3"][size / 2 - 2];
        let (mut page, ..) = open_with(&format!("{args} -l 1"), first, 1280, 720);
        let notes = page.texts("#notes").concat();
        assert_eq!(notes.contains(&format!("{size}×{size}")), size != 8);
        assert_eq!(notes.contains(&format!("The rules are {rules}")), rules != "standard");
        let mut line = String::new();
        while let Value::String(square) = page.evaluate(&format!(
            "{{ const legal = document.querySelectorAll('.square:has(.choice)');
                const chosen = legal[{} % legal.length]; chosen?.click(); chosen?.id }}",
            line.len() * 7
        )) {
            line += &square;
        }
        assert_eq!(page.cells(), cells_after(&args, &line), "{args}: {line}");
        let ended = format!("analyze - --json -l 0 --from-move 64 {args}");
        let result = run_with_input(&ended, &line).json()[0]["result"].take();
        page.assert_shows("#detail", &result.as_str().unwrap().replace("won", "wins"));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_verdict_leads_to_its_move_which_is_always_listed() {
    // Nine moves lose more than the one that turns a draw into a loss.
    let game = "f5f4d3c4g3c6b5a4a6g4f3f6d6c3h4f2b6c5e6c7d8c2g6h6e3d2c1b2d7g5d1c8h5h3e7a7h2e8b4h1\
                a1e2h7a3g1f7f1b3f8a2a5g7b1g2h8e1a8g8b7b8";
    let (mut page, ..) = open_with("-l 8 --from-move 45", game, 1280, 720);
    page.click("#verdict .link");
    page.assert_shows("#headline", "Move 59: Black plays b7");
    assert!(page.texts("li:nth-child(7) .named[aria-current=true]")[0].starts_with("Move 59\n"));
    assert_eq!(page.texts(".mistake").len(), 7);
    page.click("#all-mistakes");
    page.wait_for("document.querySelectorAll('.mistake').length == 11");
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_a_chosen_move_brings_the_board_into_view_and_text_stays_readable() {
    let name = "Wolfeschlegelsteinhausenbergerdorff Hubert";
    let page = &mut open(&pgn(name, "Second", GAMES[0]), 360, 640);
    for target in ["#mistakes li:last-child button", "#better .move", "#verdict .link"] {
        page.evaluate("scrollTo(0, document.body.scrollHeight)");
        assert!(!page.is_in_view("#board"));
        page.click(target);
        assert!(page.is_in_view("#replay") && page.is_in_view("#headline"), "{target}");
    }
    page.assert_shows("#black-name", name);
    let is_readable = "[...document.querySelectorAll('.choice, .player h1, .player p, .move')].every(\
        each => parseFloat(getComputedStyle(each).fontSize) >= 12 && each.scrollWidth <= each.clientWidth)";
    assert_eq!(page.evaluate(is_readable), true);
}

#[test]
#[ignore = "needs Chromium"]
fn the_index_leads_to_each_game_and_its_scores() {
    let ending = format!("(;GM[Othello]TY[8]BO[8 {}]W[c7];)\n", ENDING.replace('X', "*"));
    let page = &mut open(&[ggf(MARKUP, WIPE_OUT), ending].concat(), 390, 844);
    assert_eq!(page.texts("#games bdi, #board"), [MARKUP, "Second", "Black", "White"]);
    assert!(page.is_in_view("#index h1"));
    page.click("#row-2 .result");
    page.wait_for("!document.querySelector('#game').hidden");
    page.click("#last");
    page.click("#mistakes button");
    page.assert_shows("#detail", "That loses 22. Best is b7: 0 for White (exact).");
    assert_eq!(page.texts(".choice"), ["−2", "0", "−22", "−4", "−2"]);
    assert_eq!(page.texts("#b7 .best, #c7 .played, #graph .turning").len(), 3);

    page.click("#to-index");
    page.wait_for("document.querySelector('#game').hidden");
    page.click("tbody a");
    page.wait_for("!document.querySelector('#game').hidden");
    page.assert_shows("#black-name", MARKUP);
    assert_eq!(
        page.evaluate("document.title"),
        format!("Game 1: {MARKUP} – Second, move 1 · Outflank")
    );
    assert_eq!(page.evaluate("document.images.length"), 0);
}

#[test]
#[ignore = "needs Chromium"]
fn the_index_keeps_its_place_and_says_what_is_missing() {
    let games = [
        pgn("Ann", "Bo", "f5d6c3d3c4").repeat(60),
        pgn("Cy", "Di", "f5d6a1"),
        pgn("Ed", "Flo", "a1"),
    ];
    let (mut page, _, _folder) = open_with("-l 1 --from-move 2", &games.concat(), 1280, 720);
    assert_eq!(page.texts("#row-1 .detail"), ["Tiger", "Spring Open", "2024.04.06"]);
    assert!(page.texts("#omissions")[0].starts_with("Left out: standard input, game 62"));
    let notes = page.texts("#row-61 .hint").concat();
    assert!(
        notes.contains("start at move 2") && notes.contains("move 3 (a1) is illegal"),
        "{notes}"
    );

    for way_back in ["document.querySelector('#to-index').click()", "history.back()"] {
        page.evaluate("document.querySelector('#row-40').scrollIntoView({ block: 'center' })");
        let place = page.evaluate("scrollY");
        page.click("#row-40 a");
        page.wait_for("document.title.startsWith('Game 40: Ann – Bo, move 2')");
        page.assert_shows("#about", "Spring Open · 2024.04.06 · Tiger");
        page.press("ArrowRight");
        page.evaluate(way_back);
        page.wait_for(&format!("document.title.startsWith('61 games') && scrollY == {place}"));
        assert_eq!(page.texts("#row-40[aria-current]").len(), 1);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn many_games_show_each_players_losses_and_recurring_mistakes() {
    // The second is the first, reflected. The third is another player's.
    let games =
        [("Bo", WIPE_OUT), ("Bo", "c4c3c2b4a5f4g4c5d6"), ("Cy", WIPE_OUT), ("Cy", GAMES[0])];
    let games = games.map(|(white, transcript)| pgn("Ann", white, transcript)).concat();
    let (mut page, games, _folder) = open_with("-l 4", &games, 1280, 720);
    let mean = |is_in_phase: &dyn Fn(&Value) -> bool| {
        let own = games.iter().flat_map(moves).filter(|row| row["side"] == "black");
        let losses =
            Vec::from_iter(own.filter(|row| is_in_phase(row)).map(|it| number(&it["loss"])));
        (losses.iter().sum::<f64>() / losses.len() as f64, losses.len())
    };
    let expected = [
        mean(&|row| row["exact"] == false && number(&row["number"]) <= 20.0),
        mean(&|row| row["exact"] == false && number(&row["number"]) > 20.0),
        mean(&|row| row["exact"] == true),
        mean(&|_| true),
    ];
    let cells = page.texts("#player-rows tr:first-child td");
    assert_eq!(cells[..2], ["Ann", "4"]);
    for (cell, (mean, count)) in cells[2..].iter().zip(expected) {
        let shown: f64 = cell.strip_suffix(&format!("({count})")).unwrap().parse().unwrap();
        assert!((shown - mean).abs() < 0.006, "{cells:?}");
    }

    let habits = page.texts("#habit-rows tr");
    let has =
        |name: &str, games| habits.iter().any(|it| it.starts_with(name) && it.ends_with(games));
    assert!(has("Ann", "1, 2, 3") && has("Bo", "1, 2") && !has("Cy", ""), "{habits:?}");
    page.resize(360, 640);
    let is_wide = "document.querySelector('#player-rows td').offsetWidth > 300";
    assert!(page.evaluate(is_wide) == true && page.is_in_view("#index h1"));
    page.click("#habit-rows a:nth-child(2)");
    page.wait_for_text("#detail", "That loses");
    assert!(page.evaluate("document.title").as_str().unwrap().starts_with("Game 2:"));
}
