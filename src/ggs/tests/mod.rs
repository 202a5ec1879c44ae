//! The client on what a real server said to `ann`, whole and damaged.

use std::time::Duration;

use super::Replay;
use super::event::Event;
use super::message::Message;
use super::{parse, screen};
use crate::board::Position;
use crate::engine::Purpose;

/// A match that is adjourned after two moves of each game, carried on, and resigned.
const SYNCHRO: &str = include_str!("synchro.txt");

/// One with unequal clocks, which is aborted.
const KOMI: &str = include_str!("komi.txt");

fn messages(session: &str) -> impl Iterator<Item = &str> {
    session.split_terminator("\nREADY\n")
}

/// The `nth` that starts so, with its end.
fn message(start: &str, nth: usize) -> Vec<u8> {
    let found = messages(SYNCHRO).filter(|text| text.starts_with(start)).nth(nth);
    format!("{}\nREADY\n", found.unwrap()).into()
}

/// Without their values and times.
fn moves_in(sent: &[String]) -> Vec<&str> {
    sent.iter().filter_map(|line| line.strip_prefix("tell /os play ")?.split('/').next()).collect()
}

/// With both games of the synchro match joined, and black to be played in the second.
fn joined(moves: bool) -> Replay {
    let mut replay = Replay::new();
    replay.moves = moves;
    replay.feed(&[message("/os: join", 0), message("/os: join", 1)].concat());
    replay
}

#[test]
fn every_real_message_is_understood_and_no_part_of_a_board_is() {
    for text in messages(SYNCHRO).chain(messages(KOMI)) {
        let whole = parse::message(text).unwrap_or_else(|| panic!("{text}"));
        if matches!(whole, Message::Join(_) | Message::Update(_) | Message::Look(_)) {
            (1..text.len()).for_each(|end| assert_eq!(parse::message(&text[..end]), None));
        }
    }
}

#[test]
fn damage_to_any_byte_is_survived() {
    for session in [SYNCHRO, KOMI] {
        for at in (0..session.len()).step_by(5) {
            let mut bytes = session.as_bytes().to_vec();
            bytes[at] = b"9*-\n $"[at % 6];
            crate::fuzzing::ggs(&bytes);
        }
    }
}

#[test]
fn each_turn_of_a_real_match_gets_one_move_and_the_result_is_ours() {
    let mut replay = Replay::new();
    let sent = replay.feed(SYNCHRO.as_bytes());
    // The third move was lost to the adjournment, and the last to the resignation.
    assert_eq!(moves_in(&sent)[..4], [".0.1 b1", ".0.0 a1", ".0.1 a2", ".1.1 a2"]);
    let won = Event::Finished { opponent: "bob".into(), r#type: "s4".into(), score: 16.0 };
    assert!(replay.client.out.events.contains(&won));
}

#[test]
fn the_acceptors_clock_is_the_one_judged_and_played_by() {
    let Some(Message::Offer(offer)) = parse::message(messages(KOMI).next().unwrap()) else {
        panic!()
    };
    assert_eq!((offer.clock.main.as_secs(), offer.clock.increment.as_secs()), (60, 0));
    let mut replay = Replay::new();
    replay.moves = false;
    replay.feed(&KOMI.as_bytes()[..KOMI.find("/os: -").unwrap()]);
    let task = replay.client.task(replay.now).unwrap();
    let clock = replay.client.request(task, replay.now).limits.clock.unwrap();
    // 59 s are shown, 0.1 s have passed, and as much is the margin. The extension is left out.
    assert_eq!(clock.remaining, Duration::from_millis(58_800));
}

#[test]
fn a_board_that_crosses_our_move_does_not_bring_a_second_but_a_lost_move_is_sent_again() {
    let mut replay = joined(true);
    assert_eq!(moves_in(&replay.feed(&message("/os: join", 1))), [""; 0]);
    replay.pass(Duration::from_secs(6));
    let sent = replay.feed(&message("/os: join", 1));
    assert_eq!((&*sent[0], moves_in(&sent)), ("tell /os moves .0", vec![".0.1 b1"]));
}

#[test]
fn a_missed_move_is_asked_for_while_the_board_that_is_shown_is_played() {
    let mut replay = joined(true);
    replay.pass(Duration::from_secs(1));
    let sent = replay.feed(&message("/os: update .0.1", 1));
    assert_eq!((&*sent[0], moves_in(&sent)), ("tell /os moves .0", vec![".0.1 a2"]));
}

#[test]
fn pondering_goes_beyond_a_position_that_the_other_game_has_searched() {
    let mut replay = joined(false);
    let start = replay.client.task(replay.now).unwrap().position;
    replay.moves = true;
    replay.pass(Duration::ZERO);
    let task = replay.client.task(replay.now).unwrap();
    assert_eq!(replay.client.request(task, replay.now).purpose, Purpose::Ponder);
    assert_eq!(Ok::<Position, _>(task.position), start.play("b1".parse().unwrap()));

    // The echo does not start the search again.
    replay.moves = false;
    replay.feed(&message("/os: update .0.1", 0));
    assert_eq!(replay.client.task(replay.now), Some(task));
}

#[test]
fn a_second_match_halves_the_time() {
    let mut replay = joined(false);
    let seconds = |replay: &Replay| {
        let task = replay.client.task(replay.now).unwrap();
        replay.client.request(task, replay.now).limits.clock.unwrap().remaining.as_secs()
    };
    assert_eq!(seconds(&replay), 58);
    replay.feed(&message("/os: join .1.0", 0));
    assert_eq!(seconds(&replay), 29);
}

#[test]
fn both_boards_are_drawn_with_the_clocks_that_run() {
    let replay = joined(false);
    let later = replay.now + Duration::from_millis(10_500);
    let drawn = screen::boards(&replay.client.matches()[0], later, false);
    let rows =
        Vec::from_iter(drawn.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    for row in [
        "s4 against bob",
        "2 * O X . 2 * O X .",
        "black bob 0:48 < black ann 0:48 <",
        "white ann 1:00 white bob 1:00",
    ] {
        assert!(rows.contains(&row.into()), "{drawn}");
    }
}
