//! One game on the server, as far as it has been shown to us.

use std::time::{Duration, Instant};

use super::clock::ServerClock;
use super::event::Event;
use super::hidden_move::HiddenMove;
use super::message::{GameId, Join, Seat, Update};
use super::parse::is_shown;
use crate::board::{Color, Move, Position};
use crate::game::{Clock, Game};
use crate::record::{Ending, Player, Record};

const SECOND: Duration = Duration::from_secs(1);

/// A move that the server has not echoed yet.
pub(super) struct Sent {
    chosen: Move,
    at: Instant,
    /// The game has been asked for again since. If that still lacks the move, it was lost.
    is_in_doubt: bool,
}

pub(super) struct LiveGame {
    pub(super) id: GameId,
    pub(super) record: Record,
    /// False after a missed move, when the record starts again from the board that was shown.
    pub(super) is_whole: bool,
    /// The server's count of moves.
    pub(super) ply: usize,
    /// Ours. None while the players bid in a komi game.
    pub(super) color: Option<Color>,
    /// As they stood at `since`.
    seats: [Seat; 2],
    since: Instant,
    pub(super) sent: Option<Sent>,
    pub(super) hidden: HiddenMove,
    /// What our last search expects, after komi.
    pub(super) expected: Option<f64>,
}

/// What an update did to a game.
pub(super) enum Change {
    None,
    /// With the round trip, if it was the echo of our own.
    Move(Event, Option<Duration>),
    /// It does not follow from what we have.
    Gap,
}

impl LiveGame {
    pub(super) fn new(Join { past, update }: Join, login: &str, now: Instant) -> Self {
        let Update { game: id, kind, komi, ply, now: shown, .. } = update;
        let is_whole = past.is_some() || ply == 0;
        let (settings, mut record) = past.unwrap_or_else(|| {
            (settings(&shown.seats, shown.position.side()), Game::new(shown.position).into())
        });
        [record.black, record.white] = settings.map(|Seat { name, rating, clock, .. }| Player {
            name,
            rating: Some(rating),
            clock: Some(Clock::new(clock.main, clock.increment)),
            extension: clock.extension,
            ..Player::default()
        });
        (record.komi, record.ggf_type, record.event) = (komi, kind.to_string(), "GGS/os".into());
        record.date = jiff::Timestamp::now().strftime("%Y.%m.%d_%H:%M:%S.UTC").to_string();
        let color = shown.seats.iter().find(|seat| seat.name == login).and_then(|seat| seat.color);
        let (seats, since, hidden) = (shown.seats, now, HiddenMove::None);
        Self { id, record, is_whole, ply, color, seats, since, sent: None, hidden, expected: None }
    }

    /// Takes the game as it is shown again, unless that adds nothing. The server hides the last
    /// move of the longer game in synchro, even when the other has ended.
    pub(super) fn rejoin(&mut self, mut shown: Self) -> bool {
        let turns = |game: &Self| Vec::from_iter(game.record.game().turns().iter().copied());
        let is_known = self.is_whole
            && self.color == shown.color
            && self.record.game().start() == shown.record.game().start()
            && turns(self).starts_with(&turns(&shown));
        if is_known {
            self.sent.take_if(|sent| sent.is_in_doubt);
            return false;
        }
        if shown.ply == self.ply && shown.position() == self.position() {
            shown.sent = self.sent.take().filter(|sent| !sent.is_in_doubt);
        }
        *self = Self { expected: self.expected, ..shown };
        true
    }

    pub(super) fn update(&mut self, update: &Update, now: Instant) -> Change {
        let (before, shown) = (self.position(), update.now.position);
        let (played, note) = update.last;
        if is_shown(&before, &shown) {
            return Change::None;
        }
        let follows = before.play(played).is_ok_and(|after| is_shown(&after, &shown));
        if self.color.is_none() || !follows || self.record.replay(played, note).is_err() {
            let is_old = update.ply < self.ply;
            return if is_old { Change::None } else { Change::Gap };
        }
        (self.ply, self.seats, self.since) = (update.ply, update.now.seats.clone(), now);
        if self.hidden.guess().is_some() {
            self.hidden = HiddenMove::None;
        }
        self.refine_clocks();
        let mover = self.seat(before.side());
        let event = Event::Move {
            game: self.id.to_string(),
            player: mover.name.clone(),
            r#move: played.to_string(),
            score: note.eval,
            time: note.time.unwrap_or_default().as_secs_f64(),
            clock: mover.clock.main.as_secs_f64(),
        };
        Change::Move(event, self.sent.take().map(|sent| now.saturating_duration_since(sent.at)))
    }

    /// The server shows whole seconds. The moves' times give the fraction, if they agree with it.
    fn refine_clocks(&mut self) {
        for (seat, color) in self.seats.iter_mut().zip([Color::Black, Color::White]) {
            let shown = seat.clock.main;
            let summed = self.record.clock(color).map(|clock| clock.remaining);
            let agrees = |time: &Duration| (shown..shown + SECOND).contains(time);
            seat.clock.main = summed.filter(agrees).unwrap_or(shown);
        }
    }

    pub(super) fn position(&self) -> Position {
        self.record.game().position()
    }

    /// The position once our move is echoed. A bid may not be played.
    pub(super) fn next_position(&self) -> Position {
        let position = self.hidden.guess().unwrap_or(self.position());
        let sent = self.sent.as_ref().filter(|_| self.color.is_some());
        sent.and_then(|sent| position.play(sent.chosen).ok()).unwrap_or(position)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.record.margin().is_some()
    }

    pub(super) fn is_our_turn(&self) -> bool {
        let is_ours = self.color.is_none_or(|color| color == self.position().side());
        (is_ours || self.hidden.guess().is_some()) && self.sent.is_none() && !self.is_finished()
    }

    pub(super) fn seats(&self) -> &[Seat; 2] {
        &self.seats
    }

    fn seat(&self, color: Color) -> &Seat {
        &self.seats[usize::from(color == Color::White)]
    }

    pub(super) fn since(&self) -> Instant {
        self.since
    }

    /// Our clock, without its extension.
    pub(super) fn clock(&self, login: &str, now: Instant) -> Clock {
        let ServerClock { main, increment, .. } =
            self.seats[usize::from(self.seats[1].name == login)].clock;
        let used = if self.is_our_turn() { now - self.since } else { Duration::ZERO };
        Clock::new(main.saturating_sub(used), increment)
    }

    /// Notes that we have sent a move, which is worth `score` discs on the board.
    pub(super) fn send(&mut self, chosen: Move, score: f64, now: Instant) {
        self.sent = Some(Sent { chosen, at: now, is_in_doubt: false });
        let komi = self.record.komi.unwrap_or_default();
        self.expected = self.color.map(|color| score - f64::from(color.sign()) * komi);
    }

    /// Takes the refusal of a move, and says whether it was to be expected.
    pub(super) fn refused(&mut self, reason: &str) -> bool {
        let is_expected = self.hidden.refused(reason, self.position());
        self.sent.take_if(|_| self.hidden.guess().is_some());
        is_expected
    }

    /// When the move was sent whose echo is due. A bid gets none.
    pub(super) fn awaits_echo(&self) -> Option<Instant> {
        let sent = self.sent.as_ref().filter(|sent| !sent.is_in_doubt && !self.is_finished());
        self.color.and(sent.map(|sent| sent.at))
    }

    /// For when the game is asked for again.
    pub(super) fn doubt_sent_move(&mut self) {
        self.sent.iter_mut().for_each(|sent| sent.is_in_doubt = true);
    }

    /// The result if there is one, and otherwise what we expect.
    pub(super) fn score(&self) -> Option<f64> {
        let result = self.record.margin().zip(self.color);
        // Adding zero turns a negative one into a plain one.
        result.map(|(margin, color)| f64::from(color.sign()) * margin + 0.0).or(self.expected)
    }

    /// Takes the server's result, which is for `player`.
    pub(super) fn end(&mut self, player: &str, score: f64) {
        let record = &mut self.record;
        let margin = if record.black.name == player { score } else { -score };
        // It is told to a hundredth, and a komi may end in half of one.
        let komi = record.komi.unwrap_or_default();
        let exact = (margin + komi).round() - komi;
        record.result = Some(if (exact - margin).abs() < 0.01 { exact } else { margin } + 0.0);
        if !record.game().position().is_over() {
            record.ending.get_or_insert(Ending::Resignation);
        }
    }

    /// Whether the record explains its result. If not, its last moves have not reached us.
    pub(super) fn is_complete(&self) -> bool {
        let (record, position) = (&self.record, self.position());
        let on_board = record.result.map(|result| result + record.komi.unwrap_or_default());
        let area = f64::from(position.rules().size.area());
        let is_given_up = on_board.is_some_and(|margin| margin.abs() > area - 0.5);
        self.is_whole && (position.is_over() || is_given_up)
    }
}

/// The clocks as they were set, from those before the first move. The one that runs has just been
/// rounded down.
fn settings(seats: &[Seat; 2], side: Color) -> [Seat; 2] {
    let mut seats = seats.clone();
    let running = usize::from(side == Color::White);
    if seats[0].clock.main != seats[1].clock.main {
        seats[running].clock.main += SECOND;
    }
    seats
}
