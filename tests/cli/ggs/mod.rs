//! `outflank ggs` against a scripted server.

mod bad_input;
mod interruptions;
mod server;

use server::{FOUR, Server, Table, end_match, end_synchro, start_match, synchro_tables};

use crate::support::{json_lines, quoted, run};

#[test]
fn an_offer_is_accepted_and_its_game_is_played_and_stored() {
    let mut server = Server::with_client("--accept carol bob --matches 1");
    let mut link = server.log_in();
    link.say("+   .2 1720.0 bob      01:00//00:30        8w R 1720.0 ann");
    assert_eq!(link.expect("tell /os accept "), ".2");
    let mut table = Table::new(".0", "8w", "", ["ann", "bob"]);
    link.say("+ match .0 1720 bob 1720 ann 8w R");
    link.say(&table.join());
    end_match(&mut link, &mut table);
    link.expect("quit");

    let shown = server.finish().success();
    assert_eq!(shown.matches(" plays ").count(), table.moves.len());
    assert!(
        shown.contains(&format!("won 8w against bob: {:+.2}\n", table.anns_score())),
        "{shown}"
    );
    let [game] = &server.games()[..] else { panic!("{:?}", server.games()) };
    let result = format!("RE[{:+.2}]", table.anns_score());
    for tag in ["PB[ann]PW[bob]", "TI[1:00//0:30]", "/-1.50/0.250]", &result] {
        assert!(game.contains(tag), "{tag} is not in {game}");
    }
    let folder = quoted(&server.path("games"));
    let transcript = run(&format!("convert {folder} --to transcript")).success();
    assert_eq!(transcript.trim().parse::<outflank::Position>().unwrap(), table.position());
    assert!(run(&format!("analyze {folder} --level 1 --hash 1")).success().contains("ann"));
}

#[test]
fn offers_outside_the_rules_are_declined_with_the_reason() {
    let server = Server::with_client("--accept bob --types s8r14 6");
    let mut link = server.log_in();
    link.say("+ .1 1720.0 eve 01:00//00:30 s8r14 R * *");
    link.say("+ .1 1720.0 ann 01:00//00:30 s8r14 R 1720.0 bob");
    for (from, clock, kind, reason) in [
        ("bob", "01:00//00:30", "10", "only 8x8, 6x6 and 4x4"),
        ("bob", "01:00//00:30", "88", "only 8x8, 6x6 and 4x4"),
        ("bob", "01:00//00:30", "8a", "anti games"),
        ("bob", "01:00//00:30", "8k", "only chosen types"),
        ("bob", "00:00//00:30", "6b", "main time"),
        ("Bob", "01:00//00:30", "s8r14", "chosen players"),
    ] {
        link.say(&format!("+ .3 1720.0 {from} {clock} {kind} R 1720.0 ann"));
        assert_eq!(link.expect("tell /os decline "), ".3");
        assert!(link.expect(&format!("tell {from} Sorry")).contains(reason), "{:?}", link.heard);
    }
    link.say("+ .4 1720.0 bob 01:00//00:30 6w R * *");
    assert_eq!(link.expect("tell /os accept "), ".4");
}

#[test]
fn an_offer_is_made_again_until_it_is_taken() {
    let mut server = Server::with_client("--ask '4 1:00/0:02 bob' --matches 1 --unrated");
    let mut link = server.log_in();
    assert_eq!(link.expect("tell /os ask "), "4 1:00/0:02 bob");
    link.say("ERR user 'bob' not found.");
    link.expect("tell /os ask 4");
    let mut table = start_match(&mut link);
    end_match(&mut link, &mut table);
    assert!(server.finish().success().contains("refused: user 'bob' not found."));
    assert!(link.has_heard("tell /os rated -"));
}

#[test]
fn the_bid_in_a_komi_game_is_the_value_of_the_position() {
    let mut server = Server::with_client("--matches 1 --level 12");
    let mut link = server.log_in();
    let mut table = Table::new(".0", "4k", FOUR, ["bob", "ann"]);
    link.say(&table.join());
    // Perfect play on 4x4 ends 3 to 11, with two empty squares.
    assert!(link.expect("tell /os play .0 ").contains("/-10.00/"));
    table.komi = Some(-5.505);
    table.take_move(&mut link);
    link.say(&table.join());
    end_match(&mut link, &mut table);
    assert!(table.anns_score() > 4.0);
    assert!(server.finish().success().contains("playing white from move 2, komi -5.505"));
    let result = format!("RE[{:+.3}]", -table.anns_score());
    assert!(server.games()[0].contains("KM[-5.505]") && server.games()[0].contains(&result));
}

#[test]
fn a_tournament_is_joined_and_its_synchro_match_is_played_unasked() {
    let mut server = Server::with_client("--tournament 3 --json");
    let mut link = server.log_in();
    assert_eq!(link.expect("tell /td join "), "3");
    link.tell("/td", "join: ann joins tournament 3");
    link.tell(".tourney bob", "tournament 3 is over.");
    let mut tables = synchro_tables(5, "s6r7", "--------X----OXO---XOX-------------- O");
    link.say("+ match .5 1720 ann 1720 bob s6r7 T");
    tables.iter().for_each(|table| link.say(&table.join()));
    let mean = end_synchro(&mut link, &mut tables, "T");
    link.tell(".tourney /td", "tournament 3 is over. \ntell /td r 3 for final rankings");

    let events = json_lines(&server.finish().success());
    let finished = events.iter().find(|event| event["event"] == "finished").unwrap();
    assert_eq!(finished["score"], mean);
    let games = server.games();
    assert_eq!(games.len(), 2);
    assert!(games[1].contains("PB[bob]PW[ann]") && games[1].contains("TY[s6r7]"));
    assert!(games[1].contains(&format!("RE[{:+.2}]", 0.0 - tables[1].anns_score())));
}

#[test]
fn a_match_that_ends_in_mid_search_gets_no_move() {
    let mut server = Server::with_client("--matches 1 --level 60");
    let mut link = server.log_in();
    let mut table = Table::new(".0", "8", "f5d6c3d3c4f4", ["ann", "bob"]);
    table.clock = "90:00:00";
    link.say(&table.join());
    link.say("- match .0 1720 bob 1720 ann 8 U -64.00");
    link.expect("quit");
    assert!(!link.has_heard(" play "));
    server.finish().success();
    assert!(server.games()[0].contains("RE[+64.00:r]"));
}

#[test]
fn an_overdrawn_clock_gets_a_move_and_the_timeout_is_recorded() {
    let mut server = Server::with_client("--matches 1 --level 60 --no-ponder");
    let mut link = server.log_in();
    let mut table = Table::new(".0", "8", "", ["ann", "bob"]);
    table.clock = "-00:01";
    link.say(&table.join());
    link.say("timeout .0 ann (*)");
    table.play_out(&mut link);
    link.say("- match .0 1720 ann 1720 bob 8 R -2.00  .7");
    server.finish().success();
    assert!(server.games()[0].contains("RE[-2.00:t]"));
    assert!(!server.read("log").contains("Ponder"));
}
