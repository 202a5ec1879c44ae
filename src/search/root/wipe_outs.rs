//! Taking the moves that end in a forced wipe-out away from the selective search.

use crate::board::{Bitboard, Board, Move, Variant};
use crate::eval::Score;
use crate::search::node::Node;
use crate::search::plan::Plan;
use crate::search::report::Line;
use crate::search::threads::SearchShared;
use crate::search::wipe_out::{MOST_MOVES, WipeOutSearch};

/// The root's moves whose scores are proved to be the most, or the least, that there is.
pub(super) struct WipeOuts<'a, V> {
    /// None in a game without selective search, which sees them unaided, and at a depth too
    /// shallow to see them all.
    search: Option<WipeOutSearch<'a, V>>,
    whole_board: Score,
    /// The quickest first.
    pub(super) wins: Vec<Line>,
    pub(super) losses: Vec<Line>,
    tested_for_loss: Bitboard,
}

impl<'a, V: Variant> WipeOuts<'a, V> {
    pub(super) fn new(variant: V, shared: &'a SearchShared<'a>, plan: &Plan) -> Self {
        Self {
            search: (V::TUNED && plan.depth > MOST_MOVES)
                .then(|| WipeOutSearch::new(variant, shared)),
            whole_board: Score::from_discs(variant.rules().size.area()),
            wins: Vec::new(),
            losses: Vec::new(),
            tested_for_loss: 0,
        }
    }

    /// Takes up to `wanted` winning moves out of the `children` of `board`.
    pub(super) fn take_wins(&mut self, board: Board, children: &mut Vec<Node>, wanted: usize) {
        let Some(search) = &mut self.search else { return };
        if search.winning_line(board, MOST_MOVES).is_none() {
            return;
        }
        for moves in 0..MOST_MOVES {
            children.retain(|child| {
                let is_wanted = self.wins.len() < wanted;
                let rest = is_wanted.then(|| search.losing_line(child.board, moves)).flatten();
                rest.map(|rest| self.wins.push(line(child, rest, self.whole_board))).is_none()
            });
        }
    }

    /// Takes the child at `place` out if its move loses every disc. Only a move that is about to be
    /// reported is worth the test.
    pub(super) fn take_if_lost(&mut self, children: &mut Vec<Node>, place: usize) -> bool {
        let child = children[place];
        let search =
            self.search.as_mut().filter(|_| self.tested_for_loss & child.square.bit() == 0);
        self.tested_for_loss |= child.square.bit();
        let Some(rest) = search.and_then(|search| search.winning_line(child.board, MOST_MOVES))
        else {
            return false;
        };
        self.losses.push(line(&children.remove(place), rest, -self.whole_board));
        true
    }
}

fn line(child: &Node, rest: Vec<Move>, score: Score) -> Line {
    Line { score, moves: [Move::Place(child.square)].into_iter().chain(rest).collect() }
}
