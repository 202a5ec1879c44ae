//! The live page, in a real browser.

use serde_json::json;

use super::Study;
use crate::analyze::browser::Browser;
use crate::analyze::{ENDING, MARKUP, ROUT};
use crate::support::run_with_input;

/// Black has to pass after it.
const BEFORE_PASS: &str = "d3c3b3b2f5a3a1c1";

impl Study {
    fn page(&self) -> Browser {
        Browser::visit(&self.address, 1280, 720)
    }
}

/// Until each legal move has a score.
#[track_caller]
fn wait_for_scores(page: &mut Browser) {
    page.wait_for("!!document.querySelector('#best-line') && !document.querySelector('.unscored')");
}

fn play(page: &mut Browser, line: &str) {
    (0..line.len()).step_by(2).for_each(|at| page.click(&format!("#{}", &line[at..at + 2])));
}

#[track_caller]
fn assert_reached(page: &mut Browser, line: &str) {
    let obf = run_with_input("convert - --to obf", line).success();
    assert_eq!(page.cells(), obf.split(' ').next().unwrap(), "{line}");
}

/// Through the system's clipboard.
fn paste(page: &mut Browser, text: &str) {
    allow_clipboard(page);
    page.evaluate(&format!("navigator.clipboard.writeText({})", json!(text)));
    page.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "commands": ["paste"]}));
}

fn allow_clipboard(page: &mut Browser) {
    page.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
    let permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
    page.call("Browser.grantPermissions", json!({"permissions": permissions}));
}

#[test]
#[ignore = "needs Chromium"]
fn any_move_branches_and_gets_scores_and_the_game_is_a_click_away() {
    let study = Study::start(&format!("{ROUT} -l 6"));
    let page = &mut study.page();
    page.wait_for_text("#verdict", "White won by 64.");
    play(page, "f5d6a1c3");
    assert_reached(page, "f5d6c3");
    page.assert_shows("#headline", "Move 4: White to move");
    page.wait_for_text("#depth", "White’s moves, depth 6");
    wait_for_scores(page);
    assert_eq!(page.texts(".choice").len(), page.texts("#choices tr").len());

    let best = page.texts("#best-line .move");
    page.click("#best-line .move");
    page.press("ArrowRight");
    page.press("ArrowRight");
    assert_reached(page, &format!("f5d6c3{}", best[..3].concat()));
    wait_for_scores(page);
    let next = page.texts("#choices th").remove(0);
    page.press("b");
    let line = format!("d6c3{}{next}", best[..3].concat());
    assert_reached(page, &format!("f5{line}"));

    page.click("#to-game");
    page.assert_shows("#headline", "Move 2: White plays f6");
    play(page, "f4");
    page.wait_for_text("#about", "Parallel");
    page.load(&study.address);
    assert_eq!(page.texts("#variations .move").concat(), format!("{line}f4"));
    page.click("#variations .move:nth-of-type(2)");
    page.click("#remove");
    assert_reached(page, "f5d6");
    assert_eq!(page.texts("#variations .move"), ["f4", "d6"]);
}

#[test]
#[ignore = "needs Chromium"]
fn an_empty_board_makes_passes_and_its_line_becomes_a_game() {
    let study = Study::start("-l 4");
    let page = &mut study.page();
    wait_for_scores(page);
    assert_eq!(page.texts(".choice.best").len(), 4);
    play(page, BEFORE_PASS);
    page.assert_shows("#headline", "Move 9: White to move, as Black has to pass");
    wait_for_scores(page);
    play(page, "e3");
    assert_reached(page, &format!("{BEFORE_PASS}e3"));
    page.assert_shows("#variations .pass", "pass");
    page.press("ArrowLeft");
    assert_reached(page, BEFORE_PASS);

    page.click("#adopt");
    page.wait_for_text("#verdict", "Unfinished");
    assert_eq!(page.texts("#graph button").len(), 10);
}

#[test]
#[ignore = "needs Chromium"]
fn any_form_is_pasted_and_bad_text_gets_its_error() {
    let study = Study::start("-l 3");
    let page = &mut study.page();
    paste(page, "1. F5 d6 2. c9");
    page.wait_for_text("#notes", "move 3 (\"c9\") is not a square");
    assert_reached(page, "f5d6");

    paste(page, "a1 <b>");
    page.wait_for_text("#paste-error", "move 1 (a1) is illegal");
    page.evaluate("document.querySelector('#pasted').select()");
    page.call("Input.insertText", json!({"text": format!("(;GM[2]PB[{MARKUP}];B[d3];W[c5])")}));
    page.click("#open");
    page.wait_for_text("#black-name", MARKUP);
    assert_reached(page, "d3c5");
    assert_eq!(page.evaluate("document.images.length"), 0);

    paste(page, ENDING);
    page.wait_for_text("#depth", "White’s moves, depth 3");
    page.wait_for_text("#deeper", "Deeper");
    page.click("#deeper");
    page.wait_for_text("#depth", "exact");
    assert_eq!(page.texts(".choice"), ["−2", "0", "−22", "−4", "−2"]);

    paste(page, "  a b c d\n1 - - - -\n2 - O X -\n3 - X O -\n4 - - - -\nBlack to move\n");
    page.wait_for_text("#notes", "4×4");
    wait_for_scores(page);
    play(page, "b1");
    for (button, text) in [("moves", "-----OX--XO----- X;b1"), ("position", "-X---XX--XO----- O")] {
        page.click(&format!("#copy-{button}"));
        page.wait_for_text("#status", &format!("Copied: {text}"));
        assert_eq!(page.evaluate("navigator.clipboard.readText()"), text);
    }

    paste(page, &"f5 ".repeat(400_000));
    page.wait_for_text("#paste-error", "longer than 1 MiB");
    let latin1 = b"[Black \"Ren\xe9e Dupr\xe9\"]\n\nf5 *\n\n[Black \"Bo\"]\n\nc4e3 *\n";
    std::fs::write(study.path("two"), latin1).unwrap();
    let chooser =
        page.call("Runtime.evaluate", json!({"expression": "document.querySelector('#file')"}));
    let choice = json!({"files": [study.path("two")], "objectId": chooser["result"]["objectId"]});
    page.call("DOM.setFileInputFiles", choice);
    page.wait_for_text("#index-title", "6 games");
    page.assert_shows("#row-6 .first", "Renée Dupré");
    page.click("#review-all");
    page.wait_for_text("#player-rows", "Renée Dupré");
}

#[test]
#[ignore = "needs Chromium"]
fn a_saved_game_opens_again_with_its_variations() {
    let pgn = "[Black \"../Ann\"]\n[White \"Bo\"]\n\n1. f5 d6 2. c3 *\n";
    let study = Study::with_files("game -l 2", &[("game", pgn)]);
    let page = &mut study.page();
    let downloads = json!({"behavior": "allow", "downloadPath": study.folder.path()});
    page.call("Browser.setDownloadBehavior", downloads);
    play(page, "d3");
    page.press("Home");
    play(page, "f5f6e6");
    page.click("#save");
    let sgf = study.wait_for_file("_Ann-Bo.sgf", ")\n");

    let again = Study::with_files("saved -l 2", &[("saved", &sgf)]);
    page.call("Page.navigate", json!({"url": again.address}));
    page.wait_for(&format!("location.href.startsWith({:?})", again.address));
    page.wait_for_text("#black-name", "../Ann");
    assert_reached(page, "f5d6c3");
    assert_eq!(page.texts("#variations .move"), ["d3", "f6", "e6"]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_archive_stands_beside_the_scores() {
    let games = [
        ("f5d6c3", "40-24", "Black", 2020),
        ("e6f4c3", "30-34", "White", 2021),
        ("f5f6", "32-32", "Event", 2022),
    ];
    let games = games.map(|(moves, result, tag, year)| {
        format!("[{tag} \"Bo\"]\n[Date \"{year}\"]\n[Result \"{result}\"]\n\n{moves}\n\n")
    });
    let study = Study::with_files("f5 -l 2 --games games", &[("games", &games.concat())]);
    let page = &mut study.page();
    page.wait_for_text("#archive", "3 games");
    wait_for_scores(page);
    for (square, cells) in
        [("d6", ["2", "50%", "−6.0"]), ("f6", ["1", "50%", "0.0"]), ("f4", [""; 3])]
    {
        let row = page.texts(&format!("tr[data-square={square}] td"));
        assert!(!row[0].is_empty() && row[1..] == cells, "{row:?}");
    }
    assert_eq!(page.texts("#d6 [data-games='2']").len(), 1);
    page.click("tr[data-square=d6]");
    page.wait_for_text("#archive", "2 games");

    // What is typed into the filter is not for the board. A click could miss it while rows arrive.
    page.press("ArrowLeft");
    page.wait_for_text("#archive", "3 games");
    page.evaluate("filter.player.focus()");
    page.press("b");
    page.call("Input.insertText", json!({"text": "bo"}));
    page.wait_for_text("#archive", "2 such games");
    assert_reached(page, "f5");
    page.evaluate("filter.since.focus()");
    paste(page, "2021");
    page.wait_for_text("#archive", "1 such game");
    assert_eq!(page.texts("tr[data-square=d6] td")[1..], ["1", "100%", "+4.0"]);
    page.evaluate("filter.color.value = 'black'; filter.dispatchEvent(new Event('input'))");
    page.wait_for_text("#archive", "0 such games");
}

#[test]
#[ignore = "needs Chromium"]
fn an_analysis_that_fails_says_why_in_place_of_the_verdict() {
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/outflank.weights");
    let study = Study::start(&format!("-l 2 --weights '{weights}'"));
    let page = &mut study.page();
    paste(page, "-----OX--XO----- X;d3d2");
    page.wait_for_text("#verdict", "The game is not analysed: the weights are for --size 8");
}

#[test]
#[ignore = "needs Chromium"]
fn other_rules_are_played_and_scored() {
    let study = Study::start("--size 4 --rules no-pass -l 12");
    let page = &mut study.page();
    page.wait_for_text("#depth", "exact");
    assert_eq!(page.texts(".choice"), ["−6"; 4]);
    while !page.texts(".choice").is_empty() {
        page.wait_for_text("#depth", "exact");
        page.click("#play-best");
    }
    page.assert_shows("#detail", "White wins by 6.");
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_the_board_for_each_chosen_move_and_closing_the_page_stops_the_search() {
    let study = Study::start("");
    let mut page = Browser::visit(&study.address, 360, 640);
    for target in ["#choices tr:last-child", "#choices tr", "#variations .move"] {
        wait_for_scores(&mut page);
        page.evaluate("scrollTo(0, document.body.scrollHeight)");
        page.click(target);
        assert!(page.is_in_view("#replay") && page.is_in_view("#to-game"), "{target}");
    }
    page.click("#tools .opens");
    assert!(page.is_in_view("#opener"));
    page.click("#cancel");

    page.press("Home");
    play(&mut page, "f5d6c3d3c4");
    wait_for_scores(&mut page);
    let searched = format!("stopped the search of {}", page.cells());
    assert!(!study.wait_for_file("log", "stopped").contains(&searched));
    drop(page);
    study.wait_for_file("log", &searched);
}
