//! `report --html`.

use super::{Arena, DUEL, QUICK, moves};
use crate::analyze::browser::Browser;

const HOSTILE: &str = "<img src=x onerror=alert(1)>&\"";

#[test]
fn the_page_has_every_part_and_finds_the_furthest_fall() {
    let arena = Arena::new();
    arena.summary(&format!("match {DUEL} --games 8 --sprt --seed 1 --out run"));
    let mut games = arena.games(&["run"]);
    (games[4]["scores"][20], games[4]["scores"][22]) = (63.into(), (-63).into());
    arena
        .write("run/games.jsonl", games.iter().map(|game| format!("{game}\n")).collect::<String>());
    arena.run("report run --html page.html").success();
    let page = arena.read("page.html");
    for id in ["standings", "ratings", "cross-table", "llr", "times", "falls"] {
        assert!(page.contains(&format!("id=\"{id}\"")), "{id}");
    }
    let fall = format!("<bdi>deep</bdi>: +63.0 to -63.0 after move 21, {}<", moves(&games[4])[20]);
    assert!(page.split("<h3>").nth(1).unwrap().starts_with(&fall), "{page}");
    assert!(page.contains("class=\"bars color-0\" d=\"M") && !page.contains("NaN"));
}

#[test]
fn the_page_replaces_only_its_own_kind_and_suits_any_folder() {
    let arena = Arena::new();
    arena.write_version_1("old");
    arena.write("empty/match.json", arena.read("old/match.json"));
    for args in ["old", "empty", "--pool old empty"] {
        arena.run(&format!("report {args} --html page.html")).success();
        assert!(!arena.read("page.html").contains("NaN"));
    }
    arena.write("notes.html", "mine");
    arena.run("report old --html notes.html").assert_fails(2, "is not a page of report's");
    arena.run("report old --force --html old/games.jsonl").assert_fails(2, "is an input");
    assert_eq!(arena.read("notes.html"), "mine");
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_names_as_text_and_fits_the_page_on_a_phone() {
    let arena = Arena::new();
    let third = format!("--engine 'name={HOSTILE}' {QUICK}");
    arena.summary(&format!("match {DUEL} {third} --games 4 --out run"));
    arena.run("report run --html page.html").success();
    let mut browser = Browser::open(&arena.path("page.html"), 1280, 800);
    assert!(browser.texts("#cross-table th").contains(&HOSTILE.into()));
    for width in [1280, 360] {
        browser.resize(width, 800);
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    }
}
