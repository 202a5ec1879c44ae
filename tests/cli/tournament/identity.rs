//! A match knows which engines it measures, and by which rules they play.

use serde_json::{Value, json};

use super::{Arena, QUICK};

const ENGINE: &str = "exec outflank -t 1 -l 1 --hash 1";

#[test]
fn a_match_records_its_engines_in_every_protocol() {
    let arena = Arena::new();
    let engines =
        ["gtp", "nboard", "ugi", "uci"].map(|it| format!("--engine name={it} proto={it}"));
    let each = "--each cmd='outflank -t 1 -l 1 --hash 1'";
    arena.summary(&format!("match {} {each} --gauntlet --games 2 --out run", engines.join(" ")));
    let plan: Value = serde_json::from_str(&arena.read("run/match.json")).unwrap();
    let identities = plan["identities"].as_array().unwrap();
    assert_eq!(identities.len(), 4);
    let checksum = format!("{:08x}", crc32fast::hash(&std::fs::read(super::BINARY).unwrap()));
    for identity in identities {
        assert!(identity["name"].as_str().unwrap().starts_with("Outflank"), "{identity}");
        assert_eq!(identity["checksum"], checksum);
    }
}

#[test]
fn another_program_is_refused_however_it_is_started() {
    for cmd in ["./engine", "'sh engine'"] {
        let arena = Arena::new();
        arena.write_program("engine", ENGINE);
        let args = format!("match --engine name=a cmd={cmd} --engine {QUICK} --games 4");
        arena.summary(&format!("{args} --shard 1/2 --out run"));
        let before = [arena.read("run/match.json"), arena.read("run/games.jsonl")];
        arena.write_program("engine", &format!("{ENGINE} # rebuilt"));
        let message = "engine a is not the one that began this match: the checksum of its program";
        arena.run("match --out run --games 8").assert_fails(1, message);
        assert_eq!([arena.read("run/match.json"), arena.read("run/games.jsonl")], before);

        arena.summary(&format!("{args} --shard 2/2 --out other"));
        arena.run("report run other").assert_fails(1, "engine a differs: the checksum");
        let warning = &arena.summary("report --pool run other")["warnings"][0];
        assert!(
            warning.as_str().unwrap().starts_with("a of other counts as a of run, but the check")
        );
        arena.write_program("engine", ENGINE);
        assert_eq!(arena.summary("match --out run --games 8")["games"], 4);
    }
}

#[test]
fn an_engine_that_calls_itself_otherwise_is_refused() {
    let arena = Arena::new();
    arena.write_program(
        "engine",
        &format!("echo \"set myname $(cat name)\"; {ENGINE} | grep --line-buffered -v myname"),
    );
    arena.write("name", "old");
    arena.summary(&format!(
        "match --engine cmd=engine proto=nboard --engine {QUICK} --games 2 --out run"
    ));
    arena.write("name", "new");
    arena.run("match --out run --games 4").assert_fails(1, "its own name is \"new\", not \"old\"");
}

#[test]
fn a_program_that_changes_during_the_match_stops_it() {
    let arena = Arena::new();
    arena.write_program("engine", &format!("echo '# rebuilt' >> engine; {ENGINE}"));
    let args = format!("match --engine cmd=./engine restart=on --engine {QUICK} --out run");
    arena.run(&args).assert_fails(1, "is not the one that began this match");
    assert_eq!(arena.games(&["run"]).len(), 1);
}

#[test]
fn an_engine_with_other_rules_is_refused_before_play() {
    let arena = Arena::new();
    for proto in ["gtp", "nboard", "ugi", "edax"] {
        for (own, referee) in [("standard", "no-pass"), ("edge-capture", "standard")] {
            let each = format!("--each cmd='outflank -l 1 --rules {own}' proto={proto}");
            let args = format!("match --engine name=a --engine name=b {each} --rules {referee}");
            let message = format!("it plays by the rules {own}, not {referee}");
            arena.run(&format!("{args} --out run")).assert_fails(1, &message);
        }
    }
    assert!(!arena.path("run/match.json").exists());
    let engines = format!("--engine name=a --engine name=b --each {QUICK} option.Rules=no-pass");
    assert_eq!(arena.summary(&format!("match {engines} --rules no-pass --games 2"))["games"], 2);
}

#[test]
fn a_gtp_engine_that_cannot_say_its_rules_is_tried_with_a_move() {
    let arena = Arena::new();
    arena.write_program(
        "engine",
        "sed -u s/outflank-rules/unknown/ | outflank -t 1 -l 1 --hash 1 $*",
    );
    for size in [4, 6, 8] {
        let args =
            format!("--engine name=a --engine name=b --rules edge-capture --size {size} --games 2");
        let refused = arena.run(&format!("match {args} --each cmd=engine"));
        refused.assert_fails(1, "it plays by the rules standard, not edge-capture");
        arena.summary(&format!(
            "match {args} --each cmd=engine args='--rules edge-capture' --strict"
        ));
    }
}

#[test]
fn a_match_of_forfeits_gives_no_elo_and_no_verdict() {
    let arena = Arena::new();
    arena.write_program("broken", "while read -r line; do printf '= a1\\n\\n'; done");
    let engines = format!("--engine name=a {QUICK} --engine cmd=broken");
    let summary = arena.summary(&format!("match {engines} --games 60 --sprt elo1=100 --out run"));
    let [first, pairing] = [&summary["engines"][0], &summary["pairings"][0]];
    let figures = json!([first["elo"], first["elo_error"], pairing["los"], pairing["nelo"]]);
    assert_eq!(
        (figures, &summary["verdict"]),
        (json!([null, null, null, null]), &json!("undecided"))
    );
    assert!(arena.run("report run").success().contains("a against broken is not rated"));

    let field = arena.summary(&format!("match {engines} --engine name=c {QUICK} --games 4"));
    assert_eq!([0, 1, 2].map(|at| field["engines"][at]["elo"].is_null()), [false, true, false]);
    let strict = arena.run(&format!("match {engines} --games 2 --strict"));
    strict.assert_fails(1, "--strict: games forfeited: 2");
    assert!(strict.stdout.contains("2 of 2 games"));
    arena.run("report run --strict").assert_fails(1, "--strict");
}

#[test]
fn no_output_replaces_what_a_match_reads() {
    let arena = Arena::new();
    arena.write_program("engine", ENGINE);
    arena.write("book.txt", "f5d6\nf5f6");
    let args = format!("match --engine cmd=./engine --engine {QUICK} --games 2 --out run");
    arena.summary(&format!("{args} --openings book.txt"));
    let files = ["engine", "book.txt", "run/games.jsonl", "run/match.json"];
    let before = files.map(|file| arena.read(file));
    for file in files {
        let run = arena.run(&format!("{args} --openings book.txt --force --log {file}"));
        run.assert_fails(2, "needs a file of its own");
    }
    arena.run(&format!("{args} --openings run")).assert_fails(2, "is an input");
    assert_eq!(files.map(|file| arena.read(file)), before);
    arena.write("foreign/games.jsonl", "mine\n");
    arena.run(&format!("{args} --out foreign")).assert_fails(1, "match.json");
    assert_eq!(arena.read("foreign/games.jsonl"), "mine\n");
}
