//! A model with its calibration, and the file that holds them.
//!
//! After the file header come five 32-bit numbers (the kind of model, its rows, their width, its hidden
//! units and its phases), ProbCut's model, the model's own arrays, and the move order. Version 2 may
//! go on with sections, each after its number: the spread's layers, and the model of errors. Version 3
//! adds one for the size of proofs, with the move order's later traits.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::patterns::Features;
use super::proof_order::{FIRST_TRAITS, ProofOrder};
use super::proof_size::ProofSize;
use super::{DISC, ErrorModel, Layout, Linear, Network, Output, ProbCutModel, Score, handmade};
use crate::board::{Bitboard, Board, Rules, Size, Tuned, Variant};
use crate::kernel::Portable;
use crate::store::{Damage, FileHeader};
use crate::text::printable_path;

const HEADER: FileHeader = FileHeader { name: "weights", magic: *b"outflank weights", version: 3 };

const NETWORK: u32 = 1;
const LINEAR: u32 = 2;
const HANDMADE: u32 = 3;

const SPREAD_SECTION: u32 = 1;
const ERRORS_SECTION: u32 = 2;
const PROOFS_SECTION: u32 = 3;

/// No position is surer or less sure than these, in the units of scores.
const SPREADS: (i32, i32) = (DISC / 4, 24 * DISC);

#[derive(Debug, thiserror::Error)]
#[error("cannot use the weights in {}: {cause}", printable_path(.path))]
pub(crate) struct WeightsError {
    path: PathBuf,
    cause: Damage,
}

impl WeightsError {
    /// Whether the file holds weights all the same, such as those of a later release.
    pub(crate) fn is_of_weights(&self) -> bool {
        matches!(self.cause, Damage::Newer { .. } | Damage::Content(_))
    }
}

pub(crate) enum Model {
    Network(Network),
    Linear(Linear),
    Handmade,
}

pub(crate) struct Weights {
    pub(crate) model: Model,
    pub(crate) probcut: ProbCutModel,
    /// None until they are calibrated, and in version 1 files.
    pub(crate) errors: Option<ErrorModel>,
    pub(crate) order: ProofOrder,
    pub(crate) proof_size: ProofSize,
}

impl Weights {
    /// Where training starts when it has nothing.
    pub(crate) const HANDMADE: Self = Self {
        model: Model::Handmade,
        probcut: ProbCutModel::flat(10.0),
        errors: None,
        order: ProofOrder::UNFITTED,
        proof_size: ProofSize::UNFITTED,
    };

    /// Unpacked on first use, so that starting the program costs nothing.
    pub(crate) fn embedded(size: Size) -> Result<Arc<Self>, WeightsError> {
        static UNPACKED: [Mutex<Option<Arc<Weights>>>; 2] = [const { Mutex::new(None) }; 2];
        let unpacked = &UNPACKED[usize::from(size == Size::Six)];
        let mut unpacked = unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(weights) = &*unpacked {
            return Ok(weights.clone());
        }
        Ok(unpacked.insert(Arc::new(Self::unpack_embedded(size)?)).clone())
    }

    pub(crate) fn unpack_embedded(size: Size) -> Result<Self, WeightsError> {
        Self::decode(embedded_file(size))
            .map_err(|cause| WeightsError { path: "the program".into(), cause })
    }

    /// Their [`checksum`](Self::checksum), without unpacking them.
    pub(crate) fn embedded_checksum(size: Size) -> u32 {
        HEADER.stated_checksum(embedded_file(size)).expect("the embedded files are weights")
    }

    /// The one game that these can judge. None if any will do.
    pub(crate) fn rules(&self) -> Option<Rules> {
        match &self.model {
            Model::Network(network) => Some(Rules::standard(network.layout.size)),
            Model::Linear(_) => Some(Rules::STANDARD),
            Model::Handmade => None,
        }
    }

    pub(crate) fn suit(&self, rules: Rules) -> bool {
        self.rules().is_none_or(|own| own == rules)
    }

    /// These if they suit `rules`, and otherwise the best that are built in. The engine refuses
    /// another game to weights that a user gave, so only built-in ones are ever swapped.
    pub(crate) fn or_built_in(self: &Arc<Self>, rules: Rules) -> Arc<Self> {
        if self.suit(rules) {
            return self.clone();
        }
        // Unpacking can fail only for lack of memory, which the hand-made evaluation does without.
        let learned = rules.is_tuned().then(|| Self::embedded(rules.size).ok());
        learned.flatten().unwrap_or_else(|| Arc::new(Self::HANDMADE))
    }

    pub(crate) fn load(path: &Path) -> Result<Arc<Self>, WeightsError> {
        Self::read(path).map(Arc::new)
    }

    pub(crate) fn read(path: &Path) -> Result<Self, WeightsError> {
        let weights = HEADER.load(path).and_then(|bytes| Self::decode(&bytes));
        weights.map_err(|cause| WeightsError { path: path.into(), cause })
    }

    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        HEADER.save(path, &self.contents())
    }

    /// Whether a file that starts with `head` holds weights.
    pub(crate) fn starts(head: &[u8]) -> bool {
        head.starts_with(&HEADER.magic)
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(&self.contents())
    }

    /// Whether the two differ at most in their margins and move order.
    pub(crate) fn has_model_of(&self, other: &Self) -> bool {
        self.contents_with(other) == other.contents()
    }

    fn contents(&self) -> Vec<u8> {
        self.contents_with(self)
    }

    /// This model, with the margins and move order of `tuned`.
    fn contents_with(&self, tuned: &Self) -> Vec<u8> {
        let Self { probcut, errors, order, proof_size, .. } = tuned;
        let start = |kind: u32, sizes: [usize; 4]| {
            let sizes = sizes.map(|size| size as u32);
            [&kind.to_le_bytes(), bytemuck::bytes_of(&sizes), bytemuck::bytes_of(probcut)].concat()
        };
        let mut out;
        match &self.model {
            Model::Network(network) => {
                out = start(NETWORK, network.layout.sizes());
                network.write(&mut out);
            }
            Model::Linear(linear) => {
                out = start(LINEAR, Linear::SIZES);
                linear.write(&mut out);
            }
            Model::Handmade => out = start(HANDMADE, [0; 4]),
        }
        for band in &order.0 {
            out.extend_from_slice(bytemuck::cast_slice(&band[..FIRST_TRAITS]));
        }
        if let Model::Network(Network { spread: Some(spread), .. }) = &self.model {
            out.extend(SPREAD_SECTION.to_le_bytes());
            spread.write(&mut out);
        }
        if let Some(errors) = errors {
            out.extend(ERRORS_SECTION.to_le_bytes());
            out.extend_from_slice(bytemuck::bytes_of(errors));
        }
        // Left out if it says nothing, so that older weights keep their checksum.
        let later = Vec::from_iter(order.0.iter().flat_map(|band| &band[FIRST_TRAITS..]).copied());
        if *proof_size != ProofSize::UNFITTED || later.iter().any(|&weight| weight != 0) {
            out.extend(PROOFS_SECTION.to_le_bytes());
            out.extend_from_slice(bytemuck::bytes_of(proof_size));
            out.extend_from_slice(bytemuck::cast_slice(&later));
        }
        out
    }

    fn decode(bytes: &[u8]) -> Result<Self, Damage> {
        let mut fields = HEADER.open(bytes)?;
        let kind = fields.next()?;
        let sizes = fields.next::<[u32; 4]>()?.map(|size| size as usize);
        let probcut = fields.next()?;
        let mut model = match (kind, sizes, Layout::with_sizes(sizes)) {
            (NETWORK, _, Some(layout)) => Model::Network(Network::read(&mut fields, layout)?),
            (LINEAR, Linear::SIZES, _) => Model::Linear(Linear::read(&mut fields)?),
            (HANDMADE, ..) => Model::Handmade,
            _ => return Err(Damage::Content("this Outflank has no model with its layer sizes")),
        };
        let (mut order, mut errors, mut proof_size) =
            (ProofOrder::UNFITTED, None, ProofSize::UNFITTED);
        for band in &mut order.0 {
            fields.fill(&mut band[..FIRST_TRAITS])?;
        }
        while !fields.is_empty() {
            match (fields.next()?, &mut model) {
                (SPREAD_SECTION, Model::Network(network)) => {
                    network.spread = Some(Output::read(&mut fields)?);
                }
                (ERRORS_SECTION, _) => errors = Some(fields.next()?),
                (PROOFS_SECTION, _) => {
                    proof_size = fields.next()?;
                    for band in &mut order.0 {
                        fields.fill(&mut band[FIRST_TRAITS..])?;
                    }
                }
                _ => return Err(Damage::Content("it has a section of an unknown kind")),
            }
        }
        Ok(Self { model, probcut, errors, order, proof_size })
    }

    /// The score of `board` for the side to move, whose legal moves are `moves`.
    #[inline(always)]
    pub(crate) fn evaluate<V: Variant>(&self, variant: V, board: Board, moves: Bitboard) -> Score {
        self.finish_evaluation(variant, &self.start_evaluation(variant, board, moves))
    }

    /// The same on the portable tier, for callers outside a search. The weights must suit `rules`.
    pub(crate) fn evaluate_plainly(&self, rules: Rules, board: Board) -> Score {
        let moves = rules.moves(board);
        match rules.size {
            _ if !rules.is_tuned() => self.evaluate(rules, board, moves),
            Size::Six => self.evaluate(Tuned::<_, 6>(Portable), board, moves),
            _ => self.evaluate(Tuned::<_, 8>(Portable), board, moves),
        }
    }

    #[inline(always)]
    pub(crate) fn has_spread(&self) -> bool {
        matches!(self.model, Model::Network(Network { spread: Some(_), .. }))
    }

    /// The mean error to expect of [`evaluate`](Self::evaluate) in this position, if it is known.
    #[inline(always)]
    pub(crate) fn spread<V: Variant>(
        &self,
        variant: V,
        board: Board,
        moves: Bitboard,
    ) -> Option<Score> {
        let Model::Network(network @ Network { spread: Some(output), .. }) = &self.model else {
            return None;
        };
        let units = match self.start_evaluation(variant, board, moves) {
            PendingEval::Read { features, .. } if V::TUNED => {
                network.evaluate(variant.kernel(), &features, output)
            }
            _ => 0,
        };
        Some(Score::unclamped(units.clamp(SPREADS.0, SPREADS.1)))
    }

    /// The same on the portable tier, for callers outside a search. The weights must suit `rules`.
    pub(crate) fn spread_plainly(&self, rules: Rules, board: Board) -> Option<Score> {
        match rules.size {
            _ if !rules.is_tuned() => None,
            Size::Six => self.spread(Tuned::<_, 6>(Portable), board, rules.moves(board)),
            _ => self.spread(Tuned::<_, 8>(Portable), board, rules.moves(board)),
        }
    }

    /// The first half of [`evaluate`](Self::evaluate). Each half is mostly waiting for its own
    /// results, so siblings go faster if they all take the first before any takes the second.
    #[inline(always)]
    pub(crate) fn start_evaluation<V: Variant>(
        &self,
        variant: V,
        board: Board,
        moves: Bitboard,
    ) -> PendingEval {
        let replies = variant.moves(board.passed());
        // Models learn only from positions with a move to make.
        let (board, moves, sign) = if moves != 0 {
            (board, [moves, replies], 1)
        } else if replies != 0 && !variant.rules().set.no_pass {
            (board.passed(), [replies, moves], -1)
        } else {
            return PendingEval::Scored(variant.final_score(board) * DISC);
        };
        if V::TUNED && !matches!(self.model, Model::Handmade) {
            PendingEval::Read { features: Features::new(variant, board, moves), sign }
        } else {
            PendingEval::Scored(
                sign * as_guess(variant, handmade::evaluate(variant.rules(), board, moves)),
            )
        }
    }

    #[inline(always)]
    pub(crate) fn finish_evaluation<V: Variant>(&self, variant: V, pending: &PendingEval) -> Score {
        Score::unclamped(match (pending, &self.model) {
            (&PendingEval::Scored(score), _) => score,
            (PendingEval::Read { features, sign }, Model::Network(network)) if V::TUNED => {
                sign * as_guess(
                    variant,
                    network.evaluate(variant.kernel(), features, &network.score),
                )
            }
            (PendingEval::Read { features, sign }, Model::Linear(linear)) if V::TUNED => {
                sign * as_guess(variant, linear.evaluate(features))
            }
            (PendingEval::Read { .. }, _) => 0,
        })
    }
}

fn embedded_file(size: Size) -> &'static [u8] {
    static SMALL: &[u8] = include_bytes!("../../weights/outflank-6x6.weights");
    static STANDARD: &[u8] = include_bytes!("../../weights/outflank.weights");
    if size == Size::Six { SMALL } else { STANDARD }
}

/// A position halfway to its score.
#[derive(Clone, Copy)]
pub(crate) enum PendingEval {
    Scored(i32),
    Read { features: Features, sign: i32 },
}

/// A guess never claims as much as a finished game can.
#[inline(always)]
fn as_guess<V: Variant>(variant: V, score: i32) -> i32 {
    let most = variant.rules().size.area() * DISC - 1;
    score.clamp(-most, most)
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
