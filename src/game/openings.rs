//! The customary names of openings. `docs/explore.md` credits the lists that they were checked against.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Game;
use crate::board::{Board, Position, Rules, Size, Symmetry};

/// A name belongs to the position that its moves reach.
const OPENINGS: [(&str, &str); 73] = [
    ("f5d6", "Perpendicular"),
    ("f5d6c3d3c4", "Tiger"),
    ("f5d6c3d3c4b3", "Aubrey"),
    ("f5d6c3d3c4f4c5b3c2", "Rose-Bill"),
    ("f5d6c3d3c4f4c5b3c2b4", "Central Rose-Bill"),
    ("f5d6c3d3c4f4c5b3c2e6", "Tamenori"),
    ("f5d6c3d3c4f4c5b4b5c6f3e6e3", "Ishii"),
    ("f5d6c3d3c4f4c5b4b5c6f3e6e3g6f6g5d7g3", "Mainline Tiger"),
    ("f5d6c3d3c4f4e3", "Brightwell"),
    ("f5d6c3d3c4f4e6", "Leader's Tiger"),
    ("f5d6c3d3c4f4f6", "Stephenson"),
    ("f5d6c3d3c4f4f6b4", "Kung"),
    ("f5d6c3d3c4f4f6f3", "Comp'Oth"),
    ("f5d6c3d3c4f4f6f3e3", "Lightning Bolt"),
    ("f5d6c3d3c4f4f6g5", "No-Kung"),
    ("f5d6c3d3c4f4f6g5e3f3g4h3g3f2", "No-Kung (Continuation)"),
    ("f5d6c3g5", "Ganglion"),
    ("f5d6c4d3c5", "Cat"),
    ("f5d6c4d3c5f4e3f3c2b4b3", "Berner"),
    ("f5d6c4d3c5f4e3f3c2c6", "Sakaguchi"),
    ("f5d6c4d3e6", "Italian"),
    ("f5d6c4g5", "No-Cat"),
    ("f5d6c4g5c6", "Swallow"),
    ("f5d6c4g5c6c5d7d3b4c3e3f3", "No-Cat (Continuation)"),
    ("f5d6c5f4d3", "Horse"),
    ("f5d6c5f4e3c6d3f3", "Ralle"),
    ("f5d6c5f4e3c6d3f6e6d7", "Rose"),
    ("f5d6c5f4e3c6d3f6e6d7e7", "Greenberg"),
    ("f5d6c5f4e3c6d3f6e6d7g3c4", "Rose-Birth"),
    ("f5d6c5f4e3c6d3f6e6d7g3c4b4", "Rose-Birdie"),
    ("f5d6c5f4e3c6d3f6e6d7g3c4b4c3", "Rose-Tamenori-Kling"),
    ("f5d6c5f4e3c6d3f6e6d7g3c4g5c3b4e2", "Brightstein"),
    ("f5d6c5f4e3c6d3f6e6d7g4", "Flat"),
    ("f5d6c5f4e3c6d3f6e6d7g4c4", "Rotating Flat"),
    ("f5d6c5f4e3c6d3f6e6d7g4c4g5c3f7d2e7f2", "Rotating Flat (Kling Continuation)"),
    ("f5d6c5f4e3c6d3f6e6d7g4c4g6", "Murakami Variation"),
    ("f5d6c5f4e3c6d7", "Bhagat"),
    ("f5d6c5f4e3c6e6", "Inoue"),
    ("f5d6c5f4e3c6e6f6", "Iago"),
    ("f5d6c5f4e3c6f3", "Shaman"),
    ("f5d6c5f4e3d3", "Mimura"),
    ("f5f4", "Parallel"),
    ("f5f6", "Diagonal"),
    ("f5f6c4f4", "Semi-Wing Variation"),
    ("f5f6d3f4", "Wing Variation"),
    ("f5f6e6d6c3", "Buffalo"),
    ("f5f6e6d6c3d3", "Hokuriku Buffalo"),
    ("f5f6e6d6c3f4c6d3e3d2", "Tanida Buffalo"),
    ("f5f6e6d6c3g4c6", "Maruoka Buffalo"),
    ("f5f6e6d6c5", "Cow"),
    ("f5f6e6d6c5e3d3", "Rose-v-Toth"),
    ("f5f6e6d6c5e3d3c4c3", "Landau"),
    ("f5f6e6d6c5e3d3c4c6b5", "Maruoka"),
    ("f5f6e6d6c5e3d3g5", "Tanida"),
    ("f5f6e6d6c5e3d3g5d7", "Aircraft"),
    ("f5f6e6d6c5e3d3g5e2b5", "Sailboat"),
    ("f5f6e6d6c5e3e7", "Bat"),
    ("f5f6e6d6c5e3e7c6d7f7c7f4g6e8d8c8g5", "Bat (Kling Continuation)"),
    ("f5f6e6d6c5e3e7c7d7c6d3", "Melnikov"),
    ("f5f6e6d6c5e3e7c7d7c6f7", "Bat (Piau Continuation 2)"),
    ("f5f6e6d6c5e3e7f4f7", "Bat (Kling Alternative)"),
    ("f5f6e6d6c5f4", "Chimney"),
    ("f5f6e6d6c7c6d7", "Hamilton"),
    ("f5f6e6d6c7f4", "Lollipop"),
    ("f5f6e6d6d7", "Raccoon Dog"),
    ("f5f6e6d6e7", "Heath"),
    ("f5f6e6d6e7f4", "Heath-Chimney"),
    ("f5f6e6d6e7g5c5", "Heath-Bat"),
    ("f5f6e6d6e7g5g4", "Iwasaki Variation"),
    ("f5f6e6d6e7g5g6e3c5c6d3c4b3", "Mimura Variation II"),
    ("f5f6e6d6f7", "Snake"),
    ("f5f6e6d6f7e3d7e7c6c5d3", "Pyramid"),
    ("f5f6e6d6g7", "X-square Opening"),
];

/// Every position on the way to a name, in its least orientation, with its own name if it has one.
static POSITIONS: LazyLock<HashMap<Board, Option<&str>>> = LazyLock::new(|| {
    let mut positions = HashMap::new();
    for (moves, name) in OPENINGS {
        let game = replayed(moves);
        for (before, _) in game.turns() {
            positions.entry(least(before)).or_default();
        }
        positions.insert(least(&game.position()), Some(name));
    }
    positions
});

fn replayed(moves: &str) -> Game {
    let mut game = Game::new(Position::start(Rules::STANDARD));
    for at in (0..moves.len()).step_by(2) {
        let square = moves[at..at + 2].parse().expect("the table holds squares");
        game.play(square).expect("the table's moves are legal");
    }
    game
}

fn least(position: &Position) -> Board {
    Symmetry::least_image(position.board(), Size::Eight)
}

fn look_up(position: &Position) -> Option<Option<&'static str>> {
    POSITIONS.get(&least(position)).copied().filter(|_| position.rules() == Rules::STANDARD)
}

/// The name of this very position, in any orientation and whatever moves led to it.
pub(crate) fn opening_name(position: &Position) -> Option<&'static str> {
    look_up(position).flatten()
}

/// Whether it has a name, or lies on the customary way to one.
pub(crate) fn is_on_a_named_line(position: &Position) -> bool {
    look_up(position).is_some()
}

impl Game {
    /// The name of its last position that has one.
    pub(crate) fn opening(&self) -> Option<&'static str> {
        let mut earlier = self.turns().iter().rev();
        opening_name(&self.position()).or_else(|| earlier.find_map(|(at, _)| opening_name(at)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::{Color, RuleSet};

    #[test]
    fn each_name_has_a_position_of_its_own_in_every_orientation() {
        assert_eq!(HashSet::from(OPENINGS.map(|(_, name)| name)).len(), OPENINGS.len());
        for (moves, name) in OPENINGS {
            let position = replayed(moves).position();
            for symmetry in Symmetry::ALL {
                let [black, white] = [Color::Black, Color::White]
                    .map(|color| symmetry.set(position.discs(color), Size::Eight));
                let turned = Position::new(black, white, position.side(), Rules::STANDARD);
                assert_eq!(opening_name(&turned), Some(name));
            }
        }
    }

    #[test]
    fn a_game_has_the_last_name_that_it_reached_by_any_order_of_moves() {
        for (moves, name) in [
            ("f5", None),
            ("c4e3f6e6", Some("Perpendicular")),
            ("c4e3f6e6f5", Some("Tiger")),
            ("f5d6c4d3c3", Some("Tiger")),
            ("f5d6c3d3c4f4f6f3e6e7", Some("Comp'Oth")),
        ] {
            assert_eq!(replayed(moves).opening(), name, "{moves}");
        }
    }

    #[test]
    fn other_games_have_no_names() {
        let rules =
            Rules { set: RuleSet { no_pass: true, edge_capture: false }, ..Rules::STANDARD };
        let mut game = Game::new(Position::start(rules));
        replayed("f5d6").moves().for_each(|played| game.play(played).unwrap());
        assert_eq!(game.opening(), None);
    }

    #[test]
    fn the_manual_lists_the_table() {
        let manual = include_str!("../../docs/explore.md");
        for (moves, name) in OPENINGS {
            assert!(manual.contains(&format!("| {name} | `{moves}` |")), "{name}");
        }
    }
}
