//! The ends of games and matches, whether we see them or learn of them later.

use std::time::Instant;

use super::Client;
use crate::ggs::archive::ArchiveError;
use crate::ggs::command::Command;
use crate::ggs::event::Event;
use crate::ggs::game::LiveGame;
use crate::ggs::lobby::ANSWER_TIME;
use crate::ggs::message::{GameId, Number, Outcome, Pairing, Status, opponent_of};
use crate::ggs::running::Match;
use crate::record::{Ending, Record, ggf};
use crate::text::printable_path;

/// A finished match to be fetched from the server.
pub(super) struct Lookup {
    number: Number,
    /// Whether its result is still to be reported and counted as one of this run's.
    counts: bool,
    asked: Option<Instant>,
}

impl Client {
    pub(super) fn time_out(&mut self, id: GameId, player: &str) {
        if let Some(game) = self.game(id) {
            game.record.ending = Some(Ending::Timeout);
            self.out.notice(format!("{id} {player} has run out of time"));
        }
    }

    pub(super) fn end_game(&mut self, id: GameId, player: &str, score: f64) {
        let Some(game) = self.game(id) else { return };
        let before = game.record.margin();
        game.end(player, score);
        // A timeout changes the result of a game that was played out.
        let differs = before != game.record.margin();
        let score = game.score().unwrap_or_default();
        self.out.report(Event::GameOver { game: id.to_string(), score });
        if let Some(each) = self.running(id.of_match).filter(|_| differs) {
            each.stored = 0;
        }
        self.store_new_games(id.of_match);
    }

    pub(super) fn end_match(
        &mut self,
        pairing: &Pairing,
        outcome: Outcome,
        kept: Option<Number>,
        now: Instant,
    ) {
        let login = self.account.login.as_str();
        let Some(opponent) = opponent_of(pairing.players.each_ref(), login) else { return };
        let is_first = pairing.players[0] == login;
        let is_it = |each: &mut Match| each.number == pairing.number;
        let Some(mut ended) = self.matches.extract_if(.., is_it).next() else {
            // We missed all of it, and the lists will tell what it was.
            (self.has_history, self.check_at) = (false, now);
            return;
        };
        self.lobby.go_ahead(now);
        if let Outcome::Score(mean) = outcome {
            ended.end(&pairing.players[0], mean);
            self.count(opponent, ended.kind.to_string(), if is_first { mean } else { -mean });
            let is_complete =
                ended.has_every_game() && ended.games.iter().all(LiveGame::is_complete);
            let to_fetch = kept.filter(|_| !is_complete);
            self.store(&ended.records(), kept, to_fetch.is_none());
            self.lookups.extend(to_fetch.map(|number| Lookup {
                number,
                counts: false,
                asked: None,
            }));
            kept.into_iter().for_each(|number| self.lobby.forget(number));
            return;
        }
        let kept = kept.filter(|_| outcome == Outcome::Left);
        self.out
            .report(Event::Unfinished { opponent: opponent.into(), can_resume: kept.is_some() });
        match kept {
            Some(number) => self.lobby.adjourn(number, opponent.into()),
            None => self.store(&ended.records(), None, true),
        }
        // The server drops a komi match that is left before both bids, though it gives a number.
        self.out.send(Command::LIST_ADJOURNED);
    }

    /// For a match of which no more will be heard under its present number. The server keeps a
    /// rated one, whether it has ended or not.
    pub(super) fn leave(&mut self, left: Match) {
        let can_resume = left.status != Some(Status::Unrated);
        if !can_resume {
            self.store(&left.records(), None, true);
        }
        match left.sum().filter(|_| left.finished_games() == left.games.len()) {
            Some(_) if can_resume => {}
            Some(sum) => {
                self.count(&left.opponent, left.kind.to_string(), sum / left.games.len() as f64)
            }
            None => self.out.report(Event::Unfinished { opponent: left.opponent, can_resume }),
        }
    }

    /// Stores a game as soon as it is over, though the match may go on.
    pub(super) fn store_new_games(&mut self, number: Number) {
        let is_due =
            |each: &&mut Match| each.has_every_game() && each.finished_games() > each.stored;
        if let Some(each) = self.running(number).filter(is_due) {
            each.stored = each.finished_games();
            let records = Vec::from_iter(each.records().into_iter().cloned());
            self.store(&Vec::from_iter(&records), None, false);
        }
    }

    pub(super) fn catch_up(&mut self, latest: &[Number], now: Instant) {
        if std::mem::replace(&mut self.has_history, true) {
            return;
        }
        self.lobby.go_ahead(now);
        let missing = self.archive.missing(latest);
        for number in self.unless_failed(missing).unwrap_or_default() {
            if self.lookups.iter().all(|lookup| lookup.number != number) {
                self.lookups.push_back(Lookup { number, counts: self.has_played, asked: None });
            }
        }
    }

    pub(super) fn fetch_next(&mut self, now: Instant) {
        let wait = ANSWER_TIME + 4 * self.lag.mean();
        let is_overdue = |lookup: &Lookup| lookup.asked.is_some_and(|at| now >= at + wait);
        if self.lookups.front().is_some_and(is_overdue) {
            // A late answer could not be told from the next one, so the rest wait for another login.
            self.out.notice("the server did not send a finished match that was asked for");
            self.lookups.clear();
        }
        if let Some(lookup) = self.lookups.front_mut().filter(|lookup| lookup.asked.is_none()) {
            lookup.asked = Some(now);
            self.out.send(Command::Look(lookup.number));
        }
    }

    /// `games` is empty if the match is one that cannot be read, such as one on a larger board.
    pub(super) fn fetched(&mut self, games: &[Record]) {
        let Some(Lookup { number, counts, .. }) = self.lookups.pop_front() else { return };
        self.store(&Vec::from_iter(games), Some(number), true);
        let login = self.account.login.as_str();
        let for_us = |game: &Record| {
            let margin = game.margin().unwrap_or_default();
            if game.black.name == login { margin } else { -margin }
        };
        if let Some(first) = games.first().filter(|_| counts)
            && let Some(opponent) = opponent_of([&first.black.name, &first.white.name], login)
        {
            let mean = games.iter().map(for_us).sum::<f64>() / games.len() as f64;
            let size = first.game().start().rules().size.to_string();
            let kind = if first.ggf_type.is_empty() { size } else { first.ggf_type.clone() };
            self.count(opponent, kind, mean);
        }
    }

    fn count(&mut self, opponent: &str, r#type: String, score: f64) {
        self.finished += 1;
        // Adding zero turns a negative one into a plain one.
        self.out.report(Event::Finished { opponent: opponent.into(), r#type, score: score + 0.0 });
    }

    fn store(&mut self, games: &[&Record], number: Option<Number>, is_final: bool) {
        let stored = self.archive.store(games, number, is_final);
        let finished = games.iter().filter(|game| game.margin().is_some());
        match self.unless_failed(stored) {
            Some(Some(path)) if is_final => {
                self.out
                    .report(Event::Stored { file: printable_path(path), games: finished.count() });
            }
            None if is_final => {
                finished
                    .for_each(|game| self.out.notice(format!("not stored: {}", ggf::format(game))));
            }
            _ => {}
        }
    }

    fn unless_failed<T>(&mut self, result: Result<T, ArchiveError>) -> Option<T> {
        result.map_err(|error| self.failure = Some(error)).ok()
    }
}
