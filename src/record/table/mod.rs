//! Tables, as spreadsheets and data sets save them: a game to a row, or a move to a row.

mod cells;
mod columns;
mod details;
mod layout;
mod listing;
mod read;
mod row;
mod write;

pub(super) use cells::Row;
pub(super) use read::{Seen, Table};
pub(crate) use row::{Cell, csv_row};
pub(super) use write::{format, header};
