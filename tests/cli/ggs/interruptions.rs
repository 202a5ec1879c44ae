//! Lost connections and restarts: every match is carried on, and stored once.

use super::server::{
    FOUR, Link, Server, Table, end_match, end_synchro, start_match, synchro_step, synchro_tables,
    wait_for,
};

const ADJOURNED: &str = ".7       29 Dec 2026 10:37:58 bob      ann      4:l";
const FINISHED: &str = ".7       29 Dec 2026 10:37:59 1720 bob      1720 ann       +10.0 4";
const OLDER: &str = ".3       28 Dec 2026 10:37:59 1720 eve      1720 ann        -2.0 8";

#[test]
fn an_adjourned_match_is_offered_again_after_a_cut_or_a_restart() {
    for restarts in [false, true] {
        let options = "--ask '4 1:00 bob' --matches 1";
        let mut server = Server::with_client(options);
        let mut link = server.log_in();
        let mut table = start_match(&mut link);
        (0..3).for_each(|_| table.step(&mut link));
        if restarts {
            server.start_client(options);
        } else {
            link.raw("\r\n/os: update .0 4 K?\r\n|  4: a");
        }
        drop(link);

        let mut link = server.log_in_with(ADJOURNED, "");
        assert_eq!(link.expect("tell /os ask "), ".7");
        table.id = ".1".into();
        link.say("+ match .1 1720 bob 1720 ann 4 R");
        link.say(&table.join());
        end_match(&mut link, &mut table);
        server.finish().success();
        let games = server.games();
        assert_eq!((games.len(), games[0].matches("/-1.50/").count() > 2), (1, true));
        assert_eq!(server.read("log").contains("the end of the connection tore"), !restarts);
    }
}

#[test]
fn an_opponent_who_left_may_carry_on_though_no_offers_are_accepted() {
    let mut server = Server::with_client("--matches 1");
    let mut link = server.log_in();
    let mut table = start_match(&mut link);
    table.step(&mut link);
    link.say("- match .0 1720 bob 1720 ann 4 R bob left .7");
    link.say("+ .4 1720.0 bob 01:00//00:30 4 S 1720.0 ann      .7");
    link.expect("tell /os accept .4");
    link.say(&table.join());
    end_match(&mut link, &mut table);
    server.finish().success();
    assert_eq!(server.games().len(), 1);
}

#[test]
fn a_match_that_ended_during_a_cut_is_fetched_and_stored_once() {
    for sees_the_last_move in [false, true] {
        let mut server = Server::with_client("--ask '4 1:00 bob' --matches 1");
        let mut link = server.log_in_with("", OLDER);
        let mut table = start_match(&mut link);
        while !table.is_over() {
            table.take_move(&mut link);
            if sees_the_last_move || !table.is_over() {
                link.say(&table.update());
            }
        }
        wait_for(|| (server.games().len() == usize::from(sees_the_last_move)).then_some(()));
        drop(link);

        let mut link = server.log_in_with("", &format!("{OLDER}\n{FINISHED}"));
        assert_eq!(link.expect("tell /os look "), ".7");
        link.say(&format!("look\n1 {}", table.ggf()));
        link.expect("quit");
        assert!(!link.has_heard(" ask "));
        server.finish().success();
        assert_eq!(server.games().len(), 1);

        server.start_client("--ask '4 1:00 bob'");
        let mut link = server.log_in_with("", &format!("{OLDER}\n{FINISHED}"));
        link.expect("tell /os ask 4");
        assert!(!link.has_heard(" look "));
    }
}

#[test]
fn a_synchro_game_is_stored_as_it_ends_and_once_though_its_last_move_is_taken_back() {
    let mut server = Server::with_client("--matches 1");
    let mut link = server.log_in();
    let mut tables = synchro_tables(1, "s4r15", "-OXXOOXXXOOOXXOX X");
    tables.iter().for_each(|table| link.say(&table.join()));
    let mut before = tables.clone();
    tables[0].step(&mut link);
    wait_for(|| (server.games().len() == 1).then_some(()));

    server.start_client("--matches 1");
    let mut link = server.log_in_with(&ADJOURNED.replace("4:l", "s4r15:l"), "");
    link.expect("tell /os ask .7");
    before.iter().for_each(|table| link.say(&table.join()));
    end_synchro(&mut link, &mut before, "R");
    server.finish().success();
    assert_eq!(server.games().len(), 2);
}

#[test]
fn a_tournament_game_goes_on_after_a_cut_with_nothing_but_its_boards() {
    let mut server = Server::with_client("--tournament 3 --matches 1");
    let mut link = server.log_in();
    let mut tables = synchro_tables(1, "s4", FOUR);
    link.say("+ match .1 1720 ann 1720 bob s4 T");
    tables.iter().for_each(|table| link.say(&table.join()));
    (0..3).for_each(|_| synchro_step(&mut link, &mut tables));
    drop(link);

    let mut link = server.log_in();
    tables.iter().for_each(|table| link.say(&table.join()));
    end_synchro(&mut link, &mut tables, "T");
    server.finish().success();
    assert_eq!(server.games().len(), 2);
}

/// Logs in to a tournament match whose first game has ended. The second is as long, and is shown
/// with `bob` to move.
fn rejoin_after_a_wipe_out(server: &Server) -> (Link, [Table; 2]) {
    let mut tables = synchro_tables(1, "s8", "");
    tables.reverse();
    for (index, moves) in ["d3c3b3d2e1d6d7e3f4", "f5d6c3d3c4f4f6f3e6"].iter().enumerate() {
        tables[index].id = format!(".1.{index}");
        tables[index].moves = (0..9).map(|ply| moves[2 * ply..][..2].into()).collect();
    }
    assert!(tables[0].is_over() && !tables[1].is_anns_turn());
    let mut link = server.log_in();
    tables.iter().for_each(|table| link.say(&table.join()));
    (link, tables)
}

#[test]
fn a_move_that_the_server_hides_at_a_login_is_answered_even_if_it_is_the_last_guess() {
    let server = Server::with_client("--tournament 3");
    let (mut link, [_, mut table]) = rejoin_after_a_wipe_out(&server);
    let possible = table.position().legal_moves();
    // The move that asks, and a reply to each but one.
    for _ in &possible {
        link.expect("tell /os play .1.1 ");
        link.say("error .1.1 illegal move");
    }
    table.moves.push(possible[0].to_string());
    table.step(&mut link);
    link.expect("tell /os moves .1");
    link.say(&table.join());
    (0..4).for_each(|_| table.step(&mut link));
    assert!(!server.read("stdout").contains("refused"));
}

#[test]
fn no_move_is_guessed_if_the_opponent_was_still_thinking() {
    for moves_meanwhile in [false, true] {
        let mut server = Server::with_client("--tournament 3 --matches 1");
        let (mut link, mut tables) = rejoin_after_a_wipe_out(&server);
        // That square has a disc.
        link.expect("tell /os play .1.1 c3/");
        if moves_meanwhile {
            tables[1].step(&mut link);
            link.say("error .1.1 illegal move");
        } else {
            link.say("error .1.1 wrong game!");
        }
        end_synchro(&mut link, &mut tables, "T");
        assert!(!server.finish().success().contains("refused"));
        assert_eq!(server.games().len(), 2);
    }
}

#[test]
fn a_last_round_that_ended_during_a_cut_is_fetched_before_leaving() {
    let mut server = Server::with_client("--tournament 3");
    let mut link = server.log_in();
    let mut table = start_match(&mut link);
    while !table.is_over() {
        table.take_move(&mut link);
        if !table.is_over() {
            link.say(&table.update());
        }
    }
    drop(link);

    let mut link = server.connect();
    link.prompt();
    link.raw("READY\r\n");
    link.expect("tell /td join 3");
    link.tell("/td", "ERR join: the tournament is over");
    link.say(&format!("history 1 ann\n{FINISHED}"));
    link.expect("tell /os look .7");
    link.say(&format!("look\n1 {}", table.ggf()));
    server.finish().success();
    assert_eq!(server.games().len(), 1);
}

#[test]
fn equal_games_of_different_matches_are_both_stored() {
    let mut server = Server::with_client("--matches 2");
    let mut link = server.log_in();
    for _ in 0..2 {
        let mut table = start_match(&mut link);
        end_match(&mut link, &mut table);
    }
    server.finish().success();
    assert_eq!(server.games().len(), 2);
}

#[test]
fn the_pauses_between_logins_grow() {
    let server = Server::with_client("");
    drop(server.connect());
    server.log_in().raw(": ERR user '/os' not found.\r\nREADY\r\n");
    drop(server.connect());
    let shown = wait_for(|| Some(server.read("stdout")).filter(|text| text.contains("in 2 s")));
    let pauses = Vec::from_iter(shown.lines().filter_map(|line| line.split("again in ").nth(1)));
    assert_eq!(pauses[..3], ["0.5 s", "1 s", "2 s"]);
}

#[test]
#[ignore = "it waits for 25 s"]
fn a_message_that_never_ends_is_taken_for_a_lost_connection() {
    let server = Server::with_client("");
    let mut link = server.log_in();
    start_match(&mut link);
    link.raw(format!("bob: hello\r\n{}", "|and more\r\n".repeat(100_000)));
    server.log_in();
    wait_for(|| server.read("stdout").contains("no answer in 20 s").then_some(()));
}

#[test]
#[cfg(unix)]
fn a_game_that_cannot_be_stored_is_printed() {
    let mut server = Server::with_client("");
    let mut link = server.log_in();
    let mut table = start_match(&mut link);
    table.step(&mut link);
    std::fs::rename(server.path("games"), server.path("moved")).unwrap();
    end_match(&mut link, &mut table);
    let finished = server.finish();
    finished.assert_fails(1, "cannot write games");
    assert!(finished.stdout.contains("not stored: (;GM[Othello]"));
}
