//! Which tiers exist, and which of them this CPU can run.

use std::fmt;
use std::str::FromStr;

use super::Portable;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// The name of an instruction set, whether or not this CPU has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    Portable,
    Avx2,
    Avx512,
    Neon,
}

impl Tier {
    /// Slowest first.
    const ALL: [Self; 4] = [Self::Portable, Self::Avx2, Self::Avx512, Self::Neon];

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Tier {
    type Err = CpuError;

    fn from_str(text: &str) -> Result<Self, CpuError> {
        let named = |tier: &Self| tier.name().eq_ignore_ascii_case(text);
        Self::ALL.into_iter().find(named).ok_or(CpuError::UnknownTier)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CpuError {
    #[error("the tiers are portable, avx2, avx512 and neon")]
    UnknownTier,
    #[error("the {wanted} tier cannot run on this CPU; its best is {best}")]
    Unsupported { wanted: Tier, best: Tier },
}

/// The kernel of a [`Cpu`]. Use [`with_kernel`] instead of matching on it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// A tier that this CPU is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu {
    tier: Tier,
    token: Token,
}

impl Cpu {
    const PORTABLE: Self = Self { tier: Tier::Portable, token: Token::Portable(Portable) };

    pub(crate) fn best() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// Every tier that runs here, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        Tier::ALL.into_iter().filter_map(Self::detect)
    }

    pub(crate) fn with_tier(wanted: Tier) -> Result<Self, CpuError> {
        Self::detect(wanted)
            .ok_or_else(|| CpuError::Unsupported { wanted, best: Self::best().tier })
    }

    fn detect(tier: Tier) -> Option<Self> {
        let token = match tier {
            Tier::Portable => Token::Portable(Portable),
            #[cfg(target_arch = "x86_64")]
            Tier::Avx2 => Token::Avx2(Avx2::detect()?),
            #[cfg(target_arch = "x86_64")]
            Tier::Avx512 => Token::Avx512(Avx512::detect()?),
            #[cfg(target_arch = "aarch64")]
            Tier::Neon => Token::Neon(Neon::detect()?),
            _ => return None,
        };
        Some(Self { tier, token })
    }

    pub(crate) fn tier(self) -> Tier {
        self.tier
    }

    pub(crate) fn token(self) -> Token {
        self.token
    }
}

/// Compiles `$body` once per tier, and runs the copy for `$cpu` with `$kernel` bound to its token.
macro_rules! with_kernel {
    ($cpu:expr, |$kernel:ident| $body:expr) => {
        match $cpu.token() {
            $crate::kernel::Token::Portable($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Token::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Token::Avx512($kernel) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::kernel::Token::Neon($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;
