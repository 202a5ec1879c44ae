//! The library's public face.
//!
//! Whatever is public is promised for good, so these are thin wrappers with private fields, and the
//! types behind them stay free to change.

mod analysis;
mod batch;
mod engine;
mod error;
mod limits;
mod position;
mod records;
mod report;
mod settings;

pub use analysis::{AnalysedMove, Analysis};
pub use engine::{Cancel, Engine};
pub use error::{Error, ErrorKind};
pub use limits::Limits;
pub use position::{Color, Move, Position};
pub use records::{Format, Record, Records};
pub use report::{Certainty, Line, Report};
pub use settings::Settings;

// Callers may rely on these traits without naming them, so losing one would break them.
const _: () = {
    const fn sendable<T: Send>() {}
    const fn shareable<T: Send + Sync>() {}
    sendable::<(Engine, Records)>();
    shareable::<(Cancel, Error, Limits, Line, Move, Position, Record, Report)>();
    shareable::<(Analysis, Format, Settings)>();
};
