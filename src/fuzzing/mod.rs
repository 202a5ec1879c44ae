//! What the targets in `fuzz` call. Each takes any bytes, and panics only on a fault of ours.
//!
//! Nothing here is promised: it may change or go in any release.

mod lines;
mod records;
mod session;
mod stored;

pub use lines::lines;
pub use records::records;
pub use session::session;
pub use stored::stored;
