//! What the engine calls itself.

use crate::engine::Settings;

pub(super) const NAME: &str = "Outflank";

/// Such as `1.2.0+2-0a1b2c3d`: the release, with the search and the weights as SemVer's build
/// metadata, so that a match manager can tell two engines apart.
pub(super) fn version(settings: &Settings) -> String {
    format!("{}+{}", env!("CARGO_PKG_VERSION"), settings.fingerprint())
}

pub(super) fn name_and_version(settings: &Settings) -> String {
    format!("{NAME} {}", version(settings))
}
