//! Which rows a network has.
//!
//! A stage is a run of phases with a set of rows to itself.

use std::ops::Range;

use super::layers::{HIDDEN, ROW_WIDTH};
use super::patterns::{PHASES, ROWS, tables};
use crate::board::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The board that it is for: 6 or 8.
    pub(crate) size: Size,
    /// The first phase of each stage, and then the number of phases.
    bounds: &'static [usize],
}

impl Layout {
    const SMALL_BOARD: Self = Self { size: Size::Six, bounds: &[0, PHASES] };
    /// Version 1 files may have this. A fit starts each of its stages from the one.
    const ONE_STAGE: Self = Self { size: Size::Eight, bounds: &[0, PHASES] };
    /// A fourth would take the packed crate past 10 MB.
    const THREE_STAGES: Self = Self { size: Size::Eight, bounds: &[0, 4, 7, PHASES] };

    /// The one that fitting gives.
    pub(crate) fn newest(size: Size) -> Self {
        if size == Size::Six { Self::SMALL_BOARD } else { Self::THREE_STAGES }
    }

    /// The number of rows tells the layouts apart.
    pub(super) fn with_sizes(sizes: [usize; 4]) -> Option<Self> {
        let known = [Self::SMALL_BOARD, Self::ONE_STAGE, Self::THREE_STAGES];
        known.into_iter().find(|layout| layout.sizes() == sizes)
    }

    pub(super) fn sizes(self) -> [usize; 4] {
        [self.tables().map(|table| table.len()).sum(), ROW_WIDTH, HIDDEN, PHASES]
    }

    /// The phases of each stage.
    pub(crate) fn stages(self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.bounds.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The rows of all stages.
    pub(crate) fn rows(self) -> usize {
        self.stages().len() * ROWS
    }

    /// Where the rows for `phase` start.
    pub(crate) fn first_row(self, phase: usize) -> usize {
        self.stages().take_while(|stage| stage.end <= phase).count() * ROWS
    }

    /// The rows that can be picked, stage by stage and shape by shape.
    pub(crate) fn tables(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.rows()).step_by(ROWS).flat_map(move |first| {
            tables(self.size).map(|table| first + table.start..first + table.end)
        })
    }
}
