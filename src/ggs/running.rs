//! A match in progress, and what the engine should do for it.
//!
//! The two games of a synchro match go in step, with the colours swapped. So only one of our
//! clocks runs at a time, while the opponent thinks in the other game, and each search gets every
//! thread. The sum is highest when each game is, so every move is played for discs.

use std::time::Instant;

use super::event::{Event, Outbox};
use super::game::LiveGame;
use super::match_type::MatchType;
use super::message::{GameId, Number, Status};
use crate::board::Position;
use crate::record::Record;

pub(super) struct Match {
    pub(super) number: Number,
    pub(super) kind: MatchType,
    pub(super) opponent: String,
    /// Unknown for a moment after a login into a tournament game.
    pub(super) status: Option<Status>,
    /// In the order of their indices.
    pub(super) games: Vec<LiveGame>,
    /// How many of them have been stored.
    pub(super) stored: usize,
    /// When the last move or board arrived.
    pub(super) heard: Instant,
    /// The positions of either game that have had their search.
    pub(super) searched: Vec<Position>,
}

impl Match {
    pub(super) fn new(number: Number, kind: MatchType, opponent: &str, now: Instant) -> Self {
        let (games, searched, opponent) = (Vec::new(), Vec::new(), opponent.into());
        Self { number, kind, opponent, status: None, games, stored: 0, heard: now, searched }
    }

    pub(super) fn game(&mut self, id: GameId) -> Option<&mut LiveGame> {
        self.games.iter_mut().find(|game| game.id == id)
    }

    pub(super) fn join(&mut self, shown: LiveGame, out: &mut Outbox) {
        let event = Event::Joined {
            game: shown.id.to_string(),
            color: shown.color.map(|color| color.to_string()),
            moves: shown.ply,
            komi: shown.record.komi,
        };
        self.heard = shown.since();
        match self.game(shown.id) {
            Some(game) => out.events.extend(game.rejoin(shown).then_some(event)),
            None => {
                self.games.push(shown);
                self.games.sort_by_key(|game| game.id.index);
                out.report(event);
            }
        }
    }

    pub(super) fn has_every_game(&self) -> bool {
        self.games.len() == 1 + usize::from(self.kind.is_synchro)
    }

    /// The game in which the opponent may have made a [hidden move](super::hidden_move).
    pub(super) fn may_hide_a_move(&mut self) -> Option<&mut LiveGame> {
        let ended_at = self.games.iter().find(|game| game.is_finished())?.ply;
        self.games.iter_mut().find(|game| {
            let is_their_turn = game.color == Some(game.position().side().other());
            game.ply == ended_at && is_their_turn && !game.is_finished()
        })
    }

    pub(super) fn records(&self) -> Vec<&Record> {
        self.games.iter().map(|game| &game.record).collect()
    }

    pub(super) fn finished_games(&self) -> usize {
        self.games.iter().filter(|game| game.is_finished()).count()
    }

    /// Over both games: results, and what we expect of the rest.
    pub(super) fn sum(&self) -> Option<f64> {
        self.games
            .iter()
            .map(LiveGame::score)
            .sum::<Option<f64>>()
            .filter(|_| self.has_every_game())
    }

    /// Gives the games that lack a result theirs, from the match's `mean` for `player`.
    pub(super) fn end(&mut self, player: &str, mean: f64) {
        let for_player = |record: &Record, margin: f64| {
            if record.black.name == player { margin } else { -margin }
        };
        let known = |game: &LiveGame| Some(for_player(&game.record, game.record.result?));
        let results = Vec::from_iter(self.games.iter().map(known));
        for (index, game) in self.games.iter_mut().enumerate() {
            let other = results.get(1 - index).copied().flatten();
            let on_board = game.record.margin().map(|margin| for_player(&game.record, margin));
            let score = match other {
                _ if !self.kind.is_synchro => mean,
                Some(other) => results[index].unwrap_or(2.0 * mean - other),
                None => on_board.unwrap_or(mean),
            };
            game.end(player, score);
        }
    }

    /// The position to search while we wait. The game that is behind comes first, since it is the
    /// next that we move in.
    ///
    /// While the opponent copies our moves, that position is the one that we have just searched
    /// in the other game. The time then goes to the position after our own choice, which both
    /// games are likely to reach.
    pub(super) fn to_ponder(&self) -> Option<Position> {
        let is_open = |game: &&LiveGame| {
            let position = game.next_position();
            !game.is_finished() && !position.is_over() && !self.searched.contains(&position)
        };
        let moves = |game: &&LiveGame| game.ply + usize::from(game.sent.is_some());
        self.games.iter().filter(is_open).min_by_key(moves).map(LiveGame::next_position)
    }
}
