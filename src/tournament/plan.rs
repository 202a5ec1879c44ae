//! A match as `match.json` stores it: enough to carry on without any other input.

use serde::{Deserialize, Serialize};

use super::Settings;
use super::openings::Openings;
use crate::jobs::Shard;
use crate::record::match_folder::VERSION;
use crate::store::{Text, parse_versioned};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) version: u32,
    pub(super) settings: Settings,
    pub(super) shard: Text<Shard>,
    pub(super) openings: Openings,
}

impl Plan {
    pub(super) fn parse(json: &[u8]) -> Result<Self, String> {
        let plan: Self = parse_versioned(json, VERSION)?;
        plan.settings.check()?;
        plan.openings.check(plan.settings.rules())?;
        Ok(plan)
    }

    /// Why `other` is no part of the same match.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let openings = || self.openings.difference(&other.openings);
        self.settings.difference(&other.settings).or_else(openings)
    }
}
