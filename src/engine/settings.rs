//! What a user can set once for many searches.

use std::sync::Arc;
use std::time::Duration;

use super::{EngineError, MAX_SKILL};
use crate::board::{Rules, Size};
use crate::book::{OpeningBook, Origin, builtin_checksum};
use crate::eval::Weights;
use crate::kernel::Cpu;
use crate::search::REVISION;

pub(crate) const MAX_THREADS: usize = 256;
pub(crate) const MAX_HASH_MIB: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) threads: usize,
    pub(crate) hash_mib: usize,
    pub(crate) level: Option<u8>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) skill: u8,
    /// In discs.
    pub(crate) variety: f64,
    /// The same, for the book's moves alone and at any stage of the game.
    pub(crate) book_variety: f64,
    pub(crate) ponder: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) cpu: Cpu,
    /// None for the embedded ones.
    pub(crate) weights: Option<Arc<Weights>>,
    pub(crate) book: Option<Arc<dyn OpeningBook>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS),
            hash_mib: 256,
            level: None,
            move_time: None,
            skill: MAX_SKILL,
            variety: 0.0,
            book_variety: 0.0,
            ponder: false,
            seed: None,
            cpu: Cpu::best(),
            weights: None,
            book: None,
        }
    }
}

impl Settings {
    /// Weights that were asked for are never swapped for others.
    pub(crate) fn require(&self, rules: Rules) -> Result<(), EngineError> {
        match self.weights.as_ref().and_then(|weights| weights.rules()) {
            Some(made_for) if made_for != rules => Err(EngineError::OtherGame { made_for, rules }),
            _ => Ok(()),
        }
    }

    /// Names the search and the weights, as in `2-0a1b2c3d`. Estimates are the same only under one
    /// name. Weights that were loaded take some milliseconds to sum.
    pub(crate) fn fingerprint(&self) -> String {
        let embedded =
            || Weights::embedded_checksum(Size::Eight) ^ Weights::embedded_checksum(Size::Six);
        let weights = self.weights.as_ref().map_or_else(embedded, |weights| weights.checksum());
        format!("{REVISION}-{weights:08x}")
    }

    /// The same for the analysis of a game, which may also rest on the built-in book.
    pub(crate) fn analysis_fingerprint(&self) -> String {
        let book = self.builtin_book().map(|_| format!("-{:08x}", builtin_checksum()));
        self.fingerprint() + &book.unwrap_or_default()
    }

    /// The book, if it is the built-in one. Whoever names other weights wants to see their scores,
    /// and has to name the book too.
    pub(super) fn builtin_book(&self) -> Option<&dyn OpeningBook> {
        self.book.as_deref().filter(|book| match book.origin() {
            Origin::File(_) => false,
            Origin::Builtin => true,
            Origin::Default => self.weights.is_none(),
        })
    }

    /// Whether tables and threads made for `other` suit these too.
    pub(super) fn searches_like(&self, other: &Self) -> bool {
        let needs = |settings: &Self| {
            let weights = settings.weights.as_ref().map(Arc::as_ptr);
            (settings.threads, settings.hash_mib, settings.cpu.tier(), weights)
        };
        needs(self) == needs(other)
    }
}
