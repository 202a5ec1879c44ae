//! The file that holds one batch of self-play games.
//!
//! After the file header come the recipe and the games. A game is its number of moves (one byte) and
//! three bytes for each: the square with two flags, and the score before the move. Passes are left
//! out, and every game starts from the usual position. One that was played for a stage stops after it.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};

use super::TrainError;
use crate::board::{Board, Position, Rules, Size, Square, Variant};
use crate::eval::{MAX_SCORE, Score};
use crate::store::{Damage, Fields, FileHeader};

const HEADER: FileHeader =
    FileHeader { name: "self-play", magic: *b"outflank games\0\0", version: 1 };
const EXTENSION: &str = "games";

const EXACT: u8 = 0x40;
const RANDOM: u8 = 0x80;
const UNSCORED: i16 = i16::MIN;

/// The settings that decide which games a release plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Recipe {
    pub(crate) seed: u64,
    /// The checksum of the weights.
    pub(crate) weights: u32,
    pub(crate) depth: u8,
    /// 1 for 6x6, and 0 for 8x8.
    pub(crate) small_board: u8,
    /// The number of empties from which positions are solved.
    pub(crate) exact: u8,
    /// The number of empties from which positions are scored, or 0 for whole games.
    pub(crate) stage: u8,
}

impl Recipe {
    pub(super) fn rules(self) -> Rules {
        Rules::standard(if self.small_board == 0 { Size::Eight } else { Size::Six })
    }

    /// The empties of the positions that a stage scores: as many as each search looks ahead, so
    /// that they all end in the stage after it. The last stage goes on to the end.
    pub(super) fn scored(self) -> Option<RangeInclusive<u8>> {
        let next = self.stage.saturating_sub(self.depth);
        let fewest = if next <= self.exact { 0 } else { next + 1 };
        (self.stage > 0).then_some(fewest..=self.stage)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub(super) board: Board,
    /// None during the random opening.
    pub(super) score: Option<Score>,
    pub(super) exact: bool,
    pub(super) played: Square,
    /// The move was not the search's choice, so what follows says nothing about this position.
    pub(super) is_random: bool,
}

pub(super) struct Batch {
    pub(super) recipe: Recipe,
    pub(super) games: Vec<Vec<Turn>>,
}

impl Batch {
    pub(super) fn path(folder: &Path, number: u64) -> PathBuf {
        folder.join(format!("{number:06}.{EXTENSION}"))
    }

    /// The batches in each of `folders`, in a fixed order. A batch may also be named directly.
    pub(super) fn list(folders: &[PathBuf]) -> Result<Vec<PathBuf>, TrainError> {
        let mut all = Vec::new();
        for folder in folders {
            if folder.is_file() {
                all.push(folder.clone());
                continue;
            }
            let mut paths: Vec<PathBuf> = std::fs::read_dir(folder)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
                .map_err(TrainError::reading(folder))?;
            paths.retain(|path| path.extension().is_some_and(|ending| ending == EXTENSION));
            if paths.is_empty() {
                return Err(TrainError::NoGames(folder.clone()));
            }
            paths.sort();
            all.append(&mut paths);
        }
        Ok(all)
    }

    pub(super) fn save(&self, path: &Path) -> Result<(), TrainError> {
        let mut contents = bytemuck::bytes_of(&self.recipe).to_vec();
        for game in &self.games {
            contents.push(game.len() as u8);
            for turn in game {
                let flags = (EXACT * u8::from(turn.exact)) | (RANDOM * u8::from(turn.is_random));
                contents.push(turn.played.index() as u8 | flags);
                contents.extend(
                    turn.score.map_or(UNSCORED, |score| score.units() as i16).to_le_bytes(),
                );
            }
        }
        HEADER.save(path, &contents).map_err(TrainError::writing(path))
    }

    pub(super) fn load(path: &Path, rules: Rules) -> Result<Self, TrainError> {
        let decode = |bytes: Vec<u8>| {
            let mut fields = HEADER.open(&bytes)?;
            let mut batch = Self { recipe: fields.next()?, games: Vec::new() };
            if batch.recipe.rules() != rules {
                return Err(Damage::Content("its games are on another board than --size gives"));
            }
            while !fields.is_empty() {
                batch.games.push(read_game(&mut fields, rules)?);
            }
            Ok(batch)
        };
        HEADER.load(path).and_then(decode).map_err(TrainError::reading(path))
    }
}

fn read_game(fields: &mut Fields, rules: Rules) -> Result<Vec<Turn>, Damage> {
    let length = fields.next::<u8>()?;
    let mut board = Position::start(rules).board();
    let mut game = Vec::with_capacity(length.into());
    for _ in 0..length {
        let (byte, units) = (fields.next::<u8>()?, fields.next::<i16>()?);
        let played = Square::from_low_bits(byte.into());
        if rules.flips(board, played) == 0 && rules.moves(board) == 0 {
            board = board.passed();
        }
        let flips = rules.flips(board, played);
        if flips == 0 || rules.empty(board) & played.bit() == 0 {
            return Err(Damage::Content("a game has an illegal move"));
        }
        let score = (i32::from(units).abs() <= MAX_SCORE).then(|| Score::from_units(units.into()));
        game.push(Turn {
            board,
            score,
            exact: byte & EXACT != 0,
            played,
            is_random: byte & RANDOM != 0,
        });
        board = board.with_move(played, flips);
    }
    Ok(game)
}
