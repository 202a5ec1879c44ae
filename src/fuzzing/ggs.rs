//! What a game server may send, through the parser and into the client.

use crate::ggs::Replay;

/// Reads `bytes` as all that follows a login.
pub fn ggs(bytes: &[u8]) {
    Replay::new().feed(bytes);
}
