//! The engine's name tells its weights apart, and weights are never used on another board.

use std::path::Path;

use super::client::Client;
use crate::support::{quoted, run_with_input};

fn weights(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("weights").join(name).to_str().unwrap().into()
}

fn launched_with(name: &str) -> String {
    format!("--weights {}", quoted(Path::new(&weights(name))))
}

#[test]
fn every_protocol_gives_a_version_that_depends_on_the_weights() {
    let six = format!("--size 6 {}", launched_with("outflank-6x6.weights"));
    let versions = ["", &six, &launched_with("outflank.weights")].map(|args| {
        let version = Client::start(args).gtp("version");
        assert!(version.starts_with(concat!(env!("CARGO_PKG_VERSION"), "+")), "{version}");
        for greeting in ["ugi", "nboard 2", "ENGINE-PROTOCOL get-version"] {
            let said = run_with_input(args, greeting).success();
            assert!(said.contains(&format!(" Outflank {version}\n")), "{said}");
        }
        assert!(run_with_input(args, "protover 2").success().contains(&format!(" {version}\"")));
        let console = run_with_input(args, "options\nversion");
        assert_eq!(console.stderr, format!("Outflank {version}\n"));
        assert!(console.success().contains(&format!("name: Outflank {version}\n")));
        version
    });
    assert!(versions[0] != versions[1] && versions[1] != versions[2], "{versions:?}");

    let mut client = Client::ugi("--size 6");
    let name = format!("id name Outflank {}", versions[1]);
    let option = format!("setoption name Weights value {}", weights("outflank-6x6.weights"));
    assert_eq!(client.ask(&option), name);
    assert_eq!(client.ask("ugi"), name);
}

#[test]
fn weights_for_another_board_are_refused_wherever_the_board_is_chosen() {
    const CAUSE: &str = "the weights are for --size";
    const SMALL: &str = "-----OX--XO----- X";
    let args = launched_with("outflank.weights");

    let mut client = Client::start(&args);
    client.send("boardsize 6");
    assert!(client.gtp_reply().starts_with(&format!("? unacceptable size: {CAUSE}")));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("small.obf");
    std::fs::write(&file, format!("{SMALL};\n")).unwrap();
    client.send(format!("loadsgf {}", file.display()));
    assert!(client.gtp_reply().starts_with(&format!("? cannot load file: {CAUSE}")));
    assert_eq!(client.gtp("gogui-rules_board_size"), "8");

    let mut client = Client::ugi(&args);
    for line in [
        &format!("setoption name Weights value {}", weights("outflank-6x6.weights")),
        "setoption name Size value 6",
        "setoption name Rules value no-pass",
        &format!("position fen {SMALL}"),
    ] {
        assert!(client.ask(line).contains(CAUSE), "{line}");
    }
    assert_eq!(client.ask_until("go depth 1", "bestmove ").1, "0000");

    let mut client = Client::nboard(&args);
    assert!(client.ask("set game (;GM[Othello]TY[4]BO[4 ---- -O*- -*O- ---- *];)").contains(CAUSE));
    assert!(client.ask("go").starts_with("=== PA") && client.line().contains(CAUSE));

    assert!(run_with_input(&args, format!("setboard {SMALL}")).stderr.contains(CAUSE));
    assert!(Client::start(&args).ask("xboard\nsetboard 4/1pP1/1Pp1/4 b").contains(CAUSE));

    let search = format!("ENGINE-PROTOCOL endgame-search {SMALL} -1 1 100");
    assert!(Client::start(&args).ask(&search).starts_with(&format!("ERROR: {CAUSE}")));
}
