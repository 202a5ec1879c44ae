//! The page of `--html`, in a real browser.

use super::browser::Browser;
use super::{ENDING, ROUT, WIPE_OUT};
use crate::support::{quoted, run_with_input};

const MARKUP: &str = "</script></title><img src=x onerror=alert(1)><!-- \"&amp;' é";

fn open(games: &str, width: u32, height: u32) -> Browser {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    run_with_input(&format!("analyze - --level 8 --html {}", quoted(&page)), games).success();
    Browser::open(&page, width, height)
}

fn ggf(black: &str, transcript: &str) -> String {
    let start = "8 ---------------------------O*------*O--------------------------- *";
    let squares = (0..transcript.len()).step_by(2).map(|at| &transcript[at..at + 2]);
    let moves = ["B", "W"].iter().cycle().zip(squares).map(|(side, at)| format!("{side}[{at}]"));
    format!("(;GM[Othello]PB[{black}]PW[Second]TY[8]BO[{start}]{};)\n", String::from_iter(moves))
}

#[track_caller]
fn assert_shows(browser: &mut Browser, selector: &str, text: &str) {
    assert_eq!(browser.texts(selector), [text]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_stepped_through_by_keys_and_clicks() {
    let page = &mut open(ROUT, 1280, 720);
    assert_shows(page, "#headline", "Move 1: Black plays f5");
    assert_eq!([".choice.best", "#board .disc"].map(|marks| page.texts(marks).len()), [4, 4]);
    ["ArrowLeft", "ArrowRight", "ArrowRight"].iter().for_each(|key| page.press(key));
    assert_shows(page, "#headline", "Move 3: Black plays f7");
    assert_eq!(page.texts("#f6 .white.latest, #f7 .played").len(), 2);
    ["#forward", "#a1", "#back"].iter().for_each(|target| page.click(target));
    assert_shows(page, "#headline", "Move 4: White plays g7");

    page.press("End");
    assert_shows(page, "#detail", "White won by 64.");
    assert_eq!(page.texts("#black-count, #white-count, .choice"), ["0", "59"]);
    page.press("ArrowLeft");
    assert!(page.texts("#headline")[0].starts_with("Move 55: White plays c7"));
    assert_shows(page, "#c7", "+64");
    page.press("Home");
    assert_eq!(page.texts("#black-count, #white-count"), ["2", "2"]);

    for (width, height, number) in [(1280, 720, 7), (360, 640, 12), (740, 360, 3)] {
        page.resize(width, height);
        page.click(&format!("#graph > :nth-child({number})"));
        assert!(page.texts("#headline")[0].starts_with(&format!("Move {number}:")));
        let fits = "document.documentElement.scrollWidth <= innerWidth \
                    && document.querySelector('#replay').offsetHeight <= innerHeight";
        assert_eq!(page.evaluate(fits), true, "{width}x{height}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_index_leads_to_each_game_and_its_scores() {
    let ending = format!("(;GM[Othello]TY[8]BO[8 {}]W[c7];)\n", ENDING.replace('X', "*"));
    let page = &mut open(&[ggf(MARKUP, WIPE_OUT), ending].concat(), 390, 844);
    assert_eq!(page.texts("bdi, #board"), [MARKUP, "Second", "Black", "White"]);
    page.click("tbody tr:nth-child(2) td:last-child");
    page.wait_for("!document.querySelector('#game').hidden");
    page.click("#last");
    page.click("#mistakes button");
    assert_shows(page, "#detail", "That loses 22. Best is b7: 0 for White (exact).");
    assert_eq!(page.texts(".choice"), ["−2", "0", "−22", "−4", "−2"]);
    assert_eq!(page.texts("#b7 .best, #c7 .played, #graph .turning").len(), 3);

    page.click("#to-index");
    page.wait_for("document.querySelector('#game').hidden");
    page.click("tbody a");
    page.wait_for("!document.querySelector('#game').hidden");
    assert_shows(page, "#black-name", MARKUP);
    assert_eq!(page.evaluate("document.images.length"), 0);
}
