//! Tables, as spreadsheets and data sets save them.

mod row;
mod write;

pub(crate) use row::{Cell, csv_row};
pub(super) use write::{format, header};
