//! A model with its calibration, and the file that holds them.
//!
//! After the envelope come five 32-bit numbers (the kind of model, its rows, their width, its hidden
//! units and its phases), the spread, and the model's own arrays.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::envelope::{Damage, Envelope};
use super::patterns::Features;
use super::{DISC, Linear, MAX_SCORE, Network, Spread, handmade};
use crate::board::{Bitboard, Board, Variant};

const ENVELOPE: Envelope = Envelope { name: "weights", magic: *b"outflank weights", version: 1 };

const NETWORK: u32 = 1;
const LINEAR: u32 = 2;
const HANDMADE: u32 = 3;

#[derive(Debug, thiserror::Error)]
#[error("cannot use the weights in {}: {cause}", .path.display())]
pub(crate) struct WeightsError {
    path: PathBuf,
    cause: Damage,
}

pub(crate) enum Model {
    Network(Network),
    Linear(Linear),
    Handmade,
}

pub(crate) struct Weights {
    pub(crate) model: Model,
    pub(crate) spread: Spread,
}

impl Weights {
    /// Where training starts when it has nothing.
    pub(crate) const HANDMADE: Self = Self { model: Model::Handmade, spread: Spread::flat(10.0) };

    /// Unpacked on first use, so that starting the program costs nothing.
    pub(crate) fn embedded() -> Result<Arc<Self>, WeightsError> {
        static UNPACKED: Mutex<Option<Arc<Weights>>> = Mutex::new(None);
        let mut unpacked = UNPACKED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(weights) = &*unpacked {
            return Ok(weights.clone());
        }
        Ok(unpacked.insert(Arc::new(Self::unpack_embedded()?)).clone())
    }

    pub(crate) fn unpack_embedded() -> Result<Self, WeightsError> {
        Ok(Self::HANDMADE)
    }

    pub(crate) fn load(path: &Path) -> Result<Arc<Self>, WeightsError> {
        Self::read(path).map(Arc::new)
    }

    pub(crate) fn read(path: &Path) -> Result<Self, WeightsError> {
        let weights = ENVELOPE.load(path).and_then(|bytes| Self::decode(&bytes));
        weights.map_err(|cause| WeightsError { path: path.into(), cause })
    }

    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        ENVELOPE.save(path, &self.contents())
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(&self.contents())
    }

    fn contents(&self) -> Vec<u8> {
        let start = |kind: u32, sizes: [usize; 4]| {
            let sizes = sizes.map(|size| size as u32);
            [&kind.to_le_bytes(), bytemuck::bytes_of(&sizes), bytemuck::bytes_of(&self.spread)]
                .concat()
        };
        let mut out;
        match &self.model {
            Model::Network(network) => {
                out = start(NETWORK, Network::SIZES);
                network.write(&mut out);
            }
            Model::Linear(linear) => {
                out = start(LINEAR, Linear::SIZES);
                linear.write(&mut out);
            }
            Model::Handmade => out = start(HANDMADE, [0; 4]),
        }
        out
    }

    fn decode(bytes: &[u8]) -> Result<Self, Damage> {
        let mut fields = ENVELOPE.open(bytes)?;
        let kind = fields.next()?;
        let sizes = fields.next::<[u32; 4]>()?.map(|size| size as usize);
        let spread = fields.next()?;
        let model = match (kind, sizes) {
            (NETWORK, Network::SIZES) => Model::Network(Network::read(&mut fields)?),
            (LINEAR, Linear::SIZES) => Model::Linear(Linear::read(&mut fields)?),
            (HANDMADE, _) => Model::Handmade,
            _ => return Err(Damage::Content("this Outflank has no model with its layer sizes")),
        };
        Ok(Self { model, spread })
    }

    /// The score of `board` for the side to move, whose legal moves are `moves`.
    #[inline(always)]
    pub(crate) fn evaluate<V: Variant>(&self, variant: V, board: Board, moves: Bitboard) -> i32 {
        let replies = variant.moves(board.passed());
        // Models learn only from positions with a move to make.
        let (board, moves, sign) = if moves != 0 {
            (board, [moves, replies], 1)
        } else if replies != 0 && !variant.rules().set.no_pass {
            (board.passed(), [replies, moves], -1)
        } else {
            return variant.final_score(board) * DISC;
        };
        let score = match &self.model {
            Model::Network(network) if V::STANDARD => {
                network.evaluate(variant.kernel(), &Features::new(variant.kernel(), board, moves))
            }
            Model::Linear(linear) if V::STANDARD => {
                linear.evaluate(&Features::new(variant.kernel(), board, moves))
            }
            _ => handmade::evaluate(variant, board, moves),
        };
        // A guess never claims as much as a finished game can.
        let most = (variant.rules().size.cells().count_ones() as i32 * DISC).min(MAX_SCORE) - 1;
        sign * score.clamp(-most, most)
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
