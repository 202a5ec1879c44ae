//! The archive against a plain walk through every position of every game.

use std::collections::BTreeMap;

use super::*;
use crate::board::testing::{every_game, random_move, seeded};
use crate::board::{Move, Position, Symmetry};
use crate::game::Game;

/// What `game` plays in `wanted`, turned to fit. The inner None is for a game that ends there.
fn played_in(game: &Game, wanted: &Position) -> Option<Option<Move>> {
    let size = wanted.rules().size;
    let turns = game.turns().iter().map(|&(position, played)| (position, Some(played)));
    turns.chain([(game.position(), None)]).find_map(|(position, played)| {
        let fits = |it: &Symmetry| it.board(position.board(), size) == wanted.board();
        let is_alike = (position.side(), position.rules()) == (wanted.side(), wanted.rules());
        let symmetry = Symmetry::ALL.into_iter().find(fits).filter(|_| is_alike)?;
        let turned = |played: Move| played.square().map(|at| symmetry.square(at, size));
        Some(played.map(|played| turned(played).map_or(Move::Pass, Move::Place)))
    })
}

#[test]
fn every_game_is_found_under_any_symmetry_with_its_passes() {
    let (mut rng, mut games, mut archive) = (seeded(1), Vec::new(), Archive::default());
    for rules in every_game().flat_map(|rules| [rules; 12]) {
        let mut game = Game::new(Position::start(rules));
        while !game.position().is_over() {
            game.play(random_move(&mut rng, &game.position())).unwrap();
        }
        archive.add(&game.clone().into());
        games.push(game);
    }
    let positions = |game: &Game| game.open_positions().into_iter().chain([game.position()]);
    let asked = Vec::from_iter(games.iter().step_by(4).flat_map(positions));
    assert!(asked.iter().any(Position::must_pass));
    for position in asked {
        let found = Vec::from_iter(games.iter().filter_map(|game| played_in(game, &position)));
        let mut expected = BTreeMap::new();
        found.iter().flatten().for_each(|it| *expected.entry(it.to_string()).or_default() += 1);
        let answer = archive.explore(&Game::new(position), &Filter::default());
        let counts = answer.moves.iter().map(|it| (it.played.0.to_string(), it.results.games));
        assert_eq!(BTreeMap::from_iter(counts), expected, "{position}");
        assert_eq!(answer.all.games, found.len() as u64, "{position}");
    }
}
