//! A match as `match.json` stores it: enough to carry on without any other input.

use serde::{Deserialize, Serialize};

use super::identity::Identity;
use super::openings::Openings;
use super::{MatchError, OpeningSource, Settings};
use crate::jobs::Shard;
use crate::record::match_folder::PLAN_VERSION;
use crate::store::{Folder, Text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    version: u32,
    pub(super) settings: Settings,
    /// Of each engine that has been started. Version 1 has none.
    #[serde(default)]
    pub(super) identities: Vec<Identity>,
    pub(super) shard: Text<Shard>,
    pub(super) openings: Openings,
}

impl Plan {
    pub(super) fn new(
        mut settings: Settings,
        source: &OpeningSource,
        shard: Shard,
    ) -> Result<Self, MatchError> {
        // Shards must agree without meeting, so their seed cannot come from the system.
        let seed = if shard == Shard::default() { rand::random::<u32>().into() } else { 0 };
        let openings = Openings::new(source, &mut settings, seed)?;
        let identities = Vec::new();
        Self { version: PLAN_VERSION, settings, identities, shard: Text(shard), openings }.usable()
    }

    /// This plan for another run, which may have more games and more engines.
    pub(super) fn continued(
        self,
        settings: Settings,
        source: &OpeningSource,
        shard: Option<Shard>,
    ) -> Result<Self, MatchError> {
        if let Some(shard) = shard.filter(|&shard| shard != self.shard.0) {
            let difference = format!("shard is {}, not {shard}", self.shard.0);
            return Err(MatchError::OtherSettings(difference));
        }
        let settings = settings.continuing(&self.settings).map_err(MatchError::OtherSettings)?;
        let openings = self.openings.continued(source, &settings, self.settings.rounds())?;
        Self { version: PLAN_VERSION, settings, openings, ..self }.usable()
    }

    /// The openings may have brought a size or a position that some engine cannot be told.
    fn usable(self) -> Result<Self, MatchError> {
        let refuse = |cause| MatchError::Content { place: "--openings".into(), cause };
        self.settings.check().map_err(refuse)?;
        self.openings.check_use(&self.settings).map(|()| self)
    }

    /// `None` if no match has started in the folder.
    pub(super) fn read(folder: &Folder) -> Result<Option<Self>, MatchError> {
        Ok(folder.plan(Self::check)?)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        self.settings.check()?;
        self.openings.check(self.settings.rules())
    }

    pub(super) fn identity(&self, engine: usize) -> Identity {
        self.identities.get(engine).cloned().unwrap_or_default()
    }

    /// Why `other` is no part of the same match.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let engine = |(number, config): (usize, &super::EngineConfig)| {
            let conflict = other.identity(number).conflict(&self.identity(number))?;
            Some(format!("engine {} differs: {conflict}", config.name))
        };
        (self.settings.difference(&other.settings))
            .or_else(|| self.openings.difference(&other.openings))
            .or_else(|| self.settings.engines.iter().enumerate().find_map(engine))
    }
}
