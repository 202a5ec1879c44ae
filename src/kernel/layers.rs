//! The shapes of the network's two integer layers.

pub(crate) const ROW_WIDTH: usize = 32;
pub(crate) const ROWS_PER_SUM: usize = 12;
pub(crate) const SUMS: usize = 4;
pub(crate) const HIDDEN: usize = 16;

/// No weight of either layer is larger in size. Two rows then add up within 8
/// bits and four products within 16, which halves the widening instructions.
pub(crate) const WEIGHT_LIMIT: i8 = 63;

pub(crate) type Row = [i8; ROW_WIDTH];

/// For each run of four inputs, every hidden unit's four weights: the order
/// that the multiply-and-add instructions want.
pub(crate) type DenseWeights = [[[i8; 4]; HIDDEN]; SUMS * ROW_WIDTH / 4];
