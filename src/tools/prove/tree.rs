//! The top of a proof: what its results show so far, and which tasks would finish it.
//!
//! Positions below the root are canonical, so that transpositions and reflections meet. Every
//! question is whether a position scores above `alpha`, which for its children is `!alpha`.

use std::collections::{HashMap, HashSet};

use crate::board::{Move, Position};
use crate::book::canonical;

/// The least and the most that a position can score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) lower: i32,
    pub(super) upper: i32,
}

impl Bounds {
    pub(super) fn unknown(position: &Position) -> Self {
        let area = position.rules().size.area();
        Self { lower: -area, upper: area }
    }

    /// Whether the score is above `alpha`, if these tell.
    fn settle(self, alpha: i32) -> Option<bool> {
        (self.lower > alpha || self.upper <= alpha).then_some(self.lower > alpha)
    }

    /// Whether they tell the score, or else on which side of the open window it lies.
    pub(super) fn answer(self, alpha: i32, beta: i32) -> bool {
        self.lower >= self.upper || self.lower >= beta || self.upper <= alpha
    }
}

/// The score of `position` is wanted if it lies strictly between these, and otherwise a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Task {
    pub(super) position: Position,
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

/// Whether a position seems to score above a bound, and its likeliest move.
pub(super) type Estimate = (bool, Option<Move>);

pub(super) struct ProofTree {
    pub(super) root: Position,
    /// Positions with this many empties are the tasks.
    pub(super) empties: u8,
    /// The positions that the batches so far have relied on.
    pub(super) visited: HashSet<Position>,
    pub(super) results: HashMap<Position, Bounds>,
}

impl ProofTree {
    fn is_task(&self, position: &Position) -> bool {
        position.empties() <= self.empties
    }

    /// What is proved of the root, and a move that scores at least its lower bound.
    pub(super) fn proved(&self) -> (Bounds, Option<Move>) {
        let mut known = HashMap::new();
        let bounds = self.back_up(&self.root, &mut known);
        let secures =
            |(_, child): &(Move, Position)| -self.back_up(child, &mut known).upper >= bounds.lower;
        (bounds, children(&self.root).into_iter().find(secures).map(|(played, _)| played))
    }

    fn back_up(&self, position: &Position, known: &mut HashMap<Position, Bounds>) -> Bounds {
        if position.is_over() {
            return Bounds { lower: position.final_score(), upper: position.final_score() };
        } else if let Some(&bounds) = self.results.get(position).or(known.get(position)) {
            return bounds;
        } else if self.is_task(position) || !self.visited.contains(position) {
            return Bounds::unknown(position);
        }
        let mut best = Bounds { lower: i32::MIN, upper: i32::MIN };
        for (_, child) in children(position) {
            let Bounds { lower, upper } = self.back_up(&child, known);
            best = Bounds { lower: best.lower.max(-upper), upper: best.upper.max(-lower) };
        }
        known.insert(*position, best);
        best
    }

    /// Moves `guess` to the score that results and estimates now point to, and returns the tasks
    /// that would prove it. There are none once the root is proved.
    pub(super) fn next_batch<E>(
        &mut self,
        guess: &mut i32,
        estimate: &mut dyn FnMut(&Position, i32) -> Result<Estimate, E>,
    ) -> Result<Vec<Task>, E> {
        let (root, step) = (self.root, self.root.rules().score_step());
        loop {
            let (Bounds { lower, upper }, _) = self.proved();
            if lower >= upper {
                *guess = lower;
                return Ok(Vec::new());
            }
            let mut round = Round::new(self, estimate);
            *guess = (guess.div_euclid(step) * step).clamp(lower, upper);
            while round.belief(&root, *guess + step - 1)?.0 {
                *guess += step;
            }
            while !round.belief(&root, *guess - 1)?.0 {
                *guess -= step;
            }
            round.demand(&root, *guess - 1, true)?;
            round.demand(&root, *guess + step - 1, false)?;
            let Round { demanded, tasks, .. } = round;
            self.visited.extend(demanded.into_iter().map(|(position, ..)| position));
            // With none, the new lines all lead to results that are there already.
            if !tasks.is_empty() {
                return Ok(tasks);
            }
        }
    }
}

fn children(position: &Position) -> Vec<(Move, Position)> {
    let moves = position.legal_moves();
    moves.filter_map(|played| Some((played, canonical(&position.play(played).ok()?)))).collect()
}

/// The making of one batch.
struct Round<'a, E> {
    tree: &'a ProofTree,
    estimate: &'a mut dyn FnMut(&Position, i32) -> Result<Estimate, E>,
    bounds: HashMap<Position, Bounds>,
    beliefs: HashMap<(Position, i32), Estimate>,
    demanded: HashSet<(Position, i32, bool)>,
    tasks: Vec<Task>,
    places: HashMap<Position, usize>,
}

impl<'a, E> Round<'a, E> {
    fn new(
        tree: &'a ProofTree,
        estimate: &'a mut dyn FnMut(&Position, i32) -> Result<Estimate, E>,
    ) -> Self {
        let (bounds, beliefs, demanded, tasks, places) = Default::default();
        Self { tree, estimate, bounds, beliefs, demanded, tasks, places }
    }

    fn settled(&mut self, position: &Position, alpha: i32) -> Option<bool> {
        self.tree.back_up(position, &mut self.bounds).settle(alpha)
    }

    /// A search knows nothing of the results, so it is asked only where there are none below.
    fn belief(&mut self, position: &Position, alpha: i32) -> Result<Estimate, E> {
        if let Some(is_above) = self.settled(position, alpha) {
            return Ok((is_above, None));
        } else if let Some(&belief) = self.beliefs.get(&(*position, alpha)) {
            return Ok(belief);
        }
        let mut belief = (false, None);
        if self.tree.is_task(position) || !self.tree.visited.contains(position) {
            belief = (self.estimate)(position, alpha)?;
        } else {
            for (played, child) in self.open_children(position, alpha) {
                if !self.belief(&child, !alpha)?.0 {
                    belief = (true, Some(played));
                    break;
                }
            }
        }
        self.beliefs.insert((*position, alpha), belief);
        Ok(belief)
    }

    /// Those that may yet score above `alpha`. Any that has had work done on it comes first.
    fn open_children(&mut self, position: &Position, alpha: i32) -> Vec<(Move, Position)> {
        let mut open = children(position);
        open.retain(|(_, child)| self.settled(child, !alpha) != Some(true));
        open.sort_by_key(|(_, child)| !self.tree.visited.contains(child));
        open
    }

    /// Adds the tasks that would show whether `position` `is_above` `alpha`.
    fn demand(&mut self, position: &Position, alpha: i32, is_above: bool) -> Result<(), E> {
        if self.settled(position, alpha).is_some()
            || !self.demanded.insert((*position, alpha, is_above))
        {
            return Ok(());
        }
        if self.tree.is_task(position) {
            let place = *self.places.entry(*position).or_insert(self.tasks.len());
            match self.tasks.get_mut(place) {
                Some(task) => {
                    (task.alpha, task.beta) = (task.alpha.min(alpha), task.beta.max(alpha + 1))
                }
                None => self.tasks.push(Task { position: *position, alpha, beta: alpha + 1 }),
            }
            return Ok(());
        }
        let mut needed = self.open_children(position, alpha);
        if is_above {
            let (_, likeliest) = self.belief(position, alpha)?;
            needed.sort_by_key(|&(played, _)| Some(played) != likeliest);
            needed.truncate(1);
        }
        needed.iter().try_for_each(|(_, child)| self.demand(child, !alpha, !is_above))
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::board::testing::{every_game, plain_score, random_position, seeded};

    #[test]
    fn the_answer_is_right_however_wrong_the_estimates_and_whichever_results_are_lost() {
        let mut rng = seeded(1);
        for (rules, empties) in (0..6).flat_map(|empties| every_game().map(move |it| (it, empties)))
        {
            let root = random_position(&mut rng, rules, 7);
            let mut tree =
                ProofTree { root, empties, visited: HashSet::new(), results: HashMap::new() };
            let mut guess = rng.random_range(-70..70);
            loop {
                let mut at_random = |position: &Position, _| {
                    let played = children(position).choose(&mut rng).map(|&(played, _)| played);
                    Ok::<_, ()>((rng.random(), played))
                };
                let batch = tree.next_batch(&mut guess, &mut at_random).unwrap();
                if batch.is_empty() {
                    break;
                }
                for Task { position, alpha, beta } in batch {
                    let score = plain_score(&position);
                    let bounds = tree.results.entry(position).or_insert(Bounds::unknown(&position));
                    assert!(position.empties() == empties && !bounds.answer(alpha, beta));
                    // The weakest bounds that a score could meet.
                    let odd = i32::from(!rules.set.no_pass);
                    if rng.random_bool(0.8) {
                        bounds.lower = bounds.lower.max(if score > alpha {
                            score.min(beta + (beta & odd))
                        } else {
                            -64
                        });
                        bounds.upper = bounds.upper.min(if score < beta {
                            score.max(alpha - (alpha & odd))
                        } else {
                            64
                        });
                    }
                }
            }
            let (score, (bounds, best)) = (plain_score(&root), tree.proved());
            assert_eq!([guess, bounds.lower, bounds.upper], [score; 3], "{root} {rules:?}");
            let after = best.map(|best| -plain_score(&root.play(best).unwrap()));
            assert_eq!(after, (!root.is_over()).then_some(score), "{root} {rules:?}");
        }
    }
}
