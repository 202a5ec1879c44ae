//! Picks openings from a file of any length, in memory that grows only with the match.

use std::collections::HashMap;
use std::path::Path;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{NOT_THE_SAME, check_unfinished, line_of};
use crate::board::{RuleSet, Size};
use crate::record::{Entry, Reader};
use crate::text::printable_path;
use crate::tournament::MatchError;

pub(super) struct Selection<'a> {
    pub(super) size: Option<Size>,
    pub(super) set: RuleSet,
    /// Each game is cut to this many moves.
    pub(super) moves: Option<usize>,
    /// For a random sample. Without one, the file's first openings are taken.
    pub(super) seed: Option<u64>,
    /// What an earlier run took. The file must still have them.
    pub(super) taken: &'a [Box<str>],
}

impl Selection<'_> {
    /// Checks the whole file, and returns the openings that make `rounds` in all, with their size.
    pub(super) fn read(
        mut self,
        path: &Path,
        rounds: usize,
    ) -> Result<(Vec<Box<str>>, Size), MatchError> {
        let file = printable_path(path);
        let mut rng = self.seed.map(ChaCha8Rng::seed_from_u64);
        let mut unseen = HashMap::<&str, usize>::new();
        self.taken.iter().for_each(|line| *unseen.entry(line).or_default() += 1);
        let (mut lines, mut candidates) = (Vec::new(), 0_u64);
        for (index, entry) in Reader::open(path, self.size, self.set)?.enumerate() {
            let Entry { line, record, .. } = entry?;
            let mut game = record.game().clone();
            game.keep_moves(self.moves.unwrap_or(usize::MAX));
            let found = game.start().rules().size;
            let refuse =
                |cause| MatchError::Content { place: format!("{file}, line {line}"), cause };
            if *self.size.get_or_insert(found) != found {
                return Err(refuse("the size differs from that of the first opening".into()));
            }
            let hint = "; --opening-moves N takes only its first moves";
            check_unfinished(&game).map_err(|cause| refuse(cause + hint))?;
            let opening = line_of(&game);
            let is_in_place = rng.is_some() || self.taken.get(index) == Some(&opening);
            if let Some(count @ 1..) = unseen.get_mut(&*opening).filter(|_| is_in_place) {
                *count -= 1;
                continue;
            }
            if self.taken.len() + lines.len() < rounds {
                lines.push(opening);
            } else if let Some(rng) = &mut rng
                && let Some(kept) = lines.get_mut(rng.random_range(0..=candidates) as usize)
            {
                *kept = opening;
            }
            candidates += 1;
        }
        if unseen.values().any(|&count| count > 0) {
            return Err(MatchError::OtherSettings(NOT_THE_SAME.into()));
        }
        if let Some(rng) = &mut rng {
            lines.shuffle(rng);
        }
        match self.size.filter(|_| self.taken.len() + lines.len() > 0) {
            Some(size) => Ok((lines, size)),
            None => Err(MatchError::Content { place: file, cause: "it has no openings".into() }),
        }
    }
}
