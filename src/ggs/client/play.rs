//! Following the games, and setting the engine its tasks.

use std::time::{Duration, Instant};

use super::Client;
use crate::board::Position;
use crate::engine::Request;
use crate::game::{Clock, Limits};
use crate::ggs::command::Command;
use crate::ggs::event::Event;
use crate::ggs::game::{Change, LiveGame};
use crate::ggs::match_type::MatchType;
use crate::ggs::message::{GameId, Join, Number, Pairing, Status, Update, opponent_of};
use crate::ggs::running::Match;
use crate::search::Report;

/// The server has numbers for no more matches.
const MAX_MATCHES: usize = 64;

/// A search is given up as soon as its task is no longer the client's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ggs) struct Task {
    pub(in crate::ggs) position: Position,
    /// The game to move in. None for pondering.
    game: Option<GameId>,
    /// How many matches share the engine. A new one changes what a move may take.
    matches: usize,
}

impl Client {
    pub(in crate::ggs) fn task(&self, now: Instant) -> Option<Task> {
        let login = self.account.login.as_str();
        let games = self.matches.iter().flat_map(|each| &each.games);
        let turns = games.filter(|game| game.is_our_turn());
        let (position, game) = match turns.min_by_key(|game| game.clock(login, now).remaining) {
            Some(game) => (game.next_position(), Some(game.id)),
            None if self.policy.ponder => (self.matches.iter().find_map(Match::to_ponder)?, None),
            None => return None,
        };
        Some(Task { position, game, matches: self.matches.len() })
    }

    pub(in crate::ggs) fn request(&self, task: Task, now: Instant) -> Request {
        let login = self.account.login.as_str();
        let games = || self.matches.iter().flat_map(|each| &each.games);
        let Some(game) = games().find(|game| Some(game.id) == task.game) else {
            return Request::ponder();
        };
        // A tournament game starts whether or not we are playing. Then each clock may have to wait
        // for a search in the other match.
        let is_rival = |other: &&LiveGame| {
            !other.is_finished() && (other.id.of_match != game.id.of_match || other.is_our_turn())
        };
        let clocks = Vec::from_iter(games().filter(is_rival).map(|each| each.clock(login, now)));
        let share = |part: fn(&Clock) -> Duration| {
            clocks.iter().map(part).min().unwrap_or_default() / clocks.len().max(1) as u32
        };
        let clock = Clock::new(share(|clock| clock.remaining), share(|clock| clock.increment));
        let clock = self.lag.allow_for(clock, task.position.empties());
        Request::play(Limits { clock: Some(clock), ..Limits::default() })
    }

    /// Takes the report of a search whose task is still the client's.
    pub(in crate::ggs) fn searched(&mut self, task: Task, report: &Report, now: Instant) {
        for each in &mut self.matches {
            each.searched.push(task.position);
            if let Some(game) = task.game.and_then(|id| each.game(id))
                && let Some(chosen) = report.best_move()
            {
                let score = report.score().discs();
                self.out.send(Command::Play(game.id, chosen, score, now - game.since()));
                game.send(chosen, score, now);
            }
        }
    }

    /// A match that we still have under this number has ended unseen.
    pub(super) fn start(&mut self, pairing: &Pairing, now: Instant) {
        self.give_up_on(now, |old| old.number == pairing.number && !old.games.is_empty());
        self.enter(pairing, now);
    }

    fn enter(&mut self, pairing: &Pairing, now: Instant) {
        let login = self.account.login.as_str();
        let Some(opponent) = opponent_of(pairing.players.each_ref(), login) else { return };
        self.has_had_a_tournament_game |= pairing.status == Status::Tournament;
        match self.policy.playable(pairing.kind) {
            Ok(kind) => {
                let opened = self.open(pairing.number, kind, opponent, now);
                opened.into_iter().for_each(|opened| opened.status = Some(pairing.status));
            }
            Err(reason) => {
                let number = pairing.number;
                self.out
                    .notice(format!("cannot play match .{number} against {opponent}: {reason}"));
                if pairing.status != Status::Tournament {
                    self.out.send(Command::Adjourn(number));
                }
            }
        }
    }

    /// Brings our matches into line with the server's list.
    pub(super) fn compare(&mut self, list: &[Pairing], now: Instant) {
        self.give_up_on(now, |each| list.iter().all(|listed| listed.number != each.number));
        list.iter().for_each(|pairing| self.enter(pairing, now));
        let unseen = self.matches.iter().filter(|each| !each.has_every_game());
        self.out.commands.extend(unseen.map(|each| Command::Moves(each.number)));
    }

    /// After a login into a tournament game, this is the first that is heard of its match.
    pub(super) fn join(&mut self, join: Join, now: Instant) {
        let Update { game, kind, now: shown, .. } = &join.update;
        let (number, login) = (game.of_match, self.account.login.as_str());
        let names = shown.seats.each_ref().map(|seat| &seat.name);
        let Some(opponent) = opponent_of(names, login).map(String::from) else { return };
        let Ok(kind) = self.policy.playable(Ok(*kind)) else { return };
        let game = LiveGame::new(join, login, now);
        self.open(number, kind, &opponent, now);
        if let Some(joined) = self.matches.iter_mut().find(|each| each.number == number) {
            joined.join(game, &mut self.out);
            self.store_new_games(number);
        }
    }

    /// For when the second game of a synchro match has been shown.
    pub(super) fn ask_for_a_hidden_move(&mut self, number: Number) {
        if let Some(game) = self.running(number).and_then(Match::may_hide_a_move)
            && let Some(illegal) = game.hidden.ask(game.position())
        {
            let command = Command::Play(game.id, illegal, 0.0, Duration::ZERO);
            self.out.send(command);
        }
    }

    pub(super) fn move_refused(&mut self, id: GameId, reason: &str) {
        // After a new login into a komi game, our bid from before it stands.
        let is_expected = reason.starts_with("you already sent")
            || self.game(id).is_some_and(|game| game.refused(reason));
        if !is_expected {
            self.out.notice(format!("{id} the server refused our move: {}", self.shown(reason)));
            self.needs_resync = true;
        }
    }

    pub(super) fn update(&mut self, update: Update, now: Instant) {
        let number = update.game.of_match;
        let change = self.game(update.game).map_or(Change::Gap, |game| game.update(&update, now));
        match change {
            Change::None => {}
            Change::Move(event, round_trip) => {
                self.out.report(event);
                round_trip.into_iter().for_each(|time| self.lag.record(time));
                self.running(number).into_iter().for_each(|each| each.heard = now);
                self.store_new_games(number);
            }
            // The board is enough to play on. The moves before it are asked for meanwhile.
            Change::Gap => {
                self.join(Join { past: None, update }, now);
                self.needs_resync |= self.running(number).is_some();
            }
        }
    }

    /// The match of this number, which is new unless it has this type and opponent.
    fn open(
        &mut self,
        number: Number,
        kind: MatchType,
        opponent: &str,
        now: Instant,
    ) -> Option<&mut Match> {
        self.give_up_on(now, |old| {
            old.number == number && (!old.kind.is_like(kind) || old.opponent != opponent)
        });
        if self.running(number).is_none() && self.matches.len() < MAX_MATCHES {
            self.matches.push(Match::new(number, kind, opponent, now));
            self.lobby.match_started();
            self.has_played = true;
            let (r#type, opponent) = (kind.to_string(), opponent.into());
            self.out.report(Event::Started { r#match: number, r#type, opponent });
        }
        self.running(number)
    }

    /// For matches whose end we missed. The server's lists will tell what became of them.
    fn give_up_on(&mut self, now: Instant, is_gone: impl Fn(&mut Match) -> bool) {
        for gone in Vec::from_iter(self.matches.extract_if(.., is_gone)) {
            self.leave(gone);
            self.lobby.hold(now);
            (self.has_history, self.check_at) = (false, now);
        }
    }

    pub(super) fn running(&mut self, number: Number) -> Option<&mut Match> {
        self.matches.iter_mut().find(|each| each.number == number)
    }

    pub(super) fn game(&mut self, id: GameId) -> Option<&mut LiveGame> {
        self.running(id.of_match)?.game(id)
    }
}
