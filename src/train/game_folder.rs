//! A folder of batches that fills game by game.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use super::TrainError;
use super::batch::{Batch, Recipe, Turn};
use crate::jobs::Shard;

const GAMES_PER_BATCH: u64 = 1000;

/// A batch of deep games can take hours, so it is saved on the way.
const BETWEEN_SAVES: Duration = Duration::from_secs(30);

/// Games are numbered from 0 through all batches.
pub(super) struct GameFolder<'a> {
    folder: &'a Path,
    recipe: Recipe,
    /// Whether a batch that has been started keeps whatever seed it has.
    any_seed: bool,
    /// How many games the folder is to hold.
    wanted: u64,
    unfinished: Option<Batch>,
    next_save: Instant,
}

impl<'a> GameFolder<'a> {
    pub(super) fn open(
        folder: &'a Path,
        recipe: Recipe,
        any_seed: bool,
        wanted: u64,
    ) -> Result<Self, TrainError> {
        std::fs::create_dir_all(folder).map_err(TrainError::writing(folder))?;
        let next_save = Instant::now() + BETWEEN_SAVES;
        Ok(Self { folder, recipe, any_seed, wanted, unfinished: None, next_save })
    }

    /// The games that each batch of `shard` lacks, with its seed.
    pub(super) fn missing(&self, shard: Shard) -> Result<Vec<(u64, Range<u64>)>, TrainError> {
        let mut missing = Vec::new();
        for number in 0..self.wanted.div_ceil(GAMES_PER_BATCH) {
            let (first, batch) = (number * GAMES_PER_BATCH, self.load(number)?);
            let found = batch.games.len() as u64;
            let lacking = first + found..self.wanted.min(first + GAMES_PER_BATCH);
            if shard.contains(number) && !lacking.is_empty() {
                missing.push((batch.recipe.seed, lacking));
            }
        }
        Ok(missing)
    }

    /// Takes the missing games in their order.
    pub(super) fn add(&mut self, game_number: u64, game: Vec<Turn>) -> Result<(), TrainError> {
        let number = game_number / GAMES_PER_BATCH;
        let mut batch = self.unfinished.take().map_or_else(|| self.load(number), Ok)?;
        batch.games.push(game);
        let is_whole = game_number + 1 == self.wanted.min((number + 1) * GAMES_PER_BATCH);
        if is_whole || Instant::now() >= self.next_save {
            batch.save(&Batch::path(self.folder, number))?;
            self.next_save = Instant::now() + BETWEEN_SAVES;
        }
        self.unfinished = (!is_whole).then_some(batch);
        Ok(())
    }

    /// A batch that has no file yet is empty.
    fn load(&self, number: u64) -> Result<Batch, TrainError> {
        let path = Batch::path(self.folder, number);
        if !path.exists() {
            return Ok(Batch { recipe: self.recipe, games: Vec::new() });
        }
        let batch = Batch::load(&path, self.recipe.rules())?;
        let seed = if self.any_seed { batch.recipe.seed } else { self.recipe.seed };
        if batch.recipe == (Recipe { seed, ..self.recipe }) {
            Ok(batch)
        } else {
            Err(TrainError::OtherSettings(path))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interruption_loses_only_the_games_since_the_last_save() {
        let folder = tempfile::tempdir().unwrap();
        let recipe = Recipe { seed: 1, weights: 0, depth: 1, small_board: 0, exact: 4, stage: 0 };
        let open = || GameFolder::open(folder.path(), recipe, false, 1200).unwrap();
        let mut batches = open();
        for number in 0..3 {
            let wait = if number == 1 { Duration::ZERO } else { 1000 * BETWEEN_SAVES };
            batches.next_save = Instant::now() + wait;
            batches.add(number, Vec::new()).unwrap();
        }
        assert_eq!(open().missing(Shard::default()).unwrap(), [(1, 2..1000), (1, 1000..1200)]);
    }
}
