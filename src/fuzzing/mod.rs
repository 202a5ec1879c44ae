//! What the targets in `fuzz` call. Each takes any bytes, and panics only on a fault of ours.
//!
//! Nothing here is promised: it may change or go in any release.

#[cfg(feature = "cli")]
mod ggs;
#[cfg(feature = "cli")]
mod lines;
mod records;
#[cfg(feature = "cli")]
mod session;
#[cfg(feature = "cli")]
mod stored;

#[cfg(feature = "cli")]
pub use ggs::ggs;
#[cfg(feature = "cli")]
pub use lines::lines;
pub use records::records;
#[cfg(feature = "cli")]
pub use session::session;
#[cfg(feature = "cli")]
pub use stored::stored;
