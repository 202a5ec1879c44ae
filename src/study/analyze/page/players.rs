//! What many games say of each player: where discs are lost, and which opening mistakes recur.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::collection::PageGame;
use crate::analysis::AnalysedMove;
use crate::board::{Board, Color, Move, Position, Square, Symmetry};
use crate::store::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// The first third of the board's moves.
    Opening,
    Midgame,
    /// The moves whose scores are exact, as in a game's totals.
    Endgame,
}

impl Phase {
    fn of(analysed: &AnalysedMove, before: &Position) -> Self {
        let all = Position::start(before.rules()).empties();
        match (analysed.exact, before.empties() > all - all / 3) {
            (true, _) => Self::Endgame,
            (false, true) => Self::Opening,
            (false, false) => Self::Midgame,
        }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
struct Losses {
    moves: usize,
    discs: f64,
}

#[derive(Default, Serialize)]
pub(super) struct PlayerLosses {
    name: String,
    games: usize,
    /// By [`Phase`].
    phases: [Losses; 3],
}

/// One player's same mistake in one position, under any symmetry or move order. The moves are
/// those of the first game.
#[derive(Serialize)]
pub(super) struct Habit {
    name: String,
    number: usize,
    played: Text<Square>,
    best: Text<Square>,
    /// The name that the game had reached.
    opening: Option<&'static str>,
    /// Over all the games.
    discs: f64,
    /// The number of each game, and that of the move in it.
    games: Vec<(u64, usize)>,
}

/// Each with the position before it.
fn analysed_moves(game: &PageGame) -> impl Iterator<Item = (&AnalysedMove, Position)> {
    let moves = game.analysis.as_ref().map_or(&[][..], |analysis| &analysis.scored.moves);
    let skipped = moves.first().map_or(0, |first| first.number - 1);
    moves.iter().zip(game.job.record.game().placings().skip(skipped).map(|(before, _)| before))
}

/// Those with the most games come first.
pub(super) fn losses_by_player(games: &[PageGame]) -> Vec<PlayerLosses> {
    let mut players = BTreeMap::<String, PlayerLosses>::new();
    for game in games.iter().filter(|game| game.analysis.is_some()) {
        let [black, white] = game.names();
        for (side, name) in [(Color::Black, &black), (Color::White, &white)] {
            let player = players.entry(name.clone()).or_default();
            player.games += usize::from(side == Color::Black || black != white);
            for (each, before) in analysed_moves(game).filter(|(each, _)| each.side == side) {
                let losses = &mut player.phases[Phase::of(each, &before) as usize];
                losses.moves += 1;
                losses.discs += each.loss.value();
            }
        }
    }
    let named = |(name, player)| PlayerLosses { name, ..player };
    let mut players = Vec::from_iter(players.into_iter().map(named));
    players.sort_by_key(|player| Reverse(player.games));
    players
}

/// The most frequent come first.
pub(super) fn habits(games: &[PageGame]) -> Vec<Habit> {
    let mut habits = BTreeMap::new();
    for game in games {
        for (each, before) in analysed_moves(game) {
            if !each.is_mistake() || Phase::of(each, &before) != Phase::Opening {
                continue;
            }
            let name = game.names()[each.side as usize].clone();
            let key = (name.clone(), least_image(&before, each.played.0));
            let habit = habits.entry(key).or_insert_with(|| {
                let mut so_far = game.job.record.game().clone();
                so_far.keep_moves(each.number - 1);
                let AnalysedMove { number, played, best, .. } = *each;
                let (opening, games) = (so_far.opening(), Vec::new());
                Habit { name, number, played, best, opening, discs: 0.0, games }
            });
            habit.discs += each.loss.value();
            habit.games.push((game.job.number, each.number));
        }
    }
    let mut habits = Vec::from_iter(habits.into_values().filter(|habit| habit.games.len() > 1));
    habits.sort_by_key(|habit| Reverse(habit.games.len()));
    habits
}

/// The same for a position and a move, whichever way the board is turned.
fn least_image(before: &Position, played: Square) -> [Option<Board>; 2] {
    let image = |at: Position| Symmetry::least_image(at.board(), at.rules().size);
    [Some(image(*before)), before.play(Move::Place(played)).ok().map(image)]
}
